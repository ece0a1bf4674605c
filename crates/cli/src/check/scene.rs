//! Describing a scene.

use indicatif::DecimalBytes;
use serde_json::{Map, Value, json};
use teem::{Result, Scene, SystemOutline};

use super::Description;

pub(super) fn describe(scene: &Scene) -> Result<Description> {
    let outline = scene.check()?;
    let figures = |system: &SystemOutline| {
        (
            system.name.clone(),
            json!({ "kind": system.kind, "capacity": system.capacity, "bytes": system.bytes }),
        )
    };
    let json = json!({
        "kind": "scene",
        "description": scene.description(),
        "dt": scene.dt(),
        "steps": outline.steps,
        "forces": outline.forces,
        "colliders": outline.colliders,
        "systems": outline.systems.iter().map(figures).collect::<Map<String, Value>>(),
    });

    let mut lines = vec![format!("{} is a valid scene", scene.name())];
    lines.extend(scene.description().map(|description| format!("  {description}")));
    lines.extend(outline.steps.map(|steps| format!("  {steps} steps of {} s", scene.dt() as f32)));
    for (title, names) in [("forces", &outline.forces), ("colliders", &outline.colliders)] {
        lines.extend((!names.is_empty()).then(|| format!("  {title}: {}", names.join(", "))));
    }
    lines.extend(outline.systems.iter().map(|SystemOutline { name, kind, capacity, bytes, .. }| {
        format!("  {name} ({kind}): up to {capacity}, in {}", DecimalBytes(*bytes))
    }));
    Ok(Description { json, lines, warnings: outline.warnings })
}
