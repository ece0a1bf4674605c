//! Which vertices are held during a step, and how those move.

use teem_compute::MapKernel;
use teem_compute::columns::{Anywhere, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Table, Vec3, Word, when, when_set};

use crate::state::{FREE_WEIGHT, POSITION, REST, VELOCITY, WEIGHT};
use crate::ties::{CLAMPED, FREE, HOLDER, tethered};

/// m/s: the fastest that a hand moves.
const HAND_SPEED: f32 = 4.0;

/// The share of its way that a hand goes in one step.
const HAND_SHARE: f32 = 0.4;

/// The user's hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hand {
    pub slot: u32,
    /// m: where it wants that vertex.
    pub position: glam::Vec3,
    /// m: it takes along what lies this near to it at rest.
    pub radius: f32,
    /// Whether it may pull the cloth beyond its tethers.
    pub tears: bool,
}

/// The inputs are the bodies, the ties, the motion as the step begins, and the tethers.
pub(crate) struct Hold {
    /// For each clamp, the four columns of the transform from rest to the end of the step.
    pub poses: Table,
    pub hand: Option<Hand>,
    /// s
    pub dt: f32,
}

impl MapKernel for Hold {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Anywhere<L>], vertex: &mut impl Write<L>) {
        let (holder, rest, rate) = (inputs[1].get(HOLDER), inputs[0].get(REST), Float::param(1.0 / self.dt));
        let carried = when(
            !holder.lt(CLAMPED),
            Vec3::zero(),
            #[inline(always)]
            || {
                let mut place = Vec3::zero();
                for (column, share) in (0..).zip([rest.x, rest.y, rest.z, Float::splat(1.0)]) {
                    let (first, poses) = ((holder - CLAMPED) * 12 + 3 * column, &self.poses);
                    let axis = Vec3::new(
                        Float::gather(poses, first),
                        Float::gather(poses, first + 1),
                        Float::gather(poses, first + 2),
                    );
                    place = place + axis * share;
                }
                (place - vertex.get(POSITION)) * rate
            },
        );
        let hand = self.hand.unwrap_or_default();
        let (is_in_hand, free) = when_set(
            self.hand.is_some(),
            (Mask::splat(false), vertex.get(VELOCITY)),
            #[inline(always)]
            || {
                let (slot, wish) = (Word::param(hand.slot), Vec3::param(hand.position));
                let mut within_reach = wish;
                for _ in 0..8 {
                    within_reach = tethered(within_reach, &inputs[3].at(slot));
                }
                let goal = Mask::param(hand.tears).select(wish, within_reach);
                let velocity = (goal - inputs[2].at(slot).get(POSITION)) * (rate * HAND_SHARE);
                let is_in_hand = (rest - inputs[0].at(slot).get(REST)).length().le(Float::param(hand.radius))
                    & inputs[1].at(slot).get(HOLDER).is(FREE);
                (
                    is_in_hand,
                    is_in_hand.select(velocity.capped(Float::splat(HAND_SPEED)), vertex.get(VELOCITY)),
                )
            },
        );
        vertex.set(VELOCITY, holder.is(FREE).select(free, carried));
        vertex.set(WEIGHT, (holder.is(FREE) & !is_in_hand).keep(inputs[0].get(FREE_WEIGHT)));
    }
}

/// Copies each vertex's position and velocity.
pub(crate) struct Remember;

impl MapKernel for Remember {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], copy: &mut impl Write<L>) {
        copy.set(POSITION, inputs[0].get(POSITION));
        copy.set(VELOCITY, inputs[0].get(VELOCITY));
    }
}
