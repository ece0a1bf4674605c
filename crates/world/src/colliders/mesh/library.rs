//! The meshes of a scene's colliders, loaded before it starts.

use std::sync::Arc;

use indexmap::IndexMap;
use teem_core::{Assets, Error, Result};
use teem_geometry::ModelSpec;

use super::bvh::Bvh;
use crate::colliders::{ColliderSpec, ShapeSpec};

/// The most triangles in all the meshes together. Their hierarchies take 104 bytes a triangle, and share a GPU
/// binding of 128 MiB.
const MAX_TRIANGLES: usize = 1_000_000;

/// Each model that a collider names, once. A model's keys are structural, so this lasts for a whole run.
#[derive(Clone, Default)]
pub struct Meshes {
    hierarchies: Vec<(ModelSpec, Arc<Bvh>)>,
    triangles: usize,
    warnings: Vec<String>,
}

impl Meshes {
    /// Reads the models. An error names its key.
    pub fn load(colliders: &IndexMap<String, ColliderSpec>, assets: &dyn Assets) -> Result<Self> {
        let mut meshes = Self::default();
        for (name, collider) in colliders {
            if let ShapeSpec::Mesh(mesh) = &collider.shape
                && meshes.find(&mesh.model).is_none()
            {
                meshes.add(&mesh.model, assets).map_err(|error| error.under(name).under("colliders"))?;
            }
        }
        Ok(meshes)
    }

    /// The warnings from reading the models' files.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(in crate::colliders) fn find(&self, spec: &ModelSpec) -> Option<Arc<Bvh>> {
        self.hierarchies.iter().find(|(known, _)| known == spec).map(|(_, hierarchy)| hierarchy.clone())
    }

    fn add(&mut self, spec: &ModelSpec, assets: &dyn Assets) -> Result<()> {
        let loaded = spec.load(assets)?;
        let refuse = |cause: &str, remedy| Err(Error::input(cause, remedy).under("model"));
        if loaded.model.triangle_count() == 0 {
            return refuse("the model has no triangles to collide with", "name a model with a surface");
        }
        self.triangles += loaded.model.triangle_count();
        if self.triangles > MAX_TRIANGLES {
            let cause = format!(
                "the mesh colliders have {} triangles, and the limit is {MAX_TRIANGLES}",
                self.triangles
            );
            return refuse(&cause, "collide with a simpler copy of the model");
        }
        let (triangles, pose) = (loaded.model.topology().triangles, loaded.pose(0.0));
        let corners: Vec<_> =
            triangles.iter().map(|it| it.map(|corner| pose.positions[corner as usize])).collect();
        self.hierarchies.push((spec.clone(), Arc::new(Bvh::new(&corners))));
        self.warnings.extend(loaded.warnings);
        Ok(())
    }
}
