//! Lane code behind a pointer, which lets a program bring a force of its own.
//!
//! A generic method cannot be called through `dyn`. So a host lane hands a block of elements over in
//! memory, and the callee picks the same instruction set again; the tracer has a method to itself.

use super::{Float, HostLane, Lane, MAX_WIDTH, Vec3};
use crate::{Simd, Task};

/// A vector that depends on an element's position and velocity, and on the time.
pub trait Field: Send + Sync + 'static {
    /// The field's value.
    fn at<L: Lane>(&self, position: Vec3<L>, velocity: Vec3<L>, time: Float<L>) -> Vec3<L>;
}

/// Position, velocity and time going in; the result comes back in place of the position.
type Block = [[u32; MAX_WIDTH]; 7];

/// A [`Field`] that can stand behind `dyn`.
pub trait ErasedField: Send + Sync {
    /// Evaluates a block of elements on the CPU.
    fn on_host(&self, simd: Simd, block: &mut Block);

    /// Adds the field to the shader that is being traced.
    #[cfg(feature = "gpu")]
    fn traced(&self, position: Vec3<Tracer>, velocity: Vec3<Tracer>, time: Float<Tracer>) -> Vec3<Tracer>;
}

#[cfg(feature = "gpu")]
use super::trace::Tracer;

impl<F: Field> ErasedField for F {
    fn on_host(&self, simd: Simd, block: &mut Block) {
        simd.run(Evaluation { field: self, block });
    }

    #[cfg(feature = "gpu")]
    fn traced(&self, position: Vec3<Tracer>, velocity: Vec3<Tracer>, time: Float<Tracer>) -> Vec3<Tracer> {
        self.at(position, velocity, time)
    }
}

impl dyn ErasedField {
    /// The field's value, on any lane.
    #[inline(always)]
    pub fn evaluate<L: Lane>(&self, position: Vec3<L>, velocity: Vec3<L>, time: Float<L>) -> Vec3<L> {
        L::call(self, position, velocity, time)
    }
}

struct Evaluation<'a, F> {
    field: &'a F,
    block: &'a mut Block,
}

impl<F: Field> Task for Evaluation<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        let time = L::load(&self.block[6]).as_float();
        let value = self.field.at(load::<L>(&self.block[..3]), load(&self.block[3..]), time);
        store(value, &mut self.block[..3]);
    }
}

#[inline(always)]
pub(super) fn call_on_host<L: HostLane>(
    field: &dyn ErasedField,
    position: Vec3<L>,
    velocity: Vec3<L>,
    time: Float<L>,
) -> Vec3<L> {
    let mut block = [[0; MAX_WIDTH]; 7];
    store(position, &mut block[..3]);
    store(velocity, &mut block[3..]);
    L::store(time.as_word(), &mut block[6]);
    field.on_host(L::SIMD, &mut block);
    load(&block)
}

#[inline(always)]
fn load<L: HostLane>(rows: &[[u32; MAX_WIDTH]]) -> Vec3<L> {
    Vec3::new(L::load(&rows[0]).as_float(), L::load(&rows[1]).as_float(), L::load(&rows[2]).as_float())
}

#[inline(always)]
fn store<L: HostLane>(value: Vec3<L>, rows: &mut [[u32; MAX_WIDTH]]) {
    L::store(value.x.as_word(), &mut rows[0]);
    L::store(value.y.as_word(), &mut rows[1]);
    L::store(value.z.as_word(), &mut rows[2]);
}
