//! A pine of 8 m and a bush of 1 m, light enough to plant by the thousand. Their leaves are the paint.

use glam::Vec3;

use super::builder::{Finish, ModelBuilder, mix};
use super::shape::{ellipsoid, lathe};
use super::{cos_sin, hash_to_unit, smoothstep};
use crate::Model;

pub(super) fn pine() -> Model {
    let mut builder = ModelBuilder::new(0x3E_7D4A, 0.9);
    builder.add(
        (Finish::Matte, 0x5E_4230),
        lathe(&[[0.0, 0.0], [0.34, 0.0], [0.22, 0.4], [0.17, 2.5], [0.0, 2.5]], 7),
    );
    for tier in 0..6_u8 {
        let up = f32::from(tier);
        let (radius, base, height) = (2.15 - 0.3 * up, 1.4 + 1.0 * up, 2.2 - 0.12 * up);
        let mut skirt = lathe(
            &[[0.0, 0.3], [radius, 0.0], [radius, 0.0], [0.45 * radius, 0.42 * height], [0.0, height]],
            16,
        );
        // Every other point is the drooping tip of a bough.
        for ring in &mut skirt.0[1..3] {
            for (side, point) in (0..).zip(ring) {
                let reach = if side % 2 == 0 { 0.95 + 0.2 * hash_to_unit(side, tier.into()) } else { 0.72 };
                *point = *point * reach + Vec3::Z * (0.9 - reach) * 0.5 * radius;
            }
        }
        let sunlit_at_the_tips = |point: Vec3| {
            mix(0x90_9C9C, 0xFF_FFFF, smoothstep(0.2, 1.0, point.truncate().length() / radius).max(up / 8.0))
        };
        builder.add_shaded(
            Finish::Paint,
            skirt.rotated([0.0, 0.0, 31.0 * up]).at(0.0, 0.0, base),
            sunlit_at_the_tips,
        );
    }
    builder.finish()
}

pub(super) fn bush() -> Model {
    const CLUMPS: u32 = 20;
    const GOLDEN_ANGLE: f32 = 0.381_966;
    let mut builder = ModelBuilder::new(0x62_9C44, 0.9);
    let grounded = |point: Vec3| point.with_z(point.z.max(0.0));
    builder.add(
        (Finish::Paint, 0x80_8C84),
        ellipsoid([0.55, 0.55, 0.6], 8).at(0.0, 0.0, 0.25).deformed(grounded),
    );
    // They spiral up a dome, as a sunflower's seeds do.
    for clump in 0..CLUMPS {
        let (up, radius) = ((clump as f32 + 0.5) / CLUMPS as f32, 0.19 + 0.1 * hash_to_unit(clump, 1));
        let center =
            (0.52 * (1.0 - up * up).sqrt() * cos_sin(GOLDEN_ANGLE * clump as f32)).extend(0.14 + 0.64 * up);
        let lighter_outside = |point: Vec3| {
            mix(0x80_8C84, 0xFF_FFFF, smoothstep(0.35, 0.8 + 0.3 * hash_to_unit(clump, 2), point.length()))
        };
        let leaves = ellipsoid([radius, radius, 0.85 * radius], 7).deformed(|point| grounded(point + center));
        builder.add_shaded(Finish::Paint, leaves, lighter_outside);
    }
    builder.finish()
}
