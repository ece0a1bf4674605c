//! Runs work on another thread while the window keeps drawing.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use teem::{Error, Result};

/// Work on a thread of its own. Dropping it detaches the thread.
pub struct BackgroundTask(Receiver<Result<()>>);

impl BackgroundTask {
    pub fn start(work: impl FnOnce() -> Result<()> + Send + 'static) -> Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || sender.send(work()));
        thread
            .map(|_| Self(receiver))
            .map_err(|error| Error::failure(format!("cannot start a thread: {error}")))
    }

    /// The result, once the work has finished.
    pub fn poll(&self) -> Option<Result<()>> {
        match self.0.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Error::failure("the work in the background failed"))),
        }
    }
}
