//! The stages of a step.

use glam::Affine3A;
use teem_compute::lane::Table;
use teem_core::Result;
use teem_world::World;
use teem_world::colliders::{Clearance, Collider};

use crate::collision::{FindContactPlanes, Obstacles, SweepVertices};
use crate::forces::ExternalForces;
use crate::integrate::Integrate;
use crate::kinematic::{CopyMotion, DriveHeldVertices, Grab};
use crate::solver::Solver;
use crate::tear::Tear;
use crate::tethers::{Reroute, UpdateTethers};
use crate::{Cloth, ClothSpec};

/// The number of substeps for which the external forces and the neighbor lists are reused.
const REFRESH_SUBSTEPS: u32 = 4;

/// The rounds of rerouting in a step. A tear's effect on the routes spreads by one edge a round, and the tethers of a
/// loose piece grow by as much.
const REROUTE_ROUNDS: usize = 12;

/// The default clearance, in edges. It is just over half a cell's diagonal.
const CLEARANCE: f32 = 0.72;
/// The radius of the user's grab, in edges.
const GRAB_RADIUS: f32 = 1.6;

impl Cloth {
    pub(crate) fn take_step(&mut self, spec: &ClothSpec, world: &World) -> Result<()> {
        let dt = self.setup.dt as f32;
        let clearance = Clearance {
            flat: spec.thickness,
            curved: spec.clearance.unwrap_or(CLEARANCE * self.mesh.spacing),
        };
        let obstacles = Obstacles { world, center: self.center, clearance, dt };
        let has_colliders = world.colliders().len() > 0;

        self.serial.map(&CopyMotion, self.mesh.len(), &[&self.vertices], &mut self.before);
        self.update_pins(spec)?;
        let pins_move = self.drive_held_vertices(spec, world);
        if has_colliders {
            self.setup.backend.map(
                &FindContactPlanes(obstacles),
                self.mesh.len(),
                &[&self.vertices],
                &mut self.planes,
            );
        }
        self.take_substeps(spec, world, has_colliders, pins_move);
        if has_colliders {
            self.setup.backend.map(
                &SweepVertices(obstacles),
                self.mesh.len(),
                &[&self.before, &self.planes],
                &mut self.vertices,
            );
        }
        self.tear(spec, world);
        Ok(())
    }

    /// Sets the velocities of held vertices, and updates the solvers' gains if needed. Returns whether any clamp may
    /// move.
    fn drive_held_vertices(&mut self, spec: &ClothSpec, world: &World) -> bool {
        let hold = world.own_hold().filter(|hold| (hold.element as usize) < self.mesh.len());
        let grab = hold.map(|hold| Grab {
            slot: self.mesh.slot(hold.element),
            position: hold.position - self.center,
            radius: GRAB_RADIUS * self.mesh.spacing,
            tears: spec.tears_at.is_some(),
        });
        let gains_key = Some((spec.material_params(), spec.substeps, grab.map(|grab| grab.slot)));
        let is_stale = std::mem::replace(&mut self.gains_key, gains_key) != gains_key || self.is_damaged;
        if is_stale || !spec.clamps.is_empty() {
            self.update_tethers(spec);
        }
        let poses = spec.clamps.values().zip(&self.clamp_frames).flat_map(|(clamp, clamp_frame)| {
            let carrier = clamp
                .collider
                .as_ref()
                .and_then(|name| world.collider(name))
                .map_or(Affine3A::IDENTITY, Collider::pose);
            let shift = Affine3A::from_translation(glam::Vec3::from(clamp.offset) - self.center);
            (shift * carrier * *clamp_frame).to_cols_array()
        });
        let kernel = DriveHeldVertices {
            poses: Table::transient(&poses.collect::<Vec<_>>()),
            grab,
            dt: self.setup.dt as f32,
        };
        let inputs = [&self.constants, &self.attachments, &self.before, &self.tethers];
        self.serial.map(&kernel, self.mesh.len(), &inputs, &mut self.vertices);
        for solver in self.solvers.iter_mut().filter(|_| is_stale) {
            let substep = (self.setup.dt / f64::from(spec.substeps)) as f32;
            solver.update_gains(
                &self.serial,
                spec.material_params(),
                substep,
                &self.vertices,
                &self.triangles,
            );
        }
        spec.clamps.values().any(|clamp| clamp.collider.is_some() || clamp.offset != [0.0; 3])
    }

