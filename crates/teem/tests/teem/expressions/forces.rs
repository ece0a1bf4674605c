//! Forces that are written as expressions, against closed forms and the forces that are built in.

use glam::DVec3;
use teem::Command;

use super::warnings;
use crate::support::*;

fn force(acceleration: &str) -> String {
    format!("forces.own = {{ type = 'expression', acceleration = '{acceleration}' }}")
}

const ONE: &str = "particles.dot.emitter = { position = [1, 0, 0], velocity = [0, 2, 0], burst = 1 }";

#[test]
fn it_moves_every_kind_of_system_as_the_built_in_forces_do() {
    let built_in = [
        GRAVITY,
        "forces.air = { type = 'drag', rate = 3 }",
        "forces.pull = { type = 'attractor', position = [101, 0, 9], strength = 20, softening = 2 }",
    ];
    let own = force(
        "let d = vec3(101, 0, 9) - position; vec3(0, 0, -9.81) - 3.0 * velocity + d * 20.0 / pow(dot(d, d) + 4.0, 1.5)",
    );
    for system in [
        "particles.spray.emitter = { position = [100, 0, 1], rate = 500, speed = [1, 6] }",
        "flock.birds = { count = 50, size = [4, 4, 4], position = [100, 0, 2], boundary = 'open', separation = 0, neighbor_radius = 0 }",
        "cloth.sheet = { grid = [5, 5], position = [100, 0, 1] }",
    ] {
        let expected = elements_at(&mut start(&scene(&[&built_in.join("\n"), system]), cpu()), 0.5);
        for mut simulation in on_both(&scene(&[&own, system])) {
            let found = elements_at(&mut simulation, 0.5);
            assert_eq!(found.len(), expected.len());
            let worst = found
                .iter()
                .zip(&expected)
                .map(|(a, b)| position(a).distance(position(b)))
                .fold(0.0, f64::max);
            assert!(worst < 1e-4, "{system}: {worst}");
        }
    }
}

#[test]
fn no_spring_or_drag_is_too_stiff_for_the_step() {
    let mut simulation = start(&scene(&[&force("-1e5 * position"), ONE]), cpu());
    let reach = (0..600).map(|_| (simulation.step(1), position(&elements(&mut simulation)[0]).length()).1);
    assert_near(reach.fold(0.0, f64::max), 1.0, 0.01);

    let drag = force("(vec3(3, 0, 0) - velocity) * 5000.0");
    let last = elements_at(&mut start(&scene(&[&drag, GRAVITY, ONE]), cpu()), 1.0)[0];
    assert!(velocity(&last).distance(DVec3::new(3.0, 0.0, -9.81 / 5000.0)) < 1e-5, "{last:?}");
}

#[test]
fn a_force_that_follows_the_velocity_keeps_its_closed_form() {
    for turning in [3.0, 40.0] {
        let magnet = force(&format!("cross(vec3(0, 0, {turning:?}), velocity)"));
        for mut simulation in on_both(&scene(&[&magnet, ONE])) {
            let last = elements_at(&mut simulation, 3.0)[0];
            assert_near(velocity(&last).length(), 2.0, 0.01);
            assert_near(position(&last).distance(DVec3::X * (1.0 - 2.0 / turning)) * turning, 2.0, 0.01);
        }
    }
    let falling = [&force("-0.5 * length(velocity) * velocity"), GRAVITY, "particles.dot.emitter.burst = 1"];
    let terminal = (9.81_f64 / 0.5).sqrt();
    let last = elements_at(&mut start(&scene(&falling), cpu()), 0.5)[0];
    assert_near(-velocity(&last).z, terminal * (9.81 * 0.5 / terminal).tanh(), 0.002);
}

#[test]
fn a_soft_wall_gives_back_what_it_takes_and_a_fast_start_is_followed() {
    for stiffness in [3e3, 5e4] {
        let wall = force(&format!("vec3(0, 0, -9.81 + {stiffness:?} * max(0.0, -position.z))"));
        let mut simulation =
            start(&scene(&[&wall, "particles.dot.emitter = { position = [0, 0, 1], burst = 1 }"]), cpu());
        let heights =
            (540..600).map(|step| elements_at(&mut simulation, f64::from(step) / 60.0)[0].position[2]);
        assert_near(heights.fold(0.0, f64::max), 1.0, 0.1);
    }
    let shot = [
        &force("-3.0 * length(velocity) * velocity"),
        "particles.dot.emitter = { velocity = [60, 0, 0], burst = 1 }",
    ];
    assert_near(
        elements_at(&mut start(&scene(&shot), cpu()), 2.0)[0].position[0],
        361.0_f64.ln() / 3.0,
        0.002,
    );
}

