//! A cloth's triangles at rest, from a grid or from a model that is welded and cleaned on the way.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, I64Vec3, Vec2};
use teem_core::params::rotation;
use teem_core::{Assets, Error, Result};
use teem_geometry::{Bounds, Material, ModelSpec, Section, Topology};

use crate::ClothSpec;

/// With more, the corners of a cloth's triangles would not fit one page of a GPU's.
const MAX_TRIANGLES: u64 = 1 << 19;

/// The share of a model's size within which two vertices are one.
const WELD: f64 = 2e-6;

/// A triangle is degenerate if its height is below this share of its longest side.
const THINNEST: f64 = 1e-4;

/// Vertices, by id, and the triangles between them.
pub(crate) struct Sheet {
    /// The vertices' positions from the cloth's `position`, in meters.
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The number of vertices along x and y, if it is a grid.
    pub lattice: Option<[u32; 2]>,
}

/// A sheet's triangles as they are drawn, over vertices that may be split at seams.
pub(crate) struct RenderMesh {
    pub topology: Topology,
    pub materials: Vec<Material>,
    /// For each drawn vertex, the id of the simulated one that it follows.
    pub ids: Vec<u32>,
    /// What was amiss in the model.
    pub warnings: Vec<String>,
}

pub(crate) fn load(spec: &ClothSpec, assets: &dyn Assets) -> Result<(Sheet, RenderMesh)> {
    let (mut sheet, mut render_mesh) = match (&spec.mesh, spec.lattice()) {
        (Some(model), _) => from_model(model, assets).map_err(|error| error.under("mesh"))?,
        (_, lattice) => {
            grid(lattice.unwrap_or_default(), spec.sides()).map_err(|error| error.under("grid"))?
        }
    };
    let turn = rotation(spec.rotation).as_dmat3();
    sheet.points.iter_mut().for_each(|point| *point = turn * *point);
    render_mesh.topology.uvs.iter_mut().for_each(|uv| *uv *= Vec2::from(spec.dress.repeat));
    spec.dress.apply(&mut render_mesh.materials, assets)?;
    spec.check_ids(sheet.points.len() as u64)?;
    Ok((sheet, render_mesh))
}

fn check_size(triangles: u64) -> Result<()> {
    if triangles > MAX_TRIANGLES {
        let cause = format!("that is {triangles} triangles, and a cloth can have {MAX_TRIANGLES}");
        return Err(Error::input(cause, "make it coarser"));
    }
    Ok(())
}

fn grid([columns, rows]: [u32; 2], [width, height]: [f64; 2]) -> Result<(Sheet, RenderMesh)> {
    check_size(2 * u64::from(columns - 1) * u64::from(rows - 1))?;
    let ids = 0..columns * rows;
    let share = |id: u32| {
        [f64::from(id % columns) / f64::from(columns - 1), f64::from(id / columns) / f64::from(rows - 1)]
    };
    let cells = ids.clone().filter(|id| id % columns < columns - 1 && id / columns < rows - 1);
    let triangles: Vec<_> =
        cells.flat_map(|id| [[id, id + 1, id + columns + 1], [id, id + columns + 1, id + columns]]).collect();
    let topology = Topology {
        uvs: ids.clone().map(share).map(|[x, y]| Vec2::new(x as f32, 1.0 - y as f32)).collect(),
        colors: vec![[1.0; 4]; ids.len()],
        sections: vec![Section { material: 0, triangles: 0..triangles.len() }],
        triangles: triangles.clone(),
    };
    let points =
        ids.clone().map(share).map(|[x, y]| DVec3::new((x - 0.5) * width, (y - 0.5) * height, 0.0)).collect();
    let materials = vec![Material { roughness: 0.8, ..Material::default() }];
    Ok((
        Sheet { points, triangles, lattice: Some([columns, rows]) },
        RenderMesh { topology, materials, ids: ids.collect(), warnings: Vec::new() },
    ))
}

