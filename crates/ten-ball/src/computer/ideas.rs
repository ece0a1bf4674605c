//! The shots that are worth a try.

use glam::DVec2;
use teem_billiards::{Equipment, Strike};

use super::pots::Pot;
use super::{Plan, Skill};
use crate::{CUE_BALL, Call, Game};

/// The pots that are looked into, easiest first.
const POTS: usize = 6;
/// m/s, of the stick.
const SPEEDS: [f64; 8] = [0.45, 0.65, 0.9, 1.2, 1.55, 2.0, 2.6, 3.4];
/// Side and vertical. A player knows the first few.
const TIPS: [[f64; 2]; 9] = [
    [0.0, 0.2],
    [0.0, -0.2],
    [0.0, 0.45],
    [0.0, -0.45],
    [0.0, 0.0],
    [0.3, 0.3],
    [-0.3, 0.3],
    [0.3, -0.3],
    [-0.3, -0.3],
];
/// The directions of a sweep, and its speeds.
const DIRECTIONS: u32 = 900;
const SWEEP_SPEEDS: [f64; 3] = [0.9, 1.7, 2.8];

/// A shot, and what is known of it so far.
#[derive(Clone, Copy)]
pub struct Idea {
    pub plan: Plan,
    /// What it is aimed to do, unless it is a stab in the dark.
    pub pot: Option<Pot>,
    /// rad: how far the line of centers is turned from the pot's, to allow for throw, squirt and swerve.
    pub allowance: f64,
    pub worth: f64,
}

impl Idea {
    fn new(cue: DVec2, strike: Strike, call: Call, pot: Option<Pot>) -> Self {
        Self { plan: Plan { cue, strike, call }, pot, allowance: 0.0, worth: 0.0 }
    }

    /// Turns the cue to its pot, with its allowance.
    pub fn aim(&mut self, equipment: &Equipment) {
        if let Some(pot) = self.pot {
            let ghost = pot.from - DVec2::from_angle(self.allowance).rotate(pot.line) * pot.reach;
            let squirt = self.plan.strike.squirt(&equipment.balls[CUE_BALL]);
            self.plan.strike.direction = ((ghost - self.plan.cue).to_angle() - squirt).to_degrees();
        }
    }
}

/// The easiest pots, each with every speed and spin that the player has.
pub fn pots(game: &Game, equipment: &Equipment, skill: &Skill, cue: DVec2) -> Vec<Idea> {
    let mut options = Vec::new();
    for pot in Pot::all(game, equipment) {
        // With ball in hand: a little to either side of straight, which leaves an angle to move on with.
        let behind =
            [-0.3, 0.0, 0.3].map(|angle| pot.ghost() - DVec2::from_angle(angle).rotate(pot.line) * 0.25);
        let places = behind
            .into_iter()
            .filter(|place| game.hand.is_some() && game.clone().place(equipment, CUE_BALL, *place));
        options.extend(places.chain([cue]).map(|place| (pot.ease(game, equipment, place), pot, place)));
    }
    options.retain(|(ease, ..)| *ease > 0.0);
    options.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut ideas = Vec::new();
    for (_, pot, place) in options.into_iter().take(POTS) {
        for [side, vertical] in TIPS.into_iter().take(skill.spins) {
            let strikes = SPEEDS.map(|speed| Strike::new(speed, 0.0).with_tip(side, vertical));
            ideas.extend(
                strikes.map(|strike| Idea::new(place, strike, Call::Pot(pot.ball, pot.pocket), Some(pot))),
            );
        }
    }
    ideas
}

/// All round the compass, which finds banks, kicks, combinations and safeties; and soft push outs.
pub fn sweep(game: &Game, cue: DVec2) -> Vec<Idea> {
    let around = |count: u32, speed, call| {
        (0..count).map(move |step| {
            let strike = Strike::new(speed, 360.0 * f64::from(step) / f64::from(count)).with_tip(0.0, 0.2);
            Idea::new(cue, strike, call, None)
        })
    };
    let pushes = if game.as_match().is_some_and(|state| state.may_push_out) { 12 } else { 0 };
    let stabs = SWEEP_SPEEDS.into_iter().flat_map(|speed| around(DIRECTIONS, speed, Call::Safety));
    stabs.chain(around(pushes, 0.3, Call::PushOut)).collect()
}

/// Hard and full into the front ball. It is not searched, since no player sees the gaps in a rack.
pub fn break_shot(game: &Game, equipment: &Equipment, cue: DVec2) -> Plan {
    let mut placed = game.clone();
    let aside = equipment.table.head_spot() + DVec2::new(0.12, -0.03);
    let cue = if placed.place(equipment, CUE_BALL, aside) { aside } else { cue };
    let front = game.targets().next().map_or(equipment.table.foot_spot(), |(_, center)| center);
    let strike = Strike::new(7.0, (front - cue).to_angle().to_degrees()).with_tip(0.0, -0.1);
    Plan { cue, strike, call: Call::Safety }
}
