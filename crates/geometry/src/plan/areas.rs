//! From polygons as people draw them to one valid area.
//!
//! Polygons may be wound either way, and they and their holes may touch or overlap. Only an outline that
//! crosses itself is refused, since nothing says which side of it is meant.

use geo::orient::Direction;
use geo::sweep::{Cross, Intersections};
use geo::{
    Area, BooleanOps, BoundingRect, ConvexHull, Coord, Intersects, Line, LineIntersection, LineString,
    MultiPolygon, Orient, Polygon, RemoveRepeatedPoints, unary_union,
};
use teem_core::{Error, Result};

use super::message::format_point;

/// The area in m² below which a ring is only what rounding leaves between two edges that should coincide.
const SLIVER: f64 = 1e-5;

/// All that the polygons cover. One that is valid as it stands keeps its coordinates exactly.
pub(super) fn merge(polygons: Vec<Polygon>) -> Result<MultiPolygon> {
    let mut parts = polygons.into_iter().map(repair).collect::<Result<Vec<_>>>()?;
    Ok(if parts.len() == 1 { parts.remove(0) } else { union(&parts) })
}

/// The union of valid areas.
pub(super) fn union<'a>(parts: impl IntoIterator<Item = &'a MultiPolygon>) -> MultiPolygon {
    tidy(unary_union(parts))
}

/// All that the convex hulls of some sets of corners cover.
pub(super) fn hulls(pieces: &[LineString]) -> MultiPolygon {
    tidy(unary_union(&Vec::from_iter(pieces.iter().map(ConvexHull::convex_hull))))
}

/// Removes slivers, and winds outlines counterclockwise and holes clockwise.
pub(super) fn tidy(area: MultiPolygon) -> MultiPolygon {
    let has_area = |ring: &LineString| filled(ring).unsigned_area() > SLIVER;
    let kept = area.into_iter().map(Polygon::into_inner).filter(|(outline, _)| has_area(outline));
    let polygons =
        kept.map(|(outline, holes)| Polygon::new(outline, holes.into_iter().filter(has_area).collect()));
    MultiPolygon::from_iter(polygons).orient(Direction::Default)
}

/// All that a ring encloses.
pub(super) fn filled(ring: &LineString) -> Polygon {
    Polygon::new(ring.clone(), Vec::new())
}

fn repair(polygon: Polygon) -> Result<MultiPolygon> {
    let polygon = polygon.remove_repeated_points();
    let outline = inside(polygon.exterior())?;
    let holes = polygon.interiors().iter().map(inside).collect::<Result<Vec<_>>>()?;
    if let Some(stray) = polygon.interiors().iter().find(|hole| !filled(hole).intersects(&outline)) {
        let cause = format!("the hole at {} lies outside its outline", format_point(stray[0]));
        return Err(Error::input(
            cause,
            "list separate areas in a `MULTIPOLYGON`, and each outline before its holes",
        ));
    }
    if holes.is_empty() {
        return Ok(outline);
    }
    let repaired = tidy(outline.difference(&union(&holes)));
    let rings: Vec<_> = [polygon.exterior()].into_iter().chain(polygon.interiors()).collect();
    let was_valid = matches!(&repaired.0[..], [only] if only.interiors().len() == holes.len())
        && intersections(&rings).next().is_none();
    Ok(if was_valid { polygon.orient(Direction::Default).into() } else { repaired })
}

/// What a closed ring encloses. It may touch itself, as one does that is drawn round a hole in one stroke.
fn inside(ring: &LineString) -> Result<MultiPolygon> {
    let crossing = |place| {
        let cause = format!("an outline crosses itself at {}", format_point(place));
        Err(Error::input(cause, "put its corners in order, or draw it as two"))
    };
    let (polygon, mut touch) = (filled(ring), None);
    for (place, is_crossing) in intersections(&[ring]) {
        if is_crossing {
            return crossing(place);
        }
        touch.get_or_insert(place);
    }
    let area = match touch {
        None => tidy(polygon.clone().into()),
        Some(_) => tidy(polygon.union(&MultiPolygon::empty())),
    };
    // Where a ring crosses itself right at a corner, its lobes wind opposite ways and their areas cancel.
    let size = ring.bounding_rect().map_or(0.0, |bounds| bounds.width() + bounds.height());
    match touch {
        Some(place)
            if (area.unsigned_area() - polygon.unsigned_area()).abs() > SLIVER + 1e-7 * size * size =>
        {
            crossing(place)
        }
        _ if area.0.is_empty() => {
            let place =
                ring.0.first().map_or_else(String::new, |first| format!(" at {}", format_point(*first)));
            let remedy = "give three or more corners, in meters; put `SRID=4326;` before degrees";
            Err(Error::input(format!("the outline{place} encloses nothing"), remedy))
        }
        _ => Ok(area),
    }
}

#[derive(Clone)]
struct Edge {
    line: Line,
    ring: usize,
    index: usize,
}

impl Cross for Edge {
    type Scalar = f64;

    fn line(&self) -> Line {
        self.line
    }
}

/// Where edges meet that do not follow one another, and whether they cross there.
fn intersections<'a>(rings: &'a [&'a LineString]) -> impl Iterator<Item = (Coord, bool)> + 'a {
    let edges = rings.iter().enumerate().flat_map(|(ring, corners)| {
        corners.lines().enumerate().map(move |(index, line)| Edge { line, ring, index })
    });
    Intersections::from_iter(edges).filter_map(|(a, b, meeting)| match meeting {
        LineIntersection::Collinear { intersection } => Some((intersection.start, false)),
        LineIntersection::SinglePoint { intersection, is_proper } => {
            let apart = a.index.abs_diff(b.index);
            let follow = a.ring == b.ring && (apart == 1 || apart + 2 == rings[a.ring].0.len());
            (!follow).then_some((intersection, is_proper))
        }
    })
}
