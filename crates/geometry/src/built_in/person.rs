//! An adult of 1.75 m in a sweater, trousers and sneakers. The sweater is the paint.

use glam::{Vec3, vec3};

use super::ease;
use super::gait::{self, ANKLE, HEEL, HIP, KNEE, Side, Skeleton, TOE};
use super::kit::{Finish, Kit, Look, PAINT, ROOT};
use super::shape::{block, egg, limb};
use crate::Model;

const SKIN: Look = (Finish::Matte, 0xD9_A07A);
const HAIR: Look = (Finish::Matte, 0x3B_2A20);
const TROUSERS: Look = (Finish::Matte, 0x34_435E);
const SNEAKER: Look = (Finish::Matte, 0xEE_EAE2);
const RIBBING: Look = (Finish::Paint, 0xC4_C4C4);

pub(super) fn model() -> Model {
    let mut kit = Kit::new(0xE0_6A45, 0.85);
    let pelvis = kit.joint("pelvis", ROOT, Vec3::Z * HIP.z);
    kit.add(TROUSERS, egg([0.1, 0.155, 0.11], 12).at(-0.01, 0.0, 0.93));
    let chest = torso(&mut kit, pelvis);
    let head = head(&mut kit, chest);
    let sides = [(1.0, "left"), (-1.0, "right")].map(|(sign, name)| {
        let ([hip, knee, ankle], [shoulder, elbow]) =
            (leg(&mut kit, pelvis, sign, name), arm(&mut kit, chest, sign, name));
        Side { sign, hip, knee, ankle, shoulder, elbow }
    });
    gait::animate(&mut kit, &Skeleton { pelvis, chest, head, sides });
    kit.finish()
}

fn torso(kit: &mut Kit, pelvis: usize) -> usize {
    let chest = kit.joint("chest", pelvis, Vec3::Z * 1.08);
    kit.bind(move |point| (pelvis, chest, ease(0.98, 1.25, point.z)));
    let knots = [
        [0.0, 0.0, 0.97, 0.172, 0.118],
        [0.005, 0.0, 1.1, 0.16, 0.112],
        [0.008, 0.0, 1.25, 0.175, 0.122],
        [-0.002, 0.0, 1.35, 0.185, 0.1],
    ];
    let hemmed = |point: Vec3| point.with_z(point.z.max(0.94));
    kit.add(PAINT, limb(&knots, 12, 2).bent(hemmed));
    kit.add(RIBBING, egg([0.072, 0.078, 0.03], 10).at(0.003, 0.0, 1.445));
    kit.add(SKIN, limb(&[[0.0, 0.0, 1.44, 0.047, 0.047], [0.01, 0.0, 1.53, 0.045, 0.045]], 8, 1));
    chest
}

fn head(kit: &mut Kit, chest: usize) -> usize {
    let head = kit.joint("head", chest, Vec3::Z * 1.49);
    kit.add(SKIN, egg([0.106, 0.096, 0.122], 14).at(0.015, 0.0, 1.605));
    kit.add(SKIN, egg([0.02, 0.015, 0.019], 6).at(0.118, 0.0, 1.59));
    kit.add_pair(SKIN, egg([0.017, 0.012, 0.026], 6).at(0.008, 0.096, 1.598));
    kit.add_pair((Finish::Matte, 0x1C_1614), egg([0.008, 0.01, 0.014], 6).at(0.107, 0.038, 1.618));
    let smile =
        [-1.0, 0.0, 1.0].map(|y: f32| [0.11 - 0.004 * y * y, 0.024 * y, 1.551 + 0.009 * y * y, 0.004, 0.004]);
    kit.add((Finish::Matte, 0x8E_4A3C), limb(&smile, 4, 1));
    kit.add(HAIR, egg([0.118, 0.106, 0.108], 14).turned([0.0, -35.0, 0.0]).at(-0.006, 0.0, 1.635));
    kit.add(HAIR, egg([0.06, 0.085, 0.042], 10).turned([-14.0, 22.0, 0.0]).at(0.06, 0.008, 1.7));
    head
}

fn leg(kit: &mut Kit, pelvis: usize, sign: f32, side: &str) -> [usize; 3] {
    let y = HIP.y * sign;
    let hip = kit.joint(&format!("{side} hip"), pelvis, HIP.with_y(y));
    let knee = kit.joint(&format!("{side} knee"), hip, vec3(0.0, y, KNEE));
    let ankle = kit.joint(&format!("{side} ankle"), knee, vec3(0.0, y, ANKLE));
    kit.add(
        (Finish::Matte, 0xB0_8D62),
        block([HEEL, -0.047, 0.0], [TOE, 0.047, 0.022], 0.008, 1).at(0.0, y, 0.0),
    );
    let upper =
        [[-0.028, y, 0.055, 0.043, 0.046], [0.04, y, 0.05, 0.046, 0.046], [0.148, y, 0.03, 0.043, 0.028]];
    kit.add(SNEAKER, limb(&upper, 8, 1).bent(|point| point.with_z(point.z.max(0.02))));

    kit.bind(move |point| match point.z > 0.7 {
        true => (hip, pelvis, ease(0.84, 1.0, point.z)),
        false => (knee, hip, ease(KNEE - 0.06, KNEE + 0.06, point.z)),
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
    kit.add(TROUSERS, limb(&knots, 8, 1));
    [hip, knee, ankle]
}

fn arm(kit: &mut Kit, chest: usize, sign: f32, side: &str) -> [usize; 2] {
    const ELBOW: f32 = 1.1;
    let shoulder = kit.joint(&format!("{side} shoulder"), chest, vec3(0.0, 0.18 * sign, 1.355));
    let elbow = kit.joint(&format!("{side} elbow"), shoulder, vec3(0.0, 0.228 * sign, ELBOW));
    let hand = [
        [0.0, 0.238, 0.86, 0.022, 0.026],
        [0.004, 0.238, 0.81, 0.022, 0.04],
        [0.006, 0.23, 0.765, 0.017, 0.032],
    ];
    kit.add(SKIN, limb(&hand, 6, 1).on_side(sign));
    kit.add(
        SKIN,
        egg([0.014, 0.014, 0.03], 5).turned([0.0, -25.0, 0.0]).at(0.042, 0.228, 0.81).on_side(sign),
    );

    kit.bind(move |point| (elbow, shoulder, ease(ELBOW - 0.05, ELBOW + 0.05, point.z)));
    let sleeve = [
        [0.0, 0.11, 1.372, 0.055, 0.062],
        [0.0, 0.176, 1.35, 0.056, 0.061],
        [0.0, 0.21, 1.27, 0.052, 0.056],
        [0.0, 0.224, ELBOW + 0.05, 0.046, 0.049],
        [0.0, 0.228, ELBOW, 0.045, 0.047],
        [0.0, 0.231, ELBOW - 0.05, 0.044, 0.046],
        [0.0, 0.238, 0.895, 0.035, 0.037],
    ];
    kit.add(PAINT, limb(&sleeve, 8, 1).on_side(sign));
    [shoulder, elbow]
}
