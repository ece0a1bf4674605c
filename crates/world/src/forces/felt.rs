//! The forces that one system feels, in the form that the hot loops take.
//!
//! The plainest are written into those loops. The others are long enough for a call not to count, and
//! are compiled apart, so they cost a scene that lacks them nothing.

use std::sync::Arc;

use teem_compute::lane::{ErasedField, Field, Float, Influence, Lane, Probe, Vec3, when, when_set};

use super::attractor::Attractor;
use super::drag::Drag;
use super::spiral;
use super::uniform::Uniform;
use crate::integrator::Decay;
use crate::region::Region;

/// A force's law during one step.
#[derive(Clone)]
pub(crate) enum Force {
    Uniform(Uniform),
    Drag(Drag),
    Attractor(Attractor),
    /// In radians a second.
    Spiral(glam::Vec3),
    Apart(Arc<dyn ErasedField>),
}

impl Force {
    pub fn apart(influence: impl Influence) -> Self {
        Self::Apart(Arc::new(influence))
    }
}

/// A force, with what an integrator must know of it.
#[derive(Clone)]
pub(crate) struct Prepared {
    pub force: Force,
    pub region: Option<Region>,
    /// See [`Prepare::damping`](super::Prepare::damping).
    pub damping: f32,
    /// See [`Prepare::frequency`](super::Prepare::frequency).
    pub frequency: f32,
}

impl From<Force> for Prepared {
    fn from(force: Force) -> Self {
        Self { force, region: None, damping: 0.0, frequency: 0.0 }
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
                Force::Spiral(_) => unreachable!("spirals are added up before they turn anything"),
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
    /// Those that act everywhere, and so have a potential.
    pub attractors: Vec<Attractor>,
    spirals: Vec<(glam::Vec3, Option<Region>)>,
    pub others: Vec<Arc<dyn ErasedField>>,
    /// 1/s: the damping of those that act everywhere, added up.
    pub damping: f32,
    /// 1/s: that of each of the rest.
    confined_damping: Vec<(f32, Region)>,
    /// 1/s: their frequencies, added up.
    pub frequency: f32,
}

impl Felt {
    pub fn of<'a>(forces: impl Iterator<Item = &'a Prepared>) -> Self {
        let mut felt = Self::default();
        for Prepared { force, region, damping, frequency } in forces.cloned() {
            felt.frequency += frequency;
            match &region {
                Some(region) if damping > 0.0 => felt.confined_damping.push((damping, region.clone())),
                _ => felt.damping += damping,
            }
            match (force, region) {
                (Force::Spiral(spin), region) => felt.spirals.push((spin, region)),
                (force, Some(region)) => felt.others.push(Arc::new(Confined { force, region })),
                (Force::Uniform(uniform), None) => felt.uniform.add(&uniform),
                (Force::Drag(drag), None) => felt.drag.add(&drag),
                (Force::Attractor(attractor), None) => felt.attractors.push(attractor),
                (Force::Apart(other), None) => felt.others.push(other),
            }
        }
        felt
    }

    /// Whether the attractors, the others and the linear ones are all, and damp alike everywhere.
    pub fn is_plain(&self) -> bool {
        self.spirals.is_empty() && self.confined_damping.is_empty()
    }

    /// 1/s: the most that they damp anywhere.
    pub fn greatest_damping(&self) -> f32 {
        self.confined_damping.iter().fold(self.damping, |sum, (damping, _)| sum + damping)
    }

    /// rad/s: the most that their spirals turn anything.
    pub fn greatest_spin(&self) -> f32 {
        self.spirals.iter().map(|(spin, _)| spin.length()).sum()
    }

    /// m/s², from all: its mean over the time that the probe holds it, so that no damping overshoots.
    #[inline(always)]
    pub fn acceleration<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        let sum = self.attraction(probe.position) + self.all_but_attraction(probe, probe.held);
        when_set(
            self.damping > 0.0 || !self.confined_damping.is_empty(),
            sum,
            #[inline(always)]
            || sum * Decay::over(self.damping_at(probe.position) * probe.held).mean,
        )
    }

    /// m/s², from the attractors.
    #[inline(always)]
    pub fn attraction<L: Lane>(&self, position: Vec3<L>) -> Vec3<L> {
        let mut sum = Vec3::zero();
        for attractor in &self.attractors {
            sum = sum + attractor.at(position, position, Float::splat(0.0));
        }
        sum
    }

    /// m/s², from the rest. That of the spirals is its mean over `turning` seconds.
    #[inline(always)]
    pub fn all_but_attraction<L: Lane>(&self, probe: Probe<L>, turning: Float<L>) -> Vec3<L> {
        let mut sum = self.linear(probe.velocity);
        for other in &self.others {
            sum = sum + other.evaluate(probe);
        }
        if self.spirals.is_empty() {
            return sum;
        }
        let mut spin = Vec3::zero();
        for (own, region) in &self.spirals {
            let weight =
                if let Some(region) = region { region.weight(probe.position) } else { Float::splat(1.0) };
            spin = spin + Vec3::param(*own) * weight;
        }
        sum + spiral::turning(spin, probe.velocity, turning)
    }

    /// m/s², from the uniform forces and the drags.
    #[inline(always)]
    pub fn linear<L: Lane>(&self, velocity: Vec3<L>) -> Vec3<L> {
        let (anywhere, any_time) = (Vec3::zero(), Float::splat(0.0));
        self.uniform.at(anywhere, velocity, any_time) + self.drag.at(anywhere, velocity, any_time)
    }

    /// 1/s
    #[inline(always)]
    pub fn damping_at<L: Lane>(&self, position: Vec3<L>) -> Float<L> {
        let mut sum = Float::param(self.damping);
        for (damping, region) in &self.confined_damping {
            sum = sum + Float::param(*damping) * region.weight(position);
        }
        sum
    }
}
