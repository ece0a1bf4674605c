//! A canvas in a web page. Files are imported and downloaded, and there is one thread, which never waits.

mod disk;
mod download;
mod imported_file;
mod link;
mod page;
mod sound;
mod tab;
mod thread;
mod touch;

pub use disk::{FileWatcher, exists, file_of, keep_file, load, path_for_scene, read_scene};
pub use download::{Answer, Dialog, Encoder, save};
pub use imported_file::ImportedFile;
pub use link::scene_from_link;
pub use sound::SoundDevice;
pub use tab::Tab;
pub use thread::{BackgroundTask, Stopwatch};