/// Loads a model, joins vertices that lie on one another, and drops the triangles that are degenerate or come twice.
fn from_model(spec: &ModelSpec, assets: &dyn Assets) -> Result<(Sheet, RenderMesh)> {
    let loaded = spec.load(assets)?;
    check_size(loaded.model.triangle_count() as u64).map_err(|error| error.under("model"))?;
    let (whole, pose) = (loaded.model.topology(), loaded.pose(0.0));
    let (points, ids) = weld(&pose.positions, pose.bounds());
    // Vertices that differ in their texture coordinates or normals are split on purpose.
    let mut kinds = HashSet::new();
    let is_new = |(index, id): (usize, &u32)| {
        let is_exact = pose.positions[index].as_dvec3() == points[*id as usize];
        let (uv, normal) = (whole.uvs[index].to_array(), pose.normals[index].to_array());
        is_exact && kinds.insert((*id, uv.map(f32::to_bits), normal.map(f32::to_bits)))
    };
    let has_seams = loaded.model.had_duplicate_vertices || !ids.iter().enumerate().all(is_new);

    let mut sheet = Sheet { points, triangles: Vec::new(), lattice: None };
    let (mut kept, mut sections, mut known) = (Vec::new(), Vec::new(), HashSet::new());
    let (mut degenerate, mut repeated) = (0, 0);
    for section in &whole.sections {
        let first = kept.len();
        for drawn in &whole.triangles[section.triangles.clone()] {
            let triangle = drawn.map(|index| ids[index as usize]);
            let mut sorted = triangle;
            sorted.sort_unstable();
            let longest = sheet.sides(triangle).into_iter().fold(0.0, f64::max);
            if 2.0 * sheet.area(triangle) <= THINNEST * longest * longest {
                degenerate += 1;
            } else if known.insert(sorted) {
                kept.push(*drawn);
                sheet.triangles.push(triangle);
            } else {
                repeated += 1;
            }
        }
        sections.push(Section { material: section.material, triangles: first..kept.len() });
    }
    if kept.is_empty() {
        return Err(Error::input("the model has no triangle with an area", "name a model with a surface")
            .under("model"));
    }
    let notes = [
        has_seams.then(|| "it has unwelded seams, whose vertices were joined".to_owned()),
        (degenerate > 0).then(|| format!("its degenerate triangles ({degenerate}) were left out")),
        (repeated > 0).then(|| format!("its duplicate triangles ({repeated}) were left out")),
    ];
    let warnings = notes
        .into_iter()
        .flatten()
        .map(|note| format!("{}: {note}", spec.model))
        .chain(loaded.warnings)
        .collect();
    let topology = Topology { triangles: kept, sections, ..whole };
    Ok((sheet, RenderMesh { topology, materials: loaded.model.materials, ids, warnings }))
}

/// The distinct points in the order in which they first come, and the id of each position.
fn weld(positions: &[glam::Vec3], bounds: Bounds) -> (Vec<DVec3>, Vec<u32>) {
    let tolerance = (WELD * f64::from(bounds.size().length())).max(f64::MIN_POSITIVE);
    let cell = |point: DVec3| (point / (8.0 * tolerance)).round().as_i64vec3();
    let (mut points, mut cells) = (Vec::<DVec3>::new(), HashMap::<I64Vec3, Vec<u32>>::new());
    let id = |position: &glam::Vec3| {
        let point = position.as_dvec3();
        let (low, high) = (cell(point - tolerance), cell(point + tolerance));
        let nearby = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| I64Vec3::new(x, y, z)))
        });
        let same = nearby
            .filter_map(|key| cells.get(&key))
            .flatten()
            .find(|id| points[**id as usize].distance(point) <= tolerance);
        same.copied().unwrap_or_else(|| {
            cells.entry(cell(point)).or_default().push(points.len() as u32);
            points.push(point);
            points.len() as u32 - 1
        })
    };
    let ids = positions.iter().map(id).collect();
    (points, ids)
}

impl Sheet {
    pub fn point(&self, id: u32) -> DVec3 {
        self.points[id as usize]
    }

    /// The distance between two vertices at rest, in meters.
    pub fn distance(&self, from: u32, to: u32) -> f64 {
        self.point(from).distance(self.point(to))
    }

