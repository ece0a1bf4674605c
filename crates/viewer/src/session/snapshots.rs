//! Evenly spaced snapshots within a fixed memory. When they no longer fit, every second one goes.

use teem::{Pending, Result, Simulation, Snapshot};

/// In bytes.
const MEMORY: u64 = 256 << 20;

/// Each also keeps its scene and distance fields alive, which its size in bytes leaves out.
const MAX_COUNT: u64 = 64;

/// s: snapshots are never closer than this.
const MIN_SPACING: f64 = 0.5;

pub struct Snapshots {
    /// How many fit.
    room: usize,
    /// In steps.
    spacing: u64,
    /// In the order of their steps.
    kept: Vec<Bookmark<Snapshot>>,
    arriving: Vec<Bookmark<Pending<Snapshot>>>,
}

pub struct Bookmark<T> {
    pub step: u64,
    /// How many of the timeline's changes it includes.
    pub changes: usize,
    pub state: T,
}

impl Snapshots {
    pub fn new(simulation: &Simulation) -> Result<Self> {
        let scene = simulation.scene();
        let bytes: u64 = scene.check()?.systems.iter().map(|system| system.bytes).sum();
        let room = (MEMORY / bytes.max(1)).min(MAX_COUNT);
        let to_cover_run = scene.steps().unwrap_or(0) / room.max(1);
        let spacing = ((MIN_SPACING / scene.dt()).round() as u64).max(to_cover_run).max(1);
        Ok(Self { room: room as usize, spacing, kept: Vec::new(), arriving: Vec::new() })
    }

    /// Takes a snapshot if one is due at this step.
    pub fn offer(&mut self, simulation: &Simulation, changes: usize) {
        let step = simulation.steps();
        // With room for one, that is the start, and thinning would never free another place.
        let has_place = self.room > 1 || (self.room == 1 && step == 0);
        if !has_place || !step.is_multiple_of(self.spacing) || self.steps().any(|taken| taken == step) {
            return;
        }
        while self.steps().count() >= self.room {
            self.spacing *= 2;
            let spacing = self.spacing;
            self.retain(|step| step.is_multiple_of(spacing));
        }
        if step.is_multiple_of(self.spacing) {
            self.arriving.push(Bookmark { step, changes, state: simulation.snapshot() });
        }
    }

    /// Takes in those that have come back from the GPU.
    pub fn collect(&mut self) -> Result<()> {
        for mut bookmark in std::mem::take(&mut self.arriving) {
            match bookmark.state.poll().transpose()? {
                Some(state) => {
                    self.kept.push(Bookmark { step: bookmark.step, changes: bookmark.changes, state })
                }
                None => self.arriving.push(bookmark),
            }
        }
        self.kept.sort_by_key(|bookmark| bookmark.step);
        Ok(())
    }

    /// The latest that is not after `step`.
    pub fn before(&self, step: u64) -> Option<&Bookmark<Snapshot>> {
        self.kept.iter().rfind(|bookmark| bookmark.step <= step)
    }

    /// Keeps those whose steps pass the test.
    pub fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        self.kept.retain(|bookmark| keep(bookmark.step));
        self.arriving.retain(|bookmark| keep(bookmark.step));
    }

    /// The memory that they take.
    pub fn bytes(&self) -> u64 {
        self.kept.iter().map(|bookmark| bookmark.state.bytes()).sum()
    }

    fn steps(&self) -> impl Iterator<Item = u64> {
        self.kept
            .iter()
            .map(|bookmark| bookmark.step)
            .chain(self.arriving.iter().map(|bookmark| bookmark.step))
    }
}
