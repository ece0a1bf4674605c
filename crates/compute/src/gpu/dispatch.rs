//! Running traced kernels.
//!
//! A shader has three parts: declarations of its bindings, made here; the traced program, as
//! `fn kernel()`; and a hand-written skeleton, whose `main` calls it.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3;

use super::{DeviceColumns, Gpu, wgsl};
use crate::MapKernel;
use crate::columns::Columns;
use crate::lane::trace::{Program, Tracer};
use crate::lane::{Table, Word};

/// Invocations in a workgroup. Skeletons see it as `WORKGROUP`.
pub const WORKGROUP: usize = 256;

/// A storage buffer, and the name by which a shader knows it as an array of words.
#[derive(Clone, Copy)]
pub struct Binding<'a> {
    name: &'static str,
    access: Access,
    buffer: &'a wgpu::Buffer,
}

#[derive(Clone, Copy, Hash, PartialEq)]
enum Access {
    Read,
    Write,
    Atomic,
}

impl<'a> Binding<'a> {
    /// Binds the buffer read-only.
    pub fn read(name: &'static str, buffer: &'a wgpu::Buffer) -> Self {
        Self { name, access: Access::Read, buffer }
    }

    /// Binds the buffer for reading and writing.
    pub fn write(name: &'static str, buffer: &'a wgpu::Buffer) -> Self {
        Self { name, access: Access::Write, buffer }
    }

    /// Binds the buffer as an array of atomic words.
    pub fn atomic(name: &'static str, buffer: &'a wgpu::Buffer) -> Self {
        Self { name, access: Access::Atomic, buffer }
    }
}

#[derive(Default)]
pub(super) struct Caches {
    /// The compiled pipelines, keyed by a hash of everything that goes into the shader.
    pipelines: HashMap<u128, (wgpu::ComputePipeline, wgpu::BindGroupLayout)>,
    /// Uploaded sets of tables by their serials, the most recently used last.
    tables: Vec<(Vec<u64>, wgpu::Buffer)>,
    work: Work,
}

/// Counters of the work that has been dispatched to a device.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// The number of compute dispatches.
    pub dispatches: u64,
    /// The total size of the buffers bound to those dispatches. A dispatch may touch only part of them, or some parts
    /// often.
    pub bound_bytes: u64,
}

/// Work that goes to the device together.
#[must_use = "nothing runs until `submit`"]
pub struct Batch<'a> {
    gpu: &'a Gpu,
    encoder: wgpu::CommandEncoder,
}

/// A dispatch with its values and its buffers, to run any number of times.
pub struct Prepared {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    workgroups: u32,
    bound_bytes: u64,
}

