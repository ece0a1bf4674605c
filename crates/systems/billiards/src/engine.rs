//! One shot, from event to event.
//!
//! Each ball has a forecast of what ends its motion if no other ball does. Two balls are searched for a
//! meeting only up to the earlier of their forecasts, and only if what they sweep until then overlaps.
//! After an event, only the balls that it changed are forecast anew.

use glam::DVec2;

use crate::impact::balls::{Pair, collide};
use crate::impact::cushion::rebound;
use crate::obstacles::Obstacle;
use crate::roots::Extent;
use crate::{Ball, Kinematics, Motion, Pocket, Table};

/// The events that a shot may have. A break has about a hundred, and a ball that spin presses against
/// others some thousands.
pub const EVENT_BUDGET: usize = 200_000;
/// s: meetings of balls within this time are one impact.
const INSTANT: f64 = 1e-10;

/// What a ball touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Touched {
    /// The ball of this index, which is the higher of the two.
    Ball(usize),
    /// A rail, or a pocket's jaw or facing.
    Cushion,
    /// The ball dropped.
    Pocket(Pocket),
}

/// A ball's meeting with something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// In seconds from the strike.
    pub time: f64,
    /// The ball's index.
    pub ball: usize,
    /// What it met.
    pub touched: Touched,
    /// Where its center was, in meters.
    pub position: [f64; 2],
    /// The unit vector from there toward what it met.
    pub normal: [f64; 2],
    /// How fast the two closed along that, in meters a second.
    pub speed: f64,
}

#[derive(Clone, Copy)]
struct Forecast {
    time: f64,
    obstacle: Obstacle,
    /// All that the ball covers until then.
    sweep: Extent,
}

struct Meeting {
    time: f64,
    balls: [usize; 2],
}

/// Plays shots with one set of balls. It allocates nothing once its lists have grown.
pub struct Engine<'a> {
    table: &'a Table,
    balls: &'a [Ball],
    /// Each ball's present motion.
    pub motions: Vec<Motion>,
    /// Those of the last shot, in order.
    pub contacts: Vec<Contact>,
    forecasts: Vec<Forecast>,
    meetings: Vec<Meeting>,
    /// The balls that the present event changes, and room for their states and pairs.
    changed: Vec<usize>,
    states: Vec<Kinematics>,
    pairs: Vec<Pair>,
}

impl<'a> Engine<'a> {
    /// With no ball on the table yet.
    pub fn new(table: &'a Table, balls: &'a [Ball]) -> Self {
        let never = Forecast { time: f64::INFINITY, obstacle: Obstacle::Cloth, sweep: Extent::NOWHERE };
        Self {
            table,
            balls,
            motions: Vec::new(),
            contacts: Vec::new(),
            forecasts: vec![never; balls.len()],
            meetings: Vec::new(),
            changed: Vec::new(),
            states: vec![Kinematics::default(); balls.len()],
            pairs: Vec::new(),
        }
    }

    /// Runs from each ball's motion at time zero until none travels, and shows each new motion to
    /// `observe`. Returns false if the budget of events ran out, and the balls were stopped.
    pub fn play(
        &mut self,
        start: impl Iterator<Item = Motion>,
        mut observe: impl FnMut(usize, &Motion),
    ) -> bool {
        self.motions.clear();
        self.motions.extend(start);
        self.contacts.clear();
        self.meetings.clear();
        self.changed.clear();
        for ball in 0..self.motions.len() {
            self.forecast(ball);
        }
        self.changed.extend((0..self.motions.len()).filter(|ball| self.motions[*ball].travels()));
        let mut now = 0.0;
        for _ in 0..EVENT_BUDGET {
            self.find_meetings(now);
            let Some(time) = self.take_next_event() else { return true };
            now = time;
            for index in 0..self.changed.len() {
                let ball = self.changed[index];
                observe(ball, &self.motions[ball]);
                self.forecast(ball);
            }
        }
        for (ball, motion) in self.motions.iter_mut().enumerate().filter(|(_, motion)| motion.travels()) {
            *motion = Motion::standing(now, Kinematics::at(motion.at(now).position), &self.balls[ball]);
            observe(ball, motion);
        }
        false
    }

