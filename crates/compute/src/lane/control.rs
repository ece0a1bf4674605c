//! Blocks that may be skipped, and loops.
//!
//! A block hands its results out through its return value alone. On the CPU it runs for all the
//! elements of a vector if any needs it, and the others' results are thrown away.

use super::{Float, Lane, Mask, Word};

/// A bundle of per-element values that can pass through a selection, a block or a loop.
pub trait Lanes<L: Lane>: Copy {
    /// Combines each value with its counterpart in `other`.
    fn merge(self, other: Self, with: &mut impl Merge<L>) -> Self;
}

/// A way to combine two values of each kind.
pub trait Merge<L: Lane> {
    /// Combines two floats.
    fn floats(&mut self, a: Float<L>, b: Float<L>) -> Float<L>;
    /// Combines two words.
    fn words(&mut self, a: Word<L>, b: Word<L>) -> Word<L>;
    /// Combines two masks.
    fn masks(&mut self, a: Mask<L>, b: Mask<L>) -> Mask<L>;
}

/// `body()` where `mask` holds and `otherwise` elsewhere. The work is skipped when no element needs it.
#[inline(always)]
pub fn when<L: Lane, S: Lanes<L>>(mask: Mask<L>, otherwise: S, body: impl FnOnce() -> S) -> S {
    L::when(mask, otherwise, body)
}

/// Like [`when`], for a `body` that gives `otherwise` by itself wherever `mask` does not hold, as a sum does whose
/// terms are zero there. That spares the CPU a blend for each value.
#[inline(always)]
pub fn skip_unless<L: Lane, S: Lanes<L>>(mask: Mask<L>, otherwise: S, body: impl FnOnce() -> S) -> S {
    L::skip_unless(mask, otherwise, body)
}

/// `body()` if a live switch is on, else `otherwise`. The shader is the same either way.
#[inline(always)]
pub fn when_set<L: Lane, S: Lanes<L>>(flag: bool, otherwise: S, body: impl FnOnce() -> S) -> S {
    L::when_set(flag, otherwise, body)
}

/// Applies `body` to each `active` element's state until it answers that the element is done, at most
/// `limit` times. The body is told which elements are still active. Returns the last state, and the
/// elements that the limit cut short.
#[inline(always)]
pub fn repeat<L: Lane, S: Lanes<L>>(
    limit: u32,
    active: Mask<L>,
    state: S,
    body: impl FnMut(Mask<L>, S) -> (S, Mask<L>),
) -> (S, Mask<L>) {
    L::repeat(limit, active, state, body)
}

/// Folds over the numbers from each element's `first` up to its `end`. On the CPU, `add` also sees numbers
/// beyond the end, and what it makes of them is thrown away.
#[inline(always)]
pub fn fold_range<L: Lane, S: Lanes<L>>(
    first: Word<L>,
    end: Word<L>,
    start: S,
    mut add: impl FnMut(S, Word<L>) -> S,
) -> S {
    let ((sum, _), _) = repeat(
        u32::MAX,
        first.lt(end),
        (start, first),
        #[inline(always)]
        |_, (sum, number)| ((add(sum, number), number + 1), (number + 1).lt(end)),
    );
    sum
}

/// Folds over `count` items, such as forces, by their indices. A shader holds `body` once for each kind of item, and
/// reads what it gives to `param` from the item's row of a table. So the shader does not follow their number.
#[inline(always)]
pub fn fold_items<L: Lane, S: Lanes<L>>(
    count: usize,
    mut state: S,
    mut body: impl FnMut(S, usize) -> S,
) -> S {
    if L::IS_TRACER && count > 0 {
        let end = Word::param(count as u32);
        return fold_range(Word::splat(0), end, state, |state, index| {
            L::with_item(count, index, state, &mut body)
        });
    }
    for index in 0..count {
        state = body(state, index);
    }
    state
}

/// Runs `body` in a function of its own, which has the lane's instructions. In a very long function the compiler gives
/// up on keeping a hot loop's values in registers. Mark the closure `#[inline(always)]`.
#[inline(always)]
pub fn out_of_line<L: Lane, R>(body: impl FnOnce() -> R) -> R {
    L::out_of_line(body)
}

/// Declares a struct of per-element values, generic over a lane `L`, that implements [`Lanes`].
#[macro_export]
macro_rules! lanes {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident<L> {
        $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $kind:ty),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        $visibility struct $name<L: $crate::lane::Lane> {
            $($(#[$field_meta])* $field_visibility $field: $kind),*
        }

        impl<L: $crate::lane::Lane> $crate::lane::Lanes<L> for $name<L> {
            #[inline(always)]
            fn merge(self, other: Self, with: &mut impl $crate::lane::Merge<L>) -> Self {
                Self { $($field: $crate::lane::Lanes::merge(self.$field, other.$field, with)),* }
            }
        }
    };
}

macro_rules! single_values {
    ($($value:ident $method:ident),*) => {$(
        impl<L: Lane> Lanes<L> for $value<L> {
            #[inline(always)]
            fn merge(self, other: Self, with: &mut impl Merge<L>) -> Self {
                with.$method(self, other)
            }
        }
    )*};
}

single_values!(Float floats, Word words, Mask masks);

macro_rules! tuples {
    ($(($($member:ident $index:tt),*))*) => {$(
        impl<L: Lane, $($member: Lanes<L>),*> Lanes<L> for ($($member,)*) {
            #[inline(always)]
            fn merge(self, other: Self, with: &mut impl Merge<L>) -> Self {
                ($(self.$index.merge(other.$index, with),)*)
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2));

impl<L: Lane, T: Lanes<L>, const N: usize> Lanes<L> for [T; N] {
    #[inline(always)]
    fn merge(mut self, other: Self, with: &mut impl Merge<L>) -> Self {
        for index in 0..N {
            self[index] = self[index].merge(other[index], with);
        }
        self
    }
}
