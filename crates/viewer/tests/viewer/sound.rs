//! The window's sound, with no device.

use std::process::Command;

use eframe::egui::Key;
use teem_audio::tune;

use crate::user::*;

fn with_tune() -> User {
    User::with(&format!("{RAIN}\n[sound]\nfile = 'tune'\n"))
}

/// The end of the next tenth of a second, which is past any fade.
fn heard(user: &User) -> Vec<[i16; 2]> {
    let frames = user.harness.state().audio_output().listen(0.1);
    frames[4700..].iter().map(|frame| frame.map(|sample| (sample * 32_768.0) as i16)).collect()
}

#[test]
fn the_sound_plays_from_the_time_that_is_shown_and_stops_with_a_pause_or_mute() {
    let (mut user, silence) = (with_tune(), vec![[0; 2]; 100]);
    user.seek(2.5, 4.0);
    assert_eq!(heard(&user), silence);
    user.press(Key::Space);
    // A slow machine lets time go, so it may be anywhere from here on.
    let (sound, clip) = (heard(&user), tune());
    let place = clip.frames().windows(100).position(|frames| frames == sound).unwrap() - 4700;
    assert!(
        user.timeline().time() > 2.5 && (place as f64 / 48_000.0 - user.timeline().time()).abs() <= 0.061
    );

    user.click("Mute");
    assert_eq!(heard(&user), silence);
    user.press(Key::M);
    assert_ne!(heard(&user), silence);
    user.press(Key::Space);
    assert_eq!(heard(&user), silence);
}

#[test]
fn a_recording_carries_the_sound_of_the_time_that_it_shows() {
    let folder = tempfile::tempdir().unwrap();
    let (mut user, file) = (with_tune(), folder.path().join("rain.mp4"));
    user.click("Record…");
    user.name_file(&file);
    user.play_to(20);
    user.click("Record…");
    user.wait_until(|user| user.sees("Saved"));

    let mut ffmpeg = Command::new("ffmpeg");
    let samples =
        ffmpeg.arg("-i").arg(&file).args("-ac 1 -ar 48000 -f s8 -".split(' ')).output().unwrap().stdout;
    let is_loud = |sample: &u8| (*sample as i8).unsigned_abs() > 4;
    let sounding = samples.iter().rposition(is_loud).unwrap() - samples.iter().position(is_loud).unwrap();
    assert!((sounding as f64 / 48_000.0 - user.timeline().time()).abs() < 0.02, "{sounding}");
}
