//! The edits of a scene's list of `sliders`.

use serde_json::{Value, json};
use teem::schema::{Kind, Param, key_path, split_path, to_toml};
use teem::{Command, Scene};

use super::VALUES;
use super::form::is_table;

/// The scene's key that holds the list.
pub const KEY: &str = "sliders";

pub fn list(scene: &Scene) -> &[Value] {
    scene.values()[KEY].as_array().map_or(&[], Vec::as_slice)
}

/// The path of the key that a slider moves.
pub fn target(slider: &Value) -> Vec<String> {
    slider["path"].as_str().and_then(|path| split_path(path).ok()).unwrap_or_default()
}

/// Whether the key at `keys` can be given a slider. Each of the scene's `values` has one anyway.
pub fn can_pin(keys: &[String], param: &Param) -> bool {
    let holds_tables = match &param.kind {
        Kind::List { item, .. } => is_table(item),
        kind => is_table(param) || matches!(kind, Kind::Named(_)),
    };
    !holds_tables && keys[0] != VALUES
}

pub fn is_pinned(scene: &Scene, keys: &[String]) -> bool {
    // Most paths are told apart by their ends, which spares parsing them for every row.
    let may_be = |slider: &&Value| {
        let path = slider["path"].as_str().unwrap_or_default();
        path.ends_with(&keys[keys.len() - 1]) || path.contains(['"', '\'', ' '])
    };
    list(scene).iter().filter(may_be).any(|slider| target(slider) == keys)
}

/// The edit that gives the key at `keys` a slider, or takes away those that it has.
pub fn toggle(scene: &Scene, keys: &[String]) -> Command {
    let mut sliders = list(scene).to_vec();
    sliders.retain(|slider| target(slider) != keys);
    if sliders.len() == list(scene).len() {
        sliders.push(json!({ "path": key_path(keys) }));
    }
    write(&sliders)
}

/// The edit that replaces the list, with a line for each slider.
pub fn write(sliders: &[Value]) -> Command {
    if sliders.is_empty() {
        return Command::remove(KEY);
    }
    let lines = String::from_iter(sliders.iter().map(|slider| format!("    {},\n", to_toml(slider))));
    Command::set(KEY, format!("[\n{lines}]"))
}
