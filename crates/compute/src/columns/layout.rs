//! Declaring columns, and reaching them from a kernel.

use std::marker::PhantomData;

use crate::lane::{Float, Lane, Lanes, Mask, Vec3, Word};

/// The most words that one element may take in one set of columns.
pub const MAX_WORDS: usize = 42;

/// One field of a [`Layout`].
#[derive(Debug, PartialEq)]
pub struct FieldLayout {
    /// The constant's name.
    pub name: &'static str,
    /// Its first column.
    pub offset: usize,
    /// Its number of columns.
    pub words: usize,
}

/// The fields of an element, in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The layout whose fields come first.
    pub base: Option<&'static Layout>,
    /// The fields that this layout adds to its base.
    pub fields: &'static [FieldLayout],
}

impl Layout {
    /// A layout of so many words, up to [`MAX_WORDS`], for columns whose number follows from the scene.
    pub fn of_words(words: usize) -> Self {
        static FIELDS: [FieldLayout; MAX_WORDS] = {
            let mut fields = [const { FieldLayout { name: "WORD", offset: 0, words: 1 } }; MAX_WORDS];
            let mut offset = 0;
            while offset < MAX_WORDS {
                fields[offset].offset = offset;
                offset += 1;
            }
            fields
        };
        Self { base: None, fields: &FIELDS[..words] }
    }

    /// The number of 32-bit columns.
    pub const fn words(self) -> usize {
        match self.fields.last() {
            Some(last) => last.offset + last.words,
            None => 0,
        }
    }

    /// The size of an element.
    pub const fn bytes(self) -> usize {
        4 * self.words()
    }
}

