//! WGSL's math functions, in terms of the graph's operations. None calls a platform's own, so their bits are the same
//! on every CPU.
//!
//! Where WGSL leaves a result open, that is the nearest sensible one: the direction of a zero vector is zero, and the
//! arc sine of a little over one is a right angle.

use std::f32::consts::{LN_2, LOG2_E, PI};

use naga::MathFunction::{self, *};

use super::Refusal;
use super::operators::{each, is_negative, less, mismatch, negated, truncated};
use crate::graph::Node;
use crate::operation::Operation;
use crate::scope::{Kind, Value};

/// The greatest constant exponent that is reached by multiplying.
const MAX_MULTIPLIED: f32 = 16.0;

pub(super) fn apply<'g>(function: MathFunction, operands: &[Value<'g>]) -> Result<Value<'g>, Refusal> {
    let kind = operands[0].kind;
    if kind == Kind::Truth || operands.iter().any(|operand| operand.kind != kind) {
        return Err(mismatch(operands));
    }
    match function {
        _ if kind != Kind::Float => each(operands, kind, |parts| of_integers(function, kind, parts)),
        Dot | Cross | Distance | Length | Normalize | FaceForward | Reflect | Refract => {
            let vectors = Vec::from_iter(operands.iter().map(|operand| operand.parts.as_slice()));
            of_vectors(function, &vectors).map(Value::floats).ok_or_else(|| mismatch(operands))
        }
        _ => each(operands, kind, |parts| of_floats(function, parts)),
    }
}

fn of_integers<'g>(function: MathFunction, kind: Kind, parts: &[Node<'g>]) -> Option<Node<'g>> {
    let (min, max) = (|a, b| less(kind, a, b).select(a, b), |a, b| less(kind, a, b).select(b, a));
    Some(match (function, parts) {
        (Abs, &[a]) if kind == Kind::Signed => is_negative(a).select(negated(a), a),
        (Abs, &[a]) => a,
        (Sign, &[a]) => is_negative(a).select(u32::MAX, !a.is(0u32)),
        (Min, &[a, b]) => min(a, b),
        (Max, &[a, b]) => max(a, b),
        (Clamp, &[a, low, high]) => min(max(a, low), high),
        _ => return None,
    })
}

fn of_floats<'g>(function: MathFunction, parts: &[Node<'g>]) -> Option<Node<'g>> {
    let graph = parts[0].graph;
    let (exp2, log2) = (|x: Node<'g>| x.through(Operation::Exp2), |x: Node<'g>| x.through(Operation::Log2));
    let (exp, log) = (|x: Node<'g>| exp2(x * LOG2_E), |x| log2(x) * LN_2);
    let atan2 = |y, x| graph.apply(Operation::Atan2, &[y, x]);
    let saturate = |x: Node<'g>| x.max(0.0).min(1.0);
    let leg = |x: Node<'g>| ((1.0 - x) * (1.0 + x)).max(0.0).sqrt();
    let signed = |magnitude: Node<'g>, x: Node<'g>| x.lt(0.0).select(-magnitude, magnitude);
    Some(match (function, parts) {
        (Abs, &[x]) => x.abs(),
        (Min, &[a, b]) => a.min(b),
        (Max, &[a, b]) => a.max(b),
        (Clamp, &[x, low, high]) => x.max(low).min(high),
        (Saturate, &[x]) => saturate(x),
        (Sin, &[x]) => x.through(Operation::Sin),
        (Cos, &[x]) => x.through(Operation::Cos),
        (Tan, &[x]) => x.through(Operation::Sin) / x.through(Operation::Cos),
        (Asin, &[x]) => atan2(x, leg(x)),
        (Acos, &[x]) => atan2(leg(x), x),
        (Atan, &[x]) => atan2(x, graph.float(1.0)),
        (Atan2, &[y, x]) => atan2(y, x),
        (Sinh, &[x]) => (exp(x) - exp(-x)) * 0.5,
        (Cosh, &[x]) => (exp(x) + exp(-x)) * 0.5,
        (Tanh, &[x]) => signed(2.0 / (1.0 + exp(x.abs() * -2.0)) - 1.0, x),
        (Asinh, &[x]) => signed(log(x.abs() + (x * x + 1.0).sqrt()), x),
        (Acosh, &[x]) => log(x + ((x - 1.0) * (x + 1.0)).sqrt()),
        (Atanh, &[x]) => log((1.0 + x) / (1.0 - x)) * 0.5,
        (Radians, &[x]) => x * (PI / 180.0),
        (Degrees, &[x]) => x * (180.0 / PI),
        (Floor, &[x]) => x.floor(),
        (Ceil, &[x]) => -(-x).floor(),
        (Trunc, &[x]) => truncated(x),
        (Fract, &[x]) => x - x.floor(),
        (Round, &[x]) => {
            // A half goes to the even side.
            let (low, rest) = (x.floor(), x - x.floor());
            let is_even = (low * 0.5).le((low * 0.5).floor());
            is_even.select(rest.le(0.5), rest.lt(0.5)).select(low, low + 1.0)
        }
        (Exp, &[x]) => exp(x),
        (Exp2, &[x]) => exp2(x),
        (Log, &[x]) => log(x),
        (Log2, &[x]) => log2(x),
        (Pow, &[base, exponent]) => multiplied(base, exponent)
            .unwrap_or_else(|| exponent.abs().le(0.0).select(1.0, exp2(exponent * log2(base)))),
        (Sign, &[x]) => x.lt(0.0).select(-1.0, (-x).lt(0.0).select(1.0, x)),
        (Fma, &[a, b, c]) => a * b + c,
        (Mix, &[from, to, share]) => from * (1.0 - share) + to * share,
        (Step, &[edge, x]) => edge.le(x).to_float(),
        (SmoothStep, &[low, high, x]) => {
            let share =
                (high - low).abs().le(0.0).select(low.le(x).to_float(), saturate((x - low) / (high - low)));
            share * share * (3.0 - 2.0 * share)
        }
        (Sqrt, &[x]) => x.sqrt(),
        (InverseSqrt, &[x]) => 1.0 / x.sqrt(),
        _ => return None,
    })
}

