//! A scene's drivers, and the edits that add, move and remove keyframes. It has no interface.

use serde_json::{Value, json};
use teem::schema::{Kind, Param, key_path, split_path, to_toml};
use teem::{Command, Scene};

use crate::inspector::free_name;
use crate::series::resample;
use crate::session::{Keys, Session};
use crate::viewport::round_to;

/// The step that the timeline shows.
#[derive(Clone, Copy)]
pub struct Playhead {
    /// The time in seconds.
    pub time: f64,
    /// The length of a step in seconds.
    dt: f64,
}

impl Playhead {
    pub fn of(session: &Session) -> Self {
        Self { time: session.timeline.time(), dt: session.scene().dt() }
    }

    /// The time of the step nearest to `time`, with no more digits than tell it from its neighbors.
    pub fn snap(self, time: f64) -> f64 {
        round_to((time / self.dt).round() * self.dt, self.dt / 2.0)
    }
}

/// One table of the scene's `drivers`.
#[derive(Clone)]
pub struct Driver<'a> {
    pub name: &'a str,
    /// The path of the key that it sets.
    pub target: Keys,
    pub table: &'a Value,
}

impl<'a> Driver<'a> {
    pub fn all(scene: &'a Scene) -> Vec<Self> {
        let tables = scene.values()["drivers"].as_object().into_iter().flatten();
        let read = |(name, table): (&'a String, &'a Value)| {
            Some(Self { name, target: split_path(table["path"].as_str()?).ok()?, table })
        };
        tables.filter_map(read).collect()
    }

    /// The driver that sets the key at `keys`, if any does.
    pub fn of(scene: &'a Scene, keys: &[String]) -> Option<Self> {
        Self::all(scene).into_iter().find(|driver| driver.target == keys)
    }

    pub fn has_keyframes(&self) -> bool {
        self.table["type"] == "keyframes"
    }

    /// The times of its keyframes in seconds. Any other kind of driver has none.
    pub fn times(&self) -> Vec<f64> {
        self.table["times"].as_array().into_iter().flatten().filter_map(Value::as_f64).collect()
    }

    pub fn values(&self) -> &'a [Value] {
        self.table["values"].as_array().map_or(&[], Vec::as_slice)
    }

    /// The index of the keyframe that the playhead stands on.
    pub fn keyframe_at(&self, playhead: Playhead) -> Option<usize> {
        let step = |time: f64| (time / playhead.dt).round();
        let now = step(self.own_time(playhead.time));
        self.times().into_iter().position(|time| step(time) == now)
    }

    /// What its key has at the playhead. On a keyframe that is the keyframe's own value, free of rounding.
    pub fn value_at(&self, scene: &Scene, playhead: Playhead) -> Option<Value> {
        let own = self.keyframe_at(playhead).and_then(|index| self.values().get(index));
        own.cloned().or_else(|| scene.driven_value(&self.target, playhead.time))
    }

    /// The edits that give the keyframe at the playhead this value. It is added if there is none.
    pub fn set_keyframe(&self, playhead: Playhead, value: Value) -> Vec<Command> {
        if let Some(index) = self.keyframe_at(playhead) {
            return self.set_value(index, value);
        }
        let mut keyframes = self.keyframes_like(&value);
        keyframes.push((playhead.snap(self.own_time(playhead.time)), value));
        self.write(keyframes)
    }

    pub fn set_value(&self, index: usize, value: Value) -> Vec<Command> {
        let mut values = self.values_like(&value);
        values[index] = value;
        vec![Command::set(self.path("values"), to_toml(&values.into()))]
    }

    /// The edits that move a keyframe, which may pass others.
    pub fn move_keyframe(&self, index: usize, time: f64) -> Vec<Command> {
        let mut keyframes = self.keyframes_like(&Value::Null);
        keyframes[index].0 = time;
        self.write(keyframes)
    }

    /// The edits that remove a keyframe. The driver goes with its last one, whose value the key then keeps.
    pub fn remove_keyframe(&self, index: usize) -> Vec<Command> {
        let mut keyframes = self.keyframes_like(&Value::Null);
        let (_, value) = keyframes.remove(index);
        match keyframes.is_empty() {
            true => vec![self.removal(), Command::set(key_path(&self.target), to_toml(&value))],
            false => self.write(keyframes),
        }
    }

    pub fn removal(&self) -> Command {
        Command::remove(key_path(&["drivers", self.name]))
    }

    /// The dotted path of one of its own keys.
    pub fn path(&self, key: &str) -> String {
        key_path(&["drivers", self.name, key])
    }

    /// The time within its keyframes that plays at `time`. The two differ once it repeats.
    fn own_time(&self, time: f64) -> f64 {
        match self.times()[..] {
            [first, .., last] if self.table["repeat"] == true && time > last => {
                first + (time - first) % (last - first)
            }
            _ => time,
        }
    }

    /// Its values. Curves and gradients get as many points as `model` has, since only equal lists are blended.
    fn values_like(&self, model: &Value) -> Vec<Value> {
        let fit = |value: &Value| match (value.as_array(), model.as_array()) {
            (Some(items), Some(model)) if items.len() != model.len() => resample(items, model.len()).into(),
            _ => value.clone(),
        };
        self.values().iter().map(fit).collect()
    }

    fn keyframes_like(&self, model: &Value) -> Vec<(f64, Value)> {
        self.times().into_iter().zip(self.values_like(model)).collect()
    }

    fn write(&self, mut keyframes: Vec<(f64, Value)>) -> Vec<Command> {
        keyframes.sort_by(|one, other| one.0.total_cmp(&other.0));
        let (times, values): (Vec<_>, Vec<_>) = keyframes.into_iter().unzip();
        [("times", json!(times)), ("values", values.into())]
            .map(|(key, list)| Command::set(self.path(key), to_toml(&list)))
            .into()
    }
}

/// Whether a driver sets the key at this dotted path.
pub fn is_driven(scene: &Scene, path: &str) -> bool {
    split_path(path).is_ok_and(|keys| Driver::of(scene, &keys).is_some())
}

/// The edit that adds `table` as a driver of the key at `keys`, and the new driver's own keys.
pub fn add_driver(scene: &Scene, keys: &[String], table: &Value) -> (Command, Keys) {
    let stem = keys[keys.len().saturating_sub(2)..].join("-").replace('_', "-");
    let own = vec!["drivers".to_owned(), free_name(scene, "drivers", &stem)];
    let mut whole = json!({ "path": key_path(keys) });
    for (key, value) in table.as_object().into_iter().flatten() {
        whole[key] = value.clone();
    }
    (Command::set(key_path(&own), to_toml(&whole)), own)
}

/// The edit that gives the key at `keys` its first keyframe.
pub fn first_keyframe(scene: &Scene, keys: &[String], playhead: Playhead, value: Value) -> Command {
    add_driver(scene, keys, &json!({ "times": [playhead.snap(playhead.time)], "values": [value] })).0
}

/// The edits that remove what is at `keys`. A table or a named entry takes its drivers along, and a plain key,
/// which only returns to its default, keeps its own.
pub fn removal(scene: &Scene, keys: &[String]) -> Vec<Command> {
    let parent = Param::scene().find(scene.values(), &keys[..keys.len().saturating_sub(1)]);
    let is_entry = parent.is_some_and(|(param, _)| matches!(param.kind, Kind::Named(_)));
    let is_inside = |driver: &Driver| driver.target.starts_with(keys) && (is_entry || driver.target != keys);
    let drivers = Driver::all(scene).into_iter().filter(is_inside);
    drivers.map(|driver| driver.removal()).chain([Command::remove(key_path(keys))]).collect()
}
