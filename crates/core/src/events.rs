//! What happened to elements during a step.
//!
//! Each slot has room for its own events, so there is no queue to overflow, nothing depends on the
//! order of threads, and a GPU records them without atomics.

use teem_compute::Pending;
use teem_compute::columns::Columns;

use crate::Origin;

teem_compute::columns! {
    /// One slot's events.
    pub EVENTS {
        /// [`TOUCHED`], [`STRUCK`], [`DIED`] and [`ARRIVED`], or zero if the other columns mean nothing.
        HAPPENED: u32,
        /// Where the element last touched a collider, in meters.
        CONTACT: [f32; 3],
        /// Where it ended the step, in meters.
        POSITION: [f32; 3],
        /// Its velocity at the end of the step, in m/s.
        VELOCITY: [f32; 3],
        /// The element's id.
        ID: u64,
        /// The time from the last touch to the end of the step, in seconds.
        SINCE_CONTACT: f32,
    }
}

/// The bit for a contact.
pub const TOUCHED: u32 = 1;
/// The bit for a death.
pub const DIED: u32 = 2;
/// The bit for a contact that does not merely go on from the step before.
pub const STRUCK: u32 = 4;
/// The bit for a pulse, which is no event of the element's own: see [`System::pulse`](crate::System::pulse).
pub const PULSED: u32 = 8;
/// The bit for a person's arrival at the end of their route.
pub const ARRIVED: u32 = 16;

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// The element touched a collider, or a person's foot came down. Several contacts within one step count as one, the last.
    Contact,
    /// It died: of age, of a contact, or by leaving the bounds.
    Death,
    /// A person came to the end of their way.
    Arrival,
}

/// Something that happened to one element.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The id of the element that it happened to.
    pub id: u64,
    /// Where its center was, in meters.
    pub position: [f64; 3],
    /// Its velocity at the end of the step, in meters a second.
    pub velocity: [f32; 3],
}

/// The events in `columns`, in order of id.
pub fn read(columns: &Columns, origin: Origin) -> Pending<Vec<Event>> {
    columns.inspect(EVENTS, move |columns| {
        let mut events = Vec::new();
        for slot in (0..columns.len()).filter(|slot| columns.value(HAPPENED, *slot) != 0) {
            for (bit, kind, place) in [
                (TOUCHED, EventKind::Contact, CONTACT),
                (DIED, EventKind::Death, POSITION),
                (ARRIVED, EventKind::Arrival, POSITION),
            ] {
                if columns.value(HAPPENED, slot) & bit != 0 {
                    let position = origin.world(columns.value(place, slot));
                    events.push(Event {
                        kind,
                        id: columns.value(ID, slot),
                        position,
                        velocity: columns.value(VELOCITY, slot),
                    });
                }
            }
        }
        events.sort_by_key(|event| event.id);
        events
    })
}
