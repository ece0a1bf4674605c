//! The short-range constraint: bodies that overlap are moved apart, and rub.

use std::ops::Range;

use teem_compute::columns::{Read, Write};
use teem_compute::grid::{AllElements, NeighborKernel, Neighborhood, TALLIES};
use teem_compute::lane::{Float, Lane, Mask, Word};

use super::{AGENT, START, share};
use crate::contact::{self, Contact, ContactResponse};
use crate::state::{DENSITY, DESIRED, HEADING, PREDICTED, RADIUS, Stages, VELOCITY, all_columns};
use crate::step_context::StepContext;
use crate::terrain::Body;
use crate::vec2::Vec2;

/// Contacts begin at this multiple of the radii, so that what a few passes leave of them is no real overlap.
pub(crate) const SKIN: f32 = 1.05;

/// The fastest that one pass moves a person, in m/s. The cap eases a heap of bodies apart gently.
pub(crate) const PUSH_SPEED: f32 = 0.6;

/// The mean of a person's corrections is multiplied by this, which speeds up Jacobi's method.
const OVERRELAXATION: f32 = 1.2;

/// A person whose skin is pressed in by this share takes back `RECOIL` times their wish to walk that way.
const TOLERANCE: f32 = 0.2;
const RECOIL: f32 = 1.2;

/// How hard a person sidesteps another, relative to their wish to walk on.
const SIDESTEP: f32 = 1.5;

/// People sidestep to the right, unless the sine of the other's bearing to that side is more than this.
const RIGHT_BIAS: f32 = 0.25;

teem_compute::lanes! {
    pub(super) struct Corrections<L> {
        sum: Vec2<L>,
        count: Float<L>,
    }
}

impl<L: Lane> Corrections<L> {
    #[inline(always)]
    fn none() -> Self {
        Self { sum: Vec2::zero(), count: Float::splat(0.0) }
    }

    #[inline(always)]
    fn and(self, correction: Vec2<L>) -> Self {
        Self { sum: self.sum + correction, count: self.count + 1.0 }
    }

    /// The overrelaxed mean, at most `limit` meters long. A single contact is not overrelaxed, or it would bounce.
    #[inline(always)]
    fn mean(self, limit: f32) -> Vec2<L> {
        (self.sum * (OVERRELAXATION / self.count.max(OVERRELAXATION))).capped(Float::param(limit))
    }
}

/// Contacts with Coulomb friction, as in Macklin and others, "Unified Particle Physics" (2014).
pub(super) struct Friction {
    pub coefficient: f32,
    /// The farthest that one pass moves a person, in meters.
    pub limit: f32,
}

impl ContactResponse for Friction {
    const SKIN: f32 = SKIN;

    type Accumulator<L: Lane> = Corrections<L>;

    #[inline(always)]
    fn zero<L: Lane>() -> Corrections<L> {
        Corrections::none()
    }

    #[inline(always)]
    fn add<L: Lane>(
        &self,
        sum: Corrections<L>,
        contact: Contact<L>,
        own: &impl Read<L>,
        other: &impl Read<L>,
    ) -> Corrections<L> {
        let moved = Vec2::read(own, PREDICTED) - Vec2::read(own, START);
        let slip = contact.toward.cross(moved - (Vec2::read(other, PREDICTED) - Vec2::read(other, START)));
        // What is left of an old overlap is for stabilizing to ease, or a heap would burst.
        let apart = (Vec2::read(other, START) - Vec2::read(own, START)).length();
        let depth = (contact.depth - (own.get(RADIUS) + other.get(RADIUS) - apart).max(0.0)).max(0.0);
        let grip = depth * Float::param(self.coefficient);
        let held = slip.abs().lt(grip).select(slip, slip.clamp(grip * -0.5, grip * 0.5));
        sum.and((contact.toward * depth + contact.toward.left() * held) * -share(own, other))
    }

    #[inline(always)]
    fn shift<L: Lane>(&self, sum: Corrections<L>) -> Vec2<L> {
        sum.mean(self.limit)
    }
}

/// One Jacobi pass over the frictional contacts.
pub(super) struct ContactPass<'a> {
    pub friction: &'a Friction,
    pub context: &'a StepContext<'a>,
    /// Whether it is the step's first pass. After that, both sets of columns agree on all but the body.
    pub is_first: bool,
}

