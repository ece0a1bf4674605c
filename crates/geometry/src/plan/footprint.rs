//! The ground that a building covers, where only its walls are drawn.

use geo::{Area, BooleanOps, Centroid, ConvexHull, Intersects, MultiPolygon, Polygon};

use super::areas;
use super::floor_plan::Region;
use super::linework::{self, CAVITY_RADIUS, HALF_STROKE};
use super::message::format_point;
use super::skipped::SkippedShapes;

/// The building's outline spans any opening up to twice this many meters wide.
const HALF_OPENING: f64 = 2.0;

/// The outline spans wider openings, up to twice these in meters, where a free-standing wall shows that a room
/// lies behind.
const HALF_GATES: [f64; 3] = [4.0, 8.0, 16.0];

/// A recess in the outline of fewer m² gets no warning.
const MIN_RECESS_AREA: f64 = 4.0;

/// A detached structure is skipped if it encloses less than this share of the building and has no exit or start area.
const MIN_BUILDING_SHARE: f64 = 0.05;

/// The ground, and a warning for each guess. If the walls are too open to tell, it is their convex hull.
pub(super) fn footprint(
    walls: &MultiPolygon,
    exits: &[Region],
    starts: &[Region],
    skipped: &mut SkippedShapes,
) -> (MultiPolygon, Vec<String>) {
    let exits: Vec<MultiPolygon> = exits.iter().map(Region::extent).collect();
    let mut drawn = areas::union([walls].into_iter().chain(&exits));
    let buffered = without_holes(&linework::buffered(&drawn, HALF_OPENING));
    let mut enclosed = linework::buffered(&buffered, -HALF_OPENING - HALF_STROKE / 2.0);
    let mut warnings = Vec::new();
    let largest = enclosed.iter().map(Area::unsigned_area).fold(0.0, f64::max);
    let is_apart = |piece: &Polygon| {
        largest > MIN_RECESS_AREA
            && piece.unsigned_area() < MIN_BUILDING_SHARE * largest
            && !exits.iter().chain(starts.iter().map(|start| &start.area)).any(|area| area.intersects(piece))
    };
    let apart = MultiPolygon::from_iter(enclosed.0.extract_if(.., |piece| is_apart(piece)));
    if !apart.0.is_empty() {
        apart.iter().filter_map(Centroid::centroid).for_each(|place| skipped.add(place.0));
        drawn = areas::tidy(drawn.difference(&linework::buffered(&apart, 2.0 * HALF_STROKE)));
    }
    // A stray line beside the building encloses nothing, and would stretch the hull.
    let bodies = MultiPolygon::from_iter(
        enclosed.iter().filter(|piece| !without_thin_parts(&(*piece).clone().into()).0.is_empty()).cloned(),
    );
    let has_strays =
        bodies.0.len() == 1 && bodies.unsigned_area() > 0.5 * bodies.convex_hull().unsigned_area();
    let (rooms, recesses) = if bodies.0.is_empty() { Default::default() } else { behind_gates(&enclosed) };
    if has_strays || !rooms.is_empty() {
        enclosed =
            areas::union([&enclosed, &linework::buffered(&MultiPolygon(rooms.clone()), HALF_STROKE / 4.0)]);
        enclosed.0.retain(|piece| piece.intersects(&bodies));
    }
    let reached = if has_strays { &enclosed } else { &drawn };
    let hull =
        areas::union([reached].into_iter().chain(starts.iter().map(|start| &start.area))).convex_hull();
    let is_whole = enclosed.0.len() == 1
        && enclosed.unsigned_area() > 0.25 * hull.unsigned_area()
        && starts.iter().all(|start| start.area.intersects(&enclosed));
    let remedy = "if that is wrong, draw the floor's outline on a `walkable` layer";
    if !is_whole {
        warnings.push(format!(
            "its walls do not enclose one building, so the floor is their convex hull; {remedy}"
        ));
        let all = areas::union([&drawn].into_iter().chain(starts.iter().map(|start| &start.area)));
        return (areas::tidy(all.convex_hull().into()), warnings);
    }
    for (spaces, fate) in [(rooms, "taken as floor"), (recesses, "left out")] {
        let place = |space: &Polygon| {
            Some(format!("{:.0} m² at {}", space.unsigned_area(), format_point(space.centroid()?.0)))
        };
        let places: Vec<String> = spaces.iter().filter_map(place).take(5).collect();
        let width = 2.0 * HALF_OPENING;
        let warning = || {
            format!(
                "what is open to the outside by over {width} m is {fate}: {}; {remedy}",
                places.join(", ")
            )
        };
        warnings.extend((!places.is_empty()).then(warning));
    }
    (enclosed, warnings)
}

/// The spaces behind wider openings: those that a free-standing wall bounds, and mere recesses such as a courtyard.
fn behind_gates(enclosed: &MultiPolygon) -> (Vec<Polygon>, Vec<Polygon>) {
    let (mut known, mut rooms, mut recesses) = (enclosed.clone(), Vec::new(), Vec::new());
    for reach in HALF_GATES {
        let free_walls =
            areas::tidy(known.difference(&linework::buffered(&without_thin_parts(&known), CAVITY_RADIUS)));
        let spanned = linework::buffered(&without_holes(&linework::buffered(&known, reach)), -reach);
        let spaces = without_thin_parts(&areas::tidy(spanned.difference(&known))).into_iter();
        let is_room =
            |space: &Polygon| linework::buffered(&space.clone().into(), HALF_STROKE).intersects(&free_walls);
        let found: Vec<Polygon>;
        (found, recesses) = spaces.filter(|space| space.unsigned_area() > MIN_RECESS_AREA).partition(is_room);
        known = areas::union([&known, &linework::buffered(&MultiPolygon(found.clone()), HALF_STROKE / 4.0)]);
        rooms.extend(found);
    }
    (rooms, recesses)
}

/// An area without its parts that are as thin as a wall: its morphological opening.
fn without_thin_parts(area: &MultiPolygon) -> MultiPolygon {
    linework::closing(area, -CAVITY_RADIUS)
}

fn without_holes(area: &MultiPolygon) -> MultiPolygon {
    areas::union([&areas::tidy(area.iter().map(|polygon| areas::filled(polygon.exterior())).collect())])
}
