//! Makes one finger the mouse, and leaves two or three to the camera.
//!
//! The fingers of a pinch never land together. So a touch presses the button only once it has moved, lifted
//! or stayed alone for a moment, and a pinch leaves no dab of paint.

use eframe::egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, TouchId, TouchPhase};

/// s: how long a finger waits for a second one.
const PATIENCE: f64 = 0.15;

/// In points: a finger that has moved this far is dragging.
const SLACK: f32 = 10.0;

#[derive(Default)]
pub struct Fingers {
    /// The first is the one that points.
    down: Vec<TouchId>,
    role: Role,
}

#[derive(Clone, Copy, Default)]
enum Role {
    /// No finger is down, or they are the camera's.
    #[default]
    None,
    /// Where it landed, and when on egui's clock.
    Undecided(Pos2, f64),
    /// Where it is.
    Pressing(Pos2),
}

impl Fingers {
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
        match self.role {
            Role::Undecided(_, since) if now > since + PATIENCE => self.press(&mut events),
            Role::Undecided(..) => context.request_repaint(),
            _ => {}
        }
        input.events = events;
    }

    fn follow(&mut self, id: TouchId, phase: TouchPhase, at: Pos2, now: f64, events: &mut Vec<Event>) {
        match phase {
            TouchPhase::Start if self.down.is_empty() => {
                (self.down, self.role) = (vec![id], Role::Undecided(at, now));
                events.push(Event::PointerMoved(at));
            }
            TouchPhase::Start => {
                self.down.push(id);
                self.release(events);
            }
            TouchPhase::Move => {
                if matches!(self.role, Role::Undecided(landed, _) if landed.distance(at) > SLACK) {
                    self.press(events);
                }
                if let Role::Pressing(place) = &mut self.role {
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
        if let Role::Undecided(at, _) = self.role {
            self.role = Role::Pressing(at);
            events.push(button(at, true));
        }
    }

    fn release(&mut self, events: &mut Vec<Event>) {
        if let Role::Pressing(at) = std::mem::take(&mut self.role) {
            events.push(button(at, false));
        }
    }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}
