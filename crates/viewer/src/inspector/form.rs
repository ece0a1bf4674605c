//! A table as rows of labeled fields.

use eframe::egui::{self, Align, Label, Layout, RichText, Sense, Ui, text::LayoutJob, vec2};
use serde_json::Value;
use teem::schema::key_path;
use teem::schema::{Kind, Param};
use teem::{Command, Scene};

use super::fields::{self, Edited};
use super::templates::{Placement, addition, blank_keys, numbered};
use super::{is_driven, to_toml};
use crate::chrome::{Icon, icon_button, theme};
use crate::session::Keys;

/// The share of a row that its label takes.
const LABEL_SHARE: f32 = 0.38;

/// The side of an icon button, in points.
const BUTTON_SIZE: f32 = 18.0;

/// One frame's forms, and the edits made in them.
pub struct Form<'a> {
    pub scene: &'a Scene,
    pub placement: &'a Placement,
    /// A structural value that is being dragged. The run restarts once, when the drag ends.
    pub draft: &'a mut Option<(String, Value)>,
    /// A new table that waits for a text which cannot be guessed, such as a file's name. It is not in the scene yet.
    pub unfinished: &'a mut Option<(Keys, Value)>,
    pub commands: Vec<Command>,
}

impl Form<'_> {
    /// Shows the keys of the table at `keys` that pass `is_shown`: first the plain ones, then the tables.
    pub fn table(
        &mut self,
        ui: &mut Ui,
        keys: &[String],
        param: &Param,
        table: &Value,
        is_shown: fn(&str, &Param) -> bool,
    ) {
        let members = param.keys(table).into_iter().flatten().filter(|(key, param)| is_shown(key, param));
        let (tables, plain): (Vec<_>, Vec<_>) =
            members.partition(|(_, param)| is_table(param) || matches!(param.kind, Kind::Named(_)));
        for (key, member) in plain.into_iter().chain(tables) {
            let path: Keys = [keys, std::slice::from_ref(key)].concat();
            ui.push_id(key, |ui| match &param.kind {
                Kind::Variants { tag, .. } if tag == key => {
                    if let Some(Edited::Value(Value::String(variant))) =
                        self.row(ui, &path, member, &table[key], false)
                    {
                        self.commands.extend(self.placement.change_variant(keys, param, table, &variant));
                    }
                }
                _ => match &member.kind {
                    Kind::Named(entry) => self.named_tables(ui, &path, member, entry, &table[key]),
                    _ if is_table(member) => self.inner_table(ui, &path, member, &table[key]),
                    _ => self.key(ui, &path, member, &table[key]),
                },
            });
        }
    }

    fn key(&mut self, ui: &mut Ui, keys: &[String], param: &Param, written: &Value) {
        let path = key_path(keys);
        let draft = self.draft.clone().filter(|(drafted, _)| *drafted == path).map(|(_, value)| value);
        match self.row(ui, keys, param, draft.as_ref().unwrap_or(written), !param.required) {
            Some(Edited::Value(value)) if value == "" && !param.required => {
                self.commands.push(Command::remove(path))
            }
            Some(Edited::Value(value)) if param.structural => *self.draft = Some((path, value)),
            Some(Edited::Value(value)) => self.commands.push(Command::set(path, to_toml(&value))),
            Some(Edited::Toml(text)) => self.commands.push(Command::set(path, text)),
            None => {}
        }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        keys: &[String],
        param: &Param,
        written: &Value,
        can_unset: bool,
    ) -> Option<Edited> {
        let path = key_path(keys);
        let is_driven = is_driven(self.scene, &path);
        let value = Some(written).filter(|value| !value.is_null()).or(param.default.as_ref());
        let row = ui.horizontal_top(|ui| {
            label(ui, keys, param, !written.is_null(), is_driven);
            let size = vec2(
                ui.available_width() - BUTTON_SIZE - ui.spacing().item_spacing.x,
                ui.spacing().interact_size.y,
            );
            let field = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                ui.set_width(size.x.max(0.0));
                if is_driven {
                    ui.disable();
                }
                match value {
                    _ if matches!(param.kind, Kind::Text)
                        && keys.last().is_some_and(|key| key == "system") =>
                    {
                        fields::system(ui, &path, written, other_systems(self.scene, keys))
                    }
                    Some(value) => fields::edit(ui, &path, param, value),
                    None if matches!(param.kind, Kind::Text) => fields::edit(ui, &path, param, &Value::Null),
                    None => {
                        self.add_button(ui, keys, param, "Set");
                        None
                    }
                }
            });
            if can_unset && !written.is_null() {
                self.remove_button(ui, &path, if param.default.is_some() { "Reset" } else { "Remove" });
            }
            field.inner
        });
        row.inner
    }

    fn inner_table(&mut self, ui: &mut Ui, keys: &[String], param: &Param, table: &Value) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            label(ui, keys, param, !table.is_null(), false);
            if table.is_null() {
                return self.add_button(ui, keys, param, "Add");
            }
            let width = ui.available_width() - BUTTON_SIZE - ui.spacing().item_spacing.x;
            let (rule, _) = ui.allocate_exact_size(vec2(width.max(0.0), 1.0), Sense::hover());
            ui.painter().rect_filled(rule, 0, theme::RULE);
            if !param.required {
                self.remove_button(ui, &key_path(keys), "Remove");
            }
        });
        if table.is_null() {
            self.blanks(ui, keys, param);
        } else {
            self.unfinished.take_if(|(unfinished, _)| unfinished == keys);
            ui.indent("keys", |ui| self.table(ui, keys, param, table, |_, _| true));
        }
    }

    /// Shows the keys that the unfinished table lacks, if it is this one. With the last of them it enters the scene.
    fn blanks(&mut self, ui: &mut Ui, keys: &[String], param: &Param) {
        let Some((_, mut table)) = self.unfinished.clone().filter(|(unfinished, _)| unfinished == keys)
        else {
            return;
        };
        let mut is_edited = false;
        for key in blank_keys(&table) {
            let (path, Some(member)) =
                ([keys, std::slice::from_ref(&key)].concat(), param.child(&table, &key))
            else {
                continue;
            };
            if let Some(Edited::Value(value)) =
                ui.indent(&key, |ui| self.row(ui, &path, member, &Value::Null, false)).inner
            {
                (table[key], is_edited) = (value, true);
            }
        }
        if is_edited {
            self.add(keys, table);
        }
    }

    fn add(&mut self, keys: &[String], value: Value) {
        if !blank_keys(&value).is_empty() {
            *self.unfinished = Some((keys.to_vec(), value));
            return;
        }
        self.commands.extend(addition(keys, value, self.scene));
    }

    /// Shows a table of named entries, such as a flock's goals.
    fn named_tables(&mut self, ui: &mut Ui, keys: &[String], param: &Param, entry: &Param, tables: &Value) {
        let path_of = |name: &String| [keys, std::slice::from_ref(name)].concat();
        let next = path_of(&numbered("new", |name| tables.get(name).is_some()));
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            label(ui, keys, param, !tables.is_null(), false);
            self.add_button(ui, &next, entry, "Add");
        });
        self.blanks(ui, &next, entry);
        for (name, table) in tables.as_object().into_iter().flatten() {
            let show = if is_table(entry) { Self::inner_table } else { Self::key };
            ui.indent(name, |ui| show(self, ui, &path_of(name), entry, table));
        }
    }

    fn add_button(&mut self, ui: &mut Ui, keys: &[String], param: &Param, verb: &str) {
        let path = key_path(keys);
        let button = egui::Button::new(RichText::new(verb).color(theme::ACCENT)).frame_when_inactive(false);
        if ui.add(button).accessible_name(format!("{verb} {path}")).clicked() {
            self.add(keys, self.placement.value(keys, param, self.scene));
        }
    }

    fn remove_button(&mut self, ui: &mut Ui, path: &str, verb: &str) {
        if icon_button(ui, Icon::Close, BUTTON_SIZE, None, &format!("{verb} {path}"))
            .on_hover_text(verb)
            .clicked()
        {
            self.commands.push(Command::remove(path));
        }
    }
}

