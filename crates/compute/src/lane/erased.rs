//! Lane code behind a pointer. It is compiled once, out of line, so a loop that may call it does not grow,
//! and a program can bring a force of its own.
//!
//! A generic method cannot be called through `dyn`. So a host lane hands a block of elements over in
//! memory, and the callee picks the same instruction set again; the tracer has a method to itself.

#[cfg(feature = "gpu")]
use super::trace::Tracer;
use super::{Float, HostLane, Lane, MAX_WIDTH, Vec3, Word};
use crate::{Simd, Task};

/// A vector that depends on an element's position and velocity, and on the time.
pub trait Field: Send + Sync + 'static {
    /// The field's value.
    fn at<L: Lane>(&self, position: Vec3<L>, velocity: Vec3<L>, time: Float<L>) -> Vec3<L>;
}

/// All that a force may know of an element.
#[derive(Clone, Copy)]
pub struct Probe<L: Lane> {
    /// m
    pub position: Vec3<L>,
    /// m/s
    pub velocity: Vec3<L>,
    /// s
    pub time: Float<L>,
    /// s: the length of the step or substep that the answer is for.
    pub held: Float<L>,
    /// s: how long before the position the velocity was taken.
    pub lag: Float<L>,
    /// A number of the element's own.
    pub key: Word<L>,
}

/// A [`Field`] that may depend on the whole [`Probe`].
pub trait Influence: Send + Sync + 'static {
    /// Its value.
    fn on<L: Lane>(&self, probe: Probe<L>) -> Vec3<L>;
}

impl<F: Field> Influence for F {
    #[inline(always)]
    fn on<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        self.at(probe.position, probe.velocity, probe.time)
    }
}

/// A probe going in; the result comes back in place of the position.
type Block = [[u32; MAX_WIDTH]; 10];

/// An [`Influence`] that can stand behind `dyn`.
pub trait ErasedField: Send + Sync {
    /// Evaluates a block of elements on the CPU.
    fn on_host(&self, simd: Simd, block: &mut Block);

    /// Adds the field to the shader that is being traced.
    #[cfg(feature = "gpu")]
    fn traced(&self, probe: Probe<Tracer>) -> Vec3<Tracer>;
}

impl<F: Influence> ErasedField for F {
    fn on_host(&self, simd: Simd, block: &mut Block) {
        simd.run(Evaluation { field: self, block });
    }

    #[cfg(feature = "gpu")]
    fn traced(&self, probe: Probe<Tracer>) -> Vec3<Tracer> {
        self.on(probe)
    }
}

impl dyn ErasedField {
    /// The field's value, on any lane.
    #[inline(always)]
    pub fn evaluate<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        L::call(self, probe)
    }
}

struct Evaluation<'a, F> {
    field: &'a F,
    block: &'a mut Block,
}

impl<F: Influence> Task for Evaluation<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        let probe = Probe {
            position: load::<L>(&self.block[..3]),
            velocity: load(&self.block[3..]),
            time: L::load(&self.block[6]).as_float(),
            held: L::load(&self.block[7]).as_float(),
            key: L::load(&self.block[8]),
            lag: L::load(&self.block[9]).as_float(),
        };
        store(self.field.on(probe), &mut self.block[..3]);
    }
}

#[inline(always)]
pub(super) fn call_on_host<L: HostLane>(field: &dyn ErasedField, probe: Probe<L>) -> Vec3<L> {
    let mut block = [[0; MAX_WIDTH]; 10];
    store(probe.position, &mut block[..3]);
    store(probe.velocity, &mut block[3..]);
    L::store(probe.time.as_word(), &mut block[6]);
    L::store(probe.held.as_word(), &mut block[7]);
    L::store(probe.lag.as_word(), &mut block[9]);
    L::store(probe.key, &mut block[8]);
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
