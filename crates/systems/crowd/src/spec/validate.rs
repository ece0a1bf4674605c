//! The checks on a crowd's keys that need no file.

use teem_core::{Error, Files, Result};
use teem_geometry::plan;

use super::{CrowdSpec, FloorSpec, GROUND, GroupSpec, ShapeKind, StairSpec};
use crate::names::index_of_name;

/// The shortest run of a stair, in meters.
const SHORTEST_STAIR: f64 = 0.5;

impl CrowdSpec {
    pub(crate) fn validate(&self) -> Result<()> {
        self.validate_floors()?;
        for (name, stair) in &self.stairs {
            self.validate_stair(stair).map_err(|error| error.under(name).under("stairs"))?;
        }
        for (name, goal) in &self.goals {
            self.floor_named(&goal.floor).map_err(|error| error.under(name).under("goals"))?;
        }
        for (name, zone) in &self.zones {
            let checked = self
                .floor_named(&zone.floor)
                .and_then(|_| validate_inline(&zone.area, ShapeKind::Area, "area"));
            checked.map_err(|error| error.under(name).under("zones"))?;
        }
        for (name, door) in &self.doors {
            let checked = self.floor_named(&door.floor).and_then(|_| match door.opens.or(door.closes) {
                Some(_) => validate_inline(&door.line, ShapeKind::Line, "line"),
                None => {
                    Err(Error::input("the door neither opens nor closes", "give `opens` or `closes` a time"))
                }
            });
            checked.map_err(|error| error.under(name).under("doors"))?;
        }
        for (name, group) in &self.groups {
            self.validate_group(group).map_err(|error| error.under(name).under("groups"))?;
        }
        Ok(())
    }

    /// The number of the floor that a key `floor` names.
    pub(crate) fn floor_named(&self, name: &Option<String>) -> Result<usize> {
        name.as_ref().map_or(Ok(0), |name| self.floor_number(name).map_err(|error| error.under("floor")))
    }

    pub(crate) fn floor_number(&self, name: &str) -> Result<usize> {
        index_of_name("floor", name, self.all_floors().map(|(name, _)| name))
    }

    fn validate_floors(&self) -> Result<()> {
        if self.has_ground() && self.floors.contains_key(GROUND) {
            let cause = "the crowd's own `plan` is the floor with this name";
            return Err(Error::input(cause, "rename it").under(GROUND).under("floors"));
        }
        if !self.has_ground() && self.ground != FloorSpec::default() {
            let cause = "the crowd has `exits`, `walls` or other keys of a floor, but no `plan` for them";
            return Err(Error::input(cause, "move them into the table of one of its `floors`"));
        }
        for (floor_name, floor) in self.all_floors() {
            for (table, shapes, kind) in floor.shapes() {
                for (name, source) in shapes {
                    validate_inline(source, kind, name)
                        .map_err(|error| self.on_floor(floor_name, error.under(table)))?;
                }
            }
        }
        Ok(())
    }

    fn validate_stair(&self, stair: &StairSpec) -> Result<()> {
        let elevation = |name: &str, key: &str| -> Result<f64> {
            let number = self.floor_number(name).map_err(|error| error.under(key))?;
            Ok(self.all_floors().nth(number).map_or(0.0, |(_, floor)| floor.elevation))
        };
        if elevation(&stair.lower, "lower")? >= elevation(&stair.upper, "upper")? {
            let cause = format!("the floor `{}` is not above `{}`", stair.upper, stair.lower);
            return Err(Error::input(cause, "swap the two, or give them their `elevation`").under("upper"));
        }
        if glam::DVec2::from(stair.top).distance(stair.bottom.into()) < SHORTEST_STAIR {
            let remedy = format!("put it at least {SHORTEST_STAIR} m from `bottom`, as seen from above");
            return Err(Error::input("the stair is too short", remedy).under("top"));
        }
        Ok(())
    }

    fn validate_group(&self, group: &GroupSpec) -> Result<()> {
        self.floor_named(&group.floor)?;
        group.quantities().into_iter().try_for_each(|quantity| quantity.validate())?;
        let starts = [
            ("area", group.area.is_some()),
            ("initial", group.initial.is_some()),
            ("circle", group.circle.is_some()),
        ];
        let mut given = starts.into_iter().filter(|(_, is_given)| *is_given).map(|(key, _)| key);
        if let (Some(first), Some(second)) = (given.next(), given.next()) {
            let cause = format!("`{first}` says where the group starts already");
            return Err(Error::input(cause, "keep one of the two").under(second));
        }
        for name in &group.goals {
            index_of_name("goal", name, self.goals.keys().map(String::as_str))
                .map_err(|error| error.under("goals"))?;
        }
        Ok(())
    }
}

/// Checks shapes that are written in the scene. Those in files are checked when they are read.
fn validate_inline(source: &str, kind: ShapeKind, key: &str) -> Result<()> {
    match plan::is_inline(source) {
        true => kind.read(&Files::default(), source).map(drop).map_err(|error| error.under(key)),
        false => Ok(()),
    }
}