impl Batch<'_> {
    /// Runs `kernel` once for each `slot` below `len`.
    pub fn for_each(&mut self, len: usize, bindings: &[Binding], kernel: impl FnOnce(Word<Tracer>)) {
        if len > 0 {
            let prepared = self.prepare_for_each(len, bindings, kernel);
            self.run(&[prepared]);
        }
    }

    /// Prepares a [`for_each`](Self::for_each) to run later. It may be run in other batches too, unless it reads a
    /// transient table.
    pub fn prepare_for_each(
        &mut self,
        len: usize,
        bindings: &[Binding],
        kernel: impl FnOnce(Word<Tracer>),
    ) -> Prepared {
        self.prepare(include_str!("for_each.wgsl"), len.div_ceil(WORKGROUP), bindings, || {
            let slot = Tracer::input("slot");
            Tracer::only_if(slot.lt(Word::param(len as u32)), || kernel(slot));
        })
    }

    /// Traces `kernel` and runs `workgroups` of `skeleton` around it.
    pub fn dispatch(
        &mut self,
        skeleton: &'static str,
        workgroups: usize,
        bindings: &[Binding],
        kernel: impl FnOnce(),
    ) {
        if workgroups > 0 {
            let prepared = self.prepare(skeleton, workgroups, bindings, kernel);
            self.run(&[prepared]);
        }
    }

    /// Runs the dispatches in order, each after the one before has finished.
    pub fn run(&mut self, dispatches: &[Prepared]) {
        let mut pass = self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        let work = &mut self.gpu.caches().work;
        for Prepared { pipeline, group, workgroups, bound_bytes } in dispatches {
            *work = Work { dispatches: work.dispatches + 1, bound_bytes: work.bound_bytes + bound_bytes };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(*workgroups, 1, 1);
        }
    }

    fn prepare(
        &mut self,
        skeleton: &'static str,
        workgroups: usize,
        bindings: &[Binding],
        kernel: impl FnOnce(),
    ) -> Prepared {
        let mut program = Program::trace(kernel);
        program.params.resize(program.params.len().next_multiple_of(4).max(4), 0);
        let tables = (!program.tables.is_empty()).then(|| self.upload_tables(&program.tables));
        let mut bindings = bindings.to_vec();
        bindings.extend(tables.iter().map(|buffer| Binding::read("tables", buffer)));
        let (pipeline, layout) = self.gpu.pipeline(skeleton, &program, &bindings);

        let params = self.gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("params"),
            size: 4 * program.params.len() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.gpu.queue().write_buffer(&params, 0, bytemuck::cast_slice(&program.params));
        let buffers = std::iter::once(&params).chain(bindings.iter().map(|binding| binding.buffer));
        let entries: Vec<_> = (0..)
            .zip(buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries };
        let group = self.gpu.device().create_bind_group(&descriptor);
        let bound_bytes = bindings.iter().map(|binding| binding.buffer.size()).sum();
        Prepared { pipeline, group, workgroups: workgroups as u32, bound_bytes }
    }

    fn upload_tables(&mut self, tables: &[Table]) -> wgpu::Buffer {
        let (buffer, mut offset) = (self.gpu.table_buffer(tables), 0);
        for table in tables {
            let bytes = 4 * table.len() as u64;
            if table.is_transient() {
                // A copy keeps its place among the batch's dispatches, which a write would not.
                let source = table.buffer.clone().unwrap_or_else(|| {
                    let staging = self.gpu.storage("transient table", table.len());
                    self.gpu.queue().write_buffer(&staging, 0, bytemuck::cast_slice(table.words()));
                    staging
                });
                self.encoder.copy_buffer_to_buffer(&source, 0, &buffer, offset, bytes);
            }
            offset += bytes;
        }
        buffer
    }

    /// Returns the command encoder, for copies and clears between dispatches.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        &mut self.encoder
    }

    /// Hands the work to the device, and returns at once.
    pub fn submit(self) {
        self.gpu.queue().submit([self.encoder.finish()]);
    }
}

