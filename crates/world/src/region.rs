//! A part of space with a soft edge.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Basis, Float, Lane, Vec3};
use teem_core::Origin;
use teem_core::Reflect;
use teem_core::params::{self, Point};

/// A part of space with a soft edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[schemars(extend("defaultVariant" = "sphere"))]
pub struct RegionSpec {
    /// Its form.
    #[serde(flatten)]
    pub shape: RegionShape,
    /// Its center, or a cone's apex. Without it, that is the position of what the region belongs to.
    #[schemars(extend("unit" = "m"))]
    pub position: Option<Point>,
    /// The share of the way from its surface to its middle over which it fades in.
    #[serde(default = "default_softness")]
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub softness: f32,
}

fn default_softness() -> f32 {
    0.25
}

/// A region's form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(tag = "shape", rename_all = "kebab-case")]
pub enum RegionShape {
    /// A ball.
    Sphere {
        /// From its center to its surface.
        #[schemars(extend("unit" = "m", "minimum" = 0))]
        radius: f32,
    },
    /// A box.
    Box {
        /// The full length of its sides.
        #[schemars(extend("unit" = "m", "minimum" = 0))]
        size: [f32; 3],
        /// About x, then y, then z.
        #[serde(default)]
        #[schemars(extend("unit" = "degrees"))]
        rotation: [f32; 3],
    },
    /// A cone with a flat base.
    Cone {
        /// From its apex to its base.
        #[schemars(extend("unit" = "m", "minimum" = 0))]
        length: f32,
        /// Between its axis and its side.
        #[schemars(extend("unit" = "degrees", "minimum" = 0, "maximum" = 89))]
        angle: f32,
        /// Toward its base.
        #[serde(default = "params::up")]
        #[schemars(extend("direction" = true))]
        direction: [f32; 3],
    },
}

/// A region during one step.
#[derive(Clone)]
pub struct Region {
    center: glam::Vec3,
    axes: glam::Mat3,
    form: Form,
    /// One over the width of the soft edge, in 1/m.
    sharpness: f32,
}

#[derive(Clone)]
enum Form {
    Sphere { radius: f32 },
    Box { half_size: glam::Vec3 },
    Cone { length: f32, sine: f32, cosine: f32 },
}

impl RegionSpec {
    /// Prepares the region for a step. Without a position of its own, it is centered on `owner`.
    pub fn prepare(&self, owner: Point, origin: Origin) -> Region {
        let (form, greatest_depth) = match self.shape {
            RegionShape::Sphere { radius } => (Form::Sphere { radius }, radius),
            RegionShape::Box { size, .. } => {
                let half_size = glam::Vec3::from(size) / 2.0;
                (Form::Box { half_size }, half_size.min_element())
            }
            RegionShape::Cone { length, angle, .. } => {
                let (sine, cosine) = libm::sincosf(angle.to_radians());
                (Form::Cone { length, sine, cosine }, length * sine / (1.0 + sine))
            }
        };
        let sharpness = 1.0 / (self.softness * greatest_depth).max(1e-9);
        Region { center: origin.local(self.position.unwrap_or(owner)), axes: self.axes(), form, sharpness }
    }

    /// The axes of a box, or axes around a cone's direction.
    pub fn axes(&self) -> glam::Mat3 {
        match self.shape {
            RegionShape::Sphere { .. } => glam::Mat3::IDENTITY,
            RegionShape::Box { rotation, .. } => params::rotation(rotation),
            RegionShape::Cone { direction, .. } => params::axes_around(direction),
        }
    }
}

impl Region {
    /// How far inside `position` is: zero outside, rising through the edge to one.
    #[inline(always)]
    pub fn weight<L: Lane>(&self, position: Vec3<L>) -> Float<L> {
        let local = Basis::param(&self.axes).to_local(position - Vec3::param(self.center));
        let depth = match self.form {
            Form::Sphere { radius } => Float::param(radius) - local.length(),
            Form::Box { half_size } => -(local.abs() - Vec3::param(half_size)).max_element(),
            Form::Cone { length, sine, cosine } => {
                let from_axis = (local.x * local.x + local.y * local.y).sqrt();
                (local.z * Float::param(sine) - from_axis * Float::param(cosine))
                    .min(Float::param(length) - local.z)
            }
        };
        (depth * Float::param(self.sharpness)).smoothstep()
    }
}
