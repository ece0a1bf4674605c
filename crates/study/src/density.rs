//! Density and speed over a level, by Edie's definitions (1963): within an area and a span of time, density is
//! the time that people spend there over area times span, and speed is the distance that they cover over that time.

use geo::{BooleanOps, Coord, MultiPolygon, Rect};

use teem_crowd::site::rings;

/// s: the span.
pub const SPAN: f64 = 4.0;

/// m: the side of the squares in which speed is set against density.
pub const SQUARE: f64 = 2.0;

/// m: the deviation of the bell that the map is smoothed with.
pub const SMOOTHING: f64 = 0.5;

/// m: the finest cell.
const CELL: f64 = 0.25;
const MOST_CELLS: f64 = 250_000.0;

/// Each cell's share of floor is counted on this many points each way.
const PROBES: usize = 4;

/// Cells over a level, row by row from the south.
pub struct Grid {
    pub rect: Rect,
    pub columns: usize,
    rows: usize,
    /// m
    side: f64,
    /// The share of each cell that is floor, smoothed.
    open: Vec<f64>,
    /// s: the time that people have spent in each during the present span.
    presence: Vec<f64>,
    /// People a square meter: the most in any span.
    pub peak: Vec<f64>,
    squares: Vec<Square>,
}

/// Some cells together, and what happened in them during the present span.
#[derive(Clone, Copy, Default)]
struct Square {
    /// m²
    floor: f64,
    /// s, of everyone.
    presence: f64,
    /// s, of those whose speed counts.
    walking: f64,
    /// m, of the same.
    distance: f64,
}

impl Grid {
    pub fn new(bounds: Rect, floor: &MultiPolygon, obstacles: &MultiPolygon) -> Self {
        let finest = (bounds.width() * bounds.height() / MOST_CELLS)
            .sqrt()
            .max(bounds.width().max(bounds.height()) / 4000.0);
        let side = CELL * (finest / CELL).log2().ceil().max(0.0).exp2();
        let [columns, rows] =
            [bounds.width(), bounds.height()].map(|length| ((length / side).ceil() as usize).max(1));
        let open = coverage(&floor.difference(obstacles), bounds.min(), side, [columns, rows]);
        let mut grid = Self {
            rect: Rect::new(bounds.min(), bounds.min() + Coord { x: columns as f64, y: rows as f64 } * side),
            columns,
            rows,
            side,
            open: smoothed(&open, columns, side),
            presence: vec![0.0; open.len()],
            peak: vec![0.0; open.len()],
            squares: Vec::new(),
        };
        grid.squares.resize(grid.square(columns - 1, rows - 1) + 1, Square::default());
        for (cell, share) in open.iter().enumerate() {
            let square = grid.square(cell % columns, cell / columns);
            grid.squares[square].floor += share * side * side;
        }
        grid
    }

    /// Someone has spent `seconds` here. Their speed is given if it counts.
    pub fn add(&mut self, place: Coord, seconds: f64, speed: Option<f64>) {
        let Coord { x, y } = (place - self.rect.min()) / self.side;
        if !(0.0..self.columns as f64).contains(&x) || !(0.0..self.rows as f64).contains(&y) {
            return;
        }
        // The four nearest cells share the time, or people who stand in rows would beat against the cells.
        for (row, row_share) in nearest_two(y, self.rows) {
            for (column, share) in nearest_two(x, self.columns) {
                self.presence[row * self.columns + column] += seconds * row_share * share;
            }
        }
        let square = self.square(x as usize, y as usize);
        let square = &mut self.squares[square];
        square.presence += seconds;
        if let Some(speed) = speed {
            square.walking += seconds;
            square.distance += speed * seconds;
        }
    }

    /// Ends a span of `seconds`. Each square that people walked in gives its density and speed.
    pub fn end_span(&mut self, seconds: f64, mut sample: impl FnMut([f64; 2])) {
        let presence = smoothed(&self.presence, self.columns, self.side);
        for ((peak, presence), open) in self.peak.iter_mut().zip(presence).zip(&self.open) {
            // Deep in a wall there is too little floor to divide by.
            *peak = peak.max(presence / (open.max(0.2) * self.side * self.side * seconds));
        }
        self.presence.fill(0.0);
        for square in &mut self.squares {
            let Square { floor, presence, walking, distance } = *square;
            if floor >= SQUARE * SQUARE / 2.0 && walking >= (presence / 2.0).max(1.0) {
                sample([presence / (floor * seconds), distance / walking]);
            }
            *square = Square { floor, ..Square::default() };
        }
    }

    /// The number of the square that a cell is in.
    fn square(&self, column: usize, row: usize) -> usize {
        let cells = (SQUARE / self.side).max(1.0) as usize;
        row / cells * self.columns.div_ceil(cells) + column / cells
    }
}

/// The cells whose middles lie either side of a place that is given in cells, each with its share.
fn nearest_two(place: f64, count: usize) -> [(usize, f64); 2] {
    let place = (place - 0.5).max(0.0);
    let (below, share) = (place as usize, place.fract());
    [(below, 1.0 - share), ((below + 1).min(count - 1), share)]
}

/// The share of each cell that lies within `area`, by filling between its edges' crossings along rows of probes.
fn coverage(area: &MultiPolygon, corner: Coord, side: f64, [columns, rows]: [usize; 2]) -> Vec<f64> {
    let mut crossings = vec![Vec::new(); rows * PROBES];
    let in_probes = |place: Coord| (place - corner) * (PROBES as f64 / side) - Coord { x: 0.5, y: 0.5 };
    for edge in rings(area).flat_map(|ring| ring.lines()) {
        let (from, to) = (in_probes(edge.start), in_probes(edge.end));
        let spanned = crossings
            .iter_mut()
            .enumerate()
            .take(from.y.max(to.y).ceil() as usize)
            .skip(from.y.min(to.y).ceil() as usize);
        spanned.for_each(|(row, found)| {
            found.push(from.x + (row as f64 - from.y) / (to.y - from.y) * (to.x - from.x))
        });
    }
    let mut shares = vec![0.0; columns * rows];
    for (row, mut found) in crossings.into_iter().enumerate() {
        found.sort_by(f64::total_cmp);
        for [from, to] in found.as_chunks().0 {
            for probe in from.ceil() as usize..(to.ceil() as usize).min(columns * PROBES) {
                shares[row / PROBES * columns + probe / PROBES] += 1.0 / (PROBES * PROBES) as f64;
            }
        }
    }
    shares
}

/// With a Gaussian bell, along the rows and then the columns.
fn smoothed(values: &[f64], columns: usize, side: f64) -> Vec<f64> {
    let reach = (2.5 * SMOOTHING / side) as isize;
    let bell: Vec<f64> =
        (-reach..=reach).map(|offset| (-0.5 * (offset as f64 * side / SMOOTHING).powi(2)).exp()).collect();
    let total: f64 = bell.iter().sum();
    let along = |values: Vec<f64>, (stride, length): (usize, usize)| {
        let mut spread = vec![0.0; values.len()];
        for (cell, value) in values.into_iter().enumerate().filter(|(_, value)| *value != 0.0) {
            let own = (cell / stride % length) as isize;
            for (offset, weight) in
                (-reach..).zip(&bell).filter(|(offset, _)| (0..length as isize).contains(&(own + offset)))
            {
                spread[cell.wrapping_add_signed(offset * stride as isize)] += value * weight / total;
            }
        }
        spread
    };
    [(1, columns), (columns, values.len() / columns)].into_iter().fold(values.to_vec(), along)
}
