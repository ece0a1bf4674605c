//! Stream compaction on the CPU: the few elements of each vector that need long work are packed into full vectors.

use super::{Float, HostLane, Lanes, MAX_WIDTH, Mask, Merge, Word};

/// The most words in an element.
const MAX_WORDS: usize = 16;

/// One row for each word, with room for a vector that is nearly full and another behind it.
type Rows = [[u32; 2 * MAX_WIDTH]; MAX_WORDS];

/// Collects elements of type `S`, in the order in which they come.
pub struct Packer<L: HostLane, S> {
    rows: Rows,
    len: usize,
    /// Any value of the type, whose fields are walked to read one back.
    pattern: S,
    /// The vectors that are ready, each with the elements of it that count.
    pub ready: Vec<(S, Mask<L>)>,
}

impl<L: HostLane, S: Lanes<L>> Packer<L, S> {
    /// An empty packer. The `pattern` may be any value of the type.
    #[inline(always)]
    pub fn new(pattern: S) -> Self {
        Self { rows: [[0; _]; _], len: 0, pattern, ready: Vec::new() }
    }

    /// Adds the elements of `value` for which `mask` holds.
    #[inline(always)]
    pub fn push(&mut self, value: S, mask: Mask<L>) {
        let bits = L::bitmask(mask);
        if bits == 0 {
            return;
        }
        value.merge(value, &mut Store { rows: &mut self.rows, row: 0, mask, at: self.len % MAX_WIDTH });
        self.len += bits.count_ones() as usize;
        if self.len >= L::WIDTH {
            self.take(Mask::splat(true));
            self.len -= L::WIDTH;
        }
    }

    /// Makes the elements that are left ready too, in a vector that is filled up with copies of the last.
    #[inline(always)]
    pub fn flush(&mut self) {
        let len = std::mem::take(&mut self.len);
        if len > 0 {
            for row in &mut self.rows {
                let last = row[len - 1];
                row[len..L::WIDTH].fill(last);
            }
            self.take(L::count_from(0).lt(len as u32));
        }
    }

    #[inline(always)]
    fn take(&mut self, counts: Mask<L>) {
        let vector = self.pattern.merge(self.pattern, &mut Take { rows: &mut self.rows, row: 0 });
        self.ready.push((vector, counts));
    }
}

/// Appends each field's elements in `mask` to its row.
struct Store<'a, L: HostLane> {
    rows: &'a mut Rows,
    row: usize,
    mask: Mask<L>,
    at: usize,
}

/// Takes the first vector from each row.
struct Take<'a> {
    rows: &'a mut Rows,
    row: usize,
}

/// Implements [`Merge`] from what is done to a word.
macro_rules! by_word {
    ($visitor:ty, |$self:ident, $word:pat_param| $body:expr) => {
        impl<L: HostLane> Merge<L> for $visitor {
            #[inline(always)]
            fn words(&mut $self, $word: Word<L>, _: Word<L>) -> Word<L> {
                let result = $body;
                $self.row += 1;
                result
            }

            #[inline(always)]
            fn floats(&mut self, value: Float<L>, _: Float<L>) -> Float<L> {
                self.words(value.as_word(), value.as_word()).as_float()
            }

            #[inline(always)]
            fn masks(&mut self, value: Mask<L>, _: Mask<L>) -> Mask<L> {
                self.words(value.to_word(), value.to_word()).is(1)
            }
        }
    };
}

by_word!(Store<'_, L>, |self, word| {
    L::store_packed(word, self.mask, &mut self.rows[self.row][self.at..]);
    word
});

by_word!(Take<'_>, |self, _| {
    let row = &mut self.rows[self.row];
    let first = L::load(row);
    L::store(L::load(&row[L::WIDTH..]), row);
    first
});
