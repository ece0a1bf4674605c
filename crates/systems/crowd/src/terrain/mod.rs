//! The site as tables that a kernel looks up in constant time: the walls near a point, and the way from it.
//!
//! `layer` gathers what bounds each floor and stair, `quadtree` cuts them into cells, and `fast_marching` finds the
//! shortest path from each cell to each destination. `stream` finds how a crowd's path differs from that. `lookup`
//! and `slide` are the lane code that reads the result.

mod fast_marching;
mod layer;
mod lookup;
mod multigrid;
mod quadtree;
mod section;
mod slide;
mod stream;
mod target;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::f32::consts::TAU;

use glam::{DVec2, Vec2};
use teem_compute::lane::Table;
use teem_core::{Error, Origin, Result};
use teem_world::colliders::Collider;

use fast_marching::{FastMarching, FieldSample, Graph};
use layer::Layer;
use lookup::{ANGLES, CELL_WORDS, LAYER_WORDS, NO_TURN, TURN_UNIT};
pub(crate) use lookup::{Leaf, Location, NEAREST_WALL, SECOND_WALL, Wall};
pub(crate) use quadtree::WIDEST_PASSAGE;
use quadtree::{Cell, Node, Quadtree, Roots};
pub(crate) use slide::Body;
use stream::{Field, Streams};
use target::Target;

use crate::geometry::Segment;
use crate::routes::{Destination, End, Routes};
use crate::site::{Site, Stair};
use crate::spec::{CrowdSpec, Model};

/// This many meters are added to the distances of paths that lead only to a door that is still shut, so a distance
/// at least this long marks one. Any path that is open now is shorter, and wins.
pub(crate) const VIA_SHUT_DOOR: f32 = 65_536.0;

/// Cells within this many meters of a threshold refer to it.
const THRESHOLD_REACH: f64 = 1.0;

/// The limit on cells times destinations, which comes to a gigabyte.
const MAX_SAMPLES: usize = 1 << 28;

