//! Cloth against colliders: two contact planes for each vertex, and a contact for each edge and face that needs one.
//!
//! Searching a mesh is slow. So within a step, each of them keeps what it has found until it has traveled the search's slack.

use std::cell::RefCell;

use teem_compute::MapKernel;
use teem_compute::columns::{Column, RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word, when};
use teem_world::World;
use teem_world::colliders::proximity::{
    Barrier, Feature, FeatureContact, SAFETY, Search, Surroundings, Vertex,
};

use super::{Contact, Finder};
use crate::solver::{EXPECTED_MOVE, GAPS, NEW_MESH_SIDES, OWN_WEIGHT, Plane, RANGE, SOLID_GAP, TRAVEL};
use crate::state::{
    BETWEEN, CORNERS, EDGE_SEARCH, ENDS, FACE_SEARCH, IS_TORN, LONGEST_EDGE, MESH_SIDES, POSITION,
    SEARCH_WORDS, VELOCITY, WEIGHT,
};

/// A gap within this many meters of zero is rounding, and counts as none. A vertex that hopped over it would slip.
/// A gap counts in full from three times this on, and in part between, since a jump or a steep rise magnifies rounding.
const ROUNDING: f32 = 1e-5;

/// The gap of a vertex that meets no plane, in meters. Its negative is the `SOLID_GAP` of one that is trapped.
const FAR: f32 = 1e18;

/// No point of a triangle is farther from all its corners than this share of its longest side, with some to spare.
const SPAN: f32 = 0.6;

/// An edge or a face gets a contact if it is expected to come within this many meters of a wall.
const MARGIN: f32 = 0.002;

/// Edges and faces may come closer to a still collider than the vertices, by this share of the clearance. On a gentle curve
/// the vertices then bear the cloth alone.
const SAG: f32 = 0.5;

/// An edge rolls on a curve, and a contact that followed it late would set it rocking. So a contact on a still collider stays
/// until another's gap differs by this many meters, or the cosine between their normals is below the second figure.
const HYSTERESIS: f32 = 3e-4;
const ALIKE: f32 = 0.98;

/// A vertex's plane does the work of a feature's contact if the cosine between their normals is above this.
const PARALLEL: f32 = 0.9999;

/// The colliders, as a cloth meets them in one interval.
#[derive(Clone, Copy)]
pub(crate) struct Obstacles<'a> {
    pub world: &'a World,
    pub search: Search<'a>,
    /// The cloth's `position` from the scene's origin, in meters.
    pub center: glam::Vec3,
    /// How many times its length at rest an edge is taken to be at most.
    pub stretch: f32,
    /// Whether this is the first interval of its step, so that nothing is known from an earlier one.
    pub is_first: bool,
}

/// Finds each vertex's contact planes, and what its edges and faces need to know. The inputs are the vertices, their
/// constants and the solver's work.
pub(crate) struct FindPlanes<'a>(pub Obstacles<'a>);

