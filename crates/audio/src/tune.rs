//! The built-in tune: eight bars in A minor at 120 beats a minute, made to be looped and to give every
//! part of the spectrum something to do.

use std::sync::{Arc, LazyLock};

use crate::Clip;
use crate::clip::{GENERATED_RATE, quantize};

/// The length of a sixteenth note, in seconds.
const SIXTEENTH: f32 = 0.125;
const BARS: usize = 8;

/// A minor, F, C and G as MIDI notes: the bass, then the chord.
const CHORDS: [(u8, [u8; 3]); 4] =
    [(33, [57, 60, 64]), (29, [57, 60, 65]), (36, [55, 60, 64]), (31, [55, 59, 62])];

/// For each sixteenth of a bar, which note the arpeggio plays, counting up through the chord's octaves.
const ARPEGGIO: [usize; 16] = [0, 2, 3, 5, 1, 3, 4, 6, 2, 4, 5, 7, 6, 4, 3, 1];

/// The last four bars' melody: each note with the sixteenth on which it starts and how many it lasts.
const MELODY: [(u8, usize, u8); 14] = [
    (76, 0, 3),
    (81, 3, 3),
    (79, 6, 4),
    (76, 10, 6),
    (77, 16, 3),
    (81, 19, 3),
    (84, 22, 8),
    (79, 32, 3),
    (84, 35, 3),
    (83, 38, 4),
    (79, 42, 6),
    (74, 48, 6),
    (79, 54, 4),
    (71, 58, 6),
];

/// Sixteen seconds of dance music, with a drum on every half second.
pub fn tune() -> Clip {
    static TUNE: LazyLock<Clip> = LazyLock::new(compose);
    TUNE.clone()
}

fn compose() -> Clip {
    let mut buffer = StereoBuffer(vec![[0.0; 2]; frames_in(SIXTEENTH) * 16 * BARS]);
    let mut noise = Noise::default();
    for (bar, (root, chord)) in CHORDS.iter().cycle().take(BARS).enumerate() {
        for (note, pan) in chord.iter().zip([-0.7, 0.0, 0.7]) {
            buffer.add(16 * bar, 2.4, 0.05, pan, pad(pitch(*note)));
        }
        for (step, rung) in ARPEGGIO.into_iter().enumerate() {
            let at = 16 * bar + step;
            let note = pitch(chord[rung % 3] + 12 * (rung / 3) as u8);
            buffer.add(at, 0.3, 0.1, -0.4, pluck(note));
            buffer.add(at + 3, 0.3, 0.04, 0.8, pluck(note));
            match step % 4 {
                0 => buffer.add(at, 0.35, 0.6, 0.0, kick),
                2 => buffer.add(at, 0.24, 0.2, 0.0, bass(pitch(root + if step == 14 { 24 } else { 12 }))),
                _ => {}
            }
            let (decay_rate, loudness) = if step % 4 == 2 { (18.0, 0.1) } else { (70.0, 0.05) };
            buffer.add(at, 0.24, loudness, 0.3, |time| noise.high_passed() * decay(time, decay_rate));
            if step % 8 == 4 {
                buffer.add(at, 0.25, 0.16, -0.1, |time| {
                    (noise.low_passed() + 0.6 * sine(190.0 * time)) * decay(time, 20.0)
                });
            }
        }
    }
    for (note, at, sixteenths) in MELODY {
        for (delay, loudness, pan) in [(0, 0.11, 0.1), (3, 0.035, -0.7)] {
            buffer.add(64 + at + delay, f32::from(sixteenths) * SIXTEENTH, loudness, pan, lead(pitch(note)));
        }
    }
    let peak = buffer.0.as_flattened().iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    let frames = buffer.0.iter().map(|frame| frame.map(|sample| quantize(0.85 * sample / peak)));
    Clip { rate: GENERATED_RATE, frames: Arc::new(frames.collect()) }
}

/// The samples so far. What runs over the end comes round to the start.
struct StereoBuffer(Vec<[f32; 2]>);

