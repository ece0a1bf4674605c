//! `d = p · normal`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::lane::{Lane, Mask, Vec3};
use teem_core::{Reflect, params};
use teem_geometry::Mesh;

use super::{AnalyticShape, BoundingBox, Convex, Primitive};
use crate::colliders::{Hit, Nearest, Path};

/// Half the side of the square that stands for an endless plane, in meters.
const SQUARE_HALF_SIZE: f32 = 500.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Spec {
    /// The direction that its open side faces.
    #[serde(default = "params::up")]
    #[schemars(extend("direction" = true))]
    pub normal: [f32; 3],
}

impl AnalyticShape for Spec {
    type Solid = Solid;

    fn prepare(&self) -> Solid {
        Solid { normal: params::unit(self.normal) }
    }

    fn rotation(&self) -> [f32; 3] {
        [0.0; 3]
    }

    fn axes(&self) -> glam::Mat3 {
        params::axes_around(self.normal)
    }

    fn bounding_box(&self) -> Option<BoundingBox> {
        None
    }

    fn primitive(&self) -> Option<Primitive> {
        Some(Primitive::Plane)
    }

    fn triangles(&self) -> Mesh {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Mesh {
            positions: corners.map(|[x, y]| glam::Vec3::new(x, y, 0.0) * SQUARE_HALF_SIZE).into(),
            normals: vec![glam::Vec3::Z; 4],
            triangles: vec![[0, 1, 2], [0, 2, 3]],
            ..Mesh::default()
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Solid {
    /// The unit vector out of its open side.
    pub normal: glam::Vec3,
}

impl Convex for Solid {
    #[inline(always)]
    fn nearest<L: Lane>(&self, offset: Vec3<L>) -> Nearest<L> {
        let normal = Vec3::param(self.normal);
        Nearest { distance: offset.dot(normal), normal }
    }

    #[inline(always)]
    fn exact_sweep<L: Lane>(&self, path: Path<L>, active: Mask<L>) -> Option<Hit<L>> {
        Some(path.hit_plane(Vec3::param(self.normal), active))
    }

    fn axes(&self) -> glam::Mat3 {
        glam::Mat3::from_quat(glam::Quat::from_rotation_arc(glam::Vec3::Z, self.normal))
    }

    fn rotation_from(&self, earlier: &Self) -> Option<glam::Quat> {
        let (from, to) = (earlier.normal, self.normal);
        // Unlike `from_rotation_arc`, this keeps the smallest angles.
        (from != to).then(|| glam::Quat::from_vec4(from.cross(to).extend(1.0 + from.dot(to))))
    }
}
