//! The system's file dialogs, which stay open beside a window that keeps running.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};

/// A desktop that has no dialog answers as if it were canceled, but sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub struct Dialog {
    answer: Pin<Box<dyn Future<Output = Option<FileHandle>>>>,
    opened: Instant,
    /// How long it was last known to have been open.
    was_open_for: Duration,
}

pub enum Answer {
    Chosen(PathBuf),
    Canceled,
    /// This desktop has no dialog.
    Unavailable,
}

impl Dialog {
    /// Asks for a file to write, or else for one to read, starting from `suggestion`.
    pub fn open(title: &str, extensions: &[&str], suggestion: &Path, writes: bool) -> Self {
        let suggestion = std::path::absolute(suggestion).unwrap_or_default();
        let dialog = AsyncFileDialog::new()
            .set_title(title)
            .add_filter(extensions.join(", "), extensions)
            .set_directory(suggestion.parent().unwrap_or(&suggestion));
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let answer: Pin<Box<dyn Future<Output = _>>> = if writes {
            Box::pin(dialog.set_file_name(name).save_file())
        } else {
            Box::pin(dialog.pick_file())
        };
        Self { answer, opened: Instant::now(), was_open_for: Duration::ZERO }
    }

    /// The answer, once there is one.
    pub fn poll(&mut self) -> Option<Answer> {
        match self.answer.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(file)) => Some(Answer::Chosen(file.path().to_owned())),
            Poll::Ready(None) if self.was_open_for < QUICKEST_CANCEL => Some(Answer::Unavailable),
            Poll::Ready(None) => Some(Answer::Canceled),
            Poll::Pending => {
                self.was_open_for = self.opened.elapsed();
                None
            }
        }
    }
}
