//! Reads a sky from pictures. A cube map is unwrapped, so that the renderer knows only panoramas.

use std::f32::consts::{PI, TAU};
use std::io::Cursor;

use glam::{Vec2, Vec3};
use image::{ColorType, ImageReader, Rgb32FImage};
use teem_core::params::Color;
use teem_core::{Assets, Error, Result};

use crate::spec::Backdrop;

const FILE_LIMIT: u64 = 512 << 20;
/// The greatest width that a cube map is unwrapped to, in texels.
const WIDEST: u32 = 8192;

/// The sky's linear light by bearing and elevation, with +y in the middle, if it comes from files.
pub fn read(backdrop: &Backdrop, assets: &dyn Assets) -> Result<Option<Rgb32FImage>> {
    match backdrop {
        Backdrop::Gradient { .. } | Backdrop::Procedural { .. } | Backdrop::Smoke { .. } => Ok(None),
        Backdrop::Panorama { file, .. } => {
            picture(file, assets).map(Some).map_err(|error| error.under("file"))
        }
        Backdrop::Cube { files, .. } => cube(files, assets).map(Some).map_err(|error| error.under("files")),
    }
}

fn picture(path: &str, assets: &dyn Assets) -> Result<Rgb32FImage> {
    let refuse = |cause: String| {
        let cause = format!("{} cannot be read as a picture: {cause}", assets.describe(path));
        Error::input(cause, "save it as a PNG, JPEG, EXR or HDR file at most 8192 pixels wide")
    };
    let reader = ImageReader::new(Cursor::new(assets.read(path, FILE_LIMIT)?)).with_guessed_format();
    let image = reader
        .map_err(|error| refuse(error.to_string()))?
        .decode()
        .map_err(|error| refuse(error.to_string()))?;
    if image.width().min(image.height()) == 0 {
        return Err(refuse("it is empty".into()));
    }
    let is_linear = matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F);
    let from_srgb: Vec<f32> =
        (0..=u16::MAX).map(|code| Color([f32::from(code) / 65535.0; 3]).linear()[0]).collect();
    let mut light = image.into_rgb32f();
    for value in light.iter_mut() {
        let valid = if value.is_nan() { 0.0 } else { value.clamp(0.0, half::f16::MAX.into()) };
        *value = if is_linear { valid } else { from_srgb[(valid * 65535.0 + 0.5) as usize] };
    }
    Ok(light)
}

fn cube(files: &[String; 6], assets: &dyn Assets) -> Result<Rgb32FImage> {
    let face = |file: &String| {
        let face = picture(file, assets)?;
        if face.width() != face.height() {
            let cause = format!("{} is not square", assets.describe(file));
            return Err(Error::input(cause, "give the six faces of a cube, or use `type = \"panorama\"`"));
        }
        Ok(face)
    };
    let faces: Vec<Rgb32FImage> = files.iter().map(face).collect::<Result<_>>()?;
    let width = (4 * faces[0].width()).clamp(256, WIDEST);
    Ok(Rgb32FImage::from_fn(width, width / 2, |column, row| {
        let (east, north) = (TAU * (column as f32 + 0.5) / width as f32 - PI).sin_cos();
        let (level, up) = (TAU * (row as f32 + 0.5) / width as f32).sin_cos();
        let (face, place) = on_cube(Vec3::new(east * level, north * level, up));
        let uv = (place * 0.5 + 0.5).clamp(Vec2::ZERO, Vec2::ONE);
        bilinear(&faces[face], uv).to_array().into()
    }))
}

/// The face that a direction meets, and where: from -1 to 1, rightward and downward.
fn on_cube(direction: Vec3) -> (usize, Vec2) {
    let Vec3 { x, y, z } = direction / direction.abs().max_element();
    let (face, place) = match direction.abs().max_position() {
        0 => (usize::from(x < 0.0), [-x * y, -z]),
        1 => (4 + usize::from(y < 0.0), [y * x, -z]),
        _ => (2 + usize::from(z < 0.0), [x, z * y]),
    };
    (face, place.into())
}

fn bilinear(face: &Rgb32FImage, uv: Vec2) -> Vec3 {
    let place = (uv * face.width() as f32 - 0.5).max(Vec2::ZERO);
    let texel = |across: u32, down: u32| {
        let at =
            (place.as_uvec2() + glam::UVec2::new(across, down)).min(glam::UVec2::splat(face.width() - 1));
        Vec3::from(face[(at.x, at.y)].0)
    };
    let [above, below] = [0, 1].map(|down| texel(0, down).lerp(texel(1, down), place.x.fract()));
    above.lerp(below, place.y.fract())
}
