//! An index file, with a folder beside it that has files for each frame.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use teem_core::{Error, Result};
use tempfile::TempDir;

use crate::Destination;
use crate::draft::Draft;

/// Its presence tells that a folder is one of these, and may be replaced.
const MARKER: &str = ".teem";

pub(crate) type Sink = BufWriter<File>;

/// Both are drafts until they are published together.
pub(crate) struct Series {
    index: Draft,
    drafts: TempDir,
    folder: PathBuf,
}

impl Series {
    pub fn begin(destination: &Destination) -> Result<Self> {
        let (index, _) = Draft::begin(destination.path())?;
        let folder = destination.folder().unwrap_or_default();
        let is_empty = folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        if folder.exists() && !is_empty && !folder.join(MARKER).exists() {
            let cause = format!("its frames would replace {}, which Teem did not write", folder.display());
            return Err(Error::input(cause, "choose another name")
                .in_file(&destination.path().to_string_lossy(), None));
        }
        let drafts = hidden_beside(&folder).map_err(|error| index.failure(error))?;
        let series = Self { index, drafts, folder };
        series.add(MARKER, |_| Ok(()))?;
        Ok(series)
    }

    /// How the index names a file of the folder. The folder's part needs no escaping.
    pub fn reference(&self, name: &str) -> String {
        format!("{}/{name}", self.folder.file_name().unwrap_or_default().to_string_lossy())
    }

    /// Adds a file whole or not at all.
    pub fn add(&self, name: &str, content: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<()> {
        let path = self.drafts.path().join(name);
        fill(&path, content).map_err(|error| {
            fs::remove_file(&path).ok();
            self.index.failure(error)
        })
    }

    pub fn replaces(&self) -> bool {
        self.index.replaces() || self.folder.exists()
    }

    pub fn publish(mut self, index: impl FnOnce(&Self, &mut Sink) -> io::Result<()>) -> Result<()> {
        let swap = || {
            fill(self.index.path(), |file| index(&self, file))?;
            let bin = hidden_beside(&self.folder)?;
            if self.folder.exists() {
                fs::rename(&self.folder, bin.path().join("old"))?;
            }
            fs::rename(self.drafts.path(), &self.folder)
        };
        swap().map_err(|error| self.index.failure(error))?;
        self.drafts.disable_cleanup(true);
        self.index.publish()
    }
}

fn hidden_beside(path: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(".teem-").suffix(".part").tempdir_in(path.parent().unwrap_or(path))
}

fn fill(path: &Path, content: impl FnOnce(&mut Sink) -> io::Result<()>) -> io::Result<()> {
    let mut file = BufWriter::with_capacity(1 << 20, File::create(path)?);
    content(&mut file)?;
    file.flush()
}
