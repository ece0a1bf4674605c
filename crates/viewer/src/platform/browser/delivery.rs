//! What files that are dropped or picked together are for.

use std::path::Path;

use teem::internal::geometry::is_mesh_file;
use teem::internal::geometry::plan::is_plan_file;
use teem::{Error, Result, Scene};

use super::disk;
use crate::gatherer::Gatherer;
use crate::inspector::to_toml;

const TUNES: [&str; 5] = ["wav", "mp3", "flac", "ogg", "oga"];

/// The people whom a floor plan starts with.
const PEOPLE: u32 = 50;

/// The one file among them that leads. The rest are there for it to name.
pub enum Delivery {
    /// A scene's own file, or a crowd made for a floor plan.
    Scene(Scene),
    /// A model or a logo, for particles to gather on.
    Mesh(String),
    /// A sound for the scene to play.
    Tune(String),
}

impl Delivery {
    /// Of files that have been [kept](super::keep_file).
    pub fn of(names: &[String]) -> Result<Self> {
        let find = |is_wanted: &dyn Fn(&str) -> bool| names.iter().find(|name| is_wanted(name)).cloned();
        if let Some(name) = find(&|name| ends_in(name, &["toml"])) {
            disk::load(name.as_ref()).map(Self::Scene)
        } else if let Some(name) = find(&is_mesh_file) {
            Ok(Self::Mesh(name))
        } else if let Some(name) = find(&is_plan_file) {
            crowd_on(&name).map(Self::Scene)
        } else if let Some(name) = find(&|name| ends_in(name, &TUNES)) {
            Ok(Self::Tune(name))
        } else if let Some(name) = find(&|name| Gatherer::takes(name.as_ref())) {
            Ok(Self::Mesh(name))
        } else {
            let remedy = "drop a TOML scene, a model, a logo, a DXF, GeoJSON or WKT floor plan, or a tune";
            Err(Error::input("Teem does not open this kind of file", remedy).in_file(&names.join(", "), None))
        }
    }

    /// The scene to open for it where none is open, and what is then left to deliver.
    pub fn into_first_scene(self) -> Result<(Scene, Option<Self>)> {
        match self {
            Self::Scene(scene) => Ok((scene, None)),
            Self::Mesh(name) => {
                let mut scene = disk::read_scene(&stem(&name), include_bytes!("showcase.toml"))?;
                scene.set("particles.motes.target.model", to_toml(&name.as_str().into()))?;
                Ok((scene, None))
            }
            Self::Tune(_) => Ok((disk::load("equalizer".as_ref())?, Some(self))),
        }
    }
}

fn stem(name: &str) -> String {
    Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn ends_in(name: &str, extensions: &[&str]) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// People who take the plan's exits, or stand until the user draws one.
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
