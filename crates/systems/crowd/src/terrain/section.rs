//! A collider's outline on a floor, by marching squares over its distance function.

use std::collections::{BTreeMap, BTreeSet};

use geo::{LineString, Simplify};
use glam::{DVec2, IVec2};
use teem_compute::lane::{HostLane, Scalar, Vec3};
use teem_world::colliders::Collider;

use crate::geometry::path;

/// The heights at which a collider is sampled, in meters: a shin, a hip and a shoulder. People step over what is lower.
const HEIGHTS: [f32; 3] = [0.3, 0.9, 1.5];

/// The side of a square, in meters.
const SQUARE: f64 = 0.02;

/// How much thicker a collider is taken to be, in meters, so that even a sheet covers a corner of each square.
const PADDING: f64 = 0.75 * SQUARE;

/// A side of a square: its lower end, and whether it runs along y.
type Side = (i32, i32, bool);

/// A collider's cross-section, as people on one floor meet it.
#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    pub collider: &'a Collider,
    pub elevation: f32,
}

impl Section<'_> {
    /// A lower bound on the distance to the collider, in meters. It is negative inside.
    pub fn distance_to(self, point: DVec2) -> f64 {
        let distances = HEIGHTS.map(|height| {
            let place = Vec3::<Scalar>::splat(point.as_vec2().extend(self.elevation + height));
            f32::from_bits(Scalar::to_array(self.collider.nearest(place).distance.as_word())[0])
        });
        f64::from(distances[0].min(distances[1]).min(distances[2])) - PADDING
    }

    /// The outline, which is complete at least within the given bounds.
    pub fn outline(self, [low, high]: [DVec2; 2]) -> Vec<LineString> {
        let size = (((high - low).max_element() / SQUARE) as u32 + 2).next_power_of_two();
        let mut crossings = BTreeMap::new();
        self.search((low / SQUARE).floor().as_ivec2(), size as i32, high, &mut crossings);

        // Lines that leave the bounds are followed from their starts, and loops from anywhere.
        let followers: BTreeSet<Side> = crossings.values().copied().collect();
        let mut starts: Vec<Side> = crossings.keys().copied().collect();
        starts.sort_by_key(|side| followers.contains(side));
        let mut lines = Vec::new();
        for start in starts {
            let sides: Vec<Side> =
                std::iter::successors(Some(start), |side| crossings.remove(side)).collect();
            if sides.len() > 1 {
                lines.push(path(sides.into_iter().map(|side| self.crossing(side))).simplify(PADDING / 2.0));
            }
        }
        lines
    }

    /// Notes, for each side by which the outline enters a square of this block, the side by which it leaves.
    fn search(self, corner: IVec2, size: i32, high: DVec2, crossings: &mut BTreeMap<Side, Side>) {
        let (low, half) = (corner.as_dvec2() * SQUARE, f64::from(size) * SQUARE / 2.0);
        if low.cmpgt(high).any() || self.distance_to(low + half).abs() > 1.6 * half {
            return;
        }
        let around = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
        if size > 1 {
            return around
                .iter()
                .for_each(|quarter| self.search(corner + quarter * (size / 2), size / 2, high, crossings));
        }
        let is_inside = around.map(|step| self.distance_to((corner + step).as_dvec2() * SQUARE) < 0.0);
        let IVec2 { x, y } = corner;
        let sides = [(x, y, false), (x + 1, y, true), (x, y + 1, false), (x, y, true)];
        let is_crossed = |side: usize| is_inside[side] != is_inside[(side + 1) % 4];
        for entry in (0..4).filter(|side| is_crossed(*side) && is_inside[*side]) {
            let exit = (1..4).map(|step| (entry + step) % 4).find(|side| is_crossed(*side));
            crossings.extend(exit.map(|exit| (sides[entry], sides[exit])));
        }
    }

    fn crossing(self, (x, y, is_along_y): Side) -> DVec2 {
        let start = IVec2::new(x, y);
        let [start, end] =
            [start, start + if is_along_y { IVec2::Y } else { IVec2::X }].map(|end| end.as_dvec2() * SQUARE);
        let (before, after) = (self.distance_to(start), self.distance_to(end));
        start.lerp(end, before / (before - after))
    }
}
