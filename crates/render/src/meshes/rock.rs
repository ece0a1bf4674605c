//! Breaks a smooth shape's surface into crags.
//!
//! Space is cut into cells around random points (Worley, "A cellular texture basis function", 1996). Each
//! cell is a slab with a height and a tilt of its own, and cracks run between them.

use glam::{IVec3, Vec3};
use teem_geometry::Mesh;

use super::noise::random;

/// The width of the slabs and their relief, as shares of the shape's thickness, for each scale.
const SCALES: [(f32, f32); 2] = [(0.9, 0.17), (0.33, 0.06)];
/// Slabs are flatter than they are wide, as strata are.
const BEDDING: Vec3 = Vec3::new(1.0, 1.0, 1.5);

/// `thickness` is the distance from the shape's middle to its nearest side.
pub fn weather(mesh: &mut Mesh, thickness: f32, seed: u32) {
    let offset = 100.0 * random(IVec3::splat(seed as i32));
    for (position, normal) in mesh.positions.iter_mut().zip(&mesh.normals) {
        let (mut lift, mut light) = (0.0, 1.0);
        for (width, relief) in SCALES {
            let dipping = *position + Vec3::Z * (0.15 * position.x + 0.1 * position.y);
            let (height, crack) = slab(dipping * BEDDING / (width * thickness) + offset);
            lift += relief * thickness * (height - 0.3 * crack);
            light *= (1.0 + 0.3 * height) * (1.0 - 0.6 * crack);
        }
        *position += *normal * lift;
        mesh.colors.push([light, light, light, 1.0]);
    }

    let mut normals = vec![Vec3::ZERO; mesh.positions.len()];
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|corner| mesh.positions[corner as usize] / thickness);
        for corner in triangle {
            normals[*corner as usize] += (b - a).cross(c - a);
        }
    }
    mesh.normals = normals.into_iter().map(|normal| normal.normalize_or(Vec3::Z)).collect();
}

/// The height at a place, within about ±1, and how deep in a crack that is, from 0 to 1.
fn slab(place: Vec3) -> (f32, f32) {
    let mut nearest = [(f32::MAX, 0.0); 2];
    for index in 0..27 {
        let cell = place.floor().as_ivec3().wrapping_add(IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
        let offset = place - cell.as_vec3() - random(cell);
        if offset.length() < nearest[1].0 {
            let tilt = random(!cell) * 2.0 - 1.0;
            nearest[1] = (offset.length(), 0.6 * tilt.x * tilt.y.signum() + tilt.dot(offset));
            nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
    }
    let [(near, own), (far, neighbors)] = nearest;
    let crack = (1.0 - (far - near) / 0.13).max(0.0);
    (own + 0.5 * crack * (neighbors - own), crack * crack)
}
