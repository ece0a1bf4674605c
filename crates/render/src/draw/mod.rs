//! Draws a frame. The phases are listed in [`Renderer::draw`], and each module here serves one of them
//! or is shared plumbing.

mod capture;
mod develop;
mod device;
mod eye;
mod fabrics;
mod figure;
mod flocks;
mod globals;
mod herds;
mod kept;
mod materials;
mod noise;
mod object;
mod overlay;
mod pages;
mod painters;
mod particles;
mod pool;
mod props;
mod shadows;
mod sky;
mod solids;
mod targets;
mod uniform;
mod venues;

use std::sync::{Arc, Weak};

use glam::Vec3;
use indexmap::IndexMap;
use teem_compute::Pending;
use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{TextureFormat, TextureView};
use teem_core::view::View;
use teem_core::{Assets, Error, Origin, Result};
use teem_world::Pointer;
use teem_world::colliders::{ColliderSpec, Surface};

use crate::spec::{SkySpec, StageSpec};
use crate::{Bounds, Camera};
use develop::Develop;
use device::{Make, paint_over};
use eye::Eye;
use globals::{Drawn, Globals, Lighting};
use herds::Sorted;
use overlay::Lines;
pub use overlay::Overlay;
use pages::Uploads;
use painters::{Painters, Sight};
use props::Props;
use shadows::Shadows;
use targets::Targets;
pub use venues::{Built, Venue};

/// With no sky stated, haze hides what is this many times as far as the camera's target, so that a floor
/// fades out instead of ending in a line.
const STUDIO_VISIBILITY: f32 = 7.0;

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
    /// Where the files come from that those name. Files are read again when this is another.
    pub assets: &'a Arc<dyn Assets>,
    /// The things that move, by system. Those on a GPU must be on the renderer's.
    pub views: &'a [(String, View<'a>)],
    /// Where crowds walk.
    pub venues: &'a [Venue],
    /// The user's, while it is held.
    pub pointer: Option<Pointer>,
    /// Drawn over the rest.
    pub overlay: &'a Overlay,
    /// Whether to leave out all colliders but planes.
    pub hide_obstacles: bool,
    /// Whether to leave out the sky.
    pub transparent: bool,
}

impl Stage<'_> {
    /// m: from the eye to the camera's target.
    fn focus(&self) -> f32 {
        (self.camera.eye.distance(self.camera.target) as f32).max(1e-3)
    }

    fn sky(&self) -> SkySpec {
        let studio = || SkySpec { visibility: Some(STUDIO_VISIBILITY * self.focus()), ..SkySpec::default() };
        self.spec.sky.clone().unwrap_or_else(studio)
    }

    /// Where a system's elements cast shadows.
    fn surroundings(&self) -> Bounds {
        Bounds::centered(
            self.origin.local(self.camera.target.into()),
            self.focus() * Vec3::new(2.0, 2.0, 1.0),
        )
    }

    fn has_model_for(&self, system: &str) -> bool {
        self.spec.models.values().any(|model| model.system.as_deref() == Some(system))
            || self.venues.iter().any(|venue| venue.system == system)
    }
}

/// Draws stages, and keeps on the GPU what it can use again.
pub struct Renderer {
    gpu: Gpu,
    globals: Globals,
    assets: Option<Weak<dyn Assets>>,
    props: Props,
    uploads: Uploads,
    shadows: Shadows,
    painters: Painters,
    develop: Develop,
    lines: Lines,
    mirror: Option<Targets>,
    main: Option<Targets>,
    /// What the camera last saw of each herd.
    herds: Vec<Sorted>,
}

