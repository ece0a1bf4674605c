//! The tests of RiMEA and of the IMO's circular MSC.1/Circ.1533.

use geo::{Contains, Intersects, Line};
use teem_study::chart::{Chart, Mark, Series, color};

use crate::experiments::{FRAME, long_corridor, weidmann_curve};
use crate::findings::{Findings, Target};
use crate::trial::{Area, Trial, exit, group, lasting, rect, scene, wkt};

/// s between frames, where only the end of a run counts.
const SELDOM: f64 = 10.0;

fn times(trials: &[Trial]) -> impl Iterator<Item = f64> {
    trials.iter().map(|trial| trial.last_arrival)
}

pub fn free_walking(findings: &mut Findings) {
    for (name, speed, target) in
        [("RiMEA 1", 1.33, Target::Between(26.0, 34.0)), ("IMO 1", 1.0, Target::Share(40.0, 0.01))]
    {
        let keys = [
            exit("out", [42.0, 0.0, 43.0, 2.0]),
            group("one", 1.0, [-3.0, 0.5, -2.0, 1.5], &format!(", speed = {speed}")),
        ];
        let trials = findings.trials(&scene(&[[-3.0, 0.0, 43.0, 2.0]], &keys), FRAME);
        let times = trials
            .iter()
            .map(|trial| trial.crossing(0, [40.0, 0.0, 40.0, 2.0]) - trial.crossing(0, [0.0, 0.0, 0.0, 2.0]));
        findings.add(&format!("{name}, 40 m at {speed} m/s: time (s)"), times, target);
    }
}

pub fn stairs(findings: &mut Findings) {
    // A flight that is 10 m along its slope.
    let flight = "stairs.flight = { lower = 'ground', upper = 'top', bottom = [0, 1], top = [8, 1], width = 2, speed_up = 0.6, speed_down = 0.8 }";
    let (below, above) = ([-4.0, 0.0, -3.0, 2.0], [11.0, 0.0, 12.0, 2.0]);
    for (name, speed, keys) in [
        (
            "RiMEA and IMO 2, 10 m up",
            0.6,
            [format!("floors.top.{}", exit("out", above)), group("one", 1.0, below, ", speed = 1.34")],
        ),
        (
            "RiMEA and IMO 3, 10 m down",
            0.8,
            [exit("out", below), group("one", 1.0, above, ", speed = 1.34, floor = 'top'")],
        ),
    ] {
        let top = format!("floors.top.plan = '{}'\nfloors.top.elevation = 6", wkt([8.0, 0.0, 12.0, 2.0]));
        let trials = findings
            .trials(&scene(&[[-4.0, 0.0, 0.0, 2.0]], &[&[top, flight.into()], &keys[..]].concat()), FRAME);
        let times = trials.iter().map(|trial| {
            (trial.crossing(0, [8.0, 0.0, 8.0, 2.0]) - trial.crossing(0, [0.0, 0.0, 0.0, 2.0])).abs()
        });
        findings.add(
            &format!("{name} a stair at {speed} m/s: time (s)"),
            times,
            Target::Share(10.0 / speed, 0.05),
        );
    }
}

/// Neither guideline sets a target for this, but a building of several floors empties at its stairs' rate.
pub fn full_stairs(findings: &mut Findings) {
    let (below, above) = ([-8.0, -3.0, 0.0, 5.0], [6.0, -3.0, 14.0, 5.0]);
    for (way, people, out) in [
        (
            "up",
            group("all", 120.0, below, ""),
            format!("floors.top.{}", exit("out", [13.5, -3.0, 14.0, 5.0])),
        ),
        ("down", group("all", 120.0, above, ", floor = 'top'"), exit("out", [-8.0, -3.0, -7.5, 5.0])),
    ] {
        let flight =
            "stairs.flight = { lower = 'ground', upper = 'top', bottom = [0, 1], top = [6, 1], width = 2 }";
        let top = format!("floors.top.plan = '{}'\nfloors.top.elevation = 3.4", wkt(above));
        let trials = findings.trials(&scene(&[below], &[top, flight.into(), people, out]), FRAME);
        let flows = trials.iter().map(|trial| trial.flow([3.0, 0.0, 3.0, 2.0]) / 2.0);
        findings.add(
            &format!("A queue {way} a 2 m stair: flow for each meter (1/s)"),
            flows,
            Target::None("neither guideline tests it"),
        );
    }
}

