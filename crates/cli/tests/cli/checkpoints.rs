//! `--checkpoint` and `--resume`.

use std::process::Stdio;
use std::time::Duration;

use crate::test_dir::TestDir;

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let dir = TestDir::new();
    let run = "run fountain --backend cpu --threads 1 --duration 1e5 --checkpoint state";
    let saved = || dir.path("state").metadata().and_then(|file| file.modified()).ok();
    for (resume, moment) in [("", 40), ("--resume state", 0), ("--resume state", 1100)] {
        let mut child = dir.teem(&format!("{run} {resume}")).stdout(Stdio::null()).spawn().unwrap();
        // It saves as it starts, and again once it has got somewhere.
        for _ in 0..2 {
            let last = saved();
            while saved() == last {
                assert!(child.try_wait().unwrap().is_none());
                std::thread::sleep(Duration::from_millis(1));
            }
        }
        std::thread::sleep(Duration::from_millis(moment));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let complaint = dir.refusal("run fountain --resume state --duration 0");
    let reached: f64 = complaint.split_once("is at ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
    let run = format!("run fountain --backend cpu --duration {}", reached + 0.5);
    assert_eq!(dir.json(&format!("{run} --resume state"))["state_hash"], dir.json(&run)["state_hash"]);
}

#[test]
fn the_two_parts_of_a_run_hold_each_frame_once() {
    let dir = TestDir::new();
    let run = "run coast.toml --backend cpu --fps 24";
    dir.run(&format!("{run} --out whole.csv"));
    dir.run(&format!("{run} --duration 0.5 --out first.csv --checkpoint state"));
    assert!(dir.refusal(&format!("{run} --resume state --out first.csv")).contains("would lose its frames"));
    dir.run(&format!("{run} --resume state --out second.csv"));
    assert_eq!([dir.rows("first.csv"), dir.rows("second.csv")].concat(), dir.rows("whole.csv"));
}

#[test]
fn a_crowd_that_decides_its_end_finds_the_same_one() {
    let dir = TestDir::new();
    let run = "run evacuation --backend cpu";
    let whole = dir.json(&format!("{run} --checkpoint end"));
    dir.run(&format!("{run} --duration 1.3 --checkpoint early"));
    for checkpoint in ["early", "end"] {
        let resumed = dir.json(&format!("{run} --resume {checkpoint}"));
        assert_eq!((&resumed["steps"], &resumed["state_hash"]), (&whole["steps"], &whole["state_hash"]));
    }
}

#[test]
fn the_wrong_file_is_refused_and_left_alone() {
    let dir = TestDir::new();
    dir.run("run coast.toml --checkpoint state");
    let cases = [
        ("slab.toml --resume state", "another scene, coast.toml"),
        ("coast.toml --resume absent", "no file"),
        ("coast.toml --resume start.csv", "not a checkpoint"),
        ("coast.toml --checkpoint coast.toml", "overwritten"),
        ("coast.toml --checkpoint nowhere/state", "cannot write"),
        ("coast.toml --checkpoint a.csv --out a.csv", "overwrite the checkpoint"),
    ];
    for (arguments, words) in cases {
        let complaint = dir.refusal(&format!("run {arguments}"));
        assert!(complaint.contains(words), "{complaint}");
    }
    assert_eq!(dir.new_files("."), ["state"]);
}

#[test]
fn an_older_checkpoint_is_replaced_only_by_its_own_run_or_on_request() {
    let dir = TestDir::new();
    let run = "run coast.toml --backend cpu --checkpoint state";
    dir.write("state.part", "mine");
    dir.run(run);
    dir.run("run coast.toml --backend cpu --duration 0.5 --checkpoint other");
    let bytes = || std::fs::read(dir.path("state")).unwrap();
    let older = bytes();
    for options in ["--duration 0.1", "--resume other"] {
        assert!(dir.refusal(&format!("{run} {options}")).contains("--overwrite"));
        assert_eq!(bytes(), older);
    }
    dir.run(&format!("{run} --resume ./state --duration 2"));
    dir.run(&format!("{run} --overwrite"));
    assert_eq!(bytes(), older);
    assert!(dir.refusal("run coast.toml --checkpoint state.part --overwrite").contains("no checkpoint"));
    assert_eq!(dir.new_files("."), ["other", "state", "state.part"]);
    assert_eq!(dir.read("state.part"), "mine");
}

#[test]
fn a_scene_whose_groups_are_in_another_order_is_another_scene() {
    let dir = TestDir::new();
    let [first, second] = ["groups.a = { count = 3, speed = 1 }", "groups.b.count = 1"];
    let scene = |lines: [&str; 2]| format!("version = 1\nduration = 0.1\n[crowd.p]\n{}", lines.join("\n"));
    dir.write("a.toml", scene([first, second]));
    dir.run("run a.toml --backend cpu --checkpoint state");
    dir.write("a.toml", scene(["groups.a = { speed = 1, count = 3 }", second]));
    dir.run("run a.toml --backend cpu --resume state");
    dir.write("a.toml", scene([second, first]));
    assert!(dir.refusal("run a.toml --resume state").contains("the order of `crowd.p.groups`"));
}
