//! Moving a ball through the colliders for one step.
//!
//! The path is a chain of straight legs. Each ends at the earliest touch among all the colliders, so a
//! bounce off one cannot carry the ball through another.

use teem_compute::lane::{Float, Lane, Mask, Vec3, repeat, when};

use crate::World;
use crate::colliders::{Impact, Path};

/// Bounces in one step. A ball that has used them all waits at the last for the next step.
const MAX_BOUNCES: u32 = 16;

/// A ball at the start of its step.
#[derive(Clone, Copy)]
pub struct Body<L: Lane> {
    /// m
    pub position: Vec3<L>,
    /// m/s: its mean over the step, if nothing is in its way.
    pub velocity: Vec3<L>,
    /// m/s: what its last velocity then has beyond that.
    pub gain: Vec3<L>,
    /// m/s²: the mean of the forces.
    pub acceleration: Vec3<L>,
    /// m
    pub radius: Float<L>,
    /// s. It ends with the scene's step, and is shorter for a ball that was born within it.
    pub step: Float<L>,
}

/// A ball at the end of its step.
#[derive(Clone, Copy)]
pub struct Journey<L: Lane> {
    /// m
    pub position: Vec3<L>,
    /// m/s
    pub velocity: Vec3<L>,
    /// Whether it touched a collider on the way.
    pub touched: Mask<L>,
    /// m: where its center was when it last did.
    pub contact: Vec3<L>,
    /// s from then to the end of the step.
    pub since_contact: Float<L>,
}

teem_compute::lanes! {
    /// The start of a straight part of the path.
    struct Leg<L> {
        position: Vec3<L>,
        velocity: Vec3<L>,
        time_left: Float<L>,
        bounces: Float<L>,
        buried: Mask<L>,
        /// Whether a surface has borne the gain.
        has_rested: Mask<L>,
    }
}

impl World {
    /// Moves each `active` ball to the end of the step. What it returns for the others means nothing.
    #[inline(always)]
    pub fn travel<L: Lane>(&self, body: Body<L>, active: Mask<L>) -> Journey<L> {
        let (position, velocity) = (body.position, body.velocity);
        let first = Leg {
            position,
            velocity,
            time_left: body.step,
            bounces: Float::splat(0.0),
            buried: Mask::splat(false),
            has_rested: Mask::splat(false),
        };
        let one_is_enough = self.colliders().len() <= 1
            && self.colliders().all(
                #[inline(always)]
                |one| one.is_convex(),
            );
        let limit = if one_is_enough { 1 } else { MAX_BOUNCES };
        let (last, unfinished) = repeat(
            limit,
            active,
            first,
            #[inline(always)]
            |active, leg| self.next_leg(body, leg, active),
        );
        let time_left = if one_is_enough { last.time_left } else { (!unfinished).keep(last.time_left) };
        let mut end = last.position + last.velocity * time_left;
        for collider in self.colliders() {
            end = collider.carry((end, body.radius), last.time_left, unfinished);
        }
        Journey {
            position: when(
                last.buried,
                end,
                #[inline(always)]
                || self.dig_out(end, body.radius, last.buried),
            ),
            velocity: last.has_rested.select(last.velocity, last.velocity + body.gain),
            touched: last.bounces.gt(0.0),
            contact: last.position,
            since_contact: last.time_left,
        }
    }

    /// The leg that starts at the next touch, and whether there is one.
    #[inline(always)]
    fn next_leg<L: Lane>(&self, body: Body<L>, leg: Leg<L>, active: Mask<L>) -> (Leg<L>, Mask<L>) {
        // A ball that is wedged would lose ever smaller parts of its speed to each side in turn and never
        // get on. Reflecting it lets it run along the crease.
        let resting_restitution = leg.bounces.ge(2.0).keep(Float::splat(1.0));
        let (mut found, mut buried) = (Mask::splat(false), leg.buried);
        let (mut earliest, mut change, mut rests) = (leg.time_left, Vec3::zero(), Mask::splat(false));
        for collider in self.colliders() {
            let path = Path {
                offset: leg.position,
                velocity: leg.velocity,
                radius: body.radius,
                duration: earliest,
            };
            let (hit, velocity) = collider.meet(path, leg.time_left, active);
            (earliest, change, rests) = when(
                hit.found,
                (earliest, change, rests),
                #[inline(always)]
                || {
                    let (change, rests) = collider.bounce(Impact {
                        velocity,
                        gain: leg.has_rested.select(Vec3::zero(), body.gain),
                        normal: hit.normal,
                        acceleration: body.acceleration,
                        step: body.step,
                        time_left: leg.time_left - hit.time,
                        resting_restitution,
                    });
                    (hit.time, change, rests)
                },
            );
            (found, buried) = (found | hit.found, buried | hit.buried);
        }
        let time = found.keep(earliest);
        let next = Leg {
            position: leg.position + leg.velocity * time,
            velocity: leg.velocity + change,
            time_left: leg.time_left - time,
            bounces: leg.bounces + found.keep(Float::splat(1.0)),
            buried,
            has_rested: leg.has_rested | rests,
        };
        (next, found)
    }

    /// Pushes a ball out of the colliders that it is in, but never into or through another.
    #[inline(always)]
    fn dig_out<L: Lane>(&self, position: Vec3<L>, radius: Float<L>, active: Mask<L>) -> Vec3<L> {
        let mut push = Vec3::zero();
        for collider in self.colliders() {
            let nearest = collider.nearest_where(position + push, active);
            push = push + nearest.normal * (radius - nearest.distance).max(0.0);
        }
        let mut share = Float::splat(1.0);
        for collider in self.colliders() {
            share = collider.free_share((position, radius), push, share, active);
        }
        position + push * share
    }
}