impl MapKernel for FindPlanes<'_> {
    const GRAIN: usize = 256;

    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], output: &mut impl Write<L>) {
        let [vertex, constants, work] = inputs else { unreachable!() };
        let Obstacles { world, search, center, stretch, is_first } = self.0;
        let (velocity, span) =
            (vertex.get(VELOCITY), constants.get(LONGEST_EDGE) * Float::param(SPAN * stretch));
        let (position, duration) =
            (vertex.get(POSITION) + Vec3::param(center), Float::param(search.duration));
        let travel = world.travel(&search, velocity.length() * duration);

        let ([first, second], gaps) = (Plane::BOTH, work.get(GAPS));
        let known_gap = Mask::param(is_first)
            .select(Float::splat(-FAR), output.get(SOLID_GAP) - output.get(TRAVEL).abs().max(travel));
        let kept =
            Surroundings { gap: known_gap, sides: vertex.get(MESH_SIDES), is_trapped: Mask::splat(false) };
        let is_due = known_gap.lt(-0.5 * FAR) | output.get(RANGE).lt(travel);
        for (plane, gap) in [(first, gaps.x), (second, gaps.y)] {
            plane.store_where(is_due, output, no_wall());
            output.set(plane.gap(), is_due.select(Float::splat(FAR), gap));
        }
        let row = RefCell::new(output);
        let found = when(
            is_due,
            kept,
            #[inline(always)]
            || {
                world.surroundings(
                    &search,
                    Vertex { position, velocity, span, known_gap, sides: kept.sides },
                    is_due,
                    #[inline(always)]
                    |has, wall| keep_nearest_two(*row.borrow_mut(), has, wall),
                )
            },
        );
        let (output, is_free, mut expected) =
            (row.into_inner(), constants.get(WEIGHT).gt(0.0), velocity * duration);
        for plane in Plane::BOTH {
            let Barrier { normal, gap, velocity, .. } = plane.load(output);
            let counted = ((gap.abs() - ROUNDING) * 1.5).max(0.0);
            let gap = is_free.select(gap.min(counted).max(-counted), Float::splat(FAR));
            output.set(plane.gap(), gap);
            expected =
                expected - normal * ((expected - velocity * duration).dot(normal) + gap.max(0.0)).min(0.0);
        }
        let travel = world.travel(&search, expected.length()).max(1e-9);
        let is_near = found.gap.lt(span + travel * SAFETY + Float::param(search.slack));
        output.set(EXPECTED_MOVE, expected);
        output.set(SOLID_GAP, found.is_trapped.select(Float::splat(-FAR), found.gap));
        output.set(TRAVEL, is_near.select(travel, -travel));
        output.set(RANGE, is_due.select(Float::param(search.slack), output.get(RANGE)) - travel);
        output.set(NEW_MESH_SIDES, found.sides);
    }
}

#[inline(always)]
fn no_wall<L: Lane>() -> Barrier<L> {
    Barrier {
        normal: Vec3::zero(),
        gap: Float::splat(FAR),
        velocity: Vec3::zero(),
        friction: Float::splat(0.0),
    }
}

/// Sorts a wall in among the planes of the vertices that have it. Every write is masked, so it may be called in a block.
#[inline(always)]
fn keep_nearest_two<L: Lane>(row: &mut impl Write<L>, has: Mask<L>, wall: Barrier<L>) {
    let [first, second] = Plane::BOTH;
    let (counts, is_nearest) =
        (has & wall.gap.lt(row.get(second.gap())), has & wall.gap.lt(row.get(first.gap())));
    let farther = is_nearest.select(first.load(row), wall);
    second.store_where(counts, row, farther);
    first.store_where(is_nearest, row, wall);
}

/// What a later step reads of a feature's search, if that has found a wall: all but its range.
pub(crate) fn lasting_part(mut words: [u32; SEARCH_WORDS]) -> Option<[u32; SEARCH_WORDS]> {
    words[0] = 0;
    words[WALL_WORD..][..3].iter().any(|bits| f32::from_bits(*bits) != 0.0).then_some(words)
}

/// The first word of the wall within a feature's search.
const WALL_WORD: usize = 3;

/// Finds the contacts of the edges if `N` is 2, or of the faces if it is 3. The inputs are the vertices, the solver's
/// input and, for the edges, the triangles.
pub(crate) struct FindFeatureContacts<'a, const N: usize> {
    pub obstacles: Obstacles<'a>,
    pub first_key: u32,
}

