//! Putting shapes together into a model with joints and clips.
//!
//! Colors are stored on the vertices, so a model has one mesh for each finish, and few draws.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use teem_core::params::Color;

use super::shape::Loft;
use super::textures;
use crate::{Channel, Clip, Influence, Interpolation, Material, Mesh, Model, Node, Part, Property, Skin};

/// The joint that every model has, at its origin.
pub(super) const ROOT: usize = 0;

/// A finish, and a color as `0xRRGGBB`.
pub(super) type ColoredFinish = (Finish, u32);

/// The model's paint, not darkened.
pub(super) const PAINT: ColoredFinish = (Finish::Paint, 0xFF_FFFF);

/// The kinds of material that built-in models are made of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finish {
    /// The material that a scene may recolor. The vertex color darkens it.
    Paint,
    Matte,
    Gloss,
    Metal,
    Lamp,
    Stone,
    Planks,
}

/// The two joints that move a point, and the second one's share.
type JointWeights = (usize, usize, f32);

/// Collects shapes, joints and clips into a skinned [`Model`].
pub(super) struct ModelBuilder {
    paint: Material,
    meshes: BTreeMap<Finish, Mesh>,
    /// The joints. At rest they are not rotated, so that all have the model's axes.
    nodes: Vec<Node>,
    pivots: Vec<Vec3>,
    clips: Vec<Clip>,
    bind: Box<dyn Fn(Vec3) -> JointWeights>,
}

impl ModelBuilder {
    /// Starts a model whose paint has this color and roughness.
    pub fn new(paint: u32, roughness: f32) -> Self {
        Self {
            paint: Material { base_color: linear(paint), roughness, is_paint: true, ..Material::default() },
            meshes: BTreeMap::new(),
            nodes: vec![Node::default()],
            pivots: vec![Vec3::ZERO],
            clips: Vec::new(),
            bind: Box::new(|_| (ROOT, ROOT, 0.0)),
        }
    }

    /// Adds a joint that turns about `pivot`. What is added next moves with it.
    pub fn joint(&mut self, name: &str, parent: usize, pivot: Vec3) -> usize {
        let (joint, translation) = (self.nodes.len(), pivot - self.pivots[parent]);
        self.nodes.push(Node { name: name.into(), parent: Some(parent), translation, ..Node::default() });
        self.pivots.push(pivot);
        self.attach(joint);
        joint
    }

    /// What is added next moves with this joint.
    pub fn attach(&mut self, joint: usize) {
        self.bind(move |_| (joint, joint, 0.0));
    }

    /// Each point that is added next moves as `bind` says.
    pub fn bind(&mut self, bind: impl Fn(Vec3) -> JointWeights + 'static) {
        self.bind = Box::new(bind);
    }

    pub fn add(&mut self, (finish, color): ColoredFinish, shape: Loft) {
        self.add_shaded(finish, shape, |_| linear(color));
    }

    /// Adds a shape and its mirror image.
    pub fn add_pair(&mut self, colored_finish: ColoredFinish, shape: Loft) {
        self.add(colored_finish, shape.clone());
        self.add(colored_finish, shape.on_side(-1.0));
    }

    /// Adds a shape whose linear color depends on the place.
    pub fn add_shaded(&mut self, finish: Finish, shape: Loft, color: impl Fn(Vec3) -> [f32; 4]) {
        let tile = matches!(finish, Finish::Stone | Finish::Planks).then_some(textures::TILE);
        let (new, mesh) = (shape.mesh(tile), self.meshes.entry(finish).or_default());
        let first = mesh.positions.len() as u32;
        mesh.triangles.extend(new.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)));
        for position in &new.positions {
            let (one, other, share) = (self.bind)(*position);
            let weights = [(one, 1.0 - share), (other, share)];
            mesh.influences.extend(weights.map(|(joint, weight)| Influence { joint: joint as u16, weight }));
            mesh.colors.push(color(*position));
        }
        mesh.positions.extend(new.positions);
        mesh.normals.extend(new.normals);
        mesh.uvs.extend(new.uvs);
    }

    /// Adds a loop. `pose` gets the phase, from 0 to 1, and moves the joints from their rest.
    pub fn clip(&mut self, name: &str, duration: f32, stride: Option<f32>, pose: impl Fn(f32, &mut [Node])) {
        const SPANS: u16 = 100;
        let phases = (0..=SPANS).map(|key| f32::from(key) / f32::from(SPANS));
        let times: Arc<[f32]> = phases.clone().map(|phase| phase * duration).collect();
        let mut keys = vec![self.nodes.clone(); times.len()];
        phases.zip(&mut keys).for_each(|(phase, nodes)| pose(phase.fract(), nodes));
        let mut channels = Vec::new();
        for node in 0..self.nodes.len() {
            let translations = keys.iter().flat_map(|nodes| nodes[node].translation.to_array()).collect();
            let rotations = keys.iter().flat_map(|nodes| nodes[node].rotation.to_array()).collect();
            for (property, values) in [(Property::Translation, translations), (Property::Rotation, rotations)]
            {
                channels.push(Channel {
                    node,
                    property,
                    interpolation: Interpolation::Linear,
                    times: times.clone(),
                    values,
                });
            }
        }
        self.clips.push(Clip { name: name.into(), duration, stride, channels });
    }

    pub fn finish(self) -> Model {
        let joints =
            self.pivots.iter().map(|pivot| Affine3A::from_translation(-*pivot)).enumerate().collect();
        let materials = self.meshes.keys().map(|finish| self.material(*finish)).collect();
        let place = |(material, mesh)| Part { mesh: Arc::new(mesh), material, node: ROOT, skin: Some(0) };
        let parts = self.meshes.into_values().enumerate().map(place).collect();
        Model {
            parts,
            materials,
            nodes: self.nodes,
            skins: vec![Skin { joints }],
            clips: self.clips,
            ..Model::default()
        }
    }

    fn material(&self, finish: Finish) -> Material {
        let matte = Material { roughness: 0.8, ..Material::default() };
        match finish {
            Finish::Paint => self.paint.clone(),
            Finish::Matte => matte,
            Finish::Gloss => Material { roughness: 0.2, ..matte },
            Finish::Metal => Material { roughness: 0.3, metallic: 1.0, ..matte },
            Finish::Lamp => Material { emissive: [1.0, 0.75, 0.4], ..matte },
            Finish::Stone => textures::stone(),
            Finish::Planks => textures::planks(),
        }
    }
}

/// The linear color of `0xRRGGBB`.
pub(super) fn linear(color: u32) -> [f32; 4] {
    Vec3::from(Color::hex(color).linear()).extend(1.0).to_array()
}

/// The linear color that is `share` of the way from one `0xRRGGBB` to another.
pub(super) fn mix(from: u32, to: u32, share: f32) -> [f32; 4] {
    glam::Vec4::from(linear(from)).lerp(linear(to).into(), share).to_array()
}
