//! The scene as it is saved, with its earlier and later versions.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use teem::{Result, Scene};

/// The limit on undo steps. Each holds a whole scene, with its paint strokes.
const MAX_UNDO_STEPS: usize = 200;

/// A scene that is being edited.
#[derive(Clone)]
pub struct Document {
    current: Version,
    undo_stack: VecDeque<Version>,
    redo_stack: Vec<Version>,
    /// The number of the version that is in the file, if any is.
    saved: Option<u64>,
    versions_made: u64,
    /// Whether the next edit belongs to the same drag or stroke as the last.
    is_in_gesture: bool,
    file: Option<PathBuf>,
}

#[derive(Clone)]
struct Version {
    scene: Scene,
    number: u64,
}

impl Document {
    /// Starts with no edits. A gallery scene has no `file`.
    pub fn new(scene: Scene, file: Option<PathBuf>) -> Self {
        Self {
            current: Version { scene, number: 0 },
            undo_stack: VecDeque::new(),
            redo_stack: Vec::new(),
            saved: Some(0),
            versions_made: 0,
            is_in_gesture: false,
            file,
        }
    }

    /// The scene with every edit applied.
    pub fn scene(&self) -> &Scene {
        &self.current.scene
    }

    /// Where it is saved.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Its file's name without the folder and extension, or its name in the gallery.
    pub(crate) fn name(&self) -> String {
        let path = self.file().unwrap_or(Path::new(self.scene().name()));
        path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether it has edits that its file has not.
    pub fn is_unsaved(&self) -> bool {
        self.saved != Some(self.current.number)
    }

    pub(crate) fn mark_saved(&mut self) {
        self.saved = Some(self.current.number);
    }

    /// Notes that the file now holds something else.
    pub(crate) fn mark_unsaved(&mut self) {
        self.saved = None;
    }

    /// Notes that it has been saved to a new `file`, from which it reads back as `scene`.
    pub(crate) fn move_to(&mut self, file: PathBuf, scene: Scene) {
        (self.file, self.current.scene) = (Some(file), scene);
    }

    /// Makes `scene` the current version. All that is committed until [`end_gesture`](Self::end_gesture)
    /// is undone as one step.
    pub(super) fn commit(&mut self, scene: Scene) {
        self.versions_made += 1;
        let previous = std::mem::replace(&mut self.current, Version { scene, number: self.versions_made });
        if !std::mem::replace(&mut self.is_in_gesture, true) {
            if self.undo_stack.len() == MAX_UNDO_STEPS {
                self.undo_stack.pop_front();
            }
            self.undo_stack.push_back(previous);
        }
        self.redo_stack.clear();
    }

    pub(crate) fn end_gesture(&mut self) {
        self.is_in_gesture = false;
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    /// Goes back a step, if `run` accepts that version.
    pub(super) fn undo(&mut self, run: impl FnOnce(&Scene) -> Result<()>) -> Result<()> {
        self.undo_stack.back().map_or(Ok(()), |version| run(&version.scene))?;
        self.redo_stack
            .extend(self.undo_stack.pop_back().map(|version| std::mem::replace(&mut self.current, version)));
        self.end_gesture();
        Ok(())
    }

    /// Goes forward a step, if `run` accepts that version.
    pub(super) fn redo(&mut self, run: impl FnOnce(&Scene) -> Result<()>) -> Result<()> {
        self.redo_stack.last().map_or(Ok(()), |version| run(&version.scene))?;
        self.undo_stack
            .extend(self.redo_stack.pop().map(|version| std::mem::replace(&mut self.current, version)));
        Ok(())
    }
}
