//! The site, its routes and its terrain, kept in step with the live parameters, the doors and the colliders.

use teem_core::{Origin, Result};
use teem_world::World;
use teem_world::colliders::Collider;

use crate::routes::{Routes, SendTarget};
use crate::site::Site;
use crate::spawn::Spawner;
use crate::spec::{CrowdSpec, DoorSpec};
use crate::terrain::{Conditions, DoorState, Terrain};

/// Where a crowd walks, ready for its kernels.
pub struct SiteMap {
    /// The keys that the map was made from.
    spec: CrowdSpec,
    conditions: Conditions,
    send_targets: Vec<SendTarget>,
    origin: Origin,
    pub(crate) site: Site,
    pub(crate) routes: Routes,
    pub(crate) terrain: Terrain,
}

impl SiteMap {
    /// The map with every door open, and no collider.
    pub(crate) fn unobstructed(spec: &CrowdSpec, site: Site) -> Result<Self> {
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
        send_targets: &[SendTarget],
        origin: Origin,
    ) -> Result<Self> {
        let routes = Routes::new(spec, &site, send_targets, origin);
        let terrain = Terrain::new(spec, &site, &routes, &conditions, origin)?;
        Ok(Self {
            spec: spec.clone(),
            conditions,
            send_targets: send_targets.to_vec(),
            origin,
            site,
            routes,
            terrain,
        })
    }

    /// Refuses a live change that the next step could not follow.
    pub(crate) fn accept(&self, spec: &CrowdSpec) -> Result<()> {
        if spec.has_site_of(&self.spec) { Ok(()) } else { self.site.edited(spec).map(drop) }
    }

    /// Rebuilds the map if anything has changed. Without a time, every door is open.
    pub(crate) fn update(
        &mut self,
        spec: &CrowdSpec,
        world: &World,
        send_targets: &[SendTarget],
        origin: Origin,
        time: Option<f64>,
    ) -> Result<()> {
        let doors = || spec.doors.values().map(|door| door_state(door, time));
        let colliders = || world.colliders().filter(|collider| !collider.is_moving() && !collider.is_floor());
        let known: &[Collider] = &self.conditions.colliders;
        let is_current = origin == self.origin
            && send_targets == self.send_targets
            && spec.has_site_of(&self.spec)
            && doors().eq(self.conditions.doors.iter().copied())
            && colliders().count() == known.len()
            && colliders().zip(known).all(|(collider, known)| collider.is_same_solid(known));
        if !is_current {
            let conditions =
                Conditions { doors: doors().collect(), colliders: colliders().cloned().collect() };
            *self = Self::new(spec, self.site.edited(spec)?, conditions, send_targets, origin)?;
        }
        Ok(())
    }

    pub(crate) fn spawner<'a>(&'a self, spec: &'a CrowdSpec) -> Spawner<'a> {
        Spawner { spec, site: &self.site, routes: &self.routes, terrain: &self.terrain, origin: self.origin }
    }
}

fn door_state(door: &DoorSpec, time: Option<f64>) -> DoorState {
    match time.filter(|time| door.is_shut(*time)) {
        None => DoorState::Open,
        Some(time) if door.opens.is_some_and(|opens| opens > time) => DoorState::ShutForNow,
        Some(_) => DoorState::ShutForGood,
    }
}
