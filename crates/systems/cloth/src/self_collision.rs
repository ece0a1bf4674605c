//! Self-collision.
//!
//! Each vertex is a ball that is wider than the gaps between its neighbors, so no other fits through. Every few
//! substeps the shared grid lists the nearest few to each, and every substep pushes those that overlap apart.

use teem_compute::columns::{Columns, HostColumns, RandomAccess, Read, Write};
use teem_compute::grid::{AllElements, Grid, NeighborKernel, Neighborhood, Pass, Space, TALLIES};
use teem_compute::lane::{Float, Lane, Vec3, Word, when};
use teem_compute::{Backend, MapKernel};
use teem_core::Result;

use crate::collision::contact;
use crate::state::{POSITION, PREDICTED, REST, VELOCITY, WEIGHT};

/// The distance at which two vertices touch, in edges.
const DIAMETER: f32 = 1.1;
/// Vertices that are within this many diameters at rest never collide.
const EXCLUSION_RADIUS: f32 = 1.5;
/// Vertices that are within this many diameters now are listed as neighbors.
const SEARCH_RADIUS: f32 = 2.0;

/// The length of a neighbor list. A vertex between two layers touches four of each.
const MAX_NEIGHBORS: usize = 8;
/// The share of its overlap that one contact undoes, so that four together do not overshoot.
const RELAXATION: f32 = 0.5;

/// An entry of a list holds a slot in this many low bits, and its squared distance above them. So the least entry is
/// the nearest.
const SLOT_BITS: u32 = 21;
const SLOT_MASK: u32 = (1 << SLOT_BITS) - 1;
/// An empty entry, which sorts last.
const NO_NEIGHBOR: u32 = u32::MAX;

teem_compute::columns! {
    /// A vertex's stand-in in the neighbor grid, which reorders its elements.
    PROXY {
        /// The vertex's position, in meters.
        PROXY_POSITION: [f32; 3],
        /// Its position at rest, in meters.
        PROXY_REST: [f32; 3],
        /// The slot of the vertex that this stands for.
        SLOT: u32,
        /// Its neighbor list, nearest first.
        PROXY_NEIGHBORS: [u32; MAX_NEIGHBORS],
    }
}

teem_compute::columns! {
    /// A vertex's neighbor list, in the vertex's own slot.
    NEIGHBOR_LIST {
        /// The entries, nearest first.
        NEIGHBORS: [u32; MAX_NEIGHBORS],
    }
}

teem_compute::columns! {
    /// What its contacts do to a vertex in one substep.
    pub(crate) SHIFTS {
        /// The change in its position, in meters.
        SHIFT: [f32; 3],
    }
}

/// The grid and the buffers of a cloth's self-collision.
pub(crate) struct SelfCollision {
    /// The distance at which two vertices touch, in meters.
    diameter: f32,
    grid: Grid,
    /// The proxies stay in the grid's order, which makes the next sort quick.
    proxies: Columns,
    lists: Columns,
    pub shifts: Columns,
}

impl SelfCollision {
    pub fn new(backend: &Backend, constants: &HostColumns, spacing: f32) -> Result<Self> {
        let len = constants.len();
        let mut proxies = HostColumns::new(PROXY, len)?;
        for slot in 0..len {
            proxies.set_value(PROXY_REST, slot, constants.value(REST, slot));
            proxies.set_value(SLOT, slot, slot as u32);
        }
        Ok(Self {
            diameter: DIAMETER * spacing,
            grid: Grid::new(backend, PROXY, len)?,
            proxies: backend.upload(proxies)?,
            lists: backend.columns(NEIGHBOR_LIST, len)?,
            shifts: backend.columns(SHIFTS, len)?,
        })
    }

