//! The line along the bottom: counts, step time and backend.
//!
//! The counts are asked for a few times a second and shown when they come, so no frame waits for the GPU.

use std::time::Duration;

use eframe::egui::{Align, Label, Layout, RichText, Ui};
use teem::{Backend, Pending, Simulation, Summary};

use super::{is_narrow, theme};
use crate::session::Timeline;

/// How often the figures change.
const PERIOD: Duration = Duration::from_millis(250);

/// The width that one system's name and count need, in points.
const LEAST_ROOM: f32 = 80.0;

#[derive(Default)]
pub struct Status {
    summary: Option<Summary>,
    pending: Option<Pending<Summary>>,
    /// When the figures were last asked for: on egui's clock, in frames, and in the timeline's revisions.
    asked: Option<(f64, u64, u64)>,
    frames_per_second: Option<f64>,
    step_time: Option<Duration>,
}

impl Status {
    /// What has gone wrong in the run so far.
    pub fn warnings(&self) -> &[String] {
        self.summary.as_ref().map_or(&[], |summary| &summary.warnings)
    }

    pub fn show(&mut self, ui: &mut Ui, timeline: &Timeline) {
        self.refresh(ui, timeline);
        let small = |text: String, color| Label::new(RichText::new(text).size(12.0).color(color)).truncate();
        ui.spacing_mut().interact_size.y = 16.0;
        let has_room = !is_narrow(ui);
        ui.horizontal(|ui| {
            ui.add_space(4.0);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 18.0;
                ui.add(small(backend(timeline.simulation()), theme::MUTED));
                let memory =
                    format!("Snapshots for seeking take {} MB.", timeline.snapshot_bytes() / 1_000_000);
                if let Some(step) = self.step_time {
                    let text = format!("{:.2} ms a step", step.as_secs_f64() * 1e3);
                    ui.add(small(text, theme::MUTED)).on_hover_text(memory);
                }
                if let Some(rate) = self.frames_per_second.filter(|_| timeline.is_playing) {
                    ui.add(small(format!("{rate:.*} fps", usize::from(rate < 10.0)), theme::MUTED));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    for system in self.summary.iter().flat_map(|summary| &summary.systems) {
                        if ui.available_width() < LEAST_ROOM && !has_room {
                            break;
                        }
                        ui.add(small(format!("{} {}", system.name, grouped(system.count)), theme::TEXT));
                        for (name, value) in system.measures.iter().filter(|_| has_room) {
                            let digits = if value.fract() == 0.0 { 0 } else { 2 };
                            let text = format!("{} {value:.digits$}", name.replace('_', " "));
                            ui.add(small(text, theme::MUTED));
                        }
                    }
                });
            });
        });
    }

    fn refresh(&mut self, ui: &Ui, timeline: &Timeline) {
        let (time, frame) = (ui.time(), ui.cumulative_frame_nr());
        let is_stale = self.asked.is_none_or(|(_, _, revision)| revision != timeline.revision());
        let is_due = self.asked.is_none_or(|(then, ..)| time - then >= PERIOD.as_secs_f64());
        if is_stale && is_due && self.pending.is_none() {
            self.frames_per_second =
                self.asked.map(|(then, first, _)| (frame - first) as f64 / (time - then));
            self.step_time = timeline.step_time();
            self.pending = Some(timeline.simulation().summary());
            self.asked = Some((time, frame, timeline.revision()));
        }
        if let Some(summary) = self.pending.as_mut().and_then(Pending::poll) {
            (self.summary, self.pending) = (summary.ok(), None);
        }
        if is_stale || self.pending.is_some() {
            ui.request_repaint_after(PERIOD);
        }
    }
}

fn backend(simulation: &Simulation) -> String {
    match (simulation.backend(), simulation.threads()) {
        // A browser does not name it.
        (Backend::Gpu, _) if simulation.device().is_empty() => "GPU".to_owned(),
        (Backend::Gpu, _) => format!("GPU · {}", simulation.device()),
        (_, 1) => format!("CPU · {}", simulation.device()),
        (_, threads) => format!("CPU · {} · {threads} threads", simulation.device()),
    }
}

/// Formats a count with commas between the thousands.
fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
