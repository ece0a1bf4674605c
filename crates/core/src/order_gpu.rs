//! What systems share in carrying out orders on a GPU, where the host cannot look at the elements without waiting.
//!
//! An order goes to the device as a table, in which each slot looks itself up.

use std::collections::BTreeMap;

use teem_compute::columns::{HostColumns, Read, Write};
use teem_compute::gpu::{DeviceColumns, DeviceRow};
use teem_compute::lane::trace::Tracer;
use teem_compute::lane::{Mask, Table, Vec3, Word, repeat};

use crate::order::Placement;
use crate::{Origin, view};

/// The most words in one table. A longer order takes several passes.
const MAX_TABLE_WORDS: usize = 2 << 20;

/// Rows of `N` words, sorted by a key such as an id.
pub struct KeyedRows<const N: usize> {
    /// Each row has the low and the high word of its key before its own.
    table: Table,
    len: u32,
}

impl<const N: usize> KeyedRows<N> {
    /// The rows, in as many parts as they need. Of two with one key, the later counts.
    pub fn parts(rows: impl IntoIterator<Item = (u64, [u32; N])>) -> Vec<Self> {
        let mut sorted = BTreeMap::new();
        sorted.extend(rows);
        let words =
            sorted.into_iter().flat_map(|(key, row)| [key as u32, (key >> 32) as u32].into_iter().chain(row));
        let part = |words: &[u32]| Self {
            table: Table::transient(bytemuck::cast_slice(words)),
            len: (words.len() / (N + 2)) as u32,
        };
        Vec::from_iter(words).chunks(MAX_TABLE_WORDS / (N + 2) * (N + 2)).map(part).collect()
    }

    /// Runs `found` with the row of this key, if there is one. The key's low word comes first.
    pub fn find(&self, (low, high): (Word<Tracer>, Word<Tracer>), found: impl FnOnce([Word<Tracer>; N])) {
        let word =
            |row: Word<Tracer>, index: usize| Word::gather(&self.table, row * (N as u32 + 2) + index as u32);
        // The search narrows down to the only row that can have the key.
        let all = (Word::splat(0), Word::param(self.len - 1));
        let ((row, _), _) = repeat(32, all.0.lt(all.1), all, |_, (first, last)| {
            let middle = (first + last) >> 1;
            let is_before = word(middle, 1).lt(high) | (word(middle, 1).is(high) & word(middle, 0).lt(low));
            let (first, last) = is_before.select((middle + 1, last), (first, middle));
            ((first, last), first.lt(last))
        });
        Tracer::only_if(word(row, 0).is(low) & word(row, 1).is(high), || {
            found(std::array::from_fn(|index| word(row, index + 2)));
        });
    }
}

/// Elements that the host has made, on their way into free slots.
pub struct NewRows {
    table: Table,
    words_each: usize,
    /// The number of elements.
    pub len: u32,
}

impl NewRows {
    /// The elements in order, in as many parts as they need.
    pub fn parts(elements: &HostColumns) -> Vec<Self> {
        let words_each = elements.layout().words();
        let row = |slot| (0..words_each).map(move |column| elements.column(column)[slot]);
        let part = |words: &[u32]| Self {
            table: Table::transient(bytemuck::cast_slice(words)),
            words_each,
            len: (words.len() / words_each) as u32,
        };
        let words = Vec::from_iter((0..elements.len()).flat_map(row));
        words.chunks(MAX_TABLE_WORDS / words_each * words_each).map(part).collect()
    }

    /// Writes the element of this index into a slot.
    pub fn copy(&self, index: Word<Tracer>, slot: &mut DeviceRow) {
        for column in 0..self.words_each {
            slot.set_word(column, Word::gather(&self.table, index * self.words_each as u32 + column as u32));
        }
    }
}

/// A position or a velocity that an element is given for the time that is shown.
#[derive(Clone, Copy)]
pub struct Assignment {
    /// Whether it is the position, in meters from the system's origin. Otherwise it is the velocity, in m/s.
    pub is_position: bool,
    /// The new value.
    pub value: Vec3<Tracer>,
    shown: Vec3<Tracer>,
    is_shown: Mask<Tracer>,
}

impl Assignment {
    /// What becomes of the value at the start or the end of the step: it moves as far as the one that is shown.
    pub fn applied_to(self, own: Vec3<Tracer>) -> Vec3<Tracer> {
        self.is_shown.select(self.value + (own - self.shown), self.value)
    }

    /// Runs `apply` unless the element has the value already. `shown` is its row of the system's view.
    pub fn unless_shown(
        is_position: bool,
        value: [Word<Tracer>; 3],
        shown: &DeviceRow,
        apply: impl FnOnce(Self),
    ) {
        let [x, y, z] = value;
        let assignment = Self {
            is_position,
            value: Vec3::new(x.as_float(), y.as_float(), z.as_float()),
            shown: shown.get(if is_position { view::POSITION } else { view::VELOCITY }),
            is_shown: shown.get(view::RADIUS).ge(0.0),
        };
        let differs = (assignment.value - assignment.shown).abs().max_element().gt(0.0);
        Tracer::only_if(differs | !assignment.is_shown, || apply(assignment));
    }
}

/// Carries out a placement. `view` holds the first `len` slots as they were `placement.rewind` of a step ago. `apply`
/// is given an element's row of each of `states`, which are the state and perhaps that before the last step.
pub fn place(
    placement: Placement,
    origin: Origin,
    (view, len): (&DeviceColumns, usize),
    states: &[&DeviceColumns],
    apply: impl Fn(Assignment, &mut DeviceRow),
) {
    let positions = placement.positions.unwrap_or_default().iter().map(|point| origin.local(*point).into());
    for (is_position, values) in
        [(true, Vec::from_iter(positions)), (false, placement.velocities.unwrap_or_default().to_vec())]
    {
        let rows = placement.ids.iter().zip(values).map(|(id, value)| (*id, value.map(f32::to_bits)));
        for part in KeyedRows::parts(rows) {
            view.gpu().for_each_row(len, &[view], states, |_, shown, states| {
                part.find(shown[0].get(view::ID), |value| {
                    Assignment::unless_shown(is_position, value, &shown[0], |assignment| {
                        states.iter_mut().for_each(|state| apply(assignment, state));
                    });
                });
            });
        }
    }
}
