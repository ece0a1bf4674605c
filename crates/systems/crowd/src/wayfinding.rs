//! Following a route: the way along a leg, the next leg, and the choice among exits.

use teem_compute::columns::Read;
use teem_compute::grid::{AllElements, Slots};
use teem_compute::lane::{Float, Lane, Mask, Word, repeat, when};
use teem_compute::random::Stream;

use crate::pedestrian::STREAMING;
use crate::routes::{FIRST_OWN_ROUTE, LegWord, Navigation};
use crate::spec::Model;
use crate::state::*;
use crate::step_context::StepContext;
use crate::terrain::{Location, VIA_SHUT_DOOR};
use crate::vec2::Vec2;

/// How often people review the queues, in seconds, and the share of them who do each time. If all did, they would
/// swing from exit to exit together.
pub(crate) const REVIEW_PERIOD: f64 = 2.0;
const REVIEW_SHARE: f32 = 0.15;

/// People change exits only for one that takes less than this share of the time.
const WORTH_CHANGING: f32 = 0.8;

/// The most times that a person chooses an exit.
const MAX_CHOICES: u32 = 7;

/// The most people sampled to estimate a queue. In a larger crowd the sample is spread evenly over the slots.
const MAX_SAMPLES: u32 = 512;

/// A queue that fans out from a door clears in this multiple of its people's distances over their speeds.
const QUEUE_FAN_FACTOR: f32 = 1.5;

/// Whoever makes no progress for this many seconds is held up.
const HELD_UP: f32 = 3.0;

/// People who are held up within `ARCH_SPAN` radii of a wall step back with the probability `STEPPING_BACK`, drawn
/// anew every `JOSTLING_TIME` seconds.
const ARCH_SPAN: f32 = 6.0;
const STEPPING_BACK: f32 = 0.35;
const JOSTLING_TIME: f32 = 0.7;

/// The distance to the imagined end of a steered person's leg, in meters. It is beyond any site.
const BEARING_DISTANCE: f32 = 65_536.0;

/// A threshold that someone crosses with less than this many meters to go is that of their exit.
const LAST_STRETCH: f32 = 0.8;

/// Follows people's routes, as part of the last sweep of a step.
pub(crate) struct Wayfinding<'a> {
    pub context: &'a StepContext<'a>,
    pub model: Model,
    pub stream: Stream,
    /// How many slots the crowd has.
    pub count: u32,
    /// Whether this is a reroute pass, in which no time passes and people only adapt to a new terrain.
    pub is_reroute: bool,
    /// Whether some people review the queues in this step.
    pub reviews_queues: bool,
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
    /// The direction and distance along a leg.
    pub(crate) struct Guidance<L> {
        /// The unit vector to walk along, or zero if there is none.
        pub heading: Vec2<L>,
        /// The distance left on the leg, in meters.
        pub remaining: Float<L>,
        pub route: Word<L>,
        /// The angle from the shortest path to the heading, in whole turns to the left.
        pub turn: Float<L>,
    }
}

teem_compute::lanes! {
    /// A person's journey and guidance after a step.
    pub(crate) struct RouteUpdate<L> {
        pub journey: Journey<L>,
        pub guidance: Guidance<L>,
        /// Whether they have just come to the end of a leg.
        pub has_reached: Mask<L>,
    }
}

