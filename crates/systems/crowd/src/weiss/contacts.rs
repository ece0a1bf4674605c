//! The short-range constraint: bodies that overlap are moved apart, and rub.

use teem_compute::columns::{Read, Write};
use teem_compute::grid::{NeighborKernel, Neighborhood, Outlook, TALLIES};
use teem_compute::lane::{Float, Lane, Word};

use super::{START, share};
use crate::contact::{self, Response, Touch};
use crate::plane::Vec2;
use crate::state::{HEADING, PREDICTED, RADIUS, Task, carry};
use crate::terrain::Body;
use crate::walk::Walk;

/// Contacts begin at this multiple of the radii, so that what a few passes leave of them is no real overlap.
pub(crate) const SKIN: f32 = 1.05;

/// m/s: the fastest that one pass moves a person. It is what eases a heap apart.
pub(crate) const PUSH_SPEED: f32 = 0.6;

/// The mean of a person's corrections is stretched by this, which speeds Jacobi's method up.
const OVERRELAXATION: f32 = 1.2;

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

    /// A single contact is not stretched, or it would bounce.
    #[inline(always)]
    fn mean(self, limit: f32) -> Vec2<L> {
        (self.sum * (Float::param(OVERRELAXATION) / self.count.max(Float::param(OVERRELAXATION))))
            .capped(Float::param(limit))
    }
}

/// Contacts with Coulomb friction, as in Macklin and others, "Unified Particle Physics" (2014).
pub(super) struct Friction {
    pub coefficient: f32,
    /// m
    pub limit: f32,
}

impl Response for Friction {
    const SKIN: f32 = SKIN;

    type Sum<L: Lane> = Corrections<L>;

    #[inline(always)]
    fn nothing<L: Lane>() -> Corrections<L> {
        Corrections::none()
    }

    #[inline(always)]
    fn add<L: Lane>(
        &self,
        sum: Corrections<L>,
        touch: Touch<L>,
        own: &impl Read<L>,
        other: &impl Read<L>,
    ) -> Corrections<L> {
        let moved = Vec2::read(own, PREDICTED) - Vec2::read(own, START);
        let slip = touch.toward.cross(moved - (Vec2::read(other, PREDICTED) - Vec2::read(other, START)));
        let grip = touch.depth * Float::param(self.coefficient);
        let held = slip.abs().lt(grip).select(slip, slip.clamp(grip * -0.5, grip * 0.5));
        sum.and((touch.toward * touch.depth + touch.toward.left() * held) * -share(own, other))
    }

    #[inline(always)]
    fn shift<L: Lane>(&self, sum: Corrections<L>) -> Vec2<L> {
        sum.mean(self.limit)
    }
}

/// Moves people out of the overlaps that the step begins with, without giving them a velocity.
///
/// It also keeps them from walking on into someone whom they are pressed against. The method lacks that,
/// and in a deep crowd the pressure then grows beyond what any number of passes can hold.
pub(super) struct Stabilize<'a> {
    pub walk: &'a Walk<'a>,
}

impl Response for Stabilize<'_> {
    const SKIN: f32 = SKIN;

    /// With the part of the heading that is blocked, and the deepest press ahead.
    type Sum<L: Lane> = (Corrections<L>, Vec2<L>, Float<L>);

    #[inline(always)]
    fn nothing<L: Lane>() -> Self::Sum<L> {
        (Corrections::none(), Vec2::zero(), Float::splat(0.0))
    }

    #[inline(always)]
    fn add<L: Lane>(
        &self,
        (sum, blocked, most): Self::Sum<L>,
        touch: Touch<L>,
        own: &impl Read<L>,
        other: &impl Read<L>,
    ) -> Self::Sum<L> {
        let skin = (own.get(RADIUS) + other.get(RADIUS)) * (SKIN - 1.0);
        let overlap = touch.depth - skin;
        let press = (touch.depth / skin * Float::param(1.0)).min(1.0)
            * touch.toward.dot(Vec2::read(own, HEADING)).max(0.0);
        let sum = overlap.gt(0.0).select(sum.and(touch.toward * (-share(own, other) * overlap)), sum);
        (sum, blocked + touch.toward * press, most.max(press))
    }

    #[inline(always)]
    fn shift<L: Lane>(&self, (sum, ..): Self::Sum<L>) -> Vec2<L> {
        sum.mean(PUSH_SPEED * self.walk.dt)
    }
}

impl NeighborKernel for Stabilize<'_> {
    type Percept<L: Lane> = <Self as Response>::Sum<L>;

    #[inline(always)]
    fn perceive<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> Self::Percept<L> {
        contact::gather(self, self.walk.ranges.contact, own, around)
    }

    #[inline(always)]
    fn act<L: Lane>(
        &self,
        own: &impl Read<L>,
        sum: Self::Percept<L>,
        _: &impl Outlook<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let (shift, heading) = (self.shift(sum), Vec2::read(own, HEADING));
        let is_pushed = Task::read(own).is_present() & shift.length_squared().gt(0.0);
        carry(own, next);
        self.walk.terrain.slide(own, Body::read(own), shift, is_pushed).write(own, next);
        let blocked = sum.1 * (1.0 / sum.1.dot(heading).max(1.0));
        (heading
            - blocked * Float::param(1.0)
            - heading * sum.2 * Float::param(0.0)
            - blocked.left() * Float::param(0.0))
        .capped(Float::splat(1.0))
        .write(next, HEADING);
        [Word::splat(0); _]
    }
}
