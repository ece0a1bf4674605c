//! Reynolds's three rules: separation, alignment and cohesion.

use teem_compute::columns::Read;
use teem_compute::grid::{Neighborhood, Search};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word, when, when_set};

use crate::state::Dimensions;
use crate::step::{Agent, FlockStep};

/// Birds within this squared distance, in m², count as being on the same point. It is a micrometer squared.
const SAME_POINT: f32 = 1e-12;

teem_compute::lanes! {
    /// Sums over the neighbors that a bird sees. They include the bird itself, which spares the loop a test.
    ///
    /// The vectors are summed by subtracting. Taking away zero changes no number, where adding it changes minus zero.
    /// So the compiler may mask either the term or the subtraction, whichever the instruction set does better.
    struct Flockmates<L> {
        count: Word<L>,
        /// The sum of the offsets to them, in meters.
        offset: Vec3<L>,
        /// Minus the sum of their velocities, in m/s.
        minus_velocity: Vec3<L>,
    }
}

teem_compute::lanes! {
    /// Sums over the birds within the separation radius, the bird itself included, with `d` the offset to each.
    struct Crowding<L> {
        /// The sum of `-d / |d|²`, in 1/m.
        push: Vec3<L>,
        /// The sum of `1 / |d|²` over those that were met, which tells when another is on the same point.
        nearness: Float<L>,
    }
}

teem_compute::lanes! {
    /// What the three rules ask of a bird.
    pub(crate) struct Flocking<L> {
        /// The acceleration, in m/s².
        acceleration: Vec3<L>,
        /// The number of other birds that it sees.
        pub neighbors: Float<L>,
        /// Whether it is on the same point as another, and wants to part from it.
        shares_point: Mask<L>,
    }
}

type NeighborSums<L> = (Flockmates<L>, Crowding<L>);

impl FlockStep<'_> {
    /// The acceleration from the three rules.
    #[inline(always)]
    pub(crate) fn flock<L: Lane>(&self, agent: &Agent<L>, flocking: Flocking<L>) -> Vec3<L> {
        // The rules give no direction to birds on one point, so each picks its own.
        when(
            flocking.shares_point,
            flocking.acceleration,
            #[inline(always)]
            || self.random_direction(agent.bird.id, self.step) * agent.params.max_acceleration,
        )
    }

    /// Applies the three rules to a bird's neighbors. `FLAT` is set for a flock in the plane.
    #[inline(always)]
    pub(crate) fn apply_rules<const FLAT: bool, L: Lane>(
        &self,
        own: &impl Read<L>,
        around: &impl Neighborhood<L>,
    ) -> Flocking<L> {
        let (mates, crowding) = self.sum_neighbors::<FLAT, L>(own, around);
        let dimensions = Dimensions { is_flat: FLAT };
        let (params, count) = (self.species.params(own.get(dimensions.id())), mates.count.to_float());
        let neighbors = (count - 1.0).max(0.0);
        let share = neighbors.gt(0.0).keep(1.0 / neighbors.max(1.0));
        let excess_velocity = mates.minus_velocity + dimensions.velocity(own) * count;
        let social = (mates.offset * params.cohesion - excess_velocity * params.alignment) * share;
        Flocking {
            acceleration: dimensions.project(social + crowding.push * params.separation),
            neighbors,
            shares_point: crowding.nearness.gt(1.5 / SAME_POINT) & params.separation.gt(0.0),
        }
    }

    /// Sums a bird's neighbors, by the cheaper loop if all of them count.
    #[inline(always)]
    fn sum_neighbors<const FLAT: bool, L: Lane>(
        &self,
        own: &impl Read<L>,
        around: &impl Neighborhood<L>,
    ) -> NeighborSums<L> {
        let zero = Vec3::zero();
        let nothing = (
            Flockmates { count: Word::splat(0), offset: zero, minus_velocity: zero },
            Crowding { push: zero, nearness: Float::splat(0.0) },
        );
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

    /// The innermost loops. `FILTERED` adds the tests of species and field of view.
    #[inline(always)]
    fn accumulate<const FLAT: bool, const FILTERED: bool, L: Lane>(
        &self,
        own: &impl Read<L>,
        around: &impl Neighborhood<L>,
        nothing: NeighborSums<L>,
    ) -> NeighborSums<L> {
        let dimensions = Dimensions { is_flat: FLAT };
        let params = self.species.params(own.get(dimensions.id()));
        let (backward, _) = (-dimensions.velocity(own)).direction_or(Vec3::zero());
        let near_squared = params.neighbor_radius * params.neighbor_radius;
        let too_close_squared = params.separation_radius * params.separation_radius;
        let signed_cosine_squared = Float::param(if self.view_cosine > -1.0 {
            self.view_cosine * self.view_cosine.abs()
        } else {
            -2.0
        });

        around.fold_sampled::<FLAT, _, _>(
            Search { inner_radius: self.separation_radius, round: self.step },
            nothing,
            #[inline(always)]
            |mates, sample, other| {
                let (away, square) = (sample.away, sample.distance_squared);
                let mut is_seen = square.lt(near_squared);
                if FILTERED {
                    // Signed squares compare the cosines without a root.
                    let level = away.x * backward.x + away.y * backward.y;
                    let ahead = if FLAT { level } else { level + away.z * backward.z };
                    is_seen = is_seen
                        & (ahead * ahead.abs()).ge(signed_cosine_squared * square)
                        & (other.get(dimensions.id()) - params.species_ids.0).lt(params.species_ids.1);
                }
                let weight = sample.weight.to_float();
                let away = keep(is_seen, away * weight);
                let velocity = keep(is_seen, dimensions.velocity(other) * weight);
                Flockmates {
                    count: mates.count + is_seen.keep_word(sample.weight),
                    offset: dimensions.project(mates.offset - away),
                    minus_velocity: dimensions.project(mates.minus_velocity - velocity),
                }
            },
            #[inline(always)]
            |crowding, sample| {
                let square = sample.distance_squared;
                let nearness = square.lt(too_close_squared).keep(1.0 / square.max(SAME_POINT));
                let push = sample.away * (nearness * sample.weight.to_float());
                Crowding {
                    push: dimensions.project(crowding.push + push),
                    nearness: crowding.nearness + nearness,
                }
            },
        )
    }
}

/// The vector where the mask holds, and zero elsewhere.
#[inline(always)]
fn keep<L: Lane>(mask: Mask<L>, Vec3 { x, y, z }: Vec3<L>) -> Vec3<L> {
    Vec3::new(
        mask.keep_word(x.as_word()).as_float(),
        mask.keep_word(y.as_word()).as_float(),
        mask.keep_word(z.as_word()).as_float(),
    )
}
