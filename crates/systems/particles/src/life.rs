//! One step of a particle's life: forces, motion, contacts and death.

use teem_compute::columns::{Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Probe, Vec3, Word, when, when_set};
use teem_compute::random::Stream;
use teem_core::events;
use teem_core::params::Interval;
use teem_world::{Body, Integrator, Journey, Kick, Survey, World};

use crate::gather::Gathering;
use crate::hand::Hand;
use crate::state::{
    Clock, EXPIRES, ID, LAIN, POSITION, PREVIOUS_POSITION, PREVIOUS_VELOCITY, RESTING, Sets, TOUCHED,
    VELOCITY, key,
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
    /// Whether they turn, and so must know how long they have lain on a surface. That needs their contacts.
    pub spins: bool,
    pub dies_on_contact: bool,
    pub integrator: Integrator,
    pub gathering: Option<Gathering<'a>>,
    pub hand: Hand,
    /// Whether any may be waiting on their emitter.
    pub some_rest: bool,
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

    /// Whether there is nothing to a step but one leapfrog step in the world's forces, as [`coast`](Self::coast) needs.
    pub fn is_plain(&self) -> bool {
        self.integrator == Integrator::Euler
            && self.world.is_smooth()
            && self.gathering.is_none()
            && !self.hand.is_held
            && !self.some_rest
    }

    /// What the forces see of a particle that has `step` seconds to go.
    #[inline(always)]
    pub fn probe<L: Lane>(&self, state: &impl Read<L>, step: Float<L>) -> Probe<L> {
        let (position, velocity, key) = (state.get(POSITION), state.get(VELOCITY), key(state.get(ID)));
        Probe {
            position,
            velocity,
            time: Float::param(self.time) - step,
            held: step,
            lag: Float::splat(0.0),
            key,
        }
    }

    /// Takes the `occupied` slots through the last `step` seconds of the step.
    #[inline(always)]
    pub fn advance<L: Lane>(
        &self,
        rows: &mut Sets<impl Write<L>>,
        occupied: Mask<L>,
        step: Float<L>,
    ) -> Fate<L> {
        set_out(rows);
        let moving = occupied & step.gt(0.0) & !self.rests(&rows.state);
        let journey = self.world.travel(self.launch(&rows.state, step, moving), moving);
        let lost = moving & !is_finite(journey.position);
        rows.state.set_where(lost, EXPIRES, Word::splat(0));
        Fate { alive: self.arrive(rows, journey, occupied, moving & !lost), lost }
    }

    /// Takes the `occupied` slots through a whole plain step by the world's shortcut. Returns which took it
    /// and are alive after it, and which could not and are left for [`advance`](Self::advance).
    #[inline(always)]
    pub fn coast<L: Lane>(
        &self,
        rows: &mut Sets<impl Write<L>>,
        survey: &Survey<L>,
        occupied: Mask<L>,
    ) -> (Mask<L>, Mask<L>) {
        let (journey, holds) =
            self.world.coast(survey, set_out(rows), self.radius.of(&rows.state), Float::param(self.elapsed));
        let coasted = occupied & Mask::param(self.elapsed > 0.0) & holds;
        (self.arrive(rows, journey, coasted, coasted), occupied & !coasted)
    }

    /// The same for any step. The survey need only have looked at the colliders.
    #[inline(always)]
    pub fn glide<L: Lane>(
        &self,
        rows: &mut Sets<impl Write<L>>,
        survey: &Survey<L>,
        occupied: Mask<L>,
    ) -> (Mask<L>, Mask<L>) {
        set_out(rows);
        let rests = self.rests(&rows.state);
        let body = self.launch(&rows.state, Float::param(self.elapsed), occupied & !rests);
        let (journey, holds) = self.world.glide(survey, body);
        let glided = occupied & !rests & Mask::param(self.elapsed > 0.0) & holds;
        (self.arrive(rows, journey, glided | rests, glided), occupied & !(glided | rests))
    }

    #[inline(always)]
    fn rests<L: Lane>(&self, state: &impl Read<L>) -> Mask<L> {
        if self.some_rest { state.get(EXPIRES).is(RESTING) } else { Mask::splat(false) }
    }

    /// What the forces make of each `moving` particle's step.
    #[inline(always)]
    fn launch<L: Lane>(&self, state: &impl Read<L>, step: Float<L>, moving: Mask<L>) -> Body<L> {
        let probe = self.probe(state, step);
        let Kick { to_mean, to_end } =
            self.world.integrate(self.integrator, Probe { held: moving.keep(step), ..probe });
        let free = (Vec3::zero(), Float::splat(1.0));
        let (pull, exposure) = match &self.gathering {
            Some(gathering) => when(
                gathering.has_chosen(probe.key),
                free,
                #[inline(always)]
                || (gathering.pull(probe), Float::param(gathering.spec.exposure)),
            ),
            None => free,
        };
        let guidance = pull + self.hand.acceleration(probe);
        Body {
            position: probe.position,
            velocity: probe.velocity + to_mean * exposure + guidance * step,
            gain: (to_end - to_mean) * exposure,
            acceleration: to_end * (exposure / step.max(1e-20)) + guidance,
            radius: self.radius.of(state),
            step,
        }
    }

    /// Stores the journeys of those that `moved`, and returns which of the `occupied` slots live on.
    #[inline(always)]
    fn arrive<L: Lane>(
        &self,
        rows: &mut Sets<impl Write<L>>,
        journey: Journey<L>,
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
            state.set_where(touched & !struck, LAIN, state.get(LAIN) + 1);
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
            record(row, state, journey, [touched, struck, occupied & !alive]);
        }
        alive
    }
}

/// The position and velocity that the step starts from, kept for drawing if that is wanted.
#[inline(always)]
fn set_out<L: Lane>(rows: &mut Sets<impl Write<L>>) -> (Vec3<L>, Vec3<L>) {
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

#[inline(always)]
fn record<L: Lane>(
    row: &mut impl Write<L>,
    state: &impl Read<L>,
    journey: Journey<L>,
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
