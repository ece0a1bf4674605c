//! Functions built from the exact primitives, so that no platform's own versions are involved.

use std::f32::consts::TAU;

use super::{Float, Lane};

impl<L: Lane> Float<L> {
    /// The value `fraction` of the way to `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, fraction: Self) -> Self {
        self + (other - self) * fraction
    }

    /// Zero up to 0, one from 1, and an S-curve between.
    #[inline(always)]
    pub fn smoothstep(self) -> Self {
        let t = self.clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    }

    /// Minus one if it is negative, else one.
    #[inline(always)]
    pub fn sign(self) -> Self {
        self.lt(0.0).select(Self::splat(-1.0), Self::splat(1.0))
    }

    /// The sine of an angle given in whole turns, to within 1e-6.
    #[inline(always)]
    pub fn sin_turns(self) -> Self {
        // Fold onto a quarter turn either side of zero, where Taylor's series to x^11 is enough.
        let turn = self - (self + 0.5).floor();
        let x = turn.min(0.5 - turn).max(-0.5 - turn) * TAU;
        let square = x * x;
        let mut series = Self::splat(-1.0 / 39_916_800.0);
        for coefficient in [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0] {
            series = series * square + coefficient;
        }
        x * series
    }

    /// The cosine of an angle given in whole turns, to within 1e-6.
    #[inline(always)]
    pub fn cos_turns(self) -> Self {
        (self + 0.25).sin_turns()
    }
}
