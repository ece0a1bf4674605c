//! Filling a slot with a new particle.

use glam::Mat3;
use teem_compute::columns::Write;
use teem_compute::lane::{Basis, Float, Lane, Mask, Vec3, Word};
use teem_compute::random::{Dice, Stream};
use teem_core::params::{self, Interval};

use crate::schedule::{Births, Series};
use crate::spec::{EmitterShape, EmitterSpec};
use crate::state::{BORN, Clock, EXPIRES, ID, POSITION, TOUCHED, VELOCITY};

/// A particle that has touched nothing is taken to have done so this many steps before its birth.
const NEVER_TOUCHED: f32 = 4_000_000.0;

/// What every new particle is given, however it comes to be.
pub(crate) struct Nursery {
    pub clock: Clock,
    stream: Stream,
    /// In steps.
    lifetime: Option<[f32; 2]>,
}

impl Nursery {
    pub fn new(clock: Clock, dt: f64, stream: Stream, lifetime: Option<Interval>) -> Self {
        let lifetime = lifetime.map(|ends| ends.0.map(|seconds| (f64::from(seconds) / dt) as f32));
        Self { clock, stream: stream.branch("lifetime"), lifetime }
    }

    /// Starts the life of a particle that is born `age` steps before this step ends.
    #[inline(always)]
    pub fn begin_life<L: Lane>(&self, state: &mut impl Write<L>, id: (Word<L>, Word<L>), age: Float<L>) {
        let forever = Word::splat(u32::MAX);
        let lifetime = self.stream.dice(id).between(self.lifetime.unwrap_or_default());
        // It dies with the first step that ends at or after its time. The factor forgives rounding.
        let steps_left = (-(age - lifetime * 0.999_999).floor()).max(0.0).to_word();
        let expires = steps_left.min(Word::param(u32::MAX - self.clock.step)) + Word::param(self.clock.step);
        state.set(EXPIRES, Mask::param(self.lifetime.is_some()).select(expires, forever));
        state.set(BORN, self.clock.before(age));
        state.set(TOUCHED, self.clock.before(Float::splat(NEVER_TOUCHED)));
        state.set(ID, id);
    }
}

/// An emitter during one step.
pub(crate) struct Emitter<'a> {
    spec: &'a EmitterSpec,
    pub births: Births,
    nursery: Nursery,
    stream: Stream,
    /// Where it is as the step begins and as it ends.
    path: [glam::Vec3; 2],
    shape_axes: Mat3,
    direction_axes: Mat3,
    cosine: f32,
}

impl<'a> Emitter<'a> {
    pub fn new(
        spec: &'a EmitterSpec,
        births: Births,
        nursery: Nursery,
        stream: Stream,
        path: [glam::Vec3; 2],
    ) -> Self {
        let shape_axes = match spec.shape {
            EmitterShape::Box { rotation, .. } => params::rotation(rotation),
            EmitterShape::Disc { normal, .. } => params::axes_around(normal),
            _ => Mat3::IDENTITY,
        };
        let direction_axes = params::axes_around(spec.direction.unwrap_or(params::up()));
        let cosine = libm::cosf(spec.half_angle().to_radians());
        Self {
            spec,
            births,
            nursery,
            stream: stream.branch("emitter"),
            path,
            shape_axes,
            direction_axes,
            cosine,
        }
    }

    /// Writes the step's birth number `rank` into a slot. Returns the seconds left of the step.
    #[inline(always)]
    pub fn give_birth<L: Lane>(&self, state: &mut impl Write<L>, rank: Word<L>) -> Float<L> {
        let low = Word::param(self.births.first_id as u32) + rank;
        let id = (low, Word::param((self.births.first_id >> 32) as u32) + low.lt(rank).to_word());
        let moment = self.moment(rank);

        let mut dice = self.stream.dice(id);
        let direction = Basis::param(&self.direction_axes).to_world(dice.in_cone(Float::param(self.cosine)));
        let spread = dice.in_cube() * Vec3::param(self.spec.velocity_spread);
        let velocity = Vec3::param(self.spec.velocity) + spread + direction * dice.between(self.spec.speed.0);
        let center = Vec3::param(self.path[0]).lerp(Vec3::param(self.path[1]), moment);

        state.set(POSITION, center + self.offset(&mut dice, direction));
        state.set(VELOCITY, velocity);
        self.nursery.begin_life(state, id, 1.0 - moment);
        (1.0 - moment) * Float::param(self.nursery.clock.dt)
    }

    /// The share of the step that has passed at a birth.
    #[inline(always)]
    fn moment<L: Lane>(&self, rank: Word<L>) -> Float<L> {
        let Births { bursts, burst_size, stream, .. } = self.births;
        let burst = ((rank.to_float() + 0.5) / Float::param(burst_size as f32)).floor();
        let burst = burst.min(Float::param((bursts.count / burst_size).saturating_sub(1) as f32));
        let in_bursts = Word::param(bursts.count);
        rank.lt(in_bursts).select(bursts.at(burst), stream.at((rank - in_bursts).to_float())).clamp(0.0, 1.0)
    }

    /// A point of the shape, from its center.
    #[inline(always)]
    fn offset<L: Lane>(&self, dice: &mut Dice<L>, direction: Vec3<L>) -> Vec3<L> {
        let axes = Basis::param(&self.shape_axes);
        match self.spec.shape {
            EmitterShape::Point => Vec3::zero(),
            EmitterShape::Box { size, .. } => {
                axes.to_world(dice.in_cube() * Vec3::param(glam::Vec3::from(size) / 2.0))
            }
            EmitterShape::Sphere { radius } => dice.on_sphere() * (dice.ball_radius() * Float::param(radius)),
            EmitterShape::Disc { radius, .. } => {
                axes.to_world(dice.on_circle() * (dice.unit().sqrt() * Float::param(radius)))
            }
            EmitterShape::Cone { length } => direction * (dice.ball_radius() * Float::param(length)),
        }
    }
}

impl Series {
    #[inline(always)]
    fn at<L: Lane>(self, index: Float<L>) -> Float<L> {
        Float::param(self.first) + Float::param(self.spacing) * index
    }
}
