//! Sums over neighbors. A pass before the step leaves them in columns, which the script then reads.
//!
//! What the terms need of each element is copied into a neighbor index. The CPU lists the pairs that are truly near,
//! and takes the terms over a batch of pairs at a time. Each element adds its own in the index's order, so the sums are
//! the same on any lane.

use std::ops::Range;
use std::sync::Arc;

use teem_compute::columns::{BLOCK, Columns, HostColumns, Layout, Read, Span};
use teem_compute::grid::{Exclusion, Grid, IndexEntry, NeighborIndex, Space};
use teem_compute::lane::{Float, Lane, Lanes, Mask, Scalar, Vec3, Word, fold_range, when};
use teem_compute::{Backend, Simd};
use teem_core::Result;

use super::{BoundScript, FATE, SECOND, Subject};
use crate::graph::{OF_NEIGHBOR, Source, VARIES};
use crate::{BATCH, Bindings, Bound, Graph, Node, Program, Value, Variable};

/// About the most candidates that one element looks at. In a denser clump it meets an even sample, and weighs it up.
const MAX_CANDIDATES: u32 = 1024;

/// The slot of the first part of the offset to a neighbor.
const OFFSET: usize = FATE + 1;

teem_compute::columns! {
    /// An element in the index. The words that the terms read of it follow.
    MEMBER {
        /// The position from the system's origin, in meters.
        POSITION: [f32; 3],
        /// It is 1 in a slot that holds nothing, and 0 in the others.
        IS_ABSENT: u32,
        /// The id, by which an element knows itself.
        ID: u64,
    }
}

/// The variables of a neighbor, given an element's own with its position first. Each further part gets the next slot.
pub(super) fn variables<'g>(graph: &'g Graph, own: &[Variable<'g>]) -> Vec<Variable<'g>> {
    let input = |slot: usize| graph.add(Source::Input(slot), VARIES | OF_NEIGHBOR);
    let offset = [0, 1, 2].map(|axis| input(OFFSET + axis));
    let position = own[0].value.parts.iter().zip(offset).map(|(own, offset)| *own + offset);
    let distance = (offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]).sqrt();
    let mut slots = SECOND..;
    let copied = own[1..].iter().map(|Variable { name, value, .. }| {
        let parts = slots.by_ref().take(value.parts.len()).map(input).collect();
        Variable::readable(&format!("other.{name}"), Value { kind: value.kind, parts })
    });
    let derived = [
        ("other.position", Value::floats(position)),
        ("other.offset", Value::floats(offset)),
        ("other.distance", Value::floats([distance])),
    ];
    derived.into_iter().map(|(name, value)| Variable::readable(name, value)).chain(copied).collect()
}

/// A script's sums.
pub(super) struct Sums {
    /// It fills the members from the state.
    members: Arc<Program>,
    terms: Arc<Program>,
    /// The slot by which the terms know each of a member's further columns.
    shared: Vec<usize>,
    /// The state's columns that receive the sums.
    pub columns: Range<usize>,
}

impl Sums {
    pub fn new<'g>(
        subject: &Subject<'_, 'g>,
        is_present: Node<'g>,
        terms: &[Node<'g>],
        first: usize,
    ) -> Self {
        let columns = first..first + terms.len();
        let terms = Program::new(subject.graph, columns.clone().zip(terms.iter().copied()));
        let own = subject
            .stored_variables()
            .into_iter()
            .skip(1)
            .map(|(variable, _)| variable)
            .chain(subject.traits.clone());
        let parts = (SECOND..).zip(own.flat_map(|variable| variable.value.parts));
        let (shared, parts): (_, Vec<_>) = parts.filter(|(slot, _)| terms.reads(*slot)).unzip();
        let members = subject
            .vector_in(subject.motion[0].clone())
            .into_iter()
            .chain([!is_present])
            .chain(subject.id)
            .chain(parts);
        Self {
            members: Program::new(subject.graph, members.enumerate()).into(),
            terms: terms.into(),
            shared,
            columns,
        }
    }

    pub fn bind(&self, bindings: Bindings) -> BoundSums {
        let [members, terms] = [&self.members, &self.terms].map(|program| Bound::new(program, bindings));
        BoundSums { members, terms, shared: self.shared.clone(), columns: self.columns.clone() }
    }

    pub fn cost(&self) -> usize {
        30 * (self.terms.cost() + 200)
    }
}

pub(super) struct BoundSums {
    members: Bound,
    terms: Bound,
    shared: Vec<usize>,
    columns: Range<usize>,
}

/// The buffers in which a system's neighbor index is built, step after step.
#[derive(Default)]
pub struct NeighborSearch(Option<(Columns, Grid)>);

