//! Particles that wait where they were born until something releases them.
//!
//! The step leaves them alone. This pass follows it: it keeps them on their emitter, and lets some go.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::MapKernel;
use teem_compute::columns::{Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word, when};
use teem_compute::noise;
use teem_compute::random::Stream;
use teem_core::Reflect;
use teem_core::Setup;
use teem_world::region::{Region, RegionSpec};

use crate::spawn::{Emitter, Initializer};
use crate::state::{BORN, EXPIRES, ID, POSITION, RESTING, VELOCITY};

/// The share of a particle's release level that is its own and not its patch's, which frays the patches' edges.
const GRAIN: f32 = 0.15;

/// Holds particles where they are born, as at the first moment of their lives, until they are released. Only
/// then do they get the emitter's velocity and begin to age.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct RestSpec {
    /// Releases them in patches, from none at 0 to all at 1. Give it keyframes.
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub threshold: f32,
    /// The width of those patches.
    #[schemars(extend("unit" = "m", "minimum" = 0.000_001))]
    pub patch_size: f32,
    /// Releases those that come to be inside it, in patches along its soft edge. Give its position keyframes.
    pub region: Option<RegionSpec>,
}

impl Default for RestSpec {
    fn default() -> Self {
        Self { threshold: 0.0, patch_size: 0.2, region: None }
    }
}

/// Keeps resting particles on their emitter, and releases those whose level the threshold or the region exceeds.
pub(crate) struct ReleaseKernel<'a> {
    initializer: Initializer,
    stream: Stream,
    /// Without an emitter, all are released.
    emitter: Option<&'a Emitter<'a>>,
    threshold: f32,
    patch_size: f32,
    region: Option<Region>,
}

impl<'a> ReleaseKernel<'a> {
    pub fn new(emitter: Option<&'a Emitter>, initializer: Initializer, setup: &Setup) -> Self {
        let spec = emitter.and_then(|emitter| Some((emitter.spec.rest.as_ref()?, emitter.spec.position)));
        Self {
            initializer,
            stream: setup.stream.branch("rest"),
            emitter,
            threshold: spec.map_or(1.0, |(rest, _)| rest.threshold),
            patch_size: spec.map_or(1.0, |(rest, _)| rest.patch_size),
            region: spec
                .and_then(|(rest, position)| Some(rest.region.as_ref()?.prepare(position, setup.origin))),
        }
    }

    /// A resting particle's position and velocity, and whether it is released.
    #[inline(always)]
    fn follow<L: Lane>(
        &self,
        id: (Word<L>, Word<L>),
        was: Vec3<L>,
        rests: Mask<L>,
    ) -> (Vec3<L>, Vec3<L>, Mask<L>) {
        let Some(emitter) = self.emitter else { return (was, Vec3::zero(), Mask::splat(true)) };
        let offset = emitter.birthplace(id);
        let position = Vec3::param(emitter.path[1]) + offset;
        let mut threshold = Float::param(self.threshold);
        if let Some(region) = &self.region {
            threshold = threshold.max(region.weight(position));
        }
        let is_released = when(
            rests & threshold.gt(0.0),
            Mask::splat(false),
            #[inline(always)]
            || {
                let patch = noise::smooth(offset * Float::param(1.0 / self.patch_size), self.stream.salt()).x;
                let level =
                    (0.5 + 0.6 * patch).smoothstep().lerp(self.stream.dice(id).unit(), Float::splat(GRAIN));
                level.min(0.999_999).lt(threshold)
            },
        );
        let carried = (position - was) * Float::param(1.0 / self.initializer.clock.dt);
        let velocity = when(
            is_released,
            carried,
            #[inline(always)]
            || carried + emitter.sample_launch(id).1,
        );
        (position, velocity, is_released)
    }
}

impl MapKernel for ReleaseKernel<'_> {
    const IS_WIDE: bool = true;

    /// It has no inputs, and works on the state in place.
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, _: &[impl Read<L>], state: &mut impl Write<L>) {
        let (rests, id, was) = (state.get(EXPIRES).is(RESTING), state.get(ID), state.get(POSITION));
        let (position, velocity, is_released) = when(
            rests,
            (was, was, Mask::splat(false)),
            #[inline(always)]
            || self.follow(id, was, rests),
        );
        state.set_where(rests, POSITION, position);
        state.set_where(rests, VELOCITY, velocity);
        // At an age of one step, it is there for every time within the step.
        state.set_where(rests, BORN, self.initializer.clock.before(Float::splat(1.0)));
        let expiry = when(
            is_released,
            Word::splat(0),
            #[inline(always)]
            || self.initializer.expiry(id, Float::splat(0.0)),
        );
        state.set_where(is_released, EXPIRES, expiry);
    }
}
