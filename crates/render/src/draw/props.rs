//! Turns a scene's colliders and models into the solids of one frame.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec2, Vec3};
use teem_compute::gpu::{DeviceColumns, Gpu, Page};
use teem_core::Result;
use teem_core::params::{axes_around, rotation};
use teem_core::view::Drawing;
use teem_geometry::ModelSpec;
use teem_world::colliders::{ColliderSpec, Look, PaintSpec, ShapeSpec, Surface};

use super::Stage;
use super::eye::Eye;
use super::fabrics::Fabrics;
use super::figure::{Figure, Level};
use super::kept::Kept;
use super::materials::Materials;
use super::pages::Run;
use super::venues::{Built, Dressing};
use crate::Bounds;
use crate::forms::{self, Block, Form};
use crate::spec::{Copies, PlacedModel};

/// A figure in its place.
#[derive(Clone)]
pub struct Prop {
    pub figure: Arc<Figure>,
    /// A rotation, a uniform scale and a shift. In a herd, it applies before each member's own.
    pub transform: Affine3A,
    /// What the grain of its surface is fixed to, and what a herd's positions are measured from.
    pub anchor: Vec3,
    /// Linear.
    pub color: Vec3,
    pub look: Look,
    /// An endless plane has none. That of a system's herd is only where it casts shadows.
    pub bounds: Option<Bounds>,
    pub herd: Option<Herd>,
    pub dressing: Dressing,
}

/// Many of a figure: one for each element in a page.
#[derive(Clone)]
pub struct Herd {
    pub page: Page,
    pub len: u32,
    pub members: Members,
    /// Whether each is scaled by its element's radius.
    pub is_sized: bool,
    /// rad/s: the slowest and the fastest, if they tumble.
    pub spin: Option<Vec2>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Members {
    /// They face the way that they move.
    Unoriented,
    Oriented,
    /// They are oriented and scaled, and move by themselves within an area of this size.
    Copies {
        area: Vec2,
        is_moving: bool,
    },
}

impl Prop {
    /// The coarsest level of detail that looks right from there.
    pub fn level(&self, eye: &Eye) -> &Level {
        let distance = self.bounds.map_or(0.0, |bounds| bounds.distance_to(eye.position));
        let pixel = if eye.is_parallel == 0 { distance } else { 1.0 } / eye.focal_length;
        let levels = &self.figure.levels;
        levels.iter().rfind(|level| level.error <= Level::TOLERANCE * pixel).unwrap_or(&levels[0])
    }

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
pub(super) enum Recipe {
    Ground,
    Built(Built),
    Block(Block),
    Strokes(PaintSpec),
    Model { source: ModelSpec, is_repainted: bool },
    Still { source: ModelSpec, is_repainted: bool },
}

pub struct Props {
    gpu: Gpu,
    pub materials: Materials,
    /// By recipe, and by whether there are levels of detail.
    figures: Kept<(Recipe, bool), Option<Arc<Figure>>>,
    copies: Kept<(Copies, u32), Page>,
    fabrics: Fabrics,
}

impl Props {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            materials: Materials::new(gpu),
            figures: Kept::default(),
            copies: Kept::default(),
            fabrics: Fabrics::default(),
        }
    }

    /// Makes the next frame read its files again.
    pub fn forget(&mut self) {
        self.figures = Kept::default();
    }

    /// Nearest first, so that hidden surfaces are not shaded.
    pub fn gather(&mut self, stage: &Stage, eye: &Eye, runs: &[Run]) -> Result<Vec<Prop>> {
        let mut props = Vec::new();
        for (name, spec) in stage.colliders {
            if spec.visible && (!stage.hide_obstacles || matches!(spec.shape, ShapeSpec::Plane { .. })) {
                props.extend(
                    self.collider(name, spec, stage, eye)
                        .map_err(|error| error.under(name).under("colliders"))?,
                );
            }
        }
        for (name, spec) in &stage.spec.models {
            props.extend(
                self.model(name, spec, stage, runs).map_err(|error| error.under(name).under("models"))?,
            );
        }
        for venue in stage.venues {
            self.venue(venue, stage, eye, runs, &mut props)?;
        }
        for run in runs {
            if let Drawing::Fabric(drape) = &run.drawing {
                props.extend(self.fabrics.prop(
                    &self.gpu,
                    &self.materials,
                    drape,
                    &run.page,
                    stage.surroundings(),
                )?);
            }
        }
        self.fabrics.end_frame();
        self.figures.end_frame();
        self.copies.end_frame();
        let distance =
            |prop: &Prop| prop.bounds.map_or(f32::MAX, |bounds| bounds.center().distance(eye.position));
        props.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        Ok(props)
    }

