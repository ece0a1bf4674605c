//! Sound, tested against closed forms and against files that ffmpeg writes.

mod analysis;
mod files;
mod mixing;

use std::f32::consts::TAU;

use teem_audio::Clip;

fn tone(seconds: f32, frequency: f32, amplitude: f32) -> Clip {
    Clip::synthesize(seconds, |time| amplitude * (TAU * (frequency * time).fract()).sin())
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
