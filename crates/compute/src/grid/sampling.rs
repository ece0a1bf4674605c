//! Bounding the work in a clump, where meeting every neighbor would cost the square of their number.
//!
//! Of a cell with too many elements, every second is met, or every third, and so on, and each that is met stands for
//! that many. A weighted sum over them thus estimates the whole sum without bias: it favors no direction and no cell.
//! The sample depends on that cell alone, so it is the same at any lane width. It moves on in each round, so nobody
//! stays unseen.

use super::cells::{Cells, Numbering};
use crate::lane::{Float, Lane, Vec3, Word};

/// The most elements that a sampled fold meets in a cell as wide as the space's radius.
pub const MAX_MET_IN_CELL: u32 = 256;

/// What a [sampled fold](super::Neighborhood::fold_sampled) looks for.
#[derive(Clone, Copy)]
pub struct Search {
    /// The radius of its inner sum, in meters. It is at most the space's.
    pub inner_radius: f32,
    /// A number that rises by one in each step, and picks the sample.
    pub round: u32,
}

/// Another element, as a [sampled fold](super::Neighborhood::fold_sampled) meets it.
#[derive(Clone, Copy)]
pub struct Sample<L: Lane> {
    /// The offset from it to the element that meets it, in meters, across the periodic boundary where that is shorter.
    /// This way round, AVX-512 subtracts its position straight from memory.
    pub away: Vec3<L>,
    /// The square of that length, in m².
    pub distance_squared: Float<L>,
    /// The number of elements that it stands for, which is one outside a clump.
    pub weight: Word<L>,
}

impl<L: Lane> Sample<L> {
    #[inline(always)]
    pub(super) fn at<const FLAT: bool>(away: Vec3<L>, weight: Word<L>) -> Self {
        Self { away, distance_squared: super::length_squared::<FLAT, L>(away), weight }
    }
}

impl Cells {
    /// The most elements of one key that are met. The slices of a cell share its allowance.
    #[inline(always)]
    pub(super) fn max_met(&self) -> u32 {
        match self.numbering {
            Numbering::Lattice { .. } => MAX_MET_IN_CELL,
            Numbering::Table { slices, .. } => MAX_MET_IN_CELL / slices,
        }
    }

    /// Which of the `count` elements of `key` are met: the place of the first, and the stride to each next one.
    #[inline(always)]
    pub(super) fn sample<L: Lane>(&self, key: Word<L>, count: Word<L>, round: u32) -> (Word<L>, Word<L>) {
        /// The golden section of 2³². Its multiples spread evenly over any stride.
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        // The half keeps an inexact quotient from falling on the wrong side of a whole number.
        let full_shares = ((count.to_float() - 0.5) * Float::param(1.0 / self.max_met() as f32)).to_word();
        // Excluded elements share a key however far apart they are, so they are no clump.
        let stride = key.is(Word::param(self.keys)).select(Word::splat(1), full_shares + 1);
        let phase = (((key + Word::param(round)) * GOLDEN_RATIO) >> 16).to_float() * (1.0 / 65_536.0);
        ((phase * stride.to_float()).to_word(), stride)
    }
}
