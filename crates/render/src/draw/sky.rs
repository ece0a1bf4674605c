//! The sky, as the background and as light.
//!
//! Whenever it changes, it is drawn into a small panorama whose mipmap levels are blurred more and more
//! widely. Surfaces read their sky light from the level that suits their roughness (Karis, "Real shading
//! in Unreal Engine 4", 2013).

use glam::Vec3;
use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, TextureView};

use super::device::{HDR, Make, Pipeline, UNIFORM, canvas, cover, paint_over};
use super::eye::Eye;
use super::globals::{Drawn, Globals, Lighting};
use super::uniform::uniforms;
use crate::spec::{Backdrop, SkySpec};

const SIZE: [u32; 2] = [256, 128];
const LEVELS: u32 = 5;

uniforms! {
    struct SkyParams {
        top: Vec3,
        /// One of the constants in the shader.
        kind: u32,
        horizon: Vec3,
        brightness: f32,
        bottom: Vec3,
        clouds: f32,
    }
}

impl SkyParams {
    fn new(spec: &SkySpec) -> Self {
        let params = Self { brightness: spec.brightness, ..Self::default() };
        match spec.backdrop {
            Backdrop::Gradient { top, horizon, bottom } => {
                let [top, horizon, bottom] =
                    [top, horizon, bottom.unwrap_or(top)].map(|color| color.linear().into());
                Self { kind: 0, top, horizon, bottom, ..params }
            }
            Backdrop::Procedural { clouds } => Self { kind: 1, clouds, ..params },
        }
    }
}

pub struct Sky {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    background: wgpu::RenderPipeline,
    unwrap: wgpu::RenderPipeline,
    blur: wgpu::RenderPipeline,
    pub surroundings: TextureView,
    /// What `surroundings` was drawn from.
    current: Option<((SkyParams, [Vec3; 2]), wgpu::BindGroup)>,
}

impl Sky {
    pub fn new(gpu: &Gpu, globals: &Globals) -> Self {
        let module = gpu.shader("sky", &[&globals.wgsl, &SkyParams::wgsl(), include_str!("sky.wgsl")]);
        let layout = gpu.layout(wgpu::ShaderStages::FRAGMENT, &[UNIFORM]);
        let pipeline = |fragment, in_scene| {
            let pipeline = Pipeline {
                groups: &[&globals.layout, &layout],
                vertex: "cover",
                fragment: Some(fragment),
                format: Some(HDR),
                tests_depth: in_scene,
                multisampled: in_scene,
                ..Pipeline::default()
            };
            gpu.pipeline(&module, &pipeline)
        };
        Self {
            gpu: gpu.clone(),
            background: pipeline("background", true),
            unwrap: pipeline("unwrap", false),
            blur: pipeline("blur", false),
            surroundings: gpu
                .texture(&wgpu::TextureDescriptor { mip_level_count: LEVELS, ..canvas(HDR, SIZE) }),
            layout,
            current: None,
        }
    }

    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        globals: &Globals,
        spec: &SkySpec,
        lighting: &Lighting,
    ) {
        let key = (SkyParams::new(spec), [lighting.toward_sun, lighting.sunlight]);
        if self.current.as_ref().is_some_and(|(current, _)| *current == key) {
            return;
        }
        let group = self.gpu.group(&self.layout, &[self.gpu.uniform(key.0).as_entire_binding()]);
        let lighting = self.gpu.uniform(*lighting);
        let mut sharper = None;
        for base_mip_level in 0..LEVELS {
            let level = wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            };
            let level = self.surroundings.texture().create_view(&level);
            let drawn = Drawn { surroundings: sharper.as_ref(), ..Drawn::default() };
            let globals = globals.bind(&Eye::default(), &lighting, drawn);
            let pipeline = if sharper.is_some() { &self.blur } else { &self.unwrap };
            cover(&mut paint_over(encoder, &level), pipeline, &[&globals, &group]);
            sharper = Some(level);
        }
        self.current = Some((key, group));
    }

    /// Fills the pixels that nothing has been drawn in.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, globals: &wgpu::BindGroup) {
        if let Some((_, group)) = &self.current {
            cover(pass, &self.background, &[globals, group]);
        }
    }
}
