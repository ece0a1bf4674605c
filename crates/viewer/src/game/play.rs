//! A game as it goes on in time, with no interface: aiming, the computer's turn, and watching a shot.

use std::rc::Rc;
use std::time::Duration;

use glam::{DQuat, DVec2};
use teem::Result;
use teem::internal::core::tabletop::{Decor, Tabletop};
use teem_billiards::{Equipment, Lie, Luck, Playback, Shot, Stick, Strike};
use teem_ten_ball::{CUE_BALL, Call, Computer, Decision, Game, Plan, Skill};
use web_time::Instant;

use super::{aim, words};

/// The computer's share of a frame.
const THINKING_TIME: Duration = Duration::from_millis(5);
/// s: how long the computer shows its aim before it shoots.
const LINING_UP: f64 = 1.4;
/// The computer's number in a match against it.
pub const COMPUTER: usize = 1;

pub struct Play {
    pub equipment: Rc<Equipment>,
    pub now: Position,
    /// If the player has made one. Otherwise the aim makes it.
    pub call: Option<Call>,
    pub phase: Phase,
    /// The computer's, in a match against it.
    pub opponent: Option<Skill>,
    /// The last shot, until the balls are moved or it is undone.
    pub last: Option<Take>,
    /// What came of that shot.
    pub news: String,
    earlier: Vec<Position>,
    luck: Luck,
}

/// All that undoing brings back.
#[derive(Clone)]
pub struct Position {
    pub game: Game,
    pub strike: Strike,
    orientations: Vec<DQuat>,
}

/// A shot that has been played.
pub struct Take {
    pub before: Position,
    pub call: Call,
    pub playback: Playback,
    stick: Option<Stick>,
}

pub enum Phase {
    Aiming,
    /// For its own turn, or for a hint.
    Thinking(Box<Computer>),
    /// The computer has decided, and shoots in this many seconds.
    LiningUp(f64),
    Watching {
        /// s from the hit.
        time: f64,
        is_replay: bool,
    },
}

impl Play {
    pub fn new(equipment: Rc<Equipment>, game: Game, opponent: Option<Skill>, luck: Luck) -> Self {
        let speed = if game.hand.is_some() { 7.0 } else { 1.2 };
        let now = Position { game, strike: Strike::new(speed, 90.0), orientations: equipment.orientations() };
        Self {
            equipment,
            now,
            call: None,
            phase: Phase::Aiming,
            opponent,
            last: None,
            news: String::new(),
            earlier: Vec::new(),
            luck,
        }
    }

    /// Of the player whose turn it is, if that is the computer.
    fn skill(&self) -> Option<Skill> {
        self.opponent.filter(|_| self.now.game.as_match().is_some_and(|state| state.shooter == COMPUTER))
    }

    /// Whether a person is to say who shoots next.
    pub fn is_asking(&self) -> bool {
        self.is_waiting() && self.now.game.as_match().is_some_and(|state| state.has_choice)
    }

    /// Whether a person may aim and shoot.
    pub fn is_aiming(&self) -> bool {
        self.is_waiting() && !self.is_asking()
    }

    fn is_waiting(&self) -> bool {
        matches!(self.phase, Phase::Aiming) && self.now.game.ending.is_none() && self.skill().is_none()
    }

    /// The shot that is being watched, and its time.
    pub fn watched(&self) -> Option<(&Take, f64)> {
        let Phase::Watching { time, .. } = self.phase else { return None };
        self.last.as_ref().map(|take| (take, time))
    }

    /// What the present strike would do.
    pub fn outcome(&self, strike: &Strike) -> Shot {
        Shot::play(&self.equipment.table, &self.equipment.balls, &self.now.game.layout, CUE_BALL, strike)
    }

    pub fn effective_call(&self) -> Call {
        self.call.unwrap_or_else(|| aim::obvious_call(self))
    }

