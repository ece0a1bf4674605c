//! A cloth's materials as USD's preview surfaces, with their textures in files beside the frames.

use std::io;

use glam::Vec3;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use teem_geometry::{ClothSurface, Wrap};

use super::layer::{Layer, List};
use super::prims::ROOT;
use crate::cloth::ClothTriangles;
use crate::series::Series;

/// The metadata of a prim that a material is bound to.
pub(super) const BINDING: &str = r#"; prepend apiSchemas = ["MaterialBindingAPI"]"#;

/// The file of a material's texture. Prims whose names differ only in case get different files on any disk.
fn texture_name(prim: &str, material: usize) -> String {
    format!("pattern_{:016x}_{material}.png", xxhash_rust::xxh3::xxh3_64(prim.as_bytes()))
}

pub(super) fn is_texture_file(name: &str) -> bool {
    let numbers = name.strip_prefix("pattern_").and_then(|rest| rest.strip_suffix(".png")?.split_once('_'));
    numbers.is_some_and(|(hash, material)| {
        hash.len() == 16 && u64::from_str_radix(hash, 16).is_ok() && material.parse::<usize>().is_ok()
    })
}

/// Adds the textures of the cloth whose prim has this name.
pub(super) fn add_textures(series: &Series, prim: &str, fabric: &ClothSurface) -> teem_core::Result<()> {
    for (index, material) in fabric.materials.iter().enumerate() {
        let Some(image) = material.base_color_texture.as_ref().map(|texture| &*texture.image) else {
            continue;
        };
        series.add(&texture_name(prim, index), |file| {
            let written = PngEncoder::new(file).write_image(
                image,
                image.width(),
                image.height(),
                image::ExtendedColorType::Rgba8,
            );
            written.map_err(io::Error::other)
        })?;
    }
    Ok(())
}

/// Writes the materials within the cloth's prim, and binds each to its triangles.
pub(super) fn write(
    layer: &mut Layer,
    prim: &str,
    ClothTriangles { fabric, faces, look, .. }: &ClothTriangles,
) -> io::Result<()> {
    let (path, sections) =
        (|material: usize| format!("/{ROOT}/{prim}/Material{material}"), &fabric.topology.sections);
    let bind = |layer: &mut Layer, material| {
        layer.fixed("rel material:binding", format!("<{}>", path(material)).as_str())
    };
    for (index, material) in fabric.materials.iter().enumerate() {
        let (path, Vec3 { x, y, z }) =
            (path(index), Vec3::from_slice(&material.base_color) * Vec3::from(look.color));
        let (color, pattern) = match &material.base_color_texture {
            None => (format!(" = ({x}, {y}, {z})"), String::new()),
            Some(texture) => {
                let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
                    Wrap::Repeat => "repeat",
                    Wrap::Mirror => "mirror",
                    Wrap::Clamp => "clamp",
                });
                let (file, scale) = (texture_name(prim, index), format!("({x}, {y}, {z}, 1)"));
                let pattern = format!(
                    include_str!("pattern.usda"),
                    path = path,
                    file = file,
                    scale = scale,
                    wrap_s = wrap_s,
                    wrap_t = wrap_t
                );
                (format!(".connect = <{path}/Pattern.outputs:rgb>"), pattern)
            }
        };
        let roughness = look.roughness.unwrap_or(material.roughness);
        layer.fixed_text(format_args!(
            include_str!("material.usda"),
            index = index,
            path = path,
            color = color,
            roughness = roughness,
            metallic = material.metallic,
            pattern = pattern
        ))?;
    }
    if let [only] = &sections[..] {
        return bind(layer, only.material);
    }
    for (index, section) in sections.iter().enumerate() {
        let name = format!("Section{index}");
        layer.prim_with("GeomSubset", &name, &name, BINDING, |layer| {
            layer.fixed("uniform token elementType", "\"face\"")?;
            layer.fixed("uniform token familyName", "\"materialBind\"")?;
            let own = (0_u32..).zip(faces).filter(|(_, face)| section.triangles.contains(face));
            layer.animated("int[] indices", List(own.map(|(place, _)| place)))?;
            bind(layer, section.material)
        })?;
    }
    Ok(())
}
