//! The crowd's most useful keys, as sliders that float over the picture. The inspector has the rest.

use std::ops::RangeInclusive;

use eframe::egui::{
    self, Align2, Area, CollapsingHeader, ComboBox, Frame, Grid, Margin, Rect, ScrollArea, Slider, Ui, vec2,
};
use serde_json::{Value, json};
use teem::internal::core::text::key_path;
use teem::internal::crowd::spec::{CrowdSpec, GroupSpec, Model};
use teem::{Command, Scene};
use teem_geometry::plan;

use super::{Controls, theme};
use crate::inspector::to_toml;
use crate::tools;
use crate::viewport::round_to;

/// A picture that is narrower than this many points has no room for the panel.
const LEAST_WIDTH: f32 = 440.0;

/// The largest grid cell, in meters. One cell of this size holds any crowd.
const LARGEST_CELL: f64 = 10_000.0;

const COLORINGS: [&str; 4] = ["group", "speed", "density", "cell"];

impl Controls<'_> {
    pub(super) fn crowd_panel(&mut self, ui: &Ui, picture: Rect, glass: Frame) {
        let scene = self.session.scene().clone();
        let crowd = tools::crowd(&scene, self.session.selection.as_deref());
        let Some((name, spec)) = crowd.filter(|_| picture.width() > LEAST_WIDTH) else { return };
        let mut panel = Panel { scene: &scene, name, spec, commands: Vec::new() };
        let area = Area::new(egui::Id::unique("crowd")).pivot(Align2::RIGHT_TOP).constrain(false);
        area.fixed_pos(picture.right_top() + vec2(-12.0, 12.0)).show(ui, |ui| {
            ui.shrink_clip_rect(picture);
            ui.visuals_mut().widgets.inactive.bg_fill = theme::HOVER;
            ui.visuals_mut().indent_has_left_vline = false;
            (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size.x) = (96.0, 68.0);
            glass.inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
                CollapsingHeader::new("Crowd").default_open(!super::is_handheld(ui)).show_unindented(
                    ui,
                    |ui| {
                        let height = (picture.height() - 64.0).max(0.0);
                        ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(
                            ui,
                            |ui| {
                                Grid::new("keys").spacing(vec2(10.0, 4.0)).show(ui, |ui| {
                                    panel.walking(ui);
                                    panel.picture(ui);
                                });
                            },
                        );
                    },
                );
            });
        });
        if !panel.commands.is_empty() {
            self.session.edit(panel.commands);
        }
    }
}

struct Panel<'a> {
    scene: &'a Scene,
    name: &'a str,
    spec: &'a CrowdSpec,
    commands: Vec<Command>,
}

