//! Internal to Teem: the expressions in a scene. It makes no compatibility promise; depend on the `teem` crate.
//!
//! An expression takes this way:
//!
//! 1. `source` holds the text to its limits and makes a WGSL module of it, which naga parses;
//! 2. `lower` unrolls that into a [`Graph`] of operations on single words, with no branch and no loop left;
//! 3. `program` orders the operations that some outputs need, and sets aside those that all elements share;
//! 4. `run` works those out once a step. It takes the others over a batch of elements, or traces them for a GPU.
//!
//! So the work for an element is bounded before anything runs, and values reach a shader as parameters.
//! [`elements`] is what particles and flocks share in running expressions on their state.

mod damping;
pub mod elements;
mod graph;
mod lower;
mod operation;
mod parameter;
mod program;
mod run;
mod scope;
mod source;
#[cfg(test)]
mod tests;

pub use damping::linear_damping;
pub use graph::{Graph, Node, Query};
pub use parameter::Expression;
pub use program::Program;
pub use run::{BATCH, Bindings, Bound, Colliders, Frame};
pub use scope::{Kind, Outcome, Scope, Value, Variable};
