//! What holds a cloth up: its pins, and each vertex's tethers to them.
//!
//! One iteration a substep cannot carry a pin's pull across a fine mesh, which would sag like rubber. So each vertex
//! is also kept within its distance along the cloth from a pin. The groups of pins are dealt into two sets, and a
//! vertex has a tether to the nearest pin of each.
//!
//! A **route** is a word that holds a way's length along edges and, in its low bits, the pin that it leads to, so
//! the least is the shortest. `survey` finds them on the host, with the true distances, which are a little shorter.
//! When the cloth tears, [`Reroute`] finds new ones where it lives, and tethers grow by the detour.

mod survey;

use teem_compute::MapKernel;
use teem_compute::columns::{Anywhere, Read, Write};
use teem_compute::lane::{Float, Lane, Table, Vec3, Word, fold_range};

use crate::solver::shortfall;
use crate::state::{FACE, FAN, IS_GONE, OTHERS, POSITION, REACHES};
pub(crate) use survey::{Survey, holders};

/// The bits of a route that name its pin.
const PIN_BITS: u32 = 12;
const PIN_MASK: u32 = (1 << PIN_BITS) - 1;

/// The route of a vertex that hangs from no pin of a set.
pub(crate) const NO_ROUTE: u32 = u32::MAX;

/// The holder of a vertex that is free, and of one that stays where it is. A clamp's is its index plus this.
pub(crate) const FREE: u32 = 0;
pub(crate) const PINNED: u32 = 1;
pub(crate) const CLAMPED: u32 = 2;

teem_compute::columns! {
    /// A vertex's ways to the two sets of pins.
    pub(crate) WAYS {
        /// One for each set.
        ROUTES: [u32; 2],
    }
}

teem_compute::columns! {
    /// How a vertex is tied while the cloth is whole.
    pub(crate) TIES extends WAYS {
        /// m: the true length of each way.
        DISTANCES: [f32; 2],
        /// What holds it.
        HOLDER: u32,
    }
}

teem_compute::columns! {
    /// Two spheres that a vertex stays within.
    pub(crate) TETHERS {
        /// m
        FIRST_PIN: [f32; 3],
        /// m
        SECOND_PIN: [f32; 3],
        /// m
        LENGTHS: [f32; 2],
    }
}

/// `position`, drawn in by each tether in turn. From far beyond one, it comes only two thirds of the way.
#[inline(always)]
pub(crate) fn tethered<L: Lane>(mut position: Vec3<L>, tethers: &impl Read<L>) -> Vec3<L> {
    let lengths = tethers.get(LENGTHS);
    for (pin, length) in [(tethers.get(FIRST_PIN), lengths.x), (tethers.get(SECOND_PIN), lengths.y)] {
        let offset = position - pin;
        position = position + offset * shortfall(length, offset).min(0.0);
    }
    position
}

/// Works the tethers out. The inputs are the ways, the ties and the vertices.
pub(crate) struct Tether<'a> {
    /// The slots of each set's pins.
    pub pins: &'a [Table; 2],
    /// m: that of a route's length.
    pub unit: f32,
    pub max_stretch: f32,
}

impl MapKernel for Tether<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Anywhere<L>], tethers: &mut impl Write<L>) {
        let (routes, whole, distances) =
            (inputs[0].get(ROUTES), inputs[1].get(ROUTES), inputs[1].get(DISTANCES));
        let mut lengths = [distances.x, distances.y];
        for (set, column) in [FIRST_PIN, SECOND_PIN].into_iter().enumerate() {
            let (pin, unit) = (routes[set] & PIN_MASK, Float::param(self.unit));
            let (way, whole_way) =
                ((routes[set] >> PIN_BITS).to_float(), (whole[set] >> PIN_BITS).to_float());
            let length =
                pin.is(whole[set] & PIN_MASK).select(lengths[set] + (way - whole_way) * unit, way * unit);
            lengths[set] = routes[set]
                .is(NO_ROUTE)
                .select(Float::splat(1e18), length * Float::param(1.0 + self.max_stretch));
            tethers.set(column, inputs[2].at(Float::gather(&self.pins[set], pin).to_word()).get(POSITION));
        }
        tethers.set(LENGTHS, Vec3::new(lengths[0], lengths[1], Float::splat(0.0)));
    }
}

/// `route`, made longer by an edge of `length` meters. A way that outgrows its bits is none.
#[inline(always)]
fn extended<L: Lane>(route: Word<L>, length: Float<L>, unit: f32) -> Word<L> {
    let longer = route + ((length * Float::param(1.0 / unit) + 1.0).to_word() << PIN_BITS);
    longer.lt(route).select(Word::splat(NO_ROUTE), longer)
}

/// One round of Bellman and Ford's method over the triangles that are left. The routes of a piece that has come
/// loose lead only to one another, so they grow with each round until they are none.
///
/// The inputs are the ways, the ties, the bodies, the corners and the triangles.
pub(crate) struct Reroute {
    pub unit: f32,
}

impl MapKernel for Reroute {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl Anywhere<L>], next: &mut impl Write<L>) {
        let ([first, end], mut own) = (inputs[2].get(FAN), inputs[1].get(ROUTES));
        for route in &mut own {
            *route = (*route >> PIN_BITS).is(0).select(*route, Word::splat(NO_ROUTE));
        }
        let best = fold_range(
            first,
            end,
            own,
            #[inline(always)]
            |earlier, index| {
                let (corner, mut best) = (inputs[3].at(index), earlier);
                let reaches = corner.get(REACHES);
                for (other, length) in corner.get(OTHERS).into_iter().zip([reaches.x, reaches.y]) {
                    let routes = inputs[0].at(other).get(ROUTES);
                    best = [
                        best[0].min(extended(routes[0], length, self.unit)),
                        best[1].min(extended(routes[1], length, self.unit)),
                    ];
                }
                inputs[4].at(corner.get(FACE)).get(IS_GONE).is(0).select(best, earlier)
            },
        );
        next.set(ROUTES, best);
    }
}
