//! The particles of a block that must be moved through the colliders, packed so that they fill whole vectors.

use teem_compute::columns::BLOCK;
use teem_compute::lane::{Float, HostLane, MAX_WIDTH, Mask, Vec3, Word};
use teem_world::Kick;

/// The words in a row, which has room for a vector behind its last entry.
const ROW: usize = BLOCK + MAX_WIDTH;

/// The most groups that entries are sorted into by their obstacles. Each takes a pass over them.
const MAX_GROUPS: u32 = 16;

// An entry's tag holds its slot, and above that these.
const MAY_SLEEP_BIT: u32 = BLOCK.ilog2();
const GROUP_BITS: u32 = MAY_SLEEP_BIT + 1;

/// What a particle needs for its step, beside its state as that began.
#[derive(Clone, Copy)]
pub(crate) struct Entry<L: HostLane> {
    /// Its slot in the block.
    pub offset: Word<L>,
    pub kick: Kick<L>,
    /// The length of its step, in seconds.
    pub step: Float<L>,
    /// Whether it was at rest and undisturbed as the step began.
    pub may_sleep: Mask<L>,
}

/// Entries in the order in which they came, with one row for each of their words.
pub(crate) struct ContactQueue {
    /// The tag, the step, and the six numbers of the kick.
    rows: [[u32; ROW]; 8],
    len: usize,
}

/// Some places in a [`ContactQueue`], or slots in a block.
pub(crate) struct Indices {
    indices: [u32; ROW],
    len: usize,
}

impl ContactQueue {
    pub const EMPTY: Self = Self { rows: [[0; _]; _], len: 0 };

    /// Adds the elements in `mask`, each with a number for the `obstacle` that it is near.
    #[inline(always)]
    pub fn push<L: HostLane>(&mut self, entry: Entry<L>, obstacle: Word<L>, mask: Mask<L>) {
        let (Kick { to_mean, to_end }, at) = (entry.kick, self.len.min(BLOCK));
        let tag = entry.offset
            | entry.may_sleep.to_word() << MAY_SLEEP_BIT
            | (obstacle & (MAX_GROUPS - 1)) << GROUP_BITS;
        self.len += L::store_packed(tag, mask, &mut self.rows[0][at..]);
        let numbers = [entry.step, to_mean.x, to_mean.y, to_mean.z, to_end.x, to_end.y, to_end.z];
        for (row, number) in self.rows[1..].iter_mut().zip(numbers) {
            L::store_packed(number.as_word(), mask, &mut row[at..]);
        }
    }

    /// Starts again with no entries, and lists those that there were in `order`. Entries with the same obstacle come
    /// together, so that a vector of them meets few of the `colliders`. They can be read until the next is pushed.
    #[inline(always)]
    pub fn drain_sorted<L: HostLane>(&mut self, colliders: usize, order: &mut Indices) {
        let len = std::mem::take(&mut self.len);
        for group in 0..MAX_GROUPS.min(colliders as u32 + 1) {
            for first in (0..len).step_by(L::WIDTH) {
                let places = L::count_from(first as u32);
                order.push(
                    places,
                    (L::load(&self.rows[0][first..]) >> GROUP_BITS).is(group) & places.lt(len as u32),
                );
            }
        }
    }

    /// The entries at some places.
    #[inline(always)]
    pub fn get<L: HostLane>(&self, places: Word<L>) -> Entry<L> {
        let mut words = [places; 8];
        for (word, row) in words.iter_mut().zip(&self.rows) {
            *word = L::gather_words(row, places);
        }
        let [tag, step, a, b, c, x, y, z] = words;
        Entry {
            offset: tag & (BLOCK as u32 - 1),
            may_sleep: (tag >> MAY_SLEEP_BIT & 1).is(1),
            step: step.as_float(),
            kick: Kick {
                to_mean: Vec3::new(a.as_float(), b.as_float(), c.as_float()),
                to_end: Vec3::new(x.as_float(), y.as_float(), z.as_float()),
            },
        }
    }
}

impl Indices {
    pub const EMPTY: Self = Self { indices: [0; _], len: 0 };

    pub fn as_slice(&self) -> &[u32] {
        &self.indices[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Keeps no more than the first `len`.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Adds the elements in `mask`.
    #[inline(always)]
    pub fn push<L: HostLane>(&mut self, indices: Word<L>, mask: Mask<L>) {
        self.len += L::store_packed(indices, mask, &mut self.indices[self.len..]);
    }

    /// The vector from number `first` on, and which of its elements count. The others are copies of the last index.
    #[inline(always)]
    pub fn vector<L: HostLane>(&self, first: usize) -> (Word<L>, Mask<L>) {
        let counts = L::count_from(first as u32).lt(self.len as u32);
        (counts.select(L::load(&self.indices[first..]), Word::splat(self.indices[self.len - 1])), counts)
    }
}

#[cfg(test)]
mod tests {
    use teem_compute::lane::Scalar;

    use super::*;

    #[test]
    fn entries_come_back_whole_and_grouped_by_obstacle() {
        let (mut queue, mut order) = (Box::new(ContactQueue::EMPTY), Indices::EMPTY);
        for offset in 0..BLOCK as u32 {
            let kick = Kick { to_mean: Vec3::zero(), to_end: Vec3::splat([0.0, 0.0, offset as f32]) };
            let may_sleep = Mask::splat(offset % 2 == 1);
            let entry =
                Entry::<Scalar> { offset: Word::splat(offset), kick, step: Float::splat(0.5), may_sleep };
            queue.push(entry, Word::splat(offset % 40), Mask::splat(offset % 3 > 0));
        }
        queue.drain_sorted::<Scalar>(39, &mut order);
        let offsets = order.as_slice().iter().map(|place| {
            let entry = queue.get::<Scalar>(Word::splat(*place));
            let offset = u32::from(entry.offset);
            assert_eq!(
                (entry.kick.to_end.z.into(), entry.may_sleep.into()),
                (offset as f32, offset % 2 == 1)
            );
            offset
        });
        let mut expected: Vec<u32> = (0..BLOCK as u32).filter(|offset| offset % 3 > 0).collect();
        expected.sort_by_key(|offset| offset % 40 % MAX_GROUPS);
        assert_eq!(offsets.collect::<Vec<_>>(), expected);
    }
}
