//! The list of contacts on a GPU, which atomic operations append to and sum over.

use teem_compute::columns::{Column, Columns, Read};
use teem_compute::gpu::{Binding, DeviceColumns, DeviceRow, Gpu, Page};
use teem_compute::lane::trace::Tracer;
use teem_compute::lane::{Vec3, Word};

use super::{COUNT, Contacts, Finder, IMPULSE, LOAD, VERTICES, apply, from_fixed_point, loads};

pub(super) fn clear(columns: &DeviceColumns) {
    let mut batch = columns.gpu().batch();
    batch.clear(&columns.pages()[0].buffer, 0..columns.layout().words() * columns.len());
    batch.submit();
}

impl Contacts {
    pub(super) fn page(&self) -> &Page {
        &self.rows.device().pages()[0]
    }

    /// What a kernel must bind to use the methods below.
    pub fn bindings(&self) -> [Binding<'_>; 2] {
        [
            Binding::write("contacts", &self.page().buffer),
            Binding::atomic("sums", &self.sums.device().pages()[0].buffer),
        ]
    }

    /// The index of a vertex's word in a column of the sums.
    fn sum_index(&self, column: usize, vertex: Word<Tracer>) -> Word<Tracer> {
        Word::param((column * self.sums.len()) as u32) + vertex
    }

    /// Adds to a sum, and returns what it was.
    fn add(&self, column: usize, vertex: Word<Tracer>, amount: Word<Tracer>) -> Word<Tracer> {
        Tracer::evaluate("atomicAdd(&sums[$0], $1)", [self.sum_index(column, vertex), amount])
    }

    pub(super) fn find_on_gpu(&self, gpu: &Gpu, finder: &impl Finder, elements: &Page, inputs: &[&Columns]) {
        const INPUTS: [&str; 4] = ["input0", "input1", "input2", "input3"];
        let inputs = INPUTS.into_iter().zip(inputs.iter().map(|columns| &columns.device().pages()[0]));
        let bindings = inputs
            .clone()
            .map(|(name, page)| Binding::read(name, &page.buffer))
            .chain(self.bindings())
            .chain([Binding::write("elements", &elements.buffer)]);
        let mut batch = gpu.batch();
        batch.for_each(elements.len, &Vec::from_iter(bindings), |index| {
            let rows = Vec::from_iter(inputs.map(|(name, page)| page.row(name, index)));
            finder.find(index, &mut elements.row("elements", index), &rows, |has, contact| {
                Tracer::only_if(has, || {
                    let row = self.add(COUNT.offset(), Word::splat(0), Word::splat(1));
                    Tracer::only_if(row.lt(Word::param(self.rows.len() as u32)), || {
                        contact.store(&mut self.page().row("contacts", row));
                        for (vertex, amount) in contact.vertices.into_iter().zip(loads(contact.shares)) {
                            self.add(LOAD.offset(), vertex, amount);
                        }
                    });
                });
            });
        });
        batch.submit();
    }

    /// The number of contacts.
    pub fn count(&self) -> Word<Tracer> {
        let index = self.sum_index(COUNT.offset(), Word::splat(0));
        Tracer::evaluate("atomicLoad(&sums[$0])", [index; 2]).min(Word::param(self.rows.len() as u32))
    }

    /// Takes one contact through a pass. `motion` is any row of the columns that have the vertices' `velocity`.
    pub fn apply_on_gpu(&self, index: Word<Tracer>, motion: &DeviceRow, velocity: Column<[f32; 3]>) {
        let mut contact = self.page().row("contacts", index);
        let (acts, impulses) = apply(&mut contact, motion, velocity);
        Tracer::only_if(acts, || {
            for (vertex, parts) in contact.get(VERTICES).into_iter().zip(impulses) {
                (IMPULSE.offset()..).zip(parts).for_each(|(column, part)| _ = self.add(column, vertex, part));
            }
        });
    }

    /// A vertex's impulse in m/s. It leaves zero for the next pass.
    pub fn take_impulse(&self, vertex: Word<Tracer>) -> Vec3<Tracer> {
        from_fixed_point([0, 1, 2].map(|axis| {
            let index = self.sum_index(IMPULSE.offset() + axis, vertex);
            Tracer::evaluate("atomicExchange(&sums[$0], $1)", [index, Word::splat(0)])
        }))
    }
}
