//! What `teem check` says of a mesh file.

use std::fmt;

use serde::Serialize;
use teem_core::{Assets, Error, Result};

use crate::read::{self, RawModel};

/// A mesh file's facts, in its own axes and units.
#[derive(Clone, Debug, Serialize)]
pub struct Description {
    /// The number of triangles, counting a mesh once for each instance.
    pub triangles: usize,
    /// The number of vertices in all instances. A corner counts once for each normal or texture coordinate that it has.
    pub vertices: usize,
    /// The lowest and the highest corner.
    pub bounds: [[f32; 3]; 2],
    /// The number of materials that the triangles use.
    pub materials: usize,
    /// The animations, in the file's order.
    pub clips: Vec<ClipDescription>,
    /// The names of the cameras.
    pub cameras: Vec<String>,
    /// What was amiss but did not stop the reading.
    pub warnings: Vec<String>,
}

/// One animation of a file.
#[derive(Clone, Debug, Serialize)]
pub struct ClipDescription {
    /// What a scene's `clip` calls it.
    pub name: String,
    /// The clip's length, in seconds.
    pub duration: f32,
}

/// Reads and checks a file. Its bounds are those at rest, or `at` so many seconds into its first clip.
pub fn describe(assets: &dyn Assets, path: &str, at: Option<f32>) -> Result<Description> {
    let RawModel { model, warnings, .. } = read::open(assets, path)?;
    let clip = (at.is_some() && !model.clips.is_empty()).then_some(0);
    let pose = model.pose(clip, at.unwrap_or_default());
    if !pose.is_in_range() {
        return Err(Error::input("its first clip moves a vertex beyond 10⁹", "repair the animation's keys")
            .in_file(&assets.describe(path), None));
    }
    let bounds = pose.bounds();
    let clips = model.clips.iter();
    Ok(Description {
        triangles: model.triangle_count(),
        vertices: pose.positions.len(),
        bounds: [bounds.min.into(), bounds.max.into()],
        materials: model.topology().sections.len(),
        clips: clips
            .map(|clip| ClipDescription { name: clip.name.clone(), duration: clip.duration })
            .collect(),
        cameras: model.cameras.into_iter().map(|camera| camera.name).collect(),
        warnings,
    })
}

/// Writes one fact on each line, without the warnings. Names are quoted, so that they cannot drive a terminal.
impl fmt::Display for Description {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { triangles, vertices, materials, bounds: [min, max], .. } = self;
        writeln!(formatter, "triangles  {triangles}\nvertices   {vertices}\nmaterials  {materials}")?;
        write!(formatter, "bounds     {min:?} to {max:?}")?;
        for ClipDescription { name, duration } in &self.clips {
            write!(formatter, "\nclip       {name:?}, {duration:.3} s")?;
        }
        self.cameras.iter().try_for_each(|name| write!(formatter, "\ncamera     {name:?}"))
    }
}
