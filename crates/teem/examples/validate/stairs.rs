//! Stairs with half landings: their flow, a merge, and a drill.

use std::collections::BTreeMap;

use teem_study::figures::flow;

use crate::experiments::{FLOW_TOLERANCE, FRAME, TOLERANCE};
use crate::findings::{Findings, Target};
use crate::trial::{Area, Entry, Trial, exit, group, scene, union_wkt, wkt};

/// When each person entered the stair in the drill, by storey and door. That file is not in this repository.
const DRILL_ENTRIES: &str = "../shared/crowd/data/vtt-entries.json";

/// A dog-leg stair. Its landings at the storeys begin at y = 0, and its half landings end at y = -run.
#[derive(Clone, Copy)]
struct DogLeg {
    width: f64,
    run: f64,
    /// m: from one storey to the next.
    storey: f64,
}

impl DogLeg {
    /// m: between its two flights.
    const WELL: f64 = 0.2;

    fn landing(self) -> Area {
        [0.0, 0.0, 2.0 * self.width + Self::WELL, self.width]
    }

    /// The keys of a storey with this floor, and of the way from it down to the one below.
    fn keys(self, number: u32, floor: &[Area]) -> String {
        let Self { width, run, storey } = self;
        let (below, height) = (
            if number == 1 { "ground".into() } else { format!("f{}", number - 1) },
            f64::from(number) * storey,
        );
        let (west, east) = (width / 2.0, 1.5 * width + Self::WELL);
        format!(
            "floors.f{number} = {{ plan = '{}', elevation = {height} }}\n\
             floors.h{number} = {{ plan = '{}', elevation = {} }}\n\
             stairs.u{number} = {{ lower = 'h{number}', upper = 'f{number}', bottom = [{east}, -{run}], top = [{east}, 0], width = {width} }}\n\
             stairs.l{number} = {{ lower = '{below}', upper = 'h{number}', bottom = [{west}, 0], top = [{west}, -{run}], width = {width} }}",
            union_wkt(floor),
            wkt([0.0, -run - width, self.landing()[2], -run]),
            height - storey / 2.0,
        )
    }
}

/// A room empties down two storeys, whose steps are 178 by 279 mm.
fn dog_leg_flows(findings: &Findings, width: f64, preset: &str) -> Vec<f64> {
    let stair = DogLeg { width, run: 2.74, storey: 3.5 };
    let keys = [
        stair.keys(1, &[stair.landing()]),
        stair.keys(2, &[[-4.0, 0.0, 8.0, 14.0]]),
        exit("out", [0.0, 4.0, width, 5.0]),
        group("all", 200.0, [-4.0, 2.0, 8.0, 14.0], ", floor = 'f2'"),
        format!("pedestrian.preset = '{preset}'"),
    ];
    let trials = findings.trials(&scene(&[[0.0, 0.0, width, 5.0]], &keys), FRAME);
    trials.iter().map(|trial| flow(&trial.departures()).unwrap_or(f64::NAN)).collect()
}

pub fn widths(findings: &mut Findings) {
    let [narrow, wide] = [1.2, 2.4].map(|width| dog_leg_flows(findings, width, "measured"));
    let narrow = findings.add("1.2 m dog-leg stair, saturated: flow (1/s)", narrow, Target::None(""));
    let ratios = wide.iter().map(|flow| flow / narrow);
    findings.add("2.4 m dog-leg stair: flow as a multiple of that", ratios, Target::Between(1.8, 2.4));
}

/// The SFPE's design flow is 1.01 a second for each meter of such a stair's width, less 0.3 m.
pub fn design_flows(findings: &mut Findings) {
    for width in [1.0, 1.2, 1.8, 2.4] {
        let (flows, target) =
            (dog_leg_flows(findings, width, "cautious"), Target::Share(1.01 * (width - 0.3), TOLERANCE));
        findings.add(&format!("SFPE, {width} m dog-leg stair with `cautious`: flow (1/s)"), flows, target);
    }
}

const OFFICE_STAIR: DogLeg = DogLeg { width: 1.2, run: 2.5, storey: 3.0 };

pub fn open_stairwell(findings: &mut Findings) {
    stairwell(findings, "Stairwell open to each floor", &[[0.0, 0.0, 8.0, 10.0]]);
}

pub fn enclosed_stairwell(findings: &mut Findings) {
    let floor = [[0.0, 1.6, 8.0, 10.0], [0.85, 1.4, 1.75, 1.6], [0.0, 0.0, 2.6, 1.4]];
    stairwell(findings, "Stairwell behind a 0.9 m door", &floor);
}

