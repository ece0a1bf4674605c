//! A small car, 3.7 m long, and a box truck of 7 m. The car's body and the truck's cab are the paint.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::builder::{ColoredFinish, Finish, ModelBuilder, PAINT, ROOT};
use super::shape::{Loft, cylinder, ellipsoid, lathe, rounded_box, tube};
use super::{cos_sin, smoothstep};
use crate::Model;

const GLASS: ColoredFinish = (Finish::Gloss, 0x2A_4052);
const CREAM: ColoredFinish = (Finish::Gloss, 0xF3_EEE2);
const CHROME: ColoredFinish = (Finish::Metal, 0xE2_E4E8);
const RUBBER: ColoredFinish = (Finish::Matte, 0x22_2326);
const HEADLAMP: ColoredFinish = (Finish::Lamp, 0xFF_F6DC);
const TAIL_LAMP: ColoredFinish = (Finish::Gloss, 0xC4_1E1A);

pub(super) fn car() -> Model {
    let mut builder = ModelBuilder::new(0x3F_A3B5, 0.25);
    // The hood and the trunk fall away from the cabin.
    let sloped = |point: Vec3| {
        point - Vec3::Z * (0.045 * point.x.max(0.0) + 0.03 * point.x.abs()) * smoothstep(0.5, 0.95, point.z)
    };
    builder.add(PAINT, rounded_box([-1.75, -0.76, 0.22], [1.75, 0.76, 0.98], 0.26, 4).deformed(sloped));
    cabin(&mut builder, [-1.42, 0.78], 0.68, [0.86, 1.44], [0.32, 0.45], &[0.0, 0.48, 1.0]);
    builder.add(CREAM, rounded_box([-1.2, -0.63, 1.39], [0.44, 0.63, 1.52], 0.064, 3));
    for x in [-1.12, 1.12] {
        builder.add_pair(PAINT, arch(0.39, 0.055, 0.07).at(x, 0.75, 0.31));
        builder.add_pair(RUBBER, cylinder([x, 0.6, 0.37], [x, 0.768, 0.37], 0.33, 16));
        let end = 1.78 * x.signum();
        builder.add(CHROME, rounded_box([end - 0.07, -0.72, 0.3], [end + 0.07, 0.72, 0.41], 0.05, 2));
    }
    grille(&mut builder, 1.75, 0.3, [0.47, 0.68]);
    headlamps(&mut builder, vec3(1.7, 0.5, 0.68), 0.125);
    builder.add_pair(TAIL_LAMP, ellipsoid([0.05, 0.06, 0.1], 10).at(-1.73, 0.52, 0.65));
    builder.add(CREAM, rounded_box([-1.77, -0.22, 0.5], [-1.7, 0.22, 0.62], 0.01, 1));
    builder.add_pair(CHROME, rounded_box([-0.25, 0.74, 0.7], [-0.08, 0.785, 0.735], 0.015, 1));
    builder.add_pair(CREAM, ellipsoid([0.05, 0.085, 0.055], 8).at(0.6, 0.74, 1.0));
    wheels(&mut builder, &[-1.12, 1.12], 0.72, 0.31);
    builder.finish()
}

pub(super) fn truck() -> Model {
    let mut builder = ModelBuilder::new(0xD9_4A32, 0.3);
    builder.add(RUBBER, rounded_box([-3.4, -0.75, 0.5], [3.2, 0.75, 1.05], 0.05, 1));
    builder.add(CREAM, rounded_box([-3.5, -1.2, 1.08], [1.2, 1.2, 3.3], 0.1, 2));
    builder.add_pair(PAINT, rounded_box([-3.38, 1.15, 1.5], [1.08, 1.215, 1.85], 0.01, 1));
    builder.add_pair(PAINT, rounded_box([-3.38, 1.15, 1.94], [1.08, 1.215, 2.02], 0.01, 1));
    for y in [0.02, 0.25] {
        builder.add_pair(CHROME, cylinder([-3.51, y, 1.2], [-3.51, y, 3.18], 0.02, 6));
    }
    builder.add_pair(TAIL_LAMP, rounded_box([-3.5, 0.75, 0.85], [-3.38, 1.1, 1.02], 0.03, 1));
    builder.add_pair(CHROME, cylinder([0.0, 0.9, 0.72], [1.1, 0.9, 0.72], 0.26, 14));

    builder.add(PAINT, rounded_box([1.35, -1.1, 0.62], [3.38, 1.1, 1.85], 0.2, 4));
    cabin(&mut builder, [1.42, 3.28], 1.03, [1.7, 2.6], [0.0, 0.26], &[0.0, 0.25, 1.0]);
    builder.add(PAINT, rounded_box([1.35, -1.0, 2.52], [3.15, 1.0, 2.76], 0.11, 3));
    builder.add(CHROME, rounded_box([3.25, -1.12, 0.5], [3.5, 1.12, 0.75], 0.07, 2));
    grille(&mut builder, 3.38, 0.5, [0.9, 1.5]);
    headlamps(&mut builder, vec3(3.35, 0.76, 1.08), 0.16);
    builder.add_pair(RUBBER, rounded_box([2.95, 1.18, 1.85], [3.03, 1.36, 2.3], 0.035, 1));
    builder.add_pair(RUBBER, cylinder([3.0, 1.0, 1.8], [3.0, 1.25, 1.92], 0.02, 6));
    builder.add_pair(CHROME, rounded_box([1.95, 1.08, 1.5], [2.18, 1.13, 1.55], 0.02, 1));
    builder.add_pair(RUBBER, cylinder([2.35, 0.9, 0.55], [2.35, 1.108, 0.55], 0.53, 16));
    builder.add_pair(RUBBER, arch(0.59, 0.05, 0.12).at(2.35, 1.08, 0.48));
    wheels(&mut builder, &[-2.5, -1.42, 2.35], 1.02, 0.48);
    builder.finish()
}

