//! Internal to Teem: what systems, the renderer and the exporters have in common. It makes no
//! compatibility promise; depend on the `teem` crate.

mod assets;
mod command;
mod error;
pub mod events;
pub mod formats;
mod initial;
pub mod memory;
pub mod order;
pub mod params;
mod shelf;
pub mod sprites;
mod system;
pub mod table;
pub mod tabletop;
pub mod text;
pub mod view;

pub use assets::{Assets, Files, Folder};
pub use command::Command;
pub use error::{Error, Place, Result};
pub use initial::Start;
pub use shelf::{Shelf, Stamp};
pub use system::{Earlier, Origin, Plan, Report, Setup, State, Step, System};
