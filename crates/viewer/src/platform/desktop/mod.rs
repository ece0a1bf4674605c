//! A window of its own, on a machine with a disk and threads.

mod background_task;
mod dialog;
mod disk;
mod encoder;
mod sound;
mod stopwatch;
mod window;

pub use background_task::BackgroundTask;
pub use dialog::{Answer, Dialog};
pub use disk::{FileWatcher, exists, file_of, load, path_for_scene, read_scene, save};
pub use encoder::Encoder;
pub use sound::SoundDevice;
pub use stopwatch::Stopwatch;
pub use window::open;
