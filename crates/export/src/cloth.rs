//! The triangles of a cloth that are still whole.

use teem_core::view::{DeformedMesh, Drawing, Elements, TORN};
use teem_geometry::ClothSurface;

pub(crate) struct ClothTriangles<'a> {
    pub fabric: &'a ClothSurface,
    /// For each corner, its vertex of the fabric, which has the texture's coordinates.
    pub vertices: Vec<u32>,
    /// For each corner, its index among the elements.
    pub corners: Vec<u32>,
    /// For each triangle, its index in the fabric.
    pub faces: Vec<usize>,
    /// The cloth's color and roughness.
    pub look: &'a DeformedMesh,
}

impl<'a> ClothTriangles<'a> {
    /// Returns `None` if the elements are not a cloth.
    pub fn of(elements: &'a Elements) -> Option<Self> {
        let Drawing::Mesh(drape) = elements.drawing() else { return None };
        let (fabric, columns) = (drape.surface.downcast_ref::<ClothSurface>()?, elements.columns());
        let mut places = vec![None; columns.len()];
        (0..).zip(elements.slots()).for_each(|(place, slot)| places[*slot as usize] = Some(place));
        let mut triangles =
            Self { fabric, vertices: Vec::new(), corners: Vec::new(), faces: Vec::new(), look: drape };
        for (face, (triangle, [witness, bit])) in
            fabric.topology.triangles.iter().zip(&fabric.witnesses).enumerate()
        {
            let corners = triangle.map(|vertex| places[fabric.slots[vertex as usize] as usize]);
            if let ([Some(a), Some(b), Some(c)], 0) = (corners, columns.value(TORN, *witness as usize) & bit)
            {
                triangles.faces.push(face);
                triangles.vertices.extend(triangle);
                triangles.corners.extend([a, b, c]);
            }
        }
        Some(triangles)
    }
}
