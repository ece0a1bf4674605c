//! The colliders as flat walls, for a solver that moves a point many times within one step.

use teem_compute::lane::{Float, Lane, Mask, Vec3};

use super::Shape;
use crate::World;

/// m. A wall is put up this far beyond where a point is expected to get.
const MARGIN: f32 = 0.01;

teem_compute::lanes! {
    /// A plane that touches a collider where that is nearest to a point, as the step begins.
    pub struct Barrier<L> {
        /// Out of the collider. It is zero where there is no wall.
        pub normal: Vec3<L>,
        /// m: how far the point may go against the normal.
        pub gap: Float<L>,
        /// m/s: the collider's there.
        pub velocity: Vec3<L>,
        /// Coulomb's coefficient.
        pub friction: Float<L>,
    }
}

/// m: how far a point keeps from colliders.
#[derive(Clone, Copy)]
pub struct Clearance {
    /// From planes.
    pub flat: f32,
    /// From all else.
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
        let none =
            Barrier { normal: zero, gap: Float::splat(1e18), velocity: zero, friction: Float::splat(0.0) };
        let (mut first, mut second, mut room) = (none, none, none.gap);
        for collider in self.colliders() {
            let is_flat = matches!(collider.shape, Shape::Plane { .. });
            let radius = Float::param(if is_flat { clearance.flat } else { clearance.curved });
            let (offset, at_rest) = collider.relative(position, zero, dt);
            let reach = (velocity + at_rest).length() * dt * 1.5 + radius + MARGIN;
            let at_least = collider.shape.nearest(offset).distance;
            let (mut is_near, mut earlier) = (at_least.lt(reach) | Mask::splat(is_flat), zero);
            // In a hollow, a second look from a little way out finds the other side.
            for look in 0..if collider.is_convex() { 1 } else { 2 } {
                let nearest = collider.nearest_to_offset(offset + earlier * radius, is_near);
                let (normal, alike) = (nearest.normal, nearest.normal.dot(earlier));
                let distance = nearest.distance - alike * radius;
                if look == 0 {
                    room = room.min(is_near.select(distance, at_least) - at_rest.length() * dt);
                }
                is_near = is_near & (distance.lt(reach) | Mask::splat(is_flat));
                let wall = Barrier {
                    normal,
                    gap: distance - radius,
                    velocity: -at_rest,
                    friction: Float::param(collider.friction),
                };
                let wall = (is_near & alike.lt(0.95) & normal.length_squared().gt(0.5)).select(wall, none);
                second = wall.gap.lt(second.gap).select(wall, second);
                (first, second) = second.gap.lt(first.gap).select((second, first), (first, second));
                (is_near, earlier) = (is_near & wall.gap.lt(radius), normal);
            }
        }
        ([first, second], room)
    }
}
