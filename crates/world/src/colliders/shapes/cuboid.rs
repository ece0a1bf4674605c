//! `d = |max(q, 0)| + min(max(qx, qy, qz), 0)`, where `q = |p| - size / 2` along the box's own axes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Basis, Lane, Vec3};
use teem_core::Reflect;

use super::{AnalyticShape, BoundingBox, Convex, Primitive};
use crate::colliders::Nearest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Spec {
    /// The full length of its sides.
    #[schemars(extend("unit" = "m", "exclusiveMinimum" = 0))]
    pub size: [f32; 3],
    /// About x, then y, then z.
    #[serde(default)]
    #[schemars(extend("unit" = "degrees"))]
    pub rotation: [f32; 3],
}

impl AnalyticShape for Spec {
    type Solid = Solid;

    fn prepare(&self) -> Solid {
        Solid { half_size: glam::Vec3::from(self.size) / 2.0, axes: self.axes() }
    }

    fn rotation(&self) -> [f32; 3] {
        self.rotation
    }

    fn bounding_box(&self) -> Option<BoundingBox> {
        Some(BoundingBox { size: self.size, rotation: self.rotation })
    }

    fn primitive(&self) -> Option<Primitive> {
        Some(Primitive::Box { size: self.size })
    }
}

#[derive(Clone, PartialEq)]
pub struct Solid {
    half_size: glam::Vec3,
    axes: glam::Mat3,
}

impl Convex for Solid {
    #[inline(always)]
    fn nearest<L: Lane>(&self, offset: Vec3<L>) -> Nearest<L> {
        turned_cuboid(offset, self.half_size, &self.axes)
    }

    fn axes(&self) -> glam::Mat3 {
        self.axes
    }
}

/// The surface of a box with these `axes` that is nearest to `offset` from its center.
#[inline(always)]
pub fn turned_cuboid<L: Lane>(offset: Vec3<L>, half_size: glam::Vec3, axes: &glam::Mat3) -> Nearest<L> {
    let axes = Basis::param(axes);
    let local = cuboid(axes.to_local(offset), Vec3::param(half_size));
    Nearest { normal: axes.to_world(local.normal), ..local }
}

#[inline(always)]
fn cuboid<L: Lane>(offset: Vec3<L>, half_size: Vec3<L>) -> Nearest<L> {
    // From inside, the way out is through the nearest face.
    let beyond = offset.abs() - half_size;
    let least_deep = beyond.max_element();
    let through_z = beyond.z.ge(least_deep);
    let through_y = beyond.y.ge(least_deep) & !through_z;
    let through_x = !(through_y | through_z);
    let face = Vec3::new(
        through_x.keep(offset.x.sign()),
        through_y.keep(offset.y.sign()),
        through_z.keep(offset.z.sign()),
    );
    let (normal, outside) = (offset - offset.clamp(-half_size, half_size)).direction_or(face);
    Nearest { distance: outside + least_deep.min(0.0), normal }
}
