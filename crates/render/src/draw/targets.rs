//! The textures that a view of the scene is drawn into.

use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, TextureView};

use super::device::{DEPTH, HDR, Make, SAMPLES, canvas, cleared_depth};

pub struct Targets {
    pub size: [u32; 2],
    samples: TextureView,
    /// Multisampled.
    pub depth: TextureView,
    /// The mean of the samples.
    pub light: TextureView,
}

impl Targets {
    /// Those in `kept`, made anew unless they have this size.
    pub fn sized<'a>(kept: &'a mut Option<Self>, gpu: &Gpu, size: [u32; 2]) -> &'a Self {
        kept.take_if(|targets| targets.size != size);
        kept.get_or_insert_with(|| {
            let multisampled = |format| {
                gpu.texture(&wgpu::TextureDescriptor { sample_count: SAMPLES, ..canvas(format, size) })
            };
            Self {
                size,
                samples: multisampled(HDR),
                depth: multisampled(DEPTH),
                light: gpu.texture(&canvas(HDR, size)),
            }
        })
    }

    /// Begins the multisampled pass, with nothing drawn yet.
    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let color = wgpu::RenderPassColorAttachment {
            view: &self.samples,
            depth_slice: None,
            resolve_target: Some(&self.light),
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
                store: wgpu::StoreOp::Discard,
            },
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(cleared_depth(&self.depth)),
            ..Default::default()
        })
    }
}
