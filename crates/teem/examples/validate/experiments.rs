//! Laboratory experiments with people. `page.md` names their sources.

use geo::Coord;
use teem::Scene;
use teem_study::chart::{Chart, GRAY, INK, Mark, Series, color};
use teem_study::figures::{flow, weidmann};

use crate::findings::{Findings, Target};
use crate::trial::{Area, Gate, Trial, exit, group, lasting, planned, scene};

/// s. Speeds were measured over this much time each way.
pub const FRAME: f64 = 0.2;

const TOLERANCE: f64 = 0.15;

/// The gate with everyone where the recording first shows them. That recording is not ours to publish.
const RECORDED_GATE: &str = "../shared/scenes/gate.toml";

/// Widths in meters, and people a second for each meter (Seyfried and others, 2009).
const NARROW_DOORS: [[f64; 2]; 5] = [[0.8, 1.61], [0.9, 1.86], [1.0, 1.90], [1.1, 1.93], [1.2, 1.97]];

/// People a second for each meter of a door, over all widths.
const SPECIFIC_FLOW: f64 = 1.9;

/// People a square meter and m/s, in the steady phase of seven runs in a corridor of 1.8 m.
const CORRIDOR_RUNS: [[f64; 2]; 7] =
    [[0.5, 1.34], [0.55, 1.38], [0.67, 1.35], [1.14, 1.2], [1.56, 1.0], [1.68, 0.97], [2.06, 0.66]];

pub fn gate(findings: &mut Findings) {
    let plan = "POLYGON ((-2.8 6.7, -2.8 0, -0.4 0, -0.25 -0.15, -0.25 -1.1, -2 -1.1, -2 -2, 2 -2, 2 -1.1, 0.25 -1.1, \
                0.25 -0.15, 0.4 0, 2.8 0, 2.8 6.7))";
    let random =
        planned(plan, &[exit("out", [-1.0, -2.0, 1.0, -1.6]), group("all", 75.0, [-2.8, 0.2, 2.8, 6.0], "")]);
    let recorded = Scene::load(RECORDED_GATE)
        .inspect_err(|error| eprintln!("Left out: the gate's recorded start ({error})."));
    for (start, scene) in [("recorded", recorded.ok()), ("random", Some(random))] {
        let Some(trials) = scene.map(|scene| findings.trials(&scene, FRAME)) else { continue };
        let (name, line) = (format!("0.5 m gate, {start} start"), [-0.5, 0.0, 0.5, 0.0]);
        findings.add(
            &format!("{name}: people through"),
            trials.iter().map(|trial| trial.arrived),
            Target::Always(75.0),
        );
        findings.add(
            &format!("{name}: flow (1/s)"),
            trials.iter().map(|trial| trial.flow(line)),
            Target::Share(1.16, TOLERANCE),
        );
        let queues = trials.iter().map(|trial| trial.density([-0.4, 0.5, 0.4, 1.3], trial.steady(line)));
        findings.add(&format!("{name}: queue density (1/m²)"), queues, Target::None("7.46 was measured"));
    }
}

pub fn corridor(findings: &mut Findings) {
    let floor = [[-1.0, 4.0, 2.8, 8.0], [0.0, -4.0, 1.8, 4.0], [-1.0, -6.5, 2.8, -4.0]];
    let people =
        group("all", 121.0, [0.0, 5.0, 1.8, 7.5], ", rate = 2.47, speed = { mean = 1.4, sd = 0.18 }");
    let trials = findings.trials(&scene(&floor, &[exit("out", [-1.0, -6.5, 2.8, -6.0]), people]), FRAME);
    let (name, line, area) =
        ("1.8 m corridor, 2.47 entering a second", [0.0, 0.0, 1.8, 0.0], [0.0, -2.0, 1.8, 0.0]);
    steady_state(findings, name, &trials, (line, area), [1.14, 1.2]);
}

