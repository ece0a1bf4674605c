//! Indexed triangles with their vertex attributes.

use glam::{Vec2, Vec3};

/// Triangles of one material, in the axes of whatever holds them.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// The position of each vertex.
    pub positions: Vec<Vec3>,
    /// The unit normal of each vertex.
    pub normals: Vec<Vec3>,
    /// The texture coordinates of each vertex, or empty. The origin is an image's top left corner.
    pub uvs: Vec<Vec2>,
    /// The linear color of each vertex, with alpha, or empty.
    pub colors: Vec<[f32; 4]>,
    /// The vertex indices of each triangle, counterclockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// The skinning weights, equally many for each vertex in turn, or empty. A vertex's weights sum to one.
    pub influences: Vec<Influence>,
    /// Its morph targets.
    pub morphs: Vec<Morph>,
}

impl Mesh {
    /// Makes a mesh of the given vertices, in that order, with no triangles.
    pub(crate) fn select(&self, vertices: &[u32]) -> Self {
        let pick_morph = |morph: &Morph| Morph {
            positions: self.pick(&morph.positions, vertices),
            normals: self.pick(&morph.normals, vertices),
        };
        Self {
            positions: self.pick(&self.positions, vertices),
            normals: self.pick(&self.normals, vertices),
            uvs: self.pick(&self.uvs, vertices),
            colors: self.pick(&self.colors, vertices),
            triangles: Vec::new(),
            influences: self.pick(&self.influences, vertices),
            morphs: self.morphs.iter().map(pick_morph).collect(),
        }
    }

    fn pick<T: Copy>(&self, values: &[T], vertices: &[u32]) -> Vec<T> {
        let width = values.len() / self.positions.len().max(1);
        vertices.iter().flat_map(|vertex| &values[*vertex as usize * width..][..width]).copied().collect()
    }
}

/// A triangle's normal, as long as twice its area.
pub(crate) fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// The weight of one joint on one vertex.
#[derive(Clone, Copy, Debug, Default)]
pub struct Influence {
    /// An index into the skin's joints.
    pub joint: u16,
    /// The joint's share in moving the vertex, from 0 to 1.
    pub weight: f32,
}

/// What a morph target adds to each vertex at a weight of one.
#[derive(Clone, Debug, Default)]
pub struct Morph {
    /// The offset of each vertex's position, or empty.
    pub positions: Vec<Vec3>,
    /// The offset of each vertex's normal, or empty.
    pub normals: Vec<Vec3>,
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its lowest corner.
    pub min: Vec3,
    /// Its highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box that holds the points. With no points, `min` is above `max`.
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
