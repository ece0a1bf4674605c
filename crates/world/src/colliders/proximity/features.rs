//! The wall near an edge or a face, where a collider comes closer to it than to its vertices.

use teem_compute::lane::{Aabb, Float, Lane, Mask, Vec3, repeat, when};

use super::{Barrier, Proximity, SAFETY, Search};
use crate::World;
use crate::colliders::mesh::Triangle;
use crate::colliders::{Nearest, Shape};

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
pub struct Feature<L: Lane, const N: usize> {
    /// The vertices' positions, in meters.
    pub positions: [Vec3<L>; N],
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

    /// Finds the nearest wall of each `active` feature, if that may reach one.
    #[inline(always)]
    pub fn feature_contact<L: Lane, const N: usize>(
        &self,
        search: &Search,
        feature: Feature<L, N>,
        active: Mask<L>,
    ) -> FeatureContact<L> {
        let Feature { positions, moves, gap } = feature;
        let (mut low, mut high, mut farthest, mut uneven) =
            (positions[0], positions[0], moves[0].length_squared(), Float::splat(0.0));
        for index in 1..N {
            (low, high) = (low.min(positions[index]), high.max(positions[index]));
            farthest = farthest.max(moves[index].length_squared());
            uneven = uneven.max((moves[index] - moves[0]).length_squared());
        }
        let (farthest, uneven, tilt) = (farthest.sqrt(), uneven.sqrt(), moves[1] - moves[0]);
        let survey = self.travel(search, farthest) * SAFETY
            + Float::param(search.slack + search.clearance.solids.max(search.clearance.surfaces));
        self.fold_near(
            active,
            FeatureContact { barrier: Barrier::none(), shares: [Float::splat(0.0); 2] },
            #[inline(always)]
            |_| Aabb::swept(low, high, survey),
            #[inline(always)]
            |best, (index, collider), is_near| {
                if matches!(collider.shape, Shape::Plane(_) | Shape::ElementSolids(_)) {
                    return best;
                }
                let (mut offsets, mut carried) = ([Vec3::zero(); 3], Float::splat(0.0));
                for corner in 0..N {
                    let (offset, velocity) = search.locate(collider, positions[corner]);
                    (offsets[corner], carried) = (offset, carried.max(velocity.length_squared()));
                }
                let radius = Float::param(search.clearance_from(collider));
                let travel = (carried.sqrt() + Float::param(collider.deformation_speed()))
                    * Float::param(search.duration);
                let reach = farthest * SAFETY + travel + radius + Float::param(search.slack);
                let near = match &collider.shape {
                    Shape::Mesh(mesh) => {
                        // What is clearly farther than a vertex is no nearest point, and would trip a cloth that slides.
                        let limit = reach.min(gap.max(0.0) + radius * 1.25 + uneven + travel);
                        let moment = search.moment((index, collider));
                        match N {
                            2 => mesh.near_edge(moment, [offsets[0], offsets[1]], limit, is_near),
                            _ => mesh.near_face(moment, offsets, limit, is_near),
                        }
                    }
                    shape if N == 2 => near_edge(shape, [offsets[0], offsets[1]], tilt, is_near),
                    shape => near_face(shape, offsets, is_near),
                };
                when(
                    is_near & near.distance.lt(reach) & (near.distance - radius).lt(best.barrier.gap),
                    best,
                    #[inline(always)]
                    || {
                        let (start, [second, third]) = (positions[0], near.shares);
                        let point =
                            start + (positions[1] - start) * second + (positions[N - 1] - start) * third;
                        let (_, carried) = search.locate(collider, point);
                        FeatureContact {
                            barrier: search.barrier(collider, near, carried, is_near),
                            shares: near.shares,
                        }
                    },
                )
            },
        )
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
