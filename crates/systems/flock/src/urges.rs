//! What moves a bird besides its neighbors: whims, goals, the chase, the pointer and what lies ahead.

use teem_compute::grid::{Outlook, Slots};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word, when, when_set};
use teem_world::colliders::Path;

use crate::flight::{Flight, Pilot};

/// The most prey that a predator watches. Of more, it watches some that are spread through the flock.
const WATCHED_PREY: u32 = 1024;

/// Birds keep this many of their radii from colliders.
const CLEARANCE: f32 = 3.0;

impl<L: Lane> Pilot<L> {
    /// The unit acceleration that brings it toward a unit `direction`. For a direction behind it, that is
    /// a turn: braking would only hold it at its least speed.
    #[inline(always)]
    fn toward(&self, direction: Vec3<L>) -> Vec3<L> {
        direction.dot(self.course).lt(0.0).select(self.sideways(direction), direction)
    }

    /// The unit vector across its course that is nearest to `direction`. Head on, it turns left.
    #[inline(always)]
    fn sideways(&self, direction: Vec3<L>) -> Vec3<L> {
        let (left, _) = Vec3::new(-self.course.y, self.course.x, Float::splat(0.0))
            .direction_or(Vec3::splat([1.0, 0.0, 0.0]));
        let (side, share) = (direction - self.course * direction.dot(self.course)).direction_or(left);
        share.gt(1e-3).select(side, left)
    }
}

