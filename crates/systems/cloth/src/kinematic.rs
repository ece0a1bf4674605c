//! Kinematic vertices: those that a pin, a clamp or the user's grab holds during a step, and how they move.

use teem_compute::MapKernel;
use teem_compute::columns::{RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Table, Vec3, Word, when, when_set};

use crate::state::{FREE_WEIGHT, POSITION, REST, VELOCITY, WEIGHT};
use crate::tethers::{CLAMPED, FREE, HOLDER, project_tethers};

/// The greatest speed of a grabbed vertex, in m/s.
const GRAB_SPEED: f32 = 4.0;

/// The share of the way to its goal that a grabbed vertex goes in one step.
const GRAB_SHARE: f32 = 0.4;

/// The user's grab of a vertex.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grab {
    pub slot: u32,
    /// The position that the vertex is pulled to, in meters.
    pub position: glam::Vec3,
    /// Vertices that lie within this many meters of it at rest move with it.
    pub radius: f32,
    /// Whether it may pull the cloth beyond its tethers.
    pub tears: bool,
}

/// Gives held vertices their velocity and a weight of zero, and the others their free weight.
///
/// The inputs are the vertices' constants, the attachments, the motion as the step begins, and the tethers.
pub(crate) struct DriveHeldVertices {
    /// For each clamp, the four columns of the transform from rest to the end of the step.
    pub poses: Table,
    pub grab: Option<Grab>,
    /// The length of the step, in seconds.
    pub dt: f32,
}

impl MapKernel for DriveHeldVertices {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], vertex: &mut impl Write<L>) {
        let [constants, attachments, before, tethers] = inputs else { unreachable!() };
        let (holder, rest, rate) =
            (attachments.get(HOLDER), constants.get(REST), Float::param(1.0 / self.dt));
        let carried = when(
            !holder.lt(CLAMPED),
            Vec3::zero(),
            #[inline(always)]
            || {
                let mut place = Vec3::zero();
                for (column, share) in (0..).zip([rest.x, rest.y, rest.z, Float::splat(1.0)]) {
                    let (first, poses) = ((holder - CLAMPED) * 12 + 3 * column, &self.poses);
                    let axis = Vec3::new(
                        Float::gather(poses, first),
                        Float::gather(poses, first + 1),
                        Float::gather(poses, first + 2),
                    );
                    place = place + axis * share;
                }
                (place - vertex.get(POSITION)) * rate
            },
        );
        let grab = self.grab.unwrap_or_default();
        let (is_grabbed, free) = when_set(
            self.grab.is_some(),
            (Mask::splat(false), vertex.get(VELOCITY)),
            #[inline(always)]
            || {
                let (slot, wanted) = (Word::param(grab.slot), Vec3::param(grab.position));
                let mut within_reach = wanted;
                for _ in 0..8 {
                    within_reach = project_tethers(within_reach, &tethers.at(slot));
                }
                let goal = Mask::param(grab.tears).select(wanted, within_reach);
                let velocity = (goal - before.at(slot).get(POSITION)) * (rate * GRAB_SHARE);
                let is_grabbed = (rest - constants.at(slot).get(REST)).length().le(Float::param(grab.radius))
                    & attachments.at(slot).get(HOLDER).is(FREE);
                (
                    is_grabbed,
                    is_grabbed.select(velocity.capped(Float::splat(GRAB_SPEED)), vertex.get(VELOCITY)),
                )
            },
        );
        vertex.set(VELOCITY, holder.is(FREE).select(free, carried));
        vertex.set(WEIGHT, (holder.is(FREE) & !is_grabbed).keep(constants.get(FREE_WEIGHT)));
    }
}

/// Copies each vertex's position and velocity.
pub(crate) struct CopyMotion;

impl MapKernel for CopyMotion {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], copy: &mut impl Write<L>) {
        let [vertex] = inputs else { unreachable!() };
        copy.set(POSITION, vertex.get(POSITION));
        copy.set(VELOCITY, vertex.get(VELOCITY));
    }
}
