//! The springs and hinges that hold a sheet together.
//!
//! Each is a stencil: a weighted sum `Σ k x` of two to four vertices, whose length is to stay as it is at rest. Its
//! stiffness is scaled so that all of them together have the energy of an elastic sheet, at any resolution.

use std::collections::BTreeMap;

use crate::sheet::Sheet;

/// The cotangent of 70°. An edge that faces two angles this near to right is the diagonal of a quad.
const NEARLY_RIGHT: f64 = 0.364;

/// The least share of the stretch stiffness that any other edge gets, though obtuse angles would give it less.
const LEAST_STRETCH: f64 = 0.05;

/// The greatest share, which only the short edge of a sliver reaches.
const MOST_STRETCH: f64 = 8.0;

/// Springs along triangles that pair into no quads contract sideways by a third of their strain, which would leave them
/// with two thirds of the stated stiffness.
const TRIANGULAR_STIFFENING: f64 = 1.5;

/// A hinge that is bent by less than this, in radians, is flat.
const FLAT: f64 = 1e-3;

/// One spring or hinge.
#[derive(Clone, Copy)]
pub(crate) struct Stencil {
    pub vertices: [u32; 4],
    /// `k` for each vertex. They add up to zero, and are zero beyond the vertices that it has.
    pub factors: [f32; 4],
    /// The length of the sum at rest, in meters.
    pub rest: f32,
    /// The factors on the sheet's stretch, shear and bending stiffness whose sum gives its own, in N/m.
    pub shares: [f32; 3],
    /// It holds while a triangle of the first pair and one of the second are whole.
    pub faces: [u32; 4],
}

impl Stencil {
    /// Its vertices, each with its factor.
    pub fn terms(&self) -> impl Iterator<Item = (u32, f32)> + Clone {
        self.vertices.into_iter().zip(self.factors).filter(|(_, factor)| *factor != 0.0)
    }
}

/// A sheet's edges, and the stencils on them.
pub(crate) struct Stencils {
    /// Each edge's vertices, and the first and the last triangle along it.
    pub edges: Vec<([u32; 2], [u32; 2])>,
    /// The springs against stretch and shear.
    pub links: Vec<Stencil>,
    /// The share of the triangles that pair into quads.
    pub quads: f64,
    /// The stencils against bending. The first two vertices of each are its wings.
    pub bends: Vec<Stencil>,
}

/// The triangles along each edge, each with its third corner.
type Edges = BTreeMap<[u32; 2], Vec<(u32, u32)>>;

impl Stencils {
    pub fn new(sheet: &Sheet) -> Self {
        let mut edges = Edges::new();
        for (face, &[a, b, c]) in (0..).zip(&sheet.triangles) {
            for [from, to, third] in [[a, b, c], [b, c, a], [c, a, b]] {
                edges.entry([from.min(to), from.max(to)]).or_default().push((face, third));
            }
        }
        let (links, quads) = links(sheet, &edges);
        Self {
            links,
            quads,
            bends: sheet
                .lattice
                .map_or_else(|| hinges(sheet, &edges), |lattice| threads(sheet, lattice, &edges)),
            edges: edges.iter().map(|(edge, faces)| (*edge, first_and_last(faces))).collect(),
        }
    }
}

/// The cotangent of the angle at `apex`.
fn cotangent(sheet: &Sheet, apex: u32, [from, to]: [u32; 2]) -> f64 {
    let (first, second) = (sheet.point(from) - sheet.point(apex), sheet.point(to) - sheet.point(apex));
    first.dot(second) / first.cross(second).length()
}

fn first_and_last(faces: &[(u32, u32)]) -> [u32; 2] {
    [faces[0].0, faces[faces.len() - 1].0]
}

