//! A spatial index of sorted elements, which any kernel can search from any position.

use super::cells::Cells;
use super::{Engine, Exclusion, Grid, Space};
use crate::columns::{Columns, Read};
use crate::lane::{Float, Lane, Lanes, Table, Vec3, Word, fold_range, repeat};

/// The most rows of cells that a search on a GPU looks at, and about the most elements. Of more it meets an even
/// sample. Without a limit, a clump would take so long that the driver resets the device.
#[cfg(feature = "gpu")]
const MAX_GPU_CANDIDATES: u32 = 2048;

/// A sorted grid's elements and cell starts, as tables. On a GPU they stay on the device, and are valid until the
/// grid sorts again.
#[derive(Clone)]
pub struct NeighborIndex {
    cells: Cells,
    /// The sorted elements, column after column, `stride` words apart.
    elements: Table,
    stride: u32,
    /// For each key, the slot of its first element.
    starts: Table,
    /// The most candidates in one search, if there is a limit.
    limit: Option<u32>,
}

/// One element of a [`NeighborIndex`].
pub struct IndexEntry<'a, L: Lane>(&'a NeighborIndex, Word<L>);

impl<L: Lane> IndexEntry<'_, L> {
    /// The number by which [`NeighborIndex::entry`] finds it again.
    pub fn slot(&self) -> Word<L> {
        self.1
    }
}

impl<L: Lane> Read<L> for IndexEntry<'_, L> {
    #[inline]
    fn word(&self, column: usize) -> Word<L> {
        Word::gather(&self.0.elements, Word::param(self.0.stride * column as u32) + self.1)
    }
}

impl Grid {
    /// Sorts `elements` into an unbounded grid with cells of about `cell` meters, leaving out those that `exclusion`
    /// selects. On a GPU they must fit one page.
    pub fn build_index(
        &mut self,
        cell: f32,
        is_flat: bool,
        exclusion: Exclusion,
        elements: &Columns,
    ) -> NeighborIndex {
        let cells =
            Cells::new(Space { is_flat, radius: cell, wrap: None }, Some(exclusion), elements.len(), 1);
        self.sort_copy(&cells, elements);
        let (elements, stride) = self.sorted.as_table();
        let (starts, limit) = match &self.engine {
            Engine::Cpu { starts, .. } => (Table::transient(bytemuck::cast_slice(starts)), None),
            #[cfg(feature = "gpu")]
            Engine::Gpu(grid) => (Table::on_device(&grid.starts), Some(MAX_GPU_CANDIDATES)),
        };
        NeighborIndex { cells, elements, stride: stride as u32, starts, limit }
    }
}

impl NeighborIndex {
    /// One column of the sorted elements, by [slot](IndexEntry::slot). It is for the CPU alone.
    pub fn column(&self, column: usize) -> &[u32] {
        &self.elements.words()[column * self.stride as usize..]
    }

    /// An element that a search has met. Keeping its slot takes fewer of a GPU's registers than keeping its values.
    pub fn entry<L: Lane>(&self, slot: Word<L>) -> IndexEntry<'_, L> {
        IndexEntry(self, slot)
    }

    /// Folds over the elements in a box, and perhaps over others. If the box is at most two cells wide, none comes
    /// twice. Control flow diverges between elements here, so call it in a [`Routine`](crate::lane::Routine).
    pub fn fold<L: Lane, S: Lanes<L>>(
        &self,
        [low, high]: [Vec3<L>; 2],
        start: S,
        mut add: impl FnMut(S, &IndexEntry<L>) -> S,
    ) -> S {
        if let Some(limit) = self.limit {
            return self.fold_sample([low, high], limit, start, |sum, entry, _| add(sum, entry));
        }
        let entry = self.entries();
        self.fold_rows([low, high], start, |sum, first, end| {
            fold_range(first, end, sum, |sum, slot| add(sum, &entry(slot)))
        })
    }

    /// Gives the element in a slot of a row, which may count on past the last.
    fn entries<'a, L: Lane>(&'a self) -> impl Fn(Word<L>) -> IndexEntry<'a, L> {
        let members = Word::gather(&self.starts, Word::param(self.cells.keys));
        move |slot| IndexEntry(self, slot.lt(members).select(slot, slot - members))
    }

    /// Like [`fold`](Self::fold), but of more than about `limit` candidates it meets an even sample. `add` is told how
    /// many each stands for.
    pub fn fold_sample<L: Lane, S: Lanes<L>>(
        &self,
        [low, high]: [Vec3<L>; 2],
        limit: u32,
        start: S,
        mut add: impl FnMut(S, &IndexEntry<L>, Word<L>) -> S,
    ) -> S {
        let entry = self.entries();
        // Rows may share keys, so their sum can exceed what converts to a float.
        let count = self
            .fold_rows([low, high], Word::splat(0), |count, first, end| (count + end - first).min(1 << 30));
        let stride = (count.to_float() * (1.0 / (limit as f32 + 0.5))).to_word() + 1;
        // Each row passes on how far the stride has overshot its end.
        let (sum, _) =
            self.fold_rows([low, high], (start, Word::splat(0)), |(sum, overshoot), first, end| {
                let first = first + overshoot;
                let ((sum, slot), _) = repeat(u32::MAX, first.lt(end), (sum, first), |_, (sum, slot)| {
                    ((add(sum, &entry(slot), stride), slot + stride), (slot + stride).lt(end))
                });
                (sum, slot - end)
            });
        sum
    }

    /// Folds over the rows of cells that cover a box, each as its first slot and its end. A row that passes the last
    /// element goes on with the first, and its slots count on.
    fn fold_rows<L: Lane, S: Lanes<L>>(
        &self,
        [low, high]: [Vec3<L>; 2],
        start: S,
        mut add: impl FnMut(S, Word<L>, Word<L>) -> S,
    ) -> S {
        let (cells, zero, one) = (&self.cells, Word::splat(0), Word::splat(1));
        let (keys, first_slot) = (Word::param(cells.keys), |key| Word::gather(&self.starts, key));
        let size = (high - low) * Float::param(1.0 / cells.space.cell_size()) + Vec3::splat([2.0; 3]);
        let rows = if cells.space.is_flat { size.y } else { size.y * size.z };
        // With more rows of cells than there are elements, it is quicker to go through them all as one row.
        let most_rows = self.limit.map_or(first_slot(keys), |limit| first_slot(keys).min(limit));
        let is_small = size.x.lt(keys.to_float()) & rows.lt(most_rows.to_float());
        let (corner, far) = (cells.cell(low), cells.cell(high));
        let count = |axis: usize, otherwise| is_small.select(far[axis] - corner[axis] + 1, otherwise);
        let (along_x, along_y, along_z) = (count(0, keys), count(1, one), count(2, one));
        // Keys are linear in the cell, so one register holds the corner through the loops.
        let corner_key = is_small.select(cells.number(corner), zero);
        fold_range(zero, along_z, start, |sum, z| {
            fold_range(zero, along_y, sum, |sum, y| {
                let key = cells.number([corner_key, y, z]);
                let last_key = (key + along_x).min(keys);
                add(sum, first_slot(key), first_slot(last_key) + first_slot(key + along_x - last_key))
            })
        })
    }
}
