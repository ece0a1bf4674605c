//! `d = |p| - radius`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Mask, Vec3, when};
use teem_core::{Reflect, params};

use super::{AnalyticShape, BoundingBox, Convex, Primitive};
use crate::colliders::sweep::SKIN;
use crate::colliders::{Hit, Nearest, Path};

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

    /// The nearer root of a quadratic. Its discriminant comes from the closest approach, which keeps its digits on a
    /// path from afar (Haines and others, "Precision Improvements for Ray/Sphere Intersection", 2019).
    #[inline(always)]
    fn exact_sweep<L: Lane>(&self, path: Path<L>, active: Mask<L>) -> Option<Hit<L>> {
        let Path { offset, velocity, radius, duration } = path;
        let (reach, distance) = (Float::param(self.radius) + radius, offset.length());
        let (gap, closing) = (distance - reach, -offset.dot(velocity));
        let discriminant =
            reach * reach * velocity.length_squared() - offset.cross(velocity).length_squared();
        let root = gap * (distance + reach) / (closing + discriminant.max(0.0).sqrt()).max(1e-20);
        let touches_now = gap.le(SKIN);
        let time = (!touches_now).keep(root);
        let found = active & closing.gt(0.0) & (touches_now | discriminant.gt(0.0) & time.lt(duration));
        let normal = when(
            found,
            Vec3::zero(),
            #[inline(always)]
            || self.nearest(offset + velocity * time).normal,
        );
        Some(Hit { found, time, normal, buried: active & gap.lt(-SKIN) })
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
