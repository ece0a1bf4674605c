//! How a cloth looks at one moment: what fills the system's view.

use teem_compute::MapKernel;
use teem_compute::columns::{Anywhere, Read, Write};
use teem_compute::lane::{Float, Lane, Vec3, Word, fold_range};
use teem_core::params::up;
use teem_core::view;
use teem_geometry::Fabric;

use crate::sheet::Skin;
use crate::state::{FACE, FAN, ID, IS_GONE, OTHERS, POSITION, Pattern, VELOCITY};

/// The inputs are the vertices, their motion as the last step began, the bodies, the corners and the triangles.
pub(crate) struct Look {
    /// m: the cloth's `position`, from the scene's origin.
    pub center: glam::Vec3,
    /// m
    pub radius: f32,
    /// Linear.
    pub color: [f32; 3],
    /// s
    pub time: f32,
    /// The share of a step by which the view lies before the state.
    pub rewind: f32,
}

impl MapKernel for Look {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Anywhere<L>], output: &mut impl Write<L>) {
        let (now, before, [first, end], back) =
            (&inputs[0], &inputs[1], inputs[2].get(FAN), Float::param(self.rewind));
        let position = now.get(POSITION);
        let (facing, [torn, _, whole]) = fold_range(
            first,
            end,
            (Vec3::zero(), [Word::splat(0), Word::splat(1), Word::splat(0)]),
            #[inline(always)]
            |(facing, [torn, bit, whole]), index| {
                let corner = inputs[3].at(index);
                let (is_gone, [next, last]) =
                    (inputs[4].at(corner.get(FACE)).get(IS_GONE), corner.get(OTHERS));
                let area =
                    (now.at(next).get(POSITION) - position).cross(now.at(last).get(POSITION) - position);
                (
                    is_gone.is(0).select(facing + area, facing),
                    [torn | (bit * is_gone), bit << 1, whole + 1 - is_gone],
                )
            },
        );
        output.set(view::POSITION, position.lerp(before.get(POSITION), back) + Vec3::param(self.center));
        output.set(view::VELOCITY, now.get(VELOCITY).lerp(before.get(VELOCITY), back));
        output.set(view::RADIUS, whole.is(0).select(Float::splat(view::EMPTY), Float::param(self.radius)));
        output.set(view::COLOR, Vec3::param(self.color));
        output.set(view::OPACITY, Float::splat(1.0));
        output.set(view::AGE, Float::param(self.time));
        output.set(view::ID, (inputs[2].get(ID), Word::splat(0)));
        output.set(view::NORMAL, facing.direction_or(Vec3::splat(up())).0);
        output.set(view::TORN, torn);
    }
}

/// What the renderer needs beside the view.
pub(crate) fn fabric(pattern: &Pattern, skin: Skin) -> Fabric {
    // Each triangle's witness is the vertex that lists it soonest.
    let mut witnesses = vec![(u32::MAX, 0); pattern.sheet.triangles.len()];
    for (id, slot) in pattern.vertices() {
        for (rank, corner) in (0..).zip(&pattern.fans[id as usize]) {
            let witness = &mut witnesses[corner.face as usize];
            *witness = (*witness).min((rank, slot as u32));
        }
    }
    Fabric {
        topology: skin.topology,
        materials: skin.materials,
        slots: skin.ids.iter().map(|id| pattern.slot(*id)).collect(),
        witnesses: witnesses
            .iter()
            .map(|(rank, slot)| [*slot, 1u32.checked_shl(*rank).unwrap_or(0)])
            .collect(),
    }
}
