//! The Jacobi passes that push overlapping bodies apart, as far as both models share them.

use std::ops::Range;

use teem_compute::columns::{Column, Layout, Read, Write};
use teem_compute::grid::{NeighborKernel, Neighborhood, Outlook, Sweeps, TALLIES};
use teem_compute::lane::{Float, Lane, Lanes, Word, when};
use teem_compute::random::mix;

use crate::plane::Vec2;
use crate::state::{ID, PREDICTED, RADIUS, Stages, meet, plans};
use crate::terrain::{Body, Terrain};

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

    /// The model's columns.
    const LAYOUT: Layout;

    /// If it has a column for whether the first pass pushed a person, later passes leave the others out.
    const WAS_PUSHED: Option<Column<u32>> = None;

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

/// Runs the passes, of which there is at least one.
pub(crate) fn solve(
    sweeps: &mut Sweeps,
    response: &impl Response,
    terrain: &Terrain,
    range: f32,
    passes: u32,
) {
    for pass in 0..passes {
        sweeps.run(range, &Pass { response, terrain, range, is_first: pass == 0 });
    }
}

struct Pass<'a, R> {
    response: &'a R,
    terrain: &'a Terrain,
    range: f32,
    /// After the first, both sets of columns agree on all but the body.
    is_first: bool,
}

impl<R: Response> NeighborKernel for Pass<'_, R> {
    type Percept<L: Lane> = R::Sum<L>;

    fn carried(&self) -> Range<usize> {
        if self.is_first { plans(R::LAYOUT) } else { 0..0 }
    }

    #[inline(always)]
    fn perceive<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> R::Sum<L> {
        let was_pushed = match R::WAS_PUSHED {
            Some(column) if !self.is_first => own.get(column),
            _ => Word::splat(1),
        };
        when(
            was_pushed.is(1),
            R::nothing(),
            #[inline(always)]
            || gather(self.response, self.range, own, around),
        )
    }

    #[inline(always)]
    fn act<L: Lane>(
        &self,
        own: &impl Read<L>,
        sum: R::Sum<L>,
        _: &impl Outlook<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let shift = self.response.shift(sum);
        let is_pushed = Stages::read(own).is_present() & shift.length_squared().gt(0.0);
        if let Some(column) = R::WAS_PUSHED.filter(|_| self.is_first) {
            next.set(column, is_pushed.to_word());
        }
        self.terrain.slide(own, Body::read(own), shift, is_pushed).write(next);
        [Word::splat(0); _]
    }
}
