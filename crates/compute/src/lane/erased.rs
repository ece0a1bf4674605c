//! Lane code behind a pointer. It is compiled once, out of line, so a loop that may call it does not grow,
//! and a program can bring a force of its own.
//!
//! A generic method cannot be called through `dyn`. So a host lane hands its samples over as `dyn Any`, and the callee
//! picks the same instruction set again, and so the same type. The tracer has a method to itself.

use std::any::Any;

#[cfg(feature = "gpu")]
use super::trace::Tracer;
use super::{Float, HostLane, Lane, Vec3, Word, when};
use crate::{Simd, Task};

/// A vector that depends on an element's position and velocity, and on the time.
pub trait Field: Send + Sync + 'static {
    /// The field's value.
    fn at<L: Lane>(&self, position: Vec3<L>, velocity: Vec3<L>, time: Float<L>) -> Vec3<L>;
}

crate::lanes! {
    /// All that a force may know of an element.
    pub struct Probe<L> {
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
        /// The time of its birth, in seconds. It is kept only while some force asks for an age.
        pub born: Float<L>,
    }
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

crate::lanes! {
    /// A probe, and the sum of the fields that have been evaluated at it.
    pub struct Sample<L> {
        /// Where the fields are evaluated.
        pub probe: Probe<L>,
        /// The factor on the next field. Where it is zero, that is not evaluated.
        pub weight: Float<L>,
        /// The weighted sum so far.
        pub sum: Vec3<L>,
        /// The weighted sum of the fields' damping rates, in 1/s, which the caller keeps.
        pub damping: Float<L>,
    }
}

impl<L: Lane> Sample<L> {
    /// A sample to which nothing has been added.
    #[inline(always)]
    pub fn new(probe: Probe<L>) -> Self {
        Self { probe, weight: Float::splat(1.0), sum: Vec3::zero(), damping: Float::splat(0.0) }
    }

    /// Adds a field's value times the weight.
    #[inline(always)]
    pub fn add(&mut self, field: impl FnOnce(Probe<L>) -> Vec3<L>) {
        self.sum = when(
            self.weight.gt(0.0),
            self.sum,
            #[inline(always)]
            || self.sum + field(self.probe) * self.weight,
        );
    }
}

/// An object-safe [`ProbeField`], which can be called through `dyn`.
pub trait ErasedField: Send + Sync {
    /// Adds the field to a [`Sample`] of the lane that `simd` names, or to a `Vec` of samples of its
    /// [wide lane](HostLane::Wide).
    fn on_host(&self, simd: Simd, samples: &mut dyn Any);

    /// Adds the field to the shader that is being traced.
    #[cfg(feature = "gpu")]
    fn traced(&self, probe: Probe<Tracer>) -> Vec3<Tracer>;
}

impl<F: ProbeField> ErasedField for F {
    fn on_host(&self, simd: Simd, samples: &mut dyn Any) {
        simd.run_on_lane(Evaluation { field: self, samples });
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

    /// Adds the field to a batch of samples, in one call. On the CPU their lane must be [wide](HostLane::Wide).
    #[inline(always)]
    pub fn add_to<L: Lane>(&self, samples: &mut Vec<Sample<L>>) {
        L::call_each(self, samples);
    }
}

struct Evaluation<'a, F> {
    field: &'a F,
    samples: &'a mut dyn Any,
}

impl<F: ProbeField> Task for Evaluation<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        if let Some(sample) = self.samples.downcast_mut::<Sample<L>>() {
            return add_to_each(self.field, std::slice::from_mut(sample));
        }
        let batch = self.samples.downcast_mut::<Vec<Sample<L::Wide>>>();
        add_to_each(self.field, batch.expect("the caller names its own lane"));
    }
}

fn add_to_each<L: HostLane>(field: &impl ProbeField, samples: &mut [Sample<L>]) {
    L::out_of_line(
        #[inline(always)]
        || {
            for sample in samples {
                sample.add(
                    #[inline(always)]
                    |probe| field.on(probe),
                );
            }
        },
    );
}

#[inline(always)]
pub(super) fn call_on_host<L: HostLane>(field: &dyn ErasedField, probe: Probe<L>) -> Vec3<L> {
    let mut sample = Sample::new(probe);
    field.on_host(L::SIMD, &mut sample);
    sample.sum
}
