//! One step of the flock: the kernel that sums each bird's neighbors, steers it and integrates its motion.

use teem_compute::columns::{Read, Write};
use teem_compute::grid::{AllElements, NeighborKernel, Neighborhood, TALLIES, Wrap};
use teem_compute::lane::{Float, Lane, Mask, Probe, Vec3, Word, when};
use teem_compute::random::Stream;
use teem_core::Origin;
use teem_world::{Body, World};

use crate::FlockSpec;
use crate::flocking::NeighborSums;
use crate::species::{BirdParams, Species};
use crate::state::{Bird, Dimensions};

/// Directions are summed in fixed point with this scale, so that the order of the sum does not matter.
pub(crate) const TALLY_SCALE: f32 = 1_048_576.0;

/// The kernel of one step, with the parameters that all birds share.
pub(crate) struct FlockStep<'a> {
    pub spec: &'a FlockSpec,
    pub species: &'a Species,
    pub world: &'a World,
    pub dimensions: Dimensions,
    pub origin: Origin,
    /// The random stream for wandering, and for parting birds that coincide.
    pub stream: Stream,
    /// The number of steps taken so far.
    pub step: u32,
    /// The time as the step begins, in seconds.
    pub time: f64,
    /// The length of the step, in seconds.
    pub dt: f32,
    /// The cosine of half the field of view.
    pub view_cosine: f32,
    pub wrap: Option<Wrap>,
    /// The corners of a box that birds steer back into.
    pub steer_bounds: Option<[glam::Vec3; 2]>,
    /// Whether the step is taken, or the flock only measured.
    pub commits: bool,
}

/// A bird as the steering behaviors see it: its state, its species' parameters and its direction of travel.
pub(crate) struct Agent<L: Lane> {
    pub bird: Bird<L>,
    pub params: BirdParams<L>,
    pub is_predator: Mask<L>,
    /// The unit vector that it flies along.
    pub course: Vec3<L>,
    pub speed: Float<L>,
}

impl NeighborKernel for FlockStep<'_> {
    type NeighborSummary<L: Lane> = NeighborSums<L>;

    #[inline(always)]
    fn scan_neighbors<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> NeighborSums<L> {
        if self.dimensions.is_flat {
            self.sum_neighbors::<true, L>(own, around)
        } else {
            self.sum_neighbors::<false, L>(own, around)
        }
    }

    /// The tallies are the number of neighbors and the direction of flight.
    #[inline(always)]
    fn update<L: Lane>(
        &self,
        own: &impl Read<L>,
        sums: NeighborSums<L>,
        outlook: &impl AllElements<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let bird = self.dimensions.read(own);
        let (course, speed) = bird.velocity.direction_or(bird.forward);
        let agent = Agent {
            bird,
            params: self.species.params(bird.id),
            is_predator: self.species.is_predator(bird.id),
            course,
            speed,
        };

        // The turn uses the course from before the step, so it need not wait for the steering.
        let turned = self.turn(bird, course);
        let (flocking, neighbors) = self.flock(&agent, sums);
        let desired = flocking
            + self.wander(&agent)
            + self.seek_goals(&agent)
            + self.react_to_pointer(&agent)
            + self.flee_or_chase(&agent, outlook);
        let limit = agent.params.max_acceleration;
        let desired = when(
            desired.length_squared().gt(limit * limit),
            desired,
            #[inline(always)]
            || desired.capped(limit),
        );
        let steering = self.avoid_colliders(&agent, self.stay_in_box(&agent, desired));
        let (position, velocity, new_course) = self.integrate(&agent, steering);
        self.dimensions.write(next, Bird { position, velocity, ..turned });

        let course = Mask::param(self.commits).select(new_course, course) * Float::splat(TALLY_SCALE);
        [neighbors.to_word(), course.x.to_word(), course.y.to_word(), course.z.to_word()]
    }
}

impl FlockStep<'_> {
    /// The next position, velocity and course. A bird that could not steer clear of a collider bounces off it.
    #[inline(always)]
    fn integrate<L: Lane>(&self, agent: &Agent<L>, steering: Vec3<L>) -> (Vec3<L>, Vec3<L>, Vec3<L>) {
        let (Bird { position, velocity, .. }, params, step) =
            (agent.bird, &agent.params, Float::param(self.dt));
        let probe = Probe {
            position,
            velocity,
            time: Float::param(self.time as f32),
            duration: step,
            lag: Float::splat(0.0),
            key: agent.bird.id,
        };
        let acceleration = self.dimensions.project(steering + self.world.acceleration(probe));
        let wanted = velocity + acceleration * step;
        // A force beyond the range of numbers is ignored, so that no bird is ever lost.
        let (mut course, speed) =
            wanted.length_squared().is_finite().select(wanted, velocity).direction_or(agent.course);
        let velocity = course * speed.clamp(params.min_speed, params.max_speed);

        let (mut position, mut velocity) = (position + velocity * step, velocity);
        if self.world.colliders().len() > 0 {
            let body = Body {
                position: agent.bird.position,
                velocity,
                gain: Vec3::zero(),
                acceleration: Vec3::zero(),
                radius: params.radius,
                step,
            };
            let journey = self.world.move_and_collide(body, Mask::splat(true));
            (position, velocity) = (journey.position, self.dimensions.project(journey.velocity));
            course = velocity.direction_or(course).0;
        }
        (if let Some(wrap) = &self.wrap { wrap.inside(position) } else { position }, velocity, course)
    }
}
