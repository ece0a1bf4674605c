//! The last sweep of a step: people take their predicted positions, enter, arrive and find their way on.

use std::ops::Range;

use teem_compute::columns::{Read, Write};
use teem_compute::grid::{NeighborKernel, Neighborhood, Outlook, TALLIES};
use teem_compute::lane::{Float, Lane, Mask, Word, when, when_set};
use teem_world::World;

use crate::pedestrian::{BEND, Yielding, doorway};
use crate::plane::Vec2;
use crate::routes::STANDING_LEG;
use crate::spec::{CrowdSpec, Model};
use crate::state::*;
use crate::terrain::Body;
use crate::wayfinding::{Found, Journey, Wayfinding};
use crate::weiss::START;

/// m: a person makes progress each time that they come this much nearer than ever.
const PROGRESS_STEP: f32 = 0.25;

/// s: how long those behind still follow someone who has arrived.
pub(crate) const LEAVING_TIME: f32 = 2.0;

/// m: the room of someone who is past all walls.
const NO_WALLS: f32 = 1e4;

/// m above their feet: where a moving collider meets a person.
const HIP: f32 = 0.9;

/// m/s: at about this speed a person faces their route as much as the way that they move.
const FACING_SPEED: f32 = 0.5;

/// s: how long they take to turn their body.
pub(crate) const FACING_TIME: f32 = 0.15;

pub(crate) struct Settle<'a> {
    pub spec: &'a CrowdSpec,
    pub world: &'a World,
    pub wayfinding: Wayfinding<'a>,
    /// The last pass over pedestrians' contacts, which shares this sweep's search for neighbors.
    pub last_contacts: Option<Yielding<'a>>,
    /// The share of the way to where they want to face that they turn.
    pub turning: f32,
}

impl NeighborKernel for Settle<'_> {
    /// Whether someone is on the place where the person is due to enter, and how far contacts push them.
    type Percept<L: Lane> = (Mask<L>, Vec2<L>);

    fn carried(&self) -> Range<usize> {
        if self.wayfinding.is_survey { everything(self.wayfinding.model.layout()) } else { 0..0 }
    }

    #[inline(always)]
    fn perceive<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> Self::Percept<L> {
        let push = match &self.last_contacts {
            Some(yielding) => yielding.second_pass(own, around),
            None => Vec2::zero(),
        };
        let is_taken = when(
            Stages::read(own).is(Stage::Entering),
            Mask::splat(false),
            #[inline(always)]
            || {
                let (position, height) = (Vec2::read(own, PREDICTED), own.get(HEIGHT));
                around.fold::<true, _>(
                    Float::param(self.wayfinding.walk.ranges.contact),
                    Mask::splat(false),
                    #[inline(always)]
                    |is_taken, neighbor, other| {
                        let bodies = own.get(RADIUS) + other.get(RADIUS);
                        let overlaps =
                            (Vec2::read(other, PREDICTED) - position).length_squared().lt(bodies * bodies);
                        let stage = Stages::read(other);
                        let is_due_first = stage.is(Stage::Entering) & other.get(ID).lt(own.get(ID));
                        let is_there = is_level_with(other, height) & (stage.is_shown() | is_due_first);
                        is_taken | (neighbor.is_near & overlaps & is_there)
                    },
                )
            },
        );
        (is_taken, push)
    }

    #[inline(always)]
    fn act<L: Lane>(
        &self,
        own: &impl Read<L>,
        (is_taken, push): Self::Percept<L>,
        outlook: &impl Outlook<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let Wayfinding { walk, model, .. } = self.wayfinding;
        let (terrain, now, is_survey) =
            (walk.terrain, Word::param(walk.step), Mask::param(self.wayfinding.is_survey));
        let (before, body) = (Stages::read(own), self.make_way(own, push));
        let spot = terrain.locate(body.layer, body.position);
        let (stage, due) = self.follow_clock(own, is_taken);
        let found = self.wayfinding.find(own, stage, spot, body.position, outlook);
        let (Found { journey: Journey { leg, choices, .. }, way, has_reached }, (after, due)) =
            (found, self.see_off(found, due));

        let has_begun = !stage.word.is(before.word) & !stage.is(Stage::Gone);
        let is_nearer = stage.is(Stage::Walking) & way.remaining.lt(own.get(REMAINING) - PROGRESS_STEP);
        let has_progressed = has_begun | has_reached | is_nearer & !is_survey;
        let is_new = stage.has_way() & (has_progressed | !leg.is(own.get(LEG)) | is_survey);
        next.set(STAGE, after.word);
        next.set(DUE, due);
        next.set(LAST_PROGRESS, has_progressed.select(now, own.get(LAST_PROGRESS)));
        next.set(REMAINING, is_new.select(way.remaining, own.get(REMAINING)));
        next.set(LEG, leg);
        next.set(ROUTE, way.route);
        next.set(CHOICES, choices);

        // Those who leave go straight on from the threshold.
        let (room, is_leaving, was_leaving) =
            (terrain.room(spot), after.is(Stage::Leaving), before.is(Stage::Leaving));
        let heading = self.wayfinding.jostle(own, way.heading, room);
        let onward = was_leaving.select(Vec2::read(own, HEADING), heading);
        is_leaving
            .select(onward, after.is(Stage::Walking).select(heading, Vec2::zero()))
            .write(next, HEADING);
        if model == Model::Pedestrian {
            next.set(BEND, way.turn.abs());
            doorway::measure(
                terrain,
                (spot, body.position, onward),
                (is_leaving & !was_leaving, was_leaving),
                own,
                next,
            );
        }
        Body { room: is_leaving.select(Float::splat(NO_WALLS), room), ..body }.write(next);
        body.position.write(next, POSITION);
        next.set(HEIGHT, terrain.height(body.layer, body.position));

        let (velocity, moved) = self.motion(own, body);
        (is_survey | !before.is_present()).select(Vec2::read(own, VELOCITY), velocity).write(next, VELOCITY);
        let facing = velocity + way.heading * Float::splat(FACING_SPEED);
        next.set(GAIT, self.gait(own, moved, facing, !before.is_present()).word());
        [Word::splat(0); _]
    }
}

