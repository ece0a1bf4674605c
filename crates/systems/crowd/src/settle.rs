//! The last sweep of a step: people take their predicted positions, enter, arrive and find their way on.

use teem_compute::columns::{Read, Write};
use teem_compute::grid::{NeighborKernel, Neighborhood, Outlook, TALLIES};
use teem_compute::lane::{Float, Lane, Mask, Word, when, when_set};
use teem_world::World;

use crate::plane::Vec2;
use crate::spec::{CrowdSpec, Model};
use crate::state::*;
use crate::terrain::Body;
use crate::wayfinding::{Found, Wayfinding};
use crate::weiss::START;

/// m: a person makes progress each time that they come this much nearer than ever.
const PROGRESS_STEP: f32 = 0.25;

/// s: how long those behind still follow someone who has arrived.
const LEAVING_TIME: f32 = 2.0;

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
    /// The share of the way to where they want to face that they turn.
    pub turning: f32,
}

impl NeighborKernel for Settle<'_> {
    /// Whether someone is on the place where the person is due to enter.
    type Percept<L: Lane> = Mask<L>;

    #[inline(always)]
    fn perceive<L: Lane>(&self, own: &impl Read<L>, around: &impl Neighborhood<L>) -> Mask<L> {
        when(
            Task::read(own).is(Status::Entering),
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
                        let is_due_first = is_level_with(other, height) & other.get(ID).lt(own.get(ID));
                        is_taken
                            | (neighbor.is_near
                                & overlaps
                                & (is_level_with(other, height - ALOFT) | is_due_first))
                    },
                )
            },
        )
    }

    #[inline(always)]
    fn act<L: Lane>(
        &self,
        own: &impl Read<L>,
        is_taken: Mask<L>,
        outlook: &impl Outlook<L>,
        next: &mut impl Write<L>,
    ) -> [Word<L>; TALLIES] {
        let (terrain, now) = (self.wayfinding.walk.terrain, Word::param(self.wayfinding.step));
        let is_survey = Mask::param(self.wayfinding.is_survey);
        let body = self.make_way(own);
        let spot = terrain.locate(body.layer, body.position);
        let (task, since, enters) = self.admit(own, is_taken);

        let found = self.wayfinding.find(own, task, spot, body.position, outlook);
        let has_progressed = found.has_reached | found.remaining.lt(own.get(REMAINING) - PROGRESS_STEP);
        let is_walking = task.is(Status::Walking);
        let is_new = has_progressed | found.has_changed | enters | is_survey;
        let has_set_off = is_walking & !now.lt(since);
        let since = (found.has_reached | has_progressed & has_set_off & !is_survey).select(now, since);

        if self.wayfinding.is_survey {
            carry(own, next);
        }
        let task_after = self.see_off(found, since);
        let is_leaving = task_after.is(Status::Leaving);
        next.set(TASK, task_after.word);
        next.set(SINCE, since);
        next.set(REMAINING, (is_walking & is_new).select(found.remaining, own.get(REMAINING)));
        let room = terrain.room(spot);
        let heading = self.wayfinding.jostle(own, found.heading, room);
        let heading = (has_set_off & task_after.is(Status::Walking)).select(heading, Vec2::zero());
        is_leaving.select(Vec2::read(own, HEADING), heading).write(next, HEADING);
        Body { room: is_leaving.select(Float::splat(NO_WALLS), room), ..body }.write(own, next);
        body.position.write(next, POSITION);
        next.set(
            HEIGHT,
            terrain.height(body.layer, body.position) + task.is(Status::Entering).keep(Float::splat(ALOFT)),
        );

        let (velocity, moved) = self.motion(own, body);
        (is_survey | !Task::read(own).is_present())
            .select(Vec2::read(own, VELOCITY), velocity)
            .write(next, VELOCITY);
        self.gait(
            own,
            moved,
            velocity + found.heading * Float::splat(FACING_SPEED),
            !Task::read(own).is_present(),
        )
        .write(next);
        [Word::splat(0); _]
    }
}

impl Settle<'_> {
    /// A person's body, out of the way of moving colliders, and in a survey, of walls that are new.
    #[inline(always)]
    fn make_way<L: Lane>(&self, own: &impl Read<L>) -> Body<L> {
        let (terrain, is_survey) = (self.wayfinding.walk.terrain, self.wayfinding.is_survey);
        let (task, body) = (Task::read(own), Body::read(own));
        let must_check = Mask::param(is_survey) & !task.is(Status::Leaving) & !task.is(Status::Gone);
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
        let mut push = Vec2::zero();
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
        terrain.slide(own, body, push, must_check | task.is_present() & push.length_squared().gt(0.0))
    }

    /// The task and `SINCE` after those who are due have come a stage nearer, and who has just entered.
    #[inline(always)]
    fn admit<L: Lane>(&self, own: &impl Read<L>, is_taken: Mask<L>) -> (Task<L>, Word<L>, Mask<L>) {
        let (task, since, now) = (Task::read(own), own.get(SINCE), Word::param(self.wayfinding.step));
        // They join the grid a step early, to see whether their place is clear.
        let is_due = task.is(Status::Expected) & !(now + 1).lt(since);
        let enters = task.is(Status::Entering) & !is_taken & !now.lt(since);
        // A negative reaction time marks those who only stand.
        let reaction = own.get(REMAINING);
        let entered = reaction.lt(0.0).select(
            (task.with(Status::Standing), Word::splat(0)),
            (task.with(Status::Walking), now + reaction.to_word()),
        );
        let (task, since) = enters.select(entered, (is_due.select(task.with(Status::Entering), task), since));
        (task, since, enters)
    }

    /// The task after pedestrians who arrive have begun to leave, and those who did so long ago have gone.
    #[inline(always)]
    fn see_off<L: Lane>(&self, Found { task, has_reached, .. }: Found<L>, since: Word<L>) -> Task<L> {
        if self.wayfinding.model == Model::Weiss {
            return task;
        }
        let steps = Word::param((LEAVING_TIME / self.wayfinding.walk.dt) as u32);
        let has_left = task.is(Status::Leaving) & (since + steps).lt(Word::param(self.wayfinding.step));
        let task = (has_reached & task.is(Status::Gone)).select(task.with(Status::Leaving), task);
        has_left.select(task.with(Status::Gone), task)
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
