//! The game of pool, which takes the window over when a scene's table has `game = true`.
//!
//! The scene gives the equipment, and its timeline gives the clock, so pausing, slow motion and recording
//! work as they do for any scene. Playing does not edit the scene: `play` keeps the balls, and they stand in
//! for the scene's own in the picture. `teem-ten-ball` has the rules.

mod aim;
mod camera;
mod dials;
mod hud;
mod marks;
mod mouse;
mod order;
mod play;
mod screens;
mod setup;
mod sounds;
mod words;

use eframe::egui::accesskit::Role;
use eframe::egui::{self, Sense, Ui, WidgetInfo};
use teem::internal::core::tabletop::Decor;
use teem::{Result, Scene};
use teem_billiards::Strike;
use teem_ten_ball::Game;

use crate::action::Action;
use crate::session::Session;
use crate::viewport::{Lens, Viewport};
use camera::Operator;
use marks::{Aids, Marks};
use order::Order;
use play::Play;
pub use setup::game_in;
use setup::{Settings, Setup};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Practice,
    Free,
    TwoPlayers,
    Computer,
}

/// A table, the game on it, and how that is shown.
pub struct PoolHall {
    setup: Setup,
    settings: Settings,
    /// None until one is picked.
    mode: Option<Mode>,
    play: Play,
    shows_menu: bool,
    decor: Decor,
    aids: Aids,
    operator: Operator,
    /// The ball that the mouse is dragging.
    held: Option<usize>,
    /// s: the timeline's time in the last frame.
    clock: f64,
    /// What has been asked for in this frame, of the game and of the window.
    orders: Vec<Order>,
    for_window: Vec<Action>,
}

impl PoolHall {
    /// Opens, keeps or closes the hall in `kept`, as the session's scene has it.
    pub(crate) fn follow_scene(
        kept: &mut Option<Self>,
        session: &mut Session,
        viewport: &mut Viewport,
    ) -> Result<()> {
        let wanted = game_in(session.document.scene());
        kept.take_if(|hall| wanted.is_none_or(|(_, spec)| *spec != hall.setup.spec));
        if kept.is_none() {
            session.speakers.set_music(None, 0.0);
        }
        let (None, Some((name, spec))) = (&kept, wanted) else { return Ok(()) };
        let mut setup = Setup::new(name, spec, session.scene().spec().seed)?;
        let settings = Settings { level: 1, early_ten_wins: false };
        *kept = Some(Self {
            play: setup.begin(Mode::Practice, &settings),
            setup,
            settings,
            mode: None,
            shows_menu: true,
            decor: spec.decor,
            aids: Aids { aim_line: true, preview: false, markers: false },
            operator: Operator::new(
                viewport.canvas.scene_camera(&session.timeline)?,
                spec.preset.size().into(),
            ),
            held: None,
            clock: 0.0,
            orders: Vec::new(),
            for_window: Vec::new(),
        });
        (session.timeline.is_looping, session.timeline.speed) = (false, 1.0);
        Ok(())
    }

    /// As it stood when the balls last stopped, and the stroke that is being aimed.
    pub fn position(&self) -> (&Game, Strike) {
        (&self.play.now.game, self.play.now.strike)
    }

    /// Takes the game's keys, and returns the window's that still apply.
    pub(crate) fn take_keys(&mut self, context: &egui::Context) -> Vec<Action> {
        if !context.any_popup_open() {
            self.orders.extend(Order::pressed(context));
        }
        let applies = |action: &Action| {
            action.shortcut().is_some_and(|keys| keys.modifiers.command) || *action == Action::Help
        };
        Action::pressed(context).into_iter().filter(applies).collect()
    }

    /// Returns whether the action means something else in a game, and has been taken on.
    pub(crate) fn takes_on(&mut self, action: Action) -> bool {
        match action {
            Action::Undo => self.orders.push(Order::Undo),
            Action::Help => self.orders.push(Order::Menu),
            _ => return false,
        }
        true
    }

    /// What its buttons and keys have asked of the rest of the window.
    pub(crate) fn take_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.for_window)
    }

    /// The last shot as a scene, or the one that is being aimed if the balls have been moved since.
    pub(crate) fn shot_as_scene(&self, scene: &Scene) -> Result<Scene> {
        let position = self.play.last.as_ref().map_or(&self.play.now, |take| &take.before);
        self.setup.scene_of(scene, position, self.decor, self.operator.shown)
    }

    /// Lets time pass, and fills what is left of `ui`.
    pub(crate) fn show(&mut self, ui: &mut Ui, session: &mut Session, viewport: &mut Viewport) -> Result<()> {
        let rect = ui.available_rect_before_wrap();
        if rect.width().min(rect.height()) < 1.0 {
            return Ok(());
        }
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
        if !self.shows_menu {
            self.follow_mouse(ui, &response, &Lens { camera: self.operator.shown, rect });
        }
        self.let_time_pass(session)?;
        // A camera that went with the ball in hand would pull it from under the mouse.
        let seconds = f64::from(ui.input(|input| input.stable_dt));
        let is_gliding = self.mode.is_some()
            && self.held.is_none()
            && self.operator.glide(&self.play, rect.aspect_ratio().into(), seconds);

        let lens = Lens { camera: self.operator.shown, rect };
        viewport.show_table(ui, &mut session.timeline, lens.clone(), self.play.tabletop(self.decor))?;
        if self.shows_menu {
            self.opening_screen(ui, rect);
        } else {
            Marks { painter: ui.painter_at(rect), lens: &lens }.draw(&self.play, &self.aids);
            self.overlays(ui, rect, !session.timeline.is_playing);
            self.questions(ui, rect);
        }
        if is_gliding || !self.orders.is_empty() || matches!(self.play.phase, play::Phase::Thinking(_)) {
            ui.request_repaint();
        }
        std::mem::take(&mut self.orders)
            .into_iter()
            .try_for_each(|order| self.carry_out(order, &mut session.timeline))
    }

    fn let_time_pass(&mut self, session: &mut Session) -> Result<()> {
        let now = session.timeline.time();
        let seconds = (now - std::mem::replace(&mut self.clock, now)).max(0.0);
        if self.shows_menu {
            return Ok(());
        }
        sounds::play_music(&mut session.speakers, self.decor.party);
        if let Some((take, time)) = self.play.watched() {
            sounds::play_impacts(&mut session.speakers, take, time..time + seconds);
        }
        self.play.advance(seconds)
    }
}
