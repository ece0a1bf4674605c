//! A vector in the plane for each element. `Vec3` would spend a third more on zeros.

use std::ops;

use teem_compute::columns::{Column, Read, Write};
use teem_compute::lane::{Float, Lane, Vec3};

teem_compute::lanes! {
    pub(crate) struct Vec2<L> {
        pub x: Float<L>,
        pub y: Float<L>,
    }
}

/// Below this length a vector has no direction.
const NEGLIGIBLE: f32 = 1e-9;

impl<L: Lane> Vec2<L> {
    #[inline(always)]
    pub fn new(x: Float<L>, y: Float<L>) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::new(Float::splat(0.0), Float::splat(0.0))
    }

    /// The unit vector this many turns from x toward y.
    #[inline(always)]
    pub fn at_angle(turns: Float<L>) -> Self {
        Self::new(turns.cos_turns(), turns.sin_turns())
    }

    /// The horizontal part of a vector.
    #[inline(always)]
    pub fn below(vector: Vec3<L>) -> Self {
        Self::new(vector.x, vector.y)
    }

    #[inline(always)]
    pub fn with_z(self, z: Float<L>) -> Vec3<L> {
        Vec3::new(self.x, self.y, z)
    }

    #[inline(always)]
    pub fn read(row: &impl Read<L>, column: Column<[f32; 2]>) -> Self {
        Self::below(row.get(column))
    }

    #[inline(always)]
    pub fn write(self, row: &mut impl Write<L>, column: Column<[f32; 2]>) {
        row.set(column, self.with_z(self.x));
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Float<L> {
        self.x * other.x + self.y * other.y
    }

    /// The cross product, which is positive if `other` points to the left of this vector.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Float<L> {
        self.x * other.y - self.y * other.x
    }

    /// The vector turned a quarter counterclockwise.
    #[inline(always)]
    pub fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn length_squared(self) -> Float<L> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> Float<L> {
        self.length_squared().sqrt()
    }

    /// The unit vector and the length. Zero gives zero.
    #[inline(always)]
    pub fn direction(self) -> (Self, Float<L>) {
        let length = self.length();
        (self * (1.0 / length.max(NEGLIGIBLE)), length)
    }

    /// The vector, shortened to `limit` if it is longer.
    #[inline(always)]
    pub fn capped(self, limit: Float<L>) -> Self {
        self * (limit / self.length().max(NEGLIGIBLE)).min(1.0)
    }

    /// The angle in turns from x toward y, from minus a half to a half, to within a quarter of a degree.
    #[inline(always)]
    pub fn angle(self) -> Float<L> {
        let (x, y) = (self.x.abs(), self.y.abs());
        let slope = x.min(y) / x.max(y).max(NEGLIGIBLE);
        let octant = slope * (0.125 + 0.0435 * (1.0 - slope));
        let quadrant = y.gt(x).select(0.25 - octant, octant);
        self.x.lt(0.0).select(0.5 - quadrant, quadrant) * self.y.sign()
    }
}

impl<L: Lane> ops::Add for Vec2<L> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<L: Lane> ops::Sub for Vec2<L> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<L: Lane> ops::Mul<Float<L>> for Vec2<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: Float<L>) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use crate::testing::{lane, number, scatter};

    #[test]
    fn the_angle_is_within_a_quarter_of_a_degree_of_the_arctangent() {
        for vector in scatter(2000, [-3.0; 2], [3.0; 2]) {
            let error = number(lane(vector).angle()) - vector.to_angle() / TAU;
            assert!(error.abs() < 0.25 / 360.0, "{error} turns at {vector}");
        }
    }
}
