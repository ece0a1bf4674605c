//! Moving a ball through the colliders for one step.
//!
//! The path is a chain of straight segments. Each ends at the earliest touch among all the colliders, so a bounce off
//! one cannot carry the ball through another.

use teem_compute::lane::{Float, Lane, Mask, Vec3, repeat, when};

use crate::World;
use crate::colliders::{Impact, Path};

/// Bounces in one step. A ball that has used them all waits at the last for the next step.
const MAX_BOUNCES: u32 = 16;

/// A ball at the start of its step.
#[derive(Clone, Copy)]
pub struct Body<L: Lane> {
    /// The position of its center, in meters.
    pub position: Vec3<L>,
    /// Its mean velocity over the step if nothing is in its way, in m/s.
    pub velocity: Vec3<L>,
    /// What its final velocity then has beyond that mean, in m/s.
    pub gain: Vec3<L>,
    /// The mean acceleration from the forces, in m/s².
    pub acceleration: Vec3<L>,
    /// The radius, in meters.
    pub radius: Float<L>,
    /// The length of its step, in seconds. It ends with the scene's step, and is shorter for a ball that was born
    /// within it.
    pub step: Float<L>,
}

/// A ball at the end of its step.
#[derive(Clone, Copy)]
pub struct MoveResult<L: Lane> {
    /// The position of its center, in meters.
    pub position: Vec3<L>,
    /// The velocity, in m/s.
    pub velocity: Vec3<L>,
    /// Whether it touched a collider on the way.
    pub touched: Mask<L>,
    /// Where its center was at the last touch, in meters.
    pub contact: Vec3<L>,
    /// The time from the last touch to the end of the step, in seconds.
    pub since_contact: Float<L>,
}

teem_compute::lanes! {
    /// The start of a straight part of the path.
    struct Segment<L> {
        position: Vec3<L>,
        velocity: Vec3<L>,
        time_left: Float<L>,
        bounces: Float<L>,
        buried: Mask<L>,
        /// Whether it has rested on a surface, which has then absorbed [`Body::gain`].
        has_rested: Mask<L>,
    }
}

impl World {
    /// Moves each `active` ball to the end of the step. What it returns for the others means nothing.
    #[inline(always)]
    pub fn move_and_collide<L: Lane>(&self, body: Body<L>, active: Mask<L>) -> MoveResult<L> {
        let (position, velocity) = (body.position, body.velocity);
        let first = Segment {
            position,
            velocity,
            time_left: body.step,
            bounces: Float::splat(0.0),
            buried: Mask::splat(false),
            has_rested: Mask::splat(false),
        };
        let one_is_enough = self.colliders().len() <= 1
            && self.colliders().all(
                #[inline(always)]
                |one| one.is_convex(),
            );
        let limit = if one_is_enough { 1 } else { MAX_BOUNCES };
        let (last, unfinished) = repeat(
            limit,
            active,
            first,
            #[inline(always)]
            |active, segment| self.next_segment(body, segment, active),
        );
        let time_left = if one_is_enough { last.time_left } else { (!unfinished).keep(last.time_left) };
        let mut end = last.position + last.velocity * time_left;
        for collider in self.colliders() {
            end = collider.carry((end, body.radius), last.time_left, unfinished);
        }
        MoveResult {
            position: when(
                last.buried,
                end,
                #[inline(always)]
                || self.depenetrate(end, body.radius, last.buried),
            ),
            velocity: last.has_rested.select(last.velocity, last.velocity + body.gain),
            touched: last.bounces.gt(0.0),
            contact: last.position,
            since_contact: last.time_left,
        }
    }

    /// The segment that starts at the next touch, and whether there is one.
    #[inline(always)]
    fn next_segment<L: Lane>(
        &self,
        body: Body<L>,
        segment: Segment<L>,
        active: Mask<L>,
    ) -> (Segment<L>, Mask<L>) {
        // A ball that is wedged would lose ever smaller parts of its speed to each side in turn and never
        // get on. Reflecting it lets it run along the crease.
        let resting_restitution = segment.bounces.ge(2.0).keep(Float::splat(1.0));
        let (mut found, mut buried) = (Mask::splat(false), segment.buried);
        let (mut earliest, mut change, mut rests) = (segment.time_left, Vec3::zero(), Mask::splat(false));
        for collider in self.colliders() {
            let path = Path {
                offset: segment.position,
                velocity: segment.velocity,
                radius: body.radius,
                duration: earliest,
            };
            let (hit, velocity) = collider.sweep_moving(path, segment.time_left, active);
            (earliest, change, rests) = when(
                hit.found,
                (earliest, change, rests),
                #[inline(always)]
                || {
                    let (change, rests) = collider.bounce(Impact {
                        velocity,
                        gain: segment.has_rested.select(Vec3::zero(), body.gain),
                        normal: hit.normal,
                        acceleration: body.acceleration,
                        step: body.step,
                        time_left: segment.time_left - hit.time,
                        resting_restitution,
                    });
                    (hit.time, change, rests)
                },
            );
            (found, buried) = (found | hit.found, buried | hit.buried);
        }
        let time = found.keep(earliest);
        let next = Segment {
            position: segment.position + segment.velocity * time,
            velocity: segment.velocity + change,
            time_left: segment.time_left - time,
            bounces: segment.bounces + found.keep(Float::splat(1.0)),
            buried,
            has_rested: segment.has_rested | rests,
        };
        (next, found)
    }

    /// Pushes a ball out of the colliders that it is in, but never into or through another.
    #[inline(always)]
    fn depenetrate<L: Lane>(&self, position: Vec3<L>, radius: Float<L>, active: Mask<L>) -> Vec3<L> {
        let mut push = Vec3::zero();
        for collider in self.colliders() {
            let nearest = collider.nearest_where(position + push, active);
            push = push + nearest.normal * (radius - nearest.distance).max(0.0);
        }
        let mut share = Float::splat(1.0);
        for collider in self.colliders() {
            share = collider.free_share((position, radius), push, share, active);
        }
        position + push * share
    }
}
