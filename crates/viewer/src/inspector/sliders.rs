//! The page that a scene opens with: the `sliders` that its author chose, and then its `values`.

use std::ops::RangeInclusive;

use eframe::egui::{
    self, Frame, Margin, PopupCloseBehavior, RangeSlider, RichText, Slider, SliderClamping, Ui, vec2,
};
use serde_json::{Value, json};
use teem::Scene;
use teem::schema::{Kind, Limits, Param, key_path};

use super::fields::{self, Edited};
use super::form::Form;
use super::row::{BUTTON_SIZE, cell, label_text, menu, sized_cell};
use super::{VALUES, caption, pins};
use crate::chrome::theme;
use crate::series::rounded;

/// The width of the number beside a slider's label, in points.
const NUMBER_WIDTH: f32 = 62.0;

/// The share of a row that an editor without a rail takes.
const EDITOR_SHARE: f32 = 0.52;

/// The scene's sliders, as it writes them, and one for each of its `values` that has none.
pub fn rows(scene: &Scene) -> Vec<Value> {
    let values = scene.values()[VALUES].as_object().into_iter().flatten();
    let paths = values.map(|(name, value)| {
        let keys = [VALUES, name].into_iter().chain(value.get("curve").map(|_| "curve"));
        Vec::from_iter(keys.map(str::to_owned))
    });
    let unpinned = paths.filter(|keys| !pins::is_pinned(scene, keys));
    pins::list(scene).iter().cloned().chain(unpinned.map(|keys| json!({ "path": key_path(&keys) }))).collect()
}

/// One number, or the two ends of a range, that a slider moves along a rail.
struct Rail<'a> {
    /// What a screen reader calls its numbers.
    name: String,
    kind: &'a Kind,
    limits: Limits,
    value: &'a Value,
    /// Which of a vector's numbers it is.
    component: Option<usize>,
}

