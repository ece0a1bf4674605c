//! WGSL's operators and conversions, in terms of the graph's operations.

use naga::{BinaryOperator, RelationalFunction, UnaryOperator};

use super::Refusal;
use super::terms::{CONVERT, unsupported};
use crate::graph::Node;
use crate::operation::Operation;
use crate::scope::{Kind, Value};

const SIGN: u32 = 1 << 31;

/// Refuses operands that do not go together.
pub(super) fn mismatch(operands: &[Value]) -> Refusal {
    let types = Vec::from_iter(operands.iter().map(|value| format!("`{}`", value.type_())));
    (format!("this does not work on {}", types.join(" and ")), CONVERT)
}

/// Applies a function part by part. A single number goes with each part of a vector.
pub(super) fn each<'g>(
    operands: &[Value<'g>],
    kind: Kind,
    function: impl Fn(&[Node<'g>]) -> Option<Node<'g>>,
) -> Result<Value<'g>, Refusal> {
    let len = operands.iter().map(|value| value.parts.len()).max().unwrap_or(1);
    let fits = operands.iter().all(|value| [1, len].contains(&value.parts.len()));
    let part = |index: usize| {
        function(&Vec::from_iter(operands.iter().map(|value| value.parts[index % value.parts.len()])))
    };
    let parts = (0..len).map(part).collect::<Option<_>>().filter(|_| fits);
    parts.map(|parts| Value { kind, parts }).ok_or_else(|| mismatch(operands))
}

pub(super) fn unary(operator: UnaryOperator, operand: Value) -> Result<Value, Refusal> {
    let kind = operand.kind;
    each(&[operand], kind, |parts| match (operator, kind) {
        (UnaryOperator::Negate, Kind::Float) => Some(-parts[0]),
        (UnaryOperator::Negate, Kind::Signed) => Some(negated(parts[0])),
        (UnaryOperator::LogicalNot, Kind::Truth) => Some(!parts[0]),
        (UnaryOperator::BitwiseNot, Kind::Signed | Kind::Unsigned) => Some(parts[0] ^ u32::MAX),
        _ => None,
    })
}

pub(super) fn binary<'g>(operator: BinaryOperator, operands: &[Value<'g>]) -> Result<Value<'g>, Refusal> {
    use BinaryOperator::*;

    let kind = operands[0].kind;
    let is_shift = matches!(operator, ShiftLeft | ShiftRight);
    if operands[1].kind != if is_shift { Kind::Unsigned } else { kind } {
        return Err(mismatch(operands));
    }
    if (operator, kind) == (ExclusiveOr, Kind::Float) {
        return Err(("`^` is no power".into(), "write `pow(x, y)`"));
    }
    let is_comparison = matches!(operator, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual);
    each(operands, if is_comparison { Kind::Truth } else { kind }, |parts| {
        let (a, b) = (parts[0], parts[1]);
        let at_most =
            |a: Node<'g>, b: Node<'g>| if kind == Kind::Float { a.le(b) } else { !less(kind, b, a) };
        let equal = || if kind == Kind::Float { a.le(b) & b.le(a) } else { a.is(b) };
        Some(match (operator, kind) {
            (Equal, _) => equal(),
            (NotEqual, _) => !equal(),
            (And | LogicalAnd, Kind::Truth) => a.and(b),
            (InclusiveOr | LogicalOr, Kind::Truth) => a.select(1u32, b),
            (LogicalAnd | LogicalOr, _) | (_, Kind::Truth) => return None,
            (Less, _) => less(kind, a, b),
            (Greater, _) => less(kind, b, a),
            (LessEqual, _) => at_most(a, b),
            (GreaterEqual, _) => at_most(b, a),
            (Add, Kind::Float) => a + b,
            (Subtract, Kind::Float) => a - b,
            (Multiply, Kind::Float) => a * b,
            (Divide, Kind::Float) => a / b,
            (Modulo, Kind::Float) => a - b * truncated(a / b),
            (_, Kind::Float) => return None,
            (Add, _) => a.wrapping_add(b),
            (Subtract, _) => a.wrapping_sub(b),
            (Multiply, _) => a.wrapping_mul(b),
            (Divide, _) => quotient(kind, a, b),
            (Modulo, _) => b.is(0u32).select(b, a.wrapping_sub(quotient(kind, a, b).wrapping_mul(b))),
            (And, _) => a & b,
            (InclusiveOr, _) => a | b,
            (ExclusiveOr, _) => a ^ b,
            (ShiftLeft, _) => shifted(a, b, Operation::ShiftLeft),
            (ShiftRight, _) => {
                // Flipping a negative number's bits before and after shifts ones in.
                let flip = if kind == Kind::Signed {
                    is_negative(a).select(u32::MAX, 0u32)
                } else {
                    a.graph.word(0u32)
                };
                shifted(a ^ flip, b, Operation::ShiftRight) ^ flip
            }
        })
    })
}

