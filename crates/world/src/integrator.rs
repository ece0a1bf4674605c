//! Taking a velocity through the forces of one step.
//!
//! A step is cut into substeps that are short beside the forces' frequencies, and near an attractor beside the
//! time that passing it takes. Damping is integrated exactly, so it needs none. Substeps of changing length would
//! let an orbit's energy drift, so each is corrected to the attractors' potential.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Probe, Vec3, repeat, when_set};
use teem_core::Reflect;

use crate::World;

/// Radians of the forces' frequencies in a substep. Beyond 2 a spring would grow.
const PHASE: f32 = 0.7;

/// The most substeps that those frequencies get.
const EVEN_SUBSTEPS: f32 = 64.0;

/// The highest frequency that they follow, in radians a step.
pub(crate) const FASTEST: f32 = PHASE * EVEN_SUBSTEPS;

/// Radians around an attractor in a substep, and the most substeps that this gets.
const PASSING_PHASE: f32 = 0.35;
const MOST_SUBSTEPS: u32 = 256;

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

/// What the attractors do in a substep.
#[derive(Clone, Copy)]
struct Attraction<L: Lane> {
    /// Their mean pull, in m/s².
    pull: Vec3<L>,
    /// The energy that the pull gave for each kilogram, in m²/s².
    work: Float<L>,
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

teem_compute::lanes! {
    /// An element between two substeps.
    struct Progress<L> {
        position: Vec3<L>,
        /// The velocity gained since the step began, in m/s.
        gained: Vec3<L>,
        /// How far that gain has taken it beyond its first velocity's path, in meters.
        lead: Vec3<L>,
        /// The time left in the step, in seconds.
        left: Float<L>,
    }
}

impl World {
    /// Whether one leapfrog step of the forces does for a whole step, with the same damping everywhere.
    pub fn is_smooth(&self) -> bool {
        self.fine_forces.is_simple()
            && self.fine_forces.frequency * self.dt <= PHASE
            && !self.has_stiff_attractor()
    }

    fn has_stiff_attractor(&self) -> bool {
        self.fine_forces.attractors.iter().any(|attractor| attractor.is_stiff(self.dt))
    }

    /// Integrates the forces on an element over the step of the probe `start`.
    #[inline(always)]
    pub fn integrate<L: Lane>(&self, integrator: Integrator, start: Probe<L>) -> Kick<L> {
        // The methods of several stages know nothing of damping or of turning, and would gain or lose speed.
        let greatest_turn = if integrator == Integrator::Rk4 { 0.2 } else { 0.02 };
        let is_beyond_stages = self.fine_forces.greatest_damping() * self.dt > 0.5
            || self.fine_forces.greatest_spin() * self.dt > greatest_turn;
        let integrator = if is_beyond_stages { Integrator::Euler } else { integrator };
        let first = Progress {
            position: start.position,
            gained: Vec3::zero(),
            lead: Vec3::zero(),
            left: start.duration,
        };
        let (last, _) = repeat(
            MOST_SUBSTEPS + 2,
            start.duration.gt(0.0),
            first,
            #[inline(always)]
            |_, now| {
                let next = self.substep(integrator, start, now);
                (next, next.left.gt(0.0))
            },
        );
        Kick { to_mean: last.lead * (1.0 / start.duration.max(1e-20)), to_end: last.gained }
    }

    #[inline(always)]
    fn substep<L: Lane>(&self, integrator: Integrator, start: Probe<L>, now: Progress<L>) -> Progress<L> {
        let (position, velocity) = (now.position, start.velocity + now.gained);
        let duration = self.substep_length(position, velocity, now.left);
        let probe =
            Probe { position, velocity, time: start.time + (start.duration - now.left), duration, ..start };
        let (Kick { mut to_mean, mut to_end }, attraction, damped) = self.kick(integrator, probe);
        if !self.fine_forces.attractors.is_empty() {
            (to_mean, to_end) = when_set(
                self.has_stiff_attractor(),
                (to_mean, to_end),
                #[inline(always)]
                || {
                    // Close to an attractor, even the rounding of the position is worth energy.
                    let shift = (velocity + to_mean) * duration;
                    let shift = duration.lt(start.duration).select((position + shift) - position, shift);
                    let fix = self.energy_correction(probe, shift, velocity + to_end, attraction);
                    (to_mean + fix.to_mean * damped, to_end + fix.to_end * damped)
                },
            );
        }
        let shift = (velocity + to_mean) * duration;
        Progress {
            position: position + shift,
            gained: now.gained + to_end,
            lead: now.lead + (now.gained + to_mean) * duration,
            left: now.left - duration,
        }
    }

