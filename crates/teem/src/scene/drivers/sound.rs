//! Drivers that follow the scene's sound.

use std::sync::{Mutex, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use teem_audio::{Envelope, Spectrum};
use teem_core::{Error, Reflect, Result};

use super::Blend;
use crate::scene::sound::Sound;

/// The most envelopes that are kept for one recording. Dragging a driver's keys makes a new one each time.
const MOST_KEPT: usize = 256;

#[derive(Clone, Deserialize, JsonSchema, Reflect)]
pub struct SoundDriverSpec {
    /// The dotted path of a live number, color, list, switch or choice, such as `particles.sparks.sprite`.
    pub(super) path: String,
    /// The parameter's values, evenly spaced from silence to the loudest: two or more.
    pub(super) values: Vec<Value>,
    #[serde(flatten)]
    analysis: Analysis,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(default)]
pub(super) struct Analysis {
    /// What it listens to.
    follows: Feature,
    /// The lowest and the highest that it hears, in place of those that `follows` gives.
    #[schemars(extend("unit" = "Hz", "minimum" = 20, "maximum" = 20_000))]
    frequencies: Option<[f32; 2]>,
    /// It rises at once, and takes this long to fall to about a third.
    #[schemars(extend("unit" = "s", "minimum" = 0, "maximum" = 1000))]
    release: f32,
}

impl Default for Analysis {
    fn default() -> Self {
        Self { follows: Feature::Loudness, frequencies: None, release: 0.15 }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, Reflect)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Feature {
    /// The amplitude of the whole sound.
    Loudness,
    /// That from 20 to 250 Hz.
    Bass,
    /// That from 250 to 4,000 Hz.
    Mid,
    /// That from 4,000 Hz up.
    Treble,
    /// It jumps to the last value on each beat, and falls back.
    Beat,
    /// It takes the next value on each beat, and the first after the last.
    BeatCount,
}

impl Analysis {
    pub fn of(follows: Feature) -> Self {
        Self { follows, ..Self::default() }
    }

    /// The loudness between two frequencies, in Hz.
    pub fn of_band(frequencies: [f32; 2]) -> Self {
        Self { frequencies: Some(frequencies), ..Self::default() }
    }

    /// What it hears at `time` seconds: from 0 to 1, or else the beats so far.
    pub fn level(self, time: f64, Sound { track, recording }: &Sound) -> f64 {
        let mut envelopes = recording.envelopes.0.lock().unwrap_or_else(PoisonError::into_inner);
        let index = envelopes.iter().position(|(analysis, _)| *analysis == self).unwrap_or_else(|| {
            if envelopes.len() == MOST_KEPT {
                envelopes.clear();
            }
            envelopes.push((self, self.envelope(recording.spectrum())));
            envelopes.len() - 1
        });
        let (envelope, (laps, seconds)) = (&envelopes[index].1, track.place(time));
        match self.follows {
            Feature::BeatCount => laps as f64 * envelope.held_at(f64::INFINITY) + envelope.held_at(seconds),
            _ => envelope.at(seconds),
        }
    }

    fn envelope(self, spectrum: &Spectrum) -> Envelope {
        let frequencies = self.frequencies.unwrap_or(match self.follows {
            Feature::Bass => [20.0, 250.0],
            Feature::Mid => [250.0, 4000.0],
            Feature::Treble => [4000.0, 20_000.0],
            Feature::Loudness | Feature::Beat | Feature::BeatCount => [20.0, 20_000.0],
        });
        match self.follows {
            Feature::Beat => Envelope::beats(spectrum, frequencies).released(self.release),
            Feature::BeatCount => Envelope::beats(spectrum, frequencies).summed(),
            _ => Envelope::loudness(spectrum, frequencies).released(self.release),
        }
    }
}

/// The envelopes that have been worked out from one recording.
#[derive(Default)]
pub struct EnvelopeCache(Mutex<Vec<(Analysis, Envelope)>>);

impl SoundDriverSpec {
    pub(super) fn validate(&self, scene: &Value) -> Result<()> {
        if scene.get("sound").is_none() {
            return Err(
                Error::input("the scene has no sound to follow", "add `[sound]` with a `file`").under("type")
            );
        }
        if self.values.len() < 2 {
            let remedy = "give at least two: one for silence and one for the loudest";
            return Err(Error::input("there is nothing to change between", remedy).under("values"));
        }
        match self.analysis.frequencies {
            Some([low, high]) if low >= high => {
                Err(Error::input("the frequencies do not rise", "give the lowest, then the highest")
                    .under("frequencies"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn blend_at(&self, time: f64, sound: &Sound) -> Blend {
        let (level, count) = (self.analysis.level(time, sound), self.values.len());
        if self.analysis.follows == Feature::BeatCount {
            return Blend::only((level % count as f64) as usize);
        }
        if matches!(self.values[0], Value::String(_) | Value::Bool(_)) {
            return Blend::only(((level * count as f64) as usize).min(count - 1));
        }
        let place = level * (count - 1) as f64;
        let lower = (place as usize).min(count - 2);
        Blend { from: lower, to: lower + 1, share: place - lower as f64 }
    }
}
