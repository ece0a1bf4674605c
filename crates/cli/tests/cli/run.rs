use serde_json::json;

use crate::test_dir::{COAST, TestDir, ends_with};

fn number(row: &csv::StringRecord, column: usize) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn the_summary_has_the_documented_keys() {
    let mut summary = TestDir::new().json("run slab.toml --backend cpu --threads 3 --simd scalar");
    assert!(summary["step_seconds"].take().as_f64().unwrap() > 0.0);
    assert_eq!(summary["state_hash"].take().as_str().unwrap().len(), 16);
    let expected = json!({
        "backend": "cpu", "device": "scalar", "threads": 3, "steps": 100, "time": 2.0, "step_seconds": null,
        "state_hash": null, "warnings": [], "systems": { "drops": { "kind": "particles", "count": 1000 } },
    });
    assert_eq!(summary, expected);
}

#[test]
fn a_systems_measures_stand_beside_its_count() {
    let dir = TestDir::new();
    dir.write("start.csv", "x,y,vx,vy\n0,0,2,0\n0,0.5,2,0\n");
    dir.write("pair.toml", "version = 1\n[flock.birds]\ninitial = 'start.csv'\nsize = [20, 20]\n");
    let birds = &dir.json("run pair.toml --backend cpu --duration 0")["systems"]["birds"];
    assert_eq!([&birds["kind"], &birds["count"]], [&json!("flock"), &json!(2)]);
    assert!((birds["polarization"].as_f64().unwrap() - 1.0).abs() < 1e-3, "{birds}");
}

#[test]
fn no_drop_is_ever_below_the_slab_on_either_backend() {
    let dir = TestDir::new();
    for backend in ["cpu", "gpu"] {
        let summary = dir.json(&format!("run slab.toml --backend {backend} --fps 7 --out drops.csv"));
        assert_eq!(summary["backend"], backend);
        let rows = dir.rows("drops.csv");
        assert_eq!(rows.len(), 15 * 1000);
        assert!(rows.iter().all(|row| number(row, 6) > 0.0));
    }
}

#[test]
fn frame_k_shows_time_k_over_fps() {
    let dir = TestDir::new();
    dir.run("run coast.toml --fps 23.976 --out a.csv");
    let text = dir.read("a.csv");
    assert!(text.starts_with("frame,time,system,id,x,y,z,vx,vy,vz,radius,age,red,green,blue,opacity\n"));
    assert!(text.contains("\n0,0,drops,0,0.1,2.0,3.0,1.0,0.0,0.0,0.25,0.0,"));
    let rows = dir.rows("a.csv");
    assert_eq!(rows.len(), 2 * 24);
    for (frame, pair) in rows.chunks(2).enumerate() {
        let time = frame as f64 / 23.976;
        assert_eq!(
            [number(&pair[1], 0), number(&pair[1], 1), number(&pair[1], 3)],
            [frame as f64, time, 1.0]
        );
        assert!((number(&pair[0], 4) - (0.1 + time)).abs() < 1e-5);
        assert!((number(&pair[1], 5) - (5.0 - 2.0 * time)).abs() < 1e-5);
    }
}

#[test]
fn the_frame_rate_never_changes_the_run() {
    let dir = TestDir::new();
    let outcome = |options| {
        let summary = dir.json(&format!("run slab.toml --backend cpu --duration 0.3 {options}"));
        (summary["steps"].as_u64(), summary["state_hash"].clone())
    };
    let plain = outcome("");
    for options in ["--fps 0 --out a.csv", "--fps 7 --out a.csv --out b.csv", "--fps 130 --out a.csv"] {
        assert_eq!(outcome(options), plain, "{options}");
    }
    assert_ne!(outcome("--seed 5"), plain);
    assert_eq!(outcome("--seed 5"), outcome("--set seed=5"));
}

#[test]
fn the_last_state_can_start_another_run() {
    let dir = TestDir::new();
    dir.run("run coast.toml --duration 0.7 --fps 0 --out last.csv");
    dir.run("run coast.toml --set particles.drops.initial=last.csv --duration 0 --out first.csv");
    let (last, first) = (dir.rows("last.csv"), dir.rows("first.csv"));
    assert_eq!((last.len(), first.len(), &last[0][1]), (2, 2, "0.7"));
    assert!(last.iter().zip(&first).all(|(a, b)| (3..10).all(|column| a[column] == b[column])));
}

