//! Running a program: over a batch of elements on the CPU, with one short loop for each operation, or into a shader.

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::Arc;

#[cfg(feature = "gpu")]
use teem_compute::lane::trace::Tracer;
use teem_compute::lane::{ErasedField, HostLane, MAX_WIDTH, Scalar, Word};
use teem_compute::random::Stream;
use teem_compute::{Simd, Task};
use teem_core::values::{NamedValue, Values};

use crate::Program;
use crate::graph::{Query, Source};
use crate::operation::{Evaluator, Resources, Single};
use crate::program::{Instruction, Place};

/// The most elements that a [`Frame`] holds. Thirty registers of them fit the first-level cache.
pub const BATCH: usize = 256;

/// One word for each element of a batch.
type Row = [u32; BATCH];

/// What a program's names and parameters stand for in one step.
#[derive(Clone, Copy)]
pub struct Bindings<'a> {
    /// The scene's values.
    pub values: &'a Values,
    /// The scene's seed, from which noise follows.
    pub seed: u64,
    /// The streams of `random()`, of `random(n)`, and any of the caller's own.
    pub streams: &'a [Stream],
    /// Gives the caller's parameter of an index.
    pub parameter: &'a dyn Fn(usize) -> u32,
    /// The scene's colliders.
    pub colliders: &'a dyn Colliders,
}

/// The colliders that an expression can ask about.
pub trait Colliders {
    /// The field that answers a question about the collider of this name.
    fn field(&self, name: &str, query: Query) -> Option<Arc<dyn ErasedField>>;
}

/// There are none.
impl Colliders for () {
    fn field(&self, _: &str, _: Query) -> Option<Arc<dyn ErasedField>> {
        None
    }
}

/// A program that is ready to run in one step.
pub struct Bound {
    program: Arc<Program>,
    resources: Resources,
    /// Each uniform word as a whole vector, and then padding, so that a [`Row`] can start at any of them.
    uniforms: Vec<u32>,
}

impl Bound {
    /// Works out all that the elements share.
    pub fn new(program: &Arc<Program>, bindings: Bindings) -> Self {
        let resources = Resources {
            streams: bindings.streams.to_vec(),
            salt: Stream::new(bindings.seed, "noise").word(),
            curves: program
                .curves
                .iter()
                .map(|(name, channel)| stops(bindings.values.get(name), *channel))
                .collect(),
            fields: program
                .fields
                .iter()
                .map(|(name, query)| bindings.colliders.field(name, *query))
                .collect(),
        };
        let (mut starts, mut words) =
            (Vec::with_capacity(program.uniforms.len()), Vec::<Word<Scalar>>::new());
        for source in &program.uniforms {
            starts.push(words.len());
            match source {
                Source::Constant(word) => words.push(Word::splat(*word)),
                Source::Parameter(index) => words.push(Word::splat((bindings.parameter)(*index))),
                Source::Value(name, part) => {
                    let number = || bindings.values.get(name)?.numbers()?.get(*part).copied();
                    words.push(Word::splat(number().unwrap_or_default().to_bits()));
                }
                Source::Apply(operation, operands) => {
                    let operands = Vec::from_iter(operands.iter().map(|operand| words[starts[*operand]]));
                    operation.apply(&resources, Single(&operands, &mut words));
                }
                Source::Result(first, part) => words.push(words[starts[*first] + part]),
                Source::Input(_) => unreachable!("an input varies"),
            }
        }
        let mut uniforms = Vec::with_capacity(starts.len() * MAX_WIDTH + BATCH);
        starts.iter().for_each(|start| uniforms.extend([u32::from(words[*start]); MAX_WIDTH]));
        uniforms.extend([0; BATCH]);
        Self { program: program.clone(), resources, uniforms }
    }

    /// The program that it runs.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Memory for running it on the CPU.
    pub fn frame(&self) -> Frame<'_> {
        const CACHE_LINE: usize = 64;
        let mut words = SPARE.take();
        words.resize(words.len().max((self.program.registers + 1) * BATCH), 0);
        Frame { bound: self, start: words.as_ptr().align_offset(CACHE_LINE).min(BATCH), words }
    }

    /// Its outputs for a program that has no inputs, in order.
    pub fn evaluate(&self) -> Vec<u32> {
        let mut frame = self.frame();
        frame.run(Simd::Scalar, 1);
        frame.outputs().map(|(_, row)| row[0]).collect()
    }

    /// Adds it to the shader that is being traced. Returns each output's slot and word.
    #[cfg(feature = "gpu")]
    pub fn trace(&self, input: &dyn Fn(usize) -> Word<Tracer>) -> Vec<(usize, Word<Tracer>)> {
        let Program { uniforms, inputs, instructions, outputs, .. } = &*self.program;
        let mut registers = vec![Word::splat(0); self.program.registers];
        inputs.iter().for_each(|(slot, register)| registers[*register] = input(*slot));
        for Instruction { operation, operands, results } in instructions {
            let operand = |place: &Place| match *place {
                Place::Register(register) => registers[register],
                Place::Uniform(index) => match uniforms[index] {
                    // A shader's compiler may refuse a constant that is not a finite number.
                    Source::Constant(word) if f32::from_bits(word).is_finite() => Word::splat(word),
                    _ => Word::param(self.uniforms[index * MAX_WIDTH]),
                },
            };
            let mut words = Vec::new();
            operation
                .apply(&self.resources, Single(&Vec::from_iter(operands.iter().map(operand)), &mut words));
            results.iter().zip(words).for_each(|(register, word)| registers[*register] = word);
        }
        outputs.iter().map(|(slot, register)| (*slot, registers[*register])).collect()
    }
}

