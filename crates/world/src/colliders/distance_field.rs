//! Brush strokes as a grid of signed distances.
//!
//! Stamping the strokes in order gives the right outline, but wrong distances wherever they overlap or
//! erase. So the outline's points are then spread over the grid in two passes (Grevera, "The dead
//! reckoning signed distance transform", 2004), which gives a way out from anywhere inside the paint.

use glam::{UVec2, Vec2};
use teem_compute::lane::{Float, Lane, Table, Vec3, Word};

use super::{Nearest, Stroke};

/// Cells across the radius of the smallest brush, while the grid's size allows.
const CELLS_IN_RADIUS: f32 = 6.0;
/// About the most nodes: a rebuild then fits in a frame.
const NODE_BUDGET: f32 = 250_000.0;
/// The most cells along one side.
const MAX_SIDE: f32 = 4096.0;
/// Empty cells around the paint.
const MARGIN: f32 = 4.0;

/// The signed distance to the outline of some strokes, at the nodes of a square grid.
pub struct DistanceField {
    strokes: Vec<Stroke>,
    corner: Vec2,
    cell: f32,
    nodes: UVec2,
    distances: Table,
    is_blank: bool,
}

impl DistanceField {
    /// Builds the field of these strokes, applied in order.
    pub fn new(strokes: &[Stroke]) -> Self {
        let mut grid = Grid::around(strokes);
        for stroke in strokes {
            grid.stamp(stroke);
        }
        let is_blank = grid.distances.iter().all(|distance| *distance >= 0.0);
        if !is_blank {
            grid.measure_from_outline();
        }
        let Grid { corner, cell, nodes, distances } = grid;
        Self { strokes: strokes.to_vec(), corner, cell, nodes, distances: Table::new(&distances), is_blank }
    }

    /// The strokes that it was built from.
    pub fn strokes(&self) -> &[Stroke] {
        &self.strokes
    }

    /// Whether there is no paint. The distances then mean nothing.
    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        self.is_blank
    }

    /// The first node's place, in meters.
    pub fn corner(&self) -> Vec2 {
        self.corner
    }

    /// The spacing of the nodes, in meters.
    #[inline(always)]
    pub fn cell(&self) -> f32 {
        self.cell
    }

    /// The number of nodes along each axis.
    pub fn nodes(&self) -> UVec2 {
        self.nodes
    }

    /// Each node's distance in meters, negative inside, row by row.
    pub fn distances(&self) -> &[f32] {
        self.distances.values()
    }

    /// The outline nearest to the x and y of `point`. Beyond the grid, the distance is a lower bound.
    #[inline(always)]
    pub(super) fn nearest<L: Lane>(&self, point: Vec3<L>) -> Nearest<L> {
        let place = (point - Vec3::param(self.corner.extend(0.0))) * Float::param(1.0 / self.cell);
        let last_node = Vec3::param((self.nodes - 1).as_vec2().extend(0.0));
        let inside = place.clamp(Vec3::zero(), last_node);
        let (column, row) =
            (inside.x.floor().min(last_node.x - 1.0), inside.y.floor().min(last_node.y - 1.0));
        let (across, up) = (inside.x - column, inside.y - row);

        let width = Word::param(self.nodes.x);
        let first = row.to_word() * width + column.to_word();
        let low = (Float::gather(&self.distances, first), Float::gather(&self.distances, first + 1));
        let high = (
            Float::gather(&self.distances, first + width),
            Float::gather(&self.distances, first + width + 1),
        );
        let (below, above) = (low.0.lerp(low.1, across), high.0.lerp(high.1, across));
        let distance = below.lerp(above, up);
        let slope = Vec3::new((low.1 - low.0).lerp(high.1 - high.0, up), above - below, Float::splat(0.0));
        let (normal, _) = slope.direction_or(Vec3::splat([0.0, 1.0, 0.0]));

        // The paint lies within the grid, so the way to it turns by at least a right angle at the edge.
        let beyond = (place - inside) * Float::param(self.cell);
        let (outward, _) = (beyond + normal * distance).direction_or(normal);
        let square = beyond.length_squared();
        let from_outside = Nearest { distance: (square + distance * distance).sqrt(), normal: outward };
        square.gt(0.0).select(from_outside, Nearest { distance, normal })
    }
}

struct Grid {
    corner: Vec2,
    cell: f32,
    nodes: UVec2,
    distances: Vec<f32>,
}

