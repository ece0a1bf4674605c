//! Self-collision.
//!
//! Each vertex is a ball that is wider than the gaps between its neighbors, so no other fits through. In each interval
//! the shared grid lists the nearest few to each, and those that may meet get a contact.

use teem_compute::columns::{Columns, HostColumns, RandomAccess, Read, Write};
use teem_compute::grid::{AllElements, Grid, NeighborKernel, Neighborhood, Pass, Space, TALLIES};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word, when};
use teem_compute::{Backend, MapKernel};
use teem_core::Result;

use super::{Contact, Contacts, Finder};
use crate::seams::Seams;
use crate::state::{ClothMesh, POSITION, VELOCITY};

/// The distance at which two vertices touch, in edges.
const DIAMETER: f32 = 1.1;
/// Vertices that are within this many diameters at rest never collide.
const EXCLUSION_RADIUS: f32 = 1.5;
/// Vertices that are within this many diameters now are listed as neighbors.
const SEARCH_RADIUS: f32 = 2.0;

/// The length of a neighbor list. A vertex between two layers touches four of each.
const MAX_NEIGHBORS: usize = super::warm_start::KEYS_IN_ROW;
/// Two vertices get a contact if they are expected to come within this many diameters of touching.
const MARGIN: f32 = 0.15;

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
        /// The position at rest of what its nearest stitch is sewn to, in meters.
        ACROSS_SEAM: [f32; 3],
        /// The square of its distance from that stitch at rest, in m².
        TO_SEAM_SQUARED: f32,
        /// The slot of the vertex that this stands for.
        SLOT: u32,
        /// Its neighbor list, nearest first.
        PROXY_NEIGHBORS: [u32; MAX_NEIGHBORS],
    }
}

/// The grid and the buffers of a cloth's self-collision.
pub(crate) struct SelfCollision {
    /// The distance at which two vertices touch, in meters.
    diameter: f32,
    grid: Grid,
    /// The proxies stay in the grid's order, which makes the next sort quick.
    proxies: Columns,
    has_seams: bool,
}

impl SelfCollision {
    pub fn new(backend: &Backend, mesh: &ClothMesh, seams: Option<&Seams>) -> Result<Self> {
        let (mut proxies, diameter) = (HostColumns::new(PROXY, mesh.len())?, DIAMETER * mesh.spacing);
        let partners = seams.map(|seams| seams.nearest_stitches(mesh)).unwrap_or_default();
        for (slot, point) in mesh.sheet.points.iter().enumerate() {
            proxies.set_value(PROXY_REST, slot, point.as_vec3().into());
            proxies.set_value(SLOT, slot, slot as u32);
            proxies.set_value(TO_SEAM_SQUARED, slot, f32::MAX);
            if let Some(Some([own, across])) = partners.get(slot) {
                proxies.set_value(ACROSS_SEAM, slot, mesh.sheet.point(*across).as_vec3().into());
                proxies.set_value(
                    TO_SEAM_SQUARED,
                    slot,
                    point.distance_squared(mesh.sheet.point(*own)) as f32,
                );
            }
        }
        let grid = Grid::new(backend, PROXY, mesh.len())?;
        Ok(Self { diameter, grid, proxies: backend.upload(proxies)?, has_seams: seams.is_some() })
    }

    /// Appends the contacts between the vertices that may meet within `duration` seconds.
    pub fn find(
        &mut self,
        backend: &Backend,
        vertices: &Columns,
        duration: f32,
        friction: f32,
        contacts: &mut Contacts,
    ) -> Result<()> {
        let (diameter, len) = (self.diameter, vertices.len());
        backend.map(&UpdateProxies, len, &[vertices], &mut self.proxies);
        let space = Space { is_flat: false, radius: SEARCH_RADIUS * diameter, wrap: None };
        let pass = Pass { space, exclusion: None, commits: true };
        self.grid.run(pass, &mut self.proxies, &FindNeighbors { diameter, has_seams: self.has_seams });
        contacts.find(&FindPairs { diameter, duration, friction }, &mut self.proxies, &[vertices])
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
    has_seams: bool,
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
                let mut at_rest = (other.get(PROXY_REST) - rest).length_squared();
                if self.has_seams {
                    let across = (other.get(PROXY_REST) - own.get(ACROSS_SEAM)).length_squared()
                        + own.get(TO_SEAM_SQUARED);
                    let back = (rest - other.get(ACROSS_SEAM)).length_squared() + other.get(TO_SEAM_SQUARED);
                    at_rest = at_rest.min(across).min(back);
                }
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
        next.set(ACROSS_SEAM, own.get(ACROSS_SEAM));
        next.set(TO_SEAM_SQUARED, own.get(TO_SEAM_SQUARED));
        next.set(SLOT, own.get(SLOT));
        [Word::splat(0); TALLIES]
    }
}

/// Gives a contact to each two listed vertices that may meet. It runs over the proxies, and its input is the vertices.
struct FindPairs {
    diameter: f32,
    /// How long the contacts must hold, in seconds.
    duration: f32,
    friction: f32,
}

impl Finder for FindPairs {
    #[inline(always)]
    fn find<L: Lane>(
        &self,
        _: Word<L>,
        proxy: &mut impl Write<L>,
        inputs: &[impl RandomAccess<L>],
        mut found: impl FnMut(Mask<L>, Contact<L>),
    ) {
        let [vertices] = inputs else { unreachable!() };
        let own = proxy.get(SLOT);
        for index in 0..MAX_NEIGHBORS {
            let entry = proxy.word(PROXY_NEIGHBORS.offset() + index);
            let other = entry & SLOT_MASK;
            let (may_meet, normal, gap) = when(
                !entry.is(NO_NEIGHBOR) & own.lt(other),
                (Mask::splat(false), Vec3::zero(), Float::splat(0.0)),
                #[inline(always)]
                || {
                    let (own, other) = (vertices.at(own), vertices.at(other));
                    let (normal, distance) =
                        (own.get(POSITION) - other.get(POSITION)).direction_or(Vec3::zero());
                    let (gap, closing) = (
                        distance - Float::param(self.diameter),
                        (other.get(VELOCITY) - own.get(VELOCITY)).dot(normal),
                    );
                    let reach = closing.max(0.0) * Float::param(1.5 * self.duration)
                        + Float::param(MARGIN * self.diameter);
                    (gap.lt(reach), normal, gap)
                },
            );
            let contact = Contact::gripping(
                own * MAX_NEIGHBORS as u32 + index as u32,
                [own, other, own],
                Vec3::splat([1.0, -1.0, 0.0]),
                Vec3::zero(),
                Float::splat(0.0),
            );
            found(may_meet, Contact { normal, gap, friction: Float::param(self.friction), ..contact });
        }
    }
}
