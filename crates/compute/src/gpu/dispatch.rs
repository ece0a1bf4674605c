//! Tracing kernels into dispatches.

use std::ops::Range;
use std::sync::Arc;

use super::pipelines::{Pipeline, fingerprint};
use super::{DeviceColumns, DeviceRow, Gpu, Page, page_len};
use crate::ComputeError;
use crate::lane::trace::{Program, Tracer};
use crate::lane::{Table, Word};

/// Invocations in a workgroup. Skeletons see it as `WORKGROUP`.
pub const WORKGROUP: usize = 256;

/// A storage buffer, and the name by which a shader knows it as an array of words.
#[derive(Clone, Copy)]
pub struct Binding<'a> {
    name: &'static str,
    access: Access,
    /// The tables have none until the dispatch is recorded.
    buffer: Option<&'a wgpu::Buffer>,
}

#[derive(Clone, Copy, Hash, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
    Atomic,
}

impl<'a> Binding<'a> {
    const TABLES: Self = Self { name: "tables", access: Access::Read, buffer: None };

    /// Binds the buffer read-only.
    pub fn read(name: &'static str, buffer: &'a wgpu::Buffer) -> Self {
        Self { name, access: Access::Read, buffer: Some(buffer) }
    }

    /// Binds the buffer for reading and writing.
    pub fn write(name: &'static str, buffer: &'a wgpu::Buffer) -> Self {
        Self { name, access: Access::Write, buffer: Some(buffer) }
    }

    /// Binds the buffer as an array of atomic words.
    pub fn atomic(name: &'static str, buffer: &'a wgpu::Buffer) -> Self {
        Self { name, access: Access::Atomic, buffer: Some(buffer) }
    }

    /// What the shader knows of it.
    pub(super) fn role(&self) -> (&'static str, Access) {
        (self.name, self.access)
    }
}

/// Dispatches that run in order, each after the one before has finished.
#[must_use = "nothing runs until `submit`"]
pub struct Batch<'a> {
    gpu: &'a Gpu,
}

/// A dispatch with its values and its buffers, to run any number of times.
pub struct Prepared(Result<Arc<Dispatch>, ComputeError>);

pub(super) struct Dispatch {
    pub pipeline: Pipeline,
    /// The storage buffers in the order of their bindings. That of the tables, if there are any, comes after them.
    pub buffers: Vec<wgpu::Buffer>,
    /// A hash of the pipeline and those buffers.
    pub key: u128,
    pub params: Vec<u32>,
    pub tables: Vec<Table>,
    pub workgroups: u32,
}

