//! Describing a mesh.

use serde_json::Value;
use teem::internal::core::Folder;
use teem::{Error, Result};

use super::Description;

pub(super) fn describe(name: &str, at: Option<f64>) -> Result<Description> {
    let mesh = teem_geometry::describe(&Folder(Default::default()), name, at.map(|seconds| seconds as f32))?;
    // By way of text, where an `f32` keeps its few digits.
    let json = serde_json::to_string(&mesh).and_then(|text| text.parse());
    let mut json: Value = json.map_err(|error| Error::failure(error.to_string()))?;
    json["kind"] = "mesh".into();
    let mut lines = vec![format!("{name} is a valid mesh")];
    lines.extend(mesh.to_string().lines().map(|line| format!("  {line}")));
    Ok(Description { json, lines, warnings: mesh.warnings })
}
