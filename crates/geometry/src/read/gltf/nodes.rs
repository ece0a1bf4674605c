//! The node tree, put in an order in which parents come first, and the cameras and skins that refer to it.

use glam::{Affine3A, Mat4, Vec3};
use gltf_json::{Index, Root};
use teem_core::Result;

use super::accessor::BufferData;
use super::{check_finite, invalid, item};
use crate::animation::unit_rotation;
use crate::read::printable;
use crate::{Camera, Lens, Node, Skin};

pub(super) struct NodeTree {
    /// The file's index of each of the model's nodes.
    order: Vec<usize>,
    /// The model's index of each node. This and the lists below are indexed by the file's index.
    model_indices: Vec<usize>,
    parents: Vec<Option<usize>>,
    /// Whether each node is in the file's default scene.
    is_shown: Vec<bool>,
}

impl NodeTree {
    pub fn new(root: &Root) -> Result<Self> {
        let children = |node: usize| root.nodes[node].children.iter().flatten();
        let mut parents = vec![None; root.nodes.len()];
        for parent in 0..root.nodes.len() {
            for child in children(parent) {
                if item(&parents, *child, "node")?.is_some() {
                    return Err(invalid(format!("node {child} has two parents")));
                }
                parents[child.value()] = Some(parent);
            }
        }

        let mut is_shown = vec![root.scenes.is_empty(); parents.len()];
        let scene = root.scene.map(|scene| item(&root.scenes, scene, "scene")).transpose()?;
        for node in scene.or(root.scenes.first()).iter().flat_map(|scene| &scene.nodes) {
            item(&root.nodes, *node, "node")?;
            is_shown[node.value()] = true;
        }

        let mut order: Vec<usize> = (0..parents.len()).filter(|node| parents[*node].is_none()).collect();
        let (mut model_indices, mut model_index) = (vec![usize::MAX; parents.len()], 0);
        while let Some(&node) = order.get(model_index) {
            model_indices[node] = model_index;
            is_shown[node] |= parents[node].is_some_and(|parent| is_shown[parent]);
            order.extend(children(node).map(Index::value));
            model_index += 1;
        }
        match model_indices.iter().position(|model_index| *model_index == usize::MAX) {
            Some(node) => Err(invalid(format!("node {node} has no root: its ancestors form a cycle"))),
            None => Ok(Self { order, model_indices, parents, is_shown }),
        }
    }

    /// The model's index of one of the file's nodes.
    pub fn model_index(&self, node: Index<gltf_json::Node>) -> Result<usize> {
        item(&self.model_indices, node, "node").copied()
    }

    /// The nodes of the default scene in the file's order, each with the model's index.
    pub fn shown<'a>(&self, root: &'a Root) -> impl Iterator<Item = (usize, &'a gltf_json::Node)> {
        let nodes = root.nodes.iter().enumerate();
        nodes
            .filter(|(index, _)| self.is_shown[*index])
            .map(|(index, node)| (self.model_indices[index], node))
    }

    pub fn nodes(&self, root: &Root) -> Result<Vec<Node>> {
        self.order.iter().map(|index| self.node(root, *index)).collect()
    }

    fn node(&self, root: &Root, index: usize) -> Result<Node> {
        let node = &root.nodes[index];
        let mesh = node.mesh.map(|mesh| item(&root.meshes, mesh, "mesh")).transpose()?;
        let weights = node.weights.clone().or_else(|| mesh?.weights.clone()).unwrap_or_default();
        let (translation, scale) = (node.translation.unwrap_or_default(), node.scale.unwrap_or([1.0; 3]));
        let rotation = node.rotation.unwrap_or_default().0;
        let numbers =
            [&translation[..], &scale, &rotation, &node.matrix.unwrap_or_default(), &weights].concat();
        check_finite(&numbers, format_args!("node {index}"))?;
        Ok(Node {
            name: printable(node.name.as_deref().unwrap_or_default()),
            parent: self.parents[index].map(|parent| self.model_indices[parent]),
            translation: Vec3::from(translation),
            rotation: unit_rotation(&rotation),
            scale: Vec3::from(scale),
            matrix: node.matrix.as_ref().map(affine),
            weights,
        })
    }

    pub fn cameras(&self, root: &Root) -> Result<Vec<Camera>> {
        let mut cameras = Vec::new();
        for (model_index, node) in self.shown(root) {
            let Some(index) = node.camera else { continue };
            let camera = item(&root.cameras, index, "camera")?;
            let lens = match (&camera.perspective, &camera.orthographic) {
                (Some(lens), _) if lens.yfov > 0.0 && lens.yfov < std::f32::consts::PI => {
                    Lens::Perspective { fov: lens.yfov.to_degrees() }
                }
                (None, Some(lens)) if (2.0 * lens.ymag).is_normal() => {
                    Lens::Orthographic { height: 2.0 * lens.ymag.abs() }
                }
                _ => return Err(invalid(format!("camera {index} has no field of view"))),
            };
            let name = node.name.as_deref().or(camera.name.as_deref());
            cameras.push(Camera {
                name: name.map_or_else(|| cameras.len().to_string(), printable),
                node: model_index,
                lens,
            });
        }
        Ok(cameras)
    }

    pub fn skin(&self, skin: &gltf_json::Skin, data: &mut BufferData) -> Result<Skin> {
        let inverse_bind: Vec<Affine3A> = match skin.inverse_bind_matrices {
            Some(accessor) => data.floats(accessor, 16)?.as_chunks().0.iter().map(affine).collect(),
            None => vec![Affine3A::IDENTITY; skin.joints.len()],
        };
        if inverse_bind.len() < skin.joints.len() {
            return Err(invalid("a skin has fewer inverse bind matrices than joints"));
        }
        let joints = skin
            .joints
            .iter()
            .zip(inverse_bind)
            .map(|(node, inverse_bind)| Ok((self.model_index(*node)?, inverse_bind)));
        Ok(Skin { joints: joints.collect::<Result<_>>()? })
    }
}

fn affine(columns: &[f32; 16]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array(columns))
}
