//! Functions built from the exact primitives, so that no platform's own versions are involved.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2, TAU};

use super::{Float, Lane, Mask, Word};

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

    /// Whether it is not a number. It tests bits, which no shader compiler may assume away.
    #[inline(always)]
    pub fn is_nan(self) -> Mask<L> {
        Word::splat(f32::INFINITY.to_bits()).lt(self.as_word() & 0x7FFF_FFFF)
    }

    /// Two to this power, to within 3e-7 of itself. Below 2⁻¹²⁵ it is zero.
    #[inline(always)]
    pub fn exp2(self) -> Self {
        let power = self.clamp(-125.0, 129.0);
        let whole = (power + 0.5).floor();
        let x = (power - whole) * LN_2;
        let mut series = Self::splat(1.0 / 5040.0);
        for coefficient in [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = series * x + coefficient;
        }
        // The whole power goes into the exponents of two factors, so that each stays within the range of a float.
        let half = (whole * 0.5).floor();
        let first = ((half + 127.0).to_word() << 23).as_float();
        let second = ((whole - half + 127.0).to_word() << 23).as_float();
        self.is_nan().select(self, self.ge(-125.0).keep(series * first * second))
    }

    /// The logarithm to the base two. Below the least normal number it is minus infinity, and below zero NaN.
    #[inline(always)]
    pub fn log2(self) -> Self {
        // The shift puts the mantissa between √½ and √2, where the series for the inverse tanh is short.
        let exponent = (self.as_word() + (1.0f32.to_bits() - (SQRT_2 / 2.0).to_bits())) >> 23;
        let mantissa = (self.as_word() - ((exponent - 127) << 23)).as_float();
        let x = (mantissa - 1.0) / (mantissa + 1.0);
        let mut series = Self::splat(1.0 / 9.0);
        for coefficient in [1.0 / 7.0, 1.0 / 5.0, 1.0 / 3.0, 1.0] {
            series = series * (x * x) + coefficient;
        }
        let value = ((exponent - 127).to_float() + x * series * (2.0 * LOG2_E)).as_word();
        let value = self.lt(f32::MIN_POSITIVE).select(Word::splat(f32::NEG_INFINITY.to_bits()), value);
        let value = self.is_finite().select(value, self.as_word());
        self.lt(0.0).select(Word::splat(f32::NAN.to_bits()), value).as_float()
    }

    /// The angle from +x to the point (`x`, `self`), in radians from -π to π. At the origin it is zero.
    #[inline(always)]
    pub fn atan2(self, x: Self) -> Self {
        let (across, along) = (self.abs(), x.abs());
        let slope = across.min(along) / across.max(along).max(f32::MIN_POSITIVE);
        // Beyond a sixteenth of a turn, the angle is measured from an eighth.
        let is_steep = slope.gt(SQRT_2 - 1.0);
        let z = is_steep.select((slope - 1.0) / (slope + 1.0), slope);
        let mut series = Self::splat(-1.0 / 15.0);
        for coefficient in [1.0 / 13.0, -1.0 / 11.0, 1.0 / 9.0, -1.0 / 7.0, 0.2, -1.0 / 3.0, 1.0] {
            series = series * (z * z) + coefficient;
        }
        let octant = z * series + is_steep.keep(Self::splat(FRAC_PI_4));
        let quadrant = across.gt(along).select(FRAC_PI_2 - octant, octant);
        let angle = x.lt(0.0).select(PI - quadrant, quadrant) * self.sign();
        (self.is_nan() | x.is_nan()).select(self + x, angle)
    }
}
