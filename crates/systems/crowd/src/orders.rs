//! What a program does to people between two steps: adding, removing, placing, sending and steering them.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::ops::Range;

use glam::DVec2;
use teem_compute::columns::HostColumns;
use teem_compute::lane::{Float, Scalar, Word};
use teem_compute::random::Stream;
use teem_core::order::{Placement, slots_of};
use teem_core::params::Point;
use teem_core::{Error, Result};

use crate::fate::Departed;
use crate::muster::{HEIGHT_SLACK, Muster, Start};
use crate::pedestrian;
use crate::plane::Vec2;
use crate::routes::{STANDING_LEG, STEERED_LEG};
use crate::site::{find, spot};
use crate::spec::Model;
use crate::state::*;
use crate::terrain::VIA_SHUT_DOOR;

/// The people, with what is needed to change them. An order that is refused changes nobody.
pub(crate) struct Marshal<'a> {
    pub muster: Muster<'a>,
    pub people: &'a mut HostColumns,
    /// The one that the start was drawn from.
    pub stream: Stream,
    /// How many steps have been taken.
    pub step: u32,
}

impl Marshal<'_> {
    /// They take the slots of those who have gone.
    pub fn add(
        &mut self,
        group: &str,
        places: &[Point],
        next_id: &mut u32,
        departed: &mut Departed,
    ) -> Result<Range<u64>> {
        let groups = &self.muster.site.groups;
        let group = find("group", group, groups.iter().map(|group| group.name.as_str()))?;
        let footings = places.iter().map(|place| self.footing(*place, groups[group].floor as u32));
        let footings = footings.collect::<Result<Vec<_>>>()?;
        let is_free = |slot: &usize| matches!(self.stage(*slot), Stage::Gone | Stage::Vacant);
        let slots: Vec<usize> = (0..self.people.len()).filter(is_free).take(places.len()).collect();
        let ids = *next_id..next_id.saturating_add(places.len() as u32);
        if slots.len() < places.len() || ids.end == u32::MAX {
            let cause = format!("the crowd has room for {} more, and not for {}", slots.len(), places.len());
            return Err(Error::input(cause, "raise its `spare`, or remove some people").under("spare"));
        }
        let (leg, traits) =
            (self.muster.routes.itineraries[group].first_leg, self.muster.traits(group, self.stream));
        for ((slot, id), (floor, position)) in slots.into_iter().zip(ids.clone()).zip(footings) {
            departed.note(self.people, slot);
            (0..self.people.layout().words()).for_each(|column| self.people.column_mut(column)[slot] = 0);
            let start = Start { floor: floor as usize, position, velocity: [0.0; 2] };
            traits.of(id).store(self.people, slot, start, self.muster.spec.chosen_model());
            self.people.set_value(FIRST_STEP, slot, self.step + 1);
            self.put(slot, floor, position);
            self.assign(slot, leg);
        }
        *next_id = ids.end;
        Ok(ids.start.into()..ids.end.into())
    }

    pub fn remove(&mut self, ids: &[u64]) -> Result<()> {
        for slot in self.slots(ids)? {
            Stage::Vacant.give(self.people, slot);
        }
        Ok(())
    }

    pub fn place(&mut self, order: Placement) -> Result<()> {
        let slots = self.slots(order.ids)?;
        let footing = |(slot, place): (&usize, &Point)| self.footing(*place, self.layer(*slot));
        let footings = slots.iter().zip(order.positions.unwrap_or_default()).map(footing);
        for (&slot, (layer, position)) in slots.iter().zip(footings.collect::<Result<Vec<_>>>()?) {
            self.put(slot, layer, position);
        }
        for (&slot, [x, y, _]) in slots.iter().zip(order.velocities.unwrap_or_default()) {
            let velocity = glam::Vec2::new(*x, *y).clamp_length_max(self.muster.spec.greatest_speed());
            self.people.set_value(VELOCITY, slot, velocity.into());
            if self.muster.spec.chosen_model() == Model::Pedestrian {
                self.people.set_value(pedestrian::SPEED, slot, velocity.length());
            }
        }
        Ok(())
    }

    /// Puts people on the errand of this number, which leads to `name`, at the speeds that they like.
    pub fn send(&mut self, ids: &[u64], errand: usize, name: &str) -> Result<()> {
        let (slots, (leg, field)) = (self.slots(ids)?, self.muster.routes.errands[errand]);
        for slot in &slots {
            let position = glam::Vec2::from(self.people.value(POSITION, *slot)).as_dvec2();
            let terrain = self.muster.terrain;
            let here = terrain.locate(Word::splat(self.layer(*slot)), lanes(position));
            let distance = |field| f32::from(terrain.way(Word::splat(field), here).1);
            // Someone under a solid that is new will be moved out of it.
            let is_clear = !bool::from(terrain.is_buried(here));
            if field.is_none_or(|field| is_clear && distance(field) >= 2.0 * VIA_SHUT_DOOR) {
                let cause = format!("`{name}` cannot be reached from {}", self.muster.spot(position));
                return Err(Error::input(cause, "put it on the floor, and leave a way to it"));
            }
        }
        let mut groups = HashMap::new();
        for slot in slots {
            let group = self.people.value(GROUP, slot) as usize;
            let traits = groups.entry(group).or_insert_with(|| self.muster.traits(group, self.stream));
            self.people.set_value(DESIRED, slot, traits.of(self.people.value(ID, slot)).speed);
            self.assign(slot, leg);
        }
        Ok(())
    }

    /// Nobody goes faster than the fastest of any group, since the search for neighbors reaches no farther.
    pub fn steer(&mut self, ids: &[u64], velocities: &[[f32; 2]]) -> Result<()> {
        for (slot, velocity) in self.slots(ids)?.into_iter().zip(velocities) {
            let velocity = glam::Vec2::from(*velocity);
            let speed = velocity.length().min(self.muster.spec.greatest_speed());
            self.people.set_value(BEARING, slot, libm::atan2f(velocity.y, velocity.x) / TAU);
            if speed > 0.0 {
                self.people.set_value(DESIRED, slot, speed);
            }
            self.people.set_value(HEADING, slot, velocity.normalize_or_zero().into());
            self.assign(slot, if speed > 0.0 { STEERED_LEG } else { STANDING_LEG });
        }
        Ok(())
    }

    fn put(&mut self, slot: usize, layer: u32, position: DVec2) {
        let height = f32::from(self.muster.terrain.height(Word::splat(layer), lanes(position)));
        self.people.set_value(LAYER, slot, layer);
        self.people.set_value(POSITION, slot, position.as_vec2().into());
        self.people.set_value(PREDICTED, slot, position.as_vec2().into());
        self.people.set_value(HEIGHT, slot, height);
        self.people.set_value(ROOM, slot, 0.0);
        self.people.set_value(REMAINING, slot, f32::MAX);
    }

    /// Starts someone on a leg now or, if they have yet to enter, once they have.
    fn assign(&mut self, slot: usize, leg: u32) {
        self.people.set_value(LEG, slot, leg);
        self.people.set_value(CHOICES, slot, 0);
        self.people.set_value(REACTION, slot, 0);
        self.people.set_value(REMAINING, slot, f32::MAX);
        self.people.set_value(LAST_PROGRESS, slot, self.step);
        if !matches!(self.stage(slot), Stage::Entering | Stage::Expected) {
            if leg == STANDING_LEG { Stage::Standing } else { Stage::Walking }.give(self.people, slot);
        }
    }

    /// The layer that a place is on, which is `preferred` if that has its height, and the place from the origin.
    fn footing(&self, place: Point, preferred: u32) -> Result<(u32, DVec2)> {
        let Muster { site, terrain, origin, .. } = self.muster;
        let local = origin.local(place);
        let position = local.truncate().as_dvec2();
        let stands_on = |layer: &u32| {
            let (layer, position) = (Word::splat(*layer), lanes(position));
            let rise = f32::from(terrain.height(layer, position)) - local.z;
            f64::from(rise.abs()) <= HEIGHT_SLACK
                && !bool::from(terrain.is_buried(terrain.locate(layer, position)))
        };
        let mut layers = std::iter::once(preferred).chain(0..site.floors.len() as u32);
        layers.find(stands_on).map(|layer| (layer, position)).ok_or_else(|| {
            let cause =
                format!("there is no floor at {} and the height {}", spot([place[0], place[1]]), place[2]);
            Error::input(cause, "give a place on a floor, clear of walls and solids")
        })
    }

    fn slots(&self, ids: &[u64]) -> Result<Vec<usize>> {
        let here = (0..self.people.len())
            .filter(|slot| !matches!(self.stage(*slot), Stage::Leaving | Stage::Gone | Stage::Vacant));
        slots_of(ids, here.map(|slot| (self.people.value(ID, slot).into(), slot)))
    }

    fn stage(&self, slot: usize) -> Stage {
        Stage::of(self.people, slot)
    }

    fn layer(&self, slot: usize) -> u32 {
        self.people.value(LAYER, slot)
    }
}

fn lanes(point: DVec2) -> Vec2<Scalar> {
    Vec2::new(Float::splat(point.x as f32), Float::splat(point.y as f32))
}
