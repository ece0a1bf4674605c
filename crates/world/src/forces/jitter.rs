//! `|a| = strength`, in a random direction that each element draws anew `rate` times a second.
//!
//! The draws follow the clock and not the steps, so the spread that they cause is the same at any `dt`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Probe, ProbeField, Vec3};
use teem_compute::random::{self, Stream};
use teem_core::Reflect;

use super::{Force, ForceContext, Prepare};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Spec {
    /// Of each push.
    #[schemars(extend("unit" = "m/s²", "minimum" = 0))]
    pub strength: f32,
    /// How often the direction changes, up to once a step.
    #[schemars(extend("unit" = "1/s", "minimum" = 0))]
    pub rate: f32,
}

impl Default for Spec {
    fn default() -> Self {
        Self { strength: 5.0, rate: 10.0 }
    }
}

impl Prepare for Spec {
    fn prepare(&self, context: &ForceContext) -> Force {
        Force::dynamic(Jitter {
            strength: self.strength,
            rate: self.rate.min(1.0 / context.dt),
            stream: context.stream,
        })
    }

    fn reads_key(&self) -> bool {
        true
    }
}

struct Jitter {
    strength: f32,
    rate: f32,
    stream: Stream,
}

impl ProbeField for Jitter {
    #[inline(always)]
    fn on<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        // Each element changes direction at its own moments.
        let phase = (random::mix(probe.key) >> 24).to_float() * (1.0 / 256.0) + 1.0 / 512.0;
        let draw = (probe.time * Float::param(self.rate) + phase).to_word();
        self.stream.dice((probe.key, draw)).on_sphere() * Float::param(self.strength)
    }
}