/// A power whose exponent is a small constant in whole halves. It is quicker, and a whole one takes a negative base.
fn multiplied<'g>(base: Node<'g>, exponent: Node<'g>) -> Option<Node<'g>> {
    let exponent = Some(f32::from_bits(exponent.constant()?));
    let exponent = exponent.filter(|it| it.abs() <= MAX_MULTIPLIED && (2.0 * it).fract() == 0.0)?;
    let (mut power, mut square) =
        (if exponent.fract() == 0.0 { base.graph.float(1.0) } else { base.sqrt() }, base);
    for bit in 0..=MAX_MULTIPLIED.log2() as u32 {
        if (exponent.abs() as u32) >> bit & 1 == 1 {
            power = power * square;
        }
        square = square * square;
    }
    Some(if exponent < 0.0 { 1.0 / power } else { power })
}

fn of_vectors<'g>(function: MathFunction, vectors: &[&[Node<'g>]]) -> Option<Vec<Node<'g>>> {
    let (first, len) = (vectors[0], vectors[0].len());
    let like = if function == Refract { vectors.get(..2)? } else { vectors };
    if like.iter().any(|vector| vector.len() != len) {
        return None;
    }
    let parts = |part: &dyn Fn(usize) -> Node<'g>| (0..len).map(part).collect::<Vec<_>>();
    Some(match (function, vectors) {
        (Dot, &[a, b]) => vec![dot(a, b)],
        (Length, _) => vec![length(first)],
        (Distance, &[a, b]) => vec![length(&parts(&|axis| a[axis] - b[axis]))],
        (Normalize, _) => {
            let scale = length(first).le(0.0).select(0.0, 1.0 / length(first));
            parts(&|axis| first[axis] * scale)
        }
        (Cross, &[a, b]) if len == 3 => {
            parts(&|axis| a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3])
        }
        (FaceForward, &[normal, incident, reference]) => {
            parts(&|axis| dot(incident, reference).lt(0.0).select(normal[axis], -normal[axis]))
        }
        (Reflect, &[incident, normal]) => {
            parts(&|axis| incident[axis] - 2.0 * dot(normal, incident) * normal[axis])
        }
        (Refract, &[incident, normal, &[ratio]]) => {
            let cosine = dot(normal, incident);
            let square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
            let bend = ratio * cosine + square.sqrt();
            parts(&|axis| square.lt(0.0).select(0.0, ratio * incident[axis] - bend * normal[axis]))
        }
        _ => return None,
    })
}

fn dot<'g>(a: &[Node<'g>], b: &[Node<'g>]) -> Node<'g> {
    match a.len() {
        3 => a[0].graph.apply(Operation::Dot, &[a, b].concat()),
        _ => a.iter().zip(b).skip(1).fold(a[0] * b[0], |sum, (a, b)| sum + *a * *b),
    }
}

fn length<'g>(vector: &[Node<'g>]) -> Node<'g> {
    if let [number] = vector { number.abs() } else { dot(vector, vector).sqrt() }
}
