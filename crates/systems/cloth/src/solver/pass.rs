//! One vertex's arithmetic in a pass, and before the first.

use teem_compute::columns::{Column, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Vec3, skip_unless, when, when_set};

use super::matrix::Coefficient;
use super::{BASE, GAPS, KICK, OWN_WEIGHT, PASS_VELOCITY, Plane, SHIFT};
use crate::contacts::exit_speed;
use crate::schedule::{LOOK_AHEAD, Schedule};
use crate::state::{POSITION, VELOCITY};
use crate::tethers::restrain;

/// A gap above this many meters stands for no plane.
const NO_PLANE: f32 = 1e9;

/// A vertex is pinched between two planes if the cosine between their normals is below this. It then has no friction, so
/// that it slips out before an arm that swings through a hip closes on it.
pub(crate) const PINCHED: f32 = -0.5;

/// The terms of some vertices, as a backend's loop finds them.
pub(super) trait Terms<L: Lane> {
    type Term: Term<L>;

    /// Adds up the terms that have a spring, or the others.
    fn sum<const SPRINGS: bool>(&self, start: Vec3<L>, value: impl Fn(&Self::Term) -> Vec3<L>) -> Vec3<L>;

    /// Adds up the terms that have a spring, two at a time.
    fn sum_pairs(&self, value: impl Fn([&Self::Term; 2]) -> Vec3<L>) -> Vec3<L>;
}

pub(super) trait Term<L: Lane> {
    fn get(&self, coefficient: Coefficient) -> Float<L>;

    /// A vector of the neighbor's, from the columns that the loop is over.
    fn neighbor(&self, column: Column<[f32; 3]>) -> Vec3<L>;
}

/// What is the same for all the passes of an interval.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub schedule: Schedule,
    pub has_tethers: bool,
    pub has_planes: bool,
}

impl Pass {
    /// Readies a vertex for the first pass, and applies an interval's internal friction. The terms read the vertices'
    /// state. It returns the position to publish.
    #[inline(always)]
    pub(super) fn start<L: Lane>(
        &self,
        terms: &impl Terms<L>,
        [vertex, input]: [&impl Read<L>; 2],
        work: &mut impl Write<L>,
    ) -> Vec3<L> {
        let (position, own) = (vertex.get(POSITION), vertex.get(VELOCITY));
        let velocity = when_set(
            self.schedule.damping != glam::Vec3::ZERO,
            own,
            #[inline(always)]
            || {
                let by_springs = terms.sum::<true>(
                    Vec3::zero(),
                    #[inline(always)]
                    |term| {
                        let (offset, relative) =
                            (term.neighbor(POSITION) - position, term.neighbor(VELOCITY) - own);
                        let along = relative.dot(offset) / (offset.length_squared() + 1e-20);
                        offset * (along * term.get(Coefficient::LinkDamping))
                            + relative * term.get(Coefficient::BendingDamping)
                    },
                );
                let impulse = terms.sum::<false>(
                    by_springs,
                    #[inline(always)]
                    |term| (term.neighbor(VELOCITY) - own) * term.get(Coefficient::BendingDamping),
                );
                own + impulse * input.get(OWN_WEIGHT)
            },
        );
        work.set(PASS_VELOCITY, velocity);
        work.set(SHIFT, Vec3::zero());
        let [first, second] = Plane::BOTH;
        work.set(GAPS, Vec3::new(input.get(first.gap()), input.get(second.gap()), Float::splat(0.0)));
        input.get(BASE) + velocity * Float::param(LOOK_AHEAD * self.schedule.pass)
    }

