//! The site's exits as people meet them: the thresholds that they cross, and the doors that shut those.

use geo::{BoundingRect, Intersects, MultiLineString, MultiPolygon, Point};
use glam::DVec2;

use super::openings::{Finder, Openings};
use super::surroundings::{Surroundings, VIEW};
use super::{Feature, Site, rings};
use crate::segment::{Rectangle, Region, Segment, path};

/// m: a door this near to a threshold is that exit's door.
const DOOR_REACH: f64 = 0.6;

/// m: by how much it may fall short of each jamb.
const DOOR_SLACK: f64 = 0.15;

/// The space between a threshold and a door that covers it. While the door is shut the threshold is too, since
/// nobody can tell from a drawing which of the two people come to first.
#[derive(Clone, Copy)]
pub(crate) struct Vestibule {
    pub door: usize,
    pub exit: usize,
    /// Its base is the threshold.
    pub area: Rectangle,
}

/// A floor's walls and what they enclose.
struct Enclosure {
    walls: Vec<Segment>,
    ground: Option<Region>,
    solids: Vec<Region>,
}

impl Enclosure {
    fn find(&self, exit: &Feature, radius: f64, with: impl Fn(&Finder) -> Openings) -> Openings {
        let corners = exit.paths().flat_map(Segment::all).flat_map(|piece| [piece.0, piece.1]);
        let (low, high) =
            corners.fold((DVec2::MAX, DVec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let is_near = |wall: &Segment| {
            wall.0.max(wall.1).cmpge(low - 2.0 * VIEW).all()
                && wall.0.min(wall.1).cmple(high + 2.0 * VIEW).all()
        };
        let is_free = |point| {
            self.ground.as_ref().is_none_or(|ground| ground.holds(point))
                && !self.solids.iter().any(|solid| solid.holds(point))
        };
        let walls = self.walls.iter().copied().filter(is_near).collect();
        with(&Finder { around: Surroundings { walls, is_free: &is_free }, radius })
    }
}

impl Site {
    /// Fills in the thresholds, doorways and vestibules, for bodies of these least and greatest radii.
    pub(super) fn open_exits(&mut self, radii: [f32; 2]) {
        let [least, greatest] = radii.map(f64::from);
        for exits in self.exits.clone().chunk_by(|a, b| a.floor == b.floor) {
            let enclosures = [false, true].map(|with_walls| self.enclosure(exits[0].floor, with_walls));
            exits.iter().for_each(|exit| self.open_exit(exit, &enclosures, greatest));
        }
        for (door, (feature, _)) in self.doors.iter().enumerate() {
            for (exit, threshold) in
                self.thresholds.iter().enumerate().filter(|(_, it)| it.floor == feature.floor)
            {
                let leaves = || feature.paths().flat_map(Segment::all);
                let pairs = threshold
                    .paths()
                    .flat_map(Segment::all)
                    .flat_map(|sill| leaves().map(move |leaf| (sill, leaf)));
                let areas = pairs.filter_map(|(sill, leaf)| between(sill, leaf, &self.exits[exit].areas));
                // A nearer door keeps everyone off the threshold by itself.
                let areas = areas.filter(|area| area.left[1].abs() > 0.8 * least);
                self.vestibules.extend(areas.map(|area| Vestibule { door, exit, area }));
            }
        }
    }

    fn open_exit(&mut self, exit: &Feature, [plan, furnished]: &[Enclosure; 2], radius: f64) {
        // A door in the plan's own wall is not cut through what the scene puts before it, which blocks it.
        let find = |with: &dyn Fn(&Finder) -> Openings| {
            let in_plan = plan.find(exit, radius, with);
            if in_plan.doorways.is_empty() {
                (furnished.find(exit, radius, with), true)
            } else {
                (in_plan, false)
            }
        };
        let areas = exit.areas.iter().map(|area| (find(&|finder| finder.of_area(area)), Some(area)));
        let paths = exit.lines.iter().map(|path| (find(&|finder| finder.of_path(path)), None));
        let mut threshold =
            Feature { areas: MultiPolygon::empty(), lines: MultiLineString::empty(), ..exit.clone() };
        let mut aim = threshold.clone();
        for ((Openings { lines, doorways, is_place }, cuts_walls), area) in areas.chain(paths) {
            threshold.areas.0.extend(area.filter(|_| is_place).cloned());
            threshold.lines.0.extend(lines.iter().map(|[line, _]| path([line.0, line.1])));
            aim.lines.0.extend(lines.iter().map(|[_, line]| path([line.0, line.1])));
            self.doorways.extend(doorways.into_iter().map(|doorway| Cut {
                floor: exit.floor,
                doorway,
                cuts_walls,
            }));
        }
        self.aims.push(Feature { areas: threshold.areas.clone(), ..aim });
        self.thresholds.push(threshold);
    }

    fn enclosure(&self, floor: usize, with_walls: bool) -> Enclosure {
        let ground = self.floors[floor].walkable.as_ref().map(|plan| self.with_stairs(plan, floor));
        let walls = || self.walls.iter().filter(move |wall| with_walls && wall.floor == floor);
        let paths = ground.iter().flat_map(rings).chain(walls().flat_map(Feature::paths));
        let solids = walls().filter(|wall| wall.areas.bounding_rect().is_some());
        Enclosure {
            walls: paths.flat_map(Segment::all).collect(),
            ground: ground.as_ref().map(|ground| Region::new(ground, DVec2::ZERO)),
            solids: solids.map(|wall| Region::new(&wall.areas, DVec2::ZERO)).collect(),
        }
    }

    /// The walls that a door is while it is shut: its own lines, and the thresholds that it covers.
    pub(crate) fn shut_door(&self, door: usize) -> Feature {
        let mut walls = self.doors[door].0.clone();
        let sills = self.vestibules.iter().filter(|it| it.door == door).map(|it| it.area.base);
        walls.lines.0.extend(sills.map(|sill| path([sill.0, sill.1])));
        walls
    }

    /// The nearest point of an exit's threshold.
    pub fn threshold_near(&self, exit: usize, point: [f64; 2]) -> Option<[f64; 2]> {
        let offsets =
            self.thresholds[exit].paths().flat_map(Segment::all).map(|sill| sill.offset_to(point.into()));
        let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        Some((DVec2::from(point) - offset).into())
    }
}

/// A doorway on a floor.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub floor: usize,
    pub doorway: super::openings::Doorway,
    /// Whether it goes through the scene's `walls` as well as the plan's.
    pub cuts_walls: bool,
}

/// The space from a threshold to a door's leaf, if that covers it from nearby or from within the exit's area.
fn between(sill: Segment, leaf: Segment, exit: &MultiPolygon) -> Option<Rectangle> {
    let (start, end) = (sill.local(leaf.0), sill.local(leaf.1));
    let covers = start.x.min(end.x) <= DOOR_SLACK && start.x.max(end.x) >= sill.length() - DOOR_SLACK;
    let distance = start.y + (sill.length() / 2.0 - start.x) / (end.x - start.x) * (end.y - start.y);
    let is_near = distance.abs() <= DOOR_REACH || exit.intersects(&Point::from(leaf.middle().to_array()));
    let is_parallel = sill.direction().dot(leaf.direction()).abs() > 0.9;
    (covers && is_parallel && is_near && sill.length() > 2.0 * DOOR_SLACK)
        .then_some(Rectangle { base: sill, left: [0.0, distance] })
}
