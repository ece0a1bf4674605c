//! Evaluating an expression at probes.

use std::any::Any;

#[cfg(feature = "gpu")]
use teem_compute::lane::trace::Tracer;
use teem_compute::lane::{ErasedField, Float, HostLane, Lane, Probe, Sample, Vec3, Word, out_of_line};
use teem_compute::{Simd, Task};
use teem_expression::{BATCH, Bound, Frame};

/// The slots of the inputs. The position and the velocity take three each.
pub(super) const POSITION: usize = 0;
pub(super) const VELOCITY: usize = 3;
pub(super) const TIME: usize = 6;
pub(super) const BORN: usize = 7;
pub(super) const KEY: usize = 8;

pub(crate) struct ExpressionField {
    pub(super) bound: Bound,
    /// The system's origin, in meters from the world's.
    pub(super) origin: glam::Vec3,
}

impl ExpressionField {
    #[inline(always)]
    fn input<L: Lane>(
        &self,
        slot: usize,
        Probe { position, velocity, time, born, key, .. }: Probe<L>,
    ) -> Word<L> {
        let number = match slot {
            0 => position.x + Float::param(self.origin.x),
            1 => position.y + Float::param(self.origin.y),
            2 => position.z + Float::param(self.origin.z),
            3 => velocity.x,
            4 => velocity.y,
            5 => velocity.z,
            TIME => time,
            BORN => born,
            _ => return key,
        };
        number.as_word()
    }

    /// Evaluates it at `count` vectors of probes, which must fit a [`BATCH`].
    #[inline(always)]
    pub fn run<L: HostLane>(&self, count: usize, probe: impl Fn(usize) -> Probe<L>) -> Results<'_> {
        let mut frame = self.bound.frame();
        // Each slot gets a loop of its own, which works out only its own part of a probe.
        macro_rules! fill {
            ($slot:ident, $row:ident: $($known:literal)*) => {
                match $slot {
                    $($known => {
                        for (index, words) in $row.chunks_exact_mut(L::WIDTH).take(count).enumerate() {
                            L::store(self.input($known, probe(index)), words);
                        }
                    })*
                    _ => unreachable!("a force has no other inputs"),
                }
            };
        }
        frame.load(
            #[inline(always)]
            |slot, row| fill!(slot, row: 0 1 2 3 4 5 6 7 8),
        );
        frame.run(L::SIMD, count * L::WIDTH);
        Results(frame)
    }

    #[inline(always)]
    fn add_to<L: HostLane>(&self, samples: &mut [Sample<L>]) {
        for samples in samples.chunks_mut(BATCH / L::WIDTH) {
            let results = self.run(
                samples.len(),
                #[inline(always)]
                |index| samples[index].probe,
            );
            let result = results.vectors();
            for (index, sample) in samples.iter_mut().enumerate() {
                sample.add(
                    #[inline(always)]
                    |_| result(index),
                );
            }
        }
    }
}

/// The accelerations at a batch of probes.
pub(crate) struct Results<'a>(Frame<'a>);

impl Results<'_> {
    /// Gives the vector of an index.
    #[inline(always)]
    pub fn vectors<L: HostLane>(&self) -> impl Fn(usize) -> Vec3<L> {
        let mut rows = self.0.outputs().map(|(_, row)| row);
        let [x, y, z] = std::array::from_fn(|_| rows.next().expect("the result has three parts"));
        #[inline(always)]
        move |index| {
            let offset = index * L::WIDTH;
            Vec3::new(
                L::load(&x[offset..]).as_float(),
                L::load(&y[offset..]).as_float(),
                L::load(&z[offset..]).as_float(),
            )
        }
    }
}

/// It takes a whole batch of samples at once, where other fields take a vector at a time.
impl ErasedField for ExpressionField {
    fn on_host(&self, simd: Simd, samples: &mut dyn Any) {
        simd.run_on_lane(Evaluation { field: self, samples });
    }

    #[cfg(feature = "gpu")]
    fn traced(&self, probe: Probe<Tracer>) -> Vec3<Tracer> {
        let parts = self.bound.trace(&|slot| self.input(slot, probe));
        Vec3::new(parts[0].1.as_float(), parts[1].1.as_float(), parts[2].1.as_float())
    }
}

struct Evaluation<'a> {
    field: &'a ExpressionField,
    samples: &'a mut dyn Any,
}

impl Task for Evaluation<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        if let Some(sample) = self.samples.downcast_mut::<Sample<L>>() {
            return self.field.add_to(std::slice::from_mut(sample));
        }
        let batch =
            self.samples.downcast_mut::<Vec<Sample<L::Wide>>>().expect("the caller names its own lane");
        out_of_line::<L, _>(
            #[inline(always)]
            || self.field.add_to(batch),
        );
    }
}
