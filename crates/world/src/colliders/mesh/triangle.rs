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

#[derive(Clone, Copy)]
pub(super) struct Triangle<L: Lane> {
    pub corners: [Vec3<L>; 3],
    /// The unit normal, or zero if the triangle is too thin to have a face.
    pub normal: Vec3<L>,
}

impl<L: Lane> Triangle<L> {
    /// The nearest surface from either side, and whether the nearest point is within the face.
    pub fn nearest(self, point: Vec3<L>) -> (Nearest<L>, Mask<L>) {
        let [a, b, c] = self.corners;
        let edges = [(point - a, b - a), (point - b, c - b), (point - c, a - c)];
        let [ab, bc, ca] = edges.map(|(offset, edge)| edge.cross(offset).dot(self.normal).ge(0.0));
        let is_face = ab & bc & ca & self.normal.length_squared().gt(0.0);
        let height = (point - a).dot(self.normal);
        let face =
            Nearest { distance: height.abs(), normal: height.lt(0.0).select(-self.normal, self.normal) };
        let nearest = when(!is_face, face, || {
            let [ab, bc, ca] = edges.map(|(offset, edge)| {
                offset - edge * (offset.dot(edge) / edge.length_squared().max(1e-24)).clamp(0.0, 1.0)
            });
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
}
