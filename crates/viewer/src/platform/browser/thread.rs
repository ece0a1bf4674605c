//! Single-threaded stand-ins for the work that a desktop gives to other threads.

use std::time::Duration;

use teem::{Pending, Result};

/// A task that runs at once on the only thread, which holds up one frame.
pub struct BackgroundTask(Result<()>);

impl BackgroundTask {
    pub fn start(work: impl FnOnce() -> Result<()>) -> Result<Self> {
        Ok(Self(work()))
    }

    pub fn poll(&self) -> Option<Result<()>> {
        Some(self.0.clone())
    }
}

/// It gives no reading: a page hears of a GPU's progress only between frames, which is too coarse to time a step.
pub struct Stopwatch;

impl Stopwatch {
    pub fn start(_earlier_work: Pending<()>) -> Self {
        Self
    }

    pub fn stop(&mut self, _work: Pending<()>, _steps: u32) {}

    pub fn read(&self) -> Option<Option<Duration>> {
        Some(None)
    }
}
