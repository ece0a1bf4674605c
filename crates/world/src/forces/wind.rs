//! `a = grip (u - v)`. The wind `u` is its mean, changed by gusts that travel along with it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Field, Float, Lane, Vec3};
use teem_compute::random::Stream;
use teem_core::Reflect;
use teem_core::params;

use super::{Force, ForceContext, Prepare};
use teem_compute::noise;

/// How far a gust veers, against how much it strengthens.
const VEER: f32 = 0.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Spec {
    /// Its mean.
    #[schemars(extend("unit" = "m/s"))]
    pub velocity: [f32; 3],
    /// The greatest share by which a gust strengthens or weakens it.
    #[schemars(extend("minimum" = 0, "maximum" = 10))]
    pub gust: f32,
    /// About how long a gust takes to pass.
    #[schemars(extend("unit" = "s", "minimum" = 0.001))]
    pub gust_time: f32,
    /// How quickly things take on the flow's velocity.
    #[schemars(extend("unit" = "1/s", "minimum" = 0))]
    pub grip: f32,
}

impl Default for Spec {
    fn default() -> Self {
        Self { velocity: [4.0, 0.0, 0.0], gust: 0.5, gust_time: 2.0, grip: 1.0 }
    }
}

impl Prepare for Spec {
    fn prepare(&self, context: &ForceContext) -> Force {
        let velocity = glam::Vec3::from(self.velocity);
        let axes = params::axes_around(self.velocity) * (velocity.length() * self.gust);
        Force::dynamic(Wind {
            velocity,
            gusts: [axes.x_axis * VEER, axes.y_axis * VEER, axes.z_axis],
            wave_number: 1.0 / (velocity.length() * self.gust_time).max(1e-3),
            grip: context.cap_damping(self.grip),
            offset: context.noise_offset(),
            stream: context.stream,
        })
    }

    fn damping(&self) -> f32 {
        self.grip
    }
}

struct Wind {
    velocity: glam::Vec3,
    /// The most that a gust adds in each of three directions, in m/s.
    gusts: [glam::Vec3; 3],
    /// One over the length of a gust, in 1/m.
    wave_number: f32,
    grip: f32,
    offset: glam::Vec3,
    stream: Stream,
}

impl Field for Wind {
    #[inline(always)]
    fn at<L: Lane>(&self, position: Vec3<L>, velocity: Vec3<L>, time: Float<L>) -> Vec3<L> {
        let mut wind = Vec3::param(self.velocity);
        let in_air = (position + Vec3::param(self.offset) - wind * time) * Float::param(self.wave_number);
        let Vec3 { x, y, z } = noise::smooth(in_air, self.stream.salt());
        for (share, gust) in [x, y, z].into_iter().zip(self.gusts) {
            wind = wind + Vec3::param(gust) * share;
        }
        (wind - velocity) * Float::param(self.grip)
    }
}
