//! A graph of operations on single words, in which equal nodes are one and constants are folded.

use std::cell::RefCell;
use std::ops;

use indexmap::{IndexMap, IndexSet};
use teem_compute::lane::{Scalar, Word};

use crate::operation::{Operation, Resources, Single};

/// The bit of a node that differs from element to element.
pub(crate) const VARIES: u8 = 1;
/// The bit of a node that depends on a neighbor.
pub(crate) const OF_NEIGHBOR: u8 = 2;
/// The bit of a node that depends on a sum over neighbors.
pub(crate) const OF_SUM: u8 = 4;

/// Where a node's word comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Constant(u32),
    /// Each element's word in a slot, whose meaning is the caller's.
    Input(usize),
    /// The caller's parameter of this index.
    Parameter(usize),
    /// One number of the scene's value of this name.
    Value(String, usize),
    /// An operation on earlier nodes. The node is its first result.
    Apply(Operation, Vec<usize>),
    /// A further result of an earlier node.
    Result(usize, usize),
}

/// What is asked of a collider at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    /// The nearest point of its surface.
    Point,
    /// The unit normal there.
    Normal,
    /// The distance to it, as the first of three numbers. It is negative inside.
    Distance,
}

/// The operations of one expression, and of what its caller builds around it.
#[derive(Default)]
pub struct Graph {
    /// Each node's source, and the bits that say what it depends on. Operands come before their users.
    pub(crate) nodes: RefCell<IndexMap<Source, u8>>,
    /// The name and the channel of each curve or gradient that is read.
    pub(crate) curves: RefCell<IndexSet<(String, usize)>>,
    /// The name of each collider that is asked, and the question.
    pub(crate) fields: RefCell<IndexSet<(String, Query)>>,
}

/// One word for each element. Its arithmetic is that of floats, and its bit operators also join truth values.
#[derive(Clone, Copy)]
pub struct Node<'g> {
    pub(crate) graph: &'g Graph,
    pub(crate) index: usize,
}

