//! The ends of routes, as signed distances from which a march starts.

use glam::DVec2;

use super::march::Way;
use super::segment::{Linework, Region, Segment};
use super::tree::Cell;
use crate::site::{Feature, Goal};

/// m: a target that nobody can get this far into is grown by as much.
const DEPTH: f64 = 0.1;

/// m: one that lies in a wall is reached by a body that comes this near.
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
        let (touch, near) = (f64::from(body) + TOUCH, self.cells_near(cells, body));
        let comes_within = |limit: &dyn Fn(&Cell) -> f64| {
            near.iter()
                .any(|(cell, distance, _)| cells[*cell].clearance >= body && *distance < limit(&cells[*cell]))
        };
        let (growth, near) = if comes_within(&|_| -DEPTH) {
            (0.0, near)
        } else if comes_within(&|cell| (0.75 * f64::from(cell.size)).min(DEPTH)) {
            (DEPTH, near)
        } else if self.inside.is_none() {
            // A line on a wall stands for a door, so people must fit between its ends.
            let beside = (touch * touch - f64::from(body * body)).sqrt();
            let narrow = self.trimmed(f64::from(body) + beside).cells_near(cells, body);
            (touch, if narrow.is_empty() { near } else { narrow })
        } else {
            (touch, near)
        };
        let grown = near.into_iter().map(|(cell, distance, direction)| {
            (cell, Way { distance: (distance - growth) as f32, direction: direction.as_vec2() })
        });
        grown.filter(|(cell, way)| way.distance < 0.75 * cells[*cell].size).collect()
    }

    /// Its lines, with up to `length` taken off each loose end.
    fn trimmed(&self, length: f64) -> Self {
        let is_loose =
            |end: DVec2| self.edges.iter().filter(|edge| edge.0 == end || edge.1 == end).count() == 1;
        let inward = |end: DVec2, other: DVec2| match is_loose(end) {
            true => end.move_towards(other, length.min(end.distance(other) / 2.0)),
            false => end,
        };
        let edges = self.edges.iter().map(|edge| Segment(inward(edge.0, edge.1), inward(edge.1, edge.0)));
        Self { edges: edges.collect(), inside: None, ..*self }
    }

    /// The cells that see it from nearby, each with the way from its center.
    fn cells_near(&self, cells: &[Cell], body: f32) -> Vec<(usize, f64, DVec2)> {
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
        near
    }
}
