//! Keeping track of the files that a run reads, so that no output replaces one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use teem::internal::core::Assets;
use teem::{Error, Result, Scene};
use teem_export::Destination;
use teem_study::Input;
use xxhash_rust::xxh3::xxh3_64;

/// A scene's files, noted as they are read.
pub(crate) struct Inputs {
    assets: Arc<dyn Assets>,
    /// Those read since the last check.
    unchecked: Mutex<Vec<PathBuf>>,
    /// The size and the hash of each, by its path in the scene.
    contents: Mutex<BTreeMap<String, (usize, u64)>>,
}

impl Inputs {
    /// Starts with the scene's own file.
    pub(crate) fn watch(scene: Scene, path: &Path) -> (Scene, Arc<Self>) {
        let inputs = Arc::new(Self {
            assets: scene.assets().clone(),
            unchecked: Mutex::new(vec![path.to_owned()]),
            contents: Mutex::default(),
        });
        (scene.with_assets(inputs.clone()), inputs)
    }

    /// Refuses an output that would replace a file read so far.
    pub(crate) fn protect(&self, outputs: &[Destination]) -> Result<()> {
        self.refuse_clash(|input| outputs.iter().find(|output| output.covers(input)).map(Destination::path))
    }

    /// The same, for one plain file.
    pub(crate) fn protect_file(&self, output: &Path) -> Result<()> {
        self.refuse_clash(|input| teem_export::is_same_file(output, input).then_some(output))
    }

    fn refuse_clash<'a>(&self, replaces: impl Fn(&Path) -> Option<&'a Path>) -> Result<()> {
        for input in self.unchecked.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            if let Some(output) = replaces(&input).filter(|_| input.exists()) {
                let cause = format!("this output would overwrite {}, which the run reads", input.display());
                return Err(
                    Error::input(cause, "choose another name").in_file(&output.to_string_lossy(), None)
                );
            }
        }
        Ok(())
    }

    /// Each file that the scene has named, with its size and hash.
    pub(crate) fn read_so_far(&self) -> Vec<Input> {
        let files = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        files.iter().map(|(path, &(bytes, hash))| Input { path: path.clone(), bytes, hash }).collect()
    }
}

impl Assets for Inputs {
    fn read(&self, path: &str, limit: u64) -> Result<Arc<[u8]>> {
        self.unchecked.lock().unwrap_or_else(PoisonError::into_inner).push(self.describe(path).into());
        let content = self.assets.read(path, limit)?;
        let figures = (content.len(), xxh3_64(&content));
        self.contents.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), figures);
        Ok(content)
    }

    fn describe(&self, path: &str) -> String {
        self.assets.describe(path)
    }
}
