//! Long-range attachments: a cloth's pins, and each vertex's tethers to them.
//!
//! A cloth with too few substeps for its stiffness would sag like rubber. So each of its vertices is also kept within its
//! distance along the cloth from a pin (Kim, Chentanez and Müller, "Long Range Attachments", 2012). The groups of pins are
//! dealt into two sets, and a vertex has a tether to the nearest pin of each.
//!
//! A **route** is a word that holds a path's length along edges and, in its low bits, the pin that it leads to, so the
//! least is the shortest. `geodesics` finds them on the host, with the true distances, which are a little shorter. When
//! the cloth tears, [`Reroute`] finds new ones on the backend, and tethers grow by the detour.

mod geodesics;

use teem_compute::MapKernel;
use teem_compute::columns::{RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Table, Vec3, Word, fold_range};

use crate::forces::Reference;
use crate::solver::{BASE, FIRST_PIN, SECOND_PIN, TETHER_LENGTHS};
use crate::state::{EDGE_LENGTHS, FACE, FAN, IS_TORN, OTHERS, VELOCITY};
pub(crate) use geodesics::{Geodesics, holders};

/// The number of low bits of a route that name its pin.
const PIN_BITS: u32 = 12;
const PIN_MASK: u32 = (1 << PIN_BITS) - 1;

/// The route of a vertex that hangs from no pin of a set.
pub(crate) const NO_ROUTE: u32 = u32::MAX;

/// The length of a tether that never pulls, in meters. Its square still fits an `f32`.
const SLACK_LENGTH: f32 = 1e18;

/// The index of a route's pin within its set.
#[inline(always)]
fn route_pin<L: Lane>(route: Word<L>) -> Word<L> {
    route & PIN_MASK
}

/// A route's length, in route units.
#[inline(always)]
fn route_length<L: Lane>(route: Word<L>) -> Word<L> {
    route >> PIN_BITS
}

/// The values of `HOLDER`: a vertex is free, pinned in place, or the clamped one with the number `HOLDER - CLAMPED`.
pub(crate) const FREE: u32 = 0;
pub(crate) const PINNED: u32 = 1;
pub(crate) const CLAMPED: u32 = 2;

teem_compute::columns! {
    /// A vertex's shortest paths to the two sets of pins.
    pub(crate) ROUTING {
        /// One route for each set.
        ROUTES: [u32; 2],
    }
}

teem_compute::columns! {
    /// How a vertex is attached while the cloth is whole.
    pub(crate) ATTACHMENT extends ROUTING {
        /// The geodesic distance to each route's pin, in meters.
        DISTANCES: [f32; 2],
        /// What holds the vertex: `FREE`, `PINNED`, or `CLAMPED` plus its number among the clamped vertices.
        HOLDER: u32,
    }
}

/// What its tethers add to the `shift` of a vertex since the interval began, in meters. From far beyond one, it comes only
/// two thirds of the way.
#[inline(always)]
pub(crate) fn restrain<L: Lane>(shift: Vec3<L>, input: &impl Read<L>) -> Vec3<L> {
    let lengths = input.get(TETHER_LENGTHS);
    let offset = input.get(BASE) - input.get(FIRST_PIN) + shift;
    let first = offset * shortfall(lengths.x, offset).min(0.0);
    let offset = input.get(BASE) - input.get(SECOND_PIN) + shift + first;
    first + offset * shortfall(lengths.y, offset).min(0.0)
}

/// `length / |vector| - 1`, by a Padé approximant that needs no square root.
#[inline(always)]
fn shortfall<L: Lane>(length: Float<L>, vector: Vec3<L>) -> Float<L> {
    let (allowed, square) = (length * length, vector.length_squared());
    (allowed - square) / (square * 1.5 + (allowed * 0.5 + 1e-30))
}

/// Gives the solver each vertex's tethers. The inputs are the current routes, the attachments and the vertices.
pub(crate) struct UpdateTethers<'a> {
    /// The ids of each set's pins.
    pub pins: &'a [Table; 2],
    /// The unit of a route's length, in meters.
    pub route_unit: f32,
    pub max_stretch: f32,
    pub reference: Reference,
    /// The length of an interval, in seconds.
    pub interval: f32,
}