impl Batch<'_> {
    /// Runs `kernel` once for each `slot` below `len`.
    pub fn for_each(&mut self, len: usize, bindings: &[Binding], kernel: impl FnOnce(Word<Tracer>)) {
        if len > 0 {
            self.run(&[self.prepare_for_each(len, bindings, kernel)]);
        }
    }

    /// Prepares a [`for_each`](Self::for_each) to run later, in this batch or in others.
    pub fn prepare_for_each(
        &self,
        len: usize,
        bindings: &[Binding],
        kernel: impl FnOnce(Word<Tracer>),
    ) -> Prepared {
        self.prepare(include_str!("for_each.wgsl"), len.div_ceil(WORKGROUP), bindings, || {
            let slot = Tracer::input("slot");
            Tracer::only_if(slot.lt(Word::param(len as u32)), || kernel(slot));
        })
    }

    /// Traces `kernel` and runs `workgroups` of `skeleton` around it. Workgroup memory starts with any content.
    pub fn dispatch(
        &mut self,
        skeleton: &'static str,
        workgroups: usize,
        bindings: &[Binding],
        kernel: impl FnOnce(),
    ) {
        if workgroups > 0 {
            self.run(&[self.prepare(skeleton, workgroups, bindings, kernel)]);
        }
    }

    /// Prepares a [`dispatch`](Self::dispatch) to run later, in this batch or in others.
    pub fn prepare(
        &self,
        skeleton: &'static str,
        workgroups: usize,
        bindings: &[Binding],
        kernel: impl FnOnce(),
    ) -> Prepared {
        Prepared(self.compile(skeleton, workgroups as u32, bindings, Program::trace(kernel)).map(Arc::new))
    }

    fn compile(
        &self,
        skeleton: &str,
        workgroups: u32,
        bindings: &[Binding],
        mut program: Program,
    ) -> Result<Dispatch, ComputeError> {
        program.params.resize(program.params.len().next_multiple_of(4).max(4), 0);
        if 4 * program.params.len() as u64 > self.gpu.limits().max_uniform_buffer_binding_size {
            return Err(ComputeError::TooManyValuesForGpu);
        }
        self.gpu.check_tables(4 * program.tables.iter().map(|table| table.room() as u64).sum::<u64>())?;
        let mut bindings = bindings.to_vec();
        bindings.extend((!program.tables.is_empty()).then_some(Binding::TABLES));
        let pipeline = self.gpu.pipelines().get(self.gpu.device(), skeleton, &program, &bindings);
        let buffers = Vec::from_iter(bindings.iter().filter_map(|binding| binding.buffer.cloned()));
        let key = fingerprint((pipeline.key, &buffers));
        Ok(Dispatch { pipeline, buffers, key, params: program.params, tables: program.tables, workgroups })
    }

    /// Runs dispatches that were prepared. One that the device cannot take is left out, and fails [`Gpu::check`].
    pub fn run(&mut self, dispatches: &[Prepared]) {
        let mut recorder = self.gpu.recorder();
        for Prepared(dispatch) in dispatches {
            match dispatch {
                Ok(dispatch) => recorder.dispatch(self.gpu, dispatch),
                Err(error) => recorder.refuse(error),
            }
        }
    }

    /// Sets a range of a storage buffer's words to zero.
    pub fn clear(&mut self, buffer: &wgpu::Buffer, words: Range<usize>) {
        self.gpu.recorder().clear(buffer, words);
    }

    /// Hands the work to the device, and returns at once. While submits are
    /// [deferred](crate::Backend::defer_submits), it goes with the work that follows.
    pub fn submit(self) {
        self.gpu.recorder().submit_unless_deferred(self.gpu);
    }
}

impl Gpu {
    /// Starts a batch of work.
    #[doc(hidden)]
    pub fn batch(&self) -> Batch<'_> {
        Batch { gpu: self }
    }

    /// Runs `kernel` for each slot below `len`, with its rows of up to six inputs and of one or two outputs.
    #[doc(hidden)]
    pub fn for_each_row(
        &self,
        len: usize,
        inputs: &[&DeviceColumns],
        outputs: &[&DeviceColumns],
        kernel: impl Fn(Word<Tracer>, &[DeviceRow], &mut [DeviceRow]),
    ) {
        const INPUTS: [&str; 6] = ["input0", "input1", "input2", "input3", "input4", "input5"];
        const OUTPUTS: [&str; 2] = ["output0", "output1"];
        let run = inputs.iter().chain(outputs).map(|columns| page_len(columns.layout())).min().unwrap_or(1);
        let len = outputs.iter().map(|columns| columns.len()).fold(len, usize::min);
        let mut batch = self.batch();
        for first in (0..len).step_by(run) {
            let inputs = INPUTS.into_iter().zip(inputs.iter().map(|columns| columns.page_at(first)));
            let outputs = OUTPUTS.into_iter().zip(outputs.iter().map(|columns| columns.page_at(first)));
            let mut bindings =
                Vec::from_iter(inputs.clone().map(|(name, page)| Binding::read(name, &page.buffer)));
            bindings.extend(outputs.clone().map(|(name, page)| Binding::write(name, &page.buffer)));
            batch.for_each(run.min(len - first), &bindings, |slot| {
                let row = |(name, page): (&'static str, &Page)| page.row_from(name, first, slot);
                let (inputs, mut outputs) =
                    (Vec::from_iter(inputs.map(row)), Vec::from_iter(outputs.map(row)));
                kernel(slot + Word::param(first as u32), &inputs, &mut outputs);
            });
        }
        batch.submit();
    }
}
