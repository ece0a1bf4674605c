//! The panel that shows and edits every key of the scene.
//!
//! It is generated from the schema, so a new parameter appears here by itself. Each force, collider and
//! system is a card; `form` lays a table out as rows, and `fields` has the editor for each kind of value.

mod add;
mod fields;
mod form;
mod templates;

use eframe::egui::collapsing_header::CollapsingState;
use eframe::egui::{self, Align2, FontId, Frame, Margin, Rect, ScrollArea, Sense, Stroke, Ui, vec2};
use serde_json::Value;
use teem::schema::key_path;
pub use teem::schema::to_toml;
use teem::schema::{Kind, Param};
use teem::{Command, Scene};

use crate::chrome::{Icon, icon_button, theme};
use crate::session::{Keys, Session};
use crate::viewport::Projection;
pub use add::add_menu;
use form::Form;
use templates::Placement;
pub use templates::{free_name, numbered};

#[derive(Default)]
pub struct Inspector {
    draft: Option<(String, Value)>,
    unfinished: Option<(Keys, Value)>,
    /// The selection when it was last shown. A new one is opened and scrolled to.
    selection: Option<Keys>,
}

/// The heading of a table that can be folded away.
#[derive(Default)]
struct Card<'a> {
    /// Its table's dotted path.
    path: String,
    name: &'a str,
    /// The table's variant, such as a collider's shape.
    variant: &'a str,
    starts_open: bool,
    can_delete: bool,
    is_selected: bool,
    is_newly_selected: bool,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, projection: &Projection) {
        let (scene, placement) = (session.scene().clone(), Placement::in_view(projection));
        let is_new_selection = self.selection != session.selection;
        let mut form = Form {
            scene: &scene,
            placement: &placement,
            draft: &mut self.draft,
            unfinished: &mut self.unfinished,
            commands: Vec::new(),
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::NONE.inner_margin(Margin::symmetric(10, 2)).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
                named_tables(ui, &mut form, &mut session.selection, is_new_selection);
                settings(ui, &mut form);
                ui.add_space(8.0);
            });
        });
        let mut commands = form.commands;
        if !ui.input(|input| input.pointer.any_down()) {
            commands.extend(self.draft.take().map(|(path, value)| Command::set(path, to_toml(&value))));
        }
        if !commands.is_empty() {
            session.edit(commands);
        }
        self.selection.clone_from(&session.selection);
    }
}

/// The scene's sections of named entries, with what moves before what is only seen. Each is its key, its parameter,
/// and the parameter of its entries.
fn sections() -> Vec<(&'static str, &'static Param, &'static Param)> {
    let keys = Param::scene().keys(&Value::Null).into_iter().flatten();
    let named = keys.filter_map(|(key, param)| match &param.kind {
        Kind::Named(entry) => Some((key.as_str(), param, &**entry)),
        _ => None,
    });
    let mut sections: Vec<_> = named.collect();
    sections.sort_by_key(|(key, param, _)| (!param.structural, !["forces", "colliders"].contains(key)));
    sections
}

fn named_tables(ui: &mut Ui, form: &mut Form, selection: &mut Option<Keys>, is_new_selection: bool) {
    let values = form.scene.values();
    for (section, named, entry) in sections() {
        let Some(tables) = values[section].as_object().filter(|tables| !tables.is_empty()) else { continue };
        theme::heading(ui, section);
        for (name, table) in tables {
            let keys = vec![section.to_owned(), name.clone()];
            let is_selected = selection.as_ref() == Some(&keys);
            let card = Card {
                path: key_path(&keys),
                name,
                variant: variant(entry, table),
                starts_open: named.structural && tables.len() == 1,
                can_delete: true,
                is_selected,
                is_newly_selected: is_selected && is_new_selection,
            };
            if card.show(ui, form, |ui, form| form.table(ui, &keys, entry, table, |_, _| true)) {
                *selection = Some(keys);
            }
        }
    }
}