    /// Lists the neighbors of each vertex.
    pub fn find_neighbors(&mut self, backend: &Backend, vertices: &Columns) {
        backend.map(&UpdateProxies, vertices.len(), &[vertices], &mut self.proxies);
        let space = Space { is_flat: false, radius: SEARCH_RADIUS * self.diameter, wrap: None };
        self.grid.run(
            Pass { space, exclusion: None, commits: true },
            &mut self.proxies,
            &FindNeighbors { diameter: self.diameter },
        );
        match &self.proxies {
            Columns::Host(proxies) => {
                for index in 0..MAX_NEIGHBORS {
                    let (list, found) = (
                        self.lists.host_mut().column_mut(index),
                        proxies.column(PROXY_NEIGHBORS.offset() + index),
                    );
                    proxies
                        .column(SLOT.offset())
                        .iter()
                        .zip(found)
                        .for_each(|(slot, entry)| list[*slot as usize] = *entry);
                }
            }
            #[cfg(feature = "gpu")]
            Columns::Device(proxies) => {
                use teem_compute::gpu::Binding;
                let (mut batch, proxies, lists) =
                    (proxies.gpu().batch(), &proxies.pages()[0], &self.lists.device().pages()[0]);
                let bindings =
                    [Binding::read("proxies", &proxies.buffer), Binding::write("lists", &lists.buffer)];
                batch.for_each(proxies.len, &bindings, |index| {
                    let proxy = proxies.row("proxies", index);
                    lists.row("lists", proxy.get(SLOT)).set(NEIGHBORS, proxy.get(PROXY_NEIGHBORS));
                });
                batch.submit();
            }
        }
    }

    /// Works out the [`shifts`](Self::shifts) that push overlapping vertices apart.
    pub fn separate(&mut self, backend: &Backend, vertices: &Columns, substep: f32, friction: f32) {
        let kernel = SeparateVertices { diameter: self.diameter, substep, friction };
        backend.map(&kernel, vertices.len(), &[vertices, &self.lists], &mut self.shifts);
    }
}

/// Copies each vertex's position to its proxy. The input is the vertices.
struct UpdateProxies;

impl MapKernel for UpdateProxies {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], proxy: &mut impl Write<L>) {
        let [vertices] = inputs else { unreachable!() };
        proxy.set(PROXY_POSITION, vertices.at(proxy.get(SLOT)).get(POSITION));
    }
}

/// Fills each proxy's neighbor list, by insertion sort.
struct FindNeighbors {
    diameter: f32,
}

impl NeighborKernel for FindNeighbors {
    type NeighborSummary<L: Lane> = [Word<L>; MAX_NEIGHBORS];

    #[inline(always)]
    fn scan_neighbors<L: Lane>(
        &self,
        own: &impl Read<L>,
        around: &impl Neighborhood<L>,
    ) -> [Word<L>; MAX_NEIGHBORS] {
        let (rest, radius, exclusion) =
            (own.get(PROXY_REST), SEARCH_RADIUS * self.diameter, EXCLUSION_RADIUS * self.diameter);
        let scale = Float::param(((1 << (32 - SLOT_BITS)) - 2) as f32 / (radius * radius));
        around.fold::<false, _>(
            Float::param(radius),
            [Word::splat(NO_NEIGHBOR); MAX_NEIGHBORS],
            #[inline(always)]
            |list, neighbor, other| {
                // Those that are nearly as far as at rest are only part of the same flat stretch.
                let at_rest = (other.get(PROXY_REST) - rest).length_squared();
                let counts = neighbor.is_near
                    & at_rest.gt(Float::param(exclusion * exclusion))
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
    fn update<L: Lane>(
        &self,
        own: &impl Read<L>,
        list: [Word<L>; MAX_NEIGHBORS],
        _: &impl AllElements<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        next.set(PROXY_NEIGHBORS, list);
        next.set(PROXY_REST, own.get(PROXY_REST));
        next.set(SLOT, own.get(SLOT));
        [Word::splat(0); TALLIES]
    }
}

/// Sums the shifts from each vertex's contacts with its neighbors. The inputs are the vertices and the neighbor lists.
struct SeparateVertices {
    diameter: f32,
    substep: f32,
    friction: f32,
}

impl MapKernel for SeparateVertices {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], shifts: &mut impl Write<L>) {
        let [own, list] = inputs else { unreachable!() };
        let (substep, mut sum) = (Float::param(self.substep), Vec3::zero());
        let (position, weight) = (own.get(POSITION), own.get(WEIGHT));
        let moved = position - own.get(PREDICTED) + own.get(VELOCITY) * substep;
        for index in 0..MAX_NEIGHBORS {
            let entry = list.word(NEIGHBORS.offset() + index);
            let other = own.at(entry & SLOT_MASK);
            sum = when(
                !entry.is(NO_NEIGHBOR),
                sum,
                #[inline(always)]
                || {
                    let place = other.get(POSITION);
                    let (normal, distance) = (position - place).direction_or(Vec3::zero());
                    let depth = Float::param(self.diameter) - distance;
                    when(
                        depth.gt(0.0) & !entry.is(NO_NEIGHBOR),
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