    /// The length of the next substep in seconds: an even part of the time that is `left`.
    #[inline(always)]
    fn substep_length<L: Lane>(&self, position: Vec3<L>, velocity: Vec3<L>, left: Float<L>) -> Float<L> {
        let mut density = Float::param((self.fine_forces.frequency / PHASE).min(EVEN_SUBSTEPS / self.dt));
        for attractor in &self.fine_forces.attractors {
            density = when_set(
                attractor.is_stiff(self.dt),
                density,
                #[inline(always)]
                || density.max(attractor.frequency(position, velocity) * (1.0 / PASSING_PHASE)),
            );
        }
        let pieces = -(0.001 - left * density.min(Float::param(MOST_SUBSTEPS as f32 / self.dt))).floor();
        pieces.gt(1.0).select(left / pieces, left)
    }

    /// One substep's kick, the attractors' part in it, and the share of a velocity that damping leaves.
    #[inline(always)]
    fn kick<L: Lane>(&self, integrator: Integrator, start: Probe<L>) -> (Kick<L>, Attraction<L>, Float<L>) {
        let (step, is_leapfrog) = (start.duration, integrator == Integrator::Euler);
        let (mut probe, mut acceleration) = (start, Vec3::zero());
        let (mut for_path, mut for_end, mut attraction) = (Vec3::zero(), Vec3::zero(), Vec3::zero());
        for stage in integrator.stages() {
            if stage.at > 0.0 {
                let passed = step * stage.at;
                probe.position =
                    start.position + (probe.velocity + acceleration * (step * stage.bend)) * passed;
                probe.velocity = start.velocity + acceleration * passed;
                probe.time = start.time + passed;
                probe.lag = if is_leapfrog { passed } else { start.lag };
            }
            let pull = self.fine_forces.attraction(probe.position);
            acceleration = pull
                + self
                    .fine_forces
                    .all_but_attraction(probe, if is_leapfrog { step } else { Float::splat(0.0) });
            for_path = for_path + acceleration * Float::splat(stage.for_path);
            for_end = for_end + acceleration * Float::splat(stage.for_end);
            attraction = attraction + pull * Float::splat(stage.for_end);
        }
        if !is_leapfrog {
            let kick = Kick { to_mean: for_path * step, to_end: for_end * step };
            let work = attraction.dot(start.velocity + kick.to_end * Float::splat(0.5)) * step;
            return (kick, Attraction { pull: attraction, work }, Float::splat(1.0));
        }
        let decay = Decay::over(self.fine_forces.damping_at(probe.position) * step);
        let kick = Kick {
            to_mean: acceleration * (step * decay.in_path),
            to_end: acceleration * (step * decay.mean),
        };
        let work = attraction.dot(start.velocity + kick.to_mean) * step;
        (kick, Attraction { pull: attraction, work }, decay.left)
    }

    /// The kick that gives an element the energy of the attractors' potential, after a `shift` that ends at
    /// `velocity`. It scales the velocity. At the top of a fall that may not be enough, and the element is lowered
    /// too.
    #[inline(always)]
    fn energy_correction<L: Lane>(
        &self,
        start: Probe<L>,
        shift: Vec3<L>,
        velocity: Vec3<L>,
        Attraction { pull, work }: Attraction<L>,
    ) -> Kick<L> {
        let mut lacking = -work;
        for attractor in &self.fine_forces.attractors {
            lacking = lacking + attractor.work(start.position, shift);
        }
        let square = velocity.length_squared();
        let growth = (2.0 * lacking / square.max(1e-30)).clamp(-1.0, 1e12);
        let excess = (-0.5 * square - lacking).max(0.0);
        let falling_time = (excess / (pull.length_squared() * start.duration).max(1e-30)).min(start.duration);
        Kick { to_mean: pull * falling_time, to_end: velocity * (growth / (1.0 + (1.0 + growth).sqrt())) }
    }
}
