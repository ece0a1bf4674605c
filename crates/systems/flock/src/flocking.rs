//! Reynolds's three rules: separation, alignment and cohesion.

use teem_compute::columns::Read;
use teem_compute::grid::Neighborhood;
use teem_compute::lane::{Float, Lane, Vec3, when, when_set};

use crate::state::Dimensions;
use crate::step::{Agent, FlockStep};

/// Birds within this squared distance, in m², count as being on the same point. It is a micrometer squared.
const SAME_POINT: f32 = 1e-12;

teem_compute::lanes! {
    /// Sums over a bird's neighbors, with `d` the offset to each. They include the bird itself, which spares the loop a
    /// test.
    pub(crate) struct NeighborSums<L> {
        count: Float<L>,
        offset: Vec3<L>,
        velocity: Vec3<L>,
        /// The sum of `d / |d|²` over those within the separation radius.
        separation: Vec3<L>,
        /// The sum of `1 / |d|²` over the same birds, which tells when another is on the same point.
        nearness: Float<L>,
    }
}

impl FlockStep<'_> {
    /// The acceleration from the three rules, and the number of neighbors.
    #[inline(always)]
    pub(crate) fn flock<L: Lane>(&self, agent: &Agent<L>, sums: NeighborSums<L>) -> (Vec3<L>, Float<L>) {
        let Agent { bird, params, .. } = agent;
        let neighbors = (sums.count - 1.0).max(0.0);
        let share = neighbors.gt(0.0).keep(1.0 / neighbors.max(1.0));
        let cohesion = sums.offset * share;
        let alignment = (sums.velocity - bird.velocity * sums.count) * share;
        let rules =
            cohesion * params.cohesion + alignment * params.alignment - sums.separation * params.separation;

        // The rule gives no direction to birds on one point, so each picks its own.
        let shares_point = sums.nearness.gt(1.5 / SAME_POINT) & params.separation.gt(0.0);
        let acceleration = when(
            shares_point,
            rules,
            #[inline(always)]
            || self.random_direction(bird.id, self.step) * params.max_acceleration,
        );
        (acceleration, neighbors)
    }

    /// Sums a bird's neighbors, by the cheaper loop if all of them count. `FLAT` is set for a flock in the plane.
    #[inline(always)]
    pub(crate) fn sum_neighbors<const FLAT: bool, L: Lane>(
        &self,
        own: &impl Read<L>,
        around: &impl Neighborhood<L>,
    ) -> NeighborSums<L> {
        let zero = Float::splat(0.0);
        let nothing = NeighborSums {
            count: zero,
            offset: Vec3::zero(),
            velocity: Vec3::zero(),
            separation: Vec3::zero(),
            nearness: zero,
        };
        let is_filtered = self.species.are_mixed() || self.view_cosine > -1.0;
        let sums = when_set(
            is_filtered,
            nothing,
            #[inline(always)]
            || self.accumulate::<FLAT, true, L>(own, around, nothing),
        );
        when_set(
            !is_filtered,
            sums,
            #[inline(always)]
            || self.accumulate::<FLAT, false, L>(own, around, nothing),
        )
    }

    /// The innermost loop. `FILTERED` adds the tests of species and field of view.
    #[inline(always)]
    fn accumulate<const FLAT: bool, const FILTERED: bool, L: Lane>(
        &self,
        own: &impl Read<L>,
        around: &impl Neighborhood<L>,
        nothing: NeighborSums<L>,
    ) -> NeighborSums<L> {
        let dimensions = Dimensions { is_flat: FLAT };
        let params = self.species.params(own.get(dimensions.id()));
        let (course, _) = dimensions.velocity(own).direction_or(Vec3::zero());
        let too_close_squared = params.separation_radius * params.separation_radius;
        let signed_cosine_squared = Float::param(if self.view_cosine > -1.0 {
            self.view_cosine * self.view_cosine.abs()
        } else {
            -2.0
        });

        // A bird's push is added when the next is met, by which time the division is done.
        let no_push = (Vec3::zero(), Float::splat(0.0));
        let (sums, last_push) = around.fold::<FLAT, _>(
            params.neighbor_radius,
            (nothing, no_push),
            #[inline(always)]
            |(sums, push), neighbor, other| {
                let (offset, square) = (dimensions.project(neighbor.offset), neighbor.distance_squared);
                let mut is_seen = neighbor.is_near;
                if FILTERED {
                    // Signed squares compare the cosines without a root.
                    let ahead = offset.dot(course);
                    is_seen = is_seen
                        & (ahead * ahead.abs()).ge(signed_cosine_squared * square)
                        & (other.get(dimensions.id()) - params.species_ids.0).lt(params.species_ids.1);
                }
                let sums = sums.add_separation(push, dimensions);
                let seen = NeighborSums {
                    count: sums.count + 1.0,
                    offset: dimensions.project(sums.offset + offset),
                    velocity: dimensions.project(sums.velocity + dimensions.velocity(other)),
                    ..sums
                };
                (
                    is_seen.select(seen, sums),
                    (offset, square.lt(too_close_squared).keep(1.0 / square.max(SAME_POINT))),
                )
            },
        );
        sums.add_separation(last_push, dimensions)
    }
}

impl<L: Lane> NeighborSums<L> {
    /// Adds one neighbor's separation term, from its offset and its `1 / |d|²`, which is zero unless it is too close.
    #[inline(always)]
    fn add_separation(self, (offset, weight): (Vec3<L>, Float<L>), dimensions: Dimensions) -> Self {
        Self {
            separation: dimensions.project(self.separation + offset * weight),
            nearness: self.nearness + weight,
            ..self
        }
    }
}
