//! A brig under sail, with a hull of 24 m that floats 2 m deep. The band round the hull and the pennants
//! are the paint.

use glam::{Quat, Vec3, vec3};

use super::builder::{ColoredFinish, Finish, ModelBuilder, PAINT, ROOT, mix};
use super::shape::{Loft, cylinder, ellipsoid, rounded_box, sheet, tube};
use super::{cos_sin, smoothstep};
use crate::Model;

const SPAR: ColoredFinish = (Finish::Matte, 0x8A_5A32);
const ROPE: ColoredFinish = (Finish::Matte, 0x3A_2E24);
const CANVAS: ColoredFinish = (Finish::Matte, 0xF5_EDD8);
const GILT: ColoredFinish = (Finish::Matte, 0xE8_BC58);

pub(super) fn model() -> Model {
    let mut builder = ModelBuilder::new(0x1F_4E79, 0.5);
    let hull_joint = builder.joint("hull", ROOT, Vec3::Z * 2.0);
    hull(&mut builder);
    deckhouse(&mut builder);
    let (fore, main) = (mast(&mut builder, 0.68, 20.0), mast(&mut builder, 0.38, 23.0));

    let (stem, bowsprit) = (hull_point(0.95, 1.0).with_y(0.0), vec3(17.0, 0.0, 7.4));
    builder.add(SPAR, cylinder(stem - 0.4 * Vec3::Z, bowsprit, 0.16, 8));
    for (from, to) in [(bowsprit, fore), (fore, main), (main, hull_point(0.0, 1.0).with_y(0.0))] {
        builder.add(ROPE, cylinder(from, to, 0.035, 4));
    }
    let jib =
        [bowsprit.lerp(fore, 0.05), vec3(9.0, 0.0, 7.0), bowsprit.lerp(fore, 0.8), bowsprit.lerp(fore, 0.81)];
    let spanker = [[-3.1, 7.8], [-11.5, 8.2], [-3.1, 13.0], [-8.0, 15.0]].map(|[x, z]| vec3(x, 0.0, z));
    for corners in [jib, spanker] {
        builder.add(CANVAS, sail(corners, Vec3::Y * 0.8));
    }
    builder.add(SPAR, cylinder(spanker[0], spanker[1], 0.1, 6));
    builder.add(SPAR, cylinder(spanker[2], spanker[3], 0.08, 6));

    builder.clip("sail", 8.0, None, |phase, nodes| {
        let (roll, pitch) = (0.04 * cos_sin(phase).y, 0.015 * cos_sin(2.0 * phase).y);
        nodes[hull_joint].rotation = Quat::from_rotation_x(roll) * Quat::from_rotation_y(pitch);
    });
    builder.finish()
}

/// The port side, `along` from the stern to the bow and `up` from the keel to the rail, both from 0 to 1.
fn hull_point(along: f32, up: f32) -> Vec3 {
    let (fore, aft) = (((along - 0.5) / 0.5).max(0.0), ((0.5 - along) / 0.5).max(0.0));
    let beam = 3.3 * (1.0 - 0.98 * fore * fore * fore - 0.35 * aft * aft);
    let rail = 4.4 + 1.3 * fore * fore + 1.1 * aft * aft;
    let fullness = (up * (2.0 - up)).sqrt();
    let rake = (1.0 - up) * (1.0 - up) * (2.0 * aft * aft - 4.0 * fore * fore);
    vec3(24.0 * (along - 0.5) + rake, 0.05 + beam * fullness, rail * up)
}

/// A solid along the hull, from the port half of its section at each place.
fn lengthwise(section: impl Fn(f32) -> Vec<Vec3>) -> Loft {
    let ring = |station: u8| {
        let port = section(f32::from(station) / 20.0);
        port.iter().copied().chain(port.iter().rev().map(|point| point.with_y(-point.y))).collect()
    };
    // The transom's ring comes twice, to give it an edge.
    Loft([0].into_iter().chain(0..=20).map(ring).collect()).capped()
}

