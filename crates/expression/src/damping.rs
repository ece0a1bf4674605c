//! Finding a term `-λ v` in an acceleration. An integrator takes that exactly, at any rate.

use std::collections::HashMap;

use crate::graph::{Node, Source, VARIES};
use crate::operation::Operation;

/// How a node depends on the velocity.
#[derive(Clone, Copy)]
enum Dependence<'g> {
    None,
    /// It is the part along an axis times a factor that all elements share, plus something else.
    Linear(usize, Node<'g>),
    Other,
}

/// The `λ` in 1/s, if `-λ v` is all that the acceleration has of the velocity, and all elements share `λ`.
/// The velocity's parts must be inputs.
pub fn linear_damping<'g>(acceleration: &[Node<'g>], velocity: &[Node<'g>]) -> Option<Node<'g>> {
    let graph = velocity[0].graph;
    let mut known: HashMap<usize, Dependence> = HashMap::new();
    known.extend(
        velocity
            .iter()
            .enumerate()
            .map(|(axis, part)| (part.index, Dependence::Linear(axis, graph.float(1.0)))),
    );
    for index in 0..graph.len() {
        let of = |index: &usize| known.get(index).copied().unwrap_or(Dependence::None);
        let dependence = match graph.source(index) {
            Source::Apply(operation, operands) => {
                let nodes = Vec::from_iter(operands.iter().map(|index| Node { graph, index: *index }));
                derive(operation, &nodes, &Vec::from_iter(operands.iter().map(of)))
            }
            Source::Result(first, _) => of(&first),
            _ => continue,
        };
        known.insert(index, dependence);
    }
    let factor = |(axis, part): (usize, &Node)| match known.get(&part.index) {
        None | Some(Dependence::None) => Some(graph.float(0.0)),
        Some(Dependence::Linear(own, factor)) if *own == axis => Some(*factor),
        Some(_) => None,
    };
    let factors: Vec<Node> = acceleration.iter().enumerate().map(factor).collect::<Option<_>>()?;
    factors.iter().all(|factor| *factor == factors[0]).then(|| -factors[0])
}

fn derive<'g>(operation: Operation, nodes: &[Node<'g>], operands: &[Dependence<'g>]) -> Dependence<'g> {
    use Dependence::{Linear, None, Other};
    use Operation::{Add, Divide, Multiply, Negate, Subtract};

    let is_shared = |operand: usize| nodes[operand].dependence() & VARIES == 0;
    match (operation, operands) {
        _ if operands.iter().all(|operand| matches!(operand, None)) => None,
        (Add | Subtract, &[linear @ Linear(..), None]) | (Add, &[None, linear @ Linear(..)]) => linear,
        (Subtract, &[None, Linear(axis, factor)]) | (Negate, &[Linear(axis, factor)]) => {
            Linear(axis, -factor)
        }
        (Add, &[Linear(axis, a), Linear(other, b)]) if axis == other => Linear(axis, a + b),
        (Subtract, &[Linear(axis, a), Linear(other, b)]) if axis == other => Linear(axis, a - b),
        (Multiply, &[Linear(axis, factor), None]) if is_shared(1) => Linear(axis, factor * nodes[1]),
        (Multiply, &[None, Linear(axis, factor)]) if is_shared(0) => Linear(axis, factor * nodes[0]),
        (Divide, &[Linear(axis, factor), None]) if is_shared(1) => Linear(axis, factor / nodes[1]),
        _ => Other,
    }
}
