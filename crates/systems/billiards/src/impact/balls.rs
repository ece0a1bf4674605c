//! Ball against ball, with friction, after Alciatore's technical proofs A.5, A.6 and A.14.
//!
//! Contacts that close at the same instant are solved together, so that a symmetric hit has a symmetric
//! outcome. Those that this makes close are the next event, which carries an impulse down a line of
//! touching balls.

use glam::{DVec2, DVec3};

use super::MIN_SEPARATION_SPEED;
use crate::table::Materials;
use crate::{Ball, Kinematics};

const MAX_SWEEPS: usize = 200;
/// Sweeps end once one changes the impulses by less than this share.
const SWEEP_TOLERANCE: f64 = 1e-15;

/// Two balls that touch and close.
pub struct Pair {
    pub balls: [usize; 2],
    /// The unit vector from the first ball to the second.
    pub normal: DVec2,
    /// The closing speed before the impact, in m/s.
    pub closing: f64,
    reduced_mass: f64,
    /// The impulse along the normal in the present stage, in N s.
    normal_impulse: f64,
    /// The friction impulse on the first ball, in N s.
    friction_impulse: DVec3,
}

impl Pair {
    #[inline]
    pub fn new([first, second]: [usize; 2], states: &[Kinematics], balls: &[Ball]) -> Self {
        let offset = states[second].position - states[first].position;
        let normal = offset / offset.length_squared().sqrt();
        Self {
            balls: [first, second],
            normal,
            closing: (states[first].velocity - states[second].velocity).dot(normal),
            reduced_mass: balls[first].mass * balls[second].mass / (balls[first].mass + balls[second].mass),
            normal_impulse: 0.0,
            friction_impulse: DVec3::ZERO,
        }
    }

    #[inline]
    fn push_apart(&self, impulse: f64, states: &mut [Kinematics], balls: &[Ball]) {
        let [first, second] = self.balls;
        states[first].velocity -= self.normal * (impulse / balls[first].mass);
        states[second].velocity += self.normal * (impulse / balls[second].mass);
    }

    /// How the first ball's surface slips over the second's, up and down as well as sideways.
    #[inline]
    fn slip(&self, states: &[Kinematics], balls: &[Ball]) -> DVec3 {
        let [first, second] = self.balls;
        let across = self.normal.perp();
        let passing = across * (states[first].velocity - states[second].velocity).dot(across);
        let turning = states[first].spin * balls[first].radius + states[second].spin * balls[second].radius;
        passing.extend(0.0) + turning.cross(self.normal.extend(0.0))
    }

    #[inline]
    fn apply_friction(&self, states: &mut [Kinematics], balls: &[Ball]) {
        let torque = self.normal.extend(0.0).cross(self.friction_impulse);
        for (index, sign) in self.balls.into_iter().zip([1.0, -1.0]) {
            let ball = &balls[index];
            states[index].velocity += self.friction_impulse.truncate() * (sign / ball.mass);
            states[index].spin += torque * (2.5 / (ball.mass * ball.radius));
        }
    }
}

/// Changes the states of the balls in `pairs` from before the impact to after it.
pub fn collide(pairs: &mut [Pair], states: &mut [Kinematics], balls: &[Ball], materials: &Materials) {
    let restitution = materials.ball_restitution;
    separate(0.0, pairs, states, balls);
    for pair in &*pairs {
        pair.push_apart(restitution * pair.normal_impulse, states, balls);
    }

    let pressure = if materials.matches_pooltool { 2.0 * restitution } else { 1.0 + restitution };
    let [least, extra, decay] = materials.ball_friction;
    for index in 0..pairs.len() {
        let pair = &pairs[index];
        let slip = pair.slip(states, balls);
        let speed = slip.length_squared().sqrt();
        // Each contact of a ball may stop only its share of a slip, or together they would reverse it.
        let sharing = pairs.iter().filter(|other| other.balls.iter().any(|ball| pair.balls.contains(ball)));
        let stopping = pair.reduced_mass * speed / (3.5 * sharing.count() as f64);
        let limit = (least + extra * libm::exp(-decay * speed)) * pressure * pair.normal_impulse;
        pairs[index].friction_impulse =
            if speed > 0.0 { slip * (-stopping.min(limit) / speed) } else { DVec3::ZERO };
    }
    for pair in &*pairs {
        pair.apply_friction(states, balls);
    }
    separate(MIN_SEPARATION_SPEED, pairs, states, balls);
}

/// Applies the smallest impulses that separate every pair at `speed` or more, by projected Gauss-Seidel.
#[inline]
fn separate(speed: f64, pairs: &mut [Pair], states: &mut [Kinematics], balls: &[Ball]) {
    pairs.iter_mut().for_each(|pair| pair.normal_impulse = 0.0);
    for _ in 0..if pairs.len() == 1 { 1 } else { MAX_SWEEPS } {
        let (mut changed, mut total) = (0.0, 0.0);
        for pair in &mut *pairs {
            let closing = (states[pair.balls[0]].velocity - states[pair.balls[1]].velocity).dot(pair.normal);
            let more = (pair.reduced_mass * (closing + speed)).max(-pair.normal_impulse);
            pair.normal_impulse += more;
            pair.push_apart(more, states, balls);
            (changed, total) = (changed + more.abs(), total + pair.normal_impulse);
        }
        if changed <= SWEEP_TOLERANCE * total {
            break;
        }
    }
}
