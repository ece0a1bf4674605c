//! Running a script on a system's columns.

#[cfg(feature = "gpu")]
use teem_compute::columns::Read;
use teem_compute::columns::{BLOCK, Columns, Span, Write};
#[cfg(feature = "gpu")]
use teem_compute::gpu::DeviceRow;
#[cfg(feature = "gpu")]
use teem_compute::lane::trace::Tracer;
use teem_compute::lane::{HostLane, MAX_WIDTH, Word};
use teem_compute::{Backend, Simd};

use super::neighbors::BoundSums;
use super::{FATE, SECOND};
use crate::{BATCH, Bound};

/// A script that is ready to run in one step.
pub struct BoundScript {
    pub(super) main: Bound,
    pub(super) sums: Option<BoundSums>,
}

impl BoundScript {
    /// Runs it on one vector of elements, and returns their fates.
    #[inline(always)]
    pub fn run_on_row<L: HostLane>(&self, state: &mut impl Write<L>) -> Word<L> {
        let (mut frame, mut fate) = (self.main.frame(), Word::splat(0));
        frame.load(
            #[inline(always)]
            |column, row| L::store(state.word(column), row),
        );
        frame.run(L::SIMD, L::WIDTH);
        for (slot, row) in frame.outputs() {
            match slot {
                FATE => fate = L::load(row),
                column => state.set_word(column, L::load(row)),
            }
        }
        fate
    }

    /// Runs it on the batch of a span's elements from the offset `first` on. Returns their fates, unless all are zero.
    pub fn run_on_batch(
        &self,
        simd: Simd,
        state: &mut Span,
        mut second: Option<&mut Span>,
        first: usize,
    ) -> Option<[u32; BATCH]> {
        let (mut frame, mut fates) = (self.main.frame(), None);
        let len = BATCH.min(state.len() - first);
        frame.load(|slot, row| match (slot.checked_sub(SECOND), &mut second) {
            (None, _) => row[..len].copy_from_slice(&state.column(slot)[first..first + len]),
            (Some(column), Some(second)) => {
                row[..len].copy_from_slice(&second.column(column)[first..first + len])
            }
            (Some(_), None) => row.fill(0),
        });
        frame.run(simd, len);
        for (slot, row) in frame.outputs() {
            if slot != FATE {
                state.column(slot)[first..first + len].copy_from_slice(&row[..len]);
            } else if row[..len].iter().fold(0, |all, fate| all | fate) != 0 {
                fates.insert([0; BATCH])[..len].copy_from_slice(&row[..len]);
            }
        }
        fates
    }

    /// Traces it for one element, and returns its fate.
    #[cfg(feature = "gpu")]
    pub fn trace(&self, state: &mut DeviceRow, second: Option<&DeviceRow>) -> Word<Tracer> {
        let input = |slot: usize| match slot.checked_sub(SECOND) {
            None => state.word(slot),
            Some(column) => second.map_or(Word::splat(0), |second| second.word(column)),
        };
        let mut fate = Word::splat(0);
        for (slot, word) in self.main.trace(&input) {
            match slot {
                FATE => fate = word,
                column => state.set_word(column, word),
            }
        }
        fate
    }

    /// Runs it on all the elements of a system in which none dies.
    pub fn run_on_all(&self, backend: &Backend, state: &mut Columns) {
        const _: () = assert!(BLOCK.is_multiple_of(BATCH) && BATCH.is_multiple_of(MAX_WIDTH));
        match backend {
            Backend::Cpu(cpu) => {
                cpu.map(state.host_mut().spans(BLOCK).collect(), |mut span| {
                    for first in (0..span.len()).step_by(BATCH) {
                        self.run_on_batch(cpu.simd(), &mut span, None, first);
                    }
                });
            }
            #[cfg(feature = "gpu")]
            Backend::Gpu(gpu) => {
                gpu.for_each_row(state.len(), &[], &[state.device()], |_, _, rows| {
                    _ = self.trace(&mut rows[0], None)
                });
            }
        }
    }
}
