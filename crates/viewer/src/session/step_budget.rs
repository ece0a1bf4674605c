//! How many steps a frame may take, and how long a step takes.
//!
//! The CPU steps until the frame's slice of time is used up. A GPU is only handed the work, so its share
//! is a number of steps, which grows while it keeps up and shrinks when work piles up.

use std::collections::VecDeque;
use std::time::Duration;

use teem::{Backend, Pending, Simulation};
use web_time::Instant;

use crate::platform::{IS_BROWSER, Stopwatch};

/// How often a GPU's steps are timed.
const TIMING_PERIOD: Duration = Duration::from_millis(500);

/// The frames by which a GPU that keeps up still seems to lag. A browser's reports pass through another process.
const REPORT_LAG: usize = if IS_BROWSER { 2 } else { 0 };

pub struct StepBudget {
    began: Instant,
    slice: Duration,
    taken: u32,
    gpu: Option<GpuBudget>,
    step_time: Option<Duration>,
}

struct GpuBudget {
    steps_per_frame: u32,
    /// A fence for each frame whose steps are not yet done.
    unfinished: VecDeque<Pending<()>>,
    stopwatch: Option<Stopwatch>,
    last_timed: Instant,
}

impl StepBudget {
    pub fn new(simulation: &Simulation) -> Self {
        let began = Instant::now();
        let gpu = (simulation.backend() == Backend::Gpu).then(|| GpuBudget {
            steps_per_frame: 2,
            unfinished: VecDeque::new(),
            stopwatch: None,
            last_timed: began,
        });
        Self { began, slice: Duration::ZERO, taken: 0, gpu, step_time: None }
    }

    /// Begins a frame's stepping, which may last for `slice`.
    pub fn begin(&mut self, simulation: &Simulation, slice: Duration) {
        if let Some(gpu) = &mut self.gpu {
            gpu.unfinished.retain_mut(|steps| steps.poll().is_none());
            match gpu.unfinished.len().saturating_sub(REPORT_LAG) {
                0 if self.taken >= gpu.steps_per_frame => gpu.steps_per_frame *= 2,
                0 | 1 => {}
                _ => gpu.steps_per_frame = gpu.steps_per_frame.div_ceil(2),
            }
            if let Some(reading) = gpu.stopwatch.as_ref().and_then(Stopwatch::read) {
                (self.step_time, gpu.stopwatch) = (reading.or(self.step_time), None);
            }
            if gpu.stopwatch.is_none() && gpu.last_timed.elapsed() > TIMING_PERIOD {
                (gpu.stopwatch, gpu.last_timed) =
                    (Some(Stopwatch::start(simulation.finished())), Instant::now());
            }
        }
        (self.began, self.slice, self.taken) = (Instant::now(), slice, 0);
    }

    /// Counts a step, and says whether the frame has room for another.
    pub fn count_step(&mut self) -> bool {
        self.taken += 1;
        self.began.elapsed() < self.slice
            && self.gpu.as_ref().is_none_or(|gpu| self.taken < gpu.steps_per_frame)
    }

    /// Ends the frame's stepping.
    pub fn end(&mut self, simulation: &Simulation) {
        match &mut self.gpu {
            Some(gpu) => {
                gpu.unfinished.push_back(simulation.finished());
                if let Some(stopwatch) = &mut gpu.stopwatch {
                    stopwatch.stop(simulation.finished(), self.taken);
                }
            }
            None if self.taken > 0 => {
                let latest = self.began.elapsed() / self.taken;
                self.step_time = Some(self.step_time.map_or(latest, |mean| (mean * 7 + latest) / 8));
            }
            None => {}
        }
    }

    /// How long recent steps took, once that is known.
    pub fn step_time(&self) -> Option<Duration> {
        self.step_time
    }
}
