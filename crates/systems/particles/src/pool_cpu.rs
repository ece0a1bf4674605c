//! The pool's loop on the CPU.
//!
//! The number alive in each block is known from the last step, so each block's share of the births is
//! known before the threads start, and a step is one pass over memory. Births are few and scattered;
//! they are packed into full vectors after the block's other particles have moved.

use teem_compute::columns::{BLOCK, Columns, Span};
use teem_compute::lane::{Float, HostLane, MAX_WIDTH, Mask};
use teem_compute::{Cpu, Task};
use teem_core::events;

use crate::birth::Emitter;
use crate::life::Life;
use crate::state::Sets;
use crate::system::Census;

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
        let births = emitter.map_or(0, |emitter| emitter.births.count());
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
        let (mut alive, mut lost) = (0, 0);
        let mut occupied: Slots = [0; _];
        for offset in (0..self.spans.state.len()).step_by(L::WIDTH) {
            let mut rows = rows!(self.spans, at(offset));
            let here = self.life.is_occupied::<L>(&rows.state);
            if L::bitmask(here) != 0 {
                occupied[offset / 64] |= u64::from(L::bitmask(here)) << (offset % 64);
                let fate = self.life.advance(&mut rows, here, Float::param(self.life.elapsed));
                alive += L::bitmask(fate.alive).count_ones();
                lost |= L::bitmask(fate.lost);
            }
        }

        if let Some(emitter) = self.emitter {
            let mut vacancies = Vacancies { occupied, word: 0 };
            for born in (0..self.quota).step_by(L::WIDTH) {
                let mut offsets = [0; MAX_WIDTH];
                let offsets = &mut offsets[..L::WIDTH.min((self.quota - born) as usize)];
                offsets.fill_with(
                    #[inline(always)]
                    || vacancies.take_lowest(),
                );
                let mut rows = rows!(self.spans, scattered(offsets));
                let step = emitter.give_birth(&mut rows.state, L::count_from(self.first_rank + born));
                let here: Mask<L> = L::count_from(0).lt(offsets.len() as u32);
                let fate = self.life.advance(&mut rows, here, step);
                alive += L::bitmask(fate.alive).count_ones();
                lost |= L::bitmask(fate.lost);
            }
        }
        *self.alive = alive;
        lost != 0
    }
}

/// A block's free slots, lowest first.
struct Vacancies {
    occupied: Slots,
    word: usize,
}

impl Vacancies {
    /// The quota guarantees that there is one.
    #[inline(always)]
    fn take_lowest(&mut self) -> u16 {
        while self.occupied[self.word] == u64::MAX {
            self.word += 1;
        }
        let bit = self.occupied[self.word].trailing_ones();
        self.occupied[self.word] |= 1 << bit;
        (64 * self.word) as u16 + bit as u16
    }
}
