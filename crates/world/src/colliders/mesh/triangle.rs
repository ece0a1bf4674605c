//! One triangle: its nearest point, and when a ball first touches it.

use teem_compute::lane::{Float, Lane, Mask, Vec3, repeat, when};
use teem_core::params::up;

use crate::colliders::{Hit, Nearest, Path};

/// The most advances toward one triangle. A ball that is still closing in after these is taken to touch.
const MAX_ADVANCES: u32 = 24;

// These are shares of the mesh's thickness.

/// A ball this close touches.
const SKIN: f32 = 0.125;
/// A ball this deep is buried, and will be pushed out.
const BURIED: f32 = 0.25;
/// Edges lie this much deeper than faces, which is deeper than any ball rests, so that a ball slides from
/// one face onto the next without tripping on the seam.
const SUNK_EDGE: f32 = 0.5;

/// A ball may be advanced this deep into a triangle that deforms, so that one that rests on it gets on.
const OVERSHOOT: f32 = 0.2;

#[derive(Clone, Copy)]
pub(in crate::colliders) struct Triangle<L: Lane> {
    pub corners: [Vec3<L>; 3],
    /// The unit normal, or zero if the triangle is too thin to have a face.
    pub normal: Vec3<L>,
}

impl<L: Lane> Triangle<L> {
    #[inline(always)]
    pub fn new(corners @ [a, b, c]: [Vec3<L>; 3]) -> Self {
        let (normal, double_area) = (b - a).cross(c - a).direction_or(Vec3::zero());
        let has_face = double_area.gt((b - a).length_squared().max((c - a).length_squared()) * 1e-5);
        Self { corners, normal: has_face.select(normal, Vec3::zero()) }
    }

