//! Folding over neighbors when each element needs only a few of its vector's candidates.
//!
//! Broadcasting pays for every candidate that any lane needs, and sixteen people in a row see five times as many
//! others as one of them does. So this loop narrows each window of candidates down in two cheap stages: first to those
//! in a box around all the lanes, and then to a set of bits for each lane. Then each lane takes its own next candidate,
//! whose columns a permutation picks out of the window. A lane meets its candidates in the order of their slots
//! either way, so its sums keep their bits.

use std::ops::Range;

use super::{Neighbor, Neighborhood, position};
use crate::columns::{HostColumns, Read, prefetch};
use crate::lane::{Float, HostLane, Lane, Lanes, Mask, Vec3, Word};

/// With fewer lanes than this, they share most of their candidates, and broadcasting is quicker.
pub(super) const MIN_WIDTH: usize = 8;

/// The elements' own discs are enlarged by this factor, so that no rounding loses a candidate.
const SLACK: f32 = 1.001;

/// How many slots beyond a run its columns are prefetched. The vector after the next will need those.
const READ_AHEAD: usize = 32;

/// A disc in the plane, in meters.
#[derive(Clone, Copy)]
pub struct Disc<L: Lane> {
    /// Its center, whose z is ignored.
    pub center: Vec3<L>,
    /// Its radius, which may be zero.
    pub radius: Float<L>,
}

/// What some elements take from others whose discs overlap theirs, for [`Neighborhood::fold_sparse`]. Mark its
/// functions `#[inline(always)]`.
pub trait Interaction<L: Lane> {
    /// What an element accumulates.
    type Sum: Lanes<L>;

    /// The columns that are read for most candidates. The CPU prefetches them.
    const HOT_COLUMNS: &'static [usize];

    /// The elements' own discs.
    fn own_disc(&self) -> Disc<L>;

    /// A candidate's disc.
    fn disc_of(&self, other: &impl Read<L>) -> Disc<L>;

    /// Adds a candidate. It must leave the sum as it is unless the candidate is near and the discs overlap.
    fn add(&self, sum: Self::Sum, neighbor: Neighbor<L>, other: &impl Read<L>) -> Self::Sum;
}

/// Folds an interaction over every candidate.
#[inline(always)]
pub(super) fn fold_all<L: Lane, I: Interaction<L>>(
    around: &(impl Neighborhood<L> + ?Sized),
    radius: Float<L>,
    start: I::Sum,
    interaction: &I,
) -> I::Sum {
    around.fold::<true, _>(
        radius,
        start,
        #[inline(always)]
        |sum, neighbor, other| interaction.add(sum, neighbor, other),
    )
}

/// Folds an interaction over the candidates in some runs of slots, for the `active` ones of the elements at `center`.
#[inline(always)]
pub(super) fn fold<L: HostLane, I: Interaction<L>>(
    columns: &HostColumns,
    runs: impl Iterator<Item = Range<u32>>,
    (center, active): (Vec3<L>, Mask<L>),
    radius: Float<L>,
    mut sum: I::Sum,
    interaction: &I,
) -> I::Sum {
    let ((words, stride), radius_squared) = (columns.raw(), radius * radius);
    let own = interaction.own_disc();
    let own = Disc { radius: own.radius * SLACK, ..own };
    let bounds = Bounds::around(own, active);
    for run in runs {
        let (mut first, end) = (run.start as usize, run.end as usize);
        for column in I::HOT_COLUMNS {
            prefetch(words.as_ptr().wrapping_add(column * stride + end + READ_AHEAD));
        }
        while first < end {
            let (window, len) = (Window { words: &words[first..], stride }, (end - first).min(2 * L::WIDTH));
            let in_bounds = bounds.candidates(window, interaction) & u32::MAX >> (32 - len);
            let mut wanted = overlapping(own, window, in_bounds, interaction);
            while L::bitmask(!wanted.is(0)) != 0 {
                let (has_more, rest) = (!wanted.is(0), wanted & (wanted - 1));
                // A lane that is done takes the first candidate again, since the window may end in padding.
                let other =
                    Picked { window, places: has_more.select(place_of(wanted ^ rest), Word::splat(0)) };
                let neighbor = Neighbor::at::<true>(position(&other, true) - center, radius_squared);
                sum = interaction.add(
                    sum,
                    Neighbor { is_near: neighbor.is_near & has_more, ..neighbor },
                    &other,
                );
                wanted = rest;
            }
            first += len;
        }
    }
    sum
}

