//! What a program asks of a system's elements between two steps.

use std::collections::HashMap;

use teem_compute::columns::{Columns, HostColumns};

use crate::params::Point;
use crate::{Error, Result};

/// A change that a program makes to elements. Lists within one order are equally long, and their numbers are finite
/// and within 1e9.
#[derive(Clone, Copy, Debug)]
pub enum Order<'a> {
    /// Puts elements elsewhere, or changes how they move.
    Place(Placement<'a>),
    /// Has the emitter give birth to `count` particles at each of `places`.
    Burst {
        /// The positions of the bursts, in meters.
        places: &'a [Point],
        /// The number of particles at each place.
        count: u32,
    },
    /// Adds people, one at each of `places`.
    Add {
        /// The name of the group that they are like.
        group: &'a str,
        /// The positions of the new people, in meters.
        places: &'a [Point],
    },
    /// Takes people away.
    Remove {
        /// The ids of the people to remove.
        ids: &'a [u64],
    },
    /// Has people find their way somewhere.
    Send {
        /// The ids of the people to send.
        ids: &'a [u64],
        /// The name of a goal or an exit.
        to: &'a str,
    },
    /// Has people walk straight on.
    Steer {
        /// The ids of the people to steer.
        ids: &'a [u64],
        /// A velocity for each person, in m/s.
        velocities: &'a [[f32; 2]],
    },
}

/// New positions or velocities for some elements.
#[derive(Clone, Copy, Debug)]
pub struct Placement<'a> {
    /// The ids of the elements to change.
    pub ids: &'a [u64],
    /// A new position for each element, in meters.
    pub positions: Option<&'a [Point]>,
    /// A new velocity for each element, in m/s.
    pub velocities: Option<&'a [[f32; 3]]>,
}

impl Order<'_> {
    /// The error to return from a system whose kind does not support this order.
    pub fn refusal(&self) -> Error {
        let (cause, remedy) = match self {
            Self::Place(_) => {
                ("this system's elements cannot be placed", "use the command that places a ball")
            }
            Self::Burst { .. } => ("only particles come in bursts", "name a particle system"),
            _ => ("only a crowd has people", "name a crowd"),
        };
        Error::input(cause, remedy)
    }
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
