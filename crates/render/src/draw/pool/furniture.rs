//! The triangles of a table and its room, on the GPU.

use std::ops::Range;

use glam::{Vec3, Vec4};
use teem_billiards::tabletop::{Room, TableShape};
use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, BufferUsages};

use super::mesh_builder::{Finish, MeshBuilder};
use super::{casino, library, room, table};
use crate::draw::device::GpuExt;

#[derive(Clone, Copy)]
pub enum Piece {
    /// A ball of radius one.
    Ball,
    Cue,
    /// The bed and the rails, which have holes.
    Top,
    Pendants,
    Rest,
}

pub struct Furniture {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// What is usually nearest comes first, so that little is shaded in vain.
    pub parts: Vec<(Piece, Finish, Range<u32>)>,
    pub glows: Vec<[Vec3; 2]>,
    pub footprints: Vec<Vec4>,
}

impl Furniture {
    pub fn new(gpu: &Gpu, cut: &TableShape, room: Room) -> Self {
        let (mut builder, mut indices, mut parts) = (MeshBuilder::default(), Vec::new(), Vec::new());
        for piece in [Piece::Ball, Piece::Cue, Piece::Top, Piece::Pendants, Piece::Rest] {
            build(&mut builder, piece, cut, room);
            for (finish, own) in std::mem::take(&mut builder.indices) {
                parts.push((piece, finish, indices.len() as u32..(indices.len() + own.len()) as u32));
                indices.extend(own);
            }
        }
        Self {
            vertices: gpu.buffer(BufferUsages::VERTEX, &builder.vertices),
            indices: gpu.buffer(BufferUsages::INDEX, &indices),
            parts,
            glows: builder.glows,
            footprints: builder.footprints,
        }
    }
}

fn build(builder: &mut MeshBuilder, piece: Piece, cut: &TableShape, room: Room) {
    match (piece, room) {
        (Piece::Ball, _) => _ = builder.sphere([0.0; 3], 1.0, 48),
        (Piece::Cue, _) => table::cue(builder),
        (Piece::Top, _) => table::top(builder, cut),
        (Piece::Pendants, Room::Quiet) => room::pendants(builder, cut.size.y / 2.0, 0x0f4a2c),
        (Piece::Pendants, Room::Casino) => room::pendants(builder, cut.size.y / 2.0, 0x8c1018),
        (Piece::Pendants, Room::None) => {}
        (Piece::Rest, _) => {
            table::body(builder, cut);
            match room {
                Room::Quiet => library::furnish(builder),
                Room::Casino => casino::furnish(builder),
                Room::None => {}
            }
        }
    }
}
