//! The loop over neighbors on the CPU.
//!
//! A vector's lanes are consecutive elements of one row of cells. Each candidate of any of them is
//! broadcast to all, so there is no gather, and no sum across lanes. A batch of vectors scans its neighbors before
//! any is updated: the ends of the loops over candidates are hard to predict, and each misprediction would expose the
//! update's long chain of operations.

use std::cell::RefCell;
use std::ops::Range;

use super::cells::Cells;
use super::runs_cpu::Runs;
use super::sampled_cpu::{SampledFold, Scratch};
use super::sparse::{self, Interaction};
use super::{
    AllElements, ConditionalRow, Neighbor, NeighborKernel, Neighborhood, Sample, Search, Slots, TALLIES,
    position,
};
use crate::columns::{HostColumns, Read, Span, WORDS_IN_CACHE_LINE};
use crate::lane::{Float, HostLane, Lanes, Mask, Twice, Vec3, Word};
use crate::{Cpu, Task};

/// Elements that a thread takes at a time. It is few, since a crowded stretch takes far longer than others.
const SPAN: usize = 1024;

/// Vectors that go through each stage together.
const BATCH: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Sorted<'a> {
    pub cells: &'a Cells,
    pub columns: &'a HostColumns,
    pub starts: &'a [u32],
}

pub(super) fn visit(
    cpu: &Cpu,
    sorted: Sorted,
    kernel: &impl NeighborKernel,
    next: &mut HostColumns,
    commits: bool,
) -> [i64; TALLIES] {
    let tasks = next.spans(SPAN).map(|span| Visit { sorted, kernel, span, commits }).collect();
    cpu.run_all(tasks)
        .into_iter()
        .fold([0; _], |sums, more| std::array::from_fn(|index| sums[index] + more[index]))
}

struct Visit<'a, K> {
    sorted: Sorted<'a>,
    kernel: &'a K,
    span: Span<'a>,
    commits: bool,
}

impl<K: NeighborKernel> Task for Visit<'_, K> {
    type Output = [i64; TALLIES];

    #[inline(always)]
    fn run<L: HostLane>(mut self) -> [i64; TALLIES] {
        let (Sorted { cells, columns, .. }, first, len) = (self.sorted, self.span.first(), self.span.len());
        for column in self.kernel.carried().filter(|_| self.commits) {
            self.span.column(column)[..len].copy_from_slice(&columns.column(column)[first..first + len]);
        }
        let mut keys = [0; SPAN];
        cells.store_keys::<L>(columns, first, len, &mut keys);

        let mut sums = [Word::<L>::splat(0); TALLIES];
        let mut around = CpuNeighborhood {
            sorted: self.sorted,
            slot: first,
            runs: Runs::default(),
            may_wrap: false,
            interior: cells.interior(),
            scratch: RefCell::default(),
        };
        let mut summaries = Vec::with_capacity(BATCH);
        for start in (0..len).step_by(BATCH * L::WIDTH) {
            let batch = start..len.min(start + BATCH * L::WIDTH);
            L::out_of_line(
                #[inline(always)]
                || self.scan::<L>(batch.clone(), &keys, &mut around, &mut summaries),
            );
            if self.commits {
                for offset in batch.clone().step_by(Twice::<L>::WIDTH) {
                    self.kernel
                        .update_alone::<Twice<L>>(&columns.at(first + offset), &mut self.span.at(offset));
                }
            }
            L::out_of_line(
                #[inline(always)]
                || self.update(batch, &summaries, &mut sums),
            );
            summaries.clear();
        }
        sums.map(
            #[inline(always)]
            |sum| L::to_array(sum).iter().map(|lane| i64::from(*lane as i32)).sum(),
        )
    }
}

