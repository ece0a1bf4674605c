//! The loops over contacts on the CPU.

use teem_compute::columns::{Column, Columns, HostColumns, InputRow, Read, Span, Write};
use teem_compute::lane::{HostLane, MAX_WIDTH, Mask, Scalar, Word};
use teem_compute::{Cpu, Simd, Task};
use teem_core::Result;

use super::{CONTACT, Contact, Contacts, FOUND, Finder, IMPULSE, LOAD, SHARES, VERTICES, apply, loads};

type FoundRow = [u32; FOUND.words()];

impl Contacts {
    pub(super) fn find_on_cpu<F: Finder>(
        &mut self,
        cpu: &Cpu,
        finder: &F,
        elements: &mut HostColumns,
        inputs: &[&Columns],
    ) -> Result<()> {
        let inputs = Vec::from_iter(inputs.iter().map(|columns| InputRow::new(columns.host())));
        let tasks =
            elements.spans(F::GRAIN).map(|elements| Find { finder, elements, inputs: inputs.clone() });
        let found = cpu.run_all(tasks.collect()).concat();
        if self.len + found.len() > self.rows.len() {
            let mut larger = HostColumns::new(CONTACT, 2 * (self.len + found.len()))?;
            for column in 0..FOUND.words() {
                larger.column_mut(column)[..self.len]
                    .copy_from_slice(&self.rows.host().column(column)[..self.len]);
            }
            self.rows = Columns::Host(larger);
        }
        let (rows, sums) = (self.rows.host_mut(), self.sums.host_mut());
        for column in 0..FOUND.words() {
            rows.column_mut(column)[self.len..]
                .iter_mut()
                .zip(&found)
                .for_each(|(word, row)| *word = row[column]);
        }
        for index in self.len..self.len + found.len() {
            let amounts = loads::<Scalar>(rows.at(index).get(SHARES));
            for (vertex, amount) in rows.value(VERTICES, index).into_iter().zip(amounts) {
                let sum = &mut sums.column_mut(LOAD.offset())[vertex as usize];
                *sum = sum.wrapping_add(amount.into());
            }
        }
        self.len += found.len();
        Ok(())
    }

    /// Takes all contacts through a pass. If there are any, it returns the vertices' sums.
    pub fn apply_on_cpu(
        &mut self,
        simd: Simd,
        motion: &HostColumns,
        velocity: Column<[f32; 3]>,
    ) -> Option<&HostColumns> {
        let (rows, sums, len) = (self.rows.host_mut(), self.sums.host_mut(), self.len);
        (len > 0).then(|| {
            simd.run(Apply { rows, len, motion, velocity, sums });
            &*sums
        })
    }
}

/// Finds the contacts of a run of elements.
struct Find<'a, F> {
    finder: &'a F,
    elements: Span<'a>,
    inputs: Vec<InputRow<'a>>,
}

impl<F: Finder> Task for Find<'_, F> {
    type Output = Vec<FoundRow>;

    #[inline(always)]
    fn run<L: HostLane>(mut self) -> Vec<FoundRow> {
        let mut rows = Vec::new();
        for offset in (0..self.elements.len()).step_by(L::WIDTH) {
            let first = self.elements.first() + offset;
            self.inputs.iter_mut().for_each(|input| input.slot = first);
            let index = L::count_from(first as u32);
            let exists = index.lt((self.elements.first() + self.elements.len()) as u32);
            self.finder.find(
                index,
                &mut self.elements.at(offset),
                &self.inputs,
                #[inline(always)]
                |has: Mask<L>, contact: Contact<L>| {
                    let lanes = L::bitmask(has & exists);
                    if lanes != 0 {
                        let mut words = Transposed([[0; MAX_WIDTH]; _]);
                        contact.store(&mut words);
                        rows.extend(
                            set_bits(lanes).map(|lane| std::array::from_fn(|column| words.0[column][lane])),
                        );
                    }
                },
            );
        }
        rows
    }
}

/// A vector of contacts, column by column.
struct Transposed([[u32; MAX_WIDTH]; FOUND.words()]);

impl<L: HostLane> Read<L> for Transposed {
    #[inline(always)]
    fn word(&self, column: usize) -> Word<L> {
        L::load(&self.0[column])
    }
}

impl<L: HostLane> Write<L> for Transposed {
    #[inline(always)]
    fn set_word(&mut self, column: usize, value: Word<L>) {
        L::store(value, &mut self.0[column]);
    }
}

#[inline(always)]
fn set_bits(bits: u32) -> impl Iterator<Item = usize> {
    let without_lowest = |bits: &u32| Some(bits & (bits - 1)).filter(|rest| *rest != 0);
    std::iter::successors((bits != 0).then_some(bits), without_lowest)
        .map(|bits| bits.trailing_zeros() as usize)
}

/// One pass over the first `len` contacts.
struct Apply<'a> {
    rows: &'a mut HostColumns,
    len: usize,
    motion: &'a HostColumns,
    velocity: Column<[f32; 3]>,
    sums: &'a mut HostColumns,
}

impl Task for Apply<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: HostLane>(self) {
        let mut sums = self.sums.first_columns_mut::<{ IMPULSE.offset() + 3 }>();
        sums.iter_mut().for_each(|column| column.fill(0));
        let Some(mut span) = self.rows.spans(usize::MAX / 2).next() else { return };
        let (mut span, motion) = (span.narrowed(CONTACT.words(), []), InputRow::new(self.motion));
        for first in (0..self.len).step_by(L::WIDTH) {
            let mut contact = span.at(first);
            let (acts, impulses) = apply::<L>(&mut contact, &motion, self.velocity);
            let lanes = L::bitmask(acts & L::count_from(first as u32).lt(self.len as u32));
            if lanes == 0 {
                continue;
            }
            for (vertices, [x, y, z]) in Read::<L>::get(&contact, VERTICES).into_iter().zip(impulses) {
                let (vertices, parts) =
                    (L::to_array(vertices), [L::to_array(x), L::to_array(y), L::to_array(z)]);
                for lane in set_bits(lanes) {
                    for (column, part) in sums.iter_mut().zip(&parts) {
                        let sum = &mut column[vertices[lane % MAX_WIDTH] as usize];
                        *sum = sum.wrapping_add(part[lane % MAX_WIDTH]);
                    }
                }
            }
        }
    }
}
