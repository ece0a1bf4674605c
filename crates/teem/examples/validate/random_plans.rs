//! Two-way flow through random plans with narrow places, in which nobody may get stuck.

use rayon::prelude::*;

use crate::findings::{Findings, Target};
use crate::trial::Trial;

#[path = "../../tests/teem/crowds/mazes.rs"]
mod mazes;

/// For each seed that the other cases have.
const PLANS: u64 = 100;

pub fn two_way(findings: &mut Findings) {
    let runs = PLANS * findings.seeds;
    let left = (0..runs).into_par_iter().map(|seed| {
        let (text, count) = mazes::two_way(seed);
        let trial = Trial::run(&teem::Scene::parse(&text).expect("it is valid"), seed, 10.0, &[]);
        f64::from(count) - trial.arrived
    });
    let name = format!("Two-way flow on {runs} random plans with narrow places: people who are stuck");
    findings.add(&name, left.collect::<Vec<_>>(), Target::Always(0.0));
}
