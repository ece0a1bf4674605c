//! Density and speed over a level, by Edie's definitions (1963): within an area and a span of time, density is
//! the time that people spend there over area times span, and speed is the distance that they cover over that time.

use std::collections::BTreeMap;

use geo::{BooleanOps, Coord, MultiPolygon, Rect};
use teem_crowd::site::rings;

/// The span of time that each density is averaged over, in seconds.
pub const SPAN: f64 = 4.0;

/// The side of the squares in which speed is set against density, in meters.
pub const SQUARE: f64 = 2.0;

/// The standard deviation of the Gaussian that the map is smoothed with, in meters.
pub const SMOOTHING: f64 = 0.5;

/// The side of a cell, in meters.
const CELL: f64 = 0.25;

/// The number of cells along a square, along a tile, and across the halo around a tile, which holds all that
/// smoothing reaches.
const SQUARE_CELLS: usize = (SQUARE / CELL) as usize;
const TILE: usize = 64;
const HALO: usize = SQUARE_CELLS;

/// The number of cells along a tile with its halo.
const WIDTH: usize = TILE + 2 * HALO;

/// The most pixels in a picture of the peaks, and along its side.
const MOST_PIXELS: f64 = 250_000.0;
const WIDEST: f64 = 4000.0;

/// Each cell's share of floor is counted on this many points each way.
const PROBES: usize = 4;

/// Cells over a level. They are made in tiles where people go, so they are as fine on a site of any size.
pub struct DensityGrid {
    bounds: Rect,
    floor: MultiPolygon,
    /// The tiles, by row and column.
    tiles: BTreeMap<[usize; 2], Tile>,
}

/// A block of cells, stored row by row from the south.
struct Tile {
    /// The share of each cell that is floor, smoothed.
    open: Vec<f32>,
    /// The time that people have spent in each during the present span, in seconds. It is empty if nobody has.
    presence: Vec<f32>,
    /// The highest density of each cell in any span, in people a square meter.
    peak: Vec<f32>,
    /// The squares, which cover the tile without its halo.
    squares: Vec<Square>,
}

/// The highest densities on a level. Each pixel has the highest of its cells.
pub struct Peaks {
    pub rect: Rect,
    pub columns: usize,
    /// The densities in people a square meter, row by row from the south.
    pub densities: Vec<f64>,
}

/// Some cells together, and what happened in them during the present span.
#[derive(Clone, Copy, Default)]
struct Square {
    /// The area of floor, in square meters.
    floor: f64,
    /// The time that everyone has spent in it, in seconds.
    presence: f64,
    /// The time spent by those whose speed counts, in seconds.
    walking: f64,
    /// The distance that those covered, in meters.
    distance: f64,
}

impl DensityGrid {
    pub fn new(bounds: Rect, floor: &MultiPolygon, obstacles: &MultiPolygon) -> Self {
        Self { bounds, floor: floor.difference(obstacles), tiles: BTreeMap::new() }
    }

    /// Records that someone has spent `seconds` here. Their speed is given if it counts.
    pub fn add(&mut self, place: Coord, seconds: f64, speed: Option<f64>) {
        let Coord { x, y } = place - self.bounds.min();
        if !(0.0..=self.bounds.width()).contains(&x) || !(0.0..=self.bounds.height()).contains(&y) {
            return;
        }
        let tiles = |at: f64| {
            let [first, last] =
                [1.0 - HALO as f64, HALO as f64 - 1.0].map(|halo| (at / CELL + halo) as usize / TILE);
            first..=last
        };
        for (row, column) in tiles(y).flat_map(|row| tiles(x).map(move |column| (row, column))) {
            let offset =
                Coord { x: (column * TILE) as f64 - HALO as f64, y: (row * TILE) as f64 - HALO as f64 };
            let corner = self.bounds.min() + offset * CELL;
            let tile = self.tiles.entry([row, column]).or_insert_with(|| Tile::new(&self.floor, corner));
            tile.add(Coord { x, y } / CELL - offset, seconds, speed);
        }
    }

    /// Ends a span of `seconds`. Each square that people walked in gives its density and speed.
    pub fn end_span(&mut self, seconds: f64, mut sample: impl FnMut([f64; 2])) {
        self.tiles
            .values_mut()
            .filter(|tile| !tile.presence.is_empty())
            .for_each(|tile| tile.end_span(seconds, &mut sample));
    }

    pub fn peaks(&self) -> Peaks {
        let size = [self.bounds.width(), self.bounds.height()];
        let finest = (size[0] * size[1] / MOST_PIXELS).sqrt().max(size[0].max(size[1]) / WIDEST);
        let cells = ((finest / CELL).ceil() as usize).max(1);
        let side = CELL * cells as f64;
        let [columns, rows] = size.map(|length| ((length / side).ceil() as usize).max(1));
        let mut densities = vec![0.0f64; columns * rows];
        for ([row, column], tile) in &self.tiles {
            for (y, x) in (0..TILE).flat_map(|y| (0..TILE).map(move |x| (y, x))) {
                let (row, column) = ((row * TILE + y) / cells, (column * TILE + x) / cells);
                if row < rows && column < columns {
                    let pixel = &mut densities[row * columns + column];
                    *pixel = pixel.max(tile.peak[(y + HALO) * WIDTH + x + HALO].into());
                }
            }
        }
        let corner = self.bounds.min();
        Peaks {
            rect: Rect::new(corner, corner + Coord { x: columns as f64, y: rows as f64 } * side),
            columns,
            densities,
        }
    }
}

