//! A table as rows of labeled fields, and the edits that they make.

use eframe::egui::{self, Popup, Response, RichText, Sense, Ui, vec2};
use serde_json::{Value, json};
use teem::schema::{Kind, Param, key_path};
use teem::{Command, Scene};

use super::fields::Edited;
use super::row::BUTTON_SIZE;
use super::templates::{Placement, addition, blank_keys, entry_name, value_kinds};
use super::{button_name, child_keys, to_toml};
use crate::action::Action;
use crate::chrome::{Icon, icon_button, theme};
use crate::drivers::{Driver, Playhead, removal};
use crate::session::{Keys, Session};

/// What the forms keep from one frame to the next.
#[derive(Default)]
pub struct FormState {
    /// A structural value that is being dragged. The run restarts once, when the drag ends.
    held: Option<(Keys, Value)>,
    /// A new table that waits for a text which cannot be guessed, such as a file's name. It is not in the scene yet.
    unfinished: Option<(Keys, Value)>,
    /// A change of a table's variant that waits for such a text.
    new_variant: Option<NewVariant>,
    /// The entry whose name is being typed.
    pub renaming: Option<Keys>,
    /// The key for which the user is picking a file, and the extensions that it takes.
    pub awaited_file: Option<(Keys, &'static [&'static str])>,
    /// Whether the dialog for that file has yet to be opened.
    pub asks_for_file: bool,
}

struct NewVariant {
    variant: String,
    /// The path of the key that it lacks.
    blank: Keys,
    /// The edits that make the change, but for that key.
    commands: Vec<Command>,
}

/// One frame's forms, and the edits made in them.
pub struct Form<'a> {
    pub session: &'a mut Session,
    /// The scene as it was when the frame began.
    pub scene: &'a Scene,
    pub placement: &'a Placement,
    pub state: &'a mut FormState,
    pub playhead: Playhead,
    drivers: Vec<Driver<'a>>,
    pub commands: Vec<Command>,
    /// The table to select, open and scroll to once the commands have been carried out.
    pub shown_table: Option<Keys>,
    pub actions: Vec<Action>,
}

impl FormState {
    /// The edits that give the key at `keys` this text. An unfinished table enters the scene with its last text.
    pub fn set_text(&mut self, scene: &Scene, keys: &[String], text: String) -> Vec<Command> {
        if let Some(new) = self.new_variant.as_ref().filter(|new| new.blank == keys) {
            return [new.commands.clone(), addition(keys, text.into(), scene)].concat();
        }
        let (table, key) = (&keys[..keys.len() - 1], &keys[keys.len() - 1]);
        match self.unfinished.clone().filter(|(unfinished, _)| unfinished == table) {
            Some((_, mut value)) => {
                value[key] = text.into();
                self.add(scene, table, value)
            }
            None => addition(keys, text.into(), scene),
        }
    }

    /// The edits that put a new value at `keys`. There are none for a table that still has blanks.
    fn add(&mut self, scene: &Scene, keys: &[String], value: Value) -> Vec<Command> {
        if blank_keys(&value).is_empty() {
            return addition(keys, value, scene);
        }
        self.unfinished = Some((keys.to_vec(), value));
        Vec::new()
    }
}

impl<'a> Form<'a> {
    pub fn new(
        session: &'a mut Session,
        scene: &'a Scene,
        placement: &'a Placement,
        state: &'a mut FormState,
    ) -> Self {
        Self {
            playhead: Playhead::of(session),
            drivers: Driver::all(scene),
            session,
            scene,
            placement,
            state,
            commands: Vec::new(),
            shown_table: None,
            actions: Vec::new(),
        }
    }

    /// Makes the frame's edits. Returns the table that is to be shown next, and what it asks of the window.
    pub fn finish(mut self, ui: &Ui) -> (Option<Keys>, Vec<Action>) {
        if !ui.input(|input| input.pointer.any_down()) {
            let held = self.state.held.take();
            self.commands.extend(held.map(|(keys, value)| Command::set(key_path(&keys), to_toml(&value))));
        }
        let is_done = self.commands.is_empty() || self.session.edit(self.commands);
        (self.shown_table.filter(|_| is_done), self.actions)
    }

