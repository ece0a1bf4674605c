//! Counter-based random numbers.
//!
//! A number is a hash of the stream, an element's id and how many the element has drawn. Nothing is
//! stored, and no result depends on which thread or lane asks first.

use crate::lane::{Float, Lane, Vec3, Word};

/// A source of randomness for one purpose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stream(u64);

impl Stream {
    /// The stream of a scene's seed and a system's name.
    pub fn new(seed: u64, name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(name.as_bytes(), seed))
    }

    /// An independent stream for one named use.
    pub fn branch(self, purpose: &str) -> Self {
        Self::new(self.0, purpose)
    }

    /// The low 32 bits of the stream's seed.
    #[inline(always)]
    pub fn word(self) -> u32 {
        self.0 as u32
    }

    /// That word as a kernel parameter, to seed a hash with.
    #[inline(always)]
    pub fn salt<L: Lane>(self) -> Word<L> {
        Word::param(self.word())
    }

    /// The numbers that belong to the element with this 64-bit id, low word first.
    #[inline(always)]
    pub fn dice<L: Lane>(self, (low, high): (Word<L>, Word<L>)) -> Dice<L> {
        let first = mix(low ^ self.salt());
        Dice { key: mix(first + (high ^ Word::param((self.0 >> 32) as u32))), drawn: 0 }
    }
}

/// One element's sequence of random numbers.
pub struct Dice<L: Lane> {
    key: Word<L>,
    drawn: u32,
}

impl<L: Lane> Dice<L> {
    /// Uniform from zero up to, but without, one.
    #[inline(always)]
    pub fn unit(&mut self) -> Float<L> {
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        self.drawn = self.drawn.wrapping_add(GOLDEN_RATIO);
        (mix(self.key + self.drawn) >> 8).to_float() * (1.0 / 16_777_216.0)
    }

    /// Uniform between two live values.
    #[inline(always)]
    pub fn between(&mut self, [low, high]: [f32; 2]) -> Float<L> {
        Float::param(low) + Float::param(high - low) * self.unit()
    }

    /// Uniform in the cube from minus one to one.
    #[inline(always)]
    pub fn in_cube(&mut self) -> Vec3<L> {
        Vec3::new(self.unit() * 2.0 - 1.0, self.unit() * 2.0 - 1.0, self.unit() * 2.0 - 1.0)
    }

    /// Uniform on the unit circle about z.
    #[inline(always)]
    pub fn on_circle(&mut self) -> Vec3<L> {
        let angle = self.unit();
        Vec3::new(angle.cos_turns(), angle.sin_turns(), Float::splat(0.0))
    }

    /// A unit vector, uniform over the directions whose angle to z has at least the given cosine.
    #[inline(always)]
    pub fn in_cone(&mut self, cosine: Float<L>) -> Vec3<L> {
        let z = 1.0 - (1.0 - cosine) * self.unit();
        Vec3 { z, ..self.on_circle() * (1.0 - z * z).max(0.0).sqrt() }
    }

    /// A unit vector, uniform over all directions.
    #[inline(always)]
    pub fn on_sphere(&mut self) -> Vec3<L> {
        self.in_cone(Float::splat(-1.0))
    }

    /// The distance from the center of a point that is uniform in the unit ball. The largest of three
    /// uniform numbers has just that density, 3 r², and needs no cube root.
    #[inline(always)]
    pub fn ball_radius(&mut self) -> Float<L> {
        self.unit().max(self.unit()).max(self.unit())
    }
}

/// A bijection on words in which each input bit flips half the output bits. The constants are those of
/// Chris Wellons's `lowbias32`.
#[inline(always)]
pub fn mix<L: Lane>(word: Word<L>) -> Word<L> {
    let word = (word ^ (word >> 16)) * 0x7FEB_352D;
    let word = (word ^ (word >> 15)) * 0x846C_A68B;
    word ^ (word >> 16)
}
