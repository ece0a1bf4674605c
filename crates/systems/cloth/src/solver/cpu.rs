//! The loop over passes on the CPU. Each thread takes one run of vertices, the same in every pass.

use std::collections::HashMap;

use teem_compute::columns::{Column, HostColumns, Read, Span, Write};
use teem_compute::lane::{Float, HostLane, MAX_WIDTH, Scalar, Vec3, Word};
use teem_compute::{Cpu, Task};

use super::matrix::{BUNDLE, COEFFICIENTS, Coefficient, Matrix};
use super::pass::{Pass, Term, Terms};
use super::{AHEAD, Buffers, EXPECTED_MOVE, PASS_VELOCITY, PUBLISHED, WORK};
use crate::contacts::{Contacts, summed_impulse};
use crate::schedule::Schedule;
use crate::state::{IS_TORN, MOTION};

/// With fewer entries for each, handing a pass to the threads costs more than it saves.
const LEAST_ENTRIES_FOR_THREAD: usize = 1000;

/// The start of an entry whose neighbors do not lie side by side.
const SCATTERED: u32 = u32::MAX;

/// The coefficients of one entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(align(64))]
struct Block([[u32; BUNDLE]; COEFFICIENTS]);

#[derive(Clone, Copy)]
struct Entry {
    /// The first of its neighbors, or [`SCATTERED`].
    start: u32,
    /// The index of its coefficients.
    block: u32,
}

pub(super) struct Coefficients {
    cpu: Cpu,
    /// The vertices that a thread takes.
    share: usize,
    bundles: Vec<[u32; 3]>,
    entries: Vec<Entry>,
    neighbors: Vec<[u32; BUNDLE]>,
    /// Entries with equal coefficients share them, so those of a grid fit the first-level cache.
    blocks: Vec<Block>,
    /// The number of torn triangles that they are for.
    torn: u32,
}

impl Coefficients {
    pub fn new(cpu: &Cpu, matrix: &Matrix, len: usize) -> Self {
        let entry = |neighbors: &[u32; BUNDLE]| {
            let is_run = neighbors.iter().zip(neighbors[0]..).all(|(found, next)| *found == next);
            Entry { start: if is_run { neighbors[0] } else { SCATTERED }, block: 0 }
        };
        let entries = Vec::from_iter(matrix.neighbors.iter().map(entry));
        // A gather takes about five times as long as a run.
        let work: usize = entries.iter().map(|entry| if entry.start == SCATTERED { 5 } else { 1 }).sum();
        let threads = (work / LEAST_ENTRIES_FOR_THREAD).clamp(1, cpu.threads());
        Self {
            cpu: cpu.clone(),
            share: len.div_ceil(threads).next_multiple_of(MAX_WIDTH),
            bundles: matrix.bundles.clone(),
            entries,
            neighbors: matrix.neighbors.clone(),
            blocks: Vec::new(),
            torn: 0,
        }
    }

