//! What depends on the choice of model: its columns, its time step and how far it searches for neighbors.

use teem_compute::columns::Layout;
use teem_compute::grid::{Space, Sweeps};

use crate::spec::{CrowdSpec, Model};
use crate::step_context::Ranges;
use crate::{pedestrian, weiss};

impl Model {
    /// The columns that the model stores for each person.
    pub(crate) fn layout(self) -> Layout {
        match self {
            Self::Pedestrian => pedestrian::PEDESTRIAN,
            Self::Weiss => weiss::AGENT,
        }
    }

    /// The model's preferred time step, in seconds.
    pub(crate) fn dt(self) -> f64 {
        match self {
            Self::Pedestrian => pedestrian::DT,
            Self::Weiss => weiss::DT,
        }
    }
}

impl Ranges {
    pub fn new(spec: &CrowdSpec, dt: f32) -> Self {
        let radius = spec.greatest_radius();
        let speed = spec.greatest_speed();
        // The cells that were quickest, as a share of sight.
        let (contact, sight, cell_share) = match spec.chosen_model() {
            Model::Pedestrian => {
                (2.0 * (radius + (speed + pedestrian::PUSH_SPEED) * dt), pedestrian::SIGHT, 1.0)
            }
            Model::Weiss => (
                2.0 * (radius * weiss::SKIN + (speed * spec.weiss.max_speed_factor + weiss::PUSH_SPEED) * dt),
                spec.weiss.look_ahead.max(weiss::KERNEL_RADIUS * radius),
                1.0 / 3.0,
            ),
        };
        let cell = spec.cell_size.unwrap_or(contact.max(sight * cell_share));
        Self { contact, sight, cell: cell.max(sight.max(contact) / Sweeps::MAX_REACH) }
    }
}

impl CrowdSpec {
    /// The side of the neighbor grid's cells for this time step, in meters. One cell has a corner at the origin.
    pub fn grid_cell(&self, dt: f64) -> f32 {
        Space { is_flat: true, radius: Ranges::new(self, dt as f32).cell, wrap: None }.cell_size()
    }
}
