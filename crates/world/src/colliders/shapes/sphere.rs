//! `d = |p| - radius`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Vec3};
use teem_core::{Reflect, params};

use super::{AnalyticShape, BoundingBox, Convex, Primitive};
use crate::colliders::Nearest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Spec {
    /// From its center to its surface.
    #[schemars(extend("unit" = "m", "exclusiveMinimum" = 0))]
    pub radius: f32,
    /// About x, then y, then z. As it changes, the surface carries things along.
    #[serde(default)]
    #[schemars(extend("unit" = "degrees"))]
    pub rotation: [f32; 3],
}

impl AnalyticShape for Spec {
    type Solid = Solid;

    fn prepare(&self) -> Solid {
        Solid { radius: self.radius, axes: self.axes() }
    }

    fn rotation(&self) -> [f32; 3] {
        self.rotation
    }

    fn bounding_box(&self) -> Option<BoundingBox> {
        // A ball fills the same space however it is turned.
        Some(BoundingBox { size: [2.0 * self.radius; 3], rotation: [0.0; 3] })
    }

    fn primitive(&self) -> Option<Primitive> {
        Some(Primitive::Sphere { radius: self.radius })
    }
}

#[derive(Clone, PartialEq)]
pub struct Solid {
    radius: f32,
    axes: glam::Mat3,
}

impl Convex for Solid {
    #[inline(always)]
    fn nearest<L: Lane>(&self, offset: Vec3<L>) -> Nearest<L> {
        ball(offset, self.radius, Vec3::splat(params::up()))
    }

    fn axes(&self) -> glam::Mat3 {
        self.axes
    }
}

/// The surface of a ball that is nearest to `offset` from its center.
#[inline(always)]
pub fn ball<L: Lane>(offset: Vec3<L>, radius: f32, normal_at_center: Vec3<L>) -> Nearest<L> {
    let (normal, length) = offset.direction_or(normal_at_center);
    Nearest { distance: length - Float::param(radius), normal }
}