    /// The barycentric coordinates of a point's projection onto its plane. They are all zero if it has no face.
    #[inline(always)]
    pub fn barycentric(self, point: Vec3<L>) -> Vec3<L> {
        let [a, b, c] = self.corners;
        let (a, b, c, normal) = (a - point, b - point, c - point, self.normal);
        let areas = Vec3::new(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal));
        areas * (1.0 / (areas.x + areas.y + areas.z).max(1e-24))
    }

    /// The value at a point of it, from those at its corners.
    pub fn interpolate(self, [a, b, c]: [Vec3<L>; 3], point: Vec3<L>) -> Vec3<L> {
        let shares = self.barycentric(point).clamp(Vec3::zero(), Vec3::splat([1.0; 3]));
        a + (b - a) * shares.y + (c - a) * shares.z
    }

    /// Whether the line through a point passes all its edges the same way round.
    #[inline(always)]
    pub fn meets_line(self, point: Vec3<L>, along: Vec3<L>) -> Mask<L> {
        let [a, b, c] = self.corners;
        let (a, b, c) = (a - point, b - point, c - point);
        let turns = Vec3::new(along.dot(a.cross(b)), along.dot(b.cross(c)), along.dot(c.cross(a)));
        turns.max_element().le(0.0) | (-turns).max_element().le(0.0)
    }

    /// How far a point lies in front of its plane, in meters.
    #[inline(always)]
    pub fn height(self, point: Vec3<L>) -> Float<L> {
        (point - self.corners[0]).dot(self.normal)
    }

    /// The nearest surface from either side, and whether the nearest point is within the face.
    #[inline]
    pub fn nearest(self, point: Vec3<L>) -> (Nearest<L>, Mask<L>) {
        let [a, b, c] = self.corners;
        let edges = [(point - a, b - a), (point - b, c - b), (point - c, a - c)];
        let is_within = |(offset, edge): (Vec3<L>, Vec3<L>)| edge.cross(offset).dot(self.normal).ge(0.0);
        let is_face = is_within(edges[0])
            & is_within(edges[1])
            & is_within(edges[2])
            & self.normal.length_squared().gt(0.0);
        let height = (point - a).dot(self.normal);
        let face =
            Nearest { distance: height.abs(), normal: height.lt(0.0).select(-self.normal, self.normal) };
        let nearest = when(!is_face, face, || {
            let from_edge = |(offset, edge): (Vec3<L>, Vec3<L>)| {
                offset - edge * (offset.dot(edge) / edge.length_squared().max(1e-24)).clamp(0.0, 1.0)
            };
            let (ab, bc, ca) = (from_edge(edges[0]), from_edge(edges[1]), from_edge(edges[2]));
            let shorter = |u: Vec3<L>, v: Vec3<L>| u.length_squared().le(v.length_squared()).select(u, v);
            let (on_the_edge, _) = self.normal.direction_or(Vec3::splat(up()));
            let (normal, distance) = shorter(shorter(ab, bc), ca).direction_or(on_the_edge);
            Nearest { distance, normal }
        });
        (nearest, is_face)
    }

    /// The first touch from `time` on, by conservative advancement as for any convex solid.
    pub fn sweep(self, path: Path<L>, time: Float<L>, thickness: Float<L>) -> Hit<L> {
        let (hit, unfinished) =
            repeat(MAX_ADVANCES, Mask::splat(true), Hit { time, ..Hit::none() }, |_, hit| {
                let (nearest, is_face) = self.nearest(path.offset + path.velocity * hit.time);
                let (gap, approach) = path.closing(nearest);
                let gap = gap - is_face.select(thickness, thickness * (1.0 - SUNK_EDGE));
                let (is_near, is_closing) = (gap.le(thickness * SKIN), approach.gt(0.0));
                let time = hit.time + gap.max(0.0) / approach.max(1e-20);
                let again = !is_near & is_closing & time.lt(path.duration);
                let buried = hit.buried | gap.lt(thickness * -BURIED);
                (
                    Hit {
                        found: is_near & is_closing,
                        time: again.select(time, hit.time),
                        normal: nearest.normal,
                        buried,
                    },
                    again,
                )
            });
        Hit { found: hit.found | unfinished, ..hit }
    }

    /// Like [`sweep`](Self::sweep), while its corners move on from where they are as the path starts.
    pub fn sweep_deforming(
        self,
        velocities: [Vec3<L>; 3],
        path: Path<L>,
        time: Float<L>,
        thickness: Float<L>,
    ) -> Hit<L> {
        // The ball stays at the origin, and the triangle has all the motion.
        let (corners, [u, v, w]) =
            (self.corners.map(|it| it - path.offset), velocities.map(|it| it - path.velocity));
        let (hit, unfinished) =
            repeat(MAX_ADVANCES, Mask::splat(true), Hit { time, ..Hit::none() }, |_, hit| {
                let [a, b, c] = [(0, u), (1, v), (2, w)].map(|(it, moves)| corners[it] + moves * hit.time);
                let now = Self::new([a, b, c]);
                let (Nearest { distance, normal }, is_face) = now.nearest(Vec3::zero());
                let gap = distance - path.radius - is_face.select(thickness, thickness * (1.0 - SUNK_EDGE));
                let approach = now.interpolate([u, v, w], -normal * distance).dot(normal);
                let room = (gap + thickness * OVERSHOOT).max(thickness * (BURIED - OVERSHOOT));

                // No point closes in faster than the fastest corner. Over the face, the gap also shrinks no faster
                // than by the approach and the turning of the plane, which allows longer advances along it.
                let by_corners = room / u.dot(normal).max(v.dot(normal)).max(w.dot(normal)).max(1e-20);
                let turning = ((v - u).cross(c - a) + (b - a).cross(w - u)).length()
                    / (b - a).cross(c - a).length().max(1e-20);
                let speed = u.length_squared().max(v.length_squared()).max(w.length_squared()).sqrt();
                let root = (approach * approach + turning * speed * room * 4.0).sqrt();
                let by_face = is_face.keep(room * 2.0 / (approach + root).max(1e-20));

                let (found, time) =
                    (gap.le(thickness * SKIN) & approach.gt(0.0), hit.time + by_corners.max(by_face));
                let again = !found & time.lt(path.duration);
                let buried = hit.buried | gap.lt(thickness * -BURIED);
                (Hit { found, time: again.select(time, hit.time), normal, buried }, again)
            });
        Hit { found: hit.found | unfinished, ..hit }
    }
}
