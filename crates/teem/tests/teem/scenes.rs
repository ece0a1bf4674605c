//! Reading scenes, and refusing bad ones.

use proptest::prelude::*;
use teem::{Error, Scene, gallery};

use crate::support::*;

fn refusal(body: &str) -> Error {
    let scene = Scene::parse(&format!("version = 1\n{body}"));
    let error = scene.and_then(|scene| scene.check()).expect_err(body);
    assert!(error.is_bad_input() && error.remedy().is_some() && error.file().is_some(), "{error}");
    error
}

#[test]
fn each_fault_is_named_with_its_line_key_and_remedy() {
    let system = "[particles.p]\nemitter.rate = 1\n";
    for (body, line, key, words) in [
        ("duraton = 1", 2, "duraton", "did you mean `duration`?"),
        ("[particle.p]", 2, "particle", "did you mean `particles`?"),
        ("dt = 'fast'", 2, "dt", "give a number"),
        ("dt = 0", 2, "dt", "at least 0.000001"),
        ("dt = nan", 2, "dt", "not finite"),
        ("dt = 1e-6\nduration = 1e6", 3, "duration", "four billion"),
        ("seed = 1.5", 2, "seed", "whole number"),
        ("seed = -1", 2, "seed", "at least 0"),
        ("[forces]\ntype = 'drag'", 3, "forces.type", "add a name"),
        ("[forces.air]\nrate = 1", 2, "forces.air", "`type` is missing"),
        ("[forces.air]\ntyp = 'drag'", 3, "forces.air.typ", "did you mean `type`?"),
        ("[forces.air]\ntype = 'dreg'", 3, "forces.air.type", "did you mean `drag`?"),
        ("[forces.air]\ntype = 'drag'", 2, "forces.air", "`rate` is missing"),
        (
            "[forces.g]\ntype = 'uniform'\nacceleration = [0, -9.8]",
            4,
            "forces.g.acceleration",
            "a list of 3 numbers",
        ),
        (
            "[forces.g]\ntype = 'uniform'\nacceleration = [\n0,\n-inf,\n0]",
            6,
            "forces.g.acceleration.1",
            "not finite",
        ),
        ("[colliders.c]\nshape = 'plane'\nnormal = [0, 0, 0]", 4, "colliders.c.normal", "cannot be zero"),
        ("[colliders.c]\nshape = 'plane'\nrestitution = 1.5", 4, "colliders.c.restitution", "at most 1"),
        ("[colliders.c]\nshape = 'sphere'\nradius = 0", 4, "colliders.c.radius", "more than 0"),
        (
            "[colliders.c]\nshape = 'sphere'\nsize = [1, 1, 1]",
            4,
            "colliders.c.size",
            "set `shape` to \"box\"",
        ),
        ("[particles.'my rain']\ncapacity = 5", 2, "particles.\"my rain\"", "add an `emitter`"),
        (&format!("{system}colour = '#fff'"), 4, "particles.p.colour", "did you mean `color`?"),
        (&format!("{system}color = 'teal'"), 4, "particles.p.color", "#rrggbb"),
        (&format!("{system}color = [255, 0, 0]"), 4, "particles.p.color", "at most 1"),
        (&format!("{system}lifetime = [4, 2]"), 4, "particles.p.lifetime", "write `[2, 4]`"),
        (&format!("{system}capacity = 1e12"), 4, "particles.p.capacity", "at most"),
        (&format!("{system}initial = 'nowhere.csv'"), 4, "particles.p.initial", "no file"),
        (
            &format!("{system}[drivers.d]\npath = 'particles.p.radios'\ntimes = [0]\nvalues = [1]"),
            5,
            "drivers.d.path",
            "`radius`",
        ),
        (
            &format!("{system}[drivers.d]\npath = 'dt'\ntimes = [0]\nvalues = [1]"),
            5,
            "drivers.d.path",
            "cannot be driven",
        ),
        (
            &format!("{system}[drivers.d]\npath = 'particles.p.opacity'\ntimes = [0]\nvalues = [2]"),
            7,
            "drivers.d.values.0",
            "at most 1",
        ),
    ] {
        let error = refusal(body);
        assert_eq!(
            (error.place().map(|place| place.line), error.key().as_deref()),
            (Some(line), Some(key)),
            "{error}"
        );
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_count_beyond_memory_is_refused_before_it_is_allocated() {
    let pools: String = (0..200)
        .map(|index| format!("particles.p{index} = {{ capacity = 2e9, emitter = {{}} }}\n"))
        .collect();
    let error = refusal(&pools);
    assert!(error.cause().contains("GB of memory") && error.key().unwrap().ends_with(".capacity"), "{error}");
}

#[test]
fn a_newer_version_is_reported_before_its_unknown_keys() {
    let error = Scene::parse("novelty = 1\nversion = 2").unwrap_err();
    assert_eq!(
        error.to_string(),
        "scene:2:1: `version`: the scene has version 2, and this Teem reads up to 1; install a newer Teem"
    );
    assert!(Scene::parse("").unwrap_err().to_string().contains("`version = 1`"));
    assert_eq!(refusal("\ndt = 0,5").place().unwrap().line, 3);
}

#[test]
fn other_spellings_give_the_same_run() {
    let run = |text: &str| {
        let mut simulation = start(&Scene::parse(text).unwrap(), cpu());
        simulation.step(5).unwrap();
        hash(&simulation)
    };
    let clean = "version = 1\n[particles.p]\ncapacity = 1000\nlifetime = 2.0\n[particles.p.emitter]\nburst = 100\nspeed = 1.0\n";
    let windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
    for other in
        [windows, clean.replace("1000", "1e3"), clean.replace(".0", ""), clean.replace("2.0", "[2, 2]")]
    {
        assert_eq!(run(&other), run(clean), "{other}");
    }
}

#[test]
fn an_edit_keeps_comments_and_order() {
    let mut scene = scene(&["# Air.", "[forces.air]", "type = 'drag'  # linear", "rate = 1  # strong", ""]);
    scene.set("forces.air.rate", 0.25).unwrap();
    assert_eq!(
        scene.to_toml(),
        "version = 1\n# Air.\n[forces.air]\ntype = 'drag'  # linear\nrate = 0.25  # strong\n"
    );
    assert!(Scene::load("waterfal").unwrap_err().to_string().contains("did you mean `waterfall`?"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_scene_is_read_or_refused_with_a_place(at in 0.0..1.0, cut in 0..12usize, patch in "[-\\[\\]{}=.,'\"#e0-9a-z \n]{0,3}") {
        let source = gallery::source("fountain").unwrap();
        let from = source.floor_char_boundary((at * source.len() as f64) as usize);
        let damaged = format!("{}{patch}{}", &source[..from], &source[source.floor_char_boundary(from + cut)..]);
        if let Err(error) = Scene::parse(&damaged) {
            prop_assert!(error.is_bad_input() && error.place().is_some() && error.remedy().is_some(), "{error}");
        }
    }
}

#[test]
fn the_manuals_scenes_run() {
    let manual = include_str!("../../../../docs/simulating.md");
    let examples: Vec<_> =
        manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(examples.len(), 4);
    for example in examples {
        let mut simulation = start(&Scene::parse(example).unwrap(), cpu());
        simulation.step(10).unwrap();
        let summary = simulation.summary().wait().unwrap();
        assert!(summary.warnings.is_empty() && summary.systems.iter().all(|system| system.count > 0));
    }
}
