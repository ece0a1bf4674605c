//! One Gauss-Seidel iteration over a family of stencils.
//!
//! `order` sorts them into colors, within which no two share a vertex. The loop over them exists twice.

mod cpu;
#[cfg(feature = "gpu")]
mod gpu;
mod order;

use teem_compute::columns::{Columns, HostColumns, RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Vec3, Word};
use teem_compute::{Backend, MapKernel};
use teem_core::Result;

use crate::constraints::ConstraintFamily;
use crate::spec::MaterialParams;
use crate::state::{ClothMesh, IS_TORN, WEIGHT};
use order::Order;

teem_compute::columns! {
    /// A constraint; see [`Stencil`](crate::constraints::Stencil). One whose shares are zero only fills a gap.
    STENCIL {
        /// One over the sum of its vertices' weights and its compliance, in m², or zero if it is inactive.
        GAIN: f32,
        /// The length of its weighted sum at rest, in meters.
        REST: f32,
        /// The factor in that sum of each vertex but the last.
        FACTORS: [f32; 3],
        /// The slots of its vertices.
        SLOTS: [u32; 4],
        /// Its shares of the stretch, shear and bending stiffness.
        SHARES: [f32; 3],
        /// Two pairs of triangles. It is active while one of each pair is whole.
        FACES: [u32; 4],
    }
}

/// The constraints of one family, in the order in which they are solved.
pub(crate) struct Solver {
    /// The number of vertices in each stencil.
    arity: usize,
    /// Whether every stencil's rest length is zero, which makes it linear.
    is_flat: bool,
    order: Order,
    stencils: Columns,
    #[cfg(feature = "gpu")]
    dispatches: Vec<teem_compute::gpu::Prepared>,
}

impl Solver {
    /// Colors and uploads a family. On a GPU the solver is bound to these vertices, and works on no others.
    pub fn new(
        backend: &Backend,
        mesh: &ClothMesh,
        mut family: ConstraintFamily,
        _vertices: &Columns,
    ) -> Result<Self> {
        for stencil in &mut family.stencils {
            stencil.vertices = stencil.vertices.map(|id| mesh.slot(id));
        }
        let (order, places) = Order::new(&family, mesh.len());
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

    /// Works out each stencil's gain from the material, the vertices' weights and the torn triangles, for substeps of
    /// `seconds`.
    pub fn update_gains(
        &mut self,
        backend: &Backend,
        material_params: MaterialParams,
        seconds: f32,
        vertices: &Columns,
        triangles: &Columns,
    ) {
        let stiffness =
            glam::Vec3::new(material_params.stretch, material_params.shear, material_params.bending)
                * (seconds * seconds / material_params.density);
        backend.map(
            &UpdateGains { arity: self.arity, stiffness },
            self.order.len,
            &[vertices, triangles],
            &mut self.stencils,
        );
    }

    /// Runs one iteration of each solver.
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

/// The constraint's relative error: the share of itself that the stencil's sum lacks.
#[inline(always)]
fn error<L: Lane, const N: usize>(points: [Point<L>; N], stencil: &impl Read<L>, is_flat: bool) -> Float<L> {
    let (sum, _) = weighted_sum(points, stencil);
    match N {
        2 => shortfall(stencil.get(REST), sum),
        4 if !is_flat => stencil.get(REST) / sum.length().max(1e-12) - 1.0,
        _ => Float::splat(-1.0),
    }
}

/// The points' positions after the correction of a relative `error`.
#[inline(always)]
fn corrected<L: Lane, const N: usize>(
    points: [Point<L>; N],
    stencil: &impl Read<L>,
    error: Float<L>,
) -> [Vec3<L>; N] {
    let (sum, factors) = weighted_sum(points, stencil);
    let mut moved = [sum; N];
    for index in 0..N {
        moved[index] = points[index].position
            + sum * (error * (stencil.get(GAIN) * points[index].weight * factors[index]));
    }
    moved
}

/// The stencil's sum, and each point's factor in it.
#[inline(always)]
fn weighted_sum<L: Lane, const N: usize>(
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

/// Writes each stencil's `GAIN`. The inputs are the vertices and the triangles.
struct UpdateGains {
    arity: usize,
    /// The three stiffnesses, times a substep squared, over the density, in m².
    stiffness: glam::Vec3,
}

impl MapKernel for UpdateGains {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], stencil: &mut impl Write<L>) {
        let [vertices, triangles] = inputs else { unreachable!() };
        let (slots, Vec3 { x, y, z }) = (stencil.get(SLOTS), stencil.get(FACTORS));
        let mut weight = vertices.at(slots[self.arity - 1]).get(WEIGHT) * (x + y + z) * (x + y + z);
        for (slot, factor) in slots.into_iter().zip([x, y, z]).take(self.arity - 1) {
            weight = weight + vertices.at(slot).get(WEIGHT) * factor * factor;
        }
        let mut torn = stencil.get(FACES);
        for face in &mut torn {
            *face = triangles.at(*face).get(IS_TORN);
        }
        let is_active = ((torn[0] & torn[1]) | (torn[2] & torn[3])).is(0) & weight.gt(0.0);
        let stiffness = stencil.get(SHARES).dot(Vec3::param(self.stiffness)).min(1e12);
        stencil.set(GAIN, is_active.keep(stiffness / (1.0 + stiffness * weight)));
    }
}

#[cfg(test)]
mod tests {
    use teem_compute::lane::Scalar;

    use super::*;
    use crate::fixtures::assert_near;

    fn along_x(x: f32) -> Vec3<Scalar> {
        Vec3::splat(glam::Vec3::X * x)
    }

    #[test]
    fn the_shortfall_is_as_near_to_the_true_one_as_it_says() {
        for (length, tolerance) in [(1.001, 0.0025), (1.05, 0.0025), (1.1, 0.0025), (2.0, 0.08)] {
            let found = f32::from(shortfall(Float::splat(1.0), along_x(length)));
            assert_near((found / (1.0 / length - 1.0)).into(), 1.0, tolerance);
        }
    }

    #[test]
    fn a_rigid_link_returns_to_its_length_about_its_center_of_mass() {
        let mut link = HostColumns::new(STENCIL, 1).unwrap();
        link.set_value(REST, 0, 1.0);
        link.set_value(GAIN, 0, 1.0 / (1.0 + 3.0));
        let points = [(0.0, 1.0), (1.04, 3.0)]
            .map(|(x, weight)| Point { position: along_x(x), weight: Float::splat(weight) });
        let [heavy, light] = relax(points, &link.at(0), false).map(|moved| f64::from(f32::from(moved.x)));
        assert_near(light - heavy, 1.0, 1e-4);
        assert_near(3.0 * heavy + light, 1.04, 1e-6);
    }
}
