//! Writes pictures on a thread of its own, so that the window does not wait for a codec.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

use teem::{Error, Picture, Result};
use teem_export::{Destination, PictureSettings, PictureWriter, Pixels};

use crate::platform::Sound;

/// The pictures that may wait for the codec.
const MAX_QUEUED: usize = 4;

/// Dropping it finishes the file, so closing the window keeps a recording.
pub struct Encoder {
    pictures: Option<Sender<(Picture, Option<Sound>)>>,
    waiting: Arc<AtomicUsize>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Encoder {
    /// Starts the encoder's thread. The extension of `file` picks the format.
    pub fn start(file: &Path, size: [u32; 2], fps: f64) -> Result<Self> {
        let footage = PictureSettings { size, fps, first_frame: 0, transparent: false };
        let mut writer = PictureWriter::create(&Destination::new(file)?, footage)?;
        let (pictures, inbox) = mpsc::channel::<(Picture, Option<Sound>)>();
        let waiting = Arc::new(AtomicUsize::new(0));
        let queued = waiting.clone();
        let thread = std::thread::spawn(move || {
            for (picture, sound) in inbox {
                writer.write(Pixels::Srgb(&picture.rgba))?;
                sound.map_or(Ok(()), |(rate, frames)| writer.write_sound(rate, &frames))?;
                queued.fetch_sub(1, Ordering::Relaxed);
            }
            writer.finish()
        });
        Ok(Self { pictures: Some(pictures), waiting, thread: Some(thread) })
    }

    pub fn has_room(&self) -> bool {
        self.waiting.load(Ordering::Relaxed) < MAX_QUEUED
    }

    pub fn write(&self, picture: Picture, sound: Option<Sound>) {
        self.waiting.fetch_add(1, Ordering::Relaxed);
        // If the thread has failed, `outcome` says why.
        self.pictures.as_ref().and_then(|pictures| pictures.send((picture, sound)).ok());
    }

    /// Says that no more pictures will come.
    pub fn close(&mut self) {
        self.pictures = None;
    }

    /// The result, once the thread has finished.
    pub fn outcome(&mut self) -> Option<Result<()>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err(Error::failure("the encoder stopped"))))
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        self.close();
        self.thread.take().map(JoinHandle::join);
    }
}
