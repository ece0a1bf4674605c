//! `teem check`: reads a file as a run would, and describes it. Its extension says what it is.

mod initial;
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
    let extension = check.file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let not_a_scene = || match check.overrides.commands()[..] {
        [] => Ok(()),
        _ => Err(Error::input(
            "`--set`, `--seed` and `--duration` change a scene",
            "leave them out for this file",
        )),
    };
    let mut description = match extension.as_str() {
        "csv" | "tsv" => not_a_scene().and_then(|()| initial::describe(&check.file))?,
        _ => scene::describe(&check.overrides.load(&check.file)?)?,
    };
    description.warnings.iter().for_each(|warning| terminal::warn(warning));
    description.json["warnings"] = description.warnings.into();
    if check.json { terminal::print(description.json) } else { terminal::print_lines(&description.lines) }
}
