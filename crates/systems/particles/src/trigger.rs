//! Sub-emitters: births that another system's deaths, contacts or pulses cause.
//!
//! That system steps first. The events that count are then packed into a list of causes, in the order of their
//! slots, and each cause gives the same number of births. On a GPU the list and its length stay on the device.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::Backend;
use teem_compute::columns::{Columns, Read, Write};
use teem_compute::lane::{Float, HostLane, Lane, Scalar, Word};
use teem_core::{Error, Reflect, Result, events};

#[cfg(feature = "gpu")]
use crate::trigger_gpu::Packer;

/// In one step. They fill one page of a GPU's.
const MAX_CAUSES: u64 = 1_572_864;

/// Gives birth at another system's elements. The emitter's `position` is then an offset from there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct TriggerSpec {
    /// The name of that system.
    #[schemars(extend("structural" = true))]
    pub system: String,
    /// What must happen to one of its elements.
    #[serde(default)]
    pub on: Occasion,
    /// The number born each time.
    #[serde(default = "one")]
    #[schemars(extend("maximum" = 1_000_000))]
    pub count: u32,
    /// Between two pulses of one element. It pulses at most once a step.
    #[serde(default = "default_interval")]
    #[schemars(extend("unit" = "s", "minimum" = 0))]
    pub interval: f64,
}

fn default_interval() -> f64 {
    0.1
}

fn one() -> u32 {
    1
}

/// What sets a trigger off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub enum Occasion {
    /// It dies.
    #[default]
    Death,
    /// A particle strikes a collider, a person's foot comes down, or a ball hits something. Lying or sliding
    /// does not count again.
    Contact,
    /// Each `interval` passes. Elements of every kind do this, each at moments of its own.
    Pulse,
}

teem_compute::columns! {
    /// One event that causes births.
    pub(crate) CAUSE {
        /// m
        PLACE: [f32; 3],
        /// m/s
        MOTION: [f32; 3],
        /// s before the step's end.
        AGO: f32,
    }
}

impl TriggerSpec {
    /// The most causes that a pool of `capacity` can answer in a step, and one more, which tells that it overflowed.
    pub(crate) fn room(&self, capacity: u64) -> Result<usize> {
        let room = capacity / u64::from(self.count.max(1)) + 1;
        if room > MAX_CAUSES {
            let cause = format!("a pool with a trigger holds fewer than {MAX_CAUSES} times its `count`");
            return Err(Error::input(cause, "lower it").under("capacity"));
        }
        Ok(room as usize)
    }
}

impl Occasion {
    /// Its bit among an element's events.
    pub(crate) fn bit(self) -> u32 {
        match self {
            Self::Death => events::DIED,
            Self::Contact => events::STRUCK,
            Self::Pulse => events::PULSED,
        }
    }

    pub(crate) fn note<L: Lane>(self, event: &impl Read<L>, cause: &mut impl Write<L>) {
        let (place, ago) = match self {
            Self::Death | Self::Pulse => (event.get(events::POSITION), Float::splat(0.0)),
            Self::Contact => (event.get(events::CONTACT), event.get(events::SINCE_CONTACT)),
        };
        cause.set(PLACE, place);
        cause.set(MOTION, event.get(events::VELOCITY));
        cause.set(AGO, ago);
    }
}

/// The causes of one step's births.
pub(crate) struct Causes {
    pub columns: Columns,
    /// On the CPU, how many there are.
    pub len: u32,
    #[cfg(feature = "gpu")]
    pub packer: Option<Packer>,
}

impl Causes {
    pub fn new(backend: &Backend, room: usize) -> Result<Self> {
        Ok(Self {
            columns: backend.columns(CAUSE, room)?,
            len: 0,
            #[cfg(feature = "gpu")]
            packer: None,
        })
    }

    /// Takes the first events of this kind that it has room for.
    pub fn collect(&mut self, occasion: Occasion, events: &Columns) {
        match events {
            Columns::Host(events) => {
                let happened = events.column(events::HAPPENED.offset()).iter().enumerate();
                let slots = happened.filter(|(_, bits)| *bits & occasion.bit() != 0).map(|(slot, _)| slot);
                let Some(mut causes) = self.columns.host_mut().spans(usize::MAX / 2).next() else { return };
                self.len = 0;
                for slot in slots.take(causes.len()) {
                    occasion.note::<Scalar>(&events.at(slot), &mut causes.at(self.len as usize));
                    self.len += 1;
                }
            }
            #[cfg(feature = "gpu")]
            Columns::Device(events) => {
                self.packer.get_or_insert_with(|| Packer::new(events)).pack(
                    occasion,
                    events,
                    self.columns.device(),
                );
            }
        }
    }
}

/// One of the CPU's causes for each element.
pub(crate) struct Picked<'a, L: Lane>(pub &'a Causes, pub Word<L>);

impl<L: HostLane> Read<L> for Picked<'_, L> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        L::gather_words(self.0.columns.host().column(column), self.1)
    }
}
