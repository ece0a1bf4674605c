//! From a drafter's loose lines to outlines and solid walls.

use geo::buffer::{BufferStyle, LineCap, LineJoin};
use geo::{
    Area, BooleanOps, Buffer, Closest, ClosestPoint, Coord, Distance, Euclidean, Line, LineString,
    MultiLineString, MultiPolygon, Point, Rect,
};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use teem_core::Result;

use super::areas;

/// Half the thickness of a wall that is drawn as one line, in meters.
pub(super) const HALF_STROKE: f64 = 0.01;

/// An enclosed space that holds no circle of this radius, in meters, is the inside of a wall or a pillar.
pub(super) const CAVITY_RADIUS: f64 = 0.35;

/// A corner sharper than this many radians is cut off when an outline is buffered.
const MIN_MITER_ANGLE: f64 = 0.5;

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

/// Sorts paths into those that lie on a loop, those that lead to a loose end, and those that repeat another.
pub(super) fn loops_spurs_and_repeats(paths: Vec<LineString>, gap: f64) -> [Vec<LineString>; 3] {
    let reach = gap.max(1e-6).powi(2);
    let all_ends = paths
        .iter()
        .enumerate()
        .flat_map(|(index, path)| ends(path).map(|end| GeomWithData::new(Point(end), index)));
    let all_ends = RTree::bulk_load(all_ends.collect());
    let meeting = |end: Coord| all_ends.locate_within_distance(Point(end), reach).map(|end| end.data);
    let is_repeat = |index: usize| {
        let (path, reversed) = (&paths[index].0, || paths[index].0.iter().rev());
        meeting(path[0])
            .any(|other| other < index && (paths[other].0 == *path || paths[other].0.iter().eq(reversed())))
    };
    let is_repeat: Vec<bool> = (0..paths.len()).map(is_repeat).collect();
    let mut is_spur = is_repeat.clone();
    let mut suspects: Vec<usize> = (0..paths.len()).collect();
    while let Some(index) = suspects.pop() {
        let [first, last] = ends(&paths[index]);
        let is_loose = |end| meeting(end).all(|other| other == index || is_spur[other]);
        if !is_spur[index] && squared(first - last) > reach && (is_loose(first) || is_loose(last)) {
            is_spur[index] = true;
            suspects.extend(meeting(first).chain(meeting(last)));
        }
    }
    let mut sorted = [const { Vec::new() }; 3];
    for (index, path) in paths.into_iter().enumerate() {
        sorted[usize::from(is_spur[index]) + usize::from(is_repeat[index])].push(path);
    }
    sorted
}

/// Whether the corners of a path and the middles of its edges all lie within `gap` of some rings.
pub(super) fn lies_along(path: &LineString, rings: &[LineString], gap: f64) -> bool {
    let mut places = path.lines().flat_map(|line| [line.start, (line.start + line.end) / 2.0, line.end]);
    places.all(|place| rings.iter().any(|ring| Euclidean.distance(&Point(place), ring) <= gap))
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

/// Lines as the thin walls that a plan makes of them.
pub fn as_walls(lines: &MultiLineString) -> MultiPolygon {
    thicken(&lines.0, 0.0)
}

/// All within `reach` of a path, between its ends.
pub(super) fn band(path: &LineString, reach: f64) -> MultiPolygon {
    areas::tidy(path.buffer_with_style(mitered(reach).line_cap(LineCap::Butt)))
}

pub(super) fn square(center: Coord, reach: f64) -> MultiPolygon {
    let corner = Coord { x: reach, y: reach };
    areas::tidy(Rect::new(center - corner, center + corner).to_polygon().into())
}

/// All within `reach` of an area, with its corners kept sharp. A negative reach shrinks it.
pub(super) fn buffered(area: &MultiPolygon, reach: f64) -> MultiPolygon {
    areas::tidy(area.buffer_with_style(mitered(reach)))
}

/// An area with the gaps and notches filled that are narrower than twice `reach`: its morphological closing.
pub(super) fn closing(area: &MultiPolygon, reach: f64) -> MultiPolygon {
    buffered(&buffered(area, reach), -reach)
}

/// Removes the spaces between a wall's two lines from a floor.
pub(super) fn without_cavities(floor: MultiPolygon) -> MultiPolygon {
    if floor.0.len() == 1 {
        return floor;
    }
    floor.into_iter().filter(|piece| !piece.buffer_with_style(mitered(-CAVITY_RADIUS)).0.is_empty()).collect()
}

fn mitered(distance: f64) -> BufferStyle<f64> {
    BufferStyle::new(distance).line_join(LineJoin::Miter(MIN_MITER_ANGLE))
}

fn ends(path: &LineString) -> [Coord; 2] {
    [path[0], path[path.0.len() - 1]]
}

fn squared(offset: Coord) -> f64 {
    offset.x * offset.x + offset.y * offset.y
}