    /// The distance from each corner of a triangle to the next, in meters.
    pub fn sides(&self, [a, b, c]: [u32; 3]) -> [f64; 3] {
        [self.distance(a, b), self.distance(b, c), self.distance(c, a)]
    }

    /// A triangle's area, in m².
    pub fn area(&self, triangle: [u32; 3]) -> f64 {
        let [a, b, c] = triangle.map(|id| self.point(id));
        (b - a).cross(c - a).length() / 2.0
    }

    /// The typical edge length in meters: the 90th percentile of the triangles' middle sides. On a grid, it is the
    /// longer side of a cell.
    pub fn spacing(&self) -> f64 {
        let middle = |[a, b, c]: [f64; 3]| a.max(b).min(a.min(b).max(c));
        let mut sides: Vec<f64> =
            self.triangles.iter().map(|triangle| middle(self.sides(*triangle))).collect();
        let rank = sides.len() * 9 / 10;
        *sides.select_nth_unstable_by(rank, f64::total_cmp).1
    }

    /// For each vertex, the triangles around it.
    pub fn fans(&self) -> Vec<Vec<Corner>> {
        let mut fans = vec![Vec::new(); self.points.len()];
        for (face, &[a, b, c]) in (0..).zip(&self.triangles) {
            for [own, next, last] in [[a, b, c], [b, c, a], [c, a, b]] {
                fans[own as usize].push(Corner { face, others: [next, last] });
            }
        }
        fans
    }
}

/// A triangle, as one of its vertices sees it.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub face: u32,
    /// The ids of the other two vertices, counterclockwise.
    pub others: [u32; 2],
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use teem_core::Files;

    use super::*;
    use crate::fixtures::{self, assert_near};

    #[test]
    fn a_grid_covers_its_rectangle_once_and_faces_up() {
        let sheet = fixtures::grid([7, 5], [3.0, 1.0]);
        assert_eq!((sheet.points.len(), sheet.triangles.len()), (35, 48));
        assert_eq!(
            [sheet.point(0), sheet.point(34)],
            [DVec3::new(-1.5, -0.5, 0.0), DVec3::new(1.5, 0.5, 0.0)]
        );
        for triangle in &sheet.triangles {
            let [a, b, c] = triangle.map(|id| sheet.point(id));
            assert_near((b - a).cross(c - a).z / 2.0, 3.0 / 48.0, 1e-12);
        }
        assert_near(sheet.spacing(), 0.5, 1e-12);
    }

    #[test]
    fn welding_joins_the_pairs_that_a_search_of_all_pairs_finds() {
        // Each point comes three times: as it is, within the tolerance, and well beyond it.
        let points = fixtures::irregular(9).points;
        let shifted = |shift: f32| points.iter().map(move |point| point.as_vec3() + Vec3::splat(shift));
        let positions = Vec::from_iter([0.0, 1e-6, 1e-5].into_iter().flat_map(shifted));
        let bounds = Bounds::of(positions.clone());
        let (welded, ids) = weld(&positions, bounds);
        assert_eq!(welded.len(), 2 * points.len());
        for (one, one_id) in positions.iter().zip(&ids) {
            for (other, other_id) in positions.iter().zip(&ids) {
                assert_eq!(one_id == other_id, one.distance(*other) < WELD as f32 * bounds.size().length());
            }
        }
    }

    #[test]
    fn a_model_loses_its_seams_and_its_repeated_and_degenerate_triangles() {
        let vertices = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 0 0\nv 1 1 0\nv 0 1 0\n";
        let text = format!("{vertices}f 1 2 3\nf 4 5 6\nf 2 5 4\nf 1 4 2\n");
        let files = Files([("square.obj".to_owned(), text.as_bytes().into())].into());
        let (sheet, drawn) = from_model(&ModelSpec::named("square.obj"), &files).unwrap();
        assert_eq!((sheet.points.len(), sheet.triangles.len(), drawn.topology.triangles.len()), (4, 2, 2));
        assert_near(sheet.triangles.iter().map(|triangle| sheet.area(*triangle)).sum(), 1.0, 1e-6);
    }
}
