//! `a = -rate (|v| - threshold) v / |v|` at speeds above the threshold.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Field, Float, Lane, Vec3};
use teem_core::Reflect;

use super::{Force, ForceContext, Prepare};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Spec {
    /// The deceleration for each m/s above the threshold.
    #[schemars(extend("unit" = "1/s", "minimum" = 0))]
    pub rate: f32,
    /// Nothing is slowed below this speed.
    #[schemars(extend("unit" = "m/s", "minimum" = 0))]
    pub threshold: f32,
}

impl Default for Spec {
    fn default() -> Self {
        Self { rate: 2.0, threshold: 1.0 }
    }
}

impl Prepare for Spec {
    fn prepare(&self, context: &ForceContext) -> Force {
        Force::dynamic(Self { rate: self.rate.min(context.fastest), ..*self })
    }

    fn frequency(&self) -> f32 {
        self.rate
    }
}

impl Field for Spec {
    #[inline(always)]
    fn at<L: Lane>(&self, _: Vec3<L>, velocity: Vec3<L>, _: Float<L>) -> Vec3<L> {
        let (course, speed) = velocity.direction_or(Vec3::zero());
        course * ((speed - Float::param(self.threshold)).max(0.0) * Float::param(-self.rate))
    }
}
