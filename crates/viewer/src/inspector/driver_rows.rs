//! What the forms show of drivers: the diamond beside a live value, the ways to drive it, and a driver's own values.

use eframe::egui::accesskit::Role;
use eframe::egui::{Color32, Rect, Rgba, Sense, Ui, Vec2, WidgetInfo, vec2};
use serde_json::{Value, json};
use teem::Command;
use teem::schema::{Kind, Param, key_path};

use super::fields::{self, Edited};
use super::form::Form;
use super::row::{BUTTON_SIZE, cell, label_cell};
use super::{button_name, child_keys};
use crate::chrome::{Icon, icon_button, theme};
use crate::drivers::{Driver, add_driver, first_keyframe};
use crate::series::{color_of, hex, rounded};

/// The card of a driver lists no more keyframes than this.
const MOST_LISTED: usize = 64;

impl Form<'_> {
    /// Shows the diamond of a key that can be driven, and else leaves its room empty. It adds a keyframe at the
    /// playhead, or removes the one that is there.
    pub fn keyframe_button(&mut self, ui: &mut Ui, keys: &[String], param: &Param, value: Option<&Value>) {
        let value = value.filter(|value| {
            !fields::is_empty_series(keys, param, value) && self.scene.is_drivable(&key_path(keys))
        });
        let sense = if value.is_some() { Sense::click() } else { Sense::hover() };
        let (rect, response) = ui.allocate_exact_size(vec2(BUTTON_SIZE, ui.spacing().interact_size.y), sense);
        let Some(value) = value else { return };
        let driver = self.driver(keys);
        let keyframe = driver.as_ref().and_then(|driver| driver.keyframe_at(self.playhead));
        let (icon, color, hint) = match (&driver, keyframe) {
            (None, _) => (Icon::NoKeyframe, theme::FAINT.gamma_multiply(0.7), "Add a keyframe at this time"),
            (Some(_), Some(_)) => (Icon::Keyframe, theme::KEYFRAME, "Remove the keyframe at this time"),
            (Some(driver), None) if driver.has_keyframes() => {
                (Icon::NoKeyframe, theme::KEYFRAME, "Add a keyframe at this time, as changing the value does")
            }
            (Some(_), None) => (Icon::Wave, theme::KEYFRAME, "Show the driver that sets it"),
        };
        let color = if response.hovered() || response.has_focus() { Color32::WHITE } else { color };
        icon.paint(ui.painter(), Rect::from_center_size(rect.center(), Vec2::splat(13.0)), color);
        let name = button_name("Keyframe", keys);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, keyframe.is_some(), &name));
        if !response.on_hover_text(hint).clicked() {
            return;
        }
        match (driver, keyframe) {
            (Some(driver), Some(index)) => self.commands.extend(driver.remove_keyframe(index)),
            (Some(driver), None) if !driver.has_keyframes() => self.show_driver(&driver),
            (driver, _) => self.add_keyframe(keys, driver, spelled(param, value)),
        }
    }

    fn add_keyframe(&mut self, keys: &[String], driver: Option<Driver>, value: Value) {
        self.session.timeline.is_playing = false;
        let duration = self.session.timeline.duration();
        let repeats = driver.as_ref().is_some_and(|driver| driver.table["repeat"] == true);
        if self.playhead.snap(self.playhead.time) > duration + self.scene.dt() && !repeats {
            let warning = format!("This keyframe lies beyond the scene's duration of {duration:.1} s.");
            self.session.notices.warn(warning);
        }
        match driver {
            Some(driver) => self.commands.extend(driver.set_keyframe(self.playhead, value)),
            None => self.commands.push(first_keyframe(self.scene, keys, self.playhead, value)),
        }
    }

    fn show_driver(&mut self, driver: &Driver) {
        self.shown_table = Some(vec!["drivers".to_owned(), driver.name.to_owned()]);
    }

    /// Shows the items of a key's menu that add or remove its driver.
    pub fn driver_items(&mut self, ui: &mut Ui, keys: &[String], param: &Param) {
        if let Some(driver) = self.driver(keys) {
            if ui.button("Show its driver").clicked() {
                self.show_driver(&driver);
            }
            if ui
                .button(if driver.has_keyframes() { "Remove all its keyframes" } else { "Remove its driver" })
                .clicked()
            {
                self.commands.push(driver.removal());
            }
            return;
        }
        let written = Param::scene().find(self.scene.values(), keys).map_or(&Value::Null, |(_, value)| value);
        let value = self.value(keys, param, written).filter(|_| self.scene.is_drivable(&key_path(keys)));
        let Some(value) = value.map(|value| spelled(param, &value)) else { return };
        if ui.button("Add a keyframe").clicked() {
            self.add_keyframe(keys, None, value.clone());
        }
        let mut table = None;
        if ui.button("Follow the sound").clicked() {
            if self.scene.values()["sound"].is_null() {
                self.commands.push(Command::set("sound.repeat", true));
            }
            table = Some(json!({ "type": "sound", "values": [in_silence(param, &value), value] }));
        }
        if let Some(expression) = as_expression(param, &value)
            && ui.button("Drive with an expression").clicked()
        {
            table = Some(json!({ "type": "expression", "expression": expression }));
        }
        if let Some((command, own)) = table.map(|table| add_driver(self.scene, keys, &table)) {
            self.commands.push(command);
            self.shown_table = Some(own);
        }
    }

    /// Shows the `times` and `values` of a driver together, each value in the editor of the key that is driven.
    pub fn driver_rows(&mut self, ui: &mut Ui, keys: &[String], param: &Param) {
        let scene = self.scene;
        let driver =
            Driver::all(scene).into_iter().find(|driver| driver.name == keys[1] && keys[2] == "values");
        let Some(driver) = driver else { return };
        let Some((target, _)) = Param::scene().find(scene.values(), &driver.target) else { return };
        let (times, values) = (driver.times(), driver.values());
        if values.len() > MOST_LISTED {
            return self.row(ui, keys, param, &driver.table["values"]);
        }
        for (index, value) in values.iter().enumerate() {
            let name = format!("{}[{index}]", key_path(keys));
            let editor = |ui: &mut Ui| fields::edit(ui, &name, &driver.target, target, value);
            let is_wide = fields::is_wide(&driver.target, target, Some(value));
            let row = ui.horizontal_top(|ui| {
                label_cell(ui, |ui| match times.get(index) {
                    Some(time) => self.time_field(ui, &driver, index, *time),
                    None => {
                        _ = ui.label(format!("at {:.0} %", 100.0 * index as f64 / (values.len() - 1) as f64))
                    }
                });
                let edited = cell(ui, 2, |ui| if is_wide { None } else { editor(ui) });
                ui.add_space(BUTTON_SIZE);
                let verb = format!("Remove {name}");
                if driver.has_keyframes() && icon_button(ui, Icon::Close, BUTTON_SIZE, None, &verb).clicked()
                {
                    self.commands.extend(driver.remove_keyframe(index));
                }
                edited
            });
            if let Some(Edited::Value(value)) = if is_wide { editor(ui) } else { row.inner } {
                self.commands.extend(driver.set_value(index, value));
            }
        }
    }

    /// Shows a keyframe's time, which stays between those of its neighbors.
    fn time_field(&mut self, ui: &mut Ui, driver: &Driver, index: usize, time: f64) {
        let keys = child_keys(&["drivers".to_owned(), driver.name.to_owned()], "times");
        let Some((Param { kind: Kind::List { item, .. }, .. }, _)) =
            Param::scene().find(self.scene.values(), &keys)
        else {
            return;
        };
        let (square, _) = ui.allocate_exact_size(Vec2::splat(11.0), Sense::hover());
        Icon::Keyframe.paint(ui.painter(), square, theme::KEYFRAME);
        let moved =
            fields::number(ui, &format!("{}[{index}]", key_path(&keys)), &item.kind, &json!(time), 60.0);
        ui.weak("s");
        let is_in_order = |new: &f64| {
            let mut times = driver.times();
            times[index] = *new;
            times.is_sorted_by(|earlier, later| earlier < later)
        };
        if let Some(time) = moved.and_then(|time| time.as_f64()).filter(is_in_order) {
            self.commands.extend(driver.move_keyframe(index, time));
        }
    }
}

