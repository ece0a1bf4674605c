//! The inputs that all kernels of one step share.

use teem_compute::columns::Read;
use teem_compute::lane::{Float, Lane, Mask, Word};

use crate::routes::Routes;
use crate::state::{HEADING, LAST_PROGRESS};
use crate::terrain::{Body, Terrain};
use crate::vec2::Vec2;

#[derive(Clone, Copy)]
pub(crate) struct StepContext<'a> {
    pub terrain: &'a Terrain,
    pub routes: &'a Routes,
    pub ranges: Ranges,
    /// The time step, in seconds.
    pub dt: f32,
    /// How many steps have been taken, this one included.
    pub step: u32,
}

impl StepContext<'_> {
    /// The share of the way to its target that a value with this relaxation time covers in one step.
    pub fn relaxation(&self, time: f32) -> f32 {
        1.0 - libm::expf(-self.dt / time)
    }

    /// What zones and stairs multiply a person's speed by.
    #[inline(always)]
    pub fn speed_factor<L: Lane>(&self, own: &impl Read<L>) -> Float<L> {
        let body = Body::read(own);
        self.terrain.speed_factor(body.layer, body.position, Vec2::read(own, HEADING))
    }

    /// Whether a person has made no progress for this many seconds.
    #[inline(always)]
    pub fn is_held_up<L: Lane>(&self, own: &impl Read<L>, time: f32) -> Mask<L> {
        (own.get(LAST_PROGRESS) + Word::param((time / self.dt) as u32)).lt(Word::param(self.step))
    }
}

/// How far the searches for neighbors reach, in meters.
#[derive(Clone, Copy)]
pub(crate) struct Ranges {
    /// Two people who begin a step further apart than this do not touch in it.
    pub contact: f32,
    /// How far a person perceives others.
    pub sight: f32,
    /// The search radius that one cell of the grid covers.
    pub cell: f32,
}
