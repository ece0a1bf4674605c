//! One Gauss-Seidel iteration over a family of stencils.
//!
//! `order` sorts them into colors, within which no two share a vertex. The loop over them exists twice.

mod cpu;
#[cfg(feature = "gpu")]
mod gpu;
mod order;

use teem_compute::columns::{Anywhere, Columns, HostColumns, Read, Write};
use teem_compute::lane::{Float, Lane, Vec3, Word};
use teem_compute::{Backend, MapKernel};
use teem_core::Result;

use crate::spec::Makeup;
use crate::state::{IS_GONE, Pattern, WEIGHT};
use crate::weave::Family;
use order::Order;

teem_compute::columns! {
    /// See [`Stencil`](crate::weave::Stencil). One with no shares only fills a gap.
    STENCIL {
        /// m²: one over the sum of its vertices' weights and its compliance, or zero if it does not hold.
        GAIN: f32,
        /// m
        REST: f32,
        /// Of the vertices but the last.
        FACTORS: [f32; 3],
        /// Of its vertices.
        SLOTS: [u32; 4],
        /// Of the three stiffnesses.
        SHARES: [f32; 3],
        /// That it needs.
        FACES: [u32; 4],
    }
}

pub(crate) struct Solver {
    arity: usize,
    /// Whether every stencil's rest length is zero, which makes it linear.
    is_flat: bool,
    order: Order,
    stencils: Columns,
    #[cfg(feature = "gpu")]
    dispatches: Vec<teem_compute::gpu::Prepared>,
}

impl Solver {
    /// For these `vertices` alone.
    pub fn new(
        backend: &Backend,
        pattern: &Pattern,
        mut family: Family,
        _vertices: &Columns,
    ) -> Result<Self> {
        for stencil in &mut family.stencils {
            stencil.vertices = stencil.vertices.map(|id| pattern.slot(id));
        }
        let (order, places) = Order::new(&family, pattern.len());
        let mut stencils = HostColumns::new(STENCIL, order.len)?;
        for (stencil, place) in family.stencils.iter().zip(places) {
            stencils.set_value(REST, place, stencil.rest);
            stencils.set_value(FACTORS, place, stencil.factors);
            stencils.set_value(SLOTS, place, stencil.vertices);
            stencils.set_value(SHARES, place, stencil.shares);
            stencils.set_value(FACES, place, stencil.faces);
        }
        let solver = Self {
            arity: family.arity,
            is_flat: family.stencils.iter().all(|stencil| stencil.rest == 0.0),
            order,
            stencils: backend.upload(stencils)?,
            #[cfg(feature = "gpu")]
            dispatches: Vec::new(),
        };
        #[cfg(feature = "gpu")]
        let solver = Self { dispatches: gpu::prepare(&solver, _vertices)?, ..solver };
        Ok(solver)
    }

    /// Takes on the makeup, the vertices' weights and the triangles that are gone, for substeps of `seconds`.
    pub fn tune(
        &mut self,
        backend: &Backend,
        makeup: Makeup,
        seconds: f32,
        vertices: &Columns,
        triangles: &Columns,
    ) {
        let stiffness = glam::Vec3::new(makeup.stretch, makeup.shear, makeup.bending)
            * (seconds * seconds / makeup.density);
        backend.map(
            &Tune { arity: self.arity, stiffness },
            self.order.len,
            &[vertices, triangles],
            &mut self.stencils,
        );
    }