/// A value as a person would write it: colors in hexadecimal, and a blend without its many digits.
pub fn spelled(param: &Param, value: &Value) -> Value {
    match (&param.kind, value) {
        (Kind::Color, _) => color_of(value).map_or_else(|| value.clone(), |color| hex(color).into()),
        (Kind::List { item, .. }, Value::Array(items)) => {
            items.iter().map(|value| spelled(item, value)).collect()
        }
        (_, Value::Array(items)) => items.iter().map(|value| spelled(param, value)).collect(),
        (_, Value::Number(number)) if number.is_f64() => {
            json!(number.as_f64().map(|number| number as f32).map(widen))
        }
        _ => value.clone(),
    }
}

/// The number with the fewest digits that is this `f32`.
fn widen(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

/// A first value for silence, for a key that has `value` when the sound is loudest.
fn in_silence(param: &Param, value: &Value) -> Value {
    match (&param.kind, value.as_f64()) {
        (Kind::Number(limits), Some(number)) => json!(rounded(number / 5.0).clamp(limits.min, limits.max)),
        (Kind::Switch, _) => json!(value != true),
        _ => value.clone(),
    }
}

/// An expression that has this value, if the key is one that an expression can set.
fn as_expression(param: &Param, value: &Value) -> Option<String> {
    let vector = |numbers: Vec<f64>| {
        let parts = Vec::from_iter(numbers.iter().map(|number| format!("{number:?}")));
        (2..=4).contains(&parts.len()).then(|| format!("vec{}({})", parts.len(), parts.join(", ")))
    };
    match &param.kind {
        Kind::Number(_) => {
            value.as_f64().map(|number| format!("{number:?} * (0.75 + 0.25 * cos(3.0 * time))"))
        }
        Kind::Color => {
            // An expression's colors are in linear light.
            let channels = Rgba::from(color_of(value)?).to_array();
            vector(channels[..3].iter().map(|channel| rounded(f64::from(*channel))).collect())
        }
        Kind::Interval(_) => value.get(1).unwrap_or(value).as_f64().map(|number| format!("{number:?}")),
        Kind::Switch => Some(value.to_string()),
        Kind::List { len: Some(_), .. } => vector(serde_json::from_value(value.clone()).ok()?),
        _ => None,
    }
}