/// A spring along each edge, with the cotangent weights of Pinkall and Polthier (1993). Those leave a quad's diagonal
/// slack, so it and the other diagonal resist shear instead. As the diagonals resist stretch too, the quad's sides are
/// relieved by as much. It also returns the share of the triangles that pair into quads.
fn links(sheet: &Sheet, edges: &Edges) -> (Vec<Stencil>, f64) {
    let link = |[from, to]: [u32; 2], stretch: f64, shear: f64, faces| Stencil {
        vertices: [from.min(to), from.max(to), 0, 0],
        factors: [1.0, -1.0, 0.0, 0.0],
        rest: sheet.distance(from, to) as f32,
        shares: [stretch.min(MOST_STRETCH) as f32, shear.clamp(-MOST_STRETCH, MOST_STRETCH) as f32, 0.0],
        faces,
    };
    let is_diagonal = |edge @ [from, to]: [u32; 2], faces: &[(u32, u32)]| {
        let is_half_of_quad = |&(_, third): &(u32, u32)| {
            sheet.distance(from, third).max(sheet.distance(to, third)) < sheet.distance(from, to)
                && cotangent(sheet, third, edge).abs() < NEARLY_RIGHT
        };
        faces.len() == 2 && faces.iter().all(is_half_of_quad)
    };
    let mut is_in_quad = vec![false; sheet.triangles.len()];
    for (_, faces) in edges.iter().filter(|(edge, faces)| is_diagonal(**edge, faces)) {
        faces.iter().for_each(|(face, _)| is_in_quad[*face as usize] = true);
    }
    let mut links = Vec::new();
    for (&edge, faces) in edges {
        let [first, last] = first_and_last(faces);
        let (mut stretch, mut relief) = (0.0, 0.0);
        for &(face, third) in faces {
            let weight = cotangent(sheet, third, edge) / 2.0;
            match is_in_quad[face as usize] {
                true => (stretch, relief) = (stretch + weight, relief + 0.25 / weight.max(LEAST_STRETCH)),
                false => stretch += TRIANGULAR_STIFFENING * weight,
            }
        }
        if is_diagonal(edge, faces) {
            let area: f64 = [first, last].map(|face| sheet.area(sheet.triangles[face as usize])).iter().sum();
            let shear = sheet.distance(edge[0], edge[1]).powi(2) / (2.0 * area);
            // On a grid the weight is zero but for rounding.
            links.push(link(
                edge,
                if stretch > 1e-6 { stretch } else { 0.0 },
                shear,
                [first, last, first, last],
            ));
            links.push(link([faces[0].1, faces[1].1], 0.0, shear, [first, first, last, last]));
        } else {
            let least = if sheet.lattice.is_some() { 0.0 } else { LEAST_STRETCH };
            links.push(link(edge, stretch.max(least), -relief, [first, last, first, last]));
        }
    }
    links.retain(|link| link.vertices[0] != link.vertices[1]);
    (links, is_in_quad.iter().filter(|is_it| **is_it).count() as f64 / is_in_quad.len() as f64)
}

/// A second difference at each vertex along each of a grid's threads, as a woven cloth bends.
fn threads(sheet: &Sheet, [columns, rows]: [u32; 2], edges: &Edges) -> Vec<Stencil> {
    let mut stencils = Vec::new();
    for id in 0..columns * rows {
        let (x, y) = ((id % columns, columns, 1), (id / columns, rows, columns));
        for ((along, count, step), (across, count_across, step_across)) in [(x, y), (y, x)] {
            if along > 0 && along + 1 < count {
                let is_border = across == 0 || across + 1 == count_across;
                let width = sheet.distance(0, step_across) / if is_border { 2.0 } else { 1.0 };
                let length = sheet.distance(0, step);
                let [[a, b], [c, d]] =
                    [[id - step, id], [id, id + step]].map(|edge| first_and_last(&edges[&edge]));
                stencils.push(Stencil {
                    vertices: [id - step, id + step, id, 0],
                    factors: [1.0, 1.0, -2.0, 0.0],
                    rest: 0.0,
                    shares: [0.0, 0.0, (width / (length * length * length)) as f32],
                    faces: [a, b, c, d],
                });
            }
        }
    }
    stencils
}

