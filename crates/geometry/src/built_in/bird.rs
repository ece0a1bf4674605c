//! A swallow in flight, 0.35 m across. Its back, wings and tail are the paint.

use glam::{Quat, Vec3, vec3};

use super::kit::{Finish, Kit, PAINT, ROOT, mix};
use super::shape::{egg, limb};
use super::{circle, ease};
use crate::{Model, Node};

/// m: the height of its middle.
const SPINE: f32 = 0.022;
/// m: how far out a wing bends.
const WRIST: f32 = 0.07;

pub(super) fn model() -> Model {
    let mut kit = Kit::new(0x2C_5596, 0.5);
    let body = kit.joint("body", ROOT, Vec3::Z * SPINE);
    let back = [
        [-0.05, 0.0, 0.026, 0.008, 0.004],
        [-0.02, 0.0, 0.025, 0.017, 0.015],
        [0.012, 0.0, 0.025, 0.021, 0.019],
        [0.036, 0.0, 0.028, 0.016, 0.015],
        [0.052, 0.0, 0.031, 0.015, 0.015],
    ];
    kit.add(PAINT, limb(&back, 10, 2));
    let belly = [
        [-0.04, 0.0, 0.021, 0.008, 0.005],
        [0.008, 0.0, 0.017, 0.019, 0.017],
        [0.053, 0.0, 0.024, 0.012, 0.011],
    ];
    kit.add_shaded(Finish::Matte, limb(&belly, 10, 3), |point| {
        mix(0xF6_EEDC, 0xD0_582C, ease(0.025, 0.042, point.x))
    });
    kit.add(
        (Finish::Matte, 0xE8_B04A),
        limb(&[[0.064, 0.0, 0.03, 0.005, 0.004], [0.079, 0.0, 0.029, 0.0006, 0.0006]], 4, 1),
    );
    kit.add_pair((Finish::Matte, 0x0A_0A0C), egg([0.003; 3], 5).at(0.057, 0.0118, 0.036));

    let tail = kit.joint("tail", body, vec3(-0.045, 0.0, 0.026));
    let streamer = [
        [-0.042, 0.002, 0.026, 0.007, 0.002],
        [-0.07, 0.01, 0.027, 0.011, 0.0015],
        [-0.125, 0.032, 0.028, 0.001, 0.0008],
    ];
    kit.add_pair((Finish::Paint, 0xC8_C8C8), limb(&streamer, 4, 2));

    let wings = [(1.0, "left"), (-1.0, "right")].map(|(sign, side)| (sign, wing(&mut kit, body, sign, side)));
    let beat = move |nodes: &mut [Node], lift: f32, hand: f32, sweep: f32| {
        for (sign, [shoulder, wrist]) in wings {
            nodes[shoulder].rotation = Quat::from_rotation_x(sign * lift);
            nodes[wrist].rotation = Quat::from_rotation_x(sign * hand) * Quat::from_rotation_z(sign * sweep);
        }
    };
    kit.clip("flap", 0.25, None, |phase, nodes| {
        // The hand trails the arm, and folds back on the way up.
        let stroke = circle(phase);
        beat(nodes, 0.15 - 0.7 * stroke.y, 0.45 * stroke.x - 0.1, 0.2 - 0.2 * stroke.x * stroke.x.abs());
        nodes[body].translation.z += 0.004 * stroke.y;
        nodes[tail].rotation = Quat::from_rotation_y(0.12 * stroke.x);
    });
    kit.clip("glide", 2.0, None, |phase, nodes| {
        beat(nodes, 0.16 + 0.04 * circle(2.0 * phase).y, -0.2, 0.05);
        nodes[body].rotation = Quat::from_rotation_x(0.1 * circle(phase).y);
        nodes[tail].rotation = Quat::from_rotation_x(0.2 * circle(phase).x);
    });
    kit.finish()
}

fn wing(kit: &mut Kit, body: usize, sign: f32, side: &str) -> [usize; 2] {
    let shoulder = kit.joint(&format!("{side} shoulder"), body, vec3(0.015, 0.012 * sign, 0.033));
    let wrist = kit.joint(&format!("{side} wrist"), shoulder, vec3(0.02, WRIST * sign, 0.033));
    kit.bind(move |point| (shoulder, wrist, ease(WRIST - 0.03, WRIST + 0.03, point.y.abs())));
    let knots = [
        [0.008, 0.01, 0.033, 0.024, 0.005],
        [0.011, 0.04, 0.033, 0.027, 0.004],
        [0.013, WRIST, 0.033, 0.028, 0.003],
        [-0.002, 0.125, 0.033, 0.02, 0.002],
        [-0.04, 0.175, 0.033, 0.002, 0.001],
    ];
    let darker_at_the_tip = |point: Vec3| mix(0xFF_FFFF, 0x80_8080, ease(0.06, 0.17, point.y.abs()));
    kit.add_shaded(Finish::Paint, limb(&knots, 6, 2).on_side(sign), darker_at_the_tip);
    [shoulder, wrist]
}
