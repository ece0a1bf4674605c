//! A round stone tower, 22 m to the tip of its flagpole. The roof and the flag are the paint.

use glam::{Quat, Vec3, vec3};

use super::builder::{ColoredFinish, Finish, ModelBuilder, PAINT, ROOT, mix};
use super::cos_sin;
use super::shape::{Loft, cylinder, ellipsoid, lathe, rounded_box, sheet};
use crate::Model;

const MASONRY: ColoredFinish = (Finish::Stone, 0xE4_D8C2);
const DRESSED: ColoredFinish = (Finish::Matte, 0xC9_BFAC);
const IRON: ColoredFinish = (Finish::Matte, 0x2A_2826);

pub(super) fn model() -> Model {
    let mut builder = ModelBuilder::new(0xB5_4432, 0.6);
    let shaft = [[0.0, 0.0], [3.2, 0.0], [3.2, 0.0], [2.85, 1.5], [2.72, 3.0], [2.6, 11.0], [0.0, 11.0]];
    let weathered = |point: Vec3| mix(0xA8_AC8C, MASONRY.1, super::smoothstep(0.0, 3.0, point.z));
    builder.add_shaded(Finish::Stone, lathe(&shaft, 32), weathered);
    battlements(&mut builder);
    builder.add(MASONRY, lathe(&[[0.0, 11.0], [1.95, 11.0], [1.95, 11.0], [1.95, 15.0], [0.0, 15.0]], 32));
    roof(&mut builder);

    builder.add(DRESSED, archway(1.0, 2.9, 3.22));
    builder.add((Finish::Matte, 0x6E_4526), archway(0.75, 2.65, 3.26));
    for z in [0.8, 1.7] {
        builder.add(IRON, rounded_box([3.2, -0.75, z], [3.29, 0.75, z + 0.1], 0.02, 1));
    }
    builder.add(DRESSED, rounded_box([2.8, -1.3, 0.0], [4.0, 1.3, 0.22], 0.05, 1));
    for (degrees, z) in [(0.0, 7.4), (70.0, 4.4), (140.0, 7.4), (180.0, 3.4), (220.0, 7.4), (290.0, 4.4)] {
        window(&mut builder, 2.78, degrees, z);
    }
    for degrees in [45.0, 135.0, 225.0, 315.0] {
        window(&mut builder, 2.0, degrees, 13.1);
    }
    flag(&mut builder);
    builder.finish()
}

fn battlements(builder: &mut ModelBuilder) {
    let wall = [[2.5, 10.7], [3.3, 10.7], [3.3, 12.0], [2.9, 12.0], [2.9, 11.2], [1.0, 11.2]];
    builder.add(MASONRY, lathe(&wall.map(|corner| [corner; 2]).concat(), 32));
    for step in 0..24_u8 {
        let round = [0.0, 0.0, 15.0 * f32::from(step)];
        let sloped = |point: Vec3| point - Vec3::X * (point.x - 2.4) * (10.75 - point.z) * 0.75;
        builder.add(
            DRESSED,
            rounded_box([2.4, -0.17, 9.85], [3.25, 0.17, 10.75], 0.04, 1).deformed(sloped).rotated(round),
        );
        if step % 2 == 0 {
            builder.add(DRESSED, rounded_box([2.84, -0.5, 11.95], [3.33, 0.5, 12.7], 0.06, 1).rotated(round));
        }
    }
}

/// Courses of tiles that overlap, flaring toward the eaves.
fn roof(builder: &mut ModelBuilder) {
    const COURSES: u8 = 9;
    let edge = |course: u8, lip: f32| {
        let left = 1.0 - f32::from(course) / f32::from(COURSES);
        [0.04 + 1.6 * left + 0.9 * left * left + lip, 19.8 - 5.0 * left]
    };
    let courses = (0..COURSES)
        .flat_map(|course| [edge(course, 0.09), edge(course + 1, 0.0)])
        .flat_map(|corner| [corner; 2]);
    builder.add(PAINT, lathe(&[[0.0, 14.8]].into_iter().chain(courses).collect::<Vec<_>>(), 32));
}

/// A slab with a round top, facing +x with its face at `x`.
fn archway(half_width: f32, height: f32, x: f32) -> Loft {
    let top = (0..=8_u8)
        .map(|step| half_width * cos_sin(f32::from(step) / 16.0) + glam::Vec2::Y * (height - half_width));
    let outline: Vec<_> =
        top.chain([-1.0, -1.0, 1.0, 1.0].map(|side| glam::vec2(side * half_width, 0.0))).collect();
    Loft([x - 0.9, x, x].map(|x| outline.iter().map(|point| vec3(x, point.x, point.y)).collect()).into())
        .capped()
}

fn window(builder: &mut ModelBuilder, radius: f32, degrees: f32, z: f32) {
    let mut add = |colored_finish, shape: Loft| {
        builder.add(colored_finish, shape.at(0.0, 0.0, z).rotated([0.0, 0.0, degrees]))
    };
    add(DRESSED, archway(0.48, 1.45, radius));
    add((Finish::Lamp, 0xC8_9040), archway(0.3, 1.12, radius + 0.02).at(0.0, 0.0, 0.15));
    add(IRON, cylinder([radius + 0.02, 0.0, 0.15], [radius + 0.02, 0.0, 1.27], 0.03, 4));
    add(IRON, cylinder([radius + 0.02, -0.3, 0.8], [radius + 0.02, 0.3, 0.8], 0.03, 4));
}

/// A wave runs down a chain of joints.
fn flag(builder: &mut ModelBuilder) {
    const LINK: f32 = 0.5;
    builder.add(IRON, cylinder([0.0, 0.0, 19.5], [0.0, 0.0, 21.8], 0.05, 6));
    builder.add((Finish::Matte, 0xE8_BC58), ellipsoid([0.13; 3], 8).at(0.0, 0.0, 21.87));
    let mut parent = ROOT;
    let links = [0.0, 1.0, 2.0, 3.0, 4.0].map(|link| {
        parent = builder.joint("flag", parent, vec3(0.0, LINK * link, 21.2));
        parent
    });
    builder.bind(move |point| {
        let along = (point.y / LINK - 0.5).clamp(0.0, 3.99);
        (links[along as usize], links[along as usize + 1], along.fract())
    });
    builder.add(
        PAINT,
        sheet([10, 1], 0.015 * Vec3::X, |u, v| vec3(0.0, 2.5 * u, 21.2 + (v - 0.5) * (1.0 - 0.9 * u))),
    );
    builder.clip("wave", 1.5, None, |phase, nodes| {
        for (link, lag) in links.into_iter().zip([0.0, 0.22, 0.44, 0.66, 0.88]) {
            nodes[link].rotation = Quat::from_rotation_z((0.2 + 0.5 * lag) * cos_sin(phase - lag).y);
        }
    });
}
