//! The lines and areas that DXF entities are reduced to.

use glam::DVec3;

/// A piece of an entity's geometry, in the entity's own axes.
pub(super) enum Primitive {
    Path(Vec<DVec3>),
    /// The area that a wide line covers, as the convex hulls of these sets of corners.
    Band(Vec<Vec<DVec3>>),
    /// Closed outlines.
    Fill(Vec<Vec<DVec3>>, Islands),
}

/// What is filled where outlines lie within one another.
#[derive(Clone, Copy)]
pub(super) enum Islands {
    /// Every other ring.
    Alternate,
    /// Only the space between the outermost and the next.
    Outermost,
    /// Everything.
    Ignored,
}
