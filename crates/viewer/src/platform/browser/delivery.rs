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
            let remedy = "drop a TOML scene, a model, a logo, a WKT or GeoJSON floor plan, or a tune";
            Err(Error::input("Teem does not open this kind of file", remedy).in_file(&names.join(", "), None))
        }
    }

    /// The scene to open for it where none is open.
    pub fn first_scene(&self) -> Result<Scene> {
        match self {
            Self::Scene(scene) => Ok(scene.clone()),
            Self::Mesh(_) => disk::load("dream".as_ref()),
            Self::Tune(_) => disk::load("equalizer".as_ref()),
        }
    }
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
    let name = Path::new(plan).file_stem().unwrap_or_default().to_string_lossy();
    disk::read_scene(&name, toml.as_bytes())
}
