//! Building a scene from types, and handles to its parts.
//!
//! Each table of the scene format is a type here, with a method for each key. Its `new` takes the keys that are
//! required. Adding a table gives a [`Handle`], which has the same methods and leads to each key's own handle.
//!
//! ```
//! use teem::build::*;
//! use teem::{Backend, Options, Scene, Simulation};
//!
//! let mut scene = Scene::new(Settings::new().dt(0.01))?;
//! scene.add("gravity", UniformForce::new([0.0, 0.0, -9.81]))?;
//! let ball = scene.add("ball", SphereCollider::new(0.5).friction(0.2))?;
//! let ball_position = ball.position();
//!
//! let mut simulation = Simulation::new(scene, Options::default().backend(Backend::Cpu))?;
//! simulation.set(&ball_position, [1.0, 0.0, 0.0])?;
//! let puff = Particles::new().capacity(100).emitter(PointEmitter::new().burst(100).speed([1.0, 2.0]));
//! let puff = simulation.add("puff", puff)?;
//! simulation.step(10)?;
//! assert_eq!(simulation.elements(puff.key()).wait()?.len(), 100);
//! simulation.remove(&puff)?;
//! # Ok::<(), teem::Error>(())
//! ```

mod handle;
#[macro_use]
mod macros;
#[rustfmt::skip]
mod tables;
mod values;

use teem_core::text::suggest;
use teem_core::{Error, Result};

use crate::schema::{Kind, Param};
use crate::{Command, Scene};
pub use handle::Handle;
pub use tables::*;
pub use values::{Color, DriverValue, Interval, NamedValue, Setting, Spread};

/// A table that stands in a scene under a name of its own, such as a force, a collider or a system.
pub trait Entry: Setting {
    /// The scene's table that holds it.
    #[doc(hidden)]
    const SECTION: &'static str;
}

impl Scene {
    /// A scene with nothing in it yet. The files that it names are looked for in the current folder, or are given by
    /// [`add_file`](Self::add_file).
    pub fn new(settings: Settings) -> Result<Self> {
        let mut scene = Self::parse(&format!("version = {}\n", crate::scene::spec::VERSION))?;
        let settings = settings.to_value();
        let keys = settings.as_object().into_iter().flatten();
        scene.edit(&Vec::from_iter(
            keys.map(|(key, value)| Command::set(key, crate::scene::text::to_toml(value))),
        ))?;
        Ok(scene)
    }

    /// Adds a force, a collider, a system or any other named table. What it names must be there already.
    pub fn add<T: Entry>(&mut self, name: &str, table: T) -> Result<Handle<T>> {
        let handle = self.unused_handle(name)?;
        self.edit(&[handle.command(&table)]).map(|()| handle)
    }

    /// Takes such a table away, unless something else in the scene names it.
    pub fn remove<T: Entry>(&mut self, table: &Handle<T>) -> Result<()> {
        self.edit(&[Command::remove(table.to_string())])
    }

    /// Sets a key, structural ones included.
    pub fn put<T: Setting>(&mut self, key: &Handle<T>, value: impl Into<T>) -> Result<()> {
        self.check_handle(key)?;
        self.edit(&[key.command(&value.into())])
    }

    /// The handle of a table that it has, as one from a file does. The table must be of that type.
    pub fn handle<T: Entry>(&self, name: &str) -> Result<Handle<T>> {
        if !T::is_own_variant(self.entry(T::SECTION, name)?) {
            let wanted = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
            let cause = format!("it is not a `{wanted}`");
            return Err(Error::input(cause, "ask for its own type").under(name).under(T::SECTION));
        }
        Ok(Handle::of_entry(name))
    }

    /// Refuses a key of a named table that has been removed, which setting it would bring back in part.
    pub(crate) fn check_handle<T>(&self, key: &Handle<T>) -> Result<()> {
        let is_named = |section: &str| {
            Param::scene().child(self.values(), section).is_some_and(|it| matches!(it.kind, Kind::Named(_)))
        };
        match &key.keys()[..] {
            [section, name, _, ..] if is_named(section) => self.entry(section, name).map(drop),
            _ => Ok(()),
        }
    }

    fn entry(&self, section: &str, name: &str) -> Result<&serde_json::Value> {
        let tables = &self.values()[section];
        tables.get(name).ok_or_else(|| {
            let names =
                Vec::from_iter(tables.as_object().into_iter().flatten().map(|(name, _)| name.as_str()));
            let remedy = if names.is_empty() { "add it first".to_owned() } else { suggest(name, &names) };
            Error::input(format!("the scene has no `{name}` under `{section}`"), remedy)
        })
    }

    pub(crate) fn unused_handle<T: Entry>(&self, name: &str) -> Result<Handle<T>> {
        if self.values()[T::SECTION].get(name).is_some() {
            let error = Error::input("the scene has that already", "give another name, or set its keys");
            return Err(error.under(name).under(T::SECTION));
        }
        Ok(Handle::of_entry(name))
    }
}
