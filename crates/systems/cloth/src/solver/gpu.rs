//! The loop over passes on a GPU. A large cloth takes a dispatch for each pass, and one more for its contacts. A small
//! one would keep few workgroups busy, so one workgroup takes it through many passes in a single dispatch.

use teem_compute::columns::{Column, RandomAccess, Read, Write};
use teem_compute::gpu::{Binding, Buffer, DeviceColumns, DeviceRow, Gpu, Page, WORKGROUP};
use teem_compute::lane::trace::Tracer;
use teem_compute::lane::{Float, Vec3, Word, fold_range, repeat};
use teem_core::Result;

use super::matrix::{BUNDLE, COEFFICIENTS, Coefficient, Matrix};
use super::pass::{Pass, Term, Terms};
use super::{AHEAD, Buffers, PASS_VELOCITY};
use crate::contacts::Contacts;
use crate::schedule::Schedule;
use crate::state::IS_TORN;
use crate::system::MOST_IN_ONE_WORKGROUP;

/// The most passes in one dispatch. It is even, and keeps a dispatch short.
const MOST_PASSES_AT_ONCE: u32 = 48;

/// The words of an entry: a row of neighbors, and one of each coefficient.
const ENTRY_WORDS: usize = (1 + COEFFICIENTS) * BUNDLE;

pub(super) struct Coefficients {
    gpu: Gpu,
    /// The entries, and then the three words of each bundle.
    terms: Buffer,
    entries: usize,
    /// The number of stages for the single workgroup: one buffer for a full dispatch, and one for the last.
    controls: [Buffer; 2],
}

impl Coefficients {
    pub fn new(gpu: &Gpu, matrix: &Matrix) -> Result<Self> {
        let mut words = vec![0; matrix.neighbors.len() * ENTRY_WORDS];
        for (entry, neighbors) in words.chunks_exact_mut(ENTRY_WORDS).zip(&matrix.neighbors) {
            entry[..BUNDLE].copy_from_slice(neighbors);
        }
        words.extend(matrix.bundles.as_flattened());
        gpu.check_tables(4 * words.len() as u64)?;
        let terms = gpu.storage("terms", words.len());
        gpu.write(&terms, 0, &words);
        Ok(Self {
            gpu: gpu.clone(),
            terms,
            entries: matrix.neighbors.len(),
            controls: [(); 2].map(|()| gpu.storage("control", 1)),
        })
    }

    pub fn update(&self, matrix: &Matrix, schedule: &Schedule, triangles: &DeviceColumns) {
        let (mut batch, triangles) = (self.gpu.batch(), &triangles.pages()[0]);
        let bindings = [Binding::read("triangles", &triangles.buffer), Binding::write("terms", &self.terms)];
        batch.for_each(self.entries * BUNDLE, &bindings, |term| {
            let values =
                matrix.coefficients(term, schedule, |face| triangles.row("triangles", face).get(IS_TORN));
            let first = (term >> BUNDLE.ilog2()) * ENTRY_WORDS as u32 + (term & (BUNDLE as u32 - 1));
            for (row, value) in (1..).zip(values) {
                Tracer::store("terms", first + row * BUNDLE as u32, value.as_word());
            }
        });
        batch.submit();
    }

