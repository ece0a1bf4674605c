//! Saving a run to a file, and going on from there. `conformance` does that with the whole gallery.

use std::fs;
use std::path::Path;

use teem::{Command, Scene, Simulation};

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
    let scene = Scene::load(stored.join("version-1.toml")).unwrap();
    for (version, mut simulation) in
        [1, 2].into_iter().flat_map(|version| on_both(&scene).map(|it| (version, it)))
    {
        simulation.load_checkpoint(stored.join(format!("version-{version}.checkpoint"))).unwrap();
        let summary = simulation.summary().wait().unwrap();
        assert_eq!(Vec::from_iter(summary.systems.iter().map(|system| system.count)), [20, 5, 3, 1, 16]);
        let oldest = elements_at(&mut simulation, 0.5)[0];
        assert_near(oldest.position[0], 0.48, 1e-3);
        assert_near(oldest.velocity[2].into(), -9.81 * 0.48, 1e-2);
    }
}

fn resumed(name: &str) -> [Simulation; 2] {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/teem/stored");
    on_both(&Scene::load(stored.join(format!("{name}.toml"))).unwrap()).map(|mut simulation| {
        simulation.load_checkpoint(stored.join(format!("{name}.checkpoint"))).unwrap();
        simulation
    })
}

/// The count, and how many have arrived and when the last did.
fn tally(simulation: &Simulation) -> [f64; 3] {
    let system = simulation.summary().wait().unwrap().systems.remove(0);
    [system.count as f64, system.measures["arrived"], system.measures["last_arrival"]]
}

/// The figures are those that the release which wrote it gave.
#[test]
fn a_crowd_in_a_checkpoint_of_the_first_format_goes_on_from_every_stage() {
    for mut simulation in resumed("version-1-crowds") {
        assert_eq!(tally(&simulation), [12.0, 16.0, 5.7]);
        let find =
            |people: &[teem::Element], id| position(people.iter().find(|person| person.id == id).unwrap());
        let people = elements(&mut simulation);
        assert!(find(&people, 19).distance([3.246_343, 7.942_644, 1.295_096].into()) < 1e-5);
        // Those who react after 20 s have not moved, and the visitors have passed the desk and left.
        let later = elements_at(&mut simulation, 19.9);
        assert!((14..17).all(|id| find(&later, id).distance(find(&people, id)) < 0.3));
        simulation.advance_to(35.0).unwrap();
        let [count, arrived, last] = tally(&simulation);
        assert!([count, arrived] == [4.0, 29.0] && (last - 25.7).abs() < 1.0, "{count}, {arrived}, {last}");
    }
}

#[test]
fn one_whose_default_model_has_changed_goes_on_at_the_same_time() {
    for mut simulation in resumed("version-1-walls") {
        assert_eq!(
            (simulation.time(), simulation.scene().dt(), tally(&simulation)),
            (4.0, 0.1, [15.0, 6.0, 3.7])
        );
        simulation.advance_to(45.0).unwrap();
        let [count, arrived, last] = tally(&simulation);
        assert!([count, arrived] == [0.0, 21.0] && (last - 40.6).abs() < 0.7, "{count}, {arrived}, {last}");
    }
}
