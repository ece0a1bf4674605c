//! From space to cells, and from cells to a table of keys whose size follows the number of elements.
//!
//! Cells that are far apart may share a key. That costs a few distance tests and never a wrong answer.
//! Neighbors along x always have consecutive keys, so three cells make one run of slots.

use super::Exclusion;
use crate::columns::{HostColumns, Read};
use crate::lane::{Float, HostLane, Lane, Vec3, Word};

/// Cells are this much wider than the radius, so that rounding cannot put two neighbors two cells apart.
/// That holds within 16,000 cells of the origin; beyond, an `f32` position is itself coarser than this.
const SLACK: f32 = 1.004;

/// The fewest keys. It leaves room for the nine runs of an open space to stay apart.
const MIN_KEYS: usize = 2048;

/// The space that elements live in, and the radius within which they are neighbors.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    /// Whether it has only x and y.
    pub is_flat: bool,
    /// The greatest distance at which two elements are neighbors, in meters.
    pub radius: f32,
    /// The periodic box, if there is one. Without it, space is unbounded.
    pub wrap: Option<Wrap>,
}

impl Space {
    /// The side of a cell in an unbounded space, in meters.
    pub fn cell_size(self) -> f32 {
        (self.radius * SLACK).max(1e-6)
    }
}

/// A box whose opposite sides are joined. Elements must be kept [`inside`](Self::inside) it.
#[derive(Clone, Copy, Debug)]
pub struct Wrap {
    /// The center of the box, in meters.
    pub center: glam::Vec3,
    /// The lengths of its sides, in meters. In a flat space, z may be anything positive.
    pub size: glam::Vec3,
}

impl Wrap {
    /// The shortest offset that is equivalent to `offset` under wrapping (the minimum image).
    #[inline(always)]
    pub fn shortest<L: Lane>(&self, offset: Vec3<L>) -> Vec3<L> {
        offset - self.whole_laps(offset)
    }

    /// Wraps a position into the box.
    #[inline(always)]
    pub fn inside<L: Lane>(&self, position: Vec3<L>) -> Vec3<L> {
        position - self.whole_laps(position - Vec3::param(self.center))
    }

    #[inline(always)]
    fn whole_laps<L: Lane>(&self, offset: Vec3<L>) -> Vec3<L> {
        let laps = offset * Vec3::param(self.size.recip());
        Vec3::new((laps.x + 0.5).floor(), (laps.y + 0.5).floor(), (laps.z + 0.5).floor())
            * Vec3::param(self.size)
    }
}

/// How cells are numbered.
#[derive(Clone, Copy)]
pub(super) enum Numbering {
    /// In an open space, `(x + y * strides[0] + z * strides[1]) mod keys`. The strides are irrational
    /// shares of the table, which spreads the rows of any shape evenly over it.
    Lattice { strides: [u32; 2] },
    /// In a wrapped one, row by row through a table of this size. A box with more cells than that is a
    /// whole number of tables across, so the table wraps where the box does.
    ///
    /// Where keys are to spare, cells are cut into `slices` along x, which fits the runs closer to the radius.
    Table { size: [u32; 3], slices: u32 },
}

#[derive(Clone)]
pub(super) struct Cells {
    pub space: Space,
    pub exclusion: Option<Exclusion>,
    pub numbering: Numbering,
    /// The number of keys for cells. It is also the key of the excluded elements.
    pub keys: u32,
    /// How many cells away a neighbor may be. Only in a flat lattice is it above one.
    pub reach: u32,
    corner: glam::Vec3,
    /// The number of cells in a meter, along each axis.
    scale: glam::Vec3,
}

impl Cells {
    /// The most keys that `len` elements get.
    pub fn budget(len: usize) -> usize {
        len.max(MIN_KEYS)
    }

