//! Forces that are quick beside the default step, alone and stacked, against closed forms and conserved quantities.

use glam::DVec3;
use teem::{Element, Options};

use crate::support::*;

fn forces(laws: &[&str]) -> String {
    laws.iter().enumerate().map(|(name, law)| format!("forces.f{name} = {{ {law} }}\n")).collect()
}

fn cloud(integrator: &str) -> String {
    let emitter = "{ shape = 'sphere', radius = 1, burst = 200, position = [2, 0, 0] }";
    format!("particles.p = {{ capacity = 200, integrator = '{integrator}', emitter = {emitter} }}")
}

/// The cloud at the start, and then at each of some times.
fn history(laws: &[&str], integrator: &str, options: Options, times: &[f64]) -> Vec<Vec<Element>> {
    let mut simulation = start(&scene(&[&forces(laws), &cloud(integrator)]), options);
    [0.0].iter().chain(times).map(|time| elements_at(&mut simulation, *time)).collect()
}

#[test]
fn an_attractor_keeps_the_energy_of_what_falls_through_it() {
    type Potential = fn(f64) -> f64;
    let potentials: [(&str, Potential); 5] = [
        ("strength = 20", |r| -20.0 / r.hypot(0.1)),
        ("strength = 20, softening = 0", |r| -20.0 / r),
        ("strength = 2000", |r| -2000.0 / r.hypot(0.1)),
        ("strength = 200, falloff = 'inverse'", |r| 200.0 * (r.hypot(0.1) / 10.0).ln()),
        ("strength = 200, falloff = 'none', softening = 0", |r| 200.0 * r),
    ];
    for (keys, potential) in potentials {
        let energy =
            |mote: &Element| velocity(mote).length_squared() / 2.0 + potential(position(mote).length());
        for (integrator, options) in [("euler", cpu()), ("verlet", cpu()), ("rk4", cpu()), ("euler", gpu())] {
            let motes = history(&[&format!("type = 'attractor', {keys}")], integrator, options, &[20.0]);
            for (first, last) in
                motes[0].iter().zip(&motes[1]).filter(|(_, last)| position(last).length() > 0.1)
            {
                assert!(
                    (energy(last) / energy(first) - 1.0).abs() < 0.02,
                    "{keys} by {integrator}: {first:?} and {last:?}"
                );
            }
        }
    }
}

#[test]
fn a_fall_into_an_attractor_takes_keplers_time() {
    let drop = "particles.p = { capacity = 1, emitter = { burst = 1, position = [2, 0, 0] } }";
    let mut simulation =
        start(&scene(&["forces.a = { type = 'attractor', strength = 20, softening = 0.01 }", drop]), cpu());
    let to_the_far_side = std::f64::consts::PI * (8.0_f64 / 40.0).sqrt();
    let there = elements_at(&mut simulation, to_the_far_side)[0];
    assert!(
        position(&there).abs_diff_eq(DVec3::X * -2.0, 0.005) && velocity(&there).length() < 0.15,
        "{there:?}"
    );
}

#[test]
fn any_stack_of_flows_and_drags_reaches_its_terminal_velocity_without_overshoot() {
    let (wind, gravity) =
        ("type = 'wind', grip = 45, gust = 0", "type = 'uniform', acceleration = [0, 0, -9.81]");
    let confined = "type = 'drag', rate = 500, region = { radius = 1000, softness = 0.1 }";
    for (laws, terminal) in [
        (&[wind, wind, wind][..], DVec3::X * 4.0),
        (&[wind, "type = 'wind', grip = 1e6, gust = 0, velocity = [9, 0, 0]"], DVec3::X * 9.0),
        (&[wind, "type = 'drag', rate = 135"], DVec3::X),
        (&[gravity, confined, confined], DVec3::Z * -0.009_81),
        (&[gravity, "type = 'damping', rate = 400", "type = 'damping', rate = 600"], DVec3::Z * -1.009_81),
    ] {
        for (integrator, options) in [("euler", cpu()), ("rk4", cpu()), ("euler", gpu())] {
            let times = Vec::from_iter((1..=30).map(|step| f64::from(step) / 60.0));
            let speeds = Vec::from_iter(
                history(laws, integrator, options, &times).iter().map(|motes| velocity(&motes[0])),
            );
            assert!(
                speeds[30].abs_diff_eq(terminal, 1e-3 * terminal.length()),
                "{laws:?} by {integrator}: {speeds:?}"
            );
            assert!(
                speeds.iter().all(|speed| speed.length() < 1.003 * terminal.length()),
                "{laws:?}: {speeds:?}"
            );
        }
    }
}

