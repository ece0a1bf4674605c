//! The forces that act on one system, in the form that the hot loops take.
//!
//! The simplest are inlined into those loops. The others are long enough for a call not to count, and are compiled
//! out of line, so they cost a scene that lacks them nothing.

use std::sync::Arc;

use teem_compute::lane::{ErasedField, Field, Float, Lane, Probe, ProbeField, Vec3, when, when_set};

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
    /// A spiral's angular velocity, in radians a second.
    Spiral(glam::Vec3),
    /// Any other force, which is called through a pointer.
    Dynamic(Arc<dyn ErasedField>),
}

impl Force {
    pub fn dynamic(field: impl ProbeField) -> Self {
        Self::Dynamic(Arc::new(field))
    }
}

/// A force, with what an integrator must know of it.
#[derive(Clone)]
pub(crate) struct PreparedForce {
    pub force: Force,
    pub region: Option<Region>,
    /// See [`Prepare::damping`](super::Prepare::damping).
    pub damping: f32,
    /// See [`Prepare::frequency`](super::Prepare::frequency).
    pub frequency: f32,
}

impl From<Force> for PreparedForce {
    fn from(force: Force) -> Self {
        Self { force, region: None, damping: 0.0, frequency: 0.0 }
    }
}

struct Confined {
    force: Force,
    region: Region,
}

impl ProbeField for Confined {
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
                Force::Dynamic(force) => force.evaluate(probe) * weight,
            },
        )
    }
}

/// The forces that act on one system, sorted by kind.
#[derive(Clone, Default)]
pub(crate) struct ActiveForces {
    /// The sum of the uniform forces that have no region.
    uniform: Uniform,
    /// The sum of the drags that have no region.
    drag: Drag,
    /// The attractors that act everywhere, and so have a potential.
    pub attractors: Vec<Attractor>,
    spirals: Vec<(glam::Vec3, Option<Region>)>,
    pub others: Vec<Arc<dyn ErasedField>>,
    /// The total damping of the forces that act everywhere, in 1/s.
    pub damping: f32,
    /// The damping of each force that is confined to a region, in 1/s.
    confined_damping: Vec<(f32, Region)>,
    /// The sum of all the forces' frequencies, in 1/s.
    pub frequency: f32,
}

impl ActiveForces {
    pub fn of<'a>(forces: impl Iterator<Item = &'a PreparedForce>) -> Self {
        let mut active = Self::default();
        for PreparedForce { force, region, damping, frequency } in forces.cloned() {
            active.frequency += frequency;
            match &region {
                Some(region) if damping > 0.0 => active.confined_damping.push((damping, region.clone())),
                _ => active.damping += damping,
            }
            match (force, region) {
                (Force::Spiral(spin), region) => active.spirals.push((spin, region)),
                (force, Some(region)) => active.others.push(Arc::new(Confined { force, region })),
                (Force::Uniform(uniform), None) => active.uniform.add(&uniform),
                (Force::Drag(drag), None) => active.drag.add(&drag),
                (Force::Attractor(attractor), None) => active.attractors.push(attractor),
                (Force::Dynamic(other), None) => active.others.push(other),
            }
        }
        active
    }

    /// Whether there are no spirals, and the damping is the same everywhere.
    pub fn is_simple(&self) -> bool {
        self.spirals.is_empty() && self.confined_damping.is_empty()
    }

    /// The greatest damping anywhere, in 1/s.
    pub fn greatest_damping(&self) -> f32 {
        self.confined_damping.iter().fold(self.damping, |sum, (damping, _)| sum + damping)
    }

    /// The fastest that the spirals can turn anything, in rad/s.
    pub fn greatest_spin(&self) -> f32 {
        self.spirals.iter().map(|(spin, _)| spin.length()).sum()
    }

    /// The total acceleration in m/s². It is the mean over the probe's step, so that no damping overshoots.
    #[inline(always)]
    pub fn acceleration<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        let sum = self.attraction(probe.position) + self.all_but_attraction(probe, probe.duration);
        when_set(
            self.damping > 0.0 || !self.confined_damping.is_empty(),
            sum,
            #[inline(always)]
            || sum * Decay::over(self.damping_at(probe.position) * probe.duration).mean,
        )
    }

    /// The acceleration from the attractors, in m/s².
    #[inline(always)]
    pub fn attraction<L: Lane>(&self, position: Vec3<L>) -> Vec3<L> {
        let mut sum = Vec3::zero();
        for attractor in &self.attractors {
            sum = sum + attractor.at(position, position, Float::splat(0.0));
        }
        sum
    }

    /// The acceleration from all other forces, in m/s². That of the spirals is its mean over `turning` seconds.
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

    /// The acceleration from the uniform forces and the drags, in m/s².
    #[inline(always)]
    pub fn linear<L: Lane>(&self, velocity: Vec3<L>) -> Vec3<L> {
        let (anywhere, any_time) = (Vec3::zero(), Float::splat(0.0));
        self.uniform.at(anywhere, velocity, any_time) + self.drag.at(anywhere, velocity, any_time)
    }

    /// The total damping at `position`, in 1/s.
    #[inline(always)]
    pub fn damping_at<L: Lane>(&self, position: Vec3<L>) -> Float<L> {
        let mut sum = Float::param(self.damping);
        for (damping, region) in &self.confined_damping {
            sum = sum + Float::param(*damping) * region.weight(position);
        }
        sum
    }
}