    fn update_tethers(&mut self, spec: &ClothSpec) {
        let kernel = UpdateTethers {
            pins: &self.pins,
            route_unit: self.route_unit,
            max_stretch: spec.material_params().max_stretch,
        };
        self.serial.map(
            &kernel,
            self.mesh.len(),
            &[&self.routing[0], &self.attachments, &self.vertices],
            &mut self.tethers,
        );
    }

    fn take_substeps(&mut self, spec: &ClothSpec, world: &World, has_colliders: bool, pins_move: bool) {
        let (weather, len, substep) =
            (world.weather(), self.mesh.len(), self.setup.dt / f64::from(spec.substeps));
        for done in 0..=spec.substeps {
            let is_last = done == spec.substeps;
            if done > 0 {
                Solver::relax(&self.solvers, &self.serial, &mut self.vertices);
                if pins_move {
                    self.update_tethers(spec);
                }
            }
            if done % REFRESH_SUBSTEPS == 0 && !is_last {
                let forces = ExternalForces {
                    weather: &weather,
                    center: self.center,
                    air: spec.air,
                    density: spec.material_params().density,
                    time: (f64::from(self.steps) * self.setup.dt + f64::from(done) * substep) as f32,
                    held: REFRESH_SUBSTEPS as f32 * substep as f32,
                };
                self.serial.map(
                    &forces,
                    len,
                    &[&self.vertices, &self.constants, &self.corners, &self.triangles],
                    &mut self.accelerations,
                );
                self.self_collision
                    .iter_mut()
                    .for_each(|self_collision| self_collision.find_neighbors(&self.serial, &self.vertices));
            }
            if let Some(self_collision) = self.self_collision.as_mut().filter(|_| done > 0) {
                self_collision.separate(&self.serial, &self.vertices, substep as f32, spec.friction);
            }
            let integrate = Integrate {
                substep: substep as f32,
                done,
                is_last,
                has_tethers: !(spec.pins.is_empty() && spec.clamps.is_empty()),
                has_colliders,
                has_shifts: self.self_collision.is_some(),
            };
            // Without self-collision the last input is not read.
            let shifts = self
                .self_collision
                .as_ref()
                .map_or(&self.accelerations, |self_collision| &self_collision.shifts);
            integrate.apply(
                &self.serial,
                [&self.accelerations, &self.tethers, &self.planes, shifts],
                &mut self.vertices,
            );
        }
    }

    /// Tears away the triangles that a blade cuts or that are overstretched, and updates the routes to the pins.
    fn tear(&mut self, spec: &ClothSpec, world: &World) {
        let blades = world.blades.iter().map(|blade| Some(blade.map(|corner| corner - self.center)));
        for blade in blades.chain(spec.tears_at.map(|_| None)) {
            let tear = Tear { limit: spec.tears_at, blade };
            self.serial.map(&tear, self.triangles.len(), &[&self.vertices], &mut self.triangles);
            self.is_damaged = true;
        }
        if self.is_damaged {
            self.reroute(REROUTE_ROUNDS);
        }
    }

    /// Runs up to `rounds` rounds of [`Reroute`].
    pub(crate) fn reroute(&mut self, rounds: usize) {
        for _ in 0..rounds {
            let [routing, next] = &mut self.routing;
            let inputs = [&*routing, &self.attachments, &self.constants, &self.corners, &self.triangles];
            self.serial.map(&Reroute { route_unit: self.route_unit }, self.mesh.len(), &inputs, next);
            std::mem::swap(routing, next);
            // Only the CPU can see at no cost that further rounds would change nothing.
            if self.serial.cpu().is_some()
                && (0..2).all(|set| routing.host().column(set) == next.host().column(set))
            {
                break;
            }
        }
    }
}
