//! The few values that a scene's author has chosen for its users to try. They change nothing in a run.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use teem_core::{Error, Reflect, Result};
use toml_edit::{DocumentMut, Item};

use super::document::split_path;
use super::param::{Kind, Param};
use super::validate;

/// The scene's key that holds the list.
pub(super) const KEY: &str = "sliders";

/// A value that the window offers when the scene opens.
#[derive(Clone, Deserialize, JsonSchema, Reflect)]
pub struct SliderSpec {
    /// The dotted path of any key but a table, such as `forces.air.rate`. A color, a curve or a choice gets the editor that suits it.
    path: String,
    /// What the window calls it. The default is made from the path.
    label: Option<String>,
    /// Which of a vector's numbers it moves. The default is all of them.
    component: Option<Component>,
    /// The number at its left end. The default follows from the key's range and its value.
    min: Option<f64>,
    /// The number at its right end. The steps are by ratio if that is at least 100 times a positive `min`.
    max: Option<f64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
enum Component {
    /// The first.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
}

/// Refuses a slider that does not fit the validated `scene`.
pub(super) fn check(sliders: &[SliderSpec], scene: &Value) -> Result<()> {
    let mut known = Vec::new();
    for (index, slider) in sliders.iter().enumerate() {
        let locate = |error: Error| error.under(index).under(KEY);
        let target = (slider.check(scene).map_err(locate)?, slider.component.map(|axis| axis as usize));
        if known.contains(&target) {
            let error = Error::input("another slider has the same path", "remove one of them");
            return Err(locate(error.under("path")));
        }
        known.push(target);
    }
    Ok(())
}

impl SliderSpec {
    /// Whether it is on a key of the named table at `table`.
    pub(super) fn lies_in(&self, table: [&str; 2]) -> bool {
        split_path(&self.path).is_ok_and(|keys| keys.iter().take(2).eq(table))
    }

    /// Returns the keys of its path.
    fn check(&self, scene: &Value) -> Result<Vec<String>> {
        let (keys, param) = find(&self.path, scene).map_err(|error| error.under("path"))?;
        let (number, len) = match &param.kind {
            Kind::List { item, len: Some(len), .. } => (&**item, *len),
            _ => (param, 0),
        };
        let is_numeric =
            matches!(number.kind, Kind::Number(_) | Kind::Count(_) | Kind::Interval(_) | Kind::Spread(_));
        if self.component.is_some_and(|axis| axis as usize >= len || !is_numeric) {
            let error = Error::input(format!("`{}` has no such component", self.path), "leave this key out");
            return Err(error.under("component"));
        }
        for (key, end) in [("min", self.min), ("max", self.max)] {
            let checked = match end {
                None => continue,
                Some(end) if is_numeric => validate::check(number, &end.into()).map(drop),
                Some(_) => {
                    Err(Error::input(format!("`{}` is not a number", self.path), "leave this key out"))
                }
            };
            checked.map_err(|error| error.under(key))?;
        }
        if self.min.zip(self.max).is_some_and(|(min, max)| min >= max) {
            return Err(Error::input("the slider ends before it starts", "give more than `min`").under("max"));
        }
        Ok(keys)
    }
}

fn find(path: &str, scene: &Value) -> Result<(Vec<String>, &'static Param)> {
    let keys = split_path(path)?;
    let (mut param, mut value) = (Param::scene(), scene);
    let mut is_fixed = ["version", KEY].contains(&keys[0].as_str());
    for key in &keys {
        // A table's variant decides which other keys it has.
        is_fixed |= matches!(&param.kind, Kind::Variants { tag, .. } if tag == key);
        let known: Vec<&String> = match &param.kind {
            Kind::Named(_) => value.as_object().into_iter().flat_map(|entries| entries.keys()).collect(),
            _ => param.keys(value).into_iter().flat_map(|keys| keys.keys()).collect(),
        };
        param = match param.child(value, key) {
            Some(child) if known.contains(&key) => child,
            _ if known.is_empty() => {
                return Err(Error::input(format!("the scene has no `{path}`"), "add it first"));
            }
            _ => return Err(validate::unknown("key", key, known.into_iter())),
        };
        value = &value[key];
    }
    let is_table =
        |param: &Param| matches!(param.kind, Kind::Table(_) | Kind::Variants { .. } | Kind::Named(_));
    if is_fixed || is_table(param) || matches!(&param.kind, Kind::List { item, .. } if is_table(item)) {
        let remedy = "name a key that holds a value, such as `forces.air.rate`";
        return Err(Error::input(format!("`{path}` cannot have a slider"), remedy));
    }
    Ok((keys, param))
}

/// Takes the slider that `error` is about out of the document, and returns whether there was one.
pub(super) fn remove_faulty(document: &mut DocumentMut, error: &Error) -> bool {
    let index = match error.key_segments() {
        [key, index, ..] if key == KEY => index.parse().ok(),
        _ => None,
    };
    match (document.get_mut(KEY), index) {
        (Some(Item::ArrayOfTables(tables)), Some(index)) => _ = tables.remove(index),
        (Some(Item::Value(toml_edit::Value::Array(list))), Some(index)) => _ = list.remove(index),
        _ => return false,
    }
    true
}
