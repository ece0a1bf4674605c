//! What every shader that draws the scene can reach: the point of view, the light and shared textures.

use glam::{Mat4, Vec3, Vec4};
use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, BindingResource, BindingType, TextureView, TextureViewDimension};
use teem_core::params::unit;

use super::device::{HDR, IMAGE, Make, SAMPLER, UNIFORM, canvas, image_type};
use super::eye::Eye;
use super::shadows::{self, CASCADES};
use super::uniform::uniforms;
use super::{Stage, noise};
use crate::spec::{LampSpec, SkySpec};

uniforms! {
    pub struct Lamp {
        position: Vec3,
        /// The cosine of the angle at which its beam ends.
        edge: f32,
        light: Vec3,
        /// The cosine of the angle at which its beam begins to fade.
        core: f32,
        direction: Vec4,
    }

    pub struct Lighting {
        toward_sun: Vec3,
        fill: f32,
        sunlight: Vec3,
        /// 1/m: one over the visibility.
        haze: f32,
        /// s
        time: f32,
        lamp_count: u32,
        cascade_count: u32,
        padding: u32,
        /// Where the user's pointer is held.
        pointer: Vec3,
        /// Above zero it attracts, below it repels, and at zero it is not held.
        pointer_strength: f32,
        /// From the world to each shadow map's clip space.
        cascades: [Mat4; CASCADES],
        /// m: the width of a texel in each.
        shadow_texels: Vec4,
        lamps: [Lamp; LampSpec::MAX],
    }
}

impl Lighting {
    pub fn new(stage: &Stage, sky: &SkySpec, cascades: &[Eye]) -> Self {
        let (sun, pointer) = (&stage.spec.sun, stage.pointer.unwrap_or_default());
        let mut lighting = Self {
            toward_sun: sun.direction(),
            fill: sky.fill,
            sunlight: Vec3::from(sun.color.linear()) * sun.brightness,
            haze: sky.visibility.map_or(0.0, f32::recip),
            time: stage.time as f32,
            lamp_count: stage.spec.lamps.len().min(LampSpec::MAX) as u32,
            cascade_count: cascades.len() as u32,
            pointer: pointer.position,
            pointer_strength: if pointer.push > 0.0 { -pointer.push } else { pointer.pull },
            ..Self::default()
        };
        for (index, cascade) in cascades.iter().enumerate() {
            lighting.cascades[index] = cascade.to_clip * Mat4::from_translation(-cascade.position);
            lighting.shadow_texels[index] = 1.0 / cascade.focal_length;
        }
        for (lamp, spec) in lighting.lamps.iter_mut().zip(stage.spec.lamps.values()) {
            let beam = [1.0, 0.7].map(|share| (share * spec.angle).to_radians().cos());
            let [edge, core] = if spec.direction.is_some() { beam } else { [-2.0, -1.0] };
            *lamp = Lamp {
                position: stage.origin.local(spec.position),
                edge,
                light: Vec3::from(spec.color.linear()) * spec.brightness,
                core,
                direction: unit(spec.direction.unwrap_or_default()).extend(0.0),
            };
        }
        lighting
    }
}

/// The textures that earlier passes have drawn. A pass cannot read the one that it draws.
#[derive(Clone, Copy, Default)]
pub struct Drawn<'a> {
    pub surroundings: Option<&'a TextureView>,
    pub shadows: Option<&'a TextureView>,
    pub mirror: Option<&'a TextureView>,
}

pub struct Globals {
    gpu: Gpu,
    pub layout: wgpu::BindGroupLayout,
    /// What a shader needs in front of it to use them.
    pub wgsl: String,
    noise: TextureView,
    blank: TextureView,
    no_shadows: TextureView,
    samplers: [wgpu::Sampler; 3],
}

impl Globals {
    pub fn new(gpu: &Gpu) -> Self {
        let shadow_maps = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: TextureViewDimension::D2Array,
            multisampled: false,
        };
        let (volume, comparing) = (
            image_type(TextureViewDimension::D3),
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        );
        let types = [UNIFORM, UNIFORM, IMAGE, shadow_maps, IMAGE, volume, SAMPLER, SAMPLER, comparing];
        let comparison = gpu.device().create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        let [repeat, clamp] =
            [wgpu::AddressMode::Repeat, wgpu::AddressMode::ClampToEdge].map(|mode| gpu.sampler(mode, 1));
        let structs = [Eye::wgsl(), Lamp::wgsl(), Lighting::wgsl()].join("\n");
        Self {
            gpu: gpu.clone(),
            layout: gpu.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &types),
            wgsl: [&structs, include_str!("cover.wgsl"), include_str!("globals.wgsl")].join("\n"),
            noise: noise::texture(gpu),
            blank: gpu.texture(&canvas(HDR, [1, 1])),
            no_shadows: shadows::maps(gpu, 1),
            samplers: [repeat, clamp, comparison],
        }
    }

    pub fn bind(&self, eye: &Eye, lighting: &wgpu::Buffer, drawn: Drawn) -> wgpu::BindGroup {
        let eye = self.gpu.uniform(*eye);
        let textures = [
            drawn.surroundings.unwrap_or(&self.blank),
            drawn.shadows.unwrap_or(&self.no_shadows),
            drawn.mirror.unwrap_or(&self.blank),
            &self.noise,
        ];
        let mut resources = vec![eye.as_entire_binding(), lighting.as_entire_binding()];
        resources.extend(textures.map(BindingResource::TextureView));
        resources.extend(self.samplers.iter().map(BindingResource::Sampler));
        self.gpu.group(&self.layout, &resources)
    }
}
