//! Tearing and cutting. A triangle goes as a whole, and the stencils that needed it go slack.

use teem_compute::MapKernel;
use teem_compute::columns::{RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word, when_set};

use crate::state::{CORNERS, IS_TORN, POSITION, SIDES};

/// Marks the triangles that tear or are cut. The input is the vertices.
pub(crate) struct Tear {
    /// The strain of a side beyond which its triangle tears.
    pub limit: Option<f32>,
    /// The corners of a cutting triangle, in meters. A triangle with a side that crosses it is cut away.
    pub blade: Option<[glam::Vec3; 3]>,
}

impl MapKernel for Tear {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], triangle: &mut impl Write<L>) {
        let [vertices] = inputs else { unreachable!() };
        let ([a, b, c], sides) = (triangle.get(CORNERS), triangle.get(SIDES));
        let (a, b, c) =
            (vertices.at(a).get(POSITION), vertices.at(b).get(POSITION), vertices.at(c).get(POSITION));
        let (mut tears, longest) = (Mask::splat(false), Float::param(1.0 + self.limit.unwrap_or(1e9)));
        for (from, to, side) in [(a, b, sides.x), (b, c, sides.y), (c, a, sides.z)] {
            let is_cut = when_set(
                self.blade.is_some(),
                Mask::splat(false),
                #[inline(always)]
                || crosses(from, to, self.blade.unwrap_or_default()),
            );
            tears = tears | is_cut | (to - from).length().gt(side * longest);
        }
        triangle.set(IS_TORN, triangle.get(IS_TORN) | tears.to_word());
    }
}

/// Whether a segment passes through a triangle: its ends lie on different sides, and it passes all edges the same way.
#[inline(always)]
fn crosses<L: Lane>(from: Vec3<L>, to: Vec3<L>, [a, b, c]: [glam::Vec3; 3]) -> Mask<L> {
    let (normal, along) = (Vec3::param((b - a).cross(c - a)), to - from);
    let (a, b, c) = (Vec3::param(a) - from, Vec3::param(b) - from, Vec3::param(c) - from);
    let (height, climb) = (a.dot(normal), along.dot(normal));
    let turns =
        Vec3::new(along.dot(a.cross(b)), along.dot(b.cross(c)), along.dot(c.cross(a))) * -climb.sign();
    climb.abs().gt(0.0) & (height * (climb - height)).ge(0.0) & turns.max_element().le(0.0)
}
