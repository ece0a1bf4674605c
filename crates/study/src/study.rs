//! Watching runs of one crowd.

use std::collections::BTreeMap;

use geo::{Coord, LineString, unary_union};
use teem_core::view::Element;
use teem_crowd::{CrowdSpec, Fate, Outcome, Site};

use crate::density::{Grid, Peaks, SPAN};
use crate::figures::crossing;
use crate::level::{Level, SAME_HEIGHT};

/// The most people whose paths are drawn.
const PATHS: u32 = 500;

/// The most samples of speed against density that are kept to draw. All count toward the means.
const SAMPLES: usize = 3000;

/// People a square meter: the width of a class of densities.
const DENSITY_CLASS: f64 = 0.5;

/// m. Whoever is nearer than this to where they began has not set off, so their speed says nothing of density.
const SET_OFF: f64 = 0.5;

/// m. A line counts those whose feet are within this of its floor, so that it may lie at the end of a stair.
const LINE_HEIGHT: f64 = 0.6;

/// m. Whoever leaves is followed this far beyond the threshold, so that a line on or in the doorway counts them.
const BEYOND: f64 = 0.35;

/// The measurements of one crowd over some runs.
pub struct Study {
    pub(crate) name: String,
    pub(crate) spec: CrowdSpec,
    pub(crate) site: Site,
    pub(crate) levels: Vec<Level>,
    /// One for each level.
    pub(crate) grids: Vec<Grid>,
    /// Of the first run, by id: each stretch with its level.
    pub(crate) paths: BTreeMap<u32, Vec<(usize, LineString)>>,
    pub(crate) cloud: Cloud,
    /// Those that have ended.
    pub runs: Vec<Run>,
    watch: Watch,
}

/// What came of one run.
pub struct Run {
    /// What picked its random numbers.
    pub seed: u64,
    /// s: when people arrived, in order. There is a list for each exit, and then one for all other ends.
    pub arrivals: Vec<Vec<f64>>,
    /// s: when people first crossed each measurement line, in order.
    pub crossings: Vec<Vec<f64>>,
    /// Each by id.
    pub stuck: Vec<(usize, Fate)>,
    /// How many were still on their way, or yet to enter.
    pub unfinished: usize,
    /// How many had nowhere to go, or could not walk.
    pub standing: usize,
    /// s: when it was stopped.
    pub end: f64,
    /// For each level. Only the first run keeps them.
    pub(crate) peaks: Vec<Peaks>,
}

/// What is kept while a run goes on.
#[derive(Default)]
struct Watch {
    /// s: the last moment seen, and the start of the present span.
    time: f64,
    span_start: f64,
    /// By id.
    people: Vec<Option<Person>>,
    /// For each line, by id.
    crossings: Vec<BTreeMap<u32, f64>>,
}

#[derive(Clone, Copy)]
struct Person {
    /// Where they were last seen, at what height, and when.
    last: Coord,
    height: f64,
    time: f64,
    /// Where they began, until they set off.
    home: Option<Coord>,
}

/// Samples of density and speed.
#[derive(Default)]
pub(crate) struct Cloud {
    /// An even selection.
    pub kept: Vec<[f64; 2]>,
    /// Every sample whose number this power of two divides is kept.
    thinning: u32,
    count: u64,
    /// For each class of density: the sums of density and speed, and the number of samples.
    classes: BTreeMap<u32, [f64; 3]>,
}

impl Study {
    /// s: how often it should be shown a run.
    pub const INTERVAL: f64 = 0.2;

    /// One that has seen nothing of the crowd `name` yet.
    pub fn new(name: &str, spec: &CrowdSpec, site: Site) -> Self {
        let levels = Level::all(&site);
        let grid = |level: &Level| {
            let obstacles =
                unary_union(site.walls.iter().filter(|wall| level.holds(wall)).map(|wall| &wall.areas));
            Grid::new(level.bounds, &level.area, &obstacles)
        };
        Self {
            name: name.to_owned(),
            spec: spec.clone(),
            grids: levels.iter().map(grid).collect(),
            levels,
            site,
            paths: BTreeMap::new(),
            cloud: Cloud::default(),
            runs: Vec::new(),
            watch: Watch::default(),
        }
    }

    /// The crowd's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it walks.
    pub fn site(&self) -> &Site {
        &self.site
    }

