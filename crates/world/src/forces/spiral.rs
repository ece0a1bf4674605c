//! `a = ω × v`: Sims's spiral, which turns each velocity about an axis and keeps its speed.
//!
//! Held for a time, that would lengthen the velocity. So it is the chord of the turn in that time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Influence, Lane, Probe, Vec3};
use teem_core::params;

use super::{Force, Prepare, Setting};
use crate::spin::Spin;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    fn prepare(&self, _: &Setting) -> Force {
        Force::apart(Spiral(Spin { axis: params::unit(self.axis), rate: self.rate / 360.0 }))
    }
}

struct Spiral(Spin);

impl Influence for Spiral {
    #[inline(always)]
    fn on<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        self.0.mean_rate(probe.velocity, probe.held)
    }
}
