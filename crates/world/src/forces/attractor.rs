//! `a = strength d / r^(n + 1)`, where `d` is the offset to the attractor, `r² = |d|² + softening²`
//! (Plummer's softening) and `n` is the falloff's power.
//!
//! Where even the shortest substep could not follow that, the attractor is a ball of even density instead.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Field, Float, Lane, Scalar, Vec3};
use teem_core::Reflect;
use teem_core::params::Point;

use super::{Force, ForceContext, Prepare};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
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
    fn prepare(&self, context: &ForceContext) -> Force {
        let at_fastest = self.strength.abs() / (context.fastest * context.fastest);
        let core = match self.falloff {
            Falloff::InverseSquare => libm::cbrtf(at_fastest),
            Falloff::Inverse => at_fastest.sqrt(),
            Falloff::None => at_fastest,
        };
        let attractor = Attractor {
            center: context.origin.local(self.position),
            strength: self.strength,
            falloff: self.falloff,
            softening_squared: self.softening * self.softening,
            // A micrometer keeps an element finite that is exactly on an attractor of no strength.
            core_squared: (core * core).max(1e-12),
            is_stiff: true,
        };
        // With a gentler falloff, things that fall from afar have any speed.
        let is_stiff =
            self.falloff != Falloff::InverseSquare || attractor.greatest_frequency() * context.dt > 0.32;
        Force::Attractor(Attractor { is_stiff, ..attractor })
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
    /// Within this `r²`, in m², the pull is in proportion to the offset.
    core_squared: f32,
    /// Whether whole steps would gain or lose energy as they pass it.
    pub is_stiff: bool,
}

impl Attractor {
    /// The angular frequency of a swing through its center, in 1/s.
    pub fn greatest_frequency(&self) -> f32 {
        let square = Float::<Scalar>::splat(self.softening_squared);
        crate::to_f32(self.stiffness(square).abs().sqrt())
    }

    /// How fast its pull changes for something that passes, in 1/s.
    #[inline(always)]
    pub fn frequency<L: Lane>(&self, position: Vec3<L>, velocity: Vec3<L>) -> Float<L> {
        let square = self.square(Vec3::param(self.center) - position);
        let passing = velocity.length_squared() / square.max(Float::param(self.core_squared));
        self.stiffness(square).abs().max(passing).sqrt()
    }

    /// The fall of its potential along a `shift` from `position`, in m²/s². It is written as a discrete gradient
    /// (Greenspan, 1973), since the difference of two potentials would lose its digits.
    #[inline(always)]
    pub fn work<L: Lane>(&self, position: Vec3<L>, shift: Vec3<L>) -> Float<L> {
        let (offset, core) = (Vec3::param(self.center) - position, Float::param(self.core_squared));
        let (before, after) = (self.square(offset), self.square(offset - shift));
        let (fall, fall_in_core) = (shift.dot(offset + offset - shift), before.min(core) - after.min(core));
        let (from, to) = (before.max(core).sqrt(), after.max(core).sqrt());
        let divisor = match self.falloff {
            Falloff::InverseSquare => from * to * (from + to) * 0.5,
            // The logarithmic mean of the two squares, to fourth order.
            Falloff::Inverse => (from * from + 4.0 * from * to + to * to) * (1.0 / 6.0),
            Falloff::None => (from + to) * 0.5,
        };
        (Float::param(self.strength) / divisor * (fall - fall_in_core) + self.stiffness(core) * fall_in_core)
            * 0.5
    }

    #[inline(always)]
    fn square<L: Lane>(&self, offset: Vec3<L>) -> Float<L> {
        offset.length_squared() + Float::param(self.softening_squared)
    }

    /// The pull for each meter of offset at this `r²`, in 1/s².
    #[inline(always)]
    fn stiffness<L: Lane>(&self, square: Float<L>) -> Float<L> {
        let square = square.max(Float::param(self.core_squared));
        let divisor = match self.falloff {
            Falloff::InverseSquare => square * square.sqrt(),
            Falloff::Inverse => square,
            Falloff::None => square.sqrt(),
        };
        Float::param(self.strength) / divisor
    }
}

impl Field for Attractor {
    #[inline(always)]
    fn at<L: Lane>(&self, position: Vec3<L>, _: Vec3<L>, _: Float<L>) -> Vec3<L> {
        let offset = Vec3::param(self.center) - position;
        offset * self.stiffness(self.square(offset))
    }
}
