//! The editor of a color: a swatch that opens a picker, and a field for its hexadecimal code.

use eframe::egui::accesskit::Role;
use eframe::egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use eframe::egui::{
    Color32, Mesh, Popup, PopupCloseBehavior, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::fields;
use crate::chrome::theme;
use crate::series::hex;

/// The width of the hexadecimal field, in points.
const HEX_WIDTH: f32 = 72.0;

/// The size of the picker's square of saturation and brightness, in points.
const SQUARE: Vec2 = vec2(220.0, 150.0);

/// Fills the width that is left, and returns the new color if the user has changed it.
pub fn edit(ui: &mut Ui, name: &str, color: Color32) -> Option<Color32> {
    let width = (ui.available_width() - HEX_WIDTH - ui.spacing().item_spacing.x).max(16.0);
    let (rect, swatch) = ui.allocate_exact_size(vec2(width, ui.spacing().interact_size.y), Sense::click());
    swatch.widget_info(|| WidgetInfo::labeled(Role::ColorWell, ui.is_enabled(), format!("Pick {name}")));
    let edge = if swatch.hovered() || swatch.has_focus() { Color32::WHITE } else { theme::HOVER };
    ui.painter().rect(rect.shrink2(vec2(0.0, 1.0)), 4, color, Stroke::new(1.0, edge), StrokeKind::Inside);
    let popup = Popup::menu(&swatch).gap(4.0).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let picked = popup.show(|ui| picker(ui, color)).and_then(|shown| shown.inner);
    let typed = fields::text(ui, name, &hex(color)).and_then(|text| parse(&text));
    picked.or(typed).filter(|new| *new != color)
}

/// Reads three or six hexadecimal digits, with or without a `#`.
fn parse(text: &str) -> Option<Color32> {
    let digits = text.trim().trim_start_matches('#');
    Color32::from_hex(&format!("#{digits}")).ok().filter(|_| [3, 6].contains(&digits.len()))
}

/// Hue, saturation and brightness of the sRGB channels, each from 0 to 1.
type Hsv = (f32, f32, f32);

fn from_hsv(hsv: Hsv) -> Color32 {
    let [red, green, blue] = rgb_from_hsv(hsv).map(|channel| (channel * 255.0).round() as u8);
    Color32::from_rgb(red, green, blue)
}

fn picker(ui: &mut Ui, color: Color32) -> Option<Color32> {
    // A gray has no hue and black no saturation, so the last that were picked are remembered.
    let id = ui.make_persistent_id("picked");
    let last = ui.data(|data| data.get_temp::<Hsv>(id)).filter(|last| from_hsv(*last) == color);
    let channels = [color.r(), color.g(), color.b()].map(|channel| f32::from(channel) / 255.0);
    let before = last.unwrap_or_else(|| hsv_from_rgb(channels));
    ui.spacing_mut().item_spacing.y = 8.0;

    let shade = |at: Vec2| (before.0, at.x, 1.0 - at.y);
    let square = field(ui, "Saturation and brightness", SQUARE, [12, 12], |at| from_hsv(shade(at)));
    let (hue, saturation, brightness) = pointed_at(&square).map_or(before, shade);
    marker(ui, square.rect.lerp_inside([saturation, 1.0 - brightness]), color);

    let pure = |hue: f32| from_hsv((hue, 1.0, 1.0));
    let strip = field(ui, "Hue", vec2(SQUARE.x, 14.0), [6, 1], |at| pure(at.x));
    let picked = (pointed_at(&strip).map_or(hue, |at| at.x), saturation, brightness);
    marker(ui, strip.rect.lerp_inside([picked.0, 0.5]), pure(picked.0));

    ui.data_mut(|data| data.insert_temp(id, picked));
    (picked != before).then(|| from_hsv(picked))
}

/// Shows a rectangle to pick from, as a grid of `cells`. `color_at` is given shares of its width and its height.
fn field(
    ui: &mut Ui,
    name: &str,
    size: Vec2,
    cells: [u32; 2],
    color_at: impl Fn(Vec2) -> Color32,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
    ui.painter().add(shaded(rect, cells, color_at));
    response
}

/// A rectangle whose color is blended between the corners of a grid of `cells`.
pub fn shaded(rect: Rect, [columns, rows]: [u32; 2], color_at: impl Fn(Vec2) -> Color32) -> Mesh {
    let mut mesh = Mesh::default();
    for row in 0..=rows {
        for column in 0..=columns {
            let at = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            mesh.colored_vertex(rect.lerp_inside(at), color_at(at));
            if row > 0 && column > 0 {
                let (own, above) = (row * (columns + 1) + column, (row - 1) * (columns + 1) + column);
                mesh.add_triangle(above - 1, above, own);
                mesh.add_triangle(above - 1, own, own - 1);
            }
        }
    }
    mesh
}

/// Where a widget is being pressed, in shares of its size.
fn pointed_at(response: &Response) -> Option<Vec2> {
    let at = response.interact_pointer_pos()?;
    Some(((at - response.rect.min) / response.rect.size()).clamp(Vec2::ZERO, Vec2::splat(1.0)))
}

fn marker(ui: &Ui, center: Pos2, color: Color32) {
    ui.painter().circle(center, 6.0, color, Stroke::new(2.0, Color32::WHITE));
    ui.painter().circle_stroke(center, 8.0, Stroke::new(1.0, Color32::from_black_alpha(110)));
}
