//! The meshes of a scene's colliders, loaded before it starts.

use std::sync::Arc;

use indexmap::IndexMap;
use teem_core::{Assets, Error, Result};

use super::model::CollisionModel;
use crate::colliders::{ColliderSpec, MeshSpec, ShapeSpec};

/// The most triangles in all the meshes together. Their hierarchies take 104 bytes a triangle, or 128 if they deform,
/// and share a GPU binding of 128 MiB.
const MAX_TRIANGLES: usize = 1_000_000;

/// Each model that a collider names, once. A model's keys are structural, so this lasts for a whole run.
#[derive(Clone, Default)]
pub struct Meshes {
    models: Vec<(MeshSpec, Arc<CollisionModel>)>,
    triangles: usize,
    warnings: Vec<String>,
}

impl Meshes {
    /// Reads the models. An error names its key.
    pub fn load(colliders: &IndexMap<String, ColliderSpec>, assets: &dyn Assets) -> Result<Self> {
        let mut meshes = Self::default();
        for (name, collider) in colliders {
            if let ShapeSpec::Mesh(mesh) = &collider.shape
                && meshes.find(mesh).is_none()
            {
                meshes.add(mesh, assets).map_err(|error| error.under(name).under("colliders"))?;
            }
        }
        Ok(meshes)
    }

    /// The warnings from reading the models' files.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(in crate::colliders) fn find(&self, spec: &MeshSpec) -> Option<Arc<CollisionModel>> {
        let is_same = |known: &MeshSpec| known.model == spec.model && known.animated == spec.animated;
        self.models.iter().find(|(known, _)| is_same(known)).map(|(_, model)| model.clone())
    }

    fn add(&mut self, spec: &MeshSpec, assets: &dyn Assets) -> Result<()> {
        let mut loaded = spec.model.load(assets)?;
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
        self.warnings.append(&mut loaded.warnings);
        self.models.push((spec.clone(), Arc::new(CollisionModel::new(loaded, spec.animated))));
        Ok(())
    }
}
