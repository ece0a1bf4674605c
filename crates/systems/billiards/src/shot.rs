//! A shot that has been played out, and can be looked at at any time.

use glam::DVec2;

use crate::engine::Engine;
use crate::{Ball, Contact, Kinematics, Motion, Pocket, Strike, Table};

/// Where a ball is between shots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BallLocation {
    /// On the table, with its center here.
    At(DVec2),
    /// In a pocket.
    In(Pocket),
}

impl BallLocation {
    /// Its center, if it is on the table.
    pub fn position(self) -> Option<DVec2> {
        if let Self::At(center) = self { Some(center) } else { None }
    }
}

/// Every motion of every ball in one shot, with time counted from the strike.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    /// Each ball's motions in order of time. The first starts at zero, or before all time for a ball that was
    /// in a pocket already.
    pub motions: Vec<Vec<Motion>>,
    /// All contacts, in order of time.
    pub contacts: Vec<Contact>,
    /// False if the budget of events ran out.
    pub is_complete: bool,
}

impl Shot {
    /// Strikes the ball of index `struck`, unless it is in a pocket. The input must have been checked.
    pub fn play(
        table: &Table,
        balls: &[Ball],
        layout: &[BallLocation],
        struck: usize,
        strike: &Strike,
    ) -> Self {
        let start = layout.iter().zip(balls).enumerate().map(|(index, (location, ball))| match *location {
            BallLocation::At(center) if index == struck => {
                Motion::new(0.0, strike.launch(center, ball), ball)
            }
            BallLocation::At(center) => Motion::standing(0.0, Kinematics::at(center), ball),
            BallLocation::In(pocket) => {
                let center = Kinematics::at(table.opening(pocket).hole.center);
                Motion::pocketed(f64::NEG_INFINITY, center, ball, pocket)
            }
        });
        Self::from_motions(table, balls, start.collect())
    }

    /// Simulates a shot from any motions at time zero.
    pub fn from_motions(table: &Table, balls: &[Ball], start: Vec<Motion>) -> Self {
        let mut motions: Vec<_> = start.iter().map(|motion| vec![*motion]).collect();
        let mut engine = Engine::new(table, balls);
        let is_complete = engine.play(start.into_iter(), |ball, motion| motions[ball].push(*motion));
        Self { motions, contacts: engine.contacts, is_complete }
    }

    /// A ball's motion at a time, after whatever happens just then.
    pub fn motion(&self, ball: usize, time: f64) -> &Motion {
        let motions = &self.motions[ball];
        &motions[motions.partition_point(|motion| motion.start <= time).saturating_sub(1)]
    }

    /// A ball at a time. One in a pocket is as it was when it dropped.
    pub fn at(&self, ball: usize, time: f64) -> Kinematics {
        let motion = self.motion(ball, time);
        if motion.pocket().is_some() { motion.first } else { motion.at(time) }
    }

    /// Where each ball is at a time.
    pub fn layout_at(&self, time: f64) -> Vec<BallLocation> {
        let location = |ball| {
            let pocket = self.motion(ball, time).pocket();
            pocket.map_or_else(|| BallLocation::At(self.at(ball, time).position), BallLocation::In)
        };
        (0..self.motions.len()).map(location).collect()
    }

    /// Where each ball ends.
    pub fn end(&self) -> Vec<BallLocation> {
        self.layout_at(self.duration())
    }

    /// The time until no ball travels or spins, in seconds.
    pub fn duration(&self) -> f64 {
        let last = self.motions.iter().filter_map(|motions| motions.last());
        last.map(|motion| if motion.pocket().is_some() { motion.start } else { motion.spin_end() })
            .fold(0.0, f64::max)
    }
}
