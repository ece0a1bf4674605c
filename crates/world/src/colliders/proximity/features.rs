//! The wall near an edge or a face, where a collider comes closer to it than to its vertices.

use teem_compute::lane::{Aabb, Float, Lane, Mask, Vec3, repeat, when};

use super::{Barrier, Proximity, SAFETY, Search};
use crate::World;
use crate::colliders::mesh::Triangle;
use crate::colliders::{FAR_AWAY, Nearest, Shape};

/// The halvings of an edge that find its nearest point.
const BISECTIONS: u32 = 8;

/// An edge that leaves a surface at up to this slope may soon lie on it. It gets a wall where the surface bends away, or
/// it would fall in and be pushed out over and over.
const NEARLY_TANGENT: f32 = 0.3;

/// That is where the slope has changed by this much.
const BEND: f32 = 0.01;

/// A convex solid's farthest point in a direction is found as its nearest to a point this many meters that way, thrice.
const FAR: f32 = 2.0;

/// An edge, with two vertices, or a face, with three.
#[derive(Clone, Copy)]
pub struct Feature<L: Lane, F, const N: usize> {
    /// Gives the vertices' positions, in meters. A GPU reads them anew each time, as it has no registers to hold them in.
    pub positions: F,
    /// How far each is expected to move while the wall holds, in meters.
    pub moves: [Vec3<L>; N],
    /// The least [`Surroundings::gap`](super::Surroundings::gap) of its vertices, in meters.
    pub gap: Float<L>,
}

teem_compute::lanes! {
    /// A wall for one point of an edge or a face.
    pub struct FeatureContact<L> {
        /// The wall.
        pub barrier: Barrier<L>,
        /// The point, as the shares of the second and the third vertex.
        pub shares: [Float<L>; 2],
    }
}

impl World {
    /// How far a point that moves by `distance` within a search's duration can move relative to any collider, in meters.
    #[inline(always)]
    pub fn travel<L: Lane>(&self, search: &Search, distance: Float<L>) -> Float<L> {
        distance + Float::param(self.broad_phase.greatest_speed * search.duration)
    }

    /// Hands `keep` ever nearer walls that an `active` feature may reach, each with a mask of those that have it. It returns
    /// which have any.
    #[inline(always)]
    pub fn feature_contact<L: Lane, const N: usize>(
        &self,
        search: &Search,
        Feature { positions, moves, gap }: Feature<L, impl Fn() -> [Vec3<L>; N], N>,
        active: Mask<L>,
        keep: impl Fn(Mask<L>, FeatureContact<L>),
    ) -> Mask<L> {
        let (mut farthest, mut uneven) = (moves[0].length_squared(), Float::splat(0.0));
        for other in &moves[1..] {
            farthest = farthest.max(other.length_squared());
            uneven = uneven.max((*other - moves[0]).length_squared());
        }
        let (farthest, beyond, tilt) = (farthest.sqrt(), gap.max(0.0) + uneven.sqrt(), moves[1] - moves[0]);
        let least_gap = self.fold_near(
            active,
            Float::splat(FAR_AWAY),
            #[inline(always)]
            |_| {
                let (corners, clearance) =
                    (positions(), search.clearance.solids.max(search.clearance.surfaces));
                let survey = self.travel(search, farthest) * SAFETY + Float::param(search.slack + clearance);
                Aabb::swept(
                    corners[0].min(corners[1]).min(corners[N - 1]),
                    corners[0].max(corners[1]).max(corners[N - 1]),
                    survey,
                )
            },
            #[inline(always)]
            |least_gap, (index, collider), is_near| {
                if matches!(collider.shape, Shape::Plane(_) | Shape::ElementSolids(_)) {
                    return least_gap;
                }
                let (mut offsets, mut carried) = ([Vec3::zero(); 3], Float::splat(0.0));
                for (offset, position) in offsets.iter_mut().zip(positions()) {
                    let (own, velocity) = search.locate(collider, position);
                    (*offset, carried) = (own, carried.max(velocity.length_squared()));
                }
                let radius = Float::param(search.clearance_from(collider));
                let travel = (carried.sqrt() + Float::param(collider.deformation_speed()))
                    * Float::param(search.duration);
                let reach = farthest * SAFETY + travel + radius + Float::param(search.slack);
                let near = match &collider.shape {
                    Shape::Mesh(mesh) => {
                        // What is clearly farther than a vertex is no nearest point, and would trip a cloth that slides.
                        let (limit, moment) =
                            (reach.min(beyond + radius * 1.25 + travel), search.moment((index, collider)));
                        match N {
                            2 => mesh.near_edge(moment, [offsets[0], offsets[1]], limit, is_near),
                            _ => mesh.near_face(moment, offsets, limit, is_near),
                        }
                    }
                    shape if N == 2 => near_edge(shape, [offsets[0], offsets[1]], tilt, is_near),
                    shape => near_face(shape, offsets, is_near),
                };
                let has_normal = near.normal.length_squared().gt(0.5);
                let is_nearer =
                    is_near & has_normal & near.distance.lt(reach) & (near.distance - radius).lt(least_gap);
                when(
                    is_nearer,
                    least_gap,
                    #[inline(always)]
                    || {
                        let (corners, [second, third]) = (positions(), near.shares);
                        let point =
                            corners[0].lerp(corners[1], second) + (corners[N - 1] - corners[0]) * third;
                        let barrier =
                            search.barrier(collider, near, search.locate(collider, point).1, is_nearer);
                        keep(is_nearer, FeatureContact { barrier, shares: near.shares });
                        barrier.gap
                    },
                )
            },
        );
        least_gap.lt(FAR_AWAY)
    }
}