/// Four storeys of 60 people each empty down one stair. They start in the floor's first rectangle.
fn stairwell(findings: &mut Findings, name: &str, floor: &[Area]) {
    let (stair, room) = (OFFICE_STAIR, floor[0]);
    let storey = |number| {
        [
            stair.keys(number, floor),
            group(&format!("g{number}"), 60.0, room, &format!(", floor = 'f{number}'")),
        ]
    };
    let keys = Vec::from_iter((1..=4).flat_map(storey).chain([exit("out", [0.0, 9.5, 8.0, 10.0])]));
    let trials = findings.trials(&scene(floor, &keys), FRAME);
    let climbs = trials.iter().map(|trial| {
        let climb = |heights: &[f64]| {
            heights
                .iter()
                .fold((f64::MAX, 0.0), |(low, most), height| (height.min(low), f64::max(most, height - low)))
                .1
        };
        trial.tracks.iter().map(|track| climb(&track.heights)).fold(0.0, f64::max)
    });
    findings.add(
        &format!("{name}: the most that anyone is pushed back up (m)"),
        climbs,
        Target::AtMost(0.18),
    );
    let peaks = trials.iter().map(|trial| {
        let mut heads = BTreeMap::<_, f64>::new();
        for track in &trial.tracks {
            let flights = track.heights.iter().map(|height| height / 1.5).zip(track.first_frame..);
            // A mean over 4 s, as in a report.
            for (flight, frame) in flights.filter(|(flight, _)| (0.001..0.999).contains(&flight.fract())) {
                *heads.entry((flight as u32, frame / 20)).or_default() += 1.0 / 20.0;
            }
        }
        heads.into_values().fold(0.0, f64::max) / (stair.width * stair.run)
    });
    findings.add(
        &format!("{name}: the highest density on a flight (1/m²)"),
        peaks,
        Target::Between(0.0, 4.0),
    );
    // From when the first comes from above until the floor is empty.
    let shares = trials.iter().map(|trial| {
        let (mut own, mut all) = (0.0, 0.0);
        for storey in 1..4 {
            let (below, ids) = (3.0 * storey as f64 - 0.3, 60 * (storey - 1));
            let times = |ids: std::ops::Range<usize>| Vec::from_iter(ids.map(|id| trial.descent(id, below)));
            let (floor, above) = (times(ids..ids + 60), times(ids + 60..240));
            let last = |times: &[f64]| times.iter().copied().fold(0.0, f64::max);
            let span = above.iter().copied().fold(f64::MAX, f64::min)..last(&floor).min(last(&above));
            let count = |times: &[f64]| times.iter().filter(|time| span.contains(time)).count() as f64;
            (own, all) = (own + count(&floor), all + count(&floor) + count(&above));
        }
        own / all
    });
    findings.add(&format!("{name}: the floor's share of a merge"), shares, Target::Between(0.5, 0.6));
}

/// Each of six storeys has a door of 1 m at either end of its landing. From the lowest, 10 m of corridor lead to a door of 1.07 m.
pub fn drill(findings: &mut Findings) {
    let Ok(text) = std::fs::read_to_string(DRILL_ENTRIES) else {
        return eprintln!("Left out: the drill, which needs {DRILL_ENTRIES}.");
    };
    let doors: BTreeMap<String, Vec<f64>> = serde_json::from_str(&text).expect("it lists times by door");
    let stair = DogLeg { width: 1.25, run: 3.25, storey: 3.5 };
    let east = stair.landing()[2];
    let floor = [
        stair.landing(),
        [-0.2, 0.125, east + 0.2, 1.125],
        [-5.0, -2.0, -0.2, 3.25],
        [east + 0.2, -2.0, east + 5.0, 3.25],
    ];
    let mut entries = Vec::new();
    for (door, times) in &doors {
        let (storey, x) =
            (f64::from(door.as_bytes()[0] - b'0'), if door.ends_with("Left") { -1.0 } else { east + 1.0 });
        // They appear a step before the door, and not all on one spot.
        let entry = |(time, index): (&f64, u8)| Entry {
            time: time - 0.8,
            place: [x, 0.225 + 0.4 * f64::from(index % 3), 3.5 * (storey - 1.0)],
        };
        entries.extend(times.iter().zip(0..).map(entry));
    }
    entries.sort_by(|a, b| a.time.total_cmp(&b.time));
    let mut keys = Vec::from_iter((1..=5).map(|number| stair.keys(number, &floor)));
    keys.push(
        "exits.out = 'LINESTRING (0.815 11.25, 1.885 11.25)'\nspare = 274\ngroups.all.count = 0".into(),
    );
    let trials = findings.trials_with(
        &scene(&[&floor[..], &[[0.725, 1.25, 1.975, 11.25]]].concat(), &keys),
        FRAME,
        &entries,
    );
    let out = |trial: &Trial, rank: usize| {
        let mut times = trial.departures();
        times.sort_by(f64::total_cmp);
        times[rank - 1]
    };
    let flows = trials.iter().map(|trial| 200.0 / (out(trial, 250) - out(trial, 50)));
    findings.add("Drill in an office's stair: flow (1/s)", flows, Target::Share(1.3, FLOW_TOLERANCE));
    for (rank, time) in [(50, 147.0), (150, 222.0), (270, 320.0)] {
        let times = trials.iter().map(|trial| out(trial, rank));
        findings.add(
            &format!("Drill: when the {rank}th is out (s)"),
            times,
            Target::Share(time, FLOW_TOLERANCE),
        );
    }
}
