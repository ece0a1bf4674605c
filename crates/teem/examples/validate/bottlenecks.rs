//! Doors and narrowings: what they pass, however they are drawn and whichever way people go.

use geo::{Buffer, Point};
use teem_geometry::plan::to_wkt;
use teem_study::chart::{Chart, GRAY, Mark, Series, color};
use teem_study::figures::flow;

use crate::experiments::{BRISK, FLOW_TOLERANCE, FRAME, TOLERANCE, steady_state};
use crate::findings::{Findings, Target};
use crate::trial::{Area, Trial, exit, group, scene, wkt};

/// Widths in meters, and people a second for each meter (Seyfried and others, 2009).
const NARROW_DOORS: [[f64; 2]; 5] = [[0.8, 1.61], [0.9, 1.86], [1.0, 1.90], [1.1, 1.93], [1.2, 1.97]];

/// The width, the flow, and the density and the speed before it (HERMES, 2009).
const WIDE_DOORS: [[f64; 4]; 3] =
    [[2.4, 6.07, 5.57, 0.32], [3.6, 8.96, 4.83, 0.45], [5.0, 13.82, 4.09, 0.63]];

/// The way out's width, the people, the flow, and the density and the speed in the corridor.
const NARROWED: [[f64; 5]; 3] =
    [[0.7, 148.0, 1.66, 3.08, 0.34], [1.2, 170.0, 2.31, 2.10, 0.63], [1.8, 220.0, 2.84, 1.63, 0.97]];

/// The room before an exit at x = 8.
const ROOM: Area = [0.0, 0.0, 8.0, 8.0];

pub fn doors(findings: &mut Findings) {
    let narrow = NARROW_DOORS.map(|[width, specific]| [width, width * specific]);
    let mut flows = Vec::from(narrow.map(|[width, wanted]| [width, passage(findings, width, wanted)]));
    flows.extend(WIDE_DOORS.map(|measured| [measured[0], wide_door(findings, measured)]));
    let series = vec![
        Series::new("1.9 a meter", GRAY, Mark::Dashes, [[0.0, 0.0], [5.0, 9.5]]),
        Series::new("Seyfried", color(1), Mark::Dots, narrow),
        Series::new("HERMES", color(2), Mark::Dots, WIDE_DOORS.map(|[width, flow, ..]| [width, flow])),
        Series::new("Teem", color(0), Mark::Line, flows),
    ];
    findings.plot("doors", Chart { x_label: "door width (m)", y_label: "flow (1/s)", series });
}

/// People wait at 3.3 a square meter, 3 m back from it.
fn passage(findings: &mut Findings, width: f64, wanted: f64) -> f64 {
    let back = 3.0 + 60.0 / 3.3 / 4.0;
    let floor = [[-2.0, 0.0, 2.0, back], [-width / 2.0, -2.8, width / 2.0, 0.0], [-2.0, -5.8, 2.0, -2.8]];
    let keys = [exit("out", [-2.0, -5.8, 2.0, -5.3]), group("all", 60.0, [-2.0, 3.0, 2.0, back], "")];
    let trials = findings.trials(&scene(&floor, &keys), FRAME);
    let flows = trials.iter().map(|trial| trial.flow([-2.0, -0.4, 2.0, -0.4]));
    findings.add(&format!("{width} m door, 2.8 m deep: flow (1/s)"), flows, Target::Share(wanted, TOLERANCE))
}

/// People wait in a half circle before a wall that is 1 m thick.
fn wide_door(findings: &mut Findings, [width, wanted, density, speed]: [f64; 4]) -> f64 {
    let floor = [[-10.0, 0.5, 10.0, 11.5], [-width / 2.0, -0.5, width / 2.0, 0.5], [-10.0, -8.0, 10.0, -0.5]];
    let disc = Point::new(0.0, 0.7).buffer(8.618);
    let area =
        geo::BooleanOps::intersection(&disc, &crate::trial::rect([-10.0, 0.7, 10.0, 11.5]).to_polygon());
    let people = format!("groups.all = {{ count = 349, area = '{}'{BRISK} }}", to_wkt(&area));
    let trials = findings.trials(&scene(&floor, &[exit("out", [-10.0, -8.0, 10.0, -7.5]), people]), FRAME);
    let (name, line) = (format!("{width} m door, 1 m deep"), [-10.0, 0.0, 10.0, 0.0]);
    let flows = trials.iter().map(|trial| trial.flow(line));
    let flow = findings.add(&format!("{name}: flow (1/s)"), flows, Target::Share(wanted, FLOW_TOLERANCE));
    steady_state(
        findings,
        &name,
        &trials,
        |trial| trial.steady(line),
        [-1.4, 0.6, 1.4, 2.6],
        [density, speed],
    );
    flow
}

/// People wait at 3 a square meter, and pass an entrance and some open floor before the corridor.
pub fn narrowed_corridors(findings: &mut Findings) {
    for [width, count, wanted, density, speed] in NARROWED {
        let floor = [
            [-5.0, 8.4, 5.0, 18.0],
            [-0.9, -4.0, 0.9, 8.4],
            [-3.9, 4.0, 3.9, 8.0],
            [-width / 2.0, -4.4, width / 2.0, -4.0],
            [-3.9, -9.0, 3.9, -4.4],
        ];
        let keys = [
            exit("out", [-3.9, -9.0, 3.9, -8.5]),
            group("all", count, [-4.8, 8.6, 4.8, 8.6 + count / 28.8], BRISK),
        ];
        let trials = findings.trials(&scene(&floor, &keys), FRAME);
        let (name, line) = (format!("1.8 m corridor with a way out of {width} m"), [-1.0, 0.0, 1.0, 0.0]);
        let window = |trial: &Trial| trial.between(line, 0.3, 0.8);
        let flows = trials.iter().map(|trial| 0.5 * count / (window(trial).end - window(trial).start));
        findings.add(&format!("{name}: flow (1/s)"), flows, Target::Share(wanted, FLOW_TOLERANCE));
        steady_state(findings, &name, &trials, window, [-0.9, -2.0, 0.9, 0.0], [density, speed]);
    }
}