/// What a terrain is made of, besides the site.
pub(crate) struct Conditions {
    /// The state of each door.
    pub doors: Vec<DoorState>,
    /// The colliders that are at rest.
    pub colliders: Vec<Collider>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum DoorState {
    Open,
    ShutForNow,
    ShutForGood,
}

/// The navigation tables of a site: a quadtree of cells, each with its nearest walls and a sample of every
/// destination's distance field.
pub(crate) struct Terrain {
    /// What the tables were made from. [`Self::free_tree`] empties it.
    tree: Quadtree,
    cell_count: usize,
    /// [`LAYER_WORDS`] for each layer.
    layers: Table,
    /// The quadtrees' nodes. A branch is the index of the first of its four children, and a leaf is `-1 - cell`.
    nodes: Table,
    /// [`CELL_WORDS`] for each cell.
    cells: Table,
    /// Field by field, a word for each cell: the distance, with the direction in place of its lowest bits.
    samples: Table,
    /// In the same order, a byte for each cell: the angle from the shortest path to the stream. Only pedestrians
    /// have them.
    turns: Table,
    /// The thresholds' segments, each as its start and the vector to its end. The first has no length, and stands
    /// for none.
    threshold_segments: Table,
    /// The layers from this one on are stairs.
    first_stair: u32,
    /// Whether there are zones or stairs.
    slows: bool,
    /// The width of the narrowest passage that anyone fits, in meters.
    pub narrowest: f32,
    /// A hash of the tables, which tells whether the terrain has changed.
    pub fingerprint: u64,
}

impl Terrain {
    pub fn new(
        spec: &CrowdSpec,
        site: &Site,
        routes: &Routes,
        conditions: &Conditions,
        origin: Origin,
    ) -> Result<Self> {
        let radii = spec.radii();
        let shut: Vec<bool> = conditions.doors.iter().map(|state| *state != DoorState::Open).collect();
        let tree = Quadtree::new(&Layer::all(site, &shut, &conditions.colliders, origin), radii)?;
        let (cell_count, fields) = (tree.cells.len(), routes.destinations.len());
        if cell_count.saturating_mul(fields) > MAX_SAMPLES {
            let cause =
                format!("the ways to {fields} destinations over this site would take over a gigabyte");
            return Err(Error::input(cause, "use fewer goals or exits, or let groups take the nearest exit"));
        }
        let graph = Graph::new(&tree);
        let field = |destination: &Destination| {
            field(site, destination, conditions, &tree, &graph, origin.0.truncate())
        };
        let (mut samples, mut turns) = (vec![0.0; cell_count * fields], Vec::new());
        let has_streams = spec.chosen_model() == Model::Pedestrian;
        turns.resize(if has_streams { samples.len().next_multiple_of(4) } else { 0 }, 0u8);
        let mut numbers = Vec::from_iter(0..fields);
        let radius = |number: &usize| routes.destinations[*number].radius;
        numbers.sort_by(|a, b| radius(a).total_cmp(&radius(b)));
        for alike in numbers.chunk_by(|a, b| radius(a) == radius(b)) {
            let streams = has_streams.then(|| Streams::new(&tree.cells, &graph, radius(&alike[0])));
            for batch in alike.chunks(Streams::BATCH) {
                let found: Vec<Field> =
                    batch.iter().map(|number| field(&routes.destinations[*number])).collect();
                for (number, angles) in
                    batch.iter().zip(streams.iter().flat_map(|streams| streams.turns(&found)))
                {
                    let bytes =
                        angles.into_iter().map(|angle| (angle / TAU / TURN_UNIT + (NO_TURN + 0.5)) as u8);
                    turns[number * cell_count..].iter_mut().zip(bytes).for_each(|(to, byte)| *to = byte);
                }
                for (number, field) in batch.iter().zip(found) {
                    samples[number * cell_count..]
                        .iter_mut()
                        .zip(field.samples)
                        .for_each(|(to, sample)| *to = pack_sample(sample));
                }
            }
        }
        let (samples, turns) =
            (Table::new(&std::mem::take(&mut samples)), Table::new(&bytemuck::pod_collect_to_vec(&turns)));

        let slopes = site.floors.iter().map(|floor| level(floor.elevation - origin.0.z));
        let slopes = slopes.chain(site.stairs.iter().map(|stair| slope(stair, site, origin)));
        let layers: Vec<_> =
            tree.roots.iter().zip(slopes).map(|(roots, slope)| layer_words(roots, slope)).collect();
        let node_word = |node: &Node| match *node {
            Node::Branch(first) => first as f32,
            Node::Leaf(cell) => -1.0 - cell as f32,
        };
        let nodes = Table::new(&tree.nodes.iter().map(node_word).collect::<Vec<_>>());
        let (threshold_segments, nearest_thresholds) =
            threshold_segments(site, &tree.cells, origin.0.truncate());
        let cells = tree.cells.iter().zip(nearest_open_centers(&tree.cells, &graph)).zip(nearest_thresholds);
        let cells: Vec<_> =
            cells.map(|((cell, open_center), threshold)| cell_words(cell, open_center, threshold)).collect();
        let (layers, cells) = (Table::new(layers.as_flattened()), Table::new(cells.as_flattened()));
        let fingerprint = [&layers, &nodes, &cells, &samples].iter().fold(0, |seed, table| {
            xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::cast_slice(table.values()), seed)
        });
        let slows = !(site.zones.is_empty() && site.stairs.is_empty());
        let passages = tree.cells.iter().filter(|cell| cell.is_free && !cell.is_too_narrow(radii[0]));
        let narrowest = passages.map(|cell| cell.passage).fold(f32::MAX, f32::min);
        let first_stair = site.floors.len() as u32;
        Ok(Self {
            tree,
            cell_count,
            layers,
            nodes,
            cells,
            samples,
            turns,
            threshold_segments,
            first_stair,
            slows,
            narrowest,
            fingerprint,
        })
    }

    /// Frees what only placing people needs, which is half of its memory. Kernels alone can read it then.
    pub fn free_tree(&mut self) {
        (self.tree.nodes, self.tree.cells) = Default::default();
    }

    /// The size of its tables, in bytes.
    #[cfg(feature = "gpu")]
    pub fn bytes(&self) -> usize {
        [&self.layers, &self.nodes, &self.cells, &self.samples, &self.turns]
            .iter()
            .map(|table| size_of_val(table.values()))
            .sum()
    }

