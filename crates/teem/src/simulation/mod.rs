//! Running a scene.

mod checkpoint;
pub(crate) mod couplings;
mod fates;
mod moment;
mod options;
mod orders;
mod pace;
mod placing;
mod snapshot;
mod summary;
pub(crate) mod turns;
mod worlds;

use std::collections::HashMap;
use std::sync::Arc;

use teem_compute::columns::Columns;
use teem_compute::random::Stream;
use teem_core::events::{self, Event};
use teem_core::view::Elements;
use teem_core::{Command, Error, Origin, Result, Setup, Step, text};
use teem_world::{Grip, Pointer, World};

use crate::scene::spec::SceneSpec;
use crate::systems::Running;
use crate::{Pending, Scene};
use couplings::Couplings;
pub use moment::Moment;
pub use options::{Backend, Options};
pub use snapshot::Snapshot;
pub use summary::{Summary, SystemSummary};
use turns::Turn;
use worlds::Worlds;

/// A time within this share of a step of the step's end is taken to be that end. It forgives a `dt`
/// that is written with eight digits.
const STEP_SLACK: f64 = 1e-4;

/// A scene in motion.
pub struct Simulation {
    scene: Scene,
    /// As it was at the start, and during the last step.
    first_scene: Scene,
    stepped_scene: Scene,
    /// The scene's parameters at the end of the last step, with drivers and commands applied.
    spec: Arc<SceneSpec>,
    backend: teem_compute::Backend,
    options: Options,
    /// See [`origin`](Self::origin).
    origin: Origin,
    dt: f64,
    worlds: Worlds,
    /// Room for each system's view and trails, measured from the origin of a picture.
    shifted_views: Vec<[Option<Columns>; 2]>,
    systems: Vec<Box<dyn Running>>,
    turns: Vec<Turn>,
    couplings: Couplings,
    capacities: Vec<u64>,
    steps: u32,
    /// The share of a step by which what is shown lies before the state.
    rewind: f64,
    kept_previous: bool,
    /// By the system's index.
    changes: HashMap<usize, placing::Changes>,
    record_events: bool,
    /// Of each step of the last `advance`, with the system's index.
    recent_events: Vec<(usize, Pending<Vec<Event>>)>,
    history: Vec<(u64, Command)>,
    /// About the files that the scene names.
    warnings: Vec<String>,
}

impl Simulation {
    /// The scene at time zero.
    pub fn new(scene: Scene, options: Options) -> Result<Self> {
        Self::start(scene, options, None)
    }

    /// `like` gives a backend that is open already, and each system's origin in place of its own.
    fn start(
        scene: Scene,
        options: Options,
        like: Option<(teem_compute::Backend, Vec<Origin>)>,
    ) -> Result<Self> {
        let (spec, dt) = (scene.spec_at(0.0)?, scene.dt());
        let entries = spec.systems.entries();
        let (plans, turns) = (scene.plan(&entries)?, turns::turns(&entries)?);
        let warnings = scene.check_picture()?;
        let (backend, origins) = match like {
            Some(like) => like,
            None => (
                options.open_backend(&spec)?,
                worlds::origins(&Vec::from_iter(plans.iter().map(|(plan, _)| plan)), &turns),
            ),
        };
        // A system that hears another comes later among the turns, and has no place of its own.
        let origin =
            turns.first().map_or(Origin::default(), |turn| Origin::of_scene(plans[turn.system].0.anchor));
        let meshes = scene.load_meshes()?;
        let mut worlds = Worlds::new(&origins, |own| {
            let mut world = World::new(own, dt, &options.forces, origin);
            (world.seed, world.meshes) = (spec.seed, meshes.clone());
            world.update(&spec.forces, &spec.colliders);
            world
        });

        let (mut systems, mut capacities) = (Vec::new(), Vec::new());
        for (index, (entry, (plan, start))) in entries.iter().zip(plans).enumerate() {
            let stream = Stream::new(spec.seed, entry.name());
            let setup = Setup { backend: backend.clone(), stream, origin: origins[index], dt };
            systems.push(
                start(worlds.turn_to(index, entry.name()), setup).map_err(|error| scene.locate(error))?,
            );
            capacities.push(plan.capacity);
        }
        drop(entries);
        Ok(Self {
            couplings: Couplings::new(&backend, dt),
            first_scene: scene.clone(),
            stepped_scene: scene.clone(),
            scene,
            spec,
            backend,
            origin,
            dt,
            worlds,
            shifted_views: Vec::new(),
            systems,
            turns,
            capacities,
            steps: 0,
            rewind: 0.0,
            kept_previous: false,
            changes: HashMap::new(),
            record_events: options.record_events,
            recent_events: Vec::new(),
            history: Vec::new(),
            warnings,
            options,
        })
    }

