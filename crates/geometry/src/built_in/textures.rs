//! Masonry and planking. Both are staggered courses of blocks, as a pale shade for vertex colors to tint,
//! with a normal map of their joints.

use std::sync::Arc;

use glam::{FloatExt, Vec2, vec2, vec3};

use super::{hash_to_unit, smoothstep};
use crate::{Image, Material};

/// The side of the square that a texture covers, in meters.
pub(super) const TILE: f32 = 3.0;
/// The number of texels along a side of a texture.
const SIDE: u32 = 256;

pub(super) fn stone() -> Material {
    bake_material(0.9, |uv| {
        let (tone, face) = courses(uv, [4, 8], 0.045);
        let grain = 0.6 * noise(uv, [16, 16]) + 0.4 * noise(uv, [64, 64]);
        (0.5.lerp(0.72 + 0.2 * tone, face) + 0.08 * grain, 0.02 * face + 0.015 * grain)
    })
}

/// The planks run along v.
pub(super) fn planks() -> Material {
    bake_material(0.65, |uv| {
        let (tone, face) = courses(vec2(uv.y, uv.x), [1, 10], 0.022);
        (0.45.lerp(0.76 + 0.14 * tone, face) + 0.1 * noise(uv, [96, 5]), 0.008 * face)
    })
}

/// Bakes color and normal textures from a function of uv that gives a shade, in sRGB, and a height, in meters.
fn bake_material(roughness: f32, surface: impl Fn(Vec2) -> (f32, f32)) -> Material {
    let center = |texel: u32| (vec2((texel % SIDE) as f32, (texel / SIDE) as f32) + 0.5) / SIDE as f32;
    let texels: Vec<_> = (0..SIDE * SIDE).map(center).map(surface).collect();
    let at = |x: u32, y: u32| texels[(y % SIDE * SIDE + x % SIDE) as usize];
    let bytes = |color: glam::Vec3| {
        (color.extend(1.0) * 255.0).round().to_array().map(|channel| channel as u8).into()
    };
    let shades = Image::from_fn(SIDE, SIDE, |x, y| bytes(glam::Vec3::splat(at(x, y).0)));
    let normals = Image::from_fn(SIDE, SIDE, |x, y| {
        let (right, down) = (at(x + 1, y).1 - at(x + SIDE - 1, y).1, at(x, y + 1).1 - at(x, y + SIDE - 1).1);
        bytes(vec3(-right, down, 2.0 * TILE / SIDE as f32).normalize() / 2.0 + 0.5)
    });
    let [base_color_texture, normal_texture] = [shades, normals].map(|image| Some(Arc::new(image).into()));
    Material { base_color_texture, normal_texture, roughness, ..Material::default() }
}

/// The tone of the block at `uv`, from 0 to 1, and a value that falls from 1 to 0 within `bevel` meters of a joint.
fn courses(uv: Vec2, [columns, rows]: [u32; 2], bevel: f32) -> (f32, f32) {
    let (counts, row) = (vec2(columns as f32, rows as f32), (uv.y * rows as f32) as u32);
    let place = uv * counts + vec2(0.5 * row as f32 + 0.3 * hash_to_unit(row, 99), 0.0);
    let from_joint = (0.5 - (place.fract() - 0.5).abs()) * TILE / counts;
    (hash_to_unit(place.x as u32 % columns, row), smoothstep(0.0, bevel, from_joint.min_element()))
}

/// Value noise from 0 to 1, with so many cells across the tile.
fn noise(uv: Vec2, [columns, rows]: [u32; 2]) -> f32 {
    let place = uv * vec2(columns as f32, rows as f32);
    let (cell, share) = (place.as_uvec2(), place.fract().map(|it| smoothstep(0.0, 1.0, it)));
    let along = |y: u32| {
        hash_to_unit(cell.x % columns, y % rows).lerp(hash_to_unit((cell.x + 1) % columns, y % rows), share.x)
    };
    along(cell.y).lerp(along(cell.y + 1), share.y)
}
