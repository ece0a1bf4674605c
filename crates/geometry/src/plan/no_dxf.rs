//! Stands in for the DXF reader in a browser, which its library does not build for.

use teem_core::{Error, Result};

use super::drawing::{Drawing, Measure};

pub(super) const BINARY: &[u8] = b"AutoCAD Binary DXF";

fn refusal() -> Error {
    Error::input("DXF cannot be read in a browser", "save the plan as WKT or GeoJSON")
}

pub(super) fn read_text(_: &str, _: &mut Drawing) -> Result<Measure, (Error, usize)> {
    Err((refusal(), 0))
}

pub(super) fn read_binary(_: &[u8], _: &mut Drawing) -> Result<Measure> {
    Err(refusal())
}
