//! From an exit as it is drawn to the opening that it stands for.
//!
//! An opening is a line between two jambs, and whoever's center crosses it has left. A line or a shallow area
//! that lies against a wall is moved onto it. If the wall has a gap there, the gap is the opening; if not, a
//! doorway is cut. So people always pass between real jambs, and one door has one flow however it is drawn.

use geo::{Intersects, MinimumRotatedRect, Orient, Point, Polygon, Simplify, orient::Direction};

use super::surroundings::{ON_WALL, SIDES, Slice, Surroundings, VIEW, runs};
use crate::geometry::{Rectangle, Segment};

/// How far before a wall a line may lie and stand for a door in it, and how deep an area may be, in meters.
const LINE_REACH: f64 = 0.6;
const AREA_REACH: f64 = 2.0;

/// How far an exit may lie within a wall or beyond it, in meters.
const THICKEST_WALL: f64 = 0.35;

/// The error that is tolerated in a drawing, in meters.
const SLACK: f64 = 0.05;

/// Nobody walks in a strip of floor that is narrower than this many meters.
const STRIP: f64 = 0.3;

/// A recess in a wall that is narrower than this many meters is no doorway.
const NARROWEST_GAP: f64 = 0.5;

/// The depth of a doorway that is cut where there is room for it, in meters.
const DEPTH: f64 = 0.8;

/// How far beyond an opening a body must have room at least, and how far it should, in meters.
const LEAST_OVERRUN: f64 = 0.06;
const OVERRUN: f64 = 0.2;

/// How far into a doorway that is cut the routes lead, in meters, so that people line up as they do for a real one.
const AIM: f64 = 0.25;

/// Floor that is added at an exit, in place of any wall. Its two sides are jambs.
#[derive(Clone, Copy)]
pub(crate) struct Doorway {
    pub area: Rectangle,
    /// Whether a wall closes its far end. Those who have left walk on through that.
    pub is_blind: bool,
}

/// The openings that one shape of an exit stands for.
#[derive(Default)]
pub(super) struct Openings {
    /// Each threshold, with the line that routes lead to.
    pub lines: Vec<[Segment; 2]>,
    pub doorways: Vec<Doorway>,
    /// Whether it is a place and no door, so that all who get into it have left.
    pub is_place: bool,
}

/// Finds the openings that the shapes of an exit stand for.
pub(super) struct OpeningFinder<'a> {
    pub around: Surroundings<'a>,
    /// The radius of the widest body, in meters.
    pub radius: f64,
    /// A line before a wall that is shorter than this many meters is a mark to walk to, and no door.
    pub narrowest: f64,
    /// The leaves of the floor's doors, which tell which wall an exit is meant to be in.
    pub leaves: &'a [Segment],
}

