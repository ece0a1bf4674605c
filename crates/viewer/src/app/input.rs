//! Keeps clicks from going astray on a machine that draws few frames.
//!
//! egui gives a frame's presses to whatever is under the mouse at the frame's end. So the events from the
//! first move after a press or a release wait for the next frame.

use eframe::egui::{Context, Event, RawInput};

#[derive(Default)]
pub struct InputQueue(Vec<Event>);

impl InputQueue {
    /// Queues the new events, and leaves in `input` only those that this frame should see.
    pub fn dispatch(&mut self, context: &Context, input: &mut RawInput) {
        let events = &mut self.0;
        events.append(&mut input.events);
        let button = events.iter().position(|event| matches!(event, Event::PointerButton { .. }));
        let is_move = |index: &usize| matches!(events[*index], Event::PointerMoved(_));
        let end = button.and_then(|button| (button..events.len()).find(is_move)).unwrap_or(events.len());
        input.events.extend(events.drain(..end));
        if !events.is_empty() {
            context.request_repaint();
        }
    }
}
