//! Starting, opening, saving and reloading the scene, and the questions that keep edits from being lost on the way.

mod file_prompt;
mod templates;

use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui;
use teem::schema::key_path;
use teem::{Error, Result, Scene};

use crate::chrome::{choose_template, prompt};
use crate::platform::{self, FileWatcher};
use crate::session::{Document, Session};
use file_prompt::FilePrompt;
pub use file_prompt::FilePurpose;
pub use templates::{TEMPLATES, Template};

/// How often the scene's file is looked at.
const WATCH_PERIOD: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Files {
    /// Whether to try the system's dialogs.
    pub has_dialogs: bool,
    file_prompt: Option<FilePrompt>,
    shows_templates: bool,
    /// The scene to open, or the request to quit, that waits until unsaved edits are dealt with.
    leaving: Option<Exit>,
    watch: Option<FileWatcher>,
    /// When to check the file next, on egui's clock.
    next_poll: f64,
    /// What the file now holds, while there are unsaved edits too.
    conflict: Option<Scene>,
    /// Why the file, as it now is, does not load.
    load_error: Option<Error>,
    /// Whether an empty scene stands in for a file that has never opened.
    is_placeholder: bool,
}

pub enum Exit {
    To(Scene),
    /// To a scene from a template, which has no file yet.
    New(Scene),
    Quit,
}

/// What the rest of the window must now do.
pub enum FileEvent {
    Opened,
    Quit,
    Mesh(PathBuf),
    /// The file that the inspector has asked for.
    Key(PathBuf),
    Shot(PathBuf),
    Screenshot(PathBuf),
    Record(PathBuf),
}

impl Files {
    pub fn ask(&mut self, purpose: FilePurpose, document: &Document) {
        self.file_prompt.get_or_insert_with(|| FilePrompt::new(purpose, document, self.has_dialogs));
    }

    pub fn ask_for_template(&mut self) {
        self.shows_templates = true;
    }

    /// Opens a file or a gallery scene. One that is not valid changes nothing.
    pub fn open(&mut self, path_or_name: &Path) -> Result<()> {
        self.leave(Exit::To(platform::load(path_or_name)?));
        Ok(())
    }

    pub fn leave(&mut self, exit: Exit) {
        self.leaving = Some(exit);
    }

    /// Saves to the scene's file. It asks for one if there is none, or if that holds another program's
    /// unfinished edit.
    pub fn save(&mut self, session: &mut Session) -> Result<()> {
        match session.document.file().map(PathBuf::from).filter(|_| self.load_error.is_none()) {
            Some(file) => self.save_as(&file, session),
            None => {
                self.ask(FilePurpose::Save, &session.document);
                Ok(())
            }
        }
    }

    /// Why the file could not be reloaded.
    pub fn load_error(&self) -> Option<&Error> {
        self.load_error.as_ref()
    }

    /// Whether it is waiting for the user.
    pub fn is_asking(&self) -> bool {
        self.file_prompt.is_some()
            || self.shows_templates
            || self.leaving.is_some()
            || self.conflict.is_some()
    }

    /// Starts watching the document's file afresh.
    pub fn watch(&mut self, document: &Document) {
        (self.watch, self.conflict, self.load_error) = (document.file().map(FileWatcher::new), None, None);
        self.is_placeholder = false;
    }

    /// Shows why the document's file did not open, until it is fixed.
    #[cfg(not(target_family = "wasm"))]
    pub fn show_load_error(&mut self, load_error: Error) {
        (self.load_error, self.is_placeholder) = (Some(load_error), true);
    }

    /// Shows whichever prompt is open, and acts on its answer.
    pub fn update(&mut self, context: &egui::Context, session: &mut Session) -> Result<Option<FileEvent>> {
        if let Some(file_prompt) = &mut self.file_prompt {
            let (purpose, Some(answer)) = (file_prompt.purpose, file_prompt.show(context)) else {
                return Ok(None);
            };
            self.file_prompt = None;
            context.request_repaint();
            return self.take_answer(purpose, answer, session);
        }
        if self.shows_templates {
            let Some(answer) = choose_template(context) else { return Ok(None) };
            self.shows_templates = false;
            self.leaving = answer.map(|template| template.scene()).transpose()?.map(Exit::New);
            context.request_repaint();
            return Ok(None);
        }
        if self.leaving.is_some() {
            return self.confirm_leaving(context, session);
        }
        self.poll_file(context, session);
        self.resolve_conflict(context, session);
        let is_fixed = self.is_placeholder && self.load_error.is_none() && self.conflict.is_none();
        self.is_placeholder &= !is_fixed;
        Ok(is_fixed.then_some(FileEvent::Opened))
    }

