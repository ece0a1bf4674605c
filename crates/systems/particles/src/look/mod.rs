//! How particles look at one moment: what fills the system's view.

mod spec;

use teem_compute::MapKernel;
use teem_compute::columns::{Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word};
use teem_core::{Origin, view};

use crate::life::Radius;
use crate::state::{
    BORN, Clock, EXPIRES, ID, POSITION, PREVIOUS_POSITION, PREVIOUS_VELOCITY, TOUCHED, VELOCITY,
};
pub use spec::LookSpec;

/// A color that is blended in as some quantity goes from `from` to `from + 1 / scale`.
#[derive(Clone, Copy)]
struct Tint<T> {
    color: [f32; 3],
    from: T,
    scale: T,
}

pub(crate) struct Look {
    clock: Clock,
    /// The share of a step by which the view lies before the state.
    rewind: f32,
    radius: Radius,
    color: [f32; 3],
    brightness: f32,
    opacity: f32,
    /// 1/s, in and out.
    fade_rates: [f32; 2],
    by_position: Option<Tint<glam::Vec3>>,
    by_speed: Option<Tint<f32>>,
    /// Its color, and how fast it clears after birth and after contact, in 1/s.
    foam: Option<([f32; 3], [f32; 2])>,
}

/// One over a duration. No time at all gives a rate so high that the change is instant.
fn rate(seconds: f32) -> f32 {
    1.0 / seconds.max(1e-9)
}

impl Look {
    pub fn new(spec: &LookSpec, origin: Origin, clock: Clock, radius: Radius, rewind: f32) -> Self {
        let by_position = spec.position_tint.as_ref().map(|tint| {
            let (from, to) = (origin.local(tint.from), origin.local(tint.to));
            Tint { color: tint.color.linear(), from, scale: (to - from) * rate(from.distance_squared(to)) }
        });
        let by_speed = spec.speed_tint.as_ref().map(|tint| {
            let span = tint.to - tint.from;
            Tint { color: tint.color.linear(), from: tint.from, scale: rate(span.abs()).copysign(span) }
        });
        Self {
            clock,
            rewind,
            radius,
            color: spec.color.linear(),
            brightness: spec.brightness,
            opacity: spec.opacity,
            fade_rates: spec.fade.map(rate),
            by_position,
            by_speed,
            foam: spec
                .foam
                .as_ref()
                .map(|foam| (foam.color.linear(), [foam.after_birth, foam.after_contact].map(rate))),
        }
    }

    #[inline(always)]
    fn color<L: Lane>(
        &self,
        position: Vec3<L>,
        velocity: Vec3<L>,
        age: Float<L>,
        since_contact: Float<L>,
    ) -> Vec3<L> {
        let mut color = Vec3::param(self.color);
        if let Some(tint) = self.by_position {
            let along = (position - Vec3::param(tint.from)).dot(Vec3::param(tint.scale));
            color = color.lerp(Vec3::param(tint.color), along.clamp(0.0, 1.0));
        }
        if let Some(tint) = self.by_speed {
            let along = (velocity.length() - Float::param(tint.from)) * Float::param(tint.scale);
            color = color.lerp(Vec3::param(tint.color), along.clamp(0.0, 1.0));
        }
        if let Some((foam, [after_birth, after_contact])) = self.foam {
            let cleared = progress(age, after_birth).min(progress(since_contact, after_contact));
            color = Vec3::param(foam).lerp(color, cleared);
        }
        color * Float::param(self.brightness)
    }
}

/// From 0 to 1 as `seconds` pass at `rate`. An instant change is complete from the start.
#[inline(always)]
fn progress<L: Lane>(seconds: Float<L>, rate: f32) -> Float<L> {
    ((seconds.max(0.0) + 2e-9) * Float::param(rate)).smoothstep()
}

impl MapKernel for Look {
    /// The inputs are the state, and where the step began if that was kept.
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], output: &mut impl Write<L>) {
        let state = &inputs[0];
        let (rewind, dt) = (Float::param(self.rewind), Float::param(self.clock.dt));
        let steps_lived = self.clock.since(state.get(BORN));
        let (mut position, mut velocity) = (state.get(POSITION), state.get(VELOCITY));
        if let Some(previous) = inputs.get(1) {
            // For a particle born within the step, the previous state is that of its birth.
            let back = rewind / steps_lived.clamp(1e-6, 1.0);
            let before = (
                position.lerp(previous.get(PREVIOUS_POSITION), back),
                velocity.lerp(previous.get(PREVIOUS_VELOCITY), back),
            );
            (position, velocity) = Mask::param(self.rewind > 0.0).select(before, (position, velocity));
        }

        let (now, expires) = (Word::param(self.clock.step), state.get(EXPIRES));
        let present = now.lt(expires) & rewind.le(steps_lived);
        let age = (steps_lived - rewind) * dt;
        let life_left = ((expires - now).min(i32::MAX as u32).to_float() + rewind - 1.0) * dt;
        let since_contact = (self.clock.since(state.get(TOUCHED)) - rewind) * dt;
        let visible = progress(age, self.fade_rates[0]) * progress(life_left, self.fade_rates[1]);

        output.set(view::POSITION, position);
        output.set(view::VELOCITY, velocity);
        output.set(view::RADIUS, present.select(self.radius.of(state), Float::splat(view::EMPTY)));
        output.set(view::COLOR, self.color(position, velocity, age, since_contact));
        output.set(view::OPACITY, visible * Float::param(self.opacity));
        output.set(view::AGE, age);
        output.set(view::ID, state.get(ID));
    }
}