impl Flight<'_> {
    /// A whim that passes smoothly from one random direction to the next, once a second.
    #[inline(always)]
    pub(crate) fn wander<L: Lane>(&self, pilot: &Pilot<L>) -> Vec3<L> {
        when_set(
            self.spec.wander > 0.0,
            Vec3::zero(),
            #[inline(always)]
            || {
                let (id, second) = (pilot.bird.id, self.time as u32);
                let whim = self.random_direction(id, !second).lerp(
                    self.random_direction(id, !(second + 1)),
                    Float::param(self.time.fract() as f32).smoothstep(),
                );
                whim * Float::param(self.spec.wander)
            },
        )
    }

    #[inline(always)]
    pub(crate) fn seek_goals<L: Lane>(&self, pilot: &Pilot<L>) -> Vec3<L> {
        let mut sum = Vec3::zero();
        for goal in self.spec.goals.values() {
            let (direction, distance) = self.way_to(pilot, self.origin.local(goal.position));
            let pull = Float::param(goal.strength.abs())
                * (distance * Float::param(1.0 / goal.radius.max(1e-6))).smoothstep();
            sum = sum
                + pilot.toward(direction * Float::param(goal.strength.signum()))
                    * (!pilot.is_predator).keep(pull);
        }
        sum
    }

    /// The pointer scares birds with up to all their strength, less toward its rim. It draws them with half,
    /// which leaves them some to keep apart.
    #[inline(always)]
    pub(crate) fn heed_pointer<L: Lane>(&self, pilot: &Pilot<L>) -> Vec3<L> {
        let pointer = self.world.pointer.unwrap_or_default();
        when_set(
            self.world.pointer.is_some(),
            Vec3::zero(),
            #[inline(always)]
            || {
                let (direction, distance) = self.way_to(pilot, pointer.position);
                // While it also pulls, it scares only those in the middle.
                let scaring = if pointer.pull > 0.0 { pointer.radius / 2.0 } else { pointer.radius };
                let fright = (2.0 - distance * Float::param(2.0 / scaring)).smoothstep();
                let lure = (2.0 - distance * Float::param(2.0 / pointer.radius)).smoothstep();
                let urge = lure * Float::param(pointer.pull / 2.0) - fright * Float::param(pointer.push);
                pilot.toward(direction * urge.sign()) * (pilot.nature.max_acceleration * urge.abs())
            },
        )
    }

    /// Prey flee from the predators near them, and predators make for the prey that is nearest.
    #[inline(always)]
    pub(crate) fn flee_or_chase<L: Lane>(&self, pilot: &Pilot<L>, outlook: &impl Outlook<L>) -> Vec3<L> {
        let (prey, predators) = (self.species.prey, self.species.total - self.species.prey);
        if prey == 0 || predators == 0 {
            return Vec3::zero();
        }
        let per_meter = Float::param(1.0 / self.spec.flee_radius.max(1e-6));
        let threat = outlook.fold_slots(
            Slots { first: prey, stride: 1, count: predators },
            Vec3::zero(),
            #[inline(always)]
            |sum, offset, _| {
                let (direction, distance) = offset.direction_or(pilot.course);
                sum + direction * (1.0 - distance * per_meter).max(0.0)
            },
        );
        let (from, fear) = threat.direction_or(pilot.course);
        let fleeing = pilot.toward(-from) * (fear.min(1.0) * Float::param(self.spec.flee));

        when(
            pilot.is_predator,
            fleeing,
            #[inline(always)]
            || {
                let count = prey.min(WATCHED_PREY);
                let nobody = (Vec3::zero(), Float::splat(f32::MAX));
                let (nearest, _) = outlook.fold_slots(
                    Slots { first: 0, stride: prey / count, count },
                    nobody,
                    #[inline(always)]
                    |best, offset, _| {
                        offset.length_squared().lt(best.1).select((offset, offset.length_squared()), best)
                    },
                );
                pilot.toward(nearest.direction_or(pilot.course).0) * Float::param(self.spec.chase)
            },
        )
    }

    /// Lets the turn back into the box take over from `wish` as the bird's path leads out of it.
    #[inline(always)]
    pub(crate) fn stay_in_box<L: Lane>(&self, pilot: &Pilot<L>, wish: Vec3<L>) -> Vec3<L> {
        let Some([low, high]) = self.pen else { return wish };
        let (bird, look_ahead) = (&pilot.bird, Float::param(self.spec.look_ahead));
        let ahead = bird.position + bird.velocity * look_ahead;
        let (inward, depth) = self
            .form
            .confine(ahead.clamp(Vec3::param(low), Vec3::param(high)) - ahead)
            .direction_or(Vec3::zero());
        let urgency = (depth / (pilot.speed * look_ahead).max(1e-6)).min(1.0);
        when(
            depth.gt(0.0),
            wish,
            #[inline(always)]
            || wish.lerp(pilot.toward(inward) * pilot.nature.max_acceleration, urgency),
        )
    }

    /// Lets a turn away from the first collider on its path take over from `wish`, the more the sooner
    /// it would come within its clearance.
    #[inline(always)]
    pub(crate) fn avoid_colliders<L: Lane>(&self, pilot: &Pilot<L>, wish: Vec3<L>) -> Vec3<L> {
        if self.world.colliders().len() == 0 {
            return wish;
        }
        let look_ahead = Float::param(self.spec.look_ahead);
        let (mut found, mut time, mut normal) = (Mask::splat(false), look_ahead, Vec3::zero());
        for collider in self.world.colliders() {
            let (offset, velocity) =
                collider.relative(pilot.bird.position, pilot.bird.velocity, Float::param(self.dt));
            let hit = collider.sweep(
                Path { offset, velocity, radius: pilot.nature.radius * CLEARANCE, duration: time },
                look_ahead.gt(0.0),
            );
            (time, normal) = hit.found.select((hit.time, hit.normal), (time, normal));
            found = found | hit.found;
        }
        when(
            found,
            wish,
            #[inline(always)]
            || {
                let turn = pilot.sideways(self.form.confine(normal)) * pilot.nature.max_acceleration;
                wish.lerp(turn, 1.0 - time / look_ahead.max(1e-6))
            },
        )
    }

    /// The direction and distance to a point, across the seam where that is shorter.
    #[inline(always)]
    fn way_to<L: Lane>(&self, pilot: &Pilot<L>, point: glam::Vec3) -> (Vec3<L>, Float<L>) {
        let offset = self.form.confine(Vec3::param(point) - pilot.bird.position);
        let offset = if let Some(wrap) = &self.wrap { wrap.shortest(offset) } else { offset };
        offset.direction_or(pilot.course)
    }

    /// A unit vector that only this bird has on this occasion.
    #[inline(always)]
    pub(crate) fn random_direction<L: Lane>(&self, id: Word<L>, occasion: u32) -> Vec3<L> {
        let mut dice = self.stream.dice((id, Word::param(occasion)));
        if self.form.is_flat { dice.on_circle() } else { dice.on_sphere() }
    }
}
