//! Indoor maps: features on several levels, and OpenStreetMap's Simple Indoor Tagging.
//!
//! There a room has walls all round and a corridor or an area has none. Doors and entrances are points on them.

use std::collections::BTreeSet;

use geo::{
    BooleanOps, Closest, ClosestPoint, Coord, Distance, Euclidean, Line, LineString, MultiLineString, Point,
    Polygon,
};
use teem_core::{Error, Result};

use super::drawing::{Drawing, Geometry, Shape};
use super::roles::Role;
use super::spec::PlanOptions;
use super::tags::{FeatureKind, Tags};
use super::{areas, linework};

/// The width in meters of a door whose map gives none, which is that of a usual single leaf.
const USUAL_DOOR: f64 = 0.9;

/// A door within this many meters of a wall is in it.
const DOOR_REACH: f64 = 0.5;

/// Outlines within this many meters of each other are the two faces of one wall, which a door leads through.
const THICKEST_WALL: f64 = 0.6;

fn tags(shape: &Shape) -> Option<&Tags> {
    shape.tags.as_deref()
}

impl Drawing {
    /// Keeps the features of one level, and turns those of OpenStreetMap into shapes on the usual layers.
    pub(super) fn keep_level(&mut self, options: &PlanOptions) -> Result<()> {
        let written = self.shapes.iter().filter_map(tags).flat_map(|tags| tags.levels.split(';'));
        let levels: BTreeSet<&str> = written.map(str::trim).filter(|level| !level.is_empty()).collect();
        let listed = levels.iter().take(30).copied().collect::<Vec<_>>().join("`, `");
        match options.level {
            None if levels.len() > 1 => {
                let remedy =
                    "pick one by its number, as in `level = 0`; each of a building's `floors` takes its own";
                return Err(Error::input(format!("the plan has the levels `{listed}`"), remedy));
            }
            Some(level) if !self.shapes.iter().filter_map(tags).any(|tags| tags.is_on(level)) => {
                let remedy =
                    if levels.is_empty() { "leave `level` out".into() } else { format!("it has `{listed}`") };
                return Err(Error::input(format!("the plan has no level {level}"), remedy).under("level"));
            }
            _ => {}
        }
        let (has_levels, is_indoor) =
            (!levels.is_empty(), self.shapes.iter().filter_map(tags).any(|tags| tags.is_indoor));
        let has_none = |shape: &Shape| tags(shape).is_none_or(|tags| tags.levels.is_empty());
        let is_chosen =
            |shape: &Shape| options.level.zip(tags(shape)).is_none_or(|(level, tags)| tags.is_on(level));
        if !is_indoor {
            self.shapes.retain(|shape| has_none(shape) || is_chosen(shape));
            return Ok(());
        }
        // An entrance with no level is on the ground.
        let is_at_street = |shape: &Shape| {
            options.level.is_none_or(|level| level == 0.0)
                && feature_kind(shape) == Some(FeatureKind::Entrance)
        };
        let unplaced = self
            .shapes
            .iter()
            .filter(|shape| has_levels && has_none(shape) && tags(shape).is_some_and(|tags| tags.is_indoor));
        match unplaced.count() {
            0 => {}
            count => self.warn(&format!("{count} of its indoor features have no level, and are left out")),
        }
        self.shapes.retain(|shape| {
            if has_none(shape) { !has_levels || is_at_street(shape) } else { is_chosen(shape) }
        });
        self.build_level()
    }

