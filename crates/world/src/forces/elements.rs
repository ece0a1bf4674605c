//! `a = strength Σ (1 - r / radius) toward`, over a system's elements at distances `r` up to `radius`. The sum
//! is held to a length of one, so that a throng pulls no harder than one who is close.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teem_compute::columns::Read;
use teem_compute::grid::NeighborIndex;
use teem_compute::lane::{Field, Float, Lane, Mask, Routine, Vec3, per_element};
use teem_core::Reflect;

use super::{Force, ForceContext, Prepare};
use crate::coupling::{IndexRequest, POSITION, around};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
pub struct Spec {
    /// The name of the system whose elements it comes from.
    pub system: String,
    /// The pull beside an element. Below zero it is a push, which things flee from.
    #[schemars(extend("unit" = "m/s²"))]
    pub strength: f32,
    /// The distance at which it has faded to nothing.
    #[schemars(extend("unit" = "m", "minimum" = 0.0001))]
    pub radius: f32,
}

impl Prepare for Spec {
    fn prepare(&self, context: &ForceContext) -> Force {
        Force::dynamic(Elements {
            index: context.index.cloned(),
            strength: self.strength,
            radius: self.radius,
        })
    }

    fn frequency(&self) -> f32 {
        (self.strength.abs() / self.radius).sqrt()
    }

    fn index_request(&self) -> Option<IndexRequest<'_>> {
        Some(IndexRequest { system: &self.system, cell: self.radius, is_flat: false, extrapolates: false })
    }
}

struct Elements {
    /// The system's elements in this step. There is no index before the first step.
    index: Option<NeighborIndex>,
    strength: f32,
    radius: f32,
}

impl Field for Elements {
    #[inline(always)]
    fn at<L: Lane>(&self, position: Vec3<L>, _: Vec3<L>, _: Float<L>) -> Vec3<L> {
        let [x, y, z] = per_element(self, Mask::splat(true), [position.x, position.y, position.z]);
        Vec3::new(x, y, z).capped(Float::splat(1.0)) * Float::param(self.strength)
    }
}

impl Routine<3, 3> for Elements {
    fn run<L: Lane>(&self, [x, y, z]: [Float<L>; 3]) -> [Float<L>; 3] {
        let (point, radius) = (Vec3::new(x, y, z), Float::param(self.radius));
        let sum = self.index.as_ref().map_or_else(Vec3::zero, |index| {
            index.fold(around(point, radius), Vec3::zero(), |sum, member| {
                let (toward, distance) = (member.get(POSITION) - point).direction_or(Vec3::zero());
                sum + toward * (1.0 - distance / radius).max(0.0)
            })
        });
        [sum.x, sum.y, sum.z]
    }
}
