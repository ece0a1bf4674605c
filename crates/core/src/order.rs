//! What systems share in carrying out a program's orders, which change elements between two steps.

use std::collections::HashMap;

use teem_compute::columns::{Columns, HostColumns};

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
}

/// The slot of each of `ids`, given the id and the slot of every element.
pub fn slots_of(ids: &[u64], elements: impl Iterator<Item = (u64, usize)>) -> Result<Vec<usize>> {
    let mut slots: HashMap<u64, Option<usize>> = ids.iter().map(|id| (*id, None)).collect();
    for (id, slot) in elements {
        slots.entry(id).and_modify(|found| *found = Some(slot));
    }
    let missing =
        |id| Error::input(format!("no element has the id {id}"), "give ids of those that are there now");
    ids.iter().map(|id| slots[id].ok_or_else(|| missing(id))).collect()
}

/// Changes columns in this process. Those on a GPU are fetched, waited for, and sent back.
pub fn edit_on_host<T>(
    columns: &mut Columns,
    change: impl FnOnce(&mut HostColumns) -> Result<T>,
) -> Result<T> {
    match columns {
        Columns::Host(host) => change(host),
        #[cfg(feature = "gpu")]
        Columns::Device(_) => {
            let mut host = columns.read(columns.len()).wait()?;
            change(&mut host).inspect(|_| columns.overwrite(&host))
        }
    }
}
