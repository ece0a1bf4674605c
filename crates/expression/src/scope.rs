//! What an expression can see where it stands, and what it leaves behind.

use std::fmt;

use teem_core::Result;
use teem_core::values::SceneNames;

use crate::graph::{Graph, Node};
use crate::{lower, source};

/// The type of a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// `f32`.
    Float,
    /// `i32`.
    Signed,
    /// `u32`.
    Unsigned,
    /// `bool`.
    Truth,
}

/// A number or a vector.
#[derive(Clone, PartialEq)]
pub struct Value<'g> {
    /// The type of each part.
    pub kind: Kind,
    /// Its one to four parts.
    pub parts: Vec<Node<'g>>,
}

impl<'g> Value<'g> {
    /// A float, or a vector of them.
    pub fn floats(parts: impl IntoIterator<Item = Node<'g>>) -> Self {
        Self { kind: Kind::Float, parts: parts.into_iter().collect() }
    }

    /// One number of a type.
    pub fn one(kind: Kind, part: Node<'g>) -> Self {
        Self { kind, parts: vec![part] }
    }

    pub(crate) fn type_(&self) -> Type {
        Type(self.kind, self.parts.len())
    }
}

/// The type of a value's parts, and their number. It prints as in WGSL.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Type(pub Kind, pub usize);

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = ["f32", "i32", "u32", "bool"][self.0 as usize];
        match *self {
            Self(_, 1) => formatter.write_str(name),
            Self(Kind::Truth, len) => write!(formatter, "vec{len}<bool>"),
            Self(_, len) => write!(formatter, "vec{len}{}", &name[..1]),
        }
    }
}

/// A name that an expression can read.
#[derive(Clone)]
pub struct Variable<'g> {
    /// What the text calls it.
    pub name: String,
    /// Its value as the expression begins.
    pub value: Value<'g>,
    /// Whether the expression may assign to it.
    pub is_writable: bool,
}

impl<'g> Variable<'g> {
    /// A variable that can only be read.
    pub fn readable(name: &str, value: Value<'g>) -> Self {
        Self { name: name.to_owned(), value, is_writable: false }
    }

    /// A variable that can also be assigned to.
    pub fn writable(name: &str, value: Value<'g>) -> Self {
        Self { name: name.to_owned(), value, is_writable: true }
    }
}

/// Makes the node for a band of the sound, given its lowest and its highest frequency in Hz.
type Band<'a, 'g> = &'a dyn Fn([f32; 2]) -> Node<'g>;

/// Where an expression stands.
pub struct Scope<'a, 'g> {
    /// The graph that its operations are added to.
    pub graph: &'g Graph,
    /// The scene's values and colliders.
    pub names: SceneNames<'a>,
    /// What else it can read. A name such as `other.position` is a neighbor's.
    pub variables: Vec<Variable<'g>>,
    /// The type and the number of the parts that it must give, if it gives any.
    pub result: Option<(Kind, usize)>,
    /// A word that identifies the element, and one that counts the steps. Random numbers follow from them.
    pub seeds: [Node<'g>; 2],
    /// Whether it may call `die()`.
    pub can_die: bool,
    /// If it may sum over neighbors, the slot of the input that holds its first sum.
    pub first_sum: Option<usize>,
    /// If it may listen to the sound, the way to a band of that.
    pub band: Option<Band<'a, 'g>>,
}

/// What an expression leaves behind.
pub struct Outcome<'g> {
    /// The parts of its result.
    pub result: Vec<Node<'g>>,
    /// For each of the scope's variables, its last value and whether it has been assigned to.
    pub variables: Vec<(Vec<Node<'g>>, Node<'g>)>,
    /// Whether it has called `die()`.
    pub dies: Node<'g>,
    /// The term of each sum over neighbors, in the order of their slots.
    pub terms: Vec<Node<'g>>,
}

impl<'a, 'g> Scope<'a, 'g> {
    /// A scope with nothing in it but the scene's names.
    pub fn new(graph: &'g Graph, names: SceneNames<'a>) -> Self {
        let seeds = [graph.word(0u32); 2];
        Self {
            graph,
            names,
            variables: Vec::new(),
            result: None,
            seeds,
            can_die: false,
            first_sum: None,
            band: None,
        }
    }

    /// Adds an expression to the graph, or says what is wrong with it and where.
    pub fn compile(&self, text: &str) -> Result<Outcome<'g>> {
        let outcome = source::Module::new(text, self).and_then(|module| lower::lower(&module, self));
        outcome.map_err(|fault| {
            teem_core::Error::input(fault.cause, fault.remedy).in_expression(text, fault.bytes)
        })
    }
}

/// What is wrong with an expression.
pub(crate) struct Fault {
    /// The place in its text.
    pub bytes: std::ops::Range<usize>,
    pub cause: String,
    pub remedy: String,
}

impl Fault {
    pub fn new(bytes: std::ops::Range<usize>, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { bytes, cause: cause.into(), remedy: remedy.into() }
    }
}