    fn forecast(&mut self, ball: usize) {
        let (motion, radius) = (&self.motions[ball], self.balls[ball].radius);
        let path = motion.path_from(motion.start);
        self.forecasts[ball] = if motion.travels() {
            let (wait, obstacle) = self.table.first_obstacle(&path, radius, motion.end - motion.start);
            let time = if let Obstacle::Cloth = obstacle { motion.end } else { motion.start + wait };
            Forecast { time, obstacle, sweep: path.sweep(wait, radius) }
        } else {
            let sweep = if motion.pocket().is_some() { Extent::NOWHERE } else { path.sweep(0.0, radius) };
            Forecast { time: f64::INFINITY, obstacle: Obstacle::Cloth, sweep }
        };
    }

    fn find_meetings(&mut self, now: f64) {
        let Self { changed, forecasts, motions, meetings, balls, .. } = self;
        meetings.retain(|meeting| !changed.iter().any(|ball| meeting.balls.contains(ball)));
        for (done, &ball) in changed.iter().enumerate() {
            let (own, path) = (&forecasts[ball], motions[ball].path_from(now));
            for (other, theirs) in forecasts.iter().enumerate() {
                if !own.sweep.meets(&theirs.sweep) || changed[..=done].contains(&other) {
                    continue;
                }
                let horizon = own.time.min(theirs.time) - now;
                let reach = balls[ball].radius + balls[other].radius;
                if horizon.is_finite()
                    && let Some(wait) =
                        path.relative_to(&motions[other].path_from(now)).reaches_circle(reach, horizon)
                {
                    meetings.push(Meeting { time: now + wait, balls: [ball.min(other), ball.max(other)] });
                }
            }
        }
    }

    /// Returns its time. In a tie the cloth, cushions and pockets come before other balls.
    fn take_next_event(&mut self) -> Option<f64> {
        let (mut ball, mut time) = (0, f64::INFINITY);
        for (index, forecast) in self.forecasts.iter().enumerate() {
            if forecast.time < time {
                (ball, time) = (index, forecast.time);
            }
        }
        let meeting = self.meetings.iter().map(|meeting| meeting.time).fold(time, f64::min);
        self.changed.clear();
        if meeting < time {
            self.meet(meeting);
        } else if time.is_finite() {
            self.meet_obstacle(ball);
        }
        Some(meeting).filter(|time| time.is_finite())
    }

    fn meet(&mut self, time: f64) {
        self.pairs.clear();
        for meeting in self.meetings.iter().filter(|meeting| meeting.time <= time + INSTANT) {
            for ball in meeting.balls {
                if !self.changed.contains(&ball) {
                    self.changed.push(ball);
                    self.states[ball] = self.motions[ball].at(time);
                }
            }
            let (pair, [ball, other]) = (Pair::new(meeting.balls, &self.states, self.balls), meeting.balls);
            self.contacts.push(Contact {
                time,
                ball,
                touched: Touched::Ball(other),
                position: self.states[ball].position.into(),
                normal: pair.normal.into(),
                speed: pair.closing.max(0.0),
            });
            self.pairs.push(pair);
        }
        collide(&mut self.pairs, &mut self.states, self.balls, &self.table.materials);
        for &ball in &self.changed {
            self.motions[ball] = Motion::new(time, self.states[ball], &self.balls[ball]);
        }
    }

    fn meet_obstacle(&mut self, index: usize) {
        let (Forecast { time, obstacle, .. }, ball) = (self.forecasts[index], &self.balls[index]);
        let motion = &mut self.motions[index];
        self.changed.push(index);
        let before = motion.at(time);
        let toward = |center: DVec2| (center - before.position).normalize();
        let bounce = |normal: DVec2, jaw_radius| {
            let mut state = before;
            rebound(&mut state, ball, -normal, jaw_radius, &self.table.materials);
            (Touched::Cushion, normal, Motion::new(time, state, ball))
        };
        let (touched, normal, next) = match obstacle {
            Obstacle::Cloth => return *motion = motion.next(ball),
            Obstacle::Straight(normal) => bounce(-normal, 0.0),
            Obstacle::Jaw(jaw) => bounce(toward(jaw.center), jaw.radius),
            Obstacle::Hole(pocket) => {
                let normal = toward(self.table.opening(pocket).hole.center);
                (Touched::Pocket(pocket), normal, Motion::pocketed(time, before, ball, pocket))
            }
        };
        *motion = next;
        let (position, speed) = (before.position.into(), before.velocity.dot(normal).max(0.0));
        self.contacts.push(Contact { time, ball: index, touched, position, normal: normal.into(), speed });
    }
}
