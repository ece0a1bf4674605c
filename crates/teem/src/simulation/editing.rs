//! Changing a scene while it runs.

use teem_core::{Error, Result};
use teem_world::{Hold, Pointer, World};

use super::{Simulation, couplings};
use crate::build::{Handle, Setting};
use crate::scene::driven::DrivenSpec;
use crate::scene::in_place::{Change, Follower};
use crate::scene::spec::SceneSpec;
use crate::{Command, Scene};

impl Simulation {
    /// Sets a live key from the next step on. For a number, a vector, a color or a switch, that takes the same
    /// time in any scene, and after the first time allocates nothing.
    pub fn set<T: Setting>(&mut self, key: &Handle<T>, value: impl Into<T>) -> Result<()> {
        let value = value.into();
        let small = value.to_small().filter(|_| !self.options.record_history);
        if small.is_some_and(|small| {
            self.edit_in_place(|scene, follow| scene.set_in_place(key.keys(), small, follow))
        }) {
            return Ok(());
        }
        self.scene.check_handle(key)?;
        self.apply(key.command(&value))
    }

    /// Changes the scene from the next step on. A structural parameter, such as `capacity`, is refused:
    /// edit the [`scene`](Self::scene) and start a new simulation.
    pub fn apply(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Pointer { position, radius, pull, push, .. } => {
                let are_shares = [pull, push].iter().all(|share| (0.0..=1.0).contains(share));
                if !(are_shares && (1e-6..=1e9).contains(&radius)) {
                    let remedy = "give a positive radius, and a pull and a push from 0 to 1";
                    return Err(Error::input("the pointer is out of range", remedy));
                }
                self.point_at([position], |world, [position]| {
                    world.pointer = Some(Pointer { position, radius, pull, push })
                })?;
            }
            Command::Grab { ref cloth, vertex, position, .. } => {
                let index = self.find(cloth)?;
                if !self.spec.systems.cloth.contains_key(cloth) || vertex >= self.capacities[index] {
                    let cause = format!("`{cloth}` has no vertex {vertex} to take hold of");
                    return Err(Error::input(cause, "name a cloth, and the id of one of its elements"));
                }
                self.point_at([position], |world, [position]| {
                    world.hold = Some(Hold { system: cloth.clone(), element: vertex as u32, position });
                })?;
            }
            Command::Cut { blade, .. } => self.point_at(blade, |world, blade| world.blades.push(blade))?,
            Command::ReleasePointer => {
                self.point_at([], |world, []| (world.pointer, world.hold) = (None, None))?
            }
            _ => self.edit_scene(&command)?,
        }
        if self.options.record_history {
            self.history.push((self.steps(), command));
        }
        Ok(())
    }

    /// Tells each world of the places that a command names, from its own origin.
    fn point_at<const N: usize>(
        &mut self,
        places: [[f64; 3]; N],
        tell: impl Fn(&mut World, [glam::Vec3; N]),
    ) -> Result<()> {
        if !places.as_flattened().iter().all(|coordinate| coordinate.abs() <= 1e9) {
            return Err(Error::input("the position is out of range", "give one within 1e9 meters"));
        }
        for world in &mut self.worlds.all {
            tell(world, places.map(|place| world.origin().local(place)));
        }
        Ok(())
    }

    fn edit_scene(&mut self, command: &Command) -> Result<()> {
        if self.edit_in_place(|scene, follow| scene.edit_in_place(command, follow)) {
            return Ok(());
        }
        let mut scene = self.scene.clone();
        scene.edit(std::slice::from_ref(command))?;
        scene.keep_models_of(&self.scene)?;
        self.continue_as(scene)
    }

    /// Lets `edit` change the scene in place, and follows that. Returns whether it did.
    fn edit_in_place(&mut self, edit: impl FnOnce(&mut Scene, Follower) -> bool) -> bool {
        let Self { scene, spec, shown_spec, systems, .. } = self;
        edit(scene, &mut |scene, change| {
            // A field of a system may name a file, or set the size of what is made from one.
            if let Change::Field([kind, name, ..]) = change
                && let Some(system) =
                    systems.iter_mut().find(|system| system.kind() == kind && system.name() == name)
            {
                system.reload(&scene.spec().systems, &**scene.assets())?;
            }
            spec.follow(scene, change);
            shown_spec.follow(scene, change);
            Ok(())
        })
    }

    /// Goes on as another version of its scene from the next step on, as after an undo or a reload. That must
    /// [have the same structure](Scene::has_structure_of). The [`history`](Self::history) does not note it.
    pub fn continue_as(&mut self, scene: Scene) -> Result<()> {
        if !scene.has_structure_of(&self.scene) {
            let remedy = "make the change in the scene and start a new simulation";
            return Err(Error::input(
                "this change is structural and cannot be made while the scene runs",
                remedy,
            ));
        }
        scene.check_picture_unless_like(&self.scene)?;
        let names = Vec::from_iter(self.systems());
        couplings::check(scene.spec(), &names, &self.capacities)?;
        couplings::check_room(&self.backend, scene.spec(), &names, &self.capacities, 0)?;
        self.adopt(scene, self.steps)
    }

    /// Makes `scene` the one that runs, with its parameters after `steps`. On an error nothing changes.
    pub(super) fn adopt(&mut self, scene: Scene, steps: u32) -> Result<()> {
        let time = f64::from(steps) * self.dt;
        let (spec, shown_spec) = (DrivenSpec::new(&scene, time)?, DrivenSpec::new(&scene, time)?);
        let mut reload = |spec: &SceneSpec, scene: &Scene| {
            self.systems.iter_mut().try_for_each(|system| system.reload(&spec.systems, &**scene.assets()))
        };
        if let Err(error) = reload(&spec, &scene) {
            return reload(&self.spec, &self.scene).and(Err(scene.locate(error)));
        }
        (self.scene, self.spec, self.shown_spec) = (scene, spec, shown_spec);
        Ok(())
    }

    /// Each command so far, with the number of steps that had been taken. Applying them at the same
    /// steps to the scene as it began repeats the run. It is empty without
    /// [`Options::record_history`](super::Options::record_history).
    pub fn history(&self) -> &[(u64, Command)] {
        &self.history
    }
}
