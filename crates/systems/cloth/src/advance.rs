//! The end of one substep and the start of the next, in one pass over the vertices.

use teem_compute::columns::{Columns, HostColumns, Read, Write};
use teem_compute::lane::{Float, HostLane, Lane, MAX_WIDTH, Mask, Twice, Word, when_set};
use teem_compute::{Backend, MapKernel, Task};

use crate::barriers::kept_out;
use crate::folds::SHIFT;
use crate::push::{ACCELERATION, PUSH};
use crate::state::{POSITION, PREDICTED, VELOCITY, VERTEX, WEIGHT};
use crate::ties::{TETHERS, tethered};

/// The inputs are the pushes, the tethers, the walls and the shifts.
pub(crate) struct Advance {
    /// s
    pub substep: f32,
    /// How many of the step's substeps have been solved.
    pub done: u32,
    pub is_last: bool,
    pub is_tied: bool,
    pub has_walls: bool,
    pub has_shifts: bool,
}

impl Advance {
    /// A vertex's work is one long chain of operations, so the CPU takes two vectors through it side by side.
    pub fn apply(&self, backend: &Backend, inputs: [&Columns; 4], vertices: &mut Columns) {
        match backend.cpu() {
            Some(cpu) => cpu.simd().run(InPairs(self, inputs.map(Columns::host), vertices.host_mut())),
            None => backend.map(self, vertices.len(), &inputs, vertices),
        }
    }
}

struct InPairs<'a>(&'a Advance, [&'a HostColumns; 4], &'a mut HostColumns);

impl Task for InPairs<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        let Self(advance, [pushes, tethers, walls, shifts], vertices) = self;
        let Some(mut span) = vertices.spans(usize::MAX / 2).next() else { return };
        let mut span = span.narrowed(VERTEX.words());
        let end = span.len().next_multiple_of(MAX_WIDTH);
        let (pushes, tethers) = (
            pushes.first_columns::<{ PUSH.words() }>(end),
            tethers.first_columns::<{ TETHERS.words() }>(end),
        );
        for slot in (0..span.len()).step_by(2 * L::WIDTH) {
            let inputs =
                ([&At(&pushes, slot), &At(&tethers, slot)], [&Seldom(walls, slot), &Seldom(shifts, slot)]);
            advance.each::<Twice<L>>(inputs.0, inputs.1, &mut span.at(slot));
        }
    }
}

/// The vector at a slot of some columns.
struct At<'a>(&'a [&'a [u32]], usize);

impl<L: HostLane> Read<L> for At<'_> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        L::load(&self.0[column][self.1..self.1 + L::WIDTH])
    }
}

/// The same of columns that may be empty. They cost nothing until they are read.
struct Seldom<'a>(&'a HostColumns, usize);

impl<L: HostLane> Read<L> for Seldom<'_> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        self.0.at(self.1).word(column)
    }
}

impl MapKernel for Advance {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], vertex: &mut impl Write<L>) {
        self.each([&inputs[0], &inputs[1]], [&inputs[2], &inputs[3]], vertex);
    }
}

impl Advance {
    #[inline(always)]
    fn each<L: Lane>(
        &self,
        [push, tethers]: [&impl Read<L>; 2],
        [walls, shift]: [&impl Read<L>; 2],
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
                    self.is_tied,
                    solved,
                    #[inline(always)]
                    || tethered(solved, tethers),
                );
                if self.has_shifts {
                    position = position + shift.get(SHIFT);
                }
                if self.has_walls {
                    let (moved, elapsed) = (
                        position - predicted + velocity * substep,
                        Float::param(self.substep * self.done as f32),
                    );
                    position = kept_out(walls, (position, moved), substep, elapsed);
                }
                let position = vertex.get(WEIGHT).gt(0.0).select(position, solved);
                // Only the corrections pass through positions, whose rounding would swallow a substep's gravity.
                (position, velocity + (position - predicted) * Float::param(1.0 / self.substep))
            },
        );
        let ahead = (!Mask::param(self.is_last)).keep(substep);
        let velocity = velocity + push.get(ACCELERATION) * ahead;
        let predicted = position + velocity * ahead;
        vertex.set(POSITION, predicted);
        vertex.set(PREDICTED, predicted);
        vertex.set(VELOCITY, velocity);
    }
}
