//! The stages of a step.

use teem_core::Result;
use teem_world::World;
use teem_world::colliders::proximity::{Clearance, Search};

use crate::contacts::{FindFeatureContacts, FindPinches, FindPlanes, Hand, Obstacles};
use crate::forces::{ExternalForces, Reference};
use crate::schedule::Schedule;
use crate::solver::Pass;
use crate::tear::Tear;
use crate::tethers::{Reroute, UpdateTethers};
use crate::view::CopyMotion;
use crate::{Cloth, ClothSpec};

/// The rounds of rerouting in a step. A tear's effect on the routes spreads by one edge a round, and the tethers of a
/// loose piece grow by as much.
const REROUTE_ROUNDS: usize = 12;

/// The default clearance from a system's elements, in edges. It is just over half a cell's diagonal, so none passes
/// between the vertices.
const ELEMENT_CLEARANCE: f32 = 0.72;

/// The least clearance, in meters. An `f32` could not tell the two sides of a triangle apart much closer.
const LEAST_CLEARANCE: f32 = 2e-4;

/// What a search has found is kept over a travel of this many edges, and at most of so many meters.
const SLACK: f32 = 0.15;
const MAX_SLACK: f32 = 0.008;

/// The search for contacts allows for the strain under this tension over density, in m²/s², up to a strain of 2.
const GREAT_TENSION: f32 = 2000.0;

impl Cloth {
    pub(crate) fn take_step(&mut self, spec: &ClothSpec, world: &World) -> Result<()> {
        let (backend, len, dt) = (self.setup.backend.clone(), self.mesh.len(), self.setup.dt);
        let world = &*world.with_surfaces(spec.friction);
        backend.map(&CopyMotion, len, &[&self.vertices], &mut self.before);
        self.update_pins(spec)?;
        if self.holding.reference.is_some() {
            let drive =
                self.clamps.drive(spec, &self.mesh, self.center, world, [f64::from(self.steps + 1) * dt, dt]);
            backend.map(&drive, len, &[&self.holding.attachments], &mut self.vertices);
        }
        let may_touch = world.colliders().len() > 0 || self.self_collision.is_some() || self.seams.is_some();
        let schedule = Schedule::new(spec, &self.mesh.inertia, dt, may_touch);
        self.holding.solver.update(&schedule, &self.triangles, self.is_damaged);
        let weather = world.weather();
        for done in 0..schedule.intervals {
            let time = (f64::from(self.steps) + f64::from(done) / f64::from(schedule.intervals)) * dt;
            let reference = Reference::new(&self.vertices, self.holding.reference.unwrap_or(0));
            let forces = ExternalForces {
                weather: &weather,
                schedule: &schedule,
                center: self.center,
                reference,
                air: spec.air,
                density: spec.material_params().density,
                time: time as f32,
                max_growth: if self.is_damaged { 1.0 } else { 36.0 },
                is_being_sewn: self.seams.is_some() && (time as f32) < spec.sewing_time,
            };
            backend.map(&forces, len, &[&self.vertices, &self.holding.constants], &mut self.inputs);
            if let Some(curvature) = &mut self.holding.curvature {
                curvature.add_forces(
                    &backend,
                    &schedule,
                    [&self.vertices, &self.triangles],
                    &mut self.inputs,
                );
            }
            let pass = Pass {
                schedule,
                has_tethers: self.update_tethers(spec, &schedule, reference),
                has_planes: world.colliders().len() > 0,
            };
            let has_contacts = self.find_contacts(spec, world, &schedule, time as f32, done)?;
            let contacts = has_contacts.then_some(&mut self.contacts);
            self.holding.solver.run(&backend, &pass, &self.inputs, contacts, &mut self.vertices);
        }
        self.tear(spec, world);
        Ok(())
    }

    /// Gives the solver the tethers, if the cloth needs any. It returns whether it does.
    fn update_tethers(&mut self, spec: &ClothSpec, schedule: &Schedule, reference: Reference) -> bool {
        let (holding, max_stretch) = (&mut self.holding, spec.material_params().max_stretch);
        let is_needed = holding.reference.is_some() && (schedule.is_softened || spec.max_stretch.is_some());
        let stay = spec.clamps.is_empty() && !self.is_damaged;
        if is_needed && (holding.tethered_for.replace(max_stretch) != Some(max_stretch) || !stay) {
            let kernel = UpdateTethers {
                pins: &holding.pins,
                route_unit: holding.route_unit,
                max_stretch,
                reference,
                interval: schedule.interval(),
            };
            let inputs = [&self.routing[0], &holding.attachments, &self.vertices];
            self.setup.backend.map(&kernel, self.mesh.len(), &inputs, &mut self.inputs);
        }
        is_needed
    }

