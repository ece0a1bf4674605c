//! A table that can be folded away, under a header with its name and its buttons.

use eframe::egui::collapsing_header::CollapsingState;
use eframe::egui::{self, Align2, Color32, FontId, Frame, Margin, Rect, Sense, Stroke, Ui, vec2};
use teem::schema::key_path;

use super::button_name;
use super::form::Form;
use crate::chrome::{Icon, icon_button, theme};
use crate::drivers::removal;
use crate::session::{Keys, Mutes};

/// The header's height, in points.
const HEIGHT: f32 = 24.0;

/// The width of a button in the header, in points.
const BUTTON_SIZE: f32 = 21.0;

#[derive(Default)]
pub struct Card<'a> {
    /// The path of its table.
    pub keys: Keys,
    /// The table's variant, such as a collider's shape.
    pub variant: &'a str,
    pub starts_open: bool,
    /// Whether the table has a name of the user's choice, and so can be renamed, duplicated and deleted.
    pub is_entry: bool,
    pub is_selected: bool,
    pub is_newly_selected: bool,
}

impl Card<'_> {
    /// Shows the card, and returns whether a click opened it.
    pub fn show(&self, ui: &mut Ui, form: &mut Form, body: impl FnOnce(&mut Ui, &mut Form)) -> bool {
        let id = egui::Id::unique(("card", form.scene.name(), &self.keys));
        let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, self.starts_open);
        let edge = match (form.session.drafts.has_error_in(&self.keys), self.is_selected) {
            (true, _) => theme::ERROR.gamma_multiply(0.6),
            (_, true) => theme::ACCENT.gamma_multiply(0.6),
            _ => theme::CARD,
        };
        let frame = Frame::NONE.fill(theme::CARD).stroke(Stroke::new(1.0, edge)).corner_radius(6);
        let card = ui.push_id(&self.keys, |ui| {
            frame.inner_margin(Margin::symmetric(6, 2)).show(ui, |ui| {
                let is_clicked = ui.horizontal(|ui| self.header(ui, form, state.is_open())).inner;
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
        if form.state.renaming.as_ref() == Some(&self.keys) {
            ui.set_min_height(HEIGHT);
            form.name_field(ui, &self.keys, ui.available_width());
            return false;
        }
        ui.spacing_mut().item_spacing.x = 0.0;
        let mutes = form.session.timeline.mutes();
        let whole = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), HEIGHT));
        let is_marked = mutes.muted.contains(&self.keys) || mutes.soloed.contains(&self.keys);
        let has_buttons = self.is_entry && (is_open || is_marked || ui.rect_contains_pointer(whole));
        let can_mute = self.is_entry && Mutes::applies_to(&self.keys[0]);
        let buttons =
            if has_buttons { 2 + u8::from(self.can_duplicate()) + 2 * u8::from(can_mute) } else { 0 };
        let width = (whole.width() - f32::from(buttons) * BUTTON_SIZE).max(0.0);
        let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::click());
        let path = key_path(&self.keys);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &path));

        let color = match (can_mute && mutes.silences(&self.keys), response.hovered() || is_open) {
            (true, _) => theme::FAINT,
            (_, true) => Color32::WHITE,
            _ => theme::TEXT,
        };
        let painter = ui.painter_at(rect);
        let arrow = Rect::from_center_size(rect.left_center() + vec2(7.0, 0.0), vec2(14.0, 14.0));
        (if is_open { Icon::Unfolded } else { Icon::Folded }).paint(&painter, arrow, theme::MUTED);
        let write = |at, text: &str, size, color| {
            painter.text(at, Align2::LEFT_CENTER, text, FontId::proportional(size), color)
        };
        let name = write(arrow.right_center() + vec2(5.0, 0.0), &self.keys[self.keys.len() - 1], 14.0, color);
        write(name.right_center() + vec2(8.0, 1.0), self.variant, 12.0, theme::FAINT);

        if has_buttons {
            if can_mute {
                self.mute_buttons(ui, form);
            }
            self.edit_buttons(ui, form);
        }
        response.clicked()
    }

    /// A driver cannot be copied, since a key has at most one.
    fn can_duplicate(&self) -> bool {
        self.keys[0] != "drivers"
    }

    fn mute_buttons(&self, ui: &mut Ui, form: &mut Form) {
        let mut mutes = form.session.timeline.mutes().clone();
        let (solo, mute) = match self.keys[0].as_str() {
            "forces" => ("Solo: no other force acts", "Mute: this force does not act"),
            _ => ("Solo: no other system is drawn", "Mute: this system is not drawn"),
        };
        for (set, icon, verb, hint) in
            [(&mut mutes.soloed, Icon::Solo, "Solo", solo), (&mut mutes.muted, Icon::Hidden, "Mute", mute)]
        {
            let name = button_name(verb, &self.keys);
            let button = icon_button(ui, icon, BUTTON_SIZE, Some(set.contains(&self.keys)), &name);
            if button.on_hover_text(format!("{hint}. It is not saved.")).clicked() && !set.remove(&self.keys)
            {
                set.insert(self.keys.clone());
            }
        }
        if mutes != *form.session.timeline.mutes() {
            let muting = form.session.timeline.set_mutes(mutes);
            form.session.notices.report(muting);
        }
    }

    fn edit_buttons(&self, ui: &mut Ui, form: &mut Form) {
        let mut is_clicked = |icon, verb| {
            icon_button(ui, icon, BUTTON_SIZE, None, &button_name(verb, &self.keys))
                .on_hover_text(verb)
                .clicked()
        };
        if is_clicked(Icon::Rename, "Rename") {
            form.state.renaming = Some(self.keys.clone());
        }
        if self.can_duplicate() && is_clicked(Icon::Copy, "Duplicate") {
            form.duplicate(&self.keys);
        }
        if is_clicked(Icon::Trash, "Delete") {
            form.commands.extend(removal(form.scene, &self.keys));
        }
    }
}
