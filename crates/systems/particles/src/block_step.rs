//! The step of one block of slots on the CPU.
//!
//! A batch that fits the first-level cache goes through one short loop for each force, and then through one that moves
//! its particles where they lie. Those that come near a collider are packed into full vectors, and so are the newborn.
//! Vectors cost as much as their slowest element, so the few particles that bounce again and again are packed once more.

use teem_compute::Task;
use teem_compute::columns::{BLOCK, Read, Span, Write};
use teem_compute::lane::{Float, HostLane, MAX_WIDTH, Mask, Packer, Probe, Vec3, Word, out_of_line, when};
use teem_world::{Body, Integration, MAX_BOUNCES};

use crate::sleep::{is_at_rest, sleep_hash, sleeping_step};
use crate::spawn::Emitter;
use crate::state::{BORN, ColumnSets, EXPIRES, PARTICLE, PLAIN_PARTICLE, POSITION, SLEEP, VELOCITY};
use crate::trigger::GatheredEvents;
use crate::update::ParticleUpdate;

/// The slots in a batch.
const BATCH: usize = 128;

/// How many slots ahead of the loop memory is prefetched.
const PREFETCH_DISTANCE: usize = 2 * BATCH;

/// The most segments of a path at the first try. That is one bounce, and the flight after it.
const FIRST_TRY: u32 = 2;

/// The step of one block of slots. It fills `quota` free slots with the births from number `first_rank` on.
pub(crate) struct BlockStep<'a> {
    pub update: &'a ParticleUpdate<'a>,
    pub emitter: Option<&'a Emitter<'a>>,
    pub spans: ColumnSets<Span<'a>>,
    pub first_rank: u32,
    pub quota: u32,
    /// Receives the number of its particles that are alive after the step.
    pub alive: &'a mut u32,
}

teem_compute::lanes! {
    /// A particle that has yet to be moved through the colliders.
    struct Packed<L> {
        body: Body<L>,
        /// Its slot in the block.
        offset: Word<L>,
        /// Whether it was at rest as the step began, and so may fall asleep.
        was_at_rest: Mask<L>,
    }
}

/// What the loops over a block share.
struct Scratch<L: HostLane> {
    integration: Integration<L>,
    first_try: Packer<L, Packed<L>>,
    second_try: Packer<L, Packed<L>>,
    /// A bit for each slot that was occupied as the step began.
    occupied: [u64; BLOCK / 64],
    alive: u32,
    lost_some: bool,
}

/// Takes the same rows from each set of spans.
macro_rules! rows {
    ($spans:expr, $method:ident($which:expr)) => {
        ColumnSets {
            state: $spans.state.$method($which),
            previous: $spans.previous.as_mut().map(
                #[inline(always)]
                |span| span.$method($which),
            ),
            events: $spans.events.as_mut().map(
                #[inline(always)]
                |span| span.$method($which),
            ),
        }
    };
}

impl Task for BlockStep<'_> {
    /// Whether any particle was lost.
    type Output = bool;

    #[inline(always)]
    fn run<L: HostLane>(mut self) -> bool {
        let pattern = Packed { body: blank_body(), offset: Word::splat(0), was_at_rest: Mask::splat(false) };
        let mut scratch = Scratch::<L> {
            integration: Integration::default(),
            first_try: Packer::new(pattern),
            second_try: Packer::new(pattern),
            occupied: [0; _],
            alive: 0,
            lost_some: false,
        };
        let len = if *self.alive > 0 { self.spans.state.len() } else { 0 };
        for first in (0..len).step_by(BATCH) {
            let count = BATCH.min(len - first).div_ceil(L::WIDTH);
            if self.note_occupied::<L>(&mut scratch, first, count) {
                self.apply_forces(&mut scratch.integration, first, count);
                self.fly(&mut scratch, first);
                self.collide(&mut scratch, false);
            }
        }
        if let Some(emitter) = self.emitter.filter(|_| self.quota > 0) {
            self.spawn(&mut scratch, emitter);
        }
        self.collide(&mut scratch, true);
        *self.alive = scratch.alive;
        scratch.lost_some
    }
}

