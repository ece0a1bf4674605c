//! Wording that the errors and warnings about plans share.

use geo::Coord;

/// Formats a point for a message, to the millimeter.
pub(super) fn format_point(place: Coord) -> String {
    let [x, y] = [place.x, place.y].map(|value| (value * 1e3).round() / 1e3 + 0.0);
    format!("({x}, {y})")
}