/// One run holds so many people that it needs no other seeds.
pub fn wide_corridor(findings: &mut Findings) {
    let mut speeds: Vec<[f64; 2]> = Vec::new();
    for density in [0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0] {
        let arrangement = if density > 4.0 { ", arrangement = 'rows'" } else { "" };
        let keys = [
            exit("out", [1099.0, 0.0, 1100.0, 10.0]),
            group("all", density * 10_000.0, [0.0, 0.0, 1000.0, 10.0], arrangement),
        ];
        let trial = Trial::run(&lasting(scene(&[[0.0, 0.0, 1100.0, 10.0]], &keys), 70.0), 1, SELDOM, &[]);
        let speed = trial.mean_motion([400.0, 0.0, 600.0, 10.0], 20.0..60.0, |_, step| step.x);
        let target =
            speeds.last().map_or(Target::None("free walking"), |[_, last]| Target::Below(*last, "the last"));
        speeds.push([
            density,
            findings.add(&format!("RiMEA 4, 1000 by 10 m at {density} /m²: speed (m/s)"), [speed], target),
        ]);
    }
    let series = vec![Series::new("Teem, RiMEA 4", color(0), Mark::Line, speeds), weidmann_curve()];
    findings.plot("wide-corridor", Chart { x_label: "density (1/m²)", y_label: "speed (m/s)", series });
}

pub fn delays(findings: &mut Findings) {
    let delays = [37.0, 10.0, 82.0, 55.0, 100.0, 19.0, 73.0, 46.0, 28.0, 64.0];
    let person = |(delay, index): (&f64, u32)| {
        let south = f64::from(index);
        group(
            &format!("p{index}"),
            1.0,
            [1.0, south + 0.25, 2.0, south + 0.75],
            &format!(", reaction_time = {delay}"),
        )
    };
    let keys = Vec::from_iter(delays.iter().zip(0..).map(person).chain([exit("out", [7.5, 0.0, 8.0, 10.0])]));
    let trials = findings.trials(&scene(&[[0.0, 0.0, 8.0, 10.0]], &keys), 0.1);
    let worst = trials.iter().map(|trial| {
        let starts = trial
            .tracks
            .iter()
            .map(|track| track.places.iter().take_while(|place| place.x < track.places[0].x + 0.01).count());
        starts.zip(delays).map(|(frames, delay)| (frames as f64 * 0.1 - delay).abs()).fold(0.0, f64::max)
    });
    findings.add(
        "RiMEA and IMO 5, delays of 10 to 100 s: worst error of a start (s)",
        worst,
        Target::AtMost(0.25),
    );
}

pub fn corner(findings: &mut Findings) {
    let keys = [exit("out", [10.0, 11.5, 12.0, 12.0]), group("all", 20.0, [0.0, 0.0, 6.0, 2.0], "")];
    let scene = scene(&[[0.0, 0.0, 12.0, 2.0], [10.0, 0.0, 12.0, 12.0]], &keys);
    let (trials, site) = (findings.trials(&scene, 0.1), scene.site("people").expect("it has run"));
    let is_inside = |step: &[geo::Coord]| {
        site.floors[0].walkable.iter().flatten().any(|floor| floor.contains(&Line::new(step[0], step[1])))
    };
    let strays = trials.iter().map(|trial| {
        trial.tracks.iter().filter(|track| !track.places.windows(2).all(is_inside)).count() as f64
    });
    findings.add("RiMEA and IMO 6, corner: people who cross a wall", strays, Target::Always(0.0));
    findings.add(
        "RiMEA and IMO 6, corner: people through",
        trials.iter().map(|trial| trial.arrived),
        Target::Always(20.0),
    );
}

pub fn assigned_speeds(findings: &mut Findings) {
    let ([slowest, fastest], start) = ([0.97, 1.62], [0.0, 0.0, 1.0, 250.0]);
    let people =
        group("all", 50.0, start, &format!(", arrangement = 'rows', speed = [{slowest}, {fastest}]"));
    let trials = findings
        .trials(&scene(&[[0.0, 0.0, 20.0, 250.0]], &[exit("out", [19.0, 0.0, 20.0, 250.0]), people]), FRAME);
    let speed = |trial: &Trial, id| {
        10.0 / (trial.crossing(id, [15.0, 0.0, 15.0, 250.0]) - trial.crossing(id, [5.0, 0.0, 5.0, 250.0]))
    };
    let mut speeds: Vec<f64> =
        trials.iter().flat_map(|trial| (0..50).map(move |id| speed(trial, id))).collect();
    speeds.sort_by(f64::total_cmp);
    let count = speeds.len() as f64;
    let gaps = speeds.iter().zip(0..).map(|(speed, rank)| {
        ((speed - slowest) / (fastest - slowest) - (f64::from(rank) + 0.5) / count).abs()
    });
    // Kolmogorov and Smirnov's statistic, and its limit at the 5 % level.
    let distance = gaps.fold(0.0, f64::max) + 0.5 / count;
    findings.add(
        "RiMEA and IMO 7, speeds from 0.97 to 1.62 m/s: distance from an even spread",
        [distance],
        Target::AtMost(1.36 / count.sqrt()),
    );
}

