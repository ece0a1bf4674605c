//! The forces and colliders, once for each origin that a system measures from.
//!
//! An `f32` is precise only near its origin. Each system has its own, so none depends on where the others are.

use teem_core::{Origin, Plan};
use teem_world::World;
use teem_world::colliders::MovingSurface;

use super::step_order::ScheduledSystem;

#[derive(Clone)]
pub(super) struct Worlds {
    /// One for each distinct origin, and never none.
    pub all: Vec<World>,
    /// For each system, the index of its world.
    homes: Vec<usize>,
}

impl Worlds {
    /// Makes the worlds for systems with these origins.
    pub fn new(origins: &[Origin], make: impl Fn(Origin) -> World) -> Self {
        let mut all = vec![make(origins.first().copied().unwrap_or_default())];
        let mut home = |origin: &Origin| {
            all.iter().position(|world| world.origin() == *origin).unwrap_or_else(|| {
                all.push(make(*origin));
                all.len() - 1
            })
        };
        let homes = origins.iter().map(&mut home).collect();
        Self { all, homes }
    }

    /// The world as a system meets it.
    pub fn select_system(&mut self, system: usize, name: &str) -> &World {
        self.all[self.homes[system]].select_system(name)
    }

    /// Sets the surfaces that a system meets.
    pub fn give_surfaces(&mut self, system: usize, surfaces: Vec<MovingSurface>) {
        self.all[self.homes[system]].surfaces = surfaces;
    }

    pub fn origin_of(&self, system: usize) -> Origin {
        self.all[self.homes[system]].origin()
    }

    /// Each system's origin.
    pub fn origins(&self) -> Vec<Origin> {
        (0..self.homes.len()).map(|system| self.origin_of(system)).collect()
    }
}

/// Each system's origin. One that is born of another's events lies where that one does.
pub(super) fn origins(plans: &[&Plan], order: &[ScheduledSystem]) -> Vec<Origin> {
    let mut origins: Vec<Origin> = plans.iter().map(|plan| plan.origin).collect();
    for ScheduledSystem { system, source, .. } in order {
        origins[*system] = origins[source.unwrap_or(*system)];
    }
    origins
}