    /// Runs each of them once.
    pub fn relax(solvers: &[Self], backend: &Backend, vertices: &mut Columns) {
        match backend {
            Backend::Cpu(cpu) => {
                solvers.iter().for_each(|solver| cpu::relax(cpu.simd(), solver, vertices.host_mut()))
            }
            #[cfg(feature = "gpu")]
            Backend::Gpu(gpu) => {
                let mut batch = gpu.batch();
                solvers.iter().for_each(|solver| batch.run(&solver.dispatches));
                batch.submit();
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Point<L: Lane> {
    position: Vec3<L>,
    weight: Float<L>,
}

/// Where the points go: as far toward the stencil's rest length as its stiffness takes them in one substep.
#[inline(always)]
fn relax<L: Lane, const N: usize>(
    points: [Point<L>; N],
    stencil: &impl Read<L>,
    is_flat: bool,
) -> [Vec3<L>; N] {
    corrected(points, stencil, error(points, stencil, is_flat))
}

/// The share of itself that the stencil's sum lacks.
#[inline(always)]
fn error<L: Lane, const N: usize>(points: [Point<L>; N], stencil: &impl Read<L>, is_flat: bool) -> Float<L> {
    let (sum, _) = weighed(points, stencil);
    match N {
        2 => shortfall(stencil.get(REST), sum),
        4 if !is_flat => stencil.get(REST) / sum.length().max(1e-12) - 1.0,
        _ => Float::splat(-1.0),
    }
}

#[inline(always)]
fn corrected<L: Lane, const N: usize>(
    points: [Point<L>; N],
    stencil: &impl Read<L>,
    error: Float<L>,
) -> [Vec3<L>; N] {
    let (sum, factors) = weighed(points, stencil);
    let mut moved = [sum; N];
    for index in 0..N {
        moved[index] = points[index].position
            + sum * (error * (stencil.get(GAIN) * points[index].weight * factors[index]));
    }
    moved
}

/// The stencil's sum, and each point's factor in it.
#[inline(always)]
fn weighed<L: Lane, const N: usize>(
    points: [Point<L>; N],
    stencil: &impl Read<L>,
) -> (Vec3<L>, [Float<L>; 4]) {
    let factors = match N {
        2 => [Float::splat(1.0), Float::splat(-1.0), Float::splat(0.0), Float::splat(0.0)],
        3 => [Float::splat(1.0), Float::splat(1.0), Float::splat(-2.0), Float::splat(0.0)],
        _ => {
            let Vec3 { x, y, z } = stencil.get(FACTORS);
            [x, y, z, -(x + y + z)]
        }
    };
    let last = points[N - 1].position;
    let mut sum = (points[0].position - last) * factors[0];
    for index in 1..N - 1 {
        sum = sum + (points[index].position - last) * factors[index];
    }
    (sum, factors)
}

/// `rest / |vector| - 1`, by a Padé approximant that needs no square root. It is within 0.25 % up to a strain of a
/// tenth, and within 8 % at twice the length.
#[inline(always)]
pub(crate) fn shortfall<L: Lane>(rest: Float<L>, vector: Vec3<L>) -> Float<L> {
    let (at_rest, square) = (rest * rest, vector.length_squared());
    (at_rest - square) / (square * 1.5 + (at_rest * 0.5 + 1e-30))
}

struct Tune {
    arity: usize,
    /// m²: the three stiffnesses, times a substep squared, over the density.
    stiffness: glam::Vec3,
}

impl MapKernel for Tune {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Anywhere<L>], stencil: &mut impl Write<L>) {
        let (vertices, triangles) = (&inputs[0], &inputs[1]);
        let (slots, Vec3 { x, y, z }) = (stencil.get(SLOTS), stencil.get(FACTORS));
        let mut weight = vertices.at(slots[self.arity - 1]).get(WEIGHT) * (x + y + z) * (x + y + z);
        for (slot, factor) in slots.into_iter().zip([x, y, z]).take(self.arity - 1) {
            weight = weight + vertices.at(slot).get(WEIGHT) * factor * factor;
        }
        let mut gone = stencil.get(FACES);
        for face in &mut gone {
            *face = triangles.at(*face).get(IS_GONE);
        }
        let holds = ((gone[0] & gone[1]) | (gone[2] & gone[3])).is(0) & weight.gt(0.0);
        let stiffness = stencil.get(SHARES).dot(Vec3::param(self.stiffness)).min(1e12);
        stencil.set(GAIN, holds.keep(stiffness / (1.0 + stiffness * weight)));
    }
}