    pub fn update(&mut self, matrix: &Matrix, schedule: &Schedule, triangles: &HostColumns, is_stale: bool) {
        let is_torn = triangles.column(IS_TORN.offset());
        let torn = is_torn.iter().sum();
        if std::mem::replace(&mut self.torn, torn) == torn && !is_stale {
            return;
        }
        let mut known = HashMap::new();
        self.blocks.clear();
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let mut block = Block([[0; BUNDLE]; COEFFICIENTS]);
            for lane in 0..BUNDLE {
                let term = Word::<Scalar>::splat((index * BUNDLE + lane) as u32);
                let values = matrix.coefficients(term, schedule, |face| Scalar::gather_words(is_torn, face));
                block
                    .0
                    .iter_mut()
                    .zip(values)
                    .for_each(|(lanes, value)| lanes[lane] = value.as_word().into());
            }
            entry.block = *known.entry(block).or_insert_with(|| {
                self.blocks.push(block);
                self.blocks.len() as u32 - 1
            });
        }
    }

    pub fn run(
        &self,
        pass: &Pass,
        [vertices, inputs]: [&HostColumns; 2],
        mut contacts: Option<&mut Contacts>,
        buffers: &mut Buffers,
    ) {
        let (work, [published, next]) = (buffers.work.host_mut(), &mut buffers.published);
        let (mut published, mut next) = (published.host_mut(), next.host_mut());
        let spans = work.spans(self.share).zip(published.spans(self.share));
        self.cpu.run_all(
            spans
                .map(|(work, next)| {
                    Start(Run { coefficients: self, pass, source: vertices, inputs, work, next })
                })
                .collect(),
        );
        for _ in 0..pass.schedule.passes {
            let sums = contacts
                .as_mut()
                .and_then(|contacts| contacts.apply_on_cpu(self.cpu.simd(), work, PASS_VELOCITY));
            let spans = work.spans(self.share).zip(next.spans(self.share));
            let source = &*published;
            self.cpu.run_all(
                spans
                    .map(|(work, next)| {
                        Advance(Run { coefficients: self, pass, source, inputs, work, next }, sums)
                    })
                    .collect(),
            );
            std::mem::swap(&mut published, &mut next);
        }
    }

    #[inline(always)]
    fn terms<'a, const N: usize>(&'a self, slot: usize, source: [&'a [u32]; N]) -> HostTerms<'a, N> {
        HostTerms { coefficients: self, bundle: self.bundles[slot / BUNDLE], lane: slot % BUNDLE, source }
    }
}

/// One thread's share of a loop.
struct Run<'a> {
    coefficients: &'a Coefficients,
    pass: &'a Pass,
    /// The columns that the terms read.
    source: &'a HostColumns,
    inputs: &'a HostColumns,
    work: Span<'a>,
    next: Span<'a>,
}

/// The loop before the first pass.
struct Start<'a>(Run<'a>);

impl Task for Start<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        let Run { coefficients, pass, source, inputs, mut work, mut next } = self.0;
        let columns = source.first_columns::<{ MOTION.words() }>(source.len() + MAX_WIDTH);
        for offset in (0..work.len()).step_by(L::WIDTH) {
            let (slot, mut row) = (next.first() + offset, work.at(offset));
            let ahead = pass.start::<L>(
                &coefficients.terms(slot, columns),
                [&source.at(slot), &inputs.at(slot)],
                &mut row,
            );
            next.at(offset).set(AHEAD, ahead);
        }
    }
}

/// A pass, and the sums of the contacts' impulses if there are any.
struct Advance<'a>(Run<'a>, Option<&'a HostColumns>);

impl Task for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        let Self(Run { coefficients, pass, source, inputs, mut work, mut next }, sums) = self;
        let (pass, mut work, mut next) =
            (*pass, work.narrowed(WORK.words(), []), next.narrowed(PUBLISHED.words(), []));
        let columns = source.first_columns::<{ PUBLISHED.words() }>(source.len() + MAX_WIDTH);
        let inputs = inputs.first_columns::<{ EXPECTED_MOVE.offset() }>(source.len() + MAX_WIDTH);
        // Two short loops over a batch keep more of the processor busy than one long chain of operations would.
        const BATCH: usize = 16;
        let mut kicks = [Vec3::<L>::zero(); BATCH];
        for first in (0..work.len()).step_by(BATCH * L::WIDTH) {
            let offsets = (first..work.len()).step_by(L::WIDTH);
            for (kick, offset) in kicks.iter_mut().zip(offsets.clone()) {
                let slot = next.first() + offset;
                *kick = Pass::elastic_kick(
                    &coefficients.terms(slot, columns),
                    Read::<L>::get(&source.at(slot), AHEAD),
                );
            }
            for (mut kick, offset) in kicks.iter().copied().zip(offsets) {
                let slot = next.first() + offset;
                let (input, mut row) = (SliceRow(&inputs, slot), work.at(offset));
                if let Some(sums) = sums {
                    kick = kick + summed_impulse(&sums.at(slot));
                }
                let ahead = pass.advance(kick, &input, &mut row);
                next.at(offset).set(AHEAD, ahead);
            }
        }
    }
}

