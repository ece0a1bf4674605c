//! Envelopes: one number that follows a sound through time, for a driver to write to a parameter.

use crate::Spectrum;
use crate::spectrum::SLICE_RATE;

/// A band is measured against its own loudest moment, but against no less than this share of the whole
/// sound's, which is 24 dB down. So a band that holds next to nothing stays still.
const LEAST_REFERENCE: f32 = 0.06;

/// The least reference of all, 60 dB below full scale. Quieter than that is silence.
const SILENCE: f32 = 1e-3;

/// A beat is the steepest rise within this many slices on either side.
const BEAT_GAP: usize = 10;

/// A beat must stand out from the passage of this many slices on either side.
const PASSAGE: usize = 100;

/// A number for each moment of a clip.
pub struct Envelope {
    /// There is one value for each slice of the spectrum.
    values: Vec<f32>,
}

impl Envelope {
    /// The amplitude between two frequencies in Hz, from 0 to 1.
    pub fn loudness(spectrum: &Spectrum, frequencies: [f32; 2]) -> Self {
        let amplitudes: Vec<f32> =
            spectrum.within(frequencies).map(|powers| powers.iter().sum::<f32>().sqrt()).collect();
        let reference = greatest(&amplitudes).max(LEAST_REFERENCE * spectrum.peak).max(SILENCE);
        Self { values: amplitudes.iter().map(|amplitude| amplitude / reference).collect() }
    }

    /// One at each beat between two frequencies in Hz, and zero elsewhere.
    ///
    /// A beat is a peak of the spectral flux, which is the sum of the bands' rises, that stands well above
    /// those around it (after Dixon, "Onset detection revisited", 2006).
    pub fn beats(spectrum: &Spectrum, frequencies: [f32; 2]) -> Self {
        let mut slices = spectrum.within(frequencies).map(|powers| powers.map(f32::sqrt));
        let (mut before, mut now) = ([0.0; _], slices.next().unwrap_or([0.0; _]));
        let mut flux = Vec::new();
        for after in slices {
            flux.push(after.iter().zip(before).map(|(after, before)| (after - before).max(0.0)).sum());
            (before, now) = (now, after);
        }
        flux.push(0.0);

        let least = (LEAST_REFERENCE * spectrum.peak).max(SILENCE);
        let around = |index: usize, reach: usize| {
            &flux[index.saturating_sub(reach)..flux.len().min(index + reach + 1)]
        };
        let is_beat = |index: usize| {
            let (rise, passage) = (flux[index], around(index, PASSAGE));
            // Of equal rises, the first counts.
            rise > greatest(&flux[index.saturating_sub(BEAT_GAP)..index]).max(least)
                && rise >= greatest(around(index, BEAT_GAP))
                && rise > 2.0 * passage.iter().sum::<f32>() / passage.len() as f32
                && rise > 0.5 * greatest(passage)
        };
        Self { values: (0..flux.len()).map(|index| is_beat(index).into()).collect() }
    }

    /// Adds a release, so that the envelope falls no faster than to 1/e in this many seconds.
    pub fn released(mut self, seconds: f32) -> Self {
        let (kept, mut level) = (libm::expf(-1.0 / (seconds * SLICE_RATE as f32).max(1e-3)), 0.0);
        for value in &mut self.values {
            level = value.max(level * kept);
            *value = level;
        }
        self
    }

    /// Replaces each value with the running sum up to it.
    pub fn summed(mut self) -> Self {
        let mut sum = 0.0;
        for value in &mut self.values {
            sum += *value;
            *value = sum;
        }
        self
    }

    /// Its value this far into the clip, along a straight line between slices. After the clip it is zero.
    pub fn at(&self, seconds: f64) -> f64 {
        let place = seconds * SLICE_RATE;
        let value =
            |step| f64::from(self.values.get((place as usize).saturating_add(step)).copied().unwrap_or(0.0));
        value(0) + (value(1) - value(0)) * place.fract()
    }

    /// The value of the last slice that is no later than this.
    pub fn held_at(&self, seconds: f64) -> f64 {
        f64::from(self.values[((seconds * SLICE_RATE + 1e-6) as usize).min(self.values.len() - 1)])
    }
}

fn greatest(values: &[f32]) -> f32 {
    values.iter().copied().fold(0.0, f32::max)
}
