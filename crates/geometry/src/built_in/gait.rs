//! How the person walks, stands and dances.
//!
//! The feet are placed first and the legs follow by inverse kinematics, so that a foot on the ground
//! cannot slide. It rocks over its heel, lies flat, and rocks over its toe; then it swings to its next print.

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::builder::ModelBuilder;
use super::cos_sin;
use crate::Node;
use crate::animation::hermite;

/// The position of the left hip at rest, in meters.
pub(super) const HIP: Vec3 = vec3(0.0, 0.088, 0.9);
/// The height of the knee, in meters. It is halfway down the leg.
pub(super) const KNEE: f32 = (HIP.z + ANKLE) / 2.0;
/// The height of the ankle, in meters.
pub(super) const ANKLE: f32 = 0.08;
/// The x of the back of the sole, in meters from the ankle.
pub(super) const HEEL: f32 = -0.075;
/// The x of the front of the sole, in meters from the ankle.
pub(super) const TOE: f32 = 0.18;

/// The length of two steps, in meters. They take a second, which gives an adult's usual free speed.
const STRIDE: f32 = 1.34;
/// How far ahead of the hip a footprint's ankle is when the heel strikes, in meters.
const REACH: f32 = 0.33;
/// The phase at which the sole has come down.
const FOOT_FLAT: f32 = 0.1;
/// The phase at which the heel starts to rise.
const HEEL_OFF: f32 = 0.3;
/// The phase at which the foot leaves the ground.
const TOE_OFF: f32 = 0.6;

pub(super) struct Skeleton {
    pub pelvis: usize,
    pub chest: usize,
    pub head: usize,
    pub sides: [Side; 2],
}

/// The joints of one leg and arm.
pub(super) struct Side {
    /// 1 on the left and -1 on the right.
    pub sign: f32,
    pub hip: usize,
    pub knee: usize,
    pub ankle: usize,
    pub shoulder: usize,
    pub elbow: usize,
}

/// An ankle's x and z, and how many radians the toe points down.
type Foot = Vec3;

pub(super) fn animate(builder: &mut ModelBuilder, skeleton: &Skeleton) {
    builder.clip("walk", 1.0, Some(STRIDE), |phase, nodes| skeleton.walk(phase, nodes));
    builder.clip("stand", 6.0, None, |phase, nodes| skeleton.stand(phase, nodes));
    builder.clip("dance", 4.0, None, |phase, nodes| skeleton.dance(phase, nodes));
}

impl Skeleton {
    /// The left heel strikes at phase 0.
    fn walk(&self, phase: f32, nodes: &mut [Node]) {
        let (step, bob) = (cos_sin(phase), cos_sin(2.0 * (phase - 0.02)).x);
        nodes[self.pelvis].translation = vec3(0.0, 0.016 * step.y, 0.872 - 0.02 * bob);
        nodes[self.pelvis].rotation = Quat::from_rotation_z(-0.08 * step.x);
        nodes[self.chest].rotation = Quat::from_rotation_z(0.17 * step.x) * Quat::from_rotation_y(0.04);
        nodes[self.head].rotation = Quat::from_rotation_z(-0.08 * step.x) * Quat::from_rotation_y(-0.03);
        for side in &self.sides {
            let own = (phase + (1.0 - side.sign) / 4.0).fract();
            self.solve_leg(side, if own <= TOE_OFF { stance(own) } else { swing(own) }, 0.08, nodes);
            // An arm swings against its own leg, and the forearm lags.
            nodes[side.shoulder].rotation = Quat::from_rotation_y(0.08 + 0.33 * cos_sin(own).x);
            nodes[side.elbow].rotation = Quat::from_rotation_y(-0.45 + 0.24 * cos_sin(own - 0.06).x);
        }
    }

    /// Breathes, shifts the weight and looks about.
    fn stand(&self, phase: f32, nodes: &mut [Node]) {
        let (sway, breath) = (cos_sin(phase).y, cos_sin(2.0 * phase).y);
        nodes[self.pelvis].translation = vec3(0.01, 0.02 * sway, HIP.z - 0.004);
        nodes[self.chest].rotation =
            Quat::from_rotation_x(0.025 * sway) * Quat::from_rotation_y(0.012 * breath);
        nodes[self.head].rotation = Quat::from_rotation_z(0.45 * sway * sway * sway);
        for side in &self.sides {
            self.solve_leg(side, vec3(0.0, ANKLE, 0.0), 0.105, nodes);
            nodes[side.shoulder].rotation = Quat::from_rotation_y(0.06 - 0.02 * breath);
            nodes[side.elbow].rotation = Quat::from_rotation_y(-0.25);
        }
    }

