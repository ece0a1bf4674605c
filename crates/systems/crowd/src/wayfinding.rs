//! Following a route: the way along a leg, the next leg, and the choice among exits.

use teem_compute::columns::Read;
use teem_compute::grid::{Outlook, Slots};
use teem_compute::lane::{Float, Lane, Mask, Word, repeat, when};
use teem_compute::random::Stream;

use crate::plane::Vec2;
use crate::routes::{BEARINGS, FIRST_BEARING, Leg, UNGUIDED, then};
use crate::spec::Model;
use crate::state::{DESIRED, ID, POSITION, RADIUS, REMAINING, SINCE, Status, Task, VELOCITY};
use crate::terrain::{Spot, VIA_SHUT_DOOR};
use crate::walk::Walk;

/// s: how often people look at the queues, and the share of them who do each time. If all did, they would
/// swing from exit to exit together.
pub(crate) const REVIEW_PERIOD: f64 = 2.0;
const REVIEWERS: f32 = 0.15;

/// They change exits only for one that takes less than this share of the time.
const WORTH_CHANGING: f32 = 0.8;

/// The most people that they look at. Of more, they look at some that are spread through the crowd.
const SAMPLE: u32 = 512;

/// A queue that fans out from a door clears in this multiple of its people's distances over their speeds.
const FAN: f32 = 1.5;

/// s: whoever makes no progress for this long is held up.
const HELD_UP: f32 = 3.0;

/// Those who are, within this many radii of a wall, step back for this share of spells of so many seconds.
const ARCH_SPAN: f32 = 6.0;
const STEPPING_BACK: f32 = 0.35;
const JOSTLING_TIME: f32 = 0.7;

/// m: how far off the end of a bearing is taken to be, which is beyond any site.
const HORIZON: f32 = 65_536.0;

pub(crate) struct Wayfinding<'a> {
    pub walk: &'a Walk<'a>,
    pub model: Model,
    pub stream: Stream,
    /// How many steps have been taken, this one included.
    pub step: u32,
    /// How many slots the crowd has.
    pub count: u32,
    /// Whether no time passes, and people only take in a new terrain.
    pub is_survey: bool,
    /// Whether some look at the queues now.
    pub is_review: bool,
    /// Whether any group chooses among legs.
    pub has_choices: bool,
}

teem_compute::lanes! {
    pub(crate) struct Found<L> {
        pub task: Task<L>,
        /// A unit vector, or zero if there is no way.
        pub heading: Vec2<L>,
        /// m
        pub remaining: Float<L>,
        /// Whether they have just come to the end of a leg.
        pub has_reached: Mask<L>,
        /// Whether they are on another leg now.
        pub has_changed: Mask<L>,
    }
}

