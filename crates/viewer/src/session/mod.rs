//! A scene that is being edited while it runs, with no interface.
//!
//! The `document` is what is saved and undone. The `timeline` is the run: it knows at which step each edit
//! was made, and so can be replayed. Every edit passes through [`Session`], which keeps the two in step.

mod document;
mod pace;
mod snapshots;
mod speakers;
mod timeline;

use teem::{Command, Options, Result, Scene};

use crate::chrome::Notices;
pub use document::Document;
pub use speakers::Speakers;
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
    pub speakers: Speakers,
}

impl Session {
    pub fn new(document: Document, options: Options) -> Result<Self> {
        let timeline = Timeline::new(document.scene().clone(), options)?;
        Ok(Self {
            document,
            timeline,
            selection: None,
            notices: Notices::default(),
            speakers: Speakers::default(),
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

    /// Holds or releases the pointer, which is no edit.
    pub fn point(&mut self, command: Command) {
        let result = self.timeline.change(Change::Pointer(command), self.document.scene());
        self.notices.report(result);
    }

    /// Takes on the scene that its file now holds, as a step that can be undone.
    pub fn reload(&mut self, scene: Scene) -> Result<()> {
        self.timeline.become_scene(&scene)?;
        self.document.end_gesture();
        self.document.commit(scene);
        self.document.end_gesture();
        self.document.mark_saved();
        self.check_selection();
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        self.document.undo(|scene| self.timeline.become_scene(scene)).map(|()| self.check_selection())
    }

    pub fn redo(&mut self) -> Result<()> {
        self.document.redo(|scene| self.timeline.become_scene(scene)).map(|()| self.check_selection())
    }

    /// Lets go of a selection that is no longer in the scene.
    fn check_selection(&mut self) {
        let values = self.document.scene().values();
        self.selection.take_if(|keys| keys.iter().fold(values, |table, key| &table[key]).is_null());
    }
}
