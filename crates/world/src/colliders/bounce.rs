//! How a ball leaves a surface: Newton's restitution and Coulomb's friction.

use teem_compute::lane::{Float, Lane, Mask, Table, Vec3, Word};

use super::{Collider, Normal, Paint, Shape};

/// A ball leaves at least at this share of its speed, so that rounding cannot make it touch again.
const SEPARATION: f32 = 1e-5;

/// A ball at the moment that it touches.
#[derive(Clone, Copy)]
pub(crate) struct Impact<L: Lane, N> {
    /// The ball's velocity relative to the collider, in m/s.
    pub velocity: Vec3<L>,
    /// The velocity that the forces have yet to add by the end of the step, in m/s.
    pub gain: Vec3<L>,
    pub normal: N,
    /// The acceleration from forces, in m/s².
    pub acceleration: Vec3<L>,
    /// The length of the ball's step, in seconds.
    pub step: Float<L>,
    /// How much of the step is left, in seconds.
    pub time_left: Float<L>,
    /// The restitution of a contact that is merely resting.
    pub resting_restitution: Float<L>,
}

/// How a surface returns a ball.
#[derive(Clone, Copy)]
pub(crate) struct Material<L: Lane> {
    restitution: Float<L>,
    /// Coulomb's coefficient.
    friction: Float<L>,
    /// The greatest speed off the surface, in m/s.
    max_rebound: Float<L>,
}

impl Collider {
    /// The numbers of its [`Material`], in order.
    #[inline(always)]
    pub(crate) fn material(&self) -> [f32; 3] {
        let max_rebound = if let Shape::Painted(paint) = &self.shape { paint.max_rebound } else { f32::MAX };
        [self.restitution, self.friction, max_rebound]
    }

    /// A ball's velocity after a bounce, from the collider's view, once paint has nudged it on.
    #[inline(always)]
    pub(crate) fn nudged<L: Lane>(&self, velocity: Vec3<L>, normal: Vec3<L>) -> Vec3<L> {
        if let Shape::Painted(paint) = &self.shape { paint.nudged(velocity, normal) } else { velocity }
    }
}

impl<L: Lane> Material<L> {
    #[inline(always)]
    pub fn of(collider: &Collider) -> Self {
        let Vec3 { x, y, z } = Vec3::param(collider.material());
        Self { restitution: x, friction: y, max_rebound: z }
    }

    /// The material of each element's collider, from a table of them all.
    #[inline(always)]
    pub fn gather(materials: &Table, collider: Word<L>) -> Self {
        let first = collider * 3;
        Self {
            restitution: Float::gather(materials, first),
            friction: Float::gather(materials, first + 1),
            max_rebound: Float::gather(materials, first + 2),
        }
    }

    /// The change in the ball's velocity, and whether it only rests on the surface. The change then includes the
    /// gain, since the surface bears that too.
    #[inline(always)]
    pub fn rebound(self, impact: Impact<L, impl Normal<L>>) -> (Vec3<L>, Mask<L>) {
        let (Impact { normal, step, .. }, pressing) = (impact, -impact.normal.along(impact.acceleration));
        // Speed that the forces gave within the last two steps is weight, and does not bounce.
        let is_resting = (-normal.along(impact.velocity)).max(0.0).le(pressing * step * 1.5);
        let absorbed_gain = is_resting.select(impact.gain, Vec3::zero());
        let velocity = impact.velocity + absorbed_gain;
        let approach = (-normal.along(velocity)).max(0.0);
        let tangent = normal.added_to(velocity, approach);
        let slide = tangent.length();

        // A step's velocity is the true one at its middle. Shifting it to the moment of impact, and the
        // rebound back again, makes bounce heights exact to second order in the step.
        let shift = pressing * (step * 0.5 - impact.time_left);
        let bouncing = self.restitution * (approach + shift) + shift;
        let rebound =
            is_resting.select(impact.resting_restitution * approach, bouncing).min(self.max_rebound);

        let impulse = approach + rebound.max((approach + slide) * SEPARATION);
        let braking = (impulse * (self.friction / slide.max(1e-20))).min(1.0);
        (normal.added_to(absorbed_gain - tangent * braking, impulse), is_resting)
    }
}

impl Paint {
    /// A velocity that is too slow becomes a hop, off the surface and onward along it.
    #[inline(always)]
    fn nudged<L: Lane>(&self, velocity: Vec3<L>, normal: Vec3<L>) -> Vec3<L> {
        let speed = Float::param(self.nudge.min(self.max_rebound));
        let flat = self.flatten(normal);
        let along = self.unflatten(Vec3::new(flat.y, -flat.x, flat.z));
        let hop = normal * (speed * 0.6) + along * (speed * 0.8 * velocity.dot(along).sign());
        self.flatten(velocity).length_squared().lt(speed * speed).select(hop, velocity)
    }
}
