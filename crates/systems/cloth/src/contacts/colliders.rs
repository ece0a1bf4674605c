//! Cloth against colliders: two contact planes for each vertex, and a contact for each edge and face that needs one.

use teem_compute::MapKernel;
use teem_compute::columns::{RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word, when};
use teem_world::World;
use teem_world::colliders::proximity::{Barrier, FEATURE_MARGIN, Feature, FeatureContact, Search, Vertex};

use super::{Contact, Finder};
use crate::solver::{EXPECTED_MOVE, NEW_MESH_SIDES, OWN_WEIGHT, Plane, REACH, SOLID_GAP};
use crate::state::{BETWEEN, CORNERS, EDGE_CLEAR, ENDS, FACE_CLEAR, IS_TORN, LONGEST_EDGE, MESH_SIDES, POSITION, VELOCITY, WEIGHT};

/// A gap within this many meters of zero is rounding, and counts as none. A vertex that hopped over it would slip.
const ROUNDING: f32 = 1e-5;

/// The gap of a vertex that meets no plane, in meters. Its negative is the `SOLID_GAP` of one that is trapped.
const FAR: f32 = 1e18;

/// No point of a triangle is farther from all its corners than this share of its longest side, with some to spare.
const SPAN: f32 = 0.6;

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

/// Finds each vertex's contact planes, and what its edges and faces need to know. The inputs are the vertices and their
/// constants.
pub(crate) struct FindPlanes<'a>(pub Obstacles<'a>);

impl MapKernel for FindPlanes<'_> {
    const GRAIN: usize = 256;

    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], output: &mut impl Write<L>) {
        let [vertex, constants] = inputs else { unreachable!() };
        let Obstacles { world, search, center, stretch, is_first } = self.0;
        let (velocity, span) = (vertex.get(VELOCITY), constants.get(LONGEST_EDGE) * Float::param(SPAN * stretch));
        let position = vertex.get(POSITION) + Vec3::param(center);
        let travel = world.feature_travel(&search, velocity.length() * Float::param(search.duration))
            .max(output.get(REACH).abs() - FEATURE_MARGIN);
        let known_gap = Mask::param(is_first).select(Float::splat(-FAR), output.get(SOLID_GAP) - travel);
        let found = world.surroundings(&search, Vertex { position, velocity, span, known_gap, sides: vertex.get(MESH_SIDES) });
        let (is_free, duration) = (constants.get(WEIGHT).gt(0.0), Float::param(search.duration));
        let mut expected = velocity * duration;
        for (plane, Barrier { normal, gap, velocity, friction }) in Plane::BOTH.into_iter().zip(found.barriers) {
            let gap = is_free.select(gap.abs().gt(ROUNDING).keep(gap), Float::splat(FAR));
            output.set(plane.normal(), normal);
            output.set(plane.gap(), gap);
            output.set(plane.velocity(), velocity);
            output.set(plane.friction(), friction);
            expected = expected - normal * ((expected - velocity * duration).dot(normal) + gap.max(0.0)).min(0.0);
        }
        let reach = world.feature_travel(&search, expected.length()) + FEATURE_MARGIN;
        output.set(EXPECTED_MOVE, expected);
        output.set(SOLID_GAP, found.is_trapped.select(Float::splat(-FAR), found.gap));
        output.set(REACH, found.gap.lt(span + reach).select(reach, -reach));
        output.set(NEW_MESH_SIDES, found.sides);
    }
}

/// Finds the contacts of the edges if `N` is 2, or of the faces if it is 3. The inputs are the vertices, the solver's
/// input and, for the edges, the triangles.
pub(crate) struct FindFeatureContacts<'a, const N: usize> {
    pub obstacles: Obstacles<'a>,
    pub first_key: u32,
}

