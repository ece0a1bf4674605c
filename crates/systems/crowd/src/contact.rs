//! Finding the bodies that overlap, for the Jacobi passes by which both models push them apart.

use teem_compute::columns::Read;
use teem_compute::grid::{Disc, Interaction, Neighbor, Neighborhood};
use teem_compute::lane::{Float, Lane, Lanes, Mask, Word, when};
use teem_compute::random::mix;

use crate::state::{ID, PREDICTED, RADIUS, can_interact};
use crate::vec2::Vec2;

/// Bodies whose squared distance is below this, in m², are on the same point.
const SAME_POINT: f32 = 1e-12;

/// Two bodies that overlap.
#[derive(Clone, Copy)]
pub(crate) struct Contact<L: Lane> {
    /// The unit vector toward the other.
    pub toward: Vec2<L>,
    /// How deep they overlap, in meters.
    pub depth: Float<L>,
}

/// How a model responds to contacts. Mark its functions `#[inline(always)]`.
pub(crate) trait ContactResponse: Sync {
    /// Bodies touch at this multiple of their radii.
    const SKIN: f32;

    /// What is added up over a person's contacts.
    type Accumulator<L: Lane>: Lanes<L>;

    fn zero<L: Lane>() -> Self::Accumulator<L>;

    fn add<L: Lane>(
        &self,
        sum: Self::Accumulator<L>,
        contact: Contact<L>,
        own: &impl Read<L>,
        other: &impl Read<L>,
    ) -> Self::Accumulator<L>;

    /// The displacement that the summed contacts give the person.
    fn shift<L: Lane>(&self, sum: Self::Accumulator<L>) -> Vec2<L>;
}

/// Folds a response over everyone that an `active` person's predicted body overlaps. They began the step within
/// `range`.
#[inline(always)]
pub(crate) fn gather<L: Lane, R: ContactResponse>(
    response: &R,
    range: f32,
    active: Mask<L>,
    own: &impl Read<L>,
    around: &impl Neighborhood<L>,
) -> R::Accumulator<L> {
    let (position, radius, id) = (Vec2::read(own, PREDICTED), own.get(RADIUS), own.get(ID));
    around.fold_sparse(
        Float::param(range),
        active,
        R::zero(),
        &Overlaps { response, own, position, radius, id },
    )
}

/// One person's search for the bodies that overlap theirs.
struct Overlaps<'a, L: Lane, R, O> {
    response: &'a R,
    own: &'a O,
    /// The person's predicted position, in meters.
    position: Vec2<L>,
    radius: Float<L>,
    id: Word<L>,
}

impl<L: Lane, R: ContactResponse, O: Read<L>> Interaction<L> for Overlaps<'_, L, R, O> {
    type Sum = R::Accumulator<L>;

    const HOT_COLUMNS: &'static [usize] = &[PREDICTED.offset(), PREDICTED.offset() + 1, RADIUS.offset()];

    #[inline(always)]
    fn own_disc(&self) -> Disc<L> {
        self.disc_of(self.own)
    }

    #[inline(always)]
    fn disc_of(&self, other: &impl Read<L>) -> Disc<L> {
        Disc { center: other.get(PREDICTED), radius: other.get(RADIUS) * R::SKIN }
    }

    #[inline(always)]
    fn add(&self, sum: Self::Sum, neighbor: Neighbor<L>, other: &impl Read<L>) -> Self::Sum {
        let (offset, reach) =
            (Vec2::read(other, PREDICTED) - self.position, (self.radius + other.get(RADIUS)) * R::SKIN);
        let square = offset.length_squared();
        when(
            square.lt(reach * reach) & !other.get(ID).is(self.id),
            sum,
            #[inline(always)]
            || {
                let (toward, distance) = when(
                    square.lt(SAME_POINT),
                    offset,
                    #[inline(always)]
                    || separation_jitter(other.get(ID)) - separation_jitter(self.id),
                )
                .direction();
                let added =
                    self.response.add(sum, Contact { toward, depth: reach - distance }, self.own, other);
                (neighbor.is_near & can_interact(self.own, other)).select(added, sum)
            },
        )
    }
}

/// A minute offset in meters, hashed from the id, which tells people on one point which way to part.
#[inline(always)]
fn separation_jitter<L: Lane>(id: Word<L>) -> Vec2<L> {
    let bits = mix(id + 1);
    Vec2::new((bits >> 16).to_float(), (bits & 0xFFFF).to_float()) * Float::splat(1e-9)
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::state::HEIGHT;
    use crate::testing::{AllPairs, Person, plain, scatter};

    /// Adds up the vectors by which bodies overlap.
    struct Penetration;

    impl ContactResponse for Penetration {
        const SKIN: f32 = 1.0;

        type Accumulator<L: Lane> = Vec2<L>;

        fn zero<L: Lane>() -> Vec2<L> {
            Vec2::zero()
        }

        fn add<L: Lane>(
            &self,
            sum: Vec2<L>,
            contact: Contact<L>,
            _: &impl Read<L>,
            _: &impl Read<L>,
        ) -> Vec2<L> {
            sum + contact.toward * contact.depth
        }

        fn shift<L: Lane>(&self, sum: Vec2<L>) -> Vec2<L> {
            sum
        }
    }

    fn penetration(own: &Person, everyone: &[Person]) -> DVec2 {
        plain(gather(&Penetration, 1.0, Mask::splat(true), own, &AllPairs { own, everyone }))
    }

    #[test]
    fn contacts_are_the_overlaps_on_one_floor() {
        let places = scatter(200, [0.0; 2], [5.0; 2]);
        let person =
            |(id, place): (u32, &DVec2)| Person::new(id, *place, DVec2::X).with(HEIGHT, (id % 2 * 3).into());
        let everyone: Vec<Person> = (0..).zip(&places).map(person).collect();
        for (index, (own, place)) in everyone.iter().zip(&places).enumerate() {
            let offsets = places.iter().skip(index % 2).step_by(2).map(|other| other - place);
            let overlap = |offset: DVec2| {
                offset.normalize_or_zero() * (2.0 * Person::RADIUS - offset.length()).max(0.0)
            };
            assert!(penetration(own, &everyone).distance(offsets.map(overlap).sum()) < 1e-4, "at {place}");
        }
    }

    #[test]
    fn two_on_one_point_part_in_opposite_directions() {
        let pair = [3, 4].map(|id| Person::new(id, DVec2::ONE, DVec2::X));
        let [first, second] = pair.map(|own| penetration(&own, &pair));
        assert!((first + second).length() < 1e-6 && (first.length() - 2.0 * Person::RADIUS).abs() < 1e-3);
    }
}