pub fn counterflow(findings: &mut Findings) {
    let mut last = None;
    for against in [0.0, 10.0, 50.0, 100.0] {
        let keys = [
            exit("east", [29.5, 0.0, 30.0, 10.0]),
            exit("west", [0.0, 0.0, 0.5, 10.0]),
            group("eastbound", 100.0, [0.6, 0.0, 5.0, 10.0], ", exits = ['east']"),
            group("westbound", against, [25.0, 0.0, 29.4, 10.0], ", exits = ['west']"),
        ];
        let trials = findings.trials(
            &scene(&[[0.0, 0.0, 10.0, 10.0], [10.0, 4.0, 20.0, 6.0], [20.0, 0.0, 30.0, 10.0]], &keys),
            1.0,
        );
        // Someone who never gets there has no time, and that is the greatest.
        let time = |trial: &Trial| {
            (0..100)
                .map(|id| trial.crossing(id, [20.0, 0.0, 20.0, 10.0]))
                .max_by(f64::total_cmp)
                .unwrap_or(f64::NAN)
        };
        let target = last.map_or(Target::None("no counterflow"), |last| Target::Above(last, "the last"));
        last = Some(findings.add(
            &format!("IMO 8, 100 people against {against}: time (s)"),
            trials.iter().map(time),
            target,
        ));
    }
}

/// A hall of 30 by 20 m with a door of 1 m at each of these places, through a wall of 0.3 m.
fn hall(doors: &[(f64, bool)], people: String) -> teem::Scene {
    let (mut floor, mut keys) = (vec![[0.0, 0.0, 30.0, 20.0]], vec![people]);
    for (index, &(x, is_north)) in doors.iter().enumerate() {
        let beyond = |from: f64, to: f64, half: f64| -> Area {
            if is_north {
                [x - half, 20.0 + from, x + half, 20.0 + to]
            } else {
                [x - half, -to, x + half, -from]
            }
        };
        floor.extend([beyond(0.0, 0.3, 0.5), beyond(0.3, 2.5, 1.5)]);
        keys.push(exit(&format!("door{index}"), beyond(2.0, 2.5, 1.5)));
    }
    scene(&floor, &keys)
}

pub fn closed_exits(findings: &mut Findings) {
    let doors = [(7.5, true), (22.5, true), (7.5, false), (22.5, false)];
    let [four, two] = [4, 2].map(|open| {
        findings.trials(&hall(&doors[..open], group("all", 1000.0, [2.0, 2.0, 28.0, 18.0], "")), SELDOM)
    });
    findings.add("RiMEA and IMO 9, 1,000 people and four exits: time (s)", times(&four), Target::None(""));
    let ratios = times(&two).zip(times(&four)).map(|(two, four)| two / four);
    findings.add(
        "RiMEA and IMO 9, with two exits: time as a multiple of that",
        ratios,
        Target::Between(1.5, 2.5),
    );
}

pub fn assigned_exits(findings: &mut Findings) {
    let exits = [("west", [-2.0, 0.0, -1.5, 1.2]), ("east", [19.5, 0.0, 20.0, 1.2])];
    let (mut floor, mut keys) =
        (vec![[-2.0, 0.0, 20.0, 1.2]], Vec::from(exits.map(|(name, area)| exit(name, area))));
    let mut assigned = Vec::new();
    for room in 0..12 {
        let (west, count) = (3.0 * f64::from(room % 6), if room == 11 { 1 } else { 2 });
        let ([south, north], [sill, lintel]) =
            if room < 6 { ([1.4, 6.4], [1.2, 1.4]) } else { ([-5.2, -0.2], [-0.2, 0.0]) };
        floor.extend([[west + 0.1, south, west + 2.9, north], [west + 1.05, sill, west + 1.95, lintel]]);
        // The fourth room on each side is nearer to the exit that it is not given.
        let (name, area) = exits[usize::from(room % 6 > 3)];
        keys.push(group(
            &format!("room{room}"),
            count as f64,
            floor[floor.len() - 2],
            &format!(", exits = ['{name}']"),
        ));
        assigned.extend([[area[0] - 0.5, area[1], area[2] + 0.5, area[3]]].repeat(count));
    }
    let trials = findings.trials(&scene(&floor, &keys), FRAME);
    let obedient = trials.iter().map(|trial| {
        let ends = trial.tracks.iter().filter_map(|track| track.places.last());
        ends.zip(&assigned).filter(|(end, area)| rect(**area).intersects(*end)).count() as f64
    });
    findings.add(
        "RiMEA and IMO 10, 12 rooms: people who leave by their assigned exit",
        obedient,
        Target::Always(23.0),
    );
}