impl StereoBuffer {
    /// Adds a note that starts on a sixteenth. `pan` goes from -1 at the left to 1.
    fn add(
        &mut self,
        sixteenth: usize,
        seconds: f32,
        loudness: f32,
        pan: f32,
        mut wave: impl FnMut(f32) -> f32,
    ) {
        let (first, len) = (sixteenth * frames_in(SIXTEENTH), self.0.len());
        for index in 0..frames_in(seconds) {
            let time = index as f32 / GENERATED_RATE as f32;
            let sample = loudness * wave(time) * (time / 0.002).min((seconds - time) / 0.03).min(1.0);
            let [left, right] = &mut self.0[(first + index) % len];
            *left += sample * (1.0 - 0.5 * pan);
            *right += sample * (1.0 + 0.5 * pan);
        }
    }
}

fn frames_in(seconds: f32) -> usize {
    (seconds * GENERATED_RATE as f32) as usize
}

/// The frequency of a MIDI note, in Hz.
fn pitch(note: u8) -> f32 {
    440.0 * libm::exp2f((f32::from(note) - 69.0) / 12.0)
}

/// The sine of an angle from zero up, in whole turns. Two parabolas come within a thousandth, and are quick.
fn sine(turns: f32) -> f32 {
    let angle = turns - (turns + 0.5) as i32 as f32;
    let parabola = 8.0 * angle * (1.0 - 2.0 * angle.abs());
    parabola * (0.775 + 0.225 * parabola.abs())
}

/// Close to an exponential decay at `rate` a second.
fn decay(time: f32, rate: f32) -> f32 {
    let root = 1.0 / (1.0 + 0.25 * rate * time * (1.0 + 0.125 * rate * time));
    root * root * root * root
}

/// FM synthesis: a tone whose phase a second one shifts by up to `depth` turns. The deeper, the brighter it is.
fn fm_tone(turns: f32, ratio: f32, depth: f32) -> f32 {
    sine(1.0 + turns + depth * sine(ratio * turns))
}

/// A kick drum, whose pitch drops from 170 Hz to 50.
fn kick(time: f32) -> f32 {
    sine(50.0 * time + 3.0 * (1.0 - decay(time, 40.0))) * decay(time, 11.0)
}

fn bass(pitch: f32) -> impl Fn(f32) -> f32 {
    move |time| {
        fm_tone(pitch * time, 1.0, 0.1 + 0.3 * decay(time, 12.0)) * decay(time, 3.0) * (time / 0.02).min(1.0)
    }
}

fn pluck(pitch: f32) -> impl Fn(f32) -> f32 {
    move |time| fm_tone(pitch * time, 2.0, 0.25 * decay(time, 18.0)) * decay(time, 13.0)
}

/// Two tones a little apart, which swell and ebb.
fn pad(pitch: f32) -> impl Fn(f32) -> f32 {
    move |time| {
        (fm_tone(pitch * 0.997 * time, 1.0, 0.15) + fm_tone(pitch * 1.003 * time, 1.0, 0.15))
            * sine(time / 4.8)
    }
}

fn lead(pitch: f32) -> impl Fn(f32) -> f32 {
    move |time| {
        fm_tone(pitch * time + 0.3 * time * sine(5.5 * time), 1.0, 0.2)
            * decay(time, 1.5)
            * (time / 0.02).min(1.0)
    }
}

/// Noise, from a linear congruential generator.
#[derive(Default)]
struct Noise {
    state: u32,
    /// The noise after a low-pass filter.
    smooth: f32,
}

impl Noise {
    fn high_passed(&mut self) -> f32 {
        self.state = self.state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let white = self.state as i32 as f32 / i32::MAX as f32;
        self.smooth += 0.45 * (white - self.smooth);
        2.0 * (white - self.smooth)
    }

    fn low_passed(&mut self) -> f32 {
        self.high_passed();
        2.0 * self.smooth
    }
}
