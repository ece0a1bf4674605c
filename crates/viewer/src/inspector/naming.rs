//! Renaming and duplicating the entries that have names of the user's choice.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{self, Key, TextEdit, Ui};
use teem::schema::key_path;
use teem::{Command, Scene};

use super::form::Form;
use super::templates::{entry_name, free_name};
use super::{button_name, child_keys};
use crate::session::{Keys, Session};

/// Adds a copy of the entry at `keys`, and selects it.
pub fn duplicate(session: &mut Session, keys: &[String]) {
    let (command, copy) = duplication(session.scene(), keys);
    if session.edit(vec![command]) {
        session.selection = Some(copy);
    }
}

/// The edit that copies the entry at `keys`, and the path of the copy.
fn duplication(scene: &Scene, keys: &[String]) -> (Command, Keys) {
    let (table, name) = (&keys[..keys.len() - 1], &keys[keys.len() - 1]);
    let is_numbered = |(stem, number): &(&str, &str)| !stem.is_empty() && number.parse::<u32>().is_ok();
    let stem = name.rsplit_once(['-', '_']).filter(is_numbered).map_or(name.as_str(), |(stem, _)| stem);
    let copy = match table {
        [section] if section != super::VALUES => free_name(scene, section, stem),
        _ => entry_name(scene, table, stem),
    };
    (Command::duplicate(key_path(keys), &copy), child_keys(table, &copy))
}

impl Form<'_> {
    pub fn duplicate(&mut self, keys: &[String]) {
        let (command, copy) = duplication(self.scene, keys);
        self.commands.push(command);
        self.shown_table = Some(copy).filter(|copy| copy.len() == 2);
    }

    /// Shows the field in which the entry at `keys` gets a new name. Enter or a click elsewhere takes the name,
    /// and Escape keeps the old one.
    pub fn name_field(&mut self, ui: &mut Ui, keys: &[String], width: f32) {
        let (id, old) = (egui::Id::unique(("new name", keys)), &keys[keys.len() - 1]);
        let typed: Option<String> = ui.data_mut(|data| data.remove_temp(id));
        let mut name = typed.clone().unwrap_or_else(|| old.clone());
        let mut field = TextEdit::singleline(&mut name).id(id).desired_width(width).show(ui);
        let response = (*field.response).clone().accessible_name(button_name("Name of", keys));
        if typed.is_none() {
            response.request_focus();
            let all = CCursorRange::two(CCursor::default(), field.galley.end());
            field.state.cursor.set_char_range(Some(all));
            field.state.store(ui.ctx(), id);
        }
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, name));
            return;
        }
        self.state.renaming.take_if(|renaming| renaming == keys);
        if name.trim() != old && !ui.input(|input| input.key_pressed(Key::Escape)) {
            self.commands.push(Command::rename(key_path(keys), name.trim()));
        }
    }
}
