//! Resolving the names in a crowd's keys to indices into the site's lists.

use std::sync::Arc;

use geo::BooleanOps;
use teem_core::{Error, Result};

use super::{Feature, Floor, Goal, Group, Place, Site, Sources, Stair};
use crate::names::index_of_name;
use crate::spec::{CrowdSpec, GroupSpec, ShapeKind};

impl Site {
    pub(super) fn resolve(spec: &CrowdSpec, sources: Arc<Sources>) -> Result<Self> {
        let feature = |name: &str, floor, source: &str, kind| -> Result<Feature> {
            Ok(Feature::new(name, floor, sources.shapes(source, kind)?))
        };
        let (mut floors, mut exits, mut walls, mut lines) =
            (Vec::new(), Vec::<Feature>::new(), Vec::new(), Vec::new());
        for (floor, ((floor_name, floor_spec), plan)) in spec.all_floors().zip(&sources.plans).enumerate() {
            let walkable = plan.as_ref().map(|plan| plan.walkable.clone());
            floors.push(Floor { name: floor_name.to_owned(), elevation: floor_spec.elevation, walkable });
            for region in plan.iter().flat_map(|plan| &plan.exits) {
                let name =
                    if floor == 0 { region.name.clone() } else { format!("{floor_name}/{}", region.name) };
                exits.push(Feature { name, floor, areas: region.area.clone(), lines: region.lines.clone() });
            }
            for (name, source) in &floor_spec.exits {
                if exits.iter().any(|exit| exit.name == *name) {
                    let error = Error::input("another exit has the same name", "rename this one");
                    return Err(spec.on_floor(floor_name, error.under(name).under("exits")));
                }
                exits.push(feature(name, floor, source, ShapeKind::Either)?);
            }
            for (name, source) in &floor_spec.walls {
                walls.push(feature(name, floor, source, ShapeKind::Either)?);
            }
            for (name, source) in &floor_spec.lines {
                lines.push(feature(name, floor, source, ShapeKind::Line)?);
            }
        }

        let stairs = spec.stairs.iter().map(|(name, stair)| {
            let floors = [spec.floor_number(&stair.lower)?, spec.floor_number(&stair.upper)?];
            Ok(Stair { name: name.clone(), floors, spec: stair.clone() })
        });
        let goals = spec.goals.iter().map(|(name, goal)| {
            let floor = spec.floor_named(&goal.floor)?;
            Ok(Goal { name: name.clone(), floor, position: goal.position, radius: goal.radius })
        });
        let zones = spec.zones.iter().map(|(name, zone)| {
            Ok((
                feature(name, spec.floor_named(&zone.floor)?, &zone.area, ShapeKind::Area)?,
                zone.speed_factor,
            ))
        });
        let doors = spec.doors.iter().map(|(name, door)| {
            Ok((feature(name, spec.floor_named(&door.floor)?, &door.line, ShapeKind::Line)?, door.clone()))
        });
        let mut site = Self {
            floors,
            exits,
            walls,
            lines,
            stairs: stairs.collect::<Result<_>>()?,
            goals: goals.collect::<Result<_>>()?,
            zones: zones.collect::<Result<_>>()?,
            doors: doors.collect::<Result<_>>()?,
            groups: Vec::new(),
            thresholds: Vec::new(),
            route_targets: Vec::new(),
            doorways: Vec::new(),
            door_recesses: Vec::new(),
            sources: sources.clone(),
        };
        site.open_exits(spec);
        for ((name, group), start) in spec.groups.iter().zip(&sources.starts) {
            let group = site.resolve_group(spec, name, group, start);
            site.groups.push(group.map_err(|error| error.under(name).under("groups"))?);
        }
        Ok(site)
    }

    fn resolve_group(&self, spec: &CrowdSpec, name: &str, group: &GroupSpec, start: &Place) -> Result<Group> {
        let count = match start {
            Place::Listed(start) => start.positions.len() as u32,
            _ => group.count.unwrap_or(GroupSpec::DEFAULT_COUNT),
        };
        let too_many =
            || Error::input("a crowd can have about four billion people", "lower it").under("count");
        let ids = self.count()..self.count().checked_add(count).ok_or_else(too_many)?;
        let goals = group
            .goals
            .iter()
            .map(|name| index_of_name("goal", name, self.goals.iter().map(|goal| goal.name.as_str())));
        let exits = group
            .exits
            .iter()
            .map(|name| index_of_name("exit", name, self.exits.iter().map(|exit| exit.name.as_str())));
        let mut exits: Vec<usize> = exits.collect::<Result<_>>().map_err(|error| error.under("exits"))?;
        if exits.is_empty() && group.goals.is_empty() && group.circle.is_none() {
            exits.extend(0..self.exits.len());
        }
        exits.sort_unstable();
        exits.dedup();
        let floor = spec.floor_named(&group.floor)?;
        let start = match start {
            // Whoever began within an exit would be out before the run.
            Place::Area(area) if group.area.is_none() && group.goals.is_empty() => {
                let places = exits.iter().map(|exit| &self.thresholds[*exit]);
                let places = places.filter(|place| place.floor == floor && !place.areas.0.is_empty());
                Place::Area(places.fold(area.clone(), |area, place| area.difference(&place.areas)))
            }
            _ => start.clone(),
        };
        Ok(Group {
            name: name.to_owned(),
            ids,
            floor,
            start,
            goals: goals.collect::<Result<_>>().map_err(|error| error.under("goals"))?,
            exits,
        })
    }
}
