//! Measuring how stiff an expression is, from how it changes around some dozens of states.

use std::sync::LazyLock;

use glam::Vec3;
use teem_compute::Simd;
use teem_compute::lane::{Scalar, Word};
use teem_compute::random::Stream;
use teem_expression::BATCH;

use super::field::{BORN, ExpressionField, POSITION, TIME, VELOCITY};

/// Each state is followed by six that differ from it in one number.
const EACH: usize = 7;
const STATES: usize = BATCH / EACH;

/// The least and the greatest distance from the system's origin in meters, and the same for speeds in m/s.
const DISTANCES: [f32; 2] = [0.6, 40.0];
const SPEEDS: [f32; 2] = [1.0, 80.0];

/// The change in meters, and in m/s, over which a slope is taken.
const NUDGE: f32 = 0.02;

/// So many of the steepest slopes are passed over, since a pole or a step may lie just beside a state.
const OUTLIERS: usize = 2;

/// The position and the velocity of each state. They go in opposite pairs, so that every half of space has some, and are
/// spread evenly over the orders of magnitude.
static TRIALS: LazyLock<[[f32; 6]; STATES]> = LazyLock::new(|| {
    std::array::from_fn(|state| {
        let mut dice =
            Stream::new(0, "stiffness").dice::<Scalar>((Word::splat(state as u32 / 2), Word::splat(0)));
        let (share, sign) =
            ((state / 2) as f32 / (STATES / 2 - 1) as f32, if state % 2 == 0 { 1.0 } else { -1.0 });
        let [position, velocity] = [DISTANCES, SPEEDS].map(|[least, most]| {
            Vec3::from_array(dice.on_sphere().into()) * (sign * least * libm::powf(most / least, share))
        });
        [position.x, position.y, position.z, velocity.x, velocity.y, velocity.z]
    })
});

/// Every instruction set gives the same bits.
static SIMD: LazyLock<Simd> = LazyLock::new(|| Simd::available().pop().unwrap_or(Simd::Scalar));

/// The rates at which a force turns or reverses a motion, in 1/s.
#[derive(Clone, Copy)]
pub(super) struct Stiffness {
    /// That of its dependence on the position, as for a spring.
    pub of_position: f32,
    /// That of its dependence on the velocity, as for a magnet or a drag.
    pub of_velocity: f32,
}

impl Stiffness {
    pub fn measure(field: &ExpressionField, time: f32, counts_velocity: bool) -> Self {
        let (mut frame, trials) = (field.bound.frame(), &*TRIALS);
        frame.load(|slot, row| {
            for (state, words) in row.chunks_exact_mut(EACH).enumerate() {
                let number = match slot {
                    POSITION..VELOCITY => trials[state][slot] + field.origin[slot],
                    VELOCITY..TIME => trials[state][slot],
                    TIME => time,
                    BORN => time - 0.125 * state as f32,
                    _ => f32::from_bits(state as u32),
                };
                words.fill(number.to_bits());
                if slot < TIME {
                    words[1 + slot] = (number + NUDGE).to_bits();
                }
            }
        });
        frame.run(*SIMD, STATES * EACH);
        let rows = Vec::from_iter(frame.outputs().map(|(_, row)| row));
        let at = |index: usize| Vec3::from_array([0, 1, 2].map(|axis| f32::from_bits(rows[axis][index])));
        let slope = |first_slot: usize| {
            let mut squares: [f32; STATES] = std::array::from_fn(|state| {
                let change = |slot: usize| at(state * EACH + 1 + slot).distance_squared(at(state * EACH));
                (first_slot..first_slot + 3)
                    .map(change)
                    .filter(|square| square.is_finite())
                    .fold(0.0, f32::max)
            });
            squares.select_nth_unstable_by(STATES - 1 - OUTLIERS, f32::total_cmp).1.sqrt() / NUDGE
        };
        Self {
            of_position: slope(POSITION).sqrt(),
            of_velocity: if counts_velocity { slope(VELOCITY) } else { 0.0 },
        }
    }
}
