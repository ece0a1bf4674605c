//! An adult of 1.75 m in a sweater, trousers and sneakers. The sweater is the paint.

use glam::{Vec3, vec3};

use super::builder::{ColoredFinish, Finish, ModelBuilder, PAINT, ROOT};
use super::gait::{self, ANKLE, HEEL, HIP, KNEE, Side, Skeleton, TOE};
use super::shape::{ellipsoid, rounded_box, tube};
use super::smoothstep;
use crate::Model;

const SKIN: ColoredFinish = (Finish::Matte, 0xD9_A07A);
const HAIR: ColoredFinish = (Finish::Matte, 0x3B_2A20);
const TROUSERS: ColoredFinish = (Finish::Matte, 0x34_435E);
const SNEAKER: ColoredFinish = (Finish::Matte, 0xEE_EAE2);
const RIBBING: ColoredFinish = (Finish::Paint, 0xC4_C4C4);

pub(super) fn model() -> Model {
    let mut builder = ModelBuilder::new(0xE0_6A45, 0.85);
    let pelvis = builder.joint("pelvis", ROOT, Vec3::Z * HIP.z);
    builder.add(TROUSERS, ellipsoid([0.1, 0.155, 0.11], 12).at(-0.01, 0.0, 0.93));
    let chest = torso(&mut builder, pelvis);
    let head = head(&mut builder, chest);
    let sides = [(1.0, "left"), (-1.0, "right")].map(|(sign, name)| {
        let ([hip, knee, ankle], [shoulder, elbow]) =
            (leg(&mut builder, pelvis, sign, name), arm(&mut builder, chest, sign, name));
        Side { sign, hip, knee, ankle, shoulder, elbow }
    });
    gait::animate(&mut builder, &Skeleton { pelvis, chest, head, sides });
    builder.finish()
}

fn torso(builder: &mut ModelBuilder, pelvis: usize) -> usize {
    let chest = builder.joint("chest", pelvis, Vec3::Z * 1.08);
    builder.bind(move |point| (pelvis, chest, smoothstep(0.98, 1.25, point.z)));
    let knots = [
        [0.0, 0.0, 0.97, 0.172, 0.118],
        [0.005, 0.0, 1.1, 0.16, 0.112],
        [0.008, 0.0, 1.25, 0.175, 0.122],
        [-0.002, 0.0, 1.35, 0.185, 0.1],
    ];
    let hemmed = |point: Vec3| point.with_z(point.z.max(0.94));
    builder.add(PAINT, tube(&knots, 12, 2).deformed(hemmed));
    builder.add(RIBBING, ellipsoid([0.072, 0.078, 0.03], 10).at(0.003, 0.0, 1.445));
    builder.add(SKIN, tube(&[[0.0, 0.0, 1.44, 0.047, 0.047], [0.01, 0.0, 1.53, 0.045, 0.045]], 8, 1));
    chest
}

fn head(builder: &mut ModelBuilder, chest: usize) -> usize {
    let head = builder.joint("head", chest, Vec3::Z * 1.49);
    builder.add(SKIN, ellipsoid([0.106, 0.096, 0.122], 14).at(0.015, 0.0, 1.605));
    builder.add(SKIN, ellipsoid([0.02, 0.015, 0.019], 6).at(0.118, 0.0, 1.59));
    builder.add_pair(SKIN, ellipsoid([0.017, 0.012, 0.026], 6).at(0.008, 0.096, 1.598));
    builder.add_pair((Finish::Matte, 0x1C_1614), ellipsoid([0.008, 0.01, 0.014], 6).at(0.107, 0.038, 1.618));
    let smile =
        [-1.0, 0.0, 1.0].map(|y: f32| [0.11 - 0.004 * y * y, 0.024 * y, 1.551 + 0.009 * y * y, 0.004, 0.004]);
    builder.add((Finish::Matte, 0x8E_4A3C), tube(&smile, 4, 1));
    builder.add(HAIR, ellipsoid([0.118, 0.106, 0.108], 14).rotated([0.0, -35.0, 0.0]).at(-0.006, 0.0, 1.635));
    builder.add(HAIR, ellipsoid([0.06, 0.085, 0.042], 10).rotated([-14.0, 22.0, 0.0]).at(0.06, 0.008, 1.7));
    head
}

