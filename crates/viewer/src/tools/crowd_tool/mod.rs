//! The tools that change where a crowd walks: its goals, walls, exits and start areas.
//!
//! Each works on the highest floor under the mouse that is shown. A wall, an exit or a start area is added when
//! the button is released, so the crowd finds its new routes once.

mod editor;

use eframe::egui::{Color32, CursorIcon, Painter, PointerButton, Pos2, Stroke, Vec2};
use glam::DVec3;
use teem::Scene;
use teem::build::{Crowd, Handle};
use teem::crowd::Layout;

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
    /// The layout of the crowd that is worked on.
    layout: Option<Layout>,
}

enum Drag {
    /// Moving the goal with this index, which lies this far from the mouse on the screen.
    Goal(usize, Vec2),
    /// Drawing on the floor with this index, through these positions.
    Sketch(usize, Vec<DVec3>),
}

/// The selected crowd, or else the first.
pub fn crowd(scene: &Scene, selection: Option<&[String]>) -> Option<Handle<Crowd>> {
    let is_selected = |crowd: &Handle<Crowd>| selection.is_some_and(|keys| keys == ["crowd", crowd.key()]);
    scene.handles().min_by_key(|crowd| !is_selected(crowd))
}

/// The names in one of a crowd's tables, such as `groups`.
pub fn names_in<'a>(
    scene: &'a Scene,
    crowd: &Handle<Crowd>,
    table: &str,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let entries = scene.values()["crowd"][crowd.key()][table].as_object();
    entries.into_iter().flatten().map(|(name, _)| name.as_str())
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
        let Some(crowd) = crowd(scene, context.session.selection.as_deref()) else { return };
        self.layout = match self.layout.take().filter(|layout| layout.crowd() == crowd.key()) {
            Some(mut layout) => (layout.update(scene).is_ok() || self.drag.is_some()).then_some(layout),
            None => scene.crowd_layout(crowd.key()).ok(),
        };
    }

    fn press(&mut self, at: Pos2, button: PointerButton, context: &mut ToolContext) -> bool {
        let Some(editor) =
            CrowdEditor::find(self.layout.as_ref(), context).filter(|_| button == PointerButton::Primary)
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
        let (Some(editor), Some(last)) = (CrowdEditor::find(self.layout.as_ref(), context), path.last())
        else {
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
            (self.drag.take(), CrowdEditor::find(self.layout.as_ref(), context))
            && let Some(command) = editor.add(self.edit, floor, &places)
        {
            context.session.edit(vec![command]);
        }
    }

    fn draw_overlay(&self, painter: &Painter, hover: Option<Pos2>, context: &ToolContext) -> CursorIcon {
        let Some(editor) = CrowdEditor::find(self.layout.as_ref(), context) else {
            return CursorIcon::NotAllowed;
        };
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
