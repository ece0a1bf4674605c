//! Moving the balls that come near no collider but the ground, which most do.
//!
//! The CPU does this for whole vectors where they lie, and packs the few other balls for
//! [`World::move_and_collide`]. The ground is no reason to pack a ball, since so many lie on it.

use teem_compute::lane::{Aabb, Float, Lane, Mask, Vec3, Word, when};

use crate::colliders::{Collider, Impact, Material, Path, SKIN, Up};
use crate::{Body, MoveResult, World};

/// The level plane of a world, if it has one, in the form that a loop keeps at hand.
#[derive(Clone, Copy)]
pub struct Ground<L: Lane>(Option<(Vec3<L>, Material<L>)>);

/// A ball's step as it would be if the ground were the only collider.
pub struct Flight<L: Lane> {
    /// How the step would end.
    pub result: MoveResult<L>,
    /// Whether that is what [`World::move_and_collide`] would give, in such a world.
    pub is_valid: Mask<L>,
}

/// A sphere that holds a ball all through its flight, and what it meets.
#[derive(Clone, Copy)]
pub struct Reach<L: Lane> {
    center: Vec3<L>,
    radius: Float<L>,
    /// One more than the index of an obstacle that comes into it, or else zero.
    pub obstacle: Word<L>,
    /// Whether an obstacle that moves comes into it.
    pub is_disturbed: Mask<L>,
}

impl<L: Lane> Ground<L> {
    /// The flight of each `active` ball.
    #[inline(always)]
    pub fn fly(&self, body: Body<L>, active: Mask<L>) -> Flight<L> {
        let Body { position, velocity, gain, acceleration, radius, step } = body;
        // This leaves to the general path every ball whose numbers might overflow, or have.
        let mut is_valid = (velocity.x.abs() + velocity.y.abs() + velocity.z.abs()).lt(1e15);
        let never = Mask::splat(false);
        let (mut time, mut rebound, mut rests, mut touched) = (Float::splat(0.0), velocity, never, never);
        if let Some((center, material)) = self.0 {
            let hit =
                Path { offset: position - center, velocity, radius, duration: step }.hit_plane(Up, active);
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
                    let (change, rests) = material.rebound(impact);
                    (hit.time, velocity + change, rests)
                },
            );
            (touched, is_valid) = (hit.found, is_valid & !hit.buried);
        }
        let (contact, since_contact) = (position + velocity * time, step - time);
        let (position, velocity) = (contact + rebound * since_contact, rests.select(rebound, rebound + gain));
        Flight { result: MoveResult { position, velocity, touched, contact, since_contact }, is_valid }
    }
}

impl<L: Lane> Reach<L> {
    /// A reach of no size.
    #[inline(always)]
    pub fn blank() -> Self {
        Self {
            center: Vec3::zero(),
            radius: Float::splat(0.0),
            obstacle: Word::splat(0),
            is_disturbed: Mask::splat(false),
        }
    }

    /// The reach of a ball's flight, which has met nothing yet.
    #[inline(always)]
    pub fn of(body: &Body<L>, flight: &MoveResult<L>) -> Self {
        let center = (body.position + flight.position) * Float::splat(0.5);
        let farthest =
            (body.position - center).length_squared().max((flight.contact - center).length_squared());
        Self { center, radius: farthest.sqrt() + body.radius + 2.0 * SKIN, ..Self::blank() }
    }

    #[inline(always)]
    fn meet(
        &self,
        (obstacle, moving): (Word<L>, Mask<L>),
        (index, collider): (usize, &Collider),
        dt: f32,
        active: Mask<L>,
    ) -> (Word<L>, Mask<L>) {
        let is_near = active & collider.may_reach(self.center, self.radius, dt);
        (
            is_near.select(Word::param(index as u32 + 1), obstacle),
            if collider.is_still { moving } else { moving | is_near },
        )
    }
}

impl World {
    /// The first collider that is a level plane at rest.
    #[inline(always)]
    pub fn ground<L: Lane>(&self) -> Ground<L> {
        let Some(index) = self.broad_phase.ground else { return Ground(None) };
        let ground = &self.colliders[index];
        Ground(Some((Vec3::param(ground.center), Material::of(ground))))
    }

    /// Whether there is any collider but the [`ground`](Self::ground).
    pub fn has_obstacles(&self) -> bool {
        self.broad_phase.few_obstacles.as_ref().is_none_or(|few| !few.is_empty())
    }

    /// Notes the obstacles that come into each reach of a batch.
    #[inline(always)]
    pub fn find_obstacles<L: Lane>(&self, batch: &mut [Reach<L>]) {
        let all = Mask::splat(true);
        if let Some(few) = &self.broad_phase.few_obstacles {
            for index in few {
                let collider = &self.colliders[*index];
                for reach in &mut *batch {
                    (reach.obstacle, reach.is_disturbed) =
                        reach.meet((reach.obstacle, reach.is_disturbed), (*index, collider), self.dt, all);
                }
            }
            return;
        }
        for reach in batch {
            let bounds = Aabb::swept(reach.center, reach.center, reach.radius);
            (reach.obstacle, reach.is_disturbed) = self.fold_near(
                all,
                (reach.obstacle, reach.is_disturbed),
                #[inline(always)]
                |_| bounds,
                #[inline(always)]
                |met, (index, collider), is_near| match Some(index) == self.broad_phase.ground {
                    true => met,
                    false => reach.meet(met, (index, collider), self.dt, is_near),
                },
            );
        }
    }
}