    /// How far a point on a floor is from the nearest wall, in meters. It is negative off that floor.
    pub fn clearance(&self, floor: usize, point: DVec2) -> f64 {
        let cell = &self.tree.cells[self.tree.find(floor, point)];
        cell.clearance_at(point) * if cell.is_free && cell.layer as usize == floor { 1.0 } else { -1.0 }
    }

    /// The width of the passage that a point is in, in meters, if that is too narrow for a body of this radius.
    pub fn narrow_gap_width(&self, floor: usize, point: DVec2, radius: f32) -> Option<f32> {
        let cell = &self.tree.cells[self.tree.find(floor, point)];
        (cell.is_free && cell.is_too_narrow(radius)).then_some(cell.passage)
    }

    /// Whether a field leads from a point, or from beside it if a wall touches its cell.
    pub fn leads_from(&self, field: usize, floor: usize, point: DVec2) -> bool {
        let size = f64::from(self.tree.cells[self.tree.find(floor, point)].size);
        let beside = if self.clearance(floor, point) < 2.0 * size { size } else { 0.0 };
        [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].iter().any(|step| {
            let cell = self.tree.find(floor, point + step * beside);
            self.samples.values()[field * self.cell_count + cell] < VIA_SHUT_DOOR
        })
    }
}

/// The way from each cell to a destination, or else to a door that will open.
fn field(
    site: &Site,
    Destination { ends, radius }: &Destination,
    conditions: &Conditions,
    tree: &Quadtree,
    graph: &Graph,
    origin: DVec2,
) -> Field {
    let (cells, mut seeds) = (&tree.cells[..], Vec::new());
    for end in ends {
        seeds.extend(match *end {
            End::Goal(goal) => Target::of_goal(&site.goals[goal], origin).seeds(cells, *radius),
            End::Exit(exit) => {
                Target::of_feature(&site.route_targets[exit], origin).exit_seeds(tree, *radius)
            }
        });
    }
    // Whoever is between a door and its threshold when it shuts is through.
    let shut = site.door_recesses.iter().filter(|it| conditions.doors[it.door] != DoorState::Open);
    for recess in shut.filter(|it| ends.contains(&End::Exit(it.exit))) {
        let (area, floor) = (recess.area.from(origin), site.exits[recess.exit].floor as u32);
        let within = (0..cells.len())
            .filter(|cell| cells[*cell].layer == floor && area.holds(cells[*cell].center.as_dvec2()));
        seeds.extend(within.map(|cell| (cell, FieldSample { distance: -1.0, direction: Vec2::X })));
    }
    let mut march = FastMarching::new(cells, graph, *radius);
    seeds.iter().for_each(|(cell, sample)| march.seed(*cell, *sample));
    march.run();
    for door in (0..site.doors.len()).filter(|door| conditions.doors[*door] == DoorState::ShutForNow) {
        for (cell, sample) in Target::of_feature(&site.shut_door(door), origin).seeds(cells, *radius) {
            march.seed(cell, FieldSample { distance: sample.distance + 1.01 * VIA_SHUT_DOOR, ..sample });
        }
    }
    march.run();
    Field { samples: march.samples, ends: seeds.into_iter().map(|(cell, _)| cell).collect() }
}

/// Packs a distance and a direction into one word, for [`Terrain::sample_turned_field`] to unpack.
fn pack_sample(FieldSample { distance, direction }: FieldSample) -> f32 {
    let angle = (libm::atan2f(direction.y, direction.x) / TAU * ANGLES as f32).round() as i32 as u32 % ANGLES;
    // A GPU may flush a word that looks like a tiny number.
    let distance = if distance.abs() < 1e-6 { 1e-6 } else { distance };
    f32::from_bits((distance.to_bits() + ANGLES / 2) / ANGLES * ANGLES + angle)
}

