//! Indoor maps: features on several levels, and OpenStreetMap's Simple Indoor Tagging.
//!
//! There a room has walls all round and a corridor or an area has none. Doors and entrances are points on them.

use std::collections::BTreeSet;

use geo::{
    BooleanOps, Closest, ClosestPoint, Coord, Distance, Euclidean, Line, LineString, MultiLineString, Point,
    Polygon,
};
use teem_core::{Error, Result};

use super::drawing::{Drawing, Form, Shape};
use super::{Reading, Role, areas, linework};

/// m: the width of a door whose map gives none, which is that of a usual single leaf.
const USUAL_DOOR: f64 = 0.9;

/// m. A door this near a wall is in it.
const DOOR_REACH: f64 = 0.5;

/// m. Outlines this near each other are the two faces of one wall, which a door leads through.
const THICKEST_WALL: f64 = 0.6;

/// What a feature is in an indoor map.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Room,
    OpenArea,
    /// The outline of a whole level.
    Level,
    Wall,
    Column,
    Door,
    LockedDoor,
    Entrance,
}

/// What a feature's properties say of its place in a building.
#[derive(Clone)]
pub(super) struct Tags {
    /// As written: `0`, `-1;0` or `1-3`. It is empty for a feature that has none.
    levels: String,
    is_indoor: bool,
    part: Option<Part>,
    /// m
    width: Option<f64>,
}

impl Tags {
    /// `property` gives the value of the first of some keys that the feature has.
    pub fn read(property: impl Fn(&[&str]) -> Option<String>) -> Self {
        let indoor = property(&["indoor"]);
        let entrance = property(&["entrance", "exit"]).filter(|kind| kind != "no");
        // An emergency exit is often tagged as having no access at other times.
        let is_for_escape = entrance.as_deref() == Some("emergency")
            || property(&["exit"]).is_some_and(|kind| kind == "emergency");
        let is_locked = property(&["access"]).as_deref() == Some("no") && !is_for_escape;
        let part = match (indoor.as_deref(), property(&["barrier"]).as_deref()) {
            (Some("room"), _) => Some(Part::Room),
            (Some("corridor" | "area"), _) => Some(Part::OpenArea),
            (Some("level"), _) => Some(Part::Level),
            (Some("wall"), _) | (_, Some("wall" | "fence" | "handrail" | "railing")) => Some(Part::Wall),
            (Some("column"), _) => Some(Part::Column),
            _ if is_locked && (entrance.is_some() || property(&["door"]).is_some()) => Some(Part::LockedDoor),
            // An entrance of the kind `entrance` leads in alone.
            _ if entrance.as_ref().is_some_and(|kind| kind != "entrance") => Some(Part::Entrance),
            (Some("door"), _) => Some(if is_locked { Part::LockedDoor } else { Part::Door }),
            _ => property(&["door"]).map(|_| Part::Door),
        };
        let levels = [property(&["level", "floor", "storey"]), property(&["repeat_on"])];
        Self {
            levels: levels.into_iter().flatten().collect::<Vec<_>>().join(";"),
            is_indoor: indoor.is_some() && part.is_some(),
            part,
            width: property(&["door:width", "width"]).and_then(|width| meters(&width)),
        }
    }

    fn is_on(&self, level: f64) -> bool {
        self.levels.split(';').filter_map(range).any(|[low, high]| (low..=high).contains(&level))
    }
}

/// From `2`, `-1`, `0-3` or `-2--1`.
fn range(text: &str) -> Option<[f64; 2]> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let ends = |(at, _)| Some([number(&text[..at])?, number(&text[at + 1..])?]);
    number(text).map(|level| [level; 2]).or_else(|| text.match_indices('-').find_map(ends))
}

/// A door's width, from `1.2`, `1,2 m`, `120 cm` or `3'6"`. One that no door has, such as `90`, is a slip.
fn meters(text: &str) -> Option<f64> {
    let number = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
    let width = if let Some((feet, inches)) = text.split_once('\'') {
        let inches = inches.trim().trim_end_matches('"');
        0.3048 * number(feet)? + 0.0254 * if inches.is_empty() { 0.0 } else { number(inches)? }
    } else {
        let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        number(digits)? * if unit.is_empty() { 1.0 } else { super::Unit::from_symbol(unit.trim())?.meters() }
    };
    (0.1..=20.0).contains(&width).then_some(width)
}

fn tags(shape: &Shape) -> Option<&Tags> {
    shape.tags.as_deref()
}

