//! A pool room's pipelines. Each is built for one family of finishes, since a software renderer runs
//! every branch of a shader in every pixel.

use std::collections::HashMap;

use teem_compute::gpu::Gpu;
use teem_compute::wgpu;

use super::furniture::Piece;
use super::mesh_builder::{Finish, Vertex};
use super::params::{Ball, RoomParams};
use super::{numerals, table};
use crate::draw::device::{Depth, GpuExt, HDR, IMAGE, Pipeline, STORAGE, UNIFORM, texture_2d};

const VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Uint32],
};

pub struct Shaders {
    pub layout: wgpu::BindGroupLayout,
    pub numerals: wgpu::TextureView,
    globals: wgpu::BindGroupLayout,
    module: wgpu::ShaderModule,
    /// The key is the fragment shader, the finish and whether there is a party.
    pipelines: HashMap<(&'static str, Finish, bool), wgpu::RenderPipeline>,
}

impl Shaders {
    pub fn new(gpu: &Gpu, (globals, globals_wgsl): &(wgpu::BindGroupLayout, String)) -> Self {
        let sizes = [("FLOOR", table::FLOOR), ("RAIL_WIDTH", table::RAIL_WIDTH), ("LIP", table::LIP)];
        let sizes = sizes.map(|(name, value)| format!("const {name} = {value:?};")).join("\n");
        let own =
            [include_str!("light.wgsl"), include_str!("finishes.wgsl"), include_str!("pool.wgsl")].join("\n");
        let atlas =
            texture_2d(wgpu::TextureFormat::R8Unorm, [numerals::SIDE, numerals::SIDE * numerals::COUNT]);
        Self {
            layout: gpu.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[UNIFORM, STORAGE, IMAGE]),
            numerals: gpu.image(&atlas, &numerals::atlas()),
            globals: globals.clone(),
            module: gpu.shader(
                "pool",
                &[globals_wgsl, &RoomParams::wgsl(), &Ball::wgsl(), &Finish::wgsl(), &sizes, &own],
            ),
            pipelines: HashMap::new(),
        }
    }

    pub fn pipeline(
        &mut self,
        gpu: &Gpu,
        piece: Piece,
        finish: Finish,
        is_party: bool,
    ) -> wgpu::RenderPipeline {
        let (vertex, fragment) = match piece {
            Piece::Ball => ("place_ball", "ball"),
            Piece::Cue => ("place_cue", "stick"),
            Piece::Top => ("place", "top"),
            Piece::Pendants | Piece::Rest => ("place", "furniture"),
        };
        let pipeline = Pipeline {
            groups: &[&self.globals, &self.layout],
            vertex,
            fragment: Some(fragment),
            constants: &[("FAMILY", f64::from(finish as u32)), ("IS_PARTY", is_party.into())],
            buffers: &[Some(VERTICES)],
            format: Some(HDR),
            depth: Some(Depth::Tested),
            multisampled: true,
            culls_back: true,
            ..Pipeline::default()
        };
        let cached = self.pipelines.entry((fragment, finish, is_party));
        cached.or_insert_with(|| gpu.pipeline(&self.module, &pipeline)).clone()
    }
}
