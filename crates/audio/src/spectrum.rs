//! How a clip's power is spread over time and frequency: a short-time Fourier transform, summed into
//! bands a sixth of an octave wide.

use std::f64::consts::TAU;

use rustfft::FftPlannerScalar;
use rustfft::num_complex::Complex32;

use crate::Clip;
use crate::clip::FULL_SCALE;

/// The number of slices (analysis windows) in a second.
pub(crate) const SLICE_RATE: f64 = 100.0;

/// The least length of the window, in seconds. It tells 100 Hz from 250 Hz, and drum hits from each other.
const WINDOW: f64 = 0.04;

/// The bands cover ten octaves from 20 Hz.
const BANDS: usize = 60;

/// A band's lowest and highest frequency, in Hz.
fn band_edges(band: usize) -> [f32; 2] {
    [band, band + 1].map(|edge| 20.0 * libm::exp2f(edge as f32 / 6.0))
}

/// The share of the first range that lies in the second.
fn share_within([low, high]: [f32; 2], within: [f32; 2]) -> f32 {
    (high.min(within[1]) - low.max(within[0])).max(0.0) / (high - low)
}

/// A clip's power in each band, a hundred times a second. A sine at full scale has a power of one.
pub struct Spectrum {
    slices: Vec<[f32; BANDS]>,
    /// The greatest amplitude of all bands together.
    pub(crate) peak: f32,
}

impl Spectrum {
    /// Analyzes the whole clip.
    pub fn of(clip: &Clip) -> Self {
        let rate = f64::from(clip.rate);
        let len = ((WINDOW * rate) as usize).next_power_of_two();
        let (window, shares) = (blackman(len), bin_shares(len, clip.rate as f32));
        let fft = FftPlannerScalar::new().plan_fft_forward(len);
        let mut signal = vec![Complex32::ZERO; len];
        let mut scratch = vec![Complex32::ZERO; fft.get_inplace_scratch_len()];

        let slice = |number: usize| {
            // The window stays within the clip, whose ends would otherwise sound like clicks.
            let middle = (number as f64 * rate / SLICE_RATE) as usize;
            let first = middle.saturating_sub(len / 2).min(clip.frames.len().saturating_sub(len));
            // Left and right are the real and the imaginary part, so they cannot cancel.
            signal.fill(Complex32::ZERO);
            for ((value, [left, right]), weight) in signal.iter_mut().zip(&clip.frames[first..]).zip(&window)
            {
                *value = Complex32::new(f32::from(*left), f32::from(*right)) * weight;
            }
            fft.process_with_scratch(&mut signal, &mut scratch);
            let mut powers = [0.0; BANDS];
            for &(bin, band, share) in &shares {
                powers[band] += share * (signal[bin].norm_sqr() + signal[len - bin].norm_sqr());
            }
            powers
        };
        let slices: Vec<_> = (0..=(clip.duration() * SLICE_RATE) as usize).map(slice).collect();
        let peak = slices.iter().map(|powers| powers.iter().sum::<f32>()).fold(0.0, f32::max).sqrt();
        Self { slices, peak }
    }

    /// For each slice, the power that each band has between two frequencies in Hz.
    pub(crate) fn within(&self, frequencies: [f32; 2]) -> impl Iterator<Item = [f32; BANDS]> + '_ {
        let shares: [f32; BANDS] = std::array::from_fn(|band| share_within(band_edges(band), frequencies));
        self.slices.iter().map(move |powers| std::array::from_fn(|band| powers[band] * shares[band]))
    }
}

/// Blackman's window, whose side lobes are 58 dB down. It is scaled so that, by Parseval's theorem, the
/// bins of a sine at full scale in both channels add up to one.
fn blackman(len: usize) -> Vec<f32> {
    let weight = |index: usize| {
        let angle = TAU * index as f64 / len as f64;
        0.42 - 0.5 * libm::cos(angle) + 0.08 * libm::cos(2.0 * angle)
    };
    let energy: f64 = (0..len).map(|index| weight(index) * weight(index)).sum();
    let scale = 1.0 / (f64::from(FULL_SCALE) * (energy * len as f64).sqrt());
    (0..len).map(|index| (weight(index) * scale) as f32).collect()
}

/// Each bin with each band that it overlaps, and its share in that band.
fn bin_shares(len: usize, rate: f32) -> Vec<(usize, usize, f32)> {
    let edges = |bin: usize| [-0.5, 0.5].map(|side| (bin as f32 + side) * rate / len as f32);
    let pairs = (1..len / 2).flat_map(|bin| (0..BANDS).map(move |band| (bin, band)));
    let shares = pairs.map(|(bin, band)| (bin, band, share_within(edges(bin), band_edges(band))));
    shares.filter(|(.., share)| *share > 0.0).collect()
}
