//! The areas that walls and paint cover, seen from above.

use geo::buffer::{BufferStyle, LineCap, LineJoin};
use geo::{Area, BooleanOps, Buffer, MultiLineString, MultiPolygon, Polygon, unary_union};

/// The thickness of a building's outer walls, in meters.
const WALL_THICKNESS: f64 = 0.2;

/// m². A larger hole in a floor is walled round, as a courtyard, and not filled.
const LARGEST_PILLAR: f64 = 25.0;

/// The walls that a floor implies: around it, and in its small holes, but not across `openings`.
pub fn enclosure(floor: &MultiPolygon, openings: &[MultiPolygon]) -> MultiPolygon {
    let unfilled = |piece: &Polygon| {
        let holes = piece.interiors().iter().map(|hole| Polygon::new(hole.clone(), Vec::new()));
        let courtyards = holes.filter(|hole| hole.unsigned_area() > LARGEST_PILLAR);
        Polygon::new(piece.exterior().clone(), courtyards.map(|hole| hole.into_inner().0).collect())
    };
    let built = widened(&floor.iter().map(unfilled).collect(), WALL_THICKNESS);
    without(&built.difference(floor), openings)
}

/// An area less some others.
pub fn without(area: &MultiPolygon, others: &[MultiPolygon]) -> MultiPolygon {
    area.difference(&unary_union(others))
}

/// An area that is `margin` wider all round.
pub fn widened(area: &MultiPolygon, margin: f64) -> MultiPolygon {
    area.buffer_with_style(square(margin))
}

/// All within `reach` of some lines, between their ends.
pub fn band(lines: &MultiLineString, reach: f64) -> MultiPolygon {
    lines.buffer_with_style(square(reach).line_cap(LineCap::Butt))
}

fn square(distance: f64) -> BufferStyle<f64> {
    BufferStyle::new(distance).line_join(LineJoin::Miter(1.0))
}