impl Wayfinding<'_> {
    #[inline(always)]
    pub fn find<L: Lane>(
        &self,
        own: &impl Read<L>,
        task: Task<L>,
        spot: Spot<L>,
        position: Vec2<L>,
        outlook: &impl Outlook<L>,
    ) -> Found<L> {
        let (routes, nobody) = (self.walk.routes, Mask::splat(false));
        let mut found = Found {
            task,
            heading: Vec2::zero(),
            remaining: Float::splat(1.0),
            has_reached: nobody,
            has_changed: nobody,
        };
        // Whoever comes to the end of a leg goes round again, for the way along the next.
        (found, _) = repeat(
            2,
            task.is(Status::Walking),
            found,
            #[inline(always)]
            |active, found| {
                let task = if self.has_choices {
                    self.choose(own, found.task, spot, outlook, active)
                } else {
                    found.task
                };
                let (heading, remaining) = self.way(own, task.leg(), spot, position);
                let has_set_off = !Word::param(self.step).lt(own.get(SINCE));
                // A long step may have gone right over a narrow end, which then lies behind.
                let overshoot = (-heading.dot(position - Vec2::read(own, POSITION))).max(0.0);
                let has_reached = remaining.le(overshoot + self.stretch(own))
                    & has_set_off
                    & !found.has_reached
                    & Mask::param(!self.is_survey);
                let onward = when(
                    has_reached,
                    task,
                    #[inline(always)]
                    || {
                        let next = routes.get(task.leg(), Leg::Next);
                        let done = next
                            .le(then(Status::Gone))
                            .select(task.with(Status::Gone), task.with(Status::Standing));
                        next.lt(0.0).select(done, self.task(next.to_word(), Word::splat(0)))
                    },
                );
                let has_changed = found.has_changed | !onward.leg().is(found.task.leg());
                let found = Found {
                    task: onward,
                    heading,
                    remaining,
                    has_reached: found.has_reached | has_reached,
                    has_changed,
                };
                (found, has_reached & onward.is(Status::Walking))
            },
        );
        found
    }

    /// m: how far off an end counts as reached. Two rows of bodies can wedge each other to either side of a line.
    #[inline(always)]
    fn stretch<L: Lane>(&self, own: &impl Read<L>) -> Float<L> {
        match self.model {
            Model::Pedestrian => Float::splat(0.0),
            Model::Weiss => self.is_held_up(own).keep(own.get(RADIUS)),
        }
    }

    #[inline(always)]
    fn is_held_up<L: Lane>(&self, own: &impl Read<L>) -> Mask<L> {
        (own.get(SINCE) + Word::param((HELD_UP / self.walk.dt) as u32)).lt(Word::param(self.step))
    }

    /// The heading of someone who may be part of an arch between walls. They step back at random, which
    /// brings it down. Pedestrians yield, and need not.
    #[inline(always)]
    pub fn jostle<L: Lane>(&self, own: &impl Read<L>, heading: Vec2<L>, room: Float<L>) -> Vec2<L> {
        if self.model == Model::Pedestrian {
            return heading;
        }
        when(
            self.is_held_up(own) & room.lt(own.get(RADIUS) * ARCH_SPAN),
            heading,
            #[inline(always)]
            || {
                let turn = Word::param(self.step / (JOSTLING_TIME / self.walk.dt) as u32);
                heading * (self.stream.dice((own.get(ID), turn)).unit() - STEPPING_BACK).sign()
            },
        )
    }

    #[inline(always)]
    fn task<L: Lane>(&self, leg: Word<L>, choices: Word<L>) -> Task<L> {
        Task::walking(leg, self.walk.routes.get(leg, Leg::Queue).to_word(), choices)
    }

    /// The unit vector along a leg, and the distance to its end.
    #[inline(always)]
    fn way<L: Lane>(
        &self,
        own: &impl Read<L>,
        leg: Word<L>,
        spot: Spot<L>,
        position: Vec2<L>,
    ) -> (Vec2<L>, Float<L>) {
        let routes = self.walk.routes;
        let field = routes.get(leg, Leg::Field);
        when(
            field.lt(0.0),
            self.walk.terrain.way(field.max(0.0).to_word(), spot),
            #[inline(always)]
            || {
                let angle = (own.get(ID).to_float() - routes.get(leg, Leg::FirstId))
                    * routes.get(leg, Leg::ShareEach);
                let center = Vec2::new(routes.get(leg, Leg::CircleX), routes.get(leg, Leg::CircleY));
                let opposite = center - Vec2::at_angle(angle) * routes.get(leg, Leg::CircleRadius);
                let (heading, distance) = (opposite - position).direction();
                let bearing = Vec2::at_angle((leg & (BEARINGS - 1)).to_float() * (1.0 / BEARINGS as f32));
                let bearing = leg.lt(FIRST_BEARING).select(Vec2::zero(), bearing);
                field
                    .le(UNGUIDED)
                    .select((bearing, HORIZON - bearing.dot(position)), (heading, distance - own.get(RADIUS)))
            },
        )
    }

    /// The task with the nearest exit for who has yet to choose, and with the quickest for who looks at the
    /// queues. When the terrain changes, those who do not heed queues choose anew.
    #[inline(always)]
    fn choose<L: Lane>(
        &self,
        own: &impl Read<L>,
        task: Task<L>,
        spot: Spot<L>,
        outlook: &impl Outlook<L>,
        active: Mask<L>,
    ) -> Task<L> {
        let (routes, leg) = (self.walk.routes, task.leg());
        let is_undecided = task.choices().is(0);
        when(
            active & (is_undecided | Mask::param(self.is_review || self.is_survey)),
            task,
            #[inline(always)]
            || {
                let (options, heeds) =
                    (routes.get(leg, Leg::Options).to_word(), routes.get(leg, Leg::HeedsQueues).gt(0.0));
                let is_cut_off = self.distance(leg, spot).ge(VIA_SHUT_DOOR);
                let starts_over = is_undecided | Mask::param(self.is_survey) & (is_cut_off | !heeds);
                let is_drawn = self.stream.dice((own.get(ID), Word::param(self.step))).unit().lt(REVIEWERS);
                let reviews = Mask::param(self.is_review)
                    & heeds
                    & is_drawn
                    & !starts_over
                    & task.choices().lt(Task::<L>::MAX_CHOICES);

                // The present leg is weighed first, and then each option.
                let (first, zero) = (routes.get(leg, Leg::FirstOption).to_word(), Word::splat(0));
                let ((best, _, _), _) = repeat(
                    u32::from(u16::MAX),
                    active & (starts_over | reviews) & Word::splat(1).lt(options),
                    (leg, Float::splat(f32::MAX), zero),
                    #[inline(always)]
                    |active, (best, least, turn)| {
                        let option = turn.is(0).select(leg, first + turn - 1);
                        let (distance, speed) = (self.distance(option, spot), own.get(DESIRED).max(1e-3));
                        let walking = distance / speed;
                        let time = when(
                            active & reviews & walking.lt(least),
                            walking,
                            #[inline(always)]
                            || walking.max(self.queue_time(option, distance, speed, outlook)),
                        );
                        let time = (turn.is(0) & reviews).select(time * WORTH_CHANGING, time);
                        let (best, least) = time.lt(least).select((option, time), (best, least));
                        ((best, least, turn + 1), turn.lt(options))
                    },
                );
                self.task(
                    best,
                    starts_over.select(Word::splat(1), task.choices() + (!best.is(leg)).to_word()),
                )
            },
        )
    }

    #[inline(always)]
    fn distance<L: Lane>(&self, leg: Word<L>, spot: Spot<L>) -> Float<L> {
        self.walk.terrain.way(self.walk.routes.get(leg, Leg::Field).max(0.0).to_word(), spot).1
    }

    /// s: how long those who are nearer to a leg's exit will take to leave by it, at the speeds that they
    /// have now. It needs no capacity of a door, and so holds for a stair or a corridor on the way too.
    #[inline(always)]
    fn queue_time<L: Lane>(
        &self,
        leg: Word<L>,
        distance: Float<L>,
        speed: Float<L>,
        outlook: &impl Outlook<L>,
    ) -> Float<L> {
        let queue = self.walk.routes.get(leg, Leg::Queue).to_word();
        let stride = self.count.div_ceil(SAMPLE).max(1);
        let (distances, speeds) = outlook.fold_slots(
            Slots { first: self.step % stride, stride, count: self.count / stride },
            // The person counts too, so that one dawdler makes no queue.
            (Float::splat(0.0), speed * Float::param(1.0 / stride as f32)),
            #[inline(always)]
            |(distances, speeds), _, other| {
                let (remaining, has_set_off) =
                    (other.get(REMAINING), !Word::param(self.step).lt(other.get(SINCE)));
                let is_ahead = Task::read(other).is_walking_in(queue) & remaining.lt(distance) & has_set_off;
                is_ahead.select(
                    (distances + remaining, speeds + Vec2::read(other, VELOCITY).length()),
                    (distances, speeds),
                )
            },
        );
        distances * FAN / speeds
    }
}
