//! The tools that change where a crowd walks: its goals, walls, exits and start areas.
//!
//! Each works on the highest floor under the mouse that is shown. A wall, an exit or a start area is added when
//! the button is released, so the crowd finds its new routes once.

mod editor;

use eframe::egui::{Color32, CursorIcon, Painter, PointerButton, Pos2, Stroke, Vec2};
use glam::DVec3;
use teem::Scene;
use teem::internal::crowd::{CrowdSpec, Site};

use super::{Tool, ToolContext, draw_polyline, outline};
use crate::chrome::theme;
use editor::{CrowdEditor, rectangle};

/// The mouse picks a goal within this many points.
const PICK_RADIUS: f32 = 22.0;

const EXIT: Color32 = Color32::from_rgb(70, 220, 140);

/// What a drag with the crowd tool moves or adds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CrowdEdit {
    #[default]
    Goal,
    Wall,
    Exit,
    Start,
}

#[derive(Default)]
pub struct CrowdTool {
    pub(super) edit: CrowdEdit,
    drag: Option<Drag>,
    /// The site of the crowd that is worked on, and the scene that it was read from.
    cached: Option<(Scene, Site)>,
}

enum Drag {
    /// Moving the goal with this index, which lies this far from the mouse on the screen.
    Goal(usize, Vec2),
    /// Drawing on the floor with this index, through these positions.
    Sketch(usize, Vec<DVec3>),
}

/// The selected crowd, or else the first, with its name.
pub fn crowd<'a>(scene: &'a Scene, selection: Option<&[String]>) -> Option<(&'a String, &'a CrowdSpec)> {
    let crowds = &scene.spec().systems.crowd;
    let selected =
        selection.filter(|keys| keys[0] == "crowd").and_then(|keys| crowds.get_key_value(&keys[1]));
    selected.or_else(|| crowds.first())
}

impl Tool for CrowdTool {
    fn hint(&self) -> &'static str {
        match self.edit {
            CrowdEdit::Goal => "Drag the foot of a flag to move that goal  ·  Drag elsewhere to orbit",
            CrowdEdit::Wall => "Drag over the floor to draw a wall  ·  Right-drag to orbit",
            CrowdEdit::Exit => "Drag out a rectangle where people leave  ·  Right-drag to orbit",
            CrowdEdit::Start => "Drag out a rectangle where more people start  ·  Right-drag to orbit",
        }
    }

    fn prepare(&mut self, context: &mut ToolContext) {
        let scene = context.session.scene();
        let Some((name, spec)) = crowd(scene, context.session.selection.as_deref()) else { return };
        let is_same = |cached: &Scene| cached.spec().systems.crowd.get(name) == Some(spec);
        self.cached = match self.cached.take() {
            Some((cached, site)) if is_same(&cached) => Some((cached, site)),
            Some((cached, site)) if self.drag.is_some() && cached.has_structure_of(scene) => {
                Some((scene.clone(), site.edited(spec).unwrap_or(site)))
            }
            _ => scene.site(name).ok().map(|site| (scene.clone(), site)),
        };
    }

    fn press(&mut self, at: Pos2, button: PointerButton, context: &mut ToolContext) -> bool {
        let Some(editor) =
            CrowdEditor::find(&self.cached, context).filter(|_| button == PointerButton::Primary)
        else {
            return false;
        };
        self.drag = match self.edit {
            CrowdEdit::Goal => editor.goal_near(at).map(|(number, foot)| Drag::Goal(number, foot - at)),
            _ => editor.floor_under(at).map(|(floor, place)| Drag::Sketch(floor, vec![place])),
        };
        self.drag.is_some()
    }

    fn drag(&mut self, path: &[Pos2], context: &mut ToolContext) {
        let (Some(editor), Some(last)) = (CrowdEditor::find(&self.cached, context), path.last()) else {
            return;
        };
        match &mut self.drag {
            Some(Drag::Sketch(floor, places)) => {
                places.extend(path.iter().filter_map(|at| editor.on_floor(*floor, *at)))
            }
            Some(Drag::Goal(number, offset)) => {
                if let Some(command) = editor.move_goal(*number, *last + *offset) {
                    context.session.edit(vec![command]);
                }
            }
            None => {}
        }
    }

    fn release(&mut self, context: &mut ToolContext) {
        if let (Some(Drag::Sketch(floor, places)), Some(editor)) =
            (self.drag.take(), CrowdEditor::find(&self.cached, context))
            && let Some(command) = editor.add(self.edit, floor, &places)
        {
            context.session.edit(vec![command]);
        }
    }

    fn draw_overlay(&self, painter: &Painter, hover: Option<Pos2>, context: &ToolContext) -> CursorIcon {
        let Some(editor) = CrowdEditor::find(&self.cached, context) else { return CursorIcon::NotAllowed };
        if self.edit == CrowdEdit::Goal {
            let held = if let Some(Drag::Goal(number, _)) = self.drag { Some(number) } else { None };
            let lit = held.or_else(|| Some(editor.goal_near(hover?)?.0));
            for (number, foot) in editor.goals() {
                let color = if lit == Some(number) { theme::ACCENT } else { Color32::WHITE };
                let ring = outline::circle(
                    foot,
                    DVec3::Z,
                    f64::from(PICK_RADIUS) / 2.0 * context.projection.scale_at(foot),
                );
                draw_polyline(painter, context.projection, &ring, Stroke::new(1.5, color));
            }
            return if lit.is_some() { CursorIcon::Move } else { CursorIcon::Grab };
        }
        if self.edit == CrowdEdit::Start {
            editor.start_areas().for_each(|ring| {
                draw_polyline(painter, context.projection, &ring, Stroke::new(1.0, theme::ACCENT))
            });
        }
        if let Some(Drag::Sketch(_, places)) = &self.drag {
            let (line, color) = match self.edit {
                CrowdEdit::Wall => (places.clone(), Color32::WHITE),
                edit => {
                    (rectangle(places).into(), if edit == CrowdEdit::Exit { EXIT } else { theme::ACCENT })
                }
            };
            draw_polyline(painter, context.projection, &line, Stroke::new(2.5, color));
        }
        if hover.and_then(|at| editor.floor_under(at)).is_some() {
            CursorIcon::Crosshair
        } else {
            CursorIcon::Grab
        }
    }
}
