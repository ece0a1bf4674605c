//! The tool that draws birds toward the mouse, or scares them off.
//!
//! It holds the simulation's pointer, which the timeline replays but the scene does not keep.

use eframe::egui::{CursorIcon, Painter, PointerButton, Pos2, Stroke};
use glam::DVec3;
use serde_json::Value;
use teem::{Command, Scene};

use super::{Stage, Tool, outline, trace};
use crate::chrome::theme;

/// In points on the screen.
const REACH: f64 = 130.0;

/// As shares of a bird's greatest acceleration. Birds that are drawn in still have some left to keep apart.
const ATTRACTION: f32 = 0.5;
const FRIGHT: f32 = -1.0;

#[derive(Default)]
pub struct Lure {
    /// While a button is held.
    strength: Option<f32>,
}

impl Tool for Lure {
    fn hint(&self) -> &'static str {
        "Hold the left button to attract, the right to scare  ·  Alt-drag to orbit"
    }

    fn press(&mut self, at: Pos2, button: PointerButton, stage: &mut Stage) -> bool {
        self.strength = Some(if button == PointerButton::Secondary { FRIGHT } else { ATTRACTION });
        self.drag(&[at], stage);
        true
    }

    fn drag(&mut self, path: &[Pos2], stage: &mut Stage) {
        if let Some((strength, (place, _))) = self.strength.zip(path.last().and_then(|at| aim(*at, stage))) {
            let radius = REACH * stage.lens.scale_at(place);
            stage.session.point(Command::pointer(place.into(), strength, radius as f32));
        }
    }

    fn release(&mut self, stage: &mut Stage) {
        self.strength = None;
        stage.session.point(Command::release_pointer());
    }

    fn mark(&self, painter: &Painter, hover: Option<Pos2>, stage: &Stage) -> CursorIcon {
        let Some((place, normal)) = hover.and_then(|at| aim(at, stage)) else {
            return CursorIcon::NotAllowed;
        };
        let stroke = match self.strength {
            None => Stroke::new(1.0, theme::FAINT),
            Some(strength) => Stroke::new(1.5, if strength > 0.0 { theme::ACCENT } else { theme::ERROR }),
        };
        trace(
            painter,
            stage.lens,
            &outline::circle(place, normal, REACH * stage.lens.scale_at(place)),
            stroke,
        );
        CursorIcon::Crosshair
    }
}

pub(super) fn flocks(scene: &Scene) -> impl Iterator<Item = &Value> {
    scene.values()["flock"].as_object().into_iter().flat_map(|flocks| flocks.values())
}

/// The place under the mouse, and the normal of the plane that it is on: the ground for a flat flock, and
/// else the plane across the view through the camera's target.
fn aim(at: Pos2, stage: &Stage) -> Option<(DVec3, DVec3)> {
    let is_flat = flocks(stage.session.scene()).any(|flock| flock["size"].get(2).is_none());
    let (point, normal) =
        if is_flat { (DVec3::ZERO, DVec3::Z) } else { (stage.lens.camera.target, stage.lens.forward()) };
    Some((stage.lens.hit_plane(at, point, normal)?, normal))
}
