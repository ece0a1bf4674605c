//! The forces that act on one system, in the form that the hot loops take.
//!
//! The simplest are inlined into those loops. The others are fields that are compiled out of line, each as a loop over a
//! batch of samples, so they cost a scene that lacks them nothing.

use std::sync::Arc;

use teem_compute::lane::{
    ErasedField, Field, Float, Lane, Lanes, Mask, Probe, ProbeField, Sample, Vec3, batch_through_items,
    fold_items, when_set,
};

use super::attractor::Attractor;
use super::drag::Drag;
use super::expression::ExpressionField;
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
    Expression(Arc<ExpressionField>),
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
    /// See [`Prepare::is_noise`](super::Prepare::is_noise).
    pub is_noise: bool,
    /// For an expression, its law for a system that holds it through a whole step.
    pub held: Option<Arc<dyn ErasedField>>,
    /// Whether it depends on the velocity in a way that the leapfrog method would get right only to first order.
    pub follows_velocity: bool,
    pub reads_age: bool,
    pub reads_key: bool,
}

impl From<Force> for PreparedForce {
    fn from(force: Force) -> Self {
        Self {
            force,
            region: None,
            damping: 0.0,
            frequency: 0.0,
            is_noise: false,
            held: None,
            follows_velocity: false,
            reads_age: false,
            reads_key: false,
        }
    }
}

/// A force that is called through a pointer.
#[derive(Clone)]
pub(crate) struct DynamicField {
    field: Arc<dyn ErasedField>,
    /// Where it acts, and its damping there in 1/s.
    region: Option<(Region, f32)>,
}

/// Adds the fields to the samples, each in a loop of its own. `is_active` tells which elements of a sample need them.
#[inline(always)]
pub(crate) fn add_fields<L: Lane>(
    fields: &[DynamicField],
    samples: &mut Vec<Sample<L>>,
    is_active: impl Fn(usize) -> Mask<L>,
) {
    batch_through_items(
        fields.len(),
        samples,
        #[inline(always)]
        |samples, item| {
            for (index, sample) in samples.iter_mut().enumerate() {
                fields[item].weigh(sample, is_active(index));
            }
            fields[item].field.add_to(samples);
        },
    );
}

impl DynamicField {
    /// Gives a sample the field's weight at its place, and adds the field's damping there.
    #[inline(always)]
    fn weigh<L: Lane>(&self, sample: &mut Sample<L>, is_active: Mask<L>) {
        let mut weight = Float::splat(1.0);
        if let Some((region, damping)) = &self.region {
            weight = region.weight(sample.probe.position);
            sample.damping = sample.damping + Float::param(*damping) * weight;
        }
        sample.weight = is_active.keep(weight);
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
    /// All other forces, with those that are noise first.
    pub fields: Vec<DynamicField>,
    /// The expression among those, if it is all of them and has no region.
    pub only_expression: Option<Arc<ExpressionField>>,
    /// Whether any of them is an expression, which may give a number that is not finite.
    pub has_expression: bool,
    /// How many of those are noise.
    pub noises: usize,
    /// The total damping of the forces that act everywhere, in 1/s.
    pub damping: f32,
    /// The total damping of the forces that are confined to regions, in 1/s.
    confined_damping: f32,
    /// The sum of all the forces' frequencies, in 1/s.
    pub frequency: f32,
    /// The part of that sum which is due to noise.
    pub noise_frequency: f32,
    /// Whether any force [follows the velocity](PreparedForce::follows_velocity).
    pub follows_velocity: bool,
    /// Whether any force reads an element's age.
    pub reads_age: bool,
    /// Whether any force tells elements apart.
    pub reads_key: bool,
}

impl ActiveForces {
    pub fn of<'a>(forces: impl Iterator<Item = &'a PreparedForce>) -> Self {
        let mut active = Self::default();
        for PreparedForce {
            force,
            region,
            damping,
            frequency,
            is_noise,
            follows_velocity,
            reads_age,
            reads_key,
            held,
        } in forces.cloned()
        {
            active.follows_velocity |= follows_velocity;
            active.has_expression |= held.is_some();
            active.reads_key |= reads_key;
            active.reads_age |= reads_age;
            active.frequency += frequency;
            *(if region.is_some() { &mut active.confined_damping } else { &mut active.damping }) += damping;
            let Some(field) = active.inline(force, region.as_ref()) else { continue };
            let field = DynamicField { field, region: region.map(|region| (region, damping)) };
            if is_noise {
                active.fields.insert(active.noises, field);
                active.noises += 1;
                active.noise_frequency += frequency;
            } else {
                active.fields.push(field);
            }
        }
        active.only_expression = active.only_expression.filter(|_| active.fields.len() == 1);
        active
    }