#[test]
fn no_stiff_force_throws_anything_beyond_its_energy() {
    let (spring, whirl) = (
        "type = 'orbit', strength = 9000, radius = 0.1, brake = 0",
        "type = 'vortex', speed = 40, radius = 0.05, inflow = 5, grip = 90",
    );
    let brake = "type = 'orbit', brake = 1e5, radius = 9";
    // With the greatest distance and speed.
    for (laws, distance, speed) in [
        (&[spring][..], 3.2, 950.0),
        (&[spring, spring, "type = 'orbit', strength = 1e9, brake = 0"], 3.6, 4000.0),
        (&[brake, brake, brake], 3.0, 1.0),
        (&[whirl], 3.1, 45.0),
        // The second's low pressure is to spare, and is worth 2 × 40² at the axis.
        (&[whirl, whirl], 3.1, 90.0),
        (&["type = 'spherical', speed = 30, radius = 0.2, grip = 200"], 3.1, 130.0),
        (&["type = 'attractor', strength = 20, region = { radius = 100 }"], 3.3, 20.5),
        // The hill's energy at one meter is 1e4 × 3 × (2/3)³ / 3.
        (&["type = 'repeller', strength = 1e4, radius = 3"], 170.0, 80.0),
    ] {
        for mote in history(laws, "euler", cpu(), &[0.1, 0.5, 1.0, 2.0]).concat() {
            assert!(
                position(&mote).length() < distance && velocity(&mote).length() < speed,
                "{laws:?}: {mote:?}"
            );
        }
    }
}

#[test]
fn stacked_spirals_keep_a_speed_and_add_their_rates() {
    let dart = "particles.p = { capacity = 1, emitter = { burst = 1, velocity = [3, 0, 0] } }";
    let laws = ["type = 'spiral', rate = 720", "type = 'spiral', rate = 369, region = { radius = 99 }"];
    for mut simulation in on_both(&scene(&[&forces(&laws), dart])) {
        assert!(velocity(&elements_at(&mut simulation, 10.0)[0]).abs_diff_eq(DVec3::Y * 3.0, 0.05));
    }
}

#[test]
fn cloth_takes_stacked_and_stiff_forces_too() {
    let drag = "type = 'drag', rate = 500, region = { radius = 1000 }";
    let laws = [
        drag,
        drag,
        "type = 'damping', rate = 900, threshold = 0",
        "type = 'orbit', strength = 1e6, brake = 900",
    ];
    let sheet = "cloth.c = { grid = [4, 4], position = [1, 0, 0] }";
    let vertices = elements_at(&mut start(&scene(&[&forces(&laws), sheet]), cpu()), 5.0);
    assert!(vertices.iter().all(|vertex| position(vertex).length() < 2.0), "{vertices:?}");
}

#[test]
fn every_integrator_keeps_its_speed_in_a_spiral_and_its_circle_in_a_vortex() {
    for integrator in ["euler", "verlet", "rk4"] {
        let after = |law: &str, speed: f64| {
            let emitter = format!("{{ burst = 1, position = [1, 0, 0], velocity = [0, {speed}, 0] }}");
            let dart =
                format!("particles.p = {{ capacity = 1, integrator = '{integrator}', emitter = {emitter} }}");
            elements_at(&mut start(&scene(&[&forces(&[law]), &dart]), cpu()), 10.0)[0]
        };
        for rate in [60, 600, 1800, 7200] {
            assert_near(
                velocity(&after(&format!("type = 'spiral', rate = {rate}"), 1.0)).length(),
                1.0,
                1e-3,
            );
        }
        for (speed, grip) in [(5.0, 2), (10.0, 2), (20.0, 2), (20.0, 50)] {
            let dart = after(&format!("type = 'vortex', speed = {speed}, grip = {grip}"), speed);
            assert!((position(&dart).length() - 1.0).abs() < 0.05, "{integrator}, {speed}, {grip}: {dart:?}");
        }
    }
}
