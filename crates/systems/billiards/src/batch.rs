//! Many shots at once.

use glam::DVec2;
use teem_compute::Cpu;
use teem_core::{Error, Result};

use crate::engine::Engine;
use crate::{Ball, Contact, Kinematics, Motion, Pocket, Preset, Strike, Table};

/// The shots that a thread takes at a time: enough to pay for the engine's lists.
const SHOTS_A_TASK: usize = 64;

/// Simulates shots in batches. The outcome does not depend on the number of threads.
#[derive(Clone)]
pub struct Simulator {
    table: Table,
    cpu: Cpu,
    /// The properties of each ball. It is empty if all are standard.
    balls: Vec<Ball>,
    keeps_contacts: bool,
}

/// How the shots of a batch ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcomes {
    positions: Vec<[f64; 2]>,
    pockets: Vec<Option<Pocket>>,
    contacts: Vec<Contact>,
    shots: Vec<ShotRecord>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct ShotRecord {
    /// The number of contacts in this shot and those before it.
    contacts: usize,
    is_complete: bool,
}

/// How one shot ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome<'a> {
    /// Where each ball stopped, or where it dropped.
    pub positions: &'a [[f64; 2]],
    /// The pocket that each is in.
    pub pockets: &'a [Option<Pocket>],
    /// In order of time. Empty without [`Simulator::with_contacts`].
    pub contacts: &'a [Contact],
    /// False if the balls were stopped where they were after 200,000 events.
    pub is_complete: bool,
}

impl Simulator {
    /// With standard balls, on this many threads or else on every core.
    pub fn new(preset: Preset, threads: Option<usize>) -> Result<Self> {
        Ok(Self {
            table: preset.table(),
            cpu: Cpu::new(None, threads)?,
            balls: Vec::new(),
            keeps_contacts: false,
        })
    }

    /// With these balls, in the order of each shot's positions.
    pub fn with_balls(self, balls: &[Ball]) -> Result<Self> {
        for (index, ball) in balls.iter().enumerate() {
            ball.check().map_err(|error| with_context(format!("ball {index}"), &error))?;
        }
        Ok(Self { balls: balls.to_vec(), ..self })
    }

    /// Also lists each shot's contacts.
    pub fn with_contacts(self) -> Self {
        Self { keeps_contacts: true, ..self }
    }

    /// Plays each strike on a layout of its own, until the balls stop.
    ///
    /// `positions` holds the layouts one after another, each with the same number of balls and the cue
    /// ball first. A ball in a pocket or at NaN is out of play and stays so; if that is the cue ball, nothing
    /// moves. A ball beyond the cushions, two that overlap, or an impossible strike is refused; the error
    /// names the first such shot and ball, counted from zero.
    pub fn simulate(&self, positions: &[[f64; 2]], strikes: &[Strike]) -> Result<Outcomes> {
        self.simulate_from(0, positions, strikes)
    }

    /// Like [`Self::simulate`], for part of a batch whose first shot has the number `first`.
    #[doc(hidden)]
    pub fn simulate_from(
        &self,
        first: usize,
        positions: &[[f64; 2]],
        strikes: &[Strike],
    ) -> Result<Outcomes> {
        if positions.is_empty() && strikes.is_empty() {
            return Ok(Outcomes::default());
        }
        let count =
            if self.balls.is_empty() { positions.len() / strikes.len().max(1) } else { self.balls.len() };
        if count == 0 || positions.len() != count * strikes.len() {
            let each = if self.balls.is_empty() { "the same number".to_owned() } else { count.to_string() };
            return Err(Error::input(
                format!("there are {} positions for {} strikes", positions.len(), strikes.len()),
                format!("give {each} for each strike, the cue ball's first"),
            ));
        }
        let balls = if self.balls.is_empty() { &vec![Ball::STANDARD; count] } else { &self.balls };
        let tasks = positions.chunks(SHOTS_A_TASK * count).zip(strikes.chunks(SHOTS_A_TASK)).enumerate();
        let parts = self.cpu.map(tasks.collect(), |(task, (positions, strikes))| {
            self.play(first + task * SHOTS_A_TASK, positions, strikes, balls)
        });
        let joined = parts.into_iter().reduce(|whole, part| Ok(whole?.followed_by(part?)));
        joined.unwrap_or_else(|| Ok(Outcomes::default()))
    }

