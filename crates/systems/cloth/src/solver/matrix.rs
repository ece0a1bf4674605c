//! Each vertex's terms: a neighbor, and the stencils through which that acts on it.
//!
//! It is a sparse matrix in the sliced ELLPACK format. The vertices come in bundles of sixteen, and an **entry** has one
//! term for each vertex of its bundle. In a regular mesh an entry's neighbors lie side by side, and load as one vector.

use teem_compute::lane::{Float, Lane, Table, Vec3, Word, fold_range};

use crate::schedule::Schedule;
use crate::state::ClothMesh;

/// The vertices that share their entries.
pub(super) const BUNDLE: usize = 16;

/// A bundle may have this many more entries than its vertices need, if each then loads as a vector.
const SPARE_ENTRIES: usize = 4;

/// A negative share of shear leaves a spring at least this share of its stiffness. Only a long, thin quad comes to that.
const LEAST_AFTER_RELIEF: f32 = 0.25;

/// The words of a stencil's row: its three shares, its four faces, and a third of its rest length squared.
const STENCIL_WORDS: u32 = 8;
const FACES: u32 = 3;
const SOFTENING: u32 = 7;

/// A term's coefficients. Across an offset `d`, a pass adds `d (GAIN - RELIEF / (|d|² + SOFTENING))` to the velocity. For
/// a spring that is a Padé approximant of Hooke's law, which needs no square root. It is within 0.25 % up to a strain
/// of a tenth, and within 8 % at twice the length. A term of bending alone has only its gain.
///
/// All are yet to be multiplied by the vertex's weight. So both ends of a spring round alike, and a free cloth keeps its spin.
#[derive(Clone, Copy)]
pub(super) enum Coefficient {
    Gain,
    Relief,
    Softening,
    /// The share of the relative velocity along the offset that an interval adds.
    LinkDamping,
    /// The share of the whole relative velocity that it adds.
    BendingDamping,
}

pub(super) const COEFFICIENTS: usize = 5;

pub(super) struct Matrix {
    /// For each bundle: its first entry, the first that has no spring, and the end of them. The springs come in pairs.
    pub bundles: Vec<[u32; 3]>,
    /// Each entry's neighbors.
    pub neighbors: Vec<[u32; BUNDLE]>,
    /// For each term, its first contribution. The next term's is its end.
    starts: Table,
    /// A stencil's index, and the factor on its stiffness in 1/m².
    contributions: Table,
    stencils: Table,
}

/// One stencil's part in one term.
#[derive(Clone, Copy)]
struct Contribution {
    vertex: u32,
    neighbor: u32,
    stencil: u32,
    factor: f32,
}

impl Matrix {
    /// Lays out the terms of the vertices whose weight is not zero.
    pub fn new(mesh: &ClothMesh, weights: &[f32]) -> Self {
        let (links, bends) = (&mesh.stencils.links, &mesh.stencils.bends);
        let (mut all, mut stencils) = (Vec::new(), Vec::new());
        for (index, stencil) in (0..).zip(links.iter().chain(bends)) {
            let is_link = (index as usize) < links.len();
            let factor = if is_link { 1.0 } else { stiffening(stencil, weights) } / mesh.unit_area as f32;
            for (vertex, own) in stencil.terms().filter(|(vertex, _)| weights[*vertex as usize] > 0.0) {
                let others = stencil.terms().filter(|(neighbor, _)| *neighbor != vertex);
                all.extend(others.map(|(neighbor, other)| Contribution {
                    vertex,
                    neighbor,
                    stencil: index,
                    factor: -own * other * factor,
                }));
            }
            stencils.extend(stencil.shares);
            stencils.extend(stencil.faces.map(f32::from_bits));
            stencils.push(if is_link { stencil.rest * stencil.rest / 3.0 } else { 0.0 });
        }
        all.sort_unstable_by_key(|it| (it.vertex, it.neighbor, it.stencil));

        let (mut bundles, mut neighbors, mut starts, mut contributions) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut rest = &all[..];
        for first in (0..mesh.len() as u32).step_by(BUNDLE) {
            let own = rest
                .split_off(..rest.partition_point(|it| it.vertex < first + BUNDLE as u32))
                .unwrap_or_default();
            let terms =
                own.chunk_by(|one, other| (one.vertex, one.neighbor) == (other.vertex, other.neighbor));
            let (springs, others): (Vec<_>, Vec<_>) =
                terms.partition(|term| (term[0].stencil as usize) < links.len());
            let mut bundle = [neighbors.len() as u32; 3];
            let mut springs = entries(&springs, first);
            springs.resize(springs.len().next_multiple_of(2), [&[]; BUNDLE]);
            for (end, entries) in bundle[1..].iter_mut().zip([springs, entries(&others, first)]) {
                for entry in entries {
                    neighbors.push(entry_neighbors(&entry, first, mesh.len()));
                    for term in entry {
                        starts.push(f32::from_bits(contributions.len() as u32 / 2));
                        contributions
                            .extend(term.iter().flat_map(|it| [f32::from_bits(it.stencil), it.factor]));
                    }
                }
                *end = neighbors.len() as u32;
            }
            bundles.push(bundle);
        }
        starts.push(f32::from_bits(contributions.len() as u32 / 2));
        let [starts, contributions, stencils] =
            [starts, contributions, stencils].map(|words| Table::new(&words));
        Self { bundles, neighbors, starts, contributions, stencils }
    }

