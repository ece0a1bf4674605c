//! Points that ride on a mesh, as a collar does on the shoulders.

use glam::{Mat3, Vec3};
use teem_compute::lane::{self, Float, Routine, Scalar};
use teem_geometry::Pose;

use super::features::VertexQuery;
use super::{Mesh, Moment, Triangle};
use crate::colliders::proximity::Side;

/// A point's place relative to the nearest triangle of a mesh that deforms.
#[derive(Clone, Copy)]
pub struct SkinAnchor {
    vertices: [u32; 3],
    /// The barycentric coordinates of the nearest point.
    shares: Vec3,
    /// The offset from there along the skin's [`frame`](Self::frame), in meters.
    offset: Vec3,
}

impl SkinAnchor {
    /// Its bits, for a checkpoint.
    pub fn to_words(self) -> [[u32; 3]; 3] {
        let [shares, offset] = [self.shares, self.offset].map(|vector| vector.to_array().map(f32::to_bits));
        [self.vertices, shares, offset]
    }

    /// The anchor with those bits.
    pub fn from_words([vertices, shares, offset]: [[u32; 3]; 3]) -> Self {
        let [shares, offset] = [shares, offset].map(|bits| Vec3::from(bits.map(f32::from_bits)));
        Self { vertices, shares, offset }
    }

    /// The nearest point, and axes that turn with the skin there. They follow the model's own normals, which vary
    /// smoothly, so that anchors on neighboring triangles keep together.
    fn frame(&self, pose: &Pose) -> (Vec3, Mat3) {
        let at_corners = |values: &[Vec3]| {
            let [a, b, c] =
                self.vertices.map(|vertex| values.get(vertex as usize).copied().unwrap_or_default());
            Mat3::from_cols(a, b, c)
        };
        let corners = at_corners(&pose.positions);
        let normal = (at_corners(&pose.normals) * self.shares).normalize_or(Vec3::Z);
        let side = (corners.y_axis - corners.x_axis).reject_from_normalized(normal);
        let tangent = side.normalize_or(normal.any_orthonormal_vector());
        (corners * self.shares, Mat3::from_cols(tangent, normal.cross(tangent), normal))
    }
}

impl Mesh {
    /// The shortest move that leaves the point at `offset` outside the closed pieces, and `clearance` meters from the
    /// nearest triangle.
    pub fn way_out(&self, offset: Vec3, clearance: f32) -> Vec3 {
        let Vec3 { x, y, z } = self.axes.transpose() * offset;
        let query = VertexQuery(self.search(Moment { time_left: 0.0, duration: 0.0, is_solid: true }));
        let inputs =
            [x, y, z, clearance, 0.0, 0.0, 0.0, 1.0, Side::INSIDE as f32].map(Float::<Scalar>::splat);
        let found = query.run(inputs).map(f32::from);
        self.axes * Vec3::from_slice(&found[1..]) * (clearance - found[0]).max(0.0)
    }

    /// Ties points, given along its own axes, to its pose at the end of the step. A mesh that does not deform gives `None`.
    pub fn anchors(&self, points: &[Vec3]) -> Option<Vec<SkinAnchor>> {
        let (model, (_, pose)) = (self.model.as_ref()?, self.posed.pose.as_ref()?);
        let corners = |vertices: [u32; 3]| vertices.map(|vertex| pose.positions[vertex as usize]);
        let triangles = Vec::from_iter(model.triangles.iter().map(|vertices| {
            (
                *vertices,
                teem_geometry::Bounds::of(corners(*vertices)),
                Triangle::<Scalar>::new(corners(*vertices).map(lane::Vec3::splat)),
            )
        }));
        let anchor = |point: &Vec3| {
            let (mut least, mut anchor) =
                (f32::MAX, SkinAnchor { vertices: [0; 3], shares: Vec3::X, offset: Vec3::ZERO });
            for (vertices, bounds, triangle) in &triangles {
                if point.distance_squared(point.clamp(bounds.min, bounds.max)) < least * least {
                    let (nearest, _) = triangle.nearest(lane::Vec3::splat(*point));
                    let shares =
                        triangle.barycentric(lane::Vec3::splat(*point) - nearest.normal * nearest.distance);
                    let shares = Vec3::from(<[f32; 3]>::from(shares));
                    if f32::from(nearest.distance) < least && shares != Vec3::ZERO {
                        (least, anchor) =
                            (nearest.distance.into(), SkinAnchor { vertices: *vertices, shares, ..anchor });
                    }
                }
            }
            let (base, axes) = anchor.frame(pose);
            SkinAnchor { offset: axes.transpose() * (*point - base), ..anchor }
        };
        Some(points.iter().map(anchor).collect())
    }

    /// Where an anchor is at the end of the step, along its own axes.
    pub fn follow(&self, anchor: &SkinAnchor) -> Option<Vec3> {
        let (base, axes) = anchor.frame(&self.posed.pose.as_ref()?.1);
        Some(base + axes * anchor.offset)
    }
}
