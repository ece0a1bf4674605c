//! The tools and the camera's buttons, which float over the picture.

use eframe::egui::{self, Area, Frame, Margin, Rect, Slider, Stroke, Ui, vec2};

use super::{Controls, Icon, theme};
use crate::action::Action;
use crate::tools::{Brush, Job, ToolKind};

/// In points.
const BUTTON_SIZE: f32 = 32.0;

impl Controls<'_> {
    /// `picture` is the part of the window that it floats over.
    pub fn palette(&mut self, ui: &Ui, picture: Rect) {
        let glass = Frame::NONE
            .fill(theme::GLASS)
            .stroke(Stroke::new(1.0, theme::RULE))
            .corner_radius(9)
            .inner_margin(4);
        let area = |name, left| {
            Area::new(egui::Id::unique(name)).fixed_pos(picture.min + vec2(left, 12.0)).constrain(false)
        };
        area("palette", 12.0).show(ui, |ui| {
            ui.shrink_clip_rect(picture);
            ui.set_max_width(BUTTON_SIZE + 10.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            glass.show(ui, |ui| self.tool_buttons(ui));
            ui.add_space(6.0);
            glass.show(ui, |ui| {
                let (is_locked, hides) = (self.viewport.is_locked, self.viewport.hides_obstacles);
                self.button(ui, Action::ResetCamera, Icon::Frame, BUTTON_SIZE, None);
                self.button(ui, Action::LockCamera, Icon::Lock, BUTTON_SIZE, Some(is_locked));
                self.button(ui, Action::HideObstacles, Icon::Hidden, BUTTON_SIZE, Some(hides));
            });
        });
        self.crowd_panel(ui, picture, glass);
        if matches!(self.tools.kind, ToolKind::Brush | ToolKind::Eraser) {
            area("brush", 62.0).show(ui, |ui| {
                ui.shrink_clip_rect(picture);
                glass
                    .inner_margin(Margin::symmetric(12, 4))
                    .show(ui, |ui| ui.horizontal(|ui| self.brush_size(ui)));
            });
        }
        if self.tools.kind == ToolKind::Lure && ui.input(|input| input.has_touch_screen()) {
            area("lure", 62.0).show(ui, |ui| glass.show(ui, |ui| ui.horizontal(|ui| self.lure_sense(ui))));
        }
    }

    fn lure_sense(&mut self, ui: &mut Ui) {
        ui.spacing_mut().button_padding = vec2(10.0, 7.0);
        for (is_reversed, label) in [(false, "Attract"), (true, "Repel")] {
            ui.selectable_value(&mut self.tools.lure.is_reversed, is_reversed, label);
        }
    }

    fn tool_buttons(&mut self, ui: &mut Ui) {
        for kind in ToolKind::offered(self.session.scene()) {
            let icon = match kind {
                ToolKind::Look => Icon::Orbit,
                ToolKind::Select => Icon::Arrow,
                ToolKind::Brush => Icon::Brush,
                ToolKind::Eraser => Icon::Eraser,
                ToolKind::Lure => Icon::Magnet,
                ToolKind::Crowd(Job::Goal) => Icon::Flag,
                ToolKind::Crowd(Job::Wall) => Icon::Bricks,
                ToolKind::Crowd(Job::Exit) => Icon::Door,
                ToolKind::Crowd(Job::Start) => Icon::People,
                ToolKind::Grab => Icon::Hand,
                ToolKind::Pin => Icon::Pin,
                ToolKind::Cut => Icon::Scissors,
            };
            self.button(ui, Action::Tool(kind), icon, BUTTON_SIZE, Some(self.tools.kind == kind));
        }
    }

    fn brush_size(&mut self, ui: &mut Ui) {
        ui.colored_label(theme::MUTED, "Size");
        ui.visuals_mut().widgets.inactive.bg_fill = theme::HOVER;
        let slider =
            Slider::new(&mut self.tools.brush.radius, Brush::RADII).logarithmic(true).show_value(false);
        ui.add(slider).accessible_name("Brush size");
    }
}
