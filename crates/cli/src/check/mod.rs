//! `teem check`: reads a file as a run would, and describes it. Its extension says what it is.

mod initial;
mod mesh;
mod scene;

use serde_json::Value;
use teem::{Error, Result};

use crate::arguments::Check;
use crate::terminal;

/// What a file holds, for programs and for people.
struct Description {
    json: Value,
    lines: Vec<String>,
    warnings: Vec<String>,
}

pub(crate) fn run(check: &Check) -> Result<()> {
    let name = check.file.to_string_lossy();
    let is_mesh = teem_geometry::is_mesh_file(&name);
    let is_table = [".csv", ".tsv"].iter().any(|extension| name.to_lowercase().ends_with(extension));
    let misplaced = |cause| Err(Error::input(cause, "leave that out for this file").in_file(&name, None));
    if (is_mesh || is_table) && !check.overrides.commands().is_empty() {
        return misplaced("`--set`, `--seed` and `--duration` change a scene");
    }
    let mut description = match (is_mesh, is_table) {
        (true, _) => mesh::describe(&name, check.at)?,
        _ if check.at.is_some() => return misplaced("`--at` poses a mesh"),
        (_, true) => initial::describe(&name)?,
        _ => scene::describe(&check.overrides.load(&check.file)?)?,
    };
    description.warnings.iter().for_each(|warning| terminal::warn(warning));
    description.json["warnings"] = description.warnings.into();
    if check.json { terminal::print(description.json) } else { terminal::print_lines(&description.lines) }
}
