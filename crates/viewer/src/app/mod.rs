//! One frame of the window: take the keys, let time pass, then lay out the panels and draw.

mod input;
#[cfg(target_family = "wasm")]
mod page;
mod perform;

use std::time::Duration;

use eframe::egui::{self, CentralPanel, Frame, Margin, Panel, Pos2, Ui, ViewportCommand};
use teem::{Error, Gpu, Options, Result};

use crate::action::Action;
use crate::capture::Capture;
use crate::chrome::{self, Controls, Status, theme};
use crate::files::{Exit, Files};
use crate::game::PoolGame;
use crate::inspector::Inspector;
use crate::mesh_target::MeshTargetLoader;
use crate::platform::IS_BROWSER;
use crate::session::{AudioOutput, Document, Session, Timeline};
use crate::tools::{ToolKind, Toolbox};
use crate::viewport::{Canvas, Viewport};

/// The inspector's range of widths, in points. With less, its fields do not fit.
const INSPECTOR_WIDTH: std::ops::RangeInclusive<f32> = 300.0..=560.0;

/// The most real time that one frame advances the scene by, in seconds.
const MAX_FRAME_TIME: f64 = 0.1;
/// That limit in a game of pool, where time costs nothing to simulate.
const MAX_GAME_FRAME_TIME: f64 = 0.4;

/// The least and the most time that a frame spends on stepping. Between them, stepping gets half the frame.
const STEP_TIME_LIMITS: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(50)];

/// A page that is narrower than this many points opens with the inspector hidden.
const ROOM_FOR_INSPECTOR: f32 = 960.0;

/// The application, which is the same in any window.
pub struct Viewer {
    gpu: Gpu,
    session: Session,
    viewport: Viewport,
    tools: Toolbox,
    inspector: Inspector,
    status: Status,
    files: Files,
    target_loader: MeshTargetLoader,
    pool_game: Option<PoolGame>,
    captures: Vec<Capture>,
    input_queue: input::InputQueue,
    /// Requested actions that only a web page can perform.
    page_actions: Vec<Action>,
    shows_inspector: bool,
    shows_help: bool,
    title: String,
    may_close: bool,
}

impl Viewer {
    /// Starts running `document` on the window's own device.
    pub fn new(creation: &eframe::CreationContext, document: Document, options: Options) -> Result<Self> {
        let state =
            creation.wgpu_render_state.clone().ok_or_else(|| Error::failure("the window has no GPU"))?;
        let gpu = Gpu::from_device(state.device.clone(), state.queue.clone());
        gpu.catch_errors();
        theme::apply(&creation.egui_ctx);
        // A click that spans a slow frame is still a click.
        creation.egui_ctx.options_mut(|options| options.input_options.max_click_duration = 60.0);
        let session = Session::new(document, options.gpu(gpu.clone()))?;
        let mut files = Files::default();
        files.watch(&session.document);
        Ok(Self {
            viewport: Viewport::new(Canvas::new(state, &gpu), &session)?,
            tools: Toolbox::new(ToolKind::default_for(session.scene())),
            gpu,
            session,
            inspector: Inspector::default(),
            status: Status::default(),
            files,
            target_loader: MeshTargetLoader::default(),
            pool_game: None,
            captures: Vec::new(),
            input_queue: input::InputQueue::default(),
            page_actions: Vec::new(),
            shows_inspector: true,
            shows_help: false,
            title: String::new(),
            may_close: false,
        })
    }

    /// The scene that is being edited.
    pub fn document(&self) -> &Document {
        &self.session.document
    }

    /// The running simulation and its history.
    pub fn timeline(&self) -> &Timeline {
        &self.session.timeline
    }

    /// The window's sound output.
    pub fn audio_output(&self) -> &AudioOutput {
        &self.session.audio_output
    }

    /// The game of pool, if the scene is one.
    pub fn pool_game(&self) -> Option<&PoolGame> {
        self.pool_game.as_ref()
    }

    /// Where in the window a place in the world is seen, unless it is behind the camera.
    pub fn project(&self, place: [f64; 3]) -> Option<Pos2> {
        self.viewport.projection().project(place.into())
    }

