//! Scenes. Each is immutable, and an edit gives another.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use teem::Command;
use teem::assets::Files;

use crate::Result;

#[pyclass(frozen, module = "teem._native")]
pub(crate) struct Scene(pub teem::Scene);

/// A key's path, and its value in TOML or none to remove it.
pub(crate) type Change = (String, Option<String>);

pub(crate) fn command((path, value): Change) -> Command {
    value.map_or_else(|| Command::remove(&path), |value| Command::set(&path, value))
}

#[pymethods]
impl Scene {
    #[staticmethod]
    fn load(py: Python, path_or_name: PathBuf) -> Result<Self> {
        Ok(Self(py.detach(|| teem::Scene::load(path_or_name))?))
    }

    #[staticmethod]
    fn parse(py: Python, toml: &str) -> Result<Self> {
        Ok(Self(py.detach(|| teem::Scene::parse(toml))?))
    }

    /// The inverse of `name`, `to_toml` and `files`.
    #[staticmethod]
    fn unpack(name: &str, toml: &str, files: BTreeMap<String, PyBackedBytes>) -> Result<Self> {
        let files = Files(files.into_iter().map(|(path, content)| (path, Arc::from(&*content))).collect());
        Ok(Self(teem::Scene::from_bytes(name, toml.as_bytes(), Arc::new(files))?))
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    fn dt(&self) -> f64 {
        self.0.dt()
    }

    fn files(&self, py: Python) -> Result<BTreeMap<String, Vec<u8>>> {
        let Files(files) = py.detach(|| self.0.files())?;
        Ok(files.into_iter().map(|(path, content)| (path, content.to_vec())).collect())
    }

    fn edited(&self, py: Python, changes: Vec<Change>) -> Result<Self> {
        let (mut scene, commands) = (self.0.clone(), Vec::from_iter(changes.into_iter().map(command)));
        py.detach(|| scene.edit(&commands))?;
        Ok(Self(scene))
    }
}