    /// Takes in who is where at `time`, in seconds.
    pub fn observe(&mut self, time: f64, people: impl Iterator<Item = Element>) {
        let seconds = time - std::mem::replace(&mut self.watch.time, time);
        self.watch.people.resize(self.site.count() as usize, None);
        self.watch.crossings.resize(self.site.lines.len(), BTreeMap::new());
        for Element { id, position: [x, y, z], .. } in people {
            let (id, place, level) = (id as u32, Coord { x, y }, Level::find(&self.levels, z));
            let first = Person { last: place, height: z, time, home: Some(place) };
            let before = self.watch.people[id as usize].unwrap_or(first);
            let home = before.home.filter(|home| distance(*home, place) < SET_OFF);
            self.watch.people[id as usize] = Some(Person { home, ..first });

            let is_on_floor = self.site.floors.iter().any(|floor| (floor.elevation - z).abs() < SAME_HEIGHT);
            let has_speed = home.is_none() && is_on_floor && seconds > 0.0;
            self.grids[level].add(place, seconds, has_speed.then(|| distance(before.last, place) / seconds));
            self.count_crossings(id, Person { height: z, ..before }, place, time);
            if self.runs.is_empty() && id.is_multiple_of(self.site.count().div_ceil(PATHS)) {
                self.extend_path(id, level, place);
            }
        }
        if time - self.watch.span_start >= SPAN - 1e-6 {
            self.end_span(time - self.watch.span_start);
        }
    }

    /// Ends the run that it has been shown, given what became of each person.
    pub fn end_run(&mut self, seed: u64, fates: &[Fate]) {
        // What is left of a span counts as a whole one, unless it is all that there was.
        self.end_span(self.watch.time.clamp(1e-9, SPAN));
        for (id, fate) in (0..).zip(fates) {
            if let Outcome::Arrived { time, exit: Some(exit) } = fate.outcome {
                self.follow_out(id, exit, time);
            }
        }
        let Watch { time: end, crossings, .. } = std::mem::take(&mut self.watch);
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
        for (id, fate) in fates.iter().enumerate() {
            match fate.outcome {
                Outcome::Arrived { time, exit } => {
                    run.arrivals[exit.unwrap_or(self.site.exits.len())].push(time)
                }
                Outcome::Stuck { .. } => run.stuck.push((id, *fate)),
                Outcome::Expected | Outcome::Walking => run.unfinished += 1,
                Outcome::Standing => run.standing += 1,
            }
        }
        run.arrivals.iter_mut().chain(&mut run.crossings).for_each(|times| times.sort_by(f64::total_cmp));
        if self.runs.is_empty() {
            run.peaks = self.grids.iter().map(Grid::peaks).collect();
        }
        self.runs.push(run);
    }

    /// People a square meter: the highest density on the first run's maps.
    pub fn peak_density(&self) -> f64 {
        let peaks = self.runs.iter().flat_map(|run| &run.peaks);
        peaks.flat_map(|peaks| &peaks.densities).copied().fold(0.0, f64::max)
    }

    /// The mean density and speed in each class of densities that has enough samples.
    pub fn speeds(&self) -> Vec<[f64; 2]> {
        let classes = self.cloud.classes.values().filter(|[.., count]| *count >= 5.0);
        classes.map(|[density, speed, count]| [density / count, speed / count]).collect()
    }

    /// Notes the lines that someone crosses on the straight way to a place, which they reach at `time`.
    fn count_crossings(&mut self, id: u32, from: Person, to: Coord, time: f64) {
        for (line, crossings) in self.site.lines.iter().zip(&mut self.watch.crossings) {
            if (self.site.floors[line.floor].elevation - from.height).abs() < LINE_HEIGHT
                && let Some(share) = crossing(from.last, to, &line.lines)
            {
                crossings.entry(id).or_insert(from.time + share * (time - from.time));
            }
        }
    }

    /// Takes someone from where they were last seen over an exit's threshold, which they crossed at `time`.
    fn follow_out(&mut self, id: u32, exit: usize, time: f64) {
        let Some(&Some(person)) = self.watch.people.get(id as usize) else { return };
        let Some(sill) = self.site.threshold_near(exit, person.last.into()).map(Coord::from) else { return };
        let onward = (sill - person.last) / distance(person.last, sill).max(1e-12);
        self.count_crossings(id, person, sill, time);
        self.count_crossings(id, Person { time, ..person }, sill + onward * BEYOND, time);
    }

    fn end_span(&mut self, seconds: f64) {
        self.watch.span_start = self.watch.time;
        self.grids.iter_mut().for_each(|grid| grid.end_span(seconds, |sample| self.cloud.add(sample)));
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

    /// s
    pub fn last_arrival(&self) -> Option<f64> {
        self.arrivals.iter().filter_map(|times| times.last().copied()).reduce(f64::max)
    }

    /// How many did not reach the end of a way, for whatever reason.
    pub fn left_behind(&self) -> usize {
        self.stuck.len() + self.unfinished + self.standing
    }

    /// s: the last arrival, if nobody was left behind.
    pub fn evacuation_time(&self) -> Option<f64> {
        self.last_arrival().filter(|_| self.left_behind() == 0)
    }
}

impl Cloud {
    fn add(&mut self, [density, speed]: [f64; 2]) {
        let class = self.classes.entry((density / DENSITY_CLASS) as u32).or_default();
        *class = [class[0] + density, class[1] + speed, class[2] + 1.0];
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
