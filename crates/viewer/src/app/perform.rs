//! Doing what the menus, the keys and the file dialogs ask for.

use eframe::egui::{self, ViewportCommand};
use teem::Result;

use super::Viewer;
use crate::action::Action;
use crate::capture::Capture;
use crate::chrome::SPEEDS;
use crate::drivers::removal;
use crate::files::{Exit, FileEvent, FilePurpose};
use crate::inspector::{Inspector, duplicate};
use crate::mesh_target::MeshTargetLoader;
use crate::platform;
use crate::tools::ToolKind;

/// The factor by which one key press changes the brush's size.
const BRUSH_FACTOR: f32 = 1.25;

impl Viewer {
    pub(super) fn perform(&mut self, context: &egui::Context, action: Action) -> Result<()> {
        if self.pool_game.as_mut().is_some_and(|pool_game| pool_game.intercept(action)) {
            return Ok(());
        }
        if matches!(
            action,
            Action::Tool(_) | Action::Undo | Action::Redo | Action::Duplicate | Action::Delete
        ) {
            self.viewport.release(&mut self.session, &mut self.tools);
        }
        let is_recording = self.recording().is_some();
        let Self { session, viewport, files, tools, target_loader, .. } = self;
        let timeline = &mut session.timeline;
        match action {
            Action::New => files.ask_for_template(),
            Action::Open => files.ask(FilePurpose::Open, &session.document),
            Action::Gallery(name) => files.open(name.as_ref())?,
            Action::Home | Action::CopyLink => self.page_actions.push(action),
            Action::CopyText => {
                context.copy_text(session.document.scene().to_toml());
                session.notices.info("Copied the scene with your edits");
            }
            Action::Save => files.save(session)?,
            Action::SaveAs => files.ask(FilePurpose::Save, &session.document),
            Action::SaveShot => files.ask(FilePurpose::Shot, &session.document),
            Action::Screenshot => files.ask(FilePurpose::Screenshot, &session.document),
            Action::Record if is_recording => self.captures.iter_mut().for_each(Capture::stop),
            Action::Record => files.ask(FilePurpose::Record, &session.document),
            Action::Quit => files.leave(Exit::Quit),

            Action::TargetModel(model) => target_loader.begin(model, session, viewport.projection())?,
            Action::TargetFile => files.ask(FilePurpose::Mesh, &session.document),
            Action::ClearTarget => target_loader.clear(session),

            Action::Undo => session.undo()?,
            Action::Redo => session.redo()?,
            Action::Duplicate => {
                if let Some(keys) = session.selection.clone() {
                    duplicate(session, &keys);
                }
            }
            Action::Delete => {
                if let Some(keys) = session.selection.clone() {
                    session.edit(removal(session.scene(), &keys));
                }
            }

            Action::PlayPause => timeline.is_playing ^= true,
            Action::StepForward => timeline.step(1)?,
            Action::StepBack => timeline.step(-1)?,
            Action::Restart => timeline.restart(session.document.scene())?,
            Action::Loop => timeline.is_looping ^= true,
            Action::Slower => timeline.speed = (timeline.speed / 2.0).max(SPEEDS[0].0),
            Action::Faster => timeline.speed = (timeline.speed * 2.0).min(SPEEDS[SPEEDS.len() - 1].0),
            Action::Mute => session.audio_output.toggle_mute(),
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
            match MeshTargetLoader::accepts(dropped.path()) {
                true => self.target_loader.begin_file(
                    dropped.path(),
                    &self.session,
                    self.viewport.projection(),
                )?,
                false => self.files.open(dropped.path())?,
            }
        }
        if let Some(extensions) = self.inspector.take_file_request() {
            self.files.ask(FilePurpose::Key(extensions), &self.session.document);
        }
        self.target_loader.update(context, &mut self.session)?;
        let Some(outcome) = self.files.update(context, &mut self.session)? else { return Ok(()) };
        let canvas = &mut self.viewport.canvas;
        match outcome {
            FileEvent::Opened => {
                self.viewport.reset_camera();
                (self.target_loader, self.pool_game) = (MeshTargetLoader::default(), None);
                self.inspector = Inspector::default();
                self.tools = self.tools.for_new_scene(self.session.scene());
            }
            FileEvent::Mesh(file) => {
                self.target_loader.begin_file(&file, &self.session, self.viewport.projection())?
            }
            FileEvent::Key(file) => {
                let path = platform::path_for_scene(&file, self.session.document.file());
                self.inspector.receive_file(path, &mut self.session);
            }
            FileEvent::Shot(file) => {
                if let Some(pool_game) = &self.pool_game {
                    platform::save(&pool_game.shot_as_scene(self.session.scene())?, &file)?;
                    self.session.notices.info(format!("Saved {}", file.display()));
                }
            }
            FileEvent::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
            FileEvent::Screenshot(file) => {
                self.captures.push(Capture::screenshot(&file, canvas, &mut self.session.timeline)?);
            }
            FileEvent::Record(file) => {
                self.captures.push(Capture::recording(&file, canvas, &self.session.timeline)?)
            }
        }
        Ok(())
    }
}
