//! The functions that Teem adds to WGSL's.

use std::f32::consts::TAU;

use naga::{Expression, Handle, Span};

use super::{Lowering, State};
use crate::graph::{Node, Query};
use crate::operation::Operation;
use crate::scope::{Fault, Type};
use crate::source::Function;

/// The range of hearing, in Hz.
const AUDIBLE: std::ops::RangeInclusive<f32> = 20.0..=20_000.0;

impl<'g> Lowering<'_, 'g> {
    /// The parts of a call's result.
    pub(super) fn call(
        &mut self,
        function: Handle<naga::Function>,
        arguments: &[Handle<Expression>],
        span: Span,
        state: &mut State<'g>,
    ) -> Result<Vec<Node<'g>>, Fault> {
        let (module, graph) = (self.module, self.scope.graph);
        let index = module.naga.functions[function]
            .name
            .as_deref()
            .and_then(|name| name.strip_prefix("function")?.parse().ok());
        let function =
            index.and_then(|index: usize| module.functions.get(index)).expect("only ours can be named");
        let (types, _) = function.signature();
        if arguments.len() != types.len() {
            let cause = format!("this takes {} arguments, and has {}", types.len(), arguments.len());
            return Err(self.fault(span, (cause, "see the manual's list of functions")));
        }
        let mut parts = Vec::new();
        for (argument, Type(kind, len)) in arguments.iter().zip(types) {
            parts.extend(self.value_of_type(*argument, *kind, *len, state)?);
        }
        let curve = |name: &String, channel| {
            let index = graph.curves.borrow_mut().insert_full((name.clone(), channel)).0;
            parts[0].through(Operation::Curve(index))
        };
        Ok(match function {
            Function::Noise => vec![graph.apply(Operation::Noise, &parts)],
            Function::VectorNoise => graph.apply_vector(Operation::Noise, &parts),
            Function::CurlNoise { .. } => {
                parts.resize(4, graph.float(0.0));
                graph.apply_vector(Operation::CurlNoise, &parts)
            }
            Function::Random => vec![self.draw()],
            // Minus zero is the same `n` as zero.
            Function::RandomOf => {
                vec![self.scope.seeds[0].random(parts[0].abs().le(0.0).select(0.0, parts[0]), 1)]
            }
            Function::RandomDirection => {
                let (height, angle) = (self.draw() * 2.0 - 1.0, self.draw() * TAU);
                let radius = (1.0 - height * height).sqrt();
                vec![radius * angle.through(Operation::Cos), radius * angle.through(Operation::Sin), height]
            }
            Function::Die => {
                state.dies = graph.word(true);
                Vec::new()
            }
            Function::Band => {
                let ends = [parts[0], parts[1]]
                    .map(|end| end.constant().map(f32::from_bits).filter(|end| AUDIBLE.contains(end)));
                match (ends, self.scope.band) {
                    ([Some(low), Some(high)], Some(band)) if low < high => vec![band([low, high])],
                    _ => {
                        let cause =
                            "a band lies between two constant frequencies from 20 to 20,000 Hz".into();
                        return Err(self.fault(span, (cause, "write one such as `band(60, 250)`")));
                    }
                }
            }
            Function::Curve(name) => vec![curve(name, 0)],
            Function::Gradient(name) => {
                (0..3).map(|channel| curve(name, channel)).map(|root| root * root).collect()
            }
            Function::Collider(name, query) => {
                let index = graph.fields.borrow_mut().insert_full((name.clone(), *query)).0;
                let mut answer = graph.apply_vector(Operation::Field(index), &parts);
                answer.truncate(if *query == Query::Distance { 1 } else { 3 });
                answer
            }
        })
    }

    /// A random number from 0 to 1 that is new for each element, step and call.
    fn draw(&mut self) -> Node<'g> {
        /// An odd number whose multiples spread evenly: 2³² over the golden ratio.
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        let [element, step] = self.scope.seeds;
        self.draws += 1;
        element.random(step.wrapping_add(self.draws.wrapping_mul(GOLDEN_RATIO)), 0)
    }
}