impl<K: NeighborKernel> Visit<'_, K> {
    /// Appends a summary for each vector of a batch. `keys` are the whole span's.
    #[inline(always)]
    fn scan<L: HostLane>(
        &self,
        batch: Range<usize>,
        keys: &[u32],
        around: &mut CpuNeighborhood,
        summaries: &mut Vec<K::NeighborSummary<L>>,
    ) {
        for offset in batch.clone().step_by(L::WIDTH) {
            let slot = self.span.first() + offset;
            if offset.is_multiple_of(WORDS_IN_CACHE_LINE) {
                self.sorted.columns.prefetch::<L>(self.kernel.prefetched_inputs(), slot);
                self.span.prefetch::<L>(self.kernel.prefetched(), offset);
            }
            around.scan_neighbors::<K, L>(
                self.kernel,
                slot,
                &keys[offset..batch.end.min(offset + L::WIDTH)],
                summaries,
            );
        }
    }

    /// Writes a batch's next state, and adds its tallies to `sums`.
    #[inline(always)]
    fn update<L: HostLane>(
        &mut self,
        batch: Range<usize>,
        summaries: &[K::NeighborSummary<L>],
        sums: &mut [Word<L>; TALLIES],
    ) {
        let (sorted, kernel, first) = (self.sorted, self.kernel, self.span.first());
        for (offset, summary) in batch.clone().step_by(L::WIDTH).zip(summaries) {
            let own = sorted.columns.at(first + offset);
            let all_elements =
                CpuAllElements { sorted, position: position(&own, sorted.cells.space.is_flat) };
            let mut next = ConditionalRow { row: self.span.at(offset), commits: Mask::param(self.commits) };
            let tallies = kernel.update(&own, *summary, &all_elements, &mut next);
            let exists = L::count_from(offset as u32).lt(batch.end as u32);
            for index in 0..TALLIES {
                sums[index] = exists.select(sums[index] + tallies[index], sums[index]);
            }
        }
    }
}

struct CpuNeighborhood<'a> {
    sorted: Sorted<'a>,
    /// The slot of the vector's first element.
    slot: usize,
    runs: Runs,
    /// Whether the offset to a neighbor may cross the periodic boundary.
    may_wrap: bool,
    /// See [`Cells::interior`].
    interior: glam::Vec3,
    scratch: RefCell<Scratch>,
}

impl CpuNeighborhood<'_> {
    /// Appends the summary of the vector from `slot` on, whose elements have these keys. Those in different rows of
    /// cells take turns.
    #[inline(always)]
    fn scan_neighbors<K: NeighborKernel, L: HostLane>(
        &mut self,
        kernel: &K,
        slot: usize,
        keys: &[u32],
        summaries: &mut Vec<K::NeighborSummary<L>>,
    ) {
        let (own, mut done) = (self.sorted.columns.at(slot), 0);
        self.slot = slot;
        while done < keys.len() {
            let end = done + self.runs.find(self.sorted, &keys[done..]);
            let active = !L::count_from(0).lt(done as u32) & L::count_from(0).lt(end as u32);
            if let Some(wrap) = &self.sorted.cells.space.wrap {
                // In a flat space the third column is no coordinate, but nothing is beyond the interior that way.
                let beyond = (position::<L>(&own, false) - Vec3::param(wrap.center)).abs()
                    - Vec3::param(self.interior);
                self.may_wrap =
                    L::open((active & (beyond.x.gt(0.0) | beyond.y.gt(0.0) | beyond.z.gt(0.0))).0);
            }
            let summary = kernel.scan_neighbors(&own, self);
            match summaries.last_mut() {
                Some(earlier) if done > 0 => *earlier = active.select(summary, *earlier),
                _ => summaries.push(summary),
            }
            done = end;
        }
    }

    #[inline(always)]
    fn fold_runs<'s, const FLAT: bool, const WRAPS: bool, L: HostLane, S>(
        &'s self,
        radius: Float<L>,
        mut sum: S,
        mut add: impl FnMut(S, Neighbor<L>, &Broadcast<'s>) -> S,
    ) -> S {
        let (words, stride) = self.sorted.columns.raw();
        let (own, radius_squared) = (position(&self.sorted.columns.at(self.slot), FLAT), radius * radius);
        for run in self.runs.slots() {
            let (first, len) = (run.start as usize, run.len());
            for index in 0..len {
                let other = Broadcast { words: &words[first..], stride, len, index };
                let mut offset = position(&other, FLAT) - own;
                if WRAPS && let Some(wrap) = &self.sorted.cells.space.wrap {
                    offset = wrap.shortest(offset);
                }
                sum = add(sum, Neighbor::at::<FLAT>(offset, radius_squared), &other);
            }
        }
        sum
    }
}