impl Wayfinding<'_> {
    /// Chooses exits, moves on from legs that have ended, and finds the direction to walk in.
    #[inline(always)]
    pub fn update_route<L: Lane>(
        &self,
        own: &impl Read<L>,
        stage: Stages<L>,
        location: Location<L>,
        position: Vec2<L>,
        outlook: &impl AllElements<L>,
    ) -> RouteUpdate<L> {
        let routes = self.context.routes;
        let journey = Journey { stage, leg: own.get(LEG), choices: own.get(CHOICES) };
        let guidance = Guidance {
            heading: Vec2::zero(),
            remaining: Float::splat(1.0),
            route: own.get(ROUTE),
            turn: Float::splat(0.0),
        };
        // Whoever comes to the end of a leg goes round again, for the way along the next.
        let (update, _) = repeat(
            2,
            stage.has_way(),
            RouteUpdate { journey, guidance, has_reached: Mask::splat(false) },
            #[inline(always)]
            |active, update| {
                let journey = match self.has_choices {
                    true => self.choose_exit(own, update.journey, location, outlook, active),
                    false => update.journey,
                };
                let guidance = self.guidance(own, journey.leg, location, position);
                let (has_reached, onward) = self.arrival(own, journey.leg, guidance, location, position);
                let has_reached = has_reached
                    & journey.stage.is(Stage::Walking)
                    & !update.has_reached
                    & Mask::param(!self.is_reroute);
                let guidance = Guidance { heading: has_reached.select(onward, guidance.heading), ..guidance };
                let journey = when(
                    has_reached,
                    journey,
                    #[inline(always)]
                    || {
                        let stage = Stages { word: routes.number(journey.leg, LegWord::NextStage) };
                        let leg = stage
                            .is(Stage::Walking)
                            .select(routes.number(journey.leg, LegWord::NextLeg), journey.leg);
                        Journey { stage, leg, choices: Word::splat(0) }
                    },
                );
                let goes_on = has_reached & journey.stage.is(Stage::Walking);
                (RouteUpdate { journey, guidance, has_reached: update.has_reached | has_reached }, goes_on)
            },
        );
        update
    }

    /// Whether the step has taken someone to the end of a leg, and the unit vector that leads on from there.
    #[inline(always)]
    fn arrival<L: Lane>(
        &self,
        own: &impl Read<L>,
        leg: Word<L>,
        guidance: Guidance<L>,
        location: Location<L>,
        position: Vec2<L>,
    ) -> (Mask<L>, Vec2<L>) {
        let from = Vec2::read(own, POSITION);
        // A long step may have gone right over a narrow end, which then lies behind.
        let advance = guidance.heading.dot(position - from);
        let is_there = guidance.remaining.le((-advance).max(0.0) + self.arrival_tolerance(own));
        let onward = guidance.heading * advance.sign();
        when(
            guidance.remaining.lt(LAST_STRETCH),
            (is_there, onward),
            #[inline(always)]
            || {
                let (has_crossed, normal) = self.context.terrain.crossing(location, from, position);
                let has_left = has_crossed & self.context.routes.get(leg, LegWord::EndsAtExit).gt(0.0);
                (is_there | has_left, has_left.select(normal, onward))
            },
        )
    }

    /// The distance within which an end counts as reached, in meters. Two rows of bodies can wedge each other to
    /// either side of a line.
    #[inline(always)]
    fn arrival_tolerance<L: Lane>(&self, own: &impl Read<L>) -> Float<L> {
        match self.model {
            Model::Pedestrian => Float::splat(0.0),
            Model::Weiss => self.is_held_up(own).keep(own.get(RADIUS)),
        }
    }

    #[inline(always)]
    fn is_held_up<L: Lane>(&self, own: &impl Read<L>) -> Mask<L> {
        self.context.is_held_up(own, HELD_UP)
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
                let turn = Word::param(self.context.step / (JOSTLING_TIME / self.context.dt) as u32);
                heading * (self.stream.dice((own.get(ID), turn)).unit() - STEPPING_BACK).sign()
            },
        )
    }

    /// The guidance along a leg. Pedestrians turn from the shortest path toward the stream field, by their `STREAMING`.
    #[inline(always)]
    fn guidance<L: Lane>(
        &self,
        own: &impl Read<L>,
        leg: Word<L>,
        location: Location<L>,
        position: Vec2<L>,
    ) -> Guidance<L> {
        let (StepContext { routes, terrain, .. }, id) = (*self.context, own.get(ID));
        // Those who are still on the same leg, and have had no order since, need not look their route up.
        let is_known = leg.is(own.get(LEG))
            & Stages::read(own).has_way()
            & own.get(REMAINING).lt(UNKNOWN_REMAINING)
            & Mask::param(!self.is_reroute);
        let route = when(
            !is_known,
            own.get(ROUTE),
            #[inline(always)]
            || {
                routes
                    .number(leg, LegWord::Navigation)
                    .is(Navigation::Field as u32)
                    .select(routes.number(leg, LegWord::Route), id | FIRST_OWN_ROUTE)
            },
        );
        let field = routes.number(leg, LegWord::Field);
        let turn = match self.model {
            Model::Pedestrian => terrain.stream_turn(field, location) * own.get(STREAMING),
            Model::Weiss => Float::splat(0.0),
        };
        let (heading, remaining) = terrain.sample_turned_field(field, location, turn);
        when(
            !route.lt(FIRST_OWN_ROUTE),
            Guidance { heading, remaining, route, turn },
            #[inline(always)]
            || {
                let navigation = routes.number(leg, LegWord::Navigation);
                let angle =
                    (id.to_float() - routes.get(leg, LegWord::FirstId)) * routes.get(leg, LegWord::TurnsEach);
                let center = Vec2::new(routes.get(leg, LegWord::CircleX), routes.get(leg, LegWord::CircleY));
                let opposite = center - Vec2::at_angle(angle) * routes.get(leg, LegWord::CircleRadius);
                let (across, distance) = (opposite - position).direction();
                let bearing = navigation
                    .is(Navigation::Bearing as u32)
                    .select(Vec2::at_angle(own.get(BEARING)), Vec2::zero());
                let (heading, remaining) = navigation.is(Navigation::Circle as u32).select(
                    (across, distance - own.get(RADIUS)),
                    (bearing, BEARING_DISTANCE - bearing.dot(position)),
                );
                Guidance { heading, remaining, route, turn: Float::splat(0.0) }
            },
        )
    }

    /// Chooses an exit: the nearest for those who have yet to choose, and the quickest for those who review the
    /// queues. When the terrain changes, those who do not heed queues choose anew.
    #[inline(always)]
    fn choose_exit<L: Lane>(
        &self,
        own: &impl Read<L>,
        journey: Journey<L>,
        location: Location<L>,
        outlook: &impl AllElements<L>,
        active: Mask<L>,
    ) -> Journey<L> {
        let (routes, Journey { leg, choices, .. }) = (self.context.routes, journey);
        let is_undecided = choices.is(0);
        when(
            active & (is_undecided | Mask::param(self.reviews_queues || self.is_reroute)),
            journey,
            #[inline(always)]
            || {
                let (options, heeds) =
                    (routes.number(leg, LegWord::Options), routes.get(leg, LegWord::HeedsQueues).gt(0.0));
                let is_cut_off = self.distance(leg, location).ge(VIA_SHUT_DOOR);
                let starts_over = is_undecided | Mask::param(self.is_reroute) & (is_cut_off | !heeds);
                let is_drawn =
                    self.stream.dice((own.get(ID), Word::param(self.context.step))).unit().lt(REVIEW_SHARE);
                let reviews = Mask::param(self.reviews_queues)
                    & heeds
                    & is_drawn
                    & !starts_over
                    & choices.lt(MAX_CHOICES);

                // The present leg is weighed first, and then each option.
                let (first, zero) = (routes.number(leg, LegWord::FirstOption), Word::splat(0));
                let ((best, _, _), _) = repeat(
                    u32::from(u16::MAX),
                    active & (starts_over | reviews) & Word::splat(1).lt(options),
                    (leg, Float::splat(f32::MAX), zero),
                    #[inline(always)]
                    |active, (best, least, turn)| {
                        let option = turn.is(0).select(leg, first + turn - 1);
                        let (distance, speed) = (self.distance(option, location), own.get(DESIRED).max(1e-3));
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
    fn distance<L: Lane>(&self, leg: Word<L>, location: Location<L>) -> Float<L> {
        self.context.terrain.sample_field(self.context.routes.number(leg, LegWord::Field), location).1
    }

    /// How long those who are nearer to a leg's exit will take to leave by it, in seconds, at the speeds that they
    /// have now. It needs no capacity of a door, and so holds for a stair or a corridor on the way too.
    #[inline(always)]
    fn queue_time<L: Lane>(
        &self,
        leg: Word<L>,
        distance: Float<L>,
        speed: Float<L>,
        outlook: &impl AllElements<L>,
    ) -> Float<L> {
        let route = self.context.routes.number(leg, LegWord::Route);
        let stride = self.count.div_ceil(MAX_SAMPLES).max(1);
        let (distances, speeds) = outlook.fold_slots(
            Slots { first: self.context.step % stride, stride, count: self.count / stride },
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
        distances * QUEUE_FAN_FACTOR / speeds
    }
}
