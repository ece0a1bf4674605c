//! The forces as a sail feels them: wind is moving air, which acts on its faces, and no pull of its own.

use teem_compute::lane::{Lane, Mask, Probe, Vec3};

use crate::World;
use crate::forces::ActiveForces;

/// The forces that one system feels, with the winds set apart.
pub struct Weather {
    calm: ActiveForces,
    air: ActiveForces,
    /// Whether there is any wind.
    pub is_windy: bool,
}

impl World {
    /// The forces on the system that is being stepped, with the winds set apart.
    pub fn weather(&self) -> Weather {
        let airs = || self.current_forces().filter_map(|entry| entry.air.as_ref());
        let others = self.current_forces().filter(|entry| entry.air.is_none()).map(|entry| &entry.coarse);
        Weather {
            calm: ActiveForces::of(others),
            air: ActiveForces::of(airs()),
            is_windy: airs().next().is_some(),
        }
    }
}

impl Weather {
    /// The acceleration from all forces but the winds, in m/s², and where one was not finite.
    #[inline(always)]
    pub fn acceleration<L: Lane>(&self, probe: Probe<L>) -> (Vec3<L>, Mask<L>) {
        self.calm.acceleration(probe)
    }

    /// The air's velocity, in m/s.
    #[inline(always)]
    pub fn wind<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        self.air.acceleration(Probe { velocity: Vec3::zero(), ..probe }).0
    }
}
