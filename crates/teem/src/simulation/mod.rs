//! Running a scene.

mod checkpoint;
pub(crate) mod couplings;
mod fates;
mod options;
mod orders;
mod pace;
mod snapshot;
mod summary;
pub(crate) mod turns;

use std::sync::Arc;

use teem_compute::random::Stream;
use teem_core::events::{self, Event};
use teem_core::view::{Elements, View};
use teem_core::{Command, Error, Origin, Result, Setup, Step, text};
use teem_world::{Grip, Pointer, World};

use crate::scene::spec::SceneSpec;
use crate::systems::Running;
use crate::{Pending, Scene};
use couplings::Couplings;
pub use options::{Backend, Options};
pub use snapshot::Snapshot;
pub use summary::{Summary, SystemSummary};
use turns::Turn;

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
    origin: Origin,
    dt: f64,
    world: World,
    systems: Vec<Box<dyn Running>>,
    turns: Vec<Turn>,
    couplings: Couplings,
    capacities: Vec<u64>,
    steps: u32,
    /// The share of a step by which what is shown lies before the state.
    rewind: f64,
    kept_previous: bool,
    record_events: bool,
    /// Of each step of the last `advance`, with the system's index.
    recent_events: Vec<(usize, Pending<Vec<Event>>)>,
    history: Vec<(u64, Command)>,
    /// About the files that the scene names.
    warnings: Vec<String>,
}

/// All that there is to draw at one time.
pub struct Moment<'a> {
    /// In seconds.
    pub time: f64,
    /// What the views' positions are measured from.
    pub origin: Origin,
    /// The parameters then, with drivers applied.
    pub spec: Arc<SceneSpec>,
    /// Each system's, in the order of [`Simulation::systems`].
    pub views: Vec<View<'a>>,
    /// The user's, while it is held.
    pub pointer: Option<Pointer>,
}

impl Simulation {
    /// The scene at time zero.
    pub fn new(scene: Scene, options: Options) -> Result<Self> {
        let (spec, dt) = (scene.spec_at(0.0)?, scene.dt());
        let entries = spec.systems.entries();
        let plans = scene.plan(&entries)?;
        let warnings = scene.check_picture()?;
        let backend = options.open_backend(&spec)?;
        let origin = plans.first().map_or(Origin::default(), |(plan, _)| Origin::near(plan.anchor));
        let mut world = World::new(origin, dt, &options.forces);
        world.seed = spec.seed;
        world.meshes = scene.load_meshes()?;
        world.update(&spec.forces, &spec.colliders);

        let (mut systems, mut capacities) = (Vec::new(), Vec::new());
        for (entry, (plan, start)) in entries.iter().zip(plans) {
            let setup =
                Setup { backend: backend.clone(), stream: Stream::new(spec.seed, entry.name()), origin, dt };
            systems.push(start(world.turn_to(entry.name()), setup).map_err(|error| scene.locate(error))?);
            capacities.push(plan.capacity);
        }
        let turns = turns::turns(&entries)?;
        drop(entries);
        Ok(Self {
            couplings: Couplings::new(&backend, origin, dt),
            first_scene: scene.clone(),
            stepped_scene: scene.clone(),
            scene,
            spec,
            backend,
            origin,
            dt,
            world,
            systems,
            turns,
            capacities,
            steps: 0,
            rewind: 0.0,
            kept_previous: false,
            record_events: options.record_events,
            recent_events: Vec::new(),
            history: Vec::new(),
            warnings,
        })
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
        self.world.swarms = self.couplings.swarms(&self.spec, &mut self.systems)?;
        self.world.update(&self.spec.forces, &self.spec.colliders);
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
            let system = &mut self.systems[system];
            system.step(&self.spec.systems, self.world.turn_to(system.name()), &step)?;
        }
        self.world.blades.clear();
        self.stepped_scene = self.scene.clone();
        (self.steps, self.rewind, self.kept_previous) = (number, 0.0, keep_previous);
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
                self.world.pointer = Some(Pointer { position: self.near(position)?, radius, pull, push });
            }
            Command::Grab { ref cloth, vertex, position, .. } => {
                let index = self.find(cloth)?;
                if !self.spec.systems.cloth.contains_key(cloth) || vertex >= self.capacities[index] {
                    let cause = format!("`{cloth}` has no vertex {vertex} to take hold of");
                    return Err(Error::input(cause, "name a cloth, and the id of one of its elements"));
                }
                self.world.grip = Some(Grip {
                    system: cloth.clone(),
                    vertex: vertex as u32,
                    position: self.near(position)?,
                });
            }
            Command::Cut { blade: [a, b, c], .. } => {
                self.world.blades.push([self.near(a)?, self.near(b)?, self.near(c)?])
            }
            Command::ReleasePointer { .. } => (self.world.pointer, self.world.grip) = (None, None),
            _ => self.edit_scene(&command)?,
        }
        self.history.push((self.steps(), command));
        Ok(())
    }

    /// A place that a command names, from the origin.
    fn near(&self, position: [f64; 3]) -> Result<glam::Vec3> {
        if !position.iter().all(|coordinate| coordinate.abs() <= 1e9) {
            return Err(Error::input("the position is out of range", "give one within 1e9 meters"));
        }
        Ok(self.origin.local(position))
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

    /// What the simulation's own `f32` positions are measured from. It is zero unless the scene lies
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
        let view = self.find(system).and_then(|index| {
            let spec = self.scene.spec_at(self.time())?;
            self.systems[index].view(&spec.systems, self.rewind as f32)
        });
        match view {
            Ok(view) => view.read().map(|elements| elements),
            Err(error) => Pending::ready(Err(error)),
        }
    }

    /// What happened in a system during the last step, in order of id. It needs
    /// [`Options::record_events`].
    pub fn events(&self, system: &str) -> Pending<Vec<Event>> {
        match self.find(system).map(|index| self.systems[index].events()) {
            Ok(Some(columns)) if self.record_events => {
                events::read(columns, self.origin).map(|events| events)
            }
            Ok(None) if self.record_events => Pending::ready(Ok(Vec::new())),
            Ok(_) => Pending::ready(Err(Error::input(
                "events are not being recorded",
                "use `Options::record_events`",
            ))),
            Err(error) => Pending::ready(Err(error)),
        }
    }

    /// All that there is to draw at the time that is shown, left where the backend keeps it.
    #[doc(hidden)]
    pub fn moment(&mut self) -> Result<Moment<'_>> {
        let time = self.time();
        let spec = self.scene.spec_at(time)?;
        let views = self.systems.iter_mut().map(|system| system.view(&spec.systems, self.rewind as f32));
        let views = views.collect::<Result<_>>()?;
        Ok(Moment { time, origin: self.origin, views, spec, pointer: self.world.pointer })
    }

    /// A world with the forces of `spec` and the program's own, to look at.
    #[cfg(feature = "gpu")]
    pub(crate) fn forces_of(&self, spec: &SceneSpec) -> World {
        let mut world = self.world.clone();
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
