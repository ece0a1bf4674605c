//! A ball between two events, after Leckie and Greenspan, "An event-based pool physics simulator", 2006.
//!
//! The slip between ball and cloth keeps its direction as it shrinks, so within a phase the acceleration
//! is constant and the path is a parabola.

use glam::{DVec2, DVec3};

use crate::roots::Trajectory;
use crate::{Ball, Pocket};

/// The acceleration of gravity, in m/s².
pub const GRAVITY: f64 = 9.81;
/// A speed below this, in m/s, is rounding and has no direction.
const NEGLIGIBLE: f64 = 1e-12;

/// A ball at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Kinematics {
    /// The position of the center, in meters.
    pub position: DVec2,
    /// The velocity, in m/s.
    pub velocity: DVec2,
    /// The angular velocity, in rad/s by the right-hand rule.
    pub spin: DVec3,
}

impl Kinematics {
    /// A ball at rest at this position.
    pub fn at(position: DVec2) -> Self {
        Self { position, ..Self::default() }
    }

    /// The kinetic energy, in joules.
    pub fn energy(&self, ball: &Ball) -> f64 {
        let turning = 0.4 * ball.radius * ball.radius * self.spin.length_squared();
        0.5 * ball.mass * (self.velocity.length_squared() + turning)
    }
}

/// How a ball moves on the cloth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Its lowest point slips.
    Sliding,
    /// It travels without slip.
    Rolling,
    /// It stays in place, and may still spin about the vertical.
    Standing,
    /// It has left the cloth. The motion keeps the velocity and spin with which it did.
    Pocketed(Pocket),
}

/// One phase of one ball. Every instant is worked out from its start, so no error builds up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// How the ball moves throughout.
    pub phase: Phase,
    /// When the phase begins, in seconds.
    pub start: f64,
    /// When the next phase begins if nothing is hit, in seconds. It is infinite for a ball that does not travel.
    pub end: f64,
    /// The ball at the start.
    pub first: Kinematics,
    acceleration: DVec2,
    /// The angular acceleration about the two horizontal axes, in rad/s².
    angular_acceleration: DVec2,
    spin_deceleration: f64,
}

impl Motion {
    /// The phase that a ball in this state is in.
    #[inline]
    pub fn new(start: f64, first: Kinematics, ball: &Ball) -> Self {
        let slip = first.velocity + ball.radius * first.spin.truncate().perp();
        let speed = slip.length_squared().sqrt();
        if speed < NEGLIGIBLE {
            return Self::rolling(start, first, ball);
        }
        let deceleration = ball.sliding_friction * GRAVITY;
        let acceleration = slip * (-deceleration / speed);
        Self {
            phase: Phase::Sliding,
            start,
            end: start + speed / (3.5 * deceleration),
            first,
            acceleration,
            angular_acceleration: acceleration.perp() * (-2.5 / ball.radius),
            spin_deceleration: ball.spin_deceleration,
        }
    }

    #[inline]
    fn rolling(start: f64, first: Kinematics, ball: &Ball) -> Self {
        let speed = first.velocity.length_squared().sqrt();
        if speed < NEGLIGIBLE {
            return Self::standing(start, first, ball);
        }
        let (deceleration, curvature) = (ball.rolling_friction * GRAVITY, ball.radius.recip());
        let acceleration = first.velocity * (-deceleration / speed);
        Self {
            phase: Phase::Rolling,
            start,
            end: start + speed / deceleration,
            first: Kinematics { spin: (first.velocity.perp() * curvature).extend(first.spin.z), ..first },
            acceleration,
            angular_acceleration: acceleration.perp() * curvature,
            spin_deceleration: ball.spin_deceleration,
        }
    }

    /// A ball that has stopped traveling.
    #[inline]
    pub fn standing(start: f64, first: Kinematics, ball: &Ball) -> Self {
        Self {
            phase: Phase::Standing,
            start,
            end: f64::INFINITY,
            first: Kinematics { velocity: DVec2::ZERO, spin: DVec3::Z * first.spin.z, ..first },
            acceleration: DVec2::ZERO,
            angular_acceleration: DVec2::ZERO,
            spin_deceleration: ball.spin_deceleration,
        }
    }

    /// A ball that drops.
    pub fn pocketed(start: f64, first: Kinematics, ball: &Ball, pocket: Pocket) -> Self {
        Self { phase: Phase::Pocketed(pocket), first, ..Self::standing(start, first, ball) }
    }

    /// The phase that follows this one's end.
    #[inline]
    pub fn next(&self, ball: &Ball) -> Self {
        let begin = if self.phase == Phase::Sliding { Self::rolling } else { Self::standing };
        begin(self.end, self.at(self.end), ball)
    }

    /// Whether its center moves over the cloth.
    #[inline]
    pub fn travels(&self) -> bool {
        matches!(self.phase, Phase::Sliding | Phase::Rolling)
    }

    /// The pocket that it is in.
    #[inline]
    pub fn pocket(&self) -> Option<Pocket> {
        if let Phase::Pocketed(pocket) = self.phase { Some(pocket) } else { None }
    }

    /// When the spin about the vertical has died, in seconds.
    pub fn spin_end(&self) -> f64 {
        self.start + self.first.spin.z.abs() / self.spin_deceleration
    }

    /// The ball on the cloth at a time from the start to the end.
    #[inline]
    pub fn at(&self, time: f64) -> Kinematics {
        let (elapsed, spin) = (time - self.start, self.first.spin);
        let Trajectory { position, velocity, .. } = self.trajectory_from(time);
        let upright = (spin.z.abs() - self.spin_deceleration * elapsed).max(0.0).copysign(spin.z);
        Kinematics {
            position,
            velocity,
            spin: (spin.truncate() + self.angular_acceleration * elapsed).extend(upright),
        }
    }

    /// Its center's path, with time counted from `time`.
    #[inline]
    pub(crate) fn trajectory_from(&self, time: f64) -> Trajectory {
        let Kinematics { position, velocity, .. } = self.first;
        Trajectory { position, velocity, acceleration: self.acceleration }.after(time - self.start)
    }
}
