//! The systems that have a surface, as they meet one another.
//!
//! Each takes the others for moving colliders: those that have already stepped as they really moved, and the rest as their
//! velocities would take them.

use teem_compute::Backend;
use teem_core::Result;
use teem_core::view::Drawing;
use teem_geometry::ClothSurface;
use teem_world::colliders::proximity::MAX_SURFACES;
use teem_world::colliders::{MovingSurface, SurfaceBuilder};

use crate::scene::spec::SceneSpec;
use crate::systems::RunningSystem;

/// The surfaces in the order of their systems, if there are at least two.
#[derive(Default)]
pub(super) struct Surfaces(Vec<Surface>);

struct Surface {
    /// The system's index.
    system: usize,
    builder: SurfaceBuilder,
    moving: MovingSurface,
}

impl Surfaces {
    /// Fits each surface to the coming step of `dt` seconds.
    pub fn predict(
        &mut self,
        backend: &Backend,
        spec: &SceneSpec,
        systems: &mut [Box<dyn RunningSystem>],
        dt: f64,
    ) -> Result<()> {
        if systems.iter().filter(|system| system.has_surface()).count() < 2 {
            return Ok(());
        }
        let mut known = std::mem::take(&mut self.0).into_iter();
        for (index, system) in systems.iter_mut().enumerate().filter(|(_, system)| system.has_surface()) {
            let view = system.view(&spec.systems, 0.0)?;
            let Drawing::Mesh(mesh) = &view.drawing else { continue };
            let Some(surface) = mesh.surface.downcast_ref::<ClothSurface>() else { continue };
            let mut builder =
                known.next().map_or_else(|| SurfaceBuilder::new(backend, surface), |it| Ok(it.builder))?;
            let moving = builder.predict(backend, &view, dt as f32);
            self.0.push(Surface { system: index, builder, moving });
        }
        Ok(())
    }

    /// The surfaces that a system meets: those of the systems that are nearest to it in the scene's order.
    pub fn around(&self, system: usize) -> Vec<MovingSurface> {
        let Some(own) = self.0.iter().position(|surface| surface.system == system) else { return Vec::new() };
        let first = own.saturating_sub(MAX_SURFACES / 2).min(self.0.len().saturating_sub(MAX_SURFACES + 1));
        let others = self.0[first..].iter().filter(|surface| surface.system != system);
        others.take(MAX_SURFACES).map(|surface| surface.moving.clone()).collect()
    }

    /// Fits a system's surface to the step that it has just taken, if another is yet to meet it.
    pub fn correct(
        &mut self,
        backend: &Backend,
        spec: &SceneSpec,
        (index, system): (usize, &mut dyn RunningSystem),
        dt: f64,
    ) -> Result<()> {
        let earlier = self.0.split_last_mut().map_or(&mut [][..], |(_, earlier)| earlier);
        if let Some(surface) = earlier.iter_mut().find(|surface| surface.system == index) {
            surface.moving = surface.builder.correct(backend, &system.view(&spec.systems, 0.0)?, dt as f32);
        }
        Ok(())
    }
}
