//! Runs the `pedestrian` model against experiments and the guidelines' tests, and writes up what it finds.
//!
//!     validate [--out FOLDER] [--check PAGE] [--seeds N] [CASE...]
//!
//! `cargo xtask validation` runs it. Runs repeat exactly, so `--check` fails if a figure is not as that page has it.

mod experiments;
mod findings;
mod guidelines;
mod trial;

use std::path::PathBuf;

use findings::Findings;

type Case = fn(&mut Findings);

const EXPERIMENTS: [(&str, Case); 7] = [
    ("gate", experiments::gate),
    ("corridor", experiments::corridor),
    ("sparse-corridor", experiments::sparse_corridor),
    ("doors", experiments::doors),
    ("drawn-door", experiments::drawn_door),
    ("speeds", experiments::speeds),
    ("two-way", experiments::two_way),
];

const GUIDELINES: [(&str, Case); 15] = [
    ("free-walking", guidelines::free_walking),
    ("stairs", guidelines::stairs),
    ("full-stairs", guidelines::full_stairs),
    ("wide-corridor", guidelines::wide_corridor),
    ("door-ceiling", guidelines::door_ceiling),
    ("delays", guidelines::delays),
    ("corner", guidelines::corner),
    ("assigned-speeds", guidelines::assigned_speeds),
    ("counterflow", guidelines::counterflow),
    ("closed-exits", guidelines::closed_exits),
    ("assigned-exits", guidelines::assigned_exits),
    ("exit-choice", guidelines::exit_choice),
    ("two-bottlenecks", guidelines::two_bottlenecks),
    ("wide-corner", guidelines::wide_corner),
    ("single-file", guidelines::single_file),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut arguments, mut out, mut seeds, mut chosen) = (std::env::args().skip(1), None, 10, Vec::new());
    let mut published = None;
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--out" => out = arguments.next().map(PathBuf::from),
            "--check" => published = arguments.next().map(std::fs::read_to_string).transpose()?,
            "--seeds" => seeds = arguments.next().unwrap_or_default().parse::<u64>()?.max(1),
            name if EXPERIMENTS.iter().chain(&GUIDELINES).any(|case| case.0 == name) => chosen.push(argument),
            _ => return Err(format!("`{argument}` is neither an option nor a case").into()),
        }
    }
    let [experiments, guidelines] = [&EXPERIMENTS[..], &GUIDELINES].map(|cases| {
        let mut findings = Findings::new(seeds);
        let wanted = cases.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name));
        wanted.for_each(|(_, case)| case(&mut findings));
        findings
    });
    let misses = experiments.misses() + guidelines.misses();
    let verdict =
        format!("Of {} figures with a target, {misses} miss it.", experiments.judged() + guidelines.judged());
    println!("{verdict}");

    if let Some(folder) = out {
        let page = include_str!("page.md")
            .replace("{verdict}", &verdict)
            .replace("{seeds}", &seeds.to_string())
            .replace("{experiments}", &experiments.write(&folder)?)
            .replace("{guidelines}", &guidelines.write(&folder)?);
        std::fs::write(folder.join("validation.md"), page)?;
    }
    let is_stale = |row: &&str| published.as_ref().is_some_and(|page| !page.contains(row));
    match experiments.rows().chain(guidelines.rows()).find(is_stale) {
        Some(row) => Err(format!("the page lacks the row {row}; run `cargo xtask validation`").into()),
        None => Ok(()),
    }
}
