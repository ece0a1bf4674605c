//! Measuring runs of one crowd.

use std::collections::BTreeMap;

use geo::{Coord, LineString, unary_union};
use teem_core::view::Element;
use teem_crowd::{CrowdSpec, Outcome, PersonResult, Site};

use crate::density::{DensityGrid, Peaks, SPAN};
use crate::figures::crossing;
use crate::level::{Level, SAME_HEIGHT};

/// The most people whose paths are drawn.
const PATHS: u32 = 500;

/// The most samples of speed against density that are kept to draw. All count toward the means.
const SAMPLES: usize = 3000;

/// The width of a bin of densities, in people a square meter.
const DENSITY_BIN: f64 = 0.5;

/// Whoever is within this many meters of their start has not set off, so their speed says nothing of density.
const SET_OFF: f64 = 0.5;

/// A line counts those whose feet are within this many meters of its floor, so that it may lie at the end of a stair.
const LINE_HEIGHT: f64 = 0.6;

/// Whoever leaves is followed this many meters beyond the threshold, so that a line on or in the doorway counts them.
const BEYOND: f64 = 0.35;

/// The measurements of one crowd over some runs.
pub struct Study {
    pub(crate) name: String,
    pub(crate) spec: CrowdSpec,
    pub(crate) site: Site,
    pub(crate) levels: Vec<Level>,
    /// The density grid of each level.
    pub(crate) grids: Vec<DensityGrid>,
    /// The paths of the first run, by id, as stretches that each come with their level.
    pub(crate) paths: BTreeMap<u32, Vec<(usize, LineString)>>,
    pub(crate) samples: SpeedDensitySamples,
    /// The runs that have ended.
    pub runs: Vec<Run>,
    tracker: RunTracker,
}

/// The results of one run.
pub struct Run {
    /// The seed of its random numbers.
    pub seed: u64,
    /// The sorted times of arrival, in seconds. There is a list for each exit, and then one for all other ends.
    pub arrivals: Vec<Vec<f64>>,
    /// For each measurement line, the sorted times at which people first crossed it, in seconds.
    pub crossings: Vec<Vec<f64>>,
    /// Those who got stuck, each with their id.
    pub stuck: Vec<(usize, PersonResult)>,
    /// How many were still on their way, or yet to enter.
    pub unfinished: usize,
    /// How many had nowhere to go, or could not walk.
    pub standing: usize,
    /// When it was stopped, in seconds.
    pub end: f64,
    /// The peak densities on each level. Only the first run keeps them.
    pub(crate) peaks: Vec<Peaks>,
}

/// The state that is kept while a run goes on.
#[derive(Default)]
struct RunTracker {
    /// The time of the last observation, and the start of the present span, in seconds.
    time: f64,
    span_start: f64,
    /// The last observation of each person, by id.
    people: Vec<Option<Observation>>,
    /// For each line, the time of each person's first crossing, by id.
    crossings: Vec<BTreeMap<u32, f64>>,
}

#[derive(Clone, Copy)]
struct Observation {
    /// Where they were last seen, at what height, and when.
    last: Coord,
    height: f64,
    time: f64,
    /// Where they began, until they set off.
    start: Option<Coord>,
}

/// Samples of density and speed.
#[derive(Default)]
pub(crate) struct SpeedDensitySamples {
    /// An evenly thinned selection of the samples.
    pub kept: Vec<[f64; 2]>,
    /// A sample is kept if its number is a multiple of two to this power.
    thinning: u32,
    count: u64,
    /// For each bin of densities: the sums of density and speed, and the number of samples.
    bins: BTreeMap<u32, [f64; 3]>,
}

impl Study {
    /// The time between two calls of [`Self::observe`] that the measurements are made for, in seconds.
    pub const INTERVAL: f64 = 0.2;

