//! Draws a frame. The phases are in [`Renderer::draw`], and each module here serves one of them or is
//! shared plumbing.

mod capture;
mod develop;
mod device;
mod eye;
mod figure;
mod flocks;
mod globals;
mod materials;
mod noise;
mod overlay;
mod pages;
mod points;
mod props;
mod shadows;
mod sky;
mod solids;
mod targets;
mod uniform;

use std::sync::Arc;

use indexmap::IndexMap;
use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, CommandEncoder, TextureFormat, TextureView};
use teem_core::view::View;
use teem_core::{Error, Origin, Result};
use teem_world::colliders::ColliderSpec;

use crate::spec::StageSpec;
use crate::{Bounds, Camera};
use develop::Develop;
use device::{Make, cleared_depth, paint_over};
use eye::Eye;
use figure::Figure;
use flocks::Flocks;
use globals::{Drawn, Globals, Lighting};
use overlay::Lines;
pub use overlay::Overlay;
use pages::{Run, Uploads};
use points::Points;
use props::{Prop, Props};
use sky::Sky;
use solids::{Object, Solids};
use targets::Targets;

/// All that one picture shows.
pub struct Stage<'a> {
    /// s
    pub time: f64,
    /// What the views' positions are measured from.
    pub origin: Origin,
    /// Where it is seen from.
    pub camera: Camera,
    /// The light and the scenery.
    pub spec: &'a StageSpec,
    /// The solids.
    pub colliders: &'a IndexMap<String, ColliderSpec>,
    /// The things that move. Those on a GPU must be on the renderer's.
    pub views: &'a [View<'a>],
    /// Drawn over the rest.
    pub overlay: &'a Overlay,
    /// Whether to leave out all colliders but planes.
    pub hide_obstacles: bool,
    /// Whether to leave out the sky.
    pub transparent: bool,
}

/// Draws stages, and keeps on the GPU what it can use again.
pub struct Renderer {
    gpu: Gpu,
    globals: Globals,
    props: Props,
    uploads: Uploads,
    painters: Painters,
    develop: Develop,
    lines: Lines,
    shadow_maps: Option<TextureView>,
    /// What the shadow maps were last drawn from.
    shadowed: (Vec<Eye>, Vec<(Arc<Figure>, Object)>),
    mirror: Option<Targets>,
    main: Option<Targets>,
}

struct Painters {
    sky: Sky,
    solids: Solids,
    flocks: Flocks,
    points: Points,
}

/// One point of view on a frame's content.
struct Sight<'a> {
    eye: &'a Eye,
    globals: &'a wgpu::BindGroup,
    targets: &'a Targets,
    /// The index of the prop whose mirror image has been drawn.
    mirror: Option<usize>,
    shows_sky: bool,
}

impl Renderer {
    /// One that has drawn nothing yet.
    pub fn new(gpu: &Gpu) -> Self {
        let (globals, props) = (Globals::new(gpu), Props::new(gpu));
        let solids = Solids::new(gpu, &globals, &props.materials);
        Self {
            gpu: gpu.clone(),
            painters: Painters {
                sky: Sky::new(gpu, &globals),
                solids,
                flocks: Flocks::new(gpu, &globals),
                points: Points::new(gpu, &globals),
            },
            globals,
            props,
            uploads: Uploads::default(),
            develop: Develop::new(gpu),
            lines: Lines::new(gpu),
            shadow_maps: None,
            shadowed: Default::default(),
            mirror: None,
            main: None,
        }
    }

    /// The most pixels along a picture's side.
    pub fn max_side(&self) -> u32 {
        self.gpu.device().limits().max_texture_dimension_2d
    }

