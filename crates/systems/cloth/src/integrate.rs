//! Integration: the end of one substep and the start of the next, in one pass over the vertices.

use teem_compute::columns::{Columns, HostColumns, Read, Write};
use teem_compute::lane::{Float, HostLane, Lane, MAX_WIDTH, Mask, Twice, Word, when_set};
use teem_compute::{Backend, MapKernel, Task};

use crate::collision::project_contacts;
use crate::forces::{ACCELERATION, EXTERNAL};
use crate::self_collision::SHIFT;
use crate::state::{POSITION, PREDICTED, VELOCITY, VERTEX, WEIGHT};
use crate::tethers::{TETHERS, project_tethers};

/// Applies the tethers and contacts to the solved positions, updates the velocities, and predicts the next positions.
///
/// The inputs are the external accelerations, the tethers, the contact planes and the self-collision shifts.
pub(crate) struct Integrate {
    /// The length of a substep, in seconds.
    pub substep: f32,
    /// How many of the step's substeps have been solved.
    pub done: u32,
    pub is_last: bool,
    pub has_tethers: bool,
    pub has_colliders: bool,
    pub has_shifts: bool,
}

impl Integrate {
    /// A vertex's work is one long chain of operations, so the CPU takes two vectors through it side by side.
    pub fn apply(&self, backend: &Backend, inputs: [&Columns; 4], vertices: &mut Columns) {
        match backend.cpu() {
            Some(cpu) => cpu.simd().run(InPairs(self, inputs.map(Columns::host), vertices.host_mut())),
            None => backend.map(self, vertices.len(), &inputs, vertices),
        }
    }
}

/// The CPU's loop, which takes two vectors at a time.
struct InPairs<'a>(&'a Integrate, [&'a HostColumns; 4], &'a mut HostColumns);

impl Task for InPairs<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        let Self(integrate, [accelerations, tethers, planes, shifts], vertices) = self;
        let Some(mut span) = vertices.spans(usize::MAX / 2).next() else { return };
        let mut span = span.narrowed(VERTEX.words());
        let end = span.len().next_multiple_of(MAX_WIDTH);
        let (accelerations, tethers) = (
            accelerations.first_columns::<{ EXTERNAL.words() }>(end),
            tethers.first_columns::<{ TETHERS.words() }>(end),
        );
        for slot in (0..span.len()).step_by(2 * L::WIDTH) {
            integrate.each::<Twice<L>>(
                [&SliceRow(&accelerations, slot), &SliceRow(&tethers, slot)],
                [&LazyRow(planes, slot), &LazyRow(shifts, slot)],
                &mut span.at(slot),
            );
        }
    }
}

/// Reads the vector at a slot from slices of columns.
struct SliceRow<'a>(&'a [&'a [u32]], usize);

impl<L: HostLane> Read<L> for SliceRow<'_> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        L::load(&self.0[column][self.1..self.1 + L::WIDTH])
    }
}

/// Reads the vector at a slot from columns that may be empty. They cost nothing until they are read.
struct LazyRow<'a>(&'a HostColumns, usize);

impl<L: HostLane> Read<L> for LazyRow<'_> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        self.0.at(self.1).word(column)
    }
}

impl MapKernel for Integrate {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], vertex: &mut impl Write<L>) {
        let [external, tethers, planes, shift] = inputs else { unreachable!() };
        self.each([external, tethers], [planes, shift], vertex);
    }
}

impl Integrate {
    #[inline(always)]
    fn each<L: Lane>(
        &self,
        [external, tethers]: [&impl Read<L>; 2],
        [planes, shift]: [&impl Read<L>; 2],
        vertex: &mut impl Write<L>,
    ) {
        let (substep, solved, velocity) =
            (Float::param(self.substep), vertex.get(POSITION), vertex.get(VELOCITY));
        let (position, velocity) = when_set(
            self.done > 0,
            (solved, velocity),
            #[inline(always)]
            || {
                let predicted = vertex.get(PREDICTED);
                let mut position = when_set(
                    self.has_tethers,
                    solved,
                    #[inline(always)]
                    || project_tethers(solved, tethers),
                );
                if self.has_shifts {
                    position = position + shift.get(SHIFT);
                }
                if self.has_colliders {
                    let (moved, elapsed) = (
                        position - predicted + velocity * substep,
                        Float::param(self.substep * self.done as f32),
                    );
                    position = project_contacts(planes, (position, moved), substep, elapsed);
                }
                let position = vertex.get(WEIGHT).gt(0.0).select(position, solved);
                // Only the corrections pass through positions, whose rounding would swallow a substep's gravity.
                (position, velocity + (position - predicted) * Float::param(1.0 / self.substep))
            },
        );
        let ahead = (!Mask::param(self.is_last)).keep(substep);
        let velocity = velocity + external.get(ACCELERATION) * ahead;
        let predicted = position + velocity * ahead;
        vertex.set(POSITION, predicted);
        vertex.set(PREDICTED, predicted);
        vertex.set(VELOCITY, velocity);
    }
}
