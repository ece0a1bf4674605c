//! The forces that one system feels, in the form that the hot loops take.
//!
//! The three plainest are written into those loops. The others are long enough for a call not to count, and
//! are compiled apart, so they cost a scene that lacks them nothing.

use std::sync::Arc;

use teem_compute::lane::{ErasedField, Field, Float, Influence, Lane, Probe, Vec3, when};

use super::attractor::Attractor;
use super::drag::Drag;
use super::uniform::Uniform;
use crate::region::Region;

/// A force during one step.
#[derive(Clone)]
pub(crate) enum Force {
    Uniform(Uniform),
    Drag(Drag),
    Attractor(Attractor),
    Apart(Arc<dyn ErasedField>),
}

impl Force {
    pub fn apart(influence: impl Influence) -> Self {
        Self::Apart(Arc::new(influence))
    }

    pub fn confined(self, region: Region) -> Self {
        Self::apart(Confined { force: self, region })
    }
}

struct Confined {
    force: Force,
    region: Region,
}

impl Influence for Confined {
    #[inline(always)]
    fn on<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        let weight = self.region.weight(probe.position);
        when(
            weight.gt(0.0),
            Vec3::zero(),
            #[inline(always)]
            || match &self.force {
                Force::Uniform(force) => force.on(probe) * weight,
                Force::Drag(force) => force.on(probe) * weight,
                Force::Attractor(force) => force.on(probe) * weight,
                Force::Apart(force) => force.evaluate(probe) * weight,
            },
        )
    }
}

/// Forces, sorted by kind.
#[derive(Clone, Default)]
pub(crate) struct Felt {
    /// All of them, added up.
    uniform: Uniform,
    /// All of them, added up.
    drag: Drag,
    pub attractors: Vec<Attractor>,
    pub others: Vec<Arc<dyn ErasedField>>,
}

impl Felt {
    pub fn of<'a>(forces: impl Iterator<Item = &'a Force>, dt: f32) -> Self {
        let mut felt = Self::default();
        for force in forces {
            match force {
                Force::Uniform(uniform) => felt.uniform.add(uniform),
                Force::Drag(drag) => felt.drag.add(drag, dt),
                Force::Attractor(attractor) => felt.attractors.push(attractor.clone()),
                Force::Apart(other) => felt.others.push(other.clone()),
            }
        }
        felt
    }

    /// m/s², from all.
    #[inline(always)]
    pub fn acceleration<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        let mut sum = Vec3::zero();
        for attractor in &self.attractors {
            sum = sum + attractor.on(probe);
        }
        for other in &self.others {
            sum = sum + other.evaluate(probe);
        }
        sum + self.linear(probe.velocity)
    }

    /// m/s², from the uniform forces and the drags.
    #[inline(always)]
    pub fn linear<L: Lane>(&self, velocity: Vec3<L>) -> Vec3<L> {
        let (anywhere, any_time) = (Vec3::zero(), Float::splat(0.0));
        self.uniform.at(anywhere, velocity, any_time) + self.drag.at(anywhere, velocity, any_time)
    }
}
