//! The doorway that a pedestrian walks on through after crossing a threshold.
//!
//! The plan may have anything there, or nothing. So whoever has left feels no wall of it, but two that run
//! straight on from the jambs. That gives every exit the flow of a real door, whichever face of it is drawn.

use teem_compute::columns::{Read, Write};
use teem_compute::lane::{Float, Lane, Mask, when};

use super::{CENTERLINE, PASSAGE};
use crate::state::{HEADING, POSITION, RADIUS, ROOM};
use crate::terrain::{Location, NEAREST_WALL, SECOND_WALL, Terrain, WIDEST_PASSAGE, Wall};
use crate::vec2::Vec2;

/// The width of a doorway whose other side is too far off to matter, in meters.
const WIDE: f32 = 1000.0;

/// Whoever is this many meters and two and a half radii from any wall is in no passage that the terrain has measured.
const NEAR: f32 = 0.5 * WIDEST_PASSAGE;

/// Notes the passage that a person is in, and if they have just left, where its middle is.
#[inline(always)]
pub(crate) fn measure<L: Lane>(
    terrain: &Terrain,
    (location, position, heading): (Location<L>, Vec2<L>, Vec2<L>),
    (leaves, has_left): (Mask<L>, Mask<L>),
    own: &impl Read<L>,
    next: &mut impl Write<L>,
) {
    let passage = when(
        (own.get(ROOM) - NEAR).lt(own.get(RADIUS) * 2.5),
        Float::splat(WIDE),
        #[inline(always)]
        || terrain.passage(location).min(WIDE),
    );
    let passage = has_left.select(own.get(PASSAGE), passage);
    let centerline = when(
        leaves,
        own.get(CENTERLINE),
        #[inline(always)]
        || {
            // One of the two nearest walls may be the end of a blind doorway.
            let (first, second) = (
                terrain.wall(location, NEAREST_WALL).away(position),
                terrain.wall(location, SECOND_WALL).away(position),
            );
            let (normal, distance) = heading.cross(first.0).abs().gt(0.7).select(first, second);
            let inward = heading.cross(normal);
            heading.cross(position)
                + inward.abs().gt(0.7).keep(inward.sign() * passage * 0.5 - inward * distance)
        },
    );
    next.set(PASSAGE, passage);
    next.set(CENTERLINE, centerline);
}

/// The nearer side of a leaving person's doorway, measured from them.
#[inline(always)]
pub(super) fn side<L: Lane>(own: &impl Read<L>) -> Wall<L> {
    let heading = Vec2::read(own, HEADING);
    let off_center = heading.cross(Vec2::read(own, POSITION)) - own.get(CENTERLINE);
    let distance = (own.get(PASSAGE) * 0.5 - off_center.abs()).max(0.01);
    Wall {
        start: heading.left() * (off_center.sign() * distance) - heading,
        along: heading * Float::splat(2.0),
    }
}
