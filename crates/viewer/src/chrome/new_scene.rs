//! The choice of a template for a new scene.

use eframe::egui::accesskit::Role;
use eframe::egui::{
    self, Align2, Color32, FontId, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};

use super::{modal_card, theme};
use crate::files::{TEMPLATES, Template};

/// The size of a template's tile, in points.
const TILE: Vec2 = vec2(270.0, 62.0);

/// The space between tiles, in points.
const GAP: f32 = 10.0;

/// Shows the templates. Once the user has answered, returns the chosen one, or `Some(None)` if they decline.
pub fn choose_template(context: &egui::Context) -> Option<Option<Template>> {
    let modal = modal_card(context, "new scene").show(context, |ui| {
        let room = context.content_rect().size();
        let columns = if room.x > 2.0 * TILE.x + 90.0 { 2 } else { 1 };
        ui.set_width(columns as f32 * (TILE.x + GAP) - GAP);
        ui.heading("New scene");
        ui.weak("Start from one of these. The Add menu brings in the rest.");
        ui.add_space(GAP);
        let (mut chosen, height) = (None, (room.y - 160.0).max(TILE.y));
        ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            for row in TEMPLATES.chunks(columns) {
                ui.horizontal(|ui| {
                    for template in row {
                        chosen = tile(ui, template).then_some(*template).or(chosen);
                    }
                });
            }
        });
        chosen
    });
    modal.inner.map(Some).or_else(|| modal.should_close().then_some(None))
}

/// Shows one template, and returns whether it was clicked.
fn tile(ui: &mut Ui, template: &Template) -> bool {
    let (rect, response) = ui.allocate_exact_size(TILE, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, template.name));
    let is_lit = response.hovered() || response.has_focus();
    let (fill, edge) = if is_lit { (theme::HOVER, theme::ACCENT) } else { (theme::FIELD, theme::FIELD) };
    let painter = ui.painter();
    painter.rect(rect, 8, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
    let badge = Rect::from_center_size(rect.left_center() + vec2(TILE.y / 2.0, 0.0), Vec2::splat(42.0));
    painter.rect_filled(badge, 8, theme::PANEL);
    template.icon.paint(painter, badge.shrink(9.0), theme::ACCENT);
    let start = badge.right_center() + vec2(12.0, 0.0);
    painter.text(start, Align2::LEFT_BOTTOM, template.name, FontId::proportional(15.0), Color32::WHITE);
    let below = start + vec2(0.0, 3.0);
    painter.text(below, Align2::LEFT_TOP, template.summary, FontId::proportional(12.0), theme::MUTED);
    response.clicked()
}