    pub fn run(
        &self,
        pass: &Pass,
        [vertices, inputs]: [&DeviceColumns; 2],
        contacts: Option<&Contacts>,
        buffers: &Buffers,
    ) {
        let [vertices, inputs, work, even, odd] = [
            vertices,
            inputs,
            buffers.work.device(),
            buffers.published[0].device(),
            buffers.published[1].device(),
        ]
        .map(|columns| &columns.pages()[0]);
        let (mut batch, len) = (self.gpu.batch(), vertices.len);
        let mut bindings = vec![
            Binding::read("terms", &self.terms),
            Binding::read("inputs", &inputs.buffer),
            Binding::write("work", &work.buffer),
            Binding::write("even", &even.buffer),
        ];
        batch.for_each(
            len,
            &[&bindings[..], &[Binding::read("vertices", &vertices.buffer)]].concat(),
            |slot| {
                let (vertex, input) = (vertices.row("vertices", slot), inputs.row("inputs", slot));
                let ahead =
                    pass.start(&self.terms(slot, vertex), [&vertex, &input], &mut work.row("work", slot));
                even.row("even", slot).set(AHEAD, ahead);
            },
        );

        bindings.push(Binding::write("odd", &odd.buffer));
        bindings.extend(contacts.into_iter().flat_map(Contacts::bindings));
        let sides: [(&'static str, &Page); 2] = [("even", even), ("odd", odd)];
        let advance = |parity: usize, slot: Word<Tracer>| {
            let [source, mut next] = [parity, 1 - parity].map(|side| sides[side].1.row(sides[side].0, slot));
            let (input, mut row) = (inputs.row("inputs", slot), work.row("work", slot));
            let mut kick = Pass::elastic_kick(&self.terms(slot, source), source.get(AHEAD));
            if let Some(contacts) = contacts {
                kick = kick + contacts.take_impulse(slot);
            }
            next.set(AHEAD, pass.advance(kick, &input, &mut row));
        };
        let apply_contacts = |first: Word<Tracer>, stride: usize| {
            if let Some(contacts) = contacts {
                strided(first, stride, contacts.count(), |index| {
                    contacts.apply_on_gpu(index, &work.row("work", index), PASS_VELOCITY)
                });
            }
        };

        let passes = pass.schedule.passes;
        if len > MOST_IN_ONE_WORKGROUP {
            let touch =
                contacts.map(|_| batch.prepare_for_each(len, &bindings, |slot| apply_contacts(slot, len)));
            let moves =
                [0, 1].map(|parity| [batch.prepare_for_each(len, &bindings, |slot| advance(parity, slot))]);
            for number in 0..passes as usize {
                batch.run(touch.as_slice());
                batch.run(&moves[number % 2]);
            }
        } else {
            let parts =
                [(MOST_PASSES_AT_ONCE, passes / MOST_PASSES_AT_ONCE), (passes % MOST_PASSES_AT_ONCE, 1)];
            for (control, (passes, times)) in
                self.controls.iter().zip(parts).filter(|(_, (passes, times))| passes * times > 0)
            {
                self.gpu.write(control, 0, &[2 * passes]);
                let bindings = [&bindings[..], &[Binding::read("control", control)]].concat();
                let prepared = [batch.prepare(include_str!("passes.wgsl"), 1, &bindings, || {
                    let (first, stage) = (Tracer::input("first"), Tracer::input("stage"));
                    Tracer::only_if((stage & 1).is(0), || apply_contacts(first, WORKGROUP));
                    for parity in 0..2 {
                        Tracer::only_if((stage & 3).is(2 * parity as u32 + 1), || {
                            strided(first, WORKGROUP, Word::param(len as u32), |slot| advance(parity, slot));
                        });
                    }
                })];
                (0..times).for_each(|_| batch.run(&prepared));
            }
        }
        batch.submit();
    }

    fn terms(&self, slot: Word<Tracer>, source: DeviceRow) -> DeviceTerms {
        let bundle = Word::param((self.entries * ENTRY_WORDS) as u32) + (slot >> BUNDLE.ilog2()) * 3;
        DeviceTerms { bundle, lane: slot & (BUNDLE as u32 - 1), source }
    }
}

/// Runs `body` for every `stride`th number from `first` up to `end`.
fn strided(first: Word<Tracer>, stride: usize, end: Word<Tracer>, body: impl Fn(Word<Tracer>)) {
    repeat(u32::MAX, first.lt(end), first, |_, index| {
        body(index);
        let next = index + Word::param(stride as u32);
        (next, next.lt(end))
    });
}

struct DeviceTerms {
    /// The index of the bundle's first word.
    bundle: Word<Tracer>,
    lane: Word<Tracer>,
    source: DeviceRow,
}

struct DeviceTerm {
    /// The index of the word that names its neighbor.
    first: Word<Tracer>,
    neighbor: Word<Tracer>,
    source: DeviceRow,
}

impl Terms<Tracer> for DeviceTerms {
    type Term = DeviceTerm;

    fn sum<const SPRINGS: bool>(
        &self,
        start: Vec3<Tracer>,
        value: impl Fn(&DeviceTerm) -> Vec3<Tracer>,
    ) -> Vec3<Tracer> {
        let [first, end] =
            [0, 1].map(|word| Tracer::load("terms", self.bundle + (word + u32::from(!SPRINGS))));
        fold_range(first, end, start, |sum, entry| sum + value(&self.term(entry)))
    }

    fn sum_pairs(&self, value: impl Fn([&DeviceTerm; 2]) -> Vec3<Tracer>) -> Vec3<Tracer> {
        let [first, end] = [0, 1].map(|word| Tracer::load("terms", self.bundle + word));
        fold_range(Word::splat(0), (end - first) >> 1, Vec3::zero(), |sum, pair| {
            sum + value([&self.term(first + pair * 2), &self.term(first + pair * 2 + 1)])
        })
    }
}

impl DeviceTerms {
    fn term(&self, entry: Word<Tracer>) -> DeviceTerm {
        let first = entry * ENTRY_WORDS as u32 + self.lane;
        DeviceTerm { first, neighbor: Tracer::load("terms", first), source: self.source }
    }
}

impl Term<Tracer> for DeviceTerm {
    fn get(&self, coefficient: Coefficient) -> Float<Tracer> {
        Tracer::load("terms", self.first + ((1 + coefficient as usize) * BUNDLE) as u32).as_float()
    }

    fn neighbor(&self, column: Column<[f32; 3]>) -> Vec3<Tracer> {
        self.source.at(self.neighbor).get(column)
    }
}
