//! The site, its routes and its terrain, kept in step with the live parameters, the doors and the colliders.

use teem_core::{Origin, Result};
use teem_world::World;
use teem_world::colliders::Collider;

use crate::muster::Muster;
use crate::routes::{Errand, Routes};
use crate::site::Site;
use crate::spec::{CrowdSpec, DoorSpec};
use crate::terrain::{Conditions, DoorState, Terrain};

/// Where a crowd walks, ready for its kernels.
pub struct Map {
    /// What it was made from.
    spec: CrowdSpec,
    conditions: Conditions,
    errands: Vec<Errand>,
    origin: Origin,
    pub(crate) site: Site,
    pub(crate) routes: Routes,
    pub(crate) terrain: Terrain,
}

impl Map {
    /// With every door open, and no collider.
    pub(crate) fn bare(spec: &CrowdSpec, site: Site) -> Result<Self> {
        let origin = site.origin();
        Self::new(
            spec,
            site,
            Conditions { doors: vec![DoorState::Open; spec.doors.len()], colliders: Vec::new() },
            &[],
            origin,
        )
    }

    fn new(
        spec: &CrowdSpec,
        site: Site,
        conditions: Conditions,
        errands: &[Errand],
        origin: Origin,
    ) -> Result<Self> {
        let routes = Routes::new(spec, &site, errands, origin);
        let terrain = Terrain::new(spec, &site, &routes, &conditions, origin)?;
        Ok(Self { spec: spec.clone(), conditions, errands: errands.to_vec(), origin, site, routes, terrain })
    }

    /// Refuses a live change that the next step could not follow.
    pub(crate) fn accept(&self, spec: &CrowdSpec) -> Result<()> {
        if spec.has_site_of(&self.spec) { Ok(()) } else { self.site.edited(spec).map(drop) }
    }

    /// Makes it anew if anything has changed. Without a time, every door is open.
    pub(crate) fn update(
        &mut self,
        spec: &CrowdSpec,
        world: &World,
        errands: &[Errand],
        origin: Origin,
        time: Option<f64>,
    ) -> Result<()> {
        let doors = || spec.doors.values().map(|door| door_state(door, time));
        let colliders = || world.colliders().filter(|collider| !collider.is_moving() && !collider.is_floor());
        let known: &[Collider] = &self.conditions.colliders;
        let is_current = origin == self.origin
            && errands == self.errands
            && spec.has_site_of(&self.spec)
            && doors().eq(self.conditions.doors.iter().copied())
            && colliders().count() == known.len()
            && colliders().zip(known).all(|(collider, known)| collider.is_same_solid(known));
        if !is_current {
            let conditions =
                Conditions { doors: doors().collect(), colliders: colliders().cloned().collect() };
            *self = Self::new(spec, self.site.edited(spec)?, conditions, errands, origin)?;
        }
        Ok(())
    }

    pub(crate) fn muster<'a>(&'a self, spec: &'a CrowdSpec) -> Muster<'a> {
        Muster { spec, site: &self.site, routes: &self.routes, terrain: &self.terrain, origin: self.origin }
    }
}

fn door_state(door: &DoorSpec, time: Option<f64>) -> DoorState {
    match time.filter(|time| door.is_shut(*time)) {
        None => DoorState::Open,
        Some(time) if door.opens.is_some_and(|opens| opens > time) => DoorState::ShutForNow,
        Some(_) => DoorState::ShutForGood,
    }
}
