//! Sound in memory.

use std::sync::Arc;

/// The sample rate of generated sounds, in Hz.
pub(crate) const GENERATED_RATE: u32 = 48_000;

/// The magnitude of a 16-bit sample at full scale.
pub(crate) const FULL_SCALE: f32 = 32_768.0;

/// A sound in stereo, at least one frame long. It is cheap to clone.
#[derive(Clone)]
pub struct Clip {
    pub(crate) rate: u32,
    /// Each frame is a left and a right sample. Sixteen bits keep an hour within 700 MB.
    pub(crate) frames: Arc<Vec<[i16; 2]>>,
}

impl Clip {
    /// A sound of this length, whose `wave` gives the sample from -1 to 1 at each time in turn.
    #[doc(hidden)]
    pub fn synthesize(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Self {
        let rate = GENERATED_RATE as f32;
        let frames =
            (0..((seconds * rate) as u32).max(1)).map(|index| [quantize(wave(index as f32 / rate)); 2]);
        Self { rate: GENERATED_RATE, frames: Arc::new(frames.collect()) }
    }

    /// The sample rate, in Hz.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The frames, each a left and a right sample.
    pub fn frames(&self) -> &[[i16; 2]] {
        &self.frames
    }

    /// The clip's length, in seconds.
    pub fn duration(&self) -> f64 {
        self.frames.len() as f64 / f64::from(self.rate)
    }

    /// Whether one is a clone of the other.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.frames, &other.frames)
    }
}

/// Converts a sample from -1 to 1 into 16 bits. It saturates, and NaN is silence.
pub(crate) fn quantize(sample: f32) -> i16 {
    libm::roundf(sample * FULL_SCALE) as i16
}

/// A clip, laid along a scene's time.
#[derive(Clone)]
#[non_exhaustive]
pub struct Soundtrack {
    /// The clip that plays.
    pub clip: Clip,
    /// How far into the clip playback is at time zero, in seconds.
    pub start: f64,
    /// Whether the whole clip plays again each time that it ends.
    pub repeats: bool,
}

impl Soundtrack {
    /// Plays `clip` from `start` seconds into it.
    pub fn new(clip: Clip, start: f64, repeats: bool) -> Self {
        Self { clip, start, repeats }
    }

    /// How often the clip has started again by `time`, and how many seconds into it that is. One that does
    /// not repeat runs past its end.
    pub fn place(&self, time: f64) -> (u64, f64) {
        let (played, duration) = (self.start + time, self.clip.duration());
        let laps = if self.repeats { (played / duration) as u64 } else { 0 };
        (laps, (played - laps as f64 * duration).max(0.0))
    }
}
