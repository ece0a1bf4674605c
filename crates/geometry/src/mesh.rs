//! Indexed triangles with their vertex attributes.

use glam::{Vec2, Vec3};

/// Triangles of one material, in the axes of whatever holds them.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// One a vertex.
    pub positions: Vec<Vec3>,
    /// One a vertex, of unit length.
    pub normals: Vec<Vec3>,
    /// One a vertex, or none. The origin is an image's top left corner.
    pub uvs: Vec<Vec2>,
    /// One a vertex, or none. Linear, with alpha.
    pub colors: Vec<[f32; 4]>,
    /// Counterclockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// The same number for each vertex in turn, or none. A vertex's weights sum to one.
    pub influences: Vec<Influence>,
    /// Its morph targets.
    pub morphs: Vec<Morph>,
}

/// A joint's pull on a vertex.
#[derive(Clone, Copy, Debug, Default)]
pub struct Influence {
    /// An index into the skin's joints.
    pub joint: u16,
    /// From 0 to 1.
    pub weight: f32,
}

/// What a morph target adds to each vertex at a weight of one.
#[derive(Clone, Debug, Default)]
pub struct Morph {
    /// One a vertex, or none.
    pub positions: Vec<Vec3>,
    /// One a vertex, or none.
    pub normals: Vec<Vec3>,
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its lowest corner.
    pub min: Vec3,
    /// Its highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The least box that holds the points. That of no points is inside out.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        points
            .into_iter()
            .fold(empty, |Self { min, max }, point| Self { min: min.min(point), max: max.max(point) })
    }

    /// The length of its sides.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Its middle.
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }
}
