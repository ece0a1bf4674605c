//! Internal to Teem: cloth. It makes no compatibility promise; depend on the `teem` crate.
//!
//! Vertices are joined by constraints and solved by XPBD, with one iteration in each of many substeps (Macklin
//! and others, "Small Steps in Physics Simulation", 2019), and are tethered to their pins (Kim, Chentanez and
//! Müller, "Long Range Attachments", 2012).
//!
//! The host lays a cloth out once: `sheet` gives its triangles, `constraints` the constraints between their
//! vertices, `solver` an order for those, and `tethers` the shortest paths to its pins. `step` lists the stages of a
//! step, each a kernel in a module of its own.

mod appearance;
mod collision;
mod constraints;
#[cfg(test)]
mod fixtures;
mod forces;
mod integrate;
mod kinematic;
mod self_collision;
mod sheet;
mod solver;
mod spec;
mod state;
mod step;
mod system;
mod tear;
mod tethers;
mod view;

pub use spec::ClothSpec;
pub use system::Cloth;
