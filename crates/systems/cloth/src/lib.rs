//! Internal to Teem: cloth. It makes no compatibility promise; depend on the `teem` crate.
//!
//! Vertices are joined by constraints and solved by XPBD, with one iteration in each of many substeps (Macklin
//! and others, "Small Steps in Physics Simulation", 2019), and are tethered to their pins (Kim, Chentanez and
//! Müller, "Long Range Attachments", 2012).
//!
//! The host lays a cloth out once: `sheet` gives its triangles, `weave` their constraints, `solver` an order for
//! those, and `ties` the ways to its pins. `step` lists the stages of a step, each a kernel in a module of its own.

mod advance;
mod barriers;
mod dress;
mod folds;
mod hold;
mod look;
mod push;
mod sheet;
mod solver;
mod spec;
mod state;
mod step;
mod system;
mod tear;
mod ties;
mod weave;

pub use spec::ClothSpec;
pub use system::Cloth;