impl BlockStep<'_> {
    /// Notes which slots of a batch are occupied, and returns whether any is.
    #[inline(always)]
    fn note_occupied<L: HostLane>(&self, scratch: &mut Scratch<L>, first: usize, count: usize) -> bool {
        let mut any = 0;
        for offset in (first..).step_by(L::WIDTH).take(count) {
            let bits = L::bitmask(self.update.is_occupied(&self.spans.state.at_shared(offset)));
            scratch.occupied[offset / 64] |= u64::from(bits) << (offset % 64);
            any |= bits;
        }
        any != 0
    }

    /// Leaves the kicks of the `count` vectors from slot `first` on in `batch`.
    #[inline(always)]
    fn apply_forces<L: HostLane>(&mut self, batch: &mut Integration<L>, first: usize, count: usize) {
        let (update, state) = (self.update, &self.spans.state);
        out_of_line::<L, _>(
            #[inline(always)]
            || {
                let (row, step) = (
                    #[inline(always)]
                    |index: usize| state.at_shared(first + index * L::WIDTH),
                    Float::param(update.elapsed),
                );
                let (probe, is_moving) = (
                    #[inline(always)]
                    |index| update.probe(&row(index), step),
                    #[inline(always)]
                    |index| update.is_occupied(&row(index)) & !update.rests(&row(index)),
                );
                if update.world.is_smooth(update.integrator) {
                    update.world.leapfrog(batch, count, probe, is_moving);
                } else {
                    update.world.integrate(
                        update.integrator,
                        batch,
                        count,
                        #[inline(always)]
                        |index| Probe { duration: is_moving(index).keep(step), ..probe(index) },
                    );
                }
                if update.is_guided() {
                    for (index, kick) in batch.kicks.iter_mut().enumerate() {
                        *kick = update.guided(probe(index), *kick);
                    }
                }
            },
        );
    }

    /// Moves the batch's particles that are free or asleep, and packs the others.
    #[inline(always)]
    fn fly<L: HostLane>(&mut self, scratch: &mut Scratch<L>, first: usize) {
        let (update, spans) = (self.update, &mut self.spans);
        out_of_line::<L, _>(
            #[inline(always)]
            || {
                let (step, mut alive) = (Float::param(update.elapsed), 0);
                for (offset, kick) in (first..).step_by(L::WIDTH).zip(&scratch.integration.kicks) {
                    spans.state.prefetch::<L>(0..EXPIRES.offset() + 1, offset + PREFETCH_DISTANCE);
                    let mut rows = rows!(spans, at(offset));
                    let (occupied, velocity) = (update.is_occupied(&rows.state), rows.state.get(VELOCITY));
                    if L::bitmask(occupied) == 0 {
                        continue;
                    }
                    rows.keep_previous::<L>();
                    let moving = occupied & step.gt(0.0) & !update.rests(&rows.state);
                    let body = update.body(&rows.state, step, *kick);
                    let flight = update.world.fly(body, moving);
                    let (mut journey, mut packed) = (flight.result, moving & !flight.is_free);
                    if L::bitmask(packed) != 0 {
                        let was_at_rest = is_at_rest(velocity, &body) & !flight.is_disturbed;
                        let is_asleep = when(
                            packed & was_at_rest,
                            Mask::splat(false),
                            #[inline(always)]
                            || rows.state.get(SLEEP).is(sleep_hash(body.position, &body, update.world)),
                        );
                        (journey, packed) =
                            (is_asleep.select(sleeping_step(&body), journey), packed & !is_asleep);
                        let offset = L::count_from(offset as u32);
                        scratch.first_try.push(Packed { body, offset, was_at_rest }, packed);
                    }
                    let moved = moving & !packed;
                    let (position, velocity) =
                        moved.select((journey.position, journey.velocity), (body.position, velocity));
                    // Without this the compiler makes masked stores of these, which AMD's cores before Zen 4 are very
                    // slow at.
                    std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::Release);
                    rows.state.set(POSITION, position);
                    rows.state.set(VELOCITY, velocity);
                    alive +=
                        L::bitmask(update.finish(&mut rows, journey, occupied & !packed, moved)).count_ones();
                }
                scratch.alive += alive;
            },
        );
    }

    /// Fills the lowest free slots with the block's births, and packs those that move.
    fn spawn<L: HostLane>(&mut self, scratch: &mut Scratch<L>, emitter: &Emitter) {
        let (update, quota) = (self.update, self.quota as usize);
        let vacancies = lowest_vacancies(&scratch.occupied, quota);
        out_of_line::<L, _>(
            #[inline(always)]
            || {
                for offset in &vacancies[..quota] {
                    self.spans.state.prefetch::<L>(BORN.offset()..PLAIN_PARTICLE.words(), *offset as usize);
                }
                let mut newborn = Vec::with_capacity(BATCH.min(quota).div_ceil(L::WIDTH));
                for first in (0..quota).step_by(BATCH) {
                    newborn.clear();
                    for first in (first..quota.min(first + BATCH)).step_by(L::WIDTH) {
                        // The last vector is filled up with copies of its last birth.
                        let numbers = L::count_from(first as u32);
                        let (rank, offset) =
                            (numbers.min(quota as u32 - 1) + self.first_rank, L::load(&vacancies[first..]));
                        let event = emitter.trigger_events.map(
                            #[inline(always)]
                            |events| GatheredEvents(events, emitter.trigger_event_index(rank)),
                        );
                        let mut row = Newborn { words: [Word::splat(0); _], written: 0 };
                        let step = emitter.spawn(&mut row, rank, event);
                        let offsets = L::to_array(offset);
                        let mut rows = rows!(self.spans, scattered(&offsets));
                        row.copy_to(&mut rows.state);
                        rows.keep_previous::<L>();
                        let (counts, moving) = (numbers.lt(quota as u32), step.gt(0.0) & !update.rests(&row));
                        if L::bitmask(!moving) != 0 {
                            let journey = sleeping_step(&blank_body());
                            let alive = update.finish(&mut rows, journey, !moving, Mask::splat(false));
                            scratch.alive += L::bitmask(alive & counts).count_ones();
                        }
                        newborn.push((row, moving.keep(step), offset, counts & moving));
                    }
                    update.world.integrate(
                        update.integrator,
                        &mut scratch.integration,
                        newborn.len(),
                        #[inline(always)]
                        |index| update.probe(&newborn[index].0, newborn[index].1),
                    );
                    for ((row, step, offset, moving), kick) in newborn.iter().zip(&scratch.integration.kicks)
                    {
                        let body = update.body(row, *step, update.guided(update.probe(row, *step), *kick));
                        scratch
                            .first_try
                            .push(Packed { body, offset: *offset, was_at_rest: Mask::splat(false) }, *moving);
                    }
                    self.collide(scratch, false);
                }
            },
        );
    }

    /// Moves the packed particles through the colliders: those in full vectors, or `all` of them.
    #[inline(always)]
    fn collide<L: HostLane>(&mut self, scratch: &mut Scratch<L>, all: bool) {
        if all {
            scratch.first_try.flush();
        }
        if !scratch.first_try.ready.is_empty() {
            self.try_colliding(scratch, FIRST_TRY);
        }
        if all {
            scratch.second_try.flush();
        }
        if !scratch.second_try.ready.is_empty() {
            self.try_colliding(scratch, MAX_BOUNCES);
        }
    }

    /// Moves the particles that are ready for the try of so many `segments`.
    fn try_colliding<L: HostLane>(&mut self, scratch: &mut Scratch<L>, segments: u32) {
        let (update, spans) = (self.update, &mut self.spans);
        out_of_line::<L, _>(
            #[inline(always)]
            || {
                let packer =
                    if segments == FIRST_TRY { &mut scratch.first_try } else { &mut scratch.second_try };
                let mut ready = std::mem::take(&mut packer.ready);
                for (packed @ Packed { body, offset, was_at_rest }, counts) in &ready {
                    let (journey, given_up) =
                        update.world.try_move_and_collide(*body, Mask::splat(true), segments);
                    scratch.second_try.push(*packed, given_up & *counts);
                    let offsets = L::to_array(*offset);
                    let mut rows = rows!(spans, scattered(&offsets));
                    let falls_asleep =
                        *was_at_rest & !given_up & journey.touched & is_at_rest(journey.velocity, body);
                    if L::bitmask(falls_asleep) != 0 {
                        rows.state.set_masked(
                            falls_asleep,
                            SLEEP,
                            sleep_hash(journey.position, body, update.world),
                        );
                    }
                    // The second try overwrites these for the particles that were given up on.
                    rows.state.set(POSITION, journey.position);
                    rows.state.set(VELOCITY, journey.velocity);
                    let outcome = update.finish_checked(&mut rows, journey, !given_up, !given_up);
                    scratch.alive += L::bitmask(outcome.alive & *counts).count_ones();
                    scratch.lost_some |= L::bitmask(outcome.lost) != 0;
                }
                ready.clear();
                let packer =
                    if segments == FIRST_TRY { &mut scratch.first_try } else { &mut scratch.second_try };
                packer.ready = ready;
            },
        );
    }
}

