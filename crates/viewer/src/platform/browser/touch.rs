//! Makes one finger the mouse, and leaves two or three to the camera.
//!
//! The fingers of a pinch never land together. So a touch presses the button only once it has moved, lifted
//! or stayed alone for a moment, and a pinch leaves no dab of paint.

use eframe::egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, TouchId, TouchPhase};

/// How long a finger waits for a second one before it presses, in seconds.
const PRESS_DELAY: f64 = 0.15;

/// A finger that has moved this many points is dragging.
const DRAG_THRESHOLD: f32 = 10.0;

#[derive(Default)]
pub struct TouchTranslator {
    /// The fingers that are down. The first one acts as the mouse.
    down: Vec<TouchId>,
    state: TouchState,
}

#[derive(Clone, Copy, Default)]
enum TouchState {
    /// No finger is down, or the fingers are moving the camera.
    #[default]
    None,
    /// One finger landed here, at this time on egui's clock, and has not pressed yet.
    Undecided(Pos2, f64),
    /// One finger is holding the button down, here.
    Pressing(Pos2),
}

impl TouchTranslator {
    /// Replaces the mouse events that eframe has made up for touches.
    pub fn translate(&mut self, context: &Context, input: &mut RawInput) {
        let is_touch = |event: &Event| matches!(event, Event::Touch { .. });
        if self.down.is_empty() && !input.events.iter().any(is_touch) {
            return;
        }
        let (now, mut events) = (input.time.unwrap_or_default(), Vec::new());
        for event in input.events.drain(..) {
            match event {
                Event::PointerButton { .. } | Event::PointerMoved(_) | Event::PointerGone => continue,
                Event::Touch { id, phase, pos, .. } => self.follow(id, phase, pos, now, &mut events),
                _ => {}
            }
            events.push(event);
        }
        match self.state {
            TouchState::Undecided(_, since) if now > since + PRESS_DELAY => self.press(&mut events),
            TouchState::Undecided(..) => context.request_repaint(),
            _ => {}
        }
        input.events = events;
    }

    fn follow(&mut self, id: TouchId, phase: TouchPhase, at: Pos2, now: f64, events: &mut Vec<Event>) {
        match phase {
            TouchPhase::Start if self.down.is_empty() => {
                (self.down, self.state) = (vec![id], TouchState::Undecided(at, now));
                events.push(Event::PointerMoved(at));
            }
            TouchPhase::Start => {
                self.down.push(id);
                self.release(events);
            }
            TouchPhase::Move => {
                if matches!(self.state, TouchState::Undecided(landed, _) if landed.distance(at) > DRAG_THRESHOLD)
                {
                    self.press(events);
                }
                if let TouchState::Pressing(place) = &mut self.state {
                    *place = at;
                    events.push(Event::PointerMoved(at));
                }
            }
            TouchPhase::End | TouchPhase::Cancel => {
                if phase == TouchPhase::End {
                    self.press(events);
                }
                self.release(events);
                self.down.retain(|other| *other != id);
                events.extend(self.down.is_empty().then_some(Event::PointerGone));
            }
        }
    }

    fn press(&mut self, events: &mut Vec<Event>) {
        if let TouchState::Undecided(at, _) = self.state {
            self.state = TouchState::Pressing(at);
            events.push(button(at, true));
        }
    }

    fn release(&mut self, events: &mut Vec<Event>) {
        if let TouchState::Pressing(at) = std::mem::take(&mut self.state) {
            events.push(button(at, false));
        }
    }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}
