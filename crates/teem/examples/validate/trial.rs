//! One run's trajectories, and what an experimenter would measure in them.

use std::ops::Range;

use geo::{Coord, Intersects, LineString, MultiLineString, MultiPolygon, Rect, unary_union};
use teem::{Backend, Options, Scene, Simulation};
use teem_geometry::plan::to_wkt;
use teem_study::figures::{crossing, flow};

/// West, south, east and north, in meters.
pub type Area = [f64; 4];

/// A line's two ends: x, y, x, y.
pub type Gate = [f64; 4];

/// A crowd on a floor that is made of these rectangles, with these further keys.
pub fn scene(floor: &[Area], keys: &[String]) -> Scene {
    planned(&union_wkt(floor), keys)
}

pub fn union_wkt(areas: &[Area]) -> String {
    let rectangles: Vec<MultiPolygon> = areas.iter().map(|area| rect(*area).to_polygon().into()).collect();
    to_wkt(&unary_union(&rectangles))
}

pub fn planned(plan: &str, keys: &[String]) -> Scene {
    let text = format!("version = 1\n[crowd.people]\nplan = '{plan}'\n{}", keys.join("\n"));
    Scene::parse(&text).unwrap_or_else(|error| panic!("{error}"))
}

pub fn lasting(mut scene: Scene, seconds: f64) -> Scene {
    scene.set("duration", seconds).expect("it is a time");
    scene
}

pub fn exit(name: &str, area: Area) -> String {
    format!("exits.{name} = '{}'", wkt(area))
}

/// `keys` is empty, or begins with a comma.
pub fn group(name: &str, count: f64, area: Area, keys: &str) -> String {
    format!("groups.{name} = {{ count = {}, area = '{}'{keys} }}", count.round(), wkt(area))
}

pub fn wkt(area: Area) -> String {
    to_wkt(&rect(area).to_polygon().into())
}

pub fn rect([west, south, east, north]: Area) -> Rect {
    Rect::new((west, south), (east, north))
}

/// Someone who joins the group `all` during a run.
pub struct Entry {
    /// s
    pub time: f64,
    pub place: [f64; 3],
}

pub struct Trial {
    /// s between frames.
    interval: f64,
    /// By id.
    pub tracks: Vec<Track>,
    /// How many got to the end of their way.
    pub arrived: f64,
    /// s. It is not a number if anyone was left.
    pub last_arrival: f64,
}

#[derive(Clone, Default)]
pub struct Track {
    pub first_frame: usize,
    pub places: Vec<Coord>,
    pub heights: Vec<f64>,
}

impl Trial {
    /// The entries are in order of time.
    pub fn run(scene: &Scene, seed: u64, interval: f64, entries: &[Entry]) -> Self {
        Self::try_run(scene.clone(), seed, interval, entries).unwrap_or_else(|error| panic!("{error}"))
    }

    fn try_run(mut scene: Scene, seed: u64, interval: f64, mut entries: &[Entry]) -> teem::Result<Self> {
        scene.set("seed", seed)?;
        let steps = (interval / scene.dt()).round() as u64;
        let mut simulation = Simulation::new(scene, Options::default().backend(Backend::Cpu).threads(1))?;
        let mut tracks = Vec::<Track>::new();
        for frame in 0.. {
            while let Some((entry, later)) =
                entries.split_first().filter(|(entry, _)| entry.time <= simulation.time())
            {
                simulation.add_people("people", "all", &[entry.place])?;
                entries = later;
            }
            for person in simulation.elements("people").wait()?.iter() {
                tracks.resize(tracks.len().max(person.id as usize + 1), Track::default());
                let track = &mut tracks[person.id as usize];
                track.first_frame = frame - track.places.len();
                track.places.push(Coord { x: person.position[0], y: person.position[1] });
                track.heights.push(person.position[2]);
            }
            if entries.is_empty() && simulation.is_over().wait()? {
                break;
            }
            simulation.step(steps)?;
        }
        let system = simulation.summary().wait()?.systems.remove(0);
        let last_arrival = system.measures.get("last_arrival").filter(|_| system.count == 0);
        Ok(Self {
            interval,
            tracks,
            arrived: system.measures["arrived"],
            last_arrival: last_arrival.copied().unwrap_or(f64::NAN),
        })
    }

