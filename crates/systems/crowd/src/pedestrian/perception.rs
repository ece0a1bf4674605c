//! What a pedestrian perceives of the people around them.

use teem_compute::columns::Read;
use teem_compute::grid::{Disc, Interaction, Neighbor, Neighborhood};
use teem_compute::lane::{Float, Lane, Mask, Word, skip_unless, when};

use super::{Calibration, SIGHT, STEERING};
use crate::state::{DESIRED, HEADING, HEIGHT, POSITION, RADIUS, ROUTE, STAGE, VELOCITY, can_interact};
use crate::terrain::Wall;
use crate::vec2::Vec2;

/// The gap when nobody is in the way, in meters.
const OPEN_GAP: f32 = 100.0;

/// How sharply the side on which to pass someone follows from where they are, in 1/m.
const DECISIVENESS: f32 = 20.0;

/// Someone oncoming is passed on the right even if they are this much over `DECISIVENESS` to that side.
const RIGHT_BIAS: f32 = 0.6;

teem_compute::lanes! {
    /// Sums over the people in sight, each weighted by `(1 - d² / sight²)²` unless it says otherwise.
    pub(super) struct NeighborSums<L> {
        /// The sum of everyone's weights, the person's included.
        pub nearness: Float<L>,
        /// The sum of the cosines of the bearings of those ahead.
        pub ahead: Float<L>,
        /// Like `ahead`, with each term multiplied by how directly that person comes the other way.
        pub oncoming: Float<L>,
        /// The sum of the urges to bear right, which have weights of their own.
        pub rightward: Float<L>,
        /// The least free distance to someone who leads or comes head on, in meters.
        pub gap: Float<L>,
        /// The sums of how fast those who go the same way close in (m), and of the square of how far they are to
        /// the side (m²). Their ratio is a least-squares estimate of how the stream converges.
        pub closing: Float<L>,
        pub breadth: Float<L>,
    }
}

teem_compute::lanes! {
    /// The nearest wall, measured from the person, which hides whoever is behind it.
    pub(super) struct Occluder<L> {
        pub wall: Wall<L>,
        /// Whether it is near enough to hide anyone.
        pub is_near: Mask<L>,
    }
}

impl<L: Lane> Occluder<L> {
    /// Whether the line from the person to `offset` crosses it.
    #[inline(always)]
    pub fn hides(self, offset: Vec2<L>) -> Mask<L> {
        let Wall { start, along } = self.wall;
        let (own_side, turn, from_start) = (start.cross(along), offset.cross(along), offset.cross(start));
        (own_side * (own_side - turn)).lt(0.0) & (from_start * (from_start + turn)).lt(0.0)
    }
}

/// The direction in which a person walks.
#[inline(always)]
pub(super) fn course<L: Lane>(heading: Vec2<L>, steering: Float<L>) -> Vec2<L> {
    (heading + heading.left() * steering).direction().0
}

/// Sums over the people in sight. `buffer` is what the person leaves between bodies at a standstill, in meters.
#[inline(always)]
pub(super) fn sum_neighbors<L: Lane>(
    calibration: &Calibration,
    own: &impl Read<L>,
    around: &impl Neighborhood<L>,
    occluder: Occluder<L>,
    buffer: Float<L>,
) -> NeighborSums<L> {
    let (heading, radius, zero) = (Vec2::read(own, HEADING), own.get(RADIUS), Float::splat(0.0));
    let observer = Observer {
        calibration,
        own,
        occluder,
        heading,
        course: course(heading, own.get(STEERING)),
        radius,
        route: own.get(ROUTE),
        buffer,
        per_desired: heading * (1.0 / own.get(DESIRED).max(1e-3)),
        per_spacing: 1.0 / (radius * 2.0 + Float::param(calibration.spacing_range)),
        per_passing: 1.0 / (radius * 2.0 + Float::param(calibration.passing_room)),
    };
    let nobody = NeighborSums {
        nearness: zero,
        ahead: zero,
        oncoming: zero,
        rightward: zero,
        gap: Float::splat(OPEN_GAP),
        closing: zero,
        breadth: zero,
    };
    around.fold_sparse(Float::splat(SIGHT), Mask::splat(true), nobody, &observer)
}

