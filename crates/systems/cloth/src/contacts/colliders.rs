//! Cloth against colliders: two contact planes for each vertex, and a contact for each edge and face that needs one.
//!
//! Searching a mesh is slow. So within a step, each of them keeps what it has found until it has traveled the search's slack.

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
        let kept = Surroundings {
            barriers: [
                Barrier { gap: gaps.x, ..first.load(output) },
                Barrier { gap: gaps.y, ..second.load(output) },
            ],
            gap: known_gap,
            sides: vertex.get(MESH_SIDES),
            is_trapped: Mask::splat(false),
        };
        let is_due = known_gap.lt(-0.5 * FAR) | output.get(RANGE).lt(travel);
        let found = when(
            is_due,
            kept,
            #[inline(always)]
            || {
                world.surroundings(
                    &search,
                    Vertex { position, velocity, span, known_gap, sides: kept.sides },
                    is_due,
                )
            },
        );
        let (is_free, mut expected) = (constants.get(WEIGHT).gt(0.0), velocity * duration);
        for (plane, barrier @ Barrier { normal, gap, velocity, .. }) in
            Plane::BOTH.into_iter().zip(found.barriers)
        {
            let gap = is_free.select(gap.abs().gt(ROUNDING).keep(gap), Float::splat(FAR));
            plane.store(output, Barrier { gap, ..barrier });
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

        let zero = Float::splat(0.0);
        let none =
            Barrier { normal: Vec3::zero(), gap: Float::splat(FAR), velocity: Vec3::zero(), friction: zero };
        let (has, contact, level) = when(
            is_near,
            (Mask::splat(false), FeatureContact { barrier: none, shares: [zero; 2] }, zero),
            #[inline(always)]
            || {
                let Vec3 { x, y, .. } = own.get(Self::SHARES);
                let kept = FeatureContact { barrier: Self::WALL.load(own), shares: [x, y] };
                let contact = when(
                    is_due,
                    kept,
                    #[inline(always)]
                    || {
                        let is_torn = if N == 2 {
                            let [one, other] = own.get(BETWEEN);
                            triangles[0].at(one).get(IS_TORN) & triangles[0].at(other).get(IS_TORN)
                        } else {
                            own.get(IS_TORN)
                        };
                        self.search(ids, [vertices, solver], kept, is_due & is_torn.is(0))
                    },
                );
                when(
                    is_near & contact.barrier.gap.lt(0.5 * FAR),
                    (Mask::splat(false), contact, contact.barrier.gap),
                    #[inline(always)]
                    || self.follow(ids, [vertices, solver], contact, is_due, travel),
                )
            },
        );
        let FeatureContact {
            barrier: barrier @ Barrier { normal, gap, velocity, friction },
            shares: [second, third],
        } = contact;
        Self::WALL.store_where(is_near, own, Barrier { gap: level, ..barrier });
        own.set_where(is_due, Self::SHARES, Vec3::new(second, third, zero));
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

    /// The nearest wall of each `active` feature, or the one that it has `kept` with its level if that is as good.
    #[inline(always)]
    fn search<L: Lane>(
        &self,
        ids: [Word<L>; 3],
        [vertices, solver]: [&impl RandomAccess<L>; 2],
        kept: FeatureContact<L>,
        active: Mask<L>,
    ) -> FeatureContact<L> {
        let Obstacles { world, search, center, .. } = self.obstacles;
        let mut feature =
            Feature { positions: [Vec3::zero(); N], moves: [Vec3::zero(); N], gap: Float::splat(FAR) };
        let (mut gaps, mut farthest, mut longest) = ([feature.gap; N], Float::splat(0.0), Float::splat(0.0));
        for corner in 0..N {
            let input = solver.at(ids[corner]);
            feature.positions[corner] = vertices.at(ids[corner]).get(POSITION) + Vec3::param(center);
            (feature.moves[corner], gaps[corner]) = (input.get(EXPECTED_MOVE), input.get(SOLID_GAP));
            feature.gap = feature.gap.min(gaps[corner]);
            farthest = farthest.max(feature.moves[corner].length_squared());
        }
        for corner in 0..if N == 2 { 1 } else { N } {
            longest = longest
                .max((feature.positions[corner] - feature.positions[(corner + 1) % N]).length_squared());
        }
        // A gap changes no faster than the distance along the cloth, which gives a lower bound for the whole feature.
        let least = if N == 2 {
            (gaps[0] + gaps[1] - longest.sqrt()) * 0.5
        } else {
            feature.gap - longest.sqrt() * SPAN
        };
        let reach = world.travel(&search, farthest.sqrt()) * SAFETY + Float::param(search.slack);
        let mut contact =
            world.feature_contact(&search, feature, active & feature.gap.gt(-0.5 * FAR) & least.lt(reach));
        let is_still = contact.barrier.velocity.length_squared().le(0.0);
        contact.barrier.gap =
            contact.barrier.gap + is_still.keep(Float::param(SAG * search.clearance.solids));

        let (mut height, [second, third], old, new) =
            (Float::splat(0.0), kept.shares, kept.barrier, contact.barrier);
        for (position, share) in feature.positions.into_iter().zip([1.0 - second - third, second, third]) {
            height = height + (position - Vec3::param(center)).dot(old.normal) * share;
        }
        let gap = height - old.gap;
        let is_alike = is_still & old.normal.dot(new.normal).gt(ALIKE) & (gap - new.gap).abs().lt(HYSTERESIS);
        is_alike
            .select(FeatureContact { barrier: Barrier { normal: old.normal, gap, ..new }, ..kept }, contact)
    }

    /// Takes a wall that `is_new`, or one that was kept with its level. It returns whether the passes need it, the wall with
    /// its gap, and its next level.
    #[inline(always)]
    fn follow<L: Lane>(
        &self,
        ids: [Word<L>; 3],
        [vertices, solver]: [&impl RandomAccess<L>; 2],
        contact: FeatureContact<L>,
        is_new: Mask<L>,
        travel: Float<L>,
    ) -> (Mask<L>, FeatureContact<L>, Float<L>) {
        let (FeatureContact { barrier, shares: [second, third] }, plane, zero) =
            (contact, Plane::BOTH[0], Float::splat(0.0));
        let (mut is_parallel, [mut height, mut own_gap, mut weight]) = (Mask::splat(true), [zero; 3]);
        for (id, share) in ids.into_iter().zip([1.0 - second - third, second, third]).take(N) {
            let input = solver.at(id);
            is_parallel = is_parallel & input.get(plane.normal()).dot(barrier.normal).gt(PARALLEL);
            height = height + vertices.at(id).get(POSITION).dot(barrier.normal) * share;
            (own_gap, weight) =
                (own_gap + input.get(plane.gap()) * share, weight + input.get(OWN_WEIGHT) * share);
        }
        let gap = is_new.select(barrier.gap, height - barrier.gap);
        let level = height - gap
            + barrier.velocity.dot(barrier.normal) * Float::param(self.obstacles.search.duration);
        let is_redundant = is_parallel & own_gap.lt(gap + super::TOUCHING);
        let is_needed = weight.gt(0.0) & gap.lt(travel * SAFETY + MARGIN) & !is_redundant;
        (is_needed, FeatureContact { barrier: Barrier { gap, ..barrier }, ..contact }, level)
    }
}
