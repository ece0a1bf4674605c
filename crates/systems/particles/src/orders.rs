//! What a program does to particles between two steps.

use std::ops::Range;

use teem_compute::columns::{HostColumns, SharedRow, Write};
use teem_compute::lane::{Float, Lane, Scalar, Word};
use teem_core::order::{Placement, slots_of};
use teem_core::{Origin, Result};

use crate::scripts::Scripts;
use crate::spawn::Emitter;
use crate::state::{BORN, Clock, EXPIRES, ID, POSITION, RESTING, VELOCITY};

/// A change that bears on when a particle dies.
#[derive(Clone, Copy)]
pub(crate) enum Edit {
    Remove,
    /// Its word is the bits of an age in seconds. The particle keeps its lifetime, but lives to see the next step.
    SetAge(Clock),
}

impl Edit {
    pub fn apply<L: Lane>(self, state: &mut impl Write<L>, word: Word<L>) {
        let Self::SetAge(clock) = self else { return state.set(EXPIRES, Word::splat(0)) };
        let (steps, now, expires) =
            (word.as_float() / Float::param(clock.dt), Word::param(clock.step), state.get(EXPIRES));
        let steps_left = (expires - now).to_float() - (steps - clock.since(state.get(BORN)));
        state.set_where(expires.lt(RESTING), EXPIRES, now + (steps_left + 0.5).max(1.0).to_word());
        state.set(BORN, clock.before(steps));
    }
}

/// The slot of each of these particles, which must be alive after `step`.
pub(crate) fn living_slots(state: &HostColumns, step: u32, ids: &[u64]) -> Result<Vec<usize>> {
    let alive = (0..state.len()).filter(|slot| state.value(EXPIRES, *slot) > step);
    slots_of(ids, alive.map(|slot| (state.value(ID, slot), slot)))
}

/// Gives the living particles that `order` names its positions and velocities. `step` is the last that was taken.
pub(crate) fn place(state: &mut HostColumns, step: u32, origin: Origin, order: Placement) -> Result<()> {
    let slots = living_slots(state, step, order.ids)?;
    for (slot, position) in slots.iter().zip(order.positions.unwrap_or_default()) {
        state.set_value(POSITION, *slot, origin.local(*position).into());
    }
    for (slot, velocity) in slots.iter().zip(order.velocities.unwrap_or_default()) {
        state.set_value(VELOCITY, *slot, *velocity);
    }
    Ok(())
}

/// Gives an emitter's births the lowest free slots from `cursor` on, and moves that past them. Returns the ids
/// of those that found room, and whether `on_birth` has lost any.
pub(crate) fn spawn_burst(
    state: &mut HostColumns,
    step: u32,
    (emitter, scripts): (&Emitter, &Scripts),
    cursor: &mut usize,
) -> (Range<u64>, bool) {
    let expiries = state.column(EXPIRES.offset());
    let free = (*cursor..state.len()).filter(|slot| expiries[*slot] <= step);
    let slots: Vec<usize> = free.take(emitter.births.count() as usize).collect();
    *cursor = if slots.len() < emitter.births.count() as usize {
        state.len()
    } else {
        slots.last().map_or(*cursor, |slot| slot + 1)
    };
    let mut lost_some = false;
    if let Some(mut span) = state.spans(usize::MAX / 2).next() {
        for (rank, slot) in (0..).zip(&slots) {
            emitter.spawn::<Scalar>(&mut span.at(*slot), Word::splat(rank), None::<SharedRow>);
            lost_some |= bool::from(scripts.at_birth::<Scalar>(&mut span.at(*slot))[1]);
        }
    }
    (emitter.births.first_id..emitter.births.first_id + slots.len() as u64, lost_some)
}
