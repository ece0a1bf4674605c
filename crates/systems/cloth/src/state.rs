//! What is stored of a cloth. A vertex's slot is its id. Lengths are in meters, and places are measured from the
//! cloth's own `position`.

use teem_compute::columns::HostColumns;
use teem_core::Result;

use crate::schedule::{Inertia, percentile};
use crate::sheet::{Corner, Sheet};
use crate::stencils::Stencils;

/// The words in which an edge or a face keeps its last search for a contact.
pub(crate) const SEARCH_WORDS: usize = 11;

teem_compute::columns! {
    /// Where a vertex is, and how it moves.
    pub(crate) MOTION {
        /// The position, in meters.
        POSITION: [f32; 3],
        /// The velocity, in m/s.
        VELOCITY: [f32; 3],
    }
}

teem_compute::columns! {
    /// A vertex's whole state.
    pub(crate) VERTEX extends MOTION {
        /// What rounding has left out of the position, in meters. Stiff threads would feel it far from the start.
        REMAINDER: [f32; 3],
        /// Which side of each mesh it belongs on, as `Surroundings::sides` has it.
        MESH_SIDES: u32,
    }
}

teem_compute::columns! {
    /// What changes about a vertex only with the pins.
    pub(crate) VERTEX_CONSTANTS {
        /// The position at rest, where it starts.
        REST: [f32; 3],
        /// A typical vertex's mass over its own. It is zero if the vertex is held.
        WEIGHT: f32,
        /// The range of its rows among the corners: the first, and one past the last.
        FAN: [u32; 2],
        /// Its longest edge at rest.
        LONGEST_EDGE: f32,
        /// The ends of two lines that cross near it. Their cross product is its normal.
        CROSS: [u32; 4],
        /// One over the length of that product at rest, in 1/m².
        CROSS_SCALE: f32,
    }
}

teem_compute::columns! {
    /// A triangle, as one of its vertices sees it.
    pub(crate) CORNER {
        /// The triangle's index.
        FACE: u32,
        /// Its other two vertices, counterclockwise.
        OTHERS: [u32; 2],
        /// The distances to those two at rest.
        EDGE_LENGTHS: [f32; 2],
    }
}

teem_compute::columns! {
    /// The part of a triangle's state that is saved.
    pub(crate) TEAR_STATE {
        /// One if it is torn away, else zero.
        IS_TORN: u32,
    }
}

teem_compute::columns! {
    /// A triangle.
    pub(crate) TRIANGLE extends TEAR_STATE {
        /// Its vertices.
        CORNERS: [u32; 3],
        /// The distance from each vertex to the next, at rest.
        SIDES: [f32; 3],
        /// Its last search for a contact; see `contacts::colliders`.
        FACE_SEARCH: [u32; SEARCH_WORDS],
    }
}

teem_compute::columns! {
    /// An edge.
    pub(crate) EDGE {
        /// Its vertices.
        ENDS: [u32; 2],
        /// The triangles on its two sides, or the same one twice.
        BETWEEN: [u32; 2],
        /// As `FACE_SEARCH` is.
        EDGE_SEARCH: [u32; SEARCH_WORDS],
    }
}

/// A sheet, and all that follows from its shape at rest.
pub(crate) struct ClothMesh {
    pub sheet: Sheet,
    /// The triangles around each vertex.
    pub fans: Vec<Vec<Corner>>,
    /// The typical edge length, in meters. See [`Sheet::spacing`].
    pub spacing: f32,
    pub stencils: Stencils,
    pub inertia: Inertia,
    /// A typical vertex's mass at unit density, in m².
    pub unit_area: f64,
}

impl ClothMesh {
    pub fn new(sheet: Sheet) -> Self {
        let mut stencils = Stencils::new(&sheet);
        let inertia = Inertia::new(&sheet, &mut stencils);
        let unit_area = percentile(inertia.areas.iter().copied().filter(|area| *area > 0.0), 50);
        Self { fans: sheet.fans(), spacing: sheet.spacing() as f32, sheet, stencils, inertia, unit_area }
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.sheet.points.len()
    }

