//! `a = strength d / r^(n + 1)`, where `d` is the offset to the attractor, `r² = |d|² + softening²`
//! (Plummer's softening) and `n` is the falloff's power.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Field, Float, Lane, Vec3};
use teem_core::params::Point;

use super::{Force, Prepare, Setting};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spec {
    /// The point that it pulls toward.
    #[serde(default)]
    #[schemars(extend("unit" = "m"))]
    pub position: Point,
    /// The acceleration at one meter, before softening. A negative strength pushes away.
    #[schemars(extend("unit" = "m/s²"))]
    pub strength: f32,
    /// How the pull fades with distance.
    #[serde(default)]
    pub falloff: Falloff,
    /// Within about this distance the pull fades to nothing instead of growing without bound.
    #[serde(default = "default_softening")]
    #[schemars(extend("unit" = "m", "minimum" = 0))]
    pub softening: f32,
}

fn default_softening() -> f32 {
    0.1
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Falloff {
    /// As gravity does.
    #[default]
    InverseSquare,
    /// In proportion to the distance.
    Inverse,
    /// Not at all.
    None,
}

impl Prepare for Spec {
    fn prepare(&self, setting: &Setting) -> Force {
        // A micrometer of softening keeps an element that is exactly on the attractor finite.
        let softening_squared = (self.softening * self.softening).max(1e-12);
        Force::Attractor(Attractor {
            center: setting.origin.local(self.position),
            strength: self.strength,
            falloff: self.falloff,
            softening_squared,
        })
    }

    fn position(&self) -> Option<Point> {
        Some(self.position)
    }
}

#[derive(Clone)]
pub(crate) struct Attractor {
    center: glam::Vec3,
    strength: f32,
    falloff: Falloff,
    softening_squared: f32,
}

impl Field for Attractor {
    #[inline(always)]
    fn at<L: Lane>(&self, position: Vec3<L>, _: Vec3<L>, _: Float<L>) -> Vec3<L> {
        let offset = Vec3::param(self.center) - position;
        let square = offset.length_squared() + Float::param(self.softening_squared);
        let divisor = match self.falloff {
            Falloff::InverseSquare => square * square.sqrt(),
            Falloff::Inverse => square,
            Falloff::None => square.sqrt(),
        };
        offset * (Float::param(self.strength) / divisor)
    }
}