impl BoundScript {
    /// Works out its sums, if it has any, for elements of which none lies from the slot `used` on.
    pub fn sum_neighbors(
        &self,
        backend: &Backend,
        search: &mut NeighborSearch,
        space: Space,
        state: &mut Columns,
        used: usize,
    ) -> Result<()> {
        let Some(sums) = self.sums.as_ref().filter(|_| state.len() > 0) else { return Ok(()) };
        let len =
            if backend.cpu().is_some() { used.next_power_of_two().min(state.len()) } else { state.len() };
        let layout = Layout::of_words(MEMBER.words() + sums.shared.len());
        let (members, grid) = match search.0.take() {
            Some(kept) if (kept.0.len(), kept.0.layout()) == (len, layout) => search.0.insert(kept),
            _ => search.0.insert((backend.columns(layout, len)?, Grid::new(backend, layout, len)?)),
        };
        let mut build = |members: &Columns| {
            grid.build_index(
                space.radius,
                space.is_flat,
                Exclusion { column: IS_ABSENT, from: 1, meet: false },
                members,
            )
        };
        match backend {
            Backend::Cpu(cpu) => {
                cpu.map(members.host_mut().spans(BLOCK).collect(), |span| {
                    sums.fill_members(cpu.simd(), state.host(), span)
                });
                let (index, spans) =
                    (build(members), state.host_mut().spans(2 * BATCH).take(len.div_ceil(2 * BATCH)));
                cpu.map(spans.collect(), |state| {
                    let mut pairs = Pairs {
                        sums,
                        simd: cpu.simd(),
                        index: &index,
                        state,
                        list: Vec::with_capacity(BATCH),
                    };
                    pairs.sum(space, members.host());
                });
            }
            #[cfg(feature = "gpu")]
            Backend::Gpu(gpu) => {
                use teem_compute::columns::Write;

                if let [first, _, ..] = members.device().pages() {
                    return Err(teem_compute::ComputeError::TooManyForGpu(first.len).into());
                }
                gpu.for_each_row(len, &[state.device()], &[members.device()], |_, state, member| {
                    let words = sums.members.trace(&|column| state[0].word(column));
                    words.into_iter().for_each(|(column, word)| member[0].set_word(column, word));
                });
                let index = build(members);
                gpu.for_each_row(len, &[members.device()], &[state.device()], |_, own, state| {
                    sums.trace(&index, space, &own[0], &mut state[0]);
                });
            }
        }
        Ok(())
    }
}

impl BoundSums {
    /// The column of a member that the terms know by this slot.
    fn member_column(&self, slot: usize) -> usize {
        MEMBER.words()
            + self.shared.iter().position(|shared| *shared == slot).expect("each that they read is shared")
    }

    fn fill_members(&self, simd: Simd, state: &HostColumns, mut members: Span) {
        let mut frame = self.members.frame();
        for offset in (0..members.len()).step_by(BATCH) {
            let (first, len) = (members.first() + offset, BATCH.min(members.len() - offset));
            frame.load(|column, row| row[..len].copy_from_slice(&state.column(column)[first..first + len]));
            frame.run(simd, len);
            frame.outputs().for_each(|(column, row)| {
                members.column(column)[offset..offset + len].copy_from_slice(&row[..len])
            });
        }
    }

    #[cfg(feature = "gpu")]
    fn trace(
        &self,
        index: &NeighborIndex,
        space: Space,
        own: &teem_compute::gpu::DeviceRow,
        state: &mut teem_compute::gpu::DeviceRow,
    ) {
        use teem_compute::columns::{MAX_WORDS, Write};

        // The shader's compiler drops the totals that are never stored.
        let nothing = [Float::splat(0.0); MAX_WORDS / 2 + 8];
        let totals = fold_neighbors(index, space, own, nothing, |mut totals, other, offset, weight| {
            let terms = self.terms.trace(&|slot| match slot {
                OFFSET.. => [offset.x, offset.y, offset.z][slot - OFFSET].as_word(),
                SECOND.. => other.word(self.member_column(slot)),
                column => state.word(column),
            });
            for (total, (_, term)) in totals.iter_mut().zip(terms) {
                *total = *total + term.as_float() * weight;
            }
            totals
        });
        self.columns.clone().zip(totals).for_each(|(column, total)| state.set_word(column, total.as_word()));
    }
}

