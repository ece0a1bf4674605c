//! Repeatable randomness in space.

use glam::{IVec3, Vec3};

/// Three numbers from 0 to 1 for a point of the lattice, by Jarzynski and Olano's pcg3d ("Hash functions
/// for GPU rendering", 2020).
pub fn random(point: IVec3) -> Vec3 {
    let stir = |[mut x, mut y, mut z]: [u32; 3]| {
        x = x.wrapping_add(y.wrapping_mul(z));
        y = y.wrapping_add(z.wrapping_mul(x));
        z = z.wrapping_add(x.wrapping_mul(y));
        [x, y, z]
    };
    let seeded =
        point.to_array().map(|value| (value as u32).wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    let mixed = stir(stir(seeded).map(|value| value ^ (value >> 16)));
    Vec3::from(mixed.map(|value| (value >> 8) as f32 / (1 << 24) as f32))
}

/// Gradient noise, within about ±1, that repeats every `period` cells (Perlin, "Improving noise", 2002).
pub fn repeating(place: Vec3, period: i32) -> f32 {
    let (cell, within) = (place.floor().as_ivec3(), place - place.floor());
    let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let from_corner = |bits: i32| {
        let corner = IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
        let gradient = random(cell.wrapping_add(corner).rem_euclid(IVec3::splat(period))) * 2.0 - 1.0;
        let weight = (Vec3::ONE - corner.as_vec3() - ease).abs().element_product();
        weight * gradient.dot(within - corner.as_vec3())
    };
    1.5 * (0..8).map(from_corner).sum::<f32>()
}
