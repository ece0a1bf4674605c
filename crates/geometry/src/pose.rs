//! Where a model's vertices are at one moment: keys move the nodes, morph targets move the vertices,
//! and then the skin or the node carries them.

use glam::{Affine3A, Mat3A, Vec3};

use crate::{Bounds, Influence, Lens, Mesh, Model, Node};

/// A model's vertices at one moment, part after part.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// The position of each vertex, in the model's frame.
    pub positions: Vec<Vec3>,
    /// The unit normal of each vertex.
    pub normals: Vec<Vec3>,
}

impl Pose {
    /// The bounding box of all vertices.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.positions.iter().copied())
    }

    /// Whether every coordinate is a number that is small enough for the product of four to fit an `f32`.
    pub(crate) fn is_in_range(&self) -> bool {
        self.positions.iter().all(|position| position.abs().cmple(Vec3::splat(1e9)).all())
    }
}

/// A camera at one moment, in the model's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The camera's position.
    pub position: Vec3,
    /// The unit vector along which it looks.
    pub forward: Vec3,
    /// The unit vector toward the top of its picture.
    pub up: Vec3,
    /// How it projects.
    pub lens: Lens,
}

impl Model {
    /// The vertices `time` seconds into a clip, or at rest. Past its end a clip holds still;
    /// [`crate::Clip::looped`] gives the time that makes it loop.
    pub fn pose(&self, clip: Option<usize>, time: f32) -> Pose {
        let nodes = self.animate_nodes(clip, time);
        let transforms = self.node_transforms(&nodes);
        let joint_matrix = |(node, inverse_bind): &(usize, Affine3A)| transforms[*node] * *inverse_bind;
        let skins: Vec<Vec<_>> =
            self.skins.iter().map(|skin| skin.joints.iter().map(joint_matrix).collect()).collect();
        let mut pose = Pose::default();
        for part in &self.parts {
            let (mesh, first) = (&part.mesh, pose.positions.len());
            pose.positions.extend(&mesh.positions);
            pose.normals.extend(&mesh.normals);
            let (positions, normals) = (&mut pose.positions[first..], &mut pose.normals[first..]);
            morph(mesh, &nodes[part.node].weights, positions, normals);
            let per_vertex = mesh.influences.len() / positions.len().max(1);
            for (vertex, (position, normal)) in positions.iter_mut().zip(normals).enumerate() {
                let influences = &mesh.influences[vertex * per_vertex..][..per_vertex];
                let transform =
                    part.skin.map_or(transforms[part.node], |skin| blend(&skins[skin], influences));
                *position = transform.transform_point3(*position);
                *normal = transform_normal(transform.matrix3, *normal);
            }
        }
        pose
    }

    /// One of the model's cameras, `time` seconds into a clip or at rest.
    pub fn viewpoint(&self, camera: usize, clip: Option<usize>, time: f32) -> Viewpoint {
        let camera = &self.cameras[camera];
        let transform = self.node_transforms(&self.animate_nodes(clip, time))[camera.node];
        Viewpoint {
            position: transform.translation.into(),
            forward: transform.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::Y),
            up: transform.transform_vector3(Vec3::Y).normalize_or(Vec3::Z),
            lens: match camera.lens {
                Lens::Orthographic { height } => Lens::Orthographic { height: height * self.scale() },
                perspective => perspective,
            },
        }
    }

    /// How much the model's frame enlarges it.
    pub(crate) fn scale(&self) -> f32 {
        self.frame.matrix3.x_axis.length()
    }

    fn animate_nodes(&self, clip: Option<usize>, time: f32) -> Vec<Node> {
        let mut nodes = self.nodes.clone();
        for channel in clip.iter().flat_map(|clip| &self.clips[*clip].channels) {
            channel.apply(time, &mut nodes[channel.node]);
        }
        nodes
    }

    /// The transform from each node's axes to the model's frame.
    pub(crate) fn node_transforms(&self, nodes: &[Node]) -> Vec<Affine3A> {
        let mut transforms: Vec<Affine3A> = Vec::with_capacity(nodes.len());
        for node in nodes {
            let composed =
                || Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
            let parent = node.parent.map_or(self.frame, |parent| transforms[parent]);
            transforms.push(parent * node.matrix.unwrap_or_else(composed));
        }
        transforms
    }
}

fn morph(mesh: &Mesh, weights: &[f32], positions: &mut [Vec3], normals: &mut [Vec3]) {
    for (target, weight) in mesh.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        let moves = positions.iter_mut().zip(&target.positions);
        for (value, change) in moves.chain(normals.iter_mut().zip(&target.normals)) {
            *value += *change * *weight;
        }
    }
}

/// Linear blend skinning.
fn blend(joints: &[Affine3A], influences: &[Influence]) -> Affine3A {
    let mut sum = Affine3A::ZERO;
    for influence in influences.iter().filter(|influence| influence.weight != 0.0) {
        let joint = &joints[usize::from(influence.joint)];
        sum.matrix3 += joint.matrix3 * influence.weight;
        sum.translation += joint.translation * influence.weight;
    }
    sum
}

/// Transforms a normal by the cofactor matrix, which is the inverse transpose but for its scale, and exists for
/// a flattening transform too.
fn transform_normal(matrix: Mat3A, normal: Vec3) -> Vec3 {
    let (x, y, z) = (matrix.x_axis, matrix.y_axis, matrix.z_axis);
    let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let side = if x.dot(cofactors.x_axis) < 0.0 { -1.0 } else { 1.0 };
    (cofactors * normal * side).normalize_or(Vec3::Z)
}
