//! Following a route: the way along a leg, the next leg, and the choice among exits.

use teem_compute::columns::Read;
use teem_compute::grid::{Outlook, Slots};
use teem_compute::lane::{Float, Lane, Mask, Word, repeat, when};
use teem_compute::random::Stream;

use crate::pedestrian::STREAMING;
use crate::plane::Vec2;
use crate::routes::{Guide, Leg};
use crate::spec::Model;
use crate::state::*;
use crate::terrain::{Spot, VIA_SHUT_DOOR};
use crate::walk::Walk;

/// s: how often people look at the queues, and the share of them who do each time. If all did, they would
/// swing from exit to exit together.
pub(crate) const REVIEW_PERIOD: f64 = 2.0;
const REVIEWERS: f32 = 0.15;

/// They change exits only for one that takes less than this share of the time.
const WORTH_CHANGING: f32 = 0.8;

/// The most times that they choose.
const MAX_CHOICES: u32 = 7;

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

/// m: a threshold that someone crosses with less than this left of their way is that of their exit.
const LAST_STRETCH: f32 = 0.8;

/// Whoever follows no field has a route of their own, which is this and their id.
pub(crate) const FIRST_OWN_ROUTE: u32 = 1 << 31;

pub(crate) struct Wayfinding<'a> {
    pub walk: &'a Walk<'a>,
    pub model: Model,
    pub stream: Stream,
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
    /// Where a person is in their journey.
    pub(crate) struct Journey<L> {
        pub stage: Stages<L>,
        pub leg: Word<L>,
        pub choices: Word<L>,
    }
}

teem_compute::lanes! {
    /// The way along a leg.
    pub(crate) struct Way<L> {
        /// A unit vector, or zero if there is none.
        pub heading: Vec2<L>,
        /// m
        pub remaining: Float<L>,
        pub route: Word<L>,
        /// Whole turns to the left, from the shortest way to the heading.
        pub turn: Float<L>,
    }
}

teem_compute::lanes! {
    pub(crate) struct Found<L> {
        pub journey: Journey<L>,
        pub way: Way<L>,
        /// Whether they have just come to the end of a leg.
        pub has_reached: Mask<L>,
    }
}

