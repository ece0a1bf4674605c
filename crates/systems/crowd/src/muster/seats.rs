//! The places that are taken already, hashed by cell.

use glam::{DVec2, IVec2, Vec2};

const NOBODY: u32 = u32::MAX;

struct Seat {
    position: Vec2,
    radius: f32,
    floor: u32,
    /// The one before it under the same key.
    earlier: u32,
}

pub(super) struct Seats {
    /// For each key, its last seat.
    last: Vec<u32>,
    seats: Vec<Seat>,
    /// m
    cell: f32,
}

impl Seats {
    pub fn new(count: usize, greatest_radius: f32) -> Self {
        Self {
            last: vec![NOBODY; count.max(64).next_power_of_two()],
            seats: Vec::with_capacity(count),
            cell: 4.0 * greatest_radius,
        }
    }

    pub fn take(&mut self, floor: usize, position: DVec2, radius: f32) {
        let (position, number) = (position.as_vec2(), self.seats.len() as u32);
        let key = self.key((position / self.cell).floor().as_ivec2());
        let earlier = std::mem::replace(&mut self.last[key], number);
        self.seats.push(Seat { position, radius, floor: floor as u32, earlier });
    }

    /// m: by how much a body here would overlap another, at most.
    pub fn overlap(&self, floor: usize, position: DVec2, radius: f32) -> f32 {
        let position = position.as_vec2();
        // A cell is two bodies wide, so four of them hold all that matter.
        let first = (position / self.cell - 0.5).floor().as_ivec2();
        let mut overlap = 0.0f32;
        for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let mut number = self.last[self.key(first + step)];
            while let Some(seat) = self.seats.get(number as usize) {
                if seat.floor as usize == floor {
                    overlap = overlap.max(radius + seat.radius - seat.position.distance(position));
                }
                number = seat.earlier;
            }
        }
        overlap
    }

    fn key(&self, cell: IVec2) -> usize {
        let row = (cell.y as u32).wrapping_mul(0x9E37_79B9) >> (32 - self.last.len().ilog2().min(31));
        (cell.x as u32).wrapping_add(row) as usize & (self.last.len() - 1)
    }
}
