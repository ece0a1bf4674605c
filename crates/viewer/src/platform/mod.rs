//! The window, the disk, dialogs, sound and threads. No other module touches those.
//!
//! `desktop` and `browser` give the same names, so the rest of the crate is the same in both.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use desktop::*;

/// Whether this is a web page, which cannot wait for anything, and whose files are downloads.
pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// The audio for one video frame: its sample rate, and its stereo samples.
pub type Sound = (u32, Vec<[i16; 2]>);
