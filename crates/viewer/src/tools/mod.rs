//! What the mouse does in the picture. A new tool is a module here, a [`ToolKind`] and an icon.

mod brush;
mod look;
mod lure;
mod outline;
mod planner;
mod select;
mod survey;
mod tailor;

use eframe::egui::{Color32, CursorIcon, Painter, PointerButton, Pos2, Stroke};
use glam::DVec3;
use teem::Scene;

use crate::session::Session;
use crate::viewport::Lens;
pub use brush::Brush;
pub use planner::{Job, crowd};

/// What a tool works on.
pub struct Stage<'a> {
    pub session: &'a mut Session,
    pub lens: &'a Lens,
}

pub trait Tool {
    /// One line on how to use it.
    fn hint(&self) -> &'static str;

    /// The same for a finger, which has no buttons and no wheel.
    fn touch_hint(&self) -> String {
        let first = self.hint().split("  ·  ").next().unwrap_or_default();
        format!("{}  ·  Pinch to zoom", first.replace("Click", "Tap"))
    }

    /// Catches up with the scene, once a frame.
    fn prepare(&mut self, _stage: &mut Stage) {}

    /// Returns whether it takes the drag that begins here. If not, the drag orbits the camera.
    fn press(&mut self, at: Pos2, button: PointerButton, stage: &mut Stage) -> bool;

    /// The buttons that are down have changed during its drag. Returns whether it heeds that. If not, the drag
    /// stays with the first button.
    fn chord(&mut self, _buttons: &[PointerButton], _at: Pos2, _stage: &mut Stage) -> bool {
        false
    }

    /// The mouse has moved through these points since the last call.
    fn drag(&mut self, _path: &[Pos2], _stage: &mut Stage) {}

    fn release(&mut self, _stage: &mut Stage) {}

    /// Draws its marks over the picture, and picks the cursor.
    fn mark(&self, painter: &Painter, hover: Option<Pos2>, stage: &Stage) -> CursorIcon;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToolKind {
    Look,
    Select,
    Brush,
    Eraser,
    Lure,
    Crowd(Job),
    Grab,
    Pin,
    Cut,
}

impl ToolKind {
    /// Those that are of use in `scene`.
    pub fn offered(scene: &Scene) -> Vec<Self> {
        let lure = lure::is_of_use(scene).then_some(Self::Lure);
        let tailor = [Self::Grab, Self::Pin, Self::Cut].into_iter().filter(|_| tailor::is_of_use(scene));
        let jobs = crowd(scene, None).into_iter().flat_map(|_| [Job::Goal, Job::Wall, Job::Exit, Job::Start]);
        [Self::Look, Self::Select, Self::Brush, Self::Eraser]
            .into_iter()
            .chain(lure)
            .chain(jobs.map(Self::Crowd))
            .chain(tailor)
            .collect()
    }

    /// The one that `scene` invites.
    pub fn first_for(scene: &Scene) -> Self {
        match (lure::is_invited(scene), brush::painted_colliders(scene).next()) {
            (true, _) => Self::Lure,
            (false, Some(_)) => Self::Brush,
            (false, None) if crowd(scene, None).is_some_and(|(_, crowd)| !crowd.goals.is_empty()) => {
                Self::Crowd(Job::Goal)
            }
            (false, None) if tailor::is_of_use(scene) => Self::Grab,
            (false, None) => Self::Look,
        }
    }
}

pub struct Toolbox {
    pub kind: ToolKind,
    /// The eraser is the same brush, so the two have one size.
    pub brush: Brush,
    look: look::Look,
    pub lure: lure::Lure,
    planner: planner::Planner,
    select: select::Select,
    grab: tailor::Grab,
    pin: tailor::Pin,
    cut: tailor::Cut,
}

impl Toolbox {
    pub fn new(kind: ToolKind) -> Self {
        Self {
            kind,
            brush: Brush::default(),
            look: look::Look,
            lure: lure::Lure::default(),
            planner: planner::Planner::default(),
            select: select::Select::default(),
            grab: tailor::Grab::default(),
            pin: tailor::Pin::default(),
            cut: tailor::Cut::default(),
        }
    }

    /// Fresh tools, with the brush's size kept.
    pub fn for_new_scene(&self, scene: &Scene) -> Self {
        let mut tools = Self::new(ToolKind::first_for(scene));
        tools.brush.radius = self.brush.radius;
        tools
    }

    pub fn active(&mut self) -> &mut dyn Tool {
        self.brush.erases = self.kind == ToolKind::Eraser;
        match self.kind {
            ToolKind::Look => &mut self.look,
            ToolKind::Lure => &mut self.lure,
            ToolKind::Crowd(job) => {
                self.planner.job = job;
                &mut self.planner
            }
            ToolKind::Grab => &mut self.grab,
            ToolKind::Pin => &mut self.pin,
            ToolKind::Cut => &mut self.cut,
            ToolKind::Select => &mut self.select,
            ToolKind::Brush | ToolKind::Eraser => &mut self.brush,
        }
    }
}

/// Draws a line through places in the world, with a dark edge that shows on any picture.
fn trace(painter: &Painter, lens: &Lens, places: &[DVec3], stroke: Stroke) {
    let points: Vec<Option<Pos2>> = places.iter().map(|place| lens.project(*place)).collect();
    for visible in points.split(Option::is_none) {
        let line: Vec<Pos2> = visible.iter().flatten().copied().collect();
        painter.line(line.clone(), Stroke::new(stroke.width + 2.0, Color32::from_black_alpha(90)));
        painter.line(line, stroke);
    }
}
