//! Internal to Teem: crowds. It makes no compatibility promise; depend on the `teem` crate.
//!
//! | Before the run | |
//! |---|---|
//! | `spec`, `site` | The scene's keys; the same with files read and names looked up |
//! | `routes`, `terrain` | Each group's legs; tables of the walls near any point and the way from it |
//! | `map`, `muster` | Those three, remade when something changes; everyone's start |
//!
//! | In each step, as lane code on the neighbor grid | |
//! |---|---|
//! | `pedestrian` or `weiss`, with `contact` | Where each person gets to |
//! | `settle`, with `wayfinding` | Entering, arriving, and the way on |
//!
//! Between steps, `orders` carries out what a program asks. `migration` reads earlier checkpoints.

mod appearance;
mod contact;
mod fate;
mod footsteps;
mod map;
mod migration;
mod muster;
mod orders;
mod pedestrian;
mod plane;
mod routes;
mod segment;
mod settle;
pub mod site;
pub mod spec;
mod state;
mod system;
mod terrain;
mod walk;
mod wayfinding;
mod weiss;

pub use fate::{Fate, Judge, Outcome};
pub use site::{Feature, Floor, Place, Site, Stair};
pub use spec::{CrowdSpec, Look, Model};
pub use system::Crowd;
