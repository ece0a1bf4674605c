//! Triangles for what a scene only describes.

mod baking;
mod block;
mod copies;
pub mod noise;
mod rock;
mod strokes;

use glam::{Vec2, Vec3};
use teem_geometry::{Material, Mesh, Model, Pose, Topology};

pub use block::Block;
pub use copies::lay_out;
pub use strokes::strokes;

/// All that it takes to draw a thing.
pub struct Form {
    pub topology: Topology,
    pub materials: Vec<Material>,
    /// Evenly spaced over one loop of its animation. There is at least one.
    pub poses: Vec<Pose>,
    /// s: that loop.
    pub duration: f32,
    /// m: how far one loop carries it, if that is known.
    pub stride: Option<f32>,
}

impl From<Mesh> for Form {
    fn from(mesh: Mesh) -> Self {
        let model = Model::rigid([(mesh, 0)], vec![Material::default()]);
        Self {
            topology: model.topology(),
            poses: vec![model.pose(None, 0.0)],
            materials: model.materials,
            duration: 0.0,
            stride: None,
        }
    }
}

/// A disc that faces +z and stands in for an endless plane. Its rings widen outward, so that positions are
/// interpolated precisely near its middle.
pub fn ground() -> Mesh {
    const RINGS: u32 = 9;
    const SPOKES: u32 = 12;
    let mut mesh = Mesh::default();
    for ring in 0..RINGS {
        let radius = if ring == 0 { 0.0 } else { 4f32.powi(ring as i32 - 1) };
        for spoke in 0..SPOKES {
            mesh.positions.push(
                (Vec2::from_angle(std::f32::consts::TAU * spoke as f32 / SPOKES as f32) * radius).extend(0.0),
            );
            mesh.normals.push(Vec3::Z);
            if ring > 0 {
                let [here, next] = [spoke, (spoke + 1) % SPOKES].map(|spoke| ring * SPOKES + spoke);
                push_quad(&mut mesh, [here - SPOKES, here, next, next - SPOKES]);
            }
        }
    }
    mesh
}

fn push_quad(mesh: &mut Mesh, [a, b, c, d]: [u32; 4]) {
    mesh.triangles.extend([[a, b, c], [a, c, d]]);
}
