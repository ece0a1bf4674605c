//! Keeping pace with a program's own clock.

use teem_core::events::Event;
use teem_core::{Error, Result};

use super::{STEP_SLACK, Simulation};
use crate::Pending;

impl Simulation {
    /// Lets `elapsed` seconds pass: call it once a frame. It takes as many steps as that needs, perhaps none, and
    /// [`elements`](Self::elements) and pictures are then interpolated, so motion is smooth at any frame rate.
    pub fn advance(&mut self, elapsed: f64) -> Result<()> {
        let time = self.time() + elapsed;
        if !(elapsed >= 0.0 && time / self.dt < f64::from(u32::MAX)) {
            return Err(Error::input(format!("{elapsed} seconds cannot pass"), "give the length of a frame"));
        }
        self.recent_events.clear();
        while self.record_events && time / self.dt - STEP_SLACK > f64::from(self.steps) {
            self.advance_to(time.min(f64::from(self.steps + 1) * self.dt))?;
            let events: Vec<_> = self.systems().map(|system| self.events(system)).enumerate().collect();
            self.recent_events.extend(events);
        }
        self.advance_to(time)
    }

    /// Hands out, once, what happened in a system during the last [`advance`](Self::advance), step by step. It needs
    /// [`Options::record_events`](crate::Options::record_events).
    pub fn take_events(&mut self, system: &str) -> Pending<Vec<Event>> {
        match self.find(system) {
            Ok(index) if self.record_events => {
                let steps =
                    self.recent_events.extract_if(.., |(of, _)| *of == index).map(|(_, events)| events);
                Pending::all(steps).map(|steps| steps.concat())
            }
            _ => self.events(system),
        }
    }
}
