//! Laboratory experiments with people. `page.md` names their sources.

use std::ops::Range;

use geo::Coord;
use teem::Scene;
use teem_study::chart::{Chart, INK, Mark, Series, color};
use teem_study::figures::weidmann;

use crate::findings::{Findings, Target};
use crate::trial::{Area, Trial, exit, group, lasting, planned, scene};

/// s. Speeds were measured over this much time each way.
pub const FRAME: f64 = 0.2;

/// The share by which a figure may miss: a flow in the main experiments, their density or speed, and any other.
pub const FLOW_TOLERANCE: f64 = 0.1;
pub const STATE_TOLERANCE: f64 = 0.25;
pub const TOLERANCE: f64 = 0.15;

/// The speeds that people liked in the Jülich runs of 2009.
pub const BRISK: &str = ", speed = { mean = 1.55, sd = 0.18 }";

/// The gate with everyone where the recording first shows them. That recording is not ours to publish.
const RECORDED_GATE: &str = "../shared/scenes/gate.toml";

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
            Target::Share(1.16, FLOW_TOLERANCE),
        );
        steady_state(
            findings,
            &name,
            &trials,
            |trial| trial.steady(line),
            [-0.4, 0.5, 0.4, 1.3],
            [7.46, 0.13],
        );
    }
}

pub fn corridor(findings: &mut Findings) {
    let floor = [[-1.0, 4.0, 2.8, 8.0], [0.0, -4.0, 1.8, 4.0], [-1.0, -6.5, 2.8, -4.0]];
    let people =
        group("all", 121.0, [0.0, 5.0, 1.8, 7.5], ", rate = 2.47, speed = { mean = 1.4, sd = 0.18 }");
    let trials = findings.trials(&scene(&floor, &[exit("out", [-1.0, -6.5, 2.8, -6.0]), people]), FRAME);
    let (name, line, area) =
        ("1.8 m corridor, 2.47 entering a second", [0.0, 0.0, 1.8, 0.0], [0.0, -2.0, 1.8, 0.0]);
    compare(findings, name, &trials, |trial| trial.steady(line), area, [1.14, 1.2], TOLERANCE);
}

pub fn sparse_corridor(findings: &mut Findings) {
    let keys =
        [exit("out", [9.5, 0.0, 10.0, 5.0]), group("all", 148.0, [-10.0, 0.0, -8.0, 5.0], ", rate = 2.12")];
    let trials = findings.trials(&scene(&[[-10.0, 0.0, 10.0, 5.0]], &keys), FRAME);
    let (name, line, area) =
        ("5 m corridor, 2.12 entering a second", [0.0, 0.0, 0.0, 5.0], [-1.0, 0.0, 1.0, 5.0]);
    compare(findings, name, &trials, |trial| trial.steady(line), area, [0.3, 1.43], TOLERANCE);
}

/// Sets the density and the speed in an area, during each run's window, beside those that were measured.
pub fn steady_state(
    findings: &mut Findings,
    name: &str,
    trials: &[Trial],
    window: impl Fn(&Trial) -> Range<f64>,
    area: Area,
    measured: [f64; 2],
) {
    compare(findings, name, trials, window, area, measured, STATE_TOLERANCE);
}

fn compare(
    findings: &mut Findings,
    name: &str,
    trials: &[Trial],
    window: impl Fn(&Trial) -> Range<f64>,
    area: Area,
    [density, speed]: [f64; 2],
    tolerance: f64,
) {
    let densities = trials.iter().map(|trial| trial.density(area, window(trial)));
    findings.add(&format!("{name}: density (1/m²)"), densities, Target::Share(density, tolerance));
    let speeds = trials.iter().map(|trial| trial.speed(area, window(trial)));
    findings.add(&format!("{name}: speed (m/s)"), speeds, Target::Share(speed, tolerance));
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
    findings.plot("speeds", Chart { x_label: "density (1/m²)", y_label: "speed (m/s)", series });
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
