//! From linear light to a picture: exposure, bloom, tone mapping and encoding.
//!
//! Bloom halves the bright part of the image again and again, then adds the levels back up (Jimenez,
//! "Next generation post processing in Call of Duty: Advanced Warfare", 2014).

use std::collections::HashMap;

use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, BindingResource, TextureFormat, TextureView};

use super::Stage;
use super::device::{HDR, IMAGE, Make, Pipeline, SAMPLER, UNIFORM, canvas, cover, paint_over};
use super::targets::Targets;
use super::uniform::uniforms;

/// Pixels: the least height of a level, so that bloom spreads as far over a picture of any size.
const SMALLEST_LEVEL: u32 = 8;

uniforms! {
    struct Film {
        gain: f32,
        bloom: f32,
        is_transparent: u32,
        /// Whether the target encodes sRGB by itself.
        target_encodes: u32,
    }
}

pub struct Develop {
    gpu: Gpu,
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    pipelines: HashMap<(&'static str, TextureFormat), wgpu::RenderPipeline>,
    levels: Vec<TextureView>,
    size: [u32; 2],
}

impl Develop {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            module: gpu.shader(
                "develop",
                &[include_str!("cover.wgsl"), &Film::wgsl(), include_str!("develop.wgsl")],
            ),
            layout: gpu.layout(wgpu::ShaderStages::FRAGMENT, &[UNIFORM, IMAGE, IMAGE, SAMPLER]),
            sampler: gpu.sampler(wgpu::AddressMode::ClampToEdge, 1),
            pipelines: HashMap::new(),
            levels: Vec::new(),
            size: [0; 2],
        }
    }

    /// A target of floats gets linear light; any other gets a picture to look at.
    pub fn run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        stage: &Stage,
        scene: &Targets,
        (target, format): (&TextureView, TextureFormat),
    ) {
        let levels = self.levels(scene.size);
        let camera = &stage.spec.camera;
        let film = self.gpu.uniform(Film {
            gain: camera.exposure.exp2(),
            bloom: camera.bloom / levels.len() as f32,
            is_transparent: stage.transparent.into(),
            target_encodes: format.is_srgb().into(),
        });
        let mut pass = |fragment, [source, bloom]: [&TextureView; 2], target, format| {
            let [source, bloom] = [source, bloom].map(BindingResource::TextureView);
            let resources =
                [film.as_entire_binding(), source, bloom, BindingResource::Sampler(&self.sampler)];
            let group = self.gpu.group(&self.layout, &resources);
            cover(&mut paint_over(encoder, target), self.pipeline(fragment, format), &[&group]);
        };
        if camera.bloom > 0.0 {
            pass("keep_bright", [&scene.light; 2], &levels[0], HDR);
            for pair in levels.windows(2) {
                pass("halve", [&pair[0]; 2], &pair[1], HDR);
            }
            for pair in levels.windows(2).rev() {
                pass("spread", [&pair[1]; 2], &pair[0], HDR);
            }
        }
        let is_linear = matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rgba32Float);
        pass(if is_linear { "expose" } else { "print" }, [&scene.light, &levels[0]], target, format);
    }

    fn levels(&mut self, size: [u32; 2]) -> Vec<TextureView> {
        if self.size != size {
            let count = (size[1] / SMALLEST_LEVEL).max(2).ilog2();
            let level = |index: u32| self.gpu.texture(&canvas(HDR, size.map(|side| (side >> index).max(1))));
            (self.levels, self.size) = ((1..=count).map(level).collect(), size);
        }
        self.levels.clone()
    }

    fn pipeline(&mut self, fragment: &'static str, format: TextureFormat) -> &wgpu::RenderPipeline {
        self.pipelines.entry((fragment, format)).or_insert_with(|| {
            let add =
                wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
            let pipeline = Pipeline {
                groups: &[&self.layout],
                vertex: "cover",
                fragment: Some(fragment),
                format: Some(format),
                blend: (fragment == "spread").then_some(wgpu::BlendState { color: add, alpha: add }),
                ..Pipeline::default()
            };
            self.gpu.pipeline(&self.module, &pipeline)
        })
    }
}
