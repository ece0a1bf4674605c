//! Draws pool tables, with their balls, cues and rooms.
//!
//! A table has its own lamps and its own shader. A shadow map cannot give the soft shadows of small balls
//! under wide lamps, but spheres are simple enough to shade, and to mirror, exactly in each pixel.

mod casino;
mod hall;
mod joinery;
mod library;
mod numerals;
mod room;
mod table;

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, BindingResource, BufferUsages};
use teem_core::Result;
use teem_core::tabletop::{Cut, Room, Tabletop};
use teem_core::view::Drawing;

use super::Stage;
use super::device::{Depth, HDR, IMAGE, Make, Pipeline, STORAGE, UNIFORM, canvas};
use super::eye::Eye;
use super::globals::Globals;
use super::kept::Kept;
use hall::{Ball, Hall};
use joinery::{Finish, Joinery, Vertex};

const VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Uint32],
};

pub struct Pool {
    gpu: Gpu,
    globals: (wgpu::BindGroupLayout, String),
    /// Made when the first table is met.
    shaders: Option<Shaders>,
    furniture: Kept<(Arc<Cut>, Room), Arc<Furniture>>,
    tables: Vec<Prepared>,
}

struct Shaders {
    layout: wgpu::BindGroupLayout,
    numerals: wgpu::TextureView,
    balls: wgpu::RenderPipeline,
    cue: wgpu::RenderPipeline,
    pierced: wgpu::RenderPipeline,
    whole: wgpu::RenderPipeline,
}

/// The triangles of a table and its room, and the indices of each part.
struct Furniture {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    ball: Range<u32>,
    cue: Range<u32>,
    top: Range<u32>,
    pendants: Range<u32>,
    rest: Range<u32>,
    glows: Vec<[Vec3; 2]>,
    footprints: Vec<Vec4>,
}

struct Prepared {
    furniture: Arc<Furniture>,
    hall: Hall,
    group: wgpu::BindGroup,
}

impl Pool {
    pub fn new(gpu: &Gpu, globals: &Globals) -> Self {
        let globals = (globals.layout.clone(), globals.wgsl.clone());
        Self { gpu: gpu.clone(), globals, shaders: None, furniture: Kept::default(), tables: Vec::new() }
    }

    /// Readies the stage's tables for [`draw`](Self::draw).
    pub fn prepare(&mut self, stage: &Stage) -> Result<()> {
        self.tables.clear();
        for (_, view) in stage.views {
            if let Drawing::Table(table) = &view.drawing {
                let prepared = self.prepare_one(table, stage)?;
                self.tables.push(prepared);
            }
        }
        self.furniture.end_frame();
        Ok(())
    }

    fn prepare_one(&mut self, table: &Tabletop, stage: &Stage) -> Result<Prepared> {
        let gpu = &self.gpu;
        let shaders = self.shaders.get_or_insert_with(|| Shaders::new(gpu, &self.globals));
        let room = if stage.transparent { Room::None } else { table.decor.room };
        let furniture = self
            .furniture
            .get((table.cut.clone(), room), |(cut, room)| Ok(Furniture::new(gpu, cut, *room).into()))?;
        let hall = Hall::new(
            table,
            stage.origin.local([0.0; 3]),
            stage.time,
            &furniture.glows,
            &furniture.footprints,
        );
        // A buffer cannot be empty.
        let balls = table.balls.iter().map(|pose| Ball::new(pose, hall.half)).chain([Ball::default()]);
        let (uniform, balls) =
            (gpu.uniform(hall), gpu.buffer(BufferUsages::STORAGE, &balls.collect::<Vec<_>>()));
        let resources = [
            uniform.as_entire_binding(),
            balls.as_entire_binding(),
            BindingResource::TextureView(&shaders.numerals),
        ];
        Ok(Prepared { group: gpu.group(&shaders.layout, &resources), furniture, hall })
    }

