//! The buttons that play and pause, and the ruler that scrubs through time.

use eframe::egui::accesskit::Role;
use eframe::egui::emath::{remap, remap_clamp};
use eframe::egui::{
    Align, Align2, Color32, ComboBox, FontId, Layout, Rangef, Rect, RichText, Sense, Stroke, Ui, WidgetInfo,
    pos2, vec2,
};

use super::keyframe_marks::keyframe_marks;
use super::{Controls, Icon, is_narrow, theme};
use crate::action::Action;
use crate::session::{Session, Timeline};
use crate::viewport::round_to;

/// Simulated seconds for each real one, and their names.
pub const SPEEDS: [(f64, &str); 7] = [
    (0.0625, "1/16×"),
    (0.125, "1/8×"),
    (0.25, "1/4×"),
    (0.5, "1/2×"),
    (1.0, "1×"),
    (2.0, "2×"),
    (4.0, "4×"),
];

/// The bar's height, in points.
const HEIGHT: f32 = 40.0;

/// The least distance between two labels on the ruler, in points.
const TICK_ROOM: f32 = 56.0;

impl Controls<'_> {
    pub fn transport(&mut self, ui: &mut Ui) {
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), HEIGHT),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let Timeline { is_playing, is_looping, .. } = self.session.timeline;
                self.button(ui, Action::Restart, Icon::Restart, 26.0, None);
                let has_room = !is_narrow(ui);
                if has_room {
                    self.button(ui, Action::StepBack, Icon::StepBack, 26.0, None);
                }
                self.button(
                    ui,
                    Action::PlayPause,
                    if is_playing { Icon::Pause } else { Icon::Play },
                    32.0,
                    None,
                );
                if has_room {
                    self.button(ui, Action::StepForward, Icon::StepForward, 26.0, None);
                }
                ui.label(
                    RichText::new(format!("{:6.2} s", self.session.timeline.time())).monospace().size(13.0),
                );
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let is_muted = self.session.audio_output.is_muted();
                    if is_muted || self.session.audio_output.has_sounded() {
                        self.button(ui, Action::Mute, Icon::Muted, 26.0, Some(is_muted));
                    }
                    self.button(ui, Action::Loop, Icon::Loop, 26.0, Some(is_looping));
                    if has_room {
                        ui.add_space(4.0);
                        speed(ui, &mut self.session.timeline.speed);
                    }
                    let seeking = ruler(ui, self.session);
                    self.session.notices.report(seeking);
                });
            },
        );
    }
}

fn speed(ui: &mut Ui, speed: &mut f64) {
    let name = SPEEDS.iter().find(|(value, _)| value == speed).map_or("", |(_, name)| name);
    let list = ComboBox::from_id_salt("speed").selected_text(name).width(68.0).show_ui(ui, |ui| {
        for (value, name) in SPEEDS {
            ui.selectable_value(speed, value, name);
        }
    });
    list.response.accessible_name("Speed").on_hover_text("Speed");
}

fn ruler(ui: &mut Ui, session: &mut Session) -> teem::Result<()> {
    let timeline = &mut session.timeline;
    let (outer, _) = ui.allocate_exact_size(vec2(ui.available_width().max(40.0), HEIGHT), Sense::hover());
    let rect = outer.shrink2(vec2(16.0, 0.0));
    let response = ui.interact(rect, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo {
        value: Some(timeline.time()),
        ..WidgetInfo::labeled(Role::Slider, true, "Time")
    });

    // A run that goes on past its duration doubles the ruler.
    let durations = (timeline.reached() / timeline.duration() - 1e-6).ceil().max(1.0) as u64;
    let length = (timeline.duration() * durations.next_power_of_two() as f64) as f32;
    let mut seeking = Ok(());
    if let Some(pointer) = response.interact_pointer_pos() {
        timeline.is_playing = false;
        seeking = timeline.seek(remap_clamp(pointer.x, rect.x_range(), 0.0..=length).into());
    }

    let painter = ui.painter_at(outer);
    let x = |time: f64| remap(time as f32, 0.0..=length, rect.x_range());
    let y = rect.top() + 20.0;
    let bar = |time, color| {
        painter.rect_filled(Rect::from_x_y_ranges(rect.left()..=x(time), y - 2.0..=y + 2.0), 2, color)
    };
    bar(length.into(), theme::FIELD);
    bar(timeline.reached(), theme::ACCENT_FILL.gamma_multiply(0.7));
    bar(timeline.simulation().time(), theme::ACCENT);

    let spacing = round_number(f64::from(length * TICK_ROOM / rect.width()));
    for index in 0..=(f64::from(length) / spacing + 1e-3) as u32 {
        let time = round_to(f64::from(index) * spacing, spacing);
        painter.vline(x(time), Rangef::new(y + 4.0, y + 7.0), Stroke::new(1.0, theme::HOVER));
        painter.text(
            pos2(x(time), y + 7.0),
            Align2::CENTER_TOP,
            time,
            FontId::proportional(10.5),
            theme::FAINT,
        );
    }
    let mut edits: Vec<f32> = timeline.change_times().map(|time| x(time).round()).collect();
    edits.dedup();
    for edit in edits {
        painter.circle_filled(pos2(edit, y - 7.0), 1.5, theme::MUTED);
    }
    painter.circle_filled(
        pos2(x(timeline.time()), y),
        if response.hovered() { 7.0 } else { 5.5 },
        Color32::WHITE,
    );
    seeking.and(keyframe_marks(ui, session, rect.x_range(), y - 12.5, length))
}

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is no less than `least`.
fn round_number(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * decade)
        .find(|step| *step >= least)
        .unwrap_or(10.0 * decade)
}
