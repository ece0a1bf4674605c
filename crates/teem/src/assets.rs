//! The files that a scene names, and where they come from.
//!
//! [`Scene::add_file`](crate::Scene::add_file) supplies one from memory. To supply all of them, as from a game's
//! archive, implement [`Assets`] or fill a [`Files`].
//!
//! ```
//! use std::sync::Arc;
//!
//! use teem::Scene;
//! use teem::assets::Files;
//!
//! let mut files = Files::default();
//! files.0.insert("ramp.obj".into(), Arc::from(*b"v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n"));
//! let toml = "version = 1\ncolliders.ramp = { shape = 'mesh', model = 'ramp.obj' }";
//! Scene::from_bytes("level", toml.as_bytes(), Arc::new(files))?.check()?;
//! # Ok::<(), teem::Error>(())
//! ```

use teem_core::text::extension;
pub use teem_core::{Assets, Files};
use teem_geometry::plan::is_plan_file;
use teem_geometry::{built_in, is_logo, is_mesh_file};

/// What a file can be to Teem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A scene's TOML.
    Scene,
    /// A mesh, for any `model` key.
    Model,
    /// A drawing or a picture, whose shape can be a target's `model`.
    Logo,
    /// A crowd's `plan`.
    FloorPlan,
    /// A scene's `sound.file`.
    Sound,
}

impl FileKind {
    /// Goes by the path's extension, and reads nothing.
    pub fn of(path: &str) -> Option<Self> {
        match extension(path).as_str() {
            "toml" => Some(Self::Scene),
            "wav" | "mp3" | "flac" | "ogg" | "oga" => Some(Self::Sound),
            _ if is_mesh_file(path) => Some(Self::Model),
            _ if is_plan_file(path) => Some(Self::FloorPlan),
            _ => is_logo(path).then_some(Self::Logo),
        }
    }
}

/// The names that a `model` key takes in place of a file's.
pub fn built_in_models() -> impl Iterator<Item = &'static str> {
    built_in::names().into_iter()
}