    /// Lets `seconds` pass on the table. The computer thinks even when none do.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        match &mut self.phase {
            Phase::Aiming => return self.skill().map_or(Ok(()), |skill| self.think_as(skill)),
            Phase::Thinking(computer) => {
                let (began, mut decision) = (Instant::now(), computer.think(&self.equipment)?);
                while decision.is_none() && began.elapsed() < THINKING_TIME {
                    decision = computer.think(&self.equipment)?;
                }
                decision.into_iter().for_each(|decision| self.take_decision(decision));
            }
            Phase::LiningUp(left) if *left > seconds => *left -= seconds,
            Phase::LiningUp(_) => {
                self.now.strike = self
                    .skill()
                    .map_or(self.now.strike, |skill| skill.execute(self.now.strike, &mut self.luck));
                self.shoot();
            }
            Phase::Watching { time, .. } => {
                *time += seconds;
                if self.watched().is_none_or(|(take, time)| time >= take.playback.duration()) {
                    self.finish_watching();
                }
            }
        }
        Ok(())
    }

    pub fn think_as(&mut self, skill: Skill) -> Result<()> {
        if self.now.game.ending.is_none() {
            self.phase = Phase::Thinking(Computer::new(&self.now.game, &self.equipment, skill)?.into());
        }
        Ok(())
    }

    fn take_decision(&mut self, decision: Decision) {
        self.phase = if self.skill().is_some() { Phase::LiningUp(LINING_UP) } else { Phase::Aiming };
        self.now.game.choose(decision != Decision::HandBack);
        if let Decision::Shoot(Plan { cue, strike, call }) = decision {
            self.now.game.place(&self.equipment, CUE_BALL, cue);
            (self.now.strike, self.call) = (strike, Some(call));
        } else {
            (self.phase, self.news) = (Phase::Aiming, "The computer hands the table back.".to_owned());
        }
    }

    pub fn shoot(&mut self) {
        if self.skill().is_none() {
            self.remember();
        }
        let Position { game, strike, orientations } = &self.now;
        self.last = Some(Take {
            before: self.now.clone(),
            call: self.effective_call(),
            playback: Playback::new(self.outcome(strike), orientations),
            stick: Stick::new(&self.equipment, &game.layout, CUE_BALL, strike),
        });
        self.watch(false);
    }

    /// From the start of the last shot's swing.
    pub fn watch(&mut self, is_replay: bool) {
        if let Some(take) = &self.last {
            let lead = take.stick.map_or(0.0, |stick| stick.swing_time()) + if is_replay { 0.5 } else { 0.0 };
            self.phase = Phase::Watching { time: -lead, is_replay };
        }
    }

    /// Goes to the end of the shot that is being watched.
    pub fn finish_watching(&mut self) {
        let phase = std::mem::replace(&mut self.phase, Phase::Aiming);
        let (Phase::Watching { is_replay: false, .. }, Some(take)) = (phase, &self.last) else { return };
        let Position { game, strike, orientations } = &mut self.now;
        let shot = &take.playback.shot;
        let ruling = game.judge(&self.equipment, take.call, &shot.contacts, &shot.end());
        *orientations = take.playback.orientations(take.playback.duration());
        *strike = Strike::new(1.2, aim::toward_nearest(game).unwrap_or(strike.direction));
        (self.call, self.news) = (None, words::news(take, game, &ruling));
    }

    /// Makes the present position one that undoing comes back to.
    pub fn remember(&mut self) {
        self.earlier.push(self.now.clone());
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// Back to before a person's last shot or move, with the cue as it was then.
    pub fn undo(&mut self) {
        if let Some(position) = self.earlier.pop() {
            (self.now, self.phase, self.call, self.last) = (position, Phase::Aiming, None, None);
            self.news.clear();
        }
    }

    pub fn place(&mut self, ball: usize, center: DVec2) {
        if self.now.game.place(&self.equipment, ball, center) {
            self.note_move(ball);
        }
    }

    /// Once an object ball has been moved, the next shot is no break.
    fn note_move(&mut self, ball: usize) {
        self.now.game.hand.take_if(|_| ball != CUE_BALL);
        self.last = None;
    }

    /// Takes a ball off a free table, or puts it on.
    pub fn toggle_ball(&mut self, ball: usize) {
        self.remember();
        match self.now.game.layout[ball] {
            Lie::At(_) => self.now.game.layout[ball] = self.equipment.start[ball],
            Lie::In(_) => self.now.game.respot(&self.equipment, ball),
        }
        self.note_move(ball);
    }

    pub fn tabletop(&self, decor: Decor) -> Tabletop {
        let Position { game, strike, orientations } = &self.now;
        let (balls, cue) = match self.watched() {
            Some((take, time)) => (
                take.playback.poses(&self.equipment, time.max(0.0)),
                take.stick.and_then(|stick| stick.at(time)),
            ),
            None => {
                let still = Playback::new(self.outcome(&Strike::default()), orientations);
                let is_at_table = game.ending.is_none() && !self.is_asking();
                let stick =
                    Stick::new(&self.equipment, &game.layout, CUE_BALL, strike).filter(|_| is_at_table);
                (still.poses(&self.equipment, 0.0), stick.map(|stick| stick.drawn_back(1.0)))
            }
        };
        Tabletop { cut: self.equipment.cut.clone(), decor, balls, cue }
    }
}
