//! What an unfinished output has been given, so that a resumed run can give it all again.
//!
//! Few formats can be reopened and continued, and none with the bytes of an unbroken run. So a run that saves
//! checkpoints also appends each frame to a journal, and a resumed run feeds that to a fresh writer. The journal
//! lies in the folder `NAME.unfinished` with the output's drafts, so nothing else is left when a run is killed.
//!
//! An entry is its length as a little-endian `u64`, and its bytes.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use teem_core::{Error, Result};
use xxhash_rust::xxh3::Xxh3;

use crate::destination::resolve;
use crate::{Destination, check_writable};

const JOURNAL: &str = "teem-journal";

/// How much of a journal a checkpoint vouches for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JournalPosition {
    /// The length of that part, in bytes.
    pub length: u64,
    /// The hash of those bytes.
    pub hash: u64,
}

/// An output's open journal. Dropping it removes its folder, unless a checkpoint needs that.
pub struct Journal {
    file: File,
    folder: PathBuf,
    hasher: Xxh3,
    length: u64,
    is_needed: bool,
}

impl Journal {
    /// The folder of an output's journal and drafts.
    pub fn folder_of(destination: &Destination) -> PathBuf {
        resolve(destination.path()).with_added_extension("unfinished")
    }

    /// Whether an output has a journal.
    pub fn exists(destination: &Destination) -> bool {
        Self::folder_of(destination).join(JOURNAL).exists()
    }

    /// Opens an output's journal, or starts one, and keeps what lies before the mark. The output's drafts then
    /// go into the same folder.
    pub fn open(destination: &mut Destination, mark: JournalPosition) -> Result<Self> {
        let folder = Self::folder_of(destination);
        if !destination.is_numbered() {
            check_writable(destination.path())?;
        }
        let refuse =
            |cause: &str, remedy: &str| Error::input(cause, remedy).in_file(&folder.to_string_lossy(), None);
        let cannot_write =
            |error: io::Error| refuse(&format!("cannot write there: {}", error.kind()), "check the path");
        let mut options = File::options();
        let file = fs::create_dir_all(&folder)
            .and_then(|()| options.read(true).append(true).create(true).open(folder.join(JOURNAL)));
        let file = file.map_err(cannot_write)?;
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(refuse(
                "another run is writing this output",
                "stop that one, or choose another name",
            ));
        }
        remove_drafts(&folder).map_err(cannot_write)?;

        let mut hasher = Xxh3::new();
        io::copy(&mut (&file).take(mark.length), &mut hasher).map_err(cannot_write)?;
        if mark.length > 0 && hasher.digest() != mark.hash {
            let remedy = "write the rest of the run to another file, or start the run anew";
            return Err(refuse("these are not the frames that came before the checkpoint", remedy));
        }
        // Windows cannot shorten a file through a handle that only appends.
        File::options()
            .write(true)
            .open(folder.join(JOURNAL))
            .and_then(|file| file.set_len(mark.length))
            .map_err(cannot_write)?;
        destination.keep_drafts_in(folder.clone());
        Ok(Self { file, folder, hasher, length: mark.length, is_needed: mark.length > 0 })
    }

    /// Gives `take` each entry in turn.
    pub fn replay(&self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut reader = BufReader::new(&self.file);
        reader.rewind().map_err(|error| self.failure(&error))?;
        let (mut reader, mut length, mut entry) = (reader.take(self.length), [0; 8], Vec::new());
        while reader.limit() > 0 {
            entry.clear();
            let read = reader
                .read_exact(&mut length)
                .and_then(|()| (&mut reader).take(u64::from_le_bytes(length)).read_to_end(&mut entry));
            read.map_err(|error| self.failure(&error))?;
            take(&entry)?;
        }
        Ok(())
    }

    /// Adds an entry.
    pub fn append(&mut self, entry: &[u8]) -> Result<()> {
        for bytes in [&(entry.len() as u64).to_le_bytes(), entry] {
            self.file.write_all(bytes).map_err(|error| self.failure(&error))?;
            self.hasher.update(bytes);
            self.length += bytes.len() as u64;
        }
        Ok(())
    }

    /// Brings its entries to the disk, for a checkpoint that is about to be saved.
    pub fn mark(&mut self) -> Result<JournalPosition> {
        self.file.sync_data().map_err(|error| self.failure(&error))?;
        self.is_needed |= self.length > 0;
        Ok(JournalPosition { length: self.length, hash: self.hasher.digest() })
    }

    /// Removes it, once its output is whole.
    pub fn discard(mut self) {
        self.is_needed = false;
    }

    fn failure(&self, error: &io::Error) -> Error {
        crate::draft::failure(&self.folder.to_string_lossy(), error)
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // A folder that holds anything else, such as frames that could not be put in place, stays.
        if !self.is_needed && fs::remove_file(self.folder.join(JOURNAL)).is_ok() {
            fs::remove_dir(&self.folder).ok();
        }
    }
}

/// Removes what a killed run has left, all of which the journal can make again.
fn remove_drafts(folder: &Path) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        if entry
            .file_name()
            .to_str()
            .is_some_and(|name| name.starts_with(".teem-") && name.ends_with(".part"))
        {
            if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())?
            } else {
                fs::remove_file(entry.path())?
            }
        }
    }
    Ok(())
}
