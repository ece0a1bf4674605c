//! A surface whose vertices a simulation moves.

use crate::{Material, Topology};

/// What never changes about how a cloth is drawn. Its vertices are split along the seams of its textures, so
/// several may follow one element.
#[derive(Debug)]
pub struct ClothSurface {
    /// The triangles.
    pub topology: Topology,
    /// The materials that the topology's sections refer to.
    pub materials: Vec<Material>,
    /// For each vertex, the slot of the element that it follows.
    pub slots: Vec<u32>,
    /// Each element's position at rest, in meters from any one point.
    pub rest: Vec<glam::Vec3>,
    /// For each triangle, a slot and the bit of that element's `TORN` column that hides it.
    pub witnesses: Vec<[u32; 2]>,
}
