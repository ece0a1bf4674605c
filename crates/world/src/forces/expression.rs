//! `a` is whatever the scene's author writes.
//!
//! An integrator must know a force's damping and its frequency. The first is read from the expression itself. The second
//! is measured in each step, from how the acceleration changes around a few points.

use std::any::Any;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
#[cfg(feature = "gpu")]
use teem_compute::lane::trace::Tracer;
use teem_compute::lane::{ErasedField, HostLane, Lane, Probe, Sample, Vec3, Word, out_of_line};
use teem_compute::{Simd, Task};
use teem_core::values::SceneNames;
use teem_core::{Reflect, Result};
use teem_expression::{
    BATCH, Bound, Expression, Graph, Kind, Program, Scope, Value, Variable, linear_damping,
};

use super::{Force, ForceContext, Prepare, PreparedForce};

/// The slots of the inputs. The position and the velocity take three each.
const POSITION: usize = 0;
const VELOCITY: usize = 3;
const TIME: usize = 6;
const BORN: usize = 7;
const KEY: usize = 8;

/// The positions from the system's origin in meters, and the velocities in m/s, at which the frequency is measured.
/// They lie at several scales, and on no axis or plane that an author would single out.
const TRIALS: [[f32; 6]; 5] = [
    [0.31, -0.17, 0.23, 0.4, 0.7, -0.3],
    [-0.73, 0.59, 0.47, -1.3, 0.6, 0.9],
    [0.83, 1.21, 1.39, 1.7, -2.1, 1.1],
    [-1.93, -2.27, 0.71, -2.3, -1.9, -3.1],
    [5.3, -3.7, 2.9, 4.3, 5.9, -4.7],
];

/// The change in meters, and in m/s, over which a slope is taken.
const NUDGE: f32 = 0.02;

/// A turn that follows the velocity gains energy unless its substeps are this many times shorter than a spring's.
const TURNING_CARE: f32 = 5.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Spec {
    /// An expression that gives a vector. It reads `position`, `velocity`, `age`, `id`, `time`, `dt` and `values`.
    #[schemars(extend("unit" = "m/s²"))]
    pub acceleration: Expression<Compiled>,
}

pub struct Compiled {
    acceleration: Arc<Program>,
    /// It gives the damping, if that is all which the acceleration has of the velocity.
    damping: Option<Arc<Program>>,
}

impl Spec {
    pub(super) fn compile(&self, names: SceneNames) -> Result<()> {
        let compiled = self.acceleration.compile(|text| {
            let graph = Graph::default();
            let vector = |first: usize| Value::floats((first..first + 3).map(|slot| graph.input(slot)));
            let variables = [
                ("position", vector(POSITION)),
                ("velocity", vector(VELOCITY)),
                ("age", Value::floats([(graph.input(TIME) - graph.input(BORN)).max(0.0)])),
                ("id", Value::one(Kind::Unsigned, graph.input(KEY))),
                ("time", Value::floats([graph.input(TIME)])),
                ("dt", Value::floats([graph.parameter(1)])),
            ];
            let scope = Scope {
                variables: variables.map(|(name, value)| Variable::readable(name, value)).into(),
                result: Some((Kind::Float, 3)),
                seeds: [graph.input(KEY), graph.parameter(0)],
                ..Scope::new(&graph, names)
            };
            let result = scope.compile(text)?.result;
            let damping = linear_damping(&result, &vector(VELOCITY).parts);
            Ok(Compiled {
                acceleration: Program::new(&graph, result.into_iter().enumerate()).into(),
                damping: damping.map(|damping| Program::new(&graph, [(0, damping)]).into()),
            })
        });
        compiled.map_err(|error| error.under("acceleration"))
    }
}

impl Prepare for Spec {
    fn prepare(&self, context: &ForceContext) -> Force {
        self.prepare_in_full(context).force
    }

    fn prepare_in_full(&self, context: &ForceContext) -> PreparedForce {
        let Compiled { acceleration, damping } = &**self.acceleration.compiled();
        let (world, streams) = (context.world, [context.stream, context.stream.branch("element")]);
        let step = (world.times[1] / f64::from(context.dt)).round() as u32;
        let parameter = |index| [step, context.dt.to_bits()][index];
        let bind = |program| Bound::new(program, world.bindings(&streams, &parameter));
        let field = Written { bound: bind(acceleration), origin: context.origin.0.as_vec3() };
        let rate = damping.as_ref().map(|damping| f32::from_bits(bind(damping).evaluate()[0]));
        // A rate below zero feeds the motion, and is followed like any other dependence on the velocity.
        let rate = rate.filter(|rate| *rate >= 0.0);
        PreparedForce {
            damping: context.cap_damping(rate.unwrap_or(0.0)),
            frequency: field.frequency(world.times[1] as f32, rate.is_none()),
            follows_velocity: damping.is_none(),
            reads_age: acceleration.reads(BORN),
            is_written: true,
            ..Force::Dynamic(Arc::new(field)).into()
        }
    }
}

