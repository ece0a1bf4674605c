//! The sounds of a pool room, all made of tones that die away.

use std::f32::consts::TAU;

use crate::Clip;
use crate::clip::GENERATED_RATE;

const RATE: f32 = GENERATED_RATE as f32;

/// Samples that tones are added to. What runs past the end comes in at the start, so that music loops.
struct SampleBuffer(Vec<f32>);

impl SampleBuffer {
    fn new(seconds: f32) -> Self {
        Self(vec![0.0; (seconds * RATE) as usize])
    }

    /// Adds a sine that swells over `attack` seconds and falls by e in each `decay`.
    fn add_tone(&mut self, start: f32, hertz: f32, loudness: f32, [attack, decay]: [f32; 2]) {
        // A point that turns and shrinks a little with each sample.
        let (sine, cosine) = libm::sincosf(TAU * hertz / RATE);
        let shrink = libm::expf(-1.0 / (decay * RATE));
        let (mut x, mut y) = (loudness, 0.0);
        let (first, len) = ((start * RATE) as usize, self.0.len());
        for index in 0..(6.0 * decay * RATE) as usize {
            self.0[(first + index) % len] += y * (index as f32 / (attack * RATE)).min(1.0);
            (x, y) = (shrink * (x * cosine - y * sine), shrink * (x * sine + y * cosine));
        }
    }

    /// Adds an impact by modal synthesis, from each mode's frequency, loudness and decay.
    fn add_impact(&mut self, start: f32, loudness: f32, modes: &[[f32; 3]]) {
        for &[hertz, share, decay] in modes {
            self.add_tone(start, hertz, loudness * share, [1e-4, decay]);
        }
    }

    fn finish(self) -> Clip {
        let mut samples = self.0.iter();
        Clip::synthesize(self.0.len() as f32 / RATE, |_| samples.next().copied().unwrap_or_default())
    }
}

fn impact(modes: &[[f32; 3]]) -> Clip {
    let mut buffer = SampleBuffer::new(0.25);
    buffer.add_impact(0.0, 1.0, modes);
    buffer.finish()
}

/// The sound of a leather tip on a ball.
pub fn cue() -> Clip {
    impact(&[[210.0, 0.22, 0.018], [620.0, 0.3, 0.009], [1130.0, 0.22, 0.007], [2300.0, 0.1, 0.003]])
}

/// The sound of two balls colliding.
pub fn ball() -> Clip {
    impact(&[
        [1450.0, 0.14, 0.004],
        [2650.0, 0.3, 0.0035],
        [3400.0, 0.26, 0.0025],
        [5200.0, 0.14, 0.0012],
        [2900.0, 0.03, 0.03],
    ])
}

/// The sound of a ball on a cushion's rubber.
pub fn cushion() -> Clip {
    impact(&[[95.0, 0.4, 0.035], [165.0, 0.3, 0.022], [310.0, 0.15, 0.012], [640.0, 0.05, 0.006]])
}

/// The sound of a ball that hits a pocket's leather, rattles round and lands.
pub fn pocket() -> Clip {
    let mut buffer = SampleBuffer::new(1.1);
    for (start, loudness, pitch) in
        [(0.0, 1.0, 1.0), (0.11, 0.45, 1.25), (0.24, 0.3, 1.1), (0.42, 0.2, 1.2), (0.72, 0.4, 0.8)]
    {
        buffer.add_impact(
            start,
            loudness,
            &[[120.0 * pitch, 0.4, 0.04], [265.0 * pitch, 0.3, 0.02], [780.0 * pitch, 0.15, 0.008]],
        );
    }
    buffer.finish()
}

/// Eight slow bars of electric piano, walking bass and cymbal, which loop.
pub fn lounge() -> Clip {
    const BEAT: f32 = 0.7;
    /// The second eighth of a beat comes this late.
    const SWING: f32 = 0.66;
    // Each bar's bass line and chord, as MIDI notes: ii V I vi in F, and round again by way of iii.
    let bars: [([u8; 4], [u8; 4]); 8] = [
        ([43, 45, 46, 47], [58, 62, 65, 69]),
        ([48, 46, 43, 40], [58, 62, 64, 69]),
        ([41, 45, 48, 49], [57, 60, 64, 67]),
        ([50, 48, 45, 44], [57, 60, 64, 65]),
        ([43, 46, 50, 49], [58, 62, 65, 69]),
        ([48, 43, 48, 46], [58, 61, 64, 69]),
        ([45, 48, 52, 51], [55, 60, 64, 67]),
        ([50, 45, 42, 38], [54, 60, 63, 69]),
    ];
    let hertz = |note: u8| 440.0 * libm::exp2f((f32::from(note) - 69.0) / 12.0);
    let mut buffer = SampleBuffer::new(32.0 * BEAT);
    for ((bass, chord), bar) in bars.into_iter().zip(0_u8..) {
        let at = |beat: f32| (4.0 * f32::from(bar) + beat) * BEAT;
        for (note, beat) in bass.into_iter().zip([0.0, 1.0, 2.0, 3.0]) {
            buffer.add_tone(at(beat), hertz(note), 0.3, [0.008, 0.3]);
            buffer.add_tone(at(beat), 2.0 * hertz(note), 0.12, [0.005, 0.14]);
        }
        for beat in [0.0, 1.0, 1.0 + SWING, 2.0, 3.0, 3.0 + SWING] {
            buffer.add_impact(
                at(beat),
                0.007,
                &[[5230.0, 1.0, 0.05], [6710.0, 1.0, 0.07], [8390.0, 0.8, 0.04], [9970.0, 0.7, 0.03]],
            );
        }
        for (beat, loudness) in [(0.0, 0.085), (if bar % 2 == 0 { 1.0 } else { 2.0 } + SWING, 0.055)] {
            for (note, late) in chord.into_iter().zip([0.0, 0.012, 0.024, 0.036]) {
                buffer.add_tone(at(beat) + late, hertz(note), loudness, [0.004, 0.6]);
                buffer.add_tone(at(beat) + late, 4.0 * hertz(note), 0.12 * loudness, [0.002, 0.1]);
            }
        }
        for (voice, beat) in
            [(3, 2.0), (1, 2.0 + SWING), (2, 3.0 + SWING)].into_iter().filter(|_| bar % 2 == 0)
        {
            buffer.add_tone(at(beat), 2.0 * hertz(chord[voice]), 0.07, [0.003, 0.4]);
        }
    }
    buffer.finish()
}
