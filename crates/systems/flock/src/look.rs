//! How birds look at one moment: what fills the system's view.

use teem_compute::MapKernel;
use teem_compute::columns::{Read, Write};
use teem_compute::grid::Wrap;
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word};
use teem_compute::random::Stream;
use teem_core::view;

use crate::FlockSpec;
use crate::heading::across;
use crate::spec::ColorBy;
use crate::species::{Nature, Species};
use crate::state::Bird;

/// m/s². A bird banks so that its lift balances this and its turn together.
const GRAVITY: f32 = 9.81;

pub(crate) struct Look<'a> {
    pub spec: &'a FlockSpec,
    pub species: &'a Species,
    pub stream: Stream,
    pub wrap: Option<Wrap>,
    /// In linear light.
    pub fast_color: [f32; 3],
    /// s
    pub time: f64,
    /// The share of a step by which the view lies before the state.
    pub rewind: f32,
}

impl MapKernel for Look<'_> {
    /// The inputs are the state, and what it was before the last step.
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Read<L>], output: &mut impl Write<L>) {
        let form = self.spec.form();
        let bird = self.rewound(form.read(&inputs[0]), form.read(&inputs[1]));
        let nature = self.species.nature(bird.id);
        let sky = Vec3::splat([0.0, 0.0, 1.0]);
        let up = if form.is_flat {
            sky
        } else {
            across(sky * Float::splat(GRAVITY) + bird.spin.cross(bird.velocity), bird.forward)
        };

        // Each has its own phase and a tempo up to a tenth off. The clock restarts every 1,024 s to stay exact.
        let mut dice = self.stream.dice((bird.id, Word::splat(0)));
        let beats = dice.unit()
            + nature.flap_rate * (0.9 + 0.2 * dice.unit()) * Float::param((self.time % 1024.0) as f32);

        output.set(view::POSITION, form.confine(bird.position));
        output.set(view::VELOCITY, bird.velocity);
        output.set(view::RADIUS, nature.radius);
        output.set(view::COLOR, self.color(bird, &nature));
        output.set(view::OPACITY, Float::splat(1.0));
        output.set(view::AGE, Float::param(self.time as f32));
        output.set(view::ID, (bird.id, Word::splat(0)));
        output.set(view::FORWARD, bird.forward);
        output.set(view::UP, up);
        output.set(view::PHASE, beats - beats.floor());
    }
}

impl Look<'_> {
    #[inline(always)]
    fn rewound<L: Lane>(&self, now: Bird<L>, before: Bird<L>) -> Bird<L> {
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
    fn color<L: Lane>(&self, bird: Bird<L>, nature: &Nature<L>) -> Vec3<L> {
        match self.spec.color_by {
            ColorBy::Species => nature.color,
            ColorBy::Heading => self.species.is_predator(bird.id).select(nature.color, hue(bird.forward)),
            ColorBy::Speed => {
                let share = (bird.velocity.length() - nature.min_speed)
                    / (nature.max_speed - nature.min_speed).max(1e-6);
                nature.color.lerp(Vec3::param(self.fast_color), share.clamp(0.0, 1.0))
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
