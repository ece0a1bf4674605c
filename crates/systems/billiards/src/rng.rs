//! Random numbers, one at a time, for racks and for players' errors.

use std::f64::consts::TAU;

use teem_compute::lane::{Scalar, Word};
use teem_compute::random::{Dice, Stream};

/// A sequence of random numbers that is the same on every platform.
pub struct Rng(Dice<Scalar>);

impl Rng {
    /// Starts the sequence that belongs to a seed and a purpose.
    pub fn new(seed: u64, purpose: &str) -> Self {
        Stream::new(seed, purpose).into()
    }

    /// Draws a uniform number from `low` up to, but without, `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(f32::from(self.0.unit()))
    }

    /// Draws one of the integers below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f64) as usize
    }

    /// Draws from the standard normal distribution, by Box and Muller's transform.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * libm::log(self.between(1.0, 0.0))).sqrt() * libm::cos(self.between(0.0, TAU))
    }
}

impl From<Stream> for Rng {
    fn from(stream: Stream) -> Self {
        Self(stream.dice((Word::splat(0), Word::splat(0))))
    }
}
