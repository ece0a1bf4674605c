//! A collider of triangles, which may be open and have no inside.
//!
//! Both sides of a triangle are solid. It is given a slight thickness, well above what an `f32` rounds
//! away, so that even a point stays on its own side.

mod bvh;
mod library;
mod queries;
mod triangle;

use std::sync::Arc;

use teem_compute::lane::{Basis, Float, Lane, Mask, Vec3, per_element};

use super::{Hit, Nearest, Path};
use bvh::Bvh;
pub use library::Meshes;
use queries::{NearestQuery, SweepQuery};

/// The least distance that a triangle reaches to either side, in meters.
const MIN_THICKNESS: f32 = 1e-4;
/// The least thickness as a share of the largest coordinate: 64 units in its last place.
const RELATIVE_THICKNESS: f32 = 64.0 * f32::EPSILON;

/// A mesh in its place. Offsets are from the collider's center, along the world's axes.
#[derive(Clone)]
pub(super) struct Mesh {
    hierarchy: Arc<Bvh>,
    pub axes: glam::Mat3,
    /// The offset to the middle of a box, along the same axes, that holds it.
    pub middle: glam::Vec3,
    /// Half the size of that box.
    pub half_size: glam::Vec3,
    /// How far each triangle reaches to either side, in meters.
    thickness: f32,
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.axes == other.axes && Arc::ptr_eq(&self.hierarchy, &other.hierarchy)
    }
}

impl Mesh {
    pub fn new(hierarchy: Arc<Bvh>, axes: glam::Mat3, center: glam::Vec3) -> Self {
        let bounds = hierarchy.bounds;
        let reach = (bounds.min.abs().max(bounds.max.abs()) + center.abs()).max_element();
        let thickness = MIN_THICKNESS.max(reach * RELATIVE_THICKNESS);
        let (middle, half_size) = (axes * bounds.center(), bounds.size() / 2.0 + 2.0 * thickness);
        Self { hierarchy, axes, middle, half_size, thickness }
    }

    /// The nearest surface. The distance is negative only within the thickness.
    #[inline(always)]
    pub fn nearest<L: Lane>(&self, offset: Vec3<L>, active: Mask<L>) -> Nearest<L> {
        let axes = Basis::param(&self.axes);
        let point = axes.to_local(offset);
        let [distance, x, y, z] =
            per_element(&NearestQuery(&self.hierarchy), active, [point.x, point.y, point.z]);
        Nearest {
            distance: distance - Float::param(self.thickness),
            normal: self.to_world(Vec3::new(x, y, z)),
        }
    }

    #[inline(always)]
    pub fn sweep<L: Lane>(&self, path: Path<L>, active: Mask<L>) -> Hit<L> {
        let axes = Basis::param(&self.axes);
        let local =
            Path { offset: axes.to_local(path.offset), velocity: axes.to_local(path.velocity), ..path };
        let walk = SweepQuery { hierarchy: &self.hierarchy, thickness: self.thickness };
        let hit = Hit::from_numbers(per_element(&walk, active, local.to_numbers()));
        Hit { normal: self.to_world(hit.normal), ..hit }
    }

    /// It reads the axes anew, so that a GPU need not hold them in registers through a walk.
    #[inline(always)]
    fn to_world<L: Lane>(&self, local: Vec3<L>) -> Vec3<L> {
        Basis::param(&self.axes).to_world(local)
    }

    /// The share of a push that cannot take a ball's center through any triangle, even if the ball is
    /// wider than the gap that it is in.
    #[inline(always)]
    pub fn safe_share<L: Lane>(&self, offset: Vec3<L>, push: Vec3<L>, active: Mask<L>) -> Float<L> {
        let (nearest, thickness) = (self.nearest(offset, active), Float::param(self.thickness));
        let away = (nearest.distance + thickness).max(thickness * 0.25);
        let room = push.dot(nearest.normal).ge(0.0).select(away, nearest.distance.max(0.0));
        room * 0.5 / push.length().max(1e-12)
    }
}
