//! The grid on a GPU: a radix sort of keys, and one invocation for each element's neighbors.

use super::cells::{Cells, Numbering};
use super::{
    AllElements, ConditionalRow, Neighbor, NeighborKernel, Neighborhood, Sample, Search, Slots, TALLIES,
    position,
};
use crate::Pending;
use crate::columns::{Read, Write};
use crate::gpu::{Batch, Binding, DeviceColumns, DeviceRow, Gpu, RadixSort, WORKGROUP, page_len};
use crate::lane::trace::Tracer;
use crate::lane::{Float, Lanes, Mask, Vec3, Word, fold_range, repeat, when};

/// Of WebGPU's eight storage buffers, a kernel needs four for other things.
pub(super) const MAX_PAGES: usize = 4;

const PAGE_NAMES: [&str; MAX_PAGES] = ["page0", "page1", "page2", "page3"];

pub(super) struct GpuGrid {
    gpu: Gpu,
    len: usize,
    sort: RadixSort,
    /// For each key, the slot of its first element.
    pub starts: wgpu::Buffer,
    /// For each workgroup, its sums.
    tallies: wgpu::Buffer,
}

impl GpuGrid {
    pub fn new(gpu: &Gpu, len: usize) -> Self {
        let starts = gpu.storage("cell starts", Cells::budget(len) + 2);
        let tallies = gpu.storage("tallies", TALLIES * len.div_ceil(WORKGROUP).max(1));
        Self { gpu: gpu.clone(), len, sort: RadixSort::new(gpu, len), starts, tallies }
    }

    pub fn sort(&mut self, cells: &Cells, state: &DeviceColumns, sorted: &DeviceColumns) {
        let mut batch = self.gpu.batch();
        for page in state.pages() {
            let bindings =
                [Binding::read("state", &page.buffer), Binding::write("keys", self.sort.unsorted_keys())];
            batch.for_each(page.len, &bindings, |slot| {
                Tracer::store(
                    "keys",
                    slot + Word::param(page.first as u32),
                    cells.key(&page.row("state", slot)),
                );
            });
        }
        let (keys, order) = self.sort.run(&mut batch, cells.keys);
        self.find_starts(&mut batch, cells, keys);

        for page in sorted.pages() {
            let bindings =
                with_pages(state, [Binding::read("order", order), Binding::write("sorted", &page.buffer)]);
            batch.for_each(page.len, &bindings, |slot| {
                let from = AnyPage {
                    columns: state,
                    slot: Tracer::load("order", slot + Word::param(page.first as u32)),
                };
                let mut to = page.row("sorted", slot);
                (0..state.layout().words()).for_each(|column| to.set_word(column, from.word(column)));
            });
        }
        batch.submit();
    }

    pub fn visit(
        &self,
        cells: &Cells,
        state: &DeviceColumns,
        sorted: &DeviceColumns,
        kernel: &impl NeighborKernel,
        commits: bool,
    ) {
        let mut batch = self.gpu.batch();
        for (page, name) in state.pages().iter().zip(PAGE_NAMES) {
            let others = [
                Binding::read("starts", &self.starts),
                Binding::write("next", &page.buffer),
                Binding::write("tallies", &self.tallies),
            ];
            batch.dispatch(
                include_str!("visit.wgsl"),
                page.len.div_ceil(WORKGROUP),
                &with_pages(sorted, others),
                || {
                    let slot = Tracer::input("slot");
                    let exists = slot.lt(Word::param(page.len as u32));
                    Tracer::output("group += $0", Word::param((page.first / WORKGROUP) as u32));
                    Tracer::only_if(exists, || {
                        let own = page.row(name, slot);
                        let around = GpuNeighborhood {
                            cells,
                            sorted,
                            own,
                            position: position(&own, cells.space.is_flat),
                        };
                        let mut next =
                            ConditionalRow { row: page.row("next", slot), commits: Mask::param(commits) };
                        kernel.carried().for_each(|column| next.set_word(column, own.word(column)));
                        kernel.update_alone(&own, &mut next);
                        let outputs = ["tally.x = $0", "tally.y = $0", "tally.z = $0", "tally.w = $0"];
                        outputs
                            .into_iter()
                            .zip(kernel.update(
                                &own,
                                kernel.scan_neighbors(&own, &around),
                                &around,
                                &mut next,
                            ))
                            .for_each(|(wgsl, tally)| Tracer::output(wgsl, tally));
                    });
                },
            );
        }
        batch.submit();
    }

    /// A binary search of the sorted keys, for each key.
    fn find_starts(&self, batch: &mut Batch, cells: &Cells, keys: &wgpu::Buffer) {
        let bindings = [Binding::read("keys", keys), Binding::write("starts", &self.starts)];
        batch.for_each(cells.keys as usize + 2, &bindings, |key| {
            let everything = (Word::splat(0), Word::param(self.len as u32));
            let ((start, _), _) = repeat(32, everything.0.lt(everything.1), everything, |_, (low, high)| {
                let middle = (low + high) >> 1;
                let (low, high) =
                    Tracer::load("keys", middle).lt(key).select((middle + 1, high), (low, middle));
                ((low, high), low.lt(high))
            });
            Tracer::store("starts", key, start);
        });
    }

    pub fn tallies(&self) -> Pending<[i64; TALLIES]> {
        self.gpu.read_words(&self.tallies, 0..TALLIES * self.len.div_ceil(WORKGROUP).max(1)).map(|words| {
            std::array::from_fn(|index| {
                words.iter().skip(index).step_by(TALLIES).map(|word| i64::from(*word as i32)).sum()
            })
        })
    }
}