    /// The driver that sets the key at `keys`, if any does.
    pub fn driver(&self, keys: &[String]) -> Option<Driver<'a>> {
        self.drivers.iter().find(|driver| driver.target == keys).cloned()
    }

    /// The value that the key at `keys` has at the playhead, if it has any.
    pub fn value(&self, keys: &[String], param: &Param, written: &Value) -> Option<Value> {
        let held = self.state.held.as_ref().filter(|(held, _)| held == keys).map(|(_, value)| value.clone());
        held.or_else(|| self.driver(keys)?.value_at(self.scene, self.playhead))
            .or_else(|| Some(written).filter(|value| !value.is_null()).or(param.default.as_ref()).cloned())
    }

    /// Takes what an editor has made of the key at `keys`. A key with keyframes gets one at the playhead.
    pub fn write(&mut self, keys: &[String], param: &Param, edited: Edited) {
        let path = key_path(keys);
        match (edited, self.driver(keys)) {
            (Edited::Value(value), Some(driver)) => {
                // Otherwise a drag would leave a keyframe at every step.
                self.session.timeline.is_playing = false;
                self.commands.extend(driver.set_keyframe(self.playhead, value));
            }
            (Edited::Value(value), _) if value == "" && !param.required => {
                self.commands.push(Command::remove(path))
            }
            (Edited::Value(Value::String(text)), _) if matches!(param.kind, Kind::Text) => {
                self.commands.extend(self.state.set_text(self.scene, keys, text))
            }
            (Edited::Value(value), _) if param.structural => self.state.held = Some((keys.to_vec(), value)),
            (Edited::Value(value), _) => self.commands.push(Command::set(path, to_toml(&value))),
            (Edited::Toml(text), _) => self.commands.push(Command::set(path, text)),
        }
    }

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
            let path = child_keys(keys, key);
            ui.push_id(key, |ui| match (&param.kind, &member.kind) {
                (Kind::Variants { tag, .. }, _) if tag == key => self.variant(ui, &path, member, param, table),
                _ if matches!(&path[..], [section, _, key] if section == "drivers" && (key == "times" || key == "values")) => {
                    self.driver_rows(ui, &path, member)
                }
                (_, Kind::Named(_)) => self.named_table(ui, &path, member, &table[key]),
                _ if is_table(member) => self.inner_table(ui, &path, member, &table[key]),
                _ => self.row(ui, &path, member, &table[key]),
            });
        }
    }

    /// Shows the key at `keys`, which picks the variant of its `table`. A variant that needs a file or a name asks
    /// for that first.
    fn variant(&mut self, ui: &mut Ui, keys: &[String], tag: &Param, param: &Param, table: &Value) {
        let (outer, key) = (&keys[..keys.len() - 1], &keys[keys.len() - 1]);
        let is_own = |new: &NewVariant| new.blank[..new.blank.len() - 1] == *outer;
        self.state.new_variant.take_if(|new| is_own(new) && table[key] == new.variant);
        let waiting = self.state.new_variant.as_ref().filter(|new| is_own(new));
        let waiting = waiting.map(|new| (Value::from(new.variant.as_str()), new.blank.clone()));
        let chosen =
            self.variant_row(ui, keys, tag, waiting.as_ref().map_or(&table[key], |(variant, _)| variant));
        if let Some((variant, blank)) = waiting
            && let Some(member) = param.child(&json!({ key: variant }), &blank[blank.len() - 1])
        {
            self.row(ui, &blank, member, &Value::Null);
        }
        let Some(variant) = chosen else { return };
        self.state.new_variant = None;
        match self.placement.change_variant(outer, param, table, &variant) {
            _ if table[key] == variant => {}
            (commands, None) => self.commands.extend(commands),
            (commands, Some(blank)) => {
                self.state.new_variant =
                    Some(NewVariant { variant, blank: child_keys(outer, &blank), commands })
            }
        }
    }

    fn inner_table(&mut self, ui: &mut Ui, keys: &[String], param: &Param, table: &Value) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            self.label(ui, keys, param, !table.is_null());
            if table.is_null() {
                return self.add_button(ui, keys, param, "Add");
            }
            let width = ui.available_width() - BUTTON_SIZE - ui.spacing().item_spacing.x;
            let (rule, _) = ui.allocate_exact_size(vec2(width.max(0.0), 1.0), Sense::hover());
            ui.painter().rect_filled(rule, 0, theme::RULE);
            if !param.required {
                self.remove_button(ui, keys, "Remove");
            }
        });
        if table.is_null() {
            self.blanks(ui, keys, param);
        } else {
            self.state.unfinished.take_if(|(unfinished, _)| unfinished == keys);
            ui.indent("keys", |ui| self.table(ui, keys, param, table, |_, _| true));
        }
    }

    /// Shows the keys that the unfinished table lacks, if it is this one. With the last of them it enters the scene.
    fn blanks(&mut self, ui: &mut Ui, keys: &[String], param: &Param) {
        let Some((_, table)) = self.state.unfinished.clone().filter(|(unfinished, _)| unfinished == keys)
        else {
            return;
        };
        for key in blank_keys(&table) {
            if let Some(member) = param.child(&table, &key) {
                ui.indent(&key, |ui| self.row(ui, &child_keys(keys, &key), member, &Value::Null));
            }
        }
    }

    /// Shows a table of named entries, such as a flock's goals.
    fn named_table(&mut self, ui: &mut Ui, keys: &[String], param: &Param, entries: &Value) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            self.label(ui, keys, param, !entries.is_null());
            self.add_entry_button(ui, keys, param);
        });
        if let Kind::Named(entry) = &param.kind {
            self.blanks(ui, &child_keys(keys, &entry_name(self.scene, keys, "new")), entry);
        }
        ui.indent("entries", |ui| self.entries(ui, keys, param, entries));
    }

    /// Shows the entries of the named table at `keys`.
    pub fn entries(&mut self, ui: &mut Ui, keys: &[String], param: &Param, entries: &Value) {
        for (name, value) in entries.as_object().into_iter().flatten() {
            let Some(entry) = param.child(entries, name) else { continue };
            let show = if is_table(entry) { Self::inner_table } else { Self::row };
            ui.push_id(name, |ui| show(self, ui, &child_keys(keys, name), entry, value));
        }
    }

    /// Shows the button that adds to the named table at `keys`. Where an entry may be of several kinds, it asks which.
    pub fn add_entry_button(&mut self, ui: &mut Ui, keys: &[String], param: &Param) {
        let Kind::Named(entry) = &param.kind else { return };
        let kinds = value_kinds(keys);
        if kinds.is_empty() {
            return self.add_button(
                ui,
                &child_keys(keys, &entry_name(self.scene, keys, "new")),
                entry,
                "Add",
            );
        }
        Popup::menu(&link_button(ui, "Add", &button_name("Add to", keys))).show(|ui| {
            for (label, stem, value) in kinds {
                if ui.button(label).clicked() {
                    let keys = child_keys(keys, &entry_name(self.scene, keys, stem));
                    self.commands.push(Command::set(key_path(&keys), to_toml(&value)));
                    self.state.renaming = Some(keys);
                }
            }
        });
    }

    pub fn add_button(&mut self, ui: &mut Ui, keys: &[String], param: &Param, verb: &str) {
        if link_button(ui, verb, &button_name(verb, keys)).clicked() {
            let value = self.placement.value(keys, param, self.scene);
            self.commands.extend(self.state.add(self.scene, keys, value));
        }
    }

    pub fn remove_button(&mut self, ui: &mut Ui, keys: &[String], verb: &str) {
        if icon_button(ui, Icon::Close, BUTTON_SIZE, None, &button_name(verb, keys))
            .on_hover_text(verb)
            .clicked()
        {
            self.commands.extend(removal(self.scene, keys));
        }
    }
}

/// A button that looks like a link. `name` is what a screen reader calls it.
pub fn link_button(ui: &mut Ui, text: &str, name: &str) -> Response {
    ui.add(egui::Button::new(RichText::new(text).color(theme::ACCENT)).frame_when_inactive(false))
        .accessible_name(name)
}

pub fn is_table(param: &Param) -> bool {
    matches!(param.kind, Kind::Table(_) | Kind::Variants { .. })
}
