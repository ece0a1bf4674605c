//! A run that can be played, paused and sought through.
//!
//! A run is its starting scene and a log of changes, each with the step at which it was made. Seeking
//! restores the nearest earlier snapshot and replays the log from there, so it ends in exactly the state
//! that playing did. A change made in the past brings the later edits forward to that step: none is lost.
//!
//! Drivers describe the whole run, so once they have been edited, a seek into the past begins a new run with them.
//!
//! Playing and seeking only move the `clock`. [`Timeline::catch_up`] steps toward it for a slice of each frame.

use std::time::Duration;

use teem::{Backend, Command, Options, Result, Scene, Simulation};
use teem_audio::{Cue, Soundtrack};

use super::Mutes;
use super::snapshots::Snapshots;
use super::step_budget::StepBudget;

/// A running simulation with a clock, a log of changes, and snapshots to seek from.
pub struct Timeline {
    /// Whether time passes.
    pub is_playing: bool,
    /// Whether it starts again at the scene's duration.
    pub is_looping: bool,
    /// Simulated seconds for each real one.
    pub speed: f64,
    options: Options,
    run: Run,
    /// The scene with every edit, and without the mutes.
    latest: Scene,
    mutes: Mutes,
    /// Whether the drivers have been edited since the run began.
    has_new_drivers: bool,
    /// Grows whenever there is something new to draw.
    revision: u64,
}

struct Run {
    simulation: Simulation,
    first_scene: Scene,
    log: Vec<(u64, Change)>,
    /// How many of the log's changes the simulation has had.
    applied: usize,
    snapshots: Snapshots,
    budget: StepBudget,
    /// The time that should be shown, in seconds.
    clock: f64,
    /// Whether the clock must be reached, however many frames that takes.
    is_seeking: bool,
    /// The latest time that has been shown, in seconds.
    reached: f64,
}

pub(super) enum Change {
    Edit(Vec<Command>),
    /// The scene was replaced by another version, as by undo or a reload.
    Scene(Scene),
    Pointer(Command),
}

impl Timeline {
    pub(super) fn new(scene: Scene, options: Options) -> Result<Self> {
        Ok(Self {
            is_playing: true,
            is_looping: false,
            speed: 1.0,
            run: Run::new(scene.clone(), &options)?,
            options,
            latest: scene,
            mutes: Mutes::default(),
            has_new_drivers: false,
            revision: 0,
        })
    }

    /// Begins a run of another scene, with nothing muted. On an error the old run goes on.
    pub(super) fn open(&mut self, scene: &Scene) -> Result<()> {
        let mutes = std::mem::take(&mut self.mutes);
        self.start(scene).inspect_err(|_| self.mutes = mutes)
    }

    /// Begins a new run. On an error the old one goes on.
    fn start(&mut self, scene: &Scene) -> Result<()> {
        let mut mutes = self.mutes.clone();
        mutes.prune(scene);
        self.run = Run::new(mutes.apply(scene)?.unwrap_or_else(|| scene.clone()), &self.options)?;
        (self.latest, self.mutes, self.has_new_drivers) = (scene.clone(), mutes, false);
        self.revision += 1;
        Ok(())
    }

    /// Begins a new run on another backend. On an error the old one goes on.
    pub(crate) fn move_to(&mut self, backend: Backend, scene: &Scene) -> Result<()> {
        let options = self.options.clone();
        self.options = options.clone().backend(backend);
        self.start(scene).inspect_err(|_| self.options = options)
    }

    pub(crate) fn mutes(&self) -> &Mutes {
        &self.mutes
    }

    /// Mutes and unmutes. For a force that is a change of the run, and is logged as one.
    pub(crate) fn set_mutes(&mut self, mutes: Mutes) -> Result<()> {
        let scene = self.latest.clone();
        let running =
            |mutes: &Mutes| mutes.apply(&scene).map(|muted| muted.map(|muted| muted.values().clone()));
        let changes_forces = running(&mutes)? != running(&self.mutes)?;
        self.mutes = mutes;
        self.revision += 1;
        if changes_forces { self.replace_scene(&scene) } else { Ok(()) }
    }

    /// Prepares for the renaming of the table at `old`, which stays muted or soloed.
    pub(super) fn copy_mutes(&mut self, old: &[String], new: &[String]) {
        self.mutes.copy(old, new);
    }

    /// The names of the systems that are not drawn.
    pub(crate) fn hidden_systems(&self) -> Vec<String> {
        self.mutes.hidden_systems(&self.latest)
    }

    /// Goes back to time zero, with all the edits that led to `scene` in place from the start.
    pub(crate) fn restart(&mut self, scene: &Scene) -> Result<()> {
        if self.run.log.is_empty() { self.seek(0.0) } else { self.start(scene) }
    }

