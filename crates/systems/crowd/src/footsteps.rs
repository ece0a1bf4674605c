//! The crowd's events: a contact wherever a foot comes down, and arrivals.

use teem_compute::MapKernel;
use teem_compute::columns::{Read, Write};
use teem_compute::lane::{Float, Lane, Word};
use teem_core::events;

use crate::state::{Gait, HEIGHT, ID, POSITION, Stages, VELOCITY};
use crate::vec2::Vec2;

/// The kernel that writes the events. Its inputs are the state, and what that was before the last sweep.
pub(crate) struct Footsteps;

impl MapKernel for Footsteps {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], event: &mut impl Write<L>) {
        let (now, before) = (&inputs[0], &inputs[1]);
        // A stride is two steps, one in each half of the gait's cycle.
        let is_same_foot =
            Gait::read(now).phase.lt(0.5).to_word().is(Gait::read(before).phase.lt(0.5).to_word());
        let lands = Stages::read(now).is_present() & Stages::read(before).is_present() & !is_same_foot;
        let place = Vec2::read(now, POSITION).with_z(now.get(HEIGHT));
        let arrives = Stages::read(before).has_way() & !Stages::read(now).has_way();
        let happened =
            lands.to_word() * (events::TOUCHED | events::STRUCK) + arrives.to_word() * events::ARRIVED;
        event.set(events::HAPPENED, happened);
        event.set(events::CONTACT, place);
        event.set(events::POSITION, place);
        event.set(events::VELOCITY, Vec2::read(now, VELOCITY).with_z(Float::splat(0.0)));
        event.set(events::ID, (now.get(ID), Word::splat(0)));
    }
}