/// The operands are the condition, and the values where it holds and where it fails.
pub(super) fn select<'g>(operands: &[Value<'g>]) -> Result<Value<'g>, Refusal> {
    if operands[0].kind != Kind::Truth || operands[1].type_() != operands[2].type_() {
        return Err((
            mismatch(operands).0,
            "write `select(no, yes, condition)`, with `no` and `yes` of one type",
        ));
    }
    each(operands, operands[1].kind, |parts| Some(parts[0].select(parts[1], parts[2])))
}

pub(super) fn reduce(function: RelationalFunction, operand: Value) -> Result<Value, Refusal> {
    let parts = operand.parts.iter().copied();
    let joined = match (function, operand.kind) {
        (RelationalFunction::All, Kind::Truth) => parts.reduce(Node::and),
        (RelationalFunction::Any, Kind::Truth) => parts.reduce(|a, b| a | b),
        _ => return Err(mismatch(&[operand])),
    };
    joined.map(|holds| Value::one(Kind::Truth, holds)).ok_or_else(unsupported)
}

pub(super) fn convert(value: Value, kind: Kind) -> Value {
    let parts = value.parts.iter().map(|&part| match (value.kind, kind) {
        (from, to) if from == to => part,
        (Kind::Float, Kind::Signed) => part.to_integer(),
        (Kind::Float, Kind::Unsigned) => to_unsigned(part),
        (Kind::Float, _) => !part.abs().le(0.0),
        (Kind::Unsigned, Kind::Float) => from_unsigned(part),
        (_, Kind::Float) => part.to_float(),
        (_, Kind::Truth) => !part.is(0u32),
        _ => part,
    });
    Value { kind, parts: parts.collect() }
}

pub(super) fn less<'g>(kind: Kind, a: Node<'g>, b: Node<'g>) -> Node<'g> {
    match kind {
        Kind::Float => a.lt(b),
        Kind::Signed => (a ^ SIGN).is_below(b ^ SIGN),
        _ => a.is_below(b),
    }
}

pub(super) fn truncated(number: Node) -> Node {
    number.lt(0.0).select(-(-number).floor(), number.floor())
}

pub(super) fn is_negative(integer: Node) -> Node {
    integer.through(Operation::ShiftRight(31))
}

pub(super) fn negated(integer: Node) -> Node {
    integer.graph.word(0u32).wrapping_sub(integer)
}

fn from_unsigned(word: Node) -> Node {
    word.through(Operation::ShiftRight(16)).to_float() * 65_536.0 + (word & 0xFFFFu32).to_float()
}

fn to_unsigned(number: Node) -> Node {
    const HALF: f32 = SIGN as f32;
    number
        .graph
        .float(HALF)
        .le(number)
        .select((number - HALF).to_integer() | SIGN, number.max(0.0).to_integer())
}

/// Shifts by each power of two that the count holds. For a constant count that folds to what it needs.
fn shifted<'g>(word: Node<'g>, count: Node<'g>, shift: fn(u32) -> Operation) -> Node<'g> {
    [1, 2, 4, 8, 16]
        .into_iter()
        .fold(word, |word, bits: u32| (count & bits).is(0u32).select(word, word.through(shift(bits))))
}

/// Divides integers, which SIMD has no instruction for. As in WGSL, a division by zero gives the dividend.
fn quotient<'g>(kind: Kind, dividend: Node<'g>, divisor: Node<'g>) -> Node<'g> {
    if kind == Kind::Signed {
        let magnitude = |integer| is_negative(integer).select(negated(integer), integer);
        let unsigned = quotient(Kind::Unsigned, magnitude(dividend), magnitude(divisor));
        return is_negative(dividend ^ divisor).select(negated(unsigned), unsigned);
    }
    // Each estimate is a little low, so the remainder never wraps. After two, it is below twice the divisor.
    const JUST_BELOW_ONE: f32 = 1.0 - 1.0 / 1_048_576.0;
    let divisor = divisor.is(0u32).select(1u32, divisor);
    let reciprocal = JUST_BELOW_ONE / from_unsigned(divisor);
    let remainder = |quotient: Node<'g>| dividend.wrapping_sub(quotient.wrapping_mul(divisor));
    let first = to_unsigned(from_unsigned(dividend) * reciprocal);
    let second = first.wrapping_add((from_unsigned(remainder(first)) * reciprocal).to_integer());
    second.wrapping_add(!remainder(second).is_below(divisor))
}
