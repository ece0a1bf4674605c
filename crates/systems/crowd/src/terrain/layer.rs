//! What bounds each layer. A layer is a floor or a stair: a surface that never lies over itself.
//!
//! Floors come first, then stairs. Each reaches an apron's depth into those that it leads to, and its cells
//! there stand for theirs.

use geo::{MultiPolygon, Polygon};
use glam::DVec2;
use teem_core::Origin;
use teem_world::colliders::Collider;

use super::section::Section;
use crate::geometry::{Linework, Rectangle, Region, Segment, path};
use crate::site::{APRON, Site, Stair, rings};

pub(super) struct Layer<'a> {
    /// The lowest corner and the highest.
    pub bounds: [DVec2; 2],
    pub walls: Linework,
    /// The edges of exits and zones.
    pub seams: Linework,
    /// The center and radius of each goal.
    pub goals: Vec<(DVec2, f64)>,
    pub portals: Vec<Portal>,
    pub zones: Vec<(Region, f32)>,
    /// The walkable area. Without one, the ground is endless.
    ground: Option<Region>,
    solids: Vec<Region>,
    /// The doorways that were cut, each with whether it goes through solids too.
    doorways: Vec<(Rectangle, bool)>,
    sections: Vec<Section<'a>>,
}

/// Where one layer ends and another begins.
pub(super) struct Portal {
    pub edge: Segment,
    /// The unit vector that leads through it.
    onward: DVec2,
    pub layer: usize,
}

impl Portal {
    /// The portal at a stair's bottom (0) or top (1), for those who go onto the stair or off it.
    fn new(stair: &Stair, end: usize, is_onto: bool, layer: usize, origin: DVec2) -> Self {
        let along = stair.run() * end as f64;
        let [left, right, ..] = stair.stretch(along, along).map(|corner| corner - origin);
        let onward = if is_onto == (end == 0) { stair.upward() } else { -stair.upward() };
        Self { edge: Segment(left, right), onward, layer }
    }

    /// Whether a point is on its apron. The half-open range gives the edge itself to the higher layer.
    pub fn leads_to(&self, point: DVec2, from: usize) -> bool {
        let (offset, across) = (point - self.edge.0, self.edge.1 - self.edge.0);
        let depth = offset.dot(self.onward);
        let is_past = if self.layer > from { depth >= 0.0 } else { depth > 0.0 };
        is_past && depth < APRON && (0.0..across.length_squared()).contains(&offset.dot(across))
    }
}

impl<'a> Layer<'a> {
    /// Every layer, with the doors that are `shut` as walls.
    pub fn all(site: &Site, shut: &[bool], colliders: &'a [Collider], origin: Origin) -> Vec<Self> {
        let floors = (0..site.floors.len()).map(|floor| Self::floor(site, floor, shut, colliders, origin));
        floors.chain(site.stairs.iter().map(|stair| Self::stair(stair, origin.0.truncate()))).collect()
    }

    /// Whether a point is on it, and in no solid.
    pub fn is_free(&self, point: DVec2) -> bool {
        let doorways = || self.doorways.iter().filter(|(area, _)| area.holds(point));
        (self.ground.as_ref().is_none_or(|ground| ground.holds(point)) || doorways().next().is_some())
            && (!self.solids.iter().any(|solid| solid.holds(point)) || doorways().any(|(_, cuts)| *cuts))
            && self.sections.iter().all(|section| section.distance_to(point) > 0.0)
    }

    fn new(ground: Option<&MultiPolygon>, bounds: [DVec2; 2], origin: DVec2) -> Self {
        let mut walls = Linework::default();
        ground.into_iter().flat_map(rings).for_each(|ring| walls.add(ring, origin));
        Self {
            bounds: bounds.map(|corner| corner - origin),
            walls,
            seams: Linework::default(),
            goals: Vec::new(),
            portals: Vec::new(),
            zones: Vec::new(),
            ground: ground.map(|ground| Region::new(ground, origin)),
            solids: Vec::new(),
            doorways: Vec::new(),
            sections: Vec::new(),
        }
    }

