//! Changing a scene while it runs, and going back.

use teem::{Command, Scene};

use crate::support::*;

fn spray() -> Scene {
    let spray =
        "particles.spray = { capacity = 3000, lifetime = [0.3, 0.6], emitter = { rate = 3333, speed = 3 } }";
    scene(&[GRAVITY, "colliders.paint.shape = 'painted'", spray])
}

#[test]
fn the_history_replays_a_performance_at_any_frame_rate() {
    let mut live = start(&spray(), cpu().record_history());
    let commands = [
        Command::set("forces.gravity.acceleration", "[1, 0, -2]"),
        Command::paint("paint", [0.0, -0.3], 0.1),
        Command::set("colliders.ball", "{ shape = 'sphere', radius = 0.2, position = [0.5, 0, 0] }"),
        Command::set("particles.spray.emitter.position", "[0, 0, 1]"),
        Command::remove("forces.gravity"),
    ];
    for (frame, command) in (1..).zip(commands) {
        elements_at(&mut live, f64::from(frame) / 7.0);
        live.apply(command).unwrap();
    }
    live.advance_to(1.0).unwrap();

    let mut replay = start(&spray(), cpu());
    for (step, command) in live.history() {
        replay.step(step - replay.steps()).unwrap();
        replay.apply(command.clone()).unwrap();
    }
    replay.step(60 - replay.steps()).unwrap();
    assert_eq!(hash(&replay), hash(&live));

    let mut untouched = start(&spray(), cpu());
    untouched.step(60).unwrap();
    assert_ne!(hash(&untouched), hash(&live));
}

#[test]
fn a_refused_command_changes_nothing() {
    let mut simulation = start(&spray(), cpu().record_history());
    for (command, why) in [
        (Command::set("particles.spray.capacity", 5), "structural"),
        (Command::set("particles.more.emitter.rate", 5), "structural"),
        (Command::remove("particles.spray"), "structural"),
        (Command::set("dt", 0.5), "structural"),
        (Command::set("particles.spray.radius", -1), "out of range"),
        (Command::set("particles.spray.radius", "[1,"), "not a TOML value"),
        (Command::set("version.x", 1), "not a table"),
        (Command::paint("canvas", [0.0; 2], 0.1), "no such key"),
        (Command::paint("paint", [f32::NAN; 2], 0.1), "not finite"),
        (Command::drag_brush("paint", [0.0; 2]), "no stroke"),
    ] {
        let error = simulation.apply(command).unwrap_err();
        assert!(error.is_bad_input() && error.cause().contains(why), "{error}");
    }
    assert_eq!(simulation.scene().to_toml(), spray().to_toml());
    assert_eq!(simulation.history(), []);
}

#[test]
fn a_snapshot_undoes_edits_and_fits_only_its_own_scene() {
    for mut simulation in on_both(&spray()) {
        simulation.step(20).unwrap();
        let snapshot = simulation.snapshot().wait().unwrap();
        simulation.step(20).unwrap();
        let unbroken = hash(&simulation);

        simulation.apply(Command::set("particles.spray.emitter.rate", 10)).unwrap();
        simulation.step(5).unwrap();
        simulation.restore(&snapshot).unwrap();
        simulation.step(20).unwrap();
        assert_eq!(hash(&simulation), unbroken);
        assert!(start(&fixed_scene("slab"), cpu()).restore(&snapshot).unwrap_err().is_bad_input());
    }
}

#[test]
fn keyframes_ease_hold_and_repeat() {
    for (keys, expected) in [
        ("easing = 'linear'", [1.0, 1.5, 3.0]),
        ("easing = 'smooth'", [1.0, 1.3125, 3.0]),
        ("easing = 'in'", [1.0, 1.125, 3.0]),
        ("easing = 'out'", [1.0, 1.875, 3.0]),
        ("easing = 'step'", [1.0, 1.0, 3.0]),
        ("repeat = true", [1.0, 1.5, 2.0]),
    ] {
        let swell = format!(
            "drivers.swell = {{ path = 'particles.p.radius', times = [1, 2], values = [1, 3], {keys} }}"
        );
        let mut simulation = start(&scene(&["dt = 0.3", "particles.p.emitter.burst = 1", &swell]), cpu());
        assert_eq!(
            [0.5, 1.25, 2.5].map(|time| elements_at(&mut simulation, time)[0].radius),
            expected,
            "{keys}"
        );
    }
}
