//! The stages of a step.

use glam::Affine3A;
use teem_compute::lane::Table;
use teem_core::Result;
use teem_world::World;
use teem_world::colliders::{Clearance, Collider};

use crate::advance::Advance;
use crate::barriers::{Fence, Guard, Obstacles};
use crate::hold::{Hand, Hold, Remember};
use crate::push::Push;
use crate::solver::Solver;
use crate::tear::Tear;
use crate::ties::{Reroute, Tether};
use crate::{Cloth, ClothSpec};

/// Substeps for which the forces and the lists of nearby vertices last.
const ROUND: u32 = 4;

/// Edges that news of a tear travels in a step, and by which the tethers of a loose piece grow.
const REROUTES: usize = 12;

/// In edges: the default clearance, which is just over half a cell's diagonal, and the radius of a hand.
const CLEARANCE: f32 = 0.72;
const HAND: f32 = 1.6;

impl Cloth {
    pub(crate) fn take_step(&mut self, spec: &ClothSpec, world: &World) -> Result<()> {
        let dt = self.setup.dt as f32;
        let clearance = Clearance {
            flat: spec.thickness,
            curved: spec.clearance.unwrap_or(CLEARANCE * self.pattern.spacing),
        };
        let obstacles = Obstacles { world, center: self.center, clearance, dt };
        let has_walls = world.colliders().len() > 0;

        self.alone.map(&Remember, self.pattern.len(), &[&self.vertices], &mut self.before);
        self.follow_pins(spec)?;
        let pins_move = self.hold(spec, world);
        if has_walls {
            self.setup.backend.map(&Fence(obstacles), self.pattern.len(), &[&self.vertices], &mut self.walls);
        }
        self.take_substeps(spec, world, has_walls, pins_move);
        if has_walls {
            self.setup.backend.map(
                &Guard(obstacles),
                self.pattern.len(),
                &[&self.before, &self.walls],
                &mut self.vertices,
            );
        }
        self.tear(spec, world);
        Ok(())
    }

    /// Sets the held vertices going, and tunes the solvers to what has changed. Returns whether any clamp may move.
    fn hold(&mut self, spec: &ClothSpec, world: &World) -> bool {
        let grip = world.own_grip().filter(|grip| (grip.vertex as usize) < self.pattern.len());
        let hand = grip.map(|grip| Hand {
            slot: self.pattern.slot(grip.vertex),
            position: grip.position - self.center,
            radius: HAND * self.pattern.spacing,
            tears: spec.tears_at.is_some(),
        });
        let tuning = Some((spec.makeup(), spec.substeps, hand.map(|hand| hand.slot)));
        let is_stale = std::mem::replace(&mut self.tuning, tuning) != tuning || self.is_damaged;
        if is_stale || !spec.clamps.is_empty() {
            self.tether(spec);
        }
        let poses = spec.clamps.values().zip(&self.mounts).flat_map(|(clamp, mount)| {
            let carrier = clamp
                .collider
                .as_ref()
                .and_then(|name| world.collider(name))
                .map_or(Affine3A::IDENTITY, Collider::pose);
            let shift = Affine3A::from_translation(glam::Vec3::from(clamp.offset) - self.center);
            (shift * carrier * *mount).to_cols_array()
        });
        let hold =
            Hold { poses: Table::fleeting(&poses.collect::<Vec<_>>()), hand, dt: self.setup.dt as f32 };
        let inputs = [&self.bodies, &self.ties, &self.before, &self.tethers];
        self.alone.map(&hold, self.pattern.len(), &inputs, &mut self.vertices);
        for solver in self.solvers.iter_mut().filter(|_| is_stale) {
            let substep = (self.setup.dt / f64::from(spec.substeps)) as f32;
            solver.tune(&self.alone, spec.makeup(), substep, &self.vertices, &self.triangles);
        }
        spec.clamps.values().any(|clamp| clamp.collider.is_some() || clamp.offset != [0.0; 3])
    }

    fn tether(&mut self, spec: &ClothSpec) {
        let tether = Tether { pins: &self.pins, unit: self.unit, max_stretch: spec.makeup().max_stretch };
        self.alone.map(
            &tether,
            self.pattern.len(),
            &[&self.ways[0], &self.ties, &self.vertices],
            &mut self.tethers,
        );
    }

    fn take_substeps(&mut self, spec: &ClothSpec, world: &World, has_walls: bool, pins_move: bool) {
        let (weather, len, substep) =
            (world.weather(), self.pattern.len(), self.setup.dt / f64::from(spec.substeps));
        for done in 0..=spec.substeps {
            let is_last = done == spec.substeps;
            if done > 0 {
                Solver::relax(&self.solvers, &self.alone, &mut self.vertices);
                if pins_move {
                    self.tether(spec);
                }
            }
            if done % ROUND == 0 && !is_last {
                let push = Push {
                    weather: &weather,
                    center: self.center,
                    air: spec.air,
                    density: spec.makeup().density,
                    time: (f64::from(self.steps) * self.setup.dt + f64::from(done) * substep) as f32,
                    held: ROUND as f32 * substep as f32,
                };
                self.alone.map(
                    &push,
                    len,
                    &[&self.vertices, &self.bodies, &self.corners, &self.triangles],
                    &mut self.pushes,
                );
                self.folds.iter_mut().for_each(|folds| folds.look(&self.alone, &self.vertices));
            }
            if let Some(folds) = self.folds.as_mut().filter(|_| done > 0) {
                folds.part(&self.alone, &self.vertices, substep as f32, spec.friction);
            }
            let advance = Advance {
                substep: substep as f32,
                done,
                is_last,
                is_tied: !(spec.pins.is_empty() && spec.clamps.is_empty()),
                has_walls,
                has_shifts: self.folds.is_some(),
            };
            // Without folds the last input is not read.
            let shifts = self.folds.as_ref().map_or(&self.pushes, |folds| &folds.shifts);
            advance.apply(
                &self.alone,
                [&self.pushes, &self.tethers, &self.walls, shifts],
                &mut self.vertices,
            );
        }
    }

    fn tear(&mut self, spec: &ClothSpec, world: &World) {
        let blades = world.blades.iter().map(|blade| Some(blade.map(|corner| corner - self.center)));
        for blade in blades.chain(spec.tears_at.map(|_| None)) {
            let tear = Tear { limit: spec.tears_at, blade };
            self.alone.map(&tear, self.triangles.len(), &[&self.vertices], &mut self.triangles);
            self.is_damaged = true;
        }
        if self.is_damaged {
            self.reroute(REROUTES);
        }
    }

    pub(crate) fn reroute(&mut self, rounds: usize) {
        for _ in 0..rounds {
            let [ways, next] = &mut self.ways;
            let inputs = [&*ways, &self.ties, &self.bodies, &self.corners, &self.triangles];
            self.alone.map(&Reroute { unit: self.unit }, self.pattern.len(), &inputs, next);
            std::mem::swap(ways, next);
            // Only the CPU can see at no cost that further rounds would change nothing.
            if self.alone.cpu().is_some()
                && (0..2).all(|set| ways.host().column(set) == next.host().column(set))
            {
                break;
            }
        }
    }
}
