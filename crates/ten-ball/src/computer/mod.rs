//! The computer player.
//!
//! It lists the pots that it can see, and simulates each with many speeds and spins. It judges an outcome
//! by the rules and by the next shot that it leaves. The best few are then rehearsed with the player's own
//! errors, so that a safe shot beats a lucky one. If none is good, it sweeps all directions.

mod ideas;
mod pots;

use glam::DVec2;
use teem_billiards::{Contact, Equipment, Lie, Luck, Simulator, Strike, Touched};
use teem_core::Result;

use crate::{BALLS, CUE_BALL, Call, Ending, Game, Hand};
use ideas::Idea;
use pots::prospects;

/// The shots that one slice of thinking simulates, about.
const SLICE: usize = 192;
/// How often an aim is corrected by where the object ball went.
const CORRECTIONS: usize = 2;
/// The ideas of a search that are rehearsed.
const FINALISTS: usize = 24;
/// A rehearsal's errors in aim and in speed, in standard deviations. They lean to the tails.
const ERRORS: [[f64; 2]; 8] =
    [[-2.2, 0.5], [-1.4, -1.5], [-0.8, 1.5], [-0.3, -0.5], [0.3, 1.0], [0.8, -1.0], [1.4, 0.0], [2.2, 0.0]];
/// The worth of keeping the turn with nothing to shoot at. Winning is worth 1, and a foul about 0.
const KEPT_TURN: f64 = 0.6;

/// How well the computer plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill {
    /// Degrees: the standard deviation of its aim.
    pub aim: f64,
    /// That of its speed, as a share.
    pub pace: f64,
    /// How many spots on the cue ball it knows, up to nine.
    pub spins: usize,
    /// From 0 to 1: how much it cares where the cue ball stops.
    pub foresight: f64,
}

impl Skill {
    /// It misses often, and thinks only of the shot at hand.
    pub const BEGINNER: Self = Self { aim: 0.7, pace: 0.1, spins: 1, foresight: 0.0 };
    /// It plays for position with follow and draw.
    pub const CLUB: Self = Self { aim: 0.22, pace: 0.05, spins: 5, foresight: 0.7 };
    /// It uses side too, and seldom misses.
    pub const EXPERT: Self = Self { aim: 0.05, pace: 0.02, spins: 9, foresight: 1.0 };

    /// What comes of the strike in this player's hands.
    pub fn execute(&self, strike: Strike, luck: &mut Luck) -> Strike {
        self.erring(strike, [luck.normal(), luck.normal()])
    }

    fn erring(&self, mut strike: Strike, [aim, pace]: [f64; 2]) -> Strike {
        strike.direction += self.aim * aim;
        strike.speed *= (1.0 + self.pace * pace).max(0.0);
        strike
    }
}

/// A shot that a player means to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// Where the cue ball is, or is put.
    pub cue: DVec2,
    /// The stroke.
    pub strike: Strike,
    /// What is announced.
    pub call: Call,
}

/// What the computer does with its turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// It takes the table, if it has the choice.
    Shoot(Plan),
    /// It has the choice, and lets the other player shoot.
    HandBack,
}

/// The computer's thoughts about one turn.
pub struct Computer {
    game: Game,
    skill: Skill,
    /// For the balls on the table alone.
    simulator: Simulator,
    /// Those balls, the cue ball first.
    present: Vec<usize>,
    cue: DVec2,
    untried: Vec<Idea>,
    tried: Vec<Idea>,
    finalists: Vec<Idea>,
    best: Option<Idea>,
    has_swept: bool,
}

impl Computer {
    /// For a game that is not over.
    pub fn new(game: &Game, equipment: &Equipment, skill: Skill) -> Result<Self> {
        let present: Vec<_> =
            [CUE_BALL].into_iter().chain(game.object_balls().map(|(ball, _)| ball)).collect();
        let balls: Vec<_> = present.iter().map(|ball| equipment.balls[*ball]).collect();
        let cue = game.layout[CUE_BALL].position().unwrap_or(equipment.table.head_spot());
        Ok(Self {
            game: game.clone(),
            skill,
            simulator: Simulator::new(equipment.preset, Some(1))?.with_balls(&balls)?.with_contacts(),
            present,
            cue,
            untried: ideas::pots(game, equipment, &skill, cue),
            tried: Vec::new(),
            finalists: Vec::new(),
            best: None,
            has_swept: false,
        })
    }

    /// Thinks for a millisecond or two. How the slices are spread over frames does not change the decision.
    pub fn think(&mut self, equipment: &Equipment) -> Result<Option<Decision>> {
        if self.game.hand == Some(Hand::Kitchen) {
            return Ok(Some(Decision::Shoot(ideas::break_shot(&self.game, equipment, self.cue))));
        }
        if !self.untried.is_empty() {
            self.try_ideas(equipment)?;
        } else if !self.finalists.is_empty() {
            self.rehearse(equipment)?;
        } else if let Some(best) = self.best.filter(|best| self.has_swept || best.worth > KEPT_TURN) {
            let has_choice = self.game.as_match().is_some_and(|state| state.has_choice);
            return Ok(Some(if has_choice && best.worth < 0.3 {
                Decision::HandBack
            } else {
                Decision::Shoot(best.plan)
            }));
        } else {
            (self.untried, self.has_swept) = (ideas::sweep(&self.game, self.cue), true);
        }
        Ok(None)
    }

