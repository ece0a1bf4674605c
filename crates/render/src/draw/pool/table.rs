//! The table and the cue. Lengths are meters from the middle of the cloth.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use teem_billiards::tabletop::TableShape;

use super::mesh_builder::{Finish, MeshBuilder, ring};

pub const FLOOR: f32 = -0.78;
/// The distance from a cushion's nose to the outside of the rail.
pub const RAIL_WIDTH: f32 = 0.175;
const RAIL_TOP: f32 = 0.043;
/// The radius of the table's corners.
const CORNER: f32 = 0.11;
/// The bed and the rails are cut away this far beyond a hole, and its lining covers the edge.
pub const LIP: f32 = 0.003;
const ROSEWOOD: u32 = 0x63290f;
const BRASS: u32 = 0xd9ae62;

/// The bed, and the wood round it. The shader cuts the holes.
pub fn top(builder: &mut MeshBuilder, cut: &TableShape) {
    let wood = cut.size / 2.0 + cut.cushion_depth;
    builder.paint(0xffffff, Finish::Bed).panel(Vec3::ZERO, Vec3::X * wood.x, Vec3::Y * wood.y);
    let edge = |inset: f32, z| ring(cut.size / 2.0 + RAIL_WIDTH - CORNER, CORNER - inset, z, 10);
    let molding =
        [[0.004, -0.012], [0.0, -0.004], [0.0, 0.022], [0.003, 0.034], [0.01, 0.041], [0.02, RAIL_TOP]];
    let inner = [RAIL_TOP, RAIL_TOP, 0.0].map(|z| ring(wood, 0.0, z, 10));
    builder
        .paint(ROSEWOOD, Finish::Rail)
        .loft(molding.map(|[inset, z]| edge(inset, z)).into_iter().chain(inner), true);
}

/// Everything but the top: cushions, pockets, sights, apron and legs.
pub fn body(builder: &mut MeshBuilder, cut: &TableShape) {
    let half = cut.size / 2.0;
    for nose in &cut.noses {
        cushion(builder, cut, nose);
    }
    for (center, radius) in cut.holes {
        pocket(builder, center - half, radius, half + cut.cushion_depth);
    }
    sights(builder, half, cut.cushion_depth);

    let edge = |[inset, z]: [f32; 2]| ring(half + RAIL_WIDTH - CORNER, CORNER - inset, z, 10);
    builder
        .paint(BRASS, Finish::Metal)
        .loft([[0.008, -0.02], [0.003, -0.016], [0.004, -0.012]].map(edge), true);
    let apron =
        [[0.11, -0.25], [0.03, -0.25], [0.018, -0.238], [0.018, -0.22], [0.024, -0.21], [0.008, -0.02]];
    builder.paint(0x4d1f0c, Finish::Rail).loft(apron.map(edge), true);
    let leg = [
        [0.085, 0.0],
        [0.095, 0.02],
        [0.085, 0.05],
        [0.055, 0.07],
        [0.06, 0.1],
        [0.075, 0.2],
        [0.115, 0.33],
        [0.12, 0.38],
        [0.1, 0.43],
        [0.07, 0.45],
        [0.105, 0.48],
        [0.11, 0.54],
    ];
    for corner in ring(half - Vec2::new(0.06, 0.17), 0.0, FLOOR, 1).into_iter().step_by(2) {
        builder.paint(0x4d1f0c, Finish::Wood).lathe(corner.into(), 20, &leg);
        builder.footprint(corner.truncate().into(), [0.1, 0.1]);
    }
}

/// A cushion, whose nose overhangs its foot and whose top rises a little to the wood.
fn cushion(builder: &mut MeshBuilder, cut: &TableShape, nose: &[[Vec2; 2]]) {
    let (half, height) = (cut.size / 2.0, cut.nose_height);
    let rail = nose[nose.len() / 2];
    let row = |[back, z]: [f32; 2]| {
        // A facing stands upright, so the setback fades round a jaw.
        let point = |[point, normal]: &[Vec2; 2]| {
            let room = cut.cushion_depth + (*point - rail[0]).dot(rail[1]);
            let rise = if z > height { (RAIL_TOP - z) * (1.0 - room / cut.cushion_depth) } else { 0.0 };
            let facing = if back < cut.cushion_depth { *normal * back.min(0.002) } else { Vec2::ZERO };
            (*point - half - facing - rail[1] * back * (room / cut.cushion_depth)).extend(z + rise)
        };
        nose.iter().map(point).collect()
    };
    let profile = [
        [0.02, 0.0],
        [0.0012, height - 0.003],
        [0.0, height],
        [0.002, height + 0.0025],
        [cut.cushion_depth, RAIL_TOP],
    ];
    builder.paint(0xffffff, Finish::Cushion).loft(profile.map(row), false);
}

