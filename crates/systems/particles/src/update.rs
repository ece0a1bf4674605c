//! A particle's update in one step: forces, motion, contacts and death.
//!
//! `advance` handles any particle. The CPU first tries one of two fast paths, which give up on the particles that may
//! touch a collider other than the ground.

use teem_compute::columns::{Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Probe, Vec3, Word, when, when_set};
use teem_compute::random::Stream;
use teem_core::events;
use teem_core::params::Interval;
use teem_world::{Body, Integrator, Kick, MoveResult, Surroundings, World};

use crate::pointer::PointerForce;
use crate::state::{
    Clock, ColumnSets, EXPIRES, ID, POSITION, PREVIOUS_POSITION, PREVIOUS_VELOCITY, RESTING,
    STEPS_ON_SURFACE, TOUCHED, VELOCITY, key,
};
use crate::target::TargetAttractor;

/// Each particle's radius, which follows from its id.
#[derive(Clone, Copy)]
pub(crate) struct RadiusDistribution {
    interval: Interval,
    stream: Stream,
}

impl RadiusDistribution {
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

/// The update of one step, with the parameters that all particles share.
pub(crate) struct ParticleUpdate<'a> {
    pub world: &'a World,
    pub clock: Clock,
    /// The length of the step in seconds, for the particles that were there when it began.
    pub elapsed: f32,
    /// The scene's time when the step ends, in seconds.
    pub time: f32,
    pub radius: RadiusDistribution,
    /// The lowest and the highest corner of the box outside which particles die.
    pub bounds: Option<[glam::Vec3; 2]>,
    /// Whether the `TOUCHED` column is kept up to date.
    pub remembers_contacts: bool,
    /// Whether particles spin, and so must know how long they have lain on a surface. That needs their contacts.
    pub spins: bool,
    pub dies_on_contact: bool,
    pub integrator: Integrator,
    pub attractor: Option<TargetAttractor<'a>>,
    pub pointer: PointerForce,
    /// Whether any particle may be waiting on its emitter.
    pub any_resting: bool,
}

/// How the step ended for each slot.
pub(crate) struct Outcome<L: Lane> {
    pub alive: Mask<L>,
    /// Whether the particle's position overflowed, so that it was removed.
    pub lost: Mask<L>,
}

