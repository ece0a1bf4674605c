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
pub mod swarm;
mod travel;
mod weather;

use std::sync::Arc;

use indexmap::IndexMap;
use teem_compute::lane::{ErasedField, Float, HostLane, Lane, Probe, Scalar, Vec3, Word};
use teem_compute::random::Stream;
use teem_core::Origin;

pub use coast::Survey;
use colliders::{Collider, ColliderSpec, Meshes};
use forces::{Felt, Force, ForceSpec, Setting};
pub use integrator::{Integral, Integrator};
use swarm::Swarms;
pub use travel::{Body, Journey};
pub use weather::Weather;

/// The forces and colliders during one step.
#[derive(Clone)]
pub struct World {
    origin: Origin,
    dt: f32,
    /// The scene's, for forces that are random. Set it before the first [`update`](Self::update).
    pub seed: u64,
    forces: Vec<Acting>,
    custom_forces: Vec<Arc<dyn ErasedField>>,
    /// The name of the system whose turn it is.
    turn: String,
    /// That system's forces.
    felt: Felt,
    /// Those of the mesh colliders. Set them before the first [`update`](Self::update).
    pub meshes: Meshes,
    /// The elements that forces and colliders are made of. Set them before each [`update`](Self::update).
    pub swarms: Swarms,
    colliders: IndexMap<String, Collider>,
    /// The first collider that is a level plane at rest.
    ground: Option<usize>,
    /// The user's, while it is held.
    pub pointer: Option<Pointer>,
    /// The user's hold on a cloth.
    pub grip: Option<Grip>,
    /// Triangles that cut cloth in the coming step, in meters from the origin.
    pub blades: Vec<[glam::Vec3; 3]>,
}

#[derive(Clone)]
struct Acting {
    force: Force,
    /// The systems that it is limited to.
    systems: Option<Vec<String>>,
    /// See [`ForceSpec::air`].
    air: Option<Force>,
}

/// See [`Command::grab`](teem_core::Command::grab).
#[derive(Clone)]
pub struct Grip {
    /// The cloth's name.
    pub system: String,
    /// The vertex's id.
    pub vertex: u32,
    /// m, from the origin.
    pub position: glam::Vec3,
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
            turn: String::new(),
            felt: Felt::default(),
            swarms: Swarms::default(),
            meshes: Meshes::default(),
            colliders: IndexMap::new(),
            ground: None,
            pointer: None,
            grip: None,
            blades: Vec::new(),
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
            let setting =
                Setting { origin: self.origin, dt: self.dt, stream, atlas: self.swarms.forces.get(name) };
            Acting { force: spec.prepare(&setting), systems: spec.systems.clone(), air: spec.air(&setting) }
        };
        let custom = self.custom_forces.iter().map(|force| Acting {
            force: Force::Apart(force.clone()),
            systems: None,
            air: None,
        });
        self.forces = forces.iter().filter(|(_, spec)| spec.enabled).map(prepare).chain(custom).collect();
        self.felt = self.all_forces();
        let prepare = |name: &String, spec| {
            let parts = (&self.meshes, self.swarms.colliders.get(name));
            Collider::new(spec, self.colliders.get(name), parts, self.origin, self.dt)
        };
        self.colliders = colliders.iter().map(|(name, spec)| (name.clone(), prepare(name, spec))).collect();
        self.ground = self.colliders().position(Collider::is_floor);
    }

    /// The world as the system of this name meets it: without the forces that are limited to others, and
    /// without its own elements as colliders.
    pub fn turn_to(&mut self, system: &str) -> &Self {
        system.clone_into(&mut self.turn);
        if self.forces.iter().any(|acting| acting.systems.is_some()) {
            self.felt = Felt::of(self.acting().map(|acting| &acting.force), self.dt);
        }
        self.colliders.values_mut().for_each(|collider| collider.turn_to(system));
        self
    }

    /// The forces on the system whose turn it is.
    fn acting(&self) -> impl Iterator<Item = &Acting> {
        self.forces
            .iter()
            .filter(|acting| acting.systems.as_ref().is_none_or(|names| names.contains(&self.turn)))
    }

    /// The user's hold, if it is on the system whose turn it is.
    pub fn own_grip(&self) -> Option<&Grip> {
        self.grip.as_ref().filter(|grip| grip.system == self.turn)
    }

    /// The collider of this name.
    pub fn collider(&self, name: &str) -> Option<&Collider> {
        self.colliders.get(name)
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
        Felt::of(self.forces.iter().map(|acting| &acting.force), self.dt)
    }
}