/// A leather cup, with a rim where it cuts into the wood. `wood` is half the size within the rails.
fn pocket(builder: &mut MeshBuilder, center: Vec2, radius: f32, wood: Vec2) {
    const STEPS: usize = 40;
    let base = center.extend(0.0).into();
    builder.paint(0xffffff, Finish::Cushion).lathe(
        base,
        STEPS,
        &[[radius + 2.0 * LIP, 0.0002], [radius + 0.001, -0.0005], [radius, -0.005], [radius, -0.016]],
    );
    builder.paint(0x33200f, Finish::Lining).lathe(
        base,
        STEPS,
        &[[radius, -0.016], [radius, -0.13], [0.7 * radius, -0.19], [0.0, -0.2]],
    );

    let outward = (center - center.clamp(0.1 - wood, wood - 0.1)).normalize();
    let is_in_wood = |turn: &f32| {
        (center + Vec2::from_angle(*turn).rotate(outward) * radius).abs().cmpgt(wood - 0.002).any()
    };
    let reach =
        (0..360).map(|step| TAU * step as f32 / 720.0).take_while(is_in_wood).last().unwrap_or_default();
    let arc = |[out, z]: [f32; 2]| {
        let point = |step: usize| {
            let heading = Vec2::from_angle(reach * (2.0 * step as f32 / STEPS as f32 - 1.0)).rotate(outward);
            (center + heading * (radius + out)).extend(z)
        };
        (0..=STEPS).map(point).collect()
    };
    let top = RAIL_TOP + 0.003;
    builder
        .paint(BRASS, Finish::Metal)
        .loft([[0.017, RAIL_TOP - 0.002], [0.0155, top - 0.001], [0.012, top - 0.001]].map(arc), false);
    let rim = [[0.012, top - 0.002], [0.009, top], [0.003, top], [-0.0005, top - 0.004], [-0.0005, -0.02]];
    builder.paint(0x24160c, Finish::Lining).loft(rim.map(arc), false);
}

/// Diamonds of pearl, which cut the bed into eighths and quarters.
fn sights(builder: &mut MeshBuilder, half: Vec2, cushion_depth: f32) {
    builder.paint(0xf2ecdc, Finish::Lacquer);
    for (degrees, length, distance) in
        [(0.0, half.x, half.y), (90.0, half.y, half.x), (180.0, half.x, half.y), (270.0, half.y, half.x)]
    {
        let count: i8 = if length > distance { 4 } else { 2 };
        builder.at([0.0; 3], degrees, |builder| {
            for step in (1 - count..count).filter(|step| *step != 0 || count == 2) {
                let x = length * f32::from(step) / f32::from(count);
                let center = [x, distance + cushion_depth + 0.043, RAIL_TOP + 0.0002];
                builder.panel(center, Vec3::new(0.0035, -0.006, 0.0), Vec3::new(0.0035, 0.006, 0.0));
            }
        });
    }
}

/// The cue, with its tip at the origin and its butt toward -z.
pub fn cue(builder: &mut MeshBuilder) {
    // Each part's distance from the tip at its far end, its radius there, and its look.
    let parts = [
        (0.003, 0.0062, 0x3f77b5, Finish::Matte),
        (0.007, 0.0064, 0x2a2018, Finish::Matte),
        (0.026, 0.0065, 0xf5f2e8, Finish::Lacquer),
        (0.72, 0.0105, 0xdfbf8a, Finish::Lacquer),
        (0.745, 0.0108, 0xd8d8dc, Finish::Metal),
        (1.0, 0.0125, 0x6e1a10, Finish::Lacquer),
        (1.012, 0.0127, BRASS, Finish::Metal),
        (1.3, 0.014, 0x17171a, Finish::Satin),
        (1.312, 0.0142, BRASS, Finish::Metal),
        (1.43, 0.0148, 0x6e1a10, Finish::Lacquer),
        (1.45, 0.012, 0x101010, Finish::Matte),
        (1.452, 0.0, 0x101010, Finish::Matte),
    ];
    let mut nearer = [0.0, 0.0];
    for (distance, radius, color, finish) in parts {
        builder.paint(color, finish).lathe([0.0; 3], 16, &[[radius, -distance], nearer]);
        nearer = [radius, -distance];
    }
}
