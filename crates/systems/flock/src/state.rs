//! What is stored for each bird: 28 bytes in 2D and 52 in 3D, and as much again in the grid's sorted copy.
//! Its species follows from its id.

use std::ops::Range;

use teem_compute::columns::{Column, Layout, Read, Write};
use teem_compute::lane::{Float, Lane, Vec3, Word};
use teem_expression::elements::ExtraColumns;

mod flat {
    teem_compute::columns! {
        /// A bird in the plane.
        pub BIRD {
            /// The position from the system's origin, in meters.
            POSITION: [f32; 2],
            /// The velocity, in m/s.
            VELOCITY: [f32; 2],
            /// The bird's index at the start. The grid reorders the slots.
            ID: u32,
            /// The angle that it faces, from x toward y, in whole turns.
            HEADING: f32,
            /// The rate at which the heading changes, in rad/s.
            SPIN: f32,
        }
    }
}

mod spatial {
    teem_compute::columns! {
        /// A bird in space.
        pub BIRD {
            /// The position from the system's origin, in meters.
            POSITION: [f32; 3],
            /// The velocity, in m/s.
            VELOCITY: [f32; 3],
            /// The bird's index at the start. The grid reorders the slots.
            ID: u32,
            /// The unit vector that it looks along.
            FORWARD: [f32; 3],
            /// The angular velocity of `FORWARD`, in rad/s.
            SPIN: [f32; 3],
        }
    }
}

/// Whether a flock is 2D or 3D, which picks its layout. In the plane, every z reads as zero and is not written.
#[derive(Clone, Copy)]
pub(crate) struct Dimensions {
    pub is_flat: bool,
}

/// Where a bird is and how it moves: all of its state that steering needs.
#[derive(Clone, Copy)]
pub(crate) struct Motion<L: Lane> {
    pub position: Vec3<L>,
    pub velocity: Vec3<L>,
    pub id: Word<L>,
}

/// A bird's state, read from either layout.
#[derive(Clone, Copy)]
pub(crate) struct Bird<L: Lane> {
    pub position: Vec3<L>,
    pub velocity: Vec3<L>,
    pub id: Word<L>,
    pub forward: Vec3<L>,
    pub spin: Vec3<L>,
    /// The angle that `forward` is stored as in the plane, in whole turns.
    pub heading: Float<L>,
}

impl Dimensions {
    #[inline(always)]
    pub fn layout(self) -> Layout {
        if self.is_flat { flat::BIRD } else { spatial::BIRD }
    }

    /// Where the columns begin that only some scenes' birds have.
    #[inline(always)]
    pub fn extra(self) -> ExtraColumns {
        ExtraColumns(self.layout().words())
    }

    /// The columns of the position and of the velocity, which come first.
    pub fn motion(self) -> [Range<usize>; 2] {
        let axes = if self.is_flat { 2 } else { 3 };
        [0..axes, axes..2 * axes]
    }

    #[inline(always)]
    pub fn id(self) -> Column<u32> {
        if self.is_flat { flat::ID } else { spatial::ID }
    }

    #[inline(always)]
    fn position<L: Lane>(self, row: &impl Read<L>) -> Vec3<L> {
        if self.is_flat { row.get(flat::POSITION) } else { row.get(spatial::POSITION) }
    }

    #[inline(always)]
    pub fn velocity<L: Lane>(self, row: &impl Read<L>) -> Vec3<L> {
        if self.is_flat { row.get(flat::VELOCITY) } else { row.get(spatial::VELOCITY) }
    }

    /// Zeroes a vector's z if the flock is flat.
    #[inline(always)]
    pub fn project<L: Lane>(self, vector: Vec3<L>) -> Vec3<L> {
        if self.is_flat { Vec3 { z: Float::splat(0.0), ..vector } } else { vector }
    }

    #[inline(always)]
    pub fn read_motion<L: Lane>(self, row: &impl Read<L>) -> Motion<L> {
        Motion { position: self.position(row), velocity: self.velocity(row), id: row.get(self.id()) }
    }

    #[inline(always)]
    pub fn read<L: Lane>(self, row: &impl Read<L>) -> Bird<L> {
        let (velocity, id, zero) = (self.velocity(row), row.get(self.id()), Float::splat(0.0));
        if self.is_flat {
            let heading = row.get(flat::HEADING);
            let (forward, spin) = (
                Vec3::new(heading.cos_turns(), heading.sin_turns(), zero),
                Vec3::new(zero, zero, row.get(flat::SPIN)),
            );
            Bird { position: row.get(flat::POSITION), velocity, id, forward, spin, heading }
        } else {
            Bird {
                position: row.get(spatial::POSITION),
                velocity,
                id,
                forward: row.get(spatial::FORWARD),
                spin: row.get(spatial::SPIN),
                heading: zero,
            }
        }
    }

    #[inline(always)]
    pub fn write<L: Lane>(self, row: &mut impl Write<L>, bird: Bird<L>) {
        self.write_motion(row, Motion { position: bird.position, velocity: bird.velocity, id: bird.id });
        self.write_attitude(row, bird);
    }

    #[inline(always)]
    pub fn write_motion<L: Lane>(
        self,
        row: &mut impl Write<L>,
        Motion { position, velocity, id }: Motion<L>,
    ) {
        if self.is_flat {
            row.set(flat::POSITION, position);
            row.set(flat::VELOCITY, velocity);
            row.set(flat::ID, id);
        } else {
            row.set(spatial::POSITION, position);
            row.set(spatial::VELOCITY, velocity);
            row.set(spatial::ID, id);
        }
    }

    /// Writes which way a bird faces and how that changes.
    #[inline(always)]
    pub fn write_attitude<L: Lane>(self, row: &mut impl Write<L>, bird: Bird<L>) {
        if self.is_flat {
            row.set(flat::HEADING, bird.heading);
            row.set(flat::SPIN, bird.spin.z);
        } else {
            row.set(spatial::FORWARD, bird.forward);
            row.set(spatial::SPIN, bird.spin);
        }
    }
}
