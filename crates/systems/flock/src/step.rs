//! One step of the flock: the kernel that sums each bird's neighbors, steers it and integrates its motion.

use std::ops::Range;

use teem_compute::columns::{Column, Read, Write};
use teem_compute::grid::{AllElements, NeighborKernel, Neighborhood, TALLIES, Wrap};
use teem_compute::lane::{Float, Lane, Mask, Probe, Vec3, Word, when};
use teem_compute::random::Stream;
use teem_core::{Origin, Setup};
use teem_expression::elements::{Appearance, FAULT, Overrides};
use teem_world::{Body, World};

use crate::FlockSpec;
use crate::flocking::Flocking;
use crate::spec::Boundary;
use crate::species::{BirdParams, Species};
use crate::state::{Dimensions, Motion};

/// Directions are summed in fixed point with this scale, so that the order of the sum does not matter.
pub(crate) const TALLY_SCALE: f32 = 1_048_576.0;

/// The most neighbors that a bird reports, so that the sum over 1,024 birds fits an `i32`.
const MAX_TALLIED_NEIGHBORS: f32 = 2_000_000.0;

/// A squared speed, in m²/s², above which a velocity surely has a direction.
const AT_REST: f32 = 1e-12;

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
    /// The greatest separation radius of any species, in meters.
    pub separation_radius: f32,
    /// The cosine of half the field of view.
    pub view_cosine: f32,
    pub wrap: Option<Wrap>,
    /// The corners of a box that birds steer back into.
    pub steer_bounds: Option<[glam::Vec3; 2]>,
    /// Whether the step is taken, or the flock only measured.
    pub commits: bool,
    pub present: Population,
    pub extras: Extras,
}

/// The numbers of birds that have not been removed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Population {
    pub prey: u32,
    pub predators: u32,
}

impl Population {
    pub fn of(species: &Species) -> Self {
        Self { prey: species.prey, predators: species.total - species.prey }
    }
}

/// What a bird has beyond its own columns.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras {
    /// The number of those words.
    pub words: usize,
    pub overrides: Overrides,
    /// The columns that hold the acceleration from the flock's `rule`, in m/s².
    pub rule: Option<Column<[f32; 3]>>,
}

/// A bird as the steering behaviors see it: its state, its species' parameters and its direction of travel.
pub(crate) struct Agent<L: Lane> {
    pub bird: Motion<L>,
    pub params: BirdParams<L>,
    pub is_predator: Mask<L>,
    /// The unit vector that it flies along.
    pub course: Vec3<L>,
    pub speed: Float<L>,
}

impl<'a> FlockStep<'a> {
    /// The kernel of the step that follows `steps` others. Unless `commits` is set, it only measures the flock.
    pub fn new(
        spec: &'a FlockSpec,
        species: &'a Species,
        world: &'a World,
        &Setup { stream, origin, dt, .. }: &Setup,
        steps: u32,
        commits: bool,
    ) -> Self {
        Self {
            spec,
            species,
            world,
            dimensions: spec.dimensions(),
            origin,
            stream: stream.branch("flight"),
            step: steps,
            time: f64::from(steps) * dt,
            dt: dt as f32,
            separation_radius: species.separation_radius(),
            view_cosine: if spec.field_of_view < 360.0 {
                libm::cosf(spec.field_of_view.to_radians() / 2.0)
            } else {
                -1.0
            },
            wrap: spec.wrap(origin),
            steer_bounds: (spec.boundary == Boundary::Steer)
                .then(|| [-0.5, 0.5].map(|side| spec.center(origin) + spec.sides() * side)),
            commits,
            present: Population::of(species),
            extras: Extras::default(),
        }
    }
}