/// Shows the scene's own tables, such as the camera, and then its plain keys.
fn settings(ui: &mut Ui, form: &mut Form) {
    let (root, values) = (Param::scene(), form.scene.values());
    theme::heading(ui, "scene");
    for (name, param) in root.keys(values).into_iter().flatten().filter(|(_, param)| form::is_table(param)) {
        let table = &values[name];
        let card = Card { path: name.clone(), name, variant: variant(param, table), ..Card::default() };
        card.show(ui, form, |ui, form| form.table(ui, std::slice::from_ref(name), param, table, |_, _| true));
    }
    let is_plain = |key: &str, param: &Param| {
        key != "version" && !form::is_table(param) && !matches!(param.kind, Kind::Named(_))
    };
    let card = Card { path: "general".to_owned(), name: "general", ..Card::default() };
    card.show(ui, form, |ui, form| form.table(ui, &[], root, values, is_plain));
}

fn variant<'a>(param: &Param, table: &'a Value) -> &'a str {
    match &param.kind {
        Kind::Variants { tag, .. } => table[tag].as_str().unwrap_or_default(),
        _ => "",
    }
}

impl Card<'_> {
    /// Shows the card, and returns whether a click opened it.
    fn show(&self, ui: &mut Ui, form: &mut Form, body: impl FnOnce(&mut Ui, &mut Form)) -> bool {
        let id = egui::Id::unique(("card", form.scene.name(), &self.path));
        let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, self.starts_open);
        let edge = if self.is_selected { theme::ACCENT.gamma_multiply(0.6) } else { theme::CARD };
        let frame = Frame::NONE.fill(theme::CARD).stroke(Stroke::new(1.0, edge)).corner_radius(6);
        let card = ui.push_id(&self.path, |ui| {
            frame.inner_margin(Margin::symmetric(6, 2)).show(ui, |ui| {
                let is_clicked = self.header(ui, form, state.is_open());
                if is_clicked || self.is_newly_selected {
                    state.set_open(self.is_newly_selected || !state.is_open());
                }
                state.store(ui.ctx());
                if state.is_open() {
                    body(ui, form);
                    ui.add_space(4.0);
                }
                is_clicked && state.is_open()
            })
        });
        if self.is_newly_selected {
            card.response.scroll_to_me(None);
        }
        card.inner.inner
    }

    /// Shows the header, and returns whether it was clicked.
    fn header(&self, ui: &mut Ui, form: &mut Form, is_open: bool) -> bool {
        const HEIGHT: f32 = 24.0;
        let header = ui.horizontal(|ui| {
            let width = ui.available_width() - HEIGHT - ui.spacing().item_spacing.x;
            let (rect, response) = ui.allocate_exact_size(vec2(width.max(0.0), HEIGHT), Sense::click());
            response
                .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &self.path));
            let color = if response.hovered() || is_open { egui::Color32::WHITE } else { theme::TEXT };
            let painter = ui.painter_at(rect);
            let arrow = Rect::from_center_size(rect.left_center() + vec2(7.0, 0.0), vec2(14.0, 14.0));
            (if is_open { Icon::Unfolded } else { Icon::Folded }).paint(&painter, arrow, theme::MUTED);
            let write = |at, text, size, color| {
                painter.text(at, Align2::LEFT_CENTER, text, FontId::proportional(size), color)
            };
            let name = write(arrow.right_center() + vec2(5.0, 0.0), self.name, 14.0, color);
            write(name.right_center() + vec2(8.0, 1.0), self.variant, 12.0, theme::FAINT);

            let is_pointed_at = ui.rect_contains_pointer(rect.with_max_x(rect.right() + 2.0 * HEIGHT));
            if !self.can_delete || !(is_open || is_pointed_at) {
                ui.allocate_space(vec2(HEIGHT, HEIGHT));
            } else if icon_button(ui, Icon::Trash, HEIGHT, None, &format!("Delete {}", self.path))
                .on_hover_text("Delete")
                .clicked()
            {
                form.commands.push(Command::remove(&self.path));
            }
            response.clicked()
        });
        header.inner
    }
}

/// Whether a driver sets the key at this dotted path.
pub fn is_driven(scene: &Scene, path: &str) -> bool {
    scene.values()["drivers"].as_object().into_iter().flatten().any(|(_, driver)| driver["path"] == path)
}

/// Capitalizes a key or a word from the schema, and turns its separators into spaces.
fn title(word: &str) -> String {
    let mut letters = word.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect::<String>()
        .replace(['_', '-'], " ")
}