    /// Finds the contact planes and the contacts of the interval that begins at `time`, after `done` others
    /// of its step. It returns whether there may be any contacts.
    fn find_contacts(
        &mut self,
        spec: &ClothSpec,
        world: &World,
        schedule: &Schedule,
        time: f32,
        done: u32,
    ) -> Result<bool> {
        let (backend, mesh, constants) = (&self.setup.backend, &*self.mesh, &mut self.holding.constants);
        let time_left = schedule.interval() * (schedule.intervals - done) as f32;
        let (vertices, keys, contacts) = (&self.vertices, self.contacts.keys, &mut self.contacts);
        let clearance = Clearance {
            planes: spec.thickness,
            elements: spec.clearance.unwrap_or(ELEMENT_CLEARANCE * mesh.spacing),
            surfaces: 2.0 * spec.thickness.max(LEAST_CLEARANCE),
            solids: spec.clearance.unwrap_or(spec.thickness).max(LEAST_CLEARANCE),
        };
        let containers = Vec::from_iter(self.containers.iter().filter_map(|name| world.collider_index(name)));
        let search = Search {
            clearance,
            time_left,
            duration: schedule.interval(),
            slack: (SLACK * mesh.spacing).min(MAX_SLACK),
            containers: &containers,
        };
        let stretch = 1.0
            + (GREAT_TENSION / (spec.material_params().stretch / spec.material_params().density)).min(2.0);
        let obstacles = Obstacles { world, search, center: self.center, stretch, is_first: done == 0 };
        if world.colliders().len() > 0 {
            backend.map(
                &FindPlanes(obstacles),
                mesh.len(),
                &[vertices, constants, self.holding.solver.work()],
                &mut self.inputs,
            );
        }

        let hold = world.own_hold().filter(|hold| (hold.element as usize) < mesh.len());
        if !(world.has_solids() || hold.is_some() || self.self_collision.is_some() || self.seams.is_some()) {
            return Ok(false);
        }
        contacts.clear();
        if world.has_solids() {
            let (edges, triangles, inputs) = (&mut self.edges, &mut self.triangles, &self.inputs);
            contacts.find(
                &FindFeatureContacts::<2> { obstacles, first_key: keys.edges },
                edges,
                &[vertices, inputs, triangles],
            )?;
            contacts.find(
                &FindFeatureContacts::<3> { obstacles, first_key: keys.faces },
                triangles,
                &[vertices, inputs],
            )?;
            let pinches = FindPinches { pass: schedule.pass, first_key: keys.pinches };
            contacts.find(&pinches, constants, &[vertices, inputs, &self.corners])?;
        }
        if let Some(self_collision) = &mut self.self_collision {
            self_collision.find(backend, vertices, schedule.interval(), spec.friction, contacts)?;
        }
        if let Some(seams) = &mut self.seams {
            seams.find(mesh, schedule, spec.sewing_time - time, vertices, contacts)?;
        }
        if let Some(hold) = hold {
            let hand =
                Hand::new(spec, mesh, schedule, (hold.element, hold.position - self.center), keys.hand);
            contacts.find(&hand, constants, &[vertices, &self.inputs])?;
        }
        contacts.load_springs(schedule, &self.inputs);
        Ok(true)
    }

    /// Tears away the triangles that a blade cuts or that are overstretched, and updates the routes to the pins.
    fn tear(&mut self, spec: &ClothSpec, world: &World) {
        let blades = world.blades.iter().map(|blade| Some(blade.map(|corner| corner - self.center)));
        for blade in blades.chain(spec.tears_at.map(|_| None)) {
            let tear = Tear { limit: spec.tears_at, blade };
            self.setup.backend.map(&tear, self.triangles.len(), &[&self.vertices], &mut self.triangles);
            self.is_damaged = true;
        }
        if self.is_damaged {
            self.reroute(REROUTE_ROUNDS);
        }
    }

    /// Runs up to `rounds` rounds of [`Reroute`].
    pub(crate) fn reroute(&mut self, rounds: usize) {
        let (backend, holding) = (&self.setup.backend, &self.holding);
        for _ in 0..rounds {
            let [routing, next] = &mut self.routing;
            let inputs =
                [&*routing, &holding.attachments, &holding.constants, &self.corners, &self.triangles];
            backend.map(&Reroute { route_unit: holding.route_unit }, self.mesh.len(), &inputs, next);
            std::mem::swap(routing, next);
            // Only the CPU can see at no cost that further rounds would change nothing.
            if backend.cpu().is_some()
                && (0..2).all(|set| routing.host().column(set) == next.host().column(set))
            {
                break;
            }
        }
    }
}