    /// Takes in a force that the loops have inlined, and returns any other as a field.
    fn inline(&mut self, force: Force, region: Option<&Region>) -> Option<Arc<dyn ErasedField>> {
        match (force, region) {
            (Force::Spiral(spin), region) => self.spirals.push((spin, region.cloned())),
            (Force::Uniform(uniform), None) => self.uniform.add(&uniform),
            (Force::Drag(drag), None) => self.drag.add(&drag),
            (Force::Attractor(attractor), None) => self.attractors.push(attractor),
            (Force::Uniform(force), Some(_)) => return Some(Arc::new(force)),
            (Force::Drag(force), Some(_)) => return Some(Arc::new(force)),
            (Force::Attractor(force), Some(_)) => return Some(Arc::new(force)),
            (Force::Expression(field), region) => {
                self.only_expression = region.is_none().then(|| field.clone());
                return Some(field);
            }
            (Force::Dynamic(field), _) => return Some(field),
        }
        None
    }

    /// Whether there are no spirals, and the damping is the same everywhere.
    pub fn is_simple(&self) -> bool {
        self.spirals.is_empty() && self.confined_damping == 0.0
    }

    /// The greatest damping anywhere, in 1/s.
    pub fn greatest_damping(&self) -> f32 {
        self.damping + self.confined_damping
    }

    /// The fastest that the spirals can turn anything, in rad/s.
    pub fn greatest_spin(&self) -> f32 {
        self.spirals.iter().map(|(spin, _)| spin.length()).sum()
    }

    /// The total acceleration in m/s². It is the mean over the probe's step, so that no damping overshoots. An expression
    /// that is not finite is left out, and the mask tells where.
    #[inline(always)]
    pub fn acceleration<L: Lane>(&self, probe: Probe<L>) -> (Vec3<L>, Mask<L>) {
        let (fields, damping, is_faulty) = fold_items(
            self.fields.len(),
            (Vec3::zero(), Float::param(self.damping), Mask::splat(false)),
            #[inline(always)]
            |(sum, damping, is_faulty), item| {
                let (mut sample, entry) = (Sample { sum, damping, ..Sample::new(probe) }, &self.fields[item]);
                entry.weigh(&mut sample, Mask::splat(true));
                sample.add(
                    #[inline(always)]
                    |probe| entry.field.evaluate(probe),
                );
                if !self.has_expression {
                    return (sample.sum, sample.damping, is_faulty);
                }
                let is_finite = sample.sum.length_squared().is_finite();
                (is_finite.select(sample.sum, sum), sample.damping, is_faulty | !is_finite)
            },
        );
        let sum =
            self.attraction(probe.position) + self.with_linear_and_spirals(fields, probe, probe.duration);
        let mean = when_set(
            self.greatest_damping() > 0.0,
            sum,
            #[inline(always)]
            || sum * Decay::over(damping * probe.duration).mean,
        );
        (mean, is_faulty)
    }

    /// Folds over the attractors.
    #[inline(always)]
    pub fn fold_attractors<L: Lane, S: Lanes<L>>(&self, start: S, add: impl Fn(S, &Attractor) -> S) -> S {
        fold_items(
            self.attractors.len(),
            start,
            #[inline(always)]
            |sum, item| add(sum, &self.attractors[item]),
        )
    }

    /// The acceleration from the attractors, in m/s².
    #[inline(always)]
    pub fn attraction<L: Lane>(&self, position: Vec3<L>) -> Vec3<L> {
        self.fold_attractors(
            Vec3::zero(),
            #[inline(always)]
            |sum, attractor| sum + attractor.at(position, position, Float::splat(0.0)),
        )
    }

    /// Adds the linear forces and the spirals to an acceleration. That of the spirals is its mean over `turning` seconds.
    #[inline(always)]
    pub fn with_linear_and_spirals<L: Lane>(
        &self,
        sum: Vec3<L>,
        probe: Probe<L>,
        turning: Float<L>,
    ) -> Vec3<L> {
        let sum = sum + self.linear(probe.velocity);
        if self.spirals.is_empty() {
            return sum;
        }
        let spin = fold_items(
            self.spirals.len(),
            Vec3::zero(),
            #[inline(always)]
            |spin, item| match &self.spirals[item] {
                (own, Some(region)) => spin + Vec3::param(*own) * region.weight(probe.position),
                (own, None) => spin + Vec3::param(*own),
            },
        );
        sum + spiral::turning(spin, probe.velocity, turning)
    }

    /// The acceleration from the uniform forces and the drags, in m/s².
    #[inline(always)]
    pub fn linear<L: Lane>(&self, velocity: Vec3<L>) -> Vec3<L> {
        let (anywhere, any_time) = (Vec3::zero(), Float::splat(0.0));
        self.uniform.at(anywhere, velocity, any_time) + self.drag.at(anywhere, velocity, any_time)
    }
}
