//! What is stored of a cloth. Lengths are in meters, and places are measured from the cloth's own `position`: a
//! substep moves a vertex by microns, which an `f32` resolves only near zero.

use teem_compute::columns::HostColumns;
use teem_core::Result;

use crate::sheet::{Corner, Sheet};

teem_compute::columns! {
    /// The part of a vertex's state that is saved.
    pub(crate) MOTION {
        /// The position, in meters.
        POSITION: [f32; 3],
        /// The velocity, in m/s.
        VELOCITY: [f32; 3],
    }
}

teem_compute::columns! {
    /// A vertex during a step.
    pub(crate) VERTEX extends MOTION {
        /// The inverse mass at unit density: one over the area that it stands for, in 1/m². It is zero while the vertex
        /// is held.
        WEIGHT: f32,
        /// The position that this substep predicted, before the constraints were solved.
        PREDICTED: [f32; 3],
    }
}

teem_compute::columns! {
    /// What never changes about a vertex.
    pub(crate) VERTEX_CONSTANTS {
        /// The position at rest, where it starts.
        REST: [f32; 3],
        /// Its `WEIGHT` while nothing holds it, in 1/m².
        FREE_WEIGHT: f32,
        /// The range of its rows among the corners: the first, and one past the last.
        FAN: [u32; 2],
        /// Its number in the grid or the model.
        ID: u32,
    }
}

teem_compute::columns! {
    /// A triangle, as one of its vertices sees it.
    pub(crate) CORNER {
        /// The triangle's index.
        FACE: u32,
        /// The slots of its other two vertices, counterclockwise.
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
        /// The slots of its vertices.
        CORNERS: [u32; 3],
        /// The distance from each vertex to the next, at rest.
        SIDES: [f32; 3],
    }
}

/// The number of vertices that lie side by side in memory, and that the solver takes together.
pub(crate) const BUNDLE: usize = 16;

/// A sheet, with each vertex's place in memory.
///
/// The ids are cut into [`BUNDLE`] equal parts, which are interleaved. Then in a regular mesh the same constraint of
/// each part joins vertices that lie side by side, so the solver loads whole vectors and needs no gather.
pub(crate) struct ClothMesh {
    pub sheet: Sheet,
    /// The triangles around each vertex, by id.
    pub fans: Vec<Vec<Corner>>,
    /// The typical edge length, in meters. See [`Sheet::spacing`].
    pub spacing: f32,
}

impl ClothMesh {
    pub fn new(sheet: Sheet) -> Self {
        Self { fans: sheet.fans(), spacing: sheet.spacing() as f32, sheet }
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.sheet.points.len()
    }

    pub fn slot(&self, id: u32) -> u32 {
        let (parts, each) = (BUNDLE as u32, (self.len() / BUNDLE) as u32);
        if id < parts * each { id % each * parts + id / each } else { id }
    }

    /// Each vertex's id and slot.
    pub fn vertices(&self) -> impl Iterator<Item = (u32, usize)> {
        (0..self.len() as u32).map(|id| (id, self.slot(id) as usize))
    }

    /// The cloth at rest, in the layouts [`VERTEX`], [`VERTEX_CONSTANTS`], [`CORNER`] and [`TRIANGLE`].
    pub fn columns(&self) -> Result<[HostColumns; 4]> {
        let sheet = &self.sheet;
        let (mut vertices, mut constants) =
            (HostColumns::new(VERTEX, self.len())?, HostColumns::new(VERTEX_CONSTANTS, self.len())?);
        let (mut corners, mut next) = (HostColumns::new(CORNER, 3 * sheet.triangles.len())?, 0);
        for (id, slot) in self.vertices() {
            let (fan, point) = (&self.fans[id as usize], sheet.point(id).as_vec3().into());
            let area: f64 =
                fan.iter().map(|corner| sheet.area(sheet.triangles[corner.face as usize]) / 3.0).sum();
            vertices.set_value(POSITION, slot, point);
            constants.set_value(REST, slot, point);
            constants.set_value(FREE_WEIGHT, slot, if area > 0.0 { (1.0 / area) as f32 } else { 0.0 });
            constants.set_value(FAN, slot, [next as u32, (next + fan.len()) as u32]);
            constants.set_value(ID, slot, id);
            for corner in fan {
                corners.set_value(FACE, next, corner.face);
                corners.set_value(OTHERS, next, corner.others.map(|other| self.slot(other)));
                corners.set_value(
                    EDGE_LENGTHS,
                    next,
                    corner.others.map(|other| sheet.distance(id, other) as f32),
                );
                next += 1;
            }
        }
        let mut triangles = HostColumns::new(TRIANGLE, sheet.triangles.len())?;
        for (face, triangle) in sheet.triangles.iter().enumerate() {
            triangles.set_value(CORNERS, face, triangle.map(|id| self.slot(id)));
            triangles.set_value(SIDES, face, sheet.sides(*triangle).map(|side| side as f32));
        }
        Ok([vertices, constants, corners, triangles])
    }
}
