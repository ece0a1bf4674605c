//! Internal to Teem: the forces and colliders that every system feels. It makes no compatibility
//! promise; depend on the `teem` crate.
//!
//! A scene's tables are turned into a [`World`] once a step. That is where parameter arithmetic is
//! done, so that the lane code has only what differs by element left to do.

pub mod colliders;
pub mod forces;
mod travel;

use std::sync::Arc;

use indexmap::IndexMap;
use teem_compute::lane::{ErasedField, Float, Lane, Vec3};
use teem_core::Origin;

use colliders::{Collider, ColliderSpec};
use forces::{Force, ForceSpec};
pub use travel::{Body, Journey};

/// The forces and colliders during one step.
#[derive(Clone)]
pub struct World {
    origin: Origin,
    dt: f32,
    forces: Vec<Force>,
    custom_forces: Vec<Force>,
    colliders: IndexMap<String, Collider>,
}

impl World {
    /// A world with only a program's own forces in it.
    pub fn new(origin: Origin, dt: f64, custom_forces: &[Arc<dyn ErasedField>]) -> Self {
        let custom_forces = custom_forces.iter().cloned().map(Force::Custom).collect();
        Self { origin, dt: dt as f32, forces: Vec::new(), custom_forces, colliders: IndexMap::new() }
    }

    /// Takes on the parameters that hold at the end of the coming step. A collider whose position has
    /// changed since the last call moves there during the step.
    pub fn update(
        &mut self,
        forces: &IndexMap<String, ForceSpec>,
        colliders: &IndexMap<String, ColliderSpec>,
    ) {
        let built_in = forces.values().map(|force| force.prepare(self.origin, self.dt));
        self.forces = built_in.chain(self.custom_forces.iter().cloned()).collect();
        let prepare = |name, spec| Collider::new(spec, self.colliders.get(name), self.origin, self.dt);
        self.colliders = colliders.iter().map(|(name, spec)| (name.clone(), prepare(name, spec))).collect();
    }

    /// The colliders, in the scene's order.
    #[inline(always)]
    pub fn colliders(&self) -> indexmap::map::Values<'_, String, Collider> {
        self.colliders.values()
    }

    /// The sum of all forces, in m/s².
    #[inline(always)]
    pub fn acceleration<L: Lane>(&self, position: Vec3<L>, velocity: Vec3<L>, time: Float<L>) -> Vec3<L> {
        let mut sum = Vec3::zero();
        for force in &self.forces {
            sum = sum + force.acceleration(position, velocity, time);
        }
        sum
    }
}
