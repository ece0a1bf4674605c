//! The editor of a list of colors: a bar with a stop for each, which is dragged past the others to reorder them.

use eframe::egui::accesskit::Role;
use eframe::egui::{self, Color32, CursorIcon, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};
use serde_json::Value;

use super::color;
use super::row::{BUTTON_SIZE, cell};
use crate::chrome::{Icon, icon_button, theme};
use crate::series::{color_of, hex};

/// The height of the bar, in points.
const HEIGHT: f32 = 28.0;

/// The radius of a stop, in points.
const STOP_RADIUS: f32 = 7.0;

/// Edits evenly spaced colors, which are blended, or else are shown as flat stripes. The selected stop has its
/// color's editor below the bar.
pub fn edit(ui: &mut Ui, name: &str, items: &[Value], is_blended: bool) -> Option<Value> {
    let before: Vec<Color32> = items.iter().filter_map(color_of).collect();
    let last = before.len().checked_sub(1)?;
    let id = egui::Id::unique(("selected stop", name));
    let mut selected = ui.data(|data| data.get_temp(id)).unwrap_or(0_usize).min(last);
    let mut colors = before.clone();

    let (rect, bar) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    bar.widget_info(|| WidgetInfo::labeled(Role::Canvas, ui.is_enabled(), name));
    let layout = Stops { rect, count: before.len(), is_blended };
    let pointer = bar.interact_pointer_pos().map(|at| at.x);
    let pressed = ui.input(|input| input.pointer.press_origin()).map(|at| at.x).or(pointer);
    if let Some(x) = pressed.filter(|_| bar.drag_started()) {
        selected = layout.nearest(x);
    }
    match pointer {
        Some(x) if bar.dragged() => {
            let moved = colors.remove(selected);
            selected = layout.nearest(x);
            colors.insert(selected, moved);
        }
        Some(x) if bar.clicked() && (layout.is_on_stop(x) || !is_blended) => selected = layout.nearest(x),
        Some(x) if bar.clicked() => {
            selected = (0..=last).take_while(|index| layout.x(*index) < x).count();
            colors.insert(selected, layout.color_at(&before, x));
        }
        _ => {}
    }
    let dragged_to = pointer.filter(|_| bar.dragged());
    Stops { count: colors.len(), ..layout }.paint(ui, &colors, selected, dragged_to);
    if let Some(at) = bar.hover_pos() {
        let can_grab = layout.is_on_stop(at.x) || !is_blended;
        ui.set_cursor_icon(if can_grab { CursorIcon::Grab } else { CursorIcon::Copy });
    }

    ui.horizontal(|ui| {
        if let Some(color) =
            cell(ui, 2, |ui| color::edit(ui, &format!("{name}[{selected}]"), colors[selected]))
        {
            colors[selected] = color;
        }
        ui.spacing_mut().item_spacing.x = 0.0;
        let can_shorten = colors.len() > 1;
        let shorten = ui.add_enabled_ui(can_shorten, |ui| {
            icon_button(ui, Icon::Minus, BUTTON_SIZE, None, &format!("Shorten {name}"))
        });
        if shorten.inner.on_hover_text("Remove this color").clicked() {
            colors.remove(selected);
        }
        let lengthen = icon_button(ui, Icon::Plus, BUTTON_SIZE, None, &format!("Lengthen {name}"));
        if lengthen.on_hover_text("Add a color after this one").clicked() {
            let next = colors.get(selected + 1).unwrap_or(&colors[selected]);
            colors.insert(selected + 1, colors[selected].lerp_to_gamma(*next, 0.5));
            selected += 1;
        }
    });
    ui.data_mut(|data| data.insert_temp(id, selected));
    (colors != before).then(|| colors.into_iter().map(hex).collect())
}

/// Where the stops lie on the bar.
#[derive(Clone, Copy)]
struct Stops {
    rect: Rect,
    count: usize,
    is_blended: bool,
}

impl Stops {
    fn x(self, index: usize) -> f32 {
        match self.is_blended && self.count > 1 {
            true => {
                egui::lerp(self.rect.x_range().shrink(HEIGHT / 2.0), index as f32 / (self.count - 1) as f32)
            }
            false => egui::lerp(self.rect.x_range(), (index as f32 + 0.5) / self.count as f32),
        }
    }

    fn nearest(self, x: f32) -> usize {
        let distance = |index: &usize| (self.x(*index) - x).abs();
        (0..self.count).min_by(|one, other| distance(one).total_cmp(&distance(other))).unwrap_or(0)
    }

    fn is_on_stop(self, x: f32) -> bool {
        (self.x(self.nearest(x)) - x).abs() <= STOP_RADIUS + 5.0
    }

    fn color_at(self, colors: &[Color32], x: f32) -> Color32 {
        let next =
            (0..self.count).find(|index| self.x(*index) > x).filter(|next| *next > 0 && self.is_blended);
        let Some(next) = next else { return colors[self.nearest(x)] };
        colors[next - 1]
            .lerp_to_gamma(colors[next], egui::remap(x, self.x(next - 1)..=self.x(next), 0.0..=1.0))
    }

    fn paint(self, ui: &Ui, colors: &[Color32], selected: usize, dragged_to: Option<f32>) {
        let (painter, rect) = (ui.painter(), self.rect);
        // A mesh cannot have round corners, so the two ends are drawn beneath it.
        let (left, right) = rect.split_left_right_at_fraction(0.5);
        painter.rect_filled(left, 5, colors[0]);
        painter.rect_filled(right, 5, colors[self.count - 1]);
        let inner = rect.shrink2(vec2(5.0, 0.0));
        let color_at = |at: egui::Vec2| self.color_at(colors, egui::lerp(inner.x_range(), at.x));
        painter.add(color::shaded(inner, [inner.width().max(1.0) as u32, 1], color_at));
        painter.rect_stroke(rect, 5, Stroke::new(1.0, theme::HOVER), StrokeKind::Inside);

        let radius = STOP_RADIUS.min(rect.width() / self.count as f32 / 3.2);
        for (index, color) in colors.iter().enumerate() {
            let is_selected = index == selected;
            let x = dragged_to.filter(|_| is_selected).map_or(self.x(index), |x| inner.x_range().clamp(x));
            let (center, radius) =
                (pos2(x, rect.center().y), if is_selected { radius } else { 0.7 * radius });
            let width = if is_selected { 2.2 } else { 1.3 };
            painter.circle_filled(center, radius + width + 1.2, Color32::from_black_alpha(110));
            painter.circle(center, radius, *color, Stroke::new(width, Color32::WHITE));
        }
    }
}