/// Reads the vector at a slot from columns of one length, which lets the compiler check its bounds once.
struct SliceRow<'a>(&'a [&'a [u32]], usize);

impl<L: HostLane> Read<L> for SliceRow<'_> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        L::load(&self.0[column][self.1..self.1 + L::WIDTH])
    }
}

/// The terms of the vector that starts at `lane` of a bundle, over `N` columns.
struct HostTerms<'a, const N: usize> {
    coefficients: &'a Coefficients,
    bundle: [u32; 3],
    lane: usize,
    source: [&'a [u32]; N],
}

struct HostTerm<'a, const N: usize> {
    block: &'a Block,
    lane: usize,
    source: [&'a [u32]; N],
    neighbors: Neighbors<'a>,
}

enum Neighbors<'a> {
    /// They lie side by side from this slot on.
    From(usize),
    /// All of the entry's.
    Scattered(&'a [u32; BUNDLE]),
}

impl<'a, L: HostLane, const N: usize> Terms<L> for HostTerms<'a, N> {
    type Term = HostTerm<'a, N>;

    #[inline(always)]
    fn sum<const SPRINGS: bool>(&self, mut sum: Vec3<L>, value: impl Fn(&Self::Term) -> Vec3<L>) -> Vec3<L> {
        let part = usize::from(!SPRINGS);
        let (first, end) = (self.bundle[part] as usize, self.bundle[part + 1] as usize);
        for (index, entry) in (first..).zip(&self.coefficients.entries[first..end]) {
            sum = sum + value(&self.term::<L>(index, entry));
        }
        sum
    }

    #[inline(always)]
    fn sum_pairs(&self, value: impl Fn([&Self::Term; 2]) -> Vec3<L>) -> Vec3<L> {
        let (first, end, mut sum) = (self.bundle[0] as usize, self.bundle[1] as usize, Vec3::zero());
        for (index, [one, other]) in
            (first..).step_by(2).zip(self.coefficients.entries[first..end].as_chunks().0)
        {
            sum = sum + value([&self.term::<L>(index, one), &self.term::<L>(index + 1, other)]);
        }
        sum
    }
}

impl<'a, const N: usize> HostTerms<'a, N> {
    #[inline(always)]
    fn term<L: HostLane>(&self, index: usize, entry: &Entry) -> HostTerm<'a, N> {
        // This is the lane as it was, but the compiler now sees that a vector from there lies within the bundle.
        let lane = self.lane / L::WIDTH * L::WIDTH % BUNDLE;
        let neighbors = match entry.start {
            SCATTERED => Neighbors::Scattered(&self.coefficients.neighbors[index]),
            start => Neighbors::From(start as usize + lane),
        };
        HostTerm {
            block: &self.coefficients.blocks[entry.block as usize],
            lane,
            source: self.source,
            neighbors,
        }
    }
}

impl<L: HostLane, const N: usize> Term<L> for HostTerm<'_, N> {
    #[inline(always)]
    fn get(&self, coefficient: Coefficient) -> Float<L> {
        L::load(&self.block.0[coefficient as usize][self.lane..]).as_float()
    }

    #[inline(always)]
    fn neighbor(&self, column: Column<[f32; 3]>) -> Vec3<L> {
        let [x, y, z] = [
            self.source[column.offset()],
            self.source[column.offset() + 1],
            self.source[column.offset() + 2],
        ];
        let [x, y, z] = match self.neighbors {
            Neighbors::From(start) => {
                let end = start + L::WIDTH;
                [L::load(&x[start..end]), L::load(&y[start..end]), L::load(&z[start..end])]
            }
            Neighbors::Scattered(neighbors) => {
                let slots = L::load(&neighbors[self.lane..]);
                [L::gather_words(x, slots), L::gather_words(y, slots), L::gather_words(z, slots)]
            }
        };
        Vec3::new(x.as_float(), y.as_float(), z.as_float())
    }
}
