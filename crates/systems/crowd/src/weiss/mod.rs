//! The model `weiss`, after Weiss, Litteneker, Jiang and Terzopoulos, "Position-Based Real-Time Simulation of
//! Large Crowds" (2017).
//!
//! A step stabilizes old overlaps (`contacts`), plans a velocity that avoids coming collisions (`planning`),
//! and solves frictional contacts (`contacts` again). The long-range constraint has a pass of its own:
//! averaged together, many weak terms of it would dilute one firm contact.

mod contacts;
mod planning;

use teem_compute::columns::Read;
use teem_compute::grid::Sweeps;
use teem_compute::lane::{Float, Lane};

use contacts::{Friction, Pass, Stabilize};
pub(crate) use contacts::{PUSH_SPEED, SKIN};
pub(crate) use planning::COMPANY;
use planning::Planning;

use crate::spec::WeissSpec;
use crate::state::PERSON;
use crate::walk::Walk;

/// s: the step that it asks for.
pub(crate) const DT: f64 = 0.02;

teem_compute::columns! {
    /// A person, as this model keeps them.
    pub AGENT extends PERSON {
        /// kg
        MASS: f32,
        /// m: where they were after stabilizing, from which their velocity is measured.
        START: [f32; 2],
    }
}

/// Takes everyone to their predicted positions.
pub(crate) fn step(sweeps: &mut Sweeps, spec: &WeissSpec, walk: &Walk) {
    sweeps.run(walk.ranges.contact, &Stabilize { walk });
    sweeps.run(walk.ranges.sight, &Planning::new(spec, walk));
    let friction = Friction { coefficient: spec.friction, limit: PUSH_SPEED * walk.dt };
    for pass in 0..spec.iterations {
        sweeps.run(walk.ranges.contact, &Pass { friction: &friction, walk, is_first: pass == 0 });
    }
}

/// The share of a correction between two that falls to the first.
#[inline(always)]
fn share<L: Lane>(own: &impl Read<L>, other: &impl Read<L>) -> Float<L> {
    other.get(MASS) / (own.get(MASS) + other.get(MASS))
}
