//! Draws the scene from one point of view: solids, the sky and flocks multisampled, then particles.

use teem_compute::gpu::Gpu;
use teem_compute::wgpu;

use super::eye::Eye;
use super::flocks::Flocks;
use super::globals::Globals;
use super::herds::Sorted;
use super::materials::Materials;
use super::pages::Run;
use super::particles::Particles;
use super::pool::Pool;
use super::sky::Sky;
use super::solids::{Solid, Solids};
use super::targets::Targets;

/// One point of view, and where its picture goes.
pub struct Sight<'a> {
    pub eye: &'a Eye,
    pub globals: &'a wgpu::BindGroup,
    pub targets: &'a Targets,
    /// The solid whose mirror image has been drawn.
    pub mirror: Option<&'a Solid>,
    pub shows_sky: bool,
}

pub struct Painters {
    pub sky: Sky,
    pub solids: Solids,
    pub pool: Pool,
    flocks: Flocks,
    pub particles: Particles,
}

impl Painters {
    pub fn new(gpu: &Gpu, globals: &Globals, materials: &Materials) -> Self {
        Self {
            sky: Sky::new(gpu, globals),
            solids: Solids::new(gpu, globals, materials),
            pool: Pool::new(gpu, globals),
            flocks: Flocks::new(gpu, globals),
            particles: Particles::new(gpu, globals),
        }
    }

    /// Gives back what was seen of each herd.
    pub fn paint(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        solids: &[Solid],
        runs: &[Run],
        sight: &Sight,
    ) -> Vec<Sorted> {
        let seen = self.solids.cull(encoder, solids, sight.eye);
        let mut pass = sight.targets.begin(encoder);
        pass.set_bind_group(0, sight.globals, &[]);
        self.pool.draw(&mut pass, sight.eye);
        self.solids.draw(&mut pass, &seen, sight.eye, sight.mirror);
        if sight.shows_sky {
            self.sky.draw(&mut pass, sight.globals, seen.iter().any(|seen| seen.solid.prop.look.holdout));
        }
        self.flocks.draw(&mut pass, runs);
        drop(pass);

        self.particles.draw(encoder, runs, sight);
        seen.into_iter().filter_map(|seen| seen.sorted).collect()
    }
}
