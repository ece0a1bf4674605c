//! A scene that is being edited while it runs, with no interface.
//!
//! The `document` is what is saved and undone. The `timeline` is the run: it knows at which step each edit
//! was made, and so can be replayed. Every edit passes through [`Session`], which keeps the two in step.

mod audio_output;
mod document;
mod drafts;
mod mutes;
mod snapshots;
mod step_budget;
mod timeline;

use teem::schema::split_path;
use teem::{Command, Options, Result, Scene};

use crate::chrome::Notices;
pub use audio_output::AudioOutput;
pub use document::Document;
pub use drafts::Drafts;
pub use mutes::{Mutes, is_system};
use timeline::Change;
pub use timeline::Timeline;

/// The path of a key or table in a scene.
pub type Keys = Vec<String>;

pub struct Session {
    pub document: Document,
    pub timeline: Timeline,
    /// The force, collider or system that is being worked on.
    pub selection: Option<Keys>,
    pub drafts: Drafts,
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
            drafts: Drafts::default(),
            notices: Notices::default(),
            audio_output: AudioOutput::default(),
        })
    }

    /// The scene with every edit, wherever the timeline stands.
    pub fn scene(&self) -> &Scene {
        self.document.scene()
    }

    /// Whether leaving the scene now would lose something that the user has made.
    pub fn has_unsaved_work(&self) -> bool {
        self.document.is_unsaved() || self.drafts.first().is_some()
    }

    /// Leaves this scene and its edits for another.
    pub fn open(&mut self, document: Document) -> Result<()> {
        self.timeline.open(document.scene())?;
        self.timeline.is_playing = true;
        (self.document, self.selection, self.drafts) = (document, None, Drafts::default());
        Ok(())
    }

    /// Carries out all the commands, or else none and shows why. Returns whether it did.
    pub fn edit(&mut self, commands: Vec<Command>) -> bool {
        let result = self.try_edit(commands);
        self.notices.report(result).is_some()
    }

    /// Carries out all the commands, or else none. What the window knows of a renamed table follows it.
    fn try_edit(&mut self, commands: Vec<Command>) -> Result<()> {
        let mut scene = self.scene().clone();
        scene.edit(&commands)?;
        let renamings = Vec::from_iter(commands.iter().filter_map(renaming));
        renamings.iter().for_each(|(old, new)| self.timeline.copy_mutes(old, new));
        self.timeline.change(Change::Edit(commands), &scene)?;
        for (old, new) in renamings {
            self.drafts.rename(&old, &new);
            self.drafts.rebase(&scene);
            if self.selection.as_ref() == Some(&old) {
                self.selection = Some(new);
            }
        }
        self.document.commit(scene);
        self.check_selection();
        Ok(())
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

/// The old and the new path of the table that a command renames, if it does that.
fn renaming(command: &Command) -> Option<(Keys, Keys)> {
    let Command::Rename { path, name, .. } = command else { return None };
    let old = split_path(path).ok()?;
    let new = [old.split_last()?.1, std::slice::from_ref(name)].concat();
    Some((old, new))
}
