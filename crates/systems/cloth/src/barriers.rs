//! Cloth against colliders.
//!
//! Once a step, each vertex gets the two nearest surfaces as flat walls, which every substep keeps it off. After
//! the step, a vertex that may have gone through anything else is swept along its path.

use teem_compute::MapKernel;
use teem_compute::columns::{Column, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Routine, Vec3, Word, alone, when};
use teem_world::colliders::Clearance;
use teem_world::{Body, World};

use crate::state::{POSITION, VELOCITY, WEIGHT};

/// m/s: the speed at which a vertex that is found inside something leaves it.
pub(crate) const EXIT_SPEED: f32 = 0.3;

/// The share of its least clearance that a vertex keeps in that sweep.
const CORE: f32 = 0.25;

teem_compute::columns! {
    /// Two walls, each a `Wall`, and what else a vertex knows of the colliders.
    pub(crate) WALLS {
        /// The nearer.
        FIRST: [u32; 8],
        /// The other.
        SECOND: [u32; 8],
        /// m: how far it can go without touching any.
        ROOM: f32,
    }
}

/// The columns of one wall, from the first on.
#[derive(Clone, Copy)]
struct Wall(usize);

impl Wall {
    const BOTH: [Self; 2] = [Self(FIRST.offset()), Self(SECOND.offset())];

    /// Out of the collider, or zero.
    const fn normal(self) -> Column<[f32; 3]> {
        Column::at(self.0)
    }

    /// m: the least that a position may have along the normal, as the step begins.
    const fn level(self) -> Column<f32> {
        Column::at(self.0 + 3)
    }

    /// m/s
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
    /// m: the cloth's `position`, from the scene's origin.
    pub center: glam::Vec3,
    pub clearance: Clearance,
    /// s
    pub dt: f32,
}

/// Puts the walls up. The input is the vertices.
pub(crate) struct Fence<'a>(pub Obstacles<'a>);

impl MapKernel for Fence<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], walls: &mut impl Write<L>) {
        let (Obstacles { world, center, clearance, .. }, position) = (self.0, inputs[0].get(POSITION));
        let (barriers, room) =
            world.barriers(position + Vec3::param(center), inputs[0].get(VELOCITY), clearance);
        for (wall, barrier) in Wall::BOTH.into_iter().zip(barriers) {
            walls.set(wall.normal(), barrier.normal);
            walls.set(wall.level(), barrier.normal.dot(position) - barrier.gap);
            walls.set(wall.velocity(), barrier.velocity);
            walls.set(wall.friction(), barrier.friction);
        }
        walls.set(ROOM, room);
    }
}

/// Where a vertex is that would be at `position`, having `moved` there in the `substep` that ends at `elapsed`.
#[inline(always)]
pub(crate) fn kept_out<L: Lane>(
    walls: &impl Read<L>,
    (mut position, mut moved): (Vec3<L>, Vec3<L>),
    substep: Float<L>,
    elapsed: Float<L>,
) -> Vec3<L> {
    for wall in Wall::BOTH {
        let (normal, velocity) = (walls.get(wall.normal()), walls.get(wall.velocity()));
        let depth = walls.get(wall.level()) + normal.dot(velocity) * elapsed - normal.dot(position);
        let change = when(
            depth.gt(0.0),
            Vec3::zero(),
            #[inline(always)]
            || contact(normal, depth, moved - velocity * substep, substep, walls.get(wall.friction())),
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

/// Sweeps the vertices that have outrun their room. The inputs are the motion as the step began, and the walls.
pub(crate) struct Guard<'a>(pub Obstacles<'a>);

impl Guard<'_> {
    #[inline(always)]
    fn core(&self) -> f32 {
        CORE * self.0.clearance.flat.min(self.0.clearance.curved)
    }
}

impl MapKernel for Guard<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], vertex: &mut impl Write<L>) {
        let (from, center, rate) =
            (inputs[0].get(POSITION), Vec3::param(self.0.center), Float::param(1.0 / self.0.dt));
        let path = vertex.get(POSITION) - from;
        let is_suspect =
            vertex.get(WEIGHT).gt(0.0) & (path.length() + Float::param(self.core())).gt(inputs[1].get(ROOM));
        let (start, velocity) = (from + center, path * rate);
        let [touched, x, y, z] =
            alone(self, is_suspect, [start.x, start.y, start.z, velocity.x, velocity.y, velocity.z]);
        let end = Vec3::new(x, y, z) - center;
        vertex.set_where(touched.gt(0.0), POSITION, end);
        vertex.set_where(touched.gt(0.0), VELOCITY, (end - from).capped(path.length()) * rate);
    }
}

impl Routine<6, 4> for Guard<'_> {
    fn run<L: Lane>(&self, [x, y, z, vx, vy, vz]: [Float<L>; 6]) -> [Float<L>; 4] {
        let body = Body {
            position: Vec3::new(x, y, z),
            velocity: Vec3::new(vx, vy, vz),
            gain: Vec3::zero(),
            acceleration: Vec3::zero(),
            radius: Float::param(self.core()),
            step: Float::param(self.0.dt),
        };
        let journey = self.0.world.travel(body, Mask::splat(true));
        [journey.touched.keep(Float::splat(1.0)), journey.position.x, journey.position.y, journey.position.z]
    }
}