/// Declares a [`Layout`], and a [`Column`] constant for each of its fields.
///
/// ```
/// teem_compute::columns! {
///     /// A bead on a wire.
///     pub BEAD {
///         /// The position, in meters.
///         POSITION: [f32; 3],
///         /// An id that is never reused.
///         ID: u64,
///     }
/// }
/// assert_eq!((BEAD.bytes(), ID.offset()), (20, 3));
/// ```
#[macro_export]
macro_rules! columns {
    ($(#[$meta:meta])* $visibility:vis $layout:ident $(extends $base:ident)? {
        $($(#[$field_meta:meta])* $field:ident: $kind:ty),* $(,)?
    }) => {
        $crate::columns!(@fields $visibility, 0 $(+ $base.words())?; $($(#[$field_meta])* $field: $kind,)*);
        $(#[$meta])*
        $visibility const $layout: $crate::columns::Layout = $crate::columns::Layout { base: [$(Some(&$base),)? None][0], fields: &[$(
            $crate::columns::FieldLayout {
                name: stringify!($field),
                offset: $field.offset(),
                words: <$kind as $crate::columns::Stored>::WORDS,
            }
        ),*] };
        const _: () = assert!($layout.words() <= $crate::columns::MAX_WORDS);
    };
    (@fields $visibility:vis, $offset:expr; $(#[$meta:meta])* $field:ident: $kind:ty, $($rest:tt)*) => {
        $(#[$meta])*
        $visibility const $field: $crate::columns::Column<$kind> = $crate::columns::Column::at($offset);
        $crate::columns!(@fields $visibility, $field.offset() + <$kind as $crate::columns::Stored>::WORDS; $($rest)*);
    };
    (@fields $visibility:vis, $offset:expr;) => {};
}

/// Where a field of type `T` lies in its layout.
#[derive(Clone, Copy)]
pub struct Column<T>(usize, PhantomData<T>);

impl<T> Column<T> {
    /// The field that starts at this column.
    pub const fn at(offset: usize) -> Self {
        Self(offset, PhantomData)
    }

    /// Its first column.
    pub const fn offset(&self) -> usize {
        self.0
    }
}

/// Some elements' columns, for a kernel to read.
pub trait Read<L: Lane>: Sized {
    /// One column's words.
    fn word(&self, column: usize) -> Word<L>;

    /// Reads a field.
    #[inline(always)]
    fn get<T: Stored>(&self, column: Column<T>) -> T::Lanes<L> {
        T::load(self, column.0)
    }
}

/// Some elements' columns, from which a kernel can also reach any other element's. On a GPU that needs all
/// of them to be in one page.
pub trait RandomAccess<L: Lane>: Read<L> {
    /// One column's words in other slots. A slot beyond the end gives some other word.
    fn word_at(&self, column: usize, slot: Word<L>) -> Word<L>;

    /// The elements in other slots.
    #[inline(always)]
    fn at(&self, slot: Word<L>) -> GatheredRow<'_, Self, L> {
        GatheredRow(self, slot)
    }
}

/// The elements in arbitrary slots, read by gathering. [`RandomAccess::at`] makes it.
pub struct GatheredRow<'a, A, L: Lane>(&'a A, Word<L>);

impl<L: Lane, A: RandomAccess<L>> Read<L> for GatheredRow<'_, A, L> {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        self.0.word_at(column, self.1)
    }
}

/// Some elements' columns, for a kernel to read and write. Never write inside
/// [`when`](crate::lane::when): the CPU would write to every element of the vector.
pub trait Write<L: Lane>: Read<L> {
    /// Replaces one column's words.
    fn set_word(&mut self, column: usize, value: Word<L>);

    /// Replaces a field.
    #[inline(always)]
    fn set<T: Stored>(&mut self, column: Column<T>, value: T::Lanes<L>) {
        T::store(value, self, column.0);
    }

    /// Replaces a field where `mask` holds.
    #[inline(always)]
    fn set_masked<T: Stored>(&mut self, mask: Mask<L>, column: Column<T>, value: T::Lanes<L>) {
        self.set(column, mask.select(value, self.get(column)));
    }

    /// Like [`set_masked`](Self::set_masked), for a mask that seldom holds. If it holds nowhere, the memory is not
    /// touched.
    #[inline(always)]
    fn set_where<T: Stored>(&mut self, mask: Mask<L>, column: Column<T>, value: T::Lanes<L>) {
        if L::open(mask.0) {
            self.set_masked(mask, column, value);
            L::close();
        }
    }
}

/// A type that a field can have.
pub trait Stored: Copy {
    /// How many columns it takes.
    const WORDS: usize;
    /// What a kernel sees.
    type Lanes<L: Lane>: Lanes<L>;

    /// Reads it from the columns that start at `first`.
    fn load<L: Lane>(row: &impl Read<L>, first: usize) -> Self::Lanes<L>;
    /// Writes it to the columns that start at `first`.
    fn store<L: Lane>(value: Self::Lanes<L>, row: &mut impl Write<L>, first: usize);
    /// Puts one element's value together from its words.
    fn from_words(word: impl Fn(usize) -> u32) -> Self;
    /// One of its words.
    fn to_word(self, index: usize) -> u32;
}

macro_rules! stored {
    ($($kind:ty: $words:literal as $lanes:ty,
        |$row:ident, $first:ident| $load:expr,
        |$value:ident| $parts:expr,
        |$word:ident| $from_words:expr,
        |$plain:ident, $index:pat_param| $to_word:expr;
    )*) => {$(
        impl Stored for $kind {
            const WORDS: usize = $words;
            type Lanes<L: Lane> = $lanes;

            #[inline(always)]
            fn load<L: Lane>($row: &impl Read<L>, $first: usize) -> $lanes {
                $load
            }

            #[inline(always)]
            fn store<L: Lane>($value: Self::Lanes<L>, row: &mut impl Write<L>, first: usize) {
                let parts = $parts;
                let mut index = 0;
                while index < $words {
                    row.set_word(first + index, parts[index]);
                    index += 1;
                }
            }

            #[inline(always)]
            fn from_words($word: impl Fn(usize) -> u32) -> Self {
                $from_words
            }

            #[inline(always)]
            fn to_word(self, $index: usize) -> u32 {
                let $plain = self;
                $to_word
            }
        }
    )*};
}

stored! {
    u32: 1 as Word<L>,
        |row, first| row.word(first),
        |value| [value],
        |word| word(0),
        |value, _| value;
    f32: 1 as Float<L>,
        |row, first| row.word(first).as_float(),
        |value| [value.as_word()],
        |word| f32::from_bits(word(0)),
        |value, _| value.to_bits();
    u64: 2 as (Word<L>, Word<L>),
        |row, first| (row.word(first), row.word(first + 1)),
        |value| [value.0, value.1],
        |word| u64::from(word(0)) | u64::from(word(1)) << 32,
        |value, index| (value >> (32 * index)) as u32;
    [f32; 2]: 2 as Vec3<L>,
        |row, first| Vec3::new(f32::load(row, first), f32::load(row, first + 1), Float::splat(0.0)),
        |value| [value.x.as_word(), value.y.as_word()],
        |word| [0, 1].map(|index| f32::from_bits(word(index))),
        |value, index| value[index].to_bits();
    [f32; 3]: 3 as Vec3<L>,
        |row, first| Vec3::new(f32::load(row, first), f32::load(row, first + 1), f32::load(row, first + 2)),
        |value| [value.x.as_word(), value.y.as_word(), value.z.as_word()],
        |word| [0, 1, 2].map(|index| f32::from_bits(word(index))),
        |value, index| value[index].to_bits();
}

impl<const N: usize> Stored for [u32; N] {
    const WORDS: usize = N;
    type Lanes<L: Lane> = [Word<L>; N];

    #[inline(always)]
    fn load<L: Lane>(row: &impl Read<L>, first: usize) -> [Word<L>; N] {
        let mut words = [Word::splat(0); N];
        for (index, word) in words.iter_mut().enumerate() {
            *word = row.word(first + index);
        }
        words
    }

    #[inline(always)]
    fn store<L: Lane>(words: Self::Lanes<L>, row: &mut impl Write<L>, first: usize) {
        for (index, word) in words.iter().enumerate() {
            row.set_word(first + index, *word);
        }
    }

    fn from_words(word: impl Fn(usize) -> u32) -> Self {
        std::array::from_fn(word)
    }

    fn to_word(self, index: usize) -> u32 {
        self[index]
    }
}
