//! Turning a bird to face where it is going, with bounded angular speed and acceleration.
//!
//! Where a bird faces only affects how it is drawn: it never feeds back into where it flies.

use std::f32::consts::TAU;

use teem_compute::columns::{Read, Write};
use teem_compute::lane::{Float, Lane, Vec3};

use crate::state::{Bird, Dimensions};
use crate::step::FlockStep;

impl FlockStep<'_> {
    /// Writes which way a bird faces after a step of turning. It turns toward its course from before the step, so it
    /// need not wait for the steering. `FLAT` is set for a flock in the plane.
    #[inline(always)]
    pub(crate) fn turn<const FLAT: bool, L: Lane>(&self, own: &impl Read<L>, next: &mut impl Write<L>) {
        let dimensions = Dimensions { is_flat: FLAT };
        let bird = dimensions.read(own);
        let (course, _) = bird.velocity.direction_or(bird.forward);
        dimensions.write_attitude(next, self.turned::<FLAT, L>(bird, dimensions.project(course)));
    }

    /// The bird after a step of turning toward the unit vector `course`.
    #[inline(always)]
    fn turned<const FLAT: bool, L: Lane>(&self, bird: Bird<L>, course: Vec3<L>) -> Bird<L> {
        let dt = Float::param(self.dt);
        let max_rate = Float::param(self.spec.max_turn_rate.to_radians());
        let max_change = Float::param(self.spec.max_turn_acceleration.to_radians());

        // The chord stands in for the angle. It is never longer, so the turn cannot overshoot.
        let angle = (course - bird.forward).length();
        // Half the angular acceleration is enough to stop from this rate in time.
        let rate = max_rate.min((max_change * angle).sqrt()).min(angle * Float::param(0.5 / self.dt));
        let (axis, most) = (bird.forward.cross(course), max_change * dt);

        if FLAT {
            let spin = bird.spin.z + (rate * axis.z.sign() - bird.spin.z).clamp(-most, most);
            let heading = bird.heading + spin * dt * (1.0 / TAU);
            return Bird { spin: Vec3 { z: spin, ..bird.spin }, heading: heading - heading.floor(), ..bird };
        }
        // With its course exactly behind it, it turns on the level.
        let (axis, _) = axis.direction_or(across(Vec3::splat([0.0, 0.0, 1.0]), bird.forward));
        let spin = bird.spin + (axis * rate - bird.spin).capped(most);
        let (forward, _) = (bird.forward + spin.cross(bird.forward) * dt).direction_or(course);
        Bird { spin, forward, ..bird }
    }
}

/// The unit vector at right angles to the unit vector `forward` that is nearest to `wanted`.
#[inline(always)]
pub(crate) fn across<L: Lane>(wanted: Vec3<L>, forward: Vec3<L>) -> Vec3<L> {
    (wanted - forward * wanted.dot(forward)).direction_or(Vec3::splat([1.0, 0.0, 0.0])).0
}
