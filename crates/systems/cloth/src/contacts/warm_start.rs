//! Warm starting: a contact that lasts takes on the spring that it had at the end of the last interval. Otherwise its load
//! would be let go and caught again each time, so that a cloth at rest would shiver and creep.

use teem_compute::columns::{Columns, HostColumns, RandomAccess, Read};
use teem_compute::lane::{Float, Lane, Mask, Scalar, Vec3, Word, when};
use teem_compute::{Backend, Pending};
use teem_core::Result;

use super::{Contacts, GRIP, KEY, NORMAL, SPRING, VERTICES, clear};
use crate::state::ClothMesh;

/// The keys in a row of the memory. A contact is looked for in its key's whole row, since a vertex's neighbors change
/// their ranks.
pub(super) const KEYS_IN_ROW: usize = 8;

/// The words of an entry: a hash of the contact's vertices, which is never zero, and its spring.
const ENTRY_WORDS: usize = 4;

teem_compute::columns! {
    /// A row of the memory.
    MEMORY {
        /// The entries of its keys.
        ENTRIES: [u32; KEYS_IN_ROW * ENTRY_WORDS],
    }
}

/// The first key of each kind of contact. With self-collision, a row for each vertex comes before them.
#[derive(Clone, Copy)]
pub(crate) struct Keys {
    pub edges: u32,
    pub faces: u32,
    pub stitches: u32,
    pub hand: u32,
    pub pinches: u32,
    pub(super) end: u32,
}

impl Keys {
    pub(super) fn new(mesh: &ClothMesh, has_self_collision: bool, stitches: usize) -> Self {
        let pairs = if has_self_collision { KEYS_IN_ROW * mesh.len() } else { 0 };
        let mut end = 0;
        let [edges, faces, stitches, hand, pinches, end] =
            [pairs, mesh.stencils.edges.len(), mesh.sheet.triangles.len(), stitches, mesh.len(), mesh.len()]
                .map(|count| {
                    end += count as u32;
                    end
                });
        Self { edges, faces, stitches, hand, pinches, end }
    }

    pub(super) fn memory(self, backend: &Backend) -> Result<Columns> {
        Ok(backend.columns(MEMORY, (self.end as usize).div_ceil(KEYS_IN_ROW))?)
    }
}

#[inline(always)]
fn hash<L: Lane>(contact: &impl Read<L>) -> Word<L> {
    let [a, b, c] = contact.get(VERTICES);
    (a * 0x9E37_79B9 + b * 0x85EB_CA6B + c * 0xC2B2_AE35) << 1 | 1
}

/// The spring that a contact had, or zero.
#[inline(always)]
pub(super) fn recall<L: Lane>(contact: &impl Read<L>, memory: &impl RandomAccess<L>) -> Vec3<L> {
    let (row, hash, mut spring) =
        (memory.at(contact.get(KEY) >> KEYS_IN_ROW.ilog2()), hash(contact), Vec3::zero());
    for first in (ENTRIES.offset()..MEMORY.words()).step_by(ENTRY_WORDS) {
        spring = when(
            row.word(first).is(hash),
            spring,
            #[inline(always)]
            || {
                Vec3::new(
                    row.word(first + 1).as_float(),
                    row.word(first + 2).as_float(),
                    row.word(first + 3).as_float(),
                )
            },
        );
    }
    spring
}

/// Whether a contact bears a load, and its entry.
fn entry<L: Lane>(contact: &impl Read<L>) -> (Mask<L>, [Word<L>; ENTRY_WORDS]) {
    let spring @ Vec3 { x, y, z } = contact.get(SPRING);
    let bears = spring.dot(contact.get(NORMAL)).max(contact.get(GRIP)).gt(Float::splat(0.0));
    (bears, [hash(contact), x.as_word(), y.as_word(), z.as_word()])
}

impl Contacts {
    /// Replaces the memory with the springs as the passes have left them.
    pub fn remember(&mut self) {
        clear(&mut self.memory);
        match (&self.rows, &mut self.memory) {
            (Columns::Host(rows), Columns::Host(memory)) => {
                for index in 0..self.len {
                    let (bears, words) = entry::<Scalar>(&rows.at(index));
                    if bool::from(bears) {
                        set_entry(memory, rows.value(KEY, index), words.map(u32::from));
                    }
                }
            }
            #[cfg(feature = "gpu")]
            _ => self.remember_on_gpu(),
        }
    }

    #[cfg(feature = "gpu")]
    fn remember_on_gpu(&self) {
        use teem_compute::gpu::Binding;
        use teem_compute::lane::trace::Tracer;

        let (mut batch, memory) = (self.memory.device().gpu().batch(), &self.memory.device().pages()[0]);
        let bindings = [&self.bindings()[..], &[Binding::write("memory", &memory.buffer)]].concat();
        batch.for_each(self.rows.len(), &bindings, |index| {
            Tracer::only_if(index.lt(self.count()), || {
                let contact = self.page().row("contacts", index);
                let ((bears, words), key) = (entry(&contact), contact.get(KEY));
                let first = (key & (KEYS_IN_ROW as u32 - 1)) * ENTRY_WORDS as u32;
                Tracer::only_if(bears, || {
                    for (word, value) in (0..).zip(words) {
                        let index =
                            (first + word) * Word::param(memory.len as u32) + (key >> KEYS_IN_ROW.ilog2());
                        Tracer::store("memory", index, value);
                    }
                });
            });
        });
        batch.submit();
    }

    /// The memory's rows, for [`entries`](Self::entries).
    pub fn read_memory(&self) -> Pending<HostColumns> {
        self.memory.read_as(MEMORY)
    }

    /// Lists a memory's entries that are in use, each after its key.
    pub fn entries(memory: &HostColumns) -> impl Iterator<Item = u32> {
        let word = |key: usize, word: usize| {
            memory.column(key % KEYS_IN_ROW * ENTRY_WORDS + word)[key / KEYS_IN_ROW]
        };
        let used = (0..memory.len() * KEYS_IN_ROW).filter(move |key| word(*key, 0) != 0);
        used.flat_map(move |key| [key as u32, word(key, 0), word(key, 1), word(key, 2), word(key, 3)])
    }

    /// Replaces the memory with such a list.
    pub fn restore_memory(&mut self, list: &[u32]) -> Result<()> {
        let mut memory = HostColumns::new(MEMORY, self.memory.len())?;
        for [key, words @ ..] in
            list.as_chunks::<{ 1 + ENTRY_WORDS }>().0.iter().filter(|it| it[0] < self.keys.end)
        {
            set_entry(&mut memory, *key, *words);
        }
        self.memory.overwrite(&memory);
        Ok(())
    }
}

fn set_entry(memory: &mut HostColumns, key: u32, words: [u32; ENTRY_WORDS]) {
    let (row, first) = (key as usize / KEYS_IN_ROW, key as usize % KEYS_IN_ROW * ENTRY_WORDS);
    (first..).zip(words).for_each(|(column, word)| memory.column_mut(column)[row] = word);
}
