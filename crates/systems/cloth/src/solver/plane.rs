//! A contact plane, as columns.

use teem_compute::columns::{Column, Read, Write};
use teem_compute::lane::{Lane, Mask};
use teem_world::colliders::proximity::Barrier;

use super::{FIRST_PLANE, SECOND_PLANE};

/// The eight columns of a [`Barrier`], given by the offset of the first.
#[derive(Clone, Copy)]
pub(crate) struct Plane(usize);

impl Plane {
    /// A vertex's two in the solver's input. Their gaps are those as the interval begins.
    pub const BOTH: [Self; 2] = [Self(FIRST_PLANE.offset()), Self(SECOND_PLANE.offset())];

    pub const fn at(offset: usize) -> Self {
        Self(offset)
    }

    pub const fn normal(self) -> Column<[f32; 3]> {
        Column::at(self.0)
    }

    pub const fn gap(self) -> Column<f32> {
        Column::at(self.0 + 3)
    }

    pub const fn velocity(self) -> Column<[f32; 3]> {
        Column::at(self.0 + 4)
    }

    pub const fn friction(self) -> Column<f32> {
        Column::at(self.0 + 7)
    }

    #[inline(always)]
    pub fn load<L: Lane>(self, row: &impl Read<L>) -> Barrier<L> {
        Barrier {
            normal: row.get(self.normal()),
            gap: row.get(self.gap()),
            velocity: row.get(self.velocity()),
            friction: row.get(self.friction()),
        }
    }

    #[inline(always)]
    pub fn store_where<L: Lane>(self, mask: Mask<L>, row: &mut impl Write<L>, barrier: Barrier<L>) {
        row.set_where(mask, self.normal(), barrier.normal);
        row.set_where(mask, self.gap(), barrier.gap);
        row.set_where(mask, self.velocity(), barrier.velocity);
        row.set_where(mask, self.friction(), barrier.friction);
    }
}