impl Grid {
    fn around(strokes: &[Stroke]) -> Self {
        let (mut low, mut high, mut finest) = (Vec2::MAX, Vec2::MIN, f32::MAX);
        for stroke in strokes {
            finest = finest.min(stroke.radius);
            for point in stroke.points.iter().filter(|_| !stroke.erase) {
                low = low.min(Vec2::from(*point) - stroke.radius);
                high = high.max(Vec2::from(*point) + stroke.radius);
            }
        }
        if low.x > high.x {
            return Self { corner: Vec2::ZERO, cell: 1.0, nodes: UVec2::splat(2), distances: vec![1.0; 4] };
        }
        let size = high - low;
        // Nodes must also be far enough apart for an `f32` to tell them apart.
        let coarsest_needed =
            (size.element_product() / NODE_BUDGET).sqrt().max(size.max_element() / MAX_SIDE);
        let cell = (finest / CELLS_IN_RADIUS)
            .max(coarsest_needed)
            .max(low.abs().max(high.abs()).max_element() * 1e-6);
        let nodes = (size / cell + 2.0 * MARGIN + 1.0).ceil().as_uvec2();
        Self {
            corner: low - MARGIN * cell,
            cell,
            nodes,
            distances: vec![MARGIN * cell; nodes.element_product() as usize],
        }
    }

    fn place(&self, column: usize, row: usize) -> Vec2 {
        self.corner + Vec2::new(column as f32, row as f32) * self.cell
    }

    fn stamp(&mut self, stroke: &Stroke) {
        // A stroke thinner than the cells would fall between the nodes and leak.
        let radius = stroke.radius.max(1.5 * self.cell);
        let path = stroke.points.iter().map(|point| Vec2::from(*point));
        for (from, to) in path.clone().take(1).chain(path.clone()).zip(path) {
            let reach = radius + 3.0 * self.cell;
            let node = |point: Vec2| ((point - self.corner) / self.cell).as_uvec2().min(self.nodes - 1);
            let (first, last) = (node(from.min(to) - reach), node(from.max(to) + reach));
            let along = (to - from) / (to - from).length_squared().max(1e-20);
            for row in first.y as usize..=last.y as usize {
                for column in first.x as usize..=last.x as usize {
                    let offset = self.place(column, row) - from;
                    let brush = (offset - (to - from) * offset.dot(along).clamp(0.0, 1.0)).length() - radius;
                    let distance = &mut self.distances[row * self.nodes.x as usize + column];
                    *distance = if stroke.erase { distance.max(-brush) } else { distance.min(brush) };
                }
            }
        }
    }

    /// Replaces the distances by true ones, except next to the outline, where the stamps' are better.
    fn measure_from_outline(&mut self) {
        let (width, height) = (self.nodes.x as usize, self.nodes.y as usize);
        let mut outline = vec![Vec2::splat(1e18); self.distances.len()];
        let mut is_stamped = vec![false; self.distances.len()];
        for row in 1..height - 1 {
            for column in 1..width - 1 {
                let node = row * width + column;
                let here = self.distances[node];
                let [left, right, below, above] =
                    [node - 1, node + 1, node - width, node + width].map(|at| self.distances[at]);
                if [left, right, below, above].iter().any(|there| (*there < 0.0) != (here < 0.0)) {
                    let outward = Vec2::new(right - left, above - below).normalize_or_zero();
                    outline[node] = self.place(column, row) - outward * here;
                    is_stamped[node] = true;
                }
            }
        }

        for direction in [1, -1] {
            let order = |len: usize, index: usize| if direction == 1 { index } else { len - 1 - index };
            for row in (0..height).map(|index| order(height, index)) {
                // Each row takes from the row before it going one way, and from itself coming back.
                for column in (0..width).map(|index| order(width, index)) {
                    let visited = [(-direction, 0), (-1, -direction), (0, -direction), (1, -direction)];
                    self.take_nearer(&mut outline, column, row, &visited);
                }
                for column in (0..width).rev().map(|index| order(width, index)) {
                    self.take_nearer(&mut outline, column, row, &[(direction, 0)]);
                }
            }
        }

        for node in (0..outline.len()).filter(|node| !is_stamped[*node]) {
            let measured = self.place(node % width, node / width).distance(outline[node]);
            let stamped = self.distances[node];
            // Outside and close by, a stamp is exact unless an eraser has left a ghost of it.
            let is_exact =
                stamped > 0.0 && stamped < 3.0 * self.cell && (measured - stamped).abs() < 0.25 * self.cell;
            self.distances[node] = if is_exact { stamped } else { measured.copysign(stamped) };
        }
    }

    /// Gives a node its neighbors' outline point if that is nearer than its own.
    #[inline]
    fn take_nearer(&self, outline: &mut [Vec2], column: usize, row: usize, neighbors: &[(isize, isize)]) {
        let (width, place) = (self.nodes.x as usize, self.place(column, row));
        let mut best = outline[row * width + column];
        for (across, up) in neighbors {
            let (x, y) = (column.wrapping_add_signed(*across), row.wrapping_add_signed(*up));
            if x < width && y < self.nodes.y as usize {
                let theirs = outline[y * width + x];
                if place.distance_squared(theirs) < place.distance_squared(best) {
                    best = theirs;
                }
            }
        }
        outline[row * width + column] = best;
    }
}
