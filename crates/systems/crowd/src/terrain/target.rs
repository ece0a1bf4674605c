//! The ends of routes, as signed distances from which a march starts.

use glam::DVec2;

use super::march::Way;
use super::segment::{Linework, Region, Segment};
use super::tree::Cell;
use crate::site::{Feature, Goal};

/// m: a target that nobody can get this far into is reached by touching it.
const DEPTH: f64 = 0.1;

/// m: how near a body must come to touch one.
const TOUCH: f64 = 0.05;

/// An exit, a goal or a door.
pub(crate) struct Target {
    floor: usize,
    edges: Vec<Segment>,
    inside: Option<Region>,
    /// m: how far it reaches beyond its edges.
    radius: f64,
}

impl Target {
    pub fn of_feature(feature: &Feature, origin: DVec2) -> Self {
        let mut lines = Linework::default();
        feature.paths().for_each(|path| lines.add(path, origin));
        let inside = (!feature.areas.0.is_empty()).then(|| Region::new(&feature.areas, origin));
        Self { floor: feature.floor, edges: lines.segments, inside, radius: 0.0 }
    }

    pub fn of_goal(goal: &Goal, origin: DVec2) -> Self {
        let center = DVec2::from(goal.position) - origin;
        Self { floor: goal.floor, edges: vec![Segment(center, center)], inside: None, radius: goal.radius }
    }

    /// The distance from a point, negative within, and the unit vector along which it falls.
    pub fn way_from(&self, point: DVec2) -> (f64, DVec2) {
        let offsets = self.edges.iter().map(|edge| edge.offset_to(point));
        let offset =
            offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or(DVec2::MAX);
        let sign = if self.inside.as_ref().is_some_and(|inside| inside.holds(point)) { -1.0 } else { 1.0 };
        (sign * offset.length() - self.radius, -sign * offset.normalize_or(DVec2::X))
    }

    /// The cells in it and along it, for bodies of this radius.
    pub(super) fn seeds(&self, cells: &[Cell], body: f32) -> Vec<(usize, Way)> {
        let ends = || self.edges.iter().flat_map(|edge| [edge.0, edge.1]);
        let (low, high) = (ends().fold(DVec2::MAX, DVec2::min), ends().fold(DVec2::MIN, DVec2::max));
        let touch = f64::from(body) + TOUCH;
        let mut near = Vec::new();
        for (number, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.layer as usize == self.floor) {
            let (center, reach) = (cell.center.as_dvec2(), self.radius + touch + f64::from(cell.size));
            if cell.is_free && center.cmpge(low - reach).all() && center.cmple(high + reach).all() {
                let (distance, direction) = self.way_from(center);
                // A wall may lie between, if one is nearer. The march fills in the rest of a goal's disc.
                if distance + self.radius <= f64::from(cell.clearance) + 0.01 {
                    near.push((number, distance, direction));
                }
            }
        }
        let can_be_entered =
            near.iter().any(|(cell, distance, _)| *distance < -DEPTH && cells[*cell].clearance >= body);
        let growth = if can_be_entered { 0.0 } else { touch };
        near.retain(|(cell, distance, _)| distance - growth < 0.75 * f64::from(cells[*cell].size));
        let way = |distance: f64, direction: DVec2| Way {
            distance: (distance - growth) as f32,
            direction: direction.as_vec2(),
        };
        near.into_iter().map(|(cell, distance, direction)| (cell, way(distance, direction))).collect()
    }
}