    /// Makes an empty study of the crowd `name`.
    pub fn new(name: &str, spec: &CrowdSpec, site: Site) -> Self {
        let levels = Level::all(&site);
        let grid = |level: &Level| {
            let obstacles =
                unary_union(site.walls.iter().filter(|wall| level.holds(wall)).map(|wall| &wall.areas));
            DensityGrid::new(level.bounds, &level.area, &obstacles)
        };
        Self {
            name: name.to_owned(),
            spec: spec.clone(),
            grids: levels.iter().map(grid).collect(),
            levels,
            site,
            paths: BTreeMap::new(),
            samples: SpeedDensitySamples::default(),
            runs: Vec::new(),
            tracker: RunTracker::default(),
        }
    }

    /// The crowd's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The site that the crowd walks on.
    pub fn site(&self) -> &Site {
        &self.site
    }

    /// Records who is where at `time`, in seconds.
    pub fn observe(&mut self, time: f64, people: impl Iterator<Item = Element>) {
        let seconds = time - std::mem::replace(&mut self.tracker.time, time);
        self.tracker.people.resize(self.site.count() as usize, None);
        self.tracker.crossings.resize(self.site.lines.len(), BTreeMap::new());
        for Element { id, position: [x, y, z], .. } in people {
            let (id, place, level) = (id as u32, Coord { x, y }, Level::find(&self.levels, z));
            let first = Observation { last: place, height: z, time, start: Some(place) };
            let before = self.tracker.people[id as usize].unwrap_or(first);
            let start = before.start.filter(|start| distance(*start, place) < SET_OFF);
            self.tracker.people[id as usize] = Some(Observation { start, ..first });

            let is_on_floor = self.site.floors.iter().any(|floor| (floor.elevation - z).abs() < SAME_HEIGHT);
            let has_speed = start.is_none() && is_on_floor && seconds > 0.0;
            self.grids[level].add(place, seconds, has_speed.then(|| distance(before.last, place) / seconds));
            self.count_crossings(id, Observation { height: z, ..before }, place, time);
            if self.runs.is_empty() && id.is_multiple_of(self.site.count().div_ceil(PATHS)) {
                self.extend_path(id, level, place);
            }
        }
        if time - self.tracker.span_start >= SPAN - 1e-6 {
            self.end_span(time - self.tracker.span_start);
        }
    }

    /// Ends the run that it has been shown, given what became of each person.
    pub fn end_run(&mut self, seed: u64, results: &[PersonResult]) {
        // What is left of a span counts as a whole one, unless it is all that there was.
        self.end_span(self.tracker.time.clamp(1e-9, SPAN));
        for (id, result) in (0..).zip(results) {
            if let Outcome::Arrived { time, exit: Some(exit) } = result.outcome {
                self.follow_through_exit(id, exit, time);
            }
        }
        let RunTracker { time: end, crossings, .. } = std::mem::take(&mut self.tracker);
        let mut run = Run {
            seed,
            end,
            arrivals: vec![Vec::new(); self.site.exits.len() + 1],
            crossings: crossings.into_iter().map(|times| times.into_values().collect()).collect(),
            stuck: Vec::new(),
            unfinished: 0,
            standing: 0,
            peaks: Vec::new(),
        };
        for (id, result) in results.iter().enumerate() {
            match result.outcome {
                Outcome::Arrived { time, exit } => {
                    run.arrivals[exit.unwrap_or(self.site.exits.len())].push(time)
                }
                Outcome::Stuck { .. } => run.stuck.push((id, *result)),
                Outcome::Expected | Outcome::Walking => run.unfinished += 1,
                Outcome::Standing => run.standing += 1,
            }
        }
        run.arrivals.iter_mut().chain(&mut run.crossings).for_each(|times| times.sort_by(f64::total_cmp));
        if self.runs.is_empty() {
            run.peaks = self.grids.iter().map(DensityGrid::peaks).collect();
        }
        self.runs.push(run);
    }

    /// The highest density on the first run's maps, in people a square meter.
    pub fn peak_density(&self) -> f64 {
        let peaks = self.runs.iter().flat_map(|run| &run.peaks);
        peaks.flat_map(|peaks| &peaks.densities).copied().fold(0.0, f64::max)
    }

