//! `a = strength Σ 2⁻ⁿ curl ψₙ`, where each `ψₙ` is noise of half the size of the last.
//!
//! A curl has no divergence, so it stirs things without bunching them (Bridson, Hourihan and Nordenstam,
//! "Curl-Noise for Procedural Fluid Flow", 2007).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Field, Float, Lane, Vec3};
use teem_compute::random::Stream;
use teem_core::Reflect;

use super::{Force, ForceContext, Prepare};
use teem_compute::noise;

/// An eddy's width in the noise's own units.
const EDDY: f32 = 0.7;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Spec {
    /// Its root mean square.
    #[schemars(extend("unit" = "m/s²", "minimum" = 0))]
    pub strength: f32,
    /// The width of the largest eddies.
    #[schemars(extend("unit" = "m", "minimum" = 0.000_001))]
    pub size: f32,
    /// How many sizes of eddy there are, each half the last.
    #[schemars(extend("minimum" = 1, "maximum" = 6))]
    pub octaves: u32,
    /// How often each eddy reverses and comes back. At zero the field stands still.
    #[schemars(extend("unit" = "1/s", "minimum" = 0))]
    pub change: f32,
}

impl Default for Spec {
    fn default() -> Self {
        Self { strength: 4.0, size: 1.0, octaves: 2, change: 0.1 }
    }
}

impl Prepare for Spec {
    fn prepare(&self, context: &ForceContext) -> Force {
        let power: f32 = (0..self.octaves).map(|octave| 1.0 / (1 << (2 * octave)) as f32).sum();
        let spec = Self { strength: self.strength / power.sqrt(), ..*self };
        Force::dynamic(CurlNoise { spec, offset: context.noise_offset(), stream: context.stream })
    }

    fn frequency(&self) -> f32 {
        (self.strength * self.octaves as f32 / self.size).sqrt()
    }

    fn is_noise(&self) -> bool {
        true
    }
}

struct CurlNoise {
    spec: Spec,
    offset: glam::Vec3,
    stream: Stream,
}

impl Field for CurlNoise {
    #[inline(always)]
    fn at<L: Lane>(&self, position: Vec3<L>, _: Vec3<L>, time: Float<L>) -> Vec3<L> {
        let Spec { strength, size, octaves, change } = self.spec;
        let (place, phase) =
            ((position + Vec3::param(self.offset)) * Float::param(EDDY / size), time * Float::param(change));
        let mut sum = Vec3::zero();
        for octave in 0..octaves {
            let scale = (1 << octave) as f32;
            // The shift keeps the octaves' lattices from meeting at the origin.
            let place = place * Float::splat(scale) + Vec3::splat([0.31, 0.57, 0.13]);
            let curl = noise::curl(place, phase * scale.sqrt(), self.stream.salt() + octave);
            sum = sum + curl * Float::param(strength / scale);
        }
        sum
    }
}