impl ParticleUpdate<'_> {
    /// Whether a slot held a particle as the step began.
    #[inline(always)]
    pub fn is_occupied<L: Lane>(&self, state: &impl Read<L>) -> Mask<L> {
        Word::param(self.clock.step.saturating_sub(1)).lt(state.get(EXPIRES))
    }

    /// Whether a step is only one leapfrog step in the world's forces, as [`try_plain_step`](Self::try_plain_step)
    /// needs.
    pub fn is_plain(&self) -> bool {
        self.integrator == Integrator::Euler
            && self.world.is_smooth()
            && self.attractor.is_none()
            && !self.pointer.is_active
            && !self.any_resting
    }

    /// What the forces see of a particle that has `step` seconds to go.
    #[inline(always)]
    pub fn probe<L: Lane>(&self, state: &impl Read<L>, step: Float<L>) -> Probe<L> {
        let (position, velocity, key) = (state.get(POSITION), state.get(VELOCITY), key(state.get(ID)));
        Probe {
            position,
            velocity,
            time: Float::param(self.time) - step,
            duration: step,
            lag: Float::splat(0.0),
            key,
        }
    }

    /// Takes the `occupied` slots through the last `step` seconds of the step.
    #[inline(always)]
    pub fn advance<L: Lane>(
        &self,
        rows: &mut ColumnSets<impl Write<L>>,
        occupied: Mask<L>,
        step: Float<L>,
    ) -> Outcome<L> {
        begin_step(rows);
        let moving = occupied & step.gt(0.0) & !self.rests(&rows.state);
        let journey = self.world.move_and_collide(self.apply_forces(&rows.state, step, moving), moving);
        let lost = moving & !is_finite(journey.position);
        rows.state.set_where(lost, EXPIRES, Word::splat(0));
        Outcome { alive: self.finish_step(rows, journey, occupied, moving & !lost), lost }
    }

    /// The fast path for a plain step: takes the `occupied` slots through all of it. Returns which took it and are
    /// alive after it, and which could not and are left for [`advance`](Self::advance).
    #[inline(always)]
    pub fn try_plain_step<L: Lane>(
        &self,
        rows: &mut ColumnSets<impl Write<L>>,
        survey: &Surroundings<L>,
        occupied: Mask<L>,
    ) -> (Mask<L>, Mask<L>) {
        let (journey, is_valid) = self.world.fast_step(
            survey,
            begin_step(rows),
            self.radius.of(&rows.state),
            Float::param(self.elapsed),
        );
        let stepped = occupied & Mask::param(self.elapsed > 0.0) & is_valid;
        (self.finish_step(rows, journey, stepped, stepped), occupied & !stepped)
    }

    /// The fast path for any other step, with the same results. `survey` need only cover the colliders.
    #[inline(always)]
    pub fn try_general_step<L: Lane>(
        &self,
        rows: &mut ColumnSets<impl Write<L>>,
        survey: &Surroundings<L>,
        occupied: Mask<L>,
    ) -> (Mask<L>, Mask<L>) {
        begin_step(rows);
        let rests = self.rests(&rows.state);
        let body = self.apply_forces(&rows.state, Float::param(self.elapsed), occupied & !rests);
        let (journey, is_valid) = self.world.fast_move(survey, body);
        let stepped = occupied & !rests & Mask::param(self.elapsed > 0.0) & is_valid;
        (self.finish_step(rows, journey, stepped | rests, stepped), occupied & !(stepped | rests))
    }

    #[inline(always)]
    fn rests<L: Lane>(&self, state: &impl Read<L>) -> Mask<L> {
        if self.any_resting { state.get(EXPIRES).is(RESTING) } else { Mask::splat(false) }
    }

    /// Integrates the forces on each `moving` particle, which gives the body to move through the colliders.
    #[inline(always)]
    fn apply_forces<L: Lane>(&self, state: &impl Read<L>, step: Float<L>, moving: Mask<L>) -> Body<L> {
        let probe = self.probe(state, step);
        let Kick { to_mean, to_end } =
            self.world.integrate(self.integrator, Probe { duration: moving.keep(step), ..probe });
        let free = (Vec3::zero(), Float::splat(1.0));
        let (pull, exposure) = match &self.attractor {
            Some(attractor) => when(
                attractor.has_chosen(probe.key),
                free,
                #[inline(always)]
                || (attractor.pull(probe), Float::param(attractor.spec.exposure)),
            ),
            None => free,
        };
        let guidance = pull + self.pointer.acceleration(probe);
        Body {
            position: probe.position,
            velocity: probe.velocity + to_mean * exposure + guidance * step,
            gain: (to_end - to_mean) * exposure,
            acceleration: to_end * (exposure / step.max(1e-20)) + guidance,
            radius: self.radius.of(state),
            step,
        }
    }

    /// Stores the results for the particles that `moved`, and returns which of the `occupied` slots live on.
    #[inline(always)]
    fn finish_step<L: Lane>(
        &self,
        rows: &mut ColumnSets<impl Write<L>>,
        journey: MoveResult<L>,
        occupied: Mask<L>,
        moved: Mask<L>,
    ) -> Mask<L> {
        let (state, touched) = (&mut rows.state, moved & journey.touched);
        let (position, velocity) =
            moved.select((journey.position, journey.velocity), (state.get(POSITION), state.get(VELOCITY)));
        // Without this the compiler makes masked stores of these, which AMD's cores before Zen 4 are very slow at.
        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::Release);
        state.set(POSITION, position);
        state.set(VELOCITY, velocity);
        let mut struck = touched;
        if self.remembers_contacts {
            struck = touched & self.clock.since(state.get(TOUCHED)).gt(1.0);
            state.set_where(touched, TOUCHED, self.clock.now());
        }
        if self.spins {
            state.set_where(touched & !struck, STEPS_ON_SURFACE, state.get(STEPS_ON_SURFACE) + 1);
        }
        if self.dies_on_contact {
            state.set_where(touched, POSITION, journey.contact);
            state.set_where(touched, EXPIRES, Word::splat(0));
        }
        if let Some(bounds) = self.bounds {
            state.set_where(moved & is_outside(bounds, journey.position), EXPIRES, Word::splat(0));
        }
        let alive = occupied & Word::param(self.clock.step).lt(state.get(EXPIRES));
        if let Some(row) = &mut rows.events {
            record_events(row, state, journey, [touched, struck, occupied & !alive]);
        }
        alive
    }
}

/// Returns the position and velocity that the step starts from, and saves them if the view will interpolate.
#[inline(always)]
fn begin_step<L: Lane>(rows: &mut ColumnSets<impl Write<L>>) -> (Vec3<L>, Vec3<L>) {
    if let Some(previous) = &mut rows.previous {
        previous.set(PREVIOUS_POSITION, rows.state.get(POSITION));
        previous.set(PREVIOUS_VELOCITY, rows.state.get(VELOCITY));
    }
    (rows.state.get(POSITION), rows.state.get(VELOCITY))
}

#[inline(always)]
fn is_finite<L: Lane>(position: Vec3<L>) -> Mask<L> {
    (position.x + position.y + position.z).is_finite()
}

#[inline(always)]
fn is_outside<L: Lane>([low, high]: [glam::Vec3; 2], position: Vec3<L>) -> Mask<L> {
    (Vec3::param(low) - position).max_element().max((position - Vec3::param(high)).max_element()).gt(0.0)
}

/// Writes a particle's events. It has `struck` if it touches now and did not in the step before.
#[inline(always)]
fn record_events<L: Lane>(
    row: &mut impl Write<L>,
    state: &impl Read<L>,
    journey: MoveResult<L>,
    [touched, struck, died]: [Mask<L>; 3],
) {
    let contact = (touched.to_word() * events::TOUCHED) | (struck.to_word() * events::STRUCK);
    row.set(events::HAPPENED, contact | (died.to_word() * events::DIED));
    row.set_where(touched, events::SINCE_CONTACT, journey.since_contact);
    row.set_where(touched, events::CONTACT, journey.contact);
    row.set_where(touched | died, events::POSITION, state.get(POSITION));
    row.set_where(touched | died, events::VELOCITY, state.get(VELOCITY));
    row.set_where(touched | died, events::ID, state.get(ID));
}
