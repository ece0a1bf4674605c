//! The casino: banks of slot machines under neon.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};

use super::mesh_builder::{Finish, MeshBuilder};
use super::room::{self, HEIGHT, REACH};

const GOLD: u32 = 0xe0b050;
const NEONS: [u32; 5] = [0xff2d78, 0x19c8ff, 0xffb01f, 0x9a4dff, 0x2dff9a];

pub fn furnish(builder: &mut MeshBuilder) {
    room::shell(builder, [(0xffffff, Finish::Carpet), (0x471226, Finish::Wallpaper)], |builder, wall| {
        for place in 0..7_u8 {
            let theme = usize::from(2 * wall + place);
            builder.at([0.84 * (f32::from(place) - 3.0), -0.32, 0.0], 0.0, |builder| {
                slot_machine(builder, theme)
            });
        }
        builder.footprint([0.0, -0.32], [5.8, 0.6]);
        for (x, suit) in [(-1.6, wall), (1.6, wall + 1)] {
            let neon = NEONS[usize::from(suit) % NEONS.len()];
            builder.point_light([x, -1.25, 1.2], neon, 0.55);
            builder.at([x, -0.05, 2.42], 0.0, |builder| sign(builder, suit % 2 == 0, neon));
        }
        builder.paint(0xffffff, Finish::Marquee);
        for z in [2.0, 2.85] {
            builder.slab([0.0, -0.03, z], [2.0 * REACH, 0.04, 0.035]);
        }
        builder.at([REACH - 0.5, -0.5, 0.0], 0.0, column);
    });
}

fn slot_machine(builder: &mut MeshBuilder, theme: usize) {
    let neon = |shift: usize| NEONS[(theme + shift) % NEONS.len()];
    builder.paint(0x16131c, Finish::Lacquer).block([0.0, 0.0, 0.0], [0.66, 0.56, 0.74], 0.03);
    builder.block([0.0, 0.06, 0.72], [0.66, 0.42, 1.08], 0.05);
    builder.paint(GOLD, Finish::Metal).block([0.0, -0.24, 0.72], [0.68, 0.26, 0.06], 0.025);
    builder.block([0.0, -0.145, 0.9], [0.58, 0.03, 0.36], 0.012).lathe(
        [0.37, 0.0, 0.85],
        8,
        &[[0.01, 0.0], [0.01, 0.36]],
    );
    builder.paint(0xd01818, Finish::Lacquer).sphere([0.37, 0.0, 1.23], 0.035, 10);

    for (reel, x) in [-0.175, 0.0, 0.175].into_iter().enumerate() {
        builder.glowing(0xfff3dc, 0.85).sheet([x, -0.163, 1.08], [0.16, 0.29]);
        for (row, z) in [0.985, 1.08, 1.175].into_iter().enumerate() {
            let symbol = theme * 7 + reel * (2 + theme % 3) + row * 3;
            builder.glowing([0xe01020, 0xf0a000, 0x1f9d3a, 0x6a2bd0][symbol % 4], 0.8);
            star(builder, [x, -0.166, z], [(6, 1.0), (5, 0.45), (2, 0.7)][symbol % 3], 0.04);
        }
        builder.glowing(neon(reel), 2.0).slab([x, -0.29, 0.775], [0.08, 0.06, 0.015]);
    }
    builder
        .glowing(neon(0), 0.55)
        .sheet([0.0, -0.152, 1.52], [0.54, 0.38])
        .sheet([0.0, -0.282, 0.42], [0.5, 0.26]);
    for (center, radius) in [([0.0, -0.156, 1.52], 0.17), ([0.0, -0.286, 0.42], 0.11)] {
        star(builder.glowing(0xffe9a8, 1.7), center, (5 + theme % 4, 0.48), radius);
    }
    for x in [-0.305, 0.305] {
        builder.glowing(neon(0), 3.5).slab([x, -0.15, 0.84], [0.014, 0.02, 0.9]);
    }
    builder.paint(0xffffff, Finish::Marquee).block([0.0, -0.02, 1.8], [0.56, 0.2, 0.05], 0.02);

    builder.paint(GOLD, Finish::Metal).lathe(
        [0.0, -0.72, 0.0],
        12,
        &[[0.17, 0.0], [0.15, 0.02], [0.025, 0.05], [0.022, 0.5]],
    );
    let seat = [[0.0, 0.48], [0.17, 0.49], [0.19, 0.53], [0.17, 0.575], [0.0, 0.59]];
    builder.paint(0x9c1420, Finish::Satin).lathe([0.0, -0.72, 0.0], 16, &seat);
}

/// An upright figure with so many points, whose notches reach in to a share of its radius.
fn star(builder: &mut MeshBuilder, center: [f32; 3], (points, notch): (usize, f32), radius: f32) {
    let corner = |step: usize| {
        let reach = radius * if step.is_multiple_of(2) { 1.0 } else { notch };
        let offset = Vec2::from_angle(TAU * step as f32 / (2 * points) as f32).perp() * reach;
        Vec3::from(center) + Vec3::new(offset.x, 0.0, offset.y)
    };
    builder.loft([(0..2 * points).map(corner).collect(), vec![center.into(); 2 * points]], true);
}

/// A heart or a diamond, bent from neon tube.
fn sign(builder: &mut MeshBuilder, is_heart: bool, neon: u32) {
    let outline = |scale: f32| {
        let point = |step: u8| {
            let angle = -TAU * f32::from(step) / 40.0;
            let (sine, cosine) = angle.sin_cos();
            let heart = 0.8 * cosine - 0.3 * (2.0 * angle).cos() - 0.12 * (3.0 * angle).cos() + 0.1;
            let [x, z] = if is_heart {
                [sine.powi(3), heart]
            } else {
                [0.8 * sine * sine.abs(), cosine * cosine.abs()]
            };
            Vec3::new(x, 0.0, z) * scale
        };
        (0..40).map(point).collect()
    };
    builder.glowing(neon, 5.0).loft([0.3, 0.265].map(outline), true);
}

fn column(builder: &mut MeshBuilder) {
    builder.paint(0x120f14, Finish::Lacquer).lathe([0.0; 3], 20, &[[0.24, 0.0], [0.22, HEIGHT]]);
    for z in [0.0, 0.95, HEIGHT - 0.3] {
        builder.within(Affine3A::from_translation(Vec3::Z * z), |builder| {
            builder.paint(GOLD, Finish::Metal).lathe(
                [0.0; 3],
                20,
                &[[0.23, 0.0], [0.3, 0.02], [0.3, 0.09], [0.23, 0.14]],
            );
            builder.glowing(0xffc870, 2.5).lathe([0.0; 3], 20, &[[0.245, 0.17], [0.245, 0.19]]);
        });
    }
    builder.footprint([0.0, 0.0], [0.45, 0.45]);
}