/// Folds over the neighbors of a member. `add` gets each one, the offset to it in meters, and how many it stands for.
fn fold_neighbors<L: Lane, S: Lanes<L>>(
    index: &NeighborIndex,
    space: Space,
    own: &impl Read<L>,
    start: S,
    mut add: impl FnMut(S, &IndexEntry<L>, Vec3<L>, Float<L>) -> S,
) -> S {
    let (position, (low, high), radius) = (own.get(POSITION), own.get(ID), Float::param(space.radius));
    let half_size = space.wrap.map(|wrap| Vec3::param(wrap.size / 2.0));
    let mut around = |center: Vec3<L>, sum: S| {
        let reach = Vec3::new(radius, radius, radius);
        index.fold_sample([center - reach, center + reach], MAX_CANDIDATES, sum, |sum, other, weight| {
            let offset = other.get(POSITION) - center;
            when(offset.length_squared().lt(radius * radius), sum, || {
                let is_own = other.get(ID).0.is(low) & other.get(ID).1.is(high);
                // Of the images of a neighbor in a small box, only the nearest counts.
                let is_nearest =
                    half_size.map_or(Mask::splat(true), |half| (offset.abs() - half).max_element().le(0.0));
                when(!is_own & is_nearest, sum, || add(sum, other, offset, weight.to_float()))
            })
        })
    };
    when(own.get(IS_ABSENT).is(0), start, || {
        let Some(wrap) = space.wrap else { return around(position, start) };
        // Each bit of an image's number takes the element across the nearer side along one axis.
        let (inside, size) = (position - Vec3::param(wrap.center), Vec3::param(wrap.size));
        fold_range(Word::splat(0), Word::splat(if space.is_flat { 4 } else { 8 }), start, |sum, image| {
            let mut is_near = Mask::splat(true);
            let [x, y, z] = [(1, inside.x, size.x), (2, inside.y, size.y), (4, inside.z, size.z)].map(
                |(bit, inside, size)| {
                    let stays = (image & bit).is(0);
                    is_near = is_near & (stays | (inside.abs() + radius).gt(size * 0.5));
                    (!stays).keep(size * inside.sign())
                },
            );
            when(is_near, sum, || around(position - Vec3::new(x, y, z), sum))
        })
    })
}

/// An element and one of its neighbors.
struct Pair {
    /// The element's offset in its span.
    own: u32,
    /// The neighbor's slot in the index.
    other: u32,
    /// The offset to the neighbor, in meters.
    offset: [f32; 3],
    weight: f32,
}

/// The pairs of one span of elements, a batch at a time.
struct Pairs<'a> {
    sums: &'a BoundSums,
    simd: Simd,
    index: &'a NeighborIndex,
    state: Span<'a>,
    list: Vec<Pair>,
}

impl Pairs<'_> {
    fn sum(&mut self, space: Space, members: &HostColumns) {
        let (index, first) = (self.index, self.state.first());
        let len = self.state.len().min(members.len() - first);
        self.sums.columns.clone().for_each(|column| self.state.column(column)[..len].fill(0));
        for own in 0..len {
            fold_neighbors::<Scalar, _>(
                index,
                space,
                &members.at(first + own),
                Word::splat(0),
                |nothing, other, offset, weight| {
                    self.list.push(Pair {
                        own: own as u32,
                        other: other.slot().into(),
                        offset: offset.into(),
                        weight: weight.into(),
                    });
                    if self.list.len() == BATCH {
                        self.add_terms();
                    }
                    nothing
                },
            );
        }
        self.add_terms();
    }

    #[inline(never)]
    fn add_terms(&mut self) {
        let mut frame = self.sums.terms.frame();
        frame.load(|slot, row| {
            let pairs = row.iter_mut().zip(&self.list);
            match slot {
                OFFSET.. => pairs.for_each(|(word, pair)| *word = pair.offset[slot - OFFSET].to_bits()),
                SECOND.. => {
                    let column = self.index.column(self.sums.member_column(slot));
                    pairs.for_each(|(word, pair)| *word = column[pair.other as usize]);
                }
                column => {
                    let column = self.state.column(column);
                    pairs.for_each(|(word, pair)| *word = column[pair.own as usize]);
                }
            }
        });
        frame.run(self.simd, self.list.len());
        for (column, row) in frame.outputs() {
            let (totals, mut terms) = (self.state.column(column), row.iter());
            for pairs in self.list.chunk_by(|a, b| a.own == b.own) {
                let total = &mut totals[pairs[0].own as usize];
                let weighted =
                    pairs.iter().zip(&mut terms).map(|(pair, term)| f32::from_bits(*term) * pair.weight);
                let sum = weighted.fold(f32::from_bits(*total), |sum, term| sum + term);
                // Platforms differ in the bits of a NaN, and these go into the state.
                *total = if sum.is_nan() { f32::NAN } else { sum }.to_bits();
            }
        }
        self.list.clear();
    }
}
