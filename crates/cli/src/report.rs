//! `teem report`: runs a scene with one seed after another, and writes up its crowds.

use serde_json::{Map, Value, json};
use teem::internal::crowd::Model;
use teem::{Backend, Error, Result, Scene, Simulation};
use teem_study::{Input, Provenance, Run, Study};

use crate::arguments::Report;
use crate::inputs::Inputs;
use crate::schedule::{round_time, state_time};
use crate::stepper::{Interrupt, Stepper, Stop};
use crate::{Status, terminal};

pub(crate) fn run(report: &Report) -> Result<Status> {
    let mut scene = report.setup.overrides.load(&report.scene)?;
    // The model for animation empties a room far faster than people do.
    scene.name_models(|_, crowd| (crowd.chosen_model() == Model::Weiss).then_some(Model::Pedestrian))?;
    let (scene, inputs) = Inputs::watch(scene, &report.scene);
    if !report
        .out
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"))
    {
        let error = Error::input("a report is a web page", "end the name in `.html`");
        return Err(error.in_file(&report.out.to_string_lossy(), None));
    }
    let crowds =
        scene.spec().systems.crowd.iter().map(|(name, spec)| Ok(Study::new(name, spec, scene.site(name)?)));
    let mut studies: Vec<Study> = crowds.collect::<Result<_>>()?;
    if studies.is_empty() {
        let error =
            Error::input("the scene has no crowd to report on", "start from `teem scenes evacuation`");
        return Err(error.in_file(scene.name(), None));
    }
    inputs.protect_file(&report.out)?;
    teem_export::check_writable(&report.out)?;

    let (interrupt, mut warnings, mut device) = (Interrupt::catch()?, Vec::new(), String::new());
    let (mut status, mut warned) = (Status::Done, Vec::new());
    // TOML's whole numbers have 63 bits.
    for seed in (0..report.runs).map(|run| scene.spec().seed.wrapping_add(run.into()) % (1 << 63)) {
        let mut seeded = scene.clone();
        seeded.set("seed", seed)?;
        // The CPU's results repeat on any machine.
        let simulation = Simulation::new(seeded, report.setup.options_or(Backend::Cpu))?;
        device = format!("{} ({})", simulation.device(), simulation.backend());
        let mut stepper = Stepper::new(simulation, end(&scene), interrupt.clone());
        stepper.mark_as_warned(&warned);
        if observe_run(&mut stepper, &mut studies)? == Stop::Interrupted {
            status = Status::Interrupted;
            break;
        }
        for study in &mut studies {
            study.end_run(seed, &stepper.simulation.crowd_results(study.name(), study.site()).wait()?);
        }
        let standing = stepper.summary()?.warnings;
        warnings.extend(Vec::from_iter(standing.into_iter().filter(|warning| !warnings.contains(warning))));
        warned = stepper.close().to_vec();
    }
    if status == Status::Interrupted {
        let runs = studies[0].runs.len();
        warnings.push(format!("interrupted after {runs} of {} runs", report.runs));
        terminal::warn(&warnings[warnings.len() - 1]);
        if runs == 0 {
            return Ok(status);
        }
    }

    let provenance = Provenance {
        title: report.scene.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        description: scene.description().map(str::to_owned),
        scene: scene.to_toml(),
        inputs: scene
            .stamps()
            .into_iter()
            .map(|(path, it)| Input { path, bytes: it.bytes, hash: it.hash })
            .collect(),
        device,
        dt: scene.dt(),
        warnings,
    };
    teem_export::write_whole(&report.out, teem_study::page(&studies, &provenance).as_bytes())?;
    print_summary(&studies, &provenance.warnings, report.json).map(|()| status)
}

/// The scene's end time in seconds. It is infinite if the run lasts until the crowds finish.
fn end(scene: &Scene) -> f64 {
    scene.steps().map_or(f64::INFINITY, |steps| round_time(steps as f64 * scene.dt()))
}

/// Steps one run to its end, and lets the studies sample it at their interval.
fn observe_run(stepper: &mut Stepper, studies: &mut [Study]) -> Result<Stop> {
    let (dt, end) = (stepper.simulation.scene().dt(), end(stepper.simulation.scene()));
    let steps_between = (Study::INTERVAL / dt).round().max(1.0);
    let mut next = 0.0_f64;
    loop {
        let stop = stepper.advance_to(round_time(next * dt).min(end), None)?;
        if stop == Stop::Interrupted {
            return Ok(stop);
        }
        let simulation = &mut stepper.simulation;
        let time = state_time(simulation);
        for study in &mut *studies {
            study.observe(time, simulation.elements(study.name()).wait()?.iter());
        }
        if stop != Stop::Reached || time >= end {
            return Ok(stop);
        }
        next += steps_between;
    }
}

fn print_summary(studies: &[Study], warnings: &[String], as_json: bool) -> Result<()> {
    if as_json {
        let figures = |run: &Run| {
            json!({
                "seed": run.seed, "arrived": run.arrived(), "stuck": run.stuck.len(), "unfinished": run.unfinished,
                "standing": run.standing, "last_arrival": run.last_arrival(),
            })
        };
        let systems = studies.iter().map(|study| {
            let complete = study.runs.iter().all(|run| run.left_behind() == 0);
            let runs = Value::from_iter(study.runs.iter().map(figures));
            (study.name().to_owned(), json!({ "complete": complete, "runs": runs }))
        });
        return terminal::print(json!({ "warnings": warnings, "systems": Map::from_iter(systems) }));
    }
    let line = |study: &Study, run: &Run| {
        let last = run.last_arrival().map(|time| format!(", the last at {time:.1} s")).unwrap_or_default();
        let (name, arrived, stuck) = (study.name(), run.arrived(), run.stuck.len());
        let standing = if run.standing > 0 { format!(", {} standing", run.standing) } else { String::new() };
        let verdict = if run.left_behind() > 0 { " (incomplete)" } else { "" };
        format!(
            "{name}, seed {}: {arrived} arrived{last}; {stuck} stuck, {} still walking{standing}{verdict}",
            run.seed, run.unfinished
        )
    };
    terminal::print_lines(&Vec::from_iter(
        studies.iter().flat_map(|study| study.runs.iter().map(move |run| line(study, run))),
    ))
}