#[test]
fn survey_coordinates_keep_their_millimeters() {
    let dir = TestDir::new();
    dir.write("start.csv", "x,y,z,vx,vy\n512345.678,5412345.679,301.234,0.002,-1\n");
    dir.run("run coast.toml --fps 0 --out a.csv");
    let row = &dir.rows("a.csv")[0];
    for (column, expected) in [(4, 512_345.680), (5, 5_412_344.679), (6, 301.234)] {
        assert!((number(row, column) - expected).abs() < 5e-4, "{row:?}");
    }
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    let dir = TestDir::new();
    for (name, cell) in
        [("=1+1", "'=1+1"), ("-a", "'-a"), ("@b", "'@b"), ("a, \"b\"", "a, \"b\""), ("größe", "größe")]
    {
        dir.write("named.toml", COAST.replace("drops", &format!("'{name}'")));
        let summary = dir.json("run named.toml --backend cpu --fps 0 --out a.csv");
        assert_eq!(summary["systems"][name]["count"], 2);
        assert_eq!(&dir.rows("a.csv")[0][2], cell);
    }
}

#[test]
fn changes_that_are_valid_only_together_are_made_at_once() {
    let dir = TestDir::new();
    dir.run(
        "run coast.toml --set forces.g.type=uniform --set forces.g.acceleration=[0,0,-2] --fps 0 --out a.csv",
    );
    assert!((number(&dir.rows("a.csv")[0], 9) + 2.0).abs() < 1e-5);
    dir.write("named.toml", COAST.replace("drops", "'a=b'"));
    assert_eq!(
        dir.json("check named.toml --set particles.'a=b'.capacity=1e3")["systems"]["a=b"]["capacity"],
        1000
    );
}

#[test]
fn a_warning_is_printed_once_and_kept_in_the_summary() {
    let output = TestDir::new().teem("run slab.toml --json --set particles.drops.emitter.rate=500").output();
    let (printed, complaint) = ends_with(0, output.unwrap());
    let summary: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(complaint, format!("warning: {}\n", summary["warnings"][0].as_str().unwrap()));
    assert!(complaint.contains("capacity"));
}

#[test]
#[cfg(target_os = "linux")]
fn it_runs_quietly_with_no_display_and_with_no_driver() {
    let dir = TestDir::new();
    assert_eq!(ends_with(0, dir.teem("run slab.toml").output().unwrap()).1, "");
    let without_driver = |arguments| {
        let mut teem = dir.teem(arguments);
        teem.env("VK_DRIVER_FILES", "none.json").env("VK_ICD_FILENAMES", "none.json");
        teem.env("WGPU_BACKEND", "vulkan").output().unwrap()
    };
    let (printed, complaint) = ends_with(0, without_driver("run slab.toml --json"));
    assert!(printed.contains(r#""backend":"cpu""#) && complaint.is_empty(), "{complaint}");
    let (_, complaint) = ends_with(1, without_driver("run slab.toml --backend gpu --out a.csv"));
    assert!(complaint.contains("no GPU adapter") && dir.new_files(".").is_empty());
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let dir = TestDir::new();
    for (arguments, status) in
        [("schema", 0), ("--help", 0), ("run coast.toml --out a.csv", 0), ("run absent", 2)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = dir.teem(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{arguments}");
    }
    assert_eq!(dir.new_files("."), ["a.csv"]);
}

#[test]
fn writing_a_series_again_touches_only_what_teem_wrote() {
    let dir = TestDir::new();
    let run = "run coast.toml --backend cpu --fps 10 --out a.usda --out a.pvd";
    dir.run(run);
    let own = ["a_usd/frame_0001_edited.usda", "a_usd/textures/wood.png", "a_vtk/state.pvsm"];
    std::fs::create_dir(dir.path("a_usd/textures")).unwrap();
    own.iter().for_each(|name| dir.write(name, "mine"));
    dir.run(&format!("{run} --duration 0.1"));
    assert_eq!(own.map(|name| dir.read(name)), ["mine"; 3]);
    assert_eq!(dir.new_files("a_vtk"), [".teem", "state.pvsm", "system0_0000.vtp", "system0_0001.vtp"]);
    assert!(dir.path("a_usd/frame_0001.usda").exists() && !dir.path("a_usd/frame_0002.usda").exists());
    assert_eq!(dir.new_files("."), ["a.pvd", "a.usda", "a_usd", "a_vtk"]);
}

#[test]
fn a_percent_sign_in_a_word_is_no_frame_number() {
    let dir = TestDir::new();
    dir.run("run coast.toml --backend cpu --out 50%done.csv");
    assert_eq!(dir.new_files("."), ["50%done.csv"]);
}