pub fn sparse_corridor(findings: &mut Findings) {
    let keys =
        [exit("out", [9.5, 0.0, 10.0, 5.0]), group("all", 148.0, [-10.0, 0.0, -8.0, 5.0], ", rate = 2.12")];
    let trials = findings.trials(&scene(&[[-10.0, 0.0, 10.0, 5.0]], &keys), FRAME);
    let (name, line, area) =
        ("5 m corridor, 2.12 entering a second", [0.0, 0.0, 0.0, 5.0], [-1.0, 0.0, 1.0, 5.0]);
    steady_state(findings, name, &trials, (line, area), [0.3, 1.43]);
}

/// Sets the density and the speed in an area, while people cross a line, beside those that were measured.
fn steady_state(
    findings: &mut Findings,
    name: &str,
    trials: &[Trial],
    (line, area): (Gate, Area),
    [density, speed]: [f64; 2],
) {
    let densities = trials.iter().map(|trial| trial.density(area, trial.steady(line)));
    findings.add(&format!("{name}: density (1/m²)"), densities, Target::Share(density, TOLERANCE));
    let speeds = trials.iter().map(|trial| trial.speed(area, trial.steady(line)));
    findings.add(&format!("{name}: speed (m/s)"), speeds, Target::Share(speed, TOLERANCE));
}

pub fn doors(findings: &mut Findings) {
    // People wait at 3.3 a square meter, 3 m back from the passage.
    let mut through = |width: f64, length: f64, room: f64, count: f64, wanted: f64| {
        let (depth, half) = (count / 3.3 / room, room / 2.0);
        let floor = [
            [-half, 0.0, half, 3.0 + depth],
            [-width / 2.0, -length, width / 2.0, 0.0],
            [-half, -length - 3.0, half, -length],
        ];
        let keys = [
            exit("out", [-half, -length - 3.0, half, -length - 2.5]),
            group("all", count, [-half, 3.0, half, 3.0 + depth], ""),
        ];
        let trials = findings.trials(&scene(&floor, &keys), FRAME);
        let flows = trials.iter().map(|trial| trial.flow([-half, -0.4, half, -0.4]));
        let name = format!("{width} m door, {length} m deep, {count} people: flow (1/s)");
        [width, findings.add(&name, flows, Target::Share(wanted, TOLERANCE))]
    };
    let mut flows =
        Vec::from(NARROW_DOORS.map(|[width, specific]| through(width, 2.8, 4.0, 60.0, width * specific)));
    flows.extend([2.0, 3.0, 4.0, 5.0].map(|width| through(width, 1.0, 14.0, 350.0, width * SPECIFIC_FLOW)));
    let series = vec![
        Series::new("1.9 a meter", GRAY, Mark::Dashes, [[0.0, 0.0], [5.0, 5.0 * SPECIFIC_FLOW]]),
        Series::new(
            "Seyfried",
            color(1),
            Mark::Dots,
            NARROW_DOORS.map(|[width, specific]| [width, width * specific]),
        ),
        Series::new("Teem", color(0), Mark::Line, flows),
    ];
    findings.plot("doors", Chart { across: "door width (m)", up: "flow (1/s)", series });
}

/// The way that a door is most often drawn: as a line along a wall, with nothing beyond it.
pub fn drawn_door(findings: &mut Findings) {
    let room = [0.0, 0.0, 8.0, 5.0];
    let keys = ["exits.out = 'LINESTRING (8 2, 8 3)'".into(), group("all", 100.0, room, "")];
    let trials = findings.trials(&scene(&[room], &keys), FRAME);
    let flows = trials.iter().map(|trial| flow(&trial.departures()).unwrap_or(f64::NAN));
    findings.add("1 m exit as a line on a wall: flow (1/s)", flows, Target::Share(SPECIFIC_FLOW, TOLERANCE));
}