/// Where an edge is nearest to a convex shape, if that is between its ends.
///
/// There the normal is square to the edge. The edge's direction is taken after its second end has moved by `tilt`, so that
/// one which is about to tip over a corner finds that corner.
#[inline(always)]
fn near_edge<L: Lane>(shape: &Shape, [a, b]: [Vec3<L>; 2], tilt: Vec3<L>, active: Mask<L>) -> Proximity<L> {
    let (along, _) = (b - a + tilt).direction_or(Vec3::zero());
    let (start, end) = (shape.nearest(a), shape.nearest(b));
    let (least, most) = (start.normal.dot(along) + BEND, end.normal.dot(along) - BEND);
    let dips = active & least.lt(most.min(NEARLY_TANGENT)) & most.gt(-NEARLY_TANGENT);
    let slope = Float::splat(0.0).clamp(least, most);
    when(
        dips,
        Proximity::none(),
        #[inline(always)]
        || {
            let ([(before, falling), (after, rising)], _) = repeat(
                BISECTIONS,
                dips,
                [(Float::splat(0.0), start), (Float::splat(1.0), end)],
                #[inline(always)]
                |_, [low, high]| {
                    let share = (low.0 + high.0) * 0.5;
                    let middle = (share, shape.nearest(a.lerp(b, share)));
                    (middle.1.normal.dot(along).lt(slope).select([middle, high], [low, middle]), dips)
                },
            );
            // Inside a box the normal jumps, so the two sides' are blended to one that is square to the edge.
            let (down, up) = (slope - falling.normal.dot(along), rising.normal.dot(along) - slope);
            let blend = down / (down + up).max(1e-20);
            Proximity {
                distance: falling.distance + (rising.distance - falling.distance) * blend,
                normal: falling.normal.lerp(rising.normal, blend).direction_or(Vec3::zero()).0,
                shares: [before + (after - before) * blend, Float::splat(0.0)],
                ..Proximity::none()
            }
        },
    )
}

/// Where a face is nearest to a convex shape, if that is within it: over the shape's farthest point along its normal.
#[inline(always)]
fn near_face<L: Lane>(shape: &Shape, corners @ [a, b, c]: [Vec3<L>; 3], active: Mask<L>) -> Proximity<L> {
    let (face, center) = (Triangle::new(corners), (a + b + c) * Float::splat(1.0 / 3.0));
    let nearest = shape.nearest(center);
    let normal = face.normal * face.normal.dot(nearest.normal).sign();
    let (tip, _) = repeat(
        3,
        active,
        center - nearest.normal * nearest.distance,
        #[inline(always)]
        |_, tip| {
            let far = tip + normal * Float::splat(FAR);
            let Nearest { distance, normal } = shape.nearest(far);
            (far - normal * distance, active)
        },
    );
    let shares = face.barycentric(tip);
    let near = Proximity {
        distance: (a - tip).dot(normal),
        normal,
        shares: [shares.y, shares.z],
        ..Proximity::none()
    };
    (-shares).max_element().lt(0.0).select(near, Proximity::none())
}
