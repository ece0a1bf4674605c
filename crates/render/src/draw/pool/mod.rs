//! Draws pool tables, with their balls, cues and rooms.
//!
//! A table has its own lamps and its own shader. A shadow map cannot give the soft shadows of small balls
//! under wide lamps, but spheres are simple enough to shade, and to mirror, exactly in each pixel.

mod casino;
mod furniture;
mod library;
mod mesh_builder;
mod numerals;
mod params;
mod room;
mod shaders;
mod table;

use std::sync::Arc;

use teem_billiards::tabletop::{Room, TableShape, Tabletop};
use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, BindingResource, BufferUsages};
use teem_core::Result;
use teem_core::view::Drawing;

use super::device::GpuExt;
use super::frame_cache::FrameCache;
use super::globals::Globals;
use super::stage::Stage;
use super::viewpoint::Viewpoint;
use furniture::{Furniture, Piece};
use params::{Ball, RoomParams};
use shaders::Shaders;

pub struct Pool {
    gpu: Gpu,
    globals: (wgpu::BindGroupLayout, String),
    /// These are made when the first table is met.
    shaders: Option<Shaders>,
    furniture: FrameCache<(Arc<TableShape>, Room), Arc<Furniture>>,
    tables: Vec<Prepared>,
}

struct Prepared {
    table: Arc<Tabletop>,
    furniture: Arc<Furniture>,
    /// There is one pipeline for each part of the furniture.
    pipelines: Vec<wgpu::RenderPipeline>,
    group: wgpu::BindGroup,
    /// The cloth's height above the simulation's origin, in meters.
    height: f32,
}

impl Pool {
    pub fn new(gpu: &Gpu, globals: &Globals) -> Self {
        let globals = (globals.layout.clone(), globals.wgsl.clone());
        Self {
            gpu: gpu.clone(),
            globals,
            shaders: None,
            furniture: FrameCache::default(),
            tables: Vec::new(),
        }
    }

    /// Readies the stage's tables for [`draw`](Self::draw).
    pub fn prepare(&mut self, stage: &Stage) -> Result<()> {
        self.tables.clear();
        for (_, view) in stage.views {
            let Drawing::Custom(custom) = &view.drawing else { continue };
            if let Ok(table) = custom.clone().downcast::<Tabletop>() {
                let prepared = self.prepare_one(&table, stage)?;
                self.tables.push(prepared);
            }
        }
        self.furniture.end_frame();
        Ok(())
    }

    fn prepare_one(&mut self, table: &Arc<Tabletop>, stage: &Stage) -> Result<Prepared> {
        let gpu = &self.gpu;
        let shaders = self.shaders.get_or_insert_with(|| Shaders::new(gpu, &self.globals));
        let room = if stage.transparent { Room::None } else { table.decor.room };
        let furniture = self
            .furniture
            .get((table.cut.clone(), room), |(cut, room)| Ok(Furniture::new(gpu, cut, *room).into()))?;
        let params = RoomParams::new(
            table,
            stage.origin.local([0.0; 3]),
            stage.time,
            &furniture.glows,
            &furniture.footprints,
        );
        // A buffer cannot be empty.
        let balls = table.balls.iter().map(|pose| Ball::new(pose, params.half)).chain([Ball::default()]);
        let (uniform, balls) =
            (gpu.uniform(params), gpu.buffer(BufferUsages::STORAGE, &balls.collect::<Vec<_>>()));
        let resources = [
            uniform.as_entire_binding(),
            balls.as_entire_binding(),
            BindingResource::TextureView(&shaders.numerals),
        ];
        let group = gpu.group(&shaders.layout, &resources);
        let parts = furniture.parts.iter();
        let pipelines = parts
            .map(|(piece, finish, _)| shaders.pipeline(gpu, *piece, *finish, table.decor.party))
            .collect();
        Ok(Prepared { table: table.clone(), furniture, pipelines, group, height: params.center.z })
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, eye: &Viewpoint) {
        for Prepared { table, furniture, pipelines, group, height } in &self.tables {
            // From above, the lamps would hide the game.
            let shows_pendants = !table.decor.party && eye.position.z - height < room::LAMP_HEIGHT + 0.1;
            pass.set_bind_group(1, group, &[]);
            pass.set_vertex_buffer(0, furniture.vertices.slice(..));
            pass.set_index_buffer(furniture.indices.slice(..), wgpu::IndexFormat::Uint32);
            for ((piece, _, indices), pipeline) in furniture.parts.iter().zip(pipelines) {
                let count = match piece {
                    Piece::Ball => table.balls.len() as u32,
                    Piece::Cue => table.cue.is_some().into(),
                    Piece::Pendants => shows_pendants.into(),
                    Piece::Top | Piece::Rest => 1,
                };
                pass.set_pipeline(pipeline);
                pass.draw_indexed(indices.clone(), 0, 0..count);
            }
        }
    }
}
