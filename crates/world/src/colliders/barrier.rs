//! The colliders as flat walls, for a solver that moves a point many times within one step.

use teem_compute::lane::{Aabb, Float, Lane, Mask, Vec3};

use super::{FAR_AWAY, Shape};
use crate::World;

/// A wall is put up this many meters beyond where a point is expected to get.
const MARGIN: f32 = 0.01;

/// Colliders are looked at this many meters beyond that, since the solver may move a point farther than expected.
const SURVEY: f32 = 1.0;

teem_compute::lanes! {
    /// A plane that touches a collider where that is nearest to a point, as the step begins.
    pub struct Barrier<L> {
        /// The unit normal out of the collider. It is zero where there is no wall.
        pub normal: Vec3<L>,
        /// How far the point may go against the normal, in meters.
        pub gap: Float<L>,
        /// The collider's velocity at the wall, in m/s.
        pub velocity: Vec3<L>,
        /// Coulomb's coefficient of friction.
        pub friction: Float<L>,
    }
}

/// How far a point keeps from colliders.
#[derive(Clone, Copy)]
pub struct Clearance {
    /// The distance from planes, in meters.
    pub flat: f32,
    /// The distance from all other shapes, in meters.
    pub curved: f32,
}

impl World {
    /// The two nearest walls that a point may reach in the step, and how far it can go without touching anything.
    #[inline(always)]
    pub fn barriers<L: Lane>(
        &self,
        position: Vec3<L>,
        velocity: Vec3<L>,
        clearance: Clearance,
    ) -> ([Barrier<L>; 2], Float<L>) {
        let (zero, dt) = (Vec3::zero(), Float::param(self.dt));
        let none = Barrier {
            normal: zero,
            gap: Float::splat(FAR_AWAY),
            velocity: zero,
            friction: Float::splat(0.0),
        };
        let speed = velocity.length() + Float::param(self.broad_phase.greatest_speed);
        let survey = speed * dt * 1.5 + Float::param(clearance.flat.max(clearance.curved) + SURVEY);
        self.fold_near(
            Mask::splat(true),
            ([none; 2], survey),
            #[inline(always)]
            |_| Aabb::swept(position, position, survey),
            #[inline(always)]
            |before @ ([mut first, mut second], mut free_distance), (_, collider), is_surveyed| {
                let is_flat = matches!(collider.shape, Shape::Plane(_));
                let radius = Float::param(if is_flat { clearance.flat } else { clearance.curved });
                let (offset, at_rest) = collider.relative(position, zero, dt);
                let reach = (velocity + at_rest).length() * dt * 1.5 + radius + MARGIN;
                let at_least = collider.shape.nearest(offset).distance;
                let (mut is_near, mut earlier) =
                    (is_surveyed & (at_least.lt(reach) | Mask::splat(is_flat)), zero);
                // In a hollow, a second query from a little way out finds the other side.
                for query in 0..if collider.is_convex() { 1 } else { 2 } {
                    let nearest = collider.nearest_to_offset(offset + earlier * radius, is_near);
                    let (normal, alike) = (nearest.normal, nearest.normal.dot(earlier));
                    let distance = nearest.distance - alike * radius;
                    if query == 0 {
                        free_distance =
                            free_distance.min(is_near.select(distance, at_least) - at_rest.length() * dt);
                    }
                    is_near = is_near & (distance.lt(reach) | Mask::splat(is_flat));
                    let wall = Barrier {
                        normal,
                        gap: distance - radius,
                        velocity: -at_rest,
                        friction: Float::param(collider.friction),
                    };
                    let wall =
                        (is_near & alike.lt(0.95) & normal.length_squared().gt(0.5)).select(wall, none);
                    second = wall.gap.lt(second.gap).select(wall, second);
                    (first, second) = second.gap.lt(first.gap).select((second, first), (first, second));
                    (is_near, earlier) = (is_near & wall.gap.lt(radius), normal);
                }
                is_surveyed.select(([first, second], free_distance), before)
            },
        )
    }
}
