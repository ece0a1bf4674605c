//! Getting a submit's values to the device without making a buffer.
//!
//! `Queue::write_buffer` makes a staging buffer in each call. So a ring of them is kept here, and each is mapped
//! again when the device has copied from it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wgpu::BufferUsages as Usages;

use super::Gpu;

/// The size of the smallest buffer, in bytes. Most steps fit it.
const MIN_BYTES: u64 = 16 << 10;

/// The ring grows with the submits that the host is ahead of the device, up to this many bytes. Beyond that the queue
/// does the staging, and so it does for an upload of over an eighth of this.
const MAX_RING_BYTES: u64 = 64 << 20;

pub(super) struct Staging {
    buffer: wgpu::Buffer,
    is_mapped: Arc<AtomicBool>,
}

#[derive(Default)]
pub(super) struct Uploads {
    /// The buffer that dispatches read their values from, and that copies take their words from.
    target: Option<wgpu::Buffer>,
    /// The staging buffers, in the order in which they were submitted.
    ring: VecDeque<Staging>,
    ring_bytes: u64,
}

impl Uploads {
    /// The buffer on the device, with room for `words`, and whether it is another than before.
    pub fn target(&mut self, gpu: &Gpu, words: usize) -> (wgpu::Buffer, bool) {
        self.target.take_if(|target| target.size() < 4 * words as u64);
        let is_new = self.target.is_none();
        let usage = Usages::UNIFORM | Usages::COPY_SRC | Usages::COPY_DST;
        (self.target.get_or_insert_with(|| buffer(gpu, "uploads", words, usage)).clone(), is_new)
    }

    /// Puts `words` at the start of `target`, before the commands that `encoder` gets from now on. What this returns
    /// goes to [`recall`](Self::recall) after the submit.
    pub fn write(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        words: &[u32],
    ) -> Option<Staging> {
        if words.is_empty() {
            return None;
        }
        let bytes: &[u8] = bytemuck::cast_slice(words);
        let filled = self.mapped(gpu, words.len()).and_then(|staging| {
            staging.buffer.get_mapped_range_mut(..bytes.len() as u64).ok()?.copy_from_slice(bytes);
            Some(staging)
        });
        match &filled {
            Some(Staging { buffer, .. }) => {
                buffer.unmap();
                encoder.copy_buffer_to_buffer(buffer, 0, target, 0, bytes.len() as u64);
            }
            None => gpu.write_through_queue(target, 0, words),
        }
        filled
    }

    /// Has the buffer mapped again. That happens during some later submit or poll, on any thread.
    pub fn recall(&mut self, staging: Staging) {
        let is_mapped = staging.is_mapped.clone();
        is_mapped.store(false, Ordering::Relaxed);
        staging.buffer.map_async(wgpu::MapMode::Write, .., move |result| {
            is_mapped.store(result.is_ok(), Ordering::Release);
        });
        self.ring_bytes += staging.buffer.size();
        self.ring.push_back(staging);
    }

    /// A staging buffer for `words` that can be written now.
    fn mapped(&mut self, gpu: &Gpu, words: usize) -> Option<Staging> {
        // A browser stages writes in a ring of its own, and maps nothing until the frame has ended.
        if cfg!(target_family = "wasm") || 4 * words as u64 > MAX_RING_BYTES / 8 {
            return None;
        }
        if self.ring.front().is_some_and(|oldest| oldest.is_mapped.load(Ordering::Acquire)) {
            let oldest = self.ring.pop_front()?;
            self.ring_bytes -= oldest.buffer.size();
            if oldest.buffer.size() >= 4 * words as u64 {
                return Some(oldest);
            }
        }
        (self.ring_bytes < MAX_RING_BYTES).then(|| Staging {
            buffer: buffer(gpu, "staging", words, Usages::MAP_WRITE | Usages::COPY_SRC),
            is_mapped: Arc::default(),
        })
    }
}

fn buffer(gpu: &Gpu, label: &str, words: usize, usage: Usages) -> wgpu::Buffer {
    gpu.count(|work| work.buffers += 1);
    gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size: (4 * words as u64).next_power_of_two().max(MIN_BYTES),
        usage,
        mapped_at_creation: usage.contains(Usages::MAP_WRITE),
    })
}