impl<const N: usize> Finder for FindFeatureContacts<'_, N> {
    const GRAIN: usize = 512;

    #[inline(always)]
    fn find<L: Lane>(
        &self,
        index: Word<L>,
        own: &mut impl Write<L>,
        inputs: &[impl RandomAccess<L>],
        mut found: impl FnMut(Mask<L>, Contact<L>),
    ) {
        let [vertices, solver, triangles @ ..] = inputs else { unreachable!() };
        let Obstacles { search, is_first, .. } = self.obstacles;
        let ids = if N == 2 {
            let [from, to] = own.get(ENDS);
            [from, to, from]
        } else {
            own.get(CORNERS)
        };
        let (mut is_near, mut travel) = (Mask::splat(false), Float::splat(0.0));
        for id in &ids[..N] {
            let own = solver.at(*id).get(TRAVEL);
            (is_near, travel) = (is_near | own.gt(0.0), travel.max(own.abs()));
        }
        let range = Mask::param(!is_first).keep(own.get(Self::RANGE));
        let is_due = is_near & range.lt(travel);
        own.set(Self::RANGE, is_due.select(Float::param(search.slack), is_near.keep(range)) - travel);

        let row = RefCell::new(own);
        let has_found = when(
            is_due,
            Mask::splat(false),
            #[inline(always)]
            || {
                let is_torn = if N == 2 {
                    let [one, other] = row.borrow().get(BETWEEN);
                    triangles[0].at(one).get(IS_TORN) & triangles[0].at(other).get(IS_TORN)
                } else {
                    row.borrow().get(IS_TORN)
                };
                self.search(ids, [vertices, solver], &row, is_due & is_torn.is(0))
            },
        );
        let (own, zero) = (row.into_inner(), Float::splat(0.0));
        Self::WALL.store_where(is_due & !has_found, own, no_wall());
        let has_wall = when(
            is_near,
            is_near,
            #[inline(always)]
            || own.get(Self::WALL.gap()).lt(0.5 * FAR),
        );
        let (has, contact, level) = when(
            has_wall,
            (has_wall, FeatureContact { barrier: no_wall(), shares: [zero; 2] }, zero),
            #[inline(always)]
            || self.follow(ids, [vertices, solver], Self::kept(own), travel),
        );
        own.set_where(has_wall, Self::WALL.gap(), level);
        let FeatureContact { barrier: Barrier { normal, gap, velocity, friction }, shares: [second, third] } =
            contact;
        let (key, shares) =
            (index + Word::param(self.first_key), Vec3::new(1.0 - second - third, second, third));
        found(has, Contact { key, vertices: ids, shares, normal, velocity, gap, friction, grip: zero });
    }
}

