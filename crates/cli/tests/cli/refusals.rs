use crate::test_dir::{COAST, TestDir};

#[test]
fn an_error_shows_file_line_excerpt_key_and_remedy() {
    let dir = TestDir::new();
    dir.write("typo.toml", format!("\u{FEFF}{}", COAST.replace("radius", "  raduis").replace('\n', "\r\n")));
    let expected = "\
error: unknown key `raduis`
    in: typo.toml:9:3
    9 |   raduis = 0.25
      |   ^^^^^^^^^^^^^
   key: particles.drops.raduis
  help: did you mean `radius`?
";
    // With a display, `view` shows it in the window.
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    for verb in ["run", "check"].into_iter().chain((!has_display).then_some("view")) {
        assert_eq!(dir.refusal(&format!("{verb} typo.toml")), expected);
    }
}

#[test]
fn a_file_cannot_steer_the_terminal() {
    let dir = TestDir::new();
    dir.write("start.csv", "x,y\n1,\u{1b}[2J\n");
    let complaint = dir.refusal("run coast.toml");
    assert!(complaint.contains("start.csv:2:") && !complaint.contains('\u{1b}'), "{complaint}");
}

#[test]
fn bad_input_exits_with_2_before_any_work_and_touches_nothing() {
    let dir = TestDir::new();
    dir.write("old.csv", "old");
    let start = dir.read("start.csv");
    // It would take hours if it ran.
    let run = "run coast.toml --backend cpu --set duration=4e8 --out old.csv";
    let cases = [
        ("--out a.cvs", "`.csv`"),
        ("--out a.png", "teem render"),
        ("--out missing/a.csv", "folder does not exist"),
        ("--out ./old.csv", "overwrite each other"),
        ("--out ./start.csv", "which the run reads"),
        ("--fps -1", "--fps"),
        ("--fps nan", "--fps"),
        ("--duration -1", "--duration"),
        ("--duration inf", "--duration"),
        ("--duration 1e9", "four billion"),
        ("--seed -1", "--seed"),
        ("--threads 0", "threads"),
        ("--simd avx3", "avx2"),
        ("--simd wasm", "this processor has no"),
        ("--set dt", "`=`"),
        ("--set dt=0", "key: dt"),
        ("--set dt=[1", "not a TOML value"),
        ("--set particles.drops.capacity=1e15", "capacity"),
        ("--set particles.drops.initial=absent.csv", "absent.csv"),
        ("--size 8x8", "--size"),
    ];
    for (options, words) in cases {
        let complaint = dir.refusal(&format!("{run} {options}"));
        assert!(complaint.contains(words), "{options}: {complaint}");
    }
    let others = [
        ("run waterfal", "did you mean `waterfall`?"),
        ("run absent.toml", "absent.toml"),
        ("run slab.toml --backend cuda", "`auto`, `cpu` or `gpu`"),
        ("scenes waterfal", "did you mean `waterfall`?"),
        ("check start.csv --seed 1", "change a scene"),
        ("check .", "cannot read"),
    ];
    for (arguments, words) in others {
        let complaint = dir.refusal(arguments);
        assert!(complaint.contains(words), "{arguments}: {complaint}");
    }
    assert_eq!(dir.new_files("."), ["old.csv"]);
    assert_eq!([dir.read("old.csv"), dir.read("start.csv")], ["old".to_owned(), start]);
}

#[test]
#[cfg(unix)]
fn a_link_does_not_hide_that_an_output_is_an_input() {
    let dir = TestDir::new();
    std::os::unix::fs::symlink("coast.toml", dir.path("link.csv")).unwrap();
    assert!(dir.refusal("run coast.toml --out link.csv").contains("which the run reads"));
    assert_eq!(dir.read("coast.toml"), COAST);
}