impl MapKernel for UpdateTethers<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], output: &mut impl Write<L>) {
        let [routing, attachments, vertices] = inputs else { unreachable!() };
        let (routes, whole, distances) =
            (routing.get(ROUTES), attachments.get(ROUTES), attachments.get(DISTANCES));
        let mut lengths = [distances.x, distances.y];
        for (set, column) in [FIRST_PIN, SECOND_PIN].into_iter().enumerate() {
            let (pin, route_unit) = (route_pin(routes[set]), Float::param(self.route_unit));
            let (path, whole_path) =
                (route_length(routes[set]).to_float(), route_length(whole[set]).to_float());
            let length = pin
                .is(route_pin(whole[set]))
                .select(lengths[set] + (path - whole_path) * route_unit, path * route_unit);
            // A pin that moves is taken to be halfway, and its tether is longer by as much.
            let pin = vertices.at(Float::gather(&self.pins[set], pin).to_word());
            let halfway = pin.get(VELOCITY) * Float::param(self.interval / 2.0);
            lengths[set] = (routes[set].is(NO_ROUTE) | !attachments.get(HOLDER).is(FREE)).select(
                Float::splat(SLACK_LENGTH),
                length * Float::param(1.0 + self.max_stretch) + halfway.length(),
            );
            output.set(column, self.reference.offset(&pin, vertices) + halfway);
        }
        output.set(TETHER_LENGTHS, Vec3::new(lengths[0], lengths[1], Float::splat(0.0)));
    }
}

/// Makes `route` longer by an edge of `length` meters. One that outgrows its bits becomes [`NO_ROUTE`].
#[inline(always)]
fn extended<L: Lane>(route: Word<L>, length: Float<L>, route_unit: f32) -> Word<L> {
    let longer = route + ((length * Float::param(1.0 / route_unit) + 1.0).to_word() << PIN_BITS);
    longer.lt(route).select(Word::splat(NO_ROUTE), longer)
}

/// One round of Bellman and Ford's method over the triangles that are left. The routes of a piece that has come
/// loose lead only to one another, so they grow with each round until they are none.
///
/// The inputs are the current routes, the attachments, the vertices' constants, the corners and the triangles.
pub(crate) struct Reroute {
    /// The unit of a route's length, in meters.
    pub route_unit: f32,
}

impl MapKernel for Reroute {
    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], next: &mut impl Write<L>) {
        let [routing, attachments, constants, corners, triangles] = inputs else { unreachable!() };
        let ([first, end], mut own) = (constants.get(FAN), attachments.get(ROUTES));
        for route in &mut own {
            *route = route_length(*route).is(0).select(*route, Word::splat(NO_ROUTE));
        }
        let best = fold_range(
            first,
            end,
            own,
            #[inline(always)]
            |earlier, index| {
                let (corner, mut best) = (corners.at(index), earlier);
                let edge_lengths = corner.get(EDGE_LENGTHS);
                for (other, length) in corner.get(OTHERS).into_iter().zip([edge_lengths.x, edge_lengths.y]) {
                    let routes = routing.at(other).get(ROUTES);
                    best = [
                        best[0].min(extended(routes[0], length, self.route_unit)),
                        best[1].min(extended(routes[1], length, self.route_unit)),
                    ];
                }
                triangles.at(corner.get(FACE)).get(IS_TORN).is(0).select(best, earlier)
            },
        );
        next.set(ROUTES, best);
    }
}

#[cfg(test)]
mod tests {
    use teem_compute::columns::HostColumns;
    use teem_compute::lane::{HostLane, Scalar};

    use super::*;
    use crate::fixtures::assert_near;

    #[test]
    fn a_tether_pulls_a_vertex_back_to_its_length_and_never_pushes() {
        let mut input = HostColumns::new(crate::solver::INPUT, 1).unwrap();
        input.set_value(FIRST_PIN, 0, [0.0, 0.0, 3.0]);
        input.set_value(TETHER_LENGTHS, 0, [2.0, SLACK_LENGTH]);
        let height_from = |z: f32| {
            let change = restrain(Vec3::<Scalar>::splat(glam::Vec3::Z * z), &input.at(0));
            f64::from(z + f32::from(change.z))
        };
        assert_eq!(height_from(1.5), 1.5);
        assert_near(height_from(0.9), 1.0, 1e-4);
        // From 300 m away it comes two thirds of the way, which is exact only in the limit.
        assert_near(height_from(-297.0), -97.0, 0.02);
    }

    #[test]
    fn a_route_keeps_its_pin_as_it_grows_and_is_lost_when_it_overflows() {
        let extend = |route: u32| Scalar::to_array(extended(Word::splat(route), Float::splat(2.5), 1.0))[0];
        assert_eq!(extend(10 << PIN_BITS | 7), 13 << PIN_BITS | 7);
        assert_eq!([extend(NO_ROUTE - (1 << PIN_BITS)), extend(NO_ROUTE)], [NO_ROUTE; 2]);
    }
}
