//! The three kinds of value that a kernel computes with, and their operators.

use std::ops;

use super::{Lane, Lanes, Merge, Table};

/// An `f32` for each element.
#[derive(Clone, Copy)]
pub struct Float<L: Lane>(pub(crate) L::F);

/// A `u32` for each element. Its arithmetic wraps.
#[derive(Clone, Copy)]
pub struct Word<L: Lane>(pub(crate) L::W);

/// A `bool` for each element.
#[derive(Clone, Copy)]
pub struct Mask<L: Lane>(pub(crate) L::M);

macro_rules! operators {
    ($value:ident: $($operator:ident $method:ident $primitive:ident),*) => {$(
        impl<L: Lane> ops::$operator for $value<L> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(L::$primitive(self.0, other.0))
            }
        }
    )*};
    ($value:ident and $constant:ty: $($operator:ident $method:ident $primitive:ident),*) => {
        operators!($value: $($operator $method $primitive),*);
        $(
            impl<L: Lane> ops::$operator<$constant> for $value<L> {
                type Output = Self;
                #[inline(always)]
                fn $method(self, other: $constant) -> Self {
                    Self(L::$primitive(self.0, Self::splat(other).0))
                }
            }
            impl<L: Lane> ops::$operator<$value<L>> for $constant {
                type Output = $value<L>;
                #[inline(always)]
                fn $method(self, other: $value<L>) -> $value<L> {
                    $value(L::$primitive($value::<L>::splat(self).0, other.0))
                }
            }
        )*
    };
}

operators!(Float and f32: Add add add, Sub sub sub, Mul mul mul, Div div div);
operators!(Word and u32: Add add word_add, Sub sub word_sub, Mul mul word_mul);
operators!(Word and u32: BitAnd bitand word_and, BitOr bitor word_or, BitXor bitxor word_xor);
operators!(Mask: BitAnd bitand mask_and, BitOr bitor mask_or);

impl<L: Lane> Float<L> {
    /// A constant: on a GPU it is part of the shader.
    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Word::splat(value.to_bits()).as_float()
    }

    /// A value that may differ from step to step without changing the shader.
    #[inline(always)]
    pub fn param(value: f32) -> Self {
        Word::param(value.to_bits()).as_float()
    }

    /// Reads `table[index]`. An index beyond the end reads the last entry.
    #[doc(hidden)]
    #[inline(always)]
    pub fn gather(table: &Table, index: Word<L>) -> Self {
        Self(L::gather(table, index.0))
    }

    /// Hints that `table[index]` will be read soon. It changes no result.
    #[doc(hidden)]
    #[inline(always)]
    pub fn prefetch(table: &Table, index: Word<L>) {
        L::prefetch(table, index.0);
    }

    /// The number itself, on the [`Scalar`](super::Scalar) lane. A routine may then take a way that only the CPU has.
    #[doc(hidden)]
    #[inline(always)]
    pub fn known(self) -> Option<f32> {
        L::known(self.0)
    }

    /// The square root.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(L::sqrt(self.0))
    }

    /// The largest whole number that is not above it.
    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(L::floor(self.0))
    }

    /// The magnitude.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(L::abs(self.0))
    }

    /// Whether it is less than `other`. Every comparison with NaN is false.
    #[inline(always)]
    pub fn lt(self, other: impl Into<Self>) -> Mask<L> {
        Mask(L::lt(self.0, other.into().0))
    }

    /// Whether it is at most `other`.
    #[inline(always)]
    pub fn le(self, other: impl Into<Self>) -> Mask<L> {
        Mask(L::le(self.0, other.into().0))
    }

    /// Whether it is greater than `other`.
    #[inline(always)]
    pub fn gt(self, other: impl Into<Self>) -> Mask<L> {
        other.into().lt(self)
    }

    /// Whether it is at least `other`.
    #[inline(always)]
    pub fn ge(self, other: impl Into<Self>) -> Mask<L> {
        other.into().le(self)
    }

    /// The lesser of the two; `other` if either is NaN.
    #[inline(always)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        Self(L::min(self.0, other.into().0))
    }

    /// The greater of the two; `other` if either is NaN.
    #[inline(always)]
    pub fn max(self, other: impl Into<Self>) -> Self {
        Self(L::max(self.0, other.into().0))
    }

    /// Held between `low` and `high`. NaN gives `low`.
    #[inline(always)]
    pub fn clamp(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.max(low).min(high)
    }

    /// Whether it is neither infinite nor NaN. It tests bits, which no shader compiler may assume away.
    #[inline(always)]
    pub fn is_finite(self) -> Mask<L> {
        (self.as_word() & 0x7FFF_FFFF).lt(f32::INFINITY.to_bits())
    }

    /// Reinterprets the bits as a word.
    #[inline(always)]
    pub fn as_word(self) -> Word<L> {
        Word(L::to_bits(self.0))
    }

    /// Rounded toward zero, as a two's complement `i32`. It saturates; NaN gives `i32::MIN`.
    #[inline(always)]
    pub fn to_word(self) -> Word<L> {
        const LARGEST_THAT_FITS: f32 = 2_147_483_520.0;
        Word(L::truncate(self.clamp(i32::MIN as f32, LARGEST_THAT_FITS).0))
    }
}

