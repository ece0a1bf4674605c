//! What has become of each person, and of the crowd.

use glam::DVec2;
use serde_json::json;
use teem_compute::columns::HostColumns;
use teem_core::params::Point;
use teem_core::{Origin, Report, State};

use crate::site::{Site, spot};
use crate::spec::CrowdSpec;
use crate::state::*;
use crate::terrain::Target;

/// The most places of stuck people that a summary lists.
const LISTED: usize = 100;

/// What has become of one person.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fate {
    /// Their place among the site's groups.
    pub group: usize,
    /// Where they are or will enter, or a few steps past where they left.
    pub position: Point,
    /// How far they have got.
    pub outcome: Outcome,
}

/// How far a person has got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// They have yet to enter.
    Expected,
    /// They are on their way, or will set off.
    Walking,
    /// They have nowhere to go.
    Standing,
    /// They have made no progress, and nobody has arrived, for longer than the crowd's patience.
    Stuck {
        /// s: when they last did.
        since: f64,
    },
    /// They have come to the end of their way.
    Arrived {
        /// s
        time: f64,
        /// Its place among the site's exits, unless their way ends at a goal.
        exit: Option<usize>,
    },
}

/// What tells outcomes apart after some step.
#[derive(Clone, Copy)]
pub struct Judge {
    origin: Origin,
    dt: f64,
    /// Whoever has made no progress since this step is stuck.
    cutoff: Option<u32>,
}

/// Those who arrived, and whose slots others have taken since.
#[derive(Clone, Copy, Default)]
pub(crate) struct Departed {
    pub count: u64,
    /// The step of the last arrival.
    pub last: u32,
}

impl Departed {
    /// Takes note of a slot's `SINCE` before it is given away.
    pub fn note(&mut self, since: u32) {
        if since != NOBODY {
            *self = Self { count: self.count + 1, last: self.last.max(since) };
        }
    }
}

/// The crowd's outcomes, counted.
#[derive(Default)]
pub(crate) struct Census {
    present: u64,
    /// Those who are expected or walking.
    busy: u64,
    arrived: u64,
    last_arrival: Option<u32>,
    stuck: u64,
    stuck_at: Vec<Point>,
}

impl Census {
    /// Whether nobody is left who may yet get anywhere.
    pub fn is_over(&self) -> bool {
        self.busy == 0
    }
}

impl Judge {
    /// For a crowd that has taken this many steps. Nobody is stuck while they may be waiting for a door.
    pub fn new(spec: &CrowdSpec, origin: Origin, dt: f64, steps: u32) -> Self {
        let last_opening = spec.doors.values().filter_map(|door| door.opens).fold(0.0, f64::max);
        let cutoff = f64::from(steps) * dt - spec.patience;
        Self { origin, dt, cutoff: (cutoff >= last_opening).then(|| (cutoff / dt + 1e-6) as u32) }
    }

    /// Everyone's fate, in order of id.
    pub fn fates(self, site: &Site, State { columns, .. }: &State) -> Vec<Fate> {
        let (origin, judge) = (self.origin.0.truncate(), self.mindful_of_queues(columns));
        let exits: Vec<Target> = site.exits.iter().map(|exit| Target::of_feature(exit, origin)).collect();
        let mut slots: Vec<usize> = progress(columns).map(|(slot, ..)| slot).collect();
        slots.sort_by_cached_key(|slot| columns.value(ID, *slot));
        let fate = |slot| {
            let (group, layer) =
                (columns.value(PLACE, slot) >> LAYER_BITS, columns.value(PLACE, slot) % (1 << LAYER_BITS));
            let place = DVec2::from(columns.value(POSITION, slot).map(f64::from));
            let mut outcome = judge.outcome(columns.value(TASK, slot), columns.value(SINCE, slot));
            if let Outcome::Arrived { exit, .. } = &mut outcome {
                let distance = |exit: &usize| {
                    (site.exits[*exit].floor != layer as usize, exits[*exit].way_from(place).0)
                };
                let nearer = |a: &usize, b: &usize| distance(a).partial_cmp(&distance(b)).unwrap_or(a.cmp(b));
                *exit = site.groups[group as usize].exits.iter().copied().min_by(nearer);
            }
            Fate { group: group as usize, position: self.position(columns, slot), outcome }
        };
        slots.into_iter().map(fate).collect()
    }

