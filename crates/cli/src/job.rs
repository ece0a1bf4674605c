//! `teem run` and `teem render`: check everything, step from frame to frame, and sum up.

use serde_json::{Map, Value, json};
use teem::{Backend, Gpu, Options, Result, Simulation};

use crate::arguments::{Job, Pictures};
use crate::inputs::Inputs;
use crate::outputs::{Outputs, Plan};
use crate::stepper::{Interrupt, Stepper, Stop};
use crate::studio::Studio;
use crate::timetable::tidy;
use crate::{Status, terminal};

/// With `pictures` it is `render`.
pub(crate) fn run(job: &Job, pictures: Option<&Pictures>) -> Result<Status> {
    let (scene, inputs) = Inputs::watch(job.setup.overrides.load(&job.scene)?, &job.scene);
    let plan = Plan::new(&scene, job, pictures)?;
    // Having no GPU is told last, so that bad input exits with 2 on every machine.
    let gpu = pictures.map(|_| Gpu::open());
    let options = gpu.iter().flatten().cloned().fold(job.setup.options(), Options::gpu);
    let simulation = Simulation::new(scene, options)?;
    inputs.protect(&plan.destinations)?;

    // From here on there are drafts to close or to remove.
    let interrupt = Interrupt::catch()?;
    let mut outputs = Outputs::open(&plan)?;
    let mut studio = gpu.transpose()?.zip(pictures).map(|(gpu, pictures)| Studio::new(&gpu, pictures));
    let mut stepper = Stepper::new(simulation, plan.end, interrupt);
    let mut end = plan.end;
    let is_complete = loop {
        let frame = outputs.next_time();
        match (stepper.reach(frame.unwrap_or(end))?, frame) {
            (Stop::Reached, Some(time)) => {
                outputs.write(time, &mut stepper.simulation, studio.as_mut())?;
                inputs.protect(&plan.destinations)?;
            }
            (Stop::Over(time), _) => {
                end = time;
                outputs.end_at(time, stepper.simulation.scene().dt());
            }
            (stop, _) => break stop == Stop::Reached,
        }
    };
    outputs.finish()?;

    sum_up(&mut stepper, job.json)?;
    if !is_complete {
        terminal::warn("interrupted; each output ends with its last whole frame");
    }
    Ok(if is_complete { Status::Done } else { Status::Interrupted })
}

fn sum_up(stepper: &mut Stepper, as_json: bool) -> Result<()> {
    let systems = stepper.summary()?.systems;
    let warnings = stepper.close();
    let simulation = &stepper.simulation;
    let (steps, step_seconds) = (simulation.steps(), stepper.step_time.as_secs_f64());
    let time = tidy(steps as f64 * simulation.scene().dt());
    if as_json {
        let systems = systems.iter().map(|system| (system.name.clone(), system.to_json()));
        return terminal::print(json!({
            "backend": simulation.backend().to_string(),
            "device": simulation.device(),
            "threads": simulation.threads(),
            "steps": steps,
            "time": time,
            "step_seconds": step_seconds,
            "state_hash": format!("{:016x}", simulation.state_hash().wait()?),
            "warnings": warnings,
            "systems": systems.collect::<Map<String, Value>>(),
        }));
    }
    let device = match simulation.backend() {
        Backend::Cpu => format!("the CPU ({}, threads: {})", simulation.device(), simulation.threads()),
        _ => simulation.device(),
    };
    let mut lines = vec![format!("{steps} steps to {time:.3} s took {step_seconds:.3} s on {device}")];
    lines.extend(systems.iter().map(|system| {
        let measures: String = system
            .measures
            .iter()
            .map(|(name, value)| format!(", {name} {}", (value * 1e3).round() / 1e3))
            .collect();
        format!("{} ({}): {} alive{measures}", system.name, system.kind, system.count)
    }));
    terminal::print_lines(&lines)
}
