//! The loop over stencils on the CPU. It takes one thread: a color lasts microseconds, which is less than handing
//! its vertices to another core would.

use std::ops::Range;

use teem_compute::columns::{HostColumns, Read};
use teem_compute::lane::{Float, HostLane, Vec3, Word};
use teem_compute::{Simd, Task};

use super::order::Color;
use super::{FACTORS, Point, SLOTS, Solver};
use crate::state::{BUNDLE, WEIGHT};

pub(super) fn relax(simd: Simd, solver: &Solver, vertices: &mut HostColumns) {
    [relax_all::<2>, relax_all::<3>, relax_all::<4>][solver.arity - 2](simd, solver, vertices);
}

fn relax_all<const N: usize>(simd: Simd, solver: &Solver, vertices: &mut HostColumns) {
    let (stencils, is_flat) = (solver.stencils.host(), solver.is_flat);
    for Color { first, runs, gathered } in &solver.order.colors {
        simd.run(Runs::<N> { stencils, vertices, is_flat, first: *first, runs });
        if !gathered.is_empty() {
            simd.run(Gathered::<N> { stencils, vertices, is_flat, places: gathered.clone() });
        }
    }
}

/// The columns x, y and z, and the weights. One length lets the compiler check a vertex's bounds once.
#[inline(always)]
fn split(vertices: &mut HostColumns) -> ([&mut [u32]; 3], &[u32]) {
    let [xs, ys, zs, .., weights] = vertices.first_columns_mut::<{ WEIGHT.offset() + 1 }>();
    let len = xs.len();
    ([xs, &mut ys[..len], &mut zs[..len]], &weights[..len])
}

/// Solves the stencils of one color that come in bundles, with whole vector loads. `N` is their arity.
struct Runs<'a, const N: usize> {
    stencils: &'a HostColumns,
    vertices: &'a mut HostColumns,
    is_flat: bool,
    /// The place of the first stencil.
    first: usize,
    runs: &'a [[u32; 4]],
}

/// The columns of a vector of stencils that solving them reads.
struct Loaded<L: HostLane>([Word<L>; FACTORS.offset() + 3]);

impl<L: HostLane> Read<L> for Loaded<L> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        self.0[column]
    }
}

/// How many runs ahead of its correction a link's error is found. The correction then need not wait for the division,
/// and so does not clog the processor's queues.
const AHEAD: usize = 4;

type Bundles<'a> = [&'a [[u32; BUNDLE]]; FACTORS.offset() + 3];

impl<const N: usize> Task for Runs<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        let ([xs, ys, zs], weights) = split(self.vertices);
        let mut columns: Bundles = [&[]; _];
        for (index, column) in columns.iter_mut().enumerate() {
            *column = &self.stencils.column(index)[self.first..].as_chunks().0[..self.runs.len()];
        }
        let (ahead, mut errors) = (if N == 2 { AHEAD } else { 0 }, [[0; BUNDLE]; AHEAD]);
        for turn in 0..self.runs.len() + ahead {
            let (index, errors) = (turn.wrapping_sub(ahead), &mut errors[turn % AHEAD]);
            if let Some(&firsts) = self.runs.get(index) {
                for vector in 0..BUNDLE / L::WIDTH {
                    let lane = vector * L::WIDTH;
                    let (points, stencil) = load::<L, N>([xs, ys, zs, weights], firsts, columns, index, lane);
                    let error = if ahead > 0 {
                        L::load(&errors[lane..]).as_float()
                    } else {
                        super::error(points, &stencil, self.is_flat)
                    };
                    let moved = super::corrected(points, &stencil, error);
                    for corner in 0..N {
                        let slots = firsts[corner] as usize..firsts[corner] as usize + BUNDLE;
                        L::store(moved[corner].x.as_word(), &mut xs[slots.clone()][lane..]);
                        L::store(moved[corner].y.as_word(), &mut ys[slots.clone()][lane..]);
                        L::store(moved[corner].z.as_word(), &mut zs[slots][lane..]);
                    }
                }
            }
            if ahead > 0
                && let Some(&firsts) = self.runs.get(turn)
            {
                for vector in 0..BUNDLE / L::WIDTH {
                    let lane = vector * L::WIDTH;
                    let (points, stencil) = load::<L, N>([xs, ys, zs, weights], firsts, columns, turn, lane);
                    L::store(super::error(points, &stencil, self.is_flat).as_word(), &mut errors[lane..]);
                }
            }
        }
    }
}

/// Loads the points and the stencils of one vector: that from `lane` on in the run at `index`, whose vertices start at
/// `firsts`.
#[inline(always)]
fn load<L: HostLane, const N: usize>(
    [xs, ys, zs, weights]: [&[u32]; 4],
    firsts: [u32; 4],
    columns: Bundles,
    index: usize,
    lane: usize,
) -> ([Point<L>; N], Loaded<L>) {
    let mut stencil = Loaded::<L>([Word::splat(0); _]);
    let mut points = [Point { position: Vec3::zero(), weight: Float::splat(0.0) }; N];
    for (word, column) in stencil.0.iter_mut().zip(columns) {
        *word = L::load(&column[index][lane..]);
    }
    for corner in 0..N {
        let slots = firsts[corner] as usize..firsts[corner] as usize + BUNDLE;
        points[corner].position.x = L::load(&xs[slots.clone()][lane..]).as_float();
        points[corner].position.y = L::load(&ys[slots.clone()][lane..]).as_float();
        points[corner].position.z = L::load(&zs[slots.clone()][lane..]).as_float();
        points[corner].weight = L::load(&weights[slots][lane..]).as_float();
    }
    (points, stencil)
}

/// Solves the other stencils of one color, by gathering their vertices.
struct Gathered<'a, const N: usize> {
    stencils: &'a HostColumns,
    vertices: &'a mut HostColumns,
    is_flat: bool,
    places: Range<usize>,
}

impl<const N: usize> Task for Gathered<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        let ([xs, ys, zs], weights) = split(self.vertices);
        for place in self.places.clone().step_by(L::WIDTH) {
            let stencil = self.stencils.at(place);
            let slots = Read::<L>::get(&stencil, SLOTS);
            let mut points = [Point { position: Vec3::zero(), weight: Float::splat(0.0) }; N];
            for corner in 0..N {
                points[corner].position.x = L::gather_words(xs, slots[corner]).as_float();
                points[corner].position.y = L::gather_words(ys, slots[corner]).as_float();
                points[corner].position.z = L::gather_words(zs, slots[corner]).as_float();
                points[corner].weight = L::gather_words(weights, slots[corner]).as_float();
            }
            for (moved, slots) in super::relax(points, &stencil, self.is_flat).into_iter().zip(slots) {
                let (x, y) = (L::to_array(moved.x.as_word()), L::to_array(moved.y.as_word()));
                let (z, slots) = (L::to_array(moved.z.as_word()), L::to_array(slots));
                for lane in 0..L::WIDTH.min(self.places.end - place) {
                    let slot = slots[lane] as usize;
                    (xs[slot], ys[slot], zs[slot]) = (x[lane], y[lane], z[lane]);
                }
            }
        }
    }
}