    /// Each vertex's `WEIGHT`.
    pub fn weights(&self, is_held: impl Fn(usize) -> bool) -> Vec<f32> {
        let weight =
            |(id, area): (usize, &f64)| if is_held(id) || *area == 0.0 { 0.0 } else { self.unit_area / area };
        self.inertia.areas.iter().enumerate().map(|it| weight(it) as f32).collect()
    }

    /// The vertices' constants.
    pub fn constants(&self, weights: &[f32]) -> Result<HostColumns> {
        let (sheet, mut constants, mut next) =
            (&self.sheet, HostColumns::new(VERTEX_CONSTANTS, self.len())?, 0);
        for ((id, slot), fan) in (0..).zip(0..).zip(&self.fans) {
            let mut ring = Vec::from_iter(fan.iter().flat_map(|corner| corner.others).chain([id]));
            ring.sort_unstable();
            ring.dedup();
            let longest = ring.iter().map(|other| sheet.distance(id, *other)).fold(0.0, f64::max);
            let (cross, size) = widest_cross(sheet, &ring);
            constants.set_value(REST, slot, sheet.point(id).as_vec3().into());
            constants.set_value(WEIGHT, slot, weights[slot]);
            constants.set_value(FAN, slot, [next, next + fan.len() as u32]);
            constants.set_value(LONGEST_EDGE, slot, longest as f32);
            constants.set_value(CROSS, slot, cross);
            constants.set_value(CROSS_SCALE, slot, if size > 0.0 { size.recip() as f32 } else { 0.0 });
            next += fan.len() as u32;
        }
        Ok(constants)
    }

    /// The cloth at rest, in the layouts [`VERTEX`], [`CORNER`], [`TRIANGLE`] and [`EDGE`].
    pub fn columns(&self) -> Result<[HostColumns; 4]> {
        let sheet = &self.sheet;
        let mut vertices = HostColumns::new(VERTEX, self.len())?;
        for (slot, point) in sheet.points.iter().enumerate() {
            vertices.set_value(POSITION, slot, point.as_vec3().into());
            vertices.set_value(REMAINDER, slot, (*point - point.as_vec3().as_dvec3()).as_vec3().into());
            vertices.set_value(MESH_SIDES, slot, teem_world::colliders::proximity::Side::INSIDE);
        }
        let mut corners = HostColumns::new(CORNER, 3 * sheet.triangles.len())?;
        let all_corners =
            (0..).zip(&self.fans).flat_map(|(id, fan)| fan.iter().map(move |corner| (id, corner)));
        for (row, (id, corner)) in all_corners.enumerate() {
            corners.set_value(FACE, row, corner.face);
            corners.set_value(OTHERS, row, corner.others);
            corners.set_value(EDGE_LENGTHS, row, corner.others.map(|other| sheet.distance(id, other) as f32));
        }
        let mut triangles = HostColumns::new(TRIANGLE, sheet.triangles.len())?;
        for (face, triangle) in sheet.triangles.iter().enumerate() {
            triangles.set_value(CORNERS, face, *triangle);
            triangles.set_value(SIDES, face, sheet.sides(*triangle).map(|side| side as f32));
        }
        let mut edges = HostColumns::new(EDGE, self.stencils.edges.len())?;
        for (row, (ends, faces)) in self.stencils.edges.iter().enumerate() {
            edges.set_value(ENDS, row, *ends);
            edges.set_value(BETWEEN, row, *faces);
        }
        Ok([vertices, corners, triangles, edges])
    }
}

/// Two long lines between vertices of a ring that are far from parallel, and the length of their cross product in m².
fn widest_cross(sheet: &Sheet, ring: &[u32]) -> ([u32; 4], f64) {
    let best = |measure: &dyn Fn(u32) -> f64| {
        ring.iter()
            .copied()
            .max_by(|one, other| measure(*one).total_cmp(&measure(*other)))
            .unwrap_or_default()
    };
    let a = best(&|id| sheet.distance(id, ring[0]));
    let b = best(&|id| sheet.distance(id, a));
    let size = |from: u32, to: u32| {
        (sheet.point(a) - sheet.point(b)).cross(sheet.point(from) - sheet.point(to)).length()
    };
    let c = best(&|id| size(id, a));
    let d = best(&|id| size(c, id));
    ([a, b, c, d], size(c, d))
}
