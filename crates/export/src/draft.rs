//! A file that is written beside its target and renamed when it is whole.

use std::fmt::Display;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use teem_core::{Error, Result};
use tempfile::TempPath;

use crate::destination::resolve;

/// A hidden file that will replace its target. Dropping it removes it.
pub(crate) struct Draft {
    temporary: TempPath,
    target: PathBuf,
    /// The target as the user spelled it.
    name: String,
}

impl Draft {
    /// Starts a draft, or says why `path` cannot be written. A link there is written through. The draft lies beside its
    /// target, or in `folder`, which must be on the same disk.
    pub(crate) fn begin(path: &Path, folder: Option<&Path>) -> Result<(Self, File)> {
        let (target, name) = (resolve(path), path.to_string_lossy().into_owned());
        let refuse = |cause: &str, remedy: &str| Error::input(cause, remedy).in_file(&name, None);
        let cannot_write = |error: std::io::Error| match error.kind() {
            ErrorKind::NotFound => refuse("its folder does not exist", "make the folder, or check the path"),
            kind => refuse(
                &format!("cannot write there: {kind}"),
                "name a file in a folder that you may write to",
            ),
        };
        let permissions = match target.metadata() {
            Ok(existing) if !existing.is_file() => {
                return Err(refuse("this is not an ordinary file", "choose another name"));
            }
            Ok(existing) if existing.permissions().readonly() => {
                return Err(refuse("this file is read-only", "choose another name, or make it writable"));
            }
            Ok(existing) => Some(existing.permissions()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(cannot_write(error)),
        };
        // Opened as any new file is, so that it is not private as a temporary one would be.
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".teem-")
            .suffix(".part")
            .make_in(folder.or(target.parent()).unwrap_or(&target), |path| File::create_new(path))
            .map_err(cannot_write)?
            .into_parts();
        if let Some(permissions) = permissions {
            // Some file systems have none to set.
            file.set_permissions(permissions).ok();
        }
        Ok((Self { temporary, target, name }, file))
    }

    /// The absolute path that it has until it is published.
    pub(crate) fn path(&self) -> &Path {
        &self.temporary
    }

    /// Whether publishing it would replace a file.
    pub(crate) fn replaces(&self) -> bool {
        self.target.exists()
    }

    /// If it would replace a file, takes a free name beside that one instead, and returns it.
    pub(crate) fn keep_older(&mut self) -> Option<PathBuf> {
        self.replaces().then(|| {
            self.target = free_name(&self.target, "partial");
            self.target.clone()
        })
    }

    /// The absolute path that it has once it is published.
    pub(crate) fn target(&self) -> &Path {
        &self.target
    }

    /// An error for a write that failed.
    pub(crate) fn failure(&self, cause: impl Display) -> Error {
        failure(&self.name, cause)
    }

    /// Puts it in its target's place, once its content has reached the disk. If the target cannot be replaced, as
    /// when another program has it open on Windows, the draft is kept and the error names it.
    pub(crate) fn publish(self) -> Result<()> {
        let written = File::options().write(true).open(self.path()).and_then(|file| file.sync_all());
        written.map_err(|error| self.failure(error))?;
        self.temporary.persist(&self.target).map_err(|mut refusal| {
            refusal.path.disable_cleanup(true);
            let spare = free_name(&self.target, "new");
            let kept =
                refusal.path.persist(&spare).map_or_else(|hidden| hidden.path.to_path_buf(), |()| spare);
            Error::failure(format!("it cannot be replaced: {}", refusal.error))
                .with_remedy(format!("close any program that has it open, and rename {}", kept.display()))
                .in_file(&self.name, None)
        })
    }
}

/// The first of `NAME.label.EXT`, `NAME.label-2.EXT` and so on that nothing has.
pub(crate) fn free_name(path: &Path, label: &str) -> PathBuf {
    let named = |label: String| {
        let mut name = path.with_extension(label);
        name.add_extension(path.extension().unwrap_or_default());
        name
    };
    let labels = (1..).map(|number| if number == 1 { label.to_owned() } else { format!("{label}-{number}") });
    labels
        .map(named)
        .find(|name| name.symlink_metadata().is_err())
        .expect("a folder holds finitely many names")
}

/// Says why a file cannot be written, before the work that would fill it.
pub fn check_writable(path: &Path) -> Result<()> {
    Draft::begin(path, None).map(drop)
}

/// Writes a file whole or not at all.
pub fn write_whole(path: &Path, content: &[u8]) -> Result<()> {
    let (draft, mut file) = Draft::begin(path, None)?;
    std::io::Write::write_all(&mut file, content).map_err(|error| draft.failure(error))?;
    drop(file);
    draft.publish()
}

pub(crate) fn failure(name: &str, cause: impl Display) -> Error {
    Error::failure(format!("writing failed: {cause}"))
        .with_remedy("check that the disk has room")
        .in_file(name, None)
}
