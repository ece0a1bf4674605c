//! Collecting commands into one submit, with nothing made that an earlier submit made too.
//!
//! Commands are kept in a list, and encoded only when they are submitted. By then the size of their values is known,
//! so those go to the device in one copy. A write is a command as well, since one through the queue would overtake
//! the commands before it. A readback submits what has been recorded.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::Gpu;
use super::dispatch::Dispatch;
use super::tables::TableSets;
use super::uploads::Uploads;
use crate::ComputeError;

/// Commands are submitted early once they have this many words to upload. With the largest tables after them, the
/// upload still fits WebGPU's largest buffer.
const MAX_UPLOAD_WORDS: usize = 8 << 20;

/// A longer write ends the submit and goes through the queue, so that it is not copied twice.
const MAX_RECORDED_WRITE_WORDS: usize = 1 << 16;

/// When there are more bind groups than this, all are dropped. A system needs a few dozen.
const MAX_BIND_GROUPS: usize = 1 << 14;

/// Counters of the work that the backend has given to a device.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// The number of submits.
    pub submits: u64,
    /// The number of compute dispatches.
    pub dispatches: u64,
    /// The total size of the buffers bound to those dispatches. A dispatch may touch only part of them, or some parts
    /// often.
    pub bound_bytes: u64,
    /// The number of buffers that were made, including the one that each write through the queue makes.
    pub buffers: u64,
    /// The number of bind groups that were made.
    pub bind_groups: u64,
    /// The number of readbacks.
    pub readbacks: u64,
}

enum Command {
    Dispatch {
        dispatch: Arc<Dispatch>,
        /// The index of its first value in the upload.
        first_param: usize,
        /// The id and the buffer of its set of tables.
        tables: Option<(u64, wgpu::Buffer)>,
    },
    /// Copies a range of words from a buffer, or else from the upload, to the target's words from `first` on.
    Copy {
        source: Option<wgpu::Buffer>,
        words: Range<usize>,
        target: wgpu::Buffer,
        first: usize,
    },
    Clear(wgpu::Buffer, Range<usize>),
}

#[derive(Default)]
pub(super) struct Recorder {
    /// Whether bind groups and tables outlive a submit.
    keeps_caches: bool,
    /// How many callers have deferred submits.
    deferrals: usize,
    commands: Vec<Command>,
    /// The words that those commands need on the device.
    upload: Vec<u32>,
    uploads: Uploads,
    tables: TableSets,
    /// The bind groups by their dispatch's key and their tables' id. The buffers are kept with them, since wgpu
    /// identifies one only while it has a handle.
    groups: HashMap<(u128, Option<u64>), (wgpu::BindGroup, Vec<wgpu::Buffer>)>,
    /// Whether a buffer that some commands may bind has lost its owner.
    has_orphans: bool,
    /// Why the first dispatch that was left out could not run.
    pub refusal: Option<ComputeError>,
}

impl Recorder {
    pub fn with_caches() -> Self {
        Self { keeps_caches: true, ..Self::default() }
    }

    pub fn dispatch(&mut self, gpu: &Gpu, dispatch: &Arc<Dispatch>) {
        if self.upload.len() > MAX_UPLOAD_WORDS {
            self.submit(gpu);
        }
        let tables = (!dispatch.tables.is_empty()).then(|| {
            let (set, mut first) = (self.tables.get(gpu, &dispatch.tables), 0);
            for (place, table) in dispatch.tables.iter().enumerate() {
                if set.replace(place, table) {
                    let words = match table.buffer {
                        Some(_) => 0..table.len(),
                        None => append(&mut self.upload, table.words()),
                    };
                    let (source, target) = (table.buffer.clone(), set.buffer.clone());
                    self.commands.push(Command::Copy { source, words, target, first });
                }
                first += table.room();
            }
            (set.id, set.buffer.clone())
        });
        let alignment = gpu.limits().min_uniform_buffer_offset_alignment as usize / 4;
        self.upload.resize(self.upload.len().next_multiple_of(alignment), 0);
        let first_param = append(&mut self.upload, &dispatch.params).start;
        self.commands.push(Command::Dispatch { dispatch: dispatch.clone(), first_param, tables });
    }

    pub fn refuse(&mut self, error: &ComputeError) {
        self.refusal.get_or_insert_with(|| error.clone());
    }

    pub fn clear(&mut self, buffer: &wgpu::Buffer, words: Range<usize>) {
        self.commands.push(Command::Clear(buffer.clone(), words));
    }

