use teem_export::PictureSettings;
use tempfile::tempdir;

use crate::{begin, decode, paint, probe, settings, tool};

/// A white square that moves over a sky of some thousand colors.
fn flight(size: [u32; 2], frames: u32) -> Vec<Vec<u8>> {
    let color = |frame: u32, x: u32, y: u32| match (x.wrapping_sub(frame), y) {
        (0..4, 4..8) => [255; 4],
        _ => [2 * x as u8, 40 + 3 * y as u8, 200 - (x + y) as u8, 255],
    };
    (0..frames).map(|frame| paint(size, |x, y| color(frame, x, y))).collect()
}

#[test]
fn a_gif_lasts_as_long_as_its_frames_at_any_rate() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("loop.gif");
    for (fps, frames, hundredths) in [(30.0, 30, 100), (23.976, 48, 200), (0.5, 2, 400), (60.0, 60, 100)] {
        begin(&path, settings([8, 8], fps), &flight([8, 8], frames)).finish().unwrap();
        let delays: Vec<u32> =
            probe(&path, "packet=duration").iter().map(|line| line.parse().unwrap()).collect();
        assert_eq!(delays.iter().sum::<u32>(), hundredths, "at {fps}");
        assert!(delays.iter().all(|delay| *delay >= 2), "{delays:?}");
        assert!(fps > 50.0 || delays.len() == frames as usize);
    }
}

#[test]
fn a_gif_is_close_to_its_frames_and_what_stands_still_does_not_flicker() {
    let folder = tempdir().unwrap();
    let (path, frames) = (folder.path().join("loop.gif"), flight([96, 64], 5));
    begin(&path, settings([96, 64], 25.0), &frames).finish().unwrap();
    let (decoded, truth) = (decode(&path), frames.concat());
    assert_eq!(decoded.len(), truth.len());
    let errors: Vec<u32> = decoded.iter().zip(&truth).map(|(a, b)| a.abs_diff(*b).into()).collect();
    assert!(errors.iter().all(|error| *error <= 24));
    assert!(errors.iter().sum::<u32>() < 3 * errors.len() as u32);
    let below_the_square = |frame: usize| &decoded[frame * frames[0].len()..][4 * 96 * 8..frames[0].len()];
    assert_eq!(below_the_square(0), below_the_square(4));
}

#[test]
fn a_gif_of_few_colors_is_exact_even_when_nothing_changes() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("loop.gif");
    let frames = vec![paint([17, 15], |x, y| [x as u8, y as u8, 9, 255]); 3];
    begin(&path, settings([17, 15], 10.0), &frames).finish().unwrap();
    assert_eq!(decode(&path), frames.concat());
}

#[test]
fn a_video_has_its_frames_its_rate_and_its_colors() {
    let folder = tempdir().unwrap();
    let orange = [230, 110, 20, 255];
    for (name, stream) in [("-a: b.mp4", "h264,34,18"), ("-a: b.webm", "vp9,33,17")] {
        let path = folder.path().join(name);
        begin(&path, settings([33, 17], 23.976), &vec![paint([33, 17], |_, _| orange); 12]).finish().unwrap();
        let entries = "stream=codec_name,width,height,pix_fmt,color_range,color_space,color_transfer,\
                       color_primaries,nb_read_frames";
        assert_eq!(probe(&path, entries), [format!("{stream},yuv420p,tv,bt709,iec61966-2-1,bt709,12")]);
        let seconds: f64 = probe(&path, "format=duration")[0].parse().unwrap();
        assert!((seconds - 12.0 / 23.976).abs() < 0.002, "{seconds}");
        // With the matrix of BT.601 in place of the tagged one, green is ten levels off.
        let decoded = decode(&path);
        let is_off = |pixel: &&[u8]| pixel.iter().zip(orange).any(|(got, wanted)| got.abs_diff(wanted) > 3);
        assert_eq!(decoded.chunks(4).filter(is_off).count(), 0, "{name}");
    }
}

#[test]
fn a_webm_can_be_transparent() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("layer.webm");
    let frame = paint([32, 32], |x, _| [200, 200, 200, if x < 16 { 0 } else { 255 }]);
    begin(&path, PictureSettings { transparent: true, ..settings([32, 32], 30.0) }, &[frame])
        .finish()
        .unwrap();
    let decoded = tool("ffmpeg", "-c:v libvpx-vp9", &path, "-f rawvideo -pix_fmt rgba -");
    assert!(decoded[3] < 4 && decoded[4 * 31 + 3] > 251);
}

#[test]
fn a_video_carries_its_sound_on_time_and_keeps_its_alpha() {
    let folder = tempdir().unwrap();
    // Silence, and from half a second on a square wave.
    let sample = |index: i32| if index < 22_050 { 0 } else { 16_000 - 32_000 * (index / 50 % 2) as i16 };
    let sound: Vec<_> = (0..44_100).map(|index| [sample(index); 2]).collect();
    for (name, transparent, codecs) in [("a.mp4", false, ["h264", "aac"]), ("a.webm", true, ["vp9", "opus"])]
    {
        let (path, frame) = (folder.path().join(name), paint([32, 32], |x, _| [200, 200, 200, 8 * x as u8]));
        let mut writer =
            begin(&path, PictureSettings { transparent, ..settings([32, 32], 10.0) }, &vec![frame; 10]);
        sound.chunks(4410).for_each(|frames| writer.write_sound(44_100, frames).unwrap());
        writer.finish().unwrap();
        assert_eq!(
            probe(&path, "stream=codec_name").iter().filter(|line| !line.is_empty()).collect::<Vec<_>>(),
            codecs
        );
        let samples = tool("ffmpeg", "", &path, "-ac 1 -ar 48000 -f s8 -");
        let onset = samples.iter().position(|sample| (*sample as i8).unsigned_abs() > 30).unwrap();
        assert!(onset.abs_diff(24_000) < 100 && samples.len().abs_diff(48_000) < 1100, "{name}: {onset}");
        assert!(
            !transparent || tool("ffmpeg", "-c:v libvpx-vp9", &path, "-f rawvideo -pix_fmt rgba -")[3] < 4
        );
    }
    assert_eq!(crate::names_in(folder.path()), ["a.mp4", "a.webm"]);
}
