//! From what a pedestrian sees to the step that they take.

use std::f32::consts::PI;

use teem_compute::columns::{Read, Write};
use teem_compute::grid::{NeighborKernel, Neighborhood, Outlook, TALLIES};
use teem_compute::lane::{Float, Lane, Word, when};

use super::sight::{Impression, course, look_ahead};
use super::{Calibration, SPEED, STEERING};
use crate::plane::Vec2;
use crate::state::{DENSITY, DESIRED, HEADING, RADIUS, Task, carry};
use crate::terrain::{Body, Wall};
use crate::walk::Walk;

/// m/s: the mean of free walking, after Weidmann.
const USUAL_SPEED: f32 = 1.34;

/// What the speed of those who leave is multiplied by. It stands for the sides of a door, which they do not feel.
const LEAVING_PACE: f32 = 0.85;

/// The tangent of the widest angle by which they leave their route.
const MAX_STEERING: f32 = 2.0;

pub(super) struct Stride<'a> {
    walk: &'a Walk<'a>,
    calibration: Calibration,
    /// The shares of the way to the wanted speed and steering that one step covers.
    speeding: f32,
    turning: f32,
    /// 1/m²: one over the integral of the weight of those ahead. That of everyone is π times as large.
    per_ahead: f32,
}

impl<'a> Stride<'a> {
    pub fn new(walk: &'a Walk, calibration: Calibration) -> Self {
        let [speeding, turning] =
            [calibration.speeding_time, calibration.turning_time].map(|time| walk.share(time));
        Self {
            walk,
            calibration,
            speeding,
            turning,
            per_ahead: 3.0 / (calibration.sight * calibration.sight),
        }
    }

    #[inline(always)]
    fn steer<L: Lane>(&self, own: &impl Read<L>, seen: Impression<L>, wall: Wall<L>) -> Float<L> {
        let Calibration { keep_right, shyness, shy_range, .. } = self.calibration;
        let (normal, distance) = wall.away(Vec2::zero());
        let nearness = (1.0 - distance / (own.get(RADIUS) + Float::param(shy_range))).max(0.0);
        let from_wall = Float::param(shyness) * nearness * Vec2::read(own, HEADING).cross(normal);
        let wanted = from_wall - seen.rightward - seen.oncoming * Float::param(keep_right);
        let steering =
            own.get(STEERING).lerp(wanted.clamp(-MAX_STEERING, MAX_STEERING), Float::param(self.turning));
        // Those who leave go straight on, as if between the sides of a passage.
        Task::read(own).is_shown().keep(steering)
    }

    /// They slow down at once, and speed up by degrees.
    #[inline(always)]
    fn speed<L: Lane>(&self, own: &impl Read<L>, seen: Impression<L>) -> Float<L> {
        let Calibration { time_gap, briskness, crowded, gap_growth, oncoming_discount, shuffle, .. } =
            self.calibration;
        let density =
            (seen.ahead - seen.oncoming * Float::param(oncoming_discount)) * Float::param(self.per_ahead);
        let time_gap =
            Float::param(time_gap) + Float::param(gap_growth) * (density - Float::param(crowded)).max(0.0);
        let pace = self.walk.pace(own)
            * Task::read(own).is_shown().select(Float::splat(1.0), Float::splat(LEAVING_PACE));
        let (slowest, fastest) = (Float::param(shuffle) * pace, own.get(DESIRED) * pace);
        let hurry = 1.0 + Float::param(briskness) * (fastest * (1.0 / USUAL_SPEED) - 1.0);
        let wanted = (seen.gap * hurry / time_gap).clamp(slowest, fastest);
        let wanted = Vec2::read(own, HEADING).length_squared().gt(0.5).keep(wanted);
        own.get(SPEED).lerp(wanted, Float::param(self.speeding)).min(wanted)
    }
}

impl NeighborKernel for Stride<'_> {
    /// With the nearest wall, measured from the person.
    type Percept<L: Lane> = (Impression<L>, Wall<L>);

    #[inline(always)]
    fn perceive<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> Self::Percept<L> {
        let (body, terrain) = (Body::read(own), self.walk.terrain);
        let is_near_wall =
            body.room.lt(Float::param(0.5 * self.calibration.sight)) & Task::read(own).is_present();
        let wall = when(
            is_near_wall,
            Wall { start: Vec2::new(Float::splat(1e3), Float::splat(0.0)), along: Vec2::zero() },
            #[inline(always)]
            || {
                let wall = terrain.wall(terrain.locate(body.layer, body.position), 0);
                Wall { start: wall.start - body.position, ..wall }
            },
        );
        (look_ahead(&self.calibration, own, around, (wall, is_near_wall)), wall)
    }

    #[inline(always)]
    fn act<L: Lane>(
        &self,
        own: &impl Read<L>,
        (seen, wall): Self::Percept<L>,
        _: &impl Outlook<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let (steering, speed) = (self.steer(own, seen, wall), self.speed(own, seen));
        let step = course(Vec2::read(own, HEADING), steering) * (speed * Float::param(self.walk.dt));
        carry(own, next);
        next.set(STEERING, steering);
        next.set(SPEED, speed);
        next.set(DENSITY, seen.nearness * Float::param(self.per_ahead / PI));
        self.walk.terrain.slide(own, Body::read(own), step, speed.gt(0.0)).write(own, next);
        [Word::splat(0); _]
    }
}
