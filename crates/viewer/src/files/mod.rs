//! Opening, saving and reloading the scene, and the questions that keep edits from being lost on the way.

mod question;

use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui;
use teem::{Error, Result, Scene};

use crate::chrome::prompt;
use crate::platform::{self, Watch};
use crate::session::{Document, Session};
pub use question::Purpose;
use question::Question;

/// How often the scene's file is looked at.
const WATCH_PERIOD: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Files {
    /// Whether to try the system's dialogs.
    pub has_dialogs: bool,
    question: Option<Question>,
    /// Where the user is going, once unsaved edits are dealt with.
    leaving: Option<Exit>,
    watch: Option<Watch>,
    /// On egui's clock.
    next_look: f64,
    /// What the file now holds, while there are unsaved edits too.
    conflict: Option<Scene>,
    /// What is wrong with the file as it now is.
    fault: Option<Error>,
    /// Whether an empty scene stands in for a file that has never opened.
    is_standing_in: bool,
}

pub enum Exit {
    To(Scene),
    Quit,
}

/// What the rest of the window must now do.
pub enum Outcome {
    Opened,
    Quit,
    Mesh(PathBuf),
    Shot(PathBuf),
    Screenshot(PathBuf),
    Record(PathBuf),
}

impl Files {
    pub fn ask(&mut self, purpose: Purpose, document: &Document) {
        self.question.get_or_insert_with(|| Question::new(purpose, document, self.has_dialogs));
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
        match session.document.file().map(PathBuf::from).filter(|_| self.fault.is_none()) {
            Some(file) => self.save_as(&file, session),
            None => {
                self.ask(Purpose::Save, &session.document);
                Ok(())
            }
        }
    }

    /// Why the file could not be reloaded.
    pub fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    /// Whether it is waiting for the user.
    pub fn is_asking(&self) -> bool {
        self.question.is_some() || self.leaving.is_some() || self.conflict.is_some()
    }

    /// Starts watching the document's file afresh.
    pub fn watch(&mut self, document: &Document) {
        (self.watch, self.conflict, self.fault) = (document.file().map(Watch::new), None, None);
        self.is_standing_in = false;
    }

    /// Shows why the document's file did not open, until it is mended.
    #[cfg(not(target_family = "wasm"))]
    pub fn stand_in_for(&mut self, fault: Error) {
        (self.fault, self.is_standing_in) = (Some(fault), true);
    }

    /// Shows whichever question is open, and acts on its answer.
    pub fn update(&mut self, context: &egui::Context, session: &mut Session) -> Result<Option<Outcome>> {
        if let Some(question) = &mut self.question {
            let (purpose, Some(answer)) = (question.purpose, question.show(context)) else { return Ok(None) };
            self.question = None;
            context.request_repaint();
            return self.take_answer(purpose, answer, session);
        }
        if self.leaving.is_some() {
            return self.confirm_leaving(context, session);
        }
        self.look_at_file(context, session);
        self.settle_conflict(context, session);
        let is_mended = self.is_standing_in && self.fault.is_none() && self.conflict.is_none();
        self.is_standing_in &= !is_mended;
        Ok(is_mended.then_some(Outcome::Opened))
    }

    fn take_answer(
        &mut self,
        purpose: Purpose,
        file: Option<PathBuf>,
        session: &mut Session,
    ) -> Result<Option<Outcome>> {
        let Some(file) = file else { return Ok(None) };
        purpose.check(&file)?;
        match purpose {
            Purpose::Open => self.open(&file).map(|()| None),
            Purpose::Save => self.save_as(&file, session).map(|()| None),
            Purpose::Mesh => Ok(Some(Outcome::Mesh(file))),
            Purpose::Shot => Ok(Some(Outcome::Shot(file))),
            Purpose::Screenshot => Ok(Some(Outcome::Screenshot(file))),
            Purpose::Record => Ok(Some(Outcome::Record(file))),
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
            session.timeline.become_scene(&scene)?;
            session.document.move_to(file.to_owned(), scene);
        }
        session.document.mark_saved();
        session.notices.tell(format!("Saved {}", file.display()));
        self.watch(&session.document);
        Ok(())
    }

    fn confirm_leaving(&mut self, context: &egui::Context, session: &mut Session) -> Result<Option<Outcome>> {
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
        }
        match self.leaving.take() {
            Some(Exit::To(scene)) => {
                let file = platform::file_of(&scene);
                session.open(Document::new(scene, file))?;
                self.watch(&session.document);
                Ok(Some(Outcome::Opened))
            }
            Some(Exit::Quit) => Ok(Some(Outcome::Quit)),
            None => Ok(None),
        }
    }

    fn look_at_file(&mut self, context: &egui::Context, session: &mut Session) {
        let Some(watch) = &mut self.watch else { return };
        context.request_repaint_after(WATCH_PERIOD);
        if context.time() < self.next_look {
            return;
        }
        self.next_look = context.time() + WATCH_PERIOD.as_secs_f64() / 2.0;
        if watch.has_changed() {
            (self.conflict, self.fault) = match platform::load(&watch.file) {
                Ok(scene) if scene.to_toml() == session.scene().to_toml() => {
                    session.document.mark_saved();
                    (None, None)
                }
                Ok(scene) => (Some(scene), None),
                Err(fault) => (None, Some(fault)),
            };
        }
    }

    fn settle_conflict(&mut self, context: &egui::Context, session: &mut Session) {
        let choice = match self.conflict.is_some() && session.document.is_unsaved() {
            true => prompt(context, "The file has changed", &["Reload", "Keep my edits"], |ui| {
                ui.label("Another program has saved this scene, and you have unsaved edits to it here.");
            }),
            false => Some(0),
        };
        match self.conflict.take_if(|_| choice.is_some()) {
            Some(scene) if choice == Some(0) => match session.reload(scene) {
                Ok(()) => session.notices.tell("Reloaded"),
                Err(fault) => self.fault = Some(fault),
            },
            Some(_) => session.document.mark_unsaved(),
            None => {}
        }
    }
}
