//! The forces that keep a curved mesh curved.
//!
//! A hinge's energy is half its stiffness times `(|s| - rest)²`, where `s` is its stencil's sum. The passes apply the part
//! that is linear in `s`. The rest has a fixed size along `s`, and is worked out once an interval, as in projective dynamics
//! (Bouaziz and others, 2014).

use teem_compute::columns::{Columns, HostColumns, RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Table, Vec3, Word, fold_range};
use teem_compute::{Backend, MapKernel};
use teem_core::Result;

use crate::schedule::Schedule;
use crate::solver::{KICK, stiffening};
use crate::state::{ClothMesh, IS_TORN, POSITION};

teem_compute::columns! {
    /// A hinge that is bent at rest.
    HINGE {
        /// Its force for a unit of bending stiffness and of a vertex's factor, in 1/m.
        FORCE: [f32; 3],
        /// The size of that.
        STRENGTH: f32,
        /// Its vertices.
        VERTICES: [u32; 4],
        /// The factors of the first three.
        FACTORS: [f32; 3],
        /// Its two triangles.
        WINGS: [u32; 2],
    }
}

/// A cloth's bent hinges.
pub(crate) struct Curvature {
    hinges: Columns,
    /// For each vertex, its first use. The next vertex's is its end.
    starts: Table,
    /// A hinge's index, and the vertex's factor in it over its area, in 1/m².
    uses: Table,
}

impl Curvature {
    /// Returns `None` for a flat cloth.
    pub fn new(backend: &Backend, mesh: &ClothMesh, weights: &[f32]) -> Result<Option<Self>> {
        let bent = Vec::from_iter(mesh.stencils.bends.iter().filter(|bend| bend.rest > 0.0));
        if bent.is_empty() {
            return Ok(None);
        }
        let (mut hinges, mut by_vertex) =
            (HostColumns::new(HINGE, bent.len())?, vec![Vec::new(); mesh.len()]);
        for (row, bend) in bent.into_iter().enumerate() {
            let [factors @ .., _] = bend.factors;
            hinges.set_value(STRENGTH, row, bend.rest * bend.shares[2] * stiffening(bend, weights));
            hinges.set_value(VERTICES, row, bend.vertices);
            hinges.set_value(FACTORS, row, factors);
            hinges.set_value(WINGS, row, [bend.faces[0], bend.faces[2]]);
            for (id, factor) in bend.terms() {
                let factor = factor * weights[id as usize] / mesh.unit_area as f32;
                by_vertex[id as usize].extend([f32::from_bits(row as u32), factor]);
            }
        }
        let mut starts = vec![0.0];
        starts.extend(by_vertex.iter().scan(0, |end, uses| {
            *end += uses.len() as u32 / 2;
            Some(f32::from_bits(*end))
        }));
        Ok(Some(Self {
            hinges: backend.upload(hinges)?,
            starts: Table::new(&starts),
            uses: Table::new(&by_vertex.concat()),
        }))
    }

    /// Adds the hinges' forces to each vertex's `KICK`.
    pub fn add_forces(
        &mut self,
        backend: &Backend,
        schedule: &Schedule,
        [vertices, triangles]: [&Columns; 2],
        inputs: &mut Columns,
    ) {
        backend.map(&AimHinges, self.hinges.len(), &[vertices, triangles], &mut self.hinges);
        let kernel = GatherHinges {
            starts: &self.starts,
            uses: &self.uses,
            gain: schedule.stiffness.z * schedule.pass,
        };
        backend.map(&kernel, vertices.len(), &[&self.hinges], inputs);
    }
}

/// Points each hinge's force along its sum. The inputs are the vertices and the triangles.
struct AimHinges;

impl MapKernel for AimHinges {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], hinge: &mut impl Write<L>) {
        let [vertices, triangles] = inputs else { unreachable!() };
        let (ids, Vec3 { x, y, z }, [one, other]) =
            (hinge.get(VERTICES), hinge.get(FACTORS), hinge.get(WINGS));
        let (last, mut sum) = (vertices.at(ids[3]).get(POSITION), Vec3::zero());
        for (id, factor) in ids.into_iter().zip([x, y, z]) {
            sum = sum + (vertices.at(id).get(POSITION) - last) * factor;
        }
        let is_whole = (triangles.at(one).get(IS_TORN) | triangles.at(other).get(IS_TORN)).is(0);
        hinge.set(FORCE, sum.direction_or(Vec3::zero()).0 * is_whole.keep(hinge.get(STRENGTH)));
    }
}

/// Adds up each vertex's hinges. The input is the hinges.
struct GatherHinges<'a> {
    starts: &'a Table,
    uses: &'a Table,
    /// The bending stiffness over the density, times the length of a pass, in m⁴/s.
    gain: f32,
}

impl MapKernel for GatherHinges<'_> {
    const GRAIN: usize = 1024;

    #[inline(always)]
    fn run<L: Lane>(&self, id: Word<L>, inputs: &[impl RandomAccess<L>], output: &mut impl Write<L>) {
        let [hinges] = inputs else { unreachable!() };
        let sum = fold_range(
            Word::gather(self.starts, id),
            Word::gather(self.starts, id + 1),
            Vec3::zero(),
            #[inline(always)]
            |sum, index| {
                sum + hinges.at(Word::gather(self.uses, index * 2)).get(FORCE)
                    * Float::gather(self.uses, index * 2 + 1)
            },
        );
        output.set(KICK, output.get(KICK) + sum * Float::param(self.gain));
    }
}
