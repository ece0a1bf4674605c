//! Times ORCA, as the crate `dodgy_2d` has it, on the work of `scenes/counterflow.toml`, and prints JSON.
//!
//! That crate finds no neighbors itself, so a grid here gives each person their ten nearest within 3 m.

use std::borrow::Cow;
use std::time::Instant;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};

/// People along each side of the square, a meter apart.
const SIDE: usize = 316;

/// s
const DT: f32 = 0.1;
const WARM_UP_STEPS: usize = 10;
const TIMED_STEPS: usize = 10;

/// m/s
const SPEED: f32 = 1.34;
const MAX_SPEED: f32 = 1.6;

/// m
const SIGHT: f32 = 3.0;
const NEIGHBORS: usize = 10;

/// Cells around the square, for those who walk out of it.
const BORDER: usize = 4;
const CELLS_ACROSS: usize = SIDE / SIGHT as usize + 2 * BORDER;

const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.2, time_horizon: 2.0, obstacle_time_horizon: 2.0 };

struct Crowd {
    people: Vec<Agent>,
    wishes: Vec<Vec2>,
    cells: Vec<Vec<usize>>,
}

impl Crowd {
    /// On a lattice with 0.2 m of jitter, each bound east or west at random.
    fn new() -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut people, mut wishes) = (Vec::new(), Vec::new());
        for number in 0..SIDE * SIDE {
            let [x, y] = [number % SIDE, number / SIDE].map(|place| place as f32 + 0.3 + 0.4 * random.f32());
            let (position, velocity) = (Vec2::new(x, y), Vec2::ZERO);
            people.push(Agent { position, velocity, radius: 0.2, avoidance_responsibility: 1.0 });
            wishes.push(Vec2::X * if random.bool() { SPEED } else { -SPEED });
        }
        Self { people, wishes, cells: vec![Vec::new(); CELLS_ACROSS * CELLS_ACROSS] }
    }

    fn step(&mut self) {
        self.cells.iter_mut().for_each(Vec::clear);
        for (number, person) in self.people.iter().enumerate() {
            self.cells[cell_of(person)].push(number);
        }
        let (mut in_sight, mut neighbors) = (Vec::new(), Vec::new());
        let avoid = |(number, person): (usize, &Agent)| {
            self.look(number, &mut in_sight);
            neighbors.clear();
            let nearest = in_sight.iter().take(NEIGHBORS);
            neighbors.extend(nearest.map(|(_, other)| Cow::Borrowed(&self.people[*other])));
            person.compute_avoiding_velocity(&neighbors, &[], self.wishes[number], MAX_SPEED, DT, &OPTIONS)
        };
        let velocities: Vec<Vec2> = self.people.iter().enumerate().map(avoid).collect();
        for (person, velocity) in self.people.iter_mut().zip(velocities) {
            person.velocity = velocity;
            person.position += velocity * DT;
        }
    }

    /// Finds everyone in a person's sight, the nearest first. The bits of a square sort as it does.
    fn look(&self, number: usize, in_sight: &mut Vec<(u32, usize)>) {
        let (person, cell) = (&self.people[number], cell_of(&self.people[number]));
        in_sight.clear();
        for middle in [cell - CELLS_ACROSS, cell, cell + CELLS_ACROSS] {
            for &other in self.cells[middle - 1..middle + 2].iter().flatten() {
                let square = person.position.distance_squared(self.people[other].position);
                if square < SIGHT * SIGHT && other != number {
                    in_sight.push((square.to_bits(), other));
                }
            }
        }
        in_sight.sort_unstable();
    }
}

fn cell_of(person: &Agent) -> usize {
    let cell = person.position / SIGHT + BORDER as f32;
    cell.x as usize + cell.y as usize * CELLS_ACROSS
}

fn main() {
    let mut crowd = Crowd::new();
    (0..WARM_UP_STEPS).for_each(|_| crowd.step());
    let began = Instant::now();
    (0..TIMED_STEPS).for_each(|_| crowd.step());
    let count = crowd.people.len();
    let each = 1e9 * began.elapsed().as_secs_f64() / (count * TIMED_STEPS) as f64;
    println!(
        r#"{{"version": "dodgy_2d", "count": {count}, "dt": {DT}, "wall_ns_per_element_step": {each}}}"#
    );
}
