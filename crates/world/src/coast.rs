//! A shortcut through the step for balls that are near nothing but a level ground.
//!
//! It gives what [`World::integrate`] and [`World::travel`] would, for the CPU. Those pick each force
//! and shape anew for every vector, inside one long chain of dependent operations. Here a batch of vectors
//! goes through one short loop for each force and collider, which keeps the processor full.

use teem_compute::lane::{Float, Influence, Lane, Mask, Probe, Vec3, when};

use crate::colliders::{Impact, Path, Up};
use crate::{Body, Journey, World};

/// What a ball's surroundings hold for it.
#[derive(Clone, Copy)]
pub struct Survey<L: Lane> {
    /// m/s², from all but the linear forces.
    pub(crate) acceleration: Vec3<L>,
    /// m, from its center to the nearest collider other than the ground.
    room: Float<L>,
}

impl<L: Lane> Survey<L> {
    /// No forces and endless room.
    #[inline(always)]
    pub fn blank() -> Self {
        Self { acceleration: Vec3::zero(), room: Float::splat(f32::MAX) }
    }
}

impl World {
    /// The first stage, which fills in blank surveys. `probe` gives the element that goes with each. Only
    /// [`coast`](Self::coast) needs them `with_forces`.
    #[inline(always)]
    pub fn survey<L: Lane>(
        &self,
        surveys: &mut [Survey<L>],
        with_forces: bool,
        probe: impl Fn(usize) -> Probe<L>,
    ) {
        if with_forces {
            let half = Float::param(self.dt / 2.0);
            for attractor in &self.felt.attractors {
                for (index, survey) in surveys.iter_mut().enumerate() {
                    survey.acceleration = survey.acceleration + attractor.on(halfway(probe(index), half));
                }
            }
            for other in &self.felt.others {
                for (index, survey) in surveys.iter_mut().enumerate() {
                    survey.acceleration = survey.acceleration + other.evaluate(halfway(probe(index), half));
                }
            }
        }
        for (index, collider) in self.colliders().enumerate() {
            if Some(index) != self.ground {
                for (index, survey) in surveys.iter_mut().enumerate() {
                    survey.room = collider.room_around(probe(index).position, self.dt).min(survey.room);
                }
            }
        }
    }

    /// The second stage: a whole leapfrog step in a world that [is smooth](Self::is_smooth), and where the
    /// shortcut holds.
    #[inline(always)]
    pub fn coast<L: Lane>(
        &self,
        survey: &Survey<L>,
        (position, velocity): (Vec3<L>, Vec3<L>),
        radius: Float<L>,
        step: Float<L>,
    ) -> (Journey<L>, Mask<L>) {
        let acceleration = survey.acceleration + self.felt.linear(velocity);
        let [in_path, mean] = self.decay;
        let body = Body {
            position,
            velocity: velocity + acceleration * Float::param(self.dt * in_path),
            gain: acceleration * Float::param(self.dt * (mean - in_path)),
            acceleration: acceleration * Float::param(mean),
            radius,
            step,
        };
        self.glide(survey, body)
    }

    /// The part of the second stage that moves a ball whose velocity has the forces in it.
    #[inline(always)]
    pub fn glide<L: Lane>(&self, survey: &Survey<L>, body: Body<L>) -> (Journey<L>, Mask<L>) {
        let Body { position, velocity, gain, acceleration, radius, step } = body;
        // This leaves to the long way every ball whose numbers might overflow, or have.
        let mut holds = (velocity.x.abs() + velocity.y.abs() + velocity.z.abs()).lt(1e15);
        if self.colliders().len() > usize::from(self.ground.is_some()) {
            // A bounce adds no more speed than the forces do in a step.
            holds =
                holds & survey.room.gt(radius + (velocity.length() + acceleration.length() * step) * step);
        }

        let (mut time, mut rebound, mut rests) = (Float::splat(0.0), velocity, Mask::splat(false));
        let mut touched = rests;
        if let Some(index) = self.ground {
            let ground = &self.colliders[index];
            let offset = ground.offset_of(position);
            let hit = Path { offset, velocity, radius, duration: step }.meet_plane(Up, holds);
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
            (touched, holds) = (hit.found, holds & !hit.buried);
        }
        let contact = position + velocity * time;
        let since_contact = step - time;
        (
            Journey {
                position: contact + rebound * since_contact,
                velocity: rests.select(rebound, rebound + gain),
                touched,
                contact,
                since_contact,
            },
            holds,
        )
    }
}

/// Where the leapfrog method takes the forces.
#[inline(always)]
fn halfway<L: Lane>(start: Probe<L>, half_step: Float<L>) -> Probe<L> {
    Probe {
        position: start.position + start.velocity * half_step,
        time: start.time + half_step,
        lag: half_step,
        ..start
    }
}
