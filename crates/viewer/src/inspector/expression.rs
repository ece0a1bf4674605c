//! The editor of an expression, with its error in place. What is typed goes to the session's drafts.

use eframe::egui::{self, Frame, Key, Label, Margin, RichText, Stroke, TextBuffer, TextEdit, Ui};
use serde_json::Value;
use teem::Error;
use teem::schema::key_path;

use super::form::{Form, link_button};
use super::highlight::{FONT, highlight};
use super::{VALUES, button_name};
use crate::action::Action;
use crate::chrome::theme;

impl Form<'_> {
    /// Shows the expression at `keys`, whose text in the scene is `written`.
    pub fn expression(&mut self, ui: &mut Ui, keys: &[String], written: &str) {
        let draft = self.session.drafts.get(keys);
        let mut text = draft.map_or(written, |draft| &draft.text).to_owned();
        let fault = draft.and_then(|draft| draft.error()).map(|error| Fault::new(error, &text));

        let values = self.scene.values();
        let attributes = keys.get(1).map_or(&Value::Null, |name| &values[&keys[0]][name]["attributes"]);
        let tables = [attributes, &values[VALUES]].into_iter().filter_map(Value::as_object);
        let own_names = Vec::from_iter(tables.flat_map(|table| table.keys()).map(String::as_str));
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = highlight(text.as_str(), &own_names, fault.as_ref().and_then(|fault| fault.byte));
            job.wrap.max_width = width;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let id = egui::Id::unique(("expression", keys));
        let edge = match (&fault, ui.memory(|memory| memory.has_focus(id))) {
            (Some(_), _) => theme::ERROR,
            (_, true) => theme::ACCENT,
            _ => theme::RULE,
        };
        let frame = Frame::NONE.fill(theme::PANEL).stroke(Stroke::new(1.0, edge)).corner_radius(5);
        let editor = TextEdit::multiline(&mut text)
            .id(id)
            .code_editor()
            .font(FONT)
            .frame(frame.inner_margin(Margin::symmetric(7, 6)))
            .desired_rows(1)
            .desired_width(f32::INFINITY)
            .hint_text(
                RichText::new(example(keys)).font(FONT).italics().color(theme::FAINT.gamma_multiply(0.5)),
            )
            .layouter(&mut layouter);
        let response = ui.add(editor).accessible_name(key_path(keys));

        if response.changed() {
            self.session.drafts.write(self.scene, keys, text, ui.time());
        }
        // The window's keys are off while text is typed, but this one is pressed out of habit.
        let saves = response.has_focus() && ui.input(|input| input.events.iter().any(is_save));
        if saves || response.lost_focus() {
            self.session.drafts.hurry(keys);
        }
        self.actions.extend(saves.then_some(Action::Save));

        if let Some(fault) = fault {
            ui.add(Label::new(RichText::new(fault.message).size(12.5).color(theme::ERROR)).wrap());
            ui.horizontal(|ui| {
                ui.label(RichText::new("The last good version is running.").size(12.0).color(theme::FAINT));
                if link_button(ui, "Revert", &button_name("Revert", keys)).clicked() {
                    self.session.drafts.discard(keys);
                }
            });
        }
    }
}

fn is_save(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Key { key: Key::S, pressed: true, modifiers, .. } if modifiers.command_only())
}

/// Why the scene refused a text.
struct Fault {
    message: String,
    /// The byte of the text at which the fault lies, if the error says.
    byte: Option<usize>,
}

impl Fault {
    fn new(error: &Error, text: &str) -> Self {
        let remedy = error.remedy().map(|remedy| format!("; {remedy}")).unwrap_or_default();
        let Some((line, column, cause)) = split_place(error.cause()) else {
            return Self { message: format!("{}{remedy}", error.cause()), byte: None };
        };
        let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let within = text[start..].char_indices().nth(column.saturating_sub(1));
        let byte = within.map_or(text.len(), |(offset, _)| start + offset);
        Self { message: format!("Line {line}: {cause}{remedy}"), byte: Some(byte) }
    }
}

/// The line and the column that the cause of an expression's error begins with, and the rest of it.
fn split_place(cause: &str) -> Option<(usize, usize, &str)> {
    let (place, rest) = cause.strip_prefix("line ")?.split_once(" of the expression: ")?;
    let (line, column) = place.split_once(", column ")?;
    Some((line.parse().ok()?, column.parse().ok()?, rest))
}

/// What an empty editor shows of the kind of text that it takes.
fn example(keys: &[String]) -> &'static str {
    match keys[keys.len() - 1].as_str() {
        "on_birth" => "velocity.z += 2.0;",
        "on_step" if keys[0] == "flock" => "color = abs(normalize(velocity));",
        "rule" => "mean(other.velocity) - velocity",
        "on_step" => "if position.z > 3.0 { die(); }",
        "on_contact" => "color = vec3(1.0, 0.3, 0.1);",
        "expression" => "1.0 + sin(time)",
        _ => "-0.5 * position",
    }
}