    /// This run at time zero with other origins, to take on a state that was measured from those.
    fn restarted(&self, origins: Vec<Origin>) -> Result<Self> {
        Self::start(self.first_scene.clone(), self.options.clone(), Some((self.backend.clone(), origins)))
    }

    /// Takes `count` steps. A GPU is only handed the work: see [`finished`](Self::finished).
    pub fn step(&mut self, count: u64) -> Result<()> {
        self.run(count, false)
    }

    /// Steps as far as is needed to show the scene at `time` seconds, which may lie between two steps.
    ///
    /// The steps taken are the same however a run is cut into such calls. It never goes back to before
    /// the last step.
    pub fn advance_to(&mut self, time: f64) -> Result<()> {
        let steps = time / self.dt;
        if !(0.0..f64::from(u32::MAX)).contains(&steps) {
            return Err(Error::input(
                format!("a run cannot reach the time {time}"),
                "give a time from zero on",
            ));
        }
        let needed = (steps - STEP_SLACK).ceil().max(0.0);
        self.run((needed as u64).saturating_sub(self.steps()), needed - steps > STEP_SLACK)?;
        let rewind = (f64::from(self.steps) - steps).min(1.0);
        self.rewind = if self.kept_previous && rewind > STEP_SLACK { rewind } else { 0.0 };
        Ok(())
    }

    fn run(&mut self, count: u64, keep_previous: bool) -> Result<()> {
        let last = self.steps().saturating_add(count).try_into().ok().filter(|last| *last < u32::MAX);
        let last =
            last.ok_or_else(|| Error::input("a run can have about four billion steps", "take fewer"))?;
        let cpu = self.backend.cpu().filter(|_| count > 0).cloned();
        let mut take_steps =
            || (self.steps..last).try_for_each(|done| self.take_step(keep_previous && done + 1 == last));
        match cpu {
            Some(cpu) => cpu.keep_awake(take_steps),
            None => take_steps(),
        }
    }

    fn take_step(&mut self, keep_previous: bool) -> Result<()> {
        let number = self.steps + 1;
        self.spec = self.scene.spec_at(f64::from(number) * self.dt)?;
        self.couplings.gather_swarms(&self.spec, &mut self.systems, &mut self.worlds.all)?;
        self.worlds.all.iter_mut().for_each(|world| world.update(&self.spec.forces, &self.spec.colliders));
        for &Turn { system, source, is_heard } in &self.turns {
            if let Some(Ok([system, source])) =
                source.map(|source| self.systems.get_disjoint_mut([system, source]))
                && let Some(tidings) = self.couplings.tidings(
                    &self.spec,
                    &mut **source,
                    system.pulse(&self.spec.systems),
                    number,
                )?
            {
                system.hear(&self.spec.systems, tidings)?;
            }
            let step =
                Step { number, keep_previous, record_events: self.record_events || is_heard, is_heard };
            let world = self.worlds.turn_to(system, self.systems[system].name());
            self.systems[system].step(&self.spec.systems, world, &step)?;
        }
        self.worlds.all.iter_mut().for_each(|world| world.blades.clear());
        self.stepped_scene = self.scene.clone();
        (self.steps, self.rewind, self.kept_previous) = (number, 0.0, keep_previous);
        self.changes.clear();
        Ok(self.backend.check()?)
    }