/// A corridor that is so long that nothing from its ends reaches its middle in time.
pub fn long_corridor(findings: &Findings, width: f64, count_a_meter: f64) -> Vec<f64> {
    let whole = [0.0, 0.0, 110.0, width];
    let keys = [exit("out", [149.0, 0.0, 150.0, width]), group("all", 110.0 * count_a_meter, whole, "")];
    let trials = findings.trials(&lasting(scene(&[[0.0, 0.0, 150.0, width]], &keys), 30.0), 1.0);
    trials
        .iter()
        .map(|trial| trial.mean_motion([45.0, 0.0, 70.0, width], 10.0..29.0, |_, step| step.x))
        .collect()
}

pub fn speeds(findings: &mut Findings) {
    let targets = CORRIDOR_RUNS.into_iter().chain([3.0, 4.0].map(|density| [density, weidmann(density)]));
    let speeds = targets.map(|[density, wanted]| {
        let speeds = long_corridor(findings, 1.8, 1.8 * density);
        [
            density,
            findings.add(
                &format!("1.8 m corridor at {density} /m²: speed (m/s)"),
                speeds,
                Target::Near(wanted, 0.15),
            ),
        ]
    });
    let series = vec![
        Series::new("Teem", color(0), Mark::Line, speeds),
        Series::new("corridor runs", color(1), Mark::Dots, CORRIDOR_RUNS),
        weidmann_curve(),
    ];
    findings.plot("speeds", Chart { across: "density (1/m²)", up: "speed (m/s)", series });
}

pub fn weidmann_curve() -> Series {
    Series::new(
        "Weidmann",
        INK,
        Mark::Dashes,
        (1..=54).map(|step| f64::from(step) / 10.0).map(|density| [density, weidmann(density)]),
    )
}

pub fn two_way(findings: &mut Findings) {
    for width in [1.8, 3.6] {
        let (whole, middle, each) = ([0.0, 0.0, 100.0, width], [40.0, 0.0, 60.0, width], 50.0 * width);
        let keys = [
            exit("east", [104.0, 0.0, 105.0, width]),
            exit("west", [-5.0, 0.0, -4.0, width]),
            group("eastbound", each, whole, ", exits = ['east']"),
            group("westbound", each, whole, ", exits = ['west']"),
        ];
        let trials = findings.trials(&scene(&[[-5.0, 0.0, 105.0, width]], &keys), 1.0);
        let (name, way) = (format!("Two-way {width} m corridor at 1 /m²"), |id: usize| {
            if (id as f64) < each.round() { 1.0 } else { -1.0 }
        });
        findings.add(
            &format!("{name}: people through"),
            trials.iter().map(|trial| trial.arrived),
            Target::Always(2.0 * each.round()),
        );
        let speeds =
            trials.iter().map(|trial| trial.mean_motion(middle, 10.0..25.0, |id, step| way(id) * step.x));
        findings.add(&format!("{name}: speed (m/s)"), speeds, Target::AtLeast(0.5));
        let order = |time: f64| {
            trials.iter().map(move |trial: &Trial| lane_order(&trial.people_in(middle, time), way))
        };
        let mixed = findings.add(
            &format!("{name}: lane order at the start"),
            order(0.0),
            Target::None("0 is mixed, 1 in lanes"),
        );
        findings.add(
            &format!("{name}: lane order after 25 s"),
            order(25.0),
            Target::Above(mixed.midpoint(1.0), "halfway from there to 1"),
        );
    }
}

/// The mean square of the mean direction of those who walk in line with each person.
fn lane_order(people: &[(usize, Coord)], way: impl Fn(usize) -> f64) -> f64 {
    let order = |own: &Coord| {
        let in_line: Vec<f64> = people
            .iter()
            .filter(|(_, place)| (place.y - own.y).abs() < 0.25)
            .map(|(id, _)| way(*id))
            .collect();
        (in_line.iter().sum::<f64>() / in_line.len() as f64).powi(2)
    };
    people.iter().map(|(_, place)| order(place)).sum::<f64>() / people.len() as f64
}
