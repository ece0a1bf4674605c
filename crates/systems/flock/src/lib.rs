//! Internal to Teem: flocks. It makes no compatibility promise; depend on the `teem` crate.
//!
//! After Reynolds, "Flocks, Herds, and Schools: A Distributed Behavioral Model" (1987) and "Steering Behaviors for
//! Autonomous Characters" (1999). All birds step together, each from the others' last state. `step` lists the stages of
//! a step; `flocking`, `steering` and `heading` hold them. It is all lane code, run by the shared neighbor grid.

mod flocking;
mod heading;
mod scripts;
mod spawn;
mod spec;
mod species;
mod state;
mod steering;
mod step;
mod system;
#[cfg(test)]
mod tests;
mod view;

pub use spec::FlockSpec;
pub use system::Flock;
