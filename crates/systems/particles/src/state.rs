//! What is stored for each particle: 52 bytes, of which the last eight are touched only if it spins or falls asleep.
//! Radius and color are derived when they are needed. Expressions and attributes add [further columns](crate::scripts::EXTRA).

use teem_compute::columns::Write;
use teem_compute::lane::{Float, Lane, Word};

teem_compute::columns! {
    /// What every particle has. A step reads the first three fields and writes the first two.
    pub(crate) PLAIN_PARTICLE {
        /// The position from the system's origin, in meters.
        POSITION: [f32; 3],
        /// The velocity, in m/s.
        VELOCITY: [f32; 3],
        /// The step at whose end it is dead. Dying of age therefore writes nothing, and zero is a free slot.
        EXPIRES: u32,
        /// The [`Clock`] at its birth.
        BORN: u32,
        /// The [`Clock`] at its last contact, kept up only where foam or a trigger needs it.
        TOUCHED: u32,
        /// Its place in the order of births. A trigger counts afresh in each step, and puts the step in the high word.
        ID: u64,
    }
}

teem_compute::columns! {
    /// One slot of the pool.
    pub(crate) PARTICLE extends PLAIN_PARTICLE {
        /// The steps for which it has lain or slid on a surface, and so not turned.
        STEPS_ON_SURFACE: u32,
        /// The [`sleep_hash`](crate::sleep::sleep_hash) with which it last fell asleep.
        SLEEP: u32,
    }
}

teem_compute::columns! {
    /// Where a particle began the last step. It exists only once a time between steps is asked for.
    pub(crate) PREVIOUS {
        /// The position from the system's origin, in meters.
        PREVIOUS_POSITION: [f32; 3],
        /// The velocity, in m/s.
        PREVIOUS_VELOCITY: [f32; 3],
    }
}

/// The value of `EXPIRES` for a particle that waits on its emitter.
pub(crate) const RESTING: u32 = u32::MAX - 1;

/// 2³² over the golden ratio. Its multiples spread more evenly than any others.
pub(crate) const GOLDEN_RATIO: u32 = 0x9E37_79B9;

/// Folds a 64-bit id into one word. Consecutive ids have consecutive keys.
#[inline(always)]
pub(crate) fn key<L: Lane>((low, high): (Word<L>, Word<L>)) -> Word<L> {
    low + high * GOLDEN_RATIO
}

/// The sets of columns that a step works on, in whatever form the loop around it holds them.
pub(crate) struct ColumnSets<T> {
    pub state: T,
    pub previous: Option<T>,
    pub events: Option<T>,
}

impl<T> ColumnSets<T> {
    /// Saves the position and velocity that the step starts from, if the view will interpolate.
    #[inline(always)]
    pub fn keep_previous<L: Lane>(&mut self)
    where
        T: Write<L>,
    {
        if let Some(previous) = &mut self.previous {
            previous.set(PREVIOUS_POSITION, self.state.get(POSITION));
            previous.set(PREVIOUS_VELOCITY, self.state.get(VELOCITY));
        }
    }
}

/// Time in 256ths of a step, in a word that wraps. Unlike an `f32` it is as exact after a day as at the
/// start. Ages are right up to 2²³ steps, which is 38 hours at 60 a second.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// The step that ends now.
    pub step: u32,
    /// The length of a step, in seconds.
    pub dt: f32,
}

impl Clock {
    pub const TICKS_IN_STEP: u32 = 256;

    /// The clock's reading `steps` ago.
    #[inline(always)]
    pub fn before<L: Lane>(self, steps: Float<L>) -> Word<L> {
        self.now() - (steps * Self::TICKS_IN_STEP as f32 + 0.5).to_word()
    }

    #[inline(always)]
    pub fn now<L: Lane>(self) -> Word<L> {
        Word::param(self.step.wrapping_mul(Self::TICKS_IN_STEP))
    }

    /// The number of steps since a reading.
    #[inline(always)]
    pub fn since<L: Lane>(self, reading: Word<L>) -> Float<L> {
        (self.now() - reading).min(i32::MAX as u32).to_float() * (1.0 / Self::TICKS_IN_STEP as f32)
    }
}

#[cfg(test)]
mod tests {
    use teem_compute::lane::Scalar;

    use super::*;

    #[test]
    fn an_age_is_exact_across_the_wrap_of_the_clock() {
        for step in [0, 1000, (1 << 24) - 1, u32::MAX - 200] {
            let born = Clock { step, dt: 0.01 }.before(Float::<Scalar>::splat(0.25));
            assert_eq!(f32::from(Clock { step: step + 100, dt: 0.01 }.since(born)), 100.25);
        }
    }
}