#[test]
fn nothing_grows_in_a_system_that_takes_no_substeps() {
    let sheet = "cloth.sheet.grid = [4, 4]";
    let bird =
        "flock.bird = { count = 1, size = [1e-3, 1e-3, 1e-3], boundary = 'open', speed_limits = [0, 1e3] }";
    for (acceleration, fastest) in [
        ("cross(velocity, vec3(0, 0, 20)) + vec3(1, 0, 0)", 0.1),
        ("vec3(0, 0, 5e3 * (0.1 - position.z))", 7.1),
    ] {
        for mut simulation in on_both(&scene(&[&force(acceleration), sheet])) {
            let end = if simulation.backend() == teem::Backend::Cpu { 10.0 } else { 1.0 };
            assert!(
                velocity(&elements_at(&mut simulation, end)[0]).length() < 1.02 * fastest,
                "{acceleration}"
            );
        }
    }
    let turned =
        elements_at(&mut start(&scene(&[&force("cross(velocity, vec3(0, 0, 90))"), bird]), cpu()), 3.0)[0];
    assert_near(velocity(&turned).length(), 500.0, 10.0);
    let held = elements_at(&mut start(&scene(&[&force("-1e6 * position"), bird]), cpu()), 3.0)[0];
    assert!(position(&held).length() < 10.0 && velocity(&held).length() < 999.0, "{held:?}");
}

#[test]
fn a_force_that_is_not_finite_leaves_the_others_at_work() {
    let lines = [GRAVITY, &force("vec3(sqrt(-1.0 - time))"), "cloth.sheet.grid = [4, 4]"];
    assert_near(elements_at(&mut start(&scene(&lines), cpu()), 1.0)[0].velocity[2].into(), -9.81, 1e-3);
}

#[test]
fn it_reads_each_ones_age_and_id_and_the_time() {
    let lines = [
        &force("vec3(6.0 * age, f32(id % 3), 2.0 * time)"),
        "particles.dots.emitter = { rate = 7, start = 0.25 }",
    ];
    for mut simulation in on_both(&scene(&lines)) {
        for dot in elements_at(&mut simulation, 2.0) {
            let age = f64::from(dot.age);
            let expected = DVec3::new(3.0 * age * age, (dot.id % 3) as f64 * age, 4.0 - (2.0 - age).powi(2));
            assert!(velocity(&dot).distance(expected) < 2e-3, "{dot:?}");
        }
    }
}

#[test]
fn it_finds_the_nearest_point_of_a_collider() {
    let lines = [
        "colliders.'big ball' = { shape = 'sphere', radius = 2, position = [200, 0, 0] }",
        &force(
            "-30.0 * (position - nearest_point(\"big ball\", position) - nearest_normal(\"big ball\", position)) - 11.0 * velocity",
        ),
        "[particles.dots]\nemitter = { shape = 'sphere', position = [206, 0, 0], radius = 2, burst = 40 }",
        "on_step = 'radius = 0.1 * distance_to(\"big ball\", position);'",
    ];
    for mut simulation in on_both(&scene(&lines)) {
        for dot in elements_at(&mut simulation, 3.0) {
            assert_near(position(&dot).distance(DVec3::X * 200.0), 3.0, 1e-3);
            assert_near(dot.radius.into(), 0.1, 1e-4);
        }
    }
}

#[test]
fn a_value_moves_it_at_once_and_a_bad_edit_leaves_it_running() {
    let lines =
        ["values = { lift = 1, tint = '#f00' }", &force("tint * lift"), "particles.dot.emitter.burst = 1"];
    let mut simulation = start(&scene(&lines), cpu());
    simulation.step(60).unwrap();
    for (path, value) in [("values.lift", "2"), ("values.tint", "'#0000ff'")] {
        simulation.apply(Command::set(path, value)).unwrap();
    }
    let error = simulation.apply(Command::set("forces.own.acceleration", "'tint * lfit'")).unwrap_err();
    assert!(error.cause().starts_with("line 1, column 8 of the expression: "), "{error}");
    assert!(simulation.apply(Command::remove("values.lift")).is_err());
    assert!(simulation.apply(Command::set("values.tint", "[1, 0]")).is_err());
    assert!(velocity(&elements_at(&mut simulation, 2.0)[0]).distance(DVec3::new(1.0, 0.0, 2.0)) < 1e-5);
    assert!(simulation.scene().to_toml().contains("#0000ff"));
}

#[test]
fn a_number_that_is_not_finite_is_reported_and_does_not_spread() {
    for (system, survivors) in [
        ("particles.dots.emitter.burst = 16", 15),
        ("flock.birds = { count = 16, size = [2, 2] }", 16),
        ("cloth.sheet.grid = [4, 4]", 16),
    ] {
        let fault = force("vec3(select(0.0, sqrt(0.1 - time), id == 5 && time < 0.2))");
        for mut simulation in on_both(&scene(&[&fault, system])) {
            simulation.advance_to(0.05).unwrap();
            assert_eq!(warnings(&simulation), "");
            let all = elements_at(&mut simulation, 0.5);
            assert_eq!(
                all.iter().filter(|it| position(it).is_finite() && velocity(it).is_finite()).count(),
                survivors
            );
            assert!(all.len() == survivors && warnings(&simulation).contains("expression"), "{system}");
        }
    }
}
