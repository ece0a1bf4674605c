//! Positions, measured from another origin.

use super::{Columns, Read, Write};
use crate::lane::{Float, Lane, Word};
use crate::{Backend, ComputeError, MapKernel};

/// A copy in `room` of the first `len` rows, whose first field is a position.
pub fn shifted<'a>(
    backend: &Backend,
    columns: &Columns,
    len: usize,
    shift: glam::Vec3,
    room: &'a mut Option<Columns>,
) -> Result<&'a Columns, ComputeError> {
    let layout = columns.layout();
    room.take_if(|room| room.len() != columns.len());
    let copy = backend.columns_on_demand(room, layout, columns.len())?;
    backend.map(&Shift { shift, words: layout.words() }, len, &[columns], copy);
    Ok(copy)
}

struct Shift {
    shift: glam::Vec3,
    words: usize,
}

impl MapKernel for Shift {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], copy: &mut impl Write<L>) {
        for axis in 0..3 {
            copy.set_word(axis, (inputs[0].word(axis).as_float() + Float::param(self.shift[axis])).as_word());
        }
        for column in 3..self.words {
            copy.set_word(column, inputs[0].word(column));
        }
    }
}
