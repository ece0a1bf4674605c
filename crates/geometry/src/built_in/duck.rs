//! A mallard drake, 0.5 m long. Its head is the paint.

use glam::{Quat, Vec3, vec3};

use super::builder::{ColoredFinish, Finish, ModelBuilder, PAINT, ROOT, mix};
use super::shape::{cylinder, ellipsoid, tube};
use super::{cos_sin, smoothstep};
use crate::Model;

const ORANGE: ColoredFinish = (Finish::Matte, 0xF0_7F24);
const WHITE: ColoredFinish = (Finish::Matte, 0xF7_F4EC);
const BLACK: ColoredFinish = (Finish::Gloss, 0x14_1416);

pub(super) fn model() -> Model {
    let mut builder = ModelBuilder::new(0x12_7A4C, 0.35);
    feet(&mut builder);
    let body = builder.joint("body", ROOT, Vec3::Z * 0.12);
    let tail = builder.joint("tail", body, vec3(-0.1, 0.0, 0.17));
    builder.bind(move |point| (body, tail, smoothstep(-0.08, -0.18, point.x)));
    trunk(&mut builder);
    let neck = builder.joint("neck", body, vec3(0.115, 0.0, 0.25));
    head(&mut builder);
    builder.clip("look", 4.0, None, |phase, nodes| {
        let glance =
            smoothstep(0.05, 0.12, phase) - 2.0 * smoothstep(0.3, 0.4, phase) + smoothstep(0.58, 0.66, phase);
        let wag = (smoothstep(0.7, 0.76, phase) - smoothstep(0.86, 0.94, phase)) * cos_sin(20.0 * phase).y;
        nodes[neck].rotation = Quat::from_rotation_z(0.7 * glance) * Quat::from_rotation_x(-0.12 * glance);
        nodes[tail].rotation = Quat::from_rotation_z(0.35 * wag);
        nodes[body].rotation = Quat::from_rotation_y(0.025 * cos_sin(2.0 * phase).y);
    });
    builder.finish()
}

fn feet(builder: &mut ModelBuilder) {
    builder.add_pair(ORANGE, cylinder([-0.005, 0.042, 0.004], [-0.012, 0.04, 0.1], 0.008, 8));
    for spread in [-1.0, 0.0, 1.0_f32] {
        let tip = [0.066 - 0.008 * spread.abs(), 0.047 + 0.027 * spread, 0.005, 0.005, 0.005];
        builder.add_pair(ORANGE, tube(&[[-0.005, 0.042, 0.007, 0.007, 0.007], tip], 4, 1));
    }
    builder.add_pair(
        ORANGE,
        tube(&[[-0.005, 0.042, 0.003, 0.005, 0.003], [0.052, 0.047, 0.003, 0.028, 0.003]], 4, 1),
    );
}

fn trunk(builder: &mut ModelBuilder) {
    let knots = [
        [-0.2, 0.0, 0.215, 0.022, 0.01],
        [-0.14, 0.0, 0.178, 0.058, 0.048],
        [-0.06, 0.0, 0.155, 0.088, 0.078],
        [0.03, 0.0, 0.15, 0.094, 0.086],
        [0.095, 0.0, 0.168, 0.076, 0.076],
    ];
    builder.add_shaded(Finish::Matte, tube(&knots, 18, 4), |point| match point.x > 0.0 {
        true => mix(0xD4_D0C8, 0x6E_3B28, smoothstep(0.045, 0.075, point.x)),
        false => mix(0xD4_D0C8, 0x1E_2022, smoothstep(-0.125, -0.15, point.x)),
    });
    builder.add(
        WHITE,
        tube(
            &[
                [-0.17, 0.0, 0.192, 0.045, 0.008],
                [-0.205, 0.0, 0.212, 0.036, 0.006],
                [-0.24, 0.0, 0.24, 0.008, 0.003],
            ],
            8,
            2,
        ),
    );
    let curl = [[-0.175, 0.215], [-0.192, 0.238], [-0.184, 0.254], [-0.171, 0.248]]
        .map(|[x, z]| [x, 0.0, z, 0.007, 0.003]);
    builder.add(BLACK, tube(&curl, 6, 2));

    let wing = [
        [0.035, 0.074, 0.183, 0.018, 0.036],
        [-0.03, 0.074, 0.186, 0.024, 0.048],
        [-0.1, 0.056, 0.2, 0.018, 0.032],
        [-0.172, 0.026, 0.228, 0.004, 0.005],
    ];
    builder.add_pair((Finish::Matte, 0x8F_8273), tube(&wing, 10, 3));
    let flash = |radii| ellipsoid(radii, 10).rotated([-8.0, 14.0, 17.0]).at(-0.075, 0.08, 0.183);
    builder.add_pair(WHITE, flash([0.042, 0.008, 0.013]));
    builder.add_pair((Finish::Gloss, 0x2E_46B8), flash([0.035, 0.0105, 0.0105]));
    builder.add(
        (Finish::Matte, 0x6E_3B28),
        tube(&[[0.103, 0.0, 0.185, 0.06, 0.058], [0.115, 0.0, 0.25, 0.035, 0.036]], 14, 1),
    );
}

fn head(builder: &mut ModelBuilder) {
    builder.add(WHITE, ellipsoid([0.039, 0.038, 0.011], 14).at(0.116, 0.0, 0.258));
    builder.add(PAINT, tube(&[[0.116, 0.0, 0.268, 0.033, 0.034], [0.122, 0.0, 0.32, 0.032, 0.034]], 14, 1));
    builder.add(PAINT, ellipsoid([0.058, 0.046, 0.05], 18).at(0.136, 0.0, 0.338));
    let bill = [
        [0.178, 0.0, 0.33, 0.02, 0.018],
        [0.21, 0.0, 0.319, 0.02, 0.009],
        [0.238, 0.0, 0.317, 0.021, 0.006],
        [0.25, 0.0, 0.317, 0.013, 0.005],
    ];
    builder.add((Finish::Gloss, 0xF2_C53A), tube(&bill, 10, 2));
    builder.add_pair(BLACK, ellipsoid([0.008; 3], 8).at(0.158, 0.035, 0.353));
    builder.add_pair(WHITE, ellipsoid([0.0022; 3], 5).at(0.162, 0.04, 0.357));
}
