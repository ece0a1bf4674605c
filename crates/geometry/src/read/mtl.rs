//! The material libraries of OBJ files, with the common extension for roughness and metalness.

use std::collections::BTreeMap;
use std::sync::Arc;

use image::imageops::{FilterType, resize};
use teem_core::Result;

use super::ReadContext;
use super::words::{Text, statements};
use crate::{Alpha, Image, Material, Texture};

type Library = BTreeMap<String, Material>;

/// Adds the materials of the files that `mtllib` names. Any trouble is a warning, and gives false.
pub(super) fn read(words: &[&str], context: &mut ReadContext, library: &mut Library) -> bool {
    // The words are one name with spaces in it, or several names.
    let is_last = |word: &&str| word.to_ascii_lowercase().trim_end_matches('"').ends_with(".mtl");
    let mut is_whole = true;
    for name in words.split_inclusive(is_last).map(|words| words.join(" ")) {
        if let Err(error) = read_file(name.trim_matches('"'), context, library) {
            context.warn(&format!("materials from {name} are plain: {error}"));
            is_whole = false;
        }
    }
    is_whole
}

fn read_file(name: &str, context: &mut ReadContext, library: &mut Library) -> Result<()> {
    let all = teem_core::text::decode_lossy(&context.read_beside(name)?)?;
    let text = Text { all: &all, file: name };
    let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
    let statements: Vec<_> = statements(text.all).collect();
    for group in statements.chunk_by(|_, next| next[0] != "newmtl").filter(|group| group[0][0] == "newmtl") {
        library.insert(group[0][1..].join(" "), material(text, group, folder, context)?);
    }
    Ok(())
}

fn material(
    text: Text,
    statements: &[Vec<&str>],
    folder: &str,
    context: &mut ReadContext,
) -> Result<Material> {
    let find = |key: &str| statements.iter().rfind(|words| words[0].eq_ignore_ascii_case(key));
    let numbers = |key| find(key).map(|words| text.numbers(words, 1)).transpose();
    let share = |key| numbers(key).map(|found| found.map(|numbers| numbers[0].clamp(0.0, 1.0)));
    let color = |key| {
        let channels = |numbers: Vec<f32>| [0, 1, 2].map(|i| numbers.get(i).unwrap_or(&numbers[0]).max(0.0));
        numbers(key).map(|found| found.map(channels))
    };
    let mut texture = |key| {
        let path = file_name(&find(key)?[1..]);
        context.texture(&path, context.read_beside(&format!("{folder}{path}"))).map(Texture::from)
    };

    let (base_color_texture, emissive_texture) = (texture("map_Kd"), texture("map_Ke"));
    let mask = texture("map_d");
    // A bump map is gray. Blender writes its normal maps under the same key.
    let is_colored = |bump: &Texture| bump.image.pixels().any(|texel| texel[0] != texel[2]);
    let normal_texture = texture("norm").or_else(|| texture("map_Bump").filter(is_colored));
    let [red, green, blue] = color("Kd")?.filter(|_| base_color_texture.is_none()).unwrap_or([1.0; 3]);
    let opacity = share("d")?.or(share("Tr")?.map(|clearness| 1.0 - clearness)).unwrap_or(1.0);
    // The inverse of what Blender writes for a roughness.
    let from_exponent = numbers("Ns")?.map(|exponent| 1.0 - (exponent[0] / 1000.0).clamp(0.0, 1.0).sqrt());
    let plain = Material::default();
    Ok(Material {
        base_color: [red, green, blue, opacity].map(|channel| channel.min(1.0)),
        metallic: share("Pm")?.unwrap_or(plain.metallic),
        roughness: share("Pr")?.or(from_exponent).unwrap_or(plain.roughness),
        emissive: if emissive_texture.is_some() { [1.0; 3] } else { color("Ke")?.unwrap_or_default() },
        alpha: match mask {
            _ if opacity < 1.0 => Alpha::Blend,
            Some(_) => Alpha::Mask(0.5),
            None => Alpha::Opaque,
        },
        base_color_texture: match mask {
            Some(mask) => Some(masked(base_color_texture, &mask)),
            None => base_color_texture,
        },
        emissive_texture,
        normal_texture,
        ..plain
    })
}

/// A color texture, or else white, with the opacity that a mask gives: its alpha if it has any, else its gray.
fn masked(color: Option<Texture>, mask: &Texture) -> Texture {
    let has_alpha = mask.image.pixels().any(|texel| texel[3] < u8::MAX);
    let color = match color {
        Some(color) if Arc::ptr_eq(&color.image, &mask.image) => return color,
        Some(color) => color.image,
        None => Arc::new(Image::from_pixel(1, 1, [u8::MAX; 4].into())),
    };
    let (width, height) = (color.width().max(mask.image.width()), color.height().max(mask.image.height()));
    let [mut color, mask] =
        [&color, &mask.image].map(|image| resize(&**image, width, height, FilterType::Triangle));
    color
        .pixels_mut()
        .zip(mask.pixels())
        .for_each(|(texel, mask)| texel[3] = mask[if has_alpha { 3 } else { 0 }]);
    Arc::new(color).into()
}

/// What follows a texture's options, such as `-bm 1` or `-clamp on`.
fn file_name(words: &[&str]) -> String {
    let is_option =
        |word: &&&str| word.starts_with('-') || word.parse::<f32>().is_ok() || ["on", "off"].contains(word);
    let has_options = words.first().is_some_and(|word| word.starts_with('-'));
    let options = if has_options { words.iter().take_while(is_option).count() } else { 0 };
    words[options..].join(" ").trim_matches('"').to_owned()
}
