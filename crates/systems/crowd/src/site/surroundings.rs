//! The floor and the walls around an exit, as seen from a line: where there is floor to each side of it.

use glam::DVec2;

use crate::geometry::Segment;

/// A line within this many meters of a wall lies on it.
pub(super) const ON_WALL: f64 = 0.02;

/// How far to each side of a line the floor is looked at, in meters.
pub(super) const VIEW: f64 = 3.0;

/// The two sides of a line: its left, and its right.
pub(super) const SIDES: [f64; 2] = [1.0, -1.0];

pub(super) struct Surroundings<'a> {
    pub walls: Vec<Segment>,
    /// Whether a point is on the floor and in no solid.
    pub is_free: &'a dyn Fn(DVec2) -> bool,
}

/// A part of a line along which the same walls lie beside it.
pub(super) struct Slice {
    /// The distances from the line's start to the slice's two ends, in meters.
    pub along: [f64; 2],
    /// The spans of floor between one wall and the next, as their ends in meters to the line's left.
    spans: Vec<[f64; 2]>,
}

impl Slice {
    /// Whether there is floor on both sides, with no wall between.
    pub fn is_open(&self) -> bool {
        self.spans.iter().any(|[low, high]| *low < -ON_WALL && *high > ON_WALL)
    }

    /// How far off each span of floor on one side begins and ends, in meters, from the nearest on.
    pub fn floor(&self, side: f64) -> Vec<[f64; 2]> {
        let outward = |[low, high]: &[f64; 2]| if side > 0.0 { [*low, *high] } else { [-high, -low] };
        let mut spans: Vec<_> = self.spans.iter().map(outward).filter(|[_, end]| *end > ON_WALL).collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        spans
    }

    /// How far off the floor begins on one side, in meters. It is negative if that floor reaches over the line.
    pub fn distance_to_floor(&self, side: f64) -> f64 {
        self.floor(side).first().map_or(f64::INFINITY, |[start, _]| *start)
    }

    /// How far the floor that the line touches reaches on one side, in meters.
    pub fn room(&self, side: f64) -> f64 {
        self.floor(side).first().filter(|[start, _]| *start <= ON_WALL).map_or(0.0, |[_, end]| *end)
    }
}

impl Surroundings<'_> {
    /// Whether a point is on the floor, and clear of the walls.
    pub fn is_loose(&self, point: DVec2) -> bool {
        (self.is_free)(point) && self.walls.iter().all(|wall| wall.distance_to(point) > ON_WALL)
    }

    /// Whether a wall that runs across a line has a corner within `reach` of it, other than at its ends.
    pub fn has_jamb(&self, line: Segment, reach: f64) -> bool {
        let is_beside =
            |corner: DVec2| (ON_WALL..line.length() - ON_WALL).contains(&corner.x) && corner.y.abs() < reach;
        let mut across = self.walls.iter().filter(|wall| !wall.is_parallel(line));
        across.any(|wall| is_beside(line.local(wall.0)) || is_beside(line.local(wall.1)))
    }

    /// Where walls cross the perpendicular at some distance along a line, in meters to the line's left.
    pub fn crossings(&self, line: Segment, along: f64) -> Vec<f64> {
        let crossing = |wall: &Segment| {
            let (start, end) = (line.local(wall.0), line.local(wall.1));
            ((start.x <= along) != (end.x <= along))
                .then(|| start.y + (along - start.x) / (end.x - start.x) * (end.y - start.y))
        };
        let mut found: Vec<f64> =
            self.walls.iter().filter_map(crossing).filter(|left| left.abs() < VIEW).collect();
        found.sort_by(f64::total_cmp);
        found
    }

    /// Cuts a line wherever a wall beside it ends, or comes onto it.
    pub fn slices(&self, line: Segment) -> Vec<Slice> {
        let mut cuts = Vec::new();
        for (start, end) in self.walls.iter().map(|wall| (line.local(wall.0), line.local(wall.1))) {
            cuts.extend(
                [start, end].into_iter().filter(|corner| corner.y.abs() < VIEW).map(|corner| corner.x),
            );
            let shares = SIDES.map(|side| (side * ON_WALL - start.y) / (end.y - start.y));
            let within = shares.into_iter().filter(|share| (0.0..1.0).contains(share));
            cuts.extend(within.map(|share| start.lerp(end, share).x));
        }
        // Rounding leaves a corner that is meant to be at the line's end a little within it.
        cuts.retain(|cut| (1e-3..line.length() - 1e-3).contains(cut));
        cuts.extend([0.0, line.length()]);
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|later, earlier| *later - *earlier < 5e-4);
        cuts.windows(2).map(|ends| self.slice(line, [ends[0], ends[1]])).collect()
    }

    fn slice(&self, line: Segment, along: [f64; 2]) -> Slice {
        let middle = along[0].midpoint(along[1]);
        let bounds = [vec![-VIEW], self.crossings(line, middle), vec![VIEW]].concat();
        let is_floor = |[low, high]: &[f64; 2]| {
            high - low > 1e-3 && (self.is_free)(line.at(middle, low.midpoint(*high)))
        };
        Slice { along, spans: bounds.windows(2).map(|ends| [ends[0], ends[1]]).filter(is_floor).collect() }
    }
}

/// The runs of slices that pass a test, each with its part of the line.
pub(super) fn runs(
    line: Segment,
    slices: &[Slice],
    test: impl Fn(&Slice) -> bool,
) -> Vec<(Segment, &[Slice])> {
    let runs = slices.split(|slice| !test(slice)).filter(|run| !run.is_empty());
    let part =
        |run: &[Slice]| Segment(line.at(run[0].along[0], 0.0), line.at(run[run.len() - 1].along[1], 0.0));
    runs.map(|run| (part(run), run)).collect()
}
