//! A person's velocity before contacts: blending, the long-range constraint, walls ahead, cohesion and limits.

use std::f32::consts::PI;

use teem_compute::columns::{Read, Write};
use teem_compute::grid::{AllElements, NeighborKernel, Neighborhood, TALLIES};
use teem_compute::lane::{Float, Lane, Mask, Word, when, when_set};

use super::{START, share};
use crate::spec::WeissSpec;
use crate::state::*;
use crate::step_context::StepContext;
use crate::terrain::{Body, NEAREST_WALL};
use crate::vec2::Vec2;

/// The radius of the smoothing kernel that weighs neighbors for cohesion and density, in a person's radii.
pub(crate) const KERNEL_RADIUS: f32 = 7.0;

/// A collision `t` seconds ahead has the stiffness `exp(-t² / TIME_HORIZON)`. The unit is s².
const TIME_HORIZON: f32 = 20.0;

/// How long a person takes to correct for a collision with another, and with a wall, in seconds.
const CORRECTION_TIME: f32 = 0.06;
const WALL_TIME: f32 = 0.25;

/// Two people are offset sideways by their closing velocity times this many seconds, so that head on they keep right.
const KEEP_RIGHT: f32 = 0.005;

/// Below this squared relative speed, in m²/s², two people count as keeping their distance.
const SAME_VELOCITY: f32 = 1e-4;

teem_compute::lanes! {
    pub(super) struct PlanningSums<L> {
        /// The sum of the corrections for coming collisions, in meters, and their number.
        correction: Vec2<L>,
        collisions: Float<L>,
        /// The sums of the kernel's weights over everyone, and over the person's group. Both include the person.
        neighbor_weight: Float<L>,
        group_weight: Float<L>,
        /// The weighted sum of the group's velocities relative to the person, in m/s.
        drift: Vec2<L>,
    }
}

/// Two discs that keep their velocities. They meet at the lesser root of `a t² - 2 b t + c`.
#[derive(Clone, Copy)]
struct Approach<L: Lane> {
    a: Float<L>,
    b: Float<L>,
    c: Float<L>,
    discriminant: Float<L>,
}

impl<L: Lane> Approach<L> {
    /// One disc is `apart` from the other, and moves at `closing` relative to it. Their radii add up to `bodies`.
    #[inline(always)]
    fn new(apart: Vec2<L>, closing: Vec2<L>, bodies: Float<L>) -> Self {
        let (a, b, c) =
            (closing.length_squared(), -apart.dot(closing), apart.length_squared() - bodies * bodies);
        Self { a, b, c, discriminant: b * b - a * c }
    }

    /// Whether they are apart now, and will touch.
    #[inline(always)]
    fn will_collide(self) -> Mask<L> {
        self.discriminant.min(self.b).min(self.c).min(self.a - SAME_VELOCITY).gt(0.0)
    }

    /// The seconds until they touch, if they will.
    #[inline(always)]
    fn time_to_collision(self) -> Float<L> {
        (self.b - self.discriminant.sqrt()) / self.a
    }
}

pub(super) struct Planning<'a> {
    spec: &'a WeissSpec,
    context: &'a StepContext<'a>,
    /// The share of the way to the desired velocity, and of each correction, that one step covers.
    blending: f32,
    correcting: f32,
    wall_avoidance: f32,
    cohering: f32,
}

impl<'a> Planning<'a> {
    pub fn new(spec: &'a WeissSpec, context: &'a StepContext) -> Self {
        let [blending, correcting, wall_avoidance, cohering] =
            [spec.relaxation_time, CORRECTION_TIME, WALL_TIME, 1.0 / spec.cohesion]
                .map(|time| context.relaxation(time));
        Self { spec, context, blending, correcting, wall_avoidance, cohering }
    }

    /// The correction to a person's position for a collision with another, who is at `-apart` and whom they
    /// approach at `closing`. It is the contact in the step after they meet, brought to the present.
    #[inline(always)]
    fn long_range<L: Lane>(
        &self,
        apart: Vec2<L>,
        closing: Vec2<L>,
        time: Float<L>,
        bodies: Float<L>,
    ) -> Vec2<L> {
        let dt = Float::param(self.context.dt);
        let (normal, distance) = (apart + closing * (time + dt)).direction();
        let braking = normal * (bodies - distance).max(0.0);
        let side_step = normal.left() * (normal.cross(closing) * dt);
        // The eighth power stands in for the exponential.
        let root = (1.0 - time * time * (1.0 / (8.0 * TIME_HORIZON))).max(0.0);
        let stiffness = (root * root) * (root * root);
        Mask::param(self.spec.avoidance).select(side_step, braking) * (stiffness * stiffness)
    }

    /// The change of velocity that turns a person from the nearest wall, if they would meet it on their way.
    #[inline(always)]
    fn avoid_wall<L: Lane>(&self, own: &impl Read<L>, body: Body<L>, velocity: Vec2<L>) -> Vec2<L> {
        let (terrain, radius) = (self.context.terrain, own.get(RADIUS));
        let range = Float::param(self.spec.look_ahead).min(own.get(REMAINING));
        when(
            (body.room - radius).lt(range) & Stages::read(own).is(Stage::Walking),
            Vec2::zero(),
            #[inline(always)]
            || {
                let wall = terrain.wall(terrain.locate(body.layer, body.position), NEAREST_WALL);
                let ((normal, distance), (course, _)) = (wall.away(body.position), velocity.direction());
                let way = ((distance - radius).max(0.0) / (-course.dot(normal)).max(1e-3)).min(range);
                let hits = wall.away(body.position + course * way).1.lt(radius * 1.01);
                let urgency = hits.keep(1.0 - way / range.max(1e-3));
                normal * ((-velocity.dot(normal)).max(0.0) * urgency * Float::param(self.wall_avoidance))
            },
        )
    }
}

