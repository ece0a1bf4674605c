//! The sky, as the background and as light.
//!
//! Whenever it changes, it is drawn into a small panorama whose mipmap levels are blurred more and more
//! widely. Surfaces read their sky light from the level that suits their roughness (Karis, "Real shading
//! in Unreal Engine 4", 2013).

use glam::Vec3;
use half::f16;
use image::Rgb32FImage;
use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, BindingResource, TextureView};
use teem_core::{Assets, Result};

use super::device::{
    Depth, GpuExt, HDR, IMAGE, Pipeline, UNIFORM, begin_load_pass, draw_fullscreen, texture_2d,
};
use super::frame_cache::FrameCache;
use super::globals::{Globals, Lighting, PassTextures};
use super::uniform::uniforms;
use super::viewpoint::Viewpoint;
use crate::panorama;
use crate::spec::{Backdrop, SkySpec};

const SIZE: [u32; 2] = [256, 128];
const LEVELS: u32 = 5;

// The kinds of sky, numbered as in `sky.wgsl`.
const GRADIENT: u32 = 0;
const PROCEDURAL: u32 = 1;
const PANORAMA: u32 = 2;
const SMOKE: u32 = 3;

uniforms! {
    struct SkyParams {
        top: Vec3,
        /// One of the constants in the shader.
        kind: u32,
        horizon: Vec3,
        brightness: f32,
        bottom: Vec3,
        clouds: f32,
        /// The size of the smoke's billows.
        scale: f32,
        speed: f32,
        padding: f32,
        /// A panorama's rotation about z, in whole turns.
        turn: f32,
    }
}

impl SkyParams {
    fn new(spec: &SkySpec) -> Self {
        let params = Self { brightness: spec.brightness, ..Self::default() };
        match spec.backdrop {
            Backdrop::Gradient { top, horizon, bottom } => {
                let [top, horizon, bottom] =
                    [top, horizon, bottom.unwrap_or(top)].map(|color| color.linear().into());
                Self { kind: GRADIENT, top, horizon, bottom, ..params }
            }
            Backdrop::Procedural { clouds } => Self { kind: PROCEDURAL, clouds, ..params },
            Backdrop::Smoke { color, background, scale, speed } => {
                let [top, bottom] = [color, background].map(|color| color.linear().into());
                Self { kind: SMOKE, top, bottom, scale, speed, ..params }
            }
            Backdrop::Panorama { rotation, .. } | Backdrop::Cube { rotation, .. } => {
                Self { kind: PANORAMA, turn: rotation / 360.0, ..params }
            }
        }
    }
}

pub struct Sky {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    /// One pipeline fills the pixels that nothing is drawn in. The other also fills those that holdouts have left
    /// clear.
    backgrounds: [wgpu::RenderPipeline; 2],
    unwrap: wgpu::RenderPipeline,
    blur: wgpu::RenderPipeline,
    /// The panorama, cached by the files that it is read from.
    panorama: FrameCache<Vec<String>, TextureView>,
    environment: TextureView,
    /// What `environment` was last drawn from, and the bind group for that.
    current: Option<((SkyParams, Vec3, TextureView), wgpu::BindGroup)>,
}

