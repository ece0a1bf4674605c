//! Taking a velocity through the forces of one step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Probe, Vec3};

use crate::World;

/// How forces are turned into motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Integrator {
    /// Semi-implicit Euler: first order, and the fastest.
    #[default]
    Euler,
    /// Velocity Verlet: second order, for twice the work.
    Verlet,
    /// The classic Runge-Kutta method: fourth order, for four times the work.
    Rk4,
}

/// One evaluation of the forces, at a state that is predicted from the one before.
struct Stage {
    /// The share of the step that has passed.
    at: f32,
    /// The share of the earlier acceleration in the velocity that leads there.
    bend: f32,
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
    fn stages(self) -> &'static [Stage] {
        const SIXTH: f32 = 1.0 / 6.0;
        match self {
            Self::Euler => const { &[stage(0.0, 0.0, 1.0, 1.0)] },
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

/// Two means of the acceleration over a step, in m/s².
#[derive(Clone, Copy)]
pub struct Integral<L: Lane> {
    /// Gives the velocity of the straight path from the first position to the last.
    pub for_path: Vec3<L>,
    /// Gives the last velocity.
    pub for_end: Vec3<L>,
}

impl World {
    /// Integrates the forces on an element for as long as `start` says that they are held.
    #[inline(always)]
    pub fn integrate<L: Lane>(&self, integrator: Integrator, start: Probe<L>) -> Integral<L> {
        let step = start.held;
        let mut probe =
            if integrator == Integrator::Euler { start } else { Probe { held: Float::splat(0.0), ..start } };
        let (mut acceleration, mut for_path, mut for_end) = (Vec3::zero(), Vec3::zero(), Vec3::zero());
        for stage in integrator.stages() {
            if stage.at > 0.0 {
                let passed = step * stage.at;
                probe.position =
                    start.position + (probe.velocity + acceleration * (step * stage.bend)) * passed;
                probe.velocity = start.velocity + acceleration * passed;
                probe.time = start.time + passed;
            }
            acceleration = self.acceleration(probe);
            for_path = for_path + acceleration * Float::splat(stage.for_path);
            for_end = for_end + acceleration * Float::splat(stage.for_end);
        }
        Integral { for_path, for_end }
    }
}
