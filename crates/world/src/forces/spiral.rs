//! `a = ω × v`: Sims's spiral, which turns each velocity about an axis and keeps its speed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Vec3};
use teem_core::Reflect;
use teem_core::params;

use super::{Force, ForceContext, Prepare};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Spec {
    /// Seen from the tip of this, velocities turn counterclockwise.
    #[schemars(extend("direction" = true))]
    pub axis: [f32; 3],
    /// How fast they turn.
    #[schemars(extend("unit" = "degrees/s"))]
    pub rate: f32,
}

impl Default for Spec {
    fn default() -> Self {
        Self { axis: params::up(), rate: 180.0 }
    }
}

impl Prepare for Spec {
    fn prepare(&self, _: &ForceContext) -> Force {
        Force::Spiral(params::unit(self.axis) * self.rate.to_radians())
    }

    fn frequency(&self) -> f32 {
        self.rate.abs().to_radians()
    }
}

/// The mean acceleration in m/s² that turns a velocity by `spin` over `seconds`. It is Boris's rotation (1970), which
/// keeps the speed at any `spin`, with the tangent of the half angle to its second term.
#[inline(always)]
pub(super) fn turning<L: Lane>(spin: Vec3<L>, velocity: Vec3<L>, seconds: Float<L>) -> Vec3<L> {
    let half_time = seconds * 0.5;
    let spin = spin * (1.0 + ((spin * half_time).length_squared() * (1.0 / 3.0)).min(1.0));
    let tangent = spin * half_time;
    spin.cross(velocity + tangent.cross(velocity)) * (1.0 / (1.0 + tangent.length_squared()))
}