    /// Why the window's device no longer works, if it does not. The window then closes itself.
    pub fn device_failure(&self) -> Option<Error> {
        self.gpu.failure().map(|failure| Error::failure(format!("the GPU failed: {failure}")))
    }

    /// Shows why the document's file did not open, and opens it once it is fixed.
    #[cfg(not(target_family = "wasm"))]
    pub fn show_load_error(&mut self, load_error: Error) {
        self.files.show_load_error(load_error);
    }

    pub(crate) fn use_system_dialogs(&mut self) {
        self.files.has_dialogs = true;
    }

    pub(crate) fn use_sound_device(&mut self) {
        self.session.audio_output.use_device();
    }

    /// Takes over from a window whose device failed. It starts paused, in case running is what made it fail.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn recover_from(&mut self, failure: &Error) {
        self.session.timeline.is_playing = false;
        let message = format!("The window was opened again with your edits, because {}", failure.cause());
        self.session.notices.report::<()>(Err(Error::failure(message)));
    }

    fn recording(&self) -> Option<f64> {
        self.captures.iter().find_map(Capture::recorded)
    }

    fn advance_time(&mut self, elapsed: f64) -> Result<()> {
        let is_recording = self.recording().is_some();
        let Session { document, timeline, notices, .. } = &mut self.session;
        self.captures.retain_mut(|capture| {
            let Some(outcome) = capture.update(elapsed, &mut self.viewport.canvas, timeline) else {
                return true;
            };
            if notices.report(outcome).is_some() {
                notices.info(format!("Saved {}", capture.file.display()));
            }
            false
        });
        if timeline.is_at_end_of_loop() {
            timeline.restart(document.scene()).inspect_err(|_| timeline.is_playing = false)?;
        }
        if !is_recording {
            timeline.play(elapsed);
        }
        timeline
            .catch_up(Duration::from_secs_f64(elapsed / 2.0).clamp(STEP_TIME_LIMITS[0], STEP_TIME_LIMITS[1]))
    }

    /// A recording does not keep to real time, so its sound goes into the video alone.
    fn keep_sound_in_step(&mut self) {
        let track = self.timeline().soundtrack().filter(|_| self.recording().is_none());
        self.session.audio_output.follow(self.session.timeline.cue(track.as_ref()));
    }

    /// Lays out the bars and the inspector, and returns what was asked of them.
    fn show_panels(&mut self, ui: &mut Ui) -> Vec<Action> {
        let bar = |top, bottom| {
            Frame::NONE.fill(theme::PANEL).inner_margin(Margin { left: 10, right: 10, top, bottom })
        };
        let mut controls = Controls {
            recording: self.recording(),
            session: &mut self.session,
            viewport: &self.viewport,
            tools: &mut self.tools,
            shows_inspector: self.shows_inspector,
            actions: Vec::new(),
        };
        Panel::top("menus").frame(bar(5, 5)).show(ui, |ui| controls.menu_bar(ui));
        if let Some(pool_game) = &mut self.pool_game {
            Panel::bottom("game").frame(bar(6, 6)).show(ui, |ui| pool_game.bar(ui, controls.session));
            return [controls.actions, pool_game.take_actions()].concat();
        }
        Panel::bottom("time").frame(bar(0, 4)).show(ui, |ui| {
            controls.transport(ui);
            self.status.show(ui, &controls.session.timeline);
        });
        if self.shows_inspector {
            let panel = match chrome::is_narrow(ui) && ui.available_width() >= *INSPECTOR_WIDTH.start() {
                true => Panel::bottom("low inspector").exact_size(ui.available_height().max(0.0) / 2.0),
                false => Panel::right("inspector").default_size(350.0).size_range(INSPECTOR_WIDTH),
            };
            panel.frame(Frame::NONE.fill(theme::PANEL)).show(ui, |ui| {
                let asked = self.inspector.show(ui, controls.session, self.viewport.projection());
                controls.actions.extend(asked);
            });
        }
        controls.palette(ui, ui.available_rect_before_wrap());
        controls.actions
    }

    fn show_picture(&mut self, ui: &mut Ui) {
        let rect = ui.available_rect_before_wrap();
        CentralPanel::no_frame().show(ui, |ui| {
            if let Some(pool_game) = &mut self.pool_game {
                let playing = pool_game.show(ui, &mut self.session, &mut self.viewport);
                self.session.notices.report(playing);
                return;
            }
            let drawing = self.viewport.show(ui, &mut self.session, &mut self.tools);
            self.session.notices.report(drawing);
            let is_dropping = ui.input(|input| !input.raw.hovered_files.is_empty());
            let hint = if is_dropping {
                "Drop a scene to open it, or a model or logo for particles to gather on".to_owned()
            } else if chrome::has_touch(ui) {
                self.tools.active().touch_hint()
            } else {
                self.tools.active().hint().to_owned()
            };
            // The menu bar has no room for the name there.
            let name = chrome::is_narrow(ui).then(|| self.session.document.name());
            chrome::hint(ui, rect, name.as_deref(), &hint);
        });
        self.session.notices.show(ui, rect, self.files.load_error(), self.status.warnings());
        if self.shows_help {
            self.shows_help = chrome::help(ui, self.session.scene());
        }
    }

    fn update_title(&mut self, context: &egui::Context) {
        let document = self.document();
        let title = format!("{}{} – Teem", document.name(), if document.is_unsaved() { "*" } else { "" });
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for Viewer {
    /// This runs for a minimized window too.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        if self.device_failure().is_some() {
            context.send_viewport_cmd(ViewportCommand::Close);
        } else if context.input(|input| input.viewport().close_requested())
            && !self.may_close
            && self.session.has_unsaved_work()
        {
            for command in
                [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus]
            {
                context.send_viewport_cmd(command);
            }
            self.files.leave(Exit::Quit);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if self.device_failure().is_some() {
            return;
        }
        if IS_BROWSER && ui.cumulative_frame_nr() == 0 {
            self.shows_inspector = ui.content_rect().width() >= ROOM_FOR_INSPECTOR;
        }
        let opening = PoolGame::follow_scene(&mut self.pool_game, &mut self.session, &mut self.viewport);
        self.session.notices.report(opening);
        let takes_keys = !ui.egui_wants_keyboard_input() && !self.files.is_asking();
        let pressed = match &mut self.pool_game {
            _ if !takes_keys => Vec::new(),
            Some(pool_game) => pool_game.take_keys(ui),
            None => Action::pressed(ui),
        };
        let longest = if self.pool_game.is_some() { MAX_GAME_FRAME_TIME } else { MAX_FRAME_TIME };
        // While idle, egui gives a usual frame's time in place of the long wait.
        let passing = self.advance_time(f64::from(ui.input(|input| input.stable_dt)).min(longest));
        self.session.notices.report(passing);
        self.keep_sound_in_step();

        let clicked = self.show_panels(ui);
        self.show_picture(ui);
        if let Some(wait) = self.session.try_drafts(ui.time()) {
            ui.request_repaint_after_secs(wait as f32);
        }
        // After the mouse, so that a stroke and the Save that follows it keep their order in a slow frame.
        for action in pressed.into_iter().chain(clicked) {
            let result = self.perform(ui, action);
            self.session.notices.report(result);
            ui.request_repaint();
        }
        let result = self.handle_files(ui);
        self.session.notices.report(result);

        if !ui.input(|input| input.pointer.any_down()) {
            self.session.document.end_gesture();
        }
        if !ToolKind::offered(self.session.scene()).contains(&self.tools.kind) {
            self.tools = self.tools.for_new_scene(self.session.scene());
        }
        self.update_title(ui);
        if self.session.timeline.is_busy()
            || !self.captures.is_empty()
            || self.viewport.is_stale(&self.session)
        {
            ui.request_repaint();
        }
    }

    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.input_queue.dispatch(context, input);
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        // egui's painter panics on a lost device, unless it has nothing to paint.
        if self.device_failure().is_some() {
            output.shapes.clear();
        }
    }
}
