//! Finding the bodies that overlap, for the Jacobi passes by which both models push them apart.

use teem_compute::columns::Read;
use teem_compute::grid::Neighborhood;
use teem_compute::lane::{Float, Lane, Lanes, Word, when};
use teem_compute::random::mix;

use crate::plane::Vec2;
use crate::state::{ID, PREDICTED, RADIUS, meet};

/// m²: bodies nearer than this are on the same point.
const SAME_POINT: f32 = 1e-12;

/// Two bodies that overlap.
#[derive(Clone, Copy)]
pub(crate) struct Touch<L: Lane> {
    /// The unit vector toward the other.
    pub toward: Vec2<L>,
    /// m
    pub depth: Float<L>,
}

/// How a model answers contacts. Mark its functions `#[inline(always)]`.
pub(crate) trait Response: Sync {
    /// Bodies touch at this multiple of their radii.
    const SKIN: f32;

    /// What is added up over a person's contacts.
    type Sum<L: Lane>: Lanes<L>;

    fn nothing<L: Lane>() -> Self::Sum<L>;

    fn add<L: Lane>(
        &self,
        sum: Self::Sum<L>,
        touch: Touch<L>,
        own: &impl Read<L>,
        other: &impl Read<L>,
    ) -> Self::Sum<L>;

    /// How far that moves the person.
    fn shift<L: Lane>(&self, sum: Self::Sum<L>) -> Vec2<L>;
}

/// Folds a response over everyone that a person's predicted body overlaps. They began the step within `range`.
#[inline(always)]
pub(crate) fn gather<L: Lane, R: Response>(
    response: &R,
    range: f32,
    own: &impl Read<L>,
    around: &impl Neighborhood<L>,
) -> R::Sum<L> {
    let (position, radius, id) = (Vec2::read(own, PREDICTED), own.get(RADIUS), own.get(ID));
    around.fold::<true, _>(
        Float::param(range),
        R::nothing(),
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
                        || parting(other.get(ID)) - parting(id),
                    )
                    .direction();
                    let added = response.add(sum, Touch { toward, depth: reach - distance }, own, other);
                    (neighbor.is_near & meet(own, other)).select(added, sum)
                },
            )
        },
    )
}

/// m: a minute offset of a person's own, which tells those on one point which way to part.
#[inline(always)]
fn parting<L: Lane>(id: Word<L>) -> Vec2<L> {
    let bits = mix(id + 1);
    Vec2::new((bits >> 16).to_float(), (bits & 0xFFFF).to_float()) * Float::splat(1e-9)
}