    fn stair(stair: &Stair, origin: DVec2) -> Self {
        let corners = stair.stretch(-APRON, stair.run() + APRON);
        let bounds = [DVec2::min, DVec2::max].map(|pick| corners.into_iter().fold(corners[0], pick));
        Self {
            portals: [0, 1].map(|end| Portal::new(stair, end, false, stair.floors[end], origin)).into(),
            ..Self::new(Some(&Polygon::new(path(corners), Vec::new()).into()), bounds, origin)
        }
    }

    fn floor(site: &Site, floor: usize, shut: &[bool], colliders: &'a [Collider], origin: Origin) -> Self {
        let (elevation, origin) = ((site.floors[floor].elevation - origin.0.z) as f32, origin.0.truncate());
        let plan = &site.floors[floor].walkable;
        let doorways = site.doorways.iter().filter(|cut| cut.floor == floor);
        let widened = |[low, high]: [DVec2; 2], corner: DVec2| [low.min(corner), high.max(corner)];
        let bounds =
            doorways.flat_map(|cut| cut.doorway.area.corners()).fold(site.mapped_bounds(floor), widened);

        // Open ground needs an outline only to cut stairs from.
        let field = || geo::Rect::new(bounds[0].to_array(), bounds[1].to_array()).to_polygon().into();
        let ground = plan.clone().or_else(|| site.stair_ends(floor).next().map(|_| field()));
        let mut layer =
            Self::new(ground.map(|ground| site.with_stairs(&ground, floor)).as_ref(), bounds, origin);
        for (number, stair, end) in site.stair_ends(floor) {
            let [a, b, c, d] = stair.apron(end, 0.0);
            [[b, c], [d, a]].into_iter().for_each(|side| layer.walls.add(&path(side), origin));
            layer.portals.push(Portal::new(stair, end, true, site.floors.len() + number, origin));
        }
        layer.cut_doorways(site, floor, false, origin);
        layer.add_features(site, floor, origin);
        layer.cut_doorways(site, floor, true, origin);
        layer.shut_doors(site, floor, shut, origin);
        for section in colliders.iter().map(|collider| Section { collider, elevation }) {
            section.outline(layer.bounds).iter().for_each(|line| layer.walls.add(line, DVec2::ZERO));
            layer.sections.push(section);
        }
        layer
    }

    /// Cuts the doorways that go through the plan alone, or those that go through the scene's walls too.
    fn cut_doorways(&mut self, site: &Site, floor: usize, cuts_walls: bool, origin: DVec2) {
        let cuts = || site.doorways.iter().filter(|cut| cut.floor == floor && cut.cuts_walls == cuts_walls);
        for doorway in cuts().map(|cut| cut.doorway) {
            let [a, b, c, d] = doorway.area.corners();
            let jambs =
                if doorway.is_blind { vec![path([b, c, d, a])] } else { vec![path([b, c]), path([d, a])] };
            jambs.iter().for_each(|jamb| self.walls.add(jamb, origin));
        }
        // Where two overlap, each takes the other's jambs out.
        for area in cuts().map(|cut| cut.doorway.area.from(origin)) {
            self.walls.erase(area);
            self.doorways.push((area, cuts_walls));
        }
    }

    fn shut_doors(&mut self, site: &Site, floor: usize, shut: &[bool], origin: DVec2) {
        for door in (0..shut.len()).filter(|door| shut[*door] && site.doors[*door].0.floor == floor) {
            site.shut_door(door).paths().for_each(|line| self.walls.add(line, origin));
        }
    }

    fn add_features(&mut self, site: &Site, floor: usize, origin: DVec2) {
        for wall in site.walls.iter().filter(|wall| wall.floor == floor) {
            wall.paths().for_each(|line| self.walls.add(line, origin));
            self.solids.extend((!wall.areas.0.is_empty()).then(|| Region::new(&wall.areas, origin)));
        }
        let zones = site.zones.iter().filter(|(zone, _)| zone.floor == floor);
        for feature in site
            .route_targets
            .iter()
            .filter(|exit| exit.floor == floor)
            .chain(zones.clone().map(|(zone, _)| zone))
        {
            feature.paths().for_each(|line| self.seams.add(line, origin));
        }
        self.zones.extend(zones.map(|(zone, factor)| (Region::new(&zone.areas, origin), *factor)));
        let goals = site.goals.iter().filter(|goal| goal.floor == floor);
        self.goals.extend(goals.map(|goal| (DVec2::from(goal.position) - origin, goal.radius)));
    }
}
