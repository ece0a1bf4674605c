//! The tools that grab, pin and cut cloth.
//!
//! Pins are edits to the scene. Grabs and cuts are replayed by the timeline, but the scene does not keep them.

use eframe::egui::{CursorIcon, Painter, PointerButton, Pos2, Stroke};
use teem::internal::core::text::key_path;
use teem::{Command, Scene};

use super::survey::{Survey, Vertex};
use super::{Stage, Tool};
use crate::chrome::theme;

/// In points on the screen: how far from a vertex a click still picks it, and how much nearer to the click one
/// vertex must be to win over another that is in front of it.
const REACH: f32 = 24.0;
const SLACK: f32 = 4.0;

/// How far the blade reaches, in distances from the eye to the camera's target.
const BLADE_LENGTH: f64 = 8.0;

pub(super) fn is_of_use(scene: &Scene) -> bool {
    !scene.spec().systems.cloth.is_empty()
}

/// The foremost of those that are about nearest to `at`.
fn pick<'a>(vertices: impl Iterator<Item = &'a Vertex>, at: Pos2, stage: &Stage) -> Option<&'a Vertex> {
    let seen = vertices.filter_map(|vertex| Some((vertex, stage.lens.project(vertex.place)?.distance(at))));
    let near: Vec<_> = seen.filter(|(_, miss)| *miss < REACH).collect();
    let least = near.iter().map(|(_, miss)| *miss).reduce(f32::min)?;
    let depth = |vertex: &Vertex| vertex.place.distance(stage.lens.camera.eye);
    near.iter()
        .filter(|(_, miss)| *miss <= least + SLACK)
        .map(|(vertex, _)| *vertex)
        .min_by(|a, b| depth(a).total_cmp(&depth(b)))
}

#[derive(Default)]
pub struct Grab {
    held: Option<Vertex>,
    survey: Survey,
}

impl Tool for Grab {
    fn hint(&self) -> &'static str {
        "Drag the cloth to pull it  ·  Right-drag to orbit"
    }

    fn prepare(&mut self, stage: &mut Stage) {
        self.survey.keep_up(stage);
    }

    fn press(&mut self, at: Pos2, button: PointerButton, stage: &mut Stage) -> bool {
        let vertices =
            if button == PointerButton::Primary { self.survey.vertices(stage) } else { Vec::new() };
        self.held =
            pick(vertices.iter(), at, stage).map(|vertex| Vertex { cloth: vertex.cloth.clone(), ..*vertex });
        self.drag(&[at], stage);
        self.held.is_some()
    }

    fn drag(&mut self, path: &[Pos2], stage: &mut Stage) {
        if let (Some(held), Some(at)) = (&self.held, path.last())
            && let Some(place) = stage.lens.hit_plane(*at, held.place, stage.lens.forward())
        {
            stage.session.point(Command::grab(&held.cloth, held.id, place.into()));
        }
    }

    fn release(&mut self, stage: &mut Stage) {
        self.held = None;
        stage.session.point(Command::release_pointer());
    }

    fn mark(&self, _: &Painter, _: Option<Pos2>, _: &Stage) -> CursorIcon {
        if self.held.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab }
    }
}

#[derive(Default)]
pub struct Pin {
    /// As they were at the last click.
    pinned: Vec<Vertex>,
    survey: Survey,
}

fn is_pinned(vertex: &Vertex, scene: &Scene) -> bool {
    scene
        .spec()
        .systems
        .cloth
        .get(&vertex.cloth)
        .is_some_and(|cloth| cloth.pins.contains(&(vertex.id as u32)))
}

impl Tool for Pin {
    fn hint(&self) -> &'static str {
        "Click the cloth to pin it, or a pin to pull it out  ·  Right-drag to orbit"
    }

    fn prepare(&mut self, stage: &mut Stage) {
        self.survey.keep_up(stage);
    }

    fn press(&mut self, at: Pos2, button: PointerButton, stage: &mut Stage) -> bool {
        let mut vertices =
            if button == PointerButton::Primary { self.survey.vertices(stage) } else { return false };
        let scene = stage.session.scene().clone();
        let pinned = vertices.iter().filter(|vertex| is_pinned(vertex, &scene));
        let Some(vertex) = pick(pinned, at, stage).or_else(|| pick(vertices.iter(), at, stage)) else {
            return false;
        };
        let mut pins = scene.spec().systems.cloth[&vertex.cloth].pins.clone();
        if is_pinned(vertex, &scene) {
            pins.retain(|id| u64::from(*id) != vertex.id);
        } else {
            pins.push(vertex.id as u32);
        }
        stage
            .session
            .edit(vec![Command::set(key_path(&["cloth", &vertex.cloth, "pins"]), format!("{pins:?}"))]);
        vertices.retain(|vertex| is_pinned(vertex, stage.session.scene()));
        self.pinned = vertices;
        true
    }

    fn mark(&self, painter: &Painter, _: Option<Pos2>, stage: &Stage) -> CursorIcon {
        let pinned = self.pinned.iter().filter(|vertex| is_pinned(vertex, stage.session.scene()));
        for at in pinned.filter_map(|vertex| stage.lens.project(vertex.place)) {
            painter.circle(at, 4.0, theme::ACCENT, Stroke::new(1.0, eframe::egui::Color32::WHITE));
        }
        CursorIcon::Crosshair
    }
}

/// It holds the path of the cut that is being made.
#[derive(Default)]
pub struct Cut(Vec<Pos2>);

impl Tool for Cut {
    fn hint(&self) -> &'static str {
        "Drag across the cloth to cut it  ·  Right-drag to orbit"
    }

    fn press(&mut self, at: Pos2, button: PointerButton, _: &mut Stage) -> bool {
        self.0 = Vec::from_iter((button == PointerButton::Primary).then_some(at));
        !self.0.is_empty()
    }

    /// The blade is all that lies behind the mouse's path.
    fn drag(&mut self, path: &[Pos2], stage: &mut Stage) {
        let (camera, lens) = (stage.lens.camera, stage.lens);
        let far =
            |at: &Pos2| lens.hit_plane(*at, camera.eye.lerp(camera.target, BLADE_LENGTH), lens.forward());
        if let (Some(from), Some(to)) = (self.0.last().and_then(far), path.last().and_then(far)) {
            stage.session.point(Command::cut([camera.eye, from, to].map(Into::into)));
        }
        self.0.extend(path.last());
    }

    fn release(&mut self, _: &mut Stage) {
        self.0.clear();
    }

    fn mark(&self, painter: &Painter, _: Option<Pos2>, _: &Stage) -> CursorIcon {
        painter.line(self.0.clone(), Stroke::new(1.5, theme::ERROR));
        CursorIcon::Crosshair
    }
}
