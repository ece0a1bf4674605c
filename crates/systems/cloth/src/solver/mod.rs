//! The passes of an interval: symplectic Euler under the springs, the hinges and the contacts.
//!
//! Each vertex gathers its own force, so a pass needs no colors and no order. `matrix` lays the terms out and `pass` has
//! the arithmetic. The loops around that exist twice.

mod cpu;
#[cfg(feature = "gpu")]
mod gpu;
mod matrix;
mod pass;
mod plane;

use teem_compute::columns::{Columns, RandomAccess, Write};
use teem_compute::lane::{Lane, Mask, Vec3, Word};
use teem_compute::{Backend, MapKernel};
use teem_core::Result;

use crate::contacts::Contacts;
use crate::schedule::Schedule;
use crate::state::{ClothMesh, MESH_SIDES, POSITION, REMAINDER, VELOCITY};
use matrix::Matrix;
pub(crate) use matrix::stiffening;
pub(crate) use pass::{PINCHED, Pass};
pub(crate) use plane::Plane;

/// No vertex is faster than this, in m/s. It keeps the squares of lengths within an `f32` under any force.
const MAX_SPEED: f32 = 1000.0;

teem_compute::columns! {
    /// What has gone wrong at a vertex.
    pub(crate) FAULTS {
        /// It is 1 once the forces on it have not been finite.
        HAD_FAULT: u32,
    }
}

teem_compute::columns! {
    /// What a vertex's passes read, and what its contacts are found from. It holds through an interval.
    pub(crate) INPUT extends FAULTS {
        /// The position as the interval begins, in meters from the reference vertex. Springs need it precisely.
        BASE: [f32; 3],
        /// What the external forces add to the velocity in a pass, in m/s.
        KICK: [f32; 3],
        /// Its `WEIGHT`.
        OWN_WEIGHT: f32,
        /// The pin of its first tether, measured as `BASE` is.
        FIRST_PIN: [f32; 3],
        /// The pin of its second.
        SECOND_PIN: [f32; 3],
        /// The lengths of its tethers, in meters.
        TETHER_LENGTHS: [f32; 2],
        /// The nearer of its contact planes; see `Plane`.
        FIRST_PLANE: [u32; 8],
        /// The farther one.
        SECOND_PLANE: [u32; 8],
        /// How far it is expected to move, in meters.
        EXPECTED_MOVE: [f32; 3],
        /// At most its gap to any collider but a plane, in meters. It is far below zero if the vertex is trapped.
        SOLID_GAP: f32,
        /// How far it may move relative to a collider, in meters. It is negative if its edges and faces can reach none.
        TRAVEL: f32,
        /// How much farther it can travel before its planes are looked for again, in meters.
        RANGE: f32,
        /// The `MESH_SIDES` that it has found.
        NEW_MESH_SIDES: u32,
    }
}

teem_compute::columns! {
    /// What a pass changes.
    pub(crate) WORK {
        /// The velocity, in m/s.
        PASS_VELOCITY: [f32; 3],
        /// How far the vertex has moved in this interval, in meters. A pass may move it less than its position resolves.
        SHIFT: [f32; 3],
        /// The gaps to its two contact planes, in meters.
        GAPS: [f32; 2],
    }
}

teem_compute::columns! {
    /// What a vertex's neighbors read of it.
    PUBLISHED {
        /// Its position a little ahead in time, measured as `BASE` is.
        AHEAD: [f32; 3],
    }
}

/// The terms and the buffers of a cloth's passes.
pub(crate) struct Solver {
    matrix: Matrix,
    /// The schedule that the coefficients were worked out for.
    schedule: Option<Schedule>,
    coefficients: Coefficients,
    buffers: Buffers,
}

/// The terms' coefficients, as the backend's loops read them.
enum Coefficients {
    Cpu(cpu::Coefficients),
    #[cfg(feature = "gpu")]
    Gpu(gpu::Coefficients),
}