impl<const N: usize> FindFeatureContacts<'_, N> {
    const FIRST: usize = if N == 2 { EDGE_SEARCH.offset() } else { FACE_SEARCH.offset() };
    /// How much farther the feature can travel before it searches again, in meters.
    const RANGE: Column<f32> = Column::at(Self::FIRST);
    /// The point that it has found.
    const SHARES: Column<[f32; 2]> = Column::at(Self::FIRST + 1);
    /// That point's wall. In place of a gap it has its level along the normal, as the next interval begins.
    const WALL: Plane = Plane::at(Self::FIRST + WALL_WORD);

    /// The point and the wall that a feature has kept.
    #[inline(always)]
    fn kept<L: Lane>(row: &impl Read<L>) -> FeatureContact<L> {
        let Vec3 { x, y, .. } = row.get(Self::SHARES);
        FeatureContact { barrier: Self::WALL.load(row), shares: [x, y] }
    }

    /// Gives each `active` feature's row its nearest wall, and returns which have one.
    #[inline(always)]
    fn search<L: Lane>(
        &self,
        ids: [Word<L>; 3],
        [vertices, solver]: [&impl RandomAccess<L>; 2],
        row: &RefCell<&mut impl Write<L>>,
        active: Mask<L>,
    ) -> Mask<L> {
        let Obstacles { world, search, center, .. } = self.obstacles;
        let positions = Self::positions(ids, vertices, None);
        let (mut moves, mut gaps) = ([Vec3::zero(); N], [Float::splat(FAR); N]);
        let (mut gap, mut farthest, mut longest) = (Float::splat(FAR), Float::splat(0.0), Float::splat(0.0));
        for corner in 0..N {
            let input = solver.at(ids[corner]);
            (moves[corner], gaps[corner]) = (input.get(EXPECTED_MOVE), input.get(SOLID_GAP));
            (gap, farthest) = (gap.min(gaps[corner]), farthest.max(moves[corner].length_squared()));
            longest = longest.max((positions[corner] - positions[(corner + 1) % N]).length_squared());
        }
        // A gap changes no faster than the distance along the cloth, which gives a lower bound for the whole feature.
        let least =
            if N == 2 { (gaps[0] + gaps[1] - longest.sqrt()) * 0.5 } else { gap - longest.sqrt() * SPAN };
        let reach = world.travel(&search, farthest.sqrt()) * SAFETY + Float::param(search.slack);
        world.feature_contact(
            &search,
            Feature {
                positions: inlined(
                    #[inline(always)]
                    || {
                        let mut placed = Self::positions(ids, vertices, Some(positions));
                        placed.iter_mut().for_each(
                            #[inline(always)]
                            |position| *position = *position + Vec3::param(center),
                        );
                        placed
                    },
                ),
                moves,
                gap,
            },
            active & gap.gt(-0.5 * FAR) & least.lt(reach),
            #[inline(always)]
            |has, contact| {
                self.keep(*row.borrow_mut(), has, contact, Self::positions(ids, vertices, Some(positions)))
            },
        )
    }

    /// The vertices' positions. The CPU takes the `known` ones. A GPU reads them by ids that its compiler cannot recognize, so
    /// that it holds none in registers meanwhile.
    #[inline(always)]
    fn positions<L: Lane>(
        ids: [Word<L>; 3],
        vertices: &impl RandomAccess<L>,
        known: Option<[Vec3<L>; N]>,
    ) -> [Vec3<L>; N] {
        if let Some(known) = known.filter(|_| !L::IS_TRACER) {
            return known;
        }
        let mut positions = [Vec3::zero(); N];
        for (position, id) in positions.iter_mut().zip(ids) {
            *position = vertices.at(id | Word::param(0)).get(POSITION);
        }
        positions
    }

    /// Writes a wall that was found to the rows of those that have it, unless the one that is there is as good. Every write is
    /// masked, so it may be called in a block.
    #[inline(always)]
    fn keep<L: Lane>(
        &self,
        row: &mut impl Write<L>,
        has: Mask<L>,
        new: FeatureContact<L>,
        positions: [Vec3<L>; N],
    ) {
        let (old, is_still) = (Self::kept(row), new.barrier.velocity.length_squared().le(0.0));
        let gap = new.barrier.gap + is_still.keep(Float::param(SAG * self.obstacles.search.clearance.solids));
        let is_alike = is_still
            & old.barrier.normal.dot(new.barrier.normal).gt(ALIKE)
            & (height(positions, old) - old.barrier.gap - gap).abs().lt(HYSTERESIS);
        let (normal, level, [second, third]) = is_alike.select(
            (old.barrier.normal, old.barrier.gap, old.shares),
            (new.barrier.normal, height(positions, new) - gap, new.shares),
        );
        Self::WALL.store_where(has, row, Barrier { normal, gap: level, ..new.barrier });
        row.set_where(has, Self::SHARES, Vec3::new(second, third, Float::splat(0.0)));
    }

    /// Takes a wall that was kept. It returns whether the passes need it, the wall with its gap, and its next level.
    #[inline(always)]
    fn follow<L: Lane>(
        &self,
        ids: [Word<L>; 3],
        [vertices, solver]: [&impl RandomAccess<L>; 2],
        contact: FeatureContact<L>,
        travel: Float<L>,
    ) -> (Mask<L>, FeatureContact<L>, Float<L>) {
        let (FeatureContact { barrier, shares: [second, third] }, plane, zero) =
            (contact, Plane::BOTH[0], Float::splat(0.0));
        let (mut is_parallel, [mut own_gap, mut weight]) = (Mask::splat(true), [zero; 2]);
        for (id, share) in ids.into_iter().zip([1.0 - second - third, second, third]).take(N) {
            let input = solver.at(id);
            is_parallel = is_parallel & input.get(plane.normal()).dot(barrier.normal).gt(PARALLEL);
            (own_gap, weight) =
                (own_gap + input.get(plane.gap()) * share, weight + input.get(OWN_WEIGHT) * share);
        }
        let gap = height(Self::positions(ids, vertices, None), contact) - barrier.gap;
        let level =
            barrier.gap + barrier.velocity.dot(barrier.normal) * Float::param(self.obstacles.search.duration);
        let is_redundant = is_parallel & own_gap.lt(gap + super::TOUCHING);
        let is_needed = weight.gt(0.0) & gap.lt(travel * SAFETY + MARGIN) & !is_redundant;
        (is_needed, FeatureContact { barrier: Barrier { gap, ..barrier }, ..contact }, level)
    }
}

/// How far a contact's point lies along its normal, in meters.
#[inline(always)]
fn height<L: Lane, const N: usize>(positions: [Vec3<L>; N], contact: FeatureContact<L>) -> Float<L> {
    let [second, third] = contact.shares;
    (positions[0].lerp(positions[1], second) + (positions[N - 1] - positions[0]) * third)
        .dot(contact.barrier.normal)
}

/// Only an argument can be marked to be inlined, so a closure for a field passes through here.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}
