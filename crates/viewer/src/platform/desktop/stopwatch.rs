//! Times a GPU's steps without timestamp queries, which are an optional feature.
//!
//! A thread notes when the work before the steps is done and when they are. It polls, since a thread
//! that blocks on the device can hold up the window's own work.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use teem::Pending;

/// The resolution of a reading.
const POLL_PERIOD: Duration = Duration::from_micros(50);

pub struct Stopwatch {
    stop: Option<Sender<(Pending<()>, u32)>>,
    reading: Receiver<Option<Duration>>,
}

impl Stopwatch {
    /// Starts when `earlier_work` arrives.
    pub fn start(earlier_work: Pending<()>) -> Self {
        let ((stop, stopped), (report, reading)) = (mpsc::channel::<(Pending<()>, u32)>(), mpsc::channel());
        std::thread::spawn(move || {
            let start = arrival(earlier_work);
            let each =
                stopped.recv().ok().and_then(|(work, steps)| (arrival(work) - start).checked_div(steps));
            report.send(each).ok();
        });
        Self { stop: Some(stop), reading }
    }

    /// Stops when `work`, which holds this many steps, arrives. Only the first call counts.
    pub fn stop(&mut self, work: Pending<()>, steps: u32) {
        self.stop.take().and_then(|stop| stop.send((work, steps)).ok());
    }

    /// Once it has stopped, the time for each step, if there were any.
    pub fn read(&self) -> Option<Option<Duration>> {
        match self.reading.try_recv() {
            Err(TryRecvError::Empty) => None,
            reading => Some(reading.ok().flatten()),
        }
    }
}

fn arrival(mut work: Pending<()>) -> Instant {
    while work.poll().is_none() {
        std::thread::sleep(POLL_PERIOD);
    }
    Instant::now()
}
