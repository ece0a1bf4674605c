//! What a pedestrian makes of the people ahead.

use teem_compute::columns::Read;
use teem_compute::grid::Neighborhood;
use teem_compute::lane::{Float, Lane, Mask, when};

use super::{Calibration, STEERING};
use crate::plane::Vec2;
use crate::state::{DESIRED, HEADING, HEIGHT, RADIUS, ROOM, VELOCITY, is_level_with};
use crate::terrain::Wall;

/// m: the gap when nobody is in the way.
const OPEN_GAP: f32 = 100.0;

/// m from a wall: people have no room to spread out, and all that they want.
const CONFINED: f32 = 1.2;
const OPEN: f32 = 4.0;

/// 1/m: how sharply the side on which to pass someone follows from where they are.
const DECISIVENESS: f32 = 20.0;

/// Someone oncoming is passed on the right even if they are this much over `DECISIVENESS` to that side.
const RIGHT_BIAS: f32 = 0.6;

teem_compute::lanes! {
    /// Sums over the people in sight, each weighted by `(1 - d² / sight²)²` unless it says otherwise.
    pub(super) struct Impression<L> {
        /// Of everyone, the person included.
        pub nearness: Float<L>,
        /// Of the cosine to those ahead.
        pub ahead: Float<L>,
        /// The same, times how directly they come the other way.
        pub oncoming: Float<L>,
        /// Of the urges to bear right, with weights of their own.
        pub rightward: Float<L>,
        /// m: the least free way to someone who leads or comes head on.
        pub gap: Float<L>,
    }
}

/// The direction in which a person walks.
#[inline(always)]
pub(super) fn course<L: Lane>(heading: Vec2<L>, steering: Float<L>) -> Vec2<L> {
    (heading + heading.left() * steering).direction().0
}

/// `screen` is the nearest wall, measured from the person, for those who `have_screen`.
#[inline(always)]
pub(super) fn look_ahead<L: Lane>(
    calibration: &Calibration,
    own: &impl Read<L>,
    around: &impl Neighborhood<L>,
    (screen, has_screen): (Wall<L>, Mask<L>),
) -> Impression<L> {
    let (heading, radius, height) = (Vec2::read(own, HEADING), own.get(RADIUS), own.get(HEIGHT));
    let course = course(heading, own.get(STEERING));
    let per_desired = heading * (1.0 / own.get(DESIRED).max(1e-3));
    // Ranges are those for two people of this size, which keeps their divisions out of the loop.
    let per_spacing = 1.0 / (radius * 2.0 + Float::param(calibration.spacing_range));
    let per_passing = 1.0 / (radius * 2.0 + Float::param(calibration.passing_room));
    let (sight, zero) = (Float::param(calibration.sight), Float::splat(0.0));
    let openness = ((own.get(ROOM) - CONFINED) * (1.0 / (OPEN - CONFINED))).clamp(0.0, 1.0);
    let (spreading, detour) =
        (openness * Float::param(calibration.spreading), openness * Float::param(calibration.detour));
    let per_sight = 1.0 / (sight * sight);
    around.fold::<true, _>(
        sight,
        Impression {
            nearness: zero,
            ahead: zero,
            oncoming: zero,
            rightward: zero,
            gap: Float::splat(OPEN_GAP),
        },
        #[inline(always)]
        |sums, neighbor, other| {
            // Read before any branch, their bounds are checked once for a whole run.
            let (others, velocity) = (Vec2::read(other, HEADING), Vec2::read(other, VELOCITY));
            let (offset, bodies) = (Vec2::below(neighbor.offset), radius + other.get(RADIUS));
            let is_seen = neighbor.is_near & is_level_with(other, height);
            let is_seen = when(
                has_screen,
                is_seen,
                #[inline(always)]
                || is_seen & !is_behind(screen, offset),
            );
            let closeness = is_seen.keep(1.0 - neighbor.distance_squared * per_sight);
            let sums = Impression { nearness: sums.nearness + closeness * closeness, ..sums };
            let (forward, is_on_course) = (offset.dot(heading), offset.dot(course).gt(0.0));
            when(
                is_seen & (forward.gt(0.0) | is_on_course),
                sums,
                #[inline(always)]
                || {
                    let distance = neighbor.distance_squared.sqrt();
                    let per_distance = forward.gt(0.0).keep(1.0 / distance.max(1e-6));
                    let (leftward, oncoming) = (heading.cross(offset), (-heading.dot(others)).max(0.0));
                    let weight = closeness * closeness * forward * per_distance;

                    let beside =
                        (course.cross(offset).abs() - bodies * Float::param(calibration.lane)).max(0.0);
                    let free = (distance - (bodies + Float::param(calibration.buffer))).max(0.0);
                    let trust = 1.0 + oncoming * oncoming * Float::param(calibration.oncoming_trust);
                    let gap = (free + beside * Float::param(calibration.lane_falloff)) * trust;
                    let leads = (forward + offset.dot(others)).gt(0.0) | oncoming.gt(0.5);

                    let squeeze = (1.0 - distance * per_spacing).max(0.0);

                    let slowness = (1.0 - velocity.dot(per_desired)).max(0.0);
                    let fanning = closeness * (1.0 - oncoming) * (spreading + slowness * detour);
                    let spacing =
                        (squeeze * squeeze * Float::param(calibration.spacing) + fanning) * leftward;
                    let urgency =
                        Float::param(calibration.overtaking) + oncoming * Float::param(calibration.dodging);
                    let side = (leftward * DECISIVENESS + oncoming * RIGHT_BIAS).clamp(-1.0, 1.0);
                    let in_path = (1.0 - leftward.abs() * per_passing).max(0.0);
                    let side_step = (urgency * slowness) * (closeness * forward) * (in_path * side);
                    Impression {
                        nearness: sums.nearness,
                        ahead: sums.ahead + weight,
                        oncoming: sums.oncoming + weight * oncoming,
                        rightward: sums.rightward + (spacing + side_step) * per_distance,
                        gap: (is_on_course & leads).select(sums.gap.min(gap), sums.gap),
                    }
                },
            )
        },
    )
}

/// Whether the line from the origin to `offset` crosses a wall.
#[inline(always)]
fn is_behind<L: Lane>(wall: Wall<L>, offset: Vec2<L>) -> Mask<L> {
    let (own_side, turn) = (wall.start.cross(wall.along), offset.cross(wall.along));
    let from_start = offset.cross(wall.start);
    (own_side * (own_side - turn)).lt(0.0) & (from_start * (from_start + turn)).lt(0.0)
}
