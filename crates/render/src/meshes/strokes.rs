//! Brush strokes as a solid with rounded edges.
//!
//! Every cell of the distance field that has paint at a corner becomes a quad on the front and one on the
//! back. Corners outside the paint are pulled onto its outline, where a wall joins the two.

use glam::{IVec2, Vec3};
use teem_geometry::Mesh;
use teem_world::colliders::{DistanceField, PaintSpec};

use super::push_quad;

const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
/// The cell beyond the side that runs from each corner to the next.
const NEIGHBORS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

/// Meshes the strokes, with the plane's two axes along x and y.
pub fn strokes(paint: &PaintSpec) -> Mesh {
    let (field, mut mesh) = (DistanceField::new(&paint.strokes), Mesh::default());
    let nodes = field.nodes().as_ivec2();
    let index = |node: IVec2| node.clamp(IVec2::ZERO, nodes - 1).dot(IVec2::new(1, nodes.x)) as usize;
    let distance = |node| field.distances()[index(node)];
    let has_paint = |cell: IVec2| CORNERS.iter().any(|corner| distance(cell + corner) < 0.0);

    let half_depth = (paint.drawn_depth / 2.0).max(1e-4);
    let brushes = paint.strokes.iter().filter(|stroke| !stroke.erase);
    let rounding = brushes.map(|stroke| stroke.radius).fold(half_depth, f32::min);
    // A node's vertex on the front. The one on the back is the next.
    let mut known = vec![None; field.distances().len()];
    let mut vertex = |mesh: &mut Mesh, node: IVec2| {
        *known[index(node)].get_or_insert_with(|| {
            let slope = IVec2::AXES.map(|axis| distance(node + axis) - distance(node - axis));
            let outward = glam::Vec2::from(slope).normalize_or_zero();
            let place = field.corner() + node.as_vec2() * field.cell() - outward * distance(node).max(0.0);
            let level = (1.0 + distance(node) / rounding).clamp(0.0, 1.0);
            let rise = (1.0 - level * level).sqrt();
            for side in [1.0, -1.0] {
                mesh.positions.push(place.extend(side * (half_depth - rounding * (1.0 - rise))));
                mesh.normals.push((outward * level).extend(side * rise).normalize_or(Vec3::Z * side));
            }
            mesh.positions.len() as u32 - 2
        })
    };

    let cells = (0..nodes.y - 1).flat_map(|row| (0..nodes.x - 1).map(move |column| IVec2::new(column, row)));
    for cell in cells.filter(|cell| has_paint(*cell)) {
        let front = CORNERS.map(|corner| vertex(&mut mesh, cell + corner));
        push_quad(&mut mesh, front);
        push_quad(&mut mesh, [3, 2, 1, 0].map(|corner| front[corner] + 1));
        for side in (0..4).filter(|side| !has_paint(cell + NEIGHBORS[*side])) {
            let (from, to) = (front[side], front[(side + 1) % 4]);
            push_quad(&mut mesh, [to, from, from + 1, to + 1]);
        }
    }
    mesh
}