    pub fn new(space: Space, exclusion: Option<Exclusion>, len: usize, max_slices: u32) -> Self {
        let cell = space.cell_size();
        let Some(Wrap { center, size }) = space.wrap else {
            let keys = 1u32 << Self::budget(len).ilog2();
            // The golden section, and a third of the silver one: the nine sums of up to one of each
            // are at least 4 % of the table apart.
            let strides = [0.381_966, 0.138_071].map(|share| (f64::from(keys) * share) as u32 | 1);
            let (corner, scale) = (glam::Vec3::ZERO, glam::Vec3::splat(1.0 / cell));
            return Self {
                space,
                exclusion,
                numbering: Numbering::Lattice { strides },
                keys,
                reach: 1,
                corner,
                scale,
            };
        };
        let mut across = (size / cell).clamp(glam::Vec3::ONE, glam::Vec3::splat(16_000.0)).as_uvec3();
        across.z = if space.is_flat { 1 } else { across.z };
        let mut folds = glam::UVec3::ONE;
        while (across / folds).as_u64vec3().element_product() > Self::budget(len) as u64 {
            let longest = (across / folds).max_position();
            folds[longest] += 1;
        }
        let mut table = across / folds;
        let slices = (Self::budget(len) as u32 / table.element_product()).min(max_slices);
        table.x *= slices;
        let (corner, scale) = (center - size / 2.0, (table * folds).as_vec3() / size);
        Self {
            space,
            exclusion,
            numbering: Numbering::Table { size: table.into(), slices },
            keys: table.element_product(),
            reach: 1,
            corner,
            scale,
        }
    }

    /// Whether the excluded elements are candidates for one another's neighbors.
    #[inline(always)]
    pub fn excluded_are_neighbors(&self) -> bool {
        self.exclusion.is_some_and(|exclusion| exclusion.meet)
    }

    /// How far an element can be from the center of a wrapped box along each axis, in meters, and surely have no
    /// neighbor across a seam.
    pub fn interior(&self) -> glam::Vec3 {
        let Some(Wrap { center, size }) = self.space.wrap else { return glam::Vec3::MAX };
        let interior = size / 2.0 - 1.01 * self.space.radius - 1e-6 * (size + center.abs());
        if self.space.is_flat { interior.with_z(f32::INFINITY) } else { interior }
    }

    /// How many rows of cells lie around a cell along y and along z, from the first in reach on.
    /// In a table narrower than three, no row comes twice.
    pub fn rows_around(&self) -> [u32; 2] {
        match self.numbering {
            Numbering::Lattice { .. } => [2 * self.reach + 1, if self.space.is_flat { 1 } else { 3 }],
            Numbering::Table { size, .. } => [size[1].min(3), size[2].min(3)],
        }
    }

    /// An element's cell: in a table, its place there.
    #[inline(always)]
    pub fn cell<L: Lane>(&self, position: Vec3<L>) -> [Word<L>; 3] {
        let place = (position - Vec3::param(self.corner)) * Vec3::param(self.scale);
        let z = if self.space.is_flat { Float::splat(0.0) } else { place.z.floor() };
        match self.numbering {
            Numbering::Lattice { .. } => [place.x.floor().to_word(), place.y.floor().to_word(), z.to_word()],
            Numbering::Table { size, .. } => {
                let z = if self.space.is_flat { Word::splat(0) } else { modulo(z, size[2]) };
                [modulo(place.x.floor(), size[0]), modulo(place.y.floor(), size[1]), z]
            }
        }
    }

    /// A cell's key.
    #[inline(always)]
    pub fn number<L: Lane>(&self, [x, y, z]: [Word<L>; 3]) -> Word<L> {
        match self.numbering {
            Numbering::Lattice { strides } => {
                (x + y * Word::param(strides[0]) + z * Word::param(strides[1])) & Word::param(self.keys - 1)
            }
            Numbering::Table { size, .. } => x + (y + z * Word::param(size[1])) * Word::param(size[0]),
        }
    }

    /// Writes the keys of `len` elements from slot `first` on, and perhaps of the rest of their last vector.
    #[inline(always)]
    pub fn store_keys<L: HostLane>(&self, columns: &HostColumns, first: usize, len: usize, keys: &mut [u32]) {
        // No store can reach a local copy, so the compiler prepares the constants once.
        let cells = self.clone();
        for offset in (0..len).step_by(L::WIDTH) {
            L::store(cells.key(&columns.at(first + offset)), &mut keys[offset..]);
        }
    }

    /// An element's key.
    #[inline(always)]
    pub fn key<L: Lane>(&self, row: &impl Read<L>) -> Word<L> {
        let key = self.number(self.cell(super::position(row, self.space.is_flat)));
        match self.exclusion {
            Some(Exclusion { column, from, .. }) => {
                row.get(column).lt(Word::param(from)).select(key, Word::param(self.keys))
            }
            None => key,
        }
    }
}

/// A whole number modulo `size`. The half keeps an inexact quotient from falling on the wrong side.
#[inline(always)]
fn modulo<L: Lane>(number: Float<L>, size: u32) -> Word<L> {
    let laps = ((number + 0.5) * Float::param(1.0 / size as f32)).floor();
    (number - laps * Float::param(size as f32)).clamp(0.0, Float::param(size as f32 - 1.0)).to_word()
}
