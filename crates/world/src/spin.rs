//! A steady rotation.

use teem_compute::lane::{Float, Lane, Vec3};

/// A steady rotation about an axis through the origin.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spin {
    /// The axis, as a unit vector.
    pub axis: glam::Vec3,
    /// The rate, in whole turns a second.
    pub rate: f32,
}

impl Spin {
    /// The spin that makes `turn` in `seconds`, the short way round. The quaternion may have any length.
    pub fn from_rotation(turn: glam::Quat, seconds: f32) -> Self {
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let angle = 2.0 * libm::atan2f(turn.xyz().length(), turn.w);
        Self { axis: turn.xyz().normalize_or_zero(), rate: angle / std::f32::consts::TAU / seconds }
    }

    /// The change in `vector` over `seconds`, divided by them (Rodrigues). No time gives the derivative.
    #[inline(always)]
    pub fn mean_rate<L: Lane>(self, vector: Vec3<L>, seconds: Float<L>) -> Vec3<L> {
        let (axis, seconds) = (Vec3::param(self.axis), seconds.max(1e-9));
        let turns = seconds * Float::param(self.rate);
        let (sideways, half_sine) = (axis.cross(vector), (turns * 0.5).sin_turns());
        sideways * (turns.sin_turns() / seconds)
            + axis.cross(sideways) * (2.0 * half_sine * half_sine / seconds)
    }
}
