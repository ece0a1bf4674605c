//! The external forces on each vertex: the scene's, and the air's on the cloth around it.

use teem_compute::MapKernel;
use teem_compute::columns::{Columns, RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Probe, Vec3, Word, when_set};
use teem_world::Weather;

use crate::schedule::Schedule;
use crate::solver::{BASE, HAD_FAULT, KICK, OWN_WEIGHT, opaque};
use crate::spec::Air;
use crate::state::{CROSS, CROSS_SCALE, POSITION, REMAINDER, VELOCITY, WEIGHT};

/// The drag coefficient of air that flows along a face, for both of its sides.
const SKIN_FRICTION: f32 = 0.02;

/// The density of air at sea level, in kg/m³.
const AIR_DENSITY: f32 = 1.2;

/// Below this speed in m/s, drag goes with the speed and no longer with its square, so that a swing dies out. A plate that
/// swings by less than its width has a far greater drag coefficient than in a steady flow (Keulegan and Carpenter, 1958).
const SLOW_FLOW: f32 = 0.6;

/// That speed is at most this share of the speed at which the cloth would fall, which it therefore leaves as it is.
const SLOW_SHARE: f32 = 0.45;

/// The share of that drag that also acts along the cloth, whose nap and folds take air with them.
const SLOW_TANGENTIAL: f32 = 0.3;

/// The cap on acceleration, in m/s², far above what any cloth survives. It keeps the squares of lengths within an
/// `f32`.
const MAX_ACCELERATION: f32 = 1e6;

/// While a cloth is being sewn, it feels only a drag at this rate, in 1/s.
const SEWING_DRAG: f32 = 10.0;

/// The point that the solver measures from, which moves with one vertex.
#[derive(Clone, Copy)]
pub(crate) enum Reference {
    /// That vertex's position in meters, which only the CPU knows.
    Position(glam::Vec3),
    /// Its id.
    #[cfg(feature = "gpu")]
    Vertex(u32),
}

impl Reference {
    pub fn new(vertices: &Columns, id: u32) -> Self {
        match vertices {
            Columns::Host(host) => Self::Position(host.value(POSITION, id as usize).into()),
            #[cfg(feature = "gpu")]
            Columns::Device(_) => Self::Vertex(id),
        }
    }

    /// A vertex's precise offset from it, in meters.
    #[inline(always)]
    pub fn offset<L: Lane>(self, vertex: &impl Read<L>, _vertices: &impl RandomAccess<L>) -> Vec3<L> {
        let origin = match self {
            Self::Position(position) => Vec3::param(position),
            #[cfg(feature = "gpu")]
            Self::Vertex(id) => _vertices.at(Word::param(id)).get(POSITION),
        };
        opaque(vertex.get(POSITION) - origin) + vertex.get(REMAINDER)
    }
}

/// Gives the solver each vertex's start, weight and external kick. The inputs are the vertices and their constants.
pub(crate) struct ExternalForces<'a> {
    pub weather: &'a Weather,
    pub schedule: &'a Schedule,
    /// The cloth's `position` from the scene's origin, in meters.
    pub center: glam::Vec3,
    pub reference: Reference,
    pub air: Air,
    /// The cloth's density, in kg/m².
    pub density: f32,
    /// The scene's time, in seconds.
    pub time: f32,
    /// The most that the area around a vertex can have grown by. Across a tear it only seems to grow.
    pub max_growth: f32,
    pub is_being_sewn: bool,
}

impl MapKernel for ExternalForces<'_> {
    const GRAIN: usize = 2048;

    #[inline(always)]
    fn run<L: Lane>(&self, id: Word<L>, inputs: &[impl RandomAccess<L>], output: &mut impl Write<L>) {
        let [vertex, constants] = inputs else { unreachable!() };
        let (position, weight, interval) =
            (vertex.get(POSITION), constants.get(WEIGHT), self.schedule.interval());
        // A force that is held through the interval keeps a swing's energy only if it is taken halfway.
        let (velocity, lag) = (vertex.get(VELOCITY), Float::param(interval / 2.0));
        let probe = Probe {
            position: position + Vec3::param(self.center) + velocity * lag,
            velocity,
            time: Float::param(self.time) + lag,
            duration: Float::param(interval),
            lag,
            key: id,
            born: Float::splat(0.0),
        };
        let air_density = self.air.density.unwrap_or(if self.weather.is_windy { AIR_DENSITY } else { 0.0 });
        let from_air = when_set(
            air_density > 0.0,
            Vec3::zero(),
            #[inline(always)]
            || {
                let [a, b, c, d] = constants.get(CROSS);
                let first = vertex.at(a).get(POSITION) - vertex.at(b).get(POSITION);
                let second = vertex.at(c).get(POSITION) - vertex.at(d).get(POSITION);
                let (normal, size) = first.cross(second).direction_or(Vec3::zero());
                let growth = (size * constants.get(CROSS_SCALE)).min(Float::param(self.max_growth));
                self.aerodynamic(
                    normal,
                    growth,
                    self.weather.wind(probe) - probe.velocity,
                    air_density / 2.0 / self.density,
                )
            },
        );
        let in_hand = probe.velocity * Float::param(-SEWING_DRAG.min(1.0 / interval));
        let (from_forces, has_bad_force) = self.weather.acceleration(probe);
        let sum = Mask::param(self.is_being_sewn).select(in_hand, from_forces + from_air);
        let is_pushed = weight.gt(0.0) & sum.length_squared().is_finite();
        output.set_where(weight.gt(0.0) & (has_bad_force | !is_pushed), HAD_FAULT, Word::splat(1));
        let kick = sum.capped(Float::splat(MAX_ACCELERATION)) * Float::param(self.schedule.pass);
        output.set(KICK, is_pushed.select(kick, Vec3::zero()));
        output.set(OWN_WEIGHT, weight);
        output.set(BASE, self.reference.offset(vertex, vertex));
    }
}

impl ExternalForces<'_> {
    /// The air's acceleration of cloth whose area has grown by a factor, in m/s².
    ///
    /// A flat plate in a flow `u` feels `ρ A / 2 ((C_D - C_L) (u·n)² û + C_L |u| (u·n) n)`. `ratio` is `ρ / 2` over the
    /// cloth's density, in 1/m.
    #[inline(always)]
    fn aerodynamic<L: Lane>(&self, normal: Vec3<L>, growth: Float<L>, flow: Vec3<L>, ratio: f32) -> Vec3<L> {
        let Air { drag, lift, .. } = self.air;
        let slow = Float::param(SLOW_FLOW.min(SLOW_SHARE * (9.81 / (ratio * drag)).sqrt()));
        let ((along, speed), through) = (flow.direction_or(Vec3::zero()), flow.dot(normal));
        let pressure = along
            * (through * through * Float::param(drag - lift) + speed * speed * SKIN_FRICTION)
            + normal * (through * speed * Float::param(lift))
            + (normal * through).lerp(flow, Float::splat(SLOW_TANGENTIAL))
                * ((slow - speed).max(0.0) * Float::param(drag));
        // At most, the air brings the cloth up to its own speed while the force is held.
        let rate = Float::param(ratio * (drag.max(lift) + SKIN_FRICTION) * self.schedule.interval());
        pressure * (growth * Float::param(ratio) / (speed.max(slow) * growth * rate).max(1.0))
    }
}
