//! A cylinder with flat ends, as an example of all that a shape needs. It is not in the list of shapes, so scenes
//! cannot use it and only tests compile it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Basis, Float, Lane, Vec3};
use teem_core::Reflect;

use super::{AnalyticShape, BoundingBox, Convex};
use crate::colliders::Nearest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Spec {
    /// From its axis to its side.
    #[schemars(extend("unit" = "m", "exclusiveMinimum" = 0))]
    pub radius: f32,
    /// Between its ends.
    #[schemars(extend("unit" = "m", "exclusiveMinimum" = 0))]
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
        Some(BoundingBox { size: [width, width, self.length], rotation: self.rotation })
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
        let (axes, zero) = (Basis::param(&self.axes), Float::splat(0.0));
        let local = axes.to_local(offset);
        let (radial, from_axis) = Vec3 { z: zero, ..local }.direction_or(Vec3::splat(glam::Vec3::X));
        let axial = Vec3::new(zero, zero, local.z.sign());
        let beyond_side = from_axis - Float::param(self.radius);
        let beyond_end = local.z.abs() - Float::param(self.half_length);
        // From inside, the way out is through the nearer of the side and the end.
        let face = beyond_side.gt(beyond_end).select(radial, axial);
        let (normal, outside) =
            (radial * beyond_side.max(0.0) + axial * beyond_end.max(0.0)).direction_or(face);
        Nearest { distance: outside + beyond_side.max(beyond_end).min(0.0), normal: axes.to_world(normal) }
    }

    fn axes(&self) -> glam::Mat3 {
        self.axes
    }
}
