//! Attraction to a target: a critically damped spring from each chosen particle to its spot on a surface.
//!
//! A spring lags behind a spot that moves. So it is tied to a point ahead of the spot instead, just so far that a
//! particle which has arrived stays there through the animation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Float, Lane, Mask, Probe, Table, Vec3, Word};
use teem_core::Origin;
use teem_core::Reflect;
use teem_core::params::Point;

use crate::state::{Clock, GOLDEN_RATIO};
use crate::surface::{AnimatedSurface, PosedSurface, SurfaceSpec};

/// A model or a logo that particles gather on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct TargetSpec {
    /// Which, and how large.
    #[serde(flatten)]
    pub surface: SurfaceSpec,
    /// Where it is.
    #[serde(default)]
    #[schemars(extend("unit" = "m"))]
    pub position: Point,
    /// The share of the particles that gather. The rest stay free.
    #[serde(default = "all")]
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub share: f32,
    /// Whether each vertex gets a particle before the rest are spread evenly by area.
    #[serde(default)]
    pub vertices_first: bool,
    /// How briskly they gather. They are there after about 7 / `pull` seconds.
    #[serde(default = "default_pull")]
    #[schemars(extend("unit" = "1/s", "minimum" = 0.1))]
    pub pull: f32,
    /// The share of the scene's forces that they still feel.
    #[serde(default)]
    #[schemars(extend("minimum" = 0, "maximum" = 1))]
    pub exposure: f32,
}

fn all() -> f32 {
    1.0
}

fn default_pull() -> f32 {
    4.0
}

/// The springs that draw particles to a target during one step.
pub(crate) struct TargetAttractor<'a> {
    pub spec: &'a TargetSpec,
    pub surface: PosedSurface,
    center: glam::Vec3,
    spring: Spring,
}

#[derive(Clone, Copy)]
struct Spring {
    /// The acceleration for each meter of offset, in 1/s².
    stiffness: f32,
    /// The deceleration for each m/s of velocity, in 1/s.
    damping: f32,
}

impl Spring {
    /// A spring whose two modes, under Euler steps, both shrink by `exp(-pull dt)` a step, however long that is.
    fn new(pull: f32, dt: f32) -> Self {
        let lost = -libm::expm1f(-pull * dt);
        Self { stiffness: lost * lost / (dt * dt), damping: lost * (2.0 - lost) / dt }
    }

    /// The points to tie the spring to, so that a particle which followed the first two poses arrives at the third.
    fn lead(self, poses: [Table; 3], dt: f32) -> Table {
        let [earlier, start, end] = poses.each_ref().map(Table::values);
        let lead = earlier.iter().zip(start).zip(end).map(|((earlier, start), end)| {
            let (before, after) = ((start - earlier) / dt, (end - start) / dt);
            start + ((after - before) / dt + self.damping * before) / self.stiffness
        });
        Table::transient(&lead.collect::<Vec<_>>())
    }
}

impl<'a> TargetAttractor<'a> {
    /// The target with its spots where they are when the clock's step ends, for drawing.
    pub fn at_end(
        spec: &'a TargetSpec,
        animated: &mut AnimatedSurface,
        origin: Origin,
        clock: Clock,
    ) -> Self {
        let pose = animated.pose(clock.step);
        Self::new(spec, animated, pose, origin, clock)
    }

    /// The target with its spots moved ahead to where the springs are tied during the clock's step.
    pub fn leading(
        spec: &'a TargetSpec,
        animated: &mut AnimatedSurface,
        origin: Origin,
        clock: Clock,
    ) -> Self {
        let poses = [2, 1, 0].map(|back| animated.pose(clock.step.saturating_sub(back)));
        let is_still = !poses[0].is_transient();
        let lead =
            if is_still { poses[0].clone() } else { Spring::new(spec.pull, clock.dt).lead(poses, clock.dt) };
        Self::new(spec, animated, lead, origin, clock)
    }

    fn new(
        spec: &'a TargetSpec,
        animated: &AnimatedSurface,
        vertices: Table,
        origin: Origin,
        clock: Clock,
    ) -> Self {
        let surface = animated.posed(&spec.surface, vertices, 0);
        Self { spec, surface, center: origin.local(spec.position), spring: Spring::new(spec.pull, clock.dt) }
    }

    /// Whether a particle gathers. Any run of ids has the right share, and raising that only adds to them.
    #[inline(always)]
    pub fn has_chosen<L: Lane>(&self, key: Word<L>) -> Mask<L> {
        ((key * GOLDEN_RATIO) >> 8).to_float().lt(Float::param(self.spec.share * 16_777_216.0))
    }

    /// A particle's place on the target, chosen or not.
    #[inline(always)]
    pub fn spot<L: Lane>(&self, key: Word<L>) -> Vec3<L> {
        Vec3::param(self.center) + self.surface.spot(key).0
    }

    /// The spring's acceleration.
    #[inline(always)]
    pub fn pull<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        (self.spot(probe.key) - probe.position) * Float::param(self.spring.stiffness)
            - probe.velocity * Float::param(self.spring.damping)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spring_closes_in_without_overshoot_at_any_step() {
        for dt in [0.001, 1.0 / 60.0, 1.0] {
            let (Spring { stiffness, damping }, steps) = (Spring::new(4.0, dt), (2.0 / dt).round());
            let (mut offset, mut speed) = (1.0, 0.0);
            for _ in 0..steps as u32 {
                speed -= (stiffness * offset + damping * speed) * dt;
                offset += speed * dt;
                assert!(offset > 0.0 && speed < 0.0);
            }
            // A double root λ gives (1 + n (1 - λ)) λⁿ after n steps.
            let expected = (1.0 + steps * (1.0 - (-4.0 * dt).exp())) * (-8.0f32).exp();
            assert!((offset / expected - 1.0).abs() < 0.01, "{offset} with dt = {dt}");
        }
    }
}