    /// The back of a queue makes no progress for long, so nobody is stuck while others are still arriving.
    fn mindful_of_queues(self, columns: &HostColumns) -> Self {
        let has_just_arrived = |(_, task, since)| {
            Some(since) > self.cutoff && matches!(self.outcome(task, since), Outcome::Arrived { .. })
        };
        Self { cutoff: self.cutoff.filter(|_| !progress(columns).any(has_just_arrived)), ..self }
    }

    /// `columns` need only have the layout [`PROGRESS`].
    pub(crate) fn census(self, columns: &HostColumns) -> Census {
        let (mut census, judge) = (Census::default(), self.mindful_of_queues(columns));
        for (slot, task, since) in progress(columns) {
            census.present += u64::from(task < Status::Leaving.task());
            match judge.outcome(task, since) {
                Outcome::Expected | Outcome::Walking => census.busy += 1,
                Outcome::Standing => {}
                Outcome::Arrived { .. } => {
                    census.arrived += 1;
                    census.last_arrival = census.last_arrival.max(Some(since));
                }
                Outcome::Stuck { .. } => {
                    census.stuck += 1;
                    census
                        .stuck_at
                        .extend((census.stuck_at.len() < LISTED).then(|| self.position(columns, slot)));
                }
            }
        }
        census
    }

    pub(crate) fn report(self, census: Census, departed: Departed, mut warnings: Vec<String>) -> Report {
        let rounded = |value: f64, per_unit: f64| (value * per_unit).round() / per_unit;
        let last_arrival =
            rounded(f64::from(census.last_arrival.unwrap_or(0).max(departed.last)) * self.dt, 1e9);
        let mut details = Vec::new();
        if let Some([x, y, z]) = census.stuck_at.first() {
            let who = if census.stuck == 1 {
                "1 person is stuck, at".to_owned()
            } else {
                format!("{} people are stuck, one at", census.stuck)
            };
            let height = if *z == 0.0 { String::new() } else { format!(" and the height {z:.2}") };
            // While others still move, they may yet be freed.
            warnings.extend(census.is_over().then(|| format!("{who} {}{height}", spot([*x, *y]))));
            let places = census.stuck_at.iter().map(|place| place.map(|value| rounded(value, 1e3)));
            details.push(("stuck_at", json!(places.collect::<Vec<_>>())));
        }
        let measures = vec![
            ("arrived", (census.arrived + departed.count) as f64),
            ("stuck", census.stuck as f64),
            ("last_arrival", last_arrival),
        ];
        Report { count: census.present, measures, details, warnings }
    }

    #[inline]
    fn outcome(self, task: u32, since: u32) -> Outcome {
        let time = f64::from(since) * self.dt;
        match Status::of(task) {
            Status::Standing if since == 0 => Outcome::Standing,
            Status::Standing | Status::Leaving | Status::Gone => Outcome::Arrived { time, exit: None },
            Status::Walking | Status::Entering if Some(since) <= self.cutoff => {
                Outcome::Stuck { since: time }
            }
            Status::Walking => Outcome::Walking,
            Status::Entering | Status::Expected => Outcome::Expected,
        }
    }

    fn position(self, columns: &HostColumns, slot: usize) -> Point {
        let ([x, y], z) = (columns.value(POSITION, slot), columns.value(HEIGHT, slot));
        self.origin.world([
            x,
            y,
            if Status::of(columns.value(TASK, slot)) == Status::Entering { z - ALOFT } else { z },
        ])
    }
}

/// Each person's slot, `TASK` and `SINCE`.
fn progress(columns: &HostColumns) -> impl Iterator<Item = (usize, u32, u32)> {
    let slots = columns.column(TASK.offset()).iter().zip(columns.column(SINCE.offset())).enumerate();
    slots.map(|(slot, (task, since))| (slot, *task, *since)).filter(|(.., since)| *since != NOBODY)
}