    fn try_ideas(&mut self, equipment: &Equipment) -> Result<()> {
        let corrections = if self.has_swept { 0 } else { CORRECTIONS };
        let mut ideas = self.untried.split_off(self.untried.len().saturating_sub(SLICE / (corrections + 1)));
        for round in 0..=corrections {
            ideas.iter_mut().for_each(|idea| idea.aim(equipment));
            let plans: Vec<_> = ideas.iter().map(|idea| idea.plan).collect();
            self.simulate(&plans, |index, contacts, after| {
                let idea = &mut ideas[index];
                if round < corrections {
                    idea.allowance += miss(idea, contacts, after);
                    return;
                }
                if idea.plan.call == Call::Safety {
                    idea.plan.call = lucky_call(contacts);
                }
                idea.worth = self.worth(equipment, &idea.plan, contacts, after);
            })?;
        }
        self.tried.extend(ideas);
        if self.untried.is_empty() {
            self.finalists = std::mem::take(&mut self.tried);
            self.finalists.sort_by(|a, b| b.worth.total_cmp(&a.worth));
            self.finalists.truncate(if self.has_swept { 4 * FINALISTS } else { FINALISTS });
        }
        Ok(())
    }

    fn rehearse(&mut self, equipment: &Equipment) -> Result<()> {
        let mut ideas = self.finalists.split_off(self.finalists.len().saturating_sub(SLICE / ERRORS.len()));
        let takes = |idea: &Idea| {
            ERRORS.map(|errors| Plan { strike: self.skill.erring(idea.plan.strike, errors), ..idea.plan })
        };
        let plans: Vec<_> = ideas.iter().flat_map(takes).collect();
        ideas.iter_mut().for_each(|idea| idea.worth = 0.0);
        self.simulate(&plans, |index, contacts, after| {
            ideas[index / ERRORS.len()].worth +=
                self.worth(equipment, &plans[index], contacts, after) / ERRORS.len() as f64;
        })?;
        self.best = ideas.into_iter().chain(self.best).max_by(|a, b| a.worth.total_cmp(&b.worth));
        Ok(())
    }

    /// Shows each plan's index, contacts and final layout to `see`, with the balls under their numbers.
    fn simulate(&self, plans: &[Plan], mut see: impl FnMut(usize, &[Contact], &[Lie])) -> Result<()> {
        let layout =
            |plan: &Plan| [plan.cue].into_iter().chain(self.game.object_balls().map(|(_, center)| center));
        let positions: Vec<_> = plans.iter().flat_map(layout).map(<[f64; 2]>::from).collect();
        let strikes: Vec<_> = plans.iter().map(|plan| plan.strike).collect();
        let (mut after, mut contacts): ([Lie; BALLS], _) = (self.game.layout, Vec::new());
        for (index, outcome) in self.simulator.simulate(&positions, &strikes)?.iter().enumerate() {
            for (slot, ball) in self.present.iter().enumerate() {
                after[*ball] = outcome.pockets[slot].map_or(Lie::At(outcome.positions[slot].into()), Lie::In);
            }
            outcome.contacts.clone_into(&mut contacts);
            for contact in &mut contacts {
                contact.ball = self.present[contact.ball];
                if let Touched::Ball(other) = &mut contact.touched {
                    *other = self.present[*other];
                }
            }
            see(index, &contacts, &after);
        }
        Ok(())
    }

    fn worth(&self, equipment: &Equipment, plan: &Plan, contacts: &[Contact], after: &[Lie]) -> f64 {
        let mut next = self.game.clone();
        next.layout[CUE_BALL] = Lie::At(plan.cue);
        let ruling = next.judge(equipment, plan.call, contacts, after);
        let outlook = || 0.5 + self.skill.foresight * (prospects(&next, equipment) - 0.5);
        let worth = match (ruling.ending, next.as_match()) {
            (Some(Ending::Cleared | Ending::TenMade(_)), _) => 1.0,
            (Some(Ending::Scratched | Ending::ThreeFouls(_)), _) => -1.0,
            _ if ruling.foul.is_some() || ruling.gives_hand => -0.1,
            _ if ruling.is_made => KEPT_TURN + 0.35 * outlook(),
            (None, Some(state)) if state.has_choice => 0.15,
            (None, Some(_)) => 0.4 * (1.0 - outlook()),
            (None, None) => 0.1 * outlook(),
        };
        // Of two shots that do as well, the softer and plainer is the surer.
        worth - 0.008 * plan.strike.speed - 0.02 * plan.strike.side.abs()
    }
}

/// rad: from where the object ball set off, to where it should have.
fn miss(idea: &Idea, contacts: &[Contact], after: &[Lie]) -> f64 {
    let Some(pot) = idea.pot else { return 0.0 };
    let mut own = contacts
        .iter()
        .filter(|contact| contact.ball == pot.ball || contact.touched == Touched::Ball(pot.ball));
    let next = own.nth(1).filter(|contact| contact.ball == pot.ball).map(|contact| contact.position.into());
    let went = next.or(after[pot.ball].position()).and_then(|end| (end - pot.from).try_normalize());
    went.map(|went| went.angle_to(pot.line)).filter(|angle| angle.abs() < 0.3).unwrap_or(0.0)
}

/// Calls whichever object ball dropped first.
fn lucky_call(contacts: &[Contact]) -> Call {
    let pot = |contact: &Contact| match contact.touched {
        Touched::Pocket(pocket) if contact.ball != CUE_BALL => Some(Call::Pot(contact.ball, pocket)),
        _ => None,
    };
    contacts.iter().find_map(pot).unwrap_or(Call::Safety)
}
