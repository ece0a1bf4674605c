//! Corners and U-turns on the level.

use teem_study::figures::flow;

use crate::experiments::{BRISK, FLOW_TOLERANCE, FRAME, STATE_TOLERANCE, steady_state};
use crate::findings::{Findings, Target};
use crate::trial::{Area, exit, group, scene};

/// The inner corner is the origin. People come along -x and leave along +y.
pub fn corner(findings: &mut Findings) {
    let floor = [[-3.0, -3.0, 12.0, 0.0], [-3.0, 0.0, 0.0, 9.0]];
    let people = group("all", 137.0, [9.0, -2.8, 11.8, -0.2], &format!(", rate = 3.11{BRISK}"));
    let trials = findings.trials(&scene(&floor, &[exit("out", [-3.0, 8.5, 0.0, 9.0]), people]), FRAME);
    let (name, line) = ("3 m corner", [-3.0, 0.0, 0.0, 0.0]);
    let flows = trials.iter().map(|trial| trial.flow(line));
    findings.add(&format!("{name}: flow (1/s)"), flows, Target::Share(3.11, FLOW_TOLERANCE));
    steady_state(findings, name, &trials, |trial| trial.steady(line), [1.0, -3.0, 3.0, 0.0], [0.95, 1.13]);
    for (percent, target) in [
        (10, Target::None("0.29 was measured")),
        (50, Target::Share(1.16, STATE_TOLERANCE)),
        (90, Target::None("2.17 was measured")),
    ] {
        let distances = trials.iter().map(|trial| {
            let past =
                trial.tracks.iter().filter_map(|track| track.places.iter().find(|place| place.y > 0.0));
            let mut distances: Vec<f64> = past.map(|place| -place.x).collect();
            distances.sort_by(f64::total_cmp);
            distances[distances.len() * percent / 100]
        });
        findings.add(
            &format!("{name}: {percent}th percentile of the distance from the inner wall (m)"),
            distances,
            target,
        );
    }
}

/// A room empties through a corridor, which goes on, turns or turns back after 6.6 m.
pub fn saturated(findings: &mut Findings) {
    for width in [1.2, 1.8, 2.4, 3.0] {
        let (turn, back) = (-6.6 - width, 2.0 * width + 0.2);
        let flows = |legs: &[Area], out: Area| {
            let floor = [&[[-4.0, 0.0, 8.0, 14.0], [0.0, turn, width, 0.0]], legs].concat();
            let keys = [exit("out", out), group("all", 200.0, [-4.0, 2.0, 8.0, 14.0], "")];
            let trials = findings.trials(&scene(&floor, &keys), FRAME);
            Vec::from_iter(trials.iter().map(|trial| flow(&trial.departures()).unwrap_or(f64::NAN)))
        };
        let straight = flows(&[[0.0, -16.0, width, turn]], [0.0, -16.0, width, -15.5]);
        let right_angle = flows(&[[width, turn, width + 6.0, -6.6]], [width + 5.5, turn, width + 6.0, -6.6]);
        let u_turn = flows(
            &[[width, turn, back, -6.6], [width + 0.2, -6.6, back, -1.0]],
            [width + 0.2, -1.5, back, -1.0],
        );
        let straight =
            findings.add(&format!("{width} m corridor, saturated: flow (1/s)"), straight, Target::None(""));
        for (name, flows) in [("a right angle", right_angle), ("a U-turn", u_turn)] {
            let shares = flows.iter().map(|flow| flow / straight);
            findings.add(
                &format!("{width} m corridor with {name}: share of that"),
                shares,
                Target::Between(0.8, 1.05),
            );
        }
    }
}
