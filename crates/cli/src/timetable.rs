//! Which moments an output shows.

use std::fmt;
use std::ops::Range;

use teem::{Error, Result, Simulation};

/// A frame within this share of a step or a frame of a limit is taken to be on it, as the simulation does.
const SLACK: f64 = 1e-4;

/// The frames that an output has yet to get.
#[derive(Clone)]
pub(crate) struct Timetable {
    numbers: Range<u64>,
    pace: Pace,
}

#[derive(Clone, Copy)]
enum Pace {
    /// One frame, at this many seconds.
    Once(f64),
    /// Frame k at k over this.
    PerSecond(f64),
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) number: u64,
    /// s
    pub(crate) time: f64,
}

impl Timetable {
    pub(crate) fn once(time: f64) -> Self {
        Self { numbers: 0..1, pace: Pace::Once(time) }
    }

    /// The frames from `start` to `end`, both included, in a run whose steps last `dt`.
    pub(crate) fn between(start: f64, end: f64, fps: f64, dt: f64) -> Result<Self> {
        let timetable = if fps == 0.0 {
            Self { numbers: 0..u64::from(start <= end), pace: Pace::Once(end) }
        } else {
            let first = (start * fps - SLACK).ceil() as u64;
            Self { numbers: first..frames_until(end, fps, dt), pace: Pace::PerSecond(fps) }
        };
        if timetable.numbers.is_empty() {
            let cause = format!("no frame lies between `--start {start}` and the end at {end} s");
            return Err(Error::input(cause, "start earlier, or give a longer `--duration`"));
        }
        Ok(timetable)
    }

    /// Puts `end` in the place of an infinite one.
    pub(crate) fn end_at(&mut self, end: f64, dt: f64) {
        match &mut self.pace {
            Pace::Once(time) if time.is_infinite() => *time = end,
            Pace::Once(_) => {}
            Pace::PerSecond(fps) => self.numbers.end = frames_until(end, *fps, dt),
        }
    }

    /// Leaves out the frames up to and including `time`. A lone one stays.
    pub(crate) fn skip_through(&mut self, time: f64, dt: f64) {
        if let Pace::PerSecond(fps) = self.pace {
            self.numbers.start = self.numbers.start.max(frames_until(time, fps, dt));
        }
    }

    /// Leaves out the frames before the one of this number.
    pub(crate) fn skip_to(&mut self, number: u64) {
        self.numbers.start = self.numbers.start.max(number);
    }

    /// The number that the next frame has, or would have.
    pub(crate) fn next_number(&self) -> u64 {
        self.numbers.start
    }

    pub(crate) fn is_lone(&self) -> bool {
        matches!(self.pace, Pace::Once(_))
    }

    pub(crate) fn upcoming(&self) -> Option<Frame> {
        self.clone().next()
    }

    /// A lone frame plays for a second.
    pub(crate) fn fps(&self) -> f64 {
        match self.pace {
            Pace::Once(_) => 1.0,
            Pace::PerSecond(fps) => fps,
        }
    }
}

impl fmt::Display for Timetable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.pace {
            Pace::Once(time) => write!(formatter, "one frame at {time} s"),
            Pace::PerSecond(fps) => {
                write!(formatter, "{fps} frames a second from frame {}", self.numbers.start)
            }
        }
    }
}

impl Iterator for Timetable {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        let number = self.numbers.next()?;
        let time = match self.pace {
            Pace::Once(time) => time,
            Pace::PerSecond(fps) => number as f64 / fps,
        };
        Some(Frame { number, time })
    }
}

/// The frames from time zero up to and including `end`.
fn frames_until(end: f64, fps: f64, dt: f64) -> u64 {
    (((end + SLACK / 2.0 * dt) * fps).floor() as u64).saturating_add(1)
}

/// A time without the noise that multiplying by `dt` leaves in its last digits.
pub(crate) fn tidy(seconds: f64) -> f64 {
    format!("{seconds:.13e}").parse().unwrap_or(seconds)
}

/// s: the end of the last step.
pub(crate) fn state_time(simulation: &Simulation) -> f64 {
    tidy(simulation.steps() as f64 * simulation.scene().dt())
}
