//! Materials and their textures.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use gltf_json::Index;
use gltf_json::extensions::material::PbrSpecularGlossiness;
use gltf_json::material::AlphaMode;
use gltf_json::texture::{Info, MagFilter, WrappingMode};
use gltf_json::validation::Checked::{self, Valid};
use teem_core::Result;

use super::accessor::BufferData;
use super::{check_finite, checked_enum, container, invalid, item};
use crate::read::ReadContext;
use crate::{Alpha, Image, Material, Texture, Wrap};

/// The file's materials, and last the one for primitives that name none.
pub(super) fn read(data: &BufferData, context: &mut ReadContext) -> Result<Vec<Material>> {
    let mut images = Vec::new();
    for (index, image) in data.root.images.iter().enumerate() {
        images.push(match (&image.uri, image.buffer_view) {
            (_, Some(view)) => context.texture(&index.to_string(), Ok(data.view(view)?)),
            (Some(uri), _) => context.texture(&index.to_string(), container::fetch(uri, context)),
            (None, None) => return Err(invalid(format!("image {index} has no data"))),
        });
    }
    let textures =
        data.root.textures.iter().map(|it| texture(it, data, &images)).collect::<Result<Vec<_>>>()?;
    data.root.materials.iter().map(|it| material(it, &textures)).chain([Ok(Material::default())]).collect()
}

/// Which texture coordinates a material reads, and what it does to them first. A mesh keeps one set, so
/// the base color's choice holds for all the textures.
pub(super) fn uv_mapping(material: Option<&gltf_json::Material>) -> (u32, Affine2) {
    let Some(info) = material.and_then(base_color_texture) else { return (0, Affine2::IDENTITY) };
    let transform = info.extensions.as_ref().and_then(|it| it.texture_transform.clone()).unwrap_or_default();
    let (scale, offset) = (Vec2::from(transform.scale.0), Vec2::from(transform.offset.0));
    (
        transform.tex_coord.unwrap_or(info.tex_coord),
        Affine2::from_scale_angle_translation(scale, -transform.rotation.0, offset),
    )
}

fn specular_glossiness(material: &gltf_json::Material) -> Option<&PbrSpecularGlossiness> {
    material.extensions.as_ref()?.pbr_specular_glossiness.as_ref()
}

fn base_color_texture(material: &gltf_json::Material) -> Option<&Info> {
    specular_glossiness(material)
        .map_or(&material.pbr_metallic_roughness.base_color_texture, |it| &it.diffuse_texture)
        .as_ref()
}

fn texture(
    texture: &gltf_json::Texture,
    data: &BufferData,
    images: &[Option<Arc<Image>>],
) -> Result<Option<Texture>> {
    // This is how `gltf-json` marks a texture whose image only an extension gives.
    if texture.source.value() == u32::MAX as usize {
        return Ok(None);
    }
    let sampler = texture.sampler.map(|sampler| item(&data.root.samplers, sampler, "sampler")).transpose()?;
    let sampler = sampler.cloned().unwrap_or_default();
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Ok(item(images, texture.source, "image")?.clone().map(|image| Texture {
        image,
        wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        is_pixelated: sampler.mag_filter == Some(Valid(MagFilter::Nearest)),
    }))
}

fn material(json: &gltf_json::Material, textures: &[Option<Texture>]) -> Result<Material> {
    let texture = |index: Option<Index<gltf_json::Texture>>| {
        index.map_or(Ok(None), |index| item(textures, index, "texture").cloned())
    };
    let (pbr, extensions) = (&json.pbr_metallic_roughness, json.extensions.clone().unwrap_or_default());
    let (base_color, metallic, roughness) = match specular_glossiness(json) {
        Some(older) => (older.diffuse_factor.0, 0.0, 1.0 - older.glossiness_factor.0),
        None => (pbr.base_color_factor.0, pbr.metallic_factor.0, pbr.roughness_factor.0),
    };
    let strength = extensions.emissive_strength.map_or(1.0, |it| it.emissive_strength.0);
    let share = |value: f32| value.clamp(0.0, 1.0);
    let material = Material {
        base_color: base_color.map(share),
        base_color_texture: texture(base_color_texture(json).map(|it| it.index))?,
        metallic: share(metallic),
        roughness: share(roughness),
        metallic_roughness_texture: texture(pbr.metallic_roughness_texture.as_ref().map(|it| it.index))?,
        normal_texture: texture(json.normal_texture.as_ref().map(|it| it.index))?,
        normal_scale: json.normal_texture.as_ref().map_or(1.0, |it| it.scale),
        emissive: json.emissive_factor.0.map(|channel| share(channel) * strength.max(0.0)),
        emissive_texture: texture(json.emissive_texture.as_ref().map(|it| it.index))?,
        occlusion_texture: texture(json.occlusion_texture.as_ref().map(|it| it.index))?,
        occlusion_strength: json.occlusion_texture.as_ref().map_or(1.0, |it| share(it.strength.0)),
        alpha: match checked_enum(json.alpha_mode, "a material's alpha mode")? {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::Mask(json.alpha_cutoff.map_or(0.5, |cutoff| share(cutoff.0))),
            AlphaMode::Blend => Alpha::Blend,
        },
        double_sided: json.double_sided,
        is_unlit: extensions.unlit.is_some(),
        is_paint: false,
    };
    check_finite(&[strength, material.normal_scale], "a material")?;
    Ok(material)
}
