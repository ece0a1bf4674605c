//! One system's elements as others meet them: as solids, as the sources of a force, or as emitters.
//!
//! Before a step, the system's view is sorted into an atlas that any kernel can search. So all systems see
//! one another as the last step left them, whatever their order, and on a GPU nothing leaves the device.

use std::collections::HashMap;

use teem_compute::columns::{Anywhere, Columns, Read, Write};
use teem_compute::grid::{Apart, Atlas, Grid};
use teem_compute::lane::{Float, Lane, Table, Vec3, Word, fold_range};
use teem_compute::random::Stream;
use teem_compute::{Backend, MapKernel};
use teem_core::view::{self, View};
use teem_core::{Origin, Result, events};

teem_compute::columns! {
    /// One entry of an atlas.
    pub(crate) MEMBER {
        /// m, from the origin of those that meet it.
        POSITION: [f32; 3],
        /// m/s
        VELOCITY: [f32; 3],
        /// One in a slot that holds nothing.
        IS_ABSENT: u32,
    }
}

teem_compute::columns! {
    /// The range of some members' velocities, with zero in it.
    RANGE {
        /// m/s, along each axis.
        LEAST: [f32; 3],
        /// m/s
        MOST: [f32; 3],
    }
}

/// The entries that one pass of the search for that range joins. Three passes cover [`MAX_MEMBERS`].
const FAN: usize = 128;

/// The most slots that a system can have for others to meet its elements. They fill one page of a GPU's.
pub const MAX_MEMBERS: u64 = 1_572_864;

/// What a force or a collider needs to know of a system.
pub struct Need<'a> {
    /// Its name.
    pub system: &'a str,
    /// m: the size of the atlas's cells.
    pub(crate) cell: f32,
    /// Whether they are upright columns.
    pub(crate) is_flat: bool,
    /// Whether the elements are wanted where their velocity takes them by the end of the step.
    pub(crate) leads: bool,
}

/// The atlases for the coming step, by the name of what needs each.
#[derive(Clone, Default)]
pub struct Swarms {
    /// Those of forces.
    pub forces: HashMap<String, Swarm>,
    /// Those of colliders.
    pub colliders: HashMap<String, Swarm>,
}

/// A system's elements during one step.
#[derive(Clone)]
pub struct Swarm {
    pub(crate) atlas: Atlas,
    /// One row of [`RANGE`] with the words between its columns, if the elements were wanted as they move.
    range: (Table, usize),
}

impl Swarm {
    /// m/s: the least and the most that any has along each axis.
    pub(crate) fn velocity_range<L: Lane>(&self) -> [Vec3<L>; 2] {
        let (table, stride) = &self.range;
        let part = |column: usize| Float::gather(table, Word::param((column * stride) as u32));
        [LEAST, MOST]
            .map(|field| Vec3::new(part(field.offset()), part(field.offset() + 1), part(field.offset() + 2)))
    }
}

/// The room in which one atlas is made, step after step.
pub struct Roll {
    members: Columns,
    grid: Grid,
    /// Each is shorter than the last by [`FAN`], down to one row.
    ranges: [Columns; 3],
}

impl Roll {
    /// For a view with this many slots.
    pub fn new(backend: &Backend, slots: usize) -> Result<Self> {
        let range = |passes| backend.columns(RANGE, slots.div_ceil(FAN.pow(passes)));
        let ranges = [range(1)?, range(2)?, range(3)?];
        Ok(Self {
            members: backend.columns(MEMBER, slots)?,
            grid: Grid::new(backend, MEMBER, slots)?,
            ranges,
        })
    }

    /// That number.
    pub fn slots(&self) -> usize {
        self.members.len()
    }

