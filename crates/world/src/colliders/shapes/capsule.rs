//! A ball around the nearest point of a segment along the capsule's own z axis.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Vec3};
use teem_core::Reflect;

use super::sphere::ball;
use super::{AnalyticShape, BoundingBox, Convex, Primitive};
use crate::colliders::Nearest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Spec {
    /// Of the cylinder and its ends.
    #[schemars(extend("unit" = "m", "exclusiveMinimum" = 0))]
    pub radius: f32,
    /// Between the centers of its ends.
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub length: f32,
    /// About x, then y, then z.
    #[serde(default)]
    #[schemars(extend("unit" = "degrees"))]
    pub rotation: [f32; 3],
}

impl AnalyticShape for Spec {
    type Solid = Solid;

    fn prepare(&self) -> Solid {
        Solid { radius: self.radius, half_length: self.length / 2.0, axes: self.axes() }
    }

    fn rotation(&self) -> [f32; 3] {
        self.rotation
    }

    fn bounding_box(&self) -> Option<BoundingBox> {
        let width = 2.0 * self.radius;
        Some(BoundingBox { size: [width, width, width + self.length], rotation: self.rotation })
    }

    fn primitive(&self) -> Option<Primitive> {
        Some(Primitive::Capsule { radius: self.radius, length: self.length })
    }
}

#[derive(Clone, PartialEq)]
pub struct Solid {
    radius: f32,
    half_length: f32,
    axes: glam::Mat3,
}

impl Convex for Solid {
    #[inline(always)]
    fn nearest<L: Lane>(&self, offset: Vec3<L>) -> Nearest<L> {
        let (along, reach) = (Vec3::param(self.axes.z_axis), Float::param(self.half_length));
        let from_axis = offset - along * offset.dot(along).clamp(-reach, reach);
        ball(from_axis, self.radius, Vec3::param(self.axes.x_axis))
    }

    fn axes(&self) -> glam::Mat3 {
        self.axes
    }
}
