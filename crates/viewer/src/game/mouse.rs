//! The mouse over the table: it aims, moves balls in hand, and turns the camera.

use eframe::egui::{CursorIcon, PointerButton, Pos2, Response, Ui};
use glam::{DVec2, DVec3};
use teem_billiards::Ball;
use teem_ten_ball::{CUE_BALL, Call, Rules};

use super::camera::Angle;
use super::{PoolHall, aim};
use crate::viewport::{Lens, navigation};

/// Degrees of aim for each point that the mouse moves, and with Shift held.
const TURN_RATES: [f64; 2] = [0.06, 0.005];
/// The zoom for each point scrolled, as a logarithm.
const ZOOM_RATE: f32 = 0.003;

impl PoolHall {
    pub(super) fn follow_mouse(&mut self, ui: &Ui, response: &Response, lens: &Lens) {
        self.move_camera(ui, response, lens);
        let on_table =
            |at: Pos2| Some(lens.hit_plane(at, DVec3::Z * Ball::STANDARD.radius, DVec3::Z)?.truncate());
        if !response.dragged_by(PointerButton::Primary) {
            self.held = None;
        }
        if !self.play.is_aiming() {
            return;
        }
        if response.drag_started_by(PointerButton::Primary) {
            self.held = ui
                .input(|input| input.pointer.press_origin())
                .and_then(on_table)
                .and_then(|at| self.movable_at(at));
            if self.held.is_some() && self.play.now.game.rules == Rules::Free {
                self.play.remember();
            }
        }
        if self.held.or_else(|| self.movable_at(response.hover_pos().and_then(on_table)?)).is_some() {
            ui.set_cursor_icon(if self.held.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
        }

        let pointed = response.interact_pointer_pos().and_then(on_table);
        let (is_dragged, is_fine) =
            (response.dragged_by(PointerButton::Primary), ui.input(|input| input.modifiers.shift));
        // These cameras turn with the cue, so pointing would chase itself.
        let is_relative = is_fine || matches!(self.operator.angle, Angle::BehindCue | Angle::Following(_));
        match (self.held, pointed) {
            (Some(ball), Some(at)) => self.play.place(ball, at),
            (None, _) if is_dragged && is_relative => {
                self.play.now.strike.direction -=
                    f64::from(response.drag_delta().x) * TURN_RATES[usize::from(is_fine)];
            }
            (None, Some(at)) if response.clicked() && self.calls_pocket_at(at) => {}
            (None, Some(at)) if is_dragged || response.clicked() => {
                let strike = &mut self.play.now.strike;
                strike.direction = aim::toward(&self.play.now.game, at).unwrap_or(strike.direction);
            }
            _ => {}
        }
    }

    fn move_camera(&mut self, ui: &Ui, response: &Response, lens: &Lens) {
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y * ZOOM_RATE).exp());
        if response.dragged_by(PointerButton::Secondary) {
            self.operator.take_over(navigation::orbit(lens, response.drag_delta()));
        } else if response.dragged_by(PointerButton::Middle) {
            self.operator.take_over(navigation::pan(lens, response.drag_delta()));
        } else if let Some(fingers) = ui.multi_touch().filter(|_| self.operator.angle == Angle::Free) {
            let moved = Lens { camera: navigation::follow(lens, &fingers), rect: lens.rect };
            self.operator.take_over(navigation::zoom(&moved, zoom));
        } else if response.hovered() && zoom != 1.0 {
            match self.operator.angle {
                Angle::Overhead | Angle::Free => self.operator.take_over(navigation::zoom(lens, zoom)),
                _ => self.operator.distance = (self.operator.distance / f64::from(zoom)).clamp(0.3, 2.3),
            }
        }
    }

    /// The ball at a place on the table, if it may be picked up.
    fn movable_at(&self, at: DVec2) -> Option<usize> {
        let game = &self.play.now.game;
        let distance =
            |ball: &usize| game.layout[*ball].position().map_or(f64::INFINITY, |center| center.distance(at));
        let nearest = (CUE_BALL..game.layout.len()).filter(|ball| game.may_move(*ball));
        nearest
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .filter(|ball| distance(ball) < 1.6 * Ball::STANDARD.radius)
    }

    /// In a match, calls the pocket that is at a place, and returns whether there is one.
    fn calls_pocket_at(&mut self, at: DVec2) -> bool {
        let mut openings = self.play.equipment.table.openings.iter();
        let pocket = openings.find(|opening| opening.hole.center.distance(at) < opening.hole.radius + 0.02);
        let is_called = self.play.now.game.as_match().is_some_and(|state| !state.is_break);
        let (Some(opening), Call::Pot(ball, _), true) = (pocket, self.play.effective_call(), is_called)
        else {
            return false;
        };
        self.play.call = Some(Call::Pot(ball, opening.pocket));
        true
    }
}
