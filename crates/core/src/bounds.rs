//! Boxes around things, for framing, culling and fitting shadows.

use glam::{Affine3A, BVec3, Vec3};

use crate::params::rotation;

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its lowest corner.
    pub low: Vec3,
    /// Its highest corner.
    pub high: Vec3,
}

impl Bounds {
    /// The smallest box that holds all the points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { low: point, high: point }).reduce(Self::union)
    }

    /// The box that extends by `reach` from `center` each way.
    pub fn centered(center: Vec3, reach: Vec3) -> Self {
        Self { low: center - reach, high: center + reach }
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Its middle.
    pub fn center(self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    /// The lengths of its sides.
    pub fn size(self) -> Vec3 {
        self.high - self.low
    }

    /// The distance from its middle to its corners.
    pub fn radius(self) -> f32 {
        self.size().length() / 2.0
    }

    /// Its eight corners.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|bits| {
            Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), self.high, self.low)
        })
    }

    /// The smallest box that holds this one after it is transformed.
    pub fn transformed(self, transform: Affine3A) -> Self {
        Self::around(self.corners().map(|corner| transform.transform_point3(corner))).unwrap_or(self)
    }

    /// The distance from the box to a point, which is zero inside it.
    pub fn distance_to(self, point: Vec3) -> f32 {
        point.distance(point.max(self.low).min(self.high))
    }
}

/// The bounds of a box with sides of `size`, turned about its center by these angles in degrees.
pub fn around_box(center: Vec3, size: [f32; 3], degrees: [f32; 3]) -> Bounds {
    Bounds::centered(Vec3::ZERO, Vec3::from(size) / 2.0)
        .transformed(Affine3A::from_mat3_translation(rotation(degrees), center))
}