fn leg(builder: &mut ModelBuilder, pelvis: usize, sign: f32, side: &str) -> [usize; 3] {
    let y = HIP.y * sign;
    let hip = builder.joint(&format!("{side} hip"), pelvis, HIP.with_y(y));
    let knee = builder.joint(&format!("{side} knee"), hip, vec3(0.0, y, KNEE));
    let ankle = builder.joint(&format!("{side} ankle"), knee, vec3(0.0, y, ANKLE));
    builder.add(
        (Finish::Matte, 0xB0_8D62),
        rounded_box([HEEL, -0.047, 0.0], [TOE, 0.047, 0.022], 0.008, 1).at(0.0, y, 0.0),
    );
    let upper =
        [[-0.028, y, 0.055, 0.043, 0.046], [0.04, y, 0.05, 0.046, 0.046], [0.148, y, 0.03, 0.043, 0.028]];
    builder.add(SNEAKER, tube(&upper, 8, 1).deformed(|point| point.with_z(point.z.max(0.02))));

    builder.bind(move |point| match point.z > 0.7 {
        true => (hip, pelvis, smoothstep(0.84, 1.0, point.z)),
        false => (knee, hip, smoothstep(KNEE - 0.06, KNEE + 0.06, point.z)),
    });
    let knots = [
        [0.0, y * 0.9, HIP.z, 0.083, 0.095],
        [0.004, y, 0.74, 0.078, 0.085],
        [0.003, y, KNEE + 0.06, 0.063, 0.067],
        [0.004, y, KNEE, 0.06, 0.064],
        [0.0, y, KNEE - 0.06, 0.058, 0.061],
        [-0.006, y, 0.32, 0.056, 0.06],
        [0.0, y, 0.115, 0.044, 0.046],
    ];
    builder.add(TROUSERS, tube(&knots, 8, 1));
    [hip, knee, ankle]
}

fn arm(builder: &mut ModelBuilder, chest: usize, sign: f32, side: &str) -> [usize; 2] {
    const ELBOW: f32 = 1.1;
    let shoulder = builder.joint(&format!("{side} shoulder"), chest, vec3(0.0, 0.18 * sign, 1.355));
    let elbow = builder.joint(&format!("{side} elbow"), shoulder, vec3(0.0, 0.228 * sign, ELBOW));
    let hand = [
        [0.0, 0.238, 0.86, 0.022, 0.026],
        [0.004, 0.238, 0.81, 0.022, 0.04],
        [0.006, 0.23, 0.765, 0.017, 0.032],
    ];
    builder.add(SKIN, tube(&hand, 6, 1).on_side(sign));
    builder.add(
        SKIN,
        ellipsoid([0.014, 0.014, 0.03], 5).rotated([0.0, -25.0, 0.0]).at(0.042, 0.228, 0.81).on_side(sign),
    );

    builder.bind(move |point| (elbow, shoulder, smoothstep(ELBOW - 0.05, ELBOW + 0.05, point.z)));
    let sleeve = [
        [0.0, 0.11, 1.372, 0.055, 0.062],
        [0.0, 0.176, 1.35, 0.056, 0.061],
        [0.0, 0.21, 1.27, 0.052, 0.056],
        [0.0, 0.224, ELBOW + 0.05, 0.046, 0.049],
        [0.0, 0.228, ELBOW, 0.045, 0.047],
        [0.0, 0.231, ELBOW - 0.05, 0.044, 0.046],
        [0.0, 0.238, 0.895, 0.035, 0.037],
    ];
    builder.add(PAINT, tube(&sleeve, 8, 1).on_side(sign));
    [shoulder, elbow]
}
