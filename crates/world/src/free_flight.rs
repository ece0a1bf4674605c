//! Moving the balls that come near no collider but the ground, which most do.
//!
//! The CPU does this for whole vectors where they lie, and packs the few other balls for
//! [`World::move_and_collide`]. The ground is no reason to pack a ball, since so many lie on it.

use teem_compute::lane::{Aabb, Float, Lane, Mask, when};

use crate::colliders::{Impact, Path, Up};
use crate::{Body, MoveResult, World};

/// A ball's step as it would be if the ground were the only collider.
pub struct Flight<L: Lane> {
    /// How the step would end.
    pub result: MoveResult<L>,
    /// Whether nothing else can interfere, so that the result is what [`World::move_and_collide`] would give.
    pub is_free: Mask<L>,
    /// Whether it comes near a collider that is moving.
    pub is_disturbed: Mask<L>,
}

impl World {
    /// The flight of each `active` ball.
    #[inline(always)]
    pub fn fly<L: Lane>(&self, body: Body<L>, active: Mask<L>) -> Flight<L> {
        let Body { position, velocity, gain, acceleration, radius, step } = body;
        // This leaves to the general path every ball whose numbers might overflow, or have.
        let mut is_free = (velocity.x.abs() + velocity.y.abs() + velocity.z.abs()).lt(1e15);
        let never = Mask::splat(false);
        let (mut time, mut rebound, mut rests, mut touched) = (Float::splat(0.0), velocity, never, never);
        if let Some(index) = self.broad_phase.ground {
            let ground = &self.colliders[index];
            let offset = ground.offset_of(position);
            let hit = Path { offset, velocity, radius, duration: step }.hit_plane(Up, active);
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
                    let (change, rests) = ground.material().rebound(impact);
                    (hit.time, velocity + change, rests)
                },
            );
            (touched, is_free) = (hit.found, is_free & !hit.buried);
        }
        let (contact, since_contact) = (position + velocity * time, step - time);
        let end = contact + rebound * since_contact;
        let result = MoveResult {
            position: end,
            velocity: rests.select(rebound, rebound + gain),
            touched,
            contact,
            since_contact,
        };
        if self.colliders.len() == usize::from(self.broad_phase.ground.is_some()) {
            return Flight { result, is_free, is_disturbed: never };
        }
        let bounds = Aabb::swept(position.min(contact).min(end), position.max(contact).max(end), radius);
        let (is_near, is_disturbed) = self.fold_near(
            active,
            (never, never),
            #[inline(always)]
            |_| bounds,
            #[inline(always)]
            |(any, moving), (index, collider), is_near| {
                let is_near = if Some(index) == self.broad_phase.ground {
                    never
                } else {
                    is_near & collider.may_reach(bounds)
                };
                (any | is_near, if collider.is_still { moving } else { moving | is_near })
            },
        );
        Flight { result, is_free: is_free & !is_near, is_disturbed }
    }
}