/// Glass between two `ends` and two `heights`. Its top leans in from each end, and pillars stand at
/// these shares of its length.
fn cabin(
    builder: &mut ModelBuilder,
    ends: [f32; 2],
    half_width: f32,
    heights: [f32; 2],
    leans: [f32; 2],
    pillars: &[f32],
) {
    let ([back, front], [sill, roof]) = (ends, heights);
    let tapered = |point: Vec3| {
        let (along, up) = ((point.x - back) / (front - back), (point.z - sill) / (roof - sill));
        vec3(point.x + up * (leans[0] - along * (leans[0] + leans[1])), point.y * (1.0 - 0.12 * up), point.z)
    };
    builder.add(
        GLASS,
        rounded_box([back, -half_width, sill - 0.05], [front, half_width, roof + 0.03], 0.08, 2)
            .deformed(tapered),
    );
    for share in pillars {
        let x = back + 0.045 + share * (front - back - 0.09);
        builder.add_pair(
            PAINT,
            cylinder([x, half_width - 0.03, sill - 0.1], [x, half_width - 0.03, roof], 0.055, 8)
                .deformed(tapered),
        );
    }
}

/// Half a ring, over an axle at the origin.
fn arch(radius: f32, thickness: f32, half_width: f32) -> Loft {
    let knots = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(|step| radius * cos_sin(step / 12.0));
    tube(&knots.map(|knot| [knot.x, 0.0, knot.y, half_width, thickness]), 8, 2)
}

fn grille(builder: &mut ModelBuilder, x: f32, half_width: f32, [low, high]: [f32; 2]) {
    builder.add(RUBBER, rounded_box([x - 0.1, -half_width, low], [x + 0.015, half_width, high], 0.04, 2));
    for z in [0.25, 0.5, 0.75].map(|share| low + share * (high - low)) {
        builder.add(
            CHROME,
            cylinder(
                [x + 0.015, 0.02 - half_width, z],
                [x + 0.015, half_width - 0.02, z],
                0.05 * half_width,
                6,
            ),
        );
    }
}

fn headlamps(builder: &mut ModelBuilder, at: Vec3, radius: f32) {
    builder.add_pair(CHROME, cylinder(at - 0.2 * Vec3::X, at + 0.06 * Vec3::X, radius, 14));
    builder
        .add_pair(HEADLAMP, ellipsoid([0.05, 0.85 * radius, 0.85 * radius], 12).at(at.x + 0.06, at.y, at.z));
}

/// Adds a pair of wheels on each axle, and the clips `drive`, which turns them, and `park`.
fn wheels(builder: &mut ModelBuilder, axles: &[f32], y: f32, radius: f32) {
    let tire = [[0.0, -0.3], [0.85, -0.33], [1.0, -0.2], [1.0, 0.2], [0.86, 0.34], [0.62, 0.3], [0.0, 0.2]];
    let rim = [[0.0, 0.0], [0.63, 0.2], [0.62, 0.33], [0.52, 0.3], [0.0, 0.3]];
    let mut joints = Vec::new();
    for x in axles {
        joints.push(builder.joint("axle", ROOT, vec3(*x, 0.0, radius)));
        let mut add = |colored_finish, shape: Loft| {
            builder.add_pair(
                colored_finish,
                shape.scaled([radius; 3]).rotated([-90.0, 0.0, 0.0]).at(*x, y, radius),
            )
        };
        add(RUBBER, lathe(&tire, 20));
        add(CREAM, lathe(&rim, 20));
        add(CHROME, ellipsoid([0.27, 0.27, 0.12], 10).at(0.0, 0.0, 0.3));
        for hole in [0.0, 0.2, 0.4, 0.6, 0.8].map(|turns| 0.4 * cos_sin(turns)) {
            add(RUBBER, lathe(&[[0.0, 0.2], [0.075, 0.31], [0.0, 0.315]], 6).at(hole.x, hole.y, 0.0));
        }
    }
    builder.clip("drive", 0.5, Some(TAU * radius), |phase, nodes| {
        joints.iter().for_each(|axle| nodes[*axle].rotation = Quat::from_rotation_y(TAU * phase));
    });
    builder.clip("park", 1.0, None, |_, _| {});
}
