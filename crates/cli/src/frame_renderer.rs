//! Renders pictures, and caches the latest so that outputs at the same time share it.

use teem::{Gpu, Pending, Picture, Renderer, Result, Simulation, wgpu};
use teem_export::Pixels;

use crate::arguments::Pictures;

pub(crate) struct FrameRenderer {
    renderer: Renderer,
    size: [u32; 2],
    srgb: CachedPicture<u8>,
    linear: CachedPicture<f32>,
}

impl FrameRenderer {
    pub(crate) fn new(gpu: &Gpu, pictures: &Pictures) -> Self {
        let mut renderer = Renderer::new(gpu, wgpu::TextureFormat::Rgba8Unorm);
        renderer.set_transparent(pictures.transparent);
        Self {
            renderer,
            size: pictures.size,
            srgb: CachedPicture::default(),
            linear: CachedPicture::default(),
        }
    }

    /// The picture of the simulation's present state.
    pub(crate) fn picture(&mut self, simulation: &mut Simulation, is_linear: bool) -> Result<Pixels<'_>> {
        let time = simulation.time();
        if is_linear {
            self.linear.at(time, || self.renderer.capture_linear(simulation, self.size)).map(Pixels::Linear)
        } else {
            self.srgb.at(time, || self.renderer.capture(simulation, self.size)).map(Pixels::Srgb)
        }
    }
}

#[derive(Default)]
struct CachedPicture<T> {
    time: Option<f64>,
    rgba: Vec<T>,
}

impl<T: Send + 'static> CachedPicture<T> {
    fn at(&mut self, time: f64, capture: impl FnOnce() -> Pending<Picture<T>>) -> Result<&[T]> {
        if self.time != Some(time) {
            *self = Self { time: Some(time), rgba: capture().wait()?.rgba };
        }
        Ok(&self.rgba)
    }
}
