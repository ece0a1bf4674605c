//! A fast path through the step, for balls that are near nothing but a level ground.
//!
//! It gives what [`World::integrate`] and [`World::move_and_collide`] would, for the CPU. Those pick each force and
//! shape anew for every vector, inside one long chain of dependent operations. Here a batch of vectors goes through
//! one short loop for each force and collider, which keeps the processor full.

use teem_compute::lane::{Float, Lane, Mask, Probe, ProbeField, Vec3, when};

use crate::colliders::{Impact, Path, Up};
use crate::{Body, MoveResult, World};

/// The forces and the free space around a ball.
#[derive(Clone, Copy)]
pub struct Surroundings<L: Lane> {
    /// The acceleration from all but the linear forces, in m/s².
    pub(crate) acceleration: Vec3<L>,
    /// The distance from its center to the nearest collider other than the ground, in meters.
    free_distance: Float<L>,
}

impl<L: Lane> Surroundings<L> {
    /// Surroundings with no forces and no colliders.
    #[inline(always)]
    pub fn blank() -> Self {
        Self { acceleration: Vec3::zero(), free_distance: Float::splat(f32::MAX) }
    }
}

impl World {
    /// The first stage, which fills in a `batch` of blank surroundings. `probe` gives the element that goes with
    /// each. Only [`fast_step`](Self::fast_step) needs them `with_forces`.
    #[inline(always)]
    pub fn sample_surroundings<L: Lane>(
        &self,
        batch: &mut [Surroundings<L>],
        with_forces: bool,
        probe: impl Fn(usize) -> Probe<L>,
    ) {
        if with_forces {
            let half = Float::param(self.dt / 2.0);
            for attractor in &self.fine_forces.attractors {
                for (index, surroundings) in batch.iter_mut().enumerate() {
                    surroundings.acceleration =
                        surroundings.acceleration + attractor.on(halfway(probe(index), half));
                }
            }
            for other in &self.fine_forces.others {
                for (index, surroundings) in batch.iter_mut().enumerate() {
                    surroundings.acceleration =
                        surroundings.acceleration + other.evaluate(halfway(probe(index), half));
                }
            }
        }
        for (index, collider) in self.colliders().enumerate() {
            if Some(index) != self.ground {
                for (index, surroundings) in batch.iter_mut().enumerate() {
                    surroundings.free_distance = collider
                        .free_distance(probe(index).position, self.dt)
                        .min(surroundings.free_distance);
                }
            }
        }
    }

    /// The second stage: a whole leapfrog step in a world that [is smooth](Self::is_smooth). The mask tells where the
    /// fast path is valid; the other balls must take the general one.
    #[inline(always)]
    pub fn fast_step<L: Lane>(
        &self,
        surroundings: &Surroundings<L>,
        (position, velocity): (Vec3<L>, Vec3<L>),
        radius: Float<L>,
        step: Float<L>,
    ) -> (MoveResult<L>, Mask<L>) {
        let acceleration = surroundings.acceleration + self.fine_forces.linear(velocity);
        let [in_path, mean] = self.decay;
        let body = Body {
            position,
            velocity: velocity + acceleration * Float::param(self.dt * in_path),
            gain: acceleration * Float::param(self.dt * (mean - in_path)),
            acceleration: acceleration * Float::param(mean),
            radius,
            step,
        };
        self.fast_move(surroundings, body)
    }

    /// The part of the second stage that moves a ball whose velocity already includes the forces.
    #[inline(always)]
    pub fn fast_move<L: Lane>(
        &self,
        surroundings: &Surroundings<L>,
        body: Body<L>,
    ) -> (MoveResult<L>, Mask<L>) {
        let Body { position, velocity, gain, acceleration, radius, step } = body;
        // This leaves to the general path every ball whose numbers might overflow, or have.
        let mut is_valid = (velocity.x.abs() + velocity.y.abs() + velocity.z.abs()).lt(1e15);
        if self.colliders().len() > usize::from(self.ground.is_some()) {
            // A bounce adds no more speed than the forces do in a step.
            is_valid = is_valid
                & surroundings
                    .free_distance
                    .gt(radius + (velocity.length() + acceleration.length() * step) * step);
        }

        let (mut time, mut rebound, mut rests) = (Float::splat(0.0), velocity, Mask::splat(false));
        let mut touched = rests;
        if let Some(index) = self.ground {
            let ground = &self.colliders[index];
            let offset = ground.offset_of(position);
            let hit = Path { offset, velocity, radius, duration: step }.hit_plane(Up, is_valid);
            (time, rebound, rests) = when(
                hit.found,
                (time, rebound, rests),
                #[inline(always)]
                || {
                    let (time_left, resting_restitution) = (step - hit.time, Float::splat(0.0));
                    let impact = Impact {
                        velocity,
                        gain,
                        normal: Up,
                        acceleration,
                        step,
                        time_left,
                        resting_restitution,
                    };
                    let (change, rests) = ground.rebound(impact, None);
                    (hit.time, velocity + change, rests)
                },
            );
            (touched, is_valid) = (hit.found, is_valid & !hit.buried);
        }
        let contact = position + velocity * time;
        let since_contact = step - time;
        (
            MoveResult {
                position: contact + rebound * since_contact,
                velocity: rests.select(rebound, rebound + gain),
                touched,
                contact,
                since_contact,
            },
            is_valid,
        )
    }
}

/// The probe half a step on, where the leapfrog method evaluates the forces.
#[inline(always)]
fn halfway<L: Lane>(start: Probe<L>, half_step: Float<L>) -> Probe<L> {
    Probe {
        position: start.position + start.velocity * half_step,
        time: start.time + half_step,
        lag: half_step,
        ..start
    }
}