impl Sky {
    pub fn new(gpu: &Gpu, globals: &Globals) -> Self {
        let module = gpu.shader(
            "sky",
            &[&globals.wgsl, &SkyParams::wgsl(), include_str!("sky.wgsl"), include_str!("smoke.wgsl")],
        );
        let layout = gpu.layout(wgpu::ShaderStages::FRAGMENT, &[UNIFORM, IMAGE]);
        let under = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::OneMinusDstAlpha,
            dst_factor: wgpu::BlendFactor::One,
            operation: wgpu::BlendOperation::Add,
        };
        let pipeline = |fragment, depth| {
            let pipeline = Pipeline {
                groups: &[&globals.layout, &layout],
                vertex: "fullscreen",
                fragment: Some(fragment),
                format: Some(HDR),
                blend: (depth == Some(Depth::Ignored))
                    .then_some(wgpu::BlendState { color: under, alpha: under }),
                depth,
                multisampled: depth.is_some(),
                ..Pipeline::default()
            };
            gpu.pipeline(&module, &pipeline)
        };
        Self {
            gpu: gpu.clone(),
            backgrounds: [Depth::Tested, Depth::Ignored].map(|depth| pipeline("background", Some(depth))),
            unwrap: pipeline("unwrap", None),
            blur: pipeline("blur", None),
            panorama: FrameCache::default(),
            environment: gpu
                .texture(&wgpu::TextureDescriptor { mip_level_count: LEVELS, ..texture_2d(HDR, SIZE) }),
            layout,
            current: None,
        }
    }

    /// Makes the next frame read its files again.
    pub fn clear_file_cache(&mut self) {
        self.panorama = FrameCache::default();
    }

    /// Gives the blurred panorama, which it draws if need be.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        globals: &Globals,
        (spec, assets): (&SkySpec, &dyn Assets),
        lighting: &Lighting,
    ) -> Result<TextureView> {
        let panorama = self.panorama.get(spec.backdrop.files().to_vec(), |_| {
            let light = panorama::read(&spec.backdrop, assets).map_err(|error| error.under("sky"))?;
            Ok(upload(&self.gpu, light.unwrap_or_else(|| Rgb32FImage::new(1, 1))))
        })?;
        self.panorama.end_frame();
        let key = (SkyParams::new(spec), lighting.toward_sun, panorama);
        if self.current.as_ref().is_none_or(|(current, _)| *current != key) {
            let params = self.gpu.uniform(key.0);
            let group = self
                .gpu
                .group(&self.layout, &[params.as_entire_binding(), BindingResource::TextureView(&key.2)]);
            // Clouds drift too slowly to change the light, which must not depend on when it was drawn.
            let lighting = self.gpu.uniform(Lighting { time: 0.0, pointer_strength: 0.0, ..*lighting });
            let mut sharper = None;
            for base_mip_level in 0..LEVELS {
                let level = wgpu::TextureViewDescriptor {
                    base_mip_level,
                    mip_level_count: Some(1),
                    ..Default::default()
                };
                let level = self.environment.texture().create_view(&level);
                let pass_textures = PassTextures { environment: sharper.as_ref(), ..PassTextures::default() };
                let globals = globals.bind(&Viewpoint::default(), &lighting, pass_textures);
                let pipeline = if sharper.is_some() { &self.blur } else { &self.unwrap };
                draw_fullscreen(&mut begin_load_pass(encoder, &level), pipeline, &[&globals, &group]);
                sharper = Some(level);
            }
            self.current = Some((key, group));
        }
        Ok(self.environment.clone())
    }

    /// Fills in behind the solids.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, globals: &wgpu::BindGroup, has_holdouts: bool) {
        if let Some((_, group)) = &self.current {
            draw_fullscreen(pass, &self.backgrounds[usize::from(has_holdouts)], &[globals, group]);
        }
    }
}

/// Uploads a panorama with all the mipmap levels that the device can hold.
fn upload(gpu: &Gpu, light: Rgb32FImage) -> TextureView {
    let halve = |level: &Rgb32FImage| {
        let (width, height) = level.dimensions();
        let texel = |x: u32, y: u32| Vec3::from(level[(x.min(width - 1), y.min(height - 1))].0);
        let mean = |x, y| {
            ((0..4).map(|part| texel(2 * x + part % 2, 2 * y + part / 2)).sum::<Vec3>() / 4.0)
                .to_array()
                .into()
        };
        (width.max(height) > 1).then(|| Rgb32FImage::from_fn((width / 2).max(1), (height / 2).max(1), mean))
    };
    let limit = gpu.device().limits().max_texture_dimension_2d;
    let (mut size, mut mip_level_count, mut texels) = (None, 0, Vec::new());
    for level in
        std::iter::successors(Some(light), halve).filter(|level| level.width().max(level.height()) <= limit)
    {
        size.get_or_insert(level.dimensions());
        mip_level_count += 1;
        texels.extend(level.pixels().map(|texel| [texel[0], texel[1], texel[2], 1.0].map(f16::from_f32)));
    }
    let descriptor =
        wgpu::TextureDescriptor { mip_level_count, ..texture_2d(HDR, size.unwrap_or_default().into()) };
    gpu.image(&descriptor, bytemuck::cast_slice(&texels))
}
