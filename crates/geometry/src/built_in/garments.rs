//! A cape and a skirt that fit the person. They are single sheets of quads, to be simulated as cloth.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2};

use super::{cos_sin, smoothstep};
use crate::{Material, Mesh, Model, Node, Part};

/// It hangs from the shoulders to the calves, and flares in soft flutes.
pub(super) fn cape() -> Model {
    sheet([36, 44], |Vec2 { x: across, y: down }| {
        let round = cos_sin(0.5 + (across - 0.5) * 0.4);
        let flute = 0.05 * down * cos_sin(5.0 * across).x;
        let (shoulders, flare) = (smoothstep(-0.08, 0.14, down), down * (0.75 + 0.25 * down));
        let radii = vec2(0.085 + 0.065 * shoulders + 0.36 * flare, 0.15 + 0.085 * shoulders + 0.2 * flare);
        // The top edge falls with the slope of the shoulders.
        let top = 1.462 - 0.02 * round.y * round.y;
        (round * (radii + flute) - Vec2::X * (0.015 + 0.16 * flare))
            .extend(top - 0.92 * down * (0.8 + 0.2 * shoulders))
    })
}

/// It hangs from the waist to the knees, and passes between the hips and the hands.
pub(super) fn skirt() -> Model {
    sheet([64, 22], |Vec2 { x: around, y: down }| {
        let flute = 0.035 * down * down * cos_sin(8.0 * around).x;
        let radii = vec2(0.124 + 0.24 * down, 0.176 + 0.03 * down + 0.13 * smoothstep(0.5, 1.2, down));
        (cos_sin(around) * (radii + flute)).extend(1.02 - 0.48 * down)
    })
}

/// A sheet with so many cells across and down. `place` maps its texture coordinates to meters.
fn sheet([columns, rows]: [u32; 2], place: impl Fn(Vec2) -> Vec3) -> Model {
    let ids = 0..(columns + 1) * (rows + 1);
    let uv = |id: u32| {
        vec2((id % (columns + 1)) as f32 / columns as f32, (id / (columns + 1)) as f32 / rows as f32)
    };
    let uvs = Vec::from_iter(ids.clone().map(uv));
    let slope = |at: Vec2, along: Vec2| place(at + 1e-3 * along) - place(at - 1e-3 * along);
    let cells = ids.filter(|id| id % (columns + 1) < columns && id / (columns + 1) < rows);
    let mesh = Mesh {
        positions: uvs.iter().map(|uv| place(*uv)).collect(),
        normals: uvs.iter().map(|uv| slope(*uv, Vec2::Y).cross(slope(*uv, Vec2::X)).normalize()).collect(),
        triangles: cells
            .flat_map(|id| [[id, id + columns + 1, id + columns + 2], [id, id + columns + 2, id + 1]])
            .collect(),
        uvs,
        ..Mesh::default()
    };
    Model {
        parts: vec![Part { mesh: Arc::new(mesh), material: 0, node: 0, skin: None }],
        materials: vec![Material {
            roughness: 0.8,
            double_sided: true,
            is_paint: true,
            ..Material::default()
        }],
        nodes: vec![Node::default()],
        ..Model::default()
    }
}