impl<L: Lane> Word<L> {
    /// A constant: on a GPU it is part of the shader.
    #[inline(always)]
    pub fn splat(value: u32) -> Self {
        Self(L::constant(value))
    }

    /// A value that may differ from step to step without changing the shader.
    #[inline(always)]
    pub fn param(value: u32) -> Self {
        Self(L::param(value))
    }

    /// The bits of `table[index]`. They never pass through a float, which a GPU might flush to zero.
    #[doc(hidden)]
    #[inline(always)]
    pub fn gather(table: &Table, index: Self) -> Self {
        Self(L::gather_word(table, index.0))
    }

    /// Whether it equals `other`.
    #[inline(always)]
    pub fn is(self, other: impl Into<Self>) -> Mask<L> {
        Mask(L::word_eq(self.0, other.into().0))
    }

    /// Whether it is less than `other`, both taken as unsigned.
    #[inline(always)]
    pub fn lt(self, other: impl Into<Self>) -> Mask<L> {
        Mask(L::word_lt(self.0, other.into().0))
    }

    /// The lesser of the two, both taken as unsigned.
    #[inline(always)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        self.lt(other).select(self, other)
    }

    /// Reinterprets the bits as a float.
    #[inline(always)]
    pub fn as_float(self) -> Float<L> {
        Float(L::from_bits(self.0))
    }

    /// The nearest float to its value as a two's complement `i32`.
    #[inline(always)]
    pub fn to_float(self) -> Float<L> {
        Float(L::from_signed(self.0))
    }
}

impl<L: Lane> Mask<L> {
    /// A constant mask, the same for every element.
    #[inline(always)]
    pub fn splat(value: bool) -> Self {
        Word::splat(value.into()).is(1)
    }

    /// A switch that may differ from step to step without changing the shader.
    #[inline(always)]
    pub fn param(value: bool) -> Self {
        Word::param(value.into()).is(1)
    }

    /// `yes` where the mask holds and `no` elsewhere.
    #[inline(always)]
    pub fn select<S: Lanes<L>>(self, yes: S, no: S) -> S {
        yes.merge(no, &mut Selection(self))
    }

    /// `value` where the mask holds and zero elsewhere.
    #[inline(always)]
    pub fn keep(self, value: Float<L>) -> Float<L> {
        self.select(value, Float::splat(0.0))
    }

    /// Like [`keep`](Self::keep), for a word.
    #[inline(always)]
    pub fn keep_word(self, value: Word<L>) -> Word<L> {
        Word(L::word_keep(self.0, value.0))
    }

    /// One where the mask holds and zero elsewhere.
    #[inline(always)]
    pub fn to_word(self) -> Word<L> {
        self.select(Word::splat(1), Word::splat(0))
    }
}

struct Selection<L: Lane>(Mask<L>);

impl<L: Lane> Merge<L> for Selection<L> {
    #[inline(always)]
    fn floats(&mut self, yes: Float<L>, no: Float<L>) -> Float<L> {
        Float(L::select(self.0.0, yes.0, no.0))
    }

    #[inline(always)]
    fn words(&mut self, yes: Word<L>, no: Word<L>) -> Word<L> {
        Word(L::word_select(self.0.0, yes.0, no.0))
    }

    #[inline(always)]
    fn masks(&mut self, yes: Mask<L>, no: Mask<L>) -> Mask<L> {
        (self.0 & yes) | (!self.0 & no)
    }
}

impl<L: Lane> From<f32> for Float<L> {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self::splat(value)
    }
}

impl<L: Lane> From<u32> for Word<L> {
    #[inline(always)]
    fn from(value: u32) -> Self {
        Self::splat(value)
    }
}

impl<L: Lane> ops::Neg for Float<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(L::neg(self.0))
    }
}

impl<L: Lane> ops::Not for Mask<L> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(L::mask_not(self.0))
    }
}

impl<L: Lane> ops::Shl<u32> for Word<L> {
    type Output = Self;
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(L::word_shl(self.0, within_word(bits)))
    }
}

impl<L: Lane> ops::Shr<u32> for Word<L> {
    type Output = Self;
    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(L::word_shr(self.0, within_word(bits)))
    }
}

/// Reduces a shift modulo 32, since instruction sets differ on longer shifts.
#[inline(always)]
fn within_word(bits: u32) -> u32 {
    bits % u32::BITS
}