    /// Draws over all of `target`, which has this format and size, and submits the work.
    pub fn draw(
        &mut self,
        stage: &Stage,
        target: &TextureView,
        format: TextureFormat,
        size: [u32; 2],
    ) -> Result<()> {
        self.check_size(size)?;
        let gpu = self.gpu.clone();
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let eye = Eye::new(&stage.camera, stage.origin, size);
        let props = self.props.gather(stage, &eye);
        let runs = self.uploads.runs(&gpu, stage.views)?;

        let sky = stage.spec.sky.clone().unwrap_or_default();
        let cascades = cascades(stage, &eye, &props);
        let lighting = Lighting::new(stage, &sky, &cascades);
        self.painters.sky.prepare(&mut encoder, &self.globals, &sky, &lighting);
        let lighting = gpu.uniform(lighting);
        self.cast_shadows(&mut encoder, cascades, &props, &lighting);

        let surroundings = self.painters.sky.surroundings.clone();
        let mut drawn =
            Drawn { surroundings: Some(&surroundings), shadows: self.shadow_maps.as_ref(), mirror: None };
        let mirror =
            props.iter().enumerate().find_map(|(index, prop)| Some((index, prop.mirror(eye.position)?)));
        if let Some((index, (point, normal))) = mirror {
            // Ripples hide what half the resolution loses.
            let is_rippled = props[index].look.surface == teem_world::colliders::Surface::Water;
            let targets = Targets::sized(
                &mut self.mirror,
                &gpu,
                size.map(|side| side.div_ceil(1 + u32::from(is_rippled))),
            );
            let eye = &eye.mirrored(point, normal, targets.size);
            let globals = &self.globals.bind(eye, &lighting, drawn);
            self.painters.paint(
                &mut encoder,
                &props,
                &runs,
                &Sight { eye, globals, targets, mirror: None, shows_sky: true },
            );
            drawn.mirror = Some(&targets.light);
        }

        let targets = Targets::sized(&mut self.main, &gpu, size);
        let globals = &self.globals.bind(&eye, &lighting, drawn);
        let sight = Sight {
            eye: &eye,
            globals,
            targets,
            mirror: mirror.map(|(index, _)| index),
            shows_sky: !stage.transparent,
        };
        self.painters.paint(&mut encoder, &props, &runs, &sight);
        self.develop.run(&mut encoder, stage, targets, (target, format));

        if *stage.overlay != Overlay::default() && format != TextureFormat::Rgba32Float {
            let mut pass = paint_over(&mut encoder, target);
            self.lines.begin(&mut pass, &self.globals, format);
            pass.set_bind_group(0, globals, &[]);
            self.lines.draw(&mut pass, stage.overlay, stage.origin, &targets.depth);
        }
        gpu.queue().submit([encoder.finish()]);
        Ok(gpu.check()?)
    }

    fn check_size(&self, [width, height]: [u32; 2]) -> Result<()> {
        if width.min(height) == 0 || width.max(height) > self.max_side() {
            let remedy = format!("give each side from 1 to {} pixels", self.max_side());
            return Err(Error::input(format!("a picture cannot be {width}x{height}"), remedy));
        }
        Ok(())
    }

    /// Draws the shadow maps, unless nothing in them has changed.
    fn cast_shadows(
        &mut self,
        encoder: &mut CommandEncoder,
        cascades: Vec<Eye>,
        props: &[Prop],
        lighting: &wgpu::Buffer,
    ) {
        let casters = props.iter().filter(|prop| prop.bounds.is_some());
        let casters: Vec<_> = casters.map(|prop| (prop.figure.clone(), Object::new(prop))).collect();
        let (last_cascades, last_casters) = &self.shadowed;
        let is_unmoved = |(figure, object): &(Arc<Figure>, Object)| {
            last_casters.iter().any(|last| Arc::ptr_eq(figure, &last.0) && *object == last.1)
        };
        if cascades == *last_cascades && casters.len() == last_casters.len() && casters.iter().all(is_unmoved)
        {
            return;
        }
        for (index, eye) in cascades.iter().enumerate() {
            let map = shadows::layer(
                self.shadow_maps.get_or_insert_with(|| shadows::maps(&self.gpu, shadows::SIDE)),
                index,
            );
            let descriptor = wgpu::RenderPassDescriptor {
                depth_stencil_attachment: Some(cleared_depth(&map)),
                ..Default::default()
            };
            let mut pass = encoder.begin_render_pass(&descriptor);
            pass.set_bind_group(0, &self.globals.bind(eye, lighting, Drawn::default()), &[]);
            self.painters.solids.draw(&mut pass, props, eye, None);
        }
        self.shadowed = (cascades, casters);
    }
}

impl Painters {
    fn paint(&mut self, encoder: &mut CommandEncoder, props: &[Prop], runs: &[Run], sight: &Sight) {
        let mut pass = sight.targets.begin(encoder);
        pass.set_bind_group(0, sight.globals, &[]);
        self.solids.draw(&mut pass, props, sight.eye, sight.mirror);
        if sight.shows_sky {
            self.sky.draw(&mut pass, sight.globals);
        }
        self.flocks.draw(&mut pass, runs);
        drop(pass);

        let mut pass = paint_over(encoder, &sight.targets.light);
        pass.set_bind_group(0, sight.globals, &[]);
        self.points.draw(&mut pass, runs, &sight.targets.depth, sight.eye.is_mirrored != 0);
    }
}

fn cascades(stage: &Stage, eye: &Eye, props: &[Prop]) -> Vec<Eye> {
    let sun = &stage.spec.sun;
    let casters = props.iter().filter_map(|prop| prop.bounds).reduce(Bounds::union);
    let focus = stage.camera.eye.distance(stage.camera.target) as f32;
    let casters = casters.filter(|_| sun.shadows && sun.brightness > 0.0);
    casters.map_or(Vec::new(), |casters| shadows::cascades(eye, focus, sun.direction(), casters))
}
