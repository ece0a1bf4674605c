//! Writing checkpoints as a run goes.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use teem::{Error, Result, Simulation};
use teem_export::is_same_file;

use crate::arguments::Job;
use crate::outputs::Outputs;

/// The least time between two checkpoints.
const INTERVAL: Duration = Duration::from_secs(1);

/// A run works this many times as long as it spends on saving, at least.
const WORK_PER_SAVE: u32 = 20;

pub(crate) struct Checkpointer {
    path: PathBuf,
    due: Instant,
}

impl Checkpointer {
    /// Refuses a job that would replace a checkpoint which it neither goes on from nor was told to overwrite.
    pub(crate) fn check(job: &Job) -> Result<()> {
        let Some(path) = &job.checkpoint else { return Ok(()) };
        let is_resumed = job.resume.as_ref().is_some_and(|resumed| is_same_file(resumed, path));
        if is_resumed || job.overwrite || !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
        {
            return Ok(());
        }
        let remedy =
            "choose another name, go on from it with `--resume`, or replace a checkpoint with `--overwrite`";
        Err(Error::input("this file exists, and would be overwritten", remedy)
            .in_file(&path.to_string_lossy(), None))
    }

    /// Saves a first checkpoint at once, so that a bad path is refused before any work.
    pub(crate) fn begin(path: PathBuf, simulation: &Simulation, outputs: &mut Outputs) -> Result<Self> {
        let mut checkpointer = Self { path, due: Instant::now() };
        checkpointer.save(simulation, outputs).map(|()| checkpointer)
    }

    pub(crate) fn save_if_due(&mut self, simulation: &Simulation, outputs: &mut Outputs) -> Result<()> {
        if Instant::now() < self.due { Ok(()) } else { self.save(simulation, outputs) }
    }

    /// Saves a checkpoint. The outputs must have all their frames up to the simulation's state.
    pub(crate) fn save(&mut self, simulation: &Simulation, outputs: &mut Outputs) -> Result<()> {
        let began = Instant::now();
        simulation.save_checkpoint_with(&self.path, outputs.record()?)?;
        self.due = Instant::now() + INTERVAL.max(began.elapsed() * WORK_PER_SAVE);
        Ok(())
    }
}
