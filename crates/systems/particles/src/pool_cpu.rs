//! The pool's loop on the CPU.
//!
//! The number alive in each block is known from the last step, so each block's share of the births is known before the
//! threads start, and a step is one pass over memory.
//!
//! Within a block, most particles take a fast path. Births and contacts with anything but the ground are long work that
//! only a few scattered particles need, so those are then packed into full vectors for the slow path while the block is
//! still in the cache.

use teem_compute::columns::{BLOCK, Columns, Span};
use teem_compute::lane::{Float, HostLane, MAX_WIDTH, Mask, Twice};
use teem_compute::{Cpu, Task};
use teem_core::events;
use teem_world::Surroundings;

use crate::occupancy::{PoolStats, count_by_group};
use crate::spawn::Emitter;
use crate::state::{BORN, ColumnSets, EXPIRES, PARTICLE, PLAIN_PARTICLE};
use crate::trigger::GatheredEvents;
use crate::update::ParticleUpdate;

/// The number of vectors that go through each stage of the fast path together.
const BATCH: usize = 4;

/// How many slots ahead of the loop memory is prefetched.
const PREFETCH_DISTANCE: usize = 256;

pub(crate) struct CpuPool {
    cpu: Cpu,
    /// The number of living particles in each block.
    alive: Vec<u32>,
    stats: PoolStats,
}

impl CpuPool {
    /// `occupied` tells for each slot whether it holds a particle.
    pub fn new(cpu: &Cpu, capacity: usize, occupied: impl Iterator<Item = bool>, stats: PoolStats) -> Self {
        Self { cpu: cpu.clone(), alive: count_by_group(capacity, BLOCK, occupied), stats }
    }

    pub fn stats(&self) -> PoolStats {
        PoolStats { alive: self.alive.iter().copied().map(u64::from).sum(), ..self.stats }
    }

    /// No slot from here on holds a particle.
    pub fn extent(&self) -> usize {
        self.alive.iter().rposition(|alive| *alive > 0).map_or(0, |block| (block + 1) * BLOCK)
    }

    pub fn step(
        &mut self,
        columns: ColumnSets<&mut Columns>,
        update: &ParticleUpdate,
        emitter: Option<&Emitter>,
    ) {
        let mut previous = columns.previous.map(|previous| previous.host_mut().spans(BLOCK));
        let mut events = columns.events.map(|columns| {
            columns.host_mut().column_mut(events::HAPPENED.offset()).fill(0);
            columns.host_mut().spans(BLOCK)
        });
        let births = emitter.map_or(0, |emitter| {
            emitter.births.count()
                + emitter
                    .trigger_events
                    .map_or(0, |trigger_events| trigger_events.len * emitter.births.per_event)
        });
        let mut first_rank = 0;
        let mut tasks = Vec::with_capacity(self.alive.len());
        for (state, alive) in columns.state.host_mut().spans(BLOCK).zip(&mut self.alive) {
            let previous = previous.as_mut().and_then(Iterator::next);
            let events = events.as_mut().and_then(Iterator::next);
            let quota = (births - first_rank).min(state.len() as u32 - *alive);
            if *alive > 0 || quota > 0 {
                tasks.push(BlockStep {
                    update,
                    emitter,
                    spans: ColumnSets { state, previous, events },
                    first_rank,
                    quota,
                    alive,
                });
            }
            first_rank += quota;
        }
        self.stats.overflowed |= first_rank < births;
        self.stats.lost_some |= self.cpu.run_all(tasks).contains(&true);
    }
}

/// The step of one block of slots. It fills `quota` free slots with the births from number `first_rank` on.
struct BlockStep<'a> {
    update: &'a ParticleUpdate<'a>,
    emitter: Option<&'a Emitter<'a>>,
    spans: ColumnSets<Span<'a>>,
    first_rank: u32,
    quota: u32,
    alive: &'a mut u32,
}