    fn take_answer(
        &mut self,
        purpose: FilePurpose,
        file: Option<PathBuf>,
        session: &mut Session,
    ) -> Result<Option<FileEvent>> {
        let Some(file) = file else { return Ok(None) };
        purpose.check(&file)?;
        match purpose {
            FilePurpose::Open => self.open(&file).map(|()| None),
            FilePurpose::Save => self.save_as(&file, session).map(|()| None),
            FilePurpose::Mesh => Ok(Some(FileEvent::Mesh(file))),
            FilePurpose::Key(_) => Ok(Some(FileEvent::Key(file))),
            FilePurpose::Shot => Ok(Some(FileEvent::Shot(file))),
            FilePurpose::Screenshot => Ok(Some(FileEvent::Screenshot(file))),
            FilePurpose::Record => Ok(Some(FileEvent::Record(file))),
        }
    }

    fn save_as(&mut self, file: &Path, session: &mut Session) -> Result<()> {
        session.scene().check().map_err(|error| {
            Error::input(
                format!("not saved, since it would not open again: {error}"),
                "mend that, or undo it",
            )
        })?;
        platform::save(session.scene(), file)?;
        if session.document.file() != Some(file) {
            // From now on its paths are relative to the new file.
            let scene = platform::load(file)?;
            session.timeline.replace_scene(&scene)?;
            session.document.move_to(file.to_owned(), scene);
        }
        session.document.mark_saved();
        session.notices.info(format!("Saved {}", file.display()));
        if let Some(keys) = session.drafts.first() {
            let path = key_path(keys);
            session.notices.warn(format!("`{path}` has an error, so the file has its last good version."));
        }
        if !session.timeline.mutes().is_empty() {
            session.notices.info("Mute and solo are not saved: the file plays everything.");
        }
        self.watch(&session.document);
        Ok(())
    }

    fn confirm_leaving(
        &mut self,
        context: &egui::Context,
        session: &mut Session,
    ) -> Result<Option<FileEvent>> {
        if session.document.is_unsaved() {
            let title = format!("Save your edits to “{}”?", session.document.name());
            let choice = prompt(context, &title, &["Save", "Discard", "Cancel"], |ui| {
                ui.label("They are lost if you go on without saving.");
            });
            match choice {
                Some(0) => return self.save(session).map(|()| None),
                Some(1) => {}
                Some(_) => self.leaving = None,
                None => return Ok(None),
            }
        } else if let Some(keys) = session.drafts.first() {
            let choice = prompt(context, "Leave an unfinished expression?", &["Discard", "Cancel"], |ui| {
                ui.label(format!("`{}` has an error, so what you typed there is not saved.", key_path(keys)));
            });
            match choice {
                Some(0) => {}
                Some(_) => self.leaving = None,
                None => return Ok(None),
            }
        }
        match self.leaving.take() {
            Some(Exit::To(scene)) => {
                let file = platform::file_of(&scene);
                session.open(Document::new(scene, file))?;
            }
            Some(Exit::New(scene)) => {
                // An effect is made to fit its duration, which is all that a render shows.
                let has_duration = scene.steps().is_some();
                session.open(Document::new(scene, None))?;
                session.timeline.is_looping = has_duration;
            }
            Some(Exit::Quit) => return Ok(Some(FileEvent::Quit)),
            None => return Ok(None),
        }
        self.watch(&session.document);
        Ok(Some(FileEvent::Opened))
    }

    fn poll_file(&mut self, context: &egui::Context, session: &mut Session) {
        let Some(watch) = &mut self.watch else { return };
        context.request_repaint_after(WATCH_PERIOD);
        if context.time() < self.next_poll {
            return;
        }
        self.next_poll = context.time() + WATCH_PERIOD.as_secs_f64() / 2.0;
        if watch.has_changed() {
            (self.conflict, self.load_error) = match platform::load(&watch.file) {
                Ok(scene) if scene.to_toml() == session.scene().to_toml() => {
                    session.document.mark_saved();
                    (None, None)
                }
                Ok(scene) => (Some(scene), None),
                Err(load_error) => (None, Some(load_error)),
            };
        }
    }

    fn resolve_conflict(&mut self, context: &egui::Context, session: &mut Session) {
        let choice = match self.conflict.is_some() && session.document.is_unsaved() {
            true => prompt(context, "The file has changed", &["Reload", "Keep my edits"], |ui| {
                ui.label("Another program has saved this scene, and you have unsaved edits to it here.");
            }),
            false => Some(0),
        };
        match self.conflict.take_if(|_| choice.is_some()) {
            Some(scene) if choice == Some(0) => match session.reload(scene) {
                Ok(()) => session.notices.info("Reloaded"),
                Err(load_error) => self.load_error = Some(load_error),
            },
            Some(_) => session.document.mark_unsaved(),
            None => {}
        }
    }
}
