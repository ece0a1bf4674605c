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

use contacts::{ContactPass, Friction, Stabilize};
pub(crate) use contacts::{PUSH_SPEED, SKIN};
pub(crate) use planning::KERNEL_RADIUS;
use planning::Planning;

use crate::spec::WeissSpec;
use crate::state::PERSON;
use crate::step_context::StepContext;

/// The model's preferred time step, in seconds.
pub(crate) const DT: f64 = 0.02;

teem_compute::columns! {
    /// The columns of a person in this model.
    pub AGENT extends PERSON {
        /// The mass, in kilograms.
        MASS: f32,
        /// The position after stabilizing, in meters. The velocity is measured from there.
        START: [f32; 2],
    }
}

/// Moves everyone to their predicted positions.
pub(crate) fn step(sweeps: &mut Sweeps, spec: &WeissSpec, context: &StepContext) {
    sweeps.run(context.ranges.contact, &Stabilize { context });
    sweeps.run(context.ranges.sight, &Planning::new(spec, context));
    let friction = Friction { coefficient: spec.friction, limit: PUSH_SPEED * context.dt };
    for pass in 0..spec.iterations {
        sweeps
            .run(context.ranges.contact, &ContactPass { friction: &friction, context, is_first: pass == 0 });
    }
}

/// The share of a correction between two people that moves the first, by inverse mass.
#[inline(always)]
fn share<L: Lane>(own: &impl Read<L>, other: &impl Read<L>) -> Float<L> {
    other.get(MASS) / (own.get(MASS) + other.get(MASS))
}
