//! Ball against ball, with friction, after Alciatore's technical proofs A.5, A.6 and A.14.
//!
//! Contacts that close at the same instant are solved together, so that a symmetric hit has a symmetric
//! outcome. Those that this makes close are the next event, which carries an impulse down a line of
//! touching balls.

use glam::{DVec2, DVec3};

use super::LEAST_PARTING;
use crate::table::Materials;
use crate::{Ball, Kinematics};

const MOST_SWEEPS: usize = 200;
/// Sweeps end once one changes the impulses by less than this share.
const SETTLED: f64 = 1e-15;

/// Two balls that touch and close.
pub struct Pair {
    pub balls: [usize; 2],
    /// From the first to the second.
    pub normal: DVec2,
    /// m/s, before the impact.
    pub closing: f64,
    reduced_mass: f64,
    /// N s along the normal, in the present stage.
    push: f64,
    /// N s on the first ball.
    rub: DVec3,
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
            push: 0.0,
            rub: DVec3::ZERO,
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
    fn apply_rub(&self, states: &mut [Kinematics], balls: &[Ball]) {
        let torque = self.normal.extend(0.0).cross(self.rub);
        for (index, sign) in self.balls.into_iter().zip([1.0, -1.0]) {
            let ball = &balls[index];
            states[index].velocity += self.rub.truncate() * (sign / ball.mass);
            states[index].spin += torque * (2.5 / (ball.mass * ball.radius));
        }
    }
}

/// Changes the states of the balls in `pairs` from before the impact to after it.
pub fn collide(pairs: &mut [Pair], states: &mut [Kinematics], balls: &[Ball], materials: &Materials) {
    let restitution = materials.ball_restitution;
    part_at(0.0, pairs, states, balls);
    for pair in &*pairs {
        pair.push_apart(restitution * pair.push, states, balls);
    }

    let pressure = if materials.has_quirks { 2.0 * restitution } else { 1.0 + restitution };
    let [least, extra, decay] = materials.ball_friction;
    for index in 0..pairs.len() {
        let pair = &pairs[index];
        let slip = pair.slip(states, balls);
        let speed = slip.length_squared().sqrt();
        // Each contact of a ball may stop only its share of a slip, or together they would reverse it.
        let sharing = pairs.iter().filter(|other| other.balls.iter().any(|ball| pair.balls.contains(ball)));
        let stopping = pair.reduced_mass * speed / (3.5 * sharing.count() as f64);
        let limit = (least + extra * libm::exp(-decay * speed)) * pressure * pair.push;
        pairs[index].rub = if speed > 0.0 { slip * (-stopping.min(limit) / speed) } else { DVec3::ZERO };
    }
    for pair in &*pairs {
        pair.apply_rub(states, balls);
    }
    part_at(LEAST_PARTING, pairs, states, balls);
}

/// Applies the least pushes that part every pair at `speed` or more, by projected Gauss-Seidel.
#[inline]
fn part_at(speed: f64, pairs: &mut [Pair], states: &mut [Kinematics], balls: &[Ball]) {
    pairs.iter_mut().for_each(|pair| pair.push = 0.0);
    for _ in 0..if pairs.len() == 1 { 1 } else { MOST_SWEEPS } {
        let (mut changed, mut total) = (0.0, 0.0);
        for pair in &mut *pairs {
            let closing = (states[pair.balls[0]].velocity - states[pair.balls[1]].velocity).dot(pair.normal);
            let more = (pair.reduced_mass * (closing + speed)).max(-pair.push);
            pair.push += more;
            pair.push_apart(more, states, balls);
            (changed, total) = (changed + more.abs(), total + pair.push);
        }
        if changed <= SETTLED * total {
            break;
        }
    }
}
