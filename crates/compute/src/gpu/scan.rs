//! Prefix sums on the device.

use super::{Batch, Binding, Gpu, WORKGROUP};
use crate::lane::Word;
use crate::lane::trace::Tracer;

/// Words that one invocation adds up.
const RUN: usize = 16;

/// Words that one workgroup scans.
pub(super) const TILE: usize = RUN * WORKGROUP;

/// Replaces each word of a buffer by the sum of those before it.
///
/// Each workgroup scans a tile and notes its total; the totals are scanned in the same way and added
/// back. One tile needs one dispatch, and 16 million words need three.
pub struct Scan {
    len: usize,
    totals: wgpu::Buffer,
    of_totals: Option<Box<Scan>>,
}

impl Scan {
    /// Allocates a scan for buffers of `len` words.
    pub fn new(gpu: &Gpu, len: usize) -> Self {
        let tiles = len.div_ceil(TILE);
        let of_totals = (tiles > 1).then(|| Box::new(Self::new(gpu, tiles)));
        Self { len, totals: gpu.storage("scan totals", tiles), of_totals }
    }

    /// Scans `values` in place.
    pub fn run(&self, batch: &mut Batch, values: &wgpu::Buffer) {
        self.run_within_tiles(batch, values);
        if self.of_totals.is_some() {
            batch.for_each(self.len, &[Binding::write("values", values), self.totals()], |slot| {
                let before = Tracer::load("totals", slot >> TILE.ilog2());
                Tracer::store("values", slot, Tracer::load("values", slot) + before);
            });
        }
    }

    /// Scans each tile on its own. For every tile but the first, the reader of `values` must add the sum of the
    /// earlier tiles, which is in [`Self::totals`].
    pub(super) fn run_within_tiles(&self, batch: &mut Batch, values: &wgpu::Buffer) {
        let bindings = [Binding::write("values", values), Binding::write("totals", &self.totals)];
        batch.dispatch(include_str!("scan.wgsl"), self.len.div_ceil(TILE), &bindings, || {
            Tracer::output("len = $0", Word::param(self.len as u32));
            Tracer::output("run = $0", Word::splat(RUN as u32));
        });
        if let Some(of_totals) = &self.of_totals {
            of_totals.run(batch, &self.totals);
        }
    }

    pub(super) fn totals(&self) -> Binding<'_> {
        Binding::read("totals", &self.totals)
    }
}
