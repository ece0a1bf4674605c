//! The desktop: its window, disk, dialogs, sound and threads. No other module touches those, so this is the one
//! that a browser replaces.

mod dialog;
mod disk;
mod encoder;
mod errand;
mod sound;
mod stopwatch;
mod window;

pub use dialog::{Answer, Dialog};
pub use disk::{Watch, exists, file_of, save};
pub use encoder::{Encoder, Sound};
pub use errand::Errand;
pub use sound::SoundDevice;
pub use stopwatch::Stopwatch;
pub use window::open;