impl Settle<'_> {
    /// A person's body after a push, out of the way of moving colliders, and in a survey, of walls that are new.
    #[inline(always)]
    fn make_way<L: Lane>(&self, own: &impl Read<L>, mut push: Vec2<L>) -> Body<L> {
        let (terrain, is_survey) = (self.wayfinding.walk.terrain, self.wayfinding.is_survey);
        let (stage, body) = (Stages::read(own), Body::read(own));
        let is_to_come = stage.is(Stage::Entering) | stage.is(Stage::Expected);
        let must_check = Mask::param(is_survey) & (stage.is_shown() | is_to_come);
        let body = when(
            must_check,
            body,
            #[inline(always)]
            || {
                let spot = terrain.locate(body.layer, body.position);
                let position = terrain.is_buried(spot).select(body.position - spot.offset, body.position);
                Body { position, room: Float::splat(0.0), ..body }
            },
        );
        for collider in self.world.colliders() {
            push = when_set(
                collider.is_moving() && !is_survey,
                push,
                #[inline(always)]
                || {
                    let nearest = collider.nearest(body.position.with_z(own.get(HEIGHT) + HIP));
                    push + Vec2::below(nearest.normal) * (own.get(RADIUS) - nearest.distance).max(0.0)
                },
            );
        }
        terrain.slide(own, body, push, must_check | stage.is_present() & push.length_squared().gt(0.0))
    }

    /// The stage after each that is timed has ended, and when that one is due to.
    #[inline(always)]
    fn follow_clock<L: Lane>(&self, own: &impl Read<L>, is_taken: Mask<L>) -> (Stages<L>, Word<L>) {
        let (stage, due, now) = (Stages::read(own), own.get(DUE), Word::param(self.wayfinding.walk.step));
        let enters = stage.is(Stage::Entering) & !is_taken & !now.lt(due);
        let stage = stage
            .advance(enters, Stage::Reacting)
            .advance(enters & own.get(LEG).is(STANDING_LEG), Stage::Standing)
            // They join the grid a step early, to see whether their place is clear.
            .advance(stage.is(Stage::Expected) & !(now + 1).lt(due), Stage::Entering);
        let due = enters.select(now + own.get(REACTION), due);
        let stage = stage
            .advance(stage.is(Stage::Reacting) & !now.lt(due), Stage::Walking)
            .advance(stage.is(Stage::Leaving) & due.lt(now), Stage::Gone);
        (stage, due)
    }

    /// The same after pedestrians who arrive have begun to leave.
    #[inline(always)]
    fn see_off<L: Lane>(&self, found: Found<L>, due: Word<L>) -> (Stages<L>, Word<L>) {
        let (Wayfinding { walk, model, .. }, stage) = (&self.wayfinding, found.journey.stage);
        if *model == Model::Weiss {
            return (stage, due);
        }
        let leaves = found.has_reached & stage.is(Stage::Gone);
        let end = Word::param(walk.step.saturating_add((LEAVING_TIME / walk.dt) as u32));
        (stage.advance(leaves, Stage::Leaving), leaves.select(end, due))
    }

    /// The velocity, and the distance walked.
    #[inline(always)]
    fn motion<L: Lane>(&self, own: &impl Read<L>, body: Body<L>) -> (Vec2<L>, Float<L>) {
        let moved = body.position - Vec2::read(own, POSITION);
        let per_second =
            Float::param(if self.wayfinding.is_survey { 0.0 } else { 1.0 / self.wayfinding.walk.dt });
        let velocity = match self.wayfinding.model {
            Model::Pedestrian => moved * per_second,
            Model::Weiss => ((body.position - Vec2::read(own, START)) * per_second)
                .capped(own.get(DESIRED) * Float::param(self.spec.weiss.max_speed_factor)),
        };
        (velocity, moved.length())
    }

    #[inline(always)]
    fn gait<L: Lane>(
        &self,
        own: &impl Read<L>,
        moved: Float<L>,
        facing: Vec2<L>,
        is_unseen: Mask<L>,
    ) -> Gait<L> {
        let gait = Gait::read(own);
        let turning = is_unseen.select(Float::splat(1.0), Float::param(self.turning));
        let turn = facing.length_squared().gt(0.01).keep(around(gait.facing, facing.angle()) * turning);
        Gait { facing: gait.facing + turn, phase: gait.phase + moved * Float::param(1.0 / self.spec.stride) }
    }
}
