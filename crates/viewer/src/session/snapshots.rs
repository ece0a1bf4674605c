//! Evenly spaced snapshots within a fixed memory. When they no longer fit, every second one goes.

use teem::{Pending, Result, Simulation, Snapshot};

/// The memory that all snapshots may take, in bytes.
const MEMORY_BUDGET: u64 = 256 << 20;

/// The limit on their number. Each also keeps its scene and distance fields alive, which its size in bytes leaves
/// out.
const MAX_COUNT: u64 = 64;

/// The least simulated time between two snapshots, in seconds.
const MIN_SPACING: f64 = 0.5;

pub struct Snapshots {
    /// How many snapshots fit in the budget.
    capacity: usize,
    /// The steps between two snapshots.
    spacing: u64,
    /// The snapshots that are ready, in the order of their steps.
    ready: Vec<SnapshotEntry<Snapshot>>,
    pending: Vec<SnapshotEntry<Pending<Snapshot>>>,
}

pub struct SnapshotEntry<T> {
    pub step: u64,
    /// How many of the timeline's changes it includes.
    pub changes: usize,
    pub state: T,
}

impl Snapshots {
    pub fn new(simulation: &Simulation) -> Result<Self> {
        let scene = simulation.scene();
        let bytes: u64 = scene.check()?.systems.iter().map(|system| system.bytes).sum();
        let capacity = (MEMORY_BUDGET / bytes.max(1)).min(MAX_COUNT);
        let to_cover_run = scene.steps().unwrap_or(0) / capacity.max(1);
        let spacing = ((MIN_SPACING / scene.dt()).round() as u64).max(to_cover_run).max(1);
        Ok(Self { capacity: capacity as usize, spacing, ready: Vec::new(), pending: Vec::new() })
    }

    /// Takes a snapshot if one is due at this step.
    pub fn take_if_due(&mut self, simulation: &Simulation, changes: usize) {
        let step = simulation.steps();
        // With room for one, that is the start, and thinning would never free another place.
        let has_place = self.capacity > 1 || (self.capacity == 1 && step == 0);
        if !has_place || !step.is_multiple_of(self.spacing) || self.steps().any(|taken| taken == step) {
            return;
        }
        while self.steps().count() >= self.capacity {
            self.spacing *= 2;
            let spacing = self.spacing;
            self.retain(|step| step.is_multiple_of(spacing));
        }
        if step.is_multiple_of(self.spacing) {
            self.pending.push(SnapshotEntry { step, changes, state: simulation.snapshot() });
        }
    }

    /// Takes in the snapshots that have come back from the GPU.
    pub fn collect(&mut self) -> Result<()> {
        for mut entry in std::mem::take(&mut self.pending) {
            match entry.state.poll().transpose()? {
                Some(state) => {
                    self.ready.push(SnapshotEntry { step: entry.step, changes: entry.changes, state })
                }
                None => self.pending.push(entry),
            }
        }
        self.ready.sort_by_key(|entry| entry.step);
        Ok(())
    }

    /// The latest snapshot that is not after `step`.
    pub fn before(&self, step: u64) -> Option<&SnapshotEntry<Snapshot>> {
        self.ready.iter().rfind(|entry| entry.step <= step)
    }

    /// Keeps the snapshots whose steps pass the test.
    pub fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        self.ready.retain(|entry| keep(entry.step));
        self.pending.retain(|entry| keep(entry.step));
    }

    /// The memory that the snapshots take, in bytes.
    pub fn bytes(&self) -> u64 {
        self.ready.iter().map(|entry| entry.state.bytes()).sum()
    }

    fn steps(&self) -> impl Iterator<Item = u64> {
        self.ready.iter().map(|entry| entry.step).chain(self.pending.iter().map(|entry| entry.step))
    }
}
