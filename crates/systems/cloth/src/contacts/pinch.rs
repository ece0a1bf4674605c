//! Drawing cloth out of a gap that is closing, as one does between a hand and the hip that it swings through.
//!
//! The gap's two sides would squeeze each vertex to whichever end is nearer, and the threads between would hold them all
//! inside. So the caught vertices that border on free ones are pulled toward those, which takes a hem out the way it came.

use teem_compute::columns::{RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word, fold_range, when};

use super::{Contact, Finder};
use crate::solver::{PINCHED, Plane};
use crate::state::{FAN, OTHERS, POSITION};

/// A vertex is caught if its gap would close within this many seconds.
const WARNING: f32 = 0.15;

/// The speed at which it is drawn out, in m/s, and the greatest acceleration to that, in m/s².
const SPEED: f32 = 2.0;
const ACCELERATION: f32 = 400.0;

/// Finds the contacts of the caught vertices. It runs over their constants, and the inputs are their state, the solver's
/// input and the corners.
pub(crate) struct FindPinches {
    /// The length of a pass, in seconds.
    pub pass: f32,
    pub first_key: u32,
}

#[inline(always)]
fn is_caught<L: Lane>(input: &impl Read<L>) -> Mask<L> {
    let [first, second] = Plane::BOTH;
    let room = input.get(first.gap()) + input.get(second.gap());
    when(
        room.lt(1.0),
        Mask::splat(false),
        #[inline(always)]
        || {
            let (first, second) = (first.load(input), second.load(input));
            let closing = (first.velocity - second.velocity).dot(first.normal - second.normal) * 0.5;
            first.normal.dot(second.normal).lt(PINCHED) & room.max(1e-3).lt(closing * WARNING)
        },
    )
}

impl Finder for FindPinches {
    #[inline(always)]
    fn find<L: Lane>(
        &self,
        id: Word<L>,
        constants: &mut impl Write<L>,
        inputs: &[impl RandomAccess<L>],
        mut found: impl FnMut(Mask<L>, Contact<L>),
    ) {
        let [vertices, solver, corners] = inputs else { unreachable!() };
        let (is_own_caught, [first, end]) = (is_caught(solver), constants.get(FAN));
        let toward_free = fold_range(
            first,
            is_own_caught.keep_word(end),
            Vec3::zero(),
            #[inline(always)]
            |mut sum, index| {
                for other in corners.at(index).get(OTHERS) {
                    let offset = vertices.at(other).get(POSITION) - vertices.get(POSITION);
                    sum = is_caught(&solver.at(other)).select(sum, sum + offset);
                }
                sum
            },
        );
        let (direction, length) = toward_free.direction_or(Vec3::zero());
        let velocity = (solver.get(Plane::BOTH[0].velocity()) + solver.get(Plane::BOTH[1].velocity()))
            * Float::splat(0.5)
            + direction * Float::splat(SPEED);
        let (key, grip) = (id + Word::param(self.first_key), Float::param(ACCELERATION * self.pass));
        found(length.gt(0.0), Contact::gripping(key, [id; 3], Vec3::splat([1.0, 0.0, 0.0]), velocity, grip));
    }
}