    /// The coefficients of a term, which counts through the entries. `is_torn` gives 1 for a triangle that is torn.
    pub fn coefficients<L: Lane>(
        &self,
        term: Word<L>,
        schedule: &Schedule,
        is_torn: impl Fn(Word<L>) -> Word<L>,
    ) -> [Float<L>; COEFFICIENTS] {
        let (stiffness, damping) = (
            Vec3::param(schedule.stiffness * schedule.pass),
            Vec3::param(schedule.damping * schedule.interval()),
        );
        let [first, end] = [term, term + 1].map(|term| Word::gather(&self.starts, term));
        let [spring, bending, softening, link_damping, bending_damping] = fold_range(
            first,
            end,
            [Float::splat(0.0); 5],
            |[spring, bending, softening, link_damping, bending_damping], index| {
                let row = Word::gather(&self.contributions, index * 2) * STENCIL_WORDS;
                let number = |word: u32| Float::gather(&self.stencils, row + word);
                let [a, b, c, d] =
                    [0, 1, 2, 3].map(|face| is_torn(Word::gather(&self.stencils, row + (FACES + face))));
                let factor =
                    ((a & b) | (c & d)).is(0).keep(Float::gather(&self.contributions, index * 2 + 1));
                let shares = Vec3::new(number(0), number(1), number(2)) * factor;
                let (stiff, damped) = (shares * stiffness, shares * damping);
                [
                    spring + (stiff.x + stiff.y).max(stiff.x * LEAST_AFTER_RELIEF),
                    bending + stiff.z,
                    softening.max(number(SOFTENING)),
                    link_damping + damped.x + damped.y.max(0.0),
                    bending_damping + damped.z,
                ]
            },
        );
        let spring = spring * (2.0 / 3.0);
        [
            spring + bending,
            spring * softening * 4.0,
            softening.gt(0.0).select(softening, Float::splat(1.0)),
            link_damping,
            bending_damping,
        ]
    }
}

/// The factor on a bending stencil's stiffness. Where all of it but a wing is held, only half its length can bend.
pub(crate) fn stiffening(bend: &crate::stencils::Stencil, weights: &[f32]) -> f32 {
    let mut free = bend.terms().enumerate().filter(|(_, (vertex, _))| weights[*vertex as usize] > 0.0);
    if matches!((free.next(), free.next()), (Some((0 | 1, _)), None)) { 2.0 } else { 1.0 }
}

/// For each vertex of a bundle, the contributions to its term.
type Entry<'a> = [&'a [Contribution]; BUNDLE];

/// Deals the terms of the bundle that starts at the vertex `first` into entries: by the distance in memory to the
/// neighbor if that takes few, and otherwise in turn.
fn entries<'a>(terms: &[&'a [Contribution]], first: u32) -> Vec<Entry<'a>> {
    let offset = |term: &[Contribution]| i64::from(term[0].neighbor) - i64::from(term[0].vertex);
    let mut offsets = Vec::from_iter(terms.iter().map(|term| offset(term)));
    offsets.sort_unstable();
    offsets.dedup();
    let by_vertex = || terms.chunk_by(|one, other| one[0].vertex == other[0].vertex);
    let needed = by_vertex().map(<[_]>::len).max().unwrap_or(0);
    let is_regular = offsets.len() <= needed + SPARE_ENTRIES;
    let mut entries = vec![[&[][..]; BUNDLE]; if is_regular { offsets.len() } else { needed }];
    for (rank, term) in by_vertex().flat_map(|own| own.iter().enumerate()) {
        let entry = if is_regular { offsets.partition_point(|known| *known < offset(term)) } else { rank };
        entries[entry][(term[0].vertex - first) as usize] = term;
    }
    entries
}

