//! Where the candidates of a vector of elements are, on the CPU: a few runs of consecutive keys, and so of slots.

use std::ops::Range;

use super::cells::Numbering;
use super::visit_cpu::Sorted;
use crate::columns::{WORDS_IN_CACHE_LINE, prefetch};

/// The most cells by which a vector's lanes differ. It is below the distance between a lattice's rows.
const MAX_SPREAD: u32 = 48;

/// The most rows around a cell, its own included.
const MAX_ROWS: usize = 9;

/// Each row may wrap at either end.
const MAX_RUNS: usize = 3 * MAX_ROWS;

/// The runs around the elements that are being visited, in the order in which they are met.
#[derive(Default)]
pub(super) struct Runs {
    keys: [Range<u32>; MAX_RUNS],
    slots: [Range<u32>; MAX_RUNS],
    count: usize,
    /// In a table, the keys of the last row that was visited. Many vectors share it, which spares them divisions.
    row: Range<u32>,
    /// The first key of each row around that one.
    rows_around: [u32; MAX_ROWS],
}

impl Runs {
    /// Each run's keys.
    #[inline(always)]
    pub fn keys(&self) -> &[Range<u32>] {
        &self.keys[..self.count]
    }

    /// Each run's slots.
    #[inline(always)]
    pub fn slots(&self) -> &[Range<u32>] {
        &self.slots[..self.count]
    }

    /// Finds the runs around the first of some rising keys, and around as many of the rest as can share them.
    /// Returns how many keys that is.
    #[inline(always)]
    pub fn find(&mut self, sorted: Sorted, keys: &[u32]) -> usize {
        let (cells, first) = (sorted.cells, keys[0]);
        self.count = 0;
        if first == cells.keys {
            self.add(sorted, first..first + u32::from(cells.excluded_are_neighbors()));
            return keys.len();
        }
        match cells.numbering {
            Numbering::Lattice { strides } => {
                let shared = count_below(keys, cells.keys.min(first + MAX_SPREAD));
                self.find_in_lattice(sorted, strides, first, keys[shared - 1]);
                shared
            }
            Numbering::Table { size, slices } => {
                if !self.row.contains(&first) {
                    self.enter_row(sorted, size, first);
                }
                let shared = count_below(keys, self.row.end.min(first + MAX_SPREAD));
                self.find_in_table(sorted, slices, first, keys[shared - 1]);
                shared
            }
        }
    }

    #[inline(always)]
    fn find_in_lattice(&mut self, sorted: Sorted, strides: [u32; 2], first_key: u32, last_key: u32) {
        let (cells, [along_y, along_z]) = (sorted.cells, sorted.cells.rows_around());
        for z in 0..along_z {
            for y in 0..along_y {
                let row = y
                    .wrapping_sub(cells.reach)
                    .wrapping_mul(strides[0])
                    .wrapping_add(z.wrapping_sub(along_z / 2).wrapping_mul(strides[1]));
                let start = first_key.wrapping_add(row).wrapping_sub(cells.reach) & (cells.keys - 1);
                let end = start + (last_key - first_key) + 2 * cells.reach + 1;
                self.add(sorted, start..end.min(cells.keys));
                if end > cells.keys {
                    self.add(sorted, 0..end - cells.keys);
                }
            }
        }
    }

    fn enter_row(&mut self, sorted: Sorted, [width, height, depth]: [u32; 3], key: u32) {
        let (row, [along_y, along_z]) = (key / width, sorted.cells.rows_around());
        self.row = row * width..(row + 1) * width;
        for z in 0..along_z {
            for y in 0..along_y {
                self.rows_around[(z * along_y + y) as usize] =
                    (beside(row % height, y, height) + beside(row / height, z, depth) * height) * width;
            }
        }
    }

    #[inline(always)]
    fn find_in_table(&mut self, sorted: Sorted, slices: u32, first_key: u32, last_key: u32) {
        let (width, [along_y, along_z]) = (self.row.end - self.row.start, sorted.cells.rows_around());
        let (first_x, last_x) = (first_key - self.row.start, last_key - self.row.start);
        // A row's cells are met in rising order, so a wrapped cell comes before or after the rest.
        let middle = first_x.saturating_sub(slices)..(last_x + slices + 1).min(width);
        let before = (last_x + slices + 1).saturating_sub(width).min(middle.start);
        let after = (first_x + width - slices).max(middle.end);
        let rows = (along_y * along_z) as usize;
        if before == 0 && after >= width {
            for (index, row) in self.rows_around[..rows].iter().enumerate() {
                let keys = row + middle.start..row + middle.end;
                (self.slots[index], self.keys[index]) = (slots_of(sorted, &keys), keys);
            }
            self.count = rows;
            return;
        }
        for index in 0..rows {
            let row = self.rows_around[index];
            for keys in [0..before, middle.clone(), after..width] {
                if !keys.is_empty() {
                    self.add(sorted, row + keys.start..row + keys.end);
                }
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, sorted: Sorted, keys: Range<u32>) {
        let index = self.count;
        (self.slots[index], self.keys[index], self.count) = (slots_of(sorted, &keys), keys, index + 1);
    }
}

/// The slots of the elements that have some keys.
#[inline(always)]
fn slots_of(Sorted { starts, .. }: Sorted, keys: &Range<u32>) -> Range<u32> {
    // A later vector's run will end there, and all its work waits for that number.
    prefetch(starts.as_ptr().wrapping_add(keys.end as usize + 4 * WORDS_IN_CACHE_LINE));
    starts[keys.start as usize]..starts[keys.end as usize]
}

/// How many of some rising keys are below `end`.
#[inline(always)]
fn count_below(keys: &[u32], end: u32) -> usize {
    if keys[keys.len() - 1] < end { keys.len() } else { keys.partition_point(|key| *key < end) }
}

/// The index `place + step - 1`, wrapped into a ring of `size`.
fn beside(place: u32, step: u32, size: u32) -> u32 {
    match place + step {
        0 => size - 1,
        past if past > size => past - 1 - size,
        past => past - 1,
    }
}