impl Drawing {
    /// Keeps the features of one level, and turns those of OpenStreetMap into shapes on the usual layers.
    pub(super) fn keep_level(&mut self, reading: &Reading) -> Result<()> {
        let written = self.shapes.iter().filter_map(tags).flat_map(|tags| tags.levels.split(';'));
        let levels: BTreeSet<&str> = written.map(str::trim).filter(|level| !level.is_empty()).collect();
        let listed = levels.iter().take(30).copied().collect::<Vec<_>>().join("`, `");
        match reading.level {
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
            |shape: &Shape| reading.level.zip(tags(shape)).is_none_or(|(level, tags)| tags.is_on(level));
        if !is_indoor {
            self.shapes.retain(|shape| has_none(shape) || is_chosen(shape));
            return Ok(());
        }
        // An entrance with no level is on the ground.
        let is_at_street = |shape: &Shape| {
            reading.level.is_none_or(|level| level == 0.0) && part(shape) == Some(Part::Entrance)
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
        let of = |wanted| features.iter().filter(move |shape| part(shape) == Some(wanted));
        let rooms: Vec<Polygon> = of(Part::Room).filter_map(polygon).collect();
        let mut open: Vec<Polygon> = of(Part::OpenArea).filter_map(polygon).collect();
        let has_corridors = !open.is_empty();
        if !has_corridors {
            open.extend(of(Part::Level).filter_map(polygon));
        }
        let (roomed, open) = (areas::merge(rooms.clone())?, areas::merge(open)?);
        let (floor, corridors) = (areas::union([&roomed, &open]), areas::tidy(open.difference(&roomed)));

        let mut walls: Vec<LineString> = of(Part::Wall).filter_map(path).collect();
        let doors: Vec<&Shape> =
            of(Part::Door).chain(of(Part::Entrance)).filter(|door| point(door).is_some()).collect();
        let near_corridors = linework::widened(&corridors, 0.05);
        let mut doorless = 0;
        for outlines in rooms.iter().map(|room| MultiLineString::from_iter(rings(room).cloned())) {
            let is_in_it = |door: &&Shape| {
                part(door) != Some(Part::Entrance)
                    && point(door).is_some_and(|at| Euclidean.distance(&Point(at), &outlines) < DOOR_REACH)
            };
            let has_door = doors.iter().copied().chain(of(Part::LockedDoor)).any(|door| is_in_it(&door));
            doorless += usize::from(!has_door);
            walls.extend(if has_door { outlines } else { near_corridors.clip(&outlines, true) });
        }
        let outside: Vec<Line> = floor.iter().flat_map(rings).flat_map(LineString::lines).collect();
        let edges: Vec<Line> =
            walls.iter().flat_map(LineString::lines).chain(outside.iter().copied()).collect();
        let (mut doorways, mut exits) = (Vec::new(), Vec::new());
        for door in &doors {
            match across(door, &outside).filter(|_| part(door) == Some(Part::Entrance)) {
                Some(line) => exits.push(Shape {
                    form: Form::Path(line),
                    layer: Role::Exits.key().into(),
                    ..(*door).clone()
                }),
                None => doorways
                    .extend(across(door, &edges).map(|line| linework::band(&line, THICKEST_WALL / 2.0))),
            }
        }
        let doorways = areas::union(&doorways);
        let thresholds = doorways.intersection(&linework::closed_up(&floor, THICKEST_WALL / 2.0));

        let on = |role: Role, form| Shape { layer: role.key().into(), ..Shape::new(form, []) };
        self.shapes.extend(
            areas::union([&floor, &thresholds])
                .into_iter()
                .map(|piece| on(Role::Walkable, Form::Area(piece))),
        );
        self.shapes.extend(
            doorways
                .clip(&MultiLineString(walls), true)
                .into_iter()
                .map(|wall| on(Role::Walls, Form::Path(wall))),
        );
        let thick_walls = of(Part::Wall).filter(|wall| matches!(wall.form, Form::Area(_)));
        let solid = areas::merge(thick_walls.chain(of(Part::Column)).filter_map(polygon).collect())?;
        self.shapes.extend(
            areas::tidy(solid.difference(&doorways))
                .into_iter()
                .map(|body| on(Role::Obstacles, Form::Area(body))),
        );
        self.shapes.extend(exits);
        let others = features.iter().filter(|shape| {
            part(shape).is_none() || (part(shape) == Some(Part::Room) && polygon(shape).is_none())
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

fn part(shape: &Shape) -> Option<Part> {
    tags(shape)?.part
}

/// Exporters write a closed way as either a polygon or a line.
fn polygon(shape: &Shape) -> Option<Polygon> {
    match &shape.form {
        Form::Area(polygon) => Some(polygon.clone()),
        Form::Path(path) => path.is_closed().then(|| areas::filled(path)),
        _ => None,
    }
}

fn path(shape: &Shape) -> Option<LineString> {
    if let Form::Path(path) = &shape.form { Some(path.clone()) } else { None }
}

fn point(shape: &Shape) -> Option<Coord> {
    if let Form::Point(point) = shape.form { Some(point) } else { None }
}

fn rings(polygon: &Polygon) -> impl Iterator<Item = &LineString> {
    [polygon.exterior()].into_iter().chain(polygon.interiors())
}

/// The line that a door spans along the nearest of some edges, if one is near.
fn across(door: &Shape, edges: &[Line]) -> Option<LineString> {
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
