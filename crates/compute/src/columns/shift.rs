//! Translating positions to another origin.

use super::{Columns, Read, Write};
use crate::lane::{Float, Lane, Word};
use crate::{Backend, ComputeError, MapKernel};

/// Copies the first `len` rows into `scratch`, adding `shift` to their first field, which must be a position.
pub fn shifted<'a>(
    backend: &Backend,
    columns: &Columns,
    len: usize,
    shift: glam::Vec3,
    scratch: &'a mut Option<Columns>,
) -> Result<&'a Columns, ComputeError> {
    let layout = columns.layout();
    scratch.take_if(|scratch| scratch.len() != columns.len());
    let copy = backend.columns_on_demand(scratch, layout, columns.len())?;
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
        let source = &inputs[0];
        for axis in 0..3 {
            copy.set_word(axis, (source.word(axis).as_float() + Float::param(self.shift[axis])).as_word());
        }
        for column in 3..self.words {
            copy.set_word(column, source.word(column));
        }
    }
}
