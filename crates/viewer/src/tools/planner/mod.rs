//! The tools that change where a crowd walks: its goals, walls, exits and start areas.
//!
//! Each works on the highest floor under the mouse that is shown. A wall, an exit or a start area is added when
//! the button is released, so the crowd finds its new routes once.

mod work;

use eframe::egui::{Color32, CursorIcon, Painter, PointerButton, Pos2, Stroke, Vec2};
use glam::DVec3;
use teem::Scene;
use teem::internal::crowd::{CrowdSpec, Site};

use super::{Stage, Tool, outline, trace};
use crate::chrome::theme;
use work::{Work, rectangle};

/// In points: how near the mouse must come to a goal.
const REACH: f32 = 22.0;

const EXIT: Color32 = Color32::from_rgb(70, 220, 140);

/// What a drag makes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Job {
    #[default]
    Goal,
    Wall,
    Exit,
    Start,
}

#[derive(Default)]
pub struct Planner {
    pub(super) job: Job,
    drag: Option<Drag>,
    /// The site of the crowd that is worked on, and the scene that it was read from.
    known: Option<(Scene, Site)>,
}

enum Drag {
    /// Of the goal with this number, which lies this far from the mouse on the screen.
    Goal(usize, Vec2),
    /// Over the floor with this number, through these places.
    Sketch(usize, Vec<DVec3>),
}

/// The one that is selected, or else the first.
pub fn crowd<'a>(scene: &'a Scene, selection: Option<&[String]>) -> Option<(&'a String, &'a CrowdSpec)> {
    let crowds = &scene.spec().systems.crowd;
    let selected =
        selection.filter(|keys| keys[0] == "crowd").and_then(|keys| crowds.get_key_value(&keys[1]));
    selected.or_else(|| crowds.first())
}

impl Tool for Planner {
    fn hint(&self) -> &'static str {
        match self.job {
            Job::Goal => "Drag the foot of a flag to move that goal  ·  Drag elsewhere to orbit",
            Job::Wall => "Drag over the floor to draw a wall  ·  Right-drag to orbit",
            Job::Exit => "Drag out a rectangle where people leave  ·  Right-drag to orbit",
            Job::Start => "Drag out a rectangle where more people start  ·  Right-drag to orbit",
        }
    }

    fn prepare(&mut self, stage: &mut Stage) {
        let scene = stage.session.scene();
        let Some((name, spec)) = crowd(scene, stage.session.selection.as_deref()) else { return };
        let is_same = |known: &Scene| known.spec().systems.crowd.get(name) == Some(spec);
        self.known = match self.known.take() {
            Some((known, site)) if is_same(&known) => Some((known, site)),
            Some((known, site)) if self.drag.is_some() && known.has_structure_of(scene) => {
                Some((scene.clone(), site.edited(spec).unwrap_or(site)))
            }
            _ => scene.site(name).ok().map(|site| (scene.clone(), site)),
        };
    }

    fn press(&mut self, at: Pos2, button: PointerButton, stage: &mut Stage) -> bool {
        let Some(work) = Work::find(&self.known, stage).filter(|_| button == PointerButton::Primary) else {
            return false;
        };
        self.drag = match self.job {
            Job::Goal => work.goal_near(at).map(|(number, foot)| Drag::Goal(number, foot - at)),
            _ => work.floor_under(at).map(|(floor, place)| Drag::Sketch(floor, vec![place])),
        };
        self.drag.is_some()
    }

    fn drag(&mut self, path: &[Pos2], stage: &mut Stage) {
        let (Some(work), Some(last)) = (Work::find(&self.known, stage), path.last()) else { return };
        match &mut self.drag {
            Some(Drag::Sketch(floor, places)) => {
                places.extend(path.iter().filter_map(|at| work.on_floor(*floor, *at)))
            }
            Some(Drag::Goal(number, offset)) => {
                if let Some(command) = work.move_goal(*number, *last + *offset) {
                    stage.session.edit(vec![command]);
                }
            }
            None => {}
        }
    }

    fn release(&mut self, stage: &mut Stage) {
        if let (Some(Drag::Sketch(floor, places)), Some(work)) =
            (self.drag.take(), Work::find(&self.known, stage))
            && let Some(command) = work.add(self.job, floor, &places)
        {
            stage.session.edit(vec![command]);
        }
    }

    fn mark(&self, painter: &Painter, hover: Option<Pos2>, stage: &Stage) -> CursorIcon {
        let Some(work) = Work::find(&self.known, stage) else { return CursorIcon::NotAllowed };
        if self.job == Job::Goal {
            let held = if let Some(Drag::Goal(number, _)) = self.drag { Some(number) } else { None };
            let lit = held.or_else(|| Some(work.goal_near(hover?)?.0));
            for (number, foot) in work.goals() {
                let color = if lit == Some(number) { theme::ACCENT } else { Color32::WHITE };
                let ring =
                    outline::circle(foot, DVec3::Z, f64::from(REACH) / 2.0 * stage.lens.scale_at(foot));
                trace(painter, stage.lens, &ring, Stroke::new(1.5, color));
            }
            return if lit.is_some() { CursorIcon::Move } else { CursorIcon::Grab };
        }
        if self.job == Job::Start {
            work.start_areas()
                .for_each(|ring| trace(painter, stage.lens, &ring, Stroke::new(1.0, theme::ACCENT)));
        }
        if let Some(Drag::Sketch(_, places)) = &self.drag {
            let (line, color) = match self.job {
                Job::Wall => (places.clone(), Color32::WHITE),
                job => (rectangle(places).into(), if job == Job::Exit { EXIT } else { theme::ACCENT }),
            };
            trace(painter, stage.lens, &line, Stroke::new(2.5, color));
        }
        if hover.and_then(|at| work.floor_under(at)).is_some() {
            CursorIcon::Crosshair
        } else {
            CursorIcon::Grab
        }
    }
}
