//! The user's hold on a cloth. It pulls with a limited force, so whatever stops the cloth stops the hand.

use teem_compute::columns::{RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word};

use super::{Contact, Finder};
use crate::ClothSpec;
use crate::schedule::Schedule;
use crate::solver::OWN_WEIGHT;
use crate::state::{ClothMesh, POSITION, REST, WEIGHT};

/// The hand's greatest speed, in m/s.
const SPEED: f32 = 4.0;

/// The share of the way to its goal that it goes in a second.
const RATE: f32 = 24.0;

/// Its radius, in edges. It holds about nine vertices of a grid.
const RADIUS: f32 = 1.6;
const VERTICES_HELD: f32 = 9.0;

/// It can give the whole cloth this acceleration, in m/s².
const ACCELERATION: f32 = 50.0;

/// Finds the contacts of the vertices in the hand. It runs over their constants, and the inputs are their state and the solver's input.
pub(crate) struct Hand {
    vertex: u32,
    /// Its position at rest, in meters.
    rest: glam::Vec3,
    /// The position that the vertex is pulled to, in meters.
    goal: glam::Vec3,
    /// Vertices that lie within this many meters of it at rest move with it.
    radius: f32,
    /// Each one's [`Contact::grip`].
    grip: f32,
    first_key: u32,
}

impl Hand {
    pub fn new(
        spec: &ClothSpec,
        mesh: &ClothMesh,
        schedule: &Schedule,
        (vertex, goal): (u32, glam::Vec3),
        first_key: u32,
    ) -> Self {
        let (area, radius) = (mesh.inertia.areas.iter().sum::<f64>() as f32, RADIUS * mesh.spacing);
        // It is also strong enough to tear what can tear, and to stretch what is made to stretch.
        let strain = spec.tears_at.map_or(spec.material_params().max_stretch.min(1.0), |limit| 2.0 * limit);
        let pull = (ACCELERATION * area).max(schedule.stiffness.x * strain * 4.0 * radius);
        Self {
            first_key,
            vertex,
            rest: mesh.sheet.point(vertex).as_vec3(),
            goal,
            radius,
            grip: pull / VERTICES_HELD / mesh.unit_area as f32 * schedule.pass,
        }
    }
}

impl Finder for Hand {
    #[inline(always)]
    fn find<L: Lane>(
        &self,
        id: Word<L>,
        constants: &mut impl Write<L>,
        inputs: &[impl RandomAccess<L>],
        mut found: impl FnMut(Mask<L>, Contact<L>),
    ) {
        let [vertices, solver] = inputs else { unreachable!() };
        let held = Word::param(self.vertex);
        let is_in_hand =
            (constants.get(REST) - Vec3::param(self.rest)).length().le(Float::param(self.radius));
        let is_free = constants.get(WEIGHT).min(solver.at(held).get(OWN_WEIGHT)).gt(0.0);
        let velocity = ((Vec3::param(self.goal) - vertices.at(held).get(POSITION)) * Float::splat(RATE))
            .capped(Float::splat(SPEED));
        found(
            is_in_hand & is_free,
            Contact::gripping(
                id + Word::param(self.first_key),
                [id; 3],
                Vec3::splat([1.0, 0.0, 0.0]),
                velocity,
                Float::param(self.grip),
            ),
        );
    }
}
