//! Fills the flock's view: each bird's interpolated pose, color and wing phase.

use teem_compute::MapKernel;
use teem_compute::columns::{Read, Write};
use teem_compute::grid::Wrap;
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word};
use teem_compute::random::Stream;
use teem_core::view;
use teem_expression::elements::{Look, Overrides};

use crate::FlockSpec;
use crate::heading::across;
use crate::spec::ColorBy;
use crate::species::{BirdParams, Species};
use crate::state::Bird;

/// Gravity, in m/s². A bird banks so that its lift balances this and its turn together.
const GRAVITY: f32 = 9.81;

/// Writes each bird's row of the view.
pub(crate) struct BirdViewKernel<'a> {
    pub spec: &'a FlockSpec,
    pub species: &'a Species,
    pub stream: Stream,
    pub wrap: Option<Wrap>,
    /// The color at the greatest speed, in linear light.
    pub fast_color: [f32; 3],
    /// The time that the view shows, in seconds.
    pub time: f64,
    /// The share of a step by which the view lies before the state.
    pub rewind: f32,
    pub overrides: Overrides,
}

impl MapKernel for BirdViewKernel<'_> {
    /// The inputs are the state now, and the state before the last step.
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], output: &mut impl Write<L>) {
        let [current, previous] = inputs else { unreachable!() };
        let dimensions = self.spec.dimensions();
        let bird = self.interpolate(dimensions.read(current), dimensions.read(previous));
        let params = self.species.params(bird.id);
        let sky = Vec3::splat([0.0, 0.0, 1.0]);
        let up = if dimensions.is_flat {
            sky
        } else {
            across(sky * Float::splat(GRAVITY) + bird.spin.cross(bird.velocity), bird.forward)
        };

        // Each has its own phase and a tempo up to a tenth off. The clock restarts every 1,024 s to stay exact.
        let mut dice = self.stream.dice((bird.id, Word::splat(0)));
        let beats = dice.unit()
            + params.flap_rate * (0.9 + 0.2 * dice.unit()) * Float::param((self.time % 1024.0) as f32);

        output.set(view::POSITION, dimensions.project(bird.position));
        output.set(view::VELOCITY, bird.velocity);
        let (overrides, extra) = (self.overrides, dimensions.extra());
        output.set(view::RADIUS, overrides.get::<f32, L>(extra, Look::Radius, current, params.radius));
        output.set(
            view::COLOR,
            overrides.get::<[f32; 3], L>(extra, Look::Color, current, self.color(bird, &params)),
        );
        output.set(view::OPACITY, Float::splat(1.0));
        output.set(view::AGE, Float::param(self.time as f32));
        output.set(view::ID, (bird.id, Word::splat(0)));
        output.set(view::FORWARD, bird.forward);
        output.set(view::UP, up);
        output.set(view::PHASE, beats - beats.floor());
    }
}

impl BirdViewKernel<'_> {
    /// The bird at the view's time, between its last two states.
    #[inline(always)]
    fn interpolate<L: Lane>(&self, now: Bird<L>, before: Bird<L>) -> Bird<L> {
        let back = Float::param(self.rewind);
        let position = match &self.wrap {
            Some(wrap) => wrap.inside(now.position + wrap.shortest(before.position - now.position) * back),
            None => now.position.lerp(before.position, back),
        };
        let (forward, _) = now.forward.lerp(before.forward, back).direction_or(now.forward);
        let between = (
            (position, now.velocity.lerp(before.velocity, back)),
            (forward, now.spin.lerp(before.spin, back)),
        );
        let ((position, velocity), (forward, spin)) = Mask::param(self.rewind > 0.0)
            .select(between, ((now.position, now.velocity), (now.forward, now.spin)));
        Bird { position, velocity, forward, spin, ..now }
    }

    #[inline(always)]
    fn color<L: Lane>(&self, bird: Bird<L>, params: &BirdParams<L>) -> Vec3<L> {
        match self.spec.color_by {
            ColorBy::Species => params.color,
            ColorBy::Heading => self.species.is_predator(bird.id).select(params.color, hue(bird.forward)),
            ColorBy::Speed => {
                let share = (bird.velocity.length() - params.min_speed)
                    / (params.max_speed - params.min_speed).max(1e-6);
                params.color.lerp(Vec3::param(self.fast_color), share.clamp(0.0, 1.0))
            }
        }
    }
}

/// A wheel of evenly bright colors around z. Squaring takes them from how they look to linear light.
#[inline(always)]
fn hue<L: Lane>(direction: Vec3<L>) -> Vec3<L> {
    let (warm, green) = (Vec3::splat([0.36, -0.1, -0.3]), Vec3::splat([-0.1, 0.22, -0.22]));
    let shade = Vec3::splat([0.64, 0.62, 0.66]) + warm * direction.x + green * direction.y;
    shade * shade
}
