//! `a = acceleration`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Field, Float, Lane, Vec3};
use teem_core::Reflect;

use super::{Force, ForceContext, Prepare};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Spec {
    /// Gravity on Earth is `[0, 0, -9.81]`.
    #[schemars(extend("unit" = "m/s²"))]
    pub acceleration: [f32; 3],
}

impl Prepare for Spec {
    fn prepare(&self, _: &ForceContext) -> Force {
        Force::Uniform(Uniform(self.acceleration.into()))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Uniform(glam::Vec3);

impl Uniform {
    pub fn add(&mut self, other: &Self) {
        self.0 += other.0;
    }
}

impl Field for Uniform {
    #[inline(always)]
    fn at<L: Lane>(&self, _: Vec3<L>, _: Vec3<L>, _: Float<L>) -> Vec3<L> {
        Vec3::param(self.0)
    }
}
