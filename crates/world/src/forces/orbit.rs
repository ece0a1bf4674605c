//! `a = strength d / radius - brake n v∥`, where `d` is the offset to the center, `v∥` the velocity along it,
//! and `n = 1 / (1 + |d|² / radius²)`.
//!
//! Both terms are central, so angular momentum is kept, and braking leaves the circular orbit that has it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Field, Float, Lane, Vec3};
use teem_core::Reflect;
use teem_core::params::Point;

use super::{Force, ForceContext, Prepare};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Spec {
    /// The center.
    #[schemars(extend("unit" = "m"))]
    pub position: Point,
    /// The pull at `radius`. It grows in proportion to the distance.
    #[schemars(extend("unit" = "m/s²", "minimum" = 0))]
    pub strength: f32,
    /// Within about this distance it brakes.
    #[schemars(extend("unit" = "m", "minimum" = 0.000_001))]
    pub radius: f32,
    /// How quickly it takes away motion toward or from the center.
    #[schemars(extend("unit" = "1/s", "minimum" = 0))]
    pub brake: f32,
}

impl Default for Spec {
    fn default() -> Self {
        Self { position: [0.0; 3], strength: 4.0, radius: 1.0, brake: 3.0 }
    }
}

impl Prepare for Spec {
    fn prepare(&self, context: &ForceContext) -> Force {
        Force::dynamic(Orbit {
            center: context.origin.local(self.position),
            stiffness: (self.strength / self.radius).min(context.fastest * context.fastest),
            radius_squared: self.radius * self.radius,
            brake: self.brake.min(context.fastest),
        })
    }

    fn frequency(&self) -> f32 {
        (self.strength / self.radius).sqrt().max(self.brake)
    }

    fn position(&self) -> Option<Point> {
        Some(self.position)
    }
}

struct Orbit {
    center: glam::Vec3,
    stiffness: f32,
    radius_squared: f32,
    brake: f32,
}

impl Field for Orbit {
    #[inline(always)]
    fn at<L: Lane>(&self, position: Vec3<L>, velocity: Vec3<L>, _: Float<L>) -> Vec3<L> {
        let offset = Vec3::param(self.center) - position;
        let (square, radius_squared) = (offset.length_squared(), Float::param(self.radius_squared));
        let brake = Float::param(self.brake) * radius_squared / (radius_squared + square);
        offset * (Float::param(self.stiffness) - brake * velocity.dot(offset) / square.max(1e-12))
    }
}
