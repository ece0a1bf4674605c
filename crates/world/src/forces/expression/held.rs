//! An expression for a system that holds its forces through a whole step, as flocks and cloth do.

use std::sync::Arc;

use teem_compute::lane::{ErasedField, Float, Lane, Mask, Probe, ProbeField, Vec3, repeat};

use super::stiffness::Stiffness;

/// A spring is weakened to this many radians a step. Beyond 2 it would grow.
const MAX_PHASE: f32 = 1.5;

/// The radians of its dependence on the velocity in one substep, and the most substeps. Beyond those it is weakened.
const PHASE: f32 = 0.4;
const MAX_SUBSTEPS: u32 = 16;

pub(super) struct Held {
    pub field: Arc<dyn ErasedField>,
    pub stiffness: Stiffness,
    pub follows_velocity: bool,
}

impl ProbeField for Held {
    #[inline(always)]
    fn on<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        let slack = MAX_PHASE / (probe.duration * Float::param(self.stiffness.of_position)).max(MAX_PHASE);
        if !self.follows_velocity {
            return self.field.evaluate(probe) * (slack * slack);
        }
        // The mean over the step, while the velocity changes under this force alone, by Runge and Kutta's method.
        let needed = probe.duration * Float::param(self.stiffness.of_velocity / PHASE);
        let count = (-(-needed).floor()).clamp(1.0, MAX_SUBSTEPS as f32);
        let (share, substep) = ((slack * slack).min(count / needed.max(1.0)), probe.duration / count);
        let ((sum, _), _) = repeat(
            MAX_SUBSTEPS,
            Mask::splat(true),
            (Vec3::zero(), count),
            #[inline(always)]
            |_, (mut sum, left)| {
                let (velocity, mut slope) = (probe.velocity + sum * substep, Vec3::zero());
                for (ahead, weight) in [(0.0, 1.0), (0.5, 2.0), (0.5, 2.0), (1.0, 1.0)] {
                    slope = self
                        .field
                        .evaluate(Probe { velocity: velocity + slope * (substep * ahead), ..probe })
                        * share;
                    sum = sum + slope * Float::splat(weight / 6.0);
                }
                ((sum, left - 1.0), left.gt(1.5))
            },
        );
        sum * (1.0 / count)
    }
}
