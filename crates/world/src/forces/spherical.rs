//! `a = grip (u - v) - n |v⊥|² / r`, where `n` points out from the center.
//!
//! The flow `u` runs along the level lines of a function `φ(n)`, which are wavy circles of latitude. It also
//! leads across them to those where `φ` is whole, and along `n` to the sphere. So things gather in ribbons.

use std::f32::consts::TAU;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Basis, Float, Lane, Probe, ProbeField, Vec3};
use teem_core::Reflect;
use teem_core::params::{self, Point};

use super::{Force, ForceContext, Prepare};

/// The waves in `φ`: each one's turns along a radius in three directions, and its turns a second for each
/// radian a second of the flow. They share no period, so the pattern never repeats.
const WAVES: [([f32; 3], f32); 3] =
    [([0.61, 0.17, 0.11], 0.043), ([-0.23, 0.53, -0.19], -0.031), ([-0.37, -0.71, 0.29], 0.023)];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Spec {
    /// The center.
    #[schemars(extend("unit" = "m"))]
    pub position: Point,
    /// Of the sphere.
    #[schemars(extend("unit" = "m", "minimum" = 0.000_001))]
    pub radius: f32,
    /// The ribbons circle this.
    #[schemars(extend("direction" = true))]
    pub axis: [f32; 3],
    /// Along the ribbons.
    #[schemars(extend("unit" = "m/s"))]
    pub speed: f32,
    /// About how many there are from pole to pole.
    #[schemars(extend("minimum" = 0, "maximum" = 100))]
    pub ribbons: f32,
    /// From 0, plain circles, to 1, where ribbons curl into loops.
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub waviness: f32,
    /// The speed toward the nearest ribbon, as a share of `speed`.
    #[schemars(extend("minimum" = 0, "maximum" = 10))]
    pub focus: f32,
    /// How quickly things take on the flow's velocity.
    #[schemars(extend("unit" = "1/s", "minimum" = 0))]
    pub grip: f32,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            radius: 1.0,
            axis: params::up(),
            speed: 1.0,
            ribbons: 5.0,
            waviness: 0.5,
            focus: 0.3,
            grip: 4.0,
        }
    }
}

impl Prepare for Spec {
    fn prepare(&self, context: &ForceContext) -> Force {
        Force::dynamic(Spherical {
            center: context.origin.local(self.position),
            axes: params::axes_around(self.axis),
            spec: Self { grip: context.cap_damping(self.grip), ..*self },
        })
    }

    fn damping(&self) -> f32 {
        self.grip
    }

    fn frequency(&self) -> f32 {
        self.speed.abs() / self.radius * (2.0 + self.focus * self.ribbons)
    }

    fn position(&self) -> Option<Point> {
        Some(self.position)
    }
}

struct Spherical {
    center: glam::Vec3,
    axes: glam::Mat3,
    spec: Spec,
}

impl Spherical {
    /// The wavy latitude, from about -1 to 1, and its gradient.
    #[inline(always)]
    fn latitude<L: Lane>(&self, outward: Vec3<L>, time: Float<L>) -> (Float<L>, Vec3<L>) {
        let (axes, height) = (Basis::param(&self.axes), Float::param(0.3 * self.spec.waviness));
        let (outward, travel) =
            (axes.to_local(outward), time * Float::param(self.spec.speed / self.spec.radius));
        let (mut latitude, mut gradient) = (outward.z, Vec3::splat(params::up()));
        for (wave, pace) in WAVES {
            let (sine, cosine) = rough_sine_and_cosine(outward.dot(Vec3::splat(wave)) + travel * pace);
            latitude = latitude + height * sine;
            gradient = gradient + Vec3::splat(wave) * (height * TAU * cosine);
        }
        (latitude, axes.to_world(gradient))
    }
}

/// The sine and the cosine of an angle in whole turns, to within 0.002, from minimax polynomials for half the angle.
#[inline(always)]
fn rough_sine_and_cosine<L: Lane>(turns: Float<L>) -> (Float<L>, Float<L>) {
    let turn = turns - (turns + 0.5).floor();
    let square = turn * turn;
    let sine = turn * (3.140_64 + square * (-5.136_91 + square * 2.299_19));
    let cosine = 0.9994 + square * (-4.8912 + square * 3.584_27);
    (sine * (cosine + cosine), 1.0 - sine * (sine + sine))
}

impl ProbeField for Spherical {
    #[inline(always)]
    fn on<L: Lane>(&self, Probe { position, velocity, time, duration, .. }: Probe<L>) -> Vec3<L> {
        let Spec { radius, speed, ribbons, focus, grip, .. } = self.spec;
        let (outward, distance) =
            (position - Vec3::param(self.center)).direction_or(Vec3::splat(params::up()));
        let (latitude, gradient) = self.latitude(outward, time);
        let (across, _) = (gradient - outward * gradient.dot(outward)).direction_or(Vec3::zero());

        let to_ribbon = -(latitude * Float::param(ribbons / 2.0)).sin_turns();
        let to_sphere = (2.0 - distance * Float::param(2.0 / radius)).max(-4.0);
        let flow = across.cross(outward) * Float::param(speed)
            + (across * (to_ribbon * Float::param(focus)) + outward * to_sphere) * Float::param(speed.abs());
        // A circle that is tighter than one step is long would be overshot, ever more.
        let circling = velocity.cross(outward).length();
        let bend = circling * circling / distance.max(Float::param(radius / 2.0)).max(circling * duration);
        (flow - velocity) * Float::param(grip) - outward * bend
    }
}