/// A box in the plane, the same in every lane.
struct Bounds<L: Lane> {
    low: [Float<L>; 2],
    high: [Float<L>; 2],
}

impl<L: HostLane> Bounds<L> {
    /// The least box around the `active` discs.
    #[inline(always)]
    fn around(Disc { center, radius }: Disc<L>, active: Mask<L>) -> Self {
        Self {
            low: [least(center.x - radius, active), least(center.y - radius, active)],
            high: [-least(-center.x - radius, active), -least(-center.y - radius, active)],
        }
    }

    /// A bit for each element of a window whose disc may reach into the box.
    #[inline(always)]
    fn candidates(&self, window: Window, interaction: &impl Interaction<L>) -> u32 {
        let mut bits = 0;
        for first in [0, L::WIDTH] {
            let Disc { center, radius } = interaction.disc_of(&Consecutive { window, first });
            let along_x = (center.x + radius).ge(self.low[0]) & (center.x - radius).le(self.high[0]);
            let along_y = (center.y + radius).ge(self.low[1]) & (center.y - radius).le(self.high[1]);
            bits |= L::bitmask(along_x & along_y) << first;
        }
        bits
    }
}

/// The least of the `active` values, in every lane. A lane in the padding may hold NaN, which counts as huge.
#[inline(always)]
fn least<L: HostLane>(value: Float<L>, active: Mask<L>) -> Float<L> {
    Float::splat(L::least(active.select(value.min(f32::MAX), Float::splat(f32::MAX))))
}

/// For each lane, the bits of those of a window's `candidates` whose discs overlap its own.
#[inline(always)]
fn overlapping<L: HostLane>(
    own: Disc<L>,
    window: Window,
    mut candidates: u32,
    interaction: &impl Interaction<L>,
) -> Word<L> {
    let mut bits = Word::splat(0);
    while candidates != 0 {
        let place = candidates.trailing_zeros() as usize % (2 * L::WIDTH);
        let other = interaction.disc_of(&Shared { window, place });
        let (offset, reach) = (other.center - own.center, own.radius + other.radius);
        bits = (offset.x * offset.x + offset.y * offset.y).lt(reach * reach).select(bits | BITS[place], bits);
        candidates &= candidates - 1;
    }
    bits
}

/// The bit of each place in a window. Broadcasting one from memory takes no arithmetic.
static BITS: [u32; 32] = {
    let (mut bits, mut place) = ([0; _], 0);
    while place < bits.len() {
        bits[place] = 1 << place;
        place += 1;
    }
    bits
};

/// The place of a word's only bit, which is its exponent as a float.
#[inline(always)]
fn place_of<L: Lane>(bit: Word<L>) -> Word<L> {
    const EXPONENT_BIAS: u32 = 127;
    ((bit.to_float().as_word() >> 23) - EXPONENT_BIAS) & 31
}

/// Two vectors of consecutive elements. Every column is padded enough for a window to start at any element.
#[derive(Clone, Copy)]
struct Window<'a> {
    /// The columns' words, from the window's first element on.
    words: &'a [u32],
    stride: usize,
}

impl Window<'_> {
    #[inline(always)]
    fn column<L: HostLane>(&self, column: usize) -> &[u32] {
        &self.words[column * self.stride..][..2 * L::WIDTH]
    }
}

/// One of a window's two vectors.
struct Consecutive<'a> {
    window: Window<'a>,
    first: usize,
}

impl<L: HostLane> Read<L> for Consecutive<'_> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        L::load(&self.window.column::<L>(column)[self.first..])
    }
}

/// One element of a window, the same in every lane.
struct Shared<'a> {
    window: Window<'a>,
    place: usize,
}

impl<L: HostLane> Read<L> for Shared<'_> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        Word::splat(self.window.column::<L>(column)[self.place])
    }
}

/// An element of a window for each lane.
struct Picked<'a, L: HostLane> {
    window: Window<'a>,
    places: Word<L>,
}

impl<L: HostLane> Read<L> for Picked<'_, L> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        L::pick(self.window.column::<L>(column), self.places)
    }
}
