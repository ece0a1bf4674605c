//! The quiet room: paneling, books, a fire and tall windows.

use glam::{Affine3A, Vec3};

use super::mesh_builder::{Finish, MeshBuilder};
use super::room::{self, HEIGHT, REACH};
use super::table::FLOOR;

const OAK: u32 = 0x53301a;
const BRASS: u32 = 0xc9a050;
const LAMPLIGHT: u32 = 0xffc27a;
const BINDINGS: [u32; 8] = [0x7a1f1a, 0x1f3d2c, 0x1d2c4d, 0x8a5a24, 0x3a2317, 0xb79f72, 0x57182b, 0x27474f];

pub fn furnish(builder: &mut MeshBuilder) {
    builder.paint(0xffffff, Finish::Rug).panel([0.0, 0.0, FLOOR + 0.006], Vec3::X * 1.75, Vec3::Y * 2.45);
    room::shell(builder, [(0x7a4b28, Finish::Planks), (0x27443f, Finish::Wallpaper)], |builder, wall| {
        match wall {
            0 => fireplace(builder),
            2 => cue_rack(builder),
            _ => sideboard(builder),
        }
        for side in [-1.0, 1.0] {
            match wall {
                0 | 2 => builder.at([2.35 * side, 0.0, 0.0], 0.0, |builder| {
                    bookcase(builder, u32::from(wall) + u32::from(side > 0.0))
                }),
                _ => builder.at([2.1 * side, 0.0, 0.0], 0.0, window),
            }
            if wall == 0 {
                builder.at([1.55 * side, -1.0, 0.0], -28.0 * side, armchair);
            }
            if wall % 2 == 0 {
                builder.at([1.08 * side, 0.0, 1.6], 0.0, sconce);
            }
        }
        paneling(builder);
    });
}

fn paneling(builder: &mut MeshBuilder) {
    let width = 2.0 * REACH;
    builder.paint(OAK, Finish::Wood);
    for panel in 0..13_u8 {
        builder.block([0.6 * (f32::from(panel) - 6.0), -0.02, 0.22], [0.46, 0.05, 0.56], 0.02);
    }
    builder.slab([0.0, 0.0, 0.0], [width, 0.08, 0.14]).slab([0.0, 0.0, 0.86], [width, 0.1, 0.05]);
    builder.slab([0.0, 0.0, HEIGHT - 0.16], [width, 0.2, 0.16]).sheet([0.0, -0.02, 0.45], [width, 0.9]);
}

fn bookcase(builder: &mut MeshBuilder, seed: u32) {
    let mut state = 2_654_435_761_u32.wrapping_mul(seed + 1);
    let mut random = move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / 16_777_216.0
    };
    for shelf in (0..6_u8).map(|shelf| 0.14 + 0.38 * f32::from(shelf)) {
        let mut x = -0.94;
        while x < 0.82 {
            // A set of volumes in one binding.
            let (width, height) = (0.03 + 0.03 * random(), 0.2 + 0.11 * random());
            let (binding, front) = (BINDINGS[(8.0 * random()) as usize], -0.29 + 0.04 * random());
            for _ in 0..(1.0 + 5.0 * random()).min((0.95 - x) / width) as u8 {
                let middle = x + width / 2.0;
                builder
                    .paint(binding, Finish::Satin)
                    .slab([middle, front + 0.09, shelf], [0.9 * width, 0.18, height]);
                builder
                    .paint(0xb8924a, Finish::Satin)
                    .sheet([middle, front - 0.002, shelf + 0.75 * height], [0.7 * width, 0.02]);
                x += width;
            }
            x += if random() < 0.15 { 0.12 } else { 0.0 };
        }
        builder.paint(OAK, Finish::Wood).slab([0.0, -0.17, shelf - 0.035], [1.96, 0.3, 0.035]);
    }
    for x in [-1.0, 1.0] {
        builder.slab([x, -0.17, 0.0], [0.08, 0.34, 2.42]);
    }
    builder.slab([0.0, -0.17, 0.0], [2.0, 0.32, 0.11]).block([0.0, -0.18, 2.4], [2.2, 0.42, 0.12], 0.03);
    builder.paint(0x140c07, Finish::Matte).sheet([0.0, -0.06, 1.2], [2.0, 2.4]);
    builder.footprint([0.0, -0.17], [2.0, 0.34]);
}

fn fireplace(builder: &mut MeshBuilder) {
    builder.paint(0xa39a8a, Finish::Satin);
    for x in [-0.62, 0.62] {
        builder.block([x, -0.15, 0.0], [0.26, 0.3, 0.9], 0.02);
    }
    builder.block([0.0, -0.15, 0.82], [1.5, 0.3, 0.26], 0.02).block(
        [0.0, -0.18, 1.08],
        [1.72, 0.42, 0.06],
        0.02,
    );
    builder.paint(0x2a2623, Finish::Satin).block([0.0, -0.35, 0.0], [1.7, 0.7, 0.05], 0.015);
    builder.paint(0xffffff, Finish::Fire).sheet([0.0, -0.07, 0.44], [1.0, 0.8]);
    builder.paint(0x1a100a, Finish::Matte).block([0.0, -0.17, 0.07], [0.62, 0.1, 0.1], 0.045);
    builder.point_light([0.0, -0.6, 0.4], 0xff8a38, 0.55);
    builder.at([0.0, 0.0, 1.82], 0.0, |builder| painting(builder, [1.2, 0.85]));
}

