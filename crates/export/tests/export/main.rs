//! The writers, read back by ffmpeg and ffprobe.

mod animations;
mod files;
mod stills;

use std::path::Path;
use std::process::Command;

use teem_export::{Destination, PictureSettings, PictureWriter, Pixels};

fn settings(size: [u32; 2], fps: f64) -> PictureSettings {
    PictureSettings { size, fps, first_frame: 0, transparent: false }
}

/// A picture in which `color` gives the pixel at x and y.
fn paint([width, height]: [u32; 2], color: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    (0..width * height).flat_map(|pixel| color(pixel % width, pixel / width)).collect()
}

/// A writer that has been given these frames and is not finished.
fn begin(path: &Path, settings: PictureSettings, frames: &[Vec<u8>]) -> PictureWriter {
    let mut writer = PictureWriter::create(&Destination::new(path).unwrap(), settings).unwrap();
    frames.iter().for_each(|frame| writer.write(Pixels::Srgb(frame)).unwrap());
    writer
}

fn tool(program: &str, before: &str, path: &Path, after: &str) -> Vec<u8> {
    let mut command = Command::new(program);
    command.args(["-v", "error"]).args(before.split_whitespace()).arg("-i").arg(path);
    let output = command.args(after.split_whitespace()).output().expect("ffmpeg is installed");
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

/// Every frame's RGBA, one after another.
fn decode(path: &Path) -> Vec<u8> {
    tool(
        "ffmpeg",
        "",
        path,
        "-vsync passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -",
    )
}

/// A line of values for each stream or packet.
fn probe(path: &Path, entries: &str) -> Vec<String> {
    let printed = tool("ffprobe", &format!("-count_frames -show_entries {entries} -of csv=p=0"), path, "");
    String::from_utf8(printed).unwrap().lines().map(str::to_owned).collect()
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = entries.collect();
    names.sort();
    names
}
