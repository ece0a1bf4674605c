//! What is stored for each bird: 28 bytes in 2D and 52 in 3D, and as much again in the grid's sorted copy.
//! Its species follows from its id.

use teem_compute::columns::{Column, Layout, Read, Write};
use teem_compute::lane::{Float, Lane, Vec3, Word};

mod flat {
    teem_compute::columns! {
        /// A bird in the plane.
        pub BIRD {
            /// m, from the origin.
            POSITION: [f32; 2],
            /// m/s
            VELOCITY: [f32; 2],
            /// Its place in the order of the start.
            ID: u32,
            /// Turns from x toward y.
            HEADING: f32,
            /// rad/s
            SPIN: f32,
        }
    }
}

mod solid {
    teem_compute::columns! {
        /// A bird in space.
        pub BIRD {
            /// m, from the origin.
            POSITION: [f32; 3],
            /// m/s
            VELOCITY: [f32; 3],
            /// Its place in the order of the start.
            ID: u32,
            /// The unit vector that it looks along.
            FORWARD: [f32; 3],
            /// rad/s, about this axis.
            SPIN: [f32; 3],
        }
    }
}

/// Picks between the two layouts. In the plane, every z reads as zero and is not written.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub is_flat: bool,
}

/// A bird, whichever its form.
#[derive(Clone, Copy)]
pub(crate) struct Bird<L: Lane> {
    pub position: Vec3<L>,
    pub velocity: Vec3<L>,
    pub id: Word<L>,
    pub forward: Vec3<L>,
    pub spin: Vec3<L>,
    /// Turns: what `forward` is stored as in the plane.
    pub heading: Float<L>,
}

impl Form {
    pub fn layout(self) -> Layout {
        if self.is_flat { flat::BIRD } else { solid::BIRD }
    }

    #[inline(always)]
    pub fn id(self) -> Column<u32> {
        if self.is_flat { flat::ID } else { solid::ID }
    }

    #[inline(always)]
    pub fn velocity<L: Lane>(self, row: &impl Read<L>) -> Vec3<L> {
        if self.is_flat { row.get(flat::VELOCITY) } else { row.get(solid::VELOCITY) }
    }

    /// The part of a vector that birds of this form can follow.
    #[inline(always)]
    pub fn confine<L: Lane>(self, vector: Vec3<L>) -> Vec3<L> {
        if self.is_flat { Vec3 { z: Float::splat(0.0), ..vector } } else { vector }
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
                position: row.get(solid::POSITION),
                velocity,
                id,
                forward: row.get(solid::FORWARD),
                spin: row.get(solid::SPIN),
                heading: zero,
            }
        }
    }

    #[inline(always)]
    pub fn write<L: Lane>(self, row: &mut impl Write<L>, bird: Bird<L>) {
        row.set(self.id(), bird.id);
        if self.is_flat {
            row.set(flat::POSITION, bird.position);
            row.set(flat::VELOCITY, bird.velocity);
            row.set(flat::HEADING, bird.heading);
            row.set(flat::SPIN, bird.spin.z);
        } else {
            row.set(solid::POSITION, bird.position);
            row.set(solid::VELOCITY, bird.velocity);
            row.set(solid::FORWARD, bird.forward);
            row.set(solid::SPIN, bird.spin);
        }
    }
}