struct Written {
    bound: Bound,
    /// The system's origin, in meters from the world's.
    origin: glam::Vec3,
}

impl Written {
    #[inline(always)]
    fn input<L: Lane>(&self, slot: usize, probe: &Probe<L>) -> Word<L> {
        let part = |Vec3 { x, y, z }: Vec3<L>, axis: usize| [x, y, z][axis].as_word();
        match slot {
            POSITION..VELOCITY => part(probe.position + Vec3::param(self.origin), slot),
            VELOCITY..TIME => part(probe.velocity, slot - VELOCITY),
            TIME => probe.time.as_word(),
            BORN => probe.born.as_word(),
            _ => probe.key,
        }
    }

    /// The median over the trials of the rate at which the force turns or reverses a motion, in 1/s. A pole near one
    /// trial therefore slows nothing down.
    fn frequency(&self, time: f32, counts_velocity: bool) -> f32 {
        const EACH: usize = 7;
        let mut frame = self.bound.frame();
        // Each trial is followed by six that differ from it in one number.
        frame.load(|slot, row| {
            for (index, word) in row[..TRIALS.len() * EACH].iter_mut().enumerate() {
                let nudge = if index % EACH == slot + 1 { NUDGE } else { 0.0 };
                *word = match slot {
                    POSITION..VELOCITY => TRIALS[index / EACH][slot] + self.origin[slot] + nudge,
                    VELOCITY..TIME => TRIALS[index / EACH][slot] + nudge,
                    TIME => time,
                    BORN => time - 0.25 * (index / EACH) as f32,
                    _ => f32::from_bits((index / EACH) as u32),
                }
                .to_bits();
            }
        });
        frame.run(Simd::Scalar, TRIALS.len() * EACH);
        let rows = Vec::from_iter(frame.outputs().map(|(_, row)| row));
        let at =
            |index: usize| glam::Vec3::from_array([0, 1, 2].map(|axis| f32::from_bits(rows[axis][index])));
        let mut rates: [f32; TRIALS.len()] = std::array::from_fn(|trial| {
            let slope = |slot: usize| at(trial * EACH + 1 + slot).distance(at(trial * EACH)) / NUDGE;
            let steepest = |first: usize| (first..first + 3).map(slope).fold(0.0, f32::max);
            steepest(POSITION).sqrt() + if counts_velocity { TURNING_CARE * steepest(VELOCITY) } else { 0.0 }
        });
        rates.sort_by(f32::total_cmp);
        rates[TRIALS.len() / 2].min(1e9)
    }

    #[inline(always)]
    fn add_to<L: HostLane>(&self, samples: &mut [Sample<L>]) {
        let mut frame = self.bound.frame();
        for samples in samples.chunks_mut(BATCH / L::WIDTH) {
            frame.load(
                #[inline(always)]
                |slot, row| {
                    for (sample, words) in samples.iter().zip(row.chunks_exact_mut(L::WIDTH)) {
                        L::store(self.input(slot, &sample.probe), words);
                    }
                },
            );
            frame.run(L::SIMD, samples.len() * L::WIDTH);
            let mut rows = frame.outputs().map(|(_, row)| row.chunks_exact(L::WIDTH));
            let [x, y, z] = std::array::from_fn(|_| rows.next().expect("the result has three parts"));
            for (sample, ((x, y), z)) in samples.iter_mut().zip(x.zip(y).zip(z)) {
                sample.add(
                    #[inline(always)]
                    |_| Vec3::new(L::load(x).as_float(), L::load(y).as_float(), L::load(z).as_float()),
                );
            }
        }
    }
}

/// It takes a whole batch of samples at once, where other fields take a vector at a time.
impl ErasedField for Written {
    fn on_host(&self, simd: Simd, samples: &mut dyn Any) {
        simd.run(Evaluation { field: self, samples });
    }

    #[cfg(feature = "gpu")]
    fn traced(&self, probe: Probe<Tracer>) -> Vec3<Tracer> {
        let parts = self.bound.trace(&|slot| self.input(slot, &probe));
        Vec3::new(parts[0].1.as_float(), parts[1].1.as_float(), parts[2].1.as_float())
    }
}

struct Evaluation<'a> {
    field: &'a Written,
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