#[inline(always)]
fn blank_body<L: HostLane>() -> Body<L> {
    let (zero, none) = (Vec3::zero(), Float::splat(0.0));
    Body { position: zero, velocity: zero, gain: zero, acceleration: zero, radius: none, step: none }
}

/// The `count` lowest slots that are not `occupied`, and then copies of the last to fill a vector.
fn lowest_vacancies(occupied: &[u64], count: usize) -> Vec<u32> {
    let mut slots = Vec::with_capacity(count + MAX_WIDTH);
    for (word, mut occupied) in (0..).zip(occupied.iter().copied()) {
        while occupied != u64::MAX && slots.len() < count {
            slots.push(64 * word + occupied.trailing_ones());
            occupied |= occupied + 1;
        }
    }
    slots.resize(count + MAX_WIDTH, slots[count - 1]);
    slots
}

/// The state of new particles, kept at hand so that it need not be gathered from their slots again.
struct Newborn<L: HostLane> {
    words: [Word<L>; PARTICLE.words()],
    /// A bit for each column that has been set.
    written: u32,
}

impl<L: HostLane> Newborn<L> {
    #[inline(always)]
    fn copy_to(&self, state: &mut impl Write<L>) {
        for (column, word) in self.words.iter().enumerate() {
            if self.written >> column & 1 == 1 {
                state.set_word(column, *word);
            }
        }
    }
}

impl<L: HostLane> Read<L> for Newborn<L> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        self.words[column]
    }
}

impl<L: HostLane> Write<L> for Newborn<L> {
    #[inline(always)]
    fn set_word(&mut self, column: usize, value: Word<L>) {
        self.words[column] = value;
        self.written |= 1 << column;
    }
}
