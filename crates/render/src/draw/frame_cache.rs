//! A cache that holds what the last frame used, and no more.

use teem_core::Result;

pub struct FrameCache<K, V> {
    /// Each key and value, with whether this frame has used it.
    entries: Vec<(K, V, bool)>,
}

impl<K, V> Default for FrameCache<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<K: PartialEq, V: Clone> FrameCache<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce(&K) -> Result<V>) -> Result<V> {
        if let Some((_, value, is_used)) = self.entries.iter_mut().find(|(known, ..)| *known == key) {
            *is_used = true;
            return Ok(value.clone());
        }
        let value = make(&key)?;
        self.entries.push((key, value.clone(), true));
        Ok(value)
    }

    /// Drops what has not been asked for since the last call.
    pub fn end_frame(&mut self) {
        self.entries.retain_mut(|(_, _, is_used)| std::mem::take(is_used));
    }
}
