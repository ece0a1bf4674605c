//! The tool that draws particles and birds toward the mouse, or drives them off.
//!
//! It holds the simulation's pointer, which the timeline replays but the scene does not keep.

use eframe::egui::{CursorIcon, Painter, PointerButton, Pos2, Stroke};
use glam::DVec3;
use serde_json::Value;
use teem::internal::core::params;
use teem::internal::world::colliders::ShapeSpec;
use teem::{Command, Scene};

use super::{Stage, Tool, outline, trace};
use crate::chrome::theme;

/// In points on the screen.
const REACH: f64 = 130.0;

#[derive(Default)]
pub struct Lure {
    /// Whether the buttons have changed places, which is how a finger repels.
    pub is_reversed: bool,
    pulls: bool,
    pushes: bool,
}

impl Tool for Lure {
    fn hint(&self) -> &'static str {
        "Hold the left button to attract, the right to repel, or both  ·  Alt-drag to orbit"
    }

    fn touch_hint(&self) -> String {
        format!("Hold a finger down to {}", if self.is_reversed { "repel" } else { "attract" })
    }

    fn press(&mut self, at: Pos2, button: PointerButton, stage: &mut Stage) -> bool {
        self.chord(&[button], at, stage)
    }

    fn chord(&mut self, buttons: &[PointerButton], at: Pos2, stage: &mut Stage) -> bool {
        self.pulls = buttons.contains(&PointerButton::Primary);
        self.pushes = buttons.contains(&PointerButton::Secondary);
        if self.is_reversed {
            std::mem::swap(&mut self.pulls, &mut self.pushes);
        }
        self.drag(&[at], stage);
        true
    }

    fn drag(&mut self, path: &[Pos2], stage: &mut Stage) {
        if let Some((place, _)) = path.last().and_then(|at| aim(*at, stage)) {
            let radius = REACH * stage.lens.scale_at(place);
            stage.session.point(Command::pointer(
                place.into(),
                radius as f32,
                self.pulls.into(),
                self.pushes.into(),
            ));
        }
    }

    fn release(&mut self, stage: &mut Stage) {
        (self.pulls, self.pushes) = (false, false);
        stage.session.point(Command::release_pointer());
    }

    fn mark(&self, painter: &Painter, hover: Option<Pos2>, stage: &Stage) -> CursorIcon {
        let Some((place, normal)) = hover.and_then(|at| aim(at, stage)) else {
            return CursorIcon::NotAllowed;
        };
        let ring = |share: f64, stroke| {
            let radius = share * REACH * stage.lens.scale_at(place);
            trace(painter, stage.lens, &outline::circle(place, normal, radius), stroke);
        };
        match (self.pulls, self.pushes) {
            (false, false) => ring(1.0, Stroke::new(1.0, theme::FAINT)),
            (true, _) => ring(1.0, Stroke::new(1.5, theme::ACCENT)),
            (false, true) => ring(1.0, Stroke::new(1.5, theme::ERROR)),
        }
        if self.pulls && self.pushes {
            ring(0.5, Stroke::new(1.5, theme::ERROR));
        }
        CursorIcon::Crosshair
    }
}

fn systems<'a>(scene: &'a Scene, kind: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    scene.values()[kind].as_object().into_iter().flat_map(|systems| systems.values())
}

pub(super) fn is_of_use(scene: &Scene) -> bool {
    systems(scene, "flock").chain(systems(scene, "particles")).next().is_some()
}

/// Whether the scene has something that comes back by itself, and so is fun to disturb.
pub(super) fn is_invited(scene: &Scene) -> bool {
    systems(scene, "flock").next().is_some()
        || systems(scene, "particles").any(|pool| pool["target"].is_object())
}

/// The place under the mouse, and the normal of the plane that it is on: the ground for a flat flock, and
/// else the first that the ray meets of the scene's planes and the one across the view through the camera's target.
fn aim(at: Pos2, stage: &Stage) -> Option<(DVec3, DVec3)> {
    let (scene, lens) = (stage.session.scene(), stage.lens);
    let hit = |(point, normal)| Some((lens.hit_plane(at, point, normal)?, normal));
    if systems(scene, "flock").any(|flock| flock["size"].get(2).is_none()) {
        return hit((DVec3::ZERO, DVec3::Z));
    }
    let walls = scene.spec().colliders.values().filter_map(|collider| match collider.shape {
        ShapeSpec::Plane { normal } => Some((collider.position.into(), params::unit(normal).as_dvec3())),
        _ => None,
    });
    let facing =
        walls.filter(|(point, normal): &(DVec3, DVec3)| (lens.camera.eye - *point).dot(*normal) > 0.0);
    let distance = |(place, _): &(DVec3, DVec3)| place.distance(lens.camera.eye);
    facing
        .chain([(lens.camera.target, lens.forward())])
        .filter_map(hit)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
