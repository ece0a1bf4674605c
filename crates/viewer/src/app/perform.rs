//! Doing what the menus, the keys and the file dialogs ask for.

use eframe::egui::{self, ViewportCommand};
use teem::internal::core::text::key_path;
use teem::{Command, Result};

use super::Viewer;
use crate::action::Action;
use crate::capture::Capture;
use crate::chrome::SPEEDS;
use crate::files::{Exit, Outcome, Purpose};
use crate::gatherer::Gatherer;
use crate::platform;
use crate::tools::ToolKind;

/// What one press of a key does to the brush's size.
const BRUSH_FACTOR: f32 = 1.25;

impl Viewer {
    pub(super) fn perform(&mut self, action: Action) -> Result<()> {
        if self.hall.as_mut().is_some_and(|hall| hall.takes_on(action)) {
            return Ok(());
        }
        if matches!(action, Action::Tool(_) | Action::Undo | Action::Redo | Action::Delete) {
            self.viewport.release(&mut self.session, &mut self.tools);
        }
        let is_recording = self.recording().is_some();
        let Self { session, viewport, files, tools, gatherer, .. } = self;
        let timeline = &mut session.timeline;
        match action {
            Action::Open => files.ask(Purpose::Open, &session.document),
            Action::Gallery(name) => files.open(name.as_ref())?,
            Action::Home | Action::CopyLink => self.for_page.push(action),
            Action::Save => files.save(session)?,
            Action::SaveAs => files.ask(Purpose::Save, &session.document),
            Action::SaveShot => files.ask(Purpose::Shot, &session.document),
            Action::Screenshot => files.ask(Purpose::Screenshot, &session.document),
            Action::Record if is_recording => self.captures.iter_mut().for_each(Capture::stop),
            Action::Record => files.ask(Purpose::Record, &session.document),
            Action::Quit => files.leave(Exit::Quit),

            Action::Gather(model) => gatherer.begin(model, session, viewport.lens())?,
            Action::GatherOnFile => files.ask(Purpose::Mesh, &session.document),
            Action::Scatter => gatherer.scatter(session),

            Action::Undo => session.undo()?,
            Action::Redo => session.redo()?,
            Action::Delete => {
                if let Some(keys) = session.selection.clone() {
                    session.edit(vec![Command::remove(key_path(&keys))]);
                }
            }

            Action::PlayPause => timeline.is_playing ^= true,
            Action::StepForward => timeline.step(1)?,
            Action::StepBack => timeline.step(-1)?,
            Action::Restart => timeline.restart(session.document.scene())?,
            Action::Loop => timeline.is_looping ^= true,
            Action::Slower => timeline.speed = (timeline.speed / 2.0).max(SPEEDS[0].0),
            Action::Faster => timeline.speed = (timeline.speed * 2.0).min(SPEEDS[SPEEDS.len() - 1].0),
            Action::Mute => session.speakers.toggle_mute(),
            Action::RunOn(backend) => timeline.move_to(backend, session.document.scene())?,

            Action::Tool(kind) if ToolKind::offered(session.document.scene()).contains(&kind) => {
                tools.kind = kind
            }
            Action::Tool(_) => {}
            Action::SmallerBrush => tools.brush.resize(1.0 / BRUSH_FACTOR),
            Action::LargerBrush => tools.brush.resize(BRUSH_FACTOR),

            Action::ResetCamera => viewport.reset_camera(),
            Action::LockCamera => viewport.is_locked ^= true,
            Action::KeepCamera => _ = session.edit(viewport.keep_camera()),
            Action::HideObstacles => viewport.hides_obstacles ^= true,
            Action::MarkForces => viewport.guides.forces ^= true,
            Action::ShowField => viewport.guides.field ^= true,
            Action::Inspector => self.shows_inspector ^= true,
            Action::Help => self.shows_help ^= true,
        }
        Ok(())
    }

    pub(super) fn handle_files(&mut self, context: &egui::Context) -> Result<()> {
        if let Some(dropped) = context.input(|input| input.raw.dropped_files.first().cloned()) {
            match Gatherer::takes(dropped.path()) {
                true => self.gatherer.begin_file(dropped.path(), &self.session, self.viewport.lens())?,
                false => self.files.open(dropped.path())?,
            }
        }
        self.gatherer.update(context, &mut self.session)?;
        let Some(outcome) = self.files.update(context, &mut self.session)? else { return Ok(()) };
        let canvas = &mut self.viewport.canvas;
        match outcome {
            Outcome::Opened => {
                self.viewport.reset_camera();
                (self.gatherer, self.hall) = (Gatherer::default(), None);
                self.tools = self.tools.for_new_scene(self.session.scene());
            }
            Outcome::Mesh(file) => self.gatherer.begin_file(&file, &self.session, self.viewport.lens())?,
            Outcome::Shot(file) => {
                if let Some(hall) = &self.hall {
                    platform::save(&hall.shot_as_scene(self.session.scene())?, &file)?;
                    self.session.notices.tell(format!("Saved {}", file.display()));
                }
            }
            Outcome::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
            Outcome::Screenshot(file) => {
                self.captures.push(Capture::screenshot(&file, canvas, &mut self.session.timeline)?);
            }
            Outcome::Record(file) => {
                self.captures.push(Capture::recording(&file, canvas, &self.session.timeline)?)
            }
        }
        Ok(())
    }
}
