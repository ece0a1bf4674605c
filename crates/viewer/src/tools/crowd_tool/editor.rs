//! Picks a crowd's goals and floors under the mouse, and turns a drag into a scene edit.

use eframe::egui::Pos2;
use geo::{Coord, LineString, Simplify};
use glam::DVec3;
use serde_json::{Value, json};
use teem::build::{Crowd, Handle};
use teem::crowd::{Floor, Layout};
use teem::schema::key_path;
use teem::{Command, Scene};

use super::{CrowdEdit, PICK_RADIUS, ToolContext, names_in};
use crate::drivers::is_driven;
use crate::inspector::{numbered, to_toml};
use crate::viewport::{Projection, round_to};

/// A wall follows the mouse to within this many points, and a smaller drag draws nothing.
const TOLERANCE: f64 = 4.0;

/// The density of a new start area, in people per square meter.
const DENSITY: f64 = 1.0;

/// One crowd, together with the view in which it is edited.
pub struct CrowdEditor<'a> {
    scene: &'a Scene,
    crowd: Handle<Crowd>,
    layout: &'a Layout,
    floors: Vec<Floor<'a>>,
    /// The height above which nothing is drawn, in meters.
    highest_shown: f64,
    projection: &'a Projection,
}

impl<'a> CrowdEditor<'a> {
    pub fn find(layout: Option<&'a Layout>, context: &'a ToolContext) -> Option<Self> {
        let (layout, scene) = (layout?, context.session.scene());
        let crowd: Handle<Crowd> = scene.handle(layout.crowd()).ok()?;
        let highest_shown = scene.get(&crowd.hide_above()).unwrap_or(f64::INFINITY);
        let floors = layout.floors().collect();
        Some(Self { scene, crowd, layout, floors, highest_shown, projection: context.projection })
    }

    fn key(&self, keys: &[&str]) -> String {
        format!("{}.{}", self.crowd, key_path(keys))
    }

    /// The index and floor position of each goal that is shown and can be moved.
    pub fn goals(&self) -> impl Iterator<Item = (usize, DVec3)> {
        self.layout.goals().enumerate().filter_map(|(number, goal)| {
            let foot = DVec3::from(goal.position);
            let is_free = !is_driven(self.scene, &self.key(&["goals", goal.name, "position"]));
            (is_free && foot.z <= self.highest_shown).then_some((number, foot))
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
        let goal = self.layout.goals().nth(number)?;
        let point = self.on_floor(goal.floor, at)?.truncate().into();
        let is_free =
            self.layout.is_on_floor(goal.floor, point) && !self.layout.is_in_wall(goal.floor, point);
        is_free.then(|| Command::set(self.crowd.goals(goal.name).position(), to_toml(&json!(point))))
    }

    pub fn on_floor(&self, floor: usize, at: Pos2) -> Option<DVec3> {
        let elevation = self.floors[floor].elevation;
        let place = self.projection.hit_plane(at, DVec3::Z * elevation, DVec3::Z)?;
        let resolution = self.projection.scale_at(place).min(0.1);
        Some(place.map(|value| round_to(value, resolution)).with_z(elevation))
    }

    /// The highest visible floor under the mouse, and the position on it. Off every floor it is the lowest, so that a
    /// drag may begin beyond a wall.
    pub fn floor_under(&self, at: Pos2) -> Option<(usize, DVec3)> {
        let mut hits: Vec<_> =
            (0..self.floors.len()).filter_map(|floor| Some((floor, self.on_floor(floor, at)?))).collect();
        hits.retain(|(_, place)| place.z <= self.highest_shown);
        hits.sort_by(|a, b| b.1.z.total_cmp(&a.1.z));
        hits.iter()
            .find(|(floor, place)| self.layout.is_on_floor(*floor, place.truncate().into()))
            .or(hits.last())
            .copied()
    }

    pub fn start_areas(&self) -> impl Iterator<Item = Vec<DVec3>> {
        self.layout.start_areas().map(|area| {
            let z = self.floors[area.floor].elevation;
            area.outline.iter().map(|&[x, y]| DVec3::new(x, y, z)).collect()
        })
    }

    /// The edit that a drag through `places` asks for, unless it was too short to be meant.
    pub fn add(&self, edit: CrowdEdit, floor: usize, places: &[DVec3]) -> Option<Command> {
        let (resolution, floor) = (TOLERANCE * self.projection.scale_at(places[0]), self.floors[floor].name);
        let is_named = names_in(self.scene, &self.crowd, "floors").any(|name| name == floor);
        let table: &[&str] = if is_named { &["floors", floor] } else { &[] };
        let in_table = |kind, name: String, value: Value| {
            Command::set(self.key(&[table, &[kind, &name]].concat()), to_toml(&value))
        };
        if edit == CrowdEdit::Wall {
            let line = LineString::from_iter(places.iter().copied().map(flat)).simplify(resolution);
            let name = numbered("wall", |name| self.layout.walls().any(|wall| wall.name == name));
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
            let name = numbered("exit", |name| self.layout.exits().any(|exit| exit.name == name));
            return Some(in_table("exits", name, area.into()));
        }
        let mut group = json!({ "count": (DENSITY * size.element_product()).ceil(), "area": area });
        if !table.is_empty() {
            group["floor"] = floor.into();
        }
        // With no exit to take, they follow the first group that has somewhere to go.
        let groups = || names_in(self.scene, &self.crowd, "groups");
        let mut goals = groups().filter_map(|name| self.scene.get(&self.crowd.groups(name).goals()));
        if let Some(first) = goals.find(|goals| self.layout.exits().len() == 0 && !goals.is_empty()) {
            group["goals"] = json!(first);
        }
        let name = numbered("group", |name| groups().any(|taken| taken == name));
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
