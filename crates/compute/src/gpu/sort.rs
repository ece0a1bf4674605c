//! A stable radix sort on the device, eight bits a pass from the lowest.
//!
//! In each pass every workgroup counts its digits, a scan of the counts gives each group's place for
//! each digit, and the groups then move their keys there in order. No result depends on which invocation
//! runs first.

use super::scan::TILE;
use super::{Batch, Binding, Gpu, Scan, WORKGROUP};
use crate::lane::Word;
use crate::lane::trace::Tracer;

/// A digit has as many values as a workgroup has invocations.
const DIGIT_BITS: u32 = WORKGROUP.ilog2();

/// Sorts `len` keys, and tells where each came from.
pub struct RadixSort {
    len: usize,
    /// The keys and the slots that they started in. Passes go back and forth between the two pairs.
    buffers: [(wgpu::Buffer, wgpu::Buffer); 2],
    /// For each digit, each workgroup's count.
    counts: wgpu::Buffer,
    scan: Scan,
}

impl RadixSort {
    /// Allocates a sort for `len` keys.
    pub fn new(gpu: &Gpu, len: usize) -> Self {
        let buffers = [(); 2].map(|()| (gpu.storage("sort keys", len), gpu.storage("sort order", len)));
        let counts = len.next_multiple_of(WORKGROUP);
        Self { len, buffers, counts: gpu.storage("digit counts", counts), scan: Scan::new(gpu, counts) }
    }

    /// Where to put the keys before each run.
    pub fn unsorted_keys(&self) -> &wgpu::Buffer {
        &self.buffers[0].0
    }

    /// Sorts keys that are at most `greatest`. Returns them, and the slot that each came from.
    pub fn run(&self, batch: &mut Batch, greatest: u32) -> (&wgpu::Buffer, &wgpu::Buffer) {
        let passes = greatest.max(1).ilog2() / DIGIT_BITS + 1;
        for pass in 0..passes {
            let (from, to) = (&self.buffers[pass as usize % 2], &self.buffers[1 - pass as usize % 2]);
            let bindings = [
                Binding::read("keys", &from.0),
                Binding::read("order", &from.1),
                Binding::write("next_keys", &to.0),
                Binding::write("next_order", &to.1),
                Binding::write("counts", &self.counts),
                self.scan.totals(),
            ];
            for moves in [false, true] {
                batch.dispatch(include_str!("sort.wgsl"), self.len.div_ceil(WORKGROUP), &bindings, || {
                    Tracer::output("len = $0", Word::param(self.len as u32));
                    Tracer::output("shift = $0", Word::param(pass * DIGIT_BITS));
                    Tracer::output("tile = $0", Word::splat(TILE as u32));
                    Tracer::output("moves = $0 != 0u", Word::splat(moves.into()));
                });
                if !moves {
                    self.scan.run_within_tiles(batch, &self.counts);
                }
            }
        }
        let (keys, order) = &self.buffers[passes as usize % 2];
        (keys, order)
    }
}
