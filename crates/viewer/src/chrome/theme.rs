//! Colors and spacing: quiet and dark, so that the picture is the brightest thing in the window.

use eframe::egui::{self, Color32, FontId, Margin, Stroke, TextStyle, Theme, vec2};

pub const PANEL: Color32 = Color32::from_rgb(19, 22, 28);
pub const CARD: Color32 = Color32::from_rgb(27, 31, 39);
pub const FIELD: Color32 = Color32::from_rgb(39, 44, 55);
pub const HOVER: Color32 = Color32::from_rgb(52, 59, 73);
pub const RULE: Color32 = Color32::from_rgb(42, 47, 58);
/// The translucent background of panels that float over the picture.
pub const GLASS: Color32 = Color32::from_rgba_premultiplied(16, 19, 24, 220);

pub const TEXT: Color32 = Color32::from_rgb(226, 231, 240);
pub const MUTED: Color32 = Color32::from_rgb(158, 168, 184);
pub const FAINT: Color32 = Color32::from_rgb(124, 134, 151);

pub const ACCENT: Color32 = Color32::from_rgb(96, 186, 255);
pub const ACCENT_FILL: Color32 = Color32::from_rgb(32, 100, 168);
pub const WARNING: Color32 = Color32::from_rgb(255, 196, 92);
pub const KEYFRAME: Color32 = Color32::from_rgb(255, 184, 76);
pub const ERROR: Color32 = Color32::from_rgb(255, 112, 112);
/// The colors of the x, y and z axes.
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(255, 99, 104), Color32::from_rgb(126, 217, 110), Color32::from_rgb(92, 150, 255)];

pub fn apply(context: &egui::Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        for (text, size) in [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Heading, 18.0)] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.3;

        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(6.0, 3.0));
        (spacing.interact_size.y, spacing.indent, spacing.tooltip_width) = (22.0, 10.0, 320.0);
        (spacing.menu_margin, spacing.slider_rail_height) = (Margin::same(6), 4.0);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, CARD, PANEL);
        (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, HOVER), Some(FAINT));
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (ACCENT_FILL, Stroke::new(1.0, Color32::WHITE));
        (visuals.slider_trailing_fill, visuals.indent_has_left_vline) = (true, false);
        (visuals.menu_corner_radius, visuals.text_edit_bg_color) = (8.into(), Some(FIELD));

        let widgets = &mut visuals.widgets;
        let states = [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, FIELD, TEXT),
            (&mut widgets.hovered, HOVER, Color32::WHITE),
            (&mut widgets.active, ACCENT_FILL, Color32::WHITE),
            (&mut widgets.open, HOVER, Color32::WHITE),
        ];
        for (state, fill, text) in states {
            (state.bg_fill, state.weak_bg_fill, state.fg_stroke) = (fill, fill, Stroke::new(1.2, text));
            (state.bg_stroke, state.corner_radius, state.expansion) = (Stroke::NONE, 4.into(), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RULE);
    });
}

/// A small heading in capitals.
pub fn heading(ui: &mut egui::Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(egui::RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(1.2).color(MUTED));
    ui.add_space(2.0);
}
