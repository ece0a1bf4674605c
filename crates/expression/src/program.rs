//! Ordering a graph's operations, and giving each result a register.

use std::collections::HashMap;

use crate::graph::{Graph, Node, Query, Source, VARIES};
use crate::operation::Operation;

/// Where an operand lies.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// In a register, which has a word for each element.
    Register(usize),
    /// Among the words that all elements share.
    Uniform(usize),
}

pub(crate) struct Instruction {
    pub operation: Operation,
    pub operands: Vec<Place>,
    /// The registers of its results. None of them is an operand's.
    pub results: Vec<usize>,
}

/// The operations that give some outputs.
pub struct Program {
    /// The words that all elements share. Each refers to earlier ones by their places in this list.
    pub(crate) uniforms: Vec<Source>,
    /// The slot and the register of each input.
    pub(crate) inputs: Vec<(usize, usize)>,
    pub(crate) instructions: Vec<Instruction>,
    /// The slot and the register of each output.
    pub(crate) outputs: Vec<(usize, usize)>,
    pub(crate) registers: usize,
    pub(crate) curves: Vec<(String, usize)>,
    pub(crate) fields: Vec<(String, Query)>,
}

impl Program {
    /// The program that gives each node in its slot.
    pub fn new<'g>(graph: &'g Graph, outputs: impl IntoIterator<Item = (usize, Node<'g>)>) -> Self {
        // A copy puts a uniform word into a register.
        let in_register = |(slot, node): (usize, Node)| match node.dependence() & VARIES {
            0 => (slot, graph.add(Source::Apply(Operation::Copy, vec![node.index]), VARIES).index),
            _ => (slot, node.index),
        };
        let outputs = Vec::from_iter(outputs.into_iter().map(in_register));
        let (mut sources, varies): (Vec<_>, Vec<_>) =
            graph.nodes.borrow().iter().map(|(source, bits)| (source.clone(), bits & VARIES != 0)).unzip();
        let uses = count_uses(&sources, &outputs);
        fuse_products(&mut sources, |node| varies[node] && uses[node] == 1);

        let mut builder =
            Builder { uses: count_uses(&sources, &outputs), places: HashMap::new(), free: Vec::new() };
        let mut program = Self {
            uniforms: Vec::new(),
            inputs: Vec::new(),
            instructions: Vec::new(),
            outputs: Vec::new(),
            registers: 0,
            curves: graph.curves.borrow().iter().cloned().collect(),
            fields: graph.fields.borrow().iter().cloned().collect(),
        };
        let live = Vec::from_iter((0..sources.len()).filter(|node| builder.uses[*node] > 0));
        // The inputs are all loaded before the first instruction runs.
        let (inputs, others): (Vec<_>, _) =
            live.into_iter().partition(|node| matches!(sources[*node], Source::Input(_)));
        for node in inputs.into_iter().chain(others) {
            let source = sources[node].clone();
            let place = if varies[node] {
                builder.schedule(node, source, &mut program)
            } else {
                builder.hoist(source, &mut program)
            };
            builder.places.insert((node, 0), place);
        }
        program.outputs = outputs.iter().map(|(slot, node)| (*slot, builder.index(*node))).collect();
        program
    }

    /// Whether it reads an input's slot.
    pub fn reads(&self, slot: usize) -> bool {
        self.inputs.iter().any(|(own, _)| *own == slot)
    }

    /// Whether it writes an output's slot.
    pub fn writes(&self, slot: usize) -> bool {
        self.outputs.iter().any(|(own, _)| *own == slot)
    }

    /// Whether it reads the scene's value of this name.
    pub fn reads_value(&self, name: &str) -> bool {
        self.uniforms.iter().any(|source| matches!(source, Source::Value(own, _) if own == name))
            || self.curves.iter().any(|(own, _)| own == name)
    }

    /// About how many additions its work for one element is worth.
    pub fn cost(&self) -> usize {
        self.instructions.iter().map(|instruction| instruction.operation.cost()).sum()
    }
}

/// How often each node is an output, or an operand of a node that is used.
fn count_uses(sources: &[Source], outputs: &[(usize, usize)]) -> Vec<usize> {
    let mut uses = vec![0; sources.len()];
    outputs.iter().for_each(|(_, node)| uses[*node] += 1);
    for node in (0..sources.len()).rev() {
        let operands = match &sources[node] {
            Source::Apply(_, operands) if uses[node] > 0 => operands.as_slice(),
            Source::Result(first, _) if uses[node] > 0 => std::slice::from_ref(first),
            _ => &[],
        };
        operands.iter().for_each(|operand| uses[*operand] += 1);
    }
    uses
}

/// Joins each sum or difference with a product that `is_private` to it. The CPU's time goes mostly into storing results.
fn fuse_products(sources: &mut [Source], is_private: impl Fn(usize) -> bool) {
    for node in 0..sources.len() {
        let (fused, operands) = match &sources[node] {
            Source::Apply(Operation::Add, operands) => ([Operation::MultiplyAdd; 2], operands),
            Source::Apply(Operation::Subtract, operands) => {
                ([Operation::MultiplySubtract, Operation::SubtractProduct], operands)
            }
            _ => continue,
        };
        let joined = (0..2).find_map(|side| match &sources[operands[side]] {
            Source::Apply(Operation::Multiply, factors) if is_private(operands[side]) => {
                Some(Source::Apply(fused[side], vec![factors[0], factors[1], operands[1 - side]]))
            }
            _ => None,
        });
        if let Some(joined) = joined {
            sources[node] = joined;
        }
    }
}

struct Builder {
    /// The uses of each node that are still to come.
    uses: Vec<usize>,
    /// The place of each result of each node.
    places: HashMap<(usize, usize), Place>,
    free: Vec<usize>,
}

impl Builder {
    fn index(&self, node: usize) -> usize {
        let (Place::Register(index) | Place::Uniform(index)) = self.places[&(node, 0)];
        index
    }

    fn hoist(&self, source: Source, program: &mut Program) -> Place {
        program.uniforms.push(match source {
            Source::Apply(operation, operands) => {
                Source::Apply(operation, operands.into_iter().map(|node| self.index(node)).collect())
            }
            Source::Result(first, part) => Source::Result(self.index(first), part),
            leaf => leaf,
        });
        Place::Uniform(program.uniforms.len() - 1)
    }

    fn schedule(&mut self, node: usize, source: Source, program: &mut Program) -> Place {
        let mut allocate = |free: &mut Vec<usize>| {
            free.pop().unwrap_or_else(|| {
                program.registers += 1;
                program.registers - 1
            })
        };
        match source {
            Source::Input(slot) => {
                let register = allocate(&mut self.free);
                program.inputs.push((slot, register));
                Place::Register(register)
            }
            Source::Apply(operation, operands) => {
                let results = Vec::from_iter((0..operation.results()).map(|_| allocate(&mut self.free)));
                self.places.extend(
                    results.iter().enumerate().map(|(part, it)| ((node, part), Place::Register(*it))),
                );
                let operands = operands.into_iter().map(|operand| self.consume(operand)).collect();
                program.instructions.push(Instruction { operation, operands, results });
                self.places[&(node, 0)]
            }
            Source::Result(first, part) => {
                self.consume(first);
                self.places[&(first, part)]
            }
            _ => unreachable!("the other sources are uniform"),
        }
    }

    /// The place of an operand, whose register is free after its last use.
    fn consume(&mut self, node: usize) -> Place {
        let place = self.places[&(node, 0)];
        self.uses[node] -= 1;
        if let (Place::Register(register), 0) = (place, self.uses[node]) {
            self.free.push(register);
        }
        place
    }
}
