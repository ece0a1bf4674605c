//! Describing a file of start positions.

use serde_json::json;
use teem::Result;
use teem::internal::core::{Folder, Start};

use super::Description;

pub(super) fn describe(name: &str) -> Result<Description> {
    let start = Start::read(&Folder(Default::default()), name)?;
    let extreme = |pick: fn(f64, f64) -> f64| {
        [0, 1, 2].map(|axis| start.positions.iter().map(|position| position[axis]).fold(f64::NAN, pick))
    };
    let (count, low, high) = (start.positions.len(), extreme(f64::min), extreme(f64::max));
    let has_velocities = !start.velocities.is_empty();
    Ok(Description {
        json: json!({ "kind": "initial", "count": count, "velocities": has_velocities, "bounds": [low, high] }),
        lines: vec![
            format!("{name} is a valid `initial` file"),
            format!("  {count} positions{}", if has_velocities { " with velocities" } else { "" }),
            format!("  from {low:?} to {high:?}"),
        ],
        warnings: Vec::new(),
    })
}