/// For each two triangles that share an edge, the stencil of Bergou and others, "A Quadratic Bending Model for
/// Inextensible Surfaces" (2006). Its length is the edge's times the angle between them.
fn hinges(sheet: &Sheet, edges: &Edges) -> Vec<Stencil> {
    let hinge = |[from, to]: [u32; 2], pair: &[(u32, u32)]| {
        let [(first, left), (second, right)] =
            if pair[0].1 < pair[1].1 { [pair[0], pair[1]] } else { [pair[1], pair[0]] };
        let [from_left, from_right] = [left, right].map(|third| cotangent(sheet, from, [to, third]));
        let [to_left, to_right] = [left, right].map(|third| cotangent(sheet, to, [from, third]));
        let vertices = [left, right, from, to];
        let factors =
            [-from_left - to_left, -from_right - to_right, to_left + to_right, from_left + from_right];
        let terms = vertices
            .into_iter()
            .zip(factors)
            .map(|(id, factor)| (sheet.point(id) - sheet.point(to)) * factor);
        let rest = terms.sum::<glam::DVec3>().length();
        Stencil {
            vertices,
            factors: factors.map(|factor| factor as f32),
            rest: if rest < FLAT * sheet.distance(from, to) { 0.0 } else { rest as f32 },
            shares: [0.0, 0.0, (1.0 / (sheet.area([from, to, left]) + sheet.area([from, to, right]))) as f32],
            faces: [first, first, second, second],
        }
    };
    edges.iter().flat_map(|(edge, faces)| faces.windows(2).map(|pair| hinge(*edge, pair))).collect()
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::fixtures::{self, assert_near};

    const STRETCH: usize = 0;
    const SHEAR: usize = 1;
    const BENDING: usize = 2;

    /// Twice the stencils' energy at a unit of one stiffness, once each point has been moved by `deform`.
    fn energy(sheet: &Sheet, stencils: &[Stencil], stiffness: usize, deform: fn(DVec3) -> DVec3) -> f64 {
        let of_stencil = |stencil: &Stencil| {
            let first = deform(sheet.point(stencil.vertices[0]));
            let terms =
                stencil.terms().map(|(id, factor)| (deform(sheet.point(id)) - first) * f64::from(factor));
            let error = terms.sum::<DVec3>().length() - f64::from(stencil.rest);
            f64::from(stencil.shares[stiffness]) * error * error
        };
        stencils.iter().map(of_stencil).sum()
    }

    #[test]
    fn a_grid_has_the_energy_of_an_elastic_sheet_at_any_resolution() {
        for counts in [[3, 3], [9, 4], [12, 20]] {
            let (sheet, area) = (fixtures::grid(counts, [2.0, 1.5]), 3.0);
            let Stencils { links, bends, .. } = Stencils::new(&sheet);
            let stretched = energy(&sheet, &links, STRETCH, |point| point.with_x(1.1 * point.x));
            assert_near(stretched / (0.1 * 0.1), area, 1e-4);
            let skewed = energy(&sheet, &links, SHEAR, |point| point.with_x(point.x + 0.01 * point.y));
            assert_near(skewed / (0.01 * 0.01), area, 1e-2);
            let pulled = energy(&sheet, &links, SHEAR, |point| point.with_x(1.001 * point.x));
            assert_near(pulled / (0.001 * 0.001), 0.0, 1e-2);
            // At a curvature of 1/m. Half a cell at each end does not bend.
            let bent = energy(&sheet, &bends, BENDING, |point| point.with_z(point.x * point.x / 2.0));
            assert_near(bent, area * (1.0 - 1.0 / f64::from(counts[0] - 1)), 1e-4);
        }
    }

    #[test]
    fn a_flat_mesh_resists_bending_but_not_stretching_with_its_hinges() {
        let sheet = fixtures::irregular(8);
        let hinges = Stencils::new(&sheet).bends;
        // One for each inner edge: a diagonal in each cell, and the sides between cells.
        assert_eq!(hinges.len(), 7 * 7 + 2 * 7 * 6);
        let affine =
            |point: DVec3| DVec3::new(2.0 * point.x + point.y, 0.5 * point.y + 3.0, point.x - point.y);
        assert_near(energy(&sheet, &hinges, BENDING, affine), 0.0, 1e-9);
        assert!(energy(&sheet, &hinges, BENDING, |point| point.with_z(point.x * point.x / 2.0)) > 0.5);
    }

    #[test]
    fn a_folded_hinge_rests_at_its_edge_times_the_chord_of_its_angle() {
        // The wing leaves the plane by an angle whose cosine is 0.6, so half of it has a sine of the root of 0.2.
        let points = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.3, -0.7, 0.0], [1.4, 0.6, 0.8]].map(DVec3::from);
        let sheet = Sheet { points: points.into(), triangles: vec![[0, 2, 1], [0, 1, 3]], lattice: None };
        let hinges = Stencils::new(&sheet).bends;
        assert_eq!(hinges.len(), 1);
        assert_near(hinges[0].rest.into(), 2.0 * 2.0 * 0.2_f64.sqrt(), 1e-6);
    }
}