impl Gpu {
    /// Starts a batch of work.
    #[doc(hidden)]
    pub fn batch(&self) -> Batch<'_> {
        Batch { gpu: self, encoder: self.device().create_command_encoder(&Default::default()) }
    }

    /// How many kernels have been compiled for this device.
    #[doc(hidden)]
    pub fn compiled_kernels(&self) -> usize {
        self.caches().pipelines.len()
    }

    /// Returns the work dispatched since the last call, and resets the counters.
    #[doc(hidden)]
    pub fn take_work(&self) -> Work {
        std::mem::take(&mut self.caches().work)
    }

    pub(crate) fn map(
        &self,
        kernel: &impl MapKernel,
        len: usize,
        inputs: &[&Columns],
        output: &DeviceColumns,
    ) {
        const INPUTS: [&str; 6] = ["input0", "input1", "input2", "input3", "input4", "input5"];
        let mut batch = self.batch();
        let layouts = inputs.iter().map(|columns| columns.device().layout());
        let run = layouts.map(super::page_len).fold(super::page_len(output.layout()), usize::min);
        let len = len.min(output.len());
        for first in (0..len).step_by(run) {
            let inputs =
                || INPUTS.into_iter().zip(inputs.iter().map(|columns| columns.device().page_at(first)));
            let mut bindings: Vec<_> =
                inputs().map(|(name, page)| Binding::read(name, &page.buffer)).collect();
            bindings.push(Binding::write("output", &output.page_at(first).buffer));
            batch.for_each(run.min(len - first), &bindings, |slot| {
                let row = |name, page: &super::Page| {
                    page.row(name, slot + Word::param((first - page.first) as u32))
                };
                let rows: Vec<_> = inputs().map(|(name, page)| row(name, page)).collect();
                let mut output = row("output", output.page_at(first));
                kernel.run(slot + Word::param(first as u32), &rows, &mut output);
            });
        }
        batch.submit();
    }

    /// Returns a cached buffer with the tables end to end. A transient table's place may still hold an earlier one of
    /// the same length, which the caller overwrites.
    fn table_buffer(&self, tables: &[Table]) -> wgpu::Buffer {
        const MAX_CACHED: usize = 32;
        let serial =
            |table: &Table| if table.is_transient() { !(table.len() as u64) } else { table.serial() };
        let serials: Vec<u64> = tables.iter().map(serial).collect();
        let cache = &mut self.caches().tables;
        let buffer = match cache.iter().position(|(known, _)| *known == serials) {
            Some(index) => cache.remove(index).1,
            None => {
                let (buffer, mut offset) = (self.storage("tables", tables.iter().map(Table::len).sum()), 0);
                for table in tables {
                    self.queue().write_buffer(&buffer, offset, bytemuck::cast_slice(table.words()));
                    offset += 4 * table.len() as u64;
                }
                buffer
            }
        };
        if cache.len() == MAX_CACHED {
            cache.remove(0);
        }
        cache.push((serials, buffer.clone()));
        buffer
    }

    fn pipeline(
        &self,
        skeleton: &str,
        program: &Program,
        bindings: &[Binding],
    ) -> (wgpu::ComputePipeline, wgpu::BindGroupLayout) {
        let mut hasher = Xxh3::new();
        (skeleton, &program.instructions).hash(&mut hasher);
        for binding in bindings {
            (binding.name, binding.access).hash(&mut hasher);
        }
        hasher.write_usize(bindings.len());
        let compile = || self.compile(&source(skeleton, program, bindings).unwrap_or_default(), bindings);
        self.caches().pipelines.entry(hasher.digest128()).or_insert_with(compile).clone()
    }

    fn compile(&self, source: &str, bindings: &[Binding]) -> (wgpu::ComputePipeline, wgpu::BindGroupLayout) {
        let device = self.device();
        let storage = |binding: &Binding| wgpu::BufferBindingType::Storage {
            read_only: binding.access == Access::Read,
        };
        let entries: Vec<_> = (0..)
            .zip(std::iter::once(wgpu::BufferBindingType::Uniform).chain(bindings.iter().map(storage)))
            .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
                count: None,
            })
            .collect();
        let group = device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&group)],
            immediate_size: 0,
        });
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("kernel"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("kernel"),
            layout: Some(&layout),
            module: &module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        (pipeline, group)
    }
}

fn source(skeleton: &str, program: &Program, bindings: &[Binding]) -> Result<String, fmt::Error> {
    let mut text = format!("const WORKGROUP = {WORKGROUP}u;\n");
    writeln!(
        text,
        "@group(0) @binding(0) var<uniform> params: array<vec4<u32>, {}>;",
        program.params.len() / 4
    )?;
    for (index, Binding { name, access, .. }) in (1..).zip(bindings) {
        let (mode, word) = match access {
            Access::Read => ("read", "u32"),
            Access::Write => ("read_write", "u32"),
            Access::Atomic => ("read_write", "atomic<u32>"),
        };
        writeln!(text, "@group(0) @binding({index}) var<storage, {mode}> {name}: array<{word}>;")?;
    }
    wgsl::print(&program.instructions, &mut text)?;
    Ok(text + include_str!("workgroup.wgsl") + skeleton)
}
