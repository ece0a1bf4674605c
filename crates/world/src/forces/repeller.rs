//! `a = strength (1 - r / radius)²` away from the center, at distances `r` up to `radius`.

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
    /// The push beside the center.
    #[schemars(extend("unit" = "m/s²", "minimum" = 0))]
    pub strength: f32,
    /// The distance at which it has faded to nothing.
    #[schemars(extend("unit" = "m", "minimum" = 0.000_001))]
    pub radius: f32,
}

impl Default for Spec {
    fn default() -> Self {
        Self { position: [0.0; 3], strength: 30.0, radius: 1.0 }
    }
}

impl Prepare for Spec {
    fn prepare(&self, context: &ForceContext) -> Force {
        Force::dynamic(Repeller {
            center: context.origin.local(self.position),
            strength: self.strength.min(self.radius * context.fastest * context.fastest / 2.0),
            radius: self.radius,
        })
    }

    fn frequency(&self) -> f32 {
        // It takes more steps than a spring would, since things cross it only once.
        4.0 * (self.strength / self.radius).sqrt()
    }

    fn position(&self) -> Option<Point> {
        Some(self.position)
    }
}

struct Repeller {
    center: glam::Vec3,
    strength: f32,
    radius: f32,
}

impl Field for Repeller {
    #[inline(always)]
    fn at<L: Lane>(&self, position: Vec3<L>, _: Vec3<L>, _: Float<L>) -> Vec3<L> {
        let (away, distance) = (position - Vec3::param(self.center)).direction_or(Vec3::zero());
        let nearness = (1.0 - distance * Float::param(1.0 / self.radius)).max(0.0);
        away * (Float::param(self.strength) * nearness * nearness)
    }
}