fn with_pages<'a>(
    columns: &'a DeviceColumns,
    others: impl IntoIterator<Item = Binding<'a>>,
) -> Vec<Binding<'a>> {
    PAGE_NAMES
        .into_iter()
        .zip(columns.pages())
        .map(|(name, page)| Binding::read(name, &page.buffer))
        .chain(others)
        .collect()
}

/// The element in a slot of columns whose pages are all bound.
struct AnyPage<'a> {
    columns: &'a DeviceColumns,
    slot: Word<Tracer>,
}

impl Read<Tracer> for AnyPage<'_> {
    fn word(&self, column: usize) -> Word<Tracer> {
        match self.columns.pages() {
            [only] => only.row(PAGE_NAMES[0], self.slot).word(column),
            pages => pages.iter().zip(PAGE_NAMES).fold(Word::splat(0), |word, (page, name)| {
                let index = self.slot - page.first as u32;
                when(index.lt(page_len(self.columns.layout()) as u32), word, || {
                    page.row(name, index).word(column)
                })
            }),
        }
    }
}

struct GpuNeighborhood<'a> {
    cells: &'a Cells,
    sorted: &'a DeviceColumns,
    own: DeviceRow,
    position: Vec3<Tracer>,
}

impl GpuNeighborhood<'_> {
    fn offset_to(&self, other: &AnyPage) -> Vec3<Tracer> {
        let offset = position(other, self.cells.space.is_flat) - self.position;
        self.cells.space.wrap.map_or(offset, |wrap| wrap.shortest(offset))
    }

    /// The key of the cell that is `steps` along each axis from the first in reach of `cell`.
    fn key_beside(&self, cell: [Word<Tracer>; 3], steps: [Word<Tracer>; 3]) -> Word<Tracer> {
        self.cells.number(std::array::from_fn(|axis| {
            let place = cell[axis] + steps[axis] - Word::param(self.cells.reach);
            match self.cells.numbering {
                _ if axis == 2 && self.cells.space.is_flat => cell[axis],
                Numbering::Lattice { .. } => place,
                Numbering::Table { size, .. } => {
                    let size = Word::param(size[axis]);
                    place.is(u32::MAX).select(size - 1, place.lt(size).select(place, place - size))
                }
            }
        }))
    }
}

impl Neighborhood<Tracer> for GpuNeighborhood<'_> {
    type Other<'a>
        = AnyPage<'a>
    where
        Self: 'a;

    fn fold<const FLAT: bool, S: Lanes<Tracer>>(
        &self,
        radius: Float<Tracer>,
        start: S,
        mut add: impl FnMut(S, Neighbor<Tracer>, &AnyPage) -> S,
    ) -> S {
        self.fold_keys(start, |sum, key| {
            fold_range(Tracer::load("starts", key), Tracer::load("starts", key + 1), sum, |sum, slot| {
                let other = AnyPage { columns: self.sorted, slot };
                add(sum, Neighbor::at::<FLAT>(self.offset_to(&other), radius * radius), &other)
            })
        })
    }

    fn fold_sampled<const FLAT: bool, A: Lanes<Tracer>, B: Lanes<Tracer>>(
        &self,
        search: Search,
        start: (A, B),
        mut add: impl FnMut(A, Sample<Tracer>, &AnyPage) -> A,
        mut add_inner: impl FnMut(B, Sample<Tracer>) -> B,
    ) -> (A, B) {
        self.fold_keys(start, |sums, key| {
            let (first, end) = (Tracer::load("starts", key), Tracer::load("starts", key + 1));
            let (skipped, stride) = self.cells.sample(key, end - first, search.round);
            let first = first + skipped;
            let ((sums, _), _) = repeat(u32::MAX, first.lt(end), (sums, first), |_, (sums, slot)| {
                let other = AnyPage { columns: self.sorted, slot };
                let sample = Sample::at::<FLAT>(-self.offset_to(&other), stride);
                let sums = (add(sums.0, sample, &other), add_inner(sums.1, sample));
                ((sums, slot + stride), (slot + stride).lt(end))
            });
            sums
        })
    }
}

impl GpuNeighborhood<'_> {
    /// Folds over the keys of the cells in reach.
    fn fold_keys<S: Lanes<Tracer>>(&self, start: S, mut add: impl FnMut(S, Word<Tracer>) -> S) -> S {
        let (cell, own_key) = (self.cells.cell(self.position), self.cells.key(&self.own));
        let is_excluded = own_key.is(Word::param(self.cells.keys));
        let [along_y, along_z] = self.cells.rows_around();
        let along_x =
            if let Numbering::Table { size, .. } = self.cells.numbering { size[0].min(3) } else { along_y };
        let among_excluded = Word::param(self.cells.excluded_are_neighbors().into());
        let [along_x, along_y, along_z] =
            [along_x, along_y, along_z].map(|count| is_excluded.select(among_excluded, Word::param(count)));
        let zero = Word::splat(0);
        fold_range(zero, along_z, start, |sum, z| {
            fold_range(zero, along_y, sum, |sum, y| {
                fold_range(zero, along_x, sum, |sum, x| {
                    add(sum, is_excluded.select(own_key, self.key_beside(cell, [x, y, z])))
                })
            })
        })
    }
}

impl AllElements<Tracer> for GpuNeighborhood<'_> {
    type Other<'a>
        = AnyPage<'a>
    where
        Self: 'a;

    fn fold_slots<S: Lanes<Tracer>>(
        &self,
        slots: Slots,
        start: S,
        mut add: impl FnMut(S, Vec3<Tracer>, &AnyPage) -> S,
    ) -> S {
        fold_range(Word::splat(0), Word::param(slots.count), start, |sum, index| {
            let slot = Word::param(slots.first) + index * Word::param(slots.stride);
            let other = AnyPage { columns: self.sorted, slot };
            add(sum, self.offset_to(&other), &other)
        })
    }
}
