//! Files as ffmpeg writes them, whole and broken.

use std::process::Command;

use teem_audio::{Envelope, Spectrum};
use teem_core::{Files, Result};

use super::*;

/// From 0.5 s on, 440 Hz on the left and the same upside down on the right.
const SIGNAL: &str = "0.5*sin(2*PI*440*t)*gte(t\\,0.5)|-0.5*sin(2*PI*440*t)*gte(t\\,0.5)";

/// Two seconds of `signal` in the format that `options` give. Through a pipe, ffmpeg cannot go back to
/// state a length.
fn encoded(signal: &str, rate: u32, options: &str, is_piped: bool) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sound");
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-f", "lavfi", "-i", &format!("aevalsrc={signal}:d=2:s={rate}")]);
    ffmpeg.args(options.split(' ')).arg(if is_piped { "-".as_ref() } else { file.as_os_str() });
    let output = ffmpeg.output().expect("ffmpeg is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    if is_piped { output.stdout } else { std::fs::read(file).unwrap() }
}

fn read(bytes: &[u8]) -> Result<(Clip, Option<String>)> {
    Clip::read(&Files([("song.bin".to_owned(), bytes.into())].into()), "song.bin")
}

#[test]
fn every_format_gives_the_same_wave_at_the_same_time() {
    for (options, rate, is_piped, tolerance) in [
        ("-f wav", 44_100, false, 1e-4),
        ("-f wav", 44_100, true, 1e-4),
        ("-f wav -c:a pcm_u8", 8000, false, 0.01),
        ("-f wav -c:a pcm_s24le", 96_000, false, 1e-4),
        ("-f wav -c:a pcm_f32le -metadata title=Été", 48_000, false, 1e-4),
        ("-f wav -rf64 always", 48_000, false, 1e-4),
        ("-f wav -c:a adpcm_ms -block_size 256", 48_000, false, 0.02),
        ("-f wav -c:a adpcm_ima_wav -block_size 256", 48_000, false, 0.02),
        ("-f flac", 48_000, false, 1e-4),
        ("-f flac", 22_050, true, 1e-4),
        ("-f mp3 -metadata title=Été", 44_100, false, 0.04),
        ("-f mp3 -q:a 2", 48_000, false, 0.04),
        ("-f ogg -c:a libvorbis", 44_100, false, 0.04),
    ] {
        let (clip, warning) = read(&encoded(SIGNAL, rate, options, is_piped)).unwrap();
        assert_eq!((clip.rate(), warning), (rate, None), "{options}");
        assert!((clip.duration() - 2.0).abs() < 0.01, "{options}: {}", clip.duration());
        for index in rate as usize..rate as usize + 500 {
            let expected = 0.5 * (std::f64::consts::TAU * 440.0 * index as f64 / f64::from(rate)).sin();
            let [left, right] = clip.frames()[index].map(|sample| f64::from(sample) / 32_768.0);
            assert!((left - expected).abs().max((right + expected).abs()) < tolerance, "{options}");
        }
        let loudness = Envelope::loudness(&Spectrum::of(&clip), [250.0, 4000.0]);
        assert!(loudness.at(0.4) < 0.01 && loudness.at(0.6) > 0.9, "{options}");
    }
}

#[test]
fn one_channel_or_the_middle_of_six_is_heard_on_both_sides() {
    for signal in ["0.5*sin(900*t)", "0|0|0.5*sin(900*t)|0|0|0"] {
        let (clip, _) = read(&encoded(signal, 8000, "-f wav", false)).unwrap();
        assert!(clip.frames().iter().all(|[left, right]| left == right));
        assert!(clip.frames().iter().any(|[left, _]| *left > 4000), "{signal}");
    }
}

#[test]
fn ogg_files_that_are_joined_play_one_after_the_other() {
    let [first, second] = [1, 2].map(|serial| {
        encoded(
            SIGNAL,
            44_100,
            &format!("-f ogg -c:a libvorbis -fflags +bitexact -serial_offset {serial}"),
            false,
        )
    });
    assert_near(read(&[first, second].concat()).unwrap().0.duration(), 4.0, 0.05);
}

#[test]
fn a_file_that_breaks_off_gives_what_it_has_and_a_warning() {
    for options in ["-f wav", "-f flac", "-f mp3"] {
        let bytes = encoded("random(0)-0.5", 44_100, options, false);
        let (clip, warning) = read(&bytes[..bytes.len() / 2]).unwrap();
        assert_near(clip.duration(), 1.0, 0.2);
        assert!(warning.unwrap().starts_with("song.bin: the sound breaks off after"), "{options}");
    }
}

#[test]
fn what_is_no_sound_is_refused_by_name() {
    let opus = encoded(SIGNAL, 48_000, "-f ogg -c:a libopus", false);
    let empty = encoded(SIGNAL, 8000, "-f wav -t 0", false);
    for bytes in [&b""[..], b"version = 1\n", &[0; 5000], &opus, &empty] {
        let error = read(bytes).err().unwrap();
        assert!(error.is_bad_input() && error.file() == Some("song.bin"), "{error}");
        assert!(error.remedy().unwrap().contains("Ogg Vorbis"), "{error}");
    }
}

#[test]
fn no_damage_to_a_header_makes_it_panic() {
    for options in ["-f wav", "-f flac", "-f mp3", "-f ogg -c:a libvorbis"] {
        let whole = encoded(SIGNAL, 8000, &format!("-t 0.2 {options}"), false);
        for (index, byte) in (0..whole.len().min(300)).flat_map(|index| [(index, 0), (index, 255)]) {
            let mut bytes = whole.clone();
            bytes[index] = byte;
            for bytes in [&bytes, &whole[..index]] {
                assert!(
                    read(bytes).map_or_else(|error| error.is_bad_input(), |(clip, _)| clip.duration() > 0.0)
                );
            }
        }
    }
}
