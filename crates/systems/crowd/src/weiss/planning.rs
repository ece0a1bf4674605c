//! A person's velocity before contacts: blending, the long-range constraint, walls ahead, cohesion and limits.

use std::f32::consts::PI;

use teem_compute::columns::{Read, Write};
use teem_compute::grid::{NeighborKernel, Neighborhood, Outlook, TALLIES};
use teem_compute::lane::{Float, Lane, Mask, Word, when, when_set};

use super::{START, share};
use crate::plane::Vec2;
use crate::spec::WeissSpec;
use crate::state::*;
use crate::terrain::Body;
use crate::walk::Walk;

/// In a person's radii: the reach of the kernel that weighs their company, for cohesion and density.
pub(crate) const COMPANY: f32 = 7.0;

/// s²: a collision `t` ahead is heeded with the stiffness `exp(-t² / HORIZON)`.
const HORIZON: f32 = 20.0;

/// s: how long a person takes to correct for a collision with another, and with a wall.
const CORRECTION_TIME: f32 = 0.06;
const WALL_TIME: f32 = 0.25;

/// s: two are taken to be this much of their closing velocity to the side, so that head on they keep right.
const KEEP_RIGHT: f32 = 0.005;

/// m²/s²: below this, two keep their distance.
const SAME_VELOCITY: f32 = 1e-4;

teem_compute::lanes! {
    pub(super) struct Sums<L> {
        /// m: of the corrections for coming collisions, and their number.
        correction: Vec2<L>,
        collisions: Float<L>,
        /// Of the kernel: over everyone, and over the person's group. Both include the person.
        company: Float<L>,
        kin: Float<L>,
        /// m/s: of the kernel times their velocity relative to the person.
        drift: Vec2<L>,
    }
}

pub(super) struct Planning<'a> {
    spec: &'a WeissSpec,
    walk: &'a Walk<'a>,
    /// What one step covers of the way to the planned velocity, and of each correction.
    blending: f32,
    correcting: f32,
    veering: f32,
    cohering: f32,
}

impl<'a> Planning<'a> {
    pub fn new(spec: &'a WeissSpec, walk: &'a Walk) -> Self {
        let [blending, correcting, veering, cohering] =
            [spec.relaxation_time, CORRECTION_TIME, WALL_TIME, 1.0 / spec.cohesion]
                .map(|time| walk.share(time));
        Self { spec, walk, blending, correcting, veering, cohering }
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
        let dt = Float::param(self.walk.dt);
        let (normal, distance) = (apart + closing * (time + dt)).direction();
        let braking = normal * (bodies - distance).max(0.0);
        let side_step = normal.left() * (normal.cross(closing) * dt);
        // The eighth power stands in for the exponential.
        let root = (1.0 - time * time * (1.0 / (8.0 * HORIZON))).max(0.0);
        let stiffness = (root * root) * (root * root);
        Mask::param(self.spec.avoidance).select(side_step, braking) * (stiffness * stiffness)
    }

    /// The change of velocity that turns a person from the nearest wall, if they would meet it on their way.
    #[inline(always)]
    fn veer<L: Lane>(&self, own: &impl Read<L>, body: Body<L>, velocity: Vec2<L>) -> Vec2<L> {
        let (terrain, radius) = (self.walk.terrain, own.get(RADIUS));
        let range = Float::param(self.spec.look_ahead).min(own.get(REMAINING));
        when(
            (body.room - radius).lt(range) & Stages::read(own).is(Stage::Walking),
            Vec2::zero(),
            #[inline(always)]
            || {
                let wall = terrain.wall(terrain.locate(body.layer, body.position), 0);
                let ((normal, distance), (course, _)) = (wall.away(body.position), velocity.direction());
                let way = ((distance - radius).max(0.0) / (-course.dot(normal)).max(1e-3)).min(range);
                let hits = wall.away(body.position + course * way).1.lt(radius * 1.01);
                let urgency = hits.keep(1.0 - way / range.max(1e-3));
                normal * ((-velocity.dot(normal)).max(0.0) * urgency * Float::param(self.veering))
            },
        )
    }
}

