//! A vector for each element.

use std::ops;

use super::{Float, Lane};

crate::lanes! {
    /// Three `f32` for each element.
    pub struct Vec3<L> {
        /// The first component.
        pub x: Float<L>,
        /// The second component.
        pub y: Float<L>,
        /// The third component, which is up.
        pub z: Float<L>,
    }
}

/// Below this squared length a vector has no direction. It is far above the denormals that GPUs flush.
const NEGLIGIBLE_SQUARE: f32 = 1e-24;

impl<L: Lane> Vec3<L> {
    /// Makes a vector from its components.
    #[inline(always)]
    pub fn new(x: Float<L>, y: Float<L>, z: Float<L>) -> Self {
        Self { x, y, z }
    }

    /// A constant: on a GPU it is part of the shader.
    #[inline(always)]
    pub fn splat(value: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = value.into();
        Self::new(Float::splat(x), Float::splat(y), Float::splat(z))
    }

    /// A value that may differ from step to step without changing the shader.
    #[inline(always)]
    pub fn param(value: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = value.into();
        Self::new(Float::param(x), Float::param(y), Float::param(z))
    }

    /// The zero vector.
    #[inline(always)]
    pub fn zero() -> Self {
        Self::splat([0.0; 3])
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> Float<L> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The length squared.
    #[inline(always)]
    pub fn length_squared(self) -> Float<L> {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> Float<L> {
        self.length_squared().sqrt()
    }

    /// The unit vector and the length. A vector with no direction gives `fallback`.
    #[inline(always)]
    pub fn direction_or(self, fallback: Self) -> (Self, Float<L>) {
        let square = self.length_squared();
        let length = square.sqrt();
        (square.gt(NEGLIGIBLE_SQUARE).select(self * (1.0 / length.max(1e-12)), fallback), length)
    }

    /// Returns the vector, shortened to `limit` if it is longer.
    #[inline(always)]
    pub fn capped(self, limit: Float<L>) -> Self {
        self * (limit / self.length().max(1e-12)).min(1.0)
    }

    /// The point `fraction` of the way to `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, fraction: Float<L>) -> Self {
        self + (other - self) * fraction
    }

    /// Each component's magnitude.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// The lesser of each pair of components.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z))
    }

    /// The greater of each pair of components.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z))
    }

    /// Each component held between those of `low` and `high`.
    #[inline(always)]
    pub fn clamp(self, low: Self, high: Self) -> Self {
        Self::new(self.x.clamp(low.x, high.x), self.y.clamp(low.y, high.y), self.z.clamp(low.z, high.z))
    }

    /// The greatest component.
    #[inline(always)]
    pub fn max_element(self) -> Float<L> {
        self.x.max(self.y).max(self.z)
    }
}

macro_rules! by_component {
    ($($operator:ident $method:ident),*) => {$(
        impl<L: Lane> ops::$operator for Vec3<L> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }
    )*};
}

by_component!(Add add, Sub sub, Mul mul);

impl<L: Lane> ops::Mul<Float<L>> for Vec3<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: Float<L>) -> Self {
        self * Self::new(factor, factor, factor)
    }
}

impl<L: Lane> ops::Neg for Vec3<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

/// Three axes at right angles: a rotation.
#[derive(Clone, Copy)]
pub struct Basis<L: Lane>([Vec3<L>; 3]);

impl<L: Lane> Basis<L> {
    /// The columns of a rotation that may differ from step to step.
    #[inline(always)]
    pub fn param(axes: &glam::Mat3) -> Self {
        Self([Vec3::param(axes.x_axis), Vec3::param(axes.y_axis), Vec3::param(axes.z_axis)])
    }

    /// Converts coordinates along the axes to the world's.
    #[inline(always)]
    pub fn to_world(self, local: Vec3<L>) -> Vec3<L> {
        self.0[0] * local.x + self.0[1] * local.y + self.0[2] * local.z
    }

    /// Converts the world's coordinates to those along the axes.
    #[inline(always)]
    pub fn to_local(self, world: Vec3<L>) -> Vec3<L> {
        Vec3::new(self.0[0].dot(world), self.0[1].dot(world), self.0[2].dot(world))
    }
}
