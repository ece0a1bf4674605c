//! Moving a ball through the colliders for one step.
//!
//! The path is a chain of straight segments. Each ends at the earliest touch among all the colliders, so a bounce off
//! one cannot carry the ball through another.

use teem_compute::lane::{Aabb, Float, Lane, Mask, Vec3, Word, fold_items, repeat, when};

use crate::World;
use crate::colliders::{Impact, Material, Path};

/// Bounces in one step. A ball that has used them all waits at the last for the next step.
pub const MAX_BOUNCES: u32 = 16;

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

teem_compute::lanes! {
    /// A ball at the end of its step.
    pub struct MoveResult<L> {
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

teem_compute::lanes! {
    /// The earliest touch of a segment that is known so far.
    struct Touch<L> {
        found: Mask<L>,
        buried: Mask<L>,
        /// The time from the segment's start, in seconds.
        time: Float<L>,
        normal: Vec3<L>,
        /// The ball's velocity relative to the collider, in m/s.
        velocity: Vec3<L>,
        /// The collider's index.
        collider: Word<L>,
    }
}

impl World {
    /// Moves each `active` ball to the end of the step. What it returns for the others means nothing.
    #[inline(always)]
    pub fn move_and_collide<L: Lane>(&self, body: Body<L>, active: Mask<L>) -> MoveResult<L> {
        self.try_move_and_collide(body, active, MAX_BOUNCES).0
    }

    /// Like [`move_and_collide`](Self::move_and_collide), but it gives up on the balls whose paths have more than so many
    /// `segments`, and returns those too. With [`MAX_BOUNCES`] it gives up on none.
    #[inline(always)]
    pub fn try_move_and_collide<L: Lane>(
        &self,
        body: Body<L>,
        active: Mask<L>,
        segments: u32,
    ) -> (MoveResult<L>, Mask<L>) {
        let first = Segment {
            position: body.position,
            velocity: body.velocity,
            time_left: body.step,
            bounces: Float::splat(0.0),
            buried: Mask::splat(false),
            has_rested: Mask::splat(false),
        };
        let (last, unfinished) = repeat(
            segments,
            active,
            first,
            #[inline(always)]
            |active, segment| {
                let (next, found) = self.next_segment(body, segment, active);
                (next, found & Mask::param(!self.broad_phase.is_one_convex))
            },
        );
        let given_up = unfinished & Mask::splat(segments < MAX_BOUNCES);
        let (waits, buried) = (unfinished & !given_up, last.buried & !given_up);
        let end = fold_items(
            self.broad_phase.meshes.len(),
            last.position + last.velocity * (!unfinished).keep(last.time_left),
            #[inline(always)]
            |end, mesh| {
                self.colliders[self.broad_phase.meshes[mesh]].carry((end, body.radius), last.time_left, waits)
            },
        );
        let result = MoveResult {
            position: when(
                buried,
                end,
                #[inline(always)]
                || self.depenetrate(end, body.radius, buried),
            ),
            velocity: last.has_rested.select(last.velocity, last.velocity + body.gain),
            touched: last.bounces.gt(0.0),
            contact: last.position,
            since_contact: last.time_left,
        };
        (result, given_up)
    }

    /// The segment that starts at the next touch, and whether there is one.
    #[inline(always)]
    fn next_segment<L: Lane>(
        &self,
        body: Body<L>,
        segment: Segment<L>,
        active: Mask<L>,
    ) -> (Segment<L>, Mask<L>) {
        let touch = self.first_touch(segment, body.radius, active);
        let segment = Segment { buried: segment.buried | touch.buried, ..segment };
        let next = when(
            touch.found,
            segment,
            #[inline(always)]
            || {
                let time_left = segment.time_left - touch.time;
                let (change, rests) =
                    Material::gather(&self.broad_phase.materials, touch.collider).rebound(Impact {
                        velocity: touch.velocity,
                        gain: segment.has_rested.select(Vec3::zero(), body.gain),
                        normal: touch.normal,
                        acceleration: body.acceleration,
                        step: body.step,
                        time_left,
                        // A ball that is wedged would lose ever smaller parts of its speed to each side in turn and never
                        // get on. Reflecting it lets it run along the crease.
                        resting_restitution: segment.bounces.ge(2.0).keep(Float::splat(1.0)),
                    });
                Segment {
                    position: segment.position + segment.velocity * touch.time,
                    velocity: segment.velocity + self.with_nudge(touch, change),
                    time_left,
                    bounces: segment.bounces + 1.0,
                    has_rested: segment.has_rested | rests,
                    ..segment
                }
            },
        );
        (next, touch.found)
    }

    #[inline(always)]
    fn first_touch<L: Lane>(&self, segment: Segment<L>, radius: Float<L>, active: Mask<L>) -> Touch<L> {
        let Segment { position, velocity, time_left, .. } = segment;
        let none = Touch {
            found: Mask::splat(false),
            buried: Mask::splat(false),
            time: time_left,
            normal: Vec3::zero(),
            velocity,
            collider: Word::splat(0),
        };
        self.fold_near(
            active,
            none,
            #[inline(always)]
            |first| Aabb::swept(position, position + velocity * first.time, radius),
            #[inline(always)]
            |first, (index, collider), is_near| {
                let path = Path { offset: position, velocity, radius, duration: first.time };
                let (hit, velocity) = collider.sweep_moving(path, time_left, is_near);
                let first = Touch { buried: first.buried | hit.buried, ..first };
                when(
                    hit.found,
                    first,
                    #[inline(always)]
                    || Touch {
                        found: Mask::splat(true),
                        time: hit.time,
                        normal: hit.normal,
                        velocity,
                        collider: Word::param(index as u32),
                        ..first
                    },
                )
            },
        )
    }

    /// The `change` of velocity in a touch, with the nudge that paint adds.
    #[inline(always)]
    fn with_nudge<L: Lane>(&self, touch: Touch<L>, change: Vec3<L>) -> Vec3<L> {
        fold_items(
            self.broad_phase.paints.len(),
            change,
            #[inline(always)]
            |change, paint| {
                let index = self.broad_phase.paints[paint];
                when(
                    touch.found & touch.collider.is(Word::param(index as u32)),
                    change,
                    #[inline(always)]
                    || self.colliders[index].nudged(touch.velocity + change, touch.normal) - touch.velocity,
                )
            },
        )
    }

    /// Pushes a ball out of the colliders that it is in, but never into or through another.
    #[inline(always)]
    fn depenetrate<L: Lane>(&self, position: Vec3<L>, radius: Float<L>, active: Mask<L>) -> Vec3<L> {
        let push = self.fold_near(
            active,
            Vec3::zero(),
            #[inline(always)]
            |push| Aabb::swept(position + push, position + push, radius),
            #[inline(always)]
            |push, (_, collider), is_near| {
                let nearest = collider.nearest_where(position + push, is_near);
                is_near.select(push + nearest.normal * (radius - nearest.distance).max(0.0), push)
            },
        );
        let share = self.fold_near(
            active,
            Float::splat(1.0),
            #[inline(always)]
            |_| Aabb::swept(position, position + push, radius),
            #[inline(always)]
            |share, (_, collider), is_near| {
                is_near.select(collider.free_share((position, radius), push, share, is_near), share)
            },
        );
        position + push * share
    }
}
