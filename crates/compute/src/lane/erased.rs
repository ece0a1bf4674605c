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
    /// The position, in meters.
    pub position: Vec3<L>,
    /// The velocity, in m/s.
    pub velocity: Vec3<L>,
    /// The scene's time, in seconds.
    pub time: Float<L>,
    /// The length of the step or substep over which the force will be applied, in seconds.
    pub duration: Float<L>,
    /// How long before the position the velocity was sampled, in seconds.
    pub lag: Float<L>,
    /// A number that identifies the element, for random forces.
    pub key: Word<L>,
}

/// A [`Field`] that may depend on the whole [`Probe`].
pub trait ProbeField: Send + Sync + 'static {
    /// Evaluates the field at a probe.
    fn on<L: Lane>(&self, probe: Probe<L>) -> Vec3<L>;
}

impl<F: Field> ProbeField for F {
    #[inline(always)]
    fn on<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        self.at(probe.position, probe.velocity, probe.time)
    }
}

/// A probe in memory, one row a word. The result comes back in place of the position.
type Block = [[u32; MAX_WIDTH]; BLOCK_ROWS];

// The first row of each of the probe's fields.
const POSITION: usize = 0;
const VELOCITY: usize = 3;
const TIME: usize = 6;
const DURATION: usize = 7;
const KEY: usize = 8;
const LAG: usize = 9;
const BLOCK_ROWS: usize = 10;

/// An object-safe [`ProbeField`], which can be called through `dyn`.
pub trait ErasedField: Send + Sync {
    /// Evaluates a block of elements on the CPU.
    fn on_host(&self, simd: Simd, block: &mut Block);

    /// Adds the field to the shader that is being traced.
    #[cfg(feature = "gpu")]
    fn traced(&self, probe: Probe<Tracer>) -> Vec3<Tracer>;
}

impl<F: ProbeField> ErasedField for F {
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

impl<F: ProbeField> Task for Evaluation<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        let probe = Probe {
            position: load::<L>(&self.block[POSITION..VELOCITY]),
            velocity: load(&self.block[VELOCITY..]),
            time: L::load(&self.block[TIME]).as_float(),
            duration: L::load(&self.block[DURATION]).as_float(),
            key: L::load(&self.block[KEY]),
            lag: L::load(&self.block[LAG]).as_float(),
        };
        store(self.field.on(probe), &mut self.block[POSITION..VELOCITY]);
    }
}

#[inline(always)]
pub(super) fn call_on_host<L: HostLane>(field: &dyn ErasedField, probe: Probe<L>) -> Vec3<L> {
    let mut block = [[0; MAX_WIDTH]; BLOCK_ROWS];
    store(probe.position, &mut block[POSITION..VELOCITY]);
    store(probe.velocity, &mut block[VELOCITY..]);
    L::store(probe.time.as_word(), &mut block[TIME]);
    L::store(probe.duration.as_word(), &mut block[DURATION]);
    L::store(probe.lag.as_word(), &mut block[LAG]);
    L::store(probe.key, &mut block[KEY]);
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