    fn collider(
        &mut self,
        name: &str,
        spec: &ColliderSpec,
        stage: &Stage,
        eye: &Eye,
    ) -> Result<Option<Prop>> {
        let anchor = stage.origin.local(spec.position);
        let crags = crags(name, &spec.look);
        let rounded = |core, radius| Recipe::Block(Block { core, radius, crags });
        let (mut center, mut color) = (anchor, Vec3::from(spec.color.linear()));
        let (recipe, axes) = match &spec.shape {
            ShapeSpec::Plane { normal } => {
                let axes = axes_around(*normal);
                let height = axes.z_axis.dot(eye.position - anchor);
                center = eye.position - height * axes.z_axis;
                (Recipe::Ground, axes * height.abs().max(0.1))
            }
            ShapeSpec::Sphere { radius, rotation: degrees } => {
                (rounded(Vec3::ZERO, *radius), rotation(*degrees))
            }
            ShapeSpec::Capsule { radius, length, rotation: degrees } => {
                (rounded(Vec3::Z * length / 2.0, *radius), rotation(*degrees))
            }
            ShapeSpec::Box { size, rotation: degrees } => {
                (Recipe::Block(Block::sized((*size).into(), crags)), rotation(*degrees))
            }
            ShapeSpec::Mesh(mesh) => {
                let is_repainted = spec.is_colored();
                color = if is_repainted { color } else { Vec3::ONE };
                (Recipe::Still { source: mesh.model.clone(), is_repainted }, rotation(mesh.rotation))
            }
            ShapeSpec::Elements(_) => return Ok(None),
            ShapeSpec::Painted(paint) => {
                let [x, y, _] = paint.plane.axes().map(|axis| Vec3::AXES[axis]);
                (Recipe::Strokes(paint.clone()), Mat3::from_cols(x, y, x.cross(y)))
            }
        };
        let (is_endless, transform) =
            (recipe == Recipe::Ground, Affine3A::from_mat3_translation(axes, center));
        Ok(self.figure(recipe, false, stage)?.map(|figure| {
            let bounds = (!is_endless).then(|| figure.bounds.transformed(transform));
            Prop {
                figure,
                transform,
                anchor,
                color,
                look: spec.look.clone(),
                bounds,
                herd: None,
                dressing: Dressing::default(),
            }
        }))
    }

