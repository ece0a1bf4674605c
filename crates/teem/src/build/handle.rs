//! The typed path of a table or a key.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use teem_core::text::key_path;

use super::{Entry, Setting, Settings};
use crate::Command;
use crate::scene::text::to_toml;

/// Names a table or a key of a scene whose value is a `T`. It prints as the dotted path, which a driver takes.
///
/// It holds in every copy of that scene, and in its simulations. Making one allocates, so keep those that are set
/// in every frame.
pub struct Handle<T> {
    keys: Arc<[String]>,
    value: PhantomData<fn() -> T>,
}

impl Handle<Settings> {
    /// That of any scene's own keys, such as its camera.
    pub fn settings() -> Self {
        Self { keys: Arc::new([]), value: PhantomData }
    }
}

impl<T> Handle<T> {
    /// The last key of its path. For a system that is the name which [`Simulation`](crate::Simulation) takes.
    pub fn key(&self) -> &str {
        self.keys.last().map_or("", String::as_str)
    }

    /// The handle of the same table as one of its variants, such as a [`ConeEmitter`](super::ConeEmitter) for an
    /// [`Emitter`](super::Emitter). Setting a key that the table's own variant lacks is refused.
    pub fn variant<V: Into<T>>(&self) -> Handle<V> {
        self.child(&[])
    }

    pub(crate) fn of_entry(name: &str) -> Self
    where
        T: Entry,
    {
        Handle::settings().child(&[T::SECTION, name])
    }

    pub(super) fn child<C>(&self, keys: &[&str]) -> Handle<C> {
        let keys = self.keys.iter().cloned().chain(keys.iter().map(|key| (*key).to_owned()));
        Handle { keys: keys.collect(), value: PhantomData }
    }

    pub(crate) fn keys(&self) -> &Arc<[String]> {
        &self.keys
    }

    /// The command that sets it.
    pub(crate) fn command(&self, value: &T) -> Command
    where
        T: Setting,
    {
        Command::set(self.to_string(), to_toml(&value.to_value()))
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self { keys: self.keys.clone(), value: PhantomData }
    }
}

impl<T> fmt::Display for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&key_path(&self.keys))
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Handle({self})")
    }
}

impl<T> From<Handle<T>> for String {
    fn from(handle: Handle<T>) -> Self {
        handle.to_string()
    }
}