    /// Makes a change that leads to `scene`. A structural one begins a new run.
    pub(super) fn change(&mut self, change: Change, scene: &Scene) -> Result<()> {
        if !scene.has_structure_of(self.simulation().scene()) {
            return self.start(scene);
        }
        let mut mutes = self.mutes.clone();
        mutes.prune(scene);
        let muted = mutes.apply(scene)?;
        let (unmuted, scene) = (scene, muted.as_ref().unwrap_or(scene));
        // An edit is replayed on the running scene, so while a mute may have changed that, the result is logged.
        let change = match change {
            Change::Edit(_) | Change::Scene(_) if !self.mutes.is_empty() => Change::Scene(scene.clone()),
            change => change,
        };
        let run = &mut self.run;
        let is_in_past = run.applied < run.log.len();
        if is_in_past {
            // The log may have been cut where the pointer was held.
            run.record(Change::Pointer(Command::release_pointer()), scene)?;
            run.record(Change::Scene(scene.clone()), scene)?;
        }
        if !is_in_past || matches!(change, Change::Pointer(_)) {
            run.record(change, scene)?;
        }
        self.has_new_drivers |= unmuted.values()["drivers"] != self.latest.values()["drivers"];
        (self.latest, self.mutes) = (unmuted.clone(), mutes);
        self.revision += 1;
        Ok(())
    }

    /// Continues the run with `scene` in place of the present one.
    pub(crate) fn replace_scene(&mut self, scene: &Scene) -> Result<()> {
        self.change(Change::Scene(scene.clone()), scene)
    }

    /// Heads for the step that is nearest to `time` seconds.
    pub(crate) fn seek(&mut self, time: f64) -> Result<()> {
        let dt = self.dt();
        let step = (time / dt).round().max(0.0) as u64;
        if self.has_new_drivers && step < self.run.simulation.steps() {
            let reached = self.run.reached;
            self.start(&self.latest.clone())?;
            self.run.reached = reached;
        }
        let run = &mut self.run;
        let now = run.simulation.steps();
        run.snapshots.collect()?;
        match run.snapshots.before(step) {
            Some(entry) if step < now || entry.step > now => {
                run.simulation.restore(&entry.state)?;
                run.applied = entry.changes;
            }
            None if step < now => {
                run.simulation = Simulation::new(run.first_scene.clone(), self.options.clone())?;
                run.applied = 0;
            }
            _ => {}
        }
        (run.clock, run.is_seeking) = (step as f64 * dt, true);
        run.replay()
    }

    /// Pauses, and goes `count` steps on or back.
    pub(crate) fn step(&mut self, count: i32) -> Result<()> {
        self.is_playing = false;
        self.seek(self.time() + f64::from(count) * self.dt())
    }

    /// Lets `seconds` of real time pass. What a slow machine cannot simulate in a frame is let go, which
    /// slows the scene down.
    pub(crate) fn play(&mut self, seconds: f64) {
        if self.is_playing && !self.run.is_seeking {
            // A loop that overshot its end would double the ruler.
            let end = if self.is_looping { self.duration().max(self.run.clock) } else { f64::INFINITY };
            self.run.clock = (self.run.clock + seconds * self.speed).min(end);
        }
    }

    /// As [`play`](Self::play), but all of that time is simulated however long it takes.
    pub(crate) fn play_without_dropping(&mut self, seconds: f64) {
        self.play(seconds);
        self.run.is_seeking = true;
    }

    /// Steps toward the clock, for about `slice` at most.
    pub(crate) fn catch_up(&mut self, slice: Duration) -> Result<()> {
        self.run.snapshots.collect()?;
        if !self.is_busy() {
            return Ok(());
        }
        self.revision += 1;
        let run = &mut self.run;
        run.budget.begin(&run.simulation, slice);
        let outcome = run.step_toward_clock();
        run.budget.end(&run.simulation);
        match outcome {
            Ok(true) => run.is_seeking = false,
            Ok(false) if run.is_seeking => {}
            Ok(false) => run.clock = run.simulation.time(),
            Err(_) => (run.clock, run.is_seeking, self.is_playing) = (run.simulation.time(), false, false),
        }
        run.reached = run.reached.max(run.simulation.time());
        outcome.map(drop)
    }

    /// Whether it is time to go round again.
    pub(crate) fn is_at_end_of_loop(&self) -> bool {
        self.is_looping && self.is_playing && !self.is_seeking() && self.time() >= self.duration()
    }

    /// The simulation, which may still be short of the clock.
    pub fn simulation(&self) -> &Simulation {
        &self.run.simulation
    }

