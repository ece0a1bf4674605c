//! Internal to Teem: the forces and colliders that every system feels. It makes no compatibility
//! promise; depend on the `teem` crate.
//!
//! A scene's tables are turned into a [`World`] once a step. That is where parameter arithmetic is
//! done, so that the lane code has only what differs by element left to do.

mod coast;
pub mod colliders;
pub mod forces;
mod integrator;
pub mod noise;
pub mod region;
mod spin;
mod travel;

use std::sync::Arc;

use indexmap::IndexMap;
use teem_compute::lane::{ErasedField, Float, HostLane, Lane, Probe, Scalar, Vec3, Word};
use teem_compute::random::Stream;
use teem_core::Origin;

pub use coast::Survey;
use colliders::{Collider, ColliderSpec, Meshes};
use forces::{Felt, Force, ForceSpec, Setting};
pub use integrator::{Integral, Integrator};
pub use travel::{Body, Journey};

/// The forces and colliders during one step.
#[derive(Clone)]
pub struct World {
    origin: Origin,
    dt: f32,
    /// The scene's, for forces that are random. Set it before the first [`update`](Self::update).
    pub seed: u64,
    /// Each with the systems that it is limited to.
    forces: Vec<(Force, Option<Vec<String>>)>,
    custom_forces: Vec<Arc<dyn ErasedField>>,
    /// Those of the system whose turn it is.
    felt: Felt,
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
    /// m
    pub radius: f32,
    /// From 0 to 1.
    pub pull: f32,
    /// From 0 to 1.
    pub push: f32,
}

impl World {
    /// A world with only a program's own forces in it.
    pub fn new(origin: Origin, dt: f64, custom_forces: &[Arc<dyn ErasedField>]) -> Self {
        Self {
            origin,
            dt: dt as f32,
            seed: 0,
            forces: Vec::new(),
            custom_forces: custom_forces.to_vec(),
            felt: Felt::default(),
            meshes: Meshes::default(),
            colliders: IndexMap::new(),
            ground: None,
            pointer: None,
        }
    }

    /// Takes on the parameters that hold at the end of the coming step. A collider whose position or
    /// rotation has changed since the last call moves there during the step.
    pub fn update(
        &mut self,
        forces: &IndexMap<String, ForceSpec>,
        colliders: &IndexMap<String, ColliderSpec>,
    ) {
        let prepare = |(name, spec): (&String, &ForceSpec)| {
            let stream = Stream::new(self.seed, name).branch("force");
            (spec.prepare(&Setting { origin: self.origin, dt: self.dt, stream }), spec.systems.clone())
        };
        let custom = self.custom_forces.iter().map(|force| (Force::Apart(force.clone()), None));
        self.forces = forces.iter().filter(|(_, spec)| spec.enabled).map(prepare).chain(custom).collect();
        self.felt = self.all_forces();
        let prepare =
            |name, spec| Collider::new(spec, self.colliders.get(name), &self.meshes, self.origin, self.dt);
        self.colliders = colliders.iter().map(|(name, spec)| (name.clone(), prepare(name, spec))).collect();
        self.ground = self.colliders().position(Collider::is_floor);
    }

    /// The world as the system of this name meets it: without the forces that are limited to others.
    pub fn turn_to(&mut self, system: &str) -> &Self {
        if self.forces.iter().any(|(_, systems)| systems.is_some()) {
            let is_among = |names: &Vec<String>| names.iter().any(|name| name == system);
            let felt = self.forces.iter().filter(|(_, systems)| systems.as_ref().is_none_or(is_among));
            self.felt = Felt::of(felt.map(|(force, _)| force), self.dt);
        }
        self
    }

    /// The colliders, in the scene's order.
    #[inline(always)]
    pub fn colliders(&self) -> indexmap::map::Values<'_, String, Collider> {
        self.colliders.values()
    }

    /// The sum of the forces, in m/s².
    #[inline(always)]
    pub fn acceleration<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        self.felt.acceleration(probe)
    }

    /// m/s²: what all the forces together do to something at rest at each of these places, at `time`.
    pub fn field(&self, places: &[glam::Vec3], time: f32) -> Vec<glam::Vec3> {
        let (forces, time, held) = (self.all_forces(), Float::splat(time), Float::splat(0.0));
        let at = |(key, place): (u32, &glam::Vec3)| {
            let probe = Probe {
                position: Vec3::splat(*place),
                velocity: Vec3::zero(),
                time,
                held,
                key: Word::splat(key),
            };
            let Vec3 { x, y, z } = forces.acceleration(probe);
            [x, y, z].map(|part| f32::from_bits(Scalar::to_array(part.as_word())[0])).into()
        };
        (0..).zip(places).map(at).collect()
    }

    fn all_forces(&self) -> Felt {
        Felt::of(self.forces.iter().map(|(force, _)| force), self.dt)
    }
}
