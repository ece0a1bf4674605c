//! The opening screen, the choice of who shoots, and the screens that end a game.

use eframe::egui::{Align2, Button, Color32, Grid, Label, Rect, RichText, ScrollArea, TextWrapMode, Ui};

use super::game_action::GameAction;
use super::hud::card;
use super::setup::LEVELS;
use super::{Mode, PoolGame, messages};
use crate::chrome::{is_narrow, theme};

const MODES: [(Mode, &str, &str); 4] = [
    (Mode::Practice, "Practice", "Clear the table in any order. Potting the cue ball loses."),
    (Mode::Free, "Free table", "Place any ball, retry a shot, save it as a scene."),
    (Mode::TwoPlayers, "Two players", "Hit the lowest ball first, and call your pocket. The 10 wins."),
    (Mode::Computer, "Play the computer", "The same rules, against this opponent:"),
];

const CONTROLS: [(&str, &str); 10] = [
    ("Aim", "Click or drag on the table, or Left and Right"),
    ("Aim finely", "Hold Shift"),
    ("Shoot", "Pull the power bar down and let go, or Up, Down and Enter"),
    ("Spin", "Click the white ball, or W, A, S, D"),
    ("Raise the cue", "E and Q"),
    ("Ball in hand", "Drag it"),
    ("Cameras", "1 to 4. Right-drag orbits, and scrolling zooms"),
    ("Time", "Space pauses, Z slows, R replays, U takes a shot back"),
    ("Help", "T hints, P previews, K marks collisions"),
    ("Mood", "B changes the room, Y starts a party, M mutes"),
];

const TOUCH_CONTROLS: [(&str, &str); 4] = [
    ("Aim", "Tap or drag on the table"),
    ("Shoot", "Pull the power bar down and let go"),
    ("Spin", "Tap the white ball"),
    ("Ball in hand", "Drag it"),
];

/// The opening screen's width, in points.
const WIDTH: f32 = 460.0;

impl PoolGame {
    pub(super) fn opening_screen(&mut self, ui: &Ui, rect: Rect) {
        card(ui, "opening", rect, Align2::LEFT_CENTER, |ui| {
            ui.set_width(WIDTH.min(rect.width() - 48.0).max(200.0));
            let height = (rect.height() - 50.0).max(40.0);
            ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
                ui.label(RichText::new("Ten-ball").size(34.0));
                ui.add_space(4.0);
                self.modes(ui);
                theme::heading(ui, "Controls");
                let grid = Grid::new("controls").min_row_height(15.0).spacing([16.0, 3.0]);
                let grid = if is_narrow(ui) {
                    grid.max_col_width((ui.available_width() - 100.0).max(60.0))
                } else {
                    grid
                };
                grid.show(ui, |ui| {
                    let controls: &[_] =
                        if crate::chrome::is_handheld(ui) { &TOUCH_CONTROLS } else { &CONTROLS };
                    for &(what, how) in controls {
                        ui.label(RichText::new(what).size(12.5));
                        ui.add(
                            Label::new(RichText::new(how).size(12.5).color(theme::ACCENT))
                                .wrap_mode(wrap_mode(ui)),
                        );
                        ui.end_row();
                    }
                });
                ui.add_space(6.0);
            });
        });
    }

    fn modes(&mut self, ui: &mut Ui) {
        let resume = self.mode.map(|_| (GameAction::Menu, "Continue", "Go back to the table."));
        for (game_action, label, about) in resume
            .into_iter()
            .chain(MODES.map(|(mode, label, about)| (GameAction::Begin(mode), label, about)))
        {
            ui.horizontal(|ui| {
                self.action_button(ui, label, game_action, true);
                ui.add(
                    Label::new(RichText::new(about).size(12.0).color(theme::MUTED)).wrap_mode(wrap_mode(ui)),
                );
            });
        }
        ui.horizontal(|ui| {
            ui.add_space(if is_narrow(ui) { 0.0 } else { 136.0 });
            for (level, (name, _)) in LEVELS.into_iter().enumerate() {
                ui.selectable_value(&mut self.settings.level, level, name);
            }
        });
        ui.checkbox(
            &mut self.settings.early_ten_wins,
            "In a match, a called 10 wins even while other balls are left",
        );
    }

    /// Asks who shoots, or says how the game ended.
    pub(super) fn questions(&mut self, ui: &Ui, rect: Rect) {
        let game = &self.gameplay.now.game;
        if let Some(ending) = game.ending.filter(|_| self.gameplay.watched().is_none()) {
            let (heading, reason) = messages::ending(&self.gameplay, ending);
            let answers = [
                ("Play again", GameAction::Reset),
                ("Watch it again", GameAction::Replay),
                ("Choose a game", GameAction::Menu),
            ];
            self.ask(ui, (rect, Align2::CENTER_CENTER), RichText::new(heading).size(34.0), &reason, &answers);
        } else if let Some(state) = game.as_match().filter(|_| self.gameplay.is_asking()) {
            let who = messages::player(&self.gameplay, state.shooter);
            let heading = RichText::new(format!("{who} may choose")).size(18.0);
            let answers =
                [("Take the shot", GameAction::Choose(true)), ("Hand it back", GameAction::Choose(false))];
            let above_prompt = rect.with_max_y(rect.bottom() - 44.0);
            self.ask(
                ui,
                (above_prompt, Align2::CENTER_BOTTOM),
                heading,
                "The balls stay where they are.",
                &answers,
            );
        }
    }

    fn ask(
        &mut self,
        ui: &Ui,
        (rect, edge): (Rect, Align2),
        heading: RichText,
        text: &str,
        answers: &[(&str, GameAction)],
    ) {
        card(ui, answers[0].0, rect, edge, |ui| {
            let in_a_row = if is_narrow(ui) { 2 } else { answers.len() };
            ui.set_width(136.0 * in_a_row as f32 - 6.0);
            ui.vertical_centered(|ui| {
                ui.label(heading);
                ui.label(text);
                ui.add_space(8.0);
                for row in answers.chunks(in_a_row) {
                    ui.horizontal(|ui| {
                        for (label, game_action) in row {
                            self.action_button(ui, label, *game_action, *game_action == answers[0].1);
                        }
                    });
                }
                ui.add_space(4.0);
            });
        });
    }

    fn action_button(&mut self, ui: &mut Ui, label: &str, game_action: GameAction, is_usual: bool) {
        let button = Button::new(RichText::new(label).color(Color32::WHITE));
        let button = if is_usual { button.fill(theme::ACCENT_FILL) } else { button };
        self.game_actions.extend(ui.add_sized([130.0, 30.0], button).clicked().then_some(game_action));
    }
}

fn wrap_mode(ui: &Ui) -> TextWrapMode {
    if is_narrow(ui) { TextWrapMode::Wrap } else { TextWrapMode::Extend }
}