impl Wayfinding<'_> {
    #[inline(always)]
    pub fn find<L: Lane>(
        &self,
        own: &impl Read<L>,
        stage: Stages<L>,
        spot: Spot<L>,
        position: Vec2<L>,
        outlook: &impl Outlook<L>,
    ) -> Found<L> {
        let routes = self.walk.routes;
        let journey = Journey { stage, leg: own.get(LEG), choices: own.get(CHOICES) };
        let way = Way {
            heading: Vec2::zero(),
            remaining: Float::splat(1.0),
            route: own.get(ROUTE),
            turn: Float::splat(0.0),
        };
        // Whoever comes to the end of a leg goes round again, for the way along the next.
        let (found, _) = repeat(
            2,
            stage.has_way(),
            Found { journey, way, has_reached: Mask::splat(false) },
            #[inline(always)]
            |active, found| {
                let journey = match self.has_choices {
                    true => self.choose(own, found.journey, spot, outlook, active),
                    false => found.journey,
                };
                let way = self.way(own, journey.leg, spot, position);
                let (has_reached, onward) = self.arrival(own, journey.leg, way, spot, position);
                let has_reached = has_reached
                    & journey.stage.is(Stage::Walking)
                    & !found.has_reached
                    & Mask::param(!self.is_survey);
                let way = Way { heading: has_reached.select(onward, way.heading), ..way };
                let journey = when(
                    has_reached,
                    journey,
                    #[inline(always)]
                    || {
                        let stage = Stages { word: routes.number(journey.leg, Leg::Then) };
                        let leg = stage
                            .is(Stage::Walking)
                            .select(routes.number(journey.leg, Leg::Next), journey.leg);
                        Journey { stage, leg, choices: Word::splat(0) }
                    },
                );
                let goes_on = has_reached & journey.stage.is(Stage::Walking);
                (Found { journey, way, has_reached: found.has_reached | has_reached }, goes_on)
            },
        );
        found
    }

    /// Whether the step has taken someone to the end of a leg, and the unit vector that leads on from there.
    #[inline(always)]
    fn arrival<L: Lane>(
        &self,
        own: &impl Read<L>,
        leg: Word<L>,
        way: Way<L>,
        spot: Spot<L>,
        position: Vec2<L>,
    ) -> (Mask<L>, Vec2<L>) {
        let from = Vec2::read(own, POSITION);
        // A long step may have gone right over a narrow end, which then lies behind.
        let advance = way.heading.dot(position - from);
        let is_there = way.remaining.le((-advance).max(0.0) + self.stretch(own));
        let onward = way.heading * advance.sign();
        when(
            way.remaining.lt(LAST_STRETCH),
            (is_there, onward),
            #[inline(always)]
            || {
                let (has_crossed, normal) = self.walk.terrain.crossing(spot, from, position);
                let has_left = has_crossed & self.walk.routes.get(leg, Leg::Leaves).gt(0.0);
                (is_there | has_left, has_left.select(normal, onward))
            },
        )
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
        self.walk.is_held_up(own, HELD_UP)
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
                let turn = Word::param(self.walk.step / (JOSTLING_TIME / self.walk.dt) as u32);
                heading * (self.stream.dice((own.get(ID), turn)).unit() - STEPPING_BACK).sign()
            },
        )
    }

    /// Pedestrians turn from the shortest way toward the stream's, as far as they follow that.
    #[inline(always)]
    fn way<L: Lane>(&self, own: &impl Read<L>, leg: Word<L>, spot: Spot<L>, position: Vec2<L>) -> Way<L> {
        let (Walk { routes, terrain, .. }, id) = (*self.walk, own.get(ID));
        // Looking the route up is spared for those who are on the leg that they were on. An order forgets what remained.
        let is_known = leg.is(own.get(LEG))
            & Stages::read(own).has_way()
            & own.get(REMAINING).lt(f32::MAX)
            & Mask::param(!self.is_survey);
        let route = when(
            !is_known,
            own.get(ROUTE),
            #[inline(always)]
            || {
                routes
                    .number(leg, Leg::Guide)
                    .is(Guide::Field as u32)
                    .select(routes.number(leg, Leg::Route), id | FIRST_OWN_ROUTE)
            },
        );
        let field = routes.number(leg, Leg::Field);
        let turn = match self.model {
            Model::Pedestrian => terrain.stream_turn(field, spot) * own.get(STREAMING),
            Model::Weiss => Float::splat(0.0),
        };
        let (heading, remaining) = terrain.turned_way(field, spot, turn);
        when(
            !route.lt(FIRST_OWN_ROUTE),
            Way { heading, remaining, route, turn },
            #[inline(always)]
            || {
                let guide = routes.number(leg, Leg::Guide);
                let angle = (id.to_float() - routes.get(leg, Leg::FirstId)) * routes.get(leg, Leg::ShareEach);
                let center = Vec2::new(routes.get(leg, Leg::CircleX), routes.get(leg, Leg::CircleY));
                let opposite = center - Vec2::at_angle(angle) * routes.get(leg, Leg::CircleRadius);
                let (across, distance) = (opposite - position).direction();
                let bearing =
                    guide.is(Guide::Bearing as u32).select(Vec2::at_angle(own.get(BEARING)), Vec2::zero());
                let (heading, remaining) = guide
                    .is(Guide::Circle as u32)
                    .select((across, distance - own.get(RADIUS)), (bearing, HORIZON - bearing.dot(position)));
                Way { heading, remaining, route, turn: Float::splat(0.0) }
            },
        )
    }

    /// The journey with the nearest exit for who has yet to choose, and with the quickest for who looks at the
    /// queues. When the terrain changes, those who do not heed queues choose anew.
    #[inline(always)]
    fn choose<L: Lane>(
        &self,
        own: &impl Read<L>,
        journey: Journey<L>,
        spot: Spot<L>,
        outlook: &impl Outlook<L>,
        active: Mask<L>,
    ) -> Journey<L> {
        let (routes, Journey { leg, choices, .. }) = (self.walk.routes, journey);
        let is_undecided = choices.is(0);
        when(
            active & (is_undecided | Mask::param(self.is_review || self.is_survey)),
            journey,
            #[inline(always)]
            || {
                let (options, heeds) =
                    (routes.number(leg, Leg::Options), routes.get(leg, Leg::HeedsQueues).gt(0.0));
                let is_cut_off = self.distance(leg, spot).ge(VIA_SHUT_DOOR);
                let starts_over = is_undecided | Mask::param(self.is_survey) & (is_cut_off | !heeds);
                let is_drawn =
                    self.stream.dice((own.get(ID), Word::param(self.walk.step))).unit().lt(REVIEWERS);
                let reviews =
                    Mask::param(self.is_review) & heeds & is_drawn & !starts_over & choices.lt(MAX_CHOICES);

                // The present leg is weighed first, and then each option.
                let (first, zero) = (routes.number(leg, Leg::FirstOption), Word::splat(0));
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
                let choices = starts_over.select(Word::splat(1), choices + (!best.is(leg)).to_word());
                Journey { leg: best, choices, ..journey }
            },
        )
    }

    #[inline(always)]
    fn distance<L: Lane>(&self, leg: Word<L>, spot: Spot<L>) -> Float<L> {
        self.walk.terrain.way(self.walk.routes.number(leg, Leg::Field), spot).1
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
        let route = self.walk.routes.number(leg, Leg::Route);
        let stride = self.count.div_ceil(SAMPLE).max(1);
        let (distances, speeds) = outlook.fold_slots(
            Slots { first: self.walk.step % stride, stride, count: self.count / stride },
            // The person counts too, so that one dawdler makes no queue.
            (Float::splat(0.0), speed * Float::param(1.0 / stride as f32)),
            #[inline(always)]
            |(distances, speeds), _, other| {
                let remaining = other.get(REMAINING);
                let is_ahead = Stages::read(other).is(Stage::Walking)
                    & other.get(ROUTE).is(route)
                    & remaining.lt(distance);
                is_ahead.select(
                    (distances + remaining, speeds + Vec2::read(other, VELOCITY).length()),
                    (distances, speeds),
                )
            },
        );
        distances * FAN / speeds
    }
}
