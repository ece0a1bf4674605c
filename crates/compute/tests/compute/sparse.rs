//! A sparse fold meets the neighbors that a plain one does, in the same order.

use teem_compute::columns::{HostColumns, Read, Write};
use teem_compute::grid::{
    AllElements, Disc, Grid, Interaction, Neighbor, NeighborKernel, Neighborhood, Pass, Space, TALLIES,
};
use teem_compute::lane::{Float, Lane, Scalar, Word};
use teem_compute::random::mix;

use crate::cpus;

teem_compute::columns! {
    DOT {
        POSITION: [f32; 2],
        ID: u32,
    }
}

/// The distance within which dots are neighbors, in meters.
const RADIUS: f32 = 1.0;

/// Hashes the near dots whose discs overlap a dot's own, in the order in which they are met.
struct OrderedHash<L: Lane>(Disc<L>);

/// A dot's disc has one of four radii. Two of the largest reach beyond the neighbors.
#[inline(always)]
fn disc<L: Lane>(dot: &impl Read<L>) -> Disc<L> {
    Disc { center: dot.get(POSITION), radius: ((dot.get(ID) & 3) + 1).to_float() * 0.15 }
}

impl<L: Lane> Interaction<L> for OrderedHash<L> {
    type Sum = Word<L>;

    const HOT_COLUMNS: &'static [usize] = &[ID.offset()];

    #[inline(always)]
    fn own_disc(&self) -> Disc<L> {
        self.0
    }

    #[inline(always)]
    fn disc_of(&self, other: &impl Read<L>) -> Disc<L> {
        disc(other)
    }

    #[inline(always)]
    fn add(&self, hash: Word<L>, neighbor: Neighbor<L>, other: &impl Read<L>) -> Word<L> {
        let reach = self.0.radius + disc(other).radius;
        (neighbor.is_near & neighbor.distance_squared.lt(reach * reach))
            .select(hash * 31 + other.get(ID) + neighbor.offset.y.as_word(), hash)
    }
}

/// Counts the dots for which the two folds agree. A fifth of the dots are left out of the sparse one.
struct CompareFolds;

impl NeighborKernel for CompareFolds {
    /// The hashes from the sparse fold and from the plain one.
    type NeighborSummary<L: Lane> = (Word<L>, Word<L>);

    #[inline(always)]
    fn scan_neighbors<L: Lane>(
        &self,
        own: &impl Read<L>,
        around: &impl Neighborhood<L>,
    ) -> (Word<L>, Word<L>) {
        let (radius, zero, hasher) = (Float::splat(RADIUS), Word::splat(0), OrderedHash(disc(own)));
        let plain =
            around.fold::<true, _>(radius, zero, |hash, neighbor, other| hasher.add(hash, neighbor, other));
        let active = mix(own.get(ID)).lt(u32::MAX / 5 * 4);
        (active.select(around.fold_sparse(radius, active, zero, &hasher), plain), plain)
    }

    #[inline(always)]
    fn update<L: Lane>(
        &self,
        _: &impl Read<L>,
        (sparse, plain): (Word<L>, Word<L>),
        _: &impl AllElements<L>,
        _: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        [sparse.is(plain).to_word(), (!plain.is(0)).to_word(), Word::splat(0), Word::splat(0)]
    }
}

#[test]
fn a_sparse_fold_meets_the_same_neighbors_in_the_same_order() {
    // The runs of candidates go from empty ones to ones of many windows, and the last ends in the columns' padding.
    for (count, side) in [(2, 0.5), (33, 0.5), (300, 40.0), (1500, 25.0), (1500, 12.0), (1024, 3.0)] {
        for backend in cpus().iter() {
            let mut dots = HostColumns::new(DOT, count).unwrap();
            for slot in 0..count {
                let hash = u32::from(mix(Word::<Scalar>::splat(slot as u32 + 1)));
                dots.set_value(
                    POSITION,
                    slot,
                    [hash >> 16, hash & 0xFFFF].map(|bits| bits as f32 / 65_536.0 * side),
                );
                dots.set_value(ID, slot, slot as u32);
            }
            let (mut dots, mut grid) =
                (backend.upload(dots).unwrap(), Grid::new(backend, DOT, count).unwrap());
            let space = Space { is_flat: true, radius: RADIUS, wrap: None };
            grid.run(Pass { space, exclusion: None, commits: false }, &mut dots, &CompareFolds);
            let [agreeing, with_neighbors, ..] = grid.tallies().wait().unwrap();
            assert_eq!(agreeing, count as i64, "{count} dots in a square of {side} m");
            assert!(2 * with_neighbors >= agreeing);
        }
    }
}
