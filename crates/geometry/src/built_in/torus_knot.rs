//! A trefoil: a tube that winds twice round a torus's axis and three times through its hole.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::{Material, Mesh, Model};

pub(super) fn model() -> Model {
    const RINGS: u32 = 160;
    const SIDES: u32 = 16;
    let mut mesh = Mesh::default();
    for (ring, side) in (0..=RINGS).flat_map(|ring| (0..=SIDES).map(move |side| (ring, side))) {
        let uv = Vec2::new(ring as f32 / RINGS as f32, side as f32 / SIDES as f32);
        let [behind, center, ahead] = [-0.002, 0.0, 0.002].map(|step| curve(uv.x + step));
        let across = (ahead - behind).cross(ahead + behind - 2.0 * center).normalize();
        let turn = Vec2::from_angle(TAU * uv.y);
        let normal = across.cross(ahead - behind).normalize() * turn.x + across * turn.y;
        mesh.positions.push(center + 0.075 * normal + 0.48 * Vec3::Z);
        mesh.normals.push(normal);
        mesh.uvs.push(uv);
        if ring < RINGS && side < SIDES {
            let (here, next) = (ring * (SIDES + 1) + side, (ring + 1) * (SIDES + 1) + side);
            mesh.triangles.extend([[here, here + 1, next + 1], [here, next + 1, next]]);
        }
    }
    let gold =
        Material { base_color: [1.0, 0.72, 0.3, 1.0], metallic: 1.0, roughness: 0.3, ..Material::default() };
    Model::rigid([(mesh, 0)], vec![gold])
}

fn curve(along: f32) -> Vec3 {
    let (round, through) = (Vec2::from_angle(2.0 * TAU * along), Vec2::from_angle(3.0 * TAU * along));
    let radius = 0.3 + 0.14 * through.x;
    Vec3::new(0.14 * through.y, radius * round.y, radius * round.x)
}
