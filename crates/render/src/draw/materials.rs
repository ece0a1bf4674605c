//! Materials and their textures on the GPU.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, BindingResource, TextureFormat, TextureView};
use teem_core::params::Color;
use teem_geometry::{Alpha, Image, Material, Texture, Wrap};

use super::device::{GpuExt, IMAGE, SAMPLER, UNIFORM, texture_2d};
use super::uniform::uniforms;

uniforms! {
    /// What the vertices do not carry of a material.
    pub struct MaterialParams {
        emissive: Vec3,
        /// This is zero without a normal texture.
        normal_scale: f32,
        /// Coverage is `alpha * coverage_scale + coverage_offset`.
        coverage_scale: f32,
        coverage_offset: f32,
        occlusion_strength: f32,
        is_unlit: u32,
    }
}

/// What a material needs of a pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MaterialFeatures {
    pub textures: bool,
    pub alpha_cutout: bool,
    pub both_sides: bool,
}

impl MaterialFeatures {
    pub fn of(material: &Material) -> Self {
        Self {
            textures: textures(material).iter().any(|(texture, _)| texture.is_some()),
            alpha_cutout: material.alpha != Alpha::Opaque,
            both_sides: material.double_sided,
        }
    }
}

/// Whether triangles of both can be drawn in one call.
pub fn can_share(first: &Material, second: &Material) -> bool {
    let features = MaterialFeatures::of(first);
    features == MaterialFeatures::of(second)
        && !features.textures
        && (first.emissive, first.alpha, first.is_unlit) == (second.emissive, second.alpha, second.is_unlit)
}

/// A material's textures in the shader's order, each with whether it is in sRGB.
fn textures(material: &Material) -> [(Option<&Texture>, bool); 5] {
    [
        (material.base_color_texture.as_ref(), true),
        (material.emissive_texture.as_ref(), true),
        (material.metallic_roughness_texture.as_ref(), false),
        (material.normal_texture.as_ref(), false),
        (material.occlusion_texture.as_ref(), false),
    ]
}

pub struct Materials {
    gpu: Gpu,
    pub layout: wgpu::BindGroupLayout,
    white: Texture,
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        let types: Vec<_> = [UNIFORM].into_iter().chain([[IMAGE, SAMPLER]; 5].concat()).collect();
        let white = Arc::new(Image::from_pixel(1, 1, [255; 4].into())).into();
        Self { gpu: gpu.clone(), layout: gpu.layout(wgpu::ShaderStages::FRAGMENT, &types), white }
    }

    /// Makes a bind group for each material. An image that several use is uploaded once.
    pub fn bind(&self, materials: &[Material]) -> Vec<wgpu::BindGroup> {
        let mut uploaded = std::collections::HashMap::new();
        let bind = |material: &Material| {
            let sampled = textures(material).map(|(texture, is_srgb)| {
                let texture = texture.unwrap_or(&self.white);
                let view = uploaded.entry((Arc::as_ptr(&texture.image), is_srgb));
                (view.or_insert_with(|| self.upload(&texture.image, is_srgb)).clone(), self.sampler(texture))
            });
            let params = self.gpu.uniform(MaterialParams::new(material));
            let mut resources = vec![params.as_entire_binding()];
            for (view, sampler) in &sampled {
                resources.extend([BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
            }
            self.gpu.group(&self.layout, &resources)
        };
        materials.iter().map(bind).collect()
    }

    fn sampler(&self, texture: &Texture) -> wgpu::Sampler {
        let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
        self.gpu.device().create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: if texture.is_pixelated {
                wgpu::FilterMode::Nearest
            } else {
                wgpu::FilterMode::Linear
            },
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            anisotropy_clamp: if texture.is_pixelated { 1 } else { 8 },
            ..Default::default()
        })
    }

    /// Uploads an image with all the mipmap levels that the device can hold.
    fn upload(&self, image: &Image, is_srgb: bool) -> TextureView {
        let levels = std::iter::successors(Some(image.clone()), |level| halve(level, is_srgb));
        let limit = self.gpu.device().limits().max_texture_dimension_2d;
        let levels: Vec<Image> = levels.filter(|level| level.width().max(level.height()) <= limit).collect();
        let format = if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: levels.len() as u32,
            ..texture_2d(format, levels[0].dimensions().into())
        };
        self.gpu.image(
            &descriptor,
            &levels.iter().map(|level| level.as_raw().as_slice()).collect::<Vec<_>>().concat(),
        )
    }
}

impl MaterialParams {
    fn new(material: &Material) -> Self {
        /// How sharply a cut-out's edge is drawn.
        const STEEPNESS: f32 = 16.0;
        let (coverage_scale, coverage_offset) = match material.alpha {
            Alpha::Opaque => (0.0, 1.0),
            Alpha::Mask(cutoff) => (STEEPNESS, 0.5 - STEEPNESS * cutoff),
            Alpha::Blend => (1.0, 0.0),
        };
        Self {
            emissive: material.emissive.into(),
            normal_scale: if material.normal_texture.is_some() { material.normal_scale } else { 0.0 },
            coverage_scale,
            coverage_offset,
            occlusion_strength: material.occlusion_strength,
            is_unlit: material.is_unlit.into(),
        }
    }
}

/// The next mipmap level. Colors are averaged as light, by their squares, which is close enough to sRGB.
fn halve(image: &Image, is_srgb: bool) -> Option<Image> {
    let (width, height) = image.dimensions();
    let texel = |x: u32, y: u32| Vec4::from(image[(x.min(width - 1), y.min(height - 1))].0.map(f32::from));
    let mean = |x, y| {
        let texels =
            [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[across, down]| texel(2 * x + across, 2 * y + down));
        let mut mean = texels.iter().sum::<Vec4>() / 4.0;
        if is_srgb {
            mean =
                (texels.iter().map(|texel| texel * texel).sum::<Vec4>() / 4.0).map(f32::sqrt).with_w(mean.w);
        }
        (mean + 0.5).to_array().map(|value| value as u8).into()
    };
    (width.max(height) > 1).then(|| Image::from_fn((width / 2).max(1), (height / 2).max(1), mean))
}

/// A material's base color in linear light at one place on its texture.
pub fn color_at(material: &Material, uv: glam::Vec2) -> Vec3 {
    let texel = material.base_color_texture.as_ref().map_or([1.0; 3], |Texture { image, .. }| {
        let [x, y] = [(uv.x, image.width()), (uv.y, image.height())]
            .map(|(place, side)| ((place.rem_euclid(1.0) * side as f32) as u32).min(side - 1));
        Color([0, 1, 2].map(|channel| f32::from(image[(x, y)][channel]) / 255.0)).linear()
    });
    Vec3::from(texel) * Vec3::from_slice(&material.base_color)
}