    /// The mean density and speed in each bin of densities that has enough samples.
    pub fn speeds(&self) -> Vec<[f64; 2]> {
        let bins = self.samples.bins.values().filter(|[.., count]| *count >= 5.0);
        bins.map(|[density, speed, count]| [density / count, speed / count]).collect()
    }

    /// Notes the lines that someone crosses on the straight way to a place, which they reach at `time`.
    fn count_crossings(&mut self, id: u32, from: Observation, to: Coord, time: f64) {
        for (line, crossings) in self.site.lines.iter().zip(&mut self.tracker.crossings) {
            if (self.site.floors[line.floor].elevation - from.height).abs() < LINE_HEIGHT
                && let Some(share) = crossing(from.last, to, &line.lines)
            {
                crossings.entry(id).or_insert(from.time + share * (time - from.time));
            }
        }
    }

    /// Takes someone from where they were last seen over an exit's threshold, which they crossed at `time`.
    fn follow_through_exit(&mut self, id: u32, exit: usize, time: f64) {
        let Some(&Some(person)) = self.tracker.people.get(id as usize) else { return };
        let Some(threshold) = self.site.threshold_near(exit, person.last.into()).map(Coord::from) else {
            return;
        };
        let onward = (threshold - person.last) / distance(person.last, threshold).max(1e-12);
        self.count_crossings(id, person, threshold, time);
        self.count_crossings(id, Observation { time, ..person }, threshold + onward * BEYOND, time);
    }

    fn end_span(&mut self, seconds: f64) {
        self.tracker.span_start = self.tracker.time;
        self.grids.iter_mut().for_each(|grid| grid.end_span(seconds, |sample| self.samples.add(sample)));
    }

    fn extend_path(&mut self, id: u32, level: usize, place: Coord) {
        let bounds = self.levels[level].bounds;
        let (stretches, grain) =
            (self.paths.entry(id).or_default(), bounds.width().max(bounds.height()) / 150.0);
        match stretches.last_mut() {
            // The last corner follows the person until it is far enough from the one before to stay.
            Some((on, LineString(corners))) if *on == level => match &mut corners[..] {
                [.., fixed, last] if distance(*fixed, *last) < grain.min(1.0) => *last = place,
                _ => corners.push(place),
            },
            _ => stretches.push((level, LineString(vec![place]))),
        }
    }
}

impl Run {
    /// How many reached the end of their way.
    pub fn arrived(&self) -> usize {
        self.arrivals.iter().map(Vec::len).sum()
    }

    /// The time of the last arrival, in seconds.
    pub fn last_arrival(&self) -> Option<f64> {
        self.arrivals.iter().filter_map(|times| times.last().copied()).reduce(f64::max)
    }

    /// How many did not reach the end of a way, for whatever reason.
    pub fn left_behind(&self) -> usize {
        self.stuck.len() + self.unfinished + self.standing
    }

    /// The time of the last arrival in seconds, if nobody was left behind.
    pub fn evacuation_time(&self) -> Option<f64> {
        self.last_arrival().filter(|_| self.left_behind() == 0)
    }
}

impl SpeedDensitySamples {
    fn add(&mut self, [density, speed]: [f64; 2]) {
        let bin = self.bins.entry((density / DENSITY_BIN) as u32).or_default();
        *bin = [bin[0] + density, bin[1] + speed, bin[2] + 1.0];
        if self.count.trailing_zeros() >= self.thinning {
            self.kept.push([density, speed]);
        }
        self.count += 1;
        if self.kept.len() > SAMPLES {
            self.kept = self.kept.iter().step_by(2).copied().collect();
            self.thinning += 1;
        }
    }
}

fn distance(from: Coord, to: Coord) -> f64 {
    let Coord { x, y } = to - from;
    (x * x + y * y).sqrt()
}
