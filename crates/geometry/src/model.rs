//! A tree of nodes that places meshes and cameras, as in glTF 2.0.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3};
use teem_core::text::suggest;
use teem_core::{Error, Result};

use crate::{Clip, Material, Mesh};

/// Meshes with their materials and their animation. Every index in it is in range.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The instances of its meshes.
    pub parts: Vec<Part>,
    /// The materials that the parts refer to.
    pub materials: Vec<Material>,
    /// The node tree, in which parents come before their children.
    pub nodes: Vec<Node>,
    /// The skins that the parts refer to.
    pub skins: Vec<Skin>,
    /// The animations, in the file's order.
    pub clips: Vec<Clip>,
    /// The cameras that are attached to a node.
    pub cameras: Vec<Camera>,
    /// The transform from the axes of the root nodes to those of a pose: a rotation and a uniform scale.
    pub frame: Affine3A,
    /// Whether the file lists a vertex twice over, so that the reader joined the two.
    pub had_duplicate_vertices: bool,
}

/// One instance of a mesh.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its triangles.
    pub mesh: Arc<Mesh>,
    /// An index into the model's materials.
    pub material: usize,
    /// The node that gives its morph weights and, unless it has a skin, its transform.
    pub node: usize,
    /// An index into the model's skins.
    pub skin: Option<usize>,
}

/// A set of axes within those of its parent.
#[derive(Clone, Debug)]
pub struct Node {
    /// The name in the file, which may be empty.
    pub name: String,
    /// The index of the parent node. A root has none.
    pub parent: Option<usize>,
    /// The translation, which is applied last.
    pub translation: Vec3,
    /// The rotation, as a unit quaternion.
    pub rotation: Quat,
    /// The scale, which is applied first.
    pub scale: Vec3,
    /// A transform that replaces the translation, rotation and scale. A node that has one is not animated.
    pub matrix: Option<Affine3A>,
    /// The weights of the morph targets of the node's meshes.
    pub weights: Vec<f32>,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            name: String::new(),
            parent: None,
            translation: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            matrix: None,
            weights: Vec::new(),
        }
    }
}

/// The joints that deform a mesh.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// Each joint's node and its inverse bind matrix, which leads from the mesh's axes to that node's in the bind pose.
    pub joints: Vec<(usize, Affine3A)>,
}

/// A camera that a node carries. It looks along the node's -z, with +y up.
#[derive(Clone, Debug)]
pub struct Camera {
    /// Its node's name, or else its own.
    pub name: String,
    /// An index into the model's nodes.
    pub node: usize,
    /// The projection, in the file's units.
    pub lens: Lens,
}

/// How a camera projects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// A perspective projection.
    Perspective {
        /// The full vertical angle, in degrees.
        fov: f32,
    },
    /// A parallel projection.
    Orthographic {
        /// The full height that is seen.
        height: f32,
    },
}

/// What no pose changes: all the parts as one list of vertices and one of triangles.
#[derive(Clone, Debug, Default)]
pub struct Topology {
    /// Indices into a pose's vertices, counterclockwise from the front even under a mirrored node.
    pub triangles: Vec<[u32; 3]>,
    /// The texture coordinates of each vertex.
    pub uvs: Vec<Vec2>,
    /// The linear color of each vertex, with alpha.
    pub colors: Vec<[f32; 4]>,
    /// A section for each material in use, in the order of the materials.
    pub sections: Vec<Section>,
}

/// A run of triangles of one material.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// An index into the model's materials.
    pub material: usize,
    /// The section's range in the topology's triangles.
    pub triangles: Range<usize>,
}

impl Model {
    /// Makes a model without animation from meshes, each with the index of its material.
    pub fn rigid(meshes: impl IntoIterator<Item = (Mesh, usize)>, materials: Vec<Material>) -> Self {
        let place = |(mesh, material)| Part { mesh: Arc::new(mesh), material, node: 0, skin: None };
        let parts = meshes.into_iter().map(place).collect();
        Self { parts, materials, nodes: vec![Node::default()], ..Self::default() }
    }

    /// The number of triangles, counting a mesh once for each instance.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.mesh.triangles.len()).sum()
    }

    /// The index of the clip of this name.
    pub fn find_clip(&self, name: &str) -> Result<usize> {
        let names: Vec<&str> = self.clips.iter().map(|clip| clip.name.as_str()).collect();
        names.iter().position(|known| *known == name).ok_or_else(|| {
            let remedy = match names.is_empty() {
                true => "it is not animated, so leave the clip out".to_owned(),
                false => suggest(name, &names),
            };
            Error::input(format!("the model has no clip `{name}`"), remedy)
        })
    }

    /// Joins the parts. Vertices are in the order of [`Model::pose`].
    pub fn topology(&self) -> Topology {
        let transforms = self.node_transforms(&self.nodes);
        let mut topology = Topology::default();
        let mut by_material = vec![Vec::new(); self.materials.len()];
        for part in &self.parts {
            let (mesh, first) = (&part.mesh, topology.uvs.len());
            // A skinned mesh goes where its joints go, whatever its own node says.
            let joints = part.skin.and_then(|skin| self.skins[skin].joints.first());
            let place = joints
                .map_or(transforms[part.node], |(node, inverse_bind)| transforms[*node] * *inverse_bind);
            let is_mirrored = place.matrix3.determinant() < 0.0;
            by_material[part.material].extend(mesh.triangles.iter().map(|&[a, b, c]| {
                (if is_mirrored { [a, c, b] } else { [a, b, c] }).map(|corner| corner + first as u32)
            }));
            topology.uvs.extend(&mesh.uvs);
            topology.uvs.resize(first + mesh.positions.len(), Vec2::ZERO);
            topology.colors.extend(&mesh.colors);
            topology.colors.resize(first + mesh.positions.len(), [1.0; 4]);
        }
        for (material, triangles) in by_material.into_iter().enumerate() {
            topology.push_section(material, &triangles);
        }
        topology
    }
}

impl Topology {
    /// Adds a section, unless it would be empty.
    pub(crate) fn push_section(&mut self, material: usize, triangles: &[[u32; 3]]) {
        let first = self.triangles.len();
        self.triangles.extend(triangles);
        if !triangles.is_empty() {
            self.sections.push(Section { material, triangles: first..self.triangles.len() });
        }
    }
}
