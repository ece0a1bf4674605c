//! Particles, as soft billboards that are stretched along their velocity.
//!
//! They are blended over the resolved picture in slot order, and compare themselves with its depth, so
//! that they fade where they meet a solid instead of being cut by it.

use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, BindingResource, TextureView};
use teem_core::view::{Drawing, ELEMENT};

use super::device::{HDR, Make, Pipeline, SCENE_DEPTH, STORAGE, UNIFORM};
use super::globals::Globals;
use super::pages::{self, PageParams, Run};

/// In a mirror, a page is thinned to no fewer elements than this.
const ENOUGH_IN_MIRROR: u32 = 16_000;

pub struct Points {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
}

impl Points {
    pub fn new(gpu: &Gpu, globals: &Globals) -> Self {
        let parts = [&globals.wgsl, &PageParams::wgsl(), &pages::wgsl(ELEMENT), include_str!("points.wgsl")];
        let layout = gpu.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[UNIFORM, STORAGE, SCENE_DEPTH]);
        let pipeline = Pipeline {
            groups: &[&globals.layout, &layout],
            vertex: "billboard",
            fragment: Some("splat"),
            format: Some(HDR),
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..Pipeline::default()
        };
        Self { gpu: gpu.clone(), pipeline: gpu.pipeline(&gpu.shader("points", &parts), &pipeline), layout }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, runs: &[Run], depth: &TextureView, in_mirror: bool) {
        pass.set_pipeline(&self.pipeline);
        for run in runs {
            let Drawing::Points { stretch, glow } = run.drawing else { continue };
            let stride = run.page.len as u32;
            let thinning = if in_mirror { (stride / ENOUGH_IN_MIRROR).clamp(1, 4) } else { 1 };
            let params = self.gpu.uniform(PageParams { stride, thinning, stretch, glow });
            let resources = [
                params.as_entire_binding(),
                run.page.buffer.as_entire_binding(),
                BindingResource::TextureView(depth),
            ];
            pass.set_bind_group(1, &self.gpu.group(&self.layout, &resources), &[]);
            pass.draw(0..3 * run.len.div_ceil(thinning), 0..1);
        }
    }
}