impl NeighborKernel for FlockStep<'_> {
    type NeighborSummary<L: Lane> = Flocking<L>;

    #[inline(always)]
    fn carried(&self) -> Range<usize> {
        self.dimensions.layout().words()..self.dimensions.layout().words() + self.extras.words
    }

    #[inline(always)]
    fn prefetched(&self) -> Range<usize> {
        0..self.dimensions.layout().words()
    }

    #[inline(always)]
    fn scan_neighbors<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> Flocking<L> {
        if self.dimensions.is_flat {
            self.apply_rules::<true, L>(own, around)
        } else {
            self.apply_rules::<false, L>(own, around)
        }
    }

    #[inline(always)]
    fn update_alone<L: Lane>(&self, own: &impl Read<L>, next: &mut impl Write<L>) {
        if self.dimensions.is_flat {
            self.turn::<true, L>(own, next)
        } else {
            self.turn::<false, L>(own, next)
        }
    }

    /// The tallies are the number of neighbors and the direction of flight.
    #[inline(always)]
    fn update<L: Lane>(
        &self,
        own: &impl Read<L>,
        flocking: Flocking<L>,
        outlook: &impl AllElements<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let bird = self.dimensions.read_motion(own);
        // A bird at rest takes the way that it faces for its course. That is dear to work out, and seldom needed.
        let facing = when(
            bird.velocity.length_squared().lt(AT_REST),
            Vec3::zero(),
            #[inline(always)]
            || self.dimensions.read(own).forward,
        );
        let (course, speed) = bird.velocity.direction_or(facing);
        let (extra, params) = (self.dimensions.extra(), self.species.params(bird.id));
        let radius = self.extras.overrides.get::<f32, L>(extra, Appearance::Radius, own, params.radius);
        let agent = Agent {
            bird,
            params: BirdParams { radius, ..params },
            is_predator: self.species.is_predator(bird.id),
            course,
            speed,
        };

        let mut desired = self.flock(&agent, flocking)
            + self.wander(&agent)
            + self.seek_goals(&agent)
            + self.react_to_pointer(&agent)
            + self.flee_or_chase(&agent, outlook);
        if let Some(rule) = self.extras.rule {
            desired = desired + self.dimensions.project(own.get(rule));
        }
        let limit = agent.params.max_acceleration;
        let desired = when(
            desired.length_squared().gt(limit * limit),
            desired,
            #[inline(always)]
            || desired.capped(limit),
        );
        let steering = self.avoid_colliders(&agent, self.stay_in_box(&agent, desired));
        let (position, velocity, new_course, is_faulty) = self.integrate(&agent, steering);
        if self.extras.words > 0 {
            next.set_word(extra.flags(), own.word(extra.flags()) | is_faulty.keep_word(Word::splat(FAULT)));
        }
        self.dimensions.write_motion(next, Motion { position, velocity, ..bird });

        let course = Mask::param(self.commits).select(new_course, course) * Float::splat(TALLY_SCALE);
        [
            flocking.neighbors.min(MAX_TALLIED_NEIGHBORS).to_word(),
            course.x.to_word(),
            course.y.to_word(),
            course.z.to_word(),
        ]
    }
}

impl FlockStep<'_> {
    /// The next position, velocity and course, and whether a force was not finite. A bird that could not steer clear of a collider bounces off it.
    #[inline(always)]
    fn integrate<L: Lane>(
        &self,
        agent: &Agent<L>,
        steering: Vec3<L>,
    ) -> (Vec3<L>, Vec3<L>, Vec3<L>, Mask<L>) {
        let (Motion { position, velocity, .. }, params, step) =
            (agent.bird, &agent.params, Float::param(self.dt));
        let probe = Probe {
            position,
            velocity,
            time: Float::param(self.time as f32),
            duration: step,
            lag: Float::splat(0.0),
            key: agent.bird.id,
            born: Float::splat(0.0),
        };
        let (from_forces, has_bad_force) = self.world.acceleration(probe);
        let acceleration = self.dimensions.project(steering + from_forces);
        let wanted = velocity + acceleration * step;
        // A force beyond the range of numbers is ignored, so that no bird is ever lost.
        let is_faulty = !wanted.length_squared().is_finite();
        let wanted = when(
            is_faulty,
            wanted,
            #[inline(always)]
            || velocity,
        );
        let (mut course, speed) = wanted.direction_or(agent.course);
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
        (
            if let Some(wrap) = &self.wrap { wrap.inside(position) } else { position },
            velocity,
            course,
            is_faulty | has_bad_force,
        )
    }
}
