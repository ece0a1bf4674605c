//! Columns on a GPU, cut into pages that each fit one binding.

use super::{Gpu, WORKGROUP};
use crate::columns::{HostColumns, Layout, MAX_WORDS, RandomAccess, Read, Write};
use crate::lane::Word;
use crate::lane::trace::Tracer;
use crate::{ComputeError, Pending};

/// Elements in a full page of up to 21 words each, which just fits a binding.
pub const PAGE: usize = 6144 * WORKGROUP;

/// What WebGPU lets every shader bind.
const BINDING_BYTES: usize = 128 << 20;

const _: () = assert!(4 * MAX_WORDS * (PAGE / 2) <= BINDING_BYTES);

/// Elements in a full page of this layout. A wide one has half pages, so that each lies within one page of
/// any other layout.
pub(crate) fn page_len(layout: Layout) -> usize {
    if layout.bytes() * PAGE <= BINDING_BYTES { PAGE } else { PAGE / 2 }
}

/// A run of elements in one buffer. Column `c` of its element `i` is word `c * len + i`.
#[derive(Clone)]
pub struct Page {
    /// The storage buffer.
    pub buffer: wgpu::Buffer,
    /// The slot of its first element.
    pub first: usize,
    /// Its number of elements.
    pub len: usize,
}

impl Page {
    /// The element that lies `index` after the slot `first`, which must be in this page. Pages of different layouts
    /// differ in length, so a kernel goes by the shortest.
    pub fn row_from(&self, binding: &'static str, first: usize, index: Word<Tracer>) -> DeviceRow {
        self.row(binding, index + Word::param((first - self.first) as u32))
    }

    /// The element `index` of this page, for a kernel that has it bound under `binding`.
    pub fn row(&self, binding: &'static str, index: Word<Tracer>) -> DeviceRow {
        DeviceRow { binding, index, stride: Word::param(self.len as u32) }
    }
}

/// One element of a page, as a traced kernel sees it.
#[derive(Clone, Copy)]
pub struct DeviceRow {
    binding: &'static str,
    index: Word<Tracer>,
    stride: Word<Tracer>,
}

impl Read<Tracer> for DeviceRow {
    fn word(&self, column: usize) -> Word<Tracer> {
        Tracer::load(self.binding, self.stride * column as u32 + self.index)
    }
}

impl RandomAccess<Tracer> for DeviceRow {
    fn word_at(&self, column: usize, slot: Word<Tracer>) -> Word<Tracer> {
        Self { index: slot, ..*self }.word(column)
    }
}

impl Write<Tracer> for DeviceRow {
    fn set_word(&mut self, column: usize, value: Word<Tracer>) {
        Tracer::store(self.binding, self.stride * column as u32 + self.index, value);
    }
}

/// Columns in a GPU's memory.
pub struct DeviceColumns {
    gpu: Gpu,
    layout: Layout,
    len: usize,
    pages: Vec<Page>,
}

impl DeviceColumns {
    /// Columns for `len` elements, all zero.
    pub fn new(gpu: &Gpu, layout: Layout, len: usize) -> Result<Self, ComputeError> {
        let mut pages = Vec::new();
        for first in (0..len).step_by(page_len(layout)) {
            let len = page_len(layout).min(len - first);
            pages.push(Page { buffer: gpu.storage("columns", layout.words() * len), first, len });
            gpu.check()?;
        }
        Ok(Self { gpu: gpu.clone(), layout, len, pages })
    }

    /// A copy of columns in this process.
    pub fn from_host(gpu: &Gpu, host: &HostColumns) -> Result<Self, ComputeError> {
        let columns = Self::new(gpu, host.layout(), host.len())?;
        columns.write(host, host.len());
        Ok(columns)
    }

    /// The device that they are on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Returns the layout of an element.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The number of elements.
    #[expect(clippy::len_without_is_empty, reason = "nothing asks")]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The pages, in order.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// The page that holds a slot.
    pub fn page_at(&self, slot: usize) -> &Page {
        &self.pages[slot / page_len(self.layout)]
    }

    /// Overwrites the first `len` elements with those of `host`, whose layout theirs may extend.
    pub fn write(&self, host: &HostColumns, len: usize) {
        for (page, column, slots) in self.runs(len).filter(|(_, column, _)| *column < host.layout().words()) {
            self.gpu.write(&page.buffer, column * page.len, &host.column(column)[slots]);
        }
    }

    /// A copy of the first `len` elements in this process.
    pub fn read(&self, len: usize) -> Pending<HostColumns> {
        self.read_as(self.layout, len)
    }

    /// Like [`read`](Self::read), but copies only the fields of `layout`, which this layout must extend.
    pub fn read_as(&self, layout: Layout, len: usize) -> Pending<HostColumns> {
        let mut host = match HostColumns::new(layout, len) {
            Ok(host) => host,
            Err(error) => return Pending::ready(Err(error)),
        };
        let pages = self.pages.iter().filter(|page| page.first < len);
        let parts = pages.map(|page| {
            let (used, stride) = (4 * page.len.min(len - page.first) as u64, 4 * page.len as u64);
            self.gpu.read_back(used * layout.words() as u64, |encoder, staging| {
                for column in 0..layout.words() as u64 {
                    encoder.copy_buffer_to_buffer(
                        &page.buffer,
                        column * stride,
                        staging,
                        column * used,
                        used,
                    );
                }
            })
        });
        let page_len = page_len(self.layout);
        Pending::all(parts).map(move |parts| {
            for (first, words) in (0..).step_by(page_len).zip(parts) {
                for (column, run) in words.chunks_exact(words.len() / layout.words()).enumerate() {
                    host.column_mut(column)[first..first + run.len()].copy_from_slice(run);
                }
            }
            host
        })
    }

    /// Each page's share of each column, for the first `len` elements.
    fn runs(&self, len: usize) -> impl Iterator<Item = (&Page, usize, std::ops::Range<usize>)> {
        self.pages.iter().filter(move |page| page.first < len).flat_map(move |page| {
            (0..self.layout.words())
                .map(move |column| (page, column, page.first..len.min(page.first + page.len)))
        })
    }
}

impl Drop for DeviceColumns {
    /// Cached bind groups would keep the pages alive, and the buffers that their owner drops with them.
    fn drop(&mut self) {
        self.gpu.recorder().release_buffers();
    }
}
