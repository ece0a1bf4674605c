//! The walking distance to a set of targets, and the way there, for every cell: Sethian's fast marching
//! method, on cells of different sizes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::quadtree::{Cell, Quadtree};

/// A route keeps a body this many meters from walls, where it can.
const WALL_MARGIN: f32 = 0.07;

/// The cost of a meter along a wall, beyond that of one in the open.
const WALL_COST: f32 = 2.0;

/// The cost of a meter in a gap that is too narrow. Whoever is pushed into one then leaves by its nearer end.
const NARROW_COST: f32 = 500.0;

/// The distance from a cell that no route reaches.
pub(crate) const UNREACHABLE: f32 = 1e9;

/// The shortest path from a cell's center.
#[derive(Clone, Copy)]
pub(super) struct FieldSample {
    /// Its length in meters, counted a little longer near walls. It is negative within a target.
    pub distance: f32,
    /// The unit vector along which it starts.
    pub direction: Vec2,
}

/// Which cells share a side.
pub(super) struct Graph {
    /// For each cell, the index of its first entry in `edges`.
    starts: Vec<u32>,
    /// Each entry is twice the neighbor's index, plus one if the neighbor lies along y.
    edges: Vec<u32>,
}

impl Graph {
    pub fn new(tree: &Quadtree) -> Self {
        let mut pairs: Vec<[u32; 2]> = Vec::with_capacity(5 * tree.cells.len());
        for (number, cell) in tree.cells.iter().enumerate().skip(1) {
            for (axis, side) in [(0, Vec2::X), (0, -Vec2::X), (1, Vec2::Y), (1, -Vec2::Y)] {
                let beyond = cell.center + (side * 0.6 + side.perp() * 0.1) * cell.size;
                let other = tree.find(cell.layer as usize, beyond.as_dvec2());
                // Smaller neighbors find this cell, and speak for both.
                if other != number && tree.cells[other].size >= cell.size {
                    pairs.push([number as u32, 2 * other as u32 + axis]);
                    pairs.extend(
                        (tree.cells[other].size > cell.size)
                            .then_some([other as u32, 2 * number as u32 + axis]),
                    );
                }
            }
        }
        let mut starts = vec![0; tree.cells.len() + 2];
        pairs.iter().for_each(|[cell, _]| starts[*cell as usize + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut edges = vec![0; pairs.len()];
        for [cell, edge] in pairs {
            edges[starts[cell as usize + 1] as usize] = edge;
            starts[cell as usize + 1] += 1;
        }
        Self { starts, edges }
    }

    /// A cell's neighbors, each with the axis along which it lies.
    pub fn around(&self, cell: usize) -> impl Iterator<Item = (usize, usize)> {
        let edges = &self.edges[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        edges.iter().map(|edge| (*edge as usize / 2, *edge as usize % 2))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Open,
    /// It is at a target, and its way is exact.
    Seeded,
    Known,
}

/// A front that spreads over the cells, for bodies of one radius.
pub(super) struct FastMarching<'a> {
    cells: &'a [Cell],
    graph: &'a Graph,
    radius: f32,
    pub samples: Vec<FieldSample>,
    progress: Vec<Progress>,
    /// The cells on the front, keyed by distance in the high 32 bits and by cell in the low ones.
    front: BinaryHeap<Reverse<u64>>,
}

impl<'a> FastMarching<'a> {
    pub fn new(cells: &'a [Cell], graph: &'a Graph, radius: f32) -> Self {
        let samples = vec![FieldSample { distance: UNREACHABLE, direction: Vec2::ZERO }; cells.len()];
        Self {
            cells,
            graph,
            radius,
            samples,
            progress: vec![Progress::Open; cells.len()],
            front: BinaryHeap::new(),
        }
    }

    /// Starts the front at a cell, unless that has a shorter way already.
    pub fn seed(&mut self, cell: usize, sample: FieldSample) {
        if self.progress[cell] != Progress::Known && self.offer(cell, sample) {
            self.progress[cell] = Progress::Seeded;
        }
    }

    /// Spreads the front as far as it goes.
    pub fn run(&mut self) {
        let graph = self.graph;
        while let Some(Reverse(entry)) = self.front.pop() {
            let cell = entry as u32 as usize;
            if std::mem::replace(&mut self.progress[cell], Progress::Known) == Progress::Known {
                continue;
            }
            for (next, _) in graph.around(cell) {
                if self.progress[next] == Progress::Open && self.leads(next, cell) {
                    self.offer(next, self.sample_at(next));
                }
            }
        }
    }

    fn offer(&mut self, cell: usize, sample: FieldSample) -> bool {
        let is_shorter = sample.distance < self.samples[cell].distance;
        if is_shorter {
            self.samples[cell] = sample;
            let bits = sample.distance.to_bits();
            let rank = if sample.distance.is_sign_negative() { !bits } else { bits | 1 << 31 };
            self.front.push(Reverse(u64::from(rank) << 32 | cell as u64));
        }
        is_shorter
    }

    /// Whether a route may go from one cell into the next. It may lead out of a gap that is too narrow, or
    /// out of a cell that a wall touches, but not in.
    fn leads(&self, from: usize, to: usize) -> bool {
        // Right beside the end of a wall, a cell cannot tell how wide the gap is.
        let fits = |cell: &Cell| {
            cell.is_open() && cell.clearance >= 0.5 * self.radius && !cell.is_too_narrow(self.radius)
        };
        let (from, to) = (&self.cells[from], &self.cells[to]);
        from.is_free && to.is_open() && (fits(to) || !fits(from))
    }

    /// Solves the eikonal equation from the best known neighbor along each axis.
    fn sample_at(&self, number: usize) -> FieldSample {
        let cell = &self.cells[number];
        let cost = match cell.is_too_narrow(self.radius) {
            true => NARROW_COST,
            false => 1.0 + WALL_COST * (1.0 - cell.clearance / (self.radius + WALL_MARGIN)).max(0.0),
        };
        // For each axis: the distance at a point on it, and the offset to that point.
        let mut best = [(UNREACHABLE, 1.0f32); 2];
        for (other, axis) in self.graph.around(number) {
            if self.progress[other] == Progress::Known && self.leads(number, other) {
                let (offset, sample) = (self.cells[other].center - cell.center, self.samples[other]);
                let distance = sample.distance + sample.direction[1 - axis] * offset[1 - axis];
                if distance + cost * offset[axis].abs() < best[axis].0 + cost * best[axis].1.abs() {
                    best[axis] = (distance, offset[axis]);
                }
            }
        }
        let (known, offsets) = (Vec2::new(best[0].0, best[1].0), Vec2::new(best[0].1, best[1].1));
        let straight = known + cost * offsets.abs();
        if straight.min_element() <= known.max_element() {
            let axis = Vec2::AXES[straight.min_position()];
            return FieldSample { distance: straight.min_element(), direction: axis * offsets.signum() };
        }
        let (weights, apart) = ((offsets * offsets).recip(), known.x - known.y);
        let root =
            (weights.element_sum() * cost * cost - weights.element_product() * apart * apart).max(0.0).sqrt();
        let distance = known.y + (weights.x * apart + root) / weights.element_sum();
        FieldSample {
            distance,
            direction: ((distance - known) / offsets).normalize_or(offsets.signum() * 0.5f32.sqrt()),
        }
    }
}