/// A person who looks around, with what stays the same from one neighbor to the next.
struct Observer<'a, L: Lane, O> {
    calibration: &'a Calibration,
    own: &'a O,
    occluder: Occluder<L>,
    heading: Vec2<L>,
    course: Vec2<L>,
    radius: Float<L>,
    route: Word<L>,
    buffer: Float<L>,
    /// The heading over the desired speed, in s/m.
    per_desired: Vec2<L>,
    /// One over the ranges of spacing and of passing, in 1/m. They are those for two people of this size, which
    /// keeps their divisions out of the loop.
    per_spacing: Float<L>,
    per_passing: Float<L>,
}

impl<L: Lane, O: Read<L>> Interaction<L> for Observer<'_, L, O> {
    type Sum = NeighborSums<L>;

    const HOT_COLUMNS: &'static [usize] = &[
        POSITION.offset(),
        POSITION.offset() + 1,
        HEIGHT.offset(),
        STAGE.offset(),
        ROUTE.offset(),
        RADIUS.offset(),
        HEADING.offset(),
        HEADING.offset() + 1,
        VELOCITY.offset(),
        VELOCITY.offset() + 1,
    ];

    #[inline(always)]
    fn own_disc(&self) -> Disc<L> {
        Disc { center: self.own.get(POSITION), radius: Float::splat(SIGHT) }
    }

    #[inline(always)]
    fn disc_of(&self, other: &impl Read<L>) -> Disc<L> {
        Disc { center: other.get(POSITION), radius: Float::splat(0.0) }
    }

    #[inline(always)]
    fn add(&self, sums: NeighborSums<L>, neighbor: Neighbor<L>, other: &impl Read<L>) -> NeighborSums<L> {
        let Self { calibration, own, occluder, heading, course, radius, route, buffer, .. } = *self;
        let Self { per_desired, per_spacing, per_passing, .. } = *self;
        // Read before any branch, their bounds are checked once for a whole run.
        let (others, velocity) = (Vec2::read(other, HEADING), Vec2::read(other, VELOCITY));
        let (offset, bodies) = (Vec2::below(neighbor.offset), radius + other.get(RADIUS));
        let is_fellow = other.get(ROUTE).is(route);
        skip_unless(
            neighbor.is_near,
            sums,
            #[inline(always)]
            || {
                let is_seen = neighbor.is_near & can_interact(own, other);
                let is_seen = when(
                    occluder.is_near,
                    is_seen,
                    #[inline(always)]
                    || is_seen & !occluder.hides(offset),
                );
                let closeness = is_seen.keep(1.0 - neighbor.distance_squared * (1.0 / (SIGHT * SIGHT)));
                let (forward, leftward) = (offset.dot(heading), heading.cross(offset));
                let (alike, their_forward) = (heading.dot(others), offset.dot(others));
                let companion = closeness * alike.max(0.0);

                let distance = neighbor.distance_squared.sqrt();
                // The division need not wait for the root.
                let per_square = 1.0 / neighbor.distance_squared.max(1e-12);
                let per_distance = distance * (is_seen & forward.gt(0.0)).keep(per_square);
                // Those on one route only seem to oppose each other, as they close in on a door.
                let oncoming = (!is_fellow).keep((-alike).max(0.0));
                let weight = closeness * closeness * forward * per_distance;

                let beside = (course.cross(offset).abs() - bodies * Float::param(calibration.lane)).max(0.0);
                let free = (distance - (bodies + buffer)).max(0.0);
                let trust = 1.0 + oncoming * oncoming * Float::param(calibration.oncoming_trust);
                let gap = (free + beside * Float::param(calibration.lane_falloff)) * trust;
                let leads = (forward + their_forward).gt(0.0) | oncoming.gt(0.5);

                let crowding = (1.0 - distance * per_spacing).max(0.0);
                let spacing = crowding * crowding * Float::param(calibration.spacing) * leftward;
                let slowness = (1.0 - velocity.dot(per_desired)).max(0.0);
                let urgency =
                    Float::param(calibration.overtaking) + oncoming * Float::param(calibration.dodging);
                let side = (leftward * DECISIVENESS + oncoming * RIGHT_BIAS).clamp(-1.0, 1.0);
                let in_path = (1.0 - leftward.abs() * per_passing).max(0.0);
                let side_step = (urgency * slowness) * (closeness * forward) * (in_path * side);
                NeighborSums {
                    nearness: sums.nearness + closeness * closeness,
                    ahead: sums.ahead + weight,
                    oncoming: sums.oncoming + weight * oncoming,
                    rightward: sums.rightward + (spacing + side_step) * per_distance,
                    gap: (is_seen & leads & offset.dot(course).gt(0.0)).select(sums.gap.min(gap), sums.gap),
                    closing: sums.closing + companion * (forward - their_forward),
                    breadth: sums.breadth + companion * (leftward * leftward),
                }
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use geo::{Intersects, Line};
    use glam::DVec2;
    use teem_compute::lane::Scalar;

    use super::*;
    use crate::spec::Preset;
    use crate::testing::{AllPairs, Person, lane, number, scatter};

    fn occluder(start: DVec2, end: DVec2) -> Occluder<Scalar> {
        Occluder { wall: Wall { start: lane(start), along: lane(end - start) }, is_near: Mask::splat(true) }
    }

    /// What someone at zero sees of people at these places, who all walk along x. A wall runs along `y = wall`.
    fn seen(places: impl IntoIterator<Item = DVec2>, wall: f64) -> NeighborSums<Scalar> {
        let everyone: Vec<Person> =
            (1..).zip(places).map(|(id, place)| Person::new(id, place, DVec2::X)).collect();
        let (own, occluder) =
            (&Person::new(0, DVec2::ZERO, DVec2::X), occluder(DVec2::new(-9.0, wall), DVec2::new(9.0, wall)));
        let around = AllPairs { own, everyone: &everyone };
        sum_neighbors(&Calibration::of(Preset::Measured), own, &around, occluder, Float::splat(0.1))
    }

    #[test]
    fn a_wall_hides_whoever_the_line_of_sight_crosses_it_to() {
        for [start, end, other] in scatter(3000, [-2.0; 2], [2.0; 2]).as_chunks().0 {
            let crosses = Line::new(start.to_array(), end.to_array())
                .intersects(&Line::new([0.0; 2], other.to_array()));
            assert_eq!(
                bool::from(occluder(*start, *end).hides(lane(*other))),
                crosses,
                "{start} {end} {other}"
            );
        }
    }

    #[test]
    fn the_sums_over_an_even_crowd_are_the_integrals_of_their_weights() {
        // The lattice has a hundred points a square meter, and none on an axis.
        let lattice =
            || (0..1600).map(|index| DVec2::new((index % 40).into(), (index / 40).into()) * 0.1 - 1.95);
        let (open, by_wall, integral) =
            (seen(lattice(), 5.0), seen(lattice(), 0.001), 100.0 * f64::from(SIGHT * SIGHT) / 3.0);
        for (sum, truth) in
            [(open.nearness, PI * integral), (open.ahead, integral), (by_wall.ahead, integral / 2.0)]
        {
            assert!((number(sum) / truth - 1.0).abs() < 0.005, "{} for {truth}", number(sum));
        }
        assert!(number(open.rightward).abs() < 1e-3 && number(open.oncoming) == 0.0);
    }

    #[test]
    fn the_gap_is_the_free_distance_to_the_nearest_leader() {
        let gap = |places: &[f64]| number(seen(places.iter().map(|x| DVec2::X * *x), 5.0).gap);
        assert!((gap(&[1.5, -0.6, 0.9]) - (0.9 - 2.0 * Person::RADIUS - 0.1)).abs() < 1e-6);
        assert_eq!(gap(&[-0.6, 1.8]), f64::from(OPEN_GAP));
    }
}
