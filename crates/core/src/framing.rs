//! What passes between a system and the automatic camera.

use glam::Vec3;

use crate::{Assets, Origin};

/// What a system is told of its scene when it is asked for its bounds.
#[derive(Clone, Copy)]
pub struct FramingContext<'a> {
    /// What the bounds are measured from.
    pub origin: Origin,
    /// The scene's files. One that cannot be read is left out of the bounds.
    pub assets: &'a dyn Assets,
    /// The sum of the uniform forces, in m/s².
    pub gravity: Vec3,
    /// Whether there is any collider for elements to land on.
    pub has_colliders: bool,
}

/// Where the camera stands, from lowest to highest. A scene takes the highest that any of its systems asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vantage {
    /// In front, a little to the right and above.
    Front,
    /// High enough to see over walls.
    Overlook,
    /// Straight above, for what lies in a plane.
    Above,
}
