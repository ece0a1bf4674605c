//! A stable counting sort on the CPU's threads.
//!
//! Each thread takes a range of keys, and passes over the stretches of elements that hold none of them.
//! Elements are nearly in order from the step before, so that is most stretches. The keys and the new
//! order are kept in the first two columns of the destination until it is filled, so the sort needs no
//! memory for each element.

use std::ops::Range;

use super::cells::Cells;
use crate::columns::{BLOCK, HostColumns, Span, prefetch};
use crate::lane::{HostLane, MAX_WIDTH};
use crate::{Cpu, Task};

const KEYS: usize = 0;
const ORDER: usize = 1;

/// Elements whose least and greatest key are noted together.
const STRETCH: usize = 256;

/// How many slots ahead memory is prefetched. Most of the sort's time goes to waiting for memory, and the processor
/// does not see a stream in reads that jump between rows of cells. They run further ahead, to cover the next row.
const READ_AHEAD: usize = 2048;
const WRITE_AHEAD: usize = 512;

/// Copies `from` to `to` in order of key, and leaves each key's first slot in `starts`.
pub(super) fn sort(
    cpu: &Cpu,
    cells: &Cells,
    from: &HostColumns,
    to: &mut HostColumns,
    starts: &mut Vec<u32>,
) {
    let stretches =
        cpu.run_all(to.spans(BLOCK).map(|span| FindKeys { cells, from, span }).collect()).concat();
    let ranges = share_keys(&stretches, cpu.threads(), cells.keys + 1);
    let (keys, mut order) = to.column_pair_mut(KEYS, ORDER);
    let keys = Keys { keys, stretches: &stretches };

    // Entry `k + 1` counts key `k`, then holds its next free slot, and so ends as the start of `k + 1`.
    starts.resize(cells.keys as usize + 2, 0);
    let mut rest = &mut starts[1..];
    let tables =
        ranges.into_iter().map(|range| (rest.split_off_mut(..range.len()).unwrap_or_default(), range));
    let counted = cpu.map(tables.collect(), |(table, range)| {
        table.fill(0);
        keys.each_within(range.start, table, |_, count| *count += 1);
        let total = table.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        (table, range, total)
    });

    let mut first = 0;
    let shares = counted.into_iter().map(|(table, range, total)| {
        first += total;
        (table, range, first - total, order.split_off_mut(..total as usize).unwrap_or_default())
    });
    cpu.map(shares.collect(), |(table, range, first, order)| {
        keys.each_within(range.start, table, |slot, next_free| {
            let place = *next_free;
            *next_free = place + 1;
            order[place as usize] = slot as u32;
            prefetch(order.as_ptr().wrapping_add(place as usize + WRITE_AHEAD));
        });
        if first > 0 {
            table.iter_mut().for_each(|end| *end += first);
        }
    });

    cpu.run_all(to.spans(BLOCK).map(|span| Gather { from, span }).collect());
}

/// Cuts the keys into one range for each thread, with about as many elements in each.
fn share_keys(stretches: &[[u32; 2]], threads: usize, keys: u32) -> Vec<Range<u32>> {
    let threads = threads.min(stretches.len().div_ceil(BLOCK / STRETCH)).max(1);
    let mut cuts: Vec<u32> =
        (1..threads).map(|thread| stretches[thread * stretches.len() / threads][0]).collect();
    cuts.extend([0, keys]);
    cuts.sort_unstable();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

struct Keys<'a> {
    keys: &'a [u32],
    /// The least and the greatest key of each stretch.
    stretches: &'a [[u32; 2]],
}

impl Keys<'_> {
    /// Calls `found` with the slot of each element whose key has an entry in `table`, and that entry. The table
    /// starts at `first_key`.
    #[inline(always)]
    fn each_within(&self, first_key: u32, table: &mut [u32], mut found: impl FnMut(usize, &mut u32)) {
        let end_key = first_key + table.len() as u32;
        for ((index, keys), [least, greatest]) in self.keys.chunks(STRETCH).enumerate().zip(self.stretches) {
            if *least < end_key && *greatest >= first_key {
                for (offset, key) in keys.iter().enumerate() {
                    if let Some(entry) = table.get_mut(key.wrapping_sub(first_key) as usize) {
                        found(index * STRETCH + offset, entry);
                    }
                }
            }
        }
    }
}

struct FindKeys<'a> {
    cells: &'a Cells,
    from: &'a HostColumns,
    span: Span<'a>,
}

impl Task for FindKeys<'_> {
    type Output = Vec<[u32; 2]>;

    #[inline(always)]
    fn run<L: HostLane>(mut self) -> Self::Output {
        let (first, len) = (self.span.first(), self.span.len());
        let keys = self.span.column(KEYS);
        self.cells.store_keys::<L>(self.from, first, len, keys);
        let mut stretches = Vec::with_capacity(BLOCK / STRETCH);
        for stretch in keys[..len].chunks(STRETCH) {
            let (mut least, mut greatest) = (u32::MAX, 0);
            for key in stretch {
                (least, greatest) = (least.min(*key), greatest.max(*key));
            }
            stretches.push([least, greatest]);
        }
        stretches
    }
}

struct Gather<'a> {
    from: &'a HostColumns,
    span: Span<'a>,
}

impl Task for Gather<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(mut self) {
        /// Columns that are copied together.
        const GROUP: usize = 7;
        let (first, len) = (self.span.first(), self.span.len());
        let (columns, (words, stride)) = (self.from.layout().words(), self.from.raw());
        // The source of slot `i` is at `i + 1`, so that each has an entry before it.
        let mut order = [0; BLOCK + MAX_WIDTH + 1];
        order[1..=len].copy_from_slice(&self.span.column(ORDER)[..len]);

        // Most elements follow the same one as before, so each vector is a few runs of consecutive sources.
        let (mut runs, mut count, last_vector) = ([0; BLOCK], 0, (len - 1) / L::WIDTH * L::WIDTH);
        for offset in (0..last_vector).step_by(L::WIDTH) {
            let follows = (L::load(&order[offset..]) + 1).is(L::load(&order[offset + 1..]));
            let starts_run = !follows | L::count_from(0).is(0);
            count += L::store_packed(L::count_from(offset as u32), starts_run, &mut runs[count..]);
        }
        for group in (0..columns).step_by(GROUP) {
            let group: [usize; GROUP] = std::array::from_fn(|index| (group + index).min(columns - 1));
            // A whole vector is copied for each run, and later runs overwrite what was too much. That leaves no branch
            // to mispredict.
            for place in &runs[..count] {
                let (place, source) = (*place as usize, order[*place as usize + 1] as usize);
                let (from, ahead) =
                    (&words[source..], words.as_ptr().wrapping_add(first + place + READ_AHEAD));
                for column in group {
                    let to = &mut self.span.column(column)[place..place + L::WIDTH];
                    L::store(L::load(&from[column * stride..column * stride + L::WIDTH]), to);
                    prefetch(ahead.wrapping_add(column * stride));
                    prefetch(to.as_ptr().wrapping_add(WRITE_AHEAD));
                }
            }
        }
        // Beyond the last vector lies another thread's span.
        let sources = L::load(&order[last_vector + 1..]);
        for column in 0..columns {
            let values = L::gather_words(self.from.column(column), sources);
            L::store(values, &mut self.span.column(column)[last_vector..]);
        }
    }
}
