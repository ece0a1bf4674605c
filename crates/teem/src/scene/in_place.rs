//! The common edits, made where they fall: one live field, one force or collider, one point of a brush stroke.
//!
//! Each checks and writes only what it touches, so it costs the same in any scene. Whatever is uncommon or at fault
//! is declined, and is left to [`Scene::edit`], which reads the whole scene anew and words the error.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use teem_core::{Result, reflect};
use teem_world::colliders::{ColliderSpec, ShapeSpec, Stroke};
use teem_world::forces::{ForceSpec, Law};

use super::content::{self, Content};
use super::param::{Kind, Param};
use super::small_value::SmallValue;
use super::spec::SceneSpec;
use super::{Scene, document, edit, validate};
use crate::Command;

/// What an edit has changed in place.
#[derive(Clone, Copy)]
pub(crate) enum Change<'a> {
    /// The field at this path.
    Field(&'a [String]),
    /// The whole force or collider of this name, which may be new.
    Force(&'a str),
    Collider(&'a str),
    /// The painted collider of this name has one more point.
    Paint(&'a str),
}

impl Change<'_> {
    /// Makes the same change in a copy of the scene's parameters.
    pub(super) fn copy(self, from: &Content, to: &mut SceneSpec) {
        match self {
            Self::Field(path) => _ = reflect::assign(to, path, value_at(&from.values, path)),
            Self::Force(name) => _ = to.forces.insert(name.to_owned(), from.spec.forces[name].clone()),
            Self::Collider(name) => {
                _ = to.colliders.insert(name.to_owned(), from.spec.colliders[name].clone())
            }
            Self::Paint(name) => {
                let (ShapeSpec::Painted(from), Some(strokes)) =
                    (&from.spec.colliders[name].shape, strokes_mut(to, name))
                else {
                    return;
                };
                strokes.extend_from_slice(&from.strokes[strokes.len()..]);
                if let Some((stroke, whole)) = strokes.last_mut().zip(from.strokes.last()) {
                    stroke.points.extend_from_slice(&whole.points[stroke.points.len()..]);
                }
            }
        }
    }
}

/// Follows a change in whatever runs the scene. It may refuse a field, which is then put back.
pub(crate) type Follower<'a> = &'a mut dyn FnMut(&Scene, Change) -> Result<()>;

impl Scene {
    /// Carries out a command in place, and returns whether it could.
    pub(crate) fn edit_in_place(&mut self, command: &Command, follow: Follower) -> bool {
        let (mut path, mut painted) = (Vec::new(), None);
        let is_done = match command {
            Command::Set { path: dotted, value, .. } => {
                path = document::split_path(dotted).unwrap_or_default();
                let value = edit::parse_value(value).and_then(|value| document::plain(&value));
                value.is_ok_and(|value| self.set_written(&path, value, follow).is_some())
            }
            Command::BeginStroke { collider, point, radius, erase, .. } => {
                let stroke = Stroke { radius: *radius, erase: *erase, points: vec![*point] };
                self.paint(painted.insert(collider), stroke, true).is_some()
            }
            Command::ExtendStroke { collider, point, .. } => {
                let stroke = Stroke { radius: 1.0, erase: false, points: vec![*point] };
                self.paint(painted.insert(collider), stroke, false).is_some()
            }
            _ => false,
        };
        if is_done {
            Arc::make_mut(&mut self.content).text.record(command, &path);
        }
        is_done && painted.is_none_or(|name| follow(self, Change::Paint(name)).is_ok())
    }

    /// Sets a field in place, and returns whether it could. Once a field has been set, this allocates nothing.
    pub(crate) fn set_in_place(&mut self, path: &Arc<[String]>, value: SmallValue, follow: Follower) -> bool {
        self.set_field(path, value, follow)
            .map(|()| Arc::make_mut(&mut self.content).text.mark_stale(path))
            .is_some()
    }

    fn set_written(&mut self, path: &[String], value: Value, follow: Follower) -> Option<()> {
        match path {
            [section, name] if value.is_object() => {
                let change = self.set_entry(section, name, value)?;
                follow(self, change).ok()
            }
            _ => {
                let checked = validate::check(self.live_param(path)?, &value).ok()?;
                self.set_field(path, SmallValue::of(&checked)?, follow)
            }
        }
    }

    /// The parameter at a path, if its table is written and it may change while the scene runs.
    fn live_param(&self, path: &[String]) -> Option<&'static Param> {
        let (mut param, mut value) = (Param::scene(), self.values());
        for key in path {
            (param, value) = (param.child(value, key).filter(|_| value.is_object())?, &value[key]);
            if param.structural && !matches!(param.kind, Kind::Named(_)) {
                return None;
            }
        }
        Some(param)
    }

    fn set_field(&mut self, path: &[String], value: SmallValue, follow: Follower) -> Option<()> {
        let (key, parents) = path.split_last()?;
        // A named color would become a vector if it were spelled as a list.
        let is_named_color = path[0] == "values" && value_at(self.values(), path).is_string();
        if is_named_color || !value.fits(&self.live_param(path)?.kind) {
            return None;
        }
        let old = SmallValue::of(value_at(self.values(), path));
        let Content { values, spec, .. } = Arc::make_mut(&mut self.content);
        let table = table_at(values, parents)?;
        if !table.contains_key(key) {
            table.insert(key.clone(), Value::Null);
        }
        value.write_to(&mut table[key]);
        let is_written = reflect::assign(Arc::make_mut(spec), path, &table[key]);
        if is_written
            && matches!(spec.validate_field(path), Some(Ok(())))
            && follow(self, Change::Field(path)).is_ok()
        {
            return Some(());
        }
        let Content { values, spec, .. } = Arc::make_mut(&mut self.content);
        let table = table_at(values, parents)?;
        match old {
            Some(old) => old.write_to(&mut table[key]),
            None => _ = table.shift_remove(key),
        }
        *spec = content::typed(values).expect("these values were read before");
        None
    }

    /// Adds or replaces a force or a collider that names no file, is no expression, and has no ties to a system or a
    /// driver. One that has a slider must keep its keys.
    fn set_entry<'a>(&mut self, section: &str, name: &'a str, table: Value) -> Option<Change<'a>> {
        let Kind::Named(param) = &Param::scene().child(self.values(), section)?.kind else { return None };
        let checked = validate::named(param, &Map::from_iter([(name.to_owned(), table)])).ok()?[name].take();
        let has_structure = |table: &Value| !param.structure(table).is_empty();
        let is_driven = |path: &Vec<String>| path.iter().take(2).eq([section, name]);
        let old = &self.values()[section][name];
        let keeps_keys = old.as_object().zip(checked.as_object()).is_some_and(|(old_keys, new_keys)| {
            old_keys.keys().eq(new_keys.keys())
                && ["type", "shape", "region"].iter().all(|tag| old[tag] == checked[tag])
        });
        let has_slider = || self.spec().sliders.iter().any(|slider| slider.lies_in([section, name]));
        if has_structure(&checked)
            || (!keeps_keys && has_slider())
            || has_structure(old)
            || (!old.is_null() && self.content.driven_paths.iter().any(is_driven))
        {
            return None;
        }
        let change = match section {
            "forces" => {
                let force = ForceSpec::deserialize(&checked)
                    .ok()
                    .filter(|force| !matches!(force.law, Law::Expression(_)))?;
                let force =
                    Some(force).filter(|force| force.index_request().is_none() && force.systems.is_none())?;
                self.spec_mut().forces.insert(name.to_owned(), force);
                Change::Force(name)
            }
            "colliders" => {
                let collider = ColliderSpec::deserialize(&checked)
                    .ok()
                    .filter(|collider| collider.index_request().is_none())?;
                self.spec_mut().colliders.insert(name.to_owned(), collider);
                Change::Collider(name)
            }
            _ => return None,
        };
        Arc::make_mut(&mut self.content).values[section][name] = checked;
        Some(change)
    }

    /// Adds a stroke of one point or, unless it `is_new`, adds that point to the last stroke.
    fn paint(&mut self, collider: &str, stroke: Stroke, is_new: bool) -> Option<()> {
        let path = ["colliders", collider, "strokes"].map(str::to_owned);
        let (param, old) = Param::scene().find(self.values(), &path)?;
        if !is_new && old.get(0).is_none() {
            return None;
        }
        // The text has the fewest digits that give each `f32` back, and these values must be the text's.
        let widen = |number: f32| number.to_string().parse::<f64>().ok();
        let mut written = json!({ "radius": widen(stroke.radius), "points": [stroke.points[0].map(widen)] });
        if stroke.erase {
            written["erase"] = true.into();
        }
        let mut written = validate::check(param, &json!([written])).ok()?[0].take();

        let Content { values, spec, .. } = Arc::make_mut(&mut self.content);
        let typed = strokes_mut(Arc::make_mut(spec), collider)?;
        let list = table_at(values, &path[..2])?.entry("strokes").or_insert(json!([])).as_array_mut()?;
        if is_new {
            typed.push(stroke);
            list.push(written);
        } else {
            typed.last_mut()?.points.extend(stroke.points);
            list.last_mut()?["points"].as_array_mut()?.push(written["points"][0].take());
        }
        Some(())
    }

    fn spec_mut(&mut self) -> &mut SceneSpec {
        Arc::make_mut(&mut Arc::make_mut(&mut self.content).spec)
    }
}

fn value_at<'a>(values: &'a Value, path: &[String]) -> &'a Value {
    path.iter().fold(values, |table, key| &table[key])
}

fn table_at<'a>(values: &'a mut Value, path: &[String]) -> Option<&'a mut Map<String, Value>> {
    path.iter().try_fold(values, |table, key| table.get_mut(key))?.as_object_mut()
}

fn strokes_mut<'a>(spec: &'a mut SceneSpec, collider: &str) -> Option<&'a mut Vec<Stroke>> {
    match &mut spec.colliders.get_mut(collider)?.shape {
        ShapeSpec::Painted(paint) => Some(&mut paint.strokes),
        _ => None,
    }
}