    /// Sorts the elements of a view that has slots, and whose columns are the backend's.
    pub fn call(&mut self, backend: &Backend, view: &View, need: &Need, origin: Origin, dt: f64) -> Swarm {
        let enroll = Enroll {
            len: view.len as u32,
            shift: (view.origin.0 - origin.0).as_vec3(),
            lead: if need.leads { dt as f32 } else { 0.0 },
        };
        backend.map(&enroll, view.columns.len(), &[view.columns], &mut self.members);
        let absent = Apart { column: IS_ABSENT, from: 1, meet: false };
        let mut input = &self.members;
        for (pass, output) in self.ranges.iter_mut().enumerate().filter(|_| need.leads) {
            backend.map(
                &Widen { len: input.len() as u32, reads_members: pass == 0 },
                output.len(),
                &[input],
                output,
            );
            input = output;
        }
        Swarm {
            range: self.ranges[2].as_table(),
            atlas: self.grid.atlas(need.cell, need.is_flat, absent, &self.members),
        }
    }
}

/// Gives each row the range of [`FAN`] members or ranges.
struct Widen {
    len: u32,
    reads_members: bool,
}

impl MapKernel for Widen {
    #[inline(always)]
    fn run<L: Lane>(&self, row: Word<L>, inputs: &[impl Anywhere<L>], range: &mut impl Write<L>) {
        let first = row * FAN as u32;
        let [least, most] = fold_range(
            first,
            (first + FAN as u32).min(Word::param(self.len)),
            [Vec3::zero(); 2],
            #[inline(always)]
            |[least, most], slot| {
                let entry = inputs[0].at(slot);
                if self.reads_members {
                    let velocity = entry.get(IS_ABSENT).is(0).select(entry.get(VELOCITY), Vec3::zero());
                    return [least.min(velocity), most.max(velocity)];
                }
                [least.min(entry.get(LEAST)), most.max(entry.get(MOST))]
            },
        );
        range.set(LEAST, least);
        range.set(MOST, most);
    }
}

struct Enroll {
    len: u32,
    shift: glam::Vec3,
    /// s
    lead: f32,
}

impl MapKernel for Enroll {
    #[inline(always)]
    fn run<L: Lane>(&self, slot: Word<L>, inputs: &[impl Read<L>], member: &mut impl Write<L>) {
        let (element, velocity) = (&inputs[0], inputs[0].get(view::VELOCITY));
        let position =
            element.get(view::POSITION) + Vec3::param(self.shift) + velocity * Float::param(self.lead);
        member.set(POSITION, position);
        member.set(VELOCITY, velocity);
        member.set(
            IS_ABSENT,
            (!(slot.lt(Word::param(self.len)) & element.get(view::RADIUS).ge(0.0))).to_word(),
        );
    }
}

/// Fills `events` with a pulse for each element whose moment comes while its clock makes these `turns`.
pub fn pulse(backend: &Backend, view: &View, stream: Stream, turns: [f64; 2], events: &mut Columns) {
    let pulse = Pulse {
        len: view.len as u32,
        stream,
        from: turns[0].fract() as f32,
        to: turns[1].fract() as f32,
        laps: (turns[1].floor() - turns[0].floor()) as f32,
    };
    backend.map(&pulse, view.columns.len(), &[view.columns], events);
}

/// Each element has its own place on a dial, and pulses when the hand passes it.
struct Pulse {
    len: u32,
    stream: Stream,
    /// Where the hand is as the step begins and as it ends, from 0 to 1, and how often it passes zero between.
    from: f32,
    to: f32,
    laps: f32,
}

impl MapKernel for Pulse {
    #[inline(always)]
    fn run<L: Lane>(&self, slot: Word<L>, inputs: &[impl Read<L>], event: &mut impl Write<L>) {
        let element = &inputs[0];
        let place = self.stream.dice(element.get(view::ID)).unit();
        let passes = Float::param(self.laps) + (Float::param(self.to) - place).floor()
            - (Float::param(self.from) - place).floor();
        let exists = slot.lt(Word::param(self.len)) & element.get(view::RADIUS).ge(0.0);
        event.set(events::HAPPENED, (exists & passes.gt(0.0)).to_word() * events::PULSED);
        event.set(events::POSITION, element.get(view::POSITION));
        event.set(events::VELOCITY, element.get(view::VELOCITY));
    }
}

/// The corners of the box that reaches `reach` from `point` along every axis.
pub(crate) fn around<L: Lane>(point: Vec3<L>, reach: Float<L>) -> [Vec3<L>; 2] {
    let reach = Vec3::new(reach, reach, reach);
    [point - reach, point + reach]
}
