//! Converts the camera and the colliders to the form that exporters take.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Mat3, Vec3};
use teem::internal::AutoFraming;
use teem::internal::geometry::Loaded;
use teem::internal::render::strokes;
use teem::internal::world::colliders::{Primitive, ShapeSpec};
use teem::{Result, Simulation};
use teem_export::{Collider, ColliderShape, Scenery, Triangles};

/// Builds each frame's camera and colliders, and caches the meshes between frames.
#[derive(Default)]
pub(crate) struct SceneryBuilder {
    framing: AutoFraming,
    meshes: HashMap<String, Arc<Triangles>>,
    models: HashMap<String, Loaded>,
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
            let mut axes = collider.shape.axes();
            let shape = match &collider.shape {
                ShapeSpec::Painted(paint) => mesh(&|| {
                    let strokes = strokes(paint);
                    Ok(Triangles { points: strokes.positions, corners: strokes.triangles })
                })?,
                ShapeSpec::Mesh(spec) => {
                    if !self.models.contains_key(name) {
                        self.models.insert(name.clone(), spec.model.load(&**scene.assets())?);
                    }
                    let loaded = &self.models[name];
                    let first = || Triangles {
                        points: loaded.pose(0.0).positions,
                        corners: loaded.model.topology().triangles,
                    };
                    match mesh(&|| Ok(first()))? {
                        ColliderShape::Mesh(first) if spec.animated && loaded.clip.is_some() => {
                            ColliderShape::Deforming(first, loaded.pose(time).positions)
                        }
                        still => still,
                    }
                }
                ShapeSpec::Elements(_) => continue,
                analytic => match analytic.primitive() {
                    Some(Primitive::Sphere { radius }) => ColliderShape::Sphere(radius),
                    Some(Primitive::Box { size }) => {
                        axes *= Mat3::from_diagonal(Vec3::from(size));
                        ColliderShape::Cube
                    }
                    Some(Primitive::Capsule { radius, length }) => ColliderShape::Capsule { radius, length },
                    _ => mesh(&|| {
                        let surface = analytic.triangles();
                        Ok(Triangles { points: surface.positions, corners: surface.triangles })
                    })?,
                },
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
