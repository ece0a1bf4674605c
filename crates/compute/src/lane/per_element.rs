//! Lane code whose control flow diverges between elements, such as a tree traversal.
//!
//! Vectors gain nothing there. So the CPU runs it for one element at a time, out of line, where it is
//! compiled once and costs a kernel that never reaches it nothing. The tracer prints it like any other code.

use super::{Float, HostLane, Lane, MAX_WIDTH, Mask, Scalar};

/// A function from `IN` numbers to `OUT` numbers.
pub trait Routine<const IN: usize, const OUT: usize> {
    /// The function. It needs no inlining.
    fn run<L: Lane>(&self, inputs: [Float<L>; IN]) -> [Float<L>; OUT];
}

/// Runs a routine for each `active` element. The others get zeros.
#[inline(always)]
pub fn per_element<L: Lane, const IN: usize, const OUT: usize>(
    routine: &impl Routine<IN, OUT>,
    active: Mask<L>,
    inputs: [Float<L>; IN],
) -> [Float<L>; OUT] {
    L::per_element(routine, active, inputs)
}

#[inline(always)]
pub(super) fn on_host<L: HostLane, const IN: usize, const OUT: usize>(
    routine: &impl Routine<IN, OUT>,
    active: Mask<L>,
    inputs: [Float<L>; IN],
) -> [Float<L>; OUT] {
    let mut rows = [[0; MAX_WIDTH]; IN];
    for (input, row) in inputs.into_iter().zip(&mut rows) {
        L::store(input.as_word(), row);
    }
    let mut outputs = [Float::splat(0.0); OUT];
    for (output, row) in outputs.iter_mut().zip(&one_by_one(routine, L::bitmask(active), &rows)) {
        *output = L::load(row).as_float();
    }
    outputs
}

#[inline(never)]
fn one_by_one<const IN: usize, const OUT: usize>(
    routine: &impl Routine<IN, OUT>,
    active: u32,
    inputs: &[[u32; MAX_WIDTH]; IN],
) -> [[u32; MAX_WIDTH]; OUT] {
    let mut outputs = [[0; MAX_WIDTH]; OUT];
    for element in (0..MAX_WIDTH).filter(|element| active >> element & 1 == 1) {
        let results = routine.run(inputs.each_ref().map(|row| Scalar::load(&row[element..]).as_float()));
        for (result, row) in results.into_iter().zip(&mut outputs) {
            Scalar::store(result.as_word(), &mut row[element..]);
        }
    }
    outputs
}

/// Implements [`Primitives::per_element`](super::Primitives::per_element) for a host lane.
macro_rules! per_element_on_host {
    () => {
        #[inline(always)]
        fn per_element<const IN: usize, const OUT: usize>(
            routine: &impl super::Routine<IN, OUT>,
            active: super::Mask<Self>,
            inputs: [super::Float<Self>; IN],
        ) -> [super::Float<Self>; OUT] {
            super::per_element::on_host(routine, active, inputs)
        }
    };
}

pub(super) use per_element_on_host;
