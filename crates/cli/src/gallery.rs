//! `teem scenes`.

use serde_json::json;
use teem::{Result, Scene, gallery};

use crate::terminal;

/// Lists the gallery, or prints the scene called `name`.
pub(crate) fn show(name: Option<&str>, as_json: bool) -> Result<()> {
    let Some(name) = name else { return list(as_json) };
    let source = gallery::find(name)?;
    if as_json {
        terminal::print(json!({ "name": name, "toml": source }))
    } else {
        terminal::print(source.trim_end())
    }
}

fn list(as_json: bool) -> Result<()> {
    let mut scenes = Vec::new();
    for name in gallery::names() {
        scenes.push((name, Scene::parse(gallery::find(name)?)?.description().unwrap_or_default().to_owned()));
    }
    if as_json {
        let scenes =
            scenes.iter().map(|(name, description)| json!({ "name": name, "description": description }));
        return terminal::print(json!({ "scenes": scenes.collect::<Vec<_>>() }));
    }
    let width = gallery::names().map(str::len).max().unwrap_or(0);
    scenes.iter().try_for_each(|(name, description)| terminal::print(format!("{name:width$}  {description}")))
}
