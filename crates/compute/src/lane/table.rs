//! Read-only data that kernels look values up in.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// An immutable list of floats for [`Float::gather`](super::Float::gather). Clones share the data, and
/// a GPU uploads it once.
#[derive(Clone, Debug)]
pub struct Table {
    words: Arc<[u32]>,
    serial: u64,
    is_transient: bool,
    /// On a GPU, a buffer whose content stands in for the words.
    #[cfg(feature = "gpu")]
    pub(crate) buffer: Option<wgpu::Buffer>,
}

impl Table {
    /// Copies `values` into a table. An empty list becomes a single zero, so that every lookup has something to read.
    pub fn new(values: &[f32]) -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        let words: &[u32] = if values.is_empty() { &[0] } else { bytemuck::cast_slice(values) };
        Self {
            words: words.into(),
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
            is_transient: false,
            #[cfg(feature = "gpu")]
            buffer: None,
        }
    }

    /// Makes a table that is replaced in every step. A GPU uploads only it, and keeps the tables around it cached.
    pub fn transient(values: &[f32]) -> Self {
        Self { is_transient: true, ..Self::new(values) }
    }

    /// Makes a transient table of whatever `buffer` holds when a kernel runs. To the host it reads as zero.
    #[cfg(feature = "gpu")]
    pub(crate) fn on_device(buffer: &wgpu::Buffer) -> Self {
        Self { buffer: Some(buffer.clone()), ..Self::transient(&[]) }
    }

    /// The number of entries that a GPU sees.
    #[cfg(feature = "gpu")]
    pub(crate) fn len(&self) -> usize {
        self.buffer.as_ref().map_or(self.words.len(), |buffer| buffer.size() as usize / 4)
    }

    /// The number of words that it takes among a kernel's tables on a GPU. A transient one has some to spare, so that
    /// the next fits the same buffer though its length differs.
    #[cfg(feature = "gpu")]
    pub(crate) fn room(&self) -> usize {
        const MIN_ROOM: usize = 1024;
        match self.is_transient && self.buffer.is_none() {
            true => self.len().next_multiple_of((self.len().next_power_of_two() / 4).max(MIN_ROOM)),
            false => self.len(),
        }
    }

    /// A reference to the words that tells when the table and its clones are gone.
    #[cfg(feature = "gpu")]
    pub(crate) fn downgrade(&self) -> std::sync::Weak<[u32]> {
        Arc::downgrade(&self.words)
    }

    /// Whether it was made by [`transient`](Self::transient).
    pub fn is_transient(&self) -> bool {
        self.is_transient
    }

    /// The entries.
    #[inline]
    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.words)
    }

    /// A number that this table shares with its clones alone.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    #[inline(always)]
    pub(crate) fn words(&self) -> &[u32] {
        &self.words
    }
}
