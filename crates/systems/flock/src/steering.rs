//! The steering behaviors besides flocking: wander, seek, the pointer, flee and chase, containment and obstacle
//! avoidance.

use teem_compute::grid::{AllElements, Slots};
use teem_compute::lane::{Float, Lane, Vec3, Word, when, when_set};
use teem_world::colliders::{Hit, Path};

use crate::step::{Agent, FlockStep};

/// The most prey that a predator watches. Of more, it watches some that are spread through the flock.
const WATCHED_PREY: u32 = 1024;

/// Birds keep this many of their radii from colliders.
const CLEARANCE: f32 = 3.0;

impl<L: Lane> Agent<L> {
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

impl FlockStep<'_> {
    /// An acceleration that passes smoothly from one random direction to the next, once a second.
    #[inline(always)]
    pub(crate) fn wander<L: Lane>(&self, agent: &Agent<L>) -> Vec3<L> {
        when_set(
            self.spec.wander > 0.0,
            Vec3::zero(),
            #[inline(always)]
            || {
                let (id, second) = (agent.bird.id, self.time as u32);
                let direction = self.random_direction(id, !second).lerp(
                    self.random_direction(id, !(second + 1)),
                    Float::param(self.time.fract() as f32).smoothstep(),
                );
                direction * Float::param(self.spec.wander)
            },
        )
    }

    /// The acceleration toward the goals, which predators ignore.
    #[inline(always)]
    pub(crate) fn seek_goals<L: Lane>(&self, agent: &Agent<L>) -> Vec3<L> {
        let mut sum = Vec3::zero();
        for goal in self.spec.goals.values() {
            let (direction, distance) = self.direction_to(agent, self.origin.local(goal.position));
            let pull = Float::param(goal.strength.abs())
                * (distance * Float::param(1.0 / goal.radius.max(1e-6))).smoothstep();
            sum = sum
                + agent.toward(direction * Float::param(goal.strength.signum()))
                    * (!agent.is_predator).keep(pull);
        }
        sum
    }

    /// The pointer scares birds with up to all their strength, less toward its rim. It draws them with half,
    /// which leaves them some to keep apart.
    #[inline(always)]
    pub(crate) fn react_to_pointer<L: Lane>(&self, agent: &Agent<L>) -> Vec3<L> {
        let pointer = self.world.pointer.unwrap_or_default();
        when_set(
            self.world.pointer.is_some(),
            Vec3::zero(),
            #[inline(always)]
            || {
                let (direction, distance) = self.direction_to(agent, pointer.position);
                // While it also pulls, it scares only those in the middle.
                let scaring = if pointer.pull > 0.0 { pointer.radius / 2.0 } else { pointer.radius };
                let repulsion = (2.0 - distance * Float::param(2.0 / scaring)).smoothstep();
                let attraction = (2.0 - distance * Float::param(2.0 / pointer.radius)).smoothstep();
                let strength =
                    attraction * Float::param(pointer.pull / 2.0) - repulsion * Float::param(pointer.push);
                agent.toward(direction * strength.sign()) * (agent.params.max_acceleration * strength.abs())
            },
        )
    }

    /// Prey flee from the predators near them, and predators make for the prey that is nearest.
    #[inline(always)]
    pub(crate) fn flee_or_chase<L: Lane>(&self, agent: &Agent<L>, outlook: &impl AllElements<L>) -> Vec3<L> {
        let (prey, predators) = (self.present.prey, self.present.predators);
        if prey == 0 || predators == 0 {
            return Vec3::zero();
        }
        let per_meter = Float::param(1.0 / self.spec.flee_radius.max(1e-6));
        let threat = outlook.fold_slots(
            Slots { first: prey, stride: 1, count: predators },
            Vec3::zero(),
            #[inline(always)]
            |sum, offset, _| {
                let (direction, distance) = offset.direction_or(agent.course);
                sum + direction * (1.0 - distance * per_meter).max(0.0)
            },
        );
        let (from, fear) = threat.direction_or(agent.course);
        let fleeing = agent.toward(-from) * (fear.min(1.0) * Float::param(self.spec.flee));

        when(
            agent.is_predator,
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
                agent.toward(nearest.direction_or(agent.course).0) * Float::param(self.spec.chase)
            },
        )
    }

    /// Blends from `desired` to a turn back into the box, as far as the bird's path leads out of it.
    #[inline(always)]
    pub(crate) fn stay_in_box<L: Lane>(&self, agent: &Agent<L>, desired: Vec3<L>) -> Vec3<L> {
        let Some([low, high]) = self.steer_bounds else { return desired };
        let (bird, look_ahead) = (&agent.bird, Float::param(self.spec.look_ahead));
        let ahead = bird.position + bird.velocity * look_ahead;
        let (inward, depth) = self
            .dimensions
            .project(ahead.clamp(Vec3::param(low), Vec3::param(high)) - ahead)
            .direction_or(Vec3::zero());
        let urgency = (depth / (agent.speed * look_ahead).max(1e-6)).min(1.0);
        when(
            depth.gt(0.0),
            desired,
            #[inline(always)]
            || desired.lerp(agent.toward(inward) * agent.params.max_acceleration, urgency),
        )
    }

    /// Blends from `desired` to a turn away from the first collider on the bird's path: the more, the sooner it would
    /// come within its clearance.
    #[inline(always)]
    pub(crate) fn avoid_colliders<L: Lane>(&self, agent: &Agent<L>, desired: Vec3<L>) -> Vec3<L> {
        if self.world.colliders().len() == 0 {
            return desired;
        }
        let look_ahead = Float::param(self.spec.look_ahead);
        let (position, velocity, radius) =
            (agent.bird.position, agent.bird.velocity, agent.params.radius * CLEARANCE);
        let Hit { found, time, normal, .. } =
            self.world.look_ahead(Path { offset: position, velocity, radius, duration: look_ahead });
        when(
            found,
            desired,
            #[inline(always)]
            || {
                let turn = agent.sideways(self.dimensions.project(normal)) * agent.params.max_acceleration;
                desired.lerp(turn, 1.0 - time / look_ahead.max(1e-6))
            },
        )
    }

    /// The direction and distance to a point, across a wrapping boundary where that is shorter.
    #[inline(always)]
    fn direction_to<L: Lane>(&self, agent: &Agent<L>, point: glam::Vec3) -> (Vec3<L>, Float<L>) {
        let offset = self.dimensions.project(Vec3::param(point) - agent.bird.position);
        let offset = if let Some(wrap) = &self.wrap { wrap.shortest(offset) } else { offset };
        offset.direction_or(agent.course)
    }

    /// A random unit vector that depends only on the bird's id and `counter`.
    #[inline(always)]
    pub(crate) fn random_direction<L: Lane>(&self, id: Word<L>, counter: u32) -> Vec3<L> {
        let mut dice = self.stream.dice((id, Word::param(counter)));
        if self.dimensions.is_flat { dice.on_circle() } else { dice.on_sphere() }
    }
}