/// The ways in which one door in the room's east wall is drawn: each with its floor and its exit.
fn drawings(width: f64) -> [(&'static str, Vec<Area>, String); 6] {
    let (south, north) = (4.0 - width / 2.0, 4.0 + width / 2.0);
    let line = |x: f64| format!("exits.out = 'LINESTRING ({x} {south}, {x} {north})'");
    let doorway = |depth: f64| [8.0, south, 8.0 + depth, north];
    [
        ("a line on a wall", vec![ROOM], line(8.0)),
        ("a line on a doorway's outer face", vec![ROOM, doorway(0.2)], line(8.2)),
        ("a line on its inner face", vec![ROOM, doorway(0.2)], line(8.0)),
        ("an area against a wall", vec![ROOM], exit("out", [7.5, south, 8.0, north])),
        ("the end of a passage of 1 m", vec![ROOM, doorway(1.0)], exit("out", [8.5, south, 9.0, north])),
        (
            "a doorway to a yard",
            vec![ROOM, doorway(0.2), [8.2, 0.0, 12.0, 8.0]],
            exit("out", [11.5, 0.0, 12.0, 8.0]),
        ),
    ]
}

fn exit_flows(findings: &Findings, floor: &[Area], exit: String, count: f64, preset: &str) -> Vec<f64> {
    let keys = [exit, group("all", count, ROOM, ""), format!("pedestrian.preset = '{preset}'")];
    let trials = findings.trials(&scene(floor, &keys), FRAME);
    trials.iter().map(|trial| flow(&trial.departures()).unwrap_or(f64::NAN)).collect()
}

pub fn drawn_doors(findings: &mut Findings) {
    let flows = drawings(1.0).map(|(name, floor, exit)| {
        let flows = exit_flows(findings, &floor, exit, 100.0, "measured");
        findings.add(&format!("1 m exit as {name}: flow (1/s)"), flows, Target::Share(1.9, FLOW_TOLERANCE))
    });
    let ratio = flows.into_iter().fold(0.0, f64::max) / flows.into_iter().fold(f64::MAX, f64::min);
    findings.add("The greatest of those over the least", [ratio], Target::AtMost(1.08));
}

/// The SFPE's design flow is 1.3 a second for each meter of a door's width, less 0.3 m.
pub fn design_doors(findings: &mut Findings) {
    for width in [0.8, 0.9, 1.0, 1.2, 1.8, 2.4, 3.0] {
        let [(_, floor, exit), ..] = drawings(width);
        let flows = exit_flows(findings, &floor, exit, 40.0 + 40.0 * width, "cautious");
        let target = Target::Share(1.3 * (width - 0.3), TOLERANCE);
        findings.add(&format!("SFPE, {width} m door with `cautious`: flow (1/s)"), flows, target);
    }
}

pub fn door_ceiling(findings: &mut Findings) {
    let flows = drawings(1.0).map(|(_, floor, exit)| exit_flows(findings, &floor, exit, 100.0, "cautious"));
    findings.add(
        "IMO 4, 1 m exit with `cautious`, drawn in six ways: flow (1/s)",
        flows.concat(),
        Target::AtMost(1.33),
    );
}

/// Two rooms with a door in the wall of 0.2 m between them. Nobody has measured this; it stands to reason that
/// two streams get no more through a door than one.
pub fn two_way_doors(findings: &mut Findings) {
    for width in [0.5, 0.7, 0.9, 1.2, 1.8, 2.4] {
        let floor = [[-8.0, -4.0, 0.0, 4.0], [0.0, -width / 2.0, 0.2, width / 2.0], [0.2, -4.0, 8.2, 4.0]];
        let [one_way, two_way] = [0.0, 60.0].map(|against| {
            let keys = [
                format!(
                    "exits = {{ east = '{}', west = '{}' }}",
                    wkt([7.7, -4.0, 8.2, 4.0]),
                    wkt([-8.0, -4.0, -7.5, 4.0])
                ),
                group("eastbound", 120.0 - against, [-7.0, -4.0, 0.0, 4.0], ", exits = ['east']"),
                group("westbound", against, [0.2, -4.0, 7.2, 4.0], ", exits = ['west']"),
            ];
            let trials = findings.trials(&scene(&floor, &keys), FRAME);
            let flow = |trial: &Trial| flow(&trial.departures()).filter(|_| trial.arrived == 120.0);
            Vec::from_iter(trials.iter().map(|trial| flow(trial).unwrap_or(f64::NAN)))
        });
        let one_way = one_way.iter().sum::<f64>() / one_way.len() as f64;
        let name = format!("{width} m door, 60 against 60: share of the one-way flow");
        findings.add(&name, two_way.iter().map(|flow| flow / one_way), Target::Between(0.8, 1.0));
    }
}
