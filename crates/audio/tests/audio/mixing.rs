//! What a loudspeaker or a video is given.

use teem_audio::{Cue, Mixer, Soundtrack, VideoAudioMixer};

use super::*;

const RATE: u32 = 48_000;

/// The left side of the next `seconds`.
fn hear(mixer: &mut Mixer, seconds: f64) -> Vec<f64> {
    let mut frames = vec![[0.0; 2]; (seconds * f64::from(RATE)).round() as usize];
    mixer.fill(&mut frames);
    frames.iter().map(|[left, _]| f64::from(*left)).collect()
}

fn last(mixer: &mut Mixer, seconds: f64) -> f64 {
    hear(mixer, seconds).pop().unwrap()
}

/// Each sample is a tenth of its own time.
fn clock(start: f64, repeats: bool) -> Soundtrack {
    Soundtrack::new(Clip::synthesize(4.0, |time| time / 10.0), start, repeats)
}

#[test]
fn sounds_add_up_at_their_loudness_and_end_while_music_goes_on() {
    let (mut mixer, steady) = (Mixer::new(RATE), Clip::synthesize(0.1, |_| 0.5));
    mixer.play(&steady, 0.2);
    assert_near(hear(&mut mixer, 0.05)[0], 0.1, 1e-6);
    mixer.set_music(Some(&steady), 0.5);
    assert_near(last(&mut mixer, 0.04), 0.35, 1e-6);
    assert_near(last(&mut mixer, 1.0), 0.25, 1e-6);
    mixer.is_muted = true;
    assert_eq!(last(&mut mixer, 0.01), 0.0);
    mixer.play(&steady, 1.0);
    assert!(hear(&mut mixer, 0.2).iter().all(|sample| *sample == 0.0));
    mixer.is_muted = false;
    assert_near(last(&mut mixer, 0.01), 0.25, 1e-6);
    mixer.set_music(None, 0.0);
    assert_eq!(last(&mut mixer, 0.01), 0.0);
}

#[test]
fn a_clip_keeps_its_pitch_at_another_rate() {
    let (mut mixer, mut frames) = (Mixer::new(44_100), [[0.0; 2]; 2000]);
    mixer.play(&tone(0.1, 1000.0, 0.5), 1.0);
    mixer.fill(&mut frames);
    for (index, [_, right]) in frames.into_iter().enumerate().skip(2) {
        assert_near(right.into(), 0.5 * (std::f64::consts::TAU * index as f64 / 44.1).sin(), 1e-3);
    }
}

#[test]
fn a_soundtrack_rides_out_jitter_and_follows_a_seek_a_speed_and_a_pause() {
    let (mut mixer, track) = (Mixer::new(RATE), clock(1.0, true));
    let mut played = |time, speed| {
        mixer.follow(Some(Cue { track: &track, time, speed }));
        10.0 * last(&mut mixer, 0.1)
    };
    for (time, speed, heard) in
        [(0.0, 1.0, 1.1), (0.13, 1.0, 1.2), (2.0, 1.0, 3.1), (2.1, 2.0, 3.3), (6.95, 1.0, 0.05)]
    {
        assert_near(played(time, speed), heard, 1e-3);
    }
    mixer.follow(None);
    assert_eq!(last(&mut mixer, 0.01), 0.0);
}

#[test]
fn a_soundtrack_that_gets_no_cues_stops() {
    let mut mixer = Mixer::new(RATE);
    mixer.follow(Some(Cue { track: &clock(1.0, true), time: 0.0, speed: 1.0 }));
    let heard = [0; 5].map(|_| last(&mut mixer, 0.1));
    assert!(heard[1] > 0.1 && heard[4] == 0.0, "{heard:?}");
}

#[test]
fn a_dub_is_the_clip_sample_for_sample_at_any_frame_rate_and_then_silence() {
    let track = Soundtrack::new(tone(3.0, 777.0, 0.9), 0.5, false);
    for fps in [23.976, 60.0, 0.7] {
        let (mut dub, pictures) = (VideoAudioMixer::new(&track, fps), (3.0_f64 * fps).ceil() as u32);
        let cue = |picture| Some(Cue { track: &track, time: f64::from(picture) / fps, speed: 1.0 });
        let frames: Vec<_> = (0..pictures).flat_map(|picture| dub.next_picture(cue(picture))).collect();
        assert_near(frames.len() as f64, f64::from(pictures * RATE) / fps, 0.5);
        // It fades in over 5 ms.
        assert!(frames[250..120_000] == track.clip.frames()[24_250..]);
        assert!(frames[120_000..].iter().all(|frame| *frame == [0; 2]));
    }
}
