//! A window of its own, on a machine with a disk and threads.

mod dialog;
mod disk;
mod encoder;
mod errand;
mod sound;
mod stopwatch;
mod window;

pub use dialog::{Answer, Dialog};
pub use disk::{Watch, exists, file_of, load, save};
pub use encoder::Encoder;
pub use errand::Errand;
pub use sound::SoundDevice;
pub use stopwatch::Stopwatch;
pub use window::open;