impl<const N: usize> Finder for FindFeatureContacts<'_, N> {
    const GRAIN: usize = 512;

    #[inline(always)]
    fn find<L: Lane>(&self, index: Word<L>, own: &mut impl Write<L>, inputs: &[impl RandomAccess<L>], mut found: impl FnMut(Mask<L>, Contact<L>)) {
        let [vertices, solver, triangles @ ..] = inputs else { unreachable!() };
        let ids = if N == 2 {
            let [from, to] = own.get(ENDS);
            [from, to, from]
        } else {
            own.get(CORNERS)
        };
        let (mut is_near, mut reach) = (Mask::splat(false), Float::splat(0.0));
        for id in &ids[..N] {
            let own = solver.at(*id).get(REACH);
            (is_near, reach) = (is_near | own.gt(0.0), reach.max(own.abs()));
        }
        let column = if N == 2 { EDGE_CLEAR } else { FACE_CLEAR };
        let clear = Mask::param(!self.obstacles.is_first).keep(own.get(column));
        let is_near = is_near & clear.lt(reach);
        let zero = Float::splat(0.0);
        let none = Barrier { normal: Vec3::zero(), gap: zero, velocity: Vec3::zero(), friction: zero };
        let (has, FeatureContact { barrier, shares: [second, third], clear }) = when(
            is_near,
            (Mask::splat(false), FeatureContact { barrier: none, shares: [zero; 2], clear }),
            #[inline(always)]
            || {
                let is_torn = if N == 2 {
                    let [one, other] = own.get(BETWEEN);
                    triangles[0].at(one).get(IS_TORN) & triangles[0].at(other).get(IS_TORN)
                } else {
                    own.get(IS_TORN)
                };
                self.contact(ids, [vertices, solver], is_near & is_torn.is(0))
            },
        );
        own.set(column, clear - (reach - FEATURE_MARGIN));
        let Barrier { normal, gap, velocity, friction } = barrier;
        let shares = Vec3::new(1.0 - second - third, second, third);
        let key = index + Word::param(self.first_key);
        found(has, Contact { key, vertices: ids, shares, normal, velocity, gap, friction, grip: zero });
    }
}

impl<const N: usize> FindFeatureContacts<'_, N> {
    /// Which of the `active` features have a contact, and that contact.
    #[inline(always)]
    fn contact<L: Lane>(
        &self,
        ids: [Word<L>; 3],
        [vertices, solver]: [&impl RandomAccess<L>; 2],
        active: Mask<L>,
    ) -> (Mask<L>, FeatureContact<L>) {
        let Obstacles { world, search, center, .. } = self.obstacles;
        let mut feature = Feature { positions: [Vec3::zero(); N], moves: [Vec3::zero(); N], gap: Float::splat(FAR) };
        let (mut gaps, mut farthest) = ([feature.gap; N], Float::splat(0.0));
        for corner in 0..N {
            let input = solver.at(ids[corner]);
            feature.positions[corner] = vertices.at(ids[corner]).get(POSITION) + Vec3::param(center);
            (feature.moves[corner], gaps[corner]) = (input.get(EXPECTED_MOVE), input.get(SOLID_GAP));
            feature.gap = feature.gap.min(gaps[corner]);
            farthest = farthest.max(feature.moves[corner].length_squared());
        }
        // A gap changes no faster than the distance along the cloth, which gives a lower bound for the whole feature.
        let mut longest = Float::splat(0.0);
        for corner in 0..if N == 2 { 1 } else { N } {
            longest = longest.max((feature.positions[corner] - feature.positions[(corner + 1) % N]).length_squared());
        }
        let least = if N == 2 { (gaps[0] + gaps[1] - longest.sqrt()) * 0.5 } else { feature.gap - longest.sqrt() * SPAN };
        let active = active & feature.gap.gt(-0.5 * FAR) & least.lt(world.feature_travel(&search, farthest.sqrt()) + FEATURE_MARGIN);
        let contact = world.feature_contact(&search, feature, active);
        let has = active & contact.barrier.gap.lt(0.5 * FAR);
        let is_needed = when(
            has,
            has,
            #[inline(always)]
            || {
                let ([second, third], plane) = (contact.shares, Plane::BOTH[0]);
                let (mut is_parallel, mut gap, mut weight) = (has, Float::splat(0.0), Float::splat(0.0));
                for (id, share) in ids.into_iter().zip([1.0 - second - third, second, third]).take(N) {
                    let input = solver.at(id);
                    is_parallel = is_parallel & input.get(plane.normal()).dot(contact.barrier.normal).gt(PARALLEL);
                    (gap, weight) = (gap + input.get(plane.gap()) * share, weight + input.get(OWN_WEIGHT) * share);
                }
                weight.gt(0.0) & !(is_parallel & gap.lt(contact.barrier.gap + super::TOUCHING))
            },
        );
        (is_needed, FeatureContact { clear: active.select(contact.clear, least), ..contact })
    }
}