impl NeighborKernel for Planning<'_> {
    type Percept<L: Lane> = Sums<L>;

    #[inline(always)]
    fn perceive<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> Sums<L> {
        let (velocity, radius, height) = (Vec2::read(own, VELOCITY), own.get(RADIUS), own.get(HEIGHT));
        let (group, zero) = (own.get(GROUP), Float::splat(0.0));
        let per_company = 1.0 / (radius * radius * (COMPANY * COMPANY));
        around.fold::<true, _>(
            Float::param(self.spec.look_ahead),
            Sums {
                correction: Vec2::zero(),
                collisions: zero,
                company: zero,
                kin: zero,
                drift: Vec2::zero(),
            },
            #[inline(always)]
            |sums, neighbor, other| {
                let (is_level, closing) = (
                    is_level_with(other, height) & Stages::read(other).is_present(),
                    velocity - Vec2::read(other, VELOCITY),
                );
                let closeness = is_level.keep((1.0 - neighbor.distance_squared * per_company).max(0.0));
                let kernel = closeness * closeness * closeness;
                let (kin, drift) = when_set(
                    self.spec.cohesion > 0.0,
                    (sums.kin, sums.drift),
                    #[inline(always)]
                    || {
                        let kernel = other.get(GROUP).is(group).keep(kernel);
                        (sums.kin + kernel, sums.drift - closing * kernel)
                    },
                );

                // They meet at the lesser root of `a t² - 2 b t + c`.
                let apart = closing.left() * Float::splat(-KEEP_RIGHT) - Vec2::below(neighbor.offset);
                let bodies = radius + other.get(RADIUS);
                let (a, b, c) =
                    (closing.length_squared(), -apart.dot(closing), apart.length_squared() - bodies * bodies);
                let discriminant = b * b - a * c;
                let (correction, collisions) = when(
                    neighbor.is_near & is_level & discriminant.min(b).min(c).min(a - SAME_VELOCITY).gt(0.0),
                    (sums.correction, sums.collisions),
                    #[inline(always)]
                    || {
                        let time = (b - discriminant.sqrt()) / a;
                        let correction = self.long_range(apart, closing, time, bodies) * share(own, other);
                        (
                            sums.correction + correction,
                            sums.collisions + time.lt(HORIZON).keep(Float::splat(1.0)),
                        )
                    },
                );
                Sums { correction, collisions, company: sums.company + kernel, kin, drift }
            },
        )
    }

    #[inline(always)]
    fn act<L: Lane>(
        &self,
        own: &impl Read<L>,
        sums: Sums<L>,
        _: &impl Outlook<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let (body, velocity, dt) = (Body::read(own), Vec2::read(own, VELOCITY), self.walk.dt);
        let (heading, desired) = (Vec2::read(own, HEADING), own.get(DESIRED) * self.walk.pace(own));
        let blend = (heading * desired - velocity) * Float::param(self.blending);
        let avoid = sums.correction * (Float::param(self.correcting / dt) / sums.collisions.max(1.0));
        // Dividing by the weights keeps a dense crowd from overshooting.
        let cohere = sums.drift * (Float::param(self.cohering) / sums.kin.max(1.0));
        let change = blend + avoid + cohere + self.veer(own, body, velocity);
        let planned = (velocity + change.capped(Float::param(self.spec.max_acceleration * dt)))
            .capped(desired * Float::param(self.spec.max_speed_factor));

        let reach = own.get(RADIUS) * COMPANY;

        Vec2::read(own, HEADING).write(next, HEADING);
        next.set(DENSITY, sums.company * (4.0 / PI) / (reach * reach));
        body.position.write(next, START);
        self.walk
            .terrain
            .slide(own, body, planned * Float::param(dt), Stages::read(own).is_present())
            .write(next);
        [Word::splat(0); _]
    }
}