/// The names of the scene's systems, but for the one that `keys` lead into.
fn other_systems<'a>(scene: &'a Scene, keys: &'a [String]) -> impl Iterator<Item = &'a str> {
    let kinds = super::sections().into_iter().filter(|(_, param, _)| param.structural);
    let names = kinds.flat_map(|(kind, ..)| {
        scene.values()[kind].as_object().into_iter().flatten().map(move |(name, _)| [kind, name.as_str()])
    });
    names.filter(|system| !keys.iter().take(2).eq(system)).map(|[_, name]| name)
}

pub fn is_table(param: &Param) -> bool {
    matches!(param.kind, Kind::Table(_) | Kind::Variants { .. })
}

/// Shows a key's name and unit, brighter if the scene states it, with all that the schema knows as its tooltip.
fn label(ui: &mut Ui, keys: &[String], param: &Param, is_written: bool, is_driven: bool) {
    let format = |size, color| egui::TextFormat {
        valign: Align::Center,
        ..egui::TextFormat::simple(egui::FontId::proportional(size), color)
    };
    let mut text = LayoutJob::default();
    let name = keys.last().map(|key| key.replace('_', " ")).unwrap_or_default();
    text.append(&name, 0.0, format(13.0, if is_written { theme::TEXT } else { theme::MUTED }));
    text.append(&param.unit.replace("degrees", "°"), 5.0, format(11.0, theme::FAINT));

    // Measured from the panel's edge, so that fields line up however deep their tables lie.
    let panel = ui.clip_rect();
    let width = (panel.left() + LABEL_SHARE * panel.width() + 16.0 - ui.cursor().left()).max(20.0);
    let size = vec2(width, ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(Label::new(text).truncate().show_tooltip_when_elided(false)).on_hover_ui(|ui| {
            ui.label(RichText::new(key_path(keys)).monospace().color(theme::ACCENT));
            let default = param.default.as_ref().map(|value| format!("The default is {}.", to_toml(value)));
            let notes = [
                Some(param.description.as_str()).filter(|text| !text.is_empty()),
                default.as_deref(),
                param.structural.then_some("Changing it restarts the run."),
                is_driven.then_some("A driver sets it."),
            ];
            ui.label(notes.into_iter().flatten().collect::<Vec<_>>().join(" "));
        });
    });
}
