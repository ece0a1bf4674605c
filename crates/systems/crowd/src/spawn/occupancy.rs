//! A spatial hash of the bodies that have been placed so far.

use glam::{DVec2, IVec2, Vec2};

const NOBODY: u32 = u32::MAX;

struct Occupant {
    position: Vec2,
    radius: f32,
    floor: u32,
    /// The index of the previous occupant under the same key, or `NOBODY`.
    earlier: u32,
}

pub(super) struct OccupancyGrid {
    /// For each key, the index of its last occupant, or `NOBODY`.
    last: Vec<u32>,
    occupants: Vec<Occupant>,
    /// The side of a cell, in meters.
    cell: f32,
}

impl OccupancyGrid {
    pub fn new(count: usize, greatest_radius: f32) -> Self {
        Self {
            last: vec![NOBODY; count.max(64).next_power_of_two()],
            occupants: Vec::with_capacity(count),
            cell: 4.0 * greatest_radius,
        }
    }

    pub fn insert(&mut self, floor: usize, position: DVec2, radius: f32) {
        let (position, number) = (position.as_vec2(), self.occupants.len() as u32);
        let key = self.key((position / self.cell).floor().as_ivec2());
        let earlier = std::mem::replace(&mut self.last[key], number);
        self.occupants.push(Occupant { position, radius, floor: floor as u32, earlier });
    }

    /// The deepest overlap that a body here would have with another, in meters.
    pub fn overlap(&self, floor: usize, position: DVec2, radius: f32) -> f32 {
        let position = position.as_vec2();
        // A cell is two bodies wide, so four of them hold all that matter.
        let first = (position / self.cell - 0.5).floor().as_ivec2();
        let mut overlap = 0.0f32;
        for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let mut number = self.last[self.key(first + step)];
            while let Some(occupant) = self.occupants.get(number as usize) {
                if occupant.floor as usize == floor {
                    overlap = overlap.max(radius + occupant.radius - occupant.position.distance(position));
                }
                number = occupant.earlier;
            }
        }
        overlap
    }

    fn key(&self, cell: IVec2) -> usize {
        let row = (cell.y as u32).wrapping_mul(0x9E37_79B9) >> (32 - self.last.len().ilog2().min(31));
        (cell.x as u32).wrapping_add(row) as usize & (self.last.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::OccupancyGrid;
    use crate::testing::scatter;

    #[test]
    fn the_deepest_overlap_is_that_of_comparing_every_pair() {
        let (mut grid, mut placed) = (OccupancyGrid::new(500, 0.3), Vec::new());
        for (index, place) in scatter(500, [-6.0; 2], [6.0; 2]).into_iter().enumerate() {
            let (floor, radius) = (index % 2, [0.1, 0.2, 0.3][index % 3]);
            let depth = |&(_, other, other_radius): &(usize, _, f32)| {
                radius + other_radius - place.distance(other) as f32
            };
            let deepest =
                placed.iter().filter(|body: &&(_, _, _)| body.0 == floor).map(depth).fold(0.0, f32::max);
            assert!((grid.overlap(floor, place, radius) - deepest).abs() < 1e-5, "at {place}");
            grid.insert(floor, place, radius);
            placed.push((floor, place, radius));
        }
    }
}
