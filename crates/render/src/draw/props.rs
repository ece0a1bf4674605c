//! Turns a scene's colliders into the solids of one frame, keeping their figures from frame to frame.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};
use teem_compute::gpu::Gpu;
use teem_core::params::{axes_around, rotation};
use teem_world::colliders::{ColliderSpec, Look, PaintSpec, ShapeSpec, Surface};

use super::Stage;
use super::eye::Eye;
use super::figure::Figure;
use super::materials::Materials;
use crate::Bounds;
use crate::forms::{self, Block, Form};

/// Rows of triangles across a smooth and a craggy shape.
const CELLS: [u32; 2] = [20, 36];

/// A figure in its place.
pub struct Prop {
    pub figure: Arc<Figure>,
    /// A rotation, a uniform scale and a shift.
    pub transform: Affine3A,
    /// What the grain of its surface is fixed to.
    pub anchor: Vec3,
    /// Linear.
    pub color: Vec3,
    pub look: Look,
    /// From 0 to 1 over a loop of its animation.
    pub phase: f32,
    /// An endless plane has none.
    pub bounds: Option<Bounds>,
}

impl Prop {
    /// A point on it and its normal, if it is a plane that mirrors the scene for an eye there.
    pub fn mirror(&self, eye: Vec3) -> Option<(Vec3, Vec3)> {
        let normal = Vec3::from(self.transform.z_axis).normalize_or_zero();
        let is_shiny = matches!(self.look.surface, Surface::Water | Surface::Mirror) && !self.look.holdout;
        (self.bounds.is_none() && is_shiny && normal.dot(eye - self.anchor) > 0.0)
            .then_some((self.anchor, normal))
    }
}

/// What a figure is made from.
#[derive(PartialEq)]
enum Recipe {
    Ground,
    Block(Block),
    Strokes(PaintSpec),
}

type Made = Vec<(Recipe, Option<Arc<Figure>>)>;

pub struct Props {
    gpu: Gpu,
    pub materials: Materials,
    /// The figures that this frame has used.
    used: Made,
    /// Those that only the last frame has used so far.
    spare: Made,
}

impl Props {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), materials: Materials::new(gpu), used: Vec::new(), spare: Vec::new() }
    }

    /// Nearest first, so that hidden surfaces are not shaded.
    pub fn gather(&mut self, stage: &Stage, eye: &Eye) -> Vec<Prop> {
        self.spare = std::mem::take(&mut self.used);
        let shown = |collider: &ColliderSpec| {
            collider.visible && (!stage.hide_obstacles || matches!(collider.shape, ShapeSpec::Plane { .. }))
        };
        let colliders = stage.colliders.iter().filter(|(_, collider)| shown(collider));
        let mut props: Vec<Prop> =
            colliders.filter_map(|(name, collider)| self.collider(name, collider, stage, eye)).collect();
        self.spare.clear();
        let distance = |prop: &Prop| prop.bounds.map_or(f32::MAX, |bounds| bounds.distance_to(eye.position));
        props.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        props
    }

    fn collider(&mut self, name: &str, spec: &ColliderSpec, stage: &Stage, eye: &Eye) -> Option<Prop> {
        let anchor = stage.origin.local(spec.position);
        let crags = (spec.look.surface == Surface::Rock).then(|| seed(name));
        let rounded = |core, radius| Recipe::Block(Block { core, radius, crags });
        let mut center = anchor;
        let (recipe, axes) = match &spec.shape {
            ShapeSpec::Plane { normal } => {
                let axes = axes_around(*normal);
                let height = axes.z_axis.dot(eye.position - anchor);
                center = eye.position - height * axes.z_axis;
                (Recipe::Ground, axes * height.abs().max(0.1))
            }
            ShapeSpec::Sphere { radius } => (rounded(Vec3::ZERO, *radius), Mat3::IDENTITY),
            ShapeSpec::Capsule { radius, length, rotation: degrees } => {
                (rounded(Vec3::Z * length / 2.0, *radius), rotation(*degrees))
            }
            ShapeSpec::Box { size, rotation: degrees } => {
                (Recipe::Block(Block::sized((*size).into(), crags)), rotation(*degrees))
            }
            ShapeSpec::Painted(paint) => {
                let [x, y, _] = paint.plane.axes().map(|axis| Vec3::AXES[axis]);
                (Recipe::Strokes(paint.clone()), Mat3::from_cols(x, y, x.cross(y)))
            }
        };
        let is_endless = recipe == Recipe::Ground;
        let (figure, transform) = (self.figure(recipe)?, Affine3A::from_mat3_translation(axes, center));
        let bounds = (!is_endless).then(|| figure.bounds.transformed(transform));
        Some(Prop {
            figure,
            transform,
            anchor,
            color: spec.color.linear().into(),
            look: spec.look.clone(),
            phase: 0.0,
            bounds,
        })
    }

    fn figure(&mut self, recipe: Recipe) -> Option<Arc<Figure>> {
        let find =
            |made: &Made| made.iter().find(|(known, _)| *known == recipe).map(|(_, figure)| figure.clone());
        if let Some(figure) = find(&self.used) {
            return figure;
        }
        let figure = find(&self.spare).unwrap_or_else(|| {
            let mesh = match &recipe {
                Recipe::Ground => forms::ground(),
                Recipe::Block(block) => block.mesh(CELLS[usize::from(block.crags.is_some())]),
                Recipe::Strokes(paint) => forms::strokes(paint),
            };
            Figure::new(&self.gpu, &self.materials, &Form::from(mesh), &[]).map(Arc::new)
        });
        self.used.push((recipe, figure.clone()));
        figure
    }
}

/// A thing's name picks its random details, so that they stay as they are when it moves.
fn seed(name: &str) -> u32 {
    name.bytes().fold(0, |seed: u32, byte| seed.wrapping_mul(31).wrapping_add(byte.into()))
}
