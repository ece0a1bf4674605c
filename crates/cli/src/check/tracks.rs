//! Describing a trajectory file.

use serde_json::json;
use teem::Result;
use teem::internal::core::table::Table;
use teem_geometry::plan::{Tracks, Unit};

use super::Description;

pub(super) fn describe(name: &str, table: &Table, unit: Option<Unit>) -> Result<Description> {
    let Tracks { fps, unit, people } = Tracks::from_table(table, unit)?;
    let sightings = || people.values().flatten();
    let extreme = |pick: fn(f64, f64) -> f64| {
        [0, 1].map(|axis| {
            (sightings().map(|sighting| sighting.position[axis]).fold(f64::NAN, pick) * 1e4).round() / 1e4
        })
    };
    let frames = || sightings().map(|sighting| sighting.frame);
    let (first, last) = (frames().min().unwrap_or(0), frames().max().unwrap_or(0));
    let (count, low, high) = (people.len(), extreme(f64::min), extreme(f64::max));
    let rate = fps.map_or("at a rate that it does not state".into(), |fps| format!("at {fps} a second"));
    Ok(Description {
        json: json!({
            "kind": "trajectories", "count": count, "frames": [first, last], "fps": fps, "unit": unit, "bounds": [low, high],
        }),
        lines: vec![
            format!("{name} is a valid trajectory file, in {}", unit.symbol()),
            format!("  {count} people in frames {first} to {last}, {rate}"),
            format!("  from {low:?} to {high:?} m"),
        ],
        warnings: Vec::new(),
    })
}
