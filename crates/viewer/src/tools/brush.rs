//! The round brush and its eraser.
//!
//! Its size is set on the screen, so it suits a scene of any scale, and turned into meters where a
//! stroke begins. It paints on whichever painted collider faces the camera best, and adds one if the scene
//! has none.

use std::ops::RangeInclusive;

use eframe::egui::{Color32, CursorIcon, Painter, PointerButton, Pos2, Stroke};
use glam::DVec3;
use serde_json::json;
use teem::internal::world::colliders::{Plane, ShapeSpec};
use teem::{Command, Scene};

use super::{Stage, Tool, outline, trace};
use crate::chrome::theme;
use crate::inspector::{free_name, to_toml};
use crate::viewport::{Lens, round_to};

/// The share of its radius that the brush moves before its path gets another point.
const SPACING: f32 = 0.25;

/// m: the range of a stroke's radius in a scene.
const STROKE_RADII: [f64; 2] = [1e-4, 1e5];

pub struct Brush {
    /// In points on the screen.
    pub radius: f32,
    pub(super) erases: bool,
    stroke: Option<OpenStroke>,
}

struct OpenStroke {
    sheet: Sheet,
    /// In meters.
    radius: f64,
    /// Where its path ends.
    end: Pos2,
    /// Where the mouse is, if that is too near the end for a point of its own.
    tail: Option<Pos2>,
}

/// A painted collider's plane.
pub(super) struct Sheet {
    name: String,
    plane: Plane,
    position: DVec3,
}

impl Default for Brush {
    fn default() -> Self {
        Self { radius: 16.0, erases: false, stroke: None }
    }
}

impl Brush {
    pub const RADII: RangeInclusive<f32> = 3.0..=120.0;

    pub fn resize(&mut self, factor: f32) {
        self.radius = (self.radius * factor).clamp(*Self::RADII.start(), *Self::RADII.end());
    }

    fn meters_at(&self, place: DVec3, lens: &Lens) -> f64 {
        let scale = lens.scale_at(place);
        round_to(f64::from(self.radius) * scale, scale).clamp(STROKE_RADII[0], STROKE_RADII[1])
    }
}

impl Tool for Brush {
    fn hint(&self) -> &'static str {
        match self.erases {
            false => "Drag to paint an obstacle  ·  Right-drag to orbit  ·  Scroll to zoom",
            true => "Drag to erase paint  ·  Right-drag to orbit  ·  Scroll to zoom",
        }
    }

    fn press(&mut self, at: Pos2, button: PointerButton, stage: &mut Stage) -> bool {
        if button != PointerButton::Primary {
            return false;
        }
        let (sheet, is_new) = Sheet::choose(stage.session.scene(), stage.lens);
        let Some(place) = sheet.place(at, stage.lens) else {
            stage.session.notices.tell("The paint's plane is not in view here. Turn the camera to face it.");
            return true;
        };
        if is_new && self.erases {
            stage.session.notices.tell("There is no paint to erase.");
            return true;
        }
        let radius = self.meters_at(place, stage.lens);
        let begin = if self.erases { Command::erase } else { Command::paint };
        let mut commands = Vec::from_iter(is_new.then(|| sheet.add_to_scene(radius)));
        commands.push(begin(sheet.name.clone(), sheet.point(place, stage.lens), radius as f32));
        self.stroke =
            stage.session.edit(commands).then_some(OpenStroke { sheet, radius, end: at, tail: None });
        true
    }

    fn drag(&mut self, path: &[Pos2], stage: &mut Stage) {
        let Some(stroke) = &mut self.stroke else { return };
        let mut points = Vec::new();
        for &at in path {
            stroke.tail = Some(at);
            if at.distance(stroke.end) >= SPACING * self.radius {
                (stroke.end, stroke.tail) = (at, None);
                points.push(at);
            }
        }
        if !stroke.sheet.extend(&points, stage) {
            self.stroke = None;
        }
    }

    fn release(&mut self, stage: &mut Stage) {
        if let Some(stroke) = self.stroke.take() {
            stroke.sheet.extend(stroke.tail.as_slice(), stage);
        }
    }

    fn mark(&self, painter: &Painter, hover: Option<Pos2>, stage: &Stage) -> CursorIcon {
        let (chosen, _) = Sheet::choose(stage.session.scene(), stage.lens);
        let sheet = self.stroke.as_ref().map_or(&chosen, |stroke| &stroke.sheet);
        let Some(center) = hover.and_then(|at| sheet.place(at, stage.lens)) else {
            return CursorIcon::NotAllowed;
        };
        let radius =
            self.stroke.as_ref().map_or_else(|| self.meters_at(center, stage.lens), |stroke| stroke.radius);
        let color = if self.erases { theme::WARNING } else { Color32::WHITE };
        trace(painter, stage.lens, &outline::circle(center, sheet.normal(), radius), Stroke::new(1.5, color));
        CursorIcon::Crosshair
    }
}

pub(super) fn painted_colliders(scene: &Scene) -> impl Iterator<Item = Sheet> {
    scene.spec().colliders.iter().filter_map(|(name, collider)| match &collider.shape {
        ShapeSpec::Painted(paint) => {
            Some(Sheet { name: name.clone(), plane: paint.plane, position: collider.position.into() })
        }
        _ => None,
    })
}

impl Sheet {
    /// The one to paint on, and whether it has yet to be added to the scene.
    fn choose(scene: &Scene, lens: &Lens) -> (Self, bool) {
        let facing = |sheet: &Self| sheet.normal().dot(lens.forward()).abs();
        let better = |best: Self, other: Self| if facing(&other) > facing(&best) { other } else { best };
        if let Some(sheet) = painted_colliders(scene).reduce(better) {
            return (sheet, false);
        }
        let (name, position) = (free_name(scene, "colliders", "paint"), lens.round(lens.camera.target));
        let [first, second, third] =
            [Plane::Xz, Plane::Xy, Plane::Yz].map(|plane| Self { name: name.clone(), plane, position });
        (better(better(first, second), third), true)
    }

    /// It is drawn about as deep as its first stroke, of `radius` meters, is wide.
    fn add_to_scene(&self, radius: f64) -> Command {
        let table = json!({
            "shape": "painted",
            "plane": self.plane,
            "position": self.position.to_array(),
            "drawn_depth": 4.0 * radius,
        });
        Command::set(format!("colliders.{}", self.name), to_toml(&table))
    }

    /// Continues the last stroke through points on the screen. Returns whether the scene took them.
    fn extend(&self, path: &[Pos2], stage: &mut Stage) -> bool {
        let places = path.iter().filter_map(|at| self.place(*at, stage.lens));
        let commands: Vec<_> =
            places.map(|place| Command::drag_brush(&self.name, self.point(place, stage.lens))).collect();
        commands.is_empty() || stage.session.edit(commands)
    }

    fn normal(&self) -> DVec3 {
        DVec3::AXES[self.plane.axes()[2]]
    }

    fn place(&self, at: Pos2, lens: &Lens) -> Option<DVec3> {
        lens.hit_plane(at, self.position, self.normal())
    }

    /// A place on it, as a stroke states it.
    fn point(&self, place: DVec3, lens: &Lens) -> [f32; 2] {
        let [first, second, _] = self.plane.axes();
        [first, second].map(|axis| round_to((place - self.position)[axis], lens.scale_at(place)) as f32)
    }
}
