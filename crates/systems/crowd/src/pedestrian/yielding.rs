//! Who moves when two pedestrians overlap.

use teem_compute::columns::{Read, Write};
use teem_compute::grid::{AllElements, NeighborKernel, Neighborhood, TALLIES};
use teem_compute::lane::{Float, Lane, Mask, Word, when};

use super::{CLAIM, Calibration, FIRMNESS, PRECEDENCE, PUSH_SPEED, SQUEEZING, WAS_PUSHED};
use crate::contact::{self, Contact, ContactResponse};
use crate::spec::CrowdSpec;
use crate::state::{HEADING, RADIUS, ROUTE, Stages};
use crate::step_context::StepContext;
use crate::terrain::Body;
use crate::vec2::Vec2;

/// Two squeeze past each other only if the cosine between their headings is below this.
const OPPOSED: f32 = 0.3;

/// An overlap of up to this share of two radii is for one alone to undo, and one of half as much again for both.
const SHALLOW: f32 = 0.25;

/// Of two who overlap, the one behind gives way, which keeps arches from forming at a door. Whoever has lost
/// ground hands their share back, so that nobody is carried backward.
pub(crate) struct Yielding<'a> {
    context: &'a StepContext<'a>,
    /// How much more of a contact falls to the other, for someone who has just come off a stair.
    precedence: f32,
}

impl<'a> Yielding<'a> {
    pub fn new(spec: &CrowdSpec, context: &'a StepContext) -> Self {
        Self { context, precedence: Calibration::of(spec.pedestrian.preset).precedence }
    }

    /// How far the second pass moves a person. The step's last sweep makes it, for those whom the first has moved,
    /// and so sees everyone's firmness and claims as they were a step ago.
    #[inline(always)]
    pub fn second_pass<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> Vec2<L> {
        let was_pushed = own.get(WAS_PUSHED).is(1);
        when(
            was_pushed,
            Vec2::zero(),
            #[inline(always)]
            || self.shift(contact::gather(self, self.context.ranges.contact, was_pushed, own, around)),
        )
    }
}

/// The first pass.
impl NeighborKernel for Yielding<'_> {
    type NeighborSummary<L: Lane> = Vec2<L>;

    #[inline(always)]
    fn scan_neighbors<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> Vec2<L> {
        contact::gather(self, self.context.ranges.contact, Mask::splat(true), own, around)
    }

    #[inline(always)]
    fn update<L: Lane>(
        &self,
        own: &impl Read<L>,
        sum: Vec2<L>,
        _: &impl AllElements<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let shift = self.shift(sum);
        let is_pushed = Stages::read(own).is_present() & shift.length_squared().gt(0.0);
        next.set(WAS_PUSHED, is_pushed.to_word());
        self.context.terrain.slide(own, Body::read(own), shift, is_pushed).write(next);
        [Word::splat(0); _]
    }
}

impl ContactResponse for Yielding<'_> {
    const SKIN: f32 = 1.0;

    type Accumulator<L: Lane> = Vec2<L>;

    #[inline(always)]
    fn zero<L: Lane>() -> Vec2<L> {
        Vec2::zero()
    }

    #[inline(always)]
    fn add<L: Lane>(
        &self,
        sum: Vec2<L>,
        contact: Contact<L>,
        own: &impl Read<L>,
        other: &impl Read<L>,
    ) -> Vec2<L> {
        let (heading, others) = (Vec2::read(own, HEADING), Vec2::read(other, HEADING));
        let (walks, other_walks, one) =
            (heading.length_squared(), others.length_squared(), Float::splat(1.0));
        let (defers, other_defers) = (own.get(CLAIM).lt(0.0), other.get(CLAIM).lt(0.0));
        // Someone who stands has no heading, and gives way by half, so that they can be got past.
        let lead =
            (!(defers & other_defers)).keep(contact.toward.dot(heading + others) * walks * other_walks);
        let deference = defers.keep(one) - other_defers.keep(one);
        let precedence = (other.get(PRECEDENCE) - own.get(PRECEDENCE)) * Float::param(self.precedence);
        let share = (0.5 + lead + deference + precedence).clamp(0.0, 1.0);
        let share = share * (1.0 - own.get(FIRMNESS)) + (1.0 - share) * other.get(FIRMNESS);

        let one_stands = (walks - other_walks).abs().gt(0.5);
        let meet_head_on =
            heading.dot(others).lt(OPPOSED) & !own.get(ROUTE).is(other.get(ROUTE)) & walks.gt(0.5);
        let is_opposed = one_stands | meet_head_on;
        let squeezing = is_opposed.keep(own.get(SQUEEZING).min(other.get(SQUEEZING)));
        let bodies = own.get(RADIUS) + other.get(RADIUS);
        let depth = (contact.depth - squeezing * bodies).max(0.0);
        // Whoever should give way may be in a corner. The other must then move too, or bodies would pile up there.
        let share = share.max(((depth / bodies - SHALLOW) * (1.0 / SHALLOW)).min(0.5));
        // They also step out of a walker's path, or they would be swept along it.
        let aside = others.left() * (others.cross(contact.toward).sign() * (0.5 - 0.5 * walks));
        sum - (contact.toward * share + aside) * depth
    }

    #[inline(always)]
    fn shift<L: Lane>(&self, sum: Vec2<L>) -> Vec2<L> {
        sum.capped(Float::param(PUSH_SPEED * self.context.dt))
    }
}