impl Tile {
    fn new(floor: &MultiPolygon, corner: Coord) -> Self {
        let open = coverage(floor, corner);
        let mut squares = vec![Square::default(); (TILE / SQUARE_CELLS).pow(2)];
        for (cell, share) in open.iter().enumerate() {
            if let Some(square) = square(cell % WIDTH, cell / WIDTH) {
                squares[square].floor += f64::from(*share) * CELL * CELL;
            }
        }
        Self { open: smoothed(open), presence: Vec::new(), peak: vec![0.0; WIDTH * WIDTH], squares }
    }

    /// Records presence at a place that is given in cells.
    fn add(&mut self, Coord { x, y }: Coord, seconds: f64, speed: Option<f64>) {
        self.presence.resize(WIDTH * WIDTH, 0.0);
        // The four nearest cells share the time, or people who stand in rows would beat against the cells.
        for (row, row_share) in nearest_two(y) {
            for (column, share) in nearest_two(x) {
                self.presence[row * WIDTH + column] += (seconds * row_share * share) as f32;
            }
        }
        let Some(square) = square(x as usize, y as usize).map(|square| &mut self.squares[square]) else {
            return;
        };
        square.presence += seconds;
        if let Some(speed) = speed {
            square.walking += seconds;
            square.distance += speed * seconds;
        }
    }

    fn end_span(&mut self, seconds: f64, mut sample: impl FnMut([f64; 2])) {
        let presence = smoothed(std::mem::take(&mut self.presence));
        for ((peak, presence), open) in self.peak.iter_mut().zip(presence).zip(&self.open) {
            // Deep in a wall there is too little floor to divide by.
            *peak = peak.max(presence / (open.max(0.2) * (CELL * CELL * seconds) as f32));
        }
        for square in &mut self.squares {
            let Square { floor, presence, walking, distance } = *square;
            if floor >= SQUARE * SQUARE / 2.0 && walking >= (presence / 2.0).max(1.0) {
                sample([presence / (floor * seconds), distance / walking]);
            }
            *square = Square { floor, ..Square::default() };
        }
    }
}

/// The index of the square that a tile's cell is in, unless the cell is in the halo.
fn square(column: usize, row: usize) -> Option<usize> {
    let within =
        |cell: usize| cell.checked_sub(HALO).filter(|cell| *cell < TILE).map(|cell| cell / SQUARE_CELLS);
    Some(within(row)? * (TILE / SQUARE_CELLS) + within(column)?)
}

/// The cells whose middles lie either side of a place that is given in cells, each with its share.
fn nearest_two(place: f64) -> [(usize, f64); 2] {
    let place = (place - 0.5).max(0.0);
    let (below, share) = (place as usize, place.fract());
    [(below, 1.0 - share), ((below + 1).min(WIDTH - 1), share)]
}

/// The share of each cell of a tile that lies within `area`, by filling between its edges' crossings along
/// rows of probes.
fn coverage(area: &MultiPolygon, corner: Coord) -> Vec<f32> {
    let mut crossings = vec![Vec::new(); WIDTH * PROBES];
    let in_probes = |place: Coord| (place - corner) * (PROBES as f64 / CELL) - Coord { x: 0.5, y: 0.5 };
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
    let mut shares = vec![0.0; WIDTH * WIDTH];
    for (row, mut found) in crossings.into_iter().enumerate() {
        found.sort_by(f64::total_cmp);
        for [from, to] in found.as_chunks().0 {
            for probe in from.ceil() as usize..(to.ceil() as usize).min(WIDTH * PROBES) {
                shares[row / PROBES * WIDTH + probe / PROBES] += 1.0 / (PROBES * PROBES) as f32;
            }
        }
    }
    shares
}

/// Smooths a tile with a Gaussian, along the rows and then the columns.
fn smoothed(values: Vec<f32>) -> Vec<f32> {
    let reach = (2.5 * SMOOTHING / CELL) as isize;
    let gaussian: Vec<f32> = (-reach..=reach)
        .map(|offset| (-0.5 * (offset as f64 * CELL / SMOOTHING).powi(2)).exp() as f32)
        .collect();
    let total: f32 = gaussian.iter().sum();
    let along = |values: Vec<f32>, stride: usize| {
        let mut spread = vec![0.0; values.len()];
        for (cell, value) in values.into_iter().enumerate().filter(|(_, value)| *value != 0.0) {
            let own = (cell / stride % WIDTH) as isize;
            for (offset, weight) in
                (-reach..).zip(&gaussian).filter(|(offset, _)| (0..WIDTH as isize).contains(&(own + offset)))
            {
                spread[cell.wrapping_add_signed(offset * stride as isize)] += value * weight / total;
            }
        }
        spread
    };
    [1, WIDTH].into_iter().fold(values, along)
}
