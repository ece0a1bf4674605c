//! The columns that a system gains once an expression or a program sets more than its elements' motion.
//!
//! ```text
//! [ the system's own | flags | color, opacity, radius, rotation | attributes | sums over neighbors ]
//! ```
//!
//! An element has only as many of them as its scene needs.

use std::ops::Range;

use teem_compute::columns::{Column, Read, Stored};
use teem_compute::lane::{Lane, Word};
use teem_core::attributes::AttributeField;

/// The flag of an element that cannot die, and for which an expression has given a number that is not finite.
pub const FAULT: u32 = 1 << 8;

/// A part of an element's look that follows from the scene, unless it has been set.
#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// Red, green and blue in linear light.
    Color,
    /// From 0 to 1.
    Opacity,
    /// In meters.
    Radius,
    /// In degrees.
    Rotation,
}

impl Look {
    /// What expressions and programs call it.
    pub fn name(self) -> &'static str {
        ["color", "opacity", "radius", "rotation"][self as usize]
    }

    /// The flag which says that an expression has set it. That counts only while some expression still does.
    #[inline(always)]
    pub(super) const fn bit(self) -> u32 {
        1 << self as u32
    }

    /// The flag which says that a program has set it.
    #[inline(always)]
    pub(super) const fn ordered_bit(self) -> u32 {
        self.bit() << 4
    }
}

/// The first column after a system's own.
#[derive(Clone, Copy)]
pub struct ExtraColumns(pub usize);

impl ExtraColumns {
    /// The column of flags.
    #[inline(always)]
    pub const fn flags(self) -> usize {
        self.0
    }

    /// The columns of a look.
    #[inline(always)]
    pub const fn look(self, look: Look) -> Range<usize> {
        match look {
            Look::Color => self.0 + 1..self.0 + 4,
            _ => self.0 + 3 + look as usize..self.0 + 4 + look as usize,
        }
    }

    /// The first column of the attributes.
    #[inline(always)]
    pub const fn attributes(self) -> usize {
        self.look(Look::Rotation).end
    }

    /// The first column after these attributes.
    pub fn end(self, attributes: &[AttributeField]) -> usize {
        attributes.iter().map(|field| field.columns().end).fold(self.attributes(), usize::max)
    }

    /// The words that an element needs for these attributes.
    pub fn words(self, attributes: &[AttributeField]) -> usize {
        if attributes.is_empty() { self.0 } else { self.end(attributes) }
    }

    /// The overrides of elements of so many words, whose scripts set the looks of these bits.
    pub fn overrides(self, words: usize, looks: u32) -> Overrides {
        Overrides((words >= self.attributes()).then_some(looks))
    }
}

/// The looks that have been set for single elements, if they have the columns for any.
#[derive(Clone, Copy, Default)]
pub struct Overrides(Option<u32>);

impl Overrides {
    /// Whether the elements have the columns for any.
    #[inline(always)]
    pub fn may_be_any(self) -> bool {
        self.0.is_some()
    }

    /// An element's look of the type `T`: the one that has been set, or else `unset`.
    #[inline(always)]
    pub fn get<T: Stored, L: Lane>(
        self,
        extra: ExtraColumns,
        look: Look,
        state: &impl Read<L>,
        unset: T::Lanes<L>,
    ) -> T::Lanes<L> {
        let Some(looks) = self.0 else { return unset };
        let bits = Word::param((looks & look.bit()) | look.ordered_bit());
        (state.word(extra.flags()) & bits)
            .is(0)
            .select(unset, state.get(Column::<T>::at(extra.look(look).start)))
    }
}