    /// Arrives when the steps taken so far are done. Wait for it now and then in a long run on a GPU,
    /// where queued work takes memory.
    pub fn finished(&self) -> Pending<()> {
        self.backend.finished().map(|()| ())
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
                    world.grip = Some(Grip { system: cloth.clone(), vertex: vertex as u32, position });
                })?;
            }
            Command::Cut { blade, .. } => self.point_at(blade, |world, blade| world.blades.push(blade))?,
            Command::ReleasePointer { .. } => {
                self.point_at([], |world, []| (world.pointer, world.grip) = (None, None))?
            }
            _ => self.edit_scene(&command)?,
        }
        self.history.push((self.steps(), command));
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
        let mut scene = self.scene.clone();
        scene.edit(std::slice::from_ref(command))?;
        scene.keep_models_of(&self.scene)?;
        self.continue_as(scene)
    }

    /// Goes on as `scene`, which has the same structure. The [`history`](Self::history) does not note it.
    #[doc(hidden)]
    pub fn continue_as(&mut self, scene: Scene) -> Result<()> {
        if !scene.has_structure_of(&self.scene) {
            let remedy = "make the change in the scene and start a new simulation";
            return Err(Error::input(
                "this change is structural and cannot be made while the scene runs",
                remedy,
            ));
        }
        if self.backend() == Backend::Gpu {
            options::fits_gpu(scene.spec())?;
        }
        scene.check_picture_unless_like(&self.scene)?;
        couplings::check(scene.spec(), &self.systems().collect::<Vec<_>>(), &self.capacities)?;
        self.adopt(scene, self.steps)
    }

    /// Makes `scene` the one that runs, with its parameters after `steps`. On an error nothing changes.
    fn adopt(&mut self, scene: Scene, steps: u32) -> Result<()> {
        let spec = scene.spec_at(f64::from(steps) * self.dt)?;
        let mut revise = |spec: &SceneSpec, scene: &Scene| {
            self.systems.iter_mut().try_for_each(|system| system.revise(&spec.systems, &**scene.assets()))
        };
        if let Err(error) = revise(&spec, &scene) {
            return revise(&self.spec, &self.scene).and(Err(scene.locate(error)));
        }
        (self.scene, self.spec) = (scene, spec);
        Ok(())
    }

    /// Each command so far, with the number of steps that had been taken. Applying them at the same
    /// steps to the scene as it began repeats the run.
    pub fn history(&self) -> &[(u64, Command)] {
        &self.history
    }

    /// The scene, with every command so far carried out.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The steps taken.
    pub fn steps(&self) -> u64 {
        self.steps.into()
    }

    /// The time that is shown, in seconds: the end of the last step, or what was last advanced to.
    pub fn time(&self) -> f64 {
        (f64::from(self.steps) - self.rewind) * self.dt
    }

    /// What the `f32` positions are measured from that a program's own force sees. It is zero unless the scene lies
    /// kilometers from there, as one in survey coordinates does.
    pub fn origin(&self) -> [f64; 3] {
        self.origin.0.into()
    }

    /// The systems' names.
    pub fn systems(&self) -> impl Iterator<Item = &str> {
        self.systems.iter().map(|system| system.name())
    }

    /// A system's elements at the time that is shown. Between two steps, they are those that live to see
    /// the later one.
    pub fn elements(&mut self, system: &str) -> Pending<Elements> {
        let rewind = self.rewind;
        let view = self.find(system).and_then(|index| {
            let (spec, changes) = (self.scene.spec_at(self.time())?, self.changes.get(&index).cloned());
            Ok((self.systems[index].view(&spec.systems, rewind as f32)?, changes.unwrap_or_default()))
        });
        match view {
            Ok((view, changes)) => {
                view.read().map(move |elements| placing::complete(elements, &changes, rewind))
            }
            Err(error) => Pending::ready(Err(error)),
        }
    }

    /// What happened in a system during the last step, in order of id. It needs
    /// [`Options::record_events`].
    pub fn events(&self, system: &str) -> Pending<Vec<Event>> {
        match self.find(system).map(|index| self.systems[index].events().map(|columns| (columns, index))) {
            Ok(Some((columns, index))) if self.record_events => {
                events::read(columns, self.worlds.origin_of(index)).map(|events| events)
            }
            Ok(None) if self.record_events => Pending::ready(Ok(Vec::new())),
            Ok(_) => Pending::ready(Err(Error::input(
                "events are not being recorded",
                "use `Options::record_events`",
            ))),
            Err(error) => Pending::ready(Err(error)),
        }
    }

    /// A world with the forces of `spec` and the program's own, to look at.
    #[cfg(feature = "gpu")]
    pub(crate) fn forces_of(&self, spec: &SceneSpec) -> World {
        let mut world = self.worlds.all[0].clone();
        world.update(&spec.forces, &Default::default());
        world
    }

    fn find(&self, system: &str) -> Result<usize> {
        self.systems().position(|name| name == system).ok_or_else(|| {
            let remedy = text::suggest(system, &self.systems().collect::<Vec<_>>());
            Error::input(format!("the scene has no system `{system}`"), remedy)
        })
    }
}
