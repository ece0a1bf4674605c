//! Saving a run to a file, and going on from there. `conformance` does that with the whole gallery.

use std::fs;
use std::path::Path;

use teem::{Command, Scene};

use crate::support::*;

const RAIN: [&str; 3] = [
    GRAVITY,
    "colliders.paddle = { shape = 'box', size = [4, 4, 0.2], position = [0, 0, -0.3] }",
    "particles.rain = { capacity = 300, emitter = { rate = 600, velocity_spread = [1, 1, 0] } }",
];

#[test]
fn edits_come_along_even_those_that_no_step_has_seen() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("state");
    for options in [cpu(), gpu()] {
        let (mut unbroken, mut resumed) =
            (start(&scene(&RAIN), options.clone()), start(&scene(&RAIN), options));
        for height in [-0.4, -0.2] {
            unbroken.step(15).unwrap();
            unbroken.apply(Command::set("colliders.paddle.position", format!("[0, 0, {height}]"))).unwrap();
        }
        unbroken.save_checkpoint(&file).unwrap();
        resumed.load_checkpoint(&file).unwrap();
        assert_eq!(resumed.scene().to_toml(), unbroken.scene().to_toml());
        [&mut unbroken, &mut resumed].into_iter().for_each(|simulation| simulation.step(5).unwrap());
        assert_eq!(hash(&resumed), hash(&unbroken));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn any_damage_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut simulation) = (folder.path().join("mine"), start(&scene(&RAIN), cpu()));
    simulation.step(2).unwrap();
    simulation.save_checkpoint(&file).unwrap();
    let (whole, before) = (fs::read(&file).unwrap(), hash(&simulation));
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&flipped, &whole[..at]] {
            fs::write(&file, damaged).unwrap();
            let error = simulation.load_checkpoint(&file).unwrap_err();
            assert!(error.is_bad_input() && error.file().unwrap().ends_with("mine"), "{error}");
            assert!(error.cause().contains(if at < 8 { "not a checkpoint" } else { "damaged" }), "{error}");
        }
    }
    assert_eq!(hash(&simulation), before);
}

#[test]
fn another_scene_is_refused_with_what_differs() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("state");
    let with = |line: &str, x| {
        scene_with_start(&["particles.a.initial = 'start.csv'", line], &[[x, 0.0, 0.0, 0.0, 0.0, 0.0]])
    };
    start(&with("duration = 1", 0.0), cpu()).save_checkpoint(&file).unwrap();
    for (other, words) in [
        (with("seed = 2", 0.0), "`seed`"),
        (with("particles.a.radius = 1", 0.0), "`particles.a.radius`"),
        (with("", 1.0), "start.csv"),
    ] {
        let error = start(&other, cpu()).load_checkpoint(&file).unwrap_err().to_string();
        assert!(error.contains("another scene") && error.contains(words), "{error}");
    }
    let mut longer = start(&with("duration = 2", 0.0), cpu());
    longer.load_checkpoint(&file).unwrap();
    assert_eq!(longer.scene().steps(), Some(120));

    fs::write(&file, "my thesis").unwrap();
    assert!(longer.save_checkpoint(&file).unwrap_err().cause().contains("overwritten"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "my thesis");
}

#[test]
fn the_checkpoint_of_each_version_opens_whole_on_either_backend() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/teem/stored");
    for mut simulation in on_both(&Scene::load(stored.join("version-1.toml")).unwrap()) {
        simulation.load_checkpoint(stored.join("version-1.checkpoint")).unwrap();
        let summary = simulation.summary().wait().unwrap();
        assert_eq!(Vec::from_iter(summary.systems.iter().map(|system| system.count)), [20, 5, 3, 1, 16]);
        let oldest = elements_at(&mut simulation, 0.5)[0];
        assert_near(oldest.position[0], 0.48, 1e-3);
        assert_near(oldest.velocity[2].into(), -9.81 * 0.48, 1e-2);
    }
}
