//! From a drafter's loose lines to outlines and solid walls.

use geo::buffer::{BufferStyle, LineCap, LineJoin};
use geo::{
    Area, BooleanOps, Buffer, Closest, ClosestPoint, ConvexHull, Coord, Intersects, Line, LineString,
    MultiLineString, MultiPolygon, Point, Rect,
};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use teem_core::Result;

use super::{Region, areas};

/// m. A wall that is drawn as one line is twice this thick.
const HALF_STROKE: f64 = 0.01;

/// m. Where only walls are drawn, the building's outline spans openings up to twice this wide.
const HALF_OPENING: f64 = 2.0;

/// m. An enclosed space that holds no circle of this radius is the inside of a wall or a pillar.
const CAVITY_RADIUS: f64 = 0.35;

/// Radians. A sharper corner is cut off when an outline is widened.
const SHARPEST: f64 = 0.5;

/// Paths, joined end to end.
pub(super) struct Joined {
    pub rings: Vec<LineString>,
    pub open: Vec<LineString>,
}

/// Joins each end to the nearest other within `gap`.
pub(super) fn join(paths: Vec<LineString>, gap: f64) -> Joined {
    let (mut rings, paths): (Vec<_>, Vec<_>) = paths.into_iter().partition(LineString::is_closed);
    let reach = gap.max(1e-6).powi(2);
    let ends = paths.iter().enumerate().flat_map(|(index, path)| {
        ends(path)
            .into_iter()
            .zip([false, true])
            .map(move |(end, is_last)| GeomWithData::new(Point(end), (index, is_last)))
    });
    let ends = RTree::bulk_load(ends.collect());
    let (mut is_used, mut open) = (vec![false; paths.len()], Vec::new());
    for (first, path) in paths.iter().enumerate() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let mut chain = path.0.clone();
        // Forward from its end, then backward from its start.
        for _ in 0..2 {
            loop {
                let tip = chain[chain.len() - 1];
                let to_start = if chain.len() > 3 { squared(tip - chain[0]) } else { f64::INFINITY };
                let next = ends
                    .locate_within_distance(Point(tip), reach)
                    .filter(|end| !is_used[end.data.0])
                    .map(|end| (squared(end.geom().0 - tip), end.data))
                    .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                let Some((_, (index, is_last))) = next.filter(|(distance, _)| *distance < to_start) else {
                    break;
                };
                is_used[index] = true;
                let mut corners = paths[index].0.clone();
                if is_last {
                    corners.reverse();
                }
                // Ends that overshoot would cross, so the two become one corner.
                chain.extend(&corners[1..]);
            }
            chain.reverse();
        }
        let last = chain.len() - 1;
        if last > 2 && squared(chain[last] - chain[0]) <= reach {
            chain[last] = chain[0];
            rings.push(LineString(chain));
        } else {
            open.push(LineString(chain));
        }
    }
    Joined { rings, open }
}

/// What the rings enclose, where one wholly within another is a hole in it.
pub(super) fn nest(rings: Vec<LineString>) -> Result<MultiPolygon> {
    let mut parts =
        rings.iter().map(|ring| areas::merge(vec![areas::filled(ring)])).collect::<Result<Vec<_>>>()?;
    parts.sort_by(|a, b| b.unsigned_area().total_cmp(&a.unsigned_area()));
    parts.dedup_by(|a, b| a.xor(b).unsigned_area() < 1e-3);
    let nested = parts.into_iter().reduce(|whole, part| {
        let is_within = part.difference(&whole).unsigned_area() < 1e-3 * part.unsigned_area();
        areas::tidy(if is_within { whole.difference(&part) } else { whole.union(&part) })
    });
    Ok(nested.unwrap_or_else(MultiPolygon::empty))
}

/// Lines as thin walls, with a bridge from each loose end to whatever lies within `gap` of it.
pub(super) fn thicken(paths: &[LineString], gap: f64) -> MultiPolygon {
    let edges: RTree<Line> = RTree::bulk_load(paths.iter().flat_map(LineString::lines).collect());
    let mut strokes = paths.to_vec();
    for end in paths.iter().filter(|path| !path.is_closed()).flat_map(ends) {
        for edge in edges.locate_within_distance(Point(end), gap * gap) {
            if let Closest::SinglePoint(Point(nearest)) = edge.closest_point(&Point(end))
                && squared(nearest - end) > HALF_STROKE * HALF_STROKE
            {
                strokes.push(LineString(vec![end, nearest]));
            }
        }
    }
    areas::tidy(MultiLineString(strokes).buffer_with_style(mitered(HALF_STROKE).line_cap(LineCap::Square)))
}

/// All within `reach` of a path, between its ends.
pub(super) fn band(path: &LineString, reach: f64) -> MultiPolygon {
    areas::tidy(path.buffer_with_style(mitered(reach).line_cap(LineCap::Butt)))
}

pub(super) fn square(center: Coord, reach: f64) -> MultiPolygon {
    let corner = Coord { x: reach, y: reach };
    areas::tidy(Rect::new(center - corner, center + corner).to_polygon().into())
}

/// The ground that a building covers. If its walls are too open to tell, that is their convex hull.
pub(super) fn footprint(walls: &MultiPolygon, exits: &[Region], starts: &[Region]) -> MultiPolygon {
    let exits: Vec<MultiPolygon> = exits.iter().map(Region::extent).collect();
    let drawn = areas::union([walls].into_iter().chain(&exits));
    let widened = drawn.buffer_with_style(mitered(HALF_OPENING));
    let filled = MultiPolygon::from_iter(widened.iter().map(|polygon| areas::filled(polygon.exterior())));
    let enclosed = areas::tidy(
        areas::union([&areas::tidy(filled)]).buffer_with_style(mitered(-HALF_OPENING - HALF_STROKE / 2.0)),
    );
    let hull = areas::union([&drawn].into_iter().chain(starts.iter().map(|start| &start.area))).convex_hull();
    let is_whole = enclosed.0.len() == 1
        && enclosed.unsigned_area() > 0.25 * hull.unsigned_area()
        && starts.iter().all(|start| start.area.intersects(&enclosed));
    if is_whole { enclosed } else { areas::tidy(hull.into()) }
}

/// Without the spaces between a wall's two lines.
pub(super) fn without_cavities(floor: MultiPolygon) -> MultiPolygon {
    if floor.0.len() == 1 {
        return floor;
    }
    floor.into_iter().filter(|piece| !piece.buffer_with_style(mitered(-CAVITY_RADIUS)).0.is_empty()).collect()
}

fn mitered(distance: f64) -> BufferStyle<f64> {
    BufferStyle::new(distance).line_join(LineJoin::Miter(SHARPEST))
}

fn ends(path: &LineString) -> [Coord; 2] {
    [path[0], path[path.0.len() - 1]]
}

fn squared(offset: Coord) -> f64 {
    offset.x * offset.x + offset.y * offset.y
}
