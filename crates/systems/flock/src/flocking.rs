//! Reynolds's three rules: separation, alignment and cohesion.

use teem_compute::columns::Read;
use teem_compute::grid::Neighborhood;
use teem_compute::lane::{Float, Lane, Vec3, when, when_set};

use crate::flight::{Flight, Pilot};
use crate::state::Form;

/// m². Birds nearer than a micrometer are on the same point.
const SAME_POINT: f32 = 1e-12;

teem_compute::lanes! {
    /// Sums over the birds around one. They include the bird itself, which spares the loop a test.
    pub(crate) struct Sums<L> {
        count: Float<L>,
        offset: Vec3<L>,
        velocity: Vec3<L>,
        /// Of `d / |d|²`, over those that are too close.
        crowding: Vec3<L>,
        /// Of `1 / |d|²`, which tells when another bird is on the same point.
        nearness: Float<L>,
    }
}

impl Flight<'_> {
    /// The acceleration from the three rules, and the number of neighbors.
    #[inline(always)]
    pub(crate) fn flock<L: Lane>(&self, pilot: &Pilot<L>, sums: Sums<L>) -> (Vec3<L>, Float<L>) {
        let Pilot { bird, nature, .. } = pilot;
        let neighbors = (sums.count - 1.0).max(0.0);
        let share = neighbors.gt(0.0).keep(1.0 / neighbors.max(1.0));
        let cohesion = sums.offset * share;
        let alignment = (sums.velocity - bird.velocity * sums.count) * share;
        let rules =
            cohesion * nature.cohesion + alignment * nature.alignment - sums.crowding * nature.separation;

        // The rule gives no direction to birds on one point, so each picks its own.
        let shares_point = sums.nearness.gt(1.5 / SAME_POINT) & nature.separation.gt(0.0);
        let acceleration = when(
            shares_point,
            rules,
            #[inline(always)]
            || self.random_direction(bird.id, self.step) * nature.max_acceleration,
        );
        (acceleration, neighbors)
    }

    #[inline(always)]
    pub(crate) fn look_around<const FLAT: bool, L: Lane>(
        &self,
        own: &impl Read<L>,
        around: &impl Neighborhood<L>,
    ) -> Sums<L> {
        let zero = Float::splat(0.0);
        let nothing = Sums {
            count: zero,
            offset: Vec3::zero(),
            velocity: Vec3::zero(),
            crowding: Vec3::zero(),
            nearness: zero,
        };
        let is_choosy = self.species.are_mixed() || self.view_cosine > -1.0;
        let sums = when_set(
            is_choosy,
            nothing,
            #[inline(always)]
            || self.add_up::<FLAT, true, L>(own, around, nothing),
        );
        when_set(
            !is_choosy,
            sums,
            #[inline(always)]
            || self.add_up::<FLAT, false, L>(own, around, nothing),
        )
    }

    /// The innermost loop. `CHOOSY` adds the tests of species and field of view.
    #[inline(always)]
    fn add_up<const FLAT: bool, const CHOOSY: bool, L: Lane>(
        &self,
        own: &impl Read<L>,
        around: &impl Neighborhood<L>,
        nothing: Sums<L>,
    ) -> Sums<L> {
        let form = Form { is_flat: FLAT };
        let nature = self.species.nature(own.get(form.id()));
        let (course, _) = form.velocity(own).direction_or(Vec3::zero());
        let too_close_squared = nature.separation_radius * nature.separation_radius;
        let blind_spot = Float::param(if self.view_cosine > -1.0 {
            self.view_cosine * self.view_cosine.abs()
        } else {
            -2.0
        });

        // A bird's push is added when the next is met, by which time the division is done.
        let no_push = (Vec3::zero(), Float::splat(0.0));
        let (sums, last_push) = around.fold::<FLAT, _>(
            nature.neighbor_radius,
            (nothing, no_push),
            #[inline(always)]
            |(sums, push), neighbor, other| {
                let (offset, square) = (form.confine(neighbor.offset), neighbor.distance_squared);
                let mut is_seen = neighbor.is_near;
                if CHOOSY {
                    // Signed squares compare the cosines without a root.
                    let ahead = offset.dot(course);
                    is_seen = is_seen
                        & (ahead * ahead.abs()).ge(blind_spot * square)
                        & (other.get(form.id()) - nature.kin.0).lt(nature.kin.1);
                }
                let sums = sums.pushed(push, form);
                let seen = Sums {
                    count: sums.count + 1.0,
                    offset: form.confine(sums.offset + offset),
                    velocity: form.confine(sums.velocity + form.velocity(other)),
                    ..sums
                };
                (
                    is_seen.select(seen, sums),
                    (offset, square.lt(too_close_squared).keep(1.0 / square.max(SAME_POINT))),
                )
            },
        );
        sums.pushed(last_push, form)
    }
}

impl<L: Lane> Sums<L> {
    /// With one more bird's offset and `1 / |d|²`, which is zero unless it is too close.
    #[inline(always)]
    fn pushed(self, (offset, weight): (Vec3<L>, Float<L>), form: Form) -> Self {
        Self {
            crowding: form.confine(self.crowding + offset * weight),
            nearness: self.nearness + weight,
            ..self
        }
    }
}
