//! Picks a crowd's goals and floors under the mouse, and turns a drag into a scene edit.

use eframe::egui::Pos2;
use geo::{Contains, Coord, LineString, Simplify};
use glam::DVec3;
use serde_json::{Value, json};
use teem::internal::core::text::key_path;
use teem::internal::crowd::site::Place;
use teem::internal::crowd::{CrowdSpec, Site};
use teem::{Command, Scene};

use super::{CrowdEdit, PICK_RADIUS, ToolContext, crowd};
use crate::inspector::{is_driven, numbered, to_toml};
use crate::viewport::{Projection, round_to};

/// A wall follows the mouse to within this many points, and a smaller drag draws nothing.
const TOLERANCE: f64 = 4.0;

/// The density of a new start area, in people per square meter.
const DENSITY: f64 = 1.0;

/// One crowd, together with the view in which it is edited.
pub struct CrowdEditor<'a> {
    scene: &'a Scene,
    name: &'a str,
    spec: &'a CrowdSpec,
    site: &'a Site,
    projection: &'a Projection,
}

impl<'a> CrowdEditor<'a> {
    pub fn find(cached: &'a Option<(Scene, Site)>, context: &'a ToolContext) -> Option<Self> {
        let (scene, site) = cached.as_ref()?;
        let (name, spec) = crowd(scene, context.session.selection.as_deref())?;
        Some(Self { scene, name, spec, site, projection: context.projection })
    }

    fn key(&self, keys: &[&str]) -> String {
        key_path(&[&["crowd", self.name], keys].concat())
    }

    /// The index and floor position of each goal that is shown and can be moved.
    pub fn goals(&self) -> impl Iterator<Item = (usize, DVec3)> {
        self.site.goals.iter().enumerate().filter_map(|(number, goal)| {
            let foot = DVec3::new(goal.position[0], goal.position[1], self.site.floors[goal.floor].elevation);
            let is_free = !is_driven(self.scene, &self.key(&["goals", &goal.name, "position"]));
            (is_free && self.spec.look.shows(foot.z)).then_some((number, foot))
        })
    }

    pub fn goal_near(&self, at: Pos2) -> Option<(usize, Pos2)> {
        let seen = self.goals().filter_map(|(number, foot)| Some((number, self.projection.project(foot)?)));
        seen.filter(|(_, foot)| foot.distance(at) < PICK_RADIUS)
            .min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)))
    }

    /// The edit that moves a goal under the mouse. A goal stays where it is while the mouse is off its floor or over
    /// an obstacle.
    pub fn move_goal(&self, number: usize, at: Pos2) -> Option<Command> {
        let goal = &self.site.goals[number];
        let place = self.on_floor(goal.floor, at).filter(|place| self.is_walkable(goal.floor, *place))?;
        let mut walls = self.site.walls.iter().filter(|wall| wall.floor == goal.floor);
        let command =
            Command::set(self.key(&["goals", &goal.name, "position"]), to_toml(&json!([place.x, place.y])));
        (!walls.any(|wall| wall.areas.contains(&flat(place)))).then_some(command)
    }

    pub fn on_floor(&self, floor: usize, at: Pos2) -> Option<DVec3> {
        let elevation = self.site.floors[floor].elevation;
        let place = self.projection.hit_plane(at, DVec3::Z * elevation, DVec3::Z)?;
        let resolution = self.projection.scale_at(place).min(0.1);
        Some(place.map(|value| round_to(value, resolution)).with_z(elevation))
    }

    fn is_walkable(&self, floor: usize, place: DVec3) -> bool {
        self.site.floors[floor].walkable.as_ref().is_none_or(|area| area.contains(&flat(place)))
    }

    /// The highest visible floor under the mouse, and the position on it. Off every floor it is the lowest, so that a
    /// drag may begin beyond a wall.
    pub fn floor_under(&self, at: Pos2) -> Option<(usize, DVec3)> {
        let mut hits: Vec<_> = (0..self.site.floors.len())
            .filter_map(|floor| Some((floor, self.on_floor(floor, at)?)))
            .collect();
        hits.retain(|(_, place)| self.spec.look.shows(place.z));
        hits.sort_by(|a, b| b.1.z.total_cmp(&a.1.z));
        hits.iter().find(|(floor, place)| self.is_walkable(*floor, *place)).or(hits.last()).copied()
    }

    pub fn start_areas(&self) -> impl Iterator<Item = Vec<DVec3>> {
        self.site.groups.iter().flat_map(|group| {
            let z = self.site.floors[group.floor].elevation;
            let pieces = if let Place::Area(area) = &group.start { &area.0[..] } else { &[] };
            pieces.iter().map(move |piece| {
                piece.exterior().coords().map(|corner| DVec3::new(corner.x, corner.y, z)).collect()
            })
        })
    }

    /// The edit that a drag through `places` asks for, unless it was too short to be meant.
    pub fn add(&self, edit: CrowdEdit, floor: usize, places: &[DVec3]) -> Option<Command> {
        let (resolution, floor) =
            (TOLERANCE * self.projection.scale_at(places[0]), &*self.site.floors[floor].name);
        let table: &[&str] = if self.spec.floors.contains_key(floor) { &["floors", floor] } else { &[] };
        let in_table = |kind, name: String, value: Value| {
            Command::set(self.key(&[table, &[kind, &name]].concat()), to_toml(&value))
        };
        if edit == CrowdEdit::Wall {
            let line = LineString::from_iter(places.iter().copied().map(flat)).simplify(resolution);
            let name = numbered("wall", |name| self.site.walls.iter().any(|wall| wall.name == name));
            let is_long_enough = places.iter().any(|place| place.distance(places[0]) > resolution);
            return is_long_enough
                .then(|| in_table("walls", name, format!("LINESTRING ({})", corners(line.0)).into()));
        }
        let ring = rectangle(places);
        let (size, area) =
            ((ring[2] - ring[0]).abs().truncate(), format!("POLYGON (({}))", corners(ring.map(flat))));
        if size.min_element() < resolution {
            return None;
        }
        if edit == CrowdEdit::Exit {
            let name = numbered("exit", |name| self.site.exits.iter().any(|exit| exit.name == name));
            return Some(in_table("exits", name, area.into()));
        }
        let mut group = json!({ "count": (DENSITY * size.element_product()).ceil(), "area": area });
        if !table.is_empty() {
            group["floor"] = floor.into();
        }
        // With no exit to take, they follow the first group that has somewhere to go.
        if let Some(first) =
            self.spec.groups.values().find(|group| self.site.exits.is_empty() && !group.goals.is_empty())
        {
            group["goals"] = json!(first.goals);
        }
        let name = numbered("group", |name| self.spec.groups.contains_key(name));
        Some(Command::set(self.key(&["groups", &name]), to_toml(&group)))
    }
}

/// The closed outline between a drag's two ends.
pub fn rectangle(places: &[DVec3]) -> [DVec3; 5] {
    let (from, to) = (places[0], places[places.len() - 1]);
    [from, from.with_x(to.x), to, from.with_y(to.y), from]
}

fn flat(place: DVec3) -> Coord {
    Coord { x: place.x, y: place.y }
}

fn corners(corners: impl IntoIterator<Item = Coord>) -> String {
    corners.into_iter().map(|corner| format!("{} {}", corner.x, corner.y)).collect::<Vec<_>>().join(", ")
}
