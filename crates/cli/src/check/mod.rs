//! `teem check`: reads a file as a run would, and describes it. Its extension says what it is.

mod initial;
mod mesh;
mod plan;
mod scene;
mod tracks;

use serde_json::Value;
use teem::internal::core::Folder;
use teem::internal::core::table::Table;
use teem::{Command, Error, Result, Scene};
use teem_geometry::plan::{PlanOptions, Tracks, is_plan_file, is_tracks_file};

use crate::arguments::Check;
use crate::inputs::Inputs;
use crate::terminal;

/// A file's description, as JSON for programs and as lines for people.
struct Description {
    json: Value,
    lines: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Mesh,
    Table,
    Plan,
    Tracks,
    Scene,
}

impl Kind {
    fn of(name: &str) -> Self {
        match name {
            _ if teem_geometry::is_mesh_file(name) => Self::Mesh,
            _ if [".csv", ".tsv"].iter().any(|extension| name.to_lowercase().ends_with(extension)) => {
                Self::Table
            }
            _ if is_plan_file(name) => Self::Plan,
            _ if is_tracks_file(name) => Self::Tracks,
            _ => Self::Scene,
        }
    }
}

pub(crate) fn run(check: &Check) -> Result<()> {
    let (name, out, commands) =
        (check.file.to_string_lossy(), check.out.as_deref(), check.overrides.commands());
    let misplaced = |cause| Err(Error::input(cause, "leave that out for this file").in_file(&name, None));
    let mut description = match Kind::of(&name) {
        kind if kind != Kind::Mesh && check.at.is_some() => return misplaced("`--at` poses a mesh"),
        Kind::Mesh | Kind::Table | Kind::Tracks if out.is_some() => {
            return misplaced("`--out` draws a floor plan");
        }
        Kind::Mesh | Kind::Table if !commands.is_empty() => {
            return misplaced("`--set`, `--seed` and `--duration` change a scene");
        }
        _ if out.is_some_and(|out| teem_export::is_same_file(out, &check.file)) => {
            return misplaced("`--out` would overwrite the file that is checked");
        }
        Kind::Mesh => mesh::describe(&name, check.at)?,
        Kind::Table => initial::describe(&name)?,
        Kind::Plan => plan::describe(&name, &reading(&commands)?, out)?,
        // A spreadsheet saves a table as `.txt` too.
        Kind::Tracks => match Table::read(&Folder(Default::default()), &name)? {
            table if Tracks::are_in(&table) => tracks::describe(&name, &table, reading(&commands)?.unit)?,
            _ => initial::describe(&name)?,
        },
        Kind::Scene => {
            let (scene, inputs) = Inputs::watch(check.overrides.load(&check.file)?, &check.file);
            let description = scene::describe(&scene)?;
            if let Some(out) = out {
                inputs.protect_file(out)?;
                plan::draw_floors(&scene, out)?;
            }
            description
        }
    };
    description.warnings.iter().for_each(|warning| terminal::warn(warning));
    description.json["warnings"] = description.warnings.into();
    if check.json { terminal::print(description.json) } else { terminal::print_lines(&description.lines) }
}

/// Builds a plan's reading options (`unit`, `level`, `layers`) from `--set`, validated as they are in a scene.
fn reading(commands: &[Command]) -> Result<PlanOptions> {
    let in_crowd = |command: &Command| match command {
        Command::Set { path, value, .. }
            if path == "unit" || path == "level" || path.split('.').next() == Some("layers") =>
        {
            Ok(Command::set(format!("crowd.file.{path}"), value))
        }
        _ => Err(Error::input(
            "only `unit`, `level` and `layers` say how this file is read",
            "leave the other changes out",
        )),
    };
    let mut scene = Scene::parse("version = 1\n[crowd.file]\nplan = 'file.dxf'\ngroups.any = {}")?;
    let edited = scene.edit(&commands.iter().map(in_crowd).collect::<Result<Vec<_>>>()?);
    edited.map_err(|error| error.without_key().in_file("the command line", None))?;
    Ok(scene.spec().systems.crowd[0].ground.reading.clone())
}