/// The segments of all thresholds, and for each cell the nearest of them that a step from it may cross.
fn threshold_segments(site: &Site, cells: &[Cell], origin: DVec2) -> (Table, Vec<usize>) {
    let (mut words, mut nearest) = (vec![[0.0; 4]], vec![(f64::MAX, 0); cells.len()]);
    for threshold in &site.thresholds {
        let pieces = threshold
            .paths()
            .flat_map(Segment::all)
            .map(|segment| Segment(segment.0 - origin, segment.1 - origin));
        let pieces: Vec<(usize, Segment)> = (words.len()..).zip(pieces).collect();
        words.extend(pieces.iter().map(|(_, Segment(start, end))| {
            [start.x, start.y, end.x - start.x, end.y - start.y].map(|value| value as f32)
        }));
        let ends = || pieces.iter().flat_map(|(_, segment)| [segment.0, segment.1]);
        let (low, high) = (ends().fold(DVec2::MAX, DVec2::min), ends().fold(DVec2::MIN, DVec2::max));
        for (cell, nearest) in
            cells.iter().zip(&mut nearest).filter(|(cell, _)| cell.layer as usize == threshold.floor)
        {
            let (center, reach) = (cell.center.as_dvec2(), THRESHOLD_REACH + f64::from(cell.size));
            if center.cmpge(low - reach).all() && center.cmple(high + reach).all() {
                let distances = pieces.iter().map(|(number, segment)| (segment.distance_to(center), *number));
                *nearest =
                    distances.fold(*nearest, |least, other| if other.0 < least.0 { other } else { least });
            }
        }
    }
    (Table::new(words.as_flattened()), nearest.into_iter().map(|(_, index)| index).collect())
}

/// For each cell, the center of the nearest that is open, or its own if it is free.
fn nearest_open_centers(cells: &[Cell], graph: &Graph) -> Vec<Vec2> {
    let mut nearest_open_centers: Vec<Option<Vec2>> =
        cells.iter().map(|cell| cell.is_open().then_some(cell.center)).collect();
    let mut queue: VecDeque<usize> = (0..cells.len()).filter(|cell| cells[*cell].is_open()).collect();
    while let Some(cell) = queue.pop_front() {
        for (next, _) in graph.around(cell) {
            if nearest_open_centers[next].is_none() && cells[next].layer == cells[cell].layer {
                nearest_open_centers[next] = nearest_open_centers[cell];
                queue.push_back(next);
            }
        }
    }
    cells
        .iter()
        .zip(nearest_open_centers)
        .map(|(cell, open_center)| open_center.filter(|_| !cell.is_free).unwrap_or(cell.center))
        .collect()
}

/// A cell's row of the table, in the order of [`lookup::CellWord`].
fn cell_words(cell: &Cell, center: Vec2, threshold: usize) -> [f32; CELL_WORDS] {
    let room = if cell.is_free { cell.room } else { -1.0 };
    let [(a, along_a), (b, along_b)] = cell.walls.map(|[start, end]| (start, end - start));
    [
        center.x,
        center.y,
        room,
        cell.layer as f32,
        cell.speed_factor,
        cell.passage,
        threshold as f32,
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

/// A layer's row of the table, in the order of [`lookup::LayerWord`].
fn layer_words(roots: &Roots, slope: [f32; 9]) -> [f32; LAYER_WORDS] {
    let (corner, count) = (roots.corner.as_vec2(), roots.count.as_vec2());
    let top = [corner.x, corner.y, roots.size as f32, count.x, count.y, roots.first as f32];
    std::array::from_fn(|index| top.get(index).copied().unwrap_or_else(|| slope[index - top.len()]))
}

/// The words of a floor from `LayerWord::Base` on: no rise, and speeds and a width that limit nothing.
fn level(elevation: f64) -> [f32; 9] {
    [elevation as f32, 0.0, 0.0, 0.0, 0.0, 0.0, 1e9, 1e9, 1e9]
}

/// The words of a stair from `LayerWord::Base` on.
fn slope(stair: &Stair, site: &Site, origin: Origin) -> [f32; 9] {
    let [low, high] = stair.floors.map(|floor| site.floors[floor].elevation);
    let bottom = origin.local([stair.spec.bottom[0], stair.spec.bottom[1], low]);
    let gradient = (stair.upward() / stair.run()).as_vec2();
    let level_share = (stair.run() / DVec2::new(stair.run(), high - low).length()) as f32;
    let [up, down] = [stair.spec.speed_up, stair.spec.speed_down].map(|speed| speed * level_share);
    [
        bottom.z,
        (high - low) as f32,
        bottom.x,
        bottom.y,
        gradient.x,
        gradient.y,
        up,
        down,
        stair.spec.width as f32,
    ]
}
