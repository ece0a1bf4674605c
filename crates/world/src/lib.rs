//! Internal to Teem: the forces and colliders that every system feels. It makes no compatibility
//! promise; depend on the `teem` crate.
//!
//! A scene's tables are turned into a [`World`] once a step. That is where parameter arithmetic is
//! done, so that the lane code has only what differs by element left to do.

mod coast;
pub mod colliders;
pub mod forces;
mod travel;

use std::sync::Arc;

use indexmap::IndexMap;
use teem_compute::lane::{ErasedField, Field, Float, Lane, Vec3};
use teem_core::Origin;

pub use coast::Survey;
use colliders::{Collider, ColliderSpec, Meshes};
use forces::{Drag, Force, ForceSpec, Uniform};
pub use travel::{Body, Journey};

/// The forces and colliders during one step.
#[derive(Clone)]
pub struct World {
    origin: Origin,
    dt: f32,
    /// The uniform forces and drags of a scene, added up: `a = uniform + drag v`.
    linear: (Uniform, Drag),
    /// The others.
    forces: Vec<Force>,
    custom_forces: Vec<Force>,
    /// Those of the mesh colliders. Set them before the first [`update`](Self::update).
    pub meshes: Meshes,
    colliders: IndexMap<String, Collider>,
    /// The first collider that is a level plane at rest.
    ground: Option<usize>,
    /// The user's, while it is held.
    pub pointer: Option<Pointer>,
}

/// The user's hand in the scene. See [`Command::pointer`](teem_core::Command::pointer).
#[derive(Clone, Copy, Default)]
pub struct Pointer {
    /// m, from the origin.
    pub position: glam::Vec3,
    /// From -1 to 1.
    pub strength: f32,
    /// m
    pub radius: f32,
}

impl World {
    /// A world with only a program's own forces in it.
    pub fn new(origin: Origin, dt: f64, custom_forces: &[Arc<dyn ErasedField>]) -> Self {
        let custom_forces = custom_forces.iter().cloned().map(Force::Custom).collect();
        Self {
            origin,
            dt: dt as f32,
            linear: Default::default(),
            forces: Vec::new(),
            custom_forces,
            meshes: Meshes::default(),
            colliders: IndexMap::new(),
            ground: None,
            pointer: None,
        }
    }

    /// Takes on the parameters that hold at the end of the coming step. A collider whose position has
    /// changed since the last call moves there during the step.
    pub fn update(
        &mut self,
        forces: &IndexMap<String, ForceSpec>,
        colliders: &IndexMap<String, ColliderSpec>,
    ) {
        self.linear = Default::default();
        self.forces.clear();
        for force in forces.values().map(|force| force.prepare(self.origin, self.dt)) {
            match force {
                Force::Uniform(uniform) => self.linear.0.add(&uniform),
                Force::Drag(drag) => self.linear.1.add(&drag, self.dt),
                other => self.forces.push(other),
            }
        }
        self.forces.extend_from_slice(&self.custom_forces);
        let prepare =
            |name, spec| Collider::new(spec, self.colliders.get(name), &self.meshes, self.origin, self.dt);
        self.colliders = colliders.iter().map(|(name, spec)| (name.clone(), prepare(name, spec))).collect();
        self.ground = self.colliders().position(Collider::is_floor);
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
        sum + self.linear_acceleration(position, velocity)
    }

    #[inline(always)]
    fn linear_acceleration<L: Lane>(&self, position: Vec3<L>, velocity: Vec3<L>) -> Vec3<L> {
        let any_time = Float::splat(0.0);
        self.linear.0.at(position, velocity, any_time) + self.linear.1.at(position, velocity, any_time)
    }
}