impl Graph {
    /// A constant word, or a truth value.
    pub fn word(&self, word: impl Into<u32>) -> Node<'_> {
        self.add(Source::Constant(word.into()), 0)
    }

    /// A constant float.
    pub fn float(&self, value: f32) -> Node<'_> {
        self.word(value.to_bits())
    }

    /// Each element's word in a slot.
    pub fn input(&self, slot: usize) -> Node<'_> {
        self.add(Source::Input(slot), VARIES)
    }

    /// A word that all elements share, and that may change from step to step.
    pub fn parameter(&self, index: usize) -> Node<'_> {
        self.add(Source::Parameter(index), 0)
    }

    pub(crate) fn add(&self, source: Source, dependence: u8) -> Node<'_> {
        Node { graph: self, index: self.nodes.borrow_mut().insert_full(source, dependence).0 }
    }

    pub(crate) fn source(&self, index: usize) -> Source {
        self.nodes.borrow().get_index(index).expect("a node is of this graph").0.clone()
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.borrow().len()
    }

    pub(crate) fn apply<'g>(&'g self, operation: Operation, operands: &[Node<'g>]) -> Node<'g> {
        if let Some(simpler) = simplified(operation, operands) {
            return simpler;
        }
        let constants: Option<Vec<_>> =
            operands.iter().map(|node| node.constant().map(Word::splat)).collect();
        if let Some(constants) = constants.filter(|_| !operation.needs_resources()) {
            let mut results = Vec::new();
            operation.apply::<Scalar>(&Resources::default(), Single(&constants, &mut results));
            return self.word(results[0]);
        }
        // A GPU may be alone in holding a collider, so the host never asks one for all elements.
        let own = if matches!(operation, Operation::Field(_)) { VARIES } else { 0 };
        let dependence = operands.iter().fold(own, |bits, node| bits | node.dependence());
        self.add(Source::Apply(operation, operands.iter().map(|node| node.index).collect()), dependence)
    }

    /// The results of an operation that has three.
    pub(crate) fn apply_vector<'g>(&'g self, operation: Operation, operands: &[Node<'g>]) -> Vec<Node<'g>> {
        let first = self.apply(operation, operands);
        let further = (1..3).map(|part| self.add(Source::Result(first.index, part), first.dependence()));
        [first].into_iter().chain(further).collect()
    }
}

/// An operand that is the operation's result for any value of the others.
fn simplified<'g>(operation: Operation, operands: &[Node<'g>]) -> Option<Node<'g>> {
    let other_than = |constant: u32| match *operands {
        [a, b] if b.constant() == Some(constant) => Some(a),
        [a, b] if a.constant() == Some(constant) => Some(b),
        _ => None,
    };
    match (operation, operands) {
        (Operation::Select, &[holds, yes, no]) => match holds.constant() {
            Some(0) => Some(no),
            Some(_) => Some(yes),
            None => (yes == no).then_some(yes),
        },
        (Operation::Add | Operation::WordAdd | Operation::Or | Operation::Xor, _) => other_than(0),
        (Operation::Subtract, &[a, b]) => (b.constant() == Some(0)).then_some(a),
        (Operation::Multiply, _) => other_than(1.0f32.to_bits()),
        (Operation::And, _) => other_than(0).map(|node| node.graph.word(0u32)),
        _ => None,
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

/// A node, or a constant that stands for one.
pub trait Operand<'g> {
    /// The node for it.
    fn node(self, graph: &'g Graph) -> Node<'g>;
}

impl<'g> Operand<'g> for Node<'g> {
    fn node(self, _: &'g Graph) -> Node<'g> {
        self
    }
}

impl<'g> Operand<'g> for f32 {
    fn node(self, graph: &'g Graph) -> Node<'g> {
        graph.float(self)
    }
}

impl<'g> Operand<'g> for u32 {
    fn node(self, graph: &'g Graph) -> Node<'g> {
        graph.word(self)
    }
}

macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident($($operand:ident),*) $operation:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(self $(, $operand: impl Operand<'g>)*) -> Self {
            self.graph.apply(Operation::$operation, &[self $(, $operand.node(self.graph))*])
        }
    )*};
}

impl<'g> Node<'g> {
    /// Its word, if that is the same for every element and step.
    pub fn constant(self) -> Option<u32> {
        match self.graph.nodes.borrow().get_index(self.index)?.0 {
            Source::Constant(word) => Some(*word),
            _ => None,
        }
    }

    pub(crate) fn dependence(self) -> u8 {
        self.graph.nodes.borrow()[self.index]
    }

    methods! {
        /// The magnitude of a float.
        abs() Abs;
        /// The square root of a float.
        sqrt() Sqrt;
        /// The largest whole float that is not above it.
        floor() Floor;
        /// The lesser of two floats.
        min(other) Min;
        /// The greater of two floats.
        max(other) Max;
        /// Whether a float is less than another.
        lt(other) Less;
        /// Whether a float is at most another.
        le(other) LessOrEqual;
        /// Whether this truth value holds, and a float is finite.
        and_finite(float) AndFinite;
        /// `yes` where this truth value holds, and `no` elsewhere.
        select(yes, no) Select;
        /// The wrapping sum of two words.
        wrapping_add(other) WordAdd;
        /// The wrapping difference of two words.
        wrapping_sub(other) WordSubtract;
        /// The wrapping product of two words.
        wrapping_mul(other) WordMultiply;
        /// Whether two words are equal.
        is(other) WordEqual;
        /// Whether a word is less than another, both taken as unsigned.
        is_below(other) WordLess;
        /// The float nearest to a signed integer.
        to_float() ToFloat;
        /// A float rounded toward zero, as a signed integer.
        to_integer() ToInteger;
    }

    /// Whether both truth values hold.
    pub fn and(self, other: Self) -> Self {
        self.select(other, 0u32)
    }

    /// A number from 0 to 1 that follows from this word, another, and the stream of an index.
    pub fn random(self, other: impl Operand<'g>, stream: usize) -> Self {
        self.graph.apply(Operation::Random(stream), &[self, other.node(self.graph)])
    }

    pub(crate) fn through(self, operation: Operation) -> Self {
        self.graph.apply(operation, &[self])
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $operation:ident),*) => {$(
        impl<'g, T: Operand<'g>> ops::$operator<T> for Node<'g> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.graph.apply(Operation::$operation, &[self, other.node(self.graph)])
            }
        }

        impl<'g> ops::$operator<Node<'g>> for f32 {
            type Output = Node<'g>;

            fn $method(self, other: Node<'g>) -> Node<'g> {
                other.graph.float(self).$method(other)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);
operators!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);

impl ops::Neg for Node<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.through(Operation::Negate)
    }
}

/// The opposite of a truth value.
impl ops::Not for Node<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ 1u32
    }
}