fn hull(builder: &mut ModelBuilder) {
    const DECK: f32 = 0.84;
    let bottom =
        lengthwise(|along| [0.0, 0.03, 0.1, 0.22, 0.38, 0.56, 0.72].map(|up| hull_point(along, up)).into());
    builder
        .add_shaded(Finish::Planks, bottom, |point| mix(0x6A_3A28, 0xA8_6E3C, smoothstep(1.6, 2.4, point.z)));
    let inboard = |along: f32, up: f32| hull_point(along, up) * vec3(0.99, 0.93, 1.0);
    let bulwark = |along| {
        let outside = [0.72, 0.72, 0.86, 1.0, 1.0].map(|up| hull_point(along, up));
        outside.into_iter().chain([1.0, 1.0, 0.8, 0.8].map(|up| inboard(along, up))).collect()
    };
    builder.add(PAINT, lengthwise(bulwark));
    builder.add(
        (Finish::Planks, 0xE2_BE88),
        lengthwise(|along| [0.78, DECK, DECK].map(|up| inboard(along, up)).into()),
    );
    for (up, radius) in [(0.72, 0.1), (1.0, 0.15)] {
        let strake: Vec<_> = (0..=10).map(|station| hull_point(station as f32 / 10.0, up)).collect();
        builder.add_pair(
            GILT,
            tube(&strake.iter().map(|it| [it.x, it.y, it.z, radius, radius]).collect::<Vec<_>>(), 6, 2),
        );
        builder.add(GILT, cylinder(strake[0], strake[0].with_y(-strake[0].y), radius, 6));
    }
    for port in [0.22, 0.32, 0.42, 0.52, 0.62, 0.72].map(|along| hull_point(along, 0.86)) {
        builder.add_pair(GILT, cylinder(port - 0.1 * Vec3::Y, port + 0.05 * Vec3::Y, 0.27, 10));
        builder.add_pair(ROPE, cylinder(port, port + 0.07 * Vec3::Y, 0.19, 10));
    }
    builder.add(SPAR, rounded_box([-12.2, -0.12, 0.1], [-10.2, 0.12, 3.0], 0.1, 1));
}

fn deckhouse(builder: &mut ModelBuilder) {
    builder.add(CANVAS, rounded_box([-12.05, -1.9, 4.0], [-7.2, 1.9, 6.5], 0.1, 1));
    builder.add(SPAR, rounded_box([-12.3, -2.15, 6.4], [-6.9, 2.15, 6.7], 0.12, 2));
    let lamp = (Finish::Lamp, 0xFF_D890);
    for offset in [-1.15, 0.0, 1.15] {
        builder.add_pair(
            lamp,
            rounded_box([-0.35, 1.85, 5.5], [0.35, 1.94, 6.15], 0.04, 1).at(-9.6 + 1.2 * offset, 0.0, 0.0),
        );
        builder
            .add(lamp, rounded_box([-12.1, -0.35, 5.7], [-12.0, 0.35, 6.25], 0.04, 1).at(0.0, offset, 0.0));
    }
    builder.add(SPAR, rounded_box([-7.3, -0.45, 4.0], [-7.14, 0.45, 5.9], 0.05, 1));
    builder.add(SPAR, rounded_box([-0.8, -1.0, 3.6], [2.0, 1.0, 4.2], 0.1, 1));
    builder.add_pair(
        SPAR,
        ellipsoid([0.4, 0.4, 0.65], 8).deformed(|point| point.with_z(point.z.min(0.45))).at(7.0, 1.2, 4.4),
    );
}

/// A mast with three square sails, `along` the hull. Returns where its stays meet.
fn mast(builder: &mut ModelBuilder, along: f32, height: f32) -> Vec3 {
    let x = hull_point(along, 1.0).x;
    builder.add(SPAR, tube(&[[x, 0.0, 3.5, 0.28, 0.28], [x, 0.0, height, 0.1, 0.1]], 8, 1));
    let level = |share: f32| vec3(x, 0.0, 6.4 + share * (height - 7.6));
    // The yards are braced round to the wind.
    let yard = |share: f32| {
        [1.0, -1.0]
            .map(|side| level(share) + 0.35 * Vec3::X + vec3(-0.4, 0.92, 0.0) * side * (5.4 - 3.0 * share))
    };
    for (foot, head) in [(0.0, 0.38), (0.41, 0.73), (0.76, 0.98)] {
        let ([a, b], [c, d]) = (yard(foot), yard(head));
        builder.add(CANVAS, sail([a, b, c, d], vec3(0.92, 0.4, 0.0) * 4.0 * (head - foot)));
        builder.add(SPAR, cylinder(c.lerp(d, -0.05), c.lerp(d, 1.05), 0.1, 6));
    }
    builder.add(SPAR, cylinder(level(0.4), level(0.415), 0.75, 10));
    for aft in [0.02, 0.055, 0.09] {
        builder.add_pair(ROPE, cylinder(hull_point(along - aft, 1.0), level(0.74), 0.03, 4));
    }
    let pennant = |u: f32, v: f32| {
        vec3(x + 3.2 * u, u * (1.2 + 0.3 * cos_sin(1.5 * u).y), height - 0.45 + (v - 0.5) * (0.85 - 0.8 * u))
    };
    builder.add(PAINT, sheet([10, 1], 0.02 * Vec3::Y, pennant));
    level(1.0)
}

/// A sail between the two corners of its foot and those of its head, blown out by `belly`.
fn sail([a, b, c, d]: [Vec3; 4], belly: Vec3) -> Loft {
    sheet([8, 6], 0.02 * belly.normalize(), |u, v| {
        let (across, up) = (cos_sin(u / 2.0).y, cos_sin(0.08 + 0.42 * v).y);
        a.lerp(b, u).lerp(c.lerp(d, u), v)
            + belly * up * (0.3 + 0.7 * across) * smoothstep(-0.3, 0.3, v + across)
    })
}