fn painting(builder: &mut MeshBuilder, [width, height]: [f32; 2]) {
    builder.paint(0xffffff, Finish::Painting).sheet([0.0, -0.045, 0.0], [width, height]);
    builder.paint(BRASS, Finish::Metal).block(
        [0.0, 0.0, -height / 2.0 - 0.07],
        [width + 0.14, 0.08, height + 0.14],
        0.03,
    );
}

fn sconce(builder: &mut MeshBuilder) {
    builder.paint(BRASS, Finish::Metal).block([0.0, -0.07, -0.14], [0.03, 0.16, 0.03], 0.012);
    builder.lathe([0.0, -0.14, -0.14], 8, &[[0.012, 0.0], [0.012, 0.1]]);
    builder.glowing(LAMPLIGHT, 2.2).lathe(
        [0.0, -0.14, -0.05],
        16,
        &[[0.0, 0.0], [0.09, 0.0], [0.09, 0.0], [0.055, 0.15], [0.0, 0.15]],
    );
    builder.point_light([0.0, -0.45, 0.05], LAMPLIGHT, 0.6);
}

fn window(builder: &mut MeshBuilder) {
    builder.paint(0xffffff, Finish::Window).sheet([0.0, -0.03, 1.85], [1.2, 1.9]);
    builder.paint(0x2b1a0e, Finish::Satin);
    for step in 0..4_u8 {
        builder.slab([0.4 * f32::from(step) - 0.6, -0.04, 0.9], [0.03, 0.04, 1.9]);
        builder.slab([0.0, -0.04, 1.37 + 0.47 * f32::from(step)], [1.2, 0.04, 0.03]);
    }
    for side in [-0.74, 0.74] {
        let fold = |step: u8, z| {
            Vec3::new(side + 0.02 * (f32::from(step) - 12.0), -0.15 + 0.04 * (1.3 * f32::from(step)).sin(), z)
        };
        builder
            .paint(0x6b1519, Finish::Matte)
            .loft([0.03, 2.9].map(|z| (0..25).map(|step| fold(step, z)).collect()), false);
    }
    builder.paint(BRASS, Finish::Metal).block([0.0, -0.15, 2.88], [2.1, 0.035, 0.035], 0.016);
}

fn sideboard(builder: &mut MeshBuilder) {
    builder.paint(0x40200f, Finish::Wood).block([0.0, -0.28, 0.06], [1.6, 0.44, 0.7], 0.015);
    builder.block([0.0, -0.28, 0.76], [1.7, 0.5, 0.04], 0.015);
    for x in [-0.52, 0.0, 0.52] {
        builder.paint(0x542c15, Finish::Wood).block([x, -0.5, 0.14], [0.45, 0.03, 0.55], 0.012);
        builder.paint(BRASS, Finish::Metal).sphere([x, -0.53, 0.5], 0.016, 8);
    }
    let vase = [[0.07, 0.0], [0.045, 0.03], [0.1, 0.14], [0.085, 0.22], [0.02, 0.3], [0.012, 0.4]];
    builder.paint(0x27516b, Finish::Lacquer).lathe([0.5, -0.28, 0.8], 16, &vase);
    builder.glowing(LAMPLIGHT, 1.8).lathe(
        [0.5, -0.28, 1.16],
        20,
        &[[0.0, 0.0], [0.2, 0.0], [0.2, 0.0], [0.12, 0.24], [0.0, 0.24]],
    );
    builder.point_light([0.45, -0.7, 1.25], LAMPLIGHT, 0.9);
    builder.footprint([0.0, -0.28], [1.6, 0.44]);
    builder.at([-0.15, 0.0, 1.75], 0.0, |builder| painting(builder, [0.8, 0.6]));
}

fn cue_rack(builder: &mut MeshBuilder) {
    builder.paint(OAK, Finish::Wood).block([0.0, -0.09, 0.3], [1.0, 0.14, 0.05], 0.015);
    builder.block([0.0, -0.05, 1.4], [1.0, 0.08, 0.06], 0.015);
    for step in 0..6_u8 {
        builder.at([0.16 * f32::from(step) - 0.4, -0.11, 1.8], 0.0, super::table::cue);
    }
}

fn armchair(builder: &mut MeshBuilder) {
    builder.paint(0x6a2314, Finish::Satin).block([0.0, 0.0, 0.1], [0.76, 0.74, 0.22], 0.04);
    builder.block([0.0, -0.05, 0.3], [0.56, 0.68, 0.15], 0.06);
    for x in [-0.36, 0.36] {
        builder.block([x, -0.02, 0.1], [0.18, 0.76, 0.54], 0.08);
    }
    let leaning = Affine3A::from_translation(Vec3::new(0.0, 0.27, 0.25)) * Affine3A::from_rotation_x(-0.18);
    builder.within(leaning, |builder| _ = builder.block([0.0; 3], [0.74, 0.2, 0.78], 0.09));
    for [x, y] in [[-0.35, -0.32], [0.35, -0.32], [-0.35, 0.3], [0.35, 0.3]] {
        builder.paint(0x1c0f08, Finish::Satin).lathe([x, y, 0.0], 8, &[[0.02, 0.0], [0.035, 0.12]]);
    }
    builder.footprint([0.0, 0.0], [0.9, 0.5]);
}
