//! `a = -rate v`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Field, Float, Lane, Vec3};
use teem_core::Reflect;

use super::{Force, ForceContext, Prepare};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Spec {
    /// The deceleration for each m/s of speed.
    #[schemars(extend("unit" = "1/s", "minimum" = 0))]
    pub rate: f32,
}

impl Prepare for Spec {
    fn prepare(&self, context: &ForceContext) -> Force {
        Force::Drag(Drag { factor: -context.cap_damping(self.rate) })
    }

    fn damping(&self) -> f32 {
        self.rate
    }
}

#[derive(Clone, Default)]
pub(crate) struct Drag {
    factor: f32,
}

impl Drag {
    pub fn add(&mut self, other: &Self) {
        self.factor += other.factor;
    }
}

impl Field for Drag {
    #[inline(always)]
    fn at<L: Lane>(&self, _: Vec3<L>, velocity: Vec3<L>, _: Float<L>) -> Vec3<L> {
        velocity * Float::param(self.factor)
    }
}
