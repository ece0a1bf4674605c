//! The end of one substep and the start of the next, in one pass over the vertices.

use teem_compute::columns::{Columns, HostColumns, Read, Write};
use teem_compute::lane::{Float, HostLane, Lane, Mask, Twice, Word, when_set};
use teem_compute::{Backend, MapKernel, Task};

use crate::barriers::kept_out;
use crate::folds::SHIFT;
use crate::push::ACCELERATION;
use crate::state::{POSITION, PREDICTED, VELOCITY, VERTEX, WEIGHT};
use crate::ties::tethered;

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
        for slot in (0..span.len()).step_by(2 * L::WIDTH) {
            let inputs = [pushes.at(slot), tethers.at(slot), walls.at(slot), shifts.at(slot)];
            advance.each::<Twice<L>>(&inputs, &mut span.at(slot));
        }
    }
}

impl MapKernel for Advance {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], vertex: &mut impl Write<L>) {
        self.each(inputs, vertex);
    }
}

impl Advance {
    #[inline(always)]
    fn each<L: Lane>(&self, inputs: &[impl Read<L>], vertex: &mut impl Write<L>) {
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
                    || tethered(solved, &inputs[1]),
                );
                if self.has_shifts {
                    position = position + inputs[3].get(SHIFT);
                }
                if self.has_walls {
                    let (moved, elapsed) = (
                        position - predicted + velocity * substep,
                        Float::param(self.substep * self.done as f32),
                    );
                    position = kept_out(&inputs[2], (position, moved), substep, elapsed);
                }
                let position = vertex.get(WEIGHT).gt(0.0).select(position, solved);
                // Only the corrections pass through positions, whose rounding would swallow a substep's gravity.
                (position, velocity + (position - predicted) * Float::param(1.0 / self.substep))
            },
        );
        let ahead = (!Mask::param(self.is_last)).keep(substep);
        let velocity = velocity + inputs[0].get(ACCELERATION) * ahead;
        let predicted = position + velocity * ahead;
        vertex.set(POSITION, predicted);
        vertex.set(PREDICTED, predicted);
        vertex.set(VELOCITY, velocity);
    }
}