impl Form<'_> {
    pub fn sliders(&mut self, ui: &mut Ui) {
        let rows = rows(self.scene);
        ui.add_space(4.0);
        if rows.is_empty() {
            ui.add_space(12.0);
            ui.label("This scene has no sliders yet.");
            ui.weak("Under All settings, point at a value and click its pin, or click its name. It then shows here whenever the scene is opened.");
        }
        for (index, slider) in rows.iter().enumerate() {
            let frame = Frame::NONE.fill(theme::CARD).corner_radius(7);
            ui.push_id((slider["path"].as_str(), slider["component"].as_str()), |ui| {
                let margin = Margin { left: 10, right: 5, top: 6, bottom: 6 };
                frame.inner_margin(margin).show(ui, |ui| self.slider(ui, slider, index));
            });
            ui.add_space(2.0);
        }
    }

    fn slider(&mut self, ui: &mut Ui, slider: &Value, index: usize) {
        let (keys, scene) = (pins::target(slider), self.scene);
        let Some((param, written)) = Param::scene().find(scene.values(), &keys) else { return };
        let value = self.value(&keys, param, written);
        let rail = value.as_ref().and_then(|value| Rail::of(&keys, slider, param, value));
        let range = rail.as_ref().map(|rail| rail.range(ui, slider));
        let is_wide = fields::is_wide(&keys, param, value.as_ref());
        let is_free = self.driver(&keys).is_none_or(|driver| driver.has_keyframes());

        let mut moved = None;
        ui.horizontal_top(|ui| {
            let room = ui.available_width() - BUTTON_SIZE - 2.0 * ui.spacing().item_spacing.x;
            let editor_width = match &rail {
                Some(rail) if rail.is_range() => 2.0 * NUMBER_WIDTH,
                Some(_) => NUMBER_WIDTH,
                None if is_wide => 0.0,
                None => EDITOR_SHARE * room,
            };
            sized_cell(ui, room - editor_width, |ui| {
                let label = self.menu_label(
                    ui,
                    &keys,
                    param,
                    label_text(&label_of(slider), &param.unit, theme::TEXT),
                );
                menu(&label).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
                    self.slider_menu(ui, slider, index, rail.as_ref().zip(range.clone()));
                    ui.separator();
                    let (before, shown) = (self.commands.len(), self.shown_table.clone());
                    self.driver_items(ui, &keys, param);
                    if self.commands.len() > before || self.shown_table != shown {
                        ui.close();
                    }
                });
            });
            cell(ui, 1, |ui| match &rail {
                Some(rail) => moved = ui.add_enabled_ui(is_free, |ui| rail.numbers(ui)).inner,
                None if is_wide => {}
                None => self.field(ui, &keys, param, value.as_ref()),
            });
            self.keyframe_button(ui, &keys, param, value.as_ref());
        });
        Frame::NONE.inner_margin(Margin { right: 5, ..Margin::ZERO }).show(ui, |ui| {
            match rail.as_ref().zip(range) {
                Some((rail, range)) => {
                    moved = moved.take().or(ui.add_enabled_ui(is_free, |ui| rail.show(ui, range)).inner)
                }
                None if is_wide => self.field(ui, &keys, param, value.as_ref()),
                None => {}
            }
        });

        if let Some((mut whole, moved)) = value.clone().zip(moved) {
            match rail.and_then(|rail| rail.component) {
                Some(component) => whole[component] = moved,
                None => whole = moved,
            }
            self.write(&keys, param, Edited::Value(whole));
        }
    }

    /// Shows a slider's own settings: its label, its ends and its place among the others.
    fn slider_menu(
        &mut self,
        ui: &mut Ui,
        slider: &Value,
        index: usize,
        rail: Option<(&Rail, RangeInclusive<f64>)>,
    ) {
        ui.set_width(210.0);
        let mut sliders = pins::list(self.scene).to_vec();
        let (count, mut edited) = (sliders.len(), slider.clone());
        ui.label(
            RichText::new(slider["path"].as_str().unwrap_or_default())
                .monospace()
                .size(11.5)
                .color(theme::FAINT),
        );
        ui.scope(|ui| {
            ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::FIELD;
            if let Some(label) = fields::text(ui, "Label of the slider", &label_of(slider)) {
                edited["label"] = label.into();
            }
            let Some((rail, range)) = rail else { return };
            ui.horizontal(|ui| {
                for (word, key, end) in [("From", "min", range.start()), ("to", "max", range.end())] {
                    ui.weak(word);
                    let name = format!("{} of the slider", super::title(key));
                    if let Some(end) =
                        fields::number(ui, &name, &rail.number_kind(), &json!(end), NUMBER_WIDTH)
                    {
                        (edited["min"], edited["max"]) = (json!(range.start()), json!(range.end()));
                        edited[key] = end;
                    }
                }
            });
        });
        match index < count {
            true => sliders[index] = edited,
            false => sliders.extend((edited != *slider).then_some(edited)),
        }
        if index < count {
            let mut is_clicked = |label: &str, is_offered: bool| {
                let is_clicked = is_offered && ui.button(label).clicked();
                is_clicked.then(|| ui.close()).is_some()
            };
            if is_clicked("Move up", index > 0) {
                sliders.swap(index, index - 1);
            }
            if is_clicked("Move down", index + 1 < count) {
                sliders.swap(index, index + 1);
            }
            if is_clicked("Take off the sliders", pins::target(slider)[0] != VALUES) {
                sliders.remove(index);
            }
        }
        if sliders != pins::list(self.scene) {
            self.commands.push(pins::write(&sliders));
        }
    }
}

fn label_of(slider: &Value) -> String {
    let made =
        || format!("{} {}", caption(&pins::target(slider)), slider["component"].as_str().unwrap_or_default());
    slider["label"].as_str().map_or_else(|| made().trim_end().to_owned(), str::to_owned)
}

impl<'a> Rail<'a> {
    /// The rail of a slider on the key at `keys`, if what it moves is a number or a range.
    fn of(keys: &[String], slider: &Value, param: &'a Param, value: &'a Value) -> Option<Self> {
        let component = ["x", "y", "z"].iter().position(|axis| slider["component"] == *axis);
        let (name, kind, value) = match (&param.kind, component) {
            (Kind::List { item, .. }, Some(index)) => {
                (format!("{}[{index}]", key_path(keys)), &item.kind, &value[index])
            }
            (kind, _) => (key_path(keys), kind, value),
        };
        let (Kind::Number(limits) | Kind::Count(limits) | Kind::Interval(limits) | Kind::Spread(limits)) =
            *kind
        else {
            return None;
        };
        (!value.is_object()).then_some(Self { name, kind, limits, value, component })
    }

