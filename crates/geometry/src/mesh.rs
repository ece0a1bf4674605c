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

impl Mesh {
    /// These of its vertices, in this order, with no triangles.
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
