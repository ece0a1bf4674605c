//! Cloth against itself.
//!
//! Each vertex is a ball that is wider than the gaps between its neighbors, so no other fits through. Every few
//! substeps the shared grid lists the nearest few to each, and every substep pushes those that overlap apart.

use teem_compute::columns::{Anywhere, Columns, HostColumns, Read, Write};
use teem_compute::grid::{Grid, NeighborKernel, Neighborhood, Outlook, Pass, Space, TALLIES};
use teem_compute::lane::{Float, Lane, Vec3, Word, when};
use teem_compute::{Backend, MapKernel};
use teem_core::Result;

use crate::barriers::contact;
use crate::state::{POSITION, PREDICTED, REST, VELOCITY, WEIGHT};

/// The distance at which two vertices touch, in edges.
const DIAMETER: f32 = 1.1;
/// In diameters: vertices that are nearer at rest never collide, and those that are nearer now are listed.
const KIN: f32 = 1.5;
const SIGHT: f32 = 2.0;

/// A vertex between two layers touches four of each.
const LISTED: usize = 8;
/// The share of its overlap that one contact undoes, so that four together do not overshoot.
const RELAXATION: f32 = 0.5;

/// An entry of a list holds a slot in these bits, and how far that is above them. So the least is the nearest.
const SLOT_BITS: u32 = 21;
const NOBODY: u32 = u32::MAX;

teem_compute::columns! {
    /// A vertex in the grid.
    SCOUT {
        /// m
        PLACE: [f32; 3],
        /// m, at rest.
        HOME: [f32; 3],
        /// The vertex's.
        SLOT: u32,
        /// The nearest first.
        FOUND: [u32; LISTED],
    }
}

teem_compute::columns! {
    /// The same list, in the vertex's own slot.
    LIST {
        /// The nearest first.
        NEAR: [u32; LISTED],
    }
}

teem_compute::columns! {
    /// What its contacts do to a vertex in one substep.
    pub(crate) SHIFTS {
        /// m
        SHIFT: [f32; 3],
    }
}

pub(crate) struct Folds {
    /// m
    diameter: f32,
    grid: Grid,
    /// They stay in the grid's order, which makes the next sort quick.
    scouts: Columns,
    lists: Columns,
    pub shifts: Columns,
}

impl Folds {
    pub fn new(backend: &Backend, bodies: &HostColumns, spacing: f32) -> Result<Self> {
        let len = bodies.len();
        let mut scouts = HostColumns::new(SCOUT, len)?;
        for slot in 0..len {
            scouts.set_value(HOME, slot, bodies.value(REST, slot));
            scouts.set_value(SLOT, slot, slot as u32);
        }
        Ok(Self {
            diameter: DIAMETER * spacing,
            grid: Grid::new(backend, SCOUT, len)?,
            scouts: backend.upload(scouts)?,
            lists: backend.columns(LIST, len)?,
            shifts: backend.columns(SHIFTS, len)?,
        })
    }

    /// Lists the vertices that are near each.
    pub fn look(&mut self, backend: &Backend, vertices: &Columns) {
        backend.map(&Follow, vertices.len(), &[vertices], &mut self.scouts);
        let space = Space { is_flat: false, radius: SIGHT * self.diameter, wrap: None };
        self.grid.run(
            Pass { space, apart: None, commits: true },
            &mut self.scouts,
            &Search { diameter: self.diameter },
        );
        match &self.scouts {
            Columns::Host(scouts) => {
                for index in 0..LISTED {
                    let (list, found) =
                        (self.lists.host_mut().column_mut(index), scouts.column(FOUND.offset() + index));
                    scouts
                        .column(SLOT.offset())
                        .iter()
                        .zip(found)
                        .for_each(|(slot, entry)| list[*slot as usize] = *entry);
                }
            }
            #[cfg(feature = "gpu")]
            Columns::Device(scouts) => {
                use teem_compute::gpu::Binding;
                let (mut batch, scouts, lists) =
                    (scouts.gpu().batch(), &scouts.pages()[0], &self.lists.device().pages()[0]);
                let bindings =
                    [Binding::read("scouts", &scouts.buffer), Binding::write("lists", &lists.buffer)];
                batch.for_each(scouts.len, &bindings, |index| {
                    let scout = scouts.row("scouts", index);
                    lists.row("lists", scout.get(SLOT)).set(NEAR, scout.get(FOUND));
                });
                batch.submit();
            }
        }
    }

