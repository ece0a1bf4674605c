//! Converts the camera and the colliders to the form that exporters take.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Mat3, Vec3};
use teem::internal::AutoFraming;
use teem::internal::core::params::{axes_around, rotation};
use teem::internal::render::strokes;
use teem::internal::world::colliders::ShapeSpec;
use teem::{Result, Simulation};
use teem_export::{Collider, ColliderShape, Scenery, Triangles};

/// Half the side of the square that stands for an endless plane, in meters.
const PLANE_HALF_SIZE: f32 = 500.0;

/// Builds each frame's camera and colliders, and caches the meshes between frames.
#[derive(Default)]
pub(crate) struct SceneryBuilder {
    framing: AutoFraming,
    meshes: HashMap<String, Arc<Triangles>>,
}

impl SceneryBuilder {
    /// The camera and the colliders at `time` seconds.
    pub(crate) fn setting(&mut self, simulation: &Simulation, time: f64) -> Result<Scenery> {
        let (scene, camera) = (simulation.scene(), self.framing.camera_at(simulation, time)?);
        let mut colliders = Vec::new();
        for (name, collider) in &scene.spec_at(time)?.colliders {
            let mut mesh = |make: &dyn Fn() -> Result<Triangles>| -> Result<ColliderShape> {
                if !self.meshes.contains_key(name) {
                    self.meshes.insert(name.clone(), Arc::new(make()?));
                }
                Ok(ColliderShape::Mesh(self.meshes[name].clone()))
            };
            let (shape, axes) = match &collider.shape {
                ShapeSpec::Plane { normal } => (mesh(&|| Ok(square()))?, axes_around(*normal)),
                ShapeSpec::Sphere { radius, rotation: turn } => {
                    (ColliderShape::Sphere(*radius), rotation(*turn))
                }
                ShapeSpec::Box { size, rotation: turn } => {
                    (ColliderShape::Cube, rotation(*turn) * Mat3::from_diagonal(Vec3::from(*size)))
                }
                ShapeSpec::Capsule { radius, length, rotation: turn } => {
                    (ColliderShape::Capsule { radius: *radius, length: *length }, rotation(*turn))
                }
                ShapeSpec::Painted(paint) => {
                    let make = || {
                        let strokes = strokes(paint);
                        Ok(Triangles { points: strokes.positions, corners: strokes.triangles })
                    };
                    let [across, along, _] = paint.plane.axes().map(|axis| Vec3::AXES[axis]);
                    (mesh(&make)?, Mat3::from_cols(across, along, across.cross(along)))
                }
                ShapeSpec::Mesh(spec) => {
                    let make = || {
                        let loaded = spec.model.load(&**scene.assets())?;
                        Ok(Triangles {
                            points: loaded.pose(0.0).positions,
                            corners: loaded.model.topology().triangles,
                        })
                    };
                    (mesh(&make)?, rotation(spec.rotation))
                }
                ShapeSpec::Elements(_) => continue,
            };
            let place = DAffine3::from_mat3_translation(axes.as_dmat3(), DVec3::from(collider.position));
            colliders.push(Collider {
                name: name.clone(),
                shape,
                place,
                color: collider.color.linear(),
                is_visible: collider.visible,
            });
        }
        let [right, up, forward] = camera.axes();
        Ok(Scenery {
            origin: simulation.origin(),
            camera: DAffine3::from_mat3_translation(DMat3::from_cols(right, up, -forward), camera.eye),
            slope: camera.slope(),
            colliders,
        })
    }
}

fn square() -> Triangles {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    Triangles {
        points: corners.map(|[x, y]| Vec3::new(x, y, 0.0) * PLANE_HALF_SIZE).into(),
        corners: vec![[0, 1, 2], [0, 2, 3]],
    }
}