    /// s: when someone first crossed a line, or not a number.
    pub fn crossing(&self, id: usize, [x, y, to_x, to_y]: Gate) -> f64 {
        let (track, line) =
            (&self.tracks[id], MultiLineString(vec![LineString::from(vec![(x, y), (to_x, to_y)])]));
        let mut steps = track.places.windows(2).zip(track.first_frame..);
        let frames = steps.find_map(|(step, frame)| Some(frame as f64 + crossing(step[0], step[1], &line)?));
        frames.map_or(f64::NAN, |frames| frames * self.interval)
    }

    /// s: the same for all who did, in order.
    pub fn crossings(&self, gate: Gate) -> Vec<f64> {
        let mut times: Vec<f64> = (0..self.tracks.len())
            .map(|id| self.crossing(id, gate))
            .filter(|time| time.is_finite())
            .collect();
        times.sort_by(f64::total_cmp);
        times
    }

    /// s: when each was last seen.
    pub fn departures(&self) -> Vec<f64> {
        self.tracks
            .iter()
            .map(|track| (track.first_frame + track.places.len()) as f64 * self.interval)
            .collect()
    }

    /// People a second.
    pub fn flow(&self, gate: Gate) -> f64 {
        flow(&self.crossings(gate)).unwrap_or(f64::NAN)
    }

    /// s: from the tenth to the ninetieth percentile of the crossings.
    pub fn steady(&self, gate: Gate) -> Range<f64> {
        self.between(gate, 0.1, 0.9)
    }

    /// s: from one share of the crossings to another.
    pub fn between(&self, gate: Gate, from: f64, to: f64) -> Range<f64> {
        let times = self.crossings(gate);
        let time = |share: f64| times.get((times.len() as f64 * share) as usize).copied().unwrap_or(0.0);
        time(from)..time(to)
    }

    /// s: when someone first came below a height.
    pub fn descent(&self, id: usize, height: f64) -> f64 {
        let Track { first_frame, heights, .. } = &self.tracks[id];
        (first_frame + heights.iter().take_while(|own| **own >= height).count()) as f64 * self.interval
    }

    /// People a square meter, by counting heads.
    pub fn density(&self, area: Area, span: Range<f64>) -> f64 {
        let (frames, rect) = (self.frames(&span).len(), rect(area));
        self.sightings(area, span).count() as f64 / (frames as f64 * rect.width() * rect.height())
    }

    /// m/s: the mean of everyone seen in an area, each from the frames before and after.
    pub fn speed(&self, area: Area, span: Range<f64>) -> f64 {
        self.mean_motion(area, span, |_, step| step.x.hypot(step.y))
    }

    /// m/s: the same for some measure of a step, which is given with the person's id.
    pub fn mean_motion(&self, area: Area, span: Range<f64>, measure: impl Fn(usize, Coord) -> f64) -> f64 {
        let rate = |(id, frame): (usize, usize)| {
            let step = self.tracks[id].at(frame + 1)? - self.tracks[id].at(frame.checked_sub(1)?)?;
            Some(measure(id, step) / (2.0 * self.interval))
        };
        let rates: Vec<f64> = self.sightings(area, span).filter_map(rate).collect();
        rates.iter().sum::<f64>() / rates.len() as f64
    }

    /// Everyone in an area at a time, with their ids.
    pub fn people_in(&self, area: Area, time: f64) -> Vec<(usize, Coord)> {
        self.sightings(area, time..time)
            .filter_map(|(id, frame)| Some((id, self.tracks[id].at(frame)?)))
            .collect()
    }

    /// Each as an id and a frame.
    fn sightings(&self, area: Area, span: Range<f64>) -> impl Iterator<Item = (usize, usize)> {
        let (frames, rect) = (self.frames(&span), rect(area));
        let all = (0..self.tracks.len()).flat_map(move |id| frames.clone().map(move |frame| (id, frame)));
        all.filter(move |(id, frame)| {
            self.tracks[*id].at(*frame).is_some_and(|place| rect.intersects(&place))
        })
    }

    /// Both ends are included.
    fn frames(&self, span: &Range<f64>) -> Range<usize> {
        let [first, last] = [span.start, span.end].map(|time| (time / self.interval).round() as usize);
        first..last + 1
    }
}

impl Track {
    fn at(&self, frame: usize) -> Option<Coord> {
        self.places.get(frame.checked_sub(self.first_frame)?).copied()
    }
}
