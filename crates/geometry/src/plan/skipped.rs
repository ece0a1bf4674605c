//! What CAD work leaves behind: outlines that enclose nothing, and lines that lead nowhere.

use geo::{Area, ConvexHull, Coord, Euclidean, Length, LineString, Polygon};
use teem_core::{Error, Result};

use super::areas;
use super::linework::{self, Joined};
use super::message::format_point;

/// An outline that spans fewer m² is skipped.
const MIN_AREA: f64 = 1e-4;

/// An open line that goes round more m² is a room or an area whose outline has a gap.
pub(super) const MIN_ROOM_AREA: f64 = 0.5;

/// The length of the shortest line that counts as an exit, in meters.
const MIN_EXIT_LENGTH: f64 = 0.1;

/// The positions of the stray shapes that were skipped, for one warning about them all.
#[derive(Default)]
pub(super) struct SkippedShapes(Vec<Coord>);

impl SkippedShapes {
    pub fn add(&mut self, place: Coord) {
        self.0.push(place);
    }

    /// Whether a ring spans an area. If not, it is noted.
    pub fn spans(&mut self, ring: &LineString) -> bool {
        let spans = ring.convex_hull().unsigned_area() >= MIN_AREA;
        self.0.extend(ring.0.first().filter(|_| !spans));
        spans
    }

    /// Whether a line is long enough for a door. If not, it is noted.
    pub fn is_door(&mut self, line: &LineString) -> bool {
        let is_door = Euclidean.length(line) >= MIN_EXIT_LENGTH;
        self.0.extend(line.0.first().filter(|_| !is_door));
        is_door
    }

    /// A polygon without its slivers, unless it is one.
    pub fn cleaned(&mut self, polygon: &Polygon) -> Option<Polygon> {
        self.spans(polygon.exterior()).then(|| {
            let holes = polygon.interiors().iter().filter(|hole| self.spans(hole));
            Polygon::new(polygon.exterior().clone(), holes.cloned().collect())
        })
    }

    /// The closed outlines that some paths make.
    pub fn rings(&mut self, paths: Vec<LineString>, gap: f64) -> Result<Vec<LineString>> {
        let [loops, spurs, repeats] = linework::loops_spurs_and_repeats(paths, gap);
        let (Joined { mut rings, mut open }, spurs) =
            (linework::join(loops, gap), linework::join(spurs, gap));
        rings.retain(|ring| self.spans(ring));
        open.extend(spurs.open);
        self.0.extend(spurs.rings.iter().chain(&repeats).map(|path| path[0]));
        let round = |path: &LineString| areas::filled(path).unsigned_area();
        let lies_on_ring = |path: &LineString| linework::lies_along(path, &rings, gap);
        if let Some(open) = open.iter().find(|path| round(path) > MIN_ROOM_AREA && !lies_on_ring(path)) {
            let cause = format!(
                "an outline is open between {} and {}",
                format_point(open[0]),
                format_point(open[open.0.len() - 1])
            );
            return Err(Error::input(cause, "close it, or raise `layers.gap`"));
        }
        self.0.extend(open.iter().map(|path| path[0]));
        Ok(rings)
    }

    pub fn warning(&self) -> Option<String> {
        let places: Vec<String> = self.0.iter().take(5).map(|place| format_point(*place)).collect();
        let (count, more) = (self.0.len(), if self.0.len() > places.len() { " and elsewhere" } else { "" });
        (count > 0).then(|| {
            format!(
                "stray or repeated lines and outlines are passed over: {count}, at {}{more}",
                places.join(", ")
            )
        })
    }
}