/// An entry's neighbors. The empty terms continue a run if the others make one, and otherwise name the bundle's first vertex.
fn entry_neighbors(entry: &Entry, first: u32, len: usize) -> [u32; BUNDLE] {
    let mut starts =
        (0..).zip(entry).filter_map(|(lane, term)| Some(term.first()?.neighbor.checked_sub(lane)));
    let start =
        starts.next().unwrap_or(Some(first)).filter(|start| starts.all(|other| other == Some(*start)));
    // An empty term shares a division with a real one, so what lies beyond the vertices would change its rounding.
    let start = start.filter(|start| *start as usize + BUNDLE <= len);
    std::array::from_fn(|lane| match start {
        Some(start) => start + lane as u32,
        None => entry[lane].first().map_or(first, |it| it.neighbor),
    })
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use teem_compute::lane::Scalar;

    use super::*;
    use crate::{ClothSpec, fixtures};

    #[test]
    fn the_terms_add_up_to_the_gradient_of_the_stencils_energy() {
        for sheet in [fixtures::grid([13, 7], [1.0, 0.4]), fixtures::irregular(9)] {
            let mesh = ClothMesh::new(sheet);
            let spec = ClothSpec { bending: Some(0.5), ..ClothSpec::default() };
            let (schedule, weights) =
                (Schedule::new(&spec, &mesh.inertia, 0.01, true), mesh.weights(|_| false));
            let moved = |id: u32| {
                let point = mesh.sheet.point(id.min(mesh.len() as u32 - 1));
                point + 0.01 * DVec3::new(point.y * point.x, point.x, 9.0 * point.x * point.y * point.y)
            };
            let mut expected = vec![DVec3::ZERO; mesh.len()];
            for stencil in mesh.stencils.links.iter().chain(&mesh.stencils.bends) {
                let first = moved(stencil.vertices[0]);
                let sum: DVec3 =
                    stencil.terms().map(|(id, factor)| (moved(id) - first) * f64::from(factor)).sum();
                let error = sum - sum.normalize_or_zero() * f64::from(stencil.rest);
                let stiffness = schedule.stiffness.dot(stencil.shares.into()) * schedule.pass;
                stencil
                    .terms()
                    .for_each(|(id, factor)| expected[id as usize] -= error * f64::from(stiffness * factor));
            }
            let matrix = Matrix::new(&mesh, &weights);
            for (id, expected) in expected.iter().enumerate() {
                let [first, _, end] = matrix.bundles[id / BUNDLE];
                let of_entry = |entry: u32| {
                    let term = Word::<Scalar>::splat(entry * BUNDLE as u32 + (id % BUNDLE) as u32);
                    let [gain, relief, softening, ..] = matrix
                        .coefficients(term, &schedule, |_| Word::splat(0))
                        .map(|it| f64::from(f32::from(it)));
                    let offset = moved(matrix.neighbors[entry as usize][id % BUNDLE]) - moved(id as u32);
                    offset * (gain - relief / (offset.length_squared() + softening))
                };
                let (found, expected) = (
                    (first..end).map(of_entry).sum::<DVec3>() * f64::from(weights[id]),
                    *expected / mesh.inertia.areas[id],
                );
                assert!(
                    found.distance(expected) < 0.002 + 0.002 * expected.length(),
                    "{found} is not {expected}"
                );
            }
        }
    }

    #[test]
    fn nearly_every_entry_of_a_grid_is_a_run() {
        let mesh = ClothMesh::new(fixtures::grid([61, 47], [1.0; 2]));
        let matrix = Matrix::new(&mesh, &mesh.weights(|_| false));
        let is_run =
            |entry: &&[u32; BUNDLE]| entry.iter().zip(entry[0]..).all(|(found, next)| *found == next);
        assert!(matrix.neighbors.len() <= 12 * matrix.bundles.len());
        assert!(matrix.neighbors.iter().filter(is_run).count() * 100 > matrix.neighbors.len() * 98);
    }
}
