//! Plane geometry for building the terrain, in meters from the simulation's origin.

use geo::indexed::IntervalTreeMultiPolygon;
use geo::{Contains, Coord, LineString, MultiPolygon, Translate};
use glam::DVec2;

/// A path has a corner where it turns by more than the angle with this cosine: 15°.
const STRAIGHT: f64 = 0.966;

#[derive(Clone, Copy)]
pub(crate) struct Segment(pub DVec2, pub DVec2);

impl Segment {
    /// The way from its nearest point to `point`.
    pub fn offset_to(self, point: DVec2) -> DVec2 {
        let (along, from_start) = (self.1 - self.0, point - self.0);
        from_start - along * (from_start.dot(along) / along.length_squared().max(1e-18)).clamp(0.0, 1.0)
    }

    pub fn distance_to(self, point: DVec2) -> f64 {
        self.offset_to(point).length()
    }
}

/// Lines, as their pieces and their corners.
#[derive(Default)]
pub(crate) struct Linework {
    pub segments: Vec<Segment>,
    /// With the ends of open lines.
    pub corners: Vec<DVec2>,
}

impl Linework {
    /// Adds a path whose coordinates are measured from `-origin`.
    pub fn add(&mut self, path: &LineString, origin: DVec2) {
        let mut points: Vec<DVec2> =
            path.coords().map(|point| DVec2::new(point.x, point.y) - origin).collect();
        points.dedup();
        let segments: Vec<_> = points.windows(2).map(|pair| Segment(pair[0], pair[1])).collect();
        let direction = |segment: &Segment| (segment.1 - segment.0).normalize_or_zero();
        let mut before = segments.last().filter(|_| path.is_closed()).map_or(DVec2::ZERO, direction);
        for segment in &segments {
            self.corners.extend((before.dot(direction(segment)) < STRAIGHT).then_some(segment.0));
            before = direction(segment);
        }
        self.corners.extend(points.last().filter(|_| !path.is_closed()));
        self.segments.extend(segments);
    }
}

/// An area that tells quickly whether it holds a point.
pub(crate) struct Region(IntervalTreeMultiPolygon<f64>);

impl Region {
    pub fn new(area: &MultiPolygon, origin: DVec2) -> Self {
        Self(IntervalTreeMultiPolygon::new(&area.translate(-origin.x, -origin.y)))
    }

    pub fn holds(&self, point: DVec2) -> bool {
        self.0.contains(&Coord { x: point.x, y: point.y })
    }
}

pub(crate) fn path(points: impl IntoIterator<Item = DVec2>) -> LineString {
    points.into_iter().map(|point| Coord { x: point.x, y: point.y }).collect()
}
