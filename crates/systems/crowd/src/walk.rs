//! What every sweep of a step works with.

use teem_compute::columns::{Layout, Read};
use teem_compute::grid::{Space, Sweeps};
use teem_compute::lane::{Float, Lane, Mask, Word};

use crate::plane::Vec2;
use crate::routes::Routes;
use crate::spec::{CrowdSpec, Model};
use crate::state::{HEADING, LAST_PROGRESS};
use crate::terrain::{Body, Terrain};
use crate::{pedestrian, weiss};

#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    pub terrain: &'a Terrain,
    pub routes: &'a Routes,
    pub ranges: Ranges,
    /// s
    pub dt: f32,
    /// How many steps have been taken, this one included.
    pub step: u32,
}

impl Walk<'_> {
    /// The share of the way that one step covers, for something that relaxes in this time.
    pub fn share(&self, time: f32) -> f32 {
        1.0 - libm::expf(-self.dt / time)
    }

    /// What zones and stairs multiply a person's speed by.
    #[inline(always)]
    pub fn pace<L: Lane>(&self, own: &impl Read<L>) -> Float<L> {
        let body = Body::read(own);
        self.terrain.pace(body.layer, body.position, Vec2::read(own, HEADING))
    }

    /// Whether a person has made no progress for this many seconds.
    #[inline(always)]
    pub fn is_held_up<L: Lane>(&self, own: &impl Read<L>, time: f32) -> Mask<L> {
        (own.get(LAST_PROGRESS) + Word::param((time / self.dt) as u32)).lt(Word::param(self.step))
    }
}

impl Model {
    /// What it stores for each person.
    pub(crate) fn layout(self) -> Layout {
        match self {
            Self::Pedestrian => pedestrian::PEDESTRIAN,
            Self::Weiss => weiss::AGENT,
        }
    }

    /// s: the step that it asks for.
    pub(crate) fn dt(self) -> f64 {
        match self {
            Self::Pedestrian => pedestrian::DT,
            Self::Weiss => weiss::DT,
        }
    }
}

/// How far the searches for neighbors reach, in meters.
#[derive(Clone, Copy)]
pub(crate) struct Ranges {
    /// Two who begin a step further apart do not touch in it.
    pub contact: f32,
    pub sight: f32,
    /// What one cell of the grid covers.
    pub cell: f32,
}

impl Ranges {
    pub fn new(spec: &CrowdSpec, dt: f32) -> Self {
        let radius = spec.radii()[1];
        let speed = spec.greatest_speed();
        // The cells that were quickest, as a share of sight.
        let (contact, sight, cell_share) = match spec.chosen_model() {
            Model::Pedestrian => {
                (2.0 * (radius + (speed + pedestrian::PUSH_SPEED) * dt), pedestrian::SIGHT, 1.0)
            }
            Model::Weiss => (
                2.0 * (radius * weiss::SKIN + (speed * spec.weiss.max_speed_factor + weiss::PUSH_SPEED) * dt),
                spec.weiss.look_ahead.max(weiss::COMPANY * radius),
                1.0 / 3.0,
            ),
        };
        let cell = spec.cell_size.unwrap_or(contact.max(sight * cell_share));
        Self { contact, sight, cell: cell.max(sight.max(contact) / Sweeps::MAX_REACH) }
    }
}

impl CrowdSpec {
    /// m: the side of the neighbor grid's cells, with steps of this length. One has a corner at the origin.
    pub fn grid_cell(&self, dt: f64) -> f32 {
        Space { is_flat: true, radius: Ranges::new(self, dt as f32).cell, wrap: None }.cell_size()
    }
}
