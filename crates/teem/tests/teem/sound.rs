//! Drivers that follow a sound, and those that step a choice.

use std::f64::consts::TAU;

use teem::internal::core::sprites::Shape;
use teem::{Command, Scene};

use crate::support::*;

const DOT: &str = "particles.dot = { radius = 1, lifetime = 100, emitter.burst = 1 }";

/// A scene beside `song.wav`, which is two seconds of `wave` in one channel.
fn with_song(lines: &[&str], wave: impl Fn(f64) -> f64) -> teem::Result<Scene> {
    const RATE: u32 = 44_100;
    let samples = (0..2 * RATE).map(|index| (wave(f64::from(index) / f64::from(RATE)) * 32_767.0) as i16);
    let format = [16, 0x1_0001, RATE, 2 * RATE, 0x10_0002].map(u32::to_le_bytes);
    let [whole, data] = [36 + 4 * RATE, 4 * RATE].map(u32::to_le_bytes);
    let mut wav = [&b"RIFF"[..], &whole, b"WAVEfmt ", format.as_flattened(), b"data", &data].concat();
    wav.extend(samples.flat_map(i16::to_le_bytes));
    let files = teem::assets::Files([("song.wav".to_owned(), wav.into())].into());
    let toml = format!("version = 1\n{}", lines.join("\n"));
    Scene::from_bytes("scene", toml.as_bytes(), std::sync::Arc::new(files))
}

fn driver(path: &str, keys: &str) -> String {
    format!("drivers.'{path}' = {{ type = 'sound', path = '{path}', {keys} }}")
}

/// A drum on every half second from 0.25 s on.
fn drum(time: f64) -> f64 {
    let since = (time + 0.25) % 0.5;
    if time < 0.25 { 0.0 } else { (TAU * 80.0 * since).sin() * (-30.0 * since).exp() }
}

#[test]
fn a_100_hz_tone_moves_the_bass_band_and_no_other() {
    let bands = ["bass", "mid", "treble"];
    let mut lines = vec!["sound.file = 'song.wav'".to_owned()];
    for band in bands {
        lines.push(format!("particles.{band} = {{ emitter.burst = 1 }}"));
        lines.push(driver(
            &format!("particles.{band}.radius"),
            &format!("follows = '{band}', values = [0, 1]"),
        ));
    }
    let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
    for mut simulation in on_both(&with_song(&lines, |time| 0.5 * (TAU * 100.0 * time).sin()).unwrap()) {
        for (time, expected) in
            [(0.0, [1.0, 0.0, 0.0]), (0.73, [1.0, 0.0, 0.0]), (1.99, [1.0, 0.0, 0.0]), (2.1, [0.0; 3])]
        {
            simulation.advance_to(time).unwrap();
            for (band, expected) in bands.into_iter().zip(expected) {
                let dot = simulation.elements(band).wait().unwrap().iter().next().unwrap();
                assert_near(dot.radius.into(), expected, 0.01);
            }
        }
    }
}

#[test]
fn beats_drive_a_color_and_step_a_shape_from_any_start_and_round_again() {
    let lines = [
        "sound = { file = 'song.wav', start = 0.5, repeat = true }",
        DOT,
        &driver("particles.dot.color", "follows = 'beat', values = ['#000', '#f00'], release = 0.1"),
        &driver("particles.dot.sprite", "follows = 'beat-count', values = ['disc', 'ring', 'star']"),
    ];
    let scene = with_song(&lines, drum).unwrap();
    let look = |time| scene.spec_at(time).unwrap().systems.particles["dot"].look.clone();
    let shapes = [0.0, 0.5, 1.0, 1.5, 2.0, 2.5].map(|time| look(time).sprites.sprite);
    assert_eq!(shapes, [Shape::Ring, Shape::Star, Shape::Disc, Shape::Ring, Shape::Star, Shape::Disc]);
    for beat in [0.25, 2.75] {
        assert!(look(beat - 0.05).color.0[0] < 0.02);
        assert_near(look(beat + 0.1).color.0[0].into(), (-1.0_f64).exp(), 0.06);
    }
}

#[test]
fn a_run_that_sound_drives_repeats_however_it_is_cut() {
    let rate = driver("particles.dot.emitter.rate", "values = [0, 5000]");
    let scene = with_song(&["sound.file = 'song.wav'", DOT, &rate], drum).unwrap();
    let [mut whole, mut cut] = [start(&scene, cpu()), start(&scene, cpu())];
    assert_eq!(elements_at(&mut whole, 0.2).len(), 1);
    assert!(elements_at(&mut whole, 1.0).len() > 500);
    for frame in 0..=24 {
        elements_at(&mut cut, f64::from(frame) / 24.0);
        cut.apply(Command::set("camera.bloom", frame % 3)).unwrap();
    }
    assert_eq!(hash(&whole), hash(&cut));
}

#[test]
fn keyframes_step_a_choice_and_blend_a_curve() {
    let scene = scene(&[
        DOT,
        "drivers.a = { path = 'particles.dot.sprite', times = [0, 1], values = ['ring', 'spark'] }",
        "drivers.b = { path = 'particles.dot.size_over_life', times = [0, 1], values = [[0, 2], [4, 0]] }",
    ]);
    let [early, late] =
        [0.75, 1.0].map(|time| scene.spec_at(time).unwrap().systems.particles["dot"].look.clone());
    assert_eq!((early.sprites.sprite, late.sprites.sprite), (Shape::Ring, Shape::Spark));
    assert_eq!(early.size_over_life, Some(vec![3.0, 0.5]));
}

#[test]
fn a_sound_or_a_driver_that_cannot_work_is_refused_at_its_key() {
    const SONG: &str = "sound.file = 'song.wav'";
    let on = |key: &str, keys: &str| {
        format!("drivers.d = {{ type = 'sound', path = 'particles.dot.{key}', {keys} }}")
    };
    for (sound, driver, key) in [
        ("sound.file = 'sang.wav'", String::new(), "sound.file"),
        ("sound = { file = 'song.wav', start = 2 }", String::new(), "sound.start"),
        ("", on("radius", "values = [0, 1]"), "drivers.d.type"),
        (SONG, on("radius", "values = []"), "drivers.d.values"),
        (SONG, on("radius", "values = [0, 1], frequencies = [900, 90]"), "drivers.d.frequencies"),
        (SONG, on("sprite", "values = ['disc', 'rung']"), "drivers.d.values.1"),
        (SONG, on("emitter.shape", "values = ['point', 'cone']"), "drivers.d.path"),
        (SONG, on("size_over_life", "values = [[1], [1, 2]]"), "drivers.d.values.1"),
        (SONG, on("size_over_life", "values = [[], []]"), "drivers.d.values"),
    ] {
        let error = with_song(&[sound, DOT, &driver], drum).and_then(|scene| scene.check()).unwrap_err();
        assert!(error.is_bad_input() && error.place().is_some(), "{error}");
        assert_eq!(error.key().unwrap(), key, "{error}");
    }
}
