//! One step of a particle's life: forces, motion, contacts and death.

use teem_compute::columns::{Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word, when_set};
use teem_compute::random::Stream;
use teem_core::events;
use teem_core::params::Interval;
use teem_world::{Body, Journey, World};

use crate::state::{
    Clock, EXPIRES, ID, POSITION, PREVIOUS_POSITION, PREVIOUS_VELOCITY, Sets, TOUCHED, VELOCITY,
};

/// Each particle's radius, which follows from its id.
#[derive(Clone, Copy)]
pub(crate) struct Radius {
    interval: Interval,
    stream: Stream,
}

impl Radius {
    pub fn new(interval: Interval, stream: Stream) -> Self {
        Self { interval, stream: stream.branch("radius") }
    }

    #[inline(always)]
    pub fn of<L: Lane>(&self, state: &impl Read<L>) -> Float<L> {
        when_set(
            self.interval.varies(),
            Float::param(self.interval.0[0]),
            #[inline(always)]
            || self.stream.dice(state.get(ID)).between(self.interval.0),
        )
    }
}

/// What all the particles go through in one step.
pub(crate) struct Life<'a> {
    pub world: &'a World,
    pub clock: Clock,
    /// s: the length of the step for those that were there when it began.
    pub elapsed: f32,
    /// s: the scene's time when it ends.
    pub time: f32,
    pub radius: Radius,
    pub bounds: Option<[glam::Vec3; 2]>,
    pub remembers_contacts: bool,
}

/// How the step ended for each slot.
pub(crate) struct Fate<L: Lane> {
    pub alive: Mask<L>,
    /// Its numbers overflowed, and it was removed.
    pub lost: Mask<L>,
}

impl Life<'_> {
    /// Whether a slot held a particle as the step began.
    #[inline(always)]
    pub fn is_occupied<L: Lane>(&self, state: &impl Read<L>) -> Mask<L> {
        Word::param(self.clock.step.saturating_sub(1)).lt(state.get(EXPIRES))
    }

    /// Takes the `occupied` slots through the last `step` seconds of the step, by semi-implicit Euler.
    #[inline(always)]
    pub fn advance<L: Lane>(
        &self,
        rows: &mut Sets<impl Write<L>>,
        occupied: Mask<L>,
        step: Float<L>,
    ) -> Fate<L> {
        let state = &mut rows.state;
        let (position, velocity) = (state.get(POSITION), state.get(VELOCITY));
        if let Some(previous) = &mut rows.previous {
            previous.set(PREVIOUS_POSITION, position);
            previous.set(PREVIOUS_VELOCITY, velocity);
        }

        let acceleration = self.world.acceleration(position, velocity, Float::param(self.time) - step);
        let body = Body {
            position,
            velocity: velocity + acceleration * step,
            acceleration,
            radius: self.radius.of(state),
            step,
        };
        let moving = occupied & step.gt(0.0);
        let journey = self.world.travel(body, moving);

        let end = journey.position;
        let lost = moving & !(end.x + end.y + end.z).is_finite();
        let moved = moving & !lost;
        state.set(POSITION, moved.select(end, position));
        state.set(VELOCITY, moved.select(journey.velocity, velocity));
        if self.remembers_contacts {
            state.set_where(moved & journey.touched, TOUCHED, self.clock.now());
        }

        let removed = lost | (moved & self.is_out_of_bounds(end));
        state.set_where(removed, EXPIRES, Word::splat(0));
        let alive = Word::param(self.clock.step).lt(state.get(EXPIRES));
        if let Some(row) = &mut rows.events {
            record(row, state, journey, moved & journey.touched, occupied & !alive);
        }
        Fate { alive, lost }
    }

    #[inline(always)]
    fn is_out_of_bounds<L: Lane>(&self, position: Vec3<L>) -> Mask<L> {
        let Some([low, high]) = self.bounds else { return Mask::splat(false) };
        (Vec3::param(low) - position).max_element().max((position - Vec3::param(high)).max_element()).gt(0.0)
    }
}

#[inline(always)]
fn record<L: Lane>(
    row: &mut impl Write<L>,
    state: &impl Read<L>,
    journey: Journey<L>,
    touched: Mask<L>,
    died: Mask<L>,
) {
    row.set(events::HAPPENED, (touched.to_word() * events::TOUCHED) | (died.to_word() * events::DIED));
    row.set_where(touched, events::CONTACT, journey.contact);
    row.set_where(touched | died, events::POSITION, state.get(POSITION));
    row.set_where(touched | died, events::VELOCITY, state.get(VELOCITY));
    row.set_where(touched | died, events::ID, state.get(ID));
}