    /// The simulation, mutably: drawing interpolates, which needs the simulation's scratch space.
    pub(crate) fn simulation_to_draw(&mut self) -> &mut Simulation {
        &mut self.run.simulation
    }

    /// The time that is shown, or that a seek is heading for, in seconds.
    pub fn time(&self) -> f64 {
        self.run.clock
    }

    /// The latest time that this run has reached, in seconds.
    pub(crate) fn reached(&self) -> f64 {
        self.run.reached
    }

    /// The scene's duration in seconds. A run goes on past it unless it loops. For a scene with no set end it grows
    /// by half minutes.
    pub(crate) fn duration(&self) -> f64 {
        let growing = 30.0 * ((self.reached() / 30.0).floor() + 1.0);
        self.simulation().scene().steps().map_or(growing, |steps| steps.max(1) as f64 * self.dt())
    }

    /// The time of each logged change, in seconds.
    pub(crate) fn change_times(&self) -> impl Iterator<Item = f64> {
        let dt = self.dt();
        self.run.log.iter().map(move |(step, _)| *step as f64 * dt)
    }

    /// Whether it has yet to reach the time that it was sent to.
    pub fn is_seeking(&self) -> bool {
        self.run.is_seeking
    }

    /// Where `track` should be, unless time stands still.
    pub(crate) fn cue<'a>(&self, track: Option<&'a Soundtrack>) -> Option<Cue<'a>> {
        let track = track.filter(|_| self.is_playing && !self.is_seeking())?;
        Some(Cue { track, time: self.time(), speed: self.speed })
    }

    /// The running scene's soundtrack. A start beyond its end, which only an edit can lead to, gives silence.
    pub(crate) fn soundtrack(&self) -> Option<Soundtrack> {
        self.simulation().scene().soundtrack().ok().flatten()
    }

    /// Whether the next frame has steps to take.
    pub(crate) fn is_busy(&self) -> bool {
        self.is_playing || self.is_seeking()
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// How long recent steps took, once that is known.
    pub(crate) fn step_time(&self) -> Option<Duration> {
        self.run.budget.step_time()
    }

    /// The memory that snapshots take, in bytes.
    pub fn snapshot_bytes(&self) -> u64 {
        self.run.snapshots.bytes()
    }

    fn dt(&self) -> f64 {
        self.run.first_scene.dt()
    }
}

impl Run {
    fn new(scene: Scene, options: &Options) -> Result<Self> {
        let simulation = Simulation::new(scene.clone(), options.clone())?;
        let mut snapshots = Snapshots::new(&simulation)?;
        snapshots.take_if_due(&simulation, 0);
        Ok(Self {
            budget: StepBudget::new(&simulation),
            simulation,
            first_scene: scene,
            log: Vec::new(),
            applied: 0,
            snapshots,
            clock: 0.0,
            is_seeking: false,
            reached: 0.0,
        })
    }

    /// Makes a change that leads to `scene`, and logs it in place of all that came after.
    fn record(&mut self, change: Change, scene: &Scene) -> Result<()> {
        match &change {
            Change::Pointer(command) => self.simulation.apply(command.clone())?,
            Change::Edit(_) | Change::Scene(_) => self.simulation.continue_as(scene.clone())?,
        }
        let now = self.simulation.steps();
        self.snapshots.retain(|step| step <= now);
        self.log.truncate(self.applied);
        self.log.push((now, change));
        (self.applied, self.reached) = (self.log.len(), self.clock);
        Ok(())
    }

    /// Steps until the clock is reached or the frame's budget is spent. Returns whether the clock was reached.
    fn step_toward_clock(&mut self) -> Result<bool> {
        loop {
            let before = self.simulation.steps();
            let end_of_step = (before + 1) as f64 * self.first_scene.dt();
            self.simulation.advance_to(self.clock.min(end_of_step))?;
            if self.simulation.steps() == before {
                return Ok(true);
            }
            self.snapshots.take_if_due(&self.simulation, self.applied);
            self.replay()?;
            let has_time = self.budget.count_step();
            if self.clock <= end_of_step || !has_time {
                return Ok(self.clock <= end_of_step);
            }
        }
    }

    /// Applies the logged changes that are due at this step.
    fn replay(&mut self) -> Result<()> {
        let now = self.simulation.steps();
        for (_, change) in self.log[self.applied..].iter().take_while(|(step, _)| *step <= now) {
            match change {
                Change::Edit(commands) => {
                    let mut scene = self.simulation.scene().clone();
                    scene.edit(commands)?;
                    self.simulation.continue_as(scene)?;
                }
                Change::Pointer(command) => self.simulation.apply(command.clone())?,
                Change::Scene(scene) => self.simulation.continue_as(scene.clone())?,
            }
            self.applied += 1;
        }
        Ok(())
    }
}
