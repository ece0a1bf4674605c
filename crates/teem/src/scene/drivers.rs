//! Drivers: changes to a parameter over time. They act on a key's path, so systems know nothing of them.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use teem_core::{Error, Result};

use super::document::split_path;
use super::param::{Kind, Param};
use super::validate;

/// Changes one parameter over time.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[schemars(extend("defaultVariant" = "keyframes"))]
pub enum DriverSpec {
    /// Passes through given values at given times, and holds the first and the last.
    Keyframes(KeyframesSpec),
}

#[derive(Clone, Deserialize, JsonSchema)]
pub struct KeyframesSpec {
    /// The dotted path of a live number, color or list of numbers, such as `colliders.paddle.position`.
    path: String,
    /// In rising order.
    #[schemars(extend("unit" = "s", "minimum" = 0))]
    times: Vec<f64>,
    /// The parameter's value at each of those times.
    values: Vec<Value>,
    /// How it gets from one value to the next.
    #[serde(default)]
    easing: Easing,
    /// Whether it starts again from the first time when it reaches the last.
    #[serde(default)]
    repeat: bool,
}

#[derive(Clone, Copy, Default, Deserialize, serde::Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Easing {
    /// At a steady rate.
    #[default]
    Linear,
    /// Starting and stopping gently.
    Smooth,
    /// Starting gently.
    In,
    /// Stopping gently.
    Out,
    /// All at once, at the next time.
    Step,
}

/// A driver that is known to fit its parameter.
pub(super) struct Driver {
    path: Vec<String>,
    keyframes: KeyframesSpec,
}

impl Driver {
    /// `scene` is the validated scene.
    pub fn new(DriverSpec::Keyframes(spec): &DriverSpec, scene: &Value) -> Result<Self> {
        let (path, param) = find(&spec.path, scene).map_err(|error| error.under("path"))?;
        if spec.times.is_empty() || !spec.times.is_sorted_by(|earlier, later| earlier < later) {
            return Err(Error::input("the times do not rise", "give at least one, each later than the last")
                .under("times"));
        }
        if spec.values.len() != spec.times.len() {
            let cause = format!("there are {} values for {} times", spec.values.len(), spec.times.len());
            return Err(Error::input(cause, "give one for each").under("values"));
        }
        let check = |(index, value)| {
            validate::check(param, value).map_err(|error| error.under(index).under("values"))
        };
        let values = spec.values.iter().enumerate().map(check).collect::<Result<_>>()?;
        Ok(Self { path, keyframes: KeyframesSpec { values, ..spec.clone() } })
    }

    pub fn path(&self) -> &[String] {
        &self.path
    }

    /// The times at which it passes through its values.
    pub fn times(&self) -> &[f64] {
        &self.keyframes.times
    }

    /// Writes the parameter's value at `time` into the scene.
    pub fn drive(&self, scene: &mut Value, time: f64) {
        *self.path.iter().fold(scene, |table, key| &mut table[key]) = self.value_at(time);
    }

    fn value_at(&self, mut time: f64) -> Value {
        let KeyframesSpec { times, values, easing, repeat, .. } = &self.keyframes;
        let (first, last) = (times[0], times[times.len() - 1]);
        if *repeat && time > last && last > first {
            time = first + (time - first) % (last - first);
        }
        // The slack lets a step that should end on a key do so in spite of rounding.
        let next = times.partition_point(|key| *key <= time + 1e-9);
        if next == 0 || next == times.len() {
            return values[next.saturating_sub(1)].clone();
        }
        let t = ((time - times[next - 1]) / (times[next] - times[next - 1])).max(0.0);
        let eased = match easing {
            Easing::Linear => t,
            Easing::Smooth => t * t * (3.0 - 2.0 * t),
            Easing::In => t * t,
            Easing::Out => t * (2.0 - t),
            Easing::Step => 0.0,
        };
        blend(&values[next - 1], &values[next], eased)
    }
}

fn find(path: &str, scene: &Value) -> Result<(Vec<String>, &'static Param)> {
    let keys = split_path(path)?;
    let (mut param, mut value) = (Param::scene(), scene);
    for key in &keys {
        let known: Vec<&String> = match (&param.kind, param.keys(value)) {
            (Kind::Named(_), _) => value.as_object().into_iter().flat_map(|entries| entries.keys()).collect(),
            (_, keys) => keys.into_iter().flat_map(|keys| keys.keys()).collect(),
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
    if param.structural || !can_blend(&param.kind) || keys[0] == "duration" {
        let remedy = "drive a number, a color or a list of numbers that may change while the scene runs";
        return Err(Error::input(format!("`{path}` cannot be driven"), remedy));
    }
    Ok((keys, param))
}

fn can_blend(kind: &Kind) -> bool {
    match kind {
        Kind::List { item, len, .. } => len.is_some() && can_blend(&item.kind),
        _ => matches!(kind, Kind::Number(_) | Kind::Interval(_) | Kind::Color),
    }
}

fn blend(from: &Value, to: &Value, share: f64) -> Value {
    match (from, to, from.as_f64().zip(to.as_f64())) {
        (Value::Array(from), Value::Array(to), _) => {
            from.iter().zip(to).map(|(from, to)| blend(from, to, share)).collect()
        }
        (_, _, Some((from, to))) => (from + (to - from) * share).into(),
        _ => from.clone(),
    }
}