struct Buffers {
    work: Columns,
    /// One pass reads the first and writes the second, and the next does the reverse.
    published: [Columns; 2],
}

impl Solver {
    pub fn new(backend: &Backend, mesh: &ClothMesh, weights: &[f32]) -> Result<Self> {
        let (matrix, len) = (Matrix::new(mesh, weights), mesh.len());
        let coefficients = match backend {
            Backend::Cpu(cpu) => Coefficients::Cpu(cpu::Coefficients::new(cpu, &matrix, len)),
            #[cfg(feature = "gpu")]
            Backend::Gpu(gpu) => Coefficients::Gpu(gpu::Coefficients::new(gpu, &matrix)?),
        };
        let published = [backend.columns(PUBLISHED, len)?, backend.columns(PUBLISHED, len)?];
        Ok(Self {
            matrix,
            schedule: None,
            coefficients,
            buffers: Buffers { work: backend.columns(WORK, len)?, published },
        })
    }

    /// Works the coefficients out anew, if the schedule has changed or more triangles may be torn.
    pub fn update(&mut self, schedule: &Schedule, triangles: &Columns, may_be_torn: bool) {
        let is_stale = self.schedule.replace(*schedule) != Some(*schedule);
        match &mut self.coefficients {
            _ if !(is_stale || may_be_torn) => {}
            Coefficients::Cpu(own) => own.update(&self.matrix, schedule, triangles.host(), is_stale),
            #[cfg(feature = "gpu")]
            Coefficients::Gpu(own) => own.update(&self.matrix, schedule, triangles.device()),
        }
    }

    /// The vertices as the last pass left them, in the layout [`WORK`].
    pub fn work(&self) -> &Columns {
        &self.buffers.work
    }

    /// Makes the next [`update`](Self::update) work all the coefficients out.
    pub fn forget(&mut self) {
        self.schedule = None;
    }

    /// Takes the vertices through one interval.
    pub fn run(
        &mut self,
        backend: &Backend,
        pass: &Pass,
        inputs: &Columns,
        mut contacts: Option<&mut Contacts>,
        vertices: &mut Columns,
    ) {
        let finish = Finish { has_planes: pass.has_planes };
        match &self.coefficients {
            Coefficients::Cpu(own) => {
                own.run(pass, [vertices.host(), inputs.host()], contacts.as_deref_mut(), &mut self.buffers)
            }
            #[cfg(feature = "gpu")]
            Coefficients::Gpu(own) => {
                own.run(pass, [vertices.device(), inputs.device()], contacts.as_deref(), &self.buffers)
            }
        }
        contacts.into_iter().for_each(Contacts::remember);
        backend.map(&finish, vertices.len(), &[&self.buffers.work, inputs], vertices);
    }
}

/// Takes the results of an interval into the vertices' state. The inputs are the passes' work and their input.
struct Finish {
    has_planes: bool,
}

impl MapKernel for Finish {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], vertex: &mut impl Write<L>) {
        let [work, input] = inputs else { unreachable!() };
        let (start, shift) = (vertex.get(POSITION), work.get(SHIFT) + vertex.get(REMAINDER));
        let end = opaque(start + shift);
        vertex.set(POSITION, end);
        vertex.set(REMAINDER, shift - opaque(end - start));
        let limit = Vec3::splat([MAX_SPEED; 3]);
        vertex.set(VELOCITY, work.get(PASS_VELOCITY).clamp(-limit, limit));
        vertex.set(MESH_SIDES, Mask::param(self.has_planes).keep_word(input.get(NEW_MESH_SIDES)));
    }
}

/// The same vector, but a shader compiler cannot see that, and so cannot cancel a rounding error away.
#[inline(always)]
pub(crate) fn opaque<L: Lane>(Vec3 { x, y, z }: Vec3<L>) -> Vec3<L> {
    let zero = Word::param(0);
    Vec3::new(
        (x.as_word() | zero).as_float(),
        (y.as_word() | zero).as_float(),
        (z.as_word() | zero).as_float(),
    )
}
