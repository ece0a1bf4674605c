//! What systems share in carrying out a program's orders, which change elements between two steps.

use std::collections::HashMap;

use crate::params::Point;
use crate::{Error, Result};

/// New positions or velocities for some elements. The lists are equally long, and their numbers are finite and
/// within 1e9.
#[derive(Clone, Copy, Debug)]
pub struct Placement<'a> {
    /// The ids of the elements to change.
    pub ids: &'a [u64],
    /// A new position for each element, in meters.
    pub positions: Option<&'a [Point]>,
    /// A new velocity for each element, in m/s.
    pub velocities: Option<&'a [[f32; 3]]>,
    /// The share of a step by which those values lie before the state. It is zero but on a GPU, where only the system
    /// can add the rest of the step's motion without a readback.
    pub rewind: f32,
}

/// New values in one column for some elements. The numbers are finite.
#[derive(Clone, Copy, Debug)]
pub struct ColumnValues<'a> {
    /// The name by which an expression knows the column.
    pub name: &'a str,
    /// The ids of the elements to change.
    pub ids: &'a [u64],
    /// Each element's numbers in turn.
    pub numbers: &'a [f32],
}

/// The slot of each of `ids`, given the id and the slot of every element.
pub fn slots_of(ids: &[u64], elements: impl Iterator<Item = (u64, usize)>) -> Result<Vec<usize>> {
    let mut slots: HashMap<u64, Option<usize>> = ids.iter().map(|id| (*id, None)).collect();
    for (id, slot) in elements {
        slots.entry(id).and_modify(|found| *found = Some(slot));
    }
    ids.iter().map(|id| slots[id].ok_or_else(|| missing(*id))).collect()
}

/// Refuses an id from `end` on. That is all that the host can tell of elements on a GPU.
pub fn check_ids(ids: &[u64], end: u64) -> Result<()> {
    ids.iter().find(|id| **id >= end).map_or(Ok(()), |id| Err(missing(*id)))
}

fn missing(id: u64) -> Error {
    Error::input(format!("no element has the id {id}"), "give ids of those that are there now")
}
