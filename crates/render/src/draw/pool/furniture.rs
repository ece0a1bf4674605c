//! The triangles of a table and its room, on the GPU.

use std::ops::Range;

use glam::{Vec3, Vec4};
use teem_compute::gpu::Gpu;
use teem_compute::wgpu::{self, BufferUsages};
use teem_core::tabletop::{Cut, Room};

use super::joinery::{Finish, Joinery};
use super::{casino, library, room, table};
use crate::draw::device::Make;

#[derive(Clone, Copy)]
pub enum Piece {
    /// Of radius one.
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
    pub fn new(gpu: &Gpu, cut: &Cut, room: Room) -> Self {
        let (mut kit, mut indices, mut parts) = (Joinery::default(), Vec::new(), Vec::new());
        for piece in [Piece::Ball, Piece::Cue, Piece::Top, Piece::Pendants, Piece::Rest] {
            build(&mut kit, piece, cut, room);
            for (finish, own) in std::mem::take(&mut kit.indices) {
                parts.push((piece, finish, indices.len() as u32..(indices.len() + own.len()) as u32));
                indices.extend(own);
            }
        }
        Self {
            vertices: gpu.buffer(BufferUsages::VERTEX, &kit.vertices),
            indices: gpu.buffer(BufferUsages::INDEX, &indices),
            parts,
            glows: kit.glows,
            footprints: kit.footprints,
        }
    }
}

fn build(kit: &mut Joinery, piece: Piece, cut: &Cut, room: Room) {
    match (piece, room) {
        (Piece::Ball, _) => _ = kit.sphere([0.0; 3], 1.0, 48),
        (Piece::Cue, _) => table::cue(kit),
        (Piece::Top, _) => table::top(kit, cut),
        (Piece::Pendants, Room::Quiet) => room::pendants(kit, cut.size.y / 2.0, 0x0f4a2c),
        (Piece::Pendants, Room::Casino) => room::pendants(kit, cut.size.y / 2.0, 0x8c1018),
        (Piece::Pendants, Room::None) => {}
        (Piece::Rest, _) => {
            table::body(kit, cut);
            match room {
                Room::Quiet => library::furnish(kit),
                Room::Casino => casino::furnish(kit),
                Room::None => {}
            }
        }
    }
}
