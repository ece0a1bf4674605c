//! The operations that expressions are made of, each as lane code on words.
//!
//! A float is its bits, and a truth value is zero or one.

use std::f32::consts::TAU;
use std::sync::Arc;

use teem_compute::lane::{ErasedField, Float, Lane, Probe, Vec3, Word};
use teem_compute::noise;
use teem_compute::random::Stream;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Copy,
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Min,
    Max,
    Less,
    LessOrEqual,
    /// `a * b + c`. This and the next three round as their parts would, and only spare the CPU a pass.
    MultiplyAdd,
    /// `a * b - c`.
    MultiplySubtract,
    /// `c - a * b`.
    SubtractProduct,
    /// The dot product of two vectors of three.
    Dot,
    Sin,
    Cos,
    Exp2,
    Log2,
    Atan2,
    /// Whether the first holds and the second is finite.
    AndFinite,
    /// The second operand where the first holds, else the third.
    Select,
    WordAdd,
    WordSubtract,
    WordMultiply,
    And,
    Or,
    Xor,
    ShiftLeft(u32),
    ShiftRight(u32),
    WordEqual,
    /// It takes both as unsigned.
    WordLess,
    /// From a signed integer.
    ToFloat,
    /// To a signed integer.
    ToInteger,
    /// A number from 0 to 1, from the stream of this index and two words.
    Random(usize),
    /// Three numbers at a place.
    Noise,
    /// Three numbers at a place and a phase.
    CurlNoise,
    /// The curve of this index, at a place from 0 to 1.
    Curve(usize),
    /// The three numbers of the field of this index, at a place.
    Field(usize),
}

/// What some operations look up. It may change from step to step.
#[derive(Default)]
pub(crate) struct Resources {
    pub streams: Vec<Stream>,
    /// The seed of all noise.
    pub salt: u32,
    /// Each curve's numbers, of which there is at least one.
    pub curves: Vec<Vec<f32>>,
    pub fields: Vec<Option<Arc<dyn ErasedField>>>,
}

/// Applies an operation's lane code to operands, in whatever form it holds them.
pub(crate) trait Evaluator<L: Lane> {
    fn map<const IN: usize, const OUT: usize>(self, function: impl Fn([Word<L>; IN]) -> [Word<L>; OUT]);
}

/// The operands of one vector of elements, and room for its results.
pub(crate) struct Single<'a, L: Lane>(pub &'a [Word<L>], pub &'a mut Vec<Word<L>>);

impl<L: Lane> Evaluator<L> for Single<'_, L> {
    fn map<const IN: usize, const OUT: usize>(self, function: impl Fn([Word<L>; IN]) -> [Word<L>; OUT]) {
        self.1.extend(function(std::array::from_fn(|index| self.0[index])));
    }
}

impl Operation {
    /// The number of words that it gives.
    pub fn results(self) -> usize {
        if matches!(self, Self::Noise | Self::CurlNoise | Self::Field(_)) { 3 } else { 1 }
    }

    /// Whether it needs [`Resources`], and so has no constant result.
    pub fn needs_resources(self) -> bool {
        self.results() > 1 || matches!(self, Self::Random(_) | Self::Curve(_))
    }

    /// About how many additions it is worth.
    pub fn cost(self) -> usize {
        match self {
            Self::Field(_) => 250,
            Self::Noise | Self::CurlNoise => 100,
            Self::Sin
            | Self::Cos
            | Self::Exp2
            | Self::Log2
            | Self::Atan2
            | Self::Random(_)
            | Self::Curve(_) => 10,
            _ => 1,
        }
    }