    fn model(&mut self, name: &str, spec: &PlacedModel, stage: &Stage, runs: &[Run]) -> Result<Vec<Prop>> {
        let has_palette = spec.copies.as_ref().is_some_and(|copies| !copies.colors.is_empty());
        let is_repainted = spec.color.is_some() || has_palette || spec.system.is_some();
        let recipe = match spec.block() {
            Some(size) => Recipe::Block(Block::sized(size, crags(name, &spec.look))),
            None => Recipe::Model { source: spec.source.clone(), is_repainted },
        };
        let Some(figure) = self.figure(recipe, spec.copies.is_some() || spec.system.is_some(), stage)? else {
            return Ok(Vec::new());
        };
        let (anchor, transform) =
            (stage.origin.local(spec.position), Affine3A::from_mat3(rotation(spec.rotation)));
        let turned = figure.bounds.transformed(transform);
        let color = spec.color.map_or(Vec3::ONE, |color| color.linear().into());
        let prop = Prop {
            figure,
            transform,
            anchor,
            color,
            look: spec.look.clone(),
            bounds: None,
            herd: None,
            dressing: Dressing::default(),
        };

        if let Some(copies) = &spec.copies {
            let upload = |(copies, seed): &(Copies, u32)| {
                Ok(DeviceColumns::from_host(&self.gpu, &forms::lay_out(copies, *seed)?)?.pages()[0].clone())
            };
            let page = self.copies.get((copies.clone(), seed(name)), upload)?;
            let herd = Herd {
                page,
                len: copies.count,
                members: Members::Copies { area: copies.area.into(), is_moving: copies.speed.is_some() },
                is_sized: true,
                spin: None,
            };
            return Ok(vec![Prop {
                bounds: Some(around_copies(copies, turned, anchor)),
                herd: Some(herd),
                ..prop
            }]);
        }
        if let Some(system) = &spec.system {
            let bounds = Some(stage.surroundings());
            let herd = |run: &Run| {
                let members = if run.is_oriented { Members::Oriented } else { Members::Unoriented };
                let spin =
                    if let Drawing::Points(sprites) = &run.drawing { sprites.spin_rates() } else { None };
                let herd =
                    Some(Herd { page: run.page.clone(), len: run.len, members, is_sized: spec.sized, spin });
                Prop {
                    transform: if spec.sized {
                        transform * to_unit_radius(prop.figure.bounds)
                    } else {
                        transform
                    },
                    anchor: spec.position.map(|offset| offset as f32).into(),
                    bounds,
                    herd,
                    ..prop.clone()
                }
            };
            return Ok(runs.iter().filter(|run| run.system == system).map(herd).collect());
        }
        let shift = Affine3A::from_translation(anchor);
        Ok(vec![Prop { transform: shift * transform, bounds: Some(turned.transformed(shift)), ..prop }])
    }

    pub(super) fn figure(
        &mut self,
        recipe: Recipe,
        is_many: bool,
        stage: &Stage,
    ) -> Result<Option<Arc<Figure>>> {
        self.figures.get((recipe, is_many), |(recipe, _)| {
            let form = match recipe {
                Recipe::Ground => forms::ground().into(),
                Recipe::Built(mesh) => (*mesh.0).clone().into(),
                Recipe::Block(block) => block.mesh().into(),
                Recipe::Strokes(paint) => forms::strokes(paint).into(),
                Recipe::Model { source, is_repainted } => {
                    Form::baked(&source.load(&**stage.assets)?, *is_repainted)
                }
                Recipe::Still { source, is_repainted } => {
                    let mut form = Form::baked(&source.load(&**stage.assets)?, *is_repainted);
                    form.poses.truncate(1);
                    form
                }
            };
            let is_rock = matches!(recipe, Recipe::Block(Block { crags: Some(_), .. }));
            let coarser = if is_many || is_rock { form.coarser() } else { Vec::new() };
            Ok(Figure::new(&self.gpu, &self.materials, &form, &coarser)?.map(Arc::new))
        })
    }
}

/// Centers a figure, and makes its longest side two.
fn to_unit_radius(bounds: Bounds) -> Affine3A {
    let scale = 2.0 / bounds.size().max_element().max(1e-9);
    Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(-bounds.center())
}

fn around_copies(copies: &Copies, one: Bounds, center: Vec3) -> Bounds {
    let scale = copies.scale.0[0].max(copies.scale.0[1]);
    let reach = Vec2::from(copies.area) / 2.0 + scale * one.low.abs().max(one.high.abs()).truncate().length();
    Bounds {
        low: center + (-reach).extend(scale * one.low.z.min(0.0)),
        high: center + reach.extend(scale * one.high.z.max(0.0)),
    }
}

fn crags(name: &str, look: &Look) -> Option<u32> {
    (look.surface == Surface::Rock).then(|| seed(name))
}

/// A thing's name picks its random details, so that they stay as they are when it moves.
fn seed(name: &str) -> u32 {
    name.bytes().fold(0, |seed: u32, byte| seed.wrapping_mul(31).wrapping_add(byte.into()))
}
