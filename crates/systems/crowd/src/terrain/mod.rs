//! The site as tables that a kernel looks up in constant time: the walls near a point, and the way from it.
//!
//! `layer` gathers what bounds each floor and stair, `tree` cuts them into cells, and `march` finds the way
//! from each cell to each destination. `lookup` and `slide` are the lane code that reads the result.

mod layer;
mod lookup;
mod march;
mod section;
mod segment;
mod slide;
mod target;
mod tree;

use std::collections::VecDeque;
use std::f32::consts::TAU;

use glam::{DVec2, Vec2};
use teem_compute::lane::Table;
use teem_core::{Error, Origin, Result};
use teem_world::colliders::Collider;

use layer::Layer;
use lookup::{ANGLES, CELL_WORDS, LAYER_WORDS};
pub(crate) use lookup::{Spot, Wall};
use march::{Graph, March, Way};
pub(crate) use segment::Region;
pub(crate) use slide::Body;
pub(crate) use target::Target;
use tree::{Cell, Node, Roots, Tree};

use crate::routes::{Destination, End, Routes};
use crate::site::{Site, Stair};

/// m: a way at least this long leads only to a door that is still shut.
pub(crate) const VIA_SHUT_DOOR: f32 = 65_536.0;

/// The most cells times destinations: a gigabyte.
const MAX_WAYS: usize = 1 << 28;

/// What a terrain is made of, besides the site.
pub(crate) struct Conditions {
    /// For each door.
    pub doors: Vec<DoorState>,
    /// Those at rest.
    pub colliders: Vec<Collider>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum DoorState {
    Open,
    ShutForNow,
    ShutForGood,
}

pub(crate) struct Terrain {
    /// What the tables were made from, until it is [shed](Self::shed).
    tree: Tree,
    cell_count: usize,
    /// [`LAYER_WORDS`] for each layer.
    layers: Table,
    /// The first of four children, or minus one minus a cell.
    nodes: Table,
    /// [`CELL_WORDS`] for each cell.
    cells: Table,
    /// Field by field, a word for each cell: the distance, with the direction in place of its last bits.
    ways: Table,
    /// Whether there are zones or stairs.
    slows: bool,
    /// It differs between terrains that differ.
    pub fingerprint: u64,
}

impl Terrain {
    /// For bodies of these least and greatest radii.
    pub fn new(
        site: &Site,
        routes: &Routes,
        conditions: &Conditions,
        radii: [f32; 2],
        origin: Origin,
    ) -> Result<Self> {
        let shut: Vec<bool> = conditions.doors.iter().map(|state| *state != DoorState::Open).collect();
        let tree = Tree::new(&Layer::all(site, &shut, &conditions.colliders, origin), radii)?;
        let (cell_count, fields) = (tree.cells.len(), routes.destinations.len());
        if cell_count.saturating_mul(fields) > MAX_WAYS {
            let cause =
                format!("the ways to {fields} destinations over this site would take over a gigabyte");
            return Err(Error::input(cause, "use fewer goals or exits, or let groups take the nearest exit"));
        }
        let graph = Graph::new(&tree);
        let mut ways = Vec::with_capacity(cell_count * fields);
        for destination in &routes.destinations {
            ways.extend(
                field(site, destination, conditions, &tree.cells, &graph, origin.0.truncate())
                    .into_iter()
                    .map(packed),
            );
        }
        let ways = Table::new(&std::mem::take(&mut ways));

        let slopes = site.floors.iter().map(|floor| level(floor.elevation - origin.0.z));
        let slopes = slopes.chain(site.stairs.iter().map(|stair| slope(stair, site, origin)));
        let layers: Vec<_> =
            tree.roots.iter().zip(slopes).map(|(roots, slope)| layer_words(roots, slope)).collect();
        let node_word = |node: &Node| match *node {
            Node::Branch(first) => first as f32,
            Node::Leaf(cell) => -1.0 - cell as f32,
        };
        let nodes = Table::new(&tree.nodes.iter().map(node_word).collect::<Vec<_>>());
        let cells: Vec<_> = tree.cells.iter().zip(refuges(&tree.cells, &graph)).map(cell_words).collect();
        let (layers, cells) = (Table::new(layers.as_flattened()), Table::new(cells.as_flattened()));
        let fingerprint = [&layers, &nodes, &cells, &ways].iter().fold(0, |seed, table| {
            xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::cast_slice(table.values()), seed)
        });
        let slows = !(site.zones.is_empty() && site.stairs.is_empty());
        Ok(Self { tree, cell_count, layers, nodes, cells, ways, slows, fingerprint })
    }

    /// Frees what only placing people needs, which is half of its memory. Kernels alone can read it then.
    pub fn shed(&mut self) {
        (self.tree.nodes, self.tree.cells) = Default::default();
    }

    /// The size of its tables.
    pub fn bytes(&self) -> usize {
        [&self.layers, &self.nodes, &self.cells, &self.ways]
            .iter()
            .map(|table| size_of_val(table.values()))
            .sum()
    }

