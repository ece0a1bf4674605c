//! Sums over neighbors on the CPU.
//!
//! It tests a vector of candidates at a time and lists the pairs that are truly near. The terms then run over a batch of
//! pairs. Each element adds its own one by one in the index's order, so the sums are the same on any lane.

use std::ops::Range;

use teem_compute::columns::{HostColumns, Read, Span};
use teem_compute::grid::{NeighborIndex, Space};
use teem_compute::lane::{HostLane, MAX_WIDTH, Scalar, Vec3, Word};
use teem_compute::{Simd, Task};

use super::SECOND;
use super::neighbors::{
    BoundSums, ID, IS_ABSENT, MAX_CANDIDATES, MEMBER, OFFSET, POSITION, corners, fold_images, is_neighbor,
};
use crate::BATCH;

/// The pairs that are listed before their terms run. So many stay in the cache.
const LISTED: usize = 8 * BATCH;

/// The sums of one span of elements.
pub(super) struct PairSums<'a> {
    pub sums: &'a BoundSums,
    pub space: Space,
    pub index: &'a NeighborIndex,
    /// The members in the order of the state.
    pub members: &'a HostColumns,
    pub state: Span<'a>,
}

/// One search around an element, or around an image of it.
struct Search {
    /// The element's offset in its span.
    own: usize,
    center: [f32; 3],
    /// How many neighbors each that was found stands for.
    weight: f32,
    /// Where those lie in the list.
    found: Range<usize>,
}

/// A vector of the index's members: those from a slot on or, in a sample, every so many.
struct Candidates<'a> {
    columns: &'a [&'a [u32]; MEMBER.words()],
    first: u32,
    stride: u32,
}

impl Candidates<'_> {
    #[inline(always)]
    fn slots<L: HostLane>(&self) -> Word<L> {
        L::count_from(0) * self.stride + self.first
    }
}

impl<L: HostLane> Read<L> for Candidates<'_> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        match self.stride {
            1 => L::load(&self.columns[column][self.first as usize..]),
            _ => L::gather_words(self.columns[column], self.slots()),
        }
    }
}

impl Task for PairSums<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(mut self) {
        let (index, members, first) = (self.index, self.members, self.state.first());
        let (columns, len) =
            (std::array::from_fn(|column| index.column(column)), self.state.len().min(members.len() - first));
        self.sums.columns.clone().for_each(|column| self.state.column(column)[..len].fill(0));
        let (mut centers, mut runs, mut searches) = (Vec::new(), Vec::new(), Vec::new());
        let (mut list, mut listed) = (vec![0; LISTED + MAX_CANDIDATES as usize + 2 * MAX_WIDTH], 0);
        for own in (0..len).filter(|own| members.value(IS_ABSENT, first + own) == 0) {
            let (position, id) =
                (Vec3::<Scalar>::splat(members.value(POSITION, first + own)), members.value(ID, first + own));
            let id = (Word::splat(id as u32), Word::splat((id >> 32) as u32));
            fold_images(self.space, position, Word::splat(0), |nothing, center| {
                (centers.push(center), nothing).1
            });
            for center in centers.drain(..) {
                index.list_runs(corners(self.space, center), &mut runs);
                let stride =
                    runs.iter().map(Range::len).sum::<usize>().div_ceil(MAX_CANDIDATES as usize).max(1)
                        as u32;
                // Each run passes on how far the stride has overshot its end.
                let (before, mut overshoot) = (listed, 0);
                for run in runs.drain(..) {
                    for first in (run.start + overshoot..run.end).step_by(L::WIDTH * stride as usize) {
                        let others = Candidates { columns: &columns, first, stride };
                        let offset = others.get(POSITION) - Vec3::<L>::splat(center);
                        let counts =
                            others.slots().lt(run.end) & is_neighbor(self.space, offset, &others, id);
                        listed += L::store_packed(others.slots(), counts, &mut list[listed..]);
                    }
                    overshoot = (overshoot + stride - run.len() as u32 % stride) % stride;
                }
                searches.extend((listed > before).then(|| Search {
                    own,
                    center: center.into(),
                    weight: stride as f32,
                    found: before..listed,
                }));
                if listed >= LISTED {
                    self.add_terms(L::SIMD, &mut searches, &list[..std::mem::take(&mut listed)]);
                }
            }
        }
        self.add_terms(L::SIMD, &mut searches, &list[..listed]);
    }
}

impl PairSums<'_> {
    /// Adds the terms of the searches, whose neighbors' slots are in `list`, and forgets them.
    #[inline(never)]
    fn add_terms(&mut self, simd: Simd, searches: &mut Vec<Search>, list: &[u32]) {
        let (mut frame, index) = (self.sums.terms.frame(), self.index);
        for (first, others) in (0..).step_by(BATCH).zip(list.chunks(BATCH)) {
            // Each search that has pairs in this batch, and where those lie in it.
            let within = || {
                let (end, later) =
                    (first + others.len(), &searches[searches.partition_point(|it| it.found.end <= first)..]);
                let begun = later.iter().take_while(move |search| search.found.start < end);
                begun.map(move |search| {
                    (search, search.found.start.max(first) - first..search.found.end.min(end) - first)
                })
            };
            let gather = |column: usize, row: &mut [u32]| {
                let column = index.column(column);
                row.iter_mut().zip(others).for_each(|(word, other)| *word = column[*other as usize]);
            };
            frame.load(|slot, row| match slot {
                OFFSET.. => {
                    gather(POSITION.offset() + slot - OFFSET, row);
                    for (search, pairs) in within() {
                        row[pairs].iter_mut().for_each(|word| {
                            *word = (f32::from_bits(*word) - search.center[slot - OFFSET]).to_bits()
                        });
                    }
                }
                SECOND.. => gather(self.sums.member_column(slot), row),
                column => within()
                    .for_each(|(search, pairs)| row[pairs].fill(self.state.column(column)[search.own])),
            });
            frame.run(simd, others.len());
            for (column, row) in frame.outputs() {
                for (search, pairs) in within() {
                    let total = &mut self.state.column(column)[search.own];
                    let sum = row[pairs].iter().fold(f32::from_bits(*total), |sum, term| {
                        sum + f32::from_bits(*term) * search.weight
                    });
                    // Platforms differ in the bits of a NaN, and these go into the state.
                    *total = if sum.is_nan() { f32::NAN } else { sum }.to_bits();
                }
            }
        }
        searches.clear();
    }
}
