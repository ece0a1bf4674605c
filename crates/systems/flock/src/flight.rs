//! One step of a bird's flight.

use teem_compute::columns::{Read, Write};
use teem_compute::grid::{NeighborKernel, Neighborhood, Outlook, TALLIES, Wrap};
use teem_compute::lane::{Float, Lane, Mask, Probe, Vec3, Word, when};
use teem_compute::random::Stream;
use teem_core::Origin;
use teem_world::{Body, World};

use crate::FlockSpec;
use crate::flocking::Sums;
use crate::species::{Nature, Species};
use crate::state::{Bird, Form};

/// A unit vector's components are tallied as whole numbers of this fraction, whose sum has no order.
pub(crate) const TALLY_SCALE: f32 = 1_048_576.0;

/// What all the birds go through in one step.
pub(crate) struct Flight<'a> {
    pub spec: &'a FlockSpec,
    pub species: &'a Species,
    pub world: &'a World,
    pub form: Form,
    pub origin: Origin,
    pub stream: Stream,
    pub step: u32,
    /// s, as the step begins.
    pub time: f64,
    /// s
    pub dt: f32,
    /// Of half the field of view.
    pub view_cosine: f32,
    pub wrap: Option<Wrap>,
    /// The corners of a box that birds steer back into.
    pub pen: Option<[glam::Vec3; 2]>,
    /// Whether the step is taken, or the flock only measured.
    pub commits: bool,
}

/// A bird that is making up its mind.
pub(crate) struct Pilot<L: Lane> {
    pub bird: Bird<L>,
    pub nature: Nature<L>,
    pub is_predator: Mask<L>,
    /// The unit vector that it flies along.
    pub course: Vec3<L>,
    pub speed: Float<L>,
}

impl NeighborKernel for Flight<'_> {
    type Percept<L: Lane> = Sums<L>;

    #[inline(always)]
    fn perceive<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> Sums<L> {
        if self.form.is_flat {
            self.look_around::<true, L>(own, around)
        } else {
            self.look_around::<false, L>(own, around)
        }
    }

    /// The tallies are the number of neighbors and the direction of flight.
    #[inline(always)]
    fn act<L: Lane>(
        &self,
        own: &impl Read<L>,
        sums: Sums<L>,
        outlook: &impl Outlook<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let bird = self.form.read(own);
        let (course, speed) = bird.velocity.direction_or(bird.forward);
        let pilot = Pilot {
            bird,
            nature: self.species.nature(bird.id),
            is_predator: self.species.is_predator(bird.id),
            course,
            speed,
        };

        // It turns toward the course that it has now, which need not wait for the rest.
        let turned = self.turn(bird, course);
        let (flocking, neighbors) = self.flock(&pilot, sums);
        let wish = flocking
            + self.wander(&pilot)
            + self.seek_goals(&pilot)
            + self.heed_pointer(&pilot)
            + self.flee_or_chase(&pilot, outlook);
        let limit = pilot.nature.max_acceleration;
        let wish = when(
            wish.length_squared().gt(limit * limit),
            wish,
            #[inline(always)]
            || wish.capped(limit),
        );
        let steering = self.avoid_colliders(&pilot, self.stay_in_box(&pilot, wish));
        let (position, velocity, new_course) = self.fly(&pilot, steering);
        self.form.write(next, Bird { position, velocity, ..turned });

        let course = Mask::param(self.commits).select(new_course, course) * Float::splat(TALLY_SCALE);
        [neighbors.to_word(), course.x.to_word(), course.y.to_word(), course.z.to_word()]
    }
}

impl Flight<'_> {
    /// The next position, velocity and course. A bird that could not steer clear of a collider bounces off it.
    #[inline(always)]
    fn fly<L: Lane>(&self, pilot: &Pilot<L>, steering: Vec3<L>) -> (Vec3<L>, Vec3<L>, Vec3<L>) {
        let (Bird { position, velocity, .. }, nature, step) =
            (pilot.bird, &pilot.nature, Float::param(self.dt));
        let probe = Probe {
            position,
            velocity,
            time: Float::param(self.time as f32),
            held: step,
            lag: Float::splat(0.0),
            key: pilot.bird.id,
        };
        let acceleration = self.form.confine(steering + self.world.acceleration(probe));
        let wanted = velocity + acceleration * step;
        // A force beyond the range of numbers is ignored, so that no bird is ever lost.
        let (mut course, speed) =
            wanted.length_squared().is_finite().select(wanted, velocity).direction_or(pilot.course);
        let velocity = course * speed.clamp(nature.min_speed, nature.max_speed);

        let (mut position, mut velocity) = (position + velocity * step, velocity);
        if self.world.colliders().len() > 0 {
            let body = Body {
                position: pilot.bird.position,
                velocity,
                gain: Vec3::zero(),
                acceleration: Vec3::zero(),
                radius: nature.radius,
                step,
            };
            let journey = self.world.travel(body, Mask::splat(true));
            (position, velocity) = (journey.position, self.form.confine(journey.velocity));
            course = velocity.direction_or(course).0;
        }
        (if let Some(wrap) = &self.wrap { wrap.inside(position) } else { position }, velocity, course)
    }
}