pub fn exit_choice(findings: &mut Findings) {
    let people = group("all", 1000.0, [0.0, 0.0, 17.0, 20.0], ", choice = 'quickest'");
    let trials = findings.trials(&hall(&[(20.0, true), (27.0, true)], people), 1.0);
    let diverted = trials.iter().map(|trial| trial.crossings([25.0, 20.15, 29.0, 20.15]).len() as f64);
    findings.add(
        "RiMEA 11, 1,000 people: those who divert to the farther exit",
        diverted,
        Target::Between(1.0, 499.0),
    );
}

pub fn two_bottlenecks(findings: &mut Findings) {
    let mut last = None;
    for width in [0.8, 1.0, 1.2] {
        let passage = |from: f64, to: f64| [from, 5.0 - width / 2.0, to, 5.0 + width / 2.0];
        let floor = [
            [0.0, 0.0, 10.0, 10.0],
            passage(10.0, 15.0),
            [15.0, 0.0, 25.0, 10.0],
            passage(25.0, 25.3),
            [25.3, 0.0, 28.0, 10.0],
        ];
        let keys = [exit("out", [27.5, 0.0, 28.0, 10.0]), group("all", 150.0, [0.0, 0.0, 5.0, 10.0], "")];
        let (trials, name) =
            (findings.trials(&scene(&floor, &keys), 1.0), format!("RiMEA 12, two bottlenecks of {width} m"));
        let queue = |x: f64| {
            trials.iter().map(move |trial| {
                trial.density([x - 2.0, 4.0, x, 6.0], trial.steady([x + 0.1, 0.0, x + 0.1, 10.0]))
            })
        };
        let first = queue(10.0).sum::<f64>() / trials.len() as f64;
        let other = format!("half of the {first:.1} at the first");
        findings.add(
            &format!("{name}: density at the second (1/m²)"),
            queue(25.0),
            Target::Below(first / 2.0, &other),
        );
        let target = last.map_or(Target::None(""), |last| Target::Above(last, "the narrower"));
        last = Some(findings.add(
            &format!("{name}: flow (1/s)"),
            trials.iter().map(|trial| trial.flow([25.1, 0.0, 25.1, 10.0])),
            target,
        ));
    }
}

pub fn wide_corner(findings: &mut Findings) {
    let mut run = |name: &str, floor: &[Area], out: Area, target| {
        let keys = [exit("out", out), group("all", 500.0, [0.0, 0.0, 20.0, 8.0], "")];
        let trials = findings.trials(&scene(floor, &keys), SELDOM);
        findings.add(&format!("RiMEA 15, 500 people {name}: time (s)"), times(&trials), target)
    };
    // As long as the corner's inside, and as a path round its outside.
    let [short, long] = [44.0, 75.4].map(|length| {
        run(
            &format!("along {length} m"),
            &[[0.0, 0.0, 20.0, length + 0.5]],
            [0.0, length, 20.0, length + 0.5],
            Target::None(""),
        )
    });
    run(
        "round a corner",
        &[[0.0, 0.0, 20.0, 54.0], [0.0, 34.0, 30.5, 54.0]],
        [30.0, 34.0, 30.5, 54.0],
        Target::Between(short, long),
    );
}

pub fn single_file(findings: &mut Findings) {
    let speeds = [0.5, 1.0, 1.5, 2.0].map(|density| {
        let speeds = long_corridor(findings, 0.55, density);
        [
            density,
            findings.add(
                &format!("RiMEA 16, single file at {density} /m: speed (m/s)"),
                speeds,
                Target::None(""),
            ),
        ]
    });
    let series = vec![Series::new("Teem, RiMEA 16", color(0), Mark::Line, speeds)];
    findings.plot(
        "single-file",
        Chart { x_label: "people a meter in single file", y_label: "speed (m/s)", series },
    );
}
