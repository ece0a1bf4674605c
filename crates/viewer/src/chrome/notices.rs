//! Messages over the top of the picture.

use eframe::egui::{self, Align2, Area, Color32, Frame, Margin, Rect, RichText, Sense, Stroke, Ui, vec2};
use teem::{Error, Result};

use super::theme;

/// How long an informational message stays, in seconds.
const INFO_TIME: f64 = 3.0;

/// How long an error stays, in seconds.
const ERROR_TIME: f64 = 12.0;

/// The most messages that are shown at once. Older ones are dropped.
const MAX_SHOWN: usize = 3;

#[derive(Default)]
pub struct Notices {
    transient: Vec<Notice>,
    /// The run's warnings that the user has clicked away.
    dismissed: Vec<String>,
}

struct Notice {
    text: String,
    color: Color32,
    /// How long it stays, in seconds.
    lifetime: f64,
    /// When it first appeared, on egui's clock.
    first_shown: Option<f64>,
}

impl Notices {
    pub fn info(&mut self, message: impl Into<String>) {
        self.add(message.into(), theme::ACCENT, INFO_TIME);
    }

    pub fn warn(&mut self, warning: String) {
        self.add(warning, theme::WARNING, ERROR_TIME);
    }

    /// Shows the error, if it is one.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error.to_string(), theme::ERROR, ERROR_TIME)).ok()
    }

    fn add(&mut self, text: String, color: Color32, lifetime: f64) {
        self.transient.retain(|notice| notice.text != text);
        self.transient.push(Notice { text, color, lifetime, first_shown: None });
        self.transient.drain(..self.transient.len().saturating_sub(MAX_SHOWN));
    }

    /// Shows the notices in `picture`, below what is wrong with the scene's file and the run's `warnings`.
    pub fn show(&mut self, ui: &Ui, picture: Rect, load_error: Option<&Error>, warnings: &[String]) {
        let warnings: Vec<_> = warnings.iter().filter(|warning| !self.dismissed.contains(warning)).collect();
        if load_error.is_none() && warnings.is_empty() && self.transient.is_empty() {
            return;
        }
        let area = Area::new(egui::Id::unique("notices")).pivot(Align2::RIGHT_TOP);
        area.fixed_pos(picture.right_top() + vec2(-12.0, 12.0)).show(ui, |ui| {
            ui.set_width((picture.width() - 80.0).clamp(100.0, 420.0));
            if let Some(load_error) = load_error {
                card(ui, theme::ERROR, |ui| describe_load_error(ui, load_error));
            }
            for warning in warnings {
                self.dismissed
                    .extend(card(ui, theme::WARNING, |ui| _ = ui.label(warning)).then(|| warning.clone()));
            }
            self.transient.retain_mut(|notice| {
                let left = *notice.first_shown.get_or_insert(ui.time()) + notice.lifetime - ui.time();
                ui.request_repaint_after_secs(left.max(0.0) as f32);
                !card(ui, notice.color, |ui| _ = ui.label(&notice.text)) && left > 0.0
            });
        });
    }
}

/// Shows one notice's card, and returns whether it was clicked.
fn card(ui: &mut Ui, color: Color32, content: impl FnOnce(&mut Ui)) -> bool {
    let frame =
        Frame::NONE.fill(theme::GLASS).stroke(Stroke::new(1.0, color.gamma_multiply(0.7))).corner_radius(8);
    let card = frame.inner_margin(Margin::symmetric(12, 9)).show(ui, |ui| {
        ui.take_available_width();
        content(ui);
    });
    card.response.interact(Sense::CLICK).clicked()
}

fn describe_load_error(ui: &mut Ui, load_error: &Error) {
    ui.colored_label(theme::ERROR, "The file has an error. It is read again as soon as you save it.");
    ui.label(load_error.to_string());
    if let Some(place) = load_error.place() {
        ui.label(
            RichText::new(format!("{} | {}", place.line, place.excerpt)).monospace().color(theme::MUTED),
        );
    }
}
