use image::RgbaImage;

use crate::test_dir::{COAST, TestDir, ends_with};

/// A large drop that crosses the middle of the picture at 0.5 s, from left to right.
pub fn crossing() -> TestDir {
    let dir = TestDir::new();
    let camera = "[camera]\nposition = [0, -6, 0]\ntarget = [0, 0, 0]\n";
    dir.write("coast.toml", format!("{COAST}color = \"#ff0000\"\n{camera}"));
    dir.write("start.csv", "x,y,z,vx,vy,vz\n-1.5,0,0,3,0,0\n");
    dir
}

fn open(dir: &TestDir, name: &str) -> RgbaImage {
    image::open(dir.path(name)).unwrap().into_rgba8()
}

/// Where alpha is centered, from 0 at the left edge to 1 at the right.
fn center(picture: &RgbaImage) -> f64 {
    let sum = |weight: &dyn Fn(u32) -> f64| {
        picture.enumerate_pixels().map(|(x, _, pixel)| weight(x) * f64::from(pixel[3])).sum::<f64>()
    };
    sum(&|x| f64::from(x) + 0.5) / sum(&|_| 1.0) / f64::from(picture.width())
}

#[test]
fn a_still_is_the_frame_of_its_time() {
    let dir = crossing();
    let outputs = "--out frames/%03d.png --out still.png --out still.exr --out rows.csv";
    dir.run(&format!("render coast.toml --size 64x48 --transparent --start 0.2 --at 0.5 --fps 4 {outputs}"));
    assert_eq!(dir.new_files("frames"), ["001.png", "002.png", "003.png", "004.png"]);
    assert_eq!(
        dir.rows("rows.csv").iter().map(|row| &row[1]).collect::<Vec<_>>(),
        ["0.25", "0.5", "0.75", "1"]
    );

    let [before, middle, after] = [1, 2, 3].map(|frame| open(&dir, &format!("frames/00{frame}.png")));
    assert_eq!((middle.dimensions(), middle[(0, 0)][3]), ((64, 48), 0));
    assert!(center(&before) < 0.45 && (center(&middle) - 0.5).abs() < 0.03 && center(&after) > 0.55);
    assert!(open(&dir, "still.png") == middle);
    assert!((center(&open(&dir, "still.exr")) - 0.5).abs() < 0.03);
}

#[test]
fn a_still_shows_the_end_unless_told_and_may_lie_beyond_it() {
    let dir = crossing();
    assert_eq!(dir.json("render coast.toml --size 32x24 --duration 0.5 --out end.png")["steps"], 5);
    assert_eq!(dir.json("render coast.toml --size 32x24 --duration 0.2 --at 0.5 --out at.png")["steps"], 5);
    assert!(open(&dir, "end.png") == open(&dir, "at.png"));
    assert!(open(&dir, "end.png").pixels().all(|pixel| pixel[3] == 255));
}

#[test]
fn one_run_writes_every_kind_of_video() {
    let dir = crossing();
    dir.run(
        "render coast.toml --backend gpu --size 33x24 --fps 5 --out=-a.mp4 --out pipe:1.webm --out a.gif",
    );
    assert_eq!(
        ["-a.mp4", "pipe:1.webm", "a.gif"].map(|name| dir.probe(name)),
        ["34,24,6", "33,24,6", "33,24,6"]
    );
    assert_eq!(dir.new_files(".").len(), 3);
}

#[test]
fn a_missing_ffmpeg_is_told_before_any_work() {
    let dir = crossing();
    let output = dir
        .teem("render coast.toml --duration 4e8 --out a.png --out a.mp4")
        .env("PATH", dir.path("."))
        .output();
    let (_, complaint) = ends_with(1, output.unwrap());
    assert!(complaint.contains("install ffmpeg") && dir.new_files(".").is_empty(), "{complaint}");
}

#[test]
fn options_that_do_not_fit_are_refused() {
    let dir = crossing();
    let cases = [
        ("", "--out"),
        ("--out a.png --size 0x10", "1280x720"),
        ("--out a.png --size 9000x10", "8192"),
        ("--out a.png --at -1", "--at"),
        ("--out a.png --at 1e9", "--at"),
        ("--out a.png --start 0.5", "use `--at`"),
        ("--out a.gif --at 0.5", "use `--start`"),
        ("--out a.gif --start 2", "no frame lies between"),
        ("--out a.gif --transparent", "cannot be transparent"),
        ("--out f/%04d.png --out f/0001.png", "overwrite each other"),
        ("--out a.webm --out missing/a.png", "folder does not exist"),
    ];
    for (options, words) in cases {
        let complaint = dir.refusal(&format!("render coast.toml {options}"));
        assert!(complaint.contains(words), "{options}: {complaint}");
    }
    assert!(dir.new_files(".").is_empty());
}

#[test]
fn a_video_has_the_scenes_sound_from_its_first_frame_on() {
    let dir = crossing();
    let ffmpeg = |arguments: &str| {
        let mut ffmpeg = std::process::Command::new("ffmpeg");
        ffmpeg.current_dir(dir.path("")).args(arguments.split(' ')).output().unwrap().stdout
    };
    ffmpeg(r"-f lavfi -i aevalsrc=0.5*sin(3000*t)*gte(t\,1):d=3 song.mp3");
    dir.run("render coast.toml --size 32x32 --fps 10 --start 0.2 --out a.mp4 --set sound={file='song.mp3',start=0.3}");
    let samples = ffmpeg("-i a.mp4 -ac 1 -ar 8000 -f s8 -");
    let onset = samples.iter().position(|sample| (*sample as i8).unsigned_abs() > 20).unwrap();
    assert!(onset.abs_diff(4000) < 20, "{onset}");
}

#[test]
fn a_shorter_sequence_says_which_older_frames_stay() {
    let dir = crossing();
    let render = "render coast.toml --size 16x16 --fps 10 --out frames/%02d.png --duration";
    assert_eq!(dir.json(&format!("{render} 0.3"))["warnings"].to_string(), "[]");
    assert!(dir.json(&format!("{render} 0.1"))["warnings"][0].as_str().unwrap().contains("02.png"));
}
