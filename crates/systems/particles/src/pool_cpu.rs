//! The pool's loop on the CPU.
//!
//! The number alive in each block is known from the last step, so each block's share of the births is
//! known before the threads start, and a step is one pass over memory.
//!
//! Within a block, most particles take the world's shortcut. Births and contacts with anything but the
//! ground are long work that only a few scattered particles need, so those are then packed into full
//! vectors while the block is still in the cache.

use teem_compute::columns::{BLOCK, Columns, Span};
use teem_compute::lane::{Float, HostLane, MAX_WIDTH, Mask, Twice};
use teem_compute::{Cpu, Task};
use teem_core::events;
use teem_world::Survey;

use crate::birth::Emitter;
use crate::life::Life;
use crate::state::{BORN, EXPIRES, PARTICLE, PLAIN_PARTICLE, Sets};
use crate::system::Census;
use crate::trigger::Picked;

/// Vectors that go through each stage of the shortcut together.
const BATCH: usize = 4;

/// Slots by which memory is asked for ahead of the loop.
const PREFETCH_DISTANCE: usize = 256;

pub(crate) struct CpuPool {
    cpu: Cpu,
    /// For each block.
    alive: Vec<u32>,
    census: Census,
}

impl CpuPool {
    /// `occupied` tells for each slot whether it holds a particle.
    pub fn new(cpu: &Cpu, capacity: usize, occupied: impl Iterator<Item = bool>, census: Census) -> Self {
        Self { cpu: cpu.clone(), alive: crate::system::count_by_group(capacity, BLOCK, occupied), census }
    }

    pub fn census(&self) -> Census {
        Census { alive: self.alive.iter().copied().map(u64::from).sum(), ..self.census }
    }

    /// No slot from here on holds a particle.
    pub fn extent(&self) -> usize {
        self.alive.iter().rposition(|alive| *alive > 0).map_or(0, |block| (block + 1) * BLOCK)
    }

    pub fn step(&mut self, columns: Sets<&mut Columns>, life: &Life, emitter: Option<&Emitter>) {
        let mut previous = columns.previous.map(|previous| previous.host_mut().spans(BLOCK));
        let mut events = columns.events.map(|columns| {
            columns.host_mut().column_mut(events::HAPPENED.offset()).fill(0);
            columns.host_mut().spans(BLOCK)
        });
        let births = emitter.map_or(0, |emitter| {
            emitter.births.count()
                + emitter.causes.map_or(0, |causes| causes.len * emitter.births.for_each_cause)
        });
        let mut first_rank = 0;
        let mut tasks = Vec::with_capacity(self.alive.len());
        for (state, alive) in columns.state.host_mut().spans(BLOCK).zip(&mut self.alive) {
            let previous = previous.as_mut().and_then(Iterator::next);
            let events = events.as_mut().and_then(Iterator::next);
            let quota = (births - first_rank).min(state.len() as u32 - *alive);
            if *alive > 0 || quota > 0 {
                tasks.push(BlockStep {
                    life,
                    emitter,
                    spans: Sets { state, previous, events },
                    first_rank,
                    quota,
                    alive,
                });
            }
            first_rank += quota;
        }
        self.census.overflowed |= first_rank < births;
        self.census.lost_some |= self.cpu.run_all(tasks).contains(&true);
    }
}

struct BlockStep<'a> {
    life: &'a Life<'a>,
    emitter: Option<&'a Emitter<'a>>,
    spans: Sets<Span<'a>>,
    first_rank: u32,
    quota: u32,
    alive: &'a mut u32,
}

/// A bit for each slot of a block.
type Slots = [u64; BLOCK / 64];

