//! The forces on each vertex: the scene's, and the air's on the triangles around it.

use teem_compute::MapKernel;
use teem_compute::columns::{Anywhere, Read, Write};
use teem_compute::lane::{Float, Lane, Probe, Vec3, Word, fold_range, when_set};
use teem_world::Weather;

use crate::spec::Air;
use crate::state::{FACE, FAN, IS_GONE, OTHERS, POSITION, VELOCITY, WEIGHT};

/// The drag coefficient of air that flows along a face, for both of its sides.
const SKIN_FRICTION: f32 = 0.02;

/// kg/m³, at sea level.
const AIR_DENSITY: f32 = 1.2;

/// m/s²: far above what any cloth survives. It keeps the squares of lengths within an `f32`.
const GREATEST_ACCELERATION: f32 = 1e6;

teem_compute::columns! {
    /// What the forces do to a vertex.
    pub(crate) PUSH {
        /// m/s². It is zero for one that is held.
        ACCELERATION: [f32; 3],
    }
}

/// The inputs are the vertices, the bodies, the corners and the triangles.
pub(crate) struct Push<'a> {
    pub weather: &'a Weather,
    /// m: the cloth's `position`, from the scene's origin.
    pub center: glam::Vec3,
    pub air: Air,
    /// kg/m²
    pub density: f32,
    /// s
    pub time: f32,
    /// s: how long the result is used.
    pub held: f32,
}

impl MapKernel for Push<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, slot: Word<L>, inputs: &[impl Anywhere<L>], push: &mut impl Write<L>) {
        let (vertex, weight) = (&inputs[0], inputs[0].get(WEIGHT));
        let probe = Probe {
            position: vertex.get(POSITION) + Vec3::param(self.center),
            velocity: vertex.get(VELOCITY),
            time: Float::param(self.time),
            held: Float::param(self.held),
            lag: Float::splat(0.0),
            key: slot,
        };
        let air_density = self.air.density.unwrap_or(if self.weather.is_windy { AIR_DENSITY } else { 0.0 });
        let blown = when_set(
            air_density > 0.0,
            Vec3::zero(),
            #[inline(always)]
            || self.blow(inputs, self.weather.wind(probe), air_density / 2.0 / self.density) * weight,
        );
        let sum = self.weather.acceleration(probe) + blown;
        let is_pushed = weight.gt(0.0) & sum.length_squared().is_finite();
        push.set(
            ACCELERATION,
            is_pushed.select(sum.capped(Float::splat(GREATEST_ACCELERATION)), Vec3::zero()),
        );
    }
}

impl Push<'_> {
    /// m³/s²: a third of the force on each triangle around a vertex, over the cloth's density.
    ///
    /// A flat plate in a flow `u` feels `ρ A / 2 ((C_D - C_L) (u·n)² û + C_L |u| (u·n) n)`. `ratio` is `ρ / 2` over the
    /// cloth's density.
    #[inline(always)]
    fn blow<L: Lane>(&self, inputs: &[impl Anywhere<L>], wind: Vec3<L>, ratio: f32) -> Vec3<L> {
        let (vertices, [first, end], Air { drag, lift, .. }) = (&inputs[0], inputs[1].get(FAN), self.air);
        let (position, velocity) = (vertices.get(POSITION), vertices.get(VELOCITY));
        fold_range(
            first,
            end,
            Vec3::zero(),
            #[inline(always)]
            |sum, index| {
                let corner = inputs[2].at(index);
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
                let area = inputs[3].at(corner.get(FACE)).get(IS_GONE).is(0).keep(double_area * (1.0 / 6.0));
                sum + pressure * (area * Float::param(ratio) / overshoot.max(1.0))
            },
        )
    }
}
