//! Fills the cloth's view: each vertex's interpolated position, its normal, and which of its triangles are torn.

use teem_compute::MapKernel;
use teem_compute::columns::{RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Vec3, Word, fold_range};
use teem_core::params::up;
use teem_core::view;
use teem_geometry::ClothSurface;

use crate::sheet::RenderMesh;
use crate::state::{ClothMesh, FACE, FAN, IS_TORN, OTHERS, POSITION, VELOCITY};

/// Copies each vertex's position and velocity.
pub(crate) struct CopyMotion;

impl MapKernel for CopyMotion {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], copy: &mut impl Write<L>) {
        let [vertex] = inputs else { unreachable!() };
        copy.set(POSITION, vertex.get(POSITION));
        copy.set(VELOCITY, vertex.get(VELOCITY));
    }
}

/// Writes each vertex's row of the view.
///
/// The inputs are the vertices, their motion as the last step began, their constants, the corners and the triangles.
pub(crate) struct ClothViewKernel {
    /// The cloth's `position` from the scene's origin, in meters.
    pub center: glam::Vec3,
    /// The radius of a vertex, in meters.
    pub radius: f32,
    /// The cloth's color, in linear light.
    pub color: [f32; 3],
    /// The time that the view shows, in seconds.
    pub time: f32,
    /// The share of a step by which the view lies before the state.
    pub rewind: f32,
}

impl MapKernel for ClothViewKernel {
    #[inline(always)]
    fn run<L: Lane>(&self, id: Word<L>, inputs: &[impl RandomAccess<L>], output: &mut impl Write<L>) {
        let [now, before, constants, corners, triangles] = inputs else { unreachable!() };
        let ([first, end], back) = (constants.get(FAN), Float::param(self.rewind));
        let position = now.get(POSITION);
        let (facing, [torn, _, whole]) = fold_range(
            first,
            end,
            (Vec3::zero(), [Word::splat(0), Word::splat(1), Word::splat(0)]),
            #[inline(always)]
            |(facing, [torn, bit, whole]), index| {
                let corner = corners.at(index);
                let (is_torn, [next, last]) =
                    (triangles.at(corner.get(FACE)).get(IS_TORN), corner.get(OTHERS));
                let area =
                    (now.at(next).get(POSITION) - position).cross(now.at(last).get(POSITION) - position);
                (
                    is_torn.is(0).select(facing + area, facing),
                    [torn | (bit * is_torn), bit << 1, whole + 1 - is_torn],
                )
            },
        );
        output.set(view::POSITION, position.lerp(before.get(POSITION), back) + Vec3::param(self.center));
        output.set(view::VELOCITY, now.get(VELOCITY).lerp(before.get(VELOCITY), back));
        output.set(view::RADIUS, whole.is(0).select(Float::splat(view::EMPTY), Float::param(self.radius)));
        output.set(view::COLOR, Vec3::param(self.color));
        output.set(view::OPACITY, Float::splat(1.0));
        output.set(view::AGE, Float::param(self.time));
        output.set(view::ID, (id, Word::splat(0)));
        output.set(view::NORMAL, facing.direction_or(Vec3::splat(up())).0);
        output.set(view::TORN, torn);
    }
}

/// What the renderer needs beside the view.
pub(crate) fn fabric(mesh: &ClothMesh, render_mesh: RenderMesh) -> ClothSurface {
    // The renderer learns that a triangle is torn from a bit in the `TORN` column of one vertex, its witness. That is
    // the vertex that lists it soonest.
    let mut witnesses = vec![(u32::MAX, 0); mesh.sheet.triangles.len()];
    for (id, fan) in (0..).zip(&mesh.fans) {
        for (rank, corner) in (0..).zip(fan) {
            let witness = &mut witnesses[corner.face as usize];
            *witness = (*witness).min((rank, id));
        }
    }
    ClothSurface {
        topology: render_mesh.topology,
        materials: render_mesh.materials,
        slots: render_mesh.ids,
        rest: mesh.sheet.points.iter().map(|point| point.as_vec3()).collect(),
        witnesses: witnesses
            .iter()
            .map(|(rank, slot)| [*slot, 1u32.checked_shl(*rank).unwrap_or(0)])
            .collect(),
    }
}
