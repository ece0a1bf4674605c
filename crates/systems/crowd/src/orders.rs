//! What a program does to people between two steps: adding, removing, placing, sending and steering them.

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
use crate::routes::{BEARINGS, FIRST_BEARING};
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
        let is_free = |slot: &usize| Status::of(self.people.value(TASK, *slot)) == Status::Gone;
        let slots: Vec<usize> = (0..self.people.len()).filter(is_free).take(places.len()).collect();
        let ids = *next_id..next_id.saturating_add(places.len() as u32);
        if slots.len() < places.len() || ids.end == NOBODY {
            let cause = format!("the crowd has room for {} more, and not for {}", slots.len(), places.len());
            return Err(Error::input(cause, "raise its `spare`, or remove some people").under("spare"));
        }
        let task = self.muster.routes.itineraries[group].task;
        for ((slot, id), (floor, position)) in slots.into_iter().zip(ids.clone()).zip(footings) {
            departed.note(self.people.value(SINCE, slot));
            (0..PERSON.words()).for_each(|column| self.people.column_mut(column)[slot] = 0);
            let start = Start { floor: floor as usize, position, velocity: [0.0; 2] };
            self.muster.newcomer(self.people, slot, (id, group), start, self.stream);
            self.put(slot, floor, position);
            self.assign(slot, task);
        }
        *next_id = ids.end;
        Ok(ids.start.into()..ids.end.into())
    }

    pub fn remove(&mut self, ids: &[u64]) -> Result<()> {
        for slot in self.slots(ids)? {
            vacate(self.people, slot);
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
            if field.is_none_or(|field| distance(field) >= 2.0 * VIA_SHUT_DOOR) {
                let cause = format!("`{name}` cannot be reached from {}", self.muster.spot(position));
                return Err(Error::input(cause, "put it on the floor, and leave a way to it"));
            }
        }
        for slot in slots {
            let speed = self.muster.liked_speed(self.people.value(ID, slot), self.group(slot), self.stream);
            self.people.set_value(DESIRED, slot, speed);
            self.assign(slot, Status::Walking.task() | leg);
        }
        Ok(())
    }

    /// Nobody goes faster than the fastest of any group, since the search for neighbors reaches no farther.
    pub fn steer(&mut self, ids: &[u64], velocities: &[[f32; 2]]) -> Result<()> {
        for (slot, velocity) in self.slots(ids)?.into_iter().zip(velocities) {
            let velocity = glam::Vec2::from(*velocity);
            let speed = velocity.length().min(self.muster.spec.greatest_speed());
            let turns = libm::atan2f(velocity.y, velocity.x) / TAU;
            let leg = FIRST_BEARING + ((turns + 1.0) * BEARINGS as f32).round() as u32 % BEARINGS;
            let status = if speed > 0.0 { Status::Walking } else { Status::Standing };
            if speed > 0.0 {
                self.people.set_value(DESIRED, slot, speed);
            }
            self.people.set_value(HEADING, slot, velocity.normalize_or_zero().into());
            self.assign(slot, status.task() | leg);
        }
        Ok(())
    }

    fn put(&mut self, slot: usize, layer: u32, position: DVec2) {
        let is_aloft = self.status(slot) == Status::Entering;
        let height = f32::from(self.muster.terrain.height(Word::splat(layer), lanes(position)));
        self.people.set_value(PLACE, slot, (self.group(slot) as u32) << LAYER_BITS | layer);
        self.people.set_value(POSITION, slot, position.as_vec2().into());
        self.people.set_value(PREDICTED, slot, position.as_vec2().into());
        self.people.set_value(HEIGHT, slot, height + if is_aloft { ALOFT } else { 0.0 });
        self.people.set_value(ROOM, slot, 0.0);
        if self.status(slot) == Status::Walking {
            self.people.set_value(REMAINING, slot, f32::MAX);
        }
    }

    /// Starts someone on a task now or, if they have yet to enter, once they have.
    fn assign(&mut self, slot: usize, task: u32) {
        let (status, stands) = (self.status(slot), Status::of(task) == Status::Standing);
        if matches!(status, Status::Entering | Status::Expected) {
            self.people.set_value(TASK, slot, task - Status::of(task).task() + status.task());
            self.people.set_value(SINCE, slot, self.people.value(SINCE, slot).max(self.step));
            self.people.set_value(REMAINING, slot, if stands { -1.0 } else { 0.0 });
        } else {
            self.people.set_value(TASK, slot, task);
            self.people.set_value(SINCE, slot, if stands { 0 } else { self.step });
            self.people.set_value(REMAINING, slot, f32::MAX);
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
            .filter(|slot| !matches!(self.status(*slot), Status::Leaving | Status::Gone));
        slots_of(ids, here.map(|slot| (self.people.value(ID, slot).into(), slot)))
    }

    fn status(&self, slot: usize) -> Status {
        Status::of(self.people.value(TASK, slot))
    }

    fn group(&self, slot: usize) -> usize {
        (self.people.value(PLACE, slot) >> LAYER_BITS) as usize
    }

    fn layer(&self, slot: usize) -> u32 {
        self.people.value(PLACE, slot) % (1 << LAYER_BITS)
    }
}

fn lanes(point: DVec2) -> Vec2<Scalar> {
    Vec2::new(Float::splat(point.x as f32), Float::splat(point.y as f32))
}