impl Renderer {
    /// One that has drawn nothing yet.
    pub fn new(gpu: &Gpu) -> Self {
        let (globals, props) = (Globals::new(gpu), Props::new(gpu));
        Self {
            gpu: gpu.clone(),
            painters: Painters::new(gpu, &globals, &props.materials),
            globals,
            assets: None,
            props,
            uploads: Uploads::default(),
            shadows: Shadows::new(gpu),
            develop: Develop::new(gpu),
            lines: Lines::new(gpu),
            mirror: None,
            main: None,
            herds: Vec::new(),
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
        self.notice_new_files(stage.assets);
        let Self { gpu, globals, painters, .. } = self;
        let mut encoder = gpu.device().create_command_encoder(&Default::default());

        // What there is to draw.
        let eye = Eye::new(&stage.camera, stage.origin, size);
        let mut runs = self.uploads.runs(gpu, stage.views)?;
        let props = self.props.gather(stage, &eye, &runs)?;
        let solids: Vec<_> =
            props.into_iter().map(|prop| painters.solids.prepare(prop, stage.time)).collect();
        runs.iter_mut().for_each(|run| run.is_modeled = stage.has_model_for(run.system));
        runs.retain(|run| !run.is_modeled || run.trails.is_some());
        painters.pool.prepare(stage)?;
        painters.particles.prepare(&runs, &**stage.assets)?;

        // The light: the sky's, and the sun's shadows.
        let (sky, cascades) = (stage.sky(), shadows::cascades(stage, &eye, &solids));
        let lighting = Lighting::new(stage, &sky, &cascades);
        let surroundings = painters.sky.prepare(&mut encoder, globals, (&sky, &**stage.assets), &lighting)?;
        let lighting = gpu.uniform(lighting);
        let bind = |eye: &Eye, drawn| globals.bind(eye, &lighting, drawn);
        self.shadows
            .cast(&mut encoder, &mut painters.solids, &solids, cascades, |eye| bind(eye, Drawn::default()));
        let mut drawn =
            Drawn { surroundings: Some(&surroundings), shadows: self.shadows.maps.as_ref(), mirror: None };

        // The view in the mirror. Ripples hide what half the resolution loses.
        let mirror = solids.iter().find_map(|solid| Some((solid, solid.prop.mirror(eye.position)?)));
        if let Some((solid, (point, normal))) = mirror {
            let shrink = if solid.prop.look.surface == Surface::Water { 2 } else { 1 };
            let targets = Targets::sized(&mut self.mirror, gpu, size.map(|side| side.div_ceil(shrink)));
            let eye = &eye.mirrored(point, normal, targets.size);
            let sight = Sight { eye, globals: &bind(eye, drawn), targets, mirror: None, shows_sky: true };
            painters.paint(&mut encoder, &solids, &runs, &sight);
            drawn.mirror = Some(&targets.light);
        }

        // The camera's view, and the picture of it.
        let (targets, group) = (Targets::sized(&mut self.main, gpu, size), &bind(&eye, drawn));
        let sight = Sight {
            eye: &eye,
            globals: group,
            targets,
            mirror: mirror.map(|(solid, _)| solid),
            shows_sky: !stage.transparent,
        };
        self.herds = painters.paint(&mut encoder, &solids, &runs, &sight);
        self.develop.run(&mut encoder, stage, targets, (target, format));
        if *stage.overlay != Overlay::default() && format != TextureFormat::Rgba32Float {
            let mut pass = paint_over(&mut encoder, target);
            self.lines.begin(&mut pass, globals, format);
            pass.set_bind_group(0, group, &[]);
            self.lines.draw(&mut pass, stage.overlay, stage.origin, &targets.depth);
        }
        gpu.queue().submit([encoder.finish()]);
        Ok(gpu.check()?)
    }

    /// The triangles of instanced models in the camera's view in the last frame, as the GPU counted them.
    pub fn instanced_triangles(&self) -> Pending<u64> {
        Pending::all(self.herds.iter().map(|herd| herd.triangles(&self.gpu)))
            .map(|counts| counts.iter().sum())
    }

    fn check_size(&self, [width, height]: [u32; 2]) -> Result<()> {
        if width.min(height) == 0 || width.max(height) > self.max_side() {
            let remedy = format!("give each side from 1 to {} pixels", self.max_side());
            return Err(Error::input(format!("a picture cannot be {width}x{height}"), remedy));
        }
        Ok(())
    }

    fn notice_new_files(&mut self, assets: &Arc<dyn Assets>) {
        let assets = Arc::downgrade(assets);
        if self.assets.replace(assets.clone()).is_some_and(|last| !last.ptr_eq(&assets)) {
            self.props.forget();
            self.painters.sky.forget();
            self.painters.particles.forget();
        }
    }
}
