//! The bar along the top.

use std::sync::LazyLock;

use eframe::egui::accesskit::Role;
use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Button, FontId, Label, Layout, MenuBar, Popup, Pos2, RichText, ScrollArea, Stroke, TextFormat,
    TextWrapMode, Ui, WidgetInfo, vec2,
};
use teem::assets::built_in_models;
use teem::build::Particles;
use teem::{Backend, Scene, gallery};

use super::{Controls, Icon, icon_button, is_narrow, labeled_button, theme};
use crate::action::Action;
use crate::game::game_in;
use crate::inspector::add_menu;
use crate::tools::ToolKind;

/// The side of an icon button, in points.
const BUTTON_SIZE: f32 = 26.0;

/// A toggle's check mark lies this many points from the menu's right edge, clear of its shortcut.
const TICK_INSET: f32 = 44.0;

/// Each gallery scene's name and description.
static GALLERY: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    let description = |name| Some(Scene::parse(gallery::source(name)?).ok()?.description()?.to_owned());
    gallery::names().map(|name| (name, description(name).unwrap_or_default())).collect()
});

impl Controls<'_> {
    pub fn menu_bar(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = BUTTON_SIZE;
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = if is_narrow(ui) { 7.0 } else { 9.0 };
            ui.spacing_mut().item_spacing.x = 2.0;
            self.menus(ui);
            ui.add_space(10.0);
            // Else they are in the File menu alone.
            if self.is_editing() && ui.available_width() > 4.0 * (BUTTON_SIZE + 2.0) {
                self.history(ui);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.corner_buttons(ui);
                if !is_narrow(ui) {
                    self.title(ui);
                }
            });
        });
    }

    /// Whether the editing controls are shown. A game of pool hides them.
    fn is_editing(&self) -> bool {
        game_in(self.session.scene()).is_none()
    }

    fn history(&mut self, ui: &mut Ui) {
        let (can_undo, can_redo) = (self.session.document.can_undo(), self.session.document.can_redo());
        ui.add_enabled_ui(can_undo, |ui| self.button(ui, Action::Undo, Icon::Undo, BUTTON_SIZE, None));
        ui.add_enabled_ui(can_redo, |ui| self.button(ui, Action::Redo, Icon::Redo, BUTTON_SIZE, None));
    }

    fn menus(&mut self, ui: &mut Ui) {
        use Action::*;
        ui.menu_button("File", |ui| {
            let history: &[Action] = if is_narrow(ui) && self.is_editing() { &[Undo, Redo] } else { &[] };
            self.items(ui, &[&[New, Open, Save, SaveAs, CopyLink], history, &[Screenshot, Record], &[Quit]])
        });
        if !has_room_for_buttons(ui) {
            ui.menu_button("Gallery", |ui| self.gallery(ui));
        }
        if !self.is_editing() {
            return;
        }
        ui.menu_button("Add", |ui| {
            ui.set_min_width(130.0);
            if add_menu(ui, self.session, self.viewport.projection()) {
                self.actions.push(Tool(ToolKind::Select));
                let is_force = self.session.selection.as_ref().is_some_and(|keys| keys[0] == "forces");
                self.actions.extend((is_force && !self.viewport.guides.forces).then_some(MarkForces));
            }
        });
        if self.session.scene().handles::<Particles>().next().is_some() {
            ui.menu_button("Mesh", |ui| {
                let models: Vec<_> = built_in_models().map(TargetModel).collect();
                self.items(ui, &[&[ClearTarget], &models, &[TargetFile]]);
            });
        }
        let is_on_gpu = self.session.timeline.simulation().backend() == Backend::Gpu;
        let other_backend = if is_on_gpu { Backend::Cpu } else { Backend::Gpu };
        ui.menu_button("View", |ui| {
            self.items(
                ui,
                &[
                    &[ResetCamera, LockCamera, KeepCamera],
                    &[HideObstacles, MarkForces, ShowField, Inspector],
                    &[RunOn(other_backend)],
                    &[Help],
                ],
            );
        });
    }

    fn items(&mut self, ui: &mut Ui, groups: &[&[Action]]) {
        ui.set_min_width(220.0);
        ui.spacing_mut().button_padding.x = 8.0;
        let groups = groups.iter().filter(|group| group.iter().any(|action| action.is_offered()));
        for (index, group) in groups.enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &action in group.iter().filter(|action| action.is_offered()) {
                let is_stop = action == Action::Record && self.recording.is_some();
                let label = if is_stop { "Stop recording" } else { action.label() };
                let button = Button::new(label).shortcut_text(action.shortcut_text(ui));
                let item = ui.add(button).accessible_name(label);
                if let Some(is_on) = self.is_on(action) {
                    item.widget_info(|| WidgetInfo::selected(Role::MenuItemCheckBox, true, is_on, label));
                    if is_on {
                        tick(ui, item.rect.right_center() - vec2(TICK_INSET, 0.0));
                    }
                }
                self.actions.extend(item.clicked().then_some(action));
            }
        }
    }

    /// Whether a toggle is on, or `None` if the action is no toggle.
    fn is_on(&self, action: Action) -> Option<bool> {
        match action {
            Action::LockCamera => Some(self.viewport.is_locked),
            Action::HideObstacles => Some(self.viewport.hides_obstacles),
            Action::MarkForces => Some(self.viewport.guides.forces),
            Action::ShowField => Some(self.viewport.guides.field),
            Action::Inspector => Some(self.shows_inspector),
            _ => None,
        }
    }

    fn gallery(&mut self, ui: &mut Ui) {
        if Action::Home.is_offered() {
            self.items(ui, &[&[Action::Home]]);
            ui.separator();
        }
        if is_narrow(ui) {
            ui.set_max_width(280.0);
            ui.style_mut().wrap_mode = Some(TextWrapMode::Wrap);
        }
        ui.spacing_mut().button_padding = vec2(10.0, 6.0);
        ScrollArea::vertical().show(ui, |ui| {
            for (name, description) in GALLERY.iter() {
                let is_open = self.session.scene().name() == *name;
                let mut text = LayoutJob::default();
                let color = if is_open { theme::ACCENT } else { theme::TEXT };
                text.append(&format!("{name}\n"), 0.0, TextFormat::simple(FontId::proportional(15.0), color));
                text.append(description, 0.0, TextFormat::simple(FontId::proportional(12.0), theme::MUTED));
                if ui.button(text).accessible_name(*name).clicked() {
                    self.actions.push(Action::Gallery(name));
                }
            }
        });
    }

    /// Lays out the buttons in the right corner, from right to left.
    fn corner_buttons(&mut self, ui: &mut Ui) {
        if self.is_editing() {
            self.button(ui, Action::Inspector, Icon::Sliders, BUTTON_SIZE, Some(self.shows_inspector));
        }
        // The menus have the rest too.
        if is_narrow(ui) {
            return self.share_button(ui);
        }
        self.button(ui, Action::Help, Icon::Help, BUTTON_SIZE, None);
        ui.add_space(8.0);
        self.share_button(ui);
        if has_room_for_buttons(ui) {
            ui.add_space(4.0);
            Popup::menu(&labeled_button(ui, Icon::Tiles, "Gallery", false)).show(|ui| self.gallery(ui));
        }
        ui.add_space(8.0);
        self.button(ui, Action::Screenshot, Icon::Photo, BUTTON_SIZE, None);
        if !Action::Record.is_offered() {
            return;
        }
        let icon = if self.recording.is_some() { Icon::Stop } else { Icon::Record };
        self.button(ui, Action::Record, icon, BUTTON_SIZE, Some(self.recording.is_some()));
        if let Some(seconds) = self.recording {
            ui.add_space(6.0);
            ui.colored_label(theme::ERROR, format!("Recording {seconds:.1} s"));
        }
    }

    fn share_button(&mut self, ui: &mut Ui) {
        use Action::*;
        let button = match has_room_for_buttons(ui) {
            true => labeled_button(ui, Icon::Share, "Share", true),
            false => icon_button(ui, Icon::Share, BUTTON_SIZE, None, "Share"),
        };
        let file = if SaveAs.is_offered() { SaveAs } else { Save };
        Popup::menu(&button).show(|ui| self.items(ui, &[&[CopyLink, CopyText, file], &[Screenshot, Record]]));
    }

    fn title(&self, ui: &mut Ui) {
        let document = &self.session.document;
        ui.add_space(12.0);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add_space(16.0);
            ui.spacing_mut().item_spacing.x = 10.0;
            ui.add(Label::new(RichText::new(document.name()).size(15.0)).truncate());
            if document.is_unsaved() {
                ui.label(RichText::new("edited").size(12.0).color(theme::WARNING));
            }
            ui.add(
                Label::new(RichText::new(document.scene().description().unwrap_or_default()).weak())
                    .truncate(),
            );
        });
    }
}

/// Whether the bar is wide enough for *Gallery* and *Share* as buttons with labels.
fn has_room_for_buttons(ui: &Ui) -> bool {
    ui.content_rect().width() >= 680.0
}

fn tick(ui: &Ui, center: Pos2) {
    let corners = [vec2(-4.5, 0.0), vec2(-1.5, 3.5), vec2(4.5, -4.0)].map(|offset| center + offset);
    ui.painter().line(corners.into(), Stroke::new(1.8, theme::ACCENT));
}