    fn build_level(&mut self) -> Result<()> {
        let features = std::mem::take(&mut self.shapes);
        let of = |wanted| features.iter().filter(move |shape| feature_kind(shape) == Some(wanted));
        let rooms: Vec<Polygon> = of(FeatureKind::Room).filter_map(polygon).collect();
        let mut open: Vec<Polygon> = of(FeatureKind::OpenArea).filter_map(polygon).collect();
        let has_corridors = !open.is_empty();
        if !has_corridors {
            open.extend(of(FeatureKind::Level).filter_map(polygon));
        }
        let (roomed, open) = (areas::merge(rooms.clone())?, areas::merge(open)?);
        let (floor, corridors) = (areas::union([&roomed, &open]), areas::tidy(open.difference(&roomed)));

        let mut walls: Vec<LineString> = of(FeatureKind::Wall).filter_map(path).collect();
        let doors: Vec<&Shape> = of(FeatureKind::Door)
            .chain(of(FeatureKind::Entrance))
            .filter(|door| point(door).is_some())
            .collect();
        let near_corridors = linework::buffered(&corridors, 0.05);
        let mut doorless = 0;
        for outlines in rooms.iter().map(|room| MultiLineString::from_iter(rings(room).cloned())) {
            let is_in_it = |door: &&Shape| {
                feature_kind(door) != Some(FeatureKind::Entrance)
                    && point(door).is_some_and(|at| Euclidean.distance(&Point(at), &outlines) < DOOR_REACH)
            };
            let has_door =
                doors.iter().copied().chain(of(FeatureKind::LockedDoor)).any(|door| is_in_it(&door));
            doorless += usize::from(!has_door);
            walls.extend(if has_door { outlines } else { near_corridors.clip(&outlines, true) });
        }
        let outside: Vec<Line> = floor.iter().flat_map(rings).flat_map(LineString::lines).collect();
        let edges: Vec<Line> =
            walls.iter().flat_map(LineString::lines).chain(outside.iter().copied()).collect();
        let (mut doorways, mut exits) = (Vec::new(), Vec::new());
        for door in &doors {
            match door_line(door, &outside).filter(|_| feature_kind(door) == Some(FeatureKind::Entrance)) {
                Some(line) => exits.push(Shape {
                    geometry: Geometry::Path(line),
                    layer: Role::Exits.key().into(),
                    ..(*door).clone()
                }),
                None => doorways
                    .extend(door_line(door, &edges).map(|line| linework::band(&line, THICKEST_WALL / 2.0))),
            }
        }
        let doorways = areas::union(&doorways);
        let thresholds = doorways.intersection(&linework::closing(&floor, THICKEST_WALL / 2.0));

        let on = |role: Role, geometry| Shape { layer: role.key().into(), ..Shape::new(geometry, []) };
        self.shapes.extend(
            areas::union([&floor, &thresholds])
                .into_iter()
                .map(|piece| on(Role::Walkable, Geometry::Area(piece))),
        );
        self.shapes.extend(
            doorways
                .clip(&MultiLineString(walls), true)
                .into_iter()
                .map(|wall| on(Role::Walls, Geometry::Path(wall))),
        );
        let thick_walls = of(FeatureKind::Wall).filter(|wall| matches!(wall.geometry, Geometry::Area(_)));
        let solid = areas::merge(thick_walls.chain(of(FeatureKind::Column)).filter_map(polygon).collect())?;
        self.shapes.extend(
            areas::tidy(solid.difference(&doorways))
                .into_iter()
                .map(|body| on(Role::Obstacles, Geometry::Area(body))),
        );
        self.shapes.extend(exits);
        let others = features.iter().filter(|shape| {
            feature_kind(shape).is_none()
                || (feature_kind(shape) == Some(FeatureKind::Room) && polygon(shape).is_none())
        });
        self.shapes.extend(others.map(|shape| Shape { layer: "other".into(), ..shape.clone() }));
        self.has_typed_features = false;

        if doorless > 0 {
            self.warn(&format!("{doorless} of its rooms have no door in the map, so they are open to any corridor that they touch, and else shut"));
        }
        match doors.iter().filter_map(|door| tags(door)).filter(|tags| tags.width.is_none()).count() {
            0 => {}
            count => self.warn(&format!(
                "{count} of its doors have no plausible `width` in the map, and are taken as {USUAL_DOOR} m"
            )),
        }
        Ok(())
    }
}

fn feature_kind(shape: &Shape) -> Option<FeatureKind> {
    tags(shape)?.feature_kind
}

/// Exporters write a closed way as either a polygon or a line.
fn polygon(shape: &Shape) -> Option<Polygon> {
    match &shape.geometry {
        Geometry::Area(polygon) => Some(polygon.clone()),
        Geometry::Path(path) => path.is_closed().then(|| areas::filled(path)),
        _ => None,
    }
}

fn path(shape: &Shape) -> Option<LineString> {
    if let Geometry::Path(path) = &shape.geometry { Some(path.clone()) } else { None }
}

fn point(shape: &Shape) -> Option<Coord> {
    if let Geometry::Point(point) = shape.geometry { Some(point) } else { None }
}

fn rings(polygon: &Polygon) -> impl Iterator<Item = &LineString> {
    [polygon.exterior()].into_iter().chain(polygon.interiors())
}

/// The line that a door spans along the nearest of some edges, if one is near.
fn door_line(door: &Shape, edges: &[Line]) -> Option<LineString> {
    let at = Point(point(door)?);
    let distances =
        edges.iter().filter(|edge| edge.start != edge.end).map(|edge| (Euclidean.distance(&at, edge), edge));
    let (_, edge) =
        distances.filter(|(distance, _)| *distance < DOOR_REACH).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let (Closest::SinglePoint(Point(middle)) | Closest::Intersection(Point(middle))) =
        edge.closest_point(&at)
    else {
        return None;
    };
    let half = edge.delta()
        * (tags(door)?.width.unwrap_or(USUAL_DOOR) / 2.0 / Euclidean.distance(edge.start, edge.end));
    Some(LineString(vec![middle - half, middle + half]))
}
