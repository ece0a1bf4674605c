//! Runs that are interrupted or that fail halfway.

use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use crate::render::crossing;
use crate::test_dir::{TestDir, ends_with};

/// Starts a run that would take hours, and signals its whole process group, as a terminal does.
pub fn interrupt(mut teem: Command, signal: &str, is_under_way: impl Fn() -> bool) -> Output {
    let mut child = teem.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !is_under_way() {
        assert!(child.try_wait().unwrap().is_none(), "{:?}", child.wait_with_output());
        std::thread::sleep(Duration::from_millis(10));
    }
    let kill = format!("kill -s {signal} -- -{}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    child.wait_with_output().unwrap()
}

#[test]
fn an_interrupted_run_closes_its_csv_after_a_whole_frame() {
    // The tests may themselves run under `nohup`.
    let heeds_hangup = !Command::new("sh").args(["-c", "kill -s HUP $$"]).status().unwrap().success();
    for signal in ["INT", "TERM"].into_iter().chain(heeds_hangup.then_some("HUP")) {
        let dir = TestDir::new();
        let teem = dir.teem("run slab.toml --backend cpu --set particles.drops.lifetime=1e6 --duration 1e6 --out a.csv --json");
        let has_grown = |name: &String| dir.path(name).metadata().is_ok_and(|file| file.len() > 0);
        let output = interrupt(teem, signal, || dir.new_files(".").iter().any(has_grown));
        let summary: serde_json::Value = serde_json::from_str(&ends_with(130, output).0).unwrap();

        assert_eq!(dir.new_files("."), ["a.csv"]);
        let rows = dir.rows("a.csv");
        let last = rows.last().unwrap();
        assert_eq!(rows.len(), 1000 * (last[0].parse::<usize>().unwrap() + 1));
        assert!(last[1].parse::<f64>().unwrap() <= summary["time"].as_f64().unwrap());
    }
}

#[test]
fn a_run_that_is_interrupted_before_its_first_frame_keeps_the_old_file() {
    let dir = TestDir::new();
    dir.write("a.csv", "old");
    let teem = dir.teem("run slab.toml --backend cpu --duration 8e7 --fps 0 --out a.csv");
    ends_with(130, interrupt(teem, "INT", || dir.new_files(".").len() > 1));
    assert_eq!((dir.new_files("."), dir.read("a.csv")), (vec!["a.csv".to_owned()], "old".to_owned()));
}

#[test]
fn an_interrupted_rerun_keeps_the_older_outputs_and_its_own() {
    let dir = crossing();
    let names = ["a.csv", "a.gif", "a.mp4", "a.parquet", "a.pvd", "a.usda", "a_usd/frame_0002.usda"];
    let outputs = names[..6].iter().map(|name| format!(" --out {name}")).collect::<String>();
    let render = format!("render coast.toml --size 32x24 --out frames/%04d.png {outputs}");
    dir.run(&format!("{render} --duration 0.1"));
    let bytes = |name: &str| std::fs::read(dir.path(name)).unwrap();
    let (older, frame) = (names.map(bytes), bytes("frames/0002.png"));

    let teem = dir.teem(&format!("{render} --duration 1e6 --fps 10"));
    let (_, said) = ends_with(130, interrupt(teem, "INT", || dir.path("frames/0005.png").exists()));
    assert!(names.map(bytes) == older);
    assert!(bytes("frames/frames.older/0002.png") == frame && bytes("frames/0002.png") != frame);
    for name in &names[..6] {
        let partial = name.replace('.', ".partial.");
        assert!(dir.path(&partial).exists() && said.contains(&partial), "{said}");
    }
    assert!(dir.read("a.partial.usda").contains("./a.partial_usd/frame_0005.usda"));
    assert!(dir.path("a.partial_usd/frame_0005.usda").exists());
}

#[test]
fn a_write_that_fails_keeps_the_old_file() {
    let dir = TestDir::new();
    dir.write("a.csv", "old");
    // A limit on the size of files stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" run slab.toml --backend cpu --out a.csv";
    let mut shell = Command::new("sh");
    shell.current_dir(dir.path(".")).args(["-c", script, env!("CARGO_BIN_EXE_teem")]);
    let (_, complaint) = ends_with(1, shell.output().unwrap());
    assert!(complaint.contains("writing failed") && complaint.contains("a.csv"), "{complaint}");
    assert_eq!((dir.new_files("."), dir.read("a.csv")), (vec!["a.csv".to_owned()], "old".to_owned()));
}

#[test]
fn an_interrupted_render_closes_its_videos_after_the_same_frame() {
    let dir = crossing();
    let outputs = "--out a.mp4 --out a.webm --out a.gif --out frames/%04d.png";
    let teem = dir.teem(&format!("render coast.toml --size 32x24 --duration 1e6 {outputs}"));
    ends_with(130, interrupt(teem, "INT", || dir.path("frames/0003.png").exists()));
    assert_eq!(dir.new_files("."), ["a.gif", "a.mp4", "a.webm", "frames"]);
    let frames = dir.new_files("frames").len();
    for name in ["a.mp4", "a.webm", "a.gif"] {
        assert_eq!(dir.probe(name), format!("32,24,{frames}"), "{name}");
    }
}

#[test]
fn an_ffmpeg_that_dies_is_quoted_and_keeps_the_old_file() {
    let dir = crossing();
    dir.write("a.mp4", "old");
    // The stand-in is installed by another process: a program that this one has open for writing cannot be run.
    dir.write(
        "script",
        "#!/bin/sh\ncase \"$*\" in *-encoders) echo libx264;; *) echo 'out of tape' >&2; exit 3;; esac\n",
    );
    assert!(
        Command::new("install").args([dir.path("script"), dir.path("ffmpeg")]).status().unwrap().success()
    );
    // The first fits in the pipe and fails at its end; the second fails on the way.
    for options in ["--size 8x8 --duration 0", "--size 256x256 --duration 1e6"] {
        let output =
            dir.teem(&format!("render coast.toml {options} --out a.mp4")).env("PATH", dir.path(".")).output();
        let (_, complaint) = ends_with(1, output.unwrap());
        assert!(complaint.contains("out of tape"), "{complaint}");
        assert_eq!(dir.new_files("."), ["a.mp4", "ffmpeg", "script"]);
        assert_eq!(dir.read("a.mp4"), "old");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_crowd_that_cannot_fit_in_memory_is_refused_before_it_is_placed() {
    let dir = TestDir::new();
    dir.write("a.toml", "version = 1\ncrowd.a.groups.g = { count = 1e8, circle.radius = 5 }");
    let mut shell = Command::new("sh");
    let script = "ulimit -v 2000000; exec \"$0\" run a.toml --backend cpu";
    shell.current_dir(dir.path(".")).args(["-c", script, env!("CARGO_BIN_EXE_teem")]);
    assert!(ends_with(2, shell.output().unwrap()).1.contains("GB of memory"));
}
