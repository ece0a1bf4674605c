//! The external forces on each vertex: the scene's, and the air's on the triangles around it.

use teem_compute::MapKernel;
use teem_compute::columns::{RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Probe, Vec3, Word, fold_range, when_set};
use teem_world::Weather;

use crate::spec::Air;
use crate::state::{FACE, FAN, IS_TORN, OTHERS, POSITION, VELOCITY, WEIGHT};

/// The drag coefficient of air that flows along a face, for both of its sides.
const SKIN_FRICTION: f32 = 0.02;

/// The density of air at sea level, in kg/m³.
const AIR_DENSITY: f32 = 1.2;

/// The cap on acceleration, in m/s², far above what any cloth survives. It keeps the squares of lengths within an
/// `f32`.
const MAX_ACCELERATION: f32 = 1e6;

teem_compute::columns! {
    /// What the external forces do to a vertex.
    pub(crate) EXTERNAL {
        /// The acceleration in m/s², which is zero for a vertex that is held.
        ACCELERATION: [f32; 3],
    }
}

/// Works out each vertex's acceleration. The inputs are the vertices, their constants, the corners and the triangles.
pub(crate) struct ExternalForces<'a> {
    pub weather: &'a Weather,
    /// The cloth's `position` from the scene's origin, in meters.
    pub center: glam::Vec3,
    pub air: Air,
    /// The cloth's density, in kg/m².
    pub density: f32,
    /// The scene's time, in seconds.
    pub time: f32,
    /// How long the result is used, in seconds.
    pub held: f32,
}

impl MapKernel for ExternalForces<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, slot: Word<L>, inputs: &[impl RandomAccess<L>], external: &mut impl Write<L>) {
        let [vertex, constants, corners, triangles] = inputs else { unreachable!() };
        let weight = vertex.get(WEIGHT);
        let probe = Probe {
            position: vertex.get(POSITION) + Vec3::param(self.center),
            velocity: vertex.get(VELOCITY),
            time: Float::param(self.time),
            duration: Float::param(self.held),
            lag: Float::splat(0.0),
            key: slot,
        };
        let air_density = self.air.density.unwrap_or(if self.weather.is_windy { AIR_DENSITY } else { 0.0 });
        let from_air = when_set(
            air_density > 0.0,
            Vec3::zero(),
            #[inline(always)]
            || {
                let (wind, ratio) = (self.weather.wind(probe), air_density / 2.0 / self.density);
                self.aerodynamic_force([vertex, constants, corners, triangles], wind, ratio) * weight
            },
        );
        let sum = self.weather.acceleration(probe) + from_air;
        let is_pushed = weight.gt(0.0) & sum.length_squared().is_finite();
        external
            .set(ACCELERATION, is_pushed.select(sum.capped(Float::splat(MAX_ACCELERATION)), Vec3::zero()));
    }
}

impl ExternalForces<'_> {
    /// A third of the air's force on each triangle around a vertex, over the cloth's density, in m³/s².
    ///
    /// A flat plate in a flow `u` feels `ρ A / 2 ((C_D - C_L) (u·n)² û + C_L |u| (u·n) n)`. `ratio` is `ρ / 2` over the
    /// cloth's density.
    #[inline(always)]
    fn aerodynamic_force<L: Lane>(
        &self,
        [vertices, constants, corners, triangles]: [&impl RandomAccess<L>; 4],
        wind: Vec3<L>,
        ratio: f32,
    ) -> Vec3<L> {
        let ([first, end], Air { drag, lift, .. }) = (constants.get(FAN), self.air);
        let (position, velocity) = (vertices.get(POSITION), vertices.get(VELOCITY));
        fold_range(
            first,
            end,
            Vec3::zero(),
            #[inline(always)]
            |sum, index| {
                let corner = corners.at(index);
                let [next, last] = corner.get(OTHERS);
                let (next, last) = (vertices.at(next), vertices.at(last));
                let (normal, double_area) = (next.get(POSITION) - position)
                    .cross(last.get(POSITION) - position)
                    .direction_or(Vec3::zero());
                let flow =
                    wind - (velocity + next.get(VELOCITY) + last.get(VELOCITY)) * Float::splat(1.0 / 3.0);
                let ((along, speed), through) = (flow.direction_or(Vec3::zero()), flow.dot(normal));
                let pressure = along
                    * (through * through * Float::param(drag - lift) + speed * speed * SKIN_FRICTION)
                    + normal * (speed * through * Float::param(lift));
                // At most, the air brings the triangle up to its own speed while the force is held.
                let overshoot = speed * Float::param(ratio * (drag.max(lift) + SKIN_FRICTION) * self.held);
                let area = triangles.at(corner.get(FACE)).get(IS_TORN).is(0).keep(double_area * (1.0 / 6.0));
                sum + pressure * (area * Float::param(ratio) / overshoot.max(1.0))
            },
        )
    }
}
