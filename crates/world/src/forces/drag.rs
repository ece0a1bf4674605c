//! `a = -rate v`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Field, Float, Lane, Vec3};
use teem_core::Origin;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spec {
    /// The deceleration for each m/s of speed. At most, it stops an element within one step.
    #[schemars(extend("unit" = "1/s", "minimum" = 0))]
    pub rate: f32,
}

impl Spec {
    pub(super) fn prepare(&self, _: Origin, dt: f32) -> Drag {
        // Beyond 1 / dt an explicit step would reverse the velocity, and beyond twice that amplify it.
        Drag { factor: -self.rate.min(1.0 / dt) }
    }
}

#[derive(Clone)]
pub(crate) struct Drag {
    factor: f32,
}

impl Field for Drag {
    #[inline(always)]
    fn at<L: Lane>(&self, _: Vec3<L>, velocity: Vec3<L>, _: Float<L>) -> Vec3<L> {
        velocity * Float::param(self.factor)
    }
}
