//! The game's rules. Guests wander among four stalls inside a ring of fountains of sparks, and the player rolls a
//! ball through them.

use std::f64::consts::TAU;

use teem::build::Handle;
use teem::{Backend, EventKind, Options, Result, Simulation};

use crate::ground::{BALL_RADIUS, STALLS, fairground};

const FOUNTAINS: u32 = 200;

/// m: from the middle to the fountains, and to where guests come in.
const RING: f64 = 34.0;
const GATE: f64 = 30.0;

/// s: each fountain fires once in this time, a little after its neighbor.
const VOLLEY: f64 = 0.25;
const SPARKS_A_SHOT: u32 = 10;

/// m/s
const BALL_SPEED: f64 = 6.0;

/// One guest in so many goes home from a stall, and another comes.
const GOES_HOME: u64 = 4;

pub struct Fair {
    pub simulation: Simulation,
    ball: [f64; 2],
    ball_position: Handle<[f64; 3]>,
    shots: u64,
    /// To a stall, so far.
    pub visits: u64,
    /// Of sparks on the ground or the ball, so far.
    pub bounces: usize,
}

impl Fair {
    pub fn open() -> Result<Self> {
        // The CPU backend answers at once, which suits a game that reaches in every frame.
        let options = Options::default().backend(Backend::Cpu).record_events();
        let (scene, ball) = fairground()?;
        let mut simulation = Simulation::new(scene, options)?;
        let guests: Vec<u64> = simulation.elements("guests").wait()?.iter().map(|guest| guest.id).collect();
        for ((stall, _), share) in STALLS.iter().zip(guests.chunks(guests.len().div_ceil(STALLS.len()))) {
            simulation.send_people("guests", share, stall)?;
        }
        Ok(Self {
            simulation,
            ball: [0.0; 2],
            ball_position: ball.position(),
            shots: 0,
            visits: 0,
            bounces: 0,
        })
    }

    /// One frame of `elapsed` seconds. `stick` is the player's, from -1 to 1 along x and y.
    pub fn update(&mut self, elapsed: f64, stick: [f64; 2]) -> Result<()> {
        self.ball =
            [0, 1].map(|axis| (self.ball[axis] + stick[axis] * BALL_SPEED * elapsed).clamp(-20.0, 20.0));
        let [x, y] = self.ball;
        self.simulation.set(&self.ball_position, [x, y, BALL_RADIUS])?;

        let due = (self.simulation.time() / VOLLEY * f64::from(FOUNTAINS)) as u64;
        let places: Vec<_> =
            (self.shots..due).map(|shot| on_circle(RING, shot as f64 / f64::from(FOUNTAINS), 0.2)).collect();
        self.simulation.burst("sparks", &places, SPARKS_A_SHOT)?;
        self.shots = due;

        self.simulation.advance(elapsed)?;

        let of_sparks = self.simulation.take_events("sparks").wait()?;
        self.bounces += of_sparks.iter().filter(|event| event.kind == EventKind::Contact).count();
        let of_guests = self.simulation.take_events("guests").wait()?;
        of_guests
            .iter()
            .filter(|event| event.kind == EventKind::Arrival)
            .try_for_each(|event| self.serve(event.id))
    }

    fn serve(&mut self, mut guest: u64) -> Result<()> {
        self.visits += 1;
        if self.visits.is_multiple_of(GOES_HOME) {
            self.simulation.remove_people("guests", &[guest])?;
            guest = self
                .simulation
                .add_people("guests", "late", &[on_circle(GATE, 0.618 * guest as f64, 0.0)])?
                .start;
        }
        self.simulation.send_people(
            "guests",
            &[guest],
            STALLS[(guest + self.visits) as usize % STALLS.len()].0,
        )
    }
}

fn on_circle(radius: f64, turns: f64, height: f64) -> [f64; 3] {
    [radius * (TAU * turns).cos(), radius * (TAU * turns).sin(), height]
}

#[test]
fn the_fair_stays_full_while_guests_come_and_go() {
    let mut fair = Fair::open().unwrap();
    for frame in 0..240 {
        fair.update([0.011, 0.017, 0.06][frame % 3], [1.0, 0.0]).unwrap();
    }
    // A frame between two steps does not yet show whoever came after the first of them.
    fair.simulation.step(1).unwrap();
    let guests = fair.simulation.elements("guests").wait().unwrap();
    assert_eq!(guests.len(), 2000);
    assert!(fair.visits > 100 && fair.bounces > 10_000, "{} {}", fair.visits, fair.bounces);
    assert_eq!(guests.iter().map(|guest| guest.id).max(), Some(1999 + fair.visits / GOES_HOME));
    assert!(guests.iter().all(|guest| (guest.position[0] - 20.0).hypot(guest.position[1]) > 1.5));
    assert!(fair.simulation.summary().wait().unwrap().warnings.is_empty());
}
