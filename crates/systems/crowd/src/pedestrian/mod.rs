//! The model `pedestrian`: people keep a time gap to whoever leads them, step aside, and yield in contacts.
//!
//! A step is one sweep in which each person looks at those ahead (`sight`) and takes a step (`stride`), and
//! then two passes over contacts. Every constant is in `calibration`.

mod calibration;
mod sight;
mod stride;

use teem_compute::columns::{Column, Read};
use teem_compute::grid::Sweeps;
use teem_compute::lane::{Float, Lane};

pub(crate) use calibration::Calibration;
use stride::Stride;

use crate::contact::{self, Response, Touch};
use crate::plane::Vec2;
use crate::spec::PedestrianSpec;
use crate::state::{HEADING, OWN_WORDS};
use crate::walk::Walk;

/// s: the step that it was calibrated with.
pub(crate) const DT: f64 = 0.1;

/// m/s: the fastest that one pass over contacts moves a person.
pub(crate) const PUSH_SPEED: f32 = 1.0;

const CONTACT_PASSES: u32 = 2;

/// The tangent of the angle by which a person walks to the left of their route.
const STEERING: Column<f32> = OWN_WORDS[0];

/// m/s: how fast they try to go.
pub(crate) const SPEED: Column<f32> = OWN_WORDS[1];

/// Takes everyone to their predicted positions.
pub(crate) fn step(sweeps: &mut Sweeps, spec: &PedestrianSpec, walk: &Walk) {
    sweeps.run(walk.ranges.sight, &Stride::new(walk, Calibration::of(spec.preset)));
    let yielding = Yielding { limit: PUSH_SPEED * walk.dt };
    contact::solve(sweeps, &yielding, walk.terrain, walk.ranges.contact, CONTACT_PASSES);
}

/// Of two who overlap, the one behind gives way. That is what keeps arches from forming at a door.
struct Yielding {
    /// m
    limit: f32,
}

impl Response for Yielding {
    const SKIN: f32 = 1.0;

    type Sum<L: Lane> = Vec2<L>;

    #[inline(always)]
    fn nothing<L: Lane>() -> Vec2<L> {
        Vec2::zero()
    }

    #[inline(always)]
    fn add<L: Lane>(
        &self,
        sum: Vec2<L>,
        touch: Touch<L>,
        own: &impl Read<L>,
        other: &impl Read<L>,
    ) -> Vec2<L> {
        let (heading, others) = (Vec2::read(own, HEADING), Vec2::read(other, HEADING));
        // Someone who stands has no heading, and gives way by half, so that they can be got past.
        let lead = touch.toward.dot(heading + others) * heading.length_squared() * others.length_squared();
        sum - touch.toward * ((0.5 + lead).clamp(0.0, 1.0) * touch.depth)
    }

    #[inline(always)]
    fn shift<L: Lane>(&self, sum: Vec2<L>) -> Vec2<L> {
        sum.capped(Float::param(self.limit))
    }
}