    /// Nearest first, so that little is shaded in vain.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, eye: &Eye) {
        let Some(shaders) = &self.shaders else { return };
        for Prepared { furniture, hall, group } in &self.tables {
            // From above, the lamps would hide the game.
            let shows_pendants =
                hall.is_party == 0 && eye.position.z - hall.center.z < room::LAMP_HEIGHT + 0.1;
            pass.set_bind_group(1, group, &[]);
            pass.set_vertex_buffer(0, furniture.vertices.slice(..));
            pass.set_index_buffer(furniture.indices.slice(..), wgpu::IndexFormat::Uint32);
            for (pipeline, part, count) in [
                (&shaders.balls, &furniture.ball, hall.ball_count),
                (&shaders.cue, &furniture.cue, hall.has_cue),
                (&shaders.pierced, &furniture.top, 1),
                (&shaders.whole, &furniture.pendants, shows_pendants.into()),
                (&shaders.whole, &furniture.rest, 1),
            ] {
                pass.set_pipeline(pipeline);
                pass.draw_indexed(part.clone(), 0, 0..count);
            }
        }
    }
}

impl Shaders {
    fn new(gpu: &Gpu, (globals, globals_wgsl): &(wgpu::BindGroupLayout, String)) -> Self {
        let sizes = [
            ("FLOOR", table::FLOOR),
            ("RAIL_WIDTH", table::RAIL_WIDTH),
            ("LIP", table::LIP),
            ("REACH", room::REACH),
        ];
        let sizes = sizes.map(|(name, value)| format!("const {name} = {value:?};")).join("\n");
        let own =
            [include_str!("light.wgsl"), include_str!("finishes.wgsl"), include_str!("pool.wgsl")].join("\n");
        let module =
            gpu.shader("pool", &[globals_wgsl, &Hall::wgsl(), &Ball::wgsl(), &Finish::wgsl(), &sizes, &own]);
        let layout = gpu.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[UNIFORM, STORAGE, IMAGE]);
        let pipeline = |vertex, fragment| {
            let pipeline = Pipeline {
                groups: &[globals, &layout],
                vertex,
                fragment: Some(fragment),
                buffers: &[Some(VERTICES)],
                format: Some(HDR),
                depth: Some(Depth::Tested),
                multisampled: true,
                culls_back: true,
                ..Pipeline::default()
            };
            gpu.pipeline(&module, &pipeline)
        };
        let atlas = canvas(wgpu::TextureFormat::R8Unorm, [numerals::SIDE, numerals::SIDE * numerals::COUNT]);
        Self {
            numerals: gpu.image(&atlas, &numerals::atlas()),
            balls: pipeline("place_ball", "ball"),
            cue: pipeline("place_cue", "stick"),
            pierced: pipeline("place", "top"),
            whole: pipeline("place", "furniture"),
            layout,
        }
    }
}

impl Furniture {
    fn new(gpu: &Gpu, cut: &Cut, room: Room) -> Self {
        let mut kit = Joinery::default();
        let mut part = |build: &dyn Fn(&mut Joinery)| {
            let first = kit.indices.len() as u32;
            build(&mut kit);
            first..kit.indices.len() as u32
        };
        let (ball, cue) = (part(&|kit| _ = kit.sphere([0.0; 3], 1.0, 48)), part(&table::cue));
        let top = part(&|kit| table::top(kit, cut));
        let pendants = part(&|kit| match room {
            Room::Quiet => room::pendants(kit, cut.size.y / 2.0, 0x0f4a2c),
            Room::Casino => room::pendants(kit, cut.size.y / 2.0, 0x8c1018),
            Room::None => {}
        });
        let rest = part(&|kit| {
            table::body(kit, cut);
            match room {
                Room::Quiet => library::furnish(kit),
                Room::Casino => casino::furnish(kit),
                Room::None => {}
            }
        });
        let (vertices, indices) =
            (gpu.buffer(BufferUsages::VERTEX, &kit.vertices), gpu.buffer(BufferUsages::INDEX, &kit.indices));
        Self {
            vertices,
            indices,
            ball,
            cue,
            top,
            pendants,
            rest,
            glows: kit.glows,
            footprints: kit.footprints,
        }
    }
}
