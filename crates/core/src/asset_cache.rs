//! A cache of what has been made from a scene's files, so that each thing is made once.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Assets, Result};

/// The most items that are cached. It is enough for a menu of meshes to be gone through twice.
const MAX_ITEMS: usize = 12;

type Item = (String, Arc<dyn Any + Send + Sync>);

/// A scene's files, and the things last made from them. Every version of an edited scene shares one cache, so a
/// thread can prepare what an edit will need while the run goes on.
pub struct AssetCache {
    files: Arc<dyn Assets>,
    /// The cached items by key, the most recently used last.
    items: Mutex<Vec<Item>>,
    stamps: Mutex<BTreeMap<String, Stamp>>,
}

/// A fingerprint of a file's content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// The file's size, in bytes.
    pub bytes: usize,
    /// The 64-bit XXH3 hash of its content.
    pub hash: u64,
}

impl AssetCache {
    /// Makes an empty cache over `files`.
    pub fn new(files: Arc<dyn Assets>) -> Self {
        Self { files, items: Mutex::default(), stamps: Mutex::default() }
    }

    /// The stamp of each file that has been read, by its path in the scene.
    pub fn stamps(&self) -> BTreeMap<String, Stamp> {
        self.stamps.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Returns the item cached under `key`, or makes and caches it. The key must describe the item in full.
    pub fn fetch<T: Any + Send + Sync>(
        assets: &dyn Assets,
        key: String,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let Some(cache) = assets.cache() else { return make().map(Arc::new) };
        let items = || cache.items.lock().unwrap_or_else(PoisonError::into_inner);
        let known = items()
            .iter()
            .find(|(known, _)| *known == key)
            .and_then(|(_, item)| item.clone().downcast().ok());
        let item = known.map_or_else(|| make().map(Arc::new), Ok)?;
        let mut items = items();
        items.retain(|(known, _)| *known != key);
        if items.len() == MAX_ITEMS {
            items.remove(0);
        }
        items.push((key, item.clone()));
        Ok(item)
    }
}

impl Assets for AssetCache {
    fn read(&self, path: &str, limit: u64) -> Result<Arc<[u8]>> {
        let content = self.files.read(path, limit)?;
        let stamp = Stamp { bytes: content.len(), hash: xxhash_rust::xxh3::xxh3_64(&content) };
        self.stamps.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), stamp);
        Ok(content)
    }

    fn describe(&self, path: &str) -> String {
        self.files.describe(path)
    }

    fn cache(&self) -> Option<&AssetCache> {
        Some(self)
    }
}
