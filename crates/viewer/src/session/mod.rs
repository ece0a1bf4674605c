//! A scene that is being edited while it runs, with no interface.
//!
//! The `document` is what is saved and undone. The `timeline` is the run: it knows at which step each edit
//! was made, and so can be replayed. Every edit passes through [`Session`], which keeps the two in step.

mod audio_output;
mod document;
mod snapshots;
mod step_budget;
mod timeline;

use teem::{Command, Options, Result, Scene};

use crate::chrome::Notices;
pub use audio_output::AudioOutput;
pub use document::Document;
use timeline::Change;
pub use timeline::Timeline;

/// The path of a key or table in a scene.
pub type Keys = Vec<String>;

pub struct Session {
    pub document: Document,
    pub timeline: Timeline,
    /// The force, collider or system that is being worked on.
    pub selection: Option<Keys>,
    pub notices: Notices,
    pub audio_output: AudioOutput,
}

impl Session {
    pub fn new(document: Document, options: Options) -> Result<Self> {
        let timeline = Timeline::new(document.scene().clone(), options)?;
        Ok(Self {
            document,
            timeline,
            selection: None,
            notices: Notices::default(),
            audio_output: AudioOutput::default(),
        })
    }

    /// The scene with every edit, wherever the timeline stands.
    pub fn scene(&self) -> &Scene {
        self.document.scene()
    }

    /// Leaves this scene and its edits for another.
    pub fn open(&mut self, document: Document) -> Result<()> {
        self.timeline.start(document.scene())?;
        self.timeline.is_playing = true;
        (self.document, self.selection) = (document, None);
        Ok(())
    }

    /// Carries out all the commands, or else none and shows why. Returns whether it did.
    pub fn edit(&mut self, commands: Vec<Command>) -> bool {
        let mut scene = self.scene().clone();
        let result =
            scene.edit(&commands).and_then(|()| self.timeline.change(Change::Edit(commands), &scene));
        let is_done = self.notices.report(result).map(|()| self.document.commit(scene)).is_some();
        self.check_selection();
        is_done
    }

    /// Sends a pointer command, such as a grab or a release. The timeline logs it, but the scene is not edited.
    pub fn send_pointer(&mut self, command: Command) {
        let result = self.timeline.change(Change::Pointer(command), self.document.scene());
        self.notices.report(result);
    }

    /// Switches to the scene that its file now holds, as a step that can be undone.
    pub fn reload(&mut self, scene: Scene) -> Result<()> {
        self.timeline.replace_scene(&scene)?;
        self.document.end_gesture();
        self.document.commit(scene);
        self.document.end_gesture();
        self.document.mark_saved();
        self.check_selection();
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        self.document.undo(|scene| self.timeline.replace_scene(scene)).map(|()| self.check_selection())
    }

    pub fn redo(&mut self) -> Result<()> {
        self.document.redo(|scene| self.timeline.replace_scene(scene)).map(|()| self.check_selection())
    }

    /// Clears a selection that is no longer in the scene.
    fn check_selection(&mut self) {
        let values = self.document.scene().values();
        self.selection.take_if(|keys| keys.iter().fold(values, |table, key| &table[key]).is_null());
    }
}
