//! Writing checkpoints as a run goes.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use teem::{Result, Simulation};

/// The least time between two.
const INTERVAL: Duration = Duration::from_secs(1);

/// A run works this many times as long as it spends on saving, at least.
const WORK_PER_SAVE: u32 = 20;

pub(crate) struct Saver {
    path: PathBuf,
    due: Instant,
}

impl Saver {
    /// It saves at once, so that a bad path is refused before any work.
    pub(crate) fn begin(path: PathBuf, simulation: &Simulation) -> Result<Self> {
        let mut saver = Self { path, due: Instant::now() };
        saver.save(simulation).map(|()| saver)
    }

    pub(crate) fn save_if_due(&mut self, simulation: &Simulation) -> Result<()> {
        if Instant::now() < self.due { Ok(()) } else { self.save(simulation) }
    }

    pub(crate) fn save(&mut self, simulation: &Simulation) -> Result<()> {
        let began = Instant::now();
        simulation.save_checkpoint(&self.path)?;
        self.due = Instant::now() + INTERVAL.max(began.elapsed() * WORK_PER_SAVE);
        Ok(())
    }
}