    /// Overwrites a buffer's words from `first` on, after the commands so far.
    pub fn write(&mut self, gpu: &Gpu, buffer: &wgpu::Buffer, first: usize, words: &[u32]) {
        if self.deferrals > 0
            && words.len() <= MAX_RECORDED_WRITE_WORDS
            && self.upload.len() <= MAX_UPLOAD_WORDS
        {
            let words = append(&mut self.upload, words);
            self.commands.push(Command::Copy { source: None, words, target: buffer.clone(), first });
        } else {
            self.submit(gpu);
            gpu.write_through_queue(buffer, first, words);
        }
    }

    pub fn largest_tables(&self) -> u64 {
        self.tables.largest()
    }

    pub fn defer(&mut self) {
        self.deferrals += 1;
    }

    pub fn end_deferral(&mut self, gpu: &Gpu) {
        self.deferrals -= 1;
        self.submit_unless_deferred(gpu);
    }

    pub fn submit_unless_deferred(&mut self, gpu: &Gpu) {
        if self.deferrals == 0 {
            self.submit(gpu);
        }
    }

    /// Lets go of every buffer, since one has lost its owner. The bind groups of the others are soon made again.
    pub fn release_buffers(&mut self) {
        self.groups.clear();
        self.tables.drop_copies_of_buffers();
        self.has_orphans = !self.commands.is_empty();
    }

    pub fn submit(&mut self, gpu: &Gpu) {
        if self.commands.is_empty() {
            return;
        }
        let (upload, is_new) = self.uploads.target(gpu, self.upload.len());
        if is_new || self.groups.len() > MAX_BIND_GROUPS {
            self.groups.clear();
        }
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let staging = self.uploads.write(gpu, &mut encoder, &upload, &self.upload);
        self.upload.clear();
        self.encode(gpu, &mut encoder, &upload);
        gpu.queue().submit([encoder.finish()]);
        if let Some(staging) = staging {
            self.uploads.recall(staging);
        }

        for id in self.tables.drop_unused() {
            self.groups.retain(|(_, tables), _| *tables != Some(id));
        }
        if !self.keeps_caches {
            self.tables = TableSets::default();
        }
        if self.has_orphans || !self.keeps_caches {
            self.release_buffers();
        }
    }

    fn encode(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, upload: &wgpu::Buffer) {
        let bytes = |words: usize| 4 * words as u64;
        let (mut open_pass, mut dispatches, mut bound_bytes) = (None, 0, 0);
        for command in self.commands.drain(..) {
            match command {
                Command::Dispatch { dispatch, first_param, tables } => {
                    let (tables_id, tables) = tables.unzip();
                    let (group, buffers) =
                        self.groups.entry((dispatch.key, tables_id)).or_insert_with(|| {
                            let buffers = Vec::from_iter(dispatch.buffers.iter().cloned().chain(tables));
                            (bind_group(gpu, &dispatch, upload, &buffers), buffers)
                        });
                    let pass = open_pass.get_or_insert_with(|| {
                        encoder.begin_compute_pass(&Default::default()).forget_lifetime()
                    });
                    pass.set_pipeline(&dispatch.pipeline.compiled);
                    pass.set_bind_group(0, &*group, &[bytes(first_param) as u32]);
                    pass.dispatch_workgroups(dispatch.workgroups, 1, 1);
                    dispatches += 1;
                    bound_bytes += buffers.iter().map(wgpu::Buffer::size).sum::<u64>();
                }
                Command::Copy { source, words, target, first } => {
                    drop(open_pass.take());
                    let source = source.as_ref().unwrap_or(upload);
                    encoder.copy_buffer_to_buffer(
                        source,
                        bytes(words.start),
                        &target,
                        bytes(first),
                        bytes(words.len()),
                    );
                }
                Command::Clear(buffer, words) => {
                    drop(open_pass.take());
                    encoder.clear_buffer(&buffer, bytes(words.start), Some(bytes(words.len())));
                }
            }
        }
        gpu.count(|work| {
            work.submits += 1;
            work.dispatches += dispatches;
            work.bound_bytes += bound_bytes;
        });
    }
}

/// Returns the range that the words take.
fn append(upload: &mut Vec<u32>, words: &[u32]) -> Range<usize> {
    upload.extend_from_slice(words);
    upload.len() - words.len()..upload.len()
}

fn bind_group(
    gpu: &Gpu,
    dispatch: &Dispatch,
    upload: &wgpu::Buffer,
    buffers: &[wgpu::Buffer],
) -> wgpu::BindGroup {
    let size = wgpu::BufferSize::new(4 * dispatch.params.len() as u64);
    let params = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: upload, offset: 0, size });
    let entries: Vec<_> = (0..)
        .zip(std::iter::once(params).chain(buffers.iter().map(wgpu::Buffer::as_entire_binding)))
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    gpu.count(|work| work.bind_groups += 1);
    let layout = &dispatch.pipeline.layout;
    gpu.device().create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