impl Panel<'_> {
    fn walking(&mut self, ui: &mut Ui) {
        let count: f64 = self.counts().map(|(_, count)| count).sum();
        if count > 0.0
            && let Some(wanted) = deferred_slider(ui, "People", count, 1.0..=1e6, "", 0)
        {
            self.resize(wanted / count);
        }
        if let Some(dt) = deferred_slider(ui, "Step", self.scene.dt(), 0.005..=0.1, " s", 3) {
            self.commands.push(Command::set("dt", dt));
        }
        if self.spec.chosen_model() == Model::Weiss {
            let weiss = &self.spec.weiss;
            self.number(ui, "Look-ahead", &["weiss", "look_ahead"], weiss.look_ahead.into(), 0.0..=8.0, " m");
            self.number(ui, "Cohesion", &["weiss", "cohesion"], weiss.cohesion.into(), 0.0..=10.0, " /s");
            self.switch(ui, "Avoidance", self.key(&["weiss", "avoidance"]), weiss.avoidance);
        }
        let cell = self.spec.grid_cell(self.scene.dt());
        self.number(ui, "Cell size", &["cell_size"], cell.into(), 0.5..=LARGEST_CELL, " m");
    }

    fn picture(&mut self, ui: &mut Ui) {
        let (look, coloring) = (&self.spec.look, json!(self.spec.color_by));
        ui.colored_label(theme::MUTED, "Color by");
        let list = ComboBox::from_id_salt("coloring")
            .selected_text(coloring.as_str().unwrap_or_default())
            .show_ui(ui, |ui| {
                COLORINGS
                    .into_iter()
                    .filter(|word| ui.selectable_label(coloring == *word, *word).clicked())
                    .last()
            });
        list.response.accessible_name("Crowd coloring");
        list.inner.flatten().into_iter().for_each(|word| self.set(&["color_by"], word.into()));
        ui.end_row();

        let elevations =
            self.spec.floors.values().map(|floor| floor.elevation).chain([self.spec.ground.elevation]);
        let (lowest, highest) =
            (elevations.clone().fold(f64::MAX, f64::min), elevations.fold(f64::MIN, f64::max));
        if highest > lowest {
            self.number(
                ui,
                "Hide above",
                &["hide_above"],
                look.hide_above.unwrap_or(highest + 1.0),
                lowest + 0.1..=highest + 1.0,
                " m",
            );
        }
        self.switch(ui, "Grid", self.key(&["show_grid"]), look.show_grid);
        if !self.spec.goals.is_empty() {
            self.switch(ui, "Goals", self.key(&["show_goals"]), look.show_goals);
        }
        self.switch(ui, "Shadows", "sun.shadows".into(), self.scene.spec().stage.sun.shadows);
    }

    /// The name and count of each group that has no `initial` file to fix its size.
    fn counts(&self) -> impl Iterator<Item = (&String, f64)> {
        let groups = self.spec.groups.iter().filter(|(_, group)| group.initial.is_none());
        groups.map(|(name, group)| (name, group.count.unwrap_or(GroupSpec::DEFAULT_COUNT).into()))
    }

    /// Multiplies the groups' counts by `factor`. On ground with nothing on it, the layout grows with them, so that
    /// they always fit.
    fn resize(&mut self, factor: f64) {
        let counts: Vec<_> =
            self.counts().map(|(name, count)| (name.clone(), (count * factor).round().max(1.0))).collect();
        let ground = &self.spec.ground;
        let is_bare = ground.plan.is_none()
            && ground.walls.is_empty()
            && ground.exits.is_empty()
            && self.spec.floors.is_empty();
        for (name, count) in counts {
            self.set(&["groups", &name, "count"], count.into());
            let group = &self.spec.groups[&name];
            if let Some(circle) = group.circle.filter(|_| is_bare) {
                self.set(
                    &["groups", &name, "circle", "radius"],
                    round_to((circle.radius * factor).max(1.0), 0.01).into(),
                );
            }
            if let Some(area) = group.area.as_ref().filter(|area| is_bare && plan::is_inline(area)) {
                let scaled = plan::area(&**self.scene.assets(), area).map(|area| {
                    geo::MapCoords::map_coords(&area, |corner| {
                        [corner.x, corner.y].map(|value| scale_length(value, factor)).into()
                    })
                });
                scaled
                    .into_iter()
                    .for_each(|area| self.set(&["groups", &name, "area"], plan::to_wkt(&area).into()));
            }
        }
        for (name, goal) in self.spec.goals.iter().filter(|_| is_bare) {
            self.set(
                &["goals", name, "position"],
                json!(goal.position.map(|value| scale_length(value, factor))),
            );
            self.set(&["goals", name, "radius"], scale_length(goal.radius, factor).max(0.5).into());
        }
    }

    fn number(
        &mut self,
        ui: &mut Ui,
        label: &str,
        keys: &[&str],
        value: f64,
        range: RangeInclusive<f64>,
        unit: &str,
    ) {
        let mut changed = value;
        if slider(ui, label, &mut changed, range, unit, 1).changed() {
            self.set(keys, changed.into());
        }
    }

    fn switch(&mut self, ui: &mut Ui, label: &str, path: String, mut is_on: bool) {
        ui.colored_label(theme::MUTED, label);
        if ui.checkbox(&mut is_on, "").accessible_name(format!("Crowd {}", label.to_lowercase())).changed() {
            self.commands.push(Command::set(path, is_on));
        }
        ui.end_row();
    }

    fn set(&mut self, keys: &[&str], value: Value) {
        self.commands.push(Command::set(self.key(keys), to_toml(&value)));
    }

    fn key(&self, keys: &[&str]) -> String {
        key_path(&[&["crowd", self.name], keys].concat())
    }
}

/// Scales a length so that `factor` times as many people stand at the same density.
fn scale_length(length: f64, factor: f64) -> f64 {
    round_to(length * factor.sqrt(), 0.01)
}

/// Shows a slider whose value restarts the run, and so returns the value only when the drag ends.
fn deferred_slider(
    ui: &mut Ui,
    label: &str,
    value: f64,
    range: RangeInclusive<f64>,
    unit: &str,
    decimals: usize,
) -> Option<f64> {
    let id = egui::Id::unique(("crowd draft", label));
    let mut draft = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(value);
    slider(ui, label, &mut draft, range, unit, decimals);
    if ui.input(|input| input.pointer.any_down()) && draft != value {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    (draft != value).then_some(draft)
}

fn slider(
    ui: &mut Ui,
    label: &str,
    value: &mut f64,
    range: RangeInclusive<f64>,
    unit: &str,
    decimals: usize,
) -> egui::Response {
    ui.colored_label(theme::MUTED, label);
    let is_wide = *range.start() > 0.0 && *range.end() > 100.0 * range.start();
    let slider = Slider::new(value, range)
        .logarithmic(is_wide)
        .clamping(egui::SliderClamping::Edits)
        .update_while_editing(false)
        .max_decimals(decimals)
        .suffix(unit);
    let response = ui.add(slider).accessible_name(format!("Crowd {}", label.to_lowercase()));
    ui.end_row();
    response
}