impl OpeningFinder<'_> {
    pub fn of_path(&self, path: &geo::LineString) -> Openings {
        let mut openings = Openings::default();
        for piece in Segment::all(&path.simplify(SLACK)) {
            self.add_line(piece, &mut openings);
        }
        openings
    }

    pub fn of_area(&self, area: &Polygon) -> Openings {
        let mut openings = Openings::default();
        match self.door_under(area) {
            Some((door, side)) => self.add(door, side, &mut openings),
            None => self.add_outline(area, &mut openings),
        }
        openings
    }

    fn add_line(&self, line: Segment, openings: &mut Openings) {
        if !self.around.is_loose(line.0) && !self.around.is_loose(line.1) {
            let behind = SIDES.map(|side| (self.gaps_behind(line, side, LINE_REACH), side));
            return match behind.into_iter().find(|(gaps, _)| !gaps.is_empty()) {
                Some((gaps, side)) => gaps.into_iter().for_each(|gap| self.add(gap, Some(-side), openings)),
                None => self.add(line, None, openings),
            };
        }
        let walls =
            SIDES.into_iter().filter_map(|side| Some((self.onto_wall(line, side, AREA_REACH)?, side)));
        let near = walls.filter(|((door, distance), _)| *distance <= LINE_REACH || self.has_leaf(*door));
        match near.min_by(|a, b| a.0.1.total_cmp(&b.0.1)) {
            Some(((door, distance), side)) => self.add(door, (distance > SLACK).then_some(-side), openings),
            None => self.add(line, None, openings),
        }
    }

    /// Whether a door's leaf lies along a line.
    fn has_leaf(&self, line: Segment) -> bool {
        let lies_along =
            |leaf: &Segment| leaf.is_parallel(line) && line.distance_to(leaf.middle()) < THICKEST_WALL;
        self.leaves.iter().any(lies_along)
    }

    /// The doorways in a wall that lies within `reach` to one side of a line across a room. Only they lead on.
    fn gaps_behind(&self, line: Segment, side: f64, reach: f64) -> Vec<Segment> {
        let inner = Segment(line.at(ON_WALL, 0.0), line.at(line.length() - ON_WALL, 0.0));
        let Some((face, _)) = self.onto_wall(inner, side, reach).filter(|(_, distance)| *distance > ON_WALL)
        else {
            return Vec::new();
        };
        let slices = self.around.slices(face);
        // A curved wall bulges, but has no jambs and nothing behind it.
        let has_jamb = self.around.has_jamb(face, STRIP);
        let leads_on =
            |slice: &Slice| slice.is_open() && (has_jamb || slice.room(1.0).min(slice.room(-1.0)) > STRIP);
        let gaps = runs(face, &slices, leads_on).into_iter().map(|(gap, _)| gap);
        let gaps: Vec<_> = gaps.filter(|gap| gap.length() >= NARROWEST_GAP).collect();
        let is_mostly_wall = gaps.iter().map(|gap| gap.length()).sum::<f64>() < 0.75 * face.length();
        if is_mostly_wall { gaps } else { Vec::new() }
    }

    /// The line on the wall that lies within `reach` to one side of both its ends, and how far that is.
    fn onto_wall(&self, line: Segment, side: f64, reach: f64) -> Option<(Segment, f64)> {
        let to_wall = |end: f64| {
            // A jamb may begin right beside the end.
            let beside =
                SIDES.into_iter().flat_map(|step| self.around.crossings(line, end + step * ON_WALL / 2.0));
            beside
                .map(|left| left * side)
                .filter(|distance| (-ON_WALL..=reach).contains(distance))
                .reduce(f64::min)
        };
        let (first, second) = (to_wall(0.0)?, to_wall(line.length())?);
        let door = Segment(line.at(0.0, first * side), line.at(line.length(), second * side));
        (line.length() > self.narrowest).then_some((door, first.max(second)))
    }

    /// The stretch of wall that a shallow area lies against, with the side of it that the area is on, unless
    /// it is on both.
    fn door_under(&self, area: &Polygon) -> Option<(Segment, Option<f64>)> {
        let outline = area.minimum_rotated_rect()?.orient(Direction::Default);
        let edges: Vec<Segment> = Segment::all(outline.exterior()).collect();
        // The area is to the left of each edge.
        let door = |number: usize| {
            let (edge, depth) = (edges[number], edges[(number + 1) % edges.len()].length());
            let slices = self.around.slices(edge);
            let approached = runs(edge, &slices, |slice| slice.room(-1.0) > STRIP && slice.is_open());
            let is_front =
                approached.iter().map(|(part, _)| part.length()).sum::<f64>() > 0.75 * edge.length();
            let is_loose = self.around.is_loose(edge.0) || self.around.is_loose(edge.1);
            let is_plain = |door: Segment| {
                let slices = self.around.slices(door);
                let gaps = runs(door, &slices, Slice::is_open);
                self.has_leaf(door) || gaps.iter().any(|(gap, _)| gap.length() > 0.75 * door.length())
            };
            self.onto_wall(edge, 1.0, depth + STRIP).filter(|(door, distance)| {
                is_front && is_loose && (*distance <= AREA_REACH + SLACK || is_plain(*door))
            })
        };
        let doors: Vec<_> = (0..edges.len()).map(door).collect();
        let rank = |(door, distance): (Segment, f64)| distance - if self.has_leaf(door) { VIEW } else { 0.0 };
        let found = doors.iter().enumerate().filter_map(|(number, door)| Some((number, (*door)?)));
        let (number, (door, _)) = found.min_by(|a, b| rank(a.1).total_cmp(&rank(b.1)))?;
        let behind = doors[(number + 2) % doors.len()].map(|(other, _)| door.local(other.middle()).y);
        Some(match behind.filter(|thickness| (-ON_WALL..2.0 * THICKEST_WALL).contains(thickness)) {
            Some(thickness) => {
                (Segment(door.at(0.0, thickness / 2.0), door.at(door.length(), thickness / 2.0)), None)
            }
            None => (door, Some(-1.0)),
        })
    }

    /// An area that people walk into is a place. One that lies along or beyond a wall is the doors that lead to it.
    fn add_outline(&self, area: &Polygon, openings: &mut Openings) {
        let area = area.orient(Direction::Default);
        let rings = std::iter::once(area.exterior()).chain(area.interiors());
        let edges: Vec<_> =
            rings.flat_map(Segment::all).map(|edge| (edge, self.around.slices(edge))).collect();
        let fronts = |test: &dyn Fn(&Slice) -> bool| {
            Vec::from_iter(edges.iter().flat_map(|(edge, slices)| runs(*edge, slices, test)))
        };
        let open = fronts(&|slice| slice.is_open() && slice.room(-1.0) > STRIP);
        let is_covered = |gap: &Segment| {
            let before = [ON_WALL, STRIP].map(|distance| gap.at(gap.length() / 2.0, -distance).to_array());
            before.into_iter().any(|point| area.intersects(&Point::from(point)))
        };
        let gaps: Vec<_> = open.iter().map(|(front, _)| self.gaps_behind(*front, 1.0, AREA_REACH)).collect();
        let is_beyond =
            |front: Segment| gaps.iter().flatten().any(|gap| gap.local(front.middle()).y > -ON_WALL);
        let is_door = |(gaps, (front, _)): (&Vec<Segment>, &(Segment, &[Slice]))| match gaps.is_empty() {
            true => is_beyond(*front),
            false => gaps.iter().all(is_covered),
        };
        if !gaps.is_empty() && gaps.iter().zip(&open).all(is_door) {
            return gaps.concat().into_iter().for_each(|gap| self.add(gap, Some(-1.0), openings));
        }
        let has_room = |slice: &Slice| slice.room(1.0) >= self.radius + OVERRUN;
        if let Some((widest, slices)) = open.iter().max_by(|a, b| a.0.length().total_cmp(&b.0.length())) {
            openings.is_place = true;
            if !open.iter().any(|(_, slices)| slices.iter().any(has_room)) {
                openings.doorways.push(self.blind_doorway(*widest, slices, -1.0));
            }
            return;
        }
        let distance = |slice: &Slice| slice.distance_to_floor(-1.0);
        let nearest = edges.iter().flat_map(|(_, slices)| slices).map(distance).fold(f64::INFINITY, f64::min);
        let beside = fronts(&|slice| distance(slice) <= (nearest + SLACK).min(THICKEST_WALL));
        let holds_floor = edges.iter().flat_map(|(_, slices)| slices).any(|slice| slice.room(1.0) > STRIP);
        // One that fills a closed room has no way in, but those who are there have left.
        openings.is_place = holds_floor && beside.is_empty();
        for (part, _) in beside.into_iter().filter(|(part, _)| part.length() > STRIP) {
            self.add(part, Some(-1.0), openings);
        }
    }

    /// Adds the gaps that a line spans or, if there are none, its parts that lie on a wall. `approach` is the
    /// side from which people come, if only one may.
    fn add(&self, line: Segment, approach: Option<f64>, openings: &mut Openings) {
        let slices = self.around.slices(line);
        let sides = || SIDES.into_iter().filter(|side| approach.is_none_or(|approach| approach == *side));
        // A curved wall may weave about the line, and has no gap where it bulges.
        let weaves = |side: &f64| {
            let is_against = |slice: &Slice| match slice.is_open() {
                true => slice.room(-side) < STRIP && slice.room(*side) > STRIP,
                false => slice.distance_to_floor(*side) <= 2.0 * SLACK,
            };
            slices.iter().any(Slice::is_open) && slices.iter().all(is_against)
        };
        if let Some(side) = sides().find(weaves).filter(|_| !self.around.has_jamb(line, STRIP)) {
            return self.add_blind(line, &slices, side, openings);
        }
        let distance =
            |slice: &Slice| sides().map(|side| slice.distance_to_floor(side)).fold(f64::INFINITY, f64::min);
        let nearest =
            slices.iter().filter(|slice| !slice.is_open()).map(distance).fold(f64::INFINITY, f64::min);
        let limit = (nearest.max(0.0) + SLACK).min(THICKEST_WALL);
        let walls = runs(line, &slices, |slice| !slice.is_open() && distance(slice) <= limit);
        let walled: f64 = walls.iter().map(|(part, _)| part.length()).sum();
        let is_gap = |part: Segment| {
            let overshoots = self.around.is_loose(part.0) || self.around.is_loose(part.1);
            part.length() > if overshoots { walled } else { SLACK.min(walled) }
        };
        let gaps: Vec<_> =
            runs(line, &slices, Slice::is_open).into_iter().filter(|(part, _)| is_gap(*part)).collect();

        for (gap, slices) in &gaps {
            let is_cramped = |side: f64| slices.iter().all(|slice| slice.room(side) < self.radius + OVERRUN);
            let side = SIDES.into_iter().find(|side| is_cramped(-side) && !is_cramped(*side));
            match side {
                Some(side) => self.add_blind(*gap, slices, side, openings),
                None => openings.lines.push([*gap; 2]),
            }
        }
        for (part, slices) in walls.into_iter().filter(|(part, _)| gaps.is_empty() && part.length() > SLACK) {
            let [left, right] = SIDES.map(|side| {
                slices.iter().map(|slice| slice.distance_to_floor(side)).fold(f64::NEG_INFINITY, f64::max)
            });
            let is_within = left.min(right) > ON_WALL || left.max(right) <= SLACK;
            if approach.is_none() && is_within && left.max(right) <= THICKEST_WALL {
                let area = Rectangle {
                    base: part,
                    left: [self.past_wall(part, 1.0, left), self.past_wall(part, -1.0, right)],
                };
                openings.lines.push([part; 2]);
                openings.doorways.push(Doorway { area, is_blind: false });
                continue;
            }
            let side = approach.unwrap_or(if left <= right { 1.0 } else { -1.0 });
            if nearest > ON_WALL {
                // The wall's face may have a gap that this line does not reach.
                let face = Segment(line.at(0.0, side * nearest), line.at(line.length(), side * nearest));
                return self.add(face, Some(side), openings);
            }
            self.add_blind(part, slices, side, openings);
        }
    }

    /// The offset, in meters to the left of a line, that just clears a wall's face. The face is about `face` to one
    /// side, but may be askew.
    fn past_wall(&self, line: Segment, side: f64, face: f64) -> f64 {
        let slices = self.around.slices(line);
        let ends = slices.iter().flat_map(|slice| [slice.along[0] + 2e-4, slice.along[1] - 2e-4]);
        let distances = ends.flat_map(|along| self.around.crossings(line, along)).map(|left| left * side);
        side * (distances.filter(|distance| *distance <= face + SLACK).fold(face, f64::max) + 1e-3)
    }

    fn add_blind(&self, line: Segment, slices: &[Slice], side: f64, openings: &mut Openings) {
        let doorway = self.blind_doorway(line, slices, side);
        let aim = -side * AIM.min(doorway.area.left[1].abs() - self.radius - LEAST_OVERRUN / 2.0);
        openings.lines.push([line, Segment(line.at(0.0, aim), line.at(line.length(), aim))]);
        openings.doorways.push(doorway);
    }

    /// A doorway that people enter from one side. It takes as little as it can of any floor behind the wall.
    fn blind_doorway(&self, line: Segment, slices: &[Slice], side: f64) -> Doorway {
        let face = slices.iter().map(|slice| slice.distance_to_floor(side)).fold(0.0, f64::max);
        let behind = slices.iter().flat_map(|slice| slice.floor(-side)).map(|[start, _]| start);
        let beyond_wall = behind.filter(|start| *start >= -ON_WALL).fold(f64::INFINITY, f64::min);
        let depth =
            (beyond_wall - 0.01).min(DEPTH.max(self.radius + OVERRUN)).max(self.radius + LEAST_OVERRUN);
        Doorway {
            area: Rectangle { base: line, left: [self.past_wall(line, side, face), -side * depth] },
            is_blind: true,
        }
    }
}
