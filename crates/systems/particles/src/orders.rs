//! What a program does to particles between two steps.

use std::ops::Range;

use teem_compute::columns::{HostColumns, SharedRow};
use teem_compute::lane::{Scalar, Word};
use teem_core::order::{Placement, slots_of};
use teem_core::{Origin, Result};

use crate::spawn::Emitter;
use crate::state::{EXPIRES, ID, POSITION, VELOCITY};

/// Gives the living particles that `order` names its positions and velocities. `step` is the last that was taken.
pub(crate) fn place(state: &mut HostColumns, step: u32, origin: Origin, order: Placement) -> Result<()> {
    let alive = (0..state.len()).filter(|slot| state.value(EXPIRES, *slot) > step);
    let slots = slots_of(order.ids, alive.map(|slot| (state.value(ID, slot), slot)))?;
    for (slot, position) in slots.iter().zip(order.positions.unwrap_or_default()) {
        state.set_value(POSITION, *slot, origin.local(*position).into());
    }
    for (slot, velocity) in slots.iter().zip(order.velocities.unwrap_or_default()) {
        state.set_value(VELOCITY, *slot, *velocity);
    }
    Ok(())
}

/// Gives an emitter's births the lowest free slots from `cursor` on, and moves that past them. Returns the ids
/// of those that found room.
pub(crate) fn spawn_burst(
    state: &mut HostColumns,
    step: u32,
    emitter: &Emitter,
    cursor: &mut usize,
) -> Range<u64> {
    let expiries = state.column(EXPIRES.offset());
    let free = (*cursor..state.len()).filter(|slot| expiries[*slot] <= step);
    let slots: Vec<usize> = free.take(emitter.births.count() as usize).collect();
    *cursor = if slots.len() < emitter.births.count() as usize {
        state.len()
    } else {
        slots.last().map_or(*cursor, |slot| slot + 1)
    };
    if let Some(mut span) = state.spans(usize::MAX / 2).next() {
        for (rank, slot) in (0..).zip(&slots) {
            emitter.spawn::<Scalar>(&mut span.at(*slot), Word::splat(rank), None::<SharedRow>);
        }
    }
    emitter.births.first_id..emitter.births.first_id + slots.len() as u64
}
