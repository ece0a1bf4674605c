//! `a = grip (u - v) - r̂ vₜ² / r`, at a distance `r` from the axis.
//!
//! The flow `u` circles at `speed · 2 r R / (r² + R²)`, which is fastest at the wall `R` of the funnel. The
//! last term stands for the low pressure that holds things to their circles. Its `vₜ` is at most the flow's, so
//! it is no deeper than `2 speed²` at the axis, and stacked vortices cannot draw anything in without bound.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Probe, ProbeField, Vec3};
use teem_core::Reflect;
use teem_core::params::{self, Point};

use super::{Force, ForceContext, Prepare};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub struct Spec {
    /// A point on its axis.
    #[schemars(extend("unit" = "m"))]
    pub position: Point,
    /// Seen from the tip of this, it turns counterclockwise.
    #[schemars(extend("direction" = true))]
    pub axis: [f32; 3],
    /// Around the axis, at the wall of the funnel. A negative speed turns the other way.
    #[schemars(extend("unit" = "m/s"))]
    pub speed: f32,
    /// From the axis to the wall, at `position`.
    #[schemars(extend("unit" = "m", "minimum" = 0.000_001))]
    pub radius: f32,
    /// The angle at which the wall widens along the axis.
    #[schemars(extend("unit" = "degrees", "minimum" = 0, "maximum" = 80))]
    pub flare: f32,
    /// Toward the wall, from well inside or outside it.
    #[schemars(extend("unit" = "m/s", "minimum" = 0))]
    pub inflow: f32,
    /// Along the axis, at the wall.
    #[schemars(extend("unit" = "m/s"))]
    pub lift: f32,
    /// How quickly things take on the flow's velocity.
    #[schemars(extend("unit" = "1/s", "minimum" = 0))]
    pub grip: f32,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            axis: params::up(),
            speed: 5.0,
            radius: 1.0,
            flare: 0.0,
            inflow: 0.0,
            lift: 0.0,
            grip: 2.0,
        }
    }
}

impl Prepare for Spec {
    fn prepare(&self, context: &ForceContext) -> Force {
        Force::dynamic(Vortex {
            center: context.origin.local(self.position),
            axis: params::unit(self.axis),
            slope: libm::tanf(self.flare.to_radians()),
            spec: Self { grip: context.cap_damping(self.grip), ..*self },
        })
    }

    fn damping(&self) -> f32 {
        self.grip
    }

    fn frequency(&self) -> f32 {
        // With no inflow nothing holds a circle to its radius, so errors add up and the steps must be shorter.
        let speed = self.speed.abs();
        let looseness = speed / (speed + 10.0 * self.inflow).max(f32::MIN_POSITIVE);
        ((2.0 + 8.0 * looseness) * speed + self.inflow) / self.radius
    }

    fn position(&self) -> Option<Point> {
        Some(self.position)
    }
}

struct Vortex {
    center: glam::Vec3,
    axis: glam::Vec3,
    slope: f32,
    spec: Spec,
}

impl ProbeField for Vortex {
    #[inline(always)]
    fn on<L: Lane>(&self, Probe { position, velocity, duration, lag, .. }: Probe<L>) -> Vec3<L> {
        let (offset, axis) = (position - Vec3::param(self.center), Vec3::param(self.axis));
        let height = offset.dot(axis);
        let (outward, distance) = (offset - axis * height).direction_or(Vec3::zero());
        let around = axis.cross(outward);
        let wall = Float::param(self.spec.radius) + height.max(0.0) * Float::param(self.slope);

        let profile = 2.0 * distance * wall / (distance * distance + wall * wall);
        let flow = (around * Float::param(self.spec.speed) + axis * Float::param(self.spec.lift)) * profile
            + outward * (Float::param(self.spec.inflow) * (wall - distance) / (wall + distance));
        let circling = velocity.dot(around).abs().min(Float::param(self.spec.speed.abs()) * profile);
        // A circle that is tighter than one step is long would be overshot, ever more.
        let rate = circling / distance.max(0.25 * wall).max(circling * duration);
        // A velocity from a moment ago points outward here, by an angle whose squared cosine is missing.
        let angle_squared = (rate * lag) * (rate * lag);
        let pressure = circling * rate * (1.0 + angle_squared * (1.0 + 2.0 * angle_squared));
        (flow - velocity) * Float::param(self.spec.grip) - outward * pressure
    }
}
