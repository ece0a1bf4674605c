//! A surface's normal, in general or known to be straight up.

use teem_compute::lane::{Float, Lane, Vec3};

/// A unit vector out of a surface.
pub(crate) trait Normal<L: Lane>: Copy {
    /// The part of `vector` along it.
    fn along(self, vector: Vec3<L>) -> Float<L>;
    /// `vector` plus `amount` of it.
    fn added_to(self, vector: Vec3<L>, amount: Float<L>) -> Vec3<L>;
    /// The normal as a vector.
    fn vector(self) -> Vec3<L>;
}

impl<L: Lane> Normal<L> for Vec3<L> {
    #[inline(always)]
    fn along(self, vector: Vec3<L>) -> Float<L> {
        vector.dot(self)
    }

    #[inline(always)]
    fn added_to(self, vector: Vec3<L>, amount: Float<L>) -> Vec3<L> {
        vector + self * amount
    }

    #[inline(always)]
    fn vector(self) -> Vec3<L> {
        self
    }
}

/// The normal of a level floor. It spares the products with zero, which are a third of a bounce's arithmetic.
#[derive(Clone, Copy)]
pub(crate) struct Up;

impl<L: Lane> Normal<L> for Up {
    #[inline(always)]
    fn along(self, vector: Vec3<L>) -> Float<L> {
        vector.z
    }

    #[inline(always)]
    fn added_to(self, vector: Vec3<L>, amount: Float<L>) -> Vec3<L> {
        Vec3 { z: vector.z + amount, ..vector }
    }

    #[inline(always)]
    fn vector(self) -> Vec3<L> {
        Vec3::splat([0.0, 0.0, 1.0])
    }
}