    /// m: how far a point on a floor is from the nearest wall. It is negative off that floor.
    pub fn clearance(&self, floor: usize, point: DVec2) -> f64 {
        let cell = &self.tree.cells[self.tree.find(floor, point)];
        let [first, second] = cell
            .walls
            .map(|[start, end]| segment::Segment(start.as_dvec2(), end.as_dvec2()).distance_to(point));
        if cell.is_free && cell.layer as usize == floor { first.min(second) } else { -first }
    }

    /// Whether a field leads from a point, or from beside it if a wall touches its cell.
    pub fn leads_from(&self, field: usize, floor: usize, point: DVec2) -> bool {
        let size = f64::from(self.tree.cells[self.tree.find(floor, point)].size);
        let beside = if self.clearance(floor, point) < 2.0 * size { size } else { 0.0 };
        [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].iter().any(|step| {
            let cell = self.tree.find(floor, point + step * beside);
            self.ways.values()[field * self.cell_count + cell] < VIA_SHUT_DOOR
        })
    }
}

/// The way from each cell to a destination, or else to a door that will open.
fn field(
    site: &Site,
    destination: &Destination,
    conditions: &Conditions,
    cells: &[Cell],
    graph: &Graph,
    origin: DVec2,
) -> Vec<Way> {
    let mut march = March::new(cells, graph, destination.radius);
    for end in &destination.ends {
        let target = match *end {
            End::Goal(goal) => Target::of_goal(&site.goals[goal], origin),
            End::Exit(exit) => Target::of_feature(&site.exits[exit], origin),
        };
        target.seeds(cells, destination.radius).into_iter().for_each(|(cell, way)| march.seed(cell, way));
    }
    march.run();
    for ((door, _), _) in
        site.doors.iter().zip(&conditions.doors).filter(|(_, state)| **state == DoorState::ShutForNow)
    {
        for (cell, way) in Target::of_feature(door, origin).seeds(cells, destination.radius) {
            march.seed(cell, Way { distance: way.distance + 1.01 * VIA_SHUT_DOOR, ..way });
        }
    }
    march.run();
    march.ways
}

fn packed(Way { distance, direction }: Way) -> f32 {
    let angle = (libm::atan2f(direction.y, direction.x) / TAU * ANGLES as f32).round() as i32 as u32 % ANGLES;
    // A GPU may flush a word that looks like a tiny number.
    let distance = if distance.abs() < 1e-6 { 1e-6 } else { distance };
    f32::from_bits((distance.to_bits() + ANGLES / 2) / ANGLES * ANGLES + angle)
}

/// For each cell, the center of the nearest that is open, or its own if it is free.
fn refuges(cells: &[Cell], graph: &Graph) -> Vec<Vec2> {
    let mut refuges: Vec<Option<Vec2>> =
        cells.iter().map(|cell| cell.is_open().then_some(cell.center)).collect();
    let mut queue: VecDeque<usize> = (0..cells.len()).filter(|cell| cells[*cell].is_open()).collect();
    while let Some(cell) = queue.pop_front() {
        for (next, _) in graph.around(cell) {
            if refuges[next].is_none() && cells[next].layer == cells[cell].layer {
                refuges[next] = refuges[cell];
                queue.push_back(next);
            }
        }
    }
    cells
        .iter()
        .zip(refuges)
        .map(|(cell, refuge)| refuge.filter(|_| !cell.is_free).unwrap_or(cell.center))
        .collect()
}

/// In the order of [`lookup::CellWord`].
fn cell_words((cell, center): (&Cell, Vec2)) -> [f32; CELL_WORDS] {
    let room = if cell.is_free { cell.room } else { -1.0 };
    let [(a, along_a), (b, along_b)] = cell.walls.map(|[start, end]| (start, end - start));
    [
        center.x,
        center.y,
        room,
        cell.layer as f32,
        cell.pace,
        a.x,
        a.y,
        along_a.x,
        along_a.y,
        b.x,
        b.y,
        along_b.x,
        along_b.y,
    ]
}

/// In the order of [`lookup::LayerWord`].
fn layer_words(roots: &Roots, slope: [f32; 8]) -> [f32; LAYER_WORDS] {
    let (corner, count) = (roots.corner.as_vec2(), roots.count.as_vec2());
    let top = [corner.x, corner.y, roots.size as f32, count.x, count.y, roots.first as f32];
    std::array::from_fn(|index| top.get(index).copied().unwrap_or_else(|| slope[index - top.len()]))
}

fn level(elevation: f64) -> [f32; 8] {
    [elevation as f32, 0.0, 0.0, 0.0, 0.0, 0.0, 1e9, 1e9]
}

fn slope(stair: &Stair, site: &Site, origin: Origin) -> [f32; 8] {
    let [low, high] = stair.floors.map(|floor| site.floors[floor].elevation);
    let bottom = origin.local([stair.spec.bottom[0], stair.spec.bottom[1], low]);
    let gradient = (stair.upward() / stair.run()).as_vec2();
    let level_share = (stair.run() / DVec2::new(stair.run(), high - low).length()) as f32;
    let [up, down] = [stair.spec.speed_up, stair.spec.speed_down].map(|speed| speed * level_share);
    [bottom.z, (high - low) as f32, bottom.x, bottom.y, gradient.x, gradient.y, up, down]
}
