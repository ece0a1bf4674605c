//! The loop over neighbors on the CPU.
//!
//! A vector's lanes are consecutive elements of one row of cells. Each candidate of any of them is
//! broadcast to all, so there is no gather, and no sum across lanes. A batch of vectors scans its neighbors before
//! any is updated: the ends of the loops over candidates are hard to predict, and each misprediction would expose the
//! update's long chain of operations.

use std::ops::Range;

use super::cells::{Cells, Numbering};
use super::sparse::{self, Interaction};
use super::{AllElements, ConditionalRow, Neighbor, NeighborKernel, Neighborhood, Slots, TALLIES, position};
use crate::columns::{HostColumns, Read, Span, prefetch};
use crate::lane::{Float, HostLane, Lanes, Mask, Vec3, Word};
use crate::{Cpu, Task};

/// Elements that a thread takes at a time. It is few, since a crowded stretch takes far longer than others.
const SPAN: usize = 1024;

/// Vectors that go through each stage together.
const BATCH: usize = 16;

/// The most cells by which a vector's lanes differ. It is below the distance between a lattice's rows.
const MAX_SPREAD: u32 = 48;

/// The most runs of candidates: nine rows, each of which may wrap at either end.
const MAX_RUNS: usize = 27;

/// How many keys beyond a run their first slots are prefetched, which is two cache lines.
const KEYS_AHEAD: usize = 32;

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
        for offset in (0..len).step_by(L::WIDTH) {
            L::store(cells.key(&columns.at(first + offset)), &mut keys[offset..]);
        }

        let mut sums = [Word::<L>::splat(0); TALLIES];
        let mut around = CpuNeighborhood {
            sorted: self.sorted,
            position: Vec3::zero(),
            runs: [const { 0..0 }; _],
            run_count: 0,
            may_wrap: false,
        };
        let mut summaries = Vec::with_capacity(BATCH);
        for batch in (0..len).step_by(BATCH * L::WIDTH) {
            let offsets = (batch..len.min(batch + BATCH * L::WIDTH)).step_by(L::WIDTH);
            for offset in offsets.clone() {
                columns.prefetch::<L>(self.kernel.prefetched(), first + offset);
                summaries.push(around.scan_neighbors(
                    self.kernel,
                    first + offset,
                    &keys[offset..],
                    L::WIDTH.min(len - offset),
                ));
            }
            for (offset, summary) in offsets.zip(&summaries) {
                let own = columns.at(first + offset);
                let all_elements =
                    CpuAllElements { sorted: self.sorted, position: position(&own, cells.space.is_flat) };
                let mut next =
                    ConditionalRow { row: self.span.at(offset), commits: Mask::param(self.commits) };
                let tallies = self.kernel.update(&own, *summary, &all_elements, &mut next);
                for index in 0..TALLIES {
                    sums[index] = L::count_from(offset as u32)
                        .lt(len as u32)
                        .select(sums[index] + tallies[index], sums[index]);
                }
            }
            summaries.clear();
        }
        sums.map(
            #[inline(always)]
            |sum| L::to_array(sum).iter().map(|lane| i64::from(*lane as i32)).sum(),
        )
    }
}

impl Sorted<'_> {
    /// The first key that cannot share a vector with `key`.
    #[inline(always)]
    fn end_of_group(&self, key: u32) -> u32 {
        let end_of_row = match self.cells.numbering {
            _ if key == self.cells.keys => return key + 1,
            Numbering::Lattice { .. } => self.cells.keys,
            Numbering::Table { size, .. } => key - key % size[0] + size[0],
        };
        end_of_row.min(key + MAX_SPREAD)
    }
}

struct CpuNeighborhood<'a, L: HostLane> {
    sorted: Sorted<'a>,
    position: Vec3<L>,
    /// The slots of the candidates.
    runs: [Range<u32>; MAX_RUNS],
    run_count: usize,
    /// Whether the offset to a neighbor may cross the periodic boundary.
    may_wrap: bool,
}

