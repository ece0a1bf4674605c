//! glTF 2.0, as JSON or in its binary container.
//!
//! `gltf-json` gives the document's structure. Its validation can panic and its companion's accessors
//! trust the file, so every index is followed here, through [`item`].

mod accessor;
mod clips;
mod container;
mod materials;
mod meshes;
mod nodes;

use gltf_json::Index;
use gltf_json::validation::Checked;
use teem_core::{Error, Result};

use super::{EXPORT_AGAIN, ReadContext, out_of_range};
use crate::Model;
use accessor::BufferData;
use nodes::NodeTree;

pub(super) fn read(bytes: &[u8], context: &mut ReadContext) -> Result<Model> {
    let (root, embedded) = container::open(bytes, context)?;
    let mut data = BufferData::load(&root, embedded, context)?;
    let tree = NodeTree::new(&root)?;
    let mut model = Model { nodes: tree.nodes(&root)?, cameras: tree.cameras(&root)?, ..Model::default() };
    model.materials = materials::read(&data, context)?;
    model.skins = root.skins.iter().map(|skin| tree.skin(skin, &mut data)).collect::<Result<_>>()?;
    model.parts = meshes::place(&tree, &mut data, context)?;
    model.clips = clips::read(&tree, &mut data, &mut model.nodes)?;
    Ok(model)
}

/// The thing that an index of the document refers to.
fn item<'a, T, U>(list: &'a [T], index: Index<U>, what: &str) -> Result<&'a T> {
    list.get(index.value()).ok_or_else(|| out_of_range(what, index, list.len()))
}

/// A value that must be one of those that the format lists.
fn checked_enum<T: Copy>(value: Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(invalid(format!("{what} is not one that glTF 2.0 has"))),
    }
}

fn invalid(cause: impl Into<String>) -> Error {
    Error::input(cause, EXPORT_AGAIN)
}

fn check_finite(numbers: &[f32], what: impl std::fmt::Display) -> Result<()> {
    match numbers.iter().all(|number| number.is_finite()) {
        true => Ok(()),
        false => Err(invalid(format!("{what} has a number that is not finite"))),
    }
}
