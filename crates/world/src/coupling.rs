//! One system's elements as others meet them: as solids, as the sources of a force, or as emitters.
//!
//! Before a step, the system's view is sorted into a neighbor index that any kernel can search. So all systems see
//! one another as the last step left them, whatever their order, and on a GPU nothing leaves the device.

use std::collections::HashMap;

use teem_compute::columns::{Columns, RandomAccess, Read, Write};
use teem_compute::grid::{Exclusion, Grid, NeighborIndex};
use teem_compute::lane::{Float, Lane, Table, Vec3, Word, fold_range};
use teem_compute::random::Stream;
use teem_compute::{Backend, MapKernel};
use teem_core::view::{self, View};
use teem_core::{Origin, Result, events};

teem_compute::columns! {
    /// One element in a neighbor index.
    pub(crate) MEMBER {
        /// The position, in meters from the origin of the systems that meet it.
        POSITION: [f32; 3],
        /// The velocity, in m/s.
        VELOCITY: [f32; 3],
        /// It is 1 in a slot that holds nothing, and 0 in the others.
        IS_ABSENT: u32,
    }
}

teem_compute::columns! {
    /// The range of some members' velocities, with zero in it.
    RANGE {
        /// The least velocity along each axis, in m/s.
        LEAST: [f32; 3],
        /// The greatest velocity along each axis, in m/s.
        MOST: [f32; 3],
    }
}

/// The entries that one pass of the reduction to that range joins. Three passes cover [`MAX_MEMBERS`].
const FAN: usize = 128;

/// The most slots that a system can have for others to meet its elements. They fill one page of a GPU's.
pub const MAX_MEMBERS: u64 = 1_572_864;

/// The neighbor index that a force or a collider needs of a system's elements.
pub struct IndexRequest<'a> {
    /// The system's name.
    pub system: &'a str,
    /// The size of the index's cells, in meters.
    pub(crate) cell: f32,
    /// Whether the index ignores z, as it does for upright capsules.
    pub(crate) is_flat: bool,
    /// Whether the elements are wanted where their velocity takes them by the end of the step.
    pub(crate) extrapolates: bool,
}

/// The indexed elements for the coming step, by the name of the force or collider that asked for them.
#[derive(Clone, Default)]
pub struct ElementIndices {
    /// The elements that forces come from.
    pub forces: HashMap<String, IndexedElements>,
    /// The elements that colliders are made of.
    pub colliders: HashMap<String, IndexedElements>,
}

/// A system's elements during one step.
#[derive(Clone)]
pub struct IndexedElements {
    pub(crate) index: NeighborIndex,
    /// One row of [`RANGE`] and the stride between its columns. It is filled only if the request was to extrapolate.
    range: (Table, usize),
}

impl IndexedElements {
    /// The least and the greatest velocity of any element along each axis, in m/s.
    pub(crate) fn velocity_range<L: Lane>(&self) -> [Vec3<L>; 2] {
        let (table, stride) = &self.range;
        let part = |column: usize| Float::gather(table, Word::param((column * stride) as u32));
        [LEAST, MOST]
            .map(|field| Vec3::new(part(field.offset()), part(field.offset() + 1), part(field.offset() + 2)))
    }
}

/// The buffers in which one neighbor index is built, step after step.
pub struct IndexBuilder {
    members: Columns,
    grid: Grid,
    /// The output of each pass of the reduction. Each is [`FAN`] times shorter than the last, down to one row.
    ranges: [Columns; 3],
}

impl IndexBuilder {
    /// Allocates the buffers for a view with this many slots.
    pub fn new(backend: &Backend, slots: usize) -> Result<Self> {
        let range = |passes| backend.columns(RANGE, slots.div_ceil(FAN.pow(passes)));
        let ranges = [range(1)?, range(2)?, range(3)?];
        Ok(Self {
            members: backend.columns(MEMBER, slots)?,
            grid: Grid::new(backend, MEMBER, slots)?,
            ranges,
        })
    }

    /// The number of slots that it was allocated for.
    pub fn slots(&self) -> usize {
        self.members.len()
    }

    /// Builds the index of a view. The view must have at least one slot, and its columns must be the backend's.
    pub fn build(
        &mut self,
        backend: &Backend,
        view: &View,
        request: &IndexRequest,
        origin: Origin,
        dt: f64,
    ) -> IndexedElements {
        let copy = CopyMembers {
            len: view.len as u32,
            shift: (view.origin.0 - origin.0).as_vec3(),
            lead: if request.extrapolates { dt as f32 } else { 0.0 },
        };
        backend.map(&copy, view.columns.len(), &[view.columns], &mut self.members);
        let absent = Exclusion { column: IS_ABSENT, from: 1, meet: false };
        let mut input = &self.members;
        for (pass, output) in self.ranges.iter_mut().enumerate().filter(|_| request.extrapolates) {
            backend.map(
                &ReduceVelocityRange { len: input.len() as u32, reads_members: pass == 0 },
                output.len(),
                &[input],
                output,
            );
            input = output;
        }
        IndexedElements {
            range: self.ranges[2].as_table(),
            index: self.grid.build_index(request.cell, request.is_flat, absent, &self.members),
        }
    }
}

/// One pass of the reduction: gives each row the velocity range of [`FAN`] members or earlier ranges.
struct ReduceVelocityRange {
    len: u32,
    reads_members: bool,
}

impl MapKernel for ReduceVelocityRange {
    #[inline(always)]
    fn run<L: Lane>(&self, row: Word<L>, inputs: &[impl RandomAccess<L>], range: &mut impl Write<L>) {
        let (source, first) = (&inputs[0], row * FAN as u32);
        let [least, most] = fold_range(
            first,
            (first + FAN as u32).min(Word::param(self.len)),
            [Vec3::zero(); 2],
            #[inline(always)]
            |[least, most], slot| {
                let entry = source.at(slot);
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

/// Copies a view's elements to the [`MEMBER`] layout, measured from another origin.
struct CopyMembers {
    len: u32,
    shift: glam::Vec3,
    /// How far ahead positions are extrapolated, in seconds.
    lead: f32,
}

impl MapKernel for CopyMembers {
    #[inline(always)]
    fn run<L: Lane>(&self, slot: Word<L>, inputs: &[impl Read<L>], member: &mut impl Write<L>) {
        let element = &inputs[0];
        let velocity = element.get(view::VELOCITY);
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

/// Fills `events` with a pulse for each element whose phase is passed in this step. `turns` is the time at the step's
/// start and end, in periods.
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

/// Each element has a random phase, and pulses when the clock's phase passes it.
struct Pulse {
    len: u32,
    stream: Stream,
    /// The clock's phase as the step begins and as it ends, from 0 to 1, and how often it wraps between.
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
