//! Messages over the top of the picture.

use eframe::egui::{self, Align2, Area, Color32, Frame, Margin, Rect, RichText, Sense, Stroke, Ui, vec2};
use teem::{Error, Result};

use super::theme;

/// s: how long news stays.
const NEWS_TIME: f64 = 3.0;

/// s: how long an error stays.
const ERROR_TIME: f64 = 12.0;

/// Older ones make way.
const MOST_SHOWN: usize = 3;

#[derive(Default)]
pub struct Notices {
    passing: Vec<Notice>,
    /// The run's warnings that the user has clicked away.
    dismissed: Vec<String>,
}

struct Notice {
    text: String,
    color: Color32,
    /// s
    lifetime: f64,
    /// On egui's clock.
    first_shown: Option<f64>,
}

impl Notices {
    pub fn tell(&mut self, news: impl Into<String>) {
        self.add(news.into(), theme::ACCENT, NEWS_TIME);
    }

    #[cfg(target_family = "wasm")]
    pub fn warn(&mut self, warning: String) {
        self.add(warning, theme::WARNING, ERROR_TIME);
    }

    /// Shows the error, if it is one.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error.to_string(), theme::ERROR, ERROR_TIME)).ok()
    }

    fn add(&mut self, text: String, color: Color32, lifetime: f64) {
        self.passing.retain(|notice| notice.text != text);
        self.passing.push(Notice { text, color, lifetime, first_shown: None });
        self.passing.drain(..self.passing.len().saturating_sub(MOST_SHOWN));
    }

    /// Shows them in `picture`, below what is wrong with the scene's file and the run's `warnings`.
    pub fn show(&mut self, ui: &Ui, picture: Rect, fault: Option<&Error>, warnings: &[String]) {
        let warnings: Vec<_> = warnings.iter().filter(|warning| !self.dismissed.contains(warning)).collect();
        if fault.is_none() && warnings.is_empty() && self.passing.is_empty() {
            return;
        }
        let area = Area::new(egui::Id::unique("notices")).pivot(Align2::RIGHT_TOP);
        area.fixed_pos(picture.right_top() + vec2(-12.0, 12.0)).show(ui, |ui| {
            ui.set_width((picture.width() - 80.0).clamp(100.0, 420.0));
            if let Some(fault) = fault {
                card(ui, theme::ERROR, |ui| describe_fault(ui, fault));
            }
            for warning in warnings {
                self.dismissed
                    .extend(card(ui, theme::WARNING, |ui| _ = ui.label(warning)).then(|| warning.clone()));
            }
            self.passing.retain_mut(|notice| {
                let left = *notice.first_shown.get_or_insert(ui.time()) + notice.lifetime - ui.time();
                ui.request_repaint_after_secs(left.max(0.0) as f32);
                !card(ui, notice.color, |ui| _ = ui.label(&notice.text)) && left > 0.0
            });
        });
    }
}

/// Returns whether it was clicked.
fn card(ui: &mut Ui, color: Color32, content: impl FnOnce(&mut Ui)) -> bool {
    let frame =
        Frame::NONE.fill(theme::GLASS).stroke(Stroke::new(1.0, color.gamma_multiply(0.7))).corner_radius(8);
    let card = frame.inner_margin(Margin::symmetric(12, 9)).show(ui, |ui| {
        ui.take_available_width();
        content(ui);
    });
    card.response.interact(Sense::CLICK).clicked()
}

fn describe_fault(ui: &mut Ui, fault: &Error) {
    ui.colored_label(theme::ERROR, "The file has an error. It is read again as soon as you save it.");
    ui.label(fault.to_string());
    if let Some(place) = fault.place() {
        ui.label(
            RichText::new(format!("{} | {}", place.line, place.excerpt)).monospace().color(theme::MUTED),
        );
    }
}
