//! A swallow in flight, 0.35 m across. Its back, wings and tail are the paint.

use glam::{Quat, Vec3, vec3};

use super::builder::{Finish, ModelBuilder, PAINT, ROOT, mix};
use super::shape::{ellipsoid, tube};
use super::{cos_sin, smoothstep};
use crate::{Model, Node};

/// The height of the body's center, in meters.
const SPINE: f32 = 0.022;
/// How far from the center line a wing bends, in meters.
const WRIST: f32 = 0.07;

pub(super) fn model() -> Model {
    let mut builder = ModelBuilder::new(0x2C_5596, 0.5);
    let body = builder.joint("body", ROOT, Vec3::Z * SPINE);
    let back = [
        [-0.05, 0.0, 0.026, 0.008, 0.004],
        [-0.02, 0.0, 0.025, 0.017, 0.015],
        [0.012, 0.0, 0.025, 0.021, 0.019],
        [0.036, 0.0, 0.028, 0.016, 0.015],
        [0.052, 0.0, 0.031, 0.015, 0.015],
    ];
    builder.add(PAINT, tube(&back, 10, 2));
    let belly = [
        [-0.04, 0.0, 0.021, 0.008, 0.005],
        [0.008, 0.0, 0.017, 0.019, 0.017],
        [0.053, 0.0, 0.024, 0.012, 0.011],
    ];
    builder.add_shaded(Finish::Matte, tube(&belly, 10, 3), |point| {
        mix(0xF6_EEDC, 0xD0_582C, smoothstep(0.025, 0.042, point.x))
    });
    builder.add(
        (Finish::Matte, 0xE8_B04A),
        tube(&[[0.064, 0.0, 0.03, 0.005, 0.004], [0.079, 0.0, 0.029, 0.0006, 0.0006]], 4, 1),
    );
    builder.add_pair((Finish::Matte, 0x0A_0A0C), ellipsoid([0.003; 3], 5).at(0.057, 0.0118, 0.036));

    let tail = builder.joint("tail", body, vec3(-0.045, 0.0, 0.026));
    let streamer = [
        [-0.042, 0.002, 0.026, 0.007, 0.002],
        [-0.07, 0.01, 0.027, 0.011, 0.0015],
        [-0.125, 0.032, 0.028, 0.001, 0.0008],
    ];
    builder.add_pair((Finish::Paint, 0xC8_C8C8), tube(&streamer, 4, 2));

    let wings =
        [(1.0, "left"), (-1.0, "right")].map(|(sign, side)| (sign, wing(&mut builder, body, sign, side)));
    let beat = move |nodes: &mut [Node], lift: f32, hand: f32, sweep: f32| {
        for (sign, [shoulder, wrist]) in wings {
            nodes[shoulder].rotation = Quat::from_rotation_x(sign * lift);
            nodes[wrist].rotation = Quat::from_rotation_x(sign * hand) * Quat::from_rotation_z(sign * sweep);
        }
    };
    builder.clip("flap", 0.25, None, |phase, nodes| {
        // The hand trails the arm, and folds back on the way up.
        let stroke = cos_sin(phase);
        beat(nodes, 0.15 - 0.7 * stroke.y, 0.45 * stroke.x - 0.1, 0.2 - 0.2 * stroke.x * stroke.x.abs());
        nodes[body].translation.z += 0.004 * stroke.y;
        nodes[tail].rotation = Quat::from_rotation_y(0.12 * stroke.x);
    });
    builder.clip("glide", 2.0, None, |phase, nodes| {
        beat(nodes, 0.16 + 0.04 * cos_sin(2.0 * phase).y, -0.2, 0.05);
        nodes[body].rotation = Quat::from_rotation_x(0.1 * cos_sin(phase).y);
        nodes[tail].rotation = Quat::from_rotation_x(0.2 * cos_sin(phase).x);
    });
    builder.finish()
}

fn wing(builder: &mut ModelBuilder, body: usize, sign: f32, side: &str) -> [usize; 2] {
    let shoulder = builder.joint(&format!("{side} shoulder"), body, vec3(0.015, 0.012 * sign, 0.033));
    let wrist = builder.joint(&format!("{side} wrist"), shoulder, vec3(0.02, WRIST * sign, 0.033));
    builder.bind(move |point| (shoulder, wrist, smoothstep(WRIST - 0.03, WRIST + 0.03, point.y.abs())));
    let knots = [
        [0.008, 0.01, 0.033, 0.024, 0.005],
        [0.011, 0.04, 0.033, 0.027, 0.004],
        [0.013, WRIST, 0.033, 0.028, 0.003],
        [-0.002, 0.125, 0.033, 0.02, 0.002],
        [-0.04, 0.175, 0.033, 0.002, 0.001],
    ];
    let darker_at_the_tip = |point: Vec3| mix(0xFF_FFFF, 0x80_8080, smoothstep(0.06, 0.17, point.y.abs()));
    builder.add_shaded(Finish::Paint, tube(&knots, 6, 2).on_side(sign), darker_at_the_tip);
    [shoulder, wrist]
}
