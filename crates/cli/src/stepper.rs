//! Stepping a simulation while someone waits: progress, warnings and Ctrl-C.
//!
//! Steps are taken in batches. Within one the threads stay awake and a GPU's queue stays full; between
//! two the bar moves and an interrupt is noticed.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use teem::{Error, Result, Simulation, Summary};

use crate::checkpointer::Checkpointer;
use crate::outputs::Outputs;
use crate::schedule::{round_time, state_time};
use crate::terminal;

/// How long a batch should take.
const BATCH_TIME: Duration = Duration::from_millis(50);

/// Bounds the wait when steps suddenly cost more, as after a burst.
const MAX_BATCH_STEPS: u64 = 64;

/// A summary costs a pass over the elements, so warnings are looked for only this often.
const WARNING_INTERVAL: Duration = Duration::from_millis(250);

/// The simulated seconds between two checks of whether a run with no set end is over. It is not wall time, so that
/// the run ends at the same step on any machine.
const END_CHECK_INTERVAL: f64 = 0.5;

/// Why stepping stopped.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stop {
    Reached,
    /// A run with no set end is over, at this many seconds. This is returned only once.
    Over(f64),
    Interrupted,
}

/// A request to stop the run, from a signal or from the calling program.
#[derive(Clone)]
pub(crate) struct Interrupt {
    is_requested: Rc<dyn Fn() -> bool>,
    /// Whether a person is waiting, who is shown progress and warnings.
    is_interactive: bool,
}

impl Interrupt {
    /// Listens for SIGINT, SIGTERM or the closing of the terminal. Once it exists, none of them ends the process.
    pub(crate) fn catch() -> Result<Self> {
        let flag = Arc::<AtomicBool>::default();
        let mut signals = vec![SIGINT, SIGTERM];
        #[cfg(unix)]
        signals.extend((!is_hangup_ignored()).then_some(libc::SIGHUP));
        for signal in signals {
            signal_hook::flag::register(signal, flag.clone())
                .map_err(|error| Error::failure(format!("cannot catch signals: {error}")))?;
        }
        Ok(Self { is_requested: Rc::new(move || flag.load(Ordering::Relaxed)), is_interactive: true })
    }

    /// Asks the calling program, through `is_requested`.
    pub(crate) fn from_callback(is_requested: impl Fn() -> bool + 'static) -> Self {
        Self { is_requested: Rc::new(is_requested), is_interactive: false }
    }

    pub(crate) fn is_requested(&self) -> bool {
        (self.is_requested)()
    }
}

/// Whether `nohup` has told the process to go on without its terminal, which a handler would undo.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call tells a signal's disposition")]
fn is_hangup_ignored() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only writes the present one to it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

pub(crate) struct Stepper {
    pub(crate) simulation: Simulation,
    /// The wall time spent on steps alone.
    pub(crate) step_time: Duration,
    interrupt: Interrupt,
    batch: u64,
    /// The step after which to ask whether the run is over, while its end is unknown.
    next_check: Option<u64>,
    bar: ProgressBar,
    warned: Vec<String>,
    last_summary: Instant,
}

impl Stepper {
    /// The bar fills at `end` seconds, which is infinite if the systems decide. It is drawn only on a terminal.
    pub(crate) fn new(simulation: Simulation, end: f64, interrupt: Interrupt) -> Self {
        let bar = ProgressBar::new((end / simulation.scene().dt()).round() as u64)
            .with_finish(ProgressFinish::AndClear);
        if !interrupt.is_interactive {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        let template = match end.is_finite() {
            true => "{wide_bar:.cyan/dim} step {human_pos} of {human_len}, {eta} left",
            false => "{spinner:.cyan} step {human_pos}",
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("━╸─"));
        }
        let (step_time, last_summary) = (Duration::ZERO, Instant::now());
        let next_check = end
            .is_infinite()
            .then(|| simulation.steps().max(1).next_multiple_of(steps_between_checks(&simulation)));
        Self { simulation, step_time, interrupt, batch: 1, next_check, bar, warned: Vec::new(), last_summary }
    }

    /// Steps to `time` seconds, unless the run is over or interrupted before that.
    pub(crate) fn advance_to(
        &mut self,
        time: f64,
        mut saving: Option<(&mut Checkpointer, &mut Outputs)>,
    ) -> Result<Stop> {
        loop {
            // A resumed run's frames begin after its checkpoint, so those within the last step come first.
            let is_beyond = time > state_time(&self.simulation);
            if (is_beyond || saving.is_none()) && self.interrupt.is_requested() {
                return Ok(Stop::Interrupted);
            }
            if let Some((checkpointer, outputs)) = saving.as_mut().filter(|_| is_beyond) {
                checkpointer.save_if_due(&self.simulation, outputs)?;
            }
            let last_step = (self.simulation.steps() + self.batch).min(self.next_check.unwrap_or(u64::MAX));
            let batch_end = last_step as f64 * self.simulation.scene().dt();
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
                return Ok(Stop::Reached);
            }
            if self.next_check == Some(last_step) {
                let is_over = self.simulation.is_over().wait()?;
                self.next_check = (!is_over).then(|| last_step + steps_between_checks(&self.simulation));
                if is_over {
                    return Ok(Stop::Over(round_time(batch_end)));
                }
            }
            self.batch =
                if took < BATCH_TIME { 2 * self.batch } else { self.batch / 2 }.clamp(1, MAX_BATCH_STEPS);
        }
    }

    /// Returns the summary so far, and prints any new warnings in it.
    pub(crate) fn summary(&mut self) -> Result<Summary> {
        let summary = self.simulation.summary().wait()?;
        self.warn(&summary.warnings);
        self.last_summary = Instant::now();
        Ok(summary)
    }

    /// Prints the warnings that have not been printed yet.
    pub(crate) fn warn(&mut self, warnings: &[String]) {
        for warning in warnings {
            if !self.warned.contains(warning) {
                if self.interrupt.is_interactive {
                    self.bar.suspend(|| terminal::warn(warning));
                }
                self.warned.push(warning.clone());
            }
        }
    }

    /// Marks warnings as printed, so that those of an earlier run are not repeated.
    pub(crate) fn mark_as_warned(&mut self, warnings: &[String]) {
        self.warned.extend_from_slice(warnings);
    }

    /// Clears the bar, and gives every warning of the run.
    pub(crate) fn close(&self) -> &[String] {
        self.bar.finish_and_clear();
        &self.warned
    }
}

fn steps_between_checks(simulation: &Simulation) -> u64 {
    (END_CHECK_INTERVAL / simulation.scene().dt()).round().max(1.0) as u64
}
