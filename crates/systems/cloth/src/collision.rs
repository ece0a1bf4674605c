//! Cloth against colliders.
//!
//! Once a step, each vertex gets the two nearest surfaces as contact planes, which every substep keeps it off. After
//! the step, a vertex that may have gone through anything else is swept along its path.

use teem_compute::MapKernel;
use teem_compute::columns::{Column, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Routine, Vec3, Word, per_element, when};
use teem_world::colliders::Clearance;
use teem_world::{Body, World};

use crate::state::{POSITION, VELOCITY, WEIGHT};

/// The speed at which a vertex that is found inside something leaves it, in m/s.
pub(crate) const EXIT_SPEED: f32 = 0.3;

/// A vertex's radius in the sweep, as a share of its least clearance.
const SWEEP_RADIUS: f32 = 0.25;

teem_compute::columns! {
    /// A vertex's two contact planes, each a `ContactPlane`, and its distance from the colliders.
    pub(crate) CONTACT_PLANES {
        /// The nearer plane.
        FIRST: [u32; 8],
        /// The farther plane.
        SECOND: [u32; 8],
        /// How far the vertex can go without touching any collider, in meters.
        FREE_DISTANCE: f32,
    }
}

/// The columns of one contact plane, given by the offset of the first.
#[derive(Clone, Copy)]
struct ContactPlane(usize);

impl ContactPlane {
    const BOTH: [Self; 2] = [Self(FIRST.offset()), Self(SECOND.offset())];

    /// The unit normal out of the collider, or zero if there is none.
    const fn normal(self) -> Column<[f32; 3]> {
        Column::at(self.0)
    }

    /// The least that a position may have along the normal as the step begins, in meters.
    const fn level(self) -> Column<f32> {
        Column::at(self.0 + 3)
    }

    /// The velocity of the collider's surface, in m/s.
    const fn velocity(self) -> Column<[f32; 3]> {
        Column::at(self.0 + 4)
    }

    const fn friction(self) -> Column<f32> {
        Column::at(self.0 + 7)
    }
}

/// The colliders, as a cloth meets them.
#[derive(Clone, Copy)]
pub(crate) struct Obstacles<'a> {
    pub world: &'a World,
    /// The cloth's `position` from the scene's origin, in meters.
    pub center: glam::Vec3,
    pub clearance: Clearance,
    /// The length of the step, in seconds.
    pub dt: f32,
}

/// Finds each vertex's contact planes. The input is the vertices.
pub(crate) struct FindContactPlanes<'a>(pub Obstacles<'a>);

impl MapKernel for FindContactPlanes<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], planes: &mut impl Write<L>) {
        let [vertex] = inputs else { unreachable!() };
        let (Obstacles { world, center, clearance, .. }, position) = (self.0, vertex.get(POSITION));
        let (barriers, free_distance) =
            world.barriers(position + Vec3::param(center), vertex.get(VELOCITY), clearance);
        for (plane, barrier) in ContactPlane::BOTH.into_iter().zip(barriers) {
            planes.set(plane.normal(), barrier.normal);
            planes.set(plane.level(), barrier.normal.dot(position) - barrier.gap);
            planes.set(plane.velocity(), barrier.velocity);
            planes.set(plane.friction(), barrier.friction);
        }
        planes.set(FREE_DISTANCE, free_distance);
    }
}

/// Moves a vertex at `position` out of its contact planes. It has `moved` so far in the `substep` that ends `elapsed`
/// seconds into the step.
#[inline(always)]
pub(crate) fn project_contacts<L: Lane>(
    planes: &impl Read<L>,
    (mut position, mut moved): (Vec3<L>, Vec3<L>),
    substep: Float<L>,
    elapsed: Float<L>,
) -> Vec3<L> {
    for plane in ContactPlane::BOTH {
        let (normal, velocity) = (planes.get(plane.normal()), planes.get(plane.velocity()));
        let depth = planes.get(plane.level()) + normal.dot(velocity) * elapsed - normal.dot(position);
        let change = when(
            depth.gt(0.0),
            Vec3::zero(),
            #[inline(always)]
            || contact(normal, depth, moved - velocity * substep, substep, planes.get(plane.friction())),
        );
        (position, moved) = (position + change, moved + change);
    }
    position
}

/// The shift that undoes an overlap of `depth` after a relative `motion`, with Coulomb's friction.
#[inline(always)]
pub(crate) fn contact<L: Lane>(
    normal: Vec3<L>,
    depth: Float<L>,
    motion: Vec3<L>,
    substep: Float<L>,
    friction: Float<L>,
) -> Vec3<L> {
    let outward = motion.dot(normal);
    let push = depth.min((substep * EXIT_SPEED - outward).max(0.0));
    normal * push - (motion - normal * outward).capped(friction * push)
}

/// Continuous collision for the vertices that have gone beyond their `FREE_DISTANCE`. The inputs are the motion as the
/// step began, and the contact planes.
pub(crate) struct SweepVertices<'a>(pub Obstacles<'a>);

impl SweepVertices<'_> {
    #[inline(always)]
    fn sweep_radius(&self) -> f32 {
        SWEEP_RADIUS * self.0.clearance.flat.min(self.0.clearance.curved)
    }
}

impl MapKernel for SweepVertices<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], vertex: &mut impl Write<L>) {
        let [before, planes] = inputs else { unreachable!() };
        let (from, center, rate) =
            (before.get(POSITION), Vec3::param(self.0.center), Float::param(1.0 / self.0.dt));
        let path = vertex.get(POSITION) - from;
        let is_suspect = vertex.get(WEIGHT).gt(0.0)
            & (path.length() + Float::param(self.sweep_radius())).gt(planes.get(FREE_DISTANCE));
        let (start, velocity) = (from + center, path * rate);
        let [touched, x, y, z] =
            per_element(self, is_suspect, [start.x, start.y, start.z, velocity.x, velocity.y, velocity.z]);
        let end = Vec3::new(x, y, z) - center;
        vertex.set_where(touched.gt(0.0), POSITION, end);
        vertex.set_where(touched.gt(0.0), VELOCITY, (end - from).capped(path.length()) * rate);
    }
}

impl Routine<6, 4> for SweepVertices<'_> {
    /// Takes a start and a velocity. Returns 1 if the vertex touches a collider and else 0, and then its end position.
    fn run<L: Lane>(&self, [x, y, z, vx, vy, vz]: [Float<L>; 6]) -> [Float<L>; 4] {
        let body = Body {
            position: Vec3::new(x, y, z),
            velocity: Vec3::new(vx, vy, vz),
            gain: Vec3::zero(),
            acceleration: Vec3::zero(),
            radius: Float::param(self.sweep_radius()),
            step: Float::param(self.0.dt),
        };
        let journey = self.0.world.move_and_collide(body, Mask::splat(true));
        [journey.touched.keep(Float::splat(1.0)), journey.position.x, journey.position.y, journey.position.z]
    }
}
