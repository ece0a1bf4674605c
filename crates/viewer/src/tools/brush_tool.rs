//! The round brush and its eraser.
//!
//! Its size is set on the screen, so it suits a scene of any scale, and turned into meters where a
//! stroke begins. It paints on whichever painted collider faces the camera best, and adds one if the scene
//! has none.

use std::ops::RangeInclusive;

use eframe::egui::{Color32, CursorIcon, Painter, PointerButton, Pos2, Stroke};
use glam::DVec3;
use serde_json::json;
use teem::build::{ColliderPlane, PaintedCollider};
use teem::{Command, Scene};

use super::{Tool, ToolContext, draw_polyline, outline};
use crate::chrome::theme;
use crate::inspector::{free_name, to_toml};
use crate::viewport::{Projection, round_to};

/// The share of its radius that the brush moves before its path gets another point.
const SPACING: f32 = 0.25;

/// The least and the greatest radius that a scene allows a stroke, in meters.
const STROKE_RADII: [f64; 2] = [1e-4, 1e5];

pub struct Brush {
    /// The radius on the screen, in points.
    pub radius: f32,
    pub(super) erases: bool,
    stroke: Option<OpenStroke>,
}

struct OpenStroke {
    paint_plane: PaintPlane,
    /// The stroke's radius, in meters.
    radius: f64,
    /// Where its path ends.
    end: Pos2,
    /// Where the mouse is, if that is too near the end for a point of its own.
    tail: Option<Pos2>,
}

/// A painted collider's plane.
pub(super) struct PaintPlane {
    name: String,
    plane: ColliderPlane,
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

    fn meters_at(&self, place: DVec3, projection: &Projection) -> f64 {
        let scale = projection.scale_at(place);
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

    fn press(&mut self, at: Pos2, button: PointerButton, context: &mut ToolContext) -> bool {
        if button != PointerButton::Primary {
            return false;
        }
        let (paint_plane, is_new) = PaintPlane::choose(context.session.scene(), context.projection);
        let Some(place) = paint_plane.place(at, context.projection) else {
            context
                .session
                .notices
                .info("The paint's plane is not in view here. Turn the camera to face it.");
            return true;
        };
        if is_new && self.erases {
            context.session.notices.info("There is no paint to erase.");
            return true;
        }
        let radius = self.meters_at(place, context.projection);
        let begin = if self.erases { Command::erase } else { Command::paint };
        let mut commands = Vec::from_iter(is_new.then(|| paint_plane.add_to_scene(radius)));
        commands.push(begin(
            paint_plane.name.clone(),
            paint_plane.point(place, context.projection),
            radius as f32,
        ));
        self.stroke =
            context.session.edit(commands).then_some(OpenStroke { paint_plane, radius, end: at, tail: None });
        true
    }

    fn drag(&mut self, path: &[Pos2], context: &mut ToolContext) {
        let Some(stroke) = &mut self.stroke else { return };
        let mut points = Vec::new();
        for &at in path {
            stroke.tail = Some(at);
            if at.distance(stroke.end) >= SPACING * self.radius {
                (stroke.end, stroke.tail) = (at, None);
                points.push(at);
            }
        }
        if !stroke.paint_plane.extend(&points, context) {
            self.stroke = None;
        }
    }

    fn release(&mut self, context: &mut ToolContext) {
        if let Some(stroke) = self.stroke.take() {
            stroke.paint_plane.extend(stroke.tail.as_slice(), context);
        }
    }

    fn draw_overlay(&self, painter: &Painter, hover: Option<Pos2>, context: &ToolContext) -> CursorIcon {
        let (chosen, _) = PaintPlane::choose(context.session.scene(), context.projection);
        let paint_plane = self.stroke.as_ref().map_or(&chosen, |stroke| &stroke.paint_plane);
        let Some(center) = hover.and_then(|at| paint_plane.place(at, context.projection)) else {
            return CursorIcon::NotAllowed;
        };
        let radius = self
            .stroke
            .as_ref()
            .map_or_else(|| self.meters_at(center, context.projection), |stroke| stroke.radius);
        let color = if self.erases { theme::WARNING } else { Color32::WHITE };
        draw_polyline(
            painter,
            context.projection,
            &outline::circle(center, paint_plane.normal(), radius),
            Stroke::new(1.5, color),
        );
        CursorIcon::Crosshair
    }
}

pub(super) fn painted_colliders(scene: &Scene) -> impl Iterator<Item = PaintPlane> {
    scene.handles::<PaintedCollider>().filter_map(|collider| {
        let (plane, position) = (scene.get(&collider.plane())?, scene.get(&collider.position())?.into());
        Some(PaintPlane { name: collider.key().to_owned(), plane, position })
    })
}

impl PaintPlane {
    /// Picks the plane to paint on, and tells whether its collider has yet to be added to the scene.
    fn choose(scene: &Scene, projection: &Projection) -> (Self, bool) {
        let facing = |paint_plane: &Self| paint_plane.normal().dot(projection.forward()).abs();
        let better = |best: Self, other: Self| if facing(&other) > facing(&best) { other } else { best };
        if let Some(paint_plane) = painted_colliders(scene).reduce(better) {
            return (paint_plane, false);
        }
        let (name, position) =
            (free_name(scene, "colliders", "paint"), projection.round(projection.camera.target));
        let [first, second, third] = [ColliderPlane::Xz, ColliderPlane::Xy, ColliderPlane::Yz]
            .map(|plane| Self { name: name.clone(), plane, position });
        (better(better(first, second), third), true)
    }

    /// The command that adds its collider, which is drawn about as deep as its first stroke, of `radius` meters, is
    /// wide.
    fn add_to_scene(&self, radius: f64) -> Command {
        let table = json!({
            "shape": "painted",
            "plane": self.plane.to_string(),
            "position": self.position.to_array(),
            "drawn_depth": 4.0 * radius,
        });
        Command::set(format!("colliders.{}", self.name), to_toml(&table))
    }

    /// Continues the last stroke through points on the screen. Returns whether the scene took them.
    fn extend(&self, path: &[Pos2], context: &mut ToolContext) -> bool {
        let places = path.iter().filter_map(|at| self.place(*at, context.projection));
        let commands: Vec<_> = places
            .map(|place| Command::drag_brush(&self.name, self.point(place, context.projection)))
            .collect();
        commands.is_empty() || context.session.edit(commands)
    }

    /// The numbers of its two axes, then of the one through it.
    fn axes(&self) -> [usize; 3] {
        match self.plane {
            ColliderPlane::Xy => [0, 1, 2],
            ColliderPlane::Yz => [1, 2, 0],
            _ => [0, 2, 1],
        }
    }

    fn normal(&self) -> DVec3 {
        DVec3::AXES[self.axes()[2]]
    }

    fn place(&self, at: Pos2, projection: &Projection) -> Option<DVec3> {
        projection.hit_plane(at, self.position, self.normal())
    }

    /// Converts a world position to the plane's own two coordinates, as a stroke stores them.
    fn point(&self, place: DVec3, projection: &Projection) -> [f32; 2] {
        let [first, second, _] = self.axes();
        [first, second].map(|axis| round_to((place - self.position)[axis], projection.scale_at(place)) as f32)
    }
}