impl<L: HostLane> CpuNeighborhood<'_, L> {
    /// Scans the neighbors of the vector of `count` elements from `slot` on. Those in different rows of cells take
    /// turns.
    #[inline(always)]
    fn scan_neighbors<K: NeighborKernel>(
        &mut self,
        kernel: &K,
        slot: usize,
        keys: &[u32],
        count: usize,
    ) -> K::NeighborSummary<L> {
        let own = self.sorted.columns.at(slot);
        self.position = position(&own, self.sorted.cells.space.is_flat);
        let (mut done, mut merged) = (0, None);
        loop {
            let end_key = self.sorted.end_of_group(keys[done]);
            let end = if keys[count - 1] < end_key {
                count
            } else {
                keys[..count].partition_point(|key| *key < end_key)
            };
            let active = !L::count_from(0).lt(done as u32) & L::count_from(0).lt(end as u32);
            self.find_runs(keys[done], keys[end - 1], active);
            let mut summary = kernel.scan_neighbors(&own, self);
            if let Some(earlier) = merged {
                summary = active.select(summary, earlier);
            }
            if end == count {
                return summary;
            }
            (done, merged) = (end, Some(summary));
        }
    }

    #[inline(always)]
    fn find_runs(&mut self, first_key: u32, last_key: u32, active: Mask<L>) {
        let cells = self.sorted.cells;
        self.run_count = 0;
        if let Some(wrap) = cells.space.wrap {
            let mut inner =
                wrap.size / 2.0 - 1.01 * cells.space.radius - 1e-6 * (wrap.size + wrap.center.abs());
            inner.z = if cells.space.is_flat { f32::MAX } else { inner.z };
            let beyond = (self.position - Vec3::param(wrap.center)).abs() - Vec3::param(inner);

            self.may_wrap = L::bitmask(active & beyond.max_element().gt(0.0)) != 0;
        }
        if first_key == cells.keys {
            return self.add_run(first_key..first_key + u32::from(cells.excluded_are_neighbors()));
        }
        let [along_y, along_z] = cells.rows_around();
        match cells.numbering {
            Numbering::Lattice { strides } => {
                for z in 0..along_z {
                    for y in 0..along_y {
                        let row = y
                            .wrapping_sub(cells.reach)
                            .wrapping_mul(strides[0])
                            .wrapping_add(z.wrapping_sub(along_z / 2).wrapping_mul(strides[1]));
                        let start = first_key.wrapping_add(row).wrapping_sub(cells.reach) & (cells.keys - 1);
                        let end = start + (last_key - first_key) + 2 * cells.reach + 1;
                        self.add_run(start..end.min(cells.keys));
                        if end > cells.keys {
                            self.add_run(0..end - cells.keys);
                        }
                    }
                }
            }
            Numbering::Table { size: [width, height, depth], slices } => {
                let (own_row, first_x) = (first_key / width, first_key % width);
                let last_x = first_x + (last_key - first_key);
                // A row's cells are met in rising order, so a wrapped cell comes before or after the rest.
                let middle = first_x.saturating_sub(slices)..(last_x + slices + 1).min(width);
                let before = (last_x + slices + 1).saturating_sub(width).min(middle.start);
                let after = (first_x + width - slices).max(middle.end);
                let (own_y, own_z) = (own_row % height, own_row / height);
                for z in 0..along_z {
                    for y in 0..along_y {
                        let row = (beside(own_y, y, height) + beside(own_z, z, depth) * height) * width;
                        if before > 0 {
                            self.add_run(row..row + before);
                        }
                        self.add_run(row + middle.start..row + middle.end);
                        if after < width {
                            self.add_run(row + after..row + width);
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn add_run(&mut self, keys: Range<u32>) {
        prefetch(self.sorted.starts.as_ptr().wrapping_add(keys.end as usize + KEYS_AHEAD));
        self.runs[self.run_count] =
            self.sorted.starts[keys.start as usize]..self.sorted.starts[keys.end as usize];
        self.run_count += 1;
    }

    #[inline(always)]
    fn fold_runs<'s, const FLAT: bool, const WRAPS: bool, S>(
        &'s self,
        radius: Float<L>,
        mut sum: S,
        mut add: impl FnMut(S, Neighbor<L>, &Broadcast<'s>) -> S,
    ) -> S {
        let (words, stride) = self.sorted.columns.raw();
        let radius_squared = radius * radius;
        for run in &self.runs[..self.run_count] {
            let (first, len) = (run.start as usize, run.len());
            for index in 0..len {
                let other = Broadcast { words: &words[first..], stride, len, index };
                let mut offset = position(&other, FLAT) - self.position;
                if WRAPS && let Some(wrap) = &self.sorted.cells.space.wrap {
                    offset = wrap.shortest(offset);
                }
                sum = add(sum, Neighbor::at::<FLAT>(offset, radius_squared), &other);
            }
        }
        sum
    }
}

/// The index `place + step - 1`, wrapped into a ring of `size`.
#[inline(always)]
fn beside(place: u32, step: u32, size: u32) -> u32 {
    match place + step {
        0 => size - 1,
        past if past > size => past - 1 - size,
        past => past - 1,
    }
}

impl<L: HostLane> Neighborhood<L> for CpuNeighborhood<'_, L> {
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
            self.fold_runs::<FLAT, true, S>(radius, start, add)
        } else {
            self.fold_runs::<FLAT, false, S>(radius, start, add)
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
        let slots = self.runs[..self.run_count].iter().cloned();
        sparse::fold(self.sorted.columns, slots, (self.position, active), radius, start, interaction)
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
    words: &'a [u32],
    stride: usize,
    len: usize,
    index: usize,
}

impl<L: HostLane> Read<L> for Broadcast<'_> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        // Slicing to the run first lets the compiler check bounds once for the whole loop.
        Word::splat(self.words[column * self.stride..][..self.len][self.index])
    }
}
