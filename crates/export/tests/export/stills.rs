use std::fs;

use teem_export::{PictureSettings, Pixels};
use tempfile::tempdir;

use crate::{begin, decode, names_in, paint, probe, settings, tool};

const SIZE: [u32; 2] = [5, 3];

fn ramp(alpha: u8) -> Vec<u8> {
    paint(SIZE, |x, y| [50 * x as u8, 100 * y as u8, 7, alpha])
}

#[test]
fn a_png_keeps_alpha_only_when_asked() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("still.PNG");
    begin(&path, settings(SIZE, 1.0), &[ramp(90)]).finish().unwrap();
    assert_eq!(decode(&path), ramp(255));
    begin(&path, PictureSettings { transparent: true, ..settings(SIZE, 1.0) }, &[ramp(90)]).finish().unwrap();
    assert_eq!(decode(&path), ramp(90));
}

#[test]
fn an_exr_keeps_light_above_one() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("still.exr");
    let mut writer = begin(&path, PictureSettings { transparent: true, ..settings([2, 1], 1.0) }, &[]);
    assert!(writer.is_linear());
    writer.write(Pixels::Linear(&[40.0, 0.5, 0.001, 1.0, 3.0, 2.0, 1.5, 0.0])).unwrap();
    writer.finish().unwrap();
    let planes = tool("ffmpeg", "", &path, "-f rawvideo -pix_fmt gbrapf32le -");
    let planes: Vec<f32> = planes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
    assert_eq!(planes, [0.5, 2.0, 0.001, 1.5, 40.0, 3.0, 1.0, 0.0]);
}

#[test]
fn a_sequence_makes_its_folder_and_counts_from_its_first_frame() {
    let folder = tempdir().unwrap();
    let frames = folder.path().join("new/frames");
    let from_99 = PictureSettings { first_frame: 99, ..settings(SIZE, 30.0) };
    begin(&frames.join("100% %02d.png"), from_99, &[ramp(255), ramp(255)]).finish().unwrap();
    assert_eq!(names_in(&frames), ["100% 100.png", "100% 99.png"]);
    fs::rename(frames.join("100% 99.png"), frames.join("plain.png")).unwrap();
    assert_eq!(probe(&frames.join("plain.png"), "stream=width,height"), ["5,3"]);
}

#[test]
fn an_unfinished_sequence_keeps_its_new_frames_and_replaces_no_old_one() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("0.png"), "old").unwrap();
    drop(begin(&folder.path().join("%d.png"), settings(SIZE, 30.0), &[ramp(255), ramp(255)]));
    assert_eq!(names_in(folder.path()), ["0.png", "1.png"]);
    assert_eq!(fs::read(folder.path().join("0.png")).unwrap(), b"old");
    assert_eq!(decode(&folder.path().join("1.png")), ramp(255));
}
