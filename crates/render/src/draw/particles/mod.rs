//! Particles and their trails.
//!
//! They are blended over the resolved picture, and compare themselves with its depth, so that they fade
//! where they meet a solid instead of being cut by it. Trails come first, then the systems that need no
//! order, and last those that `order` has sorted together by distance.

mod order;
mod sheets;
mod sprites;
mod trails;

use teem_compute::gpu::Gpu;
use teem_compute::wgpu;
use teem_core::view::SPRITE;
use teem_core::{Assets, Result};

use super::device::{HDR, Make, Pipeline, paint_over};
use super::globals::Globals;
use super::pages::{self, Run};
use super::painters::Sight;
use order::Sorter;
use sheets::Sheets;
use sprites::Billboards;
use trails::Strips;

pub struct Particles {
    sheets: Sheets,
    /// The camera's and the mirror's. Both sort before either draws, so they cannot share.
    sorters: [Sorter; 2],
    billboards: Billboards,
    strips: Strips,
}

impl Particles {
    pub fn new(gpu: &Gpu, globals: &Globals) -> Self {
        Self {
            sheets: Sheets::new(gpu),
            sorters: [Sorter::new(gpu), Sorter::new(gpu)],
            billboards: Billboards::new(gpu, globals),
            strips: Strips::new(gpu, globals),
        }
    }

    /// Makes the next frame read its files again.
    pub fn forget(&mut self) {
        self.sheets.forget();
    }

    /// Reads the textures that a frame needs.
    pub fn prepare(&mut self, runs: &[Run], assets: &dyn Assets) -> Result<()> {
        self.sheets.load(runs, assets)
    }

    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, runs: &[Run], sight: &Sight) {
        let batches = self.sorters[sight.eye.is_mirrored as usize].arrange(encoder, runs, sight.eye);
        let mut pass = paint_over(encoder, &sight.targets.light);
        pass.set_bind_group(0, sight.globals, &[]);
        for run in runs {
            self.strips.draw(&mut pass, run, &sight.targets.depth);
        }
        for batch in &batches {
            self.billboards.draw(&mut pass, batch, &self.sheets, &sight.targets.depth);
        }
    }
}

/// A shader for particles, and the layouts of its two groups. Its own bindings begin at 3.
struct Program {
    gpu: Gpu,
    module: wgpu::ShaderModule,
    layouts: [wgpu::BindGroupLayout; 2],
}

impl Program {
    fn new(gpu: &Gpu, globals: &Globals, source: &str, own_bindings: &[wgpu::BindingType]) -> Self {
        use super::device::{SCENE_DEPTH, STORAGE, UNIFORM};
        let parts = [&globals.wgsl, &pages::wgsl(SPRITE), include_str!("shared.wgsl"), source];
        let types = [&[UNIFORM, STORAGE, SCENE_DEPTH], own_bindings].concat();
        Self {
            gpu: gpu.clone(),
            module: gpu.shader("particles", &parts),
            layouts: [globals.layout.clone(), gpu.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &types)],
        }
    }

    fn pipeline(&self, [vertex, fragment]: [&str; 2], constants: &[(&str, f64)]) -> wgpu::RenderPipeline {
        let pipeline = Pipeline {
            groups: &self.layouts.each_ref(),
            vertex,
            fragment: Some(fragment),
            constants,
            format: Some(HDR),
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..Pipeline::default()
        };
        self.gpu.pipeline(&self.module, &pipeline)
    }

    fn bind(&self, pass: &mut wgpu::RenderPass, resources: &[wgpu::BindingResource]) {
        pass.set_bind_group(1, &self.gpu.group(&self.layouts[1], resources), &[]);
    }
}