    /// Hands its lane code to the evaluator. Each operation thereby gets a loop of its own on the CPU.
    #[inline(always)]
    pub fn apply<L: Lane>(self, resources: &Resources, evaluator: impl Evaluator<L>) {
        macro_rules! words {
            ($($operand:ident),* => $result:expr) => {
                evaluator.map(#[inline(always)] |[$($operand),*]| $result)
            };
        }
        macro_rules! floats {
            ($($operand:ident),* => $result:expr) => {
                words!($($operand),* => {
                    $(let $operand = $operand.as_float();)*
                    $result.into_words()
                })
            };
        }
        match self {
            Self::Copy => words!(a => [a]),
            Self::Add => floats!(a, b => a + b),
            Self::Subtract => floats!(a, b => a - b),
            Self::Multiply => floats!(a, b => a * b),
            Self::Divide => floats!(a, b => a / b),
            Self::Negate => floats!(a => -a),
            Self::Abs => floats!(a => a.abs()),
            Self::Sqrt => floats!(a => a.sqrt()),
            Self::Floor => floats!(a => a.floor()),
            // A NaN in either operand goes on, so that it is reported where it ends up.
            Self::Min => floats!(a, b => a.is_nan().select(a, a.min(b))),
            Self::Max => floats!(a, b => a.is_nan().select(a, a.max(b))),
            Self::Less => words!(a, b => [a.as_float().lt(b.as_float()).to_word()]),
            Self::LessOrEqual => words!(a, b => [a.as_float().le(b.as_float()).to_word()]),
            Self::MultiplyAdd => floats!(a, b, c => a * b + c),
            Self::MultiplySubtract => floats!(a, b, c => a * b - c),
            Self::SubtractProduct => floats!(a, b, c => c - a * b),
            Self::Dot => floats!(a, b, c, x, y, z => a * x + b * y + c * z),
            Self::Sin => floats!(a => (a * (1.0 / TAU)).sin_turns()),
            Self::Cos => floats!(a => (a * (1.0 / TAU)).cos_turns()),
            Self::Exp2 => floats!(a => a.exp2()),
            Self::Log2 => floats!(a => a.log2()),
            Self::Atan2 => floats!(y, x => y.atan2(x)),
            Self::AndFinite => words!(a, b => [b.as_float().is_finite().keep_word(a)]),
            Self::Select => words!(holds, yes, no => [holds.is(0).select(no, yes)]),
            Self::WordAdd => words!(a, b => [a + b]),
            Self::WordSubtract => words!(a, b => [a - b]),
            Self::WordMultiply => words!(a, b => [a * b]),
            Self::And => words!(a, b => [a & b]),
            Self::Or => words!(a, b => [a | b]),
            Self::Xor => words!(a, b => [a ^ b]),
            Self::ShiftLeft(bits) => words!(a => [a << bits]),
            Self::ShiftRight(bits) => words!(a => [a >> bits]),
            Self::WordEqual => words!(a, b => [a.is(b).to_word()]),
            Self::WordLess => words!(a, b => [a.lt(b).to_word()]),
            Self::ToFloat => words!(a => a.to_float().into_words()),
            Self::ToInteger => words!(a => [a.as_float().to_word()]),
            Self::Random(index) => words!(a, b => resources.streams[index].dice((a, b)).unit().into_words()),
            Self::Noise => floats!(x, y, z => noise::smooth(Vec3::new(x, y, z), Word::param(resources.salt))),
            Self::CurlNoise => {
                floats!(x, y, z, phase => noise::curl(Vec3::new(x, y, z), phase, Word::param(resources.salt)));
            }
            Self::Curve(index) => floats!(place => curve(&resources.curves[index], place)),
            Self::Field(index) => floats!(x, y, z => field(&resources.fields[index], Vec3::new(x, y, z))),
        }
    }
}

/// Straight lines through evenly spaced numbers. Beyond its ends it is level.
#[inline(always)]
fn curve<L: Lane>(numbers: &[f32], place: Float<L>) -> Float<L> {
    let (along, mut value) = (place * (numbers.len() - 1) as f32, Float::param(numbers[0]));
    for span in 1..numbers.len() {
        value = value
            + Float::param(numbers[span] - numbers[span - 1]) * (along - (span - 1) as f32).clamp(0.0, 1.0);
    }
    place.is_nan().select(place, value)
}

/// No search is given a place that is not finite. Such a place is its own result.
#[inline(always)]
fn field<L: Lane>(field: &Option<Arc<dyn ErasedField>>, place: Vec3<L>) -> Vec3<L> {
    let Some(field) = field else { return Vec3::zero() };
    let (total, zero) = (place.x + place.y + place.z, Float::splat(0.0));
    let probe = Probe {
        position: total.is_finite().select(place, Vec3::zero()),
        velocity: Vec3::zero(),
        time: zero,
        duration: zero,
        lag: zero,
        key: Word::splat(0),
        born: zero,
    };
    total.is_finite().select(field.evaluate(probe), Vec3::new(total, total, total))
}

trait IntoWords<L: Lane, const N: usize> {
    fn into_words(self) -> [Word<L>; N];
}

impl<L: Lane> IntoWords<L, 1> for Float<L> {
    #[inline(always)]
    fn into_words(self) -> [Word<L>; 1] {
        [self.as_word()]
    }
}

impl<L: Lane> IntoWords<L, 3> for Vec3<L> {
    #[inline(always)]
    fn into_words(self) -> [Word<L>; 3] {
        [self.x.as_word(), self.y.as_word(), self.z.as_word()]
    }
}
