//! One shot, from event to event.
//!
//! Each ball has a prediction of the event that ends its motion if no other ball does. Two balls are searched
//! for a collision only up to the earlier of their events, and only if their swept boxes overlap until then.
//! After an event, only the balls that it changed are predicted anew.

use glam::DVec2;

use crate::impact::balls::{Pair, collide};
use crate::impact::cushion::rebound;
use crate::obstacles::Obstacle;
use crate::roots::Aabb;
use crate::{Ball, Kinematics, Motion, Pocket, Table};

/// The events that a shot may have. A break has about a hundred, and a ball that spin presses against
/// others some thousands.
pub const EVENT_BUDGET: usize = 200_000;
/// Collisions of balls within this many seconds are one impact.
const SIMULTANEOUS_WITHIN: f64 = 1e-10;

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

/// The event that ends a ball's motion if no other ball does.
#[derive(Clone, Copy)]
struct PredictedEvent {
    time: f64,
    obstacle: Obstacle,
    /// The box around all that the ball covers until then.
    sweep: Aabb,
}

/// A coming collision of two balls, the lower index first.
struct PredictedCollision {
    time: f64,
    balls: [usize; 2],
}

/// Plays shots with one set of balls. It allocates nothing once its lists have grown.
pub struct Engine<'a> {
    table: &'a Table,
    balls: &'a [Ball],
    /// Each ball's present motion.
    pub motions: Vec<Motion>,
    /// The contacts of the last shot, in order of time.
    pub contacts: Vec<Contact>,
    next_events: Vec<PredictedEvent>,
    collisions: Vec<PredictedCollision>,
    /// The balls that the present event changes, and room for their states and pairs.
    changed: Vec<usize>,
    states: Vec<Kinematics>,
    pairs: Vec<Pair>,
}

impl<'a> Engine<'a> {
    /// Makes an engine with no ball on the table yet.
    pub fn new(table: &'a Table, balls: &'a [Ball]) -> Self {
        let never = PredictedEvent { time: f64::INFINITY, obstacle: Obstacle::PhaseEnd, sweep: Aabb::EMPTY };
        Self {
            table,
            balls,
            motions: Vec::new(),
            contacts: Vec::new(),
            next_events: vec![never; balls.len()],
            collisions: Vec::new(),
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
        self.collisions.clear();
        self.changed.clear();
        for ball in 0..self.motions.len() {
            self.predict_event(ball);
        }
        self.changed.extend((0..self.motions.len()).filter(|ball| self.motions[*ball].travels()));
        let mut now = 0.0;
        for _ in 0..EVENT_BUDGET {
            self.predict_collisions(now);
            let Some(time) = self.resolve_next_event() else { return true };
            now = time;
            for index in 0..self.changed.len() {
                let ball = self.changed[index];
                observe(ball, &self.motions[ball]);
                self.predict_event(ball);
            }
        }
        for (ball, motion) in self.motions.iter_mut().enumerate().filter(|(_, motion)| motion.travels()) {
            *motion = Motion::standing(now, Kinematics::at(motion.at(now).position), &self.balls[ball]);
            observe(ball, motion);
        }
        false
    }

    fn predict_event(&mut self, ball: usize) {
        let (motion, radius) = (&self.motions[ball], self.balls[ball].radius);
        let trajectory = motion.trajectory_from(motion.start);
        self.next_events[ball] = if motion.travels() {
            let (wait, obstacle) = self.table.first_obstacle(&trajectory, radius, motion.end - motion.start);
            let time = if let Obstacle::PhaseEnd = obstacle { motion.end } else { motion.start + wait };
            PredictedEvent { time, obstacle, sweep: trajectory.sweep(wait, radius) }
        } else {
            let sweep = if motion.pocket().is_some() { Aabb::EMPTY } else { trajectory.sweep(0.0, radius) };
            PredictedEvent { time: f64::INFINITY, obstacle: Obstacle::PhaseEnd, sweep }
        };
    }

    fn predict_collisions(&mut self, now: f64) {
        let Self { changed, next_events, motions, collisions, balls, .. } = self;
        collisions.retain(|collision| !changed.iter().any(|ball| collision.balls.contains(ball)));
        for (done, &ball) in changed.iter().enumerate() {
            let (own, trajectory) = (&next_events[ball], motions[ball].trajectory_from(now));
            for (other, theirs) in next_events.iter().enumerate() {
                if !own.sweep.overlaps(&theirs.sweep) || changed[..=done].contains(&other) {
                    continue;
                }
                let horizon = own.time.min(theirs.time) - now;
                let reach = balls[ball].radius + balls[other].radius;
                if horizon.is_finite()
                    && let Some(wait) = trajectory
                        .relative_to(&motions[other].trajectory_from(now))
                        .time_to_circle(reach, horizon)
                {
                    collisions.push(PredictedCollision {
                        time: now + wait,
                        balls: [ball.min(other), ball.max(other)],
                    });
                }
            }
        }
    }

    /// Resolves the earliest event and returns its time. In a tie, phase changes, cushions and pockets come
    /// before other balls.
    fn resolve_next_event(&mut self) -> Option<f64> {
        let (mut ball, mut time) = (0, f64::INFINITY);
        for (index, event) in self.next_events.iter().enumerate() {
            if event.time < time {
                (ball, time) = (index, event.time);
            }
        }
        let collision = self.collisions.iter().map(|collision| collision.time).fold(time, f64::min);
        self.changed.clear();
        if collision < time {
            self.resolve_collisions(collision);
        } else if time.is_finite() {
            self.resolve_obstacle(ball);
        }
        Some(collision).filter(|time| time.is_finite())
    }

    fn resolve_collisions(&mut self, time: f64) {
        self.pairs.clear();
        for collision in
            self.collisions.iter().filter(|collision| collision.time <= time + SIMULTANEOUS_WITHIN)
        {
            for ball in collision.balls {
                if !self.changed.contains(&ball) {
                    self.changed.push(ball);
                    self.states[ball] = self.motions[ball].at(time);
                }
            }
            let (pair, [ball, other]) =
                (Pair::new(collision.balls, &self.states, self.balls), collision.balls);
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

    fn resolve_obstacle(&mut self, index: usize) {
        let (PredictedEvent { time, obstacle, .. }, ball) = (self.next_events[index], &self.balls[index]);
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
            Obstacle::PhaseEnd => return *motion = motion.next(ball),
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
