//! Where the files that a scene names come from.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{AssetCache, Error, Result};

/// Finds the files that a scene names. Nothing else in the library reads a disk, so a scene can as
/// well be built in, dropped on a web page or sent to a worker.
pub trait Assets: Send + Sync {
    /// The content of the file at `path`, which is relative to the scene, unless it is over `limit` bytes.
    /// Make its errors with [`Error::input`].
    fn read(&self, path: &str, limit: u64) -> Result<Arc<[u8]>>;

    /// How to name that file to a user. For a file on disk that is its path from the current folder.
    fn describe(&self, path: &str) -> String {
        path.to_owned()
    }

    /// The cache for things that are made from these files, if there is one.
    #[doc(hidden)]
    fn cache(&self) -> Option<&AssetCache> {
        None
    }
}

/// The files under a folder on disk.
pub struct Folder(pub PathBuf);

impl Folder {
    fn resolve(&self, path: &str) -> PathBuf {
        // Scenes written on Windows use backslashes.
        let exact = self.0.join(path);
        if exact.exists() { exact } else { self.0.join(path.replace('\\', "/")) }
    }

    /// The content of a file, unless it is over `limit` bytes.
    pub fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
        let refuse = |error: std::io::Error| match error.kind() {
            ErrorKind::NotFound => Error::input(
                format!("there is no file {}", path.display()),
                "check the path and its spelling",
            ),
            _ => Error::input(
                format!("cannot read {}: {error}", path.display()),
                "name a file that you may read",
            ),
        };
        let file = File::open(path).map_err(refuse)?;
        check_size(&path.to_string_lossy(), file.metadata().map_err(refuse)?.len(), limit)?;
        // A pipe or a device states no size.
        let mut bytes = Vec::new();
        file.take(limit + 1).read_to_end(&mut bytes).map_err(refuse)?;
        check_size(&path.to_string_lossy(), bytes.len() as u64, limit)?;
        Ok(bytes)
    }
}

impl Assets for Folder {
    fn read(&self, path: &str, limit: u64) -> Result<Arc<[u8]>> {
        Self::read_file(&self.resolve(path), limit).map(Arc::from)
    }

    fn describe(&self, path: &str) -> String {
        self.resolve(path).display().to_string()
    }
}

/// Files held in memory, by the paths that a scene has for them.
#[derive(Clone, Default)]
pub struct Files(pub BTreeMap<String, Arc<[u8]>>);

impl Assets for Files {
    fn read(&self, path: &str, limit: u64) -> Result<Arc<[u8]>> {
        let missing = || {
            let remedy = "load the scene from a file beside it, or hand it over with the scene";
            Error::input(format!("the file {path} did not come with the scene"), remedy)
        };
        let bytes = self.0.get(path).ok_or_else(missing)?;
        check_size(path, bytes.len() as u64, limit)?;
        Ok(bytes.clone())
    }
}

/// One file in memory, over other assets.
pub struct Overlay {
    /// The path by which a scene names it.
    pub path: String,
    /// The file's bytes.
    pub content: Arc<[u8]>,
    /// Where all other files come from.
    pub below: Arc<dyn Assets>,
}

impl Assets for Overlay {
    fn read(&self, path: &str, limit: u64) -> Result<Arc<[u8]>> {
        if path != self.path {
            return self.below.read(path, limit);
        }
        check_size(path, self.content.len() as u64, limit).map(|()| self.content.clone())
    }

    fn describe(&self, path: &str) -> String {
        if path == self.path { path.to_owned() } else { self.below.describe(path) }
    }
}

fn check_size(path: &str, size: u64, limit: u64) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    let cause = format!("{path} is larger than {} MiB, the limit for a file of its kind", limit >> 20);
    Err(Error::input(cause, "check that it is the file you meant"))
}