/// A bit for each slot of a block.
type SlotBits = [u64; BLOCK / 64];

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
        let mut queue = SlowPathQueue { offsets: [0; _], len: 0 };
        let mut occupied: SlotBits = [0; _];
        let (update, spans) = (self.update, &mut self.spans);
        *self.alive = match update.is_plain() {
            true => {
                L::SIMD.run(FastPath::<true> { update, spans, queue: &mut queue, occupied: &mut occupied })
            }
            false => {
                L::SIMD.run(FastPath::<false> { update, spans, queue: &mut queue, occupied: &mut occupied })
            }
        };
        let first_birth = queue.len;
        queue.push_vacancies(occupied, self.quota as usize);
        for offset in &queue.offsets[first_birth..queue.len] {
            self.spans.state.prefetch::<L>(BORN.offset()..PLAIN_PARTICLE.words(), *offset as usize);
        }

        let mut lost = 0;
        for (emitter, entries) in [(None, 0..first_birth), (self.emitter, first_birth..queue.len)] {
            for first in entries.clone().step_by(L::WIDTH) {
                // The last vector is filled up with copies of its last entry.
                let count = L::WIDTH.min(entries.end - first);
                let lanes = L::count_from(0).min(count as u32 - 1);
                let offsets = L::to_array(L::gather_words(&queue.offsets, lanes + first as u32));
                let mut rows = rows!(self.spans, scattered(&offsets));
                let step = match emitter {
                    Some(emitter) => {
                        let rank = lanes + (self.first_rank + (first - first_birth) as u32);
                        let event = emitter.trigger_events.map(
                            #[inline(always)]
                            |trigger_events| {
                                GatheredEvents(trigger_events, emitter.trigger_event_index(rank))
                            },
                        );
                        emitter.spawn(&mut rows.state, rank, event)
                    }
                    None => Float::param(self.update.elapsed),
                };
                let outcome = self.update.advance(&mut rows, Mask::splat(true), step);
                *self.alive += (L::bitmask(outcome.alive) & ((1 << count) - 1)).count_ones();
                lost |= L::bitmask(outcome.lost);
            }
        }
        lost != 0
    }
}

/// The fast path over a block. It is a task of its own so that it does not share registers with the slow path.
struct FastPath<'t, 'a, const PLAIN: bool> {
    update: &'t ParticleUpdate<'t>,
    spans: &'t mut ColumnSets<Span<'a>>,
    queue: &'t mut SlowPathQueue,
    occupied: &'t mut SlotBits,
}

impl<const PLAIN: bool> Task for FastPath<'_, '_, PLAIN> {
    /// How many of the particles that took the fast path are alive.
    type Output = u32;

    #[inline(always)]
    fn run<L: HostLane>(self) -> u32 {
        // Most steps keep nothing but the state, and a loop that knows so has far less to carry.
        if PLAIN && self.spans.previous.is_none() && self.spans.events.is_none() {
            let mut spans = ColumnSets {
                state: self.spans.state.narrowed(PARTICLE.words()),
                previous: None,
                events: None,
            };
            return fast_path::<Twice<L>, true>(self.update, &mut spans, self.queue, self.occupied);
        }
        fast_path::<L, PLAIN>(self.update, self.spans, self.queue, self.occupied)
    }
}

/// Steps the particles that can take the fast path, queues the others, and marks the occupied slots in `bits`. Returns
/// how many took it and are alive.
#[inline(always)]
fn fast_path<L: HostLane, const PLAIN: bool>(
    update: &ParticleUpdate,
    spans: &mut ColumnSets<Span>,
    queue: &mut SlowPathQueue,
    bits: &mut SlotBits,
) -> u32 {
    let (mut alive, mut queued) = (0, 0);
    let mut surveys = [Surroundings::<L>::blank(); BATCH];
    let len = spans.state.len();
    for first in (0..len).step_by(BATCH * L::WIDTH) {
        let surveys = &mut surveys[..BATCH.min((len - first).div_ceil(L::WIDTH))];
        let state = &spans.state;
        update.world.sample_surroundings(
            surveys,
            PLAIN,
            #[inline(always)]
            |index| update.probe(&state.at_shared(first + index * L::WIDTH), Float::param(update.elapsed)),
        );
        for (index, survey) in surveys.iter_mut().enumerate() {
            let offset = first + index * L::WIDTH;
            spans.state.prefetch::<L>(0..EXPIRES.offset() + 1, offset + PREFETCH_DISTANCE);
            let mut rows = rows!(spans, at(offset));
            let occupied = update.is_occupied(&rows.state);
            bits[offset / 64] |= u64::from(L::bitmask(occupied)) << (offset % 64);
            let (survivors, others) = if PLAIN {
                update.try_plain_step(&mut rows, survey, occupied)
            } else {
                update.try_general_step(&mut rows, survey, occupied)
            };
            *survey = Surroundings::blank();
            alive += L::bitmask(survivors).count_ones();
            if L::bitmask(others) != 0 {
                queued += L::store_packed(L::count_from(offset as u32), others, &mut queue.offsets[queued..]);
            }
        }
    }
    queue.len = queued;
    alive
}

/// The slots of a block that need the slow path.
struct SlowPathQueue {
    offsets: [u32; BLOCK + MAX_WIDTH],
    len: usize,
}

impl SlowPathQueue {
    /// Adds the `count` lowest slots that are not `occupied`.
    #[inline(always)]
    fn push_vacancies(&mut self, occupied: SlotBits, count: usize) {
        let end = self.len + count;
        for (word, mut occupied) in (0..).zip(occupied) {
            while occupied != u64::MAX && self.len < end {
                self.offsets[self.len] = 64 * word + occupied.trailing_ones();
                self.len += 1;
                occupied |= occupied + 1;
            }
        }
    }
}
