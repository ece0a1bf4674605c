//! The list of controls.

use eframe::egui::{self, Align, Layout, RichText, ScrollArea, Ui};
use teem::Scene;

use super::{has_touch, is_handheld, is_narrow, modal_card, theme};
use crate::action::{Action, GROUPS};
use crate::tools::ToolKind;

const MOUSE: [(&str, &str); 4] = [
    ("Use the tool", "Drag"),
    ("Orbit", "Right-drag or Alt-drag"),
    ("Pan", "Middle-drag or Shift-drag"),
    ("Zoom", "Scroll or pinch"),
];

const TOUCH: [(&str, &str); 4] =
    [("Use the tool", "One finger"), ("Orbit", "Two fingers"), ("Pan", "Three fingers"), ("Zoom", "Pinch")];

/// Shows the help, and returns whether it stays open.
pub fn help(context: &egui::Context, scene: &Scene) -> bool {
    let tools = ToolKind::offered(scene);
    let keys = |ui: &mut Ui, (heading, actions): (&str, &[Action])| {
        let offered = actions.iter().filter(|action| {
            action.is_offered()
                && action.shortcut().is_some()
                && !matches!(action, Action::Tool(kind) if !tools.contains(kind))
        });
        group(
            ui,
            heading,
            offered.map(|action| (action.label().trim_end_matches('…'), action.shortcut_text(context))),
        );
    };
    let modal = modal_card(context, "help").show(context, |ui| {
        let room = context.content_rect().size();
        let height = (room.y - 120.0).max(40.0);
        ui.set_width((room.x - 80.0).clamp(100.0, 600.0));
        ui.heading("Controls");
        let least = if is_handheld(ui) { 0.0 } else { height };
        ScrollArea::vertical().min_scrolled_height(least).max_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 40.0;
            if is_handheld(ui) {
                return gestures(ui);
            }
            if is_narrow(ui) {
                gestures(ui);
                return GROUPS.into_iter().for_each(|group| keys(ui, group));
            }
            ui.columns_const(|[left, right]| {
                gestures(left);
                let [time, tools, view, file] = GROUPS;
                [tools, view].into_iter().for_each(|group| keys(left, group));
                [time, file].into_iter().for_each(|group| keys(right, group));
            });
        });
    });
    !modal.should_close()
}

fn gestures(ui: &mut Ui) {
    let touch = has_touch(ui).then_some(("Touch", TOUCH));
    for (heading, rows) in touch.into_iter().chain((!is_handheld(ui)).then_some(("Mouse", MOUSE))) {
        group(ui, heading, rows.into_iter().map(|(what, how)| (what, how.to_owned())));
    }
}

fn group<'a>(ui: &mut Ui, heading: &str, rows: impl Iterator<Item = (&'a str, String)>) {
    ui.add_space(4.0);
    theme::heading(ui, heading);
    ui.spacing_mut().interact_size.y = 18.0;
    for (what, how) in rows {
        ui.horizontal(|ui| {
            ui.label(what);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(RichText::new(how).color(theme::ACCENT))
            });
        });
    }
}
