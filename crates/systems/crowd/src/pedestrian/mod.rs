//! The model `pedestrian`: people keep a time gap to whoever leads them, step aside, and yield in contacts.
//!
//! A step is one sweep in which each person looks around (`sight`), settles who goes first where there is room
//! for only one (`right_of_way`) and takes a step (`stride`), and then two passes over contacts (`yielding`). The
//! constants that were fitted are in `calibration`.

mod calibration;
pub(crate) mod doorway;
mod right_of_way;
mod sight;
mod stride;
mod yielding;

use teem_compute::grid::Sweeps;

use calibration::Calibration;
use stride::Stride;
pub(crate) use yielding::Yielding;

use crate::spec::CrowdSpec;
use crate::state::PERSON;
use crate::walk::Walk;

/// s: the step that it was calibrated with.
pub(crate) const DT: f64 = 0.1;

/// m: how far a person looks.
pub(crate) const SIGHT: f32 = 1.7;

/// m/s: the fastest that one pass over contacts moves a person.
pub(crate) const PUSH_SPEED: f32 = 1.0;

teem_compute::columns! {
    /// A person, as this model keeps them.
    pub PEDESTRIAN extends PERSON {
        /// The tangent of the angle by which they walk to the left of their heading.
        STEERING: f32,
        /// m/s: how fast they try to go.
        SPEED: f32,
        /// m: the width of the passage that they are in. It is vast in the open.
        PASSAGE: f32,
        /// m: while they leave, how far the middle of that passage is to the left of the origin.
        CENTERLINE: f32,
        /// The share of the turn from the shortest way to the stream's that they take.
        STREAMING: f32,
        /// Whole turns: the angle that this comes to, which tells of a bend ahead.
        BEND: f32,
        /// From zero to one: how far they have given up their distance, to get through a bottleneck.
        PRESSING: f32,
        /// From zero to one: how much of the ground that they are ready to lose has been lost to pushes.
        FIRMNESS: f32,
        /// From zero to one: how far they have turned sideways, to get past someone who cannot make room.
        SQUEEZING: f32,
        /// It is one on a stair, and runs out beyond it. Until then, others make way for them.
        PRECEDENCE: f32,
        /// It is one in a single-file passage, and runs out after it. Until then they claim the way ahead.
        HOLD: f32,
        /// m: the way that they have made in such a passage, and their credit for waiting at it.
        RANK: f32,
        /// m: the highest rank that bears on them. It is negative if that is against them, and they give way.
        CLAIM: f32,
        /// While they give way: the route of whoever began that claim.
        CLAIMANT: u32,
        /// One from the first pass over contacts to the second, if the first has moved them.
        WAS_PUSHED: u32,
    }
}

/// Takes everyone to their predicted positions, but for the second pass over contacts.
pub(crate) fn step(sweeps: &mut Sweeps, spec: &CrowdSpec, walk: &Walk) {
    sweeps
        .run(walk.ranges.sight, &Stride::new(walk, Calibration::of(spec.pedestrian.preset), spec.radii()[1]));
    sweeps.run(walk.ranges.contact, &Yielding::new(spec, walk));
}