    fn play(
        &self,
        first: usize,
        positions: &[[f64; 2]],
        strikes: &[Strike],
        balls: &[Ball],
    ) -> Result<Outcomes> {
        let (mut engine, mut pockets) = (Engine::new(&self.table, balls), Vec::new());
        let mut outcomes = Outcomes {
            positions: Vec::with_capacity(positions.len()),
            pockets: Vec::with_capacity(positions.len()),
            contacts: Vec::new(),
            shots: Vec::with_capacity(strikes.len()),
        };
        for (shot, (layout, strike)) in (first..).zip(positions.chunks(balls.len()).zip(strikes)) {
            let centers = layout.iter().copied().map(DVec2::from);
            strike.check().map_err(|error| with_context(format!("shot {shot}, ball 0"), &error))?;
            pockets.clear();
            // To the engine, a ball that is nowhere is as good as in any pocket.
            pockets.extend(centers.clone().map(|center| match center.is_nan() {
                true => Some(self.table.openings[0].pocket),
                false => self.table.pocket_at(center),
            }));
            let standing =
                centers.clone().zip(&pockets).map(|(center, pocket)| pocket.is_none().then_some(center));
            self.table
                .check_layout(standing, balls, |ball| ball.to_string())
                .map_err(|error| with_context(format!("shot {shot}"), &error))?;
            let start = centers.zip(balls).enumerate().map(|(index, (center, ball))| match pockets[index] {
                Some(pocket) => Motion::pocketed(0.0, Kinematics::at(center), ball, pocket),
                None if index == 0 => Motion::new(0.0, strike.launch(center, ball), ball),
                None => Motion::standing(0.0, Kinematics::at(center), ball),
            });
            let is_complete = engine.play(start, |_, _| {});
            for motion in &engine.motions {
                outcomes.positions.push(motion.first.position.to_array());
                outcomes.pockets.push(motion.pocket().filter(|_| !motion.first.position.is_nan()));
            }
            if self.keeps_contacts {
                outcomes.contacts.extend(&engine.contacts);
            }
            outcomes.shots.push(ShotRecord { contacts: outcomes.contacts.len(), is_complete });
        }
        Ok(outcomes)
    }
}

/// The error with its place in a batch, where scene keys mean nothing.
fn with_context(place: String, error: &Error) -> Error {
    Error::input(format!("{place}: {}", error.cause()), error.remedy().unwrap_or_default())
}

impl Outcomes {
    /// Where every ball stopped or dropped, in the order of the positions that were given.
    pub fn positions(&self) -> &[[f64; 2]] {
        &self.positions
    }

    /// The pocket that every ball is in, in the same order.
    pub fn pockets(&self) -> &[Option<Pocket>] {
        &self.pockets
    }

    /// Each shot in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Outcome<'_>> {
        let count = self.positions.len() / self.shots.len().max(1);
        self.shots.iter().enumerate().map(move |(shot, record)| {
            let earlier = shot.checked_sub(1).map_or(0, |last| self.shots[last].contacts);
            Outcome {
                positions: &self.positions[shot * count..][..count],
                pockets: &self.pockets[shot * count..][..count],
                contacts: &self.contacts[earlier..record.contacts],
                is_complete: record.is_complete,
            }
        })
    }

    fn followed_by(mut self, later: Self) -> Self {
        let earlier = self.contacts.len();
        self.shots.extend(
            later.shots.iter().map(|record| ShotRecord { contacts: earlier + record.contacts, ..*record }),
        );
        self.positions.extend(later.positions);
        self.pockets.extend(later.pockets);
        self.contacts.extend(later.contacts);
        self
    }
}