impl<L: HostLane> Neighborhood<L> for CpuNeighborhood<'_> {
    type Other<'a>
        = Broadcast<'a>
    where
        Self: 'a;

    #[inline(always)]
    fn fold<const FLAT: bool, S: Lanes<L>>(
        &self,
        radius: Float<L>,
        start: S,
        add: impl FnMut(S, Neighbor<L>, &Broadcast) -> S,
    ) -> S {
        if self.may_wrap {
            self.fold_runs::<FLAT, true, L, S>(radius, start, add)
        } else {
            self.fold_runs::<FLAT, false, L, S>(radius, start, add)
        }
    }

    #[inline(always)]
    fn fold_sparse<I: Interaction<L>>(
        &self,
        radius: Float<L>,
        active: Mask<L>,
        start: I::Sum,
        interaction: &I,
    ) -> I::Sum {
        assert!(!self.may_wrap, "a sparse fold needs a space that does not wrap");
        if L::WIDTH < sparse::MIN_WIDTH {
            return sparse::fold_all(self, radius, start, interaction);
        }
        let (columns, slots) = (self.sorted.columns, self.runs.slots().iter().cloned());
        let center = position(&columns.at(self.slot), true);
        sparse::fold(columns, slots, (center, active), radius, start, interaction)
    }

    #[inline(always)]
    fn fold_sampled<const FLAT: bool, A: Lanes<L>, B: Lanes<L>>(
        &self,
        search: Search,
        start: (A, B),
        add: impl FnMut(A, Sample<L>, &Broadcast) -> A,
        add_inner: impl FnMut(B, Sample<L>) -> B,
    ) -> (A, B) {
        let Self { sorted, slot, ref runs, may_wrap, .. } = *self;
        let fold = SampledFold { sorted, slot, runs, may_wrap, search };
        fold.run::<FLAT, L, A, B>(&mut self.scratch.borrow_mut(), start, add, add_inner)
    }
}

struct CpuAllElements<'a, L: HostLane> {
    sorted: Sorted<'a>,
    position: Vec3<L>,
}

impl<L: HostLane> AllElements<L> for CpuAllElements<'_, L> {
    type Other<'a>
        = Broadcast<'a>
    where
        Self: 'a;

    #[inline(always)]
    fn fold_slots<S: Lanes<L>>(
        &self,
        slots: Slots,
        mut sum: S,
        mut add: impl FnMut(S, Vec3<L>, &Broadcast) -> S,
    ) -> S {
        let (space, (words, stride)) = (&self.sorted.cells.space, self.sorted.columns.raw());
        for index in 0..slots.count {
            let other = Broadcast {
                words: &words[(slots.first + index * slots.stride) as usize..],
                stride,
                len: 1,
                index: 0,
            };
            let offset = position(&other, space.is_flat) - self.position;
            sum = add(sum, if let Some(wrap) = &space.wrap { wrap.shortest(offset) } else { offset }, &other);
        }
        sum
    }
}

/// One element of a run, the same in every lane.
pub(super) struct Broadcast<'a> {
    /// The columns' words, from the run's first element on.
    pub words: &'a [u32],
    pub stride: usize,
    pub len: usize,
    pub index: usize,
}

impl<L: HostLane> Read<L> for Broadcast<'_> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        // Slicing to the run first lets the compiler check bounds once for the whole loop.
        Word::splat(self.words[column * self.stride..][..self.len][self.index])
    }
}
