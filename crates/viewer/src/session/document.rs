//! The scene as it is saved, with its earlier and later versions.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use teem::{Result, Scene};

/// Each holds a whole scene, strokes and all.
const MAX_UNDO_STEPS: usize = 200;

/// A scene that is being edited.
#[derive(Clone)]
pub struct Document {
    current: Version,
    earlier: VecDeque<Version>,
    later: Vec<Version>,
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
    /// A gallery scene has no `file`.
    pub fn new(scene: Scene, file: Option<PathBuf>) -> Self {
        Self {
            current: Version { scene, number: 0 },
            earlier: VecDeque::new(),
            later: Vec::new(),
            saved: Some(0),
            versions_made: 0,
            is_in_gesture: false,
            file,
        }
    }

    /// With every edit.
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
            if self.earlier.len() == MAX_UNDO_STEPS {
                self.earlier.pop_front();
            }
            self.earlier.push_back(previous);
        }
        self.later.clear();
    }

    pub(crate) fn end_gesture(&mut self) {
        self.is_in_gesture = false;
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    /// Goes back a step, if `run` accepts that version.
    pub(super) fn undo(&mut self, run: impl FnOnce(&Scene) -> Result<()>) -> Result<()> {
        self.earlier.back().map_or(Ok(()), |version| run(&version.scene))?;
        self.later
            .extend(self.earlier.pop_back().map(|version| std::mem::replace(&mut self.current, version)));
        self.end_gesture();
        Ok(())
    }

    /// Goes forward a step, if `run` accepts that version.
    pub(super) fn redo(&mut self, run: impl FnOnce(&Scene) -> Result<()>) -> Result<()> {
        self.later.last().map_or(Ok(()), |version| run(&version.scene))?;
        self.earlier.extend(self.later.pop().map(|version| std::mem::replace(&mut self.current, version)));
        Ok(())
    }
}