/// A curve's numbers, or one channel of a gradient as square roots of linear light, in which palettes blend too.
fn stops(value: Option<&NamedValue>, channel: usize) -> Vec<f32> {
    let stops = match value {
        Some(NamedValue::Curve { curve }) => curve.clone(),
        Some(NamedValue::Gradient(colors)) => {
            colors.iter().map(|color| color.linear()[channel].sqrt()).collect()
        }
        _ => Vec::new(),
    };
    if stops.is_empty() { vec![0.0] } else { stops }
}

thread_local! {
    /// The memory of this thread's last frame.
    static SPARE: Cell<Vec<u32>> = const { Cell::new(Vec::new()) };
}

/// A program's registers for a batch of elements. Fill the inputs, run it, and read the outputs.
pub struct Frame<'a> {
    bound: &'a Bound,
    words: Vec<u32>,
    /// Where the first register starts, which is on a cache line.
    start: usize,
}

impl Frame<'_> {
    /// Lets `fill` write each input, given its slot.
    #[inline(always)]
    pub fn load(&mut self, mut fill: impl FnMut(usize, &mut Row)) {
        let registers = self.words[self.start..].as_chunks_mut().0;
        for (slot, register) in &self.bound.program.inputs {
            fill(*slot, &mut registers[*register]);
        }
    }

    /// Runs the program on the first `len` elements, and perhaps on more.
    pub fn run(&mut self, simd: Simd, len: usize) {
        simd.run(Run { bound: self.bound, registers: self.words[self.start..].as_chunks_mut().0, len });
    }

    /// Each output's slot and words, in the program's order.
    #[inline(always)]
    pub fn outputs(&self) -> impl Iterator<Item = (usize, &Row)> {
        let registers = self.words[self.start..].as_chunks().0;
        self.bound.program.outputs.iter().map(|(slot, register)| (*slot, &registers[*register]))
    }
}

impl Drop for Frame<'_> {
    fn drop(&mut self) {
        SPARE.set(std::mem::take(&mut self.words));
    }
}

struct Run<'a> {
    bound: &'a Bound,
    registers: &'a mut [Row],
    len: usize,
}

impl Task for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        let Self { bound, registers, len } = self;
        for instruction in &bound.program.instructions {
            let pass =
                Pass::<L> { instruction, registers, uniforms: &bound.uniforms, len, lane: PhantomData };
            instruction.operation.apply(&bound.resources, pass);
        }
    }
}

/// One instruction's loop over a batch.
struct Pass<'a, L> {
    instruction: &'a Instruction,
    registers: &'a mut [Row],
    uniforms: &'a [u32],
    len: usize,
    lane: PhantomData<L>,
}

impl<L: HostLane> Evaluator<L> for Pass<'_, L> {
    #[inline(always)]
    fn map<const IN: usize, const OUT: usize>(self, function: impl Fn([Word<L>; IN]) -> [Word<L>; OUT]) {
        let Self { instruction: Instruction { operands, results, .. }, registers, uniforms, len, .. } = self;
        let (before, rest) = registers.split_at_mut(results[0]);
        let (first_result, after) = rest.split_first_mut().expect("a result has a register");
        // An offset within a row passes through a mask. That of a uniform is zero, so it is read where it starts.
        let mut rows: [(&Row, usize); IN] = [(&[0; BATCH], 0); IN];
        for (row, place) in rows.iter_mut().zip(operands) {
            *row = match *place {
                Place::Register(index) if index < before.len() => (&before[index], usize::MAX),
                Place::Register(index) => (&after[index - before.len() - 1], usize::MAX),
                Place::Uniform(index) => {
                    (uniforms[index * MAX_WIDTH..].first_chunk().expect("it is padded"), 0)
                }
            };
        }
        let mut further = (OUT > 1).then(|| [[0; BATCH]; 2]);
        for vector in 0..len.min(BATCH).div_ceil(L::WIDTH) {
            let offset = (vector * L::WIDTH) & (BATCH - L::WIDTH);
            let mut words = [Word::splat(0); IN];
            for (word, (row, mask)) in words.iter_mut().zip(rows) {
                *word = L::load(&row[offset & mask..]);
            }
            let words = function(words);
            L::store(words[0], &mut first_result[offset..]);
            if let Some(further) = &mut further {
                for (word, row) in words[1..].iter().zip(further) {
                    L::store(*word, &mut row[offset..]);
                }
            }
        }
        if let Some(further) = &further {
            for (register, row) in results[1..].iter().zip(further) {
                registers[*register][..len].copy_from_slice(&row[..len]);
            }
        }
    }
}
