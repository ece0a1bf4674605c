//! The forces as a sail feels them: wind is moving air, which acts on its faces, and no pull of its own.

use teem_compute::lane::{Lane, Probe, Vec3};

use crate::World;
use crate::forces::Felt;

/// The forces that one system feels, with the winds set apart.
pub struct Weather {
    calm: Felt,
    air: Felt,
    /// Whether there is any wind.
    pub is_windy: bool,
}

impl World {
    /// That of the system whose turn it is.
    pub fn weather(&self) -> Weather {
        let airs = || self.acting().filter_map(|acting| acting.air.as_ref());
        let others = self.acting().filter(|acting| acting.air.is_none()).map(|acting| &acting.coarse);
        Weather { calm: Felt::of(others), air: Felt::of(airs()), is_windy: airs().next().is_some() }
    }
}

impl Weather {
    /// m/s², from all but the winds.
    #[inline(always)]
    pub fn acceleration<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        self.calm.acceleration(probe)
    }

    /// m/s: the air's velocity.
    #[inline(always)]
    pub fn wind<L: Lane>(&self, probe: Probe<L>) -> Vec3<L> {
        self.air.acceleration(Probe { velocity: Vec3::zero(), ..probe })
    }
}
