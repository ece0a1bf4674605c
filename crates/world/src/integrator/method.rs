//! The methods of integration, and what one substep of each gives.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Probe, Vec3};
use teem_core::Reflect;

use crate::Body;

/// How forces are turned into motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub enum Integrator {
    /// Semi-implicit Euler with the forces taken halfway, which is the leapfrog method: second order, and the fastest.
    #[default]
    Euler,
    /// Velocity Verlet: second order in forces that follow the velocity too, for twice the work.
    Verlet,
    /// The classic Runge-Kutta method: fourth order, for four times the work.
    Rk4,
}

/// One evaluation of the forces, at a state that is predicted from the one before.
pub(super) struct Stage {
    /// The share of the step that has passed.
    pub at: f32,
    /// The share of the earlier acceleration in the velocity that leads there.
    pub bend: f32,
    /// Its acceleration's weight in the step's mean velocity.
    for_path: f32,
    /// Its weight in the last velocity.
    for_end: f32,
}

const fn stage(at: f32, bend: f32, for_path: f32, for_end: f32) -> Stage {
    Stage { at, bend, for_path, for_end }
}

impl Integrator {
    #[inline(always)]
    pub(super) fn stages(self) -> &'static [Stage] {
        const SIXTH: f32 = 1.0 / 6.0;
        match self {
            Self::Euler => const { &[stage(0.5, 0.0, 0.5, 1.0)] },
            Self::Verlet => const { &[stage(0.0, 0.0, 0.5, 0.5), stage(1.0, 0.5, 0.0, 0.5)] },
            Self::Rk4 => {
                const {
                    &[
                        stage(0.0, 0.0, SIXTH, SIXTH),
                        stage(0.5, 0.0, SIXTH, 2.0 * SIXTH),
                        stage(0.5, 0.0, SIXTH, 2.0 * SIXTH),
                        stage(1.0, 0.0, 0.0, SIXTH),
                    ]
                }
            }
        }
    }
}

/// What forces add to a velocity in some time, in m/s.
#[derive(Clone, Copy)]
pub struct Kick<L: Lane> {
    /// The change that gives the velocity of the straight path from the first position to the last.
    pub to_mean: Vec3<L>,
    /// The change that gives the final velocity.
    pub to_end: Vec3<L>,
}

impl<L: Lane> Kick<L> {
    /// The ball that this kick sends on its `step` of some seconds, from a position and a velocity.
    #[inline(always)]
    pub fn body(self, position: Vec3<L>, velocity: Vec3<L>, radius: Float<L>, step: Float<L>) -> Body<L> {
        let acceleration = self.to_end * (1.0 / step.max(1e-20));
        Body {
            position,
            velocity: velocity + self.to_mean,
            gain: self.to_end - self.to_mean,
            acceleration,
            radius,
            step,
        }
    }
}

/// What the attractors do in a substep.
#[derive(Clone, Copy)]
pub(super) struct Attraction<L: Lane> {
    /// Their mean pull, in m/s².
    pub pull: Vec3<L>,
    /// The energy that the pull gave for each kilogram, in m²/s².
    pub work: Float<L>,
}

/// How an acceleration fades while damping takes the velocity to its terminal one: the functions φ₀, φ₁ and
/// φ₂ of exponential integrators.
#[derive(Clone, Copy)]
pub(crate) struct Decay<L: Lane> {
    /// The share of it that is left at the end.
    pub left: Float<L>,
    /// Its mean share.
    pub mean: Float<L>,
    /// Its share in the mean velocity, which without damping is a half.
    pub in_path: Float<L>,
}

impl<L: Lane> Decay<L> {
    /// The decay over a time that is `z` times the damping's time constant. The exponential is one over its series to
    /// `z⁴`, which is never negative, so nothing overshoots.
    #[inline(always)]
    pub fn over(z: Float<L>) -> Self {
        let mean = 1.0 + z * (0.5 + z * (1.0 / 6.0 + z * (1.0 / 24.0)));
        let in_path = 0.5 + z * (1.0 / 3.0 + z * (0.125 + z * (1.0 / 24.0)));
        let left = 1.0 / (1.0 + z * mean);
        Self { left, mean: mean * left, in_path: in_path * left }
    }
}

/// The weighted sums over the stages of a substep, in m/s².
#[derive(Clone, Copy)]
pub(super) struct StageSums<L: Lane> {
    for_path: Vec3<L>,
    for_end: Vec3<L>,
    attraction: Vec3<L>,
}

impl<L: Lane> StageSums<L> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { for_path: Vec3::zero(), for_end: Vec3::zero(), attraction: Vec3::zero() }
    }

    /// The substep's kick, the attractors' part in it, and the share of a velocity that damping leaves.
    #[inline(always)]
    pub fn kick(&self, start: Probe<L>) -> (Kick<L>, Attraction<L>, Float<L>) {
        let kick = Kick { to_mean: self.for_path * start.duration, to_end: self.for_end * start.duration };
        let work = self.attraction.dot(start.velocity + kick.to_end * Float::splat(0.5)) * start.duration;
        (kick, Attraction { pull: self.attraction, work }, Float::splat(1.0))
    }

    #[inline(always)]
    pub fn plus(self, stage: &Stage, (pull, acceleration): (Vec3<L>, Vec3<L>)) -> Self {
        Self {
            for_path: self.for_path + acceleration * Float::splat(stage.for_path),
            for_end: self.for_end + acceleration * Float::splat(stage.for_end),
            attraction: self.attraction + pull * Float::splat(stage.for_end),
        }
    }
}
