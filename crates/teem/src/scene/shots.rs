//! Carrying out the commands that add a shot to a pool table's list.

use teem_core::{Error, Result};
use toml_edit::{Array, DocumentMut, InlineTable, Item};

use super::edit::{add_entry, existing};

/// Leaves out what has its default.
pub(super) fn strike(speed: f64, direction: f64, [side, vertical]: [f64; 2], elevation: f64) -> InlineTable {
    let optional = [("side", side), ("vertical", vertical), ("elevation", elevation)];
    let written = optional.into_iter().filter(|(_, value)| *value != 0.0);
    [("speed", speed), ("direction", direction)].into_iter().chain(written).collect()
}

pub(super) fn placement(ball: &str, position: [f64; 2]) -> InlineTable {
    InlineTable::from_iter([("place", InlineTable::from_iter([(ball, Array::from_iter(position))]))])
}

pub(super) fn add(document: &mut DocumentMut, table: &str, shot: InlineTable) -> Result<()> {
    let keys =
        existing(document, &["billiards", table]).and_then(Item::as_table_like_mut).ok_or_else(|| {
            Error::input("the scene has no such table", "check its spelling").under(table).under("billiards")
        })?;
    add_entry(keys.entry("shots").or_insert(Array::new().into()), shot);
    Ok(())
}