    /// What the springs and hinges add to the velocity of a vertex of unit weight that has published `own`, in m/s. The terms
    /// read the published positions.
    #[inline(always)]
    pub(super) fn elastic_kick<L: Lane>(terms: &impl Terms<L>, own: Vec3<L>) -> Vec3<L> {
        let by_springs = terms.sum_pairs(
            #[inline(always)]
            |[one, other]| {
                let (to_one, to_other) =
                    (one.neighbor(super::AHEAD) - own, other.neighbor(super::AHEAD) - own);
                let first = to_one.length_squared() + one.get(Coefficient::Softening);
                let second = to_other.length_squared() + other.get(Coefficient::Softening);
                // A division is the slowest operation here, and one serves both. It rounds differently at a spring's two
                // ends, so it comes after the difference, in which nearly all cancels.
                let inverse = 1.0 / (first * second);
                let of_one = one.get(Coefficient::Gain) * first - one.get(Coefficient::Relief);
                let of_other = other.get(Coefficient::Gain) * second - other.get(Coefficient::Relief);
                to_one * (of_one * (second * inverse)) + to_other * (of_other * (first * inverse))
            },
        );
        terms.sum::<false>(
            by_springs,
            #[inline(always)]
            |term| (term.neighbor(super::AHEAD) - own) * term.get(Coefficient::Gain),
        )
    }

    /// Moves a vertex through a pass in which its neighbors and contacts add `kick` times its weight to its velocity. It returns
    /// the position to publish.
    #[inline(always)]
    pub(super) fn advance<L: Lane>(
        &self,
        kick: Vec3<L>,
        input: &impl Read<L>,
        work: &mut impl Write<L>,
    ) -> Vec3<L> {
        let (pass, shift) = (self.schedule.pass, work.get(SHIFT));
        let free = work.get(PASS_VELOCITY) + (kick * input.get(OWN_WEIGHT) + input.get(KICK));
        let mut velocity = when_set(
            self.has_tethers,
            free,
            #[inline(always)]
            || free + restrain(shift + free * Float::param(pass), input) * Float::param(1.0 / pass),
        );
        if self.has_planes {
            let gaps;
            (velocity, gaps) = self.meet_planes(velocity, work.get(GAPS), input);
            work.set(GAPS, gaps);
        }
        let shift = shift + velocity * Float::param(pass);
        work.set(PASS_VELOCITY, velocity);
        work.set(SHIFT, shift);
        input.get(BASE) + (shift + velocity * Float::param(LOOK_AHEAD * pass))
    }

    /// The velocity that keeps a vertex off its contact planes, with Coulomb's friction, and its gaps after the pass.
    #[inline(always)]
    fn meet_planes<L: Lane>(
        &self,
        mut velocity: Vec3<L>,
        gaps: Vec3<L>,
        input: &impl Read<L>,
    ) -> (Vec3<L>, Vec3<L>) {
        let (pass, mut gaps) = (self.schedule.pass, [gaps.x, gaps.y]);
        let [first, second] = Plane::BOTH;
        let is_pinched = when(
            gaps[1].lt(NO_PLANE),
            Mask::splat(false),
            #[inline(always)]
            || input.get(first.normal()).dot(input.get(second.normal())).lt(PINCHED),
        );
        // The nearer plane has the last word.
        for index in [1, 0] {
            let (plane, gap) = (Plane::BOTH[index], gaps[index]);
            velocity = skip_unless(
                gap.lt(NO_PLANE),
                velocity,
                #[inline(always)]
                || {
                    let (normal, relative) =
                        (input.get(plane.normal()), velocity - input.get(plane.velocity()));
                    let least =
                        gap.gt(0.0).select(gap * Float::param(-1.0 / pass), exit_speed(gap, &self.schedule));
                    let (outward, push) = (relative.dot(normal), least - relative.dot(normal));
                    when(
                        push.gt(0.0),
                        velocity,
                        #[inline(always)]
                        || {
                            let friction = (!is_pinched).keep(input.get(plane.friction()) * push);
                            velocity + normal * push - (relative - normal * outward).capped(friction)
                        },
                    )
                },
            );
        }
        for (plane, gap) in Plane::BOTH.into_iter().zip(&mut gaps) {
            *gap = skip_unless(
                gap.lt(NO_PLANE),
                *gap,
                #[inline(always)]
                || {
                    *gap + (velocity - input.get(plane.velocity())).dot(input.get(plane.normal()))
                        * Float::param(pass)
                },
            );
        }
        (velocity, Vec3::new(gaps[0], gaps[1], Float::splat(0.0)))
    }
}