    /// Works out the [`shifts`](Self::shifts).
    pub fn part(&mut self, backend: &Backend, vertices: &Columns, substep: f32, friction: f32) {
        let part = Part { diameter: self.diameter, substep, friction };
        backend.map(&part, vertices.len(), &[vertices, &self.lists], &mut self.shifts);
    }
}

struct Follow;

impl MapKernel for Follow {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Anywhere<L>], scout: &mut impl Write<L>) {
        scout.set(PLACE, inputs[0].at(scout.get(SLOT)).get(POSITION));
    }
}

struct Search {
    diameter: f32,
}

impl NeighborKernel for Search {
    type Percept<L: Lane> = [Word<L>; LISTED];

    #[inline(always)]
    fn perceive<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> [Word<L>; LISTED] {
        let (home, sight, kin) = (own.get(HOME), SIGHT * self.diameter, KIN * self.diameter);
        let scale = Float::param(((1 << (32 - SLOT_BITS)) - 2) as f32 / (sight * sight));
        around.fold::<false, _>(
            Float::param(sight),
            [Word::splat(NOBODY); LISTED],
            #[inline(always)]
            |list, neighbor, other| {
                // Those that are nearly as far as at rest are only part of the same flat stretch.
                let at_rest = (other.get(HOME) - home).length_squared();
                let counts = neighbor.is_near
                    & at_rest.gt(Float::param(kin * kin))
                    & neighbor.distance_squared.lt(at_rest * 0.7);
                when(
                    counts,
                    list,
                    #[inline(always)]
                    || {
                        let (mut list, mut entry) = (
                            list,
                            (neighbor.distance_squared * scale).to_word() << SLOT_BITS | other.get(SLOT),
                        );
                        for listed in &mut list {
                            (*listed, entry) = entry.lt(*listed).select((entry, *listed), (*listed, entry));
                        }
                        list
                    },
                )
            },
        )
    }

    #[inline(always)]
    fn act<L: Lane>(
        &self,
        own: &impl Read<L>,
        list: [Word<L>; LISTED],
        _: &impl Outlook<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        next.set(FOUND, list);
        next.set(HOME, own.get(HOME));
        next.set(SLOT, own.get(SLOT));
        [Word::splat(0); TALLIES]
    }
}

/// The inputs are the vertices and the lists.
struct Part {
    diameter: f32,
    substep: f32,
    friction: f32,
}

impl MapKernel for Part {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Anywhere<L>], shifts: &mut impl Write<L>) {
        let (own, substep, mut sum) = (&inputs[0], Float::param(self.substep), Vec3::zero());
        let (position, weight) = (own.get(POSITION), own.get(WEIGHT));
        let moved = position - own.get(PREDICTED) + own.get(VELOCITY) * substep;
        for index in 0..LISTED {
            let entry = inputs[1].word(NEAR.offset() + index);
            let other = own.at(entry & ((1 << SLOT_BITS) - 1));
            sum = when(
                !entry.is(NOBODY),
                sum,
                #[inline(always)]
                || {
                    let place = other.get(POSITION);
                    let (normal, distance) = (position - place).direction_or(Vec3::zero());
                    let depth = Float::param(self.diameter) - distance;
                    when(
                        depth.gt(0.0) & !entry.is(NOBODY),
                        sum,
                        #[inline(always)]
                        || {
                            let motion =
                                moved - (place - other.get(PREDICTED) + other.get(VELOCITY) * substep);
                            let share = weight * RELAXATION / (weight + other.get(WEIGHT)).max(1e-20);
                            sum + contact(normal, depth, motion, substep, Float::param(self.friction)) * share
                        },
                    )
                },
            );
        }
        shifts.set(SHIFT, sum);
    }
}
