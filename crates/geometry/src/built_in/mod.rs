//! Models that need no file. They face +x, stand on z = 0 and have their real sizes.

mod torus_knot;

use crate::Model;

type Build = fn() -> Model;

const MODELS: [(&str, Build); 1] = [("torus-knot", torus_knot::model)];

/// The names of all of them.
pub fn names() -> Vec<&'static str> {
    MODELS.iter().map(|(name, _)| *name).collect()
}

/// Builds the one of this name.
pub fn model(name: &str) -> Option<Model> {
    MODELS.iter().find(|(known, _)| *known == name).map(|(_, build)| build())
}