    /// The low and the high end, which are the same for a single number.
    fn ends(&self) -> [f64; 2] {
        [0, 1].map(|end| self.value.get(end).unwrap_or(self.value).as_f64().unwrap_or_default())
    }

    fn is_range(&self) -> bool {
        self.ends()[0] != self.ends()[1]
    }

    /// The kind of one of its numbers.
    fn number_kind(&self) -> Kind {
        if matches!(self.kind, Kind::Count(_)) { Kind::Count(self.limits) } else { Kind::Number(self.limits) }
    }

    /// The numbers at the rail's two ends. Those that the scene leaves open are fitted to the value that the slider
    /// first had, and again if a number is typed beyond them.
    fn range(&self, ui: &Ui, slider: &Value) -> RangeInclusive<f64> {
        let ([low, high], id) = (self.ends(), egui::Id::unique(("rail", &self.name)));
        let known = ui.data(|data| data.get_temp::<[f64; 2]>(id));
        let fitted = known.filter(|[min, max]| *min <= low && high <= *max).unwrap_or_else(|| self.fitted());
        ui.data_mut(|data| data.insert_temp(id, fitted));
        let min = slider["min"].as_f64().unwrap_or(fitted[0]);
        min..=slider["max"].as_f64().unwrap_or(fitted[1]).max(min)
    }

    fn fitted(&self) -> [f64; 2] {
        let ([low, high], Limits { min, max, excludes_min, .. }) = (self.ends(), self.limits);
        let size = Some(2.0 * low.abs().max(high.abs())).filter(|size| *size > 0.0).unwrap_or(1.0);
        let decade = 10_f64.powf(size.log10().floor());
        let reach = rounded((size / decade).ceil() * decade);
        let [from, to] = match max - min <= 1.0 {
            true => [min, max],
            false => [if low <= 0.0 { -reach } else { 0.0 }.max(min), reach.min(max)],
        };
        [if excludes_min && from == min { (min + reach / 50.0).min(low) } else { from }, to]
    }

    /// Shows the numbers, to be typed or dragged beyond the rail's ends.
    fn numbers(&self, ui: &mut Ui) -> Option<Value> {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::FIELD.gamma_multiply(0.55);
        match self.is_range() {
            true => fields::interval(ui, &self.name, self.limits, self.value),
            false => fields::number(
                ui,
                &self.name,
                &self.number_kind(),
                &json!(self.ends()[0]),
                ui.available_width(),
            ),
        }
    }

    /// Shows the rail, and returns the new value if it was moved.
    fn show(&self, ui: &mut Ui, range: RangeInclusive<f64>) -> Option<Value> {
        ui.spacing_mut().slider_width = ui.available_width();
        ui.spacing_mut().interact_size = vec2(16.0, 16.0);
        let widgets = &mut ui.visuals_mut().widgets;
        widgets.inactive.bg_fill = theme::HOVER;
        let ([mut low, mut high], is_whole) = (self.ends(), matches!(self.kind, Kind::Count(_)));
        let is_by_ratio = *range.start() > 0.0 && *range.end() >= 100.0 * range.start();
        let shape = egui::style::HandleShape::Circle;
        let response = match self.is_range() {
            true => {
                // Ends that met would become one number, and could not be parted here.
                let gap = (range.end() - range.start()) / 200.0;
                let slider =
                    RangeSlider::new(&mut low, &mut high, range).logarithmic(is_by_ratio).min_separation(gap);
                ui.add(slider.clamping(SliderClamping::Edits).handle_shape(shape).show_value(false))
            }
            false => {
                let slider = Slider::new(&mut low, range).logarithmic(is_by_ratio);
                ui.add(slider.clamping(SliderClamping::Edits).handle_shape(shape).show_value(false))
            }
        };
        let response = response.accessible_name(format!("Slider of {}", self.name));
        let is_moved = !fields::yields_to_scrolling(ui, &response) && response.changed();
        let tidy = |number: f64| if is_whole { number.round() } else { rounded(number) };
        is_moved.then(|| if self.is_range() { json!([tidy(low), tidy(high)]) } else { json!(tidy(low)) })
    }
}
