//! Particles that have come to rest on a collider sleep, so that the CPU need not collide them again in each step.
//!
//! Whether friction holds a ball depends on where it is, on the colliders, and on the direction of the forces, but not on
//! their strength. So a particle that falls asleep keeps a hash of those, and sleeps for as long as they give the same
//! hash and no moving collider comes near. Nothing has to wake it, whatever changes.

use teem_compute::lane::{Float, Lane, Mask, Vec3, Word};
use teem_compute::random::mix;
use teem_world::{Kick, MoveResult, World};

/// A ball is at rest below this share of the speed that the forces give in a step. With no friction, it slides down any
/// slope of more radians than this.
const AT_REST: f32 = 1e-4;

/// The forces' direction is known to this many parts of a radian.
const DIRECTIONS: f32 = 1.0 / AT_REST;

/// Whether a ball with this `velocity` is at rest, under forces that give it this `kick`.
#[inline(always)]
pub(crate) fn is_at_rest<L: Lane>(velocity: Vec3<L>, kick: &Kick<L>) -> Mask<L> {
    velocity.length_squared().lt(kick.to_end.length_squared() * (AT_REST * AT_REST))
}

/// A hash of all that decides whether a ball stays at `position`.
#[inline(always)]
pub(crate) fn sleep_hash<L: Lane>(
    position: Vec3<L>,
    radius: Float<L>,
    kick: &Kick<L>,
    world: &World,
) -> Word<L> {
    let direction = kick.to_end.direction_or(Vec3::zero()).0 * Float::splat(DIRECTIONS);
    let mut hash = Word::param(world.still_colliders_hash());
    for number in [position.x, position.y, position.z, radius] {
        hash = mix(hash ^ number.as_word());
    }
    for part in [direction.x, direction.y, direction.z] {
        hash = mix(hash ^ (part + 0.5).floor().to_word());
    }
    // A particle that has never slept holds zero.
    hash | 1
}

/// The step of a ball that sleeps: it touches its collider all the time.
#[inline(always)]
pub(crate) fn sleeping_step<L: Lane>(position: Vec3<L>, step: Float<L>) -> MoveResult<L> {
    MoveResult {
        position,
        velocity: Vec3::zero(),
        touched: Mask::splat(true),
        contact: position,
        since_contact: step,
    }
}
