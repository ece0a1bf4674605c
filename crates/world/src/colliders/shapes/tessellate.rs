//! Triangles for a convex shape, from its nearest point alone.
//!
//! A grid on a box around the shape is shrunk onto it: each node moves to the nearest point of the surface. All the
//! nodes that face a sharp edge land on that edge, so it stays sharp.

use std::collections::HashMap;

use glam::{Mat3, Vec3};
use teem_compute::lane;
use teem_core::params;
use teem_geometry::Mesh;

use super::{BoundingBox, Convex};
use crate::to_f32;

/// The number of cells along each edge of the grid's box.
const CELLS: u32 = 32;
/// The gap between the bounding box and the grid, as a share of the box's longest side. It is several cells wide, so
/// that some nodes face each edge.
const MARGIN: f32 = 0.125;

/// The surface of `solid`, which lies within `bounds`, as triangles along `axes`.
pub fn tessellate(solid: &impl Convex, bounds: BoundingBox, axes: Mat3) -> Mesh {
    let (size, box_axes, to_local) =
        (Vec3::from(bounds.size), params::rotation(bounds.rotation), axes.transpose());
    let grid_size = size + 2.0 * MARGIN * size.max_element();
    let (mut mesh, mut vertices) = (Mesh::default(), HashMap::new());
    let mut vertex = |node: [u32; 3]| {
        *vertices.entry(node).or_insert_with(|| {
            let share = glam::UVec3::from(node).as_vec3() / CELLS as f32 - 0.5;
            let offset = box_axes * (share * grid_size);
            let (distance, normal) = nearest_at(solid, offset);
            mesh.positions.push(to_local * (offset - normal * distance));
            mesh.normals.push(to_local * normal);
            mesh.positions.len() as u32 - 1
        })
    };
    for [across, up, out] in [[0, 1, 2], [1, 2, 0], [2, 0, 1], [1, 0, 2], [2, 1, 0], [0, 2, 1]] {
        // Each face lies on the side that `across × up` points to, so its triangles face outward.
        let face = if up == (across + 1) % 3 { CELLS } else { 0 };
        for row in 0..CELLS {
            for column in 0..CELLS {
                let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[right, above]| {
                    let mut node = [0; 3];
                    (node[across], node[up], node[out]) = (column + right, row + above, face);
                    vertex(node)
                });
                mesh.triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
    }
    mesh
}

/// The distance in meters from one `offset` to the surface, and the normal there.
pub fn nearest_at(solid: &impl Convex, offset: Vec3) -> (f32, Vec3) {
    let nearest = solid.nearest(lane::Vec3::splat(offset));
    let lane::Vec3 { x, y, z } = nearest.normal;
    (to_f32(nearest.distance), [x, y, z].map(to_f32).into())
}
