//! Draws an [`Overlay`] over the finished picture.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, BindingResource, TextureFormat, TextureView};
use teem_core::Origin;

use super::device::{GpuExt, Pipeline, SCENE_DEPTH};
use super::globals::Globals;
use super::overlay::Overlay;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Line {
    ends: [Vec3; 2],
    width: f32,
    color: [u8; 4],
}

pub struct OverlayPass {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    pipelines: HashMap<TextureFormat, wgpu::RenderPipeline>,
}

impl OverlayPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            layout: gpu.layout(wgpu::ShaderStages::FRAGMENT, &[SCENE_DEPTH]),
            pipelines: HashMap::new(),
        }
    }

    /// Readies a pass over a target of this format for [`draw`](Self::draw).
    pub fn begin(&mut self, pass: &mut wgpu::RenderPass, globals: &Globals, format: TextureFormat) {
        pass.set_pipeline(self.pipelines.entry(format).or_insert_with(|| {
            let lines = wgpu::VertexBufferLayout {
                array_stride: size_of::<Line>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x3, 1 => Float32x3, 2 => Float32, 3 => Unorm8x4
                ],
            };
            let pipeline = Pipeline {
                groups: &[&globals.layout, &self.layout],
                vertex: "ribbon",
                fragment: Some("shade_line"),
                constants: &[("TARGET_ENCODES", format.is_srgb().into())],
                buffers: &[Some(lines)],
                format: Some(format),
                blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                ..Pipeline::default()
            };
            let module = self.gpu.shader("overlay", &[&globals.wgsl, include_str!("overlay.wgsl")]);
            self.gpu.pipeline(&module, &pipeline)
        }));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, overlay: &Overlay, origin: Origin, depth: &TextureView) {
        let local = |&(ends, width, color): &([DVec3; 2], _, _)| Line {
            ends: ends.map(|end| origin.local(end.into())),
            width,
            color,
        };
        let lines: Vec<Line> = overlay.0.iter().map(local).collect();
        pass.set_bind_group(1, &self.gpu.group(&self.layout, &[BindingResource::TextureView(depth)]), &[]);
        pass.set_vertex_buffer(0, self.gpu.buffer(wgpu::BufferUsages::VERTEX, &lines).slice(..));
        pass.draw(0..6, 0..lines.len() as u32);
    }
}
