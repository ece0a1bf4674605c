//! The browser's stand-in for a disk: the files that the user has dropped or picked, in memory.
//!
//! A browser does not tell a file's folder, so a scene's `models/Fox.gltf` is whichever file is named `Fox.gltf`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use teem::assets::{Assets, Files};
use teem::{Error, Result, Scene, gallery};

/// The largest scene file in bytes, as on a desktop.
pub(super) const SCENE_LIMIT: u64 = 32 << 20;

/// The contents of the imported files, by name.
static FILES: Mutex<BTreeMap<String, Arc<[u8]>>> = Mutex::new(BTreeMap::new());

fn files() -> MutexGuard<'static, BTreeMap<String, Arc<[u8]>>> {
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

struct ImportedAssets;

impl Assets for ImportedAssets {
    fn read(&self, path: &str, limit: u64) -> Result<Arc<[u8]>> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let content = files().get(name).cloned().ok_or_else(|| {
            Error::input(
                format!("this page does not have the file {name}"),
                "drop it here, together with the scene if that is a file",
            )
        })?;
        Files([(name.to_owned(), content)].into()).read(name, limit)
    }
}

/// Keeps a file for scenes to name, in place of any of that name.
pub fn keep_file(name: &str, content: &[u8]) {
    files().insert(name.to_owned(), content.into());
}

/// Opens a gallery scene, or a file that has been imported.
pub fn load(path_or_name: &Path) -> Result<Scene> {
    let name = path_or_name.to_string_lossy();
    match gallery::find(&name) {
        Ok(source) => read_scene(&name, source.as_bytes()),
        Err(_) if files().contains_key(&*name) => {
            read_scene(&name, &ImportedAssets.read(&name, SCENE_LIMIT)?)
        }
        Err(_) if path_or_name.extension().is_some() => {
            Err(Error::input(format!("this page does not have the scene {name}"), "drop that file on it"))
        }
        Err(unknown) => Err(unknown),
    }
}

/// Reads a scene whose files are those that have been imported.
pub fn read_scene(name: &str, bytes: &[u8]) -> Result<Scene> {
    Scene::from_bytes(name, bytes, Arc::new(ImportedAssets))
}

/// How a scene names an imported file: by its name alone.
pub fn path_for_scene(file: &Path, _scene_file: Option<&Path>) -> String {
    file.to_string_lossy().into_owned()
}

/// Always false: a download replaces nothing, since the browser finds it a free name.
pub fn exists(_: &Path) -> bool {
    false
}

/// The file that `scene` was loaded from. One from the gallery or a link has none.
pub fn file_of(scene: &Scene) -> Option<PathBuf> {
    (scene.name().ends_with(".toml") && files().contains_key(scene.name())).then(|| scene.name().into())
}

/// It never reports a change: a page holds a copy of a file, which no other program can change.
pub struct FileWatcher {
    pub file: PathBuf,
}

impl FileWatcher {
    pub fn new(file: &Path) -> Self {
        Self { file: file.to_owned() }
    }

    pub fn has_changed(&mut self) -> bool {
        false
    }
}
