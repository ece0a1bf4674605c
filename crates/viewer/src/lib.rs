//! Internal to Teem: the window. It makes no compatibility promise.
//!
//! | Module | Its job |
//! |---|---|
//! | `session` | The scene, its undo steps and its timeline, with no interface |
//! | `app`, `action` | One frame, and what the menus and keys ask for |
//! | `viewport`, `tools` | The picture and the camera; a module for each mouse tool |
//! | `inspector` | The scene's sliders, and every key of it, from its schema |
//! | `drivers`, `series` | The edits that keyframes need; curves and gradients as values |
//! | `chrome` | The bars, the help and the notices around the picture |
//! | `game` | Pool, which takes the window over for a table that is a game |
//! | `files`, `capture` | Templates, opening, saving and reloading; screenshots and recordings |
//! | `mesh_target` | Loading a mesh for particles to gather on |
//! | `platform` | The window, the disk, dialogs, sound and threads, once for a desktop and once for a browser |

mod action;
mod app;
mod capture;
mod chrome;
mod drivers;
mod files;
mod game;
mod inspector;
mod mesh_target;
mod platform;
mod series;
mod session;
mod tools;
mod viewport;

pub use app::Viewer;
pub use game::PoolGame;
#[cfg(not(target_family = "wasm"))]
pub use platform::open;
#[cfg(target_family = "wasm")]
pub use platform::{ImportedFile, Tab, keep_file, scene_from_link};
pub use session::{AudioOutput, Document, Timeline};