impl NeighborKernel for ContactPass<'_> {
    type NeighborSummary<L: Lane> = Corrections<L>;

    /// The first pass copies the columns that planning has changed.
    fn carried(&self) -> Range<usize> {
        if self.is_first { DENSITY.offset()..AGENT.words() } else { 0..0 }
    }

    #[inline(always)]
    fn scan_neighbors<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> Corrections<L> {
        contact::gather(self.friction, self.context.ranges.contact, Mask::splat(true), own, around)
    }

    #[inline(always)]
    fn update<L: Lane>(
        &self,
        own: &impl Read<L>,
        sum: Corrections<L>,
        _: &impl AllElements<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let shift = self.friction.shift(sum);
        let is_pushed = Stages::read(own).is_present() & shift.length_squared().gt(0.0);
        self.context.terrain.slide(own, Body::read(own), shift, is_pushed).write(next);
        [Word::splat(0); _]
    }
}

/// Moves people out of the overlaps that the step begins with, without giving them a velocity.
///
/// It also changes their heading in two ways that the method lacks. Whoever is pressed against someone ahead
/// stops pushing and goes with the flow, or the pressure in a deep crowd would grow beyond what any number of
/// passes can hold. And they edge round someone who bars their way, or friction would hold two face to face.
pub(super) struct Stabilize<'a> {
    pub context: &'a StepContext<'a>,
}

teem_compute::lanes! {
    pub(super) struct Pressure<L> {
        corrections: Corrections<L>,
        /// The part of the heading that goes into people who are pressed on.
        blocked: Vec2<L>,
        /// The direction in which to sidestep those who block the way.
        sidestep: Vec2<L>,
    }
}

impl ContactResponse for Stabilize<'_> {
    /// Contacts leave bodies just at their skins, so this pass reaches a little further.
    const SKIN: f32 = SKIN + 0.02;

    type Accumulator<L: Lane> = Pressure<L>;

    #[inline(always)]
    fn zero<L: Lane>() -> Pressure<L> {
        Pressure { corrections: Corrections::none(), blocked: Vec2::zero(), sidestep: Vec2::zero() }
    }

    #[inline(always)]
    fn add<L: Lane>(
        &self,
        sum: Pressure<L>,
        contact: Contact<L>,
        own: &impl Read<L>,
        other: &impl Read<L>,
    ) -> Pressure<L> {
        let (bodies, heading) = (own.get(RADIUS) + other.get(RADIUS), Vec2::read(own, HEADING));
        let overlap = contact.depth - bodies * (Self::SKIN - 1.0);
        let corrected = sum.corrections.and(contact.toward * (-share(own, other) * overlap));
        let ahead = contact.toward.dot(heading).max(0.0);
        let press = ((1.0 + overlap / (bodies * (SKIN - 1.0))) * (1.0 / TOLERANCE)).clamp(0.0, 1.0);
        let blocks = (0.5 - heading.dot(Vec2::read(other, HEADING))).clamp(0.0, 1.0);
        let side = (-heading.cross(contact.toward) - RIGHT_BIAS).sign();
        Pressure {
            corrections: overlap.gt(0.0).select(corrected, sum.corrections),
            blocked: sum.blocked + contact.toward * (press * ahead),
            sidestep: sum.sidestep + contact.toward.left() * (side * blocks * ahead),
        }
    }

    #[inline(always)]
    fn shift<L: Lane>(&self, sum: Pressure<L>) -> Vec2<L> {
        sum.corrections.mean(PUSH_SPEED * self.context.dt)
    }
}

impl NeighborKernel for Stabilize<'_> {
    type NeighborSummary<L: Lane> = Pressure<L>;

    fn carried(&self) -> Range<usize> {
        all_columns(AGENT)
    }

    #[inline(always)]
    fn scan_neighbors<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> Pressure<L> {
        contact::gather(self, self.context.ranges.contact, Mask::splat(true), own, around)
    }

    #[inline(always)]
    fn update<L: Lane>(
        &self,
        own: &impl Read<L>,
        sum: Pressure<L>,
        _: &impl AllElements<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let (shift, heading, one) = (self.shift(sum), Vec2::read(own, HEADING), Float::splat(1.0));
        let is_pushed = Stages::read(own).is_present() & shift.length_squared().gt(0.0);
        self.context.terrain.slide(own, Body::read(own), shift, is_pushed).write(next);
        let blocked = sum.blocked * (RECOIL / sum.blocked.dot(heading).max(1.0));
        let sidestep = sum.sidestep.capped(one) * Float::splat(SIDESTEP);
        let drift =
            Vec2::read(own, VELOCITY) * (sum.blocked.dot(heading).min(1.0) / own.get(DESIRED).max(1e-3));
        (heading - blocked + drift + sidestep).capped(one).write(next, HEADING);
        [Word::splat(0); _]
    }
}