impl NeighborKernel for Planning<'_> {
    type NeighborSummary<L: Lane> = PlanningSums<L>;

    #[inline(always)]
    fn scan_neighbors<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> PlanningSums<L> {
        let (velocity, radius, height) = (Vec2::read(own, VELOCITY), own.get(RADIUS), own.get(HEIGHT));
        let (group, zero) = (own.get(GROUP), Float::splat(0.0));
        let per_kernel_area = 1.0 / (radius * radius * (KERNEL_RADIUS * KERNEL_RADIUS));
        around.fold::<true, _>(
            Float::param(self.spec.look_ahead),
            PlanningSums {
                correction: Vec2::zero(),
                collisions: zero,
                neighbor_weight: zero,
                group_weight: zero,
                drift: Vec2::zero(),
            },
            #[inline(always)]
            |sums, neighbor, other| {
                let (is_level, closing) = (
                    is_level_with(other, height) & Stages::read(other).is_present(),
                    velocity - Vec2::read(other, VELOCITY),
                );
                let closeness = is_level.keep((1.0 - neighbor.distance_squared * per_kernel_area).max(0.0));
                let kernel = closeness * closeness * closeness;
                let (group_weight, drift) = when_set(
                    self.spec.cohesion > 0.0,
                    (sums.group_weight, sums.drift),
                    #[inline(always)]
                    || {
                        let kernel = other.get(GROUP).is(group).keep(kernel);
                        (sums.group_weight + kernel, sums.drift - closing * kernel)
                    },
                );

                let apart = closing.left() * Float::splat(-KEEP_RIGHT) - Vec2::below(neighbor.offset);
                let bodies = radius + other.get(RADIUS);
                let approach = Approach::new(apart, closing, bodies);
                let (correction, collisions) = when(
                    neighbor.is_near & is_level & approach.will_collide(),
                    (sums.correction, sums.collisions),
                    #[inline(always)]
                    || {
                        let time = approach.time_to_collision();
                        let correction = self.long_range(apart, closing, time, bodies) * share(own, other);
                        (
                            sums.correction + correction,
                            sums.collisions + time.lt(TIME_HORIZON).keep(Float::splat(1.0)),
                        )
                    },
                );
                PlanningSums {
                    correction,
                    collisions,
                    neighbor_weight: sums.neighbor_weight + kernel,
                    group_weight,
                    drift,
                }
            },
        )
    }

    #[inline(always)]
    fn update<L: Lane>(
        &self,
        own: &impl Read<L>,
        sums: PlanningSums<L>,
        _: &impl AllElements<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let (body, velocity, dt) = (Body::read(own), Vec2::read(own, VELOCITY), self.context.dt);
        let (heading, desired) =
            (Vec2::read(own, HEADING), own.get(DESIRED) * self.context.speed_factor(own));
        let blend = (heading * desired - velocity) * Float::param(self.blending);
        let avoid = sums.correction * (Float::param(self.correcting / dt) / sums.collisions.max(1.0));
        // Dividing by the weights keeps a dense crowd from overshooting.
        let cohere = sums.drift * (Float::param(self.cohering) / sums.group_weight.max(1.0));
        let change = blend + avoid + cohere + self.avoid_wall(own, body, velocity);
        let planned = (velocity + change.capped(Float::param(self.spec.max_acceleration * dt)))
            .capped(desired * Float::param(self.spec.max_speed_factor));

        let reach = own.get(RADIUS) * KERNEL_RADIUS;

        Vec2::read(own, HEADING).write(next, HEADING);
        next.set(DENSITY, sums.neighbor_weight * (4.0 / PI) / (reach * reach));
        body.position.write(next, START);
        self.context
            .terrain
            .slide(own, body, planned * Float::param(dt), Stages::read(own).is_present())
            .write(next);
        [Word::splat(0); _]
    }
}

#[cfg(test)]
mod tests {
    use teem_compute::lane::Float;

    use super::Approach;
    use crate::testing::{lane, number, scatter};

    #[test]
    fn the_time_to_collision_is_when_small_steps_first_touch() {
        let (bodies, step, mut collisions) = (0.8, 1e-3, 0);
        for [apart, closing] in scatter(1000, [-2.0; 2], [2.0; 2]).as_chunks().0 {
            let approach = Approach::new(lane(*apart), lane(*closing), Float::splat(bodies as f32));
            // By the last of these times they have passed each other.
            let mut times = (0..(apart.length() / closing.length() / step) as u32 + 2)
                .map(|count| f64::from(count) * step);
            let touch =
                times.find(|time| (apart + closing * time).length() < bodies).filter(|time| *time > 0.0);
            assert_eq!(bool::from(approach.will_collide()), touch.is_some(), "from {apart} at {closing}");
            if let Some(time) = touch {
                assert!(
                    (number(approach.time_to_collision()) - time).abs() < 1.1 * step,
                    "from {apart} at {closing}"
                );
                collisions += 1;
            }
        }
        assert!(collisions > 40);
    }
}
