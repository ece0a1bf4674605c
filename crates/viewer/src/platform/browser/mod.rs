//! A canvas in a web page. Files are handed over and downloaded, and there is one thread, which never waits.

mod delivery;
mod disk;
mod download;
mod fingers;
mod link;
mod page;
mod sound;
mod tab;
mod thread;

pub use delivery::Delivery;
pub use disk::{Watch, exists, file_of, keep_file, load};
pub use download::{Answer, Dialog, Encoder, save};
pub use link::scene_from_link;
pub use sound::SoundDevice;
pub use tab::Tab;
pub use thread::{Errand, Stopwatch};