    /// Sways from foot to foot and lifts the free one, dipping to 120 beats a minute, while the arms sweep
    /// overhead in turn.
    fn dance(&self, phase: f32, nodes: &mut [Node]) {
        let (turn, sway, dip) = (cos_sin(phase), cos_sin(2.0 * phase), cos_sin(8.0 * phase).x);
        nodes[self.pelvis].translation = vec3(0.0, 0.13 * sway.y, 0.83 - 0.018 * dip);
        nodes[self.pelvis].rotation =
            Quat::from_rotation_z(0.45 * turn.y) * Quat::from_rotation_x(0.14 * sway.y);
        nodes[self.chest].rotation =
            Quat::from_rotation_z(0.4 * turn.x) * Quat::from_rotation_x(-0.36 * sway.y);
        nodes[self.head].rotation =
            Quat::from_rotation_x(-0.15 * sway.x) * Quat::from_rotation_y(0.07 * dip - 0.1);
        for side in &self.sides {
            let free = super::smoothstep(0.1, 1.0, -side.sign * sway.y);
            self.solve_leg(
                side,
                vec3(-0.12 * free, ANKLE + 0.24 * free, 0.9 * free),
                0.17 + 0.12 * free,
                nodes,
            );
            let (reach, lag) =
                (cos_sin(2.0 * phase - 0.05) * side.sign, cos_sin(2.0 * phase - 0.17) * side.sign);
            nodes[side.shoulder].rotation = Quat::from_rotation_x(side.sign * (1.65 - 1.05 * reach.y))
                * Quat::from_rotation_y(0.35 * reach.x - 0.2);
            nodes[side.elbow].rotation =
                Quat::from_rotation_x(side.sign * (0.3 - 0.5 * lag.y)) * Quat::from_rotation_y(-0.3);
        }
    }

    /// Bends a leg, knee forward, so that its foot is where it should be, `spread` meters from the middle.
    fn solve_leg(&self, side: &Side, foot: Foot, spread: f32, nodes: &mut [Node]) {
        const BONE: f32 = KNEE - ANKLE;
        let Node { translation, rotation: pelvis, .. } = nodes[self.pelvis];
        let hip = translation + pelvis * nodes[side.hip].translation;
        let half_leg = (vec3(foot.x, spread * side.sign, foot.y) - hip) / 2.0;
        let bend = Vec3::X.reject_from(half_leg).normalize()
            * (BONE * BONE - half_leg.length_squared()).max(0.0).sqrt();
        let [thigh, shin] = [half_leg + bend, half_leg - bend]
            .map(|bone| Quat::from_rotation_arc(Vec3::NEG_Z, bone.normalize()));
        nodes[side.hip].rotation = pelvis.inverse() * thigh;
        nodes[side.knee].rotation = thigh.inverse() * shin;
        nodes[side.ankle].rotation = shin.inverse() * Quat::from_rotation_y(foot.z);
    }
}

/// The foot on the ground, which passes under the body at a steady speed.
fn stance(phase: f32) -> Foot {
    let (landing, leaving) = (1.0 - phase / FOOT_FLAT, ((phase - HEEL_OFF) / (TOE_OFF - HEEL_OFF)).max(0.0));
    let (pivot, pitch) = match phase < FOOT_FLAT {
        true => (HEEL, -0.3 * super::smoothstep(0.0, 1.0, landing)),
        false => (TOE, 0.8 * leaving * leaving),
    };
    let ankle =
        vec2(REACH - STRIDE * phase + pivot, 0.0) + Vec2::from_angle(-pitch).rotate(vec2(-pivot, ANKLE));
    ankle.extend(pitch)
}

/// The foot in the air. It leaves and lands without a jolt.
fn swing(phase: f32) -> Foot {
    const SPAN: f32 = 1.0 - TOE_OFF;
    let slope = |at: f32| (stance(at + 0.001) - stance(at)) * (SPAN / 0.001);
    let t = (phase - TOE_OFF) / SPAN;
    let lift = 0.025 * (1.0 - t) * cos_sin(t / 2.0).y;
    hermite([stance(TOE_OFF), stance(0.0)], [slope(TOE_OFF), slope(0.0)], t) + Vec3::Y * lift
}
