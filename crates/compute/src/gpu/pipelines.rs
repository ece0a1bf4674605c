//! Compiling traced kernels, once for each device.
//!
//! A shader has three parts: declarations of its bindings, made here; the traced program, as
//! `fn kernel()`; and a hand-written skeleton, whose `main` calls it.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

use super::dispatch::{Access, Binding};
use super::{WORKGROUP, wgsl};
use crate::lane::trace::Program;

/// The most pipelines that are kept. A scene needs a few dozen, and only edits to its structure add more.
const MAX_PIPELINES: usize = 2048;

#[derive(Clone)]
pub(super) struct Pipeline {
    /// A hash of everything that goes into the shader.
    pub key: u128,
    pub compiled: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

#[derive(Default)]
pub(super) struct Pipelines {
    /// Each pipeline, and the number of the request that last used it.
    known: HashMap<u128, (Pipeline, u64)>,
    requests: u64,
    /// How many have been compiled, including those that are no longer kept.
    pub compiled: usize,
}

impl Pipelines {
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        skeleton: &str,
        program: &Program,
        bindings: &[Binding],
    ) -> Pipeline {
        let key = fingerprint((
            skeleton,
            &program.instructions,
            Vec::from_iter(bindings.iter().map(Binding::role)),
        ));
        self.requests += 1;
        if let Some((pipeline, last_use)) = self.known.get_mut(&key) {
            *last_use = self.requests;
            return pipeline.clone();
        }
        if self.known.len() == MAX_PIPELINES {
            let oldest = self.known.values().map(|(_, last_use)| *last_use).min();
            self.known.retain(|_, (_, last_use)| Some(*last_use) != oldest);
        }
        let pipeline =
            compile(device, key, &source(skeleton, program, bindings).unwrap_or_default(), bindings);
        self.known.insert(key, (pipeline.clone(), self.requests));
        self.compiled += 1;
        pipeline
    }
}

/// A hash that is wide enough to stand for the value.
pub(super) fn fingerprint(value: impl Hash) -> u128 {
    /// Collects the bytes, since hashing them at once is quicker than hashing a few at a time.
    struct Bytes(Vec<u8>);

    impl Hasher for Bytes {
        #[inline(always)]
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        /// Only the discriminants of enums come here, and they would be half of an instruction's bytes.
        #[inline(always)]
        fn write_isize(&mut self, discriminant: isize) {
            self.0.push(discriminant as u8);
        }

        fn finish(&self) -> u64 {
            xxhash_rust::xxh3::xxh3_64(&self.0)
        }
    }

    let mut bytes = Bytes(Vec::with_capacity(64 << 10));
    value.hash(&mut bytes);
    xxhash_rust::xxh3::xxh3_128(&bytes.0)
}

fn compile(device: &wgpu::Device, key: u128, source: &str, bindings: &[Binding]) -> Pipeline {
    let storage =
        |binding: &Binding| wgpu::BufferBindingType::Storage { read_only: binding.role().1 == Access::Read };
    let entries: Vec<_> = (0..)
        .zip(std::iter::once(wgpu::BufferBindingType::Uniform).chain(bindings.iter().map(storage)))
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            // The values of all a submit's dispatches share one buffer.
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: binding == 0, min_binding_size: None },
            count: None,
        })
        .collect();
    let layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
    let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(&layout)],
        immediate_size: 0,
    });
    let module = wgpu::ShaderModuleDescriptor {
        label: Some("kernel"),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    };
    let checks =
        wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    #[allow(unsafe_code, reason = "wgpu's own counter takes two registers for each loop that a kernel is in")]
    // SAFETY: no loop is endless. The printer gives each traced loop a counter and a limit, and the skeletons' loops
    // count up to a bound that their bodies do not change. Every other check stays on.
    let module = unsafe { device.create_shader_module_trusted(module, checks) };
    let compiled = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("kernel"),
        layout: Some(&pipeline_layout),
        module: &module,
        entry_point: Some("main"),
        // Each skeleton writes its workgroup memory before it reads it. The implicit zeroing is done by one
        // invocation on Metal, and compiles slowly on DirectX.
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        },
        cache: None,
    });
    Pipeline { key, compiled, layout }
}

fn source(skeleton: &str, program: &Program, bindings: &[Binding]) -> Result<String, fmt::Error> {
    let mut text = format!("const WORKGROUP = {WORKGROUP}u;\n");
    writeln!(
        text,
        "@group(0) @binding(0) var<uniform> params: array<vec4<u32>, {}>;",
        program.params.len() / 4
    )?;
    for (index, (name, access)) in (1..).zip(bindings.iter().map(Binding::role)) {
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
