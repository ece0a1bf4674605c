//! Decides what to do with files that are dropped or picked together.

use std::path::Path;

use teem::assets::FileKind;
use teem::{Error, Result, Scene};

use super::disk;
use crate::inspector::to_toml;

/// The number of people in the crowd that is made for a dropped floor plan.
const PEOPLE: u32 = 50;

/// The main file among those dropped together. The rest are there for it to refer to.
pub enum ImportedFile {
    /// A scene's own file, or a crowd made for a floor plan.
    Scene(Scene),
    /// A model or a logo, for particles to gather on.
    Mesh(String),
    /// A sound for the scene to play.
    Sound(String),
}

impl ImportedFile {
    /// Picks the main one of files that have been [stored](super::keep_file).
    pub fn of(names: &[String]) -> Result<Self> {
        let find = |kind: FileKind| names.iter().find(|name| FileKind::of(name) == Some(kind)).cloned();
        if let Some(name) = find(FileKind::Scene) {
            disk::load(name.as_ref()).map(Self::Scene)
        } else if let Some(name) = find(FileKind::Model) {
            Ok(Self::Mesh(name))
        } else if let Some(name) = find(FileKind::FloorPlan) {
            crowd_on(&name).map(Self::Scene)
        } else if let Some(name) = find(FileKind::Sound) {
            Ok(Self::Sound(name))
        } else if let Some(name) = find(FileKind::Logo) {
            Ok(Self::Mesh(name))
        } else {
            let remedy = "drop a TOML scene, a model, a logo, a DXF, GeoJSON or WKT floor plan, or a tune";
            Err(Error::input("Teem does not open this kind of file", remedy).in_file(&names.join(", "), None))
        }
    }

    /// Returns the scene to open for this file when none is open, and the file again if it has yet to be applied.
    pub fn into_first_scene(self) -> Result<(Scene, Option<Self>)> {
        match self {
            Self::Scene(scene) => Ok((scene, None)),
            Self::Mesh(name) => {
                let mut scene = disk::read_scene(&stem(&name), include_bytes!("showcase.toml"))?;
                scene.set("particles.motes.target.model", to_toml(&name.as_str().into()))?;
                Ok((scene, None))
            }
            Self::Sound(_) => Ok((disk::load("equalizer".as_ref())?, Some(self))),
        }
    }
}

fn stem(name: &str) -> String {
    Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Makes a crowd scene for a floor plan. Its people take the plan's exits, or stand until the user draws one.
fn crowd_on(plan: &str) -> Result<Scene> {
    let toml = format!(
        "version = 1\n\
         description = \"Draw exits, walls and start areas with the tools on the left\"\n\n\
         [crowd.people]\n\
         plan = {}\n\
         groups.visitors.count = {PEOPLE}\n",
        to_toml(&plan.into())
    );
    disk::read_scene(&stem(plan), toml.as_bytes())
}
