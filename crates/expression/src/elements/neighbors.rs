//! Sums over neighbors. A pass before the step leaves them in columns, which the script then reads.
//!
//! What the terms need of each element is copied into a neighbor index. The CPU's loop over that is in `pairs_cpu`.

use std::ops::Range;
use std::sync::Arc;

use teem_compute::columns::{BLOCK, Columns, HostColumns, Layout, Read, Span};
use teem_compute::grid::{Exclusion, Grid, Space};
use teem_compute::lane::{Float, Lane, Lanes, Mask, Vec3, Word, fold_range, when};
use teem_compute::{Backend, Simd};
use teem_core::Result;

use super::pairs_cpu::PairSums;
use super::{BoundScript, ElementScope, FATE, SECOND};
use crate::graph::{OF_NEIGHBOR, Source, VARIES};
use crate::{BATCH, Bindings, Bound, Graph, Node, Program, Value, Variable};

/// About the most candidates that one element looks at. In a denser clump it meets an even sample, and weighs it up.
pub(super) const MAX_CANDIDATES: u32 = 1024;

/// The slot of the first part of the offset to a neighbor.
pub(super) const OFFSET: usize = FATE + 1;

teem_compute::columns! {
    /// An element in the index. The words that the terms read of it follow.
    pub(super) MEMBER {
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
        scope: &ElementScope<'_, 'g>,
        is_present: Node<'g>,
        terms: &[Node<'g>],
        first: usize,
    ) -> Self {
        let columns = first..first + terms.len();
        let terms = Program::new(scope.graph, columns.clone().zip(terms.iter().copied()));
        let own = scope
            .stored_variables()
            .into_iter()
            .skip(1)
            .map(|(variable, _)| variable)
            .chain(scope.properties.clone());
        let parts = (SECOND..).zip(own.flat_map(|variable| variable.value.parts));
        let (shared, parts): (_, Vec<_>) = parts.filter(|(slot, _)| terms.reads(*slot)).unzip();
        let members = scope
            .vector_in(scope.motion[0].clone())
            .into_iter()
            .chain([!is_present])
            .chain(scope.id)
            .chain(parts);
        Self {
            members: Program::new(scope.graph, members.enumerate()).into(),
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
        30 * (self.terms.cost() + 60)
    }
}

pub(super) struct BoundSums {
    members: Bound,
    pub terms: Bound,
    shared: Vec<usize>,
    pub columns: Range<usize>,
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
                let members = members.host();
                cpu.run_all(
                    spans.map(|state| PairSums { sums, space, index: &index, members, state }).collect(),
                );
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
    pub fn member_column(&self, slot: usize) -> usize {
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
        index: &teem_compute::grid::NeighborIndex,
        space: Space,
        own: &teem_compute::gpu::DeviceRow,
        state: &mut teem_compute::gpu::DeviceRow,
    ) {
        use teem_compute::columns::{MAX_WORDS, Write};
        use teem_compute::grid::IndexEntry;

        // The shader's compiler drops the totals that are never stored.
        let nothing = [Float::splat(0.0); MAX_WORDS];
        let add =
            |mut totals: [Float<_>; MAX_WORDS], other: &IndexEntry<_>, offset: Vec3<_>, weight: Float<_>| {
                let terms = self.terms.trace(&|slot| match slot {
                    OFFSET.. => [offset.x, offset.y, offset.z][slot - OFFSET].as_word(),
                    SECOND.. => other.word(self.member_column(slot)),
                    column => state.word(column),
                });
                for (total, (_, term)) in totals.iter_mut().zip(terms) {
                    *total = *total + term.as_float() * weight;
                }
                totals
            };
        let around = |totals, center| {
            index.fold_sample(corners(space, center), MAX_CANDIDATES, totals, |totals, other, weight| {
                let offset = other.get(POSITION) - center;
                when(is_neighbor(space, offset, other, own.get(ID)), totals, || {
                    add(totals, other, offset, weight.to_float())
                })
            })
        };
        let totals = when(own.get(IS_ABSENT).is(0), nothing, || {
            fold_images(space, own.get(POSITION), nothing, around)
        });
        self.columns.clone().zip(totals).for_each(|(column, total)| state.set_word(column, total.as_word()));
    }
}

/// Folds over the places to search around for an element's neighbors: its own and, in a box that wraps, its images
/// across the sides that it is near.
pub(super) fn fold_images<L: Lane, S: Lanes<L>>(
    space: Space,
    position: Vec3<L>,
    start: S,
    mut add: impl FnMut(S, Vec3<L>) -> S,
) -> S {
    let Some(wrap) = space.wrap else { return add(start, position) };
    let (inside, size) = (position - Vec3::param(wrap.center), Vec3::param(wrap.size));
    // Each bit of an image's number takes the element across the nearer side along one axis.
    fold_range(Word::splat(0), Word::splat(if space.is_flat { 4 } else { 8 }), start, |sum, image| {
        let mut is_near = Mask::splat(true);
        let [x, y, z] = [(1, inside.x, size.x), (2, inside.y, size.y), (4, inside.z, size.z)].map(
            |(bit, inside, size)| {
                let stays = (image & bit).is(0);
                is_near = is_near & (stays | (inside.abs() + Float::param(space.radius)).gt(size * 0.5));
                (!stays).keep(size * inside.sign())
            },
        );
        when(is_near, sum, || add(sum, position - Vec3::new(x, y, z)))
    })
}

/// The corners of the box that is searched around a place.
pub(super) fn corners<L: Lane>(space: Space, center: Vec3<L>) -> [Vec3<L>; 2] {
    let reach = Vec3::param([space.radius; 3]);
    [center - reach, center + reach]
}

/// Whether a member at an offset from the element of this `id` is its neighbor.
#[inline(always)]
pub(super) fn is_neighbor<L: Lane>(
    space: Space,
    offset: Vec3<L>,
    other: &impl Read<L>,
    id: (Word<L>, Word<L>),
) -> Mask<L> {
    let is_own = other.get(ID).0.is(id.0) & other.get(ID).1.is(id.1);
    let is_near = offset.length_squared().lt(Float::param(space.radius * space.radius)) & !is_own;
    match space.wrap {
        // Of the images of a neighbor in a small box, only the nearest counts.
        Some(wrap) => is_near & (offset.abs() - Vec3::param(wrap.size / 2.0)).max_element().le(0.0),
        None => is_near,
    }
}
