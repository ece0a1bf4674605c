//! What a ball meets on a table with no other ball, and where it may stand.

use glam::DVec2;
use teem_core::{Error, Result};

use crate::roots::{Path, TOUCHING, gap_closes};
use crate::table::{Circle, Segment, Table};
use crate::{Ball, Pocket};

/// m: a straight cushion reaches this far past its ends, so that no ball slips between it and its jaw.
const SEAM: f64 = 1e-5;
/// m: a ball may be put this deep into another or into a cushion, which forgives six decimals.
const FORGIVEN: f64 = 2e-6;

/// What ends a ball's present motion, if no other ball does.
#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    /// Its phase runs out.
    Cloth,
    /// A rail or a facing, with this normal.
    Straight(DVec2),
    Jaw(Circle),
    Hole(Pocket),
}

impl Segment {
    #[inline]
    fn spans(&self, point: DVec2) -> bool {
        (-SEAM..=self.length + SEAM).contains(&(point - self.from).dot(self.along))
    }

    #[inline]
    fn is_reached(&self, path: &Path, radius: f64, horizon: f64) -> Option<f64> {
        let gap = (path.position - self.from).dot(self.normal) - radius;
        let touches = (-radius..TOUCHING).contains(&gap) && self.spans(path.position);
        gap_closes(gap, path.velocity.dot(self.normal), path.acceleration.dot(self.normal), touches)
            .filter(|time| *time < horizon && self.spans(path.after(*time).position))
    }

    fn distance(&self, point: DVec2) -> f64 {
        point.distance(self.from + self.along * (point - self.from).dot(self.along).clamp(0.0, self.length))
    }
}

impl Circle {
    #[inline]
    fn is_reached(&self, path: &Path, radius: f64, horizon: f64) -> Option<f64> {
        Path { position: path.position - self.center, ..*path }.reaches_circle(self.radius + radius, horizon)
    }
}

impl Table {
    /// The first obstacle on a path that lasts for `horizon`, and the time to it.
    #[inline]
    pub(crate) fn first_obstacle(&self, path: &Path, radius: f64, horizon: f64) -> (f64, Obstacle) {
        let mut first = (horizon, Obstacle::Cloth);
        let sweep = path.sweep(horizon, radius);
        let (left, right) = (sweep.least.x <= 0.0, sweep.most.x >= self.size.x);
        let nears = [left, left, sweep.most.y >= self.size.y, right, right, sweep.least.y <= 0.0];
        if nears == [false; 6] {
            return first;
        }
        for (rail, _) in self.rails.iter().zip(nears).filter(|(_, is_near)| *is_near) {
            if let Some(time) = rail.is_reached(path, radius, first.0) {
                first = (time, Obstacle::Straight(rail.normal));
            }
        }
        let sweep = path.sweep(first.0, radius);
        for opening in self.openings.iter().filter(|opening| opening.extent.meets(&sweep)) {
            for cheek in &opening.cheeks {
                // A ball that runs along a rail is not to graze the jaw.
                if let Some(time) = cheek.jaw.is_reached(path, radius - 2.0 * TOUCHING, first.0) {
                    first = (time, Obstacle::Jaw(cheek.jaw));
                }
                if let Some(time) = cheek.facing.is_reached(path, radius, first.0) {
                    first = (time, Obstacle::Straight(cheek.facing.normal));
                }
            }
            if let Some(time) = opening.hole.is_reached(path, 0.0, first.0) {
                first = (time, Obstacle::Hole(opening.pocket));
            }
        }
        first
    }

    /// m: from a point to the nearest cushion.
    pub fn clearance(&self, point: DVec2) -> f64 {
        let cheeks = self.openings.iter().flat_map(|opening| &opening.cheeks);
        let to_cheeks = cheeks.map(|cheek| {
            cheek.facing.distance(point).min(point.distance(cheek.jaw.center) - cheek.jaw.radius)
        });
        self.rails.iter().map(|rail| rail.distance(point)).chain(to_cheeks).fold(f64::INFINITY, f64::min)
    }

    /// Whether a ball can stand here: on the bed, or on the shelf between a pocket's jaws.
    #[inline]
    pub fn holds(&self, center: DVec2, radius: f64) -> bool {
        let is_within =
            |margin: f64| center.cmpge(DVec2::splat(margin)).all() && center.cmple(self.size - margin).all();
        is_within(radius - FORGIVEN) || self.shelves(center, radius, is_within(0.0))
    }

    /// The pocket that a ball is in. One that has just dropped lies on the hole's rim.
    pub fn pocket_at(&self, center: DVec2) -> Option<Pocket> {
        let is_in = |hole: Circle| center.distance_squared(hole.center) < (hole.radius + FORGIVEN).powi(2);
        self.openings.iter().find(|opening| is_in(opening.hole)).map(|opening| opening.pocket)
    }

    fn shelves(&self, center: DVec2, radius: f64, is_over_bed: bool) -> bool {
        let mut openings = self.openings.iter();
        let is_in_throat = openings.any(|opening| {
            opening.cheeks.iter().all(|cheek| (center - cheek.facing.from).dot(cheek.facing.normal) > 0.0)
                && (center - opening.hole.center).dot(opening.outward) < 0.0
                && center.distance(opening.mouth) < opening.hole.radius
        });
        let is_over_hole = self
            .openings
            .iter()
            .any(|opening| center.distance(opening.hole.center) < opening.hole.radius - FORGIVEN);
        (is_over_bed || is_in_throat) && !is_over_hole && self.clearance(center) >= radius - FORGIVEN
    }

    /// Refuses balls that are off the table or overlap. `name` gives a ball's name from its index, and the
    /// error's key is that of the ball at fault.
    pub fn check_layout(
        &self,
        positions: impl Iterator<Item = Option<DVec2>> + Clone,
        balls: &[Ball],
        name: impl Fn(usize) -> String,
    ) -> Result<()> {
        let standing = positions.zip(balls).enumerate();
        let standing = standing.filter_map(|(index, (center, ball))| Some((index, center?, ball.radius)));
        for (count, (index, center, radius)) in standing.clone().enumerate() {
            let refuse = |fault: String, remedy: String| {
                let cause = format!("ball {} at ({}, {}) {fault}", name(index), center.x, center.y);
                Err(Error::input(cause, remedy).under(name(index)))
            };
            if !self.holds(center, radius) {
                let most = self.size - radius;
                let remedy =
                    format!("give x from {radius} to {:.6} and y from {radius} to {:.6}", most.x, most.y);
                return refuse("is off the table".to_owned(), remedy);
            }
            for (other, place, other_radius) in standing.clone().take(count) {
                let least = radius + other_radius;
                if center.distance_squared(place) < (least - FORGIVEN) * (least - FORGIVEN) {
                    let remedy = format!("keep their centers {least:.5} m apart");
                    return refuse(format!("overlaps ball {}", name(other)), remedy);
                }
            }
        }
        Ok(())
    }
}
