//! Loudness, bands and beats.

use teem_audio::{Envelope, Spectrum, tune};

use super::*;

const ALL: [f32; 2] = [20.0, 20_000.0];

/// In seconds.
fn beats(clip: &Clip, frequencies: [f32; 2]) -> Vec<f64> {
    let envelope = Envelope::beats(&Spectrum::of(clip), frequencies);
    let times = (0..(100.0 * clip.duration()) as u32).map(|slice| f64::from(slice) / 100.0);
    times.filter(|time| envelope.held_at(*time) == 1.0).collect()
}

#[test]
fn a_tone_is_in_its_own_band_and_no_other() {
    let bands = [[20.0, 250.0], [250.0, 1000.0], [1000.0, 4000.0], [4000.0, 20_000.0]];
    for (own, frequency) in [100.0, 500.0, 2000.0, 9000.0].into_iter().enumerate() {
        let spectrum = Spectrum::of(&tone(0.5, frequency, 0.3));
        for (index, band) in bands.into_iter().enumerate() {
            let envelope = Envelope::loudness(&spectrum, band);
            for slice in 0..50 {
                assert_near(envelope.at(f64::from(slice) / 100.0), f64::from(index == own), 0.01);
            }
        }
    }
}

#[test]
fn loudness_is_amplitude_and_falls_at_its_release() {
    let steps = [0.2, 0.8, 0.4, 0.0];
    let clip = Clip::synthesize(4.0, |time| steps[time as usize] * (TAU * 440.0 * time).sin());
    let spectrum = Spectrum::of(&clip);
    let envelope = Envelope::loudness(&spectrum, ALL);
    for (time, level) in [(0.5, 0.25), (1.5, 1.0), (2.5, 0.5), (3.5, 0.0), (9.0, 0.0)] {
        assert_near(envelope.at(time), level, 0.005);
    }
    let released = envelope.released(0.25);
    assert_near(released.at(1.05), 1.0, 0.005);
    assert_near(released.at(3.75) / released.at(3.5), (-1.0_f64).exp(), 0.001);
}

#[test]
fn silence_and_a_sound_shorter_than_the_window_are_heard_as_they_are() {
    let hiss = Clip::synthesize(1.0, |time| 4e-5 * (time * time * 1e6).sin());
    assert!(Envelope::loudness(&Spectrum::of(&hiss), ALL).at(0.5) < 0.1 && beats(&hiss, ALL).is_empty());
    assert!(Envelope::loudness(&Spectrum::of(&tone(0.0, 100.0, 1.0)), ALL).at(0.0) == 0.0);
}

#[test]
fn beats_are_found_over_a_steady_tone_however_unevenly_they_come() {
    let hits = [0.4, 0.7, 1.45, 1.63, 2.5, 3.11];
    let clip = Clip::synthesize(4.0, |time| {
        let since = hits.iter().map(|hit| time - hit).filter(|since| *since > 0.0);
        let drums: f32 = since.map(|since| 0.6 * (TAU * 70.0 * since).sin() * (-25.0 * since).exp()).sum();
        drums + 0.25 * (TAU * 660.0 * time).sin() * (2.0 * time).min(1.0)
    });
    let found = beats(&clip, ALL);
    assert_eq!(found.len(), hits.len(), "{found:?}");
    found.iter().zip(hits).for_each(|(found, hit)| assert_near(*found, hit.into(), 0.02));
    // A tone that is there from the start rises only then.
    assert_eq!(beats(&tone(2.0, 100.0, 0.5), ALL), [0.0]);
}

#[test]
fn the_tune_has_a_beat_on_every_half_second_and_loops_without_a_click() {
    let (clip, found) = (tune(), beats(&tune(), ALL));
    assert_eq!((clip.duration(), found.len()), (16.0, 32), "{found:?}");
    found.iter().zip(0..).for_each(|(found, beat)| assert_near(*found, 0.5 * f64::from(beat), 0.025));
    let (first, last) = (clip.frames()[0], clip.frames()[clip.frames().len() - 1]);
    assert!(first[0].abs_diff(last[0]).max(first[1].abs_diff(last[1])) < 500);
}
