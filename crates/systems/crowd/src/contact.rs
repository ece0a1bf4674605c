//! Finding the bodies that overlap, for the Jacobi passes by which both models push them apart.

use teem_compute::columns::Read;
use teem_compute::grid::Neighborhood;
use teem_compute::lane::{Float, Lane, Lanes, Word, when};
use teem_compute::random::mix;

use crate::state::{ID, PREDICTED, RADIUS, can_interact};
use crate::vec2::Vec2;

/// Bodies whose squared distance is below this, in m², are on the same point.
const SAME_POINT: f32 = 1e-12;

/// Two bodies that overlap.
#[derive(Clone, Copy)]
pub(crate) struct Contact<L: Lane> {
    /// The unit vector toward the other.
    pub toward: Vec2<L>,
    /// How deep they overlap, in meters.
    pub depth: Float<L>,
}

/// How a model responds to contacts. Mark its functions `#[inline(always)]`.
pub(crate) trait ContactResponse: Sync {
    /// Bodies touch at this multiple of their radii.
    const SKIN: f32;

    /// What is added up over a person's contacts.
    type Accumulator<L: Lane>: Lanes<L>;

    fn zero<L: Lane>() -> Self::Accumulator<L>;

    fn add<L: Lane>(
        &self,
        sum: Self::Accumulator<L>,
        contact: Contact<L>,
        own: &impl Read<L>,
        other: &impl Read<L>,
    ) -> Self::Accumulator<L>;

    /// The displacement that the summed contacts give the person.
    fn shift<L: Lane>(&self, sum: Self::Accumulator<L>) -> Vec2<L>;
}

/// Folds a response over everyone that a person's predicted body overlaps. They began the step within `range`.
#[inline(always)]
pub(crate) fn gather<L: Lane, R: ContactResponse>(
    response: &R,
    range: f32,
    own: &impl Read<L>,
    around: &impl Neighborhood<L>,
) -> R::Accumulator<L> {
    let (position, radius, id) = (Vec2::read(own, PREDICTED), own.get(RADIUS), own.get(ID));
    around.fold::<true, _>(
        Float::param(range),
        R::zero(),
        #[inline(always)]
        |sum, neighbor, other| {
            let (offset, reach) =
                (Vec2::read(other, PREDICTED) - position, (radius + other.get(RADIUS)) * R::SKIN);
            let square = offset.length_squared();
            when(
                square.lt(reach * reach) & !other.get(ID).is(id),
                sum,
                #[inline(always)]
                || {
                    let (toward, distance) = when(
                        square.lt(SAME_POINT),
                        offset,
                        #[inline(always)]
                        || separation_jitter(other.get(ID)) - separation_jitter(id),
                    )
                    .direction();
                    let added = response.add(sum, Contact { toward, depth: reach - distance }, own, other);
                    (neighbor.is_near & can_interact(own, other)).select(added, sum)
                },
            )
        },
    )
}

/// A minute offset in meters, hashed from the id, which tells people on one point which way to part.
#[inline(always)]
fn separation_jitter<L: Lane>(id: Word<L>) -> Vec2<L> {
    let bits = mix(id + 1);
    Vec2::new((bits >> 16).to_float(), (bits & 0xFFFF).to_float()) * Float::splat(1e-9)
}
