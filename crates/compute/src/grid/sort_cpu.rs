//! A stable counting sort on the CPU's threads.
//!
//! Each thread takes a range of keys, and passes over the stretches of elements that hold none of them.
//! Elements are nearly in order from the step before, so that is most stretches. The keys and the new
//! order are kept in the first two columns of the destination until it is filled, so the sort needs no
//! memory for each element.

use std::ops::Range;

use super::cells::Cells;
use crate::columns::{BLOCK, HostColumns, Span, WORDS_IN_CACHE_LINE, prefetch};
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
        let (len, last_column) = (self.span.len(), self.from.layout().words() - 1);
        let (words, stride) = self.from.raw();
        // Elements as wide as a crowd's are copied more slowly with prefetching than without.
        let prefetches = last_column < 2 * GROUP;
        let mut order = [0; BLOCK + MAX_WIDTH + 1];
        order[1..=len].copy_from_slice(&self.span.column(ORDER)[..len]);

        for group in (0..=last_column).step_by(GROUP) {
            let columns: [usize; GROUP] = std::array::from_fn(|index| (group + index).min(last_column));
            let from = columns.map(|column| &words[column * stride..][..stride]);
            for offset in (0..len).step_by(L::WIDTH) {
                if prefetches && offset.is_multiple_of(WORDS_IN_CACHE_LINE) {
                    for index in 0..GROUP {
                        prefetch(from[index].as_ptr().wrapping_add(self.span.first() + offset + READ_AHEAD));
                        prefetch(
                            self.span.column(columns[index]).as_ptr().wrapping_add(offset + WRITE_AHEAD),
                        );
                    }
                }
                let sources = L::load(&order[offset + 1..]);
                let mut values = [sources; GROUP];
                if L::bitmask(sources.lt(L::WIDTH as u32)) != 0 {
                    for index in 0..GROUP {
                        values[index] = L::gather_words(from[index], sources);
                    }
                } else {
                    // Most elements follow the same one as before, so a few shifted loads make up a vector.
                    let mut run_starts = L::bitmask(!(L::load(&order[offset..]) + 1).is(sources)) | 1;
                    while run_starts != 0 {
                        let lane = run_starts.trailing_zeros();
                        let start = (order[offset + 1 + lane as usize] - lane) as usize;
                        let is_earlier = L::count_from(0).lt(lane);
                        for index in 0..GROUP {
                            values[index] = is_earlier
                                .select(values[index], L::load(&from[index][start..start + L::WIDTH]));
                        }
                        run_starts &= run_starts - 1;
                    }
                }
                for index in 0..GROUP {
                    L::store(values[index], &mut self.span.column(columns[index])[offset..]);
                }
            }
        }
    }
}
