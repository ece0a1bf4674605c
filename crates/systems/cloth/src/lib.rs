//! Internal to Teem: cloth. It makes no compatibility promise; depend on the `teem` crate.
//!
//! Vertices are joined by springs and hinges that together have the energy of an elastic sheet. They are integrated
//! explicitly, in passes so short that a wave crosses less than an edge in each, so the material's figures hold as
//! they are stated.
//!
//! The host lays a cloth out once: `sheet` gives its triangles, `stencils` the springs and hinges, `schedule` the
//! number of passes, and `solver` each vertex's terms. `step` lists the stages of a step, each a kernel in a module of
//! its own.

mod appearance;
mod clamps;
mod contacts;
mod curvature;
#[cfg(test)]
mod fixtures;
mod forces;
mod saving;
mod schedule;
mod seams;
mod sheet;
mod solver;
mod spec;
mod state;
mod stencils;
mod step;
mod system;
mod tear;
mod tethers;
mod view;

pub use spec::ClothSpec;
pub use system::Cloth;
