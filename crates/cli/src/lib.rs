//! Internal to Teem: the `teem` command, as a library so that other packages can offer it too.

mod arguments;
mod check;
mod gallery;
mod inputs;
mod job;
mod outputs;
mod report;
mod stepper;
mod studio;
mod terminal;
mod timetable;
mod tracks;

use std::ffi::OsString;

use clap::Parser;
use teem::{Result, Scene};

use arguments::{Arguments, Verb};

/// How the command ends, and its exit status.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    Interrupted = 130,
}

/// Runs the command and returns its exit status. The first argument is the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let status = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => dispatch(arguments.verb()).unwrap_or_else(|error| {
            terminal::report(&error);
            if error.is_bad_input() { Status::BadInput } else { Status::Failed }
        }),
        // Asking for help or the version ends here too.
        Err(usage) => {
            usage.print().ok();
            if usage.use_stderr() { Status::BadInput } else { Status::Done }
        }
    };
    status as u8
}

fn dispatch(verb: Verb) -> Result<Status> {
    match verb {
        Verb::Run(job) => return job::run(&job, None),
        Verb::Render { job, pictures } => return job::run(&job, Some(&pictures)),
        Verb::Report(report) => return report::run(&report),
        Verb::View { scene, setup } => teem_viewer::open(setup.overrides.load(&scene)?, setup.options())?,
        Verb::Check(check) => check::run(&check)?,
        Verb::Scenes { name, json } => gallery::show(name.as_deref(), json)?,
        Verb::Schema => terminal::print(Scene::json_schema())?,
    }
    Ok(Status::Done)
}
