//! Stepping a simulation while someone waits: progress, warnings and Ctrl-C.
//!
//! Steps are taken in batches. Within one the threads stay awake and a GPU's queue stays full; between
//! two the bar moves and an interrupt is noticed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use teem::{Error, Result, Simulation, Summary};

use crate::terminal;

/// How long a batch should take.
const BATCH_TIME: Duration = Duration::from_millis(50);

/// Bounds the wait when steps suddenly cost more, as after a burst.
const LONGEST_BATCH: u64 = 64;

/// A summary costs a pass over the elements, so warnings are looked for only this often.
const WARNING_INTERVAL: Duration = Duration::from_millis(250);

/// Whether SIGINT or SIGTERM has come. Once it exists, neither ends the process.
pub(crate) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub(crate) fn catch() -> Result<Self> {
        let flag = Arc::<AtomicBool>::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, flag.clone())
                .map_err(|error| Error::failure(format!("cannot catch signals: {error}")))?;
        }
        Ok(Self(flag))
    }

    fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

pub(crate) struct Stepper {
    pub(crate) simulation: Simulation,
    /// The wall time spent on steps alone.
    pub(crate) step_time: Duration,
    interrupt: Interrupt,
    batch: u64,
    bar: ProgressBar,
    warned: Vec<String>,
    last_summary: Instant,
}

impl Stepper {
    /// The bar fills at `end` seconds. It is drawn only on a terminal.
    pub(crate) fn new(simulation: Simulation, end: f64, interrupt: Interrupt) -> Self {
        let bar = ProgressBar::new((end / simulation.scene().dt()).round() as u64)
            .with_finish(ProgressFinish::AndClear);
        if let Ok(style) =
            ProgressStyle::with_template("{wide_bar:.cyan/dim} step {human_pos} of {human_len}, {eta} left")
        {
            bar.set_style(style.progress_chars("━╸─"));
        }
        let (step_time, last_summary) = (Duration::ZERO, Instant::now());
        Self { simulation, step_time, interrupt, batch: 1, bar, warned: Vec::new(), last_summary }
    }

    /// Goes on to `time` seconds, and says whether it got there before an interrupt.
    pub(crate) fn reach(&mut self, time: f64) -> Result<bool> {
        while !self.interrupt.has_come() {
            let batch_end = (self.simulation.steps() + self.batch) as f64 * self.simulation.scene().dt();
            let began = Instant::now();
            self.simulation.advance_to(time.min(batch_end))?;
            self.simulation.finished().wait()?;
            let took = began.elapsed();
            self.step_time += took;

            self.bar.set_position(self.simulation.steps());
            if self.last_summary.elapsed() > WARNING_INTERVAL {
                self.summary()?;
            }
            if time <= batch_end {
                return Ok(true);
            }
            self.batch =
                if took < BATCH_TIME { 2 * self.batch } else { self.batch / 2 }.clamp(1, LONGEST_BATCH);
        }
        Ok(false)
    }

    /// The summary so far. Warnings that are new in it are printed.
    pub(crate) fn summary(&mut self) -> Result<Summary> {
        let summary = self.simulation.summary().wait()?;
        self.warn(&summary.warnings);
        self.last_summary = Instant::now();
        Ok(summary)
    }

    /// Prints those that have not been printed.
    pub(crate) fn warn(&mut self, warnings: &[String]) {
        for warning in warnings {
            if !self.warned.contains(warning) {
                self.bar.suspend(|| terminal::warn(warning));
                self.warned.push(warning.clone());
            }
        }
    }

    /// Clears the bar, and gives every warning of the run.
    pub(crate) fn close(&self) -> &[String] {
        self.bar.finish_and_clear();
        &self.warned
    }
}
