//! The sampled fold on the CPU.
//!
//! One loop takes every candidate through the first sum, and lists those that are within the inner radius of any lane.
//! That is a small share of them, and only they go through the second sum.

use std::hint::cold_path;
use std::ops::Range;

use super::runs_cpu::Runs;
use super::visit_cpu::{Broadcast, Sorted};
use super::{Sample, Search, position};
use crate::lane::{HostLane, Scalar, Vec3, Word};

/// How many slots beyond the last run memory is prefetched.
const READ_AHEAD: usize = 256;

/// The elements of one vector, and where their candidates are.
pub(super) struct SampledFold<'a> {
    pub sorted: Sorted<'a>,
    /// The slot of the vector's first element.
    pub slot: usize,
    pub runs: &'a Runs,
    /// Whether the offset to a neighbor may cross the periodic boundary.
    pub may_wrap: bool,
    pub search: Search,
}

/// Memory that is kept from one vector to the next.
#[derive(Default)]
pub(super) struct Scratch {
    /// The slots that are met, as ranges and the stride through each.
    samples: Vec<(Range<u32>, u32)>,
    /// The slot and the weight of each candidate within the inner radius.
    inner: Vec<[u32; 2]>,
}

impl SampledFold<'_> {
    /// See [`Neighborhood::fold_sampled`](super::Neighborhood::fold_sampled).
    #[inline(always)]
    pub fn run<const FLAT: bool, L: HostLane, A, B>(
        &self,
        Scratch { samples, inner }: &mut Scratch,
        start: (A, B),
        add: impl FnMut(A, Sample<L>, &Broadcast) -> A,
        add_inner: impl FnMut(B, Sample<L>) -> B,
    ) -> (A, B) {
        let (runs, columns, mut candidates, mut longest) = (self.runs.slots(), self.sorted.columns, 0, 0);
        for slots in runs {
            let len = slots.end - slots.start;
            (candidates, longest) = (candidates + len as usize, longest.max(len));
        }
        // The loops leave memory idle, so the elements that come into reach next are fetched meanwhile.
        if let Some(last) = runs.last() {
            columns.prefetch::<L>(0..columns.layout().words(), last.end as usize + READ_AHEAD);
        }
        let is_thinned = longest > self.sorted.cells.max_met() && has_clump(self.sorted, self.runs);
        // Few vectors are at a seam or by a clump, so the others get loops that know of neither. The bits are the same.
        if is_thinned || self.may_wrap {
            let inner = with_room(inner, list_samples(self.sorted, self.runs, self.search.round, samples));
            self.fold::<FLAT, true, L, A, B>(samples.iter().cloned(), inner, start, add, add_inner)
        } else {
            let whole = runs.iter().map(|slots| (slots.clone(), 1));
            self.fold::<FLAT, false, L, A, B>(whole, with_room(inner, candidates), start, add, add_inner)
        }
    }

    /// The two loops. Unless `GENERAL` is set, every stride is one and nothing wraps.
    #[inline(always)]
    fn fold<const FLAT: bool, const GENERAL: bool, L: HostLane, A, B>(
        &self,
        samples: impl Iterator<Item = (Range<u32>, u32)>,
        inner: &mut [[u32; 2]],
        (mut sum, mut inner_sum): (A, B),
        mut add: impl FnMut(A, Sample<L>, &Broadcast) -> A,
        mut add_inner: impl FnMut(B, Sample<L>) -> B,
    ) -> (A, B) {
        let Sorted { cells, columns, .. } = self.sorted;
        let own: Vec3<L> = position(&columns.at(self.slot), FLAT);
        let wrap = if GENERAL { cells.space.wrap } else { None };
        let meet = {
            #[inline(always)]
            |other: &Broadcast, weight: u32| {
                let away = own - position(other, FLAT);
                let away = if let Some(wrap) = &wrap { wrap.shortest(away) } else { away };
                Sample::at::<FLAT>(away, Word::splat(if GENERAL { weight } else { 1 }))
            }
        };

        let ((words, stride), inner_squared) =
            (columns.raw(), self.search.inner_radius * self.search.inner_radius);
        let mut listed = 0;
        for (slots, weight) in samples {
            let (mut index, len) = (slots.start as usize, slots.end as usize);
            while index < len {
                let other = Broadcast { words, stride, len, index };
                let sample = meet(&other, weight);
                sum = add(sum, sample, &other);
                // Each is written and only some are kept, since a branch here could not be predicted.
                inner[listed][0] = index as u32;
                if GENERAL {
                    inner[listed][1] = weight;
                }
                listed += usize::from(L::open(sample.distance_squared.lt(inner_squared).0));
                index += weight as usize;
            }
        }
        for [slot, weight] in &inner[..listed] {
            let other = Broadcast { words, stride, len: columns.len(), index: *slot as usize };
            inner_sum = add_inner(inner_sum, meet(&other, *weight));
        }
        (sum, inner_sum)
    }
}

/// Whether any key of the runs has more elements than are met.
#[inline(always)]
fn has_clump(sorted: Sorted, runs: &Runs) -> bool {
    runs.keys().iter().any(|keys| is_in_clump(sorted, keys))
}

#[inline(always)]
fn is_in_clump(Sorted { cells, starts, .. }: Sorted, keys: &Range<u32>) -> bool {
    let (starts, most) = (&starts[keys.start as usize..=keys.end as usize], cells.max_met());
    starts[keys.len()] - starts[0] > most && starts.windows(2).any(|pair| pair[1] - pair[0] > most)
}

/// Lists the slots of the runs that are met in this round, and returns their number.
fn list_samples(sorted: Sorted, runs: &Runs, round: u32, samples: &mut Vec<(Range<u32>, u32)>) -> usize {
    samples.clear();
    for (keys, slots) in runs.keys().iter().zip(runs.slots()) {
        if !is_in_clump(sorted, keys) {
            samples.push((slots.clone(), 1));
            continue;
        }
        for key in keys.clone() {
            let (first, end) = (sorted.starts[key as usize], sorted.starts[key as usize + 1]);
            let (skipped, stride) = sorted.cells.sample::<Scalar>(key.into(), (end - first).into(), round);
            samples.push((first + u32::from(skipped)..end, stride.into()));
        }
    }
    samples.iter().map(|(slots, stride)| slots.len().div_ceil(*stride as usize)).sum()
}

/// The list, lengthened to at least `len` entries.
#[inline(always)]
fn with_room(list: &mut Vec<[u32; 2]>, len: usize) -> &mut [[u32; 2]] {
    if list.len() < len {
        cold_path();
        *list = vec![[0; 2]; 2 * len];
    }
    list
}
