//! What one loop over a block leaves for the next.

use std::any::Any;
use std::cell::Cell;

use teem_compute::lane::{Float, HostLane, Mask, Probe, Vec3, Word};
use teem_world::{Integration, Reach};

use super::contact_queue::{ContactQueue, Indices};

/// What a flight leaves for the loops after it.
#[derive(Clone, Copy)]
pub(super) struct Flown<L: HostLane> {
    /// The position that it started from, in meters.
    pub position: Vec3<L>,
    /// The velocity that it started with, in m/s.
    pub velocity: Vec3<L>,
    pub radius: Float<L>,
    /// See [`MoveResult`](teem_world::MoveResult) for these three.
    pub touched: Mask<L>,
    pub contact: Vec3<L>,
    pub since_contact: Float<L>,
    pub is_moving: Mask<L>,
    pub is_valid: Mask<L>,
}

/// A vector of particles that were born in this step.
pub(super) struct Newborn<L: HostLane> {
    /// How they start.
    pub probe: Probe<L>,
    /// Their slots in the block.
    pub offset: Word<L>,
    /// Whether one moves, and is no copy that only fills the vector.
    pub is_moving: Mask<L>,
}

impl<L: HostLane> Flown<L> {
    #[inline(always)]
    pub fn blank() -> Self {
        let (zero, none, never) = (Vec3::zero(), Float::splat(0.0), Mask::splat(false));
        Self {
            position: zero,
            velocity: zero,
            radius: none,
            touched: never,
            contact: zero,
            since_contact: none,
            is_moving: never,
            is_valid: never,
        }
    }
}

/// The memory that the loops over a block work in. Each thread keeps it from one block to the next.
pub(super) struct Scratch<L: HostLane> {
    pub integration: Integration<L>,
    pub flown: Vec<Flown<L>>,
    pub reaches: Vec<Reach<L>>,
    /// The slots that the births take.
    pub vacancies: Indices,
    pub newborn: Vec<Newborn<L>>,
    pub newborn_integration: Integration<L>,
    pub queue: ContactQueue,
    /// The places in the queue that wait for the try in hand, and for the next.
    pub waiting: [Indices; 2],
    pub lost_some: bool,
}

impl<L: HostLane> Scratch<L> {
    /// This thread's scratch memory, which [`put_back`](Self::put_back) returns to it.
    pub fn take() -> Box<Self> {
        SCRATCH.take().and_then(|kept| kept.downcast().ok()).unwrap_or_else(Self::new)
    }

    pub fn put_back(self: Box<Self>) {
        SCRATCH.set(Some(self));
    }

    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self {
            integration: Integration::default(),
            flown: Vec::new(),
            reaches: Vec::new(),
            vacancies: Indices::EMPTY,
            newborn: Vec::new(),
            newborn_integration: Integration::default(),
            queue: ContactQueue::EMPTY,
            waiting: [Indices::EMPTY; _],
            lost_some: false,
        })
    }
}

thread_local! {
    static SCRATCH: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}
