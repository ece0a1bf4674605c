//! A floor as it is assembled from a drawing: its walkable area, exits and start areas.

use geo::{MultiLineString, MultiPolygon};

use super::{areas, linework};

/// How far an exit that is drawn as a point reaches from it, and the floor beyond one that is a line, in meters.
pub(super) const EXIT_REACH: f64 = 0.25;

/// One floor, in meters.
#[derive(Clone, Debug)]
pub struct FloorPlan {
    /// The walkable area, which is valid and not empty. Outlines run counterclockwise, and holes clockwise.
    pub walkable: MultiPolygon,
    /// The exits that the file shows.
    pub exits: Vec<Region>,
    /// The start areas that it shows.
    pub starts: Vec<Region>,
    /// What was amiss but did not stop it, each naming its file.
    pub warnings: Vec<String>,
}

/// A named part of a floor.
#[derive(Clone, Debug)]
pub struct Region {
    /// The name in the file, or a generated one such as `exit-1`.
    pub name: String,
    /// The region's area, which is as valid as a floor's but may be empty.
    pub area: MultiPolygon,
    /// The lines across doors, for an exit that is drawn that way.
    pub lines: MultiLineString,
}

impl Region {
    /// Its area, with a band along each of its lines.
    pub fn extent(&self) -> MultiPolygon {
        let bands = self.lines.iter().map(|line| linework::band(line, EXIT_REACH));
        areas::union(&Vec::from_iter(bands.chain([self.area.clone()])))
    }
}