/// The same rows of each set of spans.
macro_rules! rows {
    ($spans:expr, $method:ident($which:expr)) => {
        Sets {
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
        let mut queue = Queue { offsets: [0; _], len: 0 };
        let mut occupied: Slots = [0; _];
        let (life, spans) = (self.life, &mut self.spans);
        *self.alive = match life.is_plain() {
            true => L::SIMD.run(Shortcut::<true> { life, spans, queue: &mut queue, occupied: &mut occupied }),
            false => {
                L::SIMD.run(Shortcut::<false> { life, spans, queue: &mut queue, occupied: &mut occupied })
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
                        let cause = emitter.causes.map(
                            #[inline(always)]
                            |causes| Picked(causes, emitter.cause_of(rank)),
                        );
                        emitter.give_birth(&mut rows.state, rank, cause)
                    }
                    None => Float::param(self.life.elapsed),
                };
                let fate = self.life.advance(&mut rows, Mask::splat(true), step);
                *self.alive += (L::bitmask(fate.alive) & ((1 << count) - 1)).count_ones();
                lost |= L::bitmask(fate.lost);
            }
        }
        lost != 0
    }
}

/// The short loop. It is a task of its own so that it does not share registers with the long one.
struct Shortcut<'t, 'a, const PLAIN: bool> {
    life: &'t Life<'t>,
    spans: &'t mut Sets<Span<'a>>,
    queue: &'t mut Queue,
    occupied: &'t mut Slots,
}

impl<const PLAIN: bool> Task for Shortcut<'_, '_, PLAIN> {
    /// How many of those that took it are alive.
    type Output = u32;

    #[inline(always)]
    fn run<L: HostLane>(self) -> u32 {
        // Most steps keep nothing but the state, and a loop that knows so has far less to carry.
        if PLAIN && self.spans.previous.is_none() && self.spans.events.is_none() {
            let mut spans =
                Sets { state: self.spans.state.narrowed(PARTICLE.words()), previous: None, events: None };
            return shortcut::<Twice<L>, true>(self.life, &mut spans, self.queue, self.occupied);
        }
        shortcut::<L, PLAIN>(self.life, self.spans, self.queue, self.occupied)
    }
}

#[inline(always)]
fn shortcut<L: HostLane, const PLAIN: bool>(
    life: &Life,
    spans: &mut Sets<Span>,
    queue: &mut Queue,
    bits: &mut Slots,
) -> u32 {
    let (mut alive, mut queued) = (0, 0);
    let mut surveys = [Survey::<L>::blank(); BATCH];
    let len = spans.state.len();
    for first in (0..len).step_by(BATCH * L::WIDTH) {
        let surveys = &mut surveys[..BATCH.min((len - first).div_ceil(L::WIDTH))];
        let state = &spans.state;
        life.world.survey(
            surveys,
            PLAIN,
            #[inline(always)]
            |index| life.probe(&state.at_shared(first + index * L::WIDTH), Float::param(life.elapsed)),
        );
        for (index, survey) in surveys.iter_mut().enumerate() {
            let offset = first + index * L::WIDTH;
            spans.state.prefetch::<L>(0..EXPIRES.offset() + 1, offset + PREFETCH_DISTANCE);
            let mut rows = rows!(spans, at(offset));
            let occupied = life.is_occupied(&rows.state);
            bits[offset / 64] |= u64::from(L::bitmask(occupied)) << (offset % 64);
            let (survivors, others) = if PLAIN {
                life.coast(&mut rows, survey, occupied)
            } else {
                life.glide(&mut rows, survey, occupied)
            };
            *survey = Survey::blank();
            alive += L::bitmask(survivors).count_ones();
            if L::bitmask(others) != 0 {
                queued += L::store_packed(L::count_from(offset as u32), others, &mut queue.offsets[queued..]);
            }
        }
    }
    queue.len = queued;
    alive
}

/// The slots of a block that need the long way.
struct Queue {
    offsets: [u32; BLOCK + MAX_WIDTH],
    len: usize,
}

impl Queue {
    /// Adds the `count` lowest slots that are not `occupied`.
    #[inline(always)]
    fn push_vacancies(&mut self, occupied: Slots, count: usize) {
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
