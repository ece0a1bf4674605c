//! Births, deaths, the pool and colors.

use std::collections::HashSet;

use glam::DVec3;
use teem::{Element, EventKind};

use crate::support::*;

fn born(keys: &str) -> Vec<Element> {
    let scene =
        scene(&[&format!("particles.p = {{ capacity = 20000, emitter = {{ burst = 20000, {keys} }} }}")]);
    let [on_cpu, on_gpu] = on_both(&scene).map(|mut simulation| elements(&mut simulation));
    for (a, b) in on_cpu.iter().zip(&on_gpu) {
        assert!(position(a).distance(position(b)) + velocity(a).distance(velocity(b)) < 1e-4);
    }
    assert_eq!((on_cpu.len(), on_gpu.len()), (20000, 20000));
    on_cpu
}

fn turn(y: f64, x: f64) -> f64 {
    y.atan2(x) / std::f64::consts::TAU + 0.5
}

#[test]
fn each_shape_is_filled_evenly() {
    let cuboid = born("shape = 'box', size = [2, 4, 6], position = [1, 2, 3], rotation = [0, 0, 90]");
    assert_uniform(&cuboid, |p| (p.position[0] + 1.0) / 4.0);
    assert_uniform(&cuboid, |p| (p.position[1] - 1.0) / 2.0);
    assert_uniform(&cuboid, |p| p.position[2] / 6.0);

    let ball = born("shape = 'sphere', radius = 2");
    assert_uniform(&ball, |p| (position(p).length() / 2.0).powi(3));
    assert_uniform(&ball, |p| position(p).normalize().x / 2.0 + 0.5);

    let disc = born("shape = 'disc', radius = 2, normal = [3, 0, 0]");
    assert!(disc.iter().all(|p| p.position[0].abs() < 1e-6));
    assert_uniform(&disc, |p| position(p).length_squared() / 4.0);
    assert_uniform(&disc, |p| turn(p.position[1], p.position[2]));

    let cone = born("shape = 'cone', length = 1, angle = 60, direction = [0, -1, 0], speed = 1");
    assert_uniform(&cone, |p| position(p).length().powi(3));
    assert_uniform(&cone, |p| -2.0 * velocity(p).y - 1.0);
    assert!(cone.iter().all(|p| position(p).normalize().distance(velocity(p)) < 1e-4));
}

#[test]
fn directions_and_speeds_are_random_as_stated() {
    let shell = born("speed = [2, 6]");
    assert_uniform(&shell, |p| (velocity(p).length() - 2.0) / 4.0);
    assert_uniform(&shell, |p| velocity(p).normalize().z / 2.0 + 0.5);
    assert_uniform(&shell, |p| turn(velocity(p).y, velocity(p).x));

    assert_uniform(&born("velocity = [0, 0, 6], velocity_spread = [0, 0, 2]"), |p| {
        (velocity(p).z - 4.0) / 4.0
    });
    assert!(
        born("speed = 5, direction = [3, 4, 0]")
            .iter()
            .all(|p| velocity(p).distance(DVec3::new(3.0, 4.0, 0.0)) < 1e-5)
    );
}

#[test]
fn a_stream_from_a_moving_emitter_is_evenly_spaced_at_any_step() {
    let stream = "particles.p = { capacity = 800, emitter = { rate = 700, velocity = [0, 7, 0] } }";
    let slide = "drivers.slide = { path = 'particles.p.emitter.position', times = [0, 1], values = [[0, 0, 0], [100, 0, 0]] }";
    for dt in [1.0 / 30.0, 1.0 / 240.0] {
        for mut simulation in on_both(&scene(&[&format!("dt = {dt}"), stream, slide])) {
            assert_eq!(elements_at(&mut simulation, 0.5101).len(), 357);
            let trail = elements_at(&mut simulation, 1.0);
            assert_eq!(trail.len(), 700);
            for (birth, particle) in (1..).map(|number| f64::from(number) / 700.0).zip(trail) {
                assert!(
                    position(&particle).distance(DVec3::new(100.0 * birth, 7.0 * (1.0 - birth), 0.0)) < 1e-3,
                    "{particle:?}"
                );
            }
        }
    }
}

#[test]
fn bursts_come_at_their_times_whatever_the_step() {
    let bursts = "particles.p = { capacity = 99, emitter = { burst = 10, start = 0.25, burst_interval = 0.1, stop = 0.55, velocity = [1, 0, 0] } }";
    for dt in [0.01, 1.0 / 3.0] {
        for mut simulation in on_both(&scene(&[&format!("dt = {dt}"), bursts])) {
            assert_eq!(elements_at(&mut simulation, 0.2).len(), 0);
            let particles = elements_at(&mut simulation, 1.0);
            assert_eq!(particles.len(), 40);
            for particle in particles {
                assert_near(particle.position[0], 0.75 - 0.1 * (particle.id / 10) as f64, 1e-5);
            }
        }
    }
}

#[test]
fn lifetimes_are_uniform_and_each_death_is_one_event() {
    let scene = scene(&[
        "dt = 0.05",
        "particles.p = { capacity = 5000, lifetime = [1, 2], emitter = { burst = 5000 } }",
    ]);
    for options in [cpu(), gpu()] {
        let mut simulation = start(&scene, options.record_events());
        let mut dead = HashSet::new();
        for _ in 0..42 {
            simulation.step(1).unwrap();
            for event in simulation.events("p").wait().unwrap() {
                assert!(event.kind == EventKind::Death && dead.insert(event.id));
            }
            assert_near(dead.len() as f64 / 5000.0, (simulation.time() - 1.0).clamp(0.0, 1.0), 0.03);
            assert_eq!(simulation.summary().wait().unwrap().systems[0].count as usize, 5000 - dead.len());
        }
        assert_eq!(dead.len(), 5000);
    }
}

#[test]
fn room_is_reused_and_ids_are_not() {
    let stream = "particles.p = { capacity = 300, bounds = [[-1, -1, -1], [1, 1, 1]], emitter = { rate = 1000, velocity = [4, 0, 0] } }";
    for mut simulation in on_both(&scene(&["dt = 0.01", stream])) {
        let particles = elements_at(&mut simulation, 2.0);
        assert_near(particles.len() as f64, 250.5, 0.5);
        assert!(particles.iter().map(|particle| particle.id).eq(2000 - particles.len() as u64..2000));
        assert_eq!(simulation.summary().wait().unwrap().warnings, [""; 0]);
    }
}

#[test]
fn a_full_pool_warns_once_and_emits_again() {
    let flood = "particles.p = { capacity = 777, lifetime = 0.5, emitter = { rate = 10000 } }";
    for mut simulation in on_both(&scene(&[flood])) {
        assert_eq!(elements_at(&mut simulation, 0.4).len(), 777);
        let later = elements_at(&mut simulation, 0.9);
        assert!(later.len() == 777 && later.iter().all(|particle| particle.id >= 5000));
        let warnings = simulation.summary().wait().unwrap().warnings;
        assert!(
            matches!(&warnings[..], [only] if only.contains("`capacity`") && only.contains("particles.p")),
            "{warnings:?}"
        );
    }
}

#[test]
fn color_follows_place_and_speed_and_foams_at_the_lip_and_after_a_contact() {
    let lines = [
        "dt = 0.01",
        "colliders.wall = { shape = 'plane', position = [2, 0, 0], normal = [-1, 0, 0], restitution = 0.5 }",
        "[particles.p]\ncapacity = 1\nradius = 0\ncolor = '#000000'\nemitter = { burst = 1, velocity = [2, 0, 0] }",
        "position_tint = { color = '#ff0000', from = [0, 0, 0], to = [2, 0, 0] }",
        "speed_tint = { color = '#0000ff', from = 1, to = 3 }",
        "foam = { after_birth = 0.2, after_contact = 0.3 }",
    ];
    for mut simulation in on_both(&scene(&lines)) {
        for (time, color) in
            [(0.0, [1.0; 3]), (0.5, [0.25, 0.0, 0.5]), (1.01, [1.0; 3]), (1.5, [0.75, 0.0, 0.0])]
        {
            let shown = elements_at(&mut simulation, time)[0].color;
            assert!(glam::Vec3::from(shown).abs_diff_eq(color.into(), 0.01), "{shown:?} at {time}");
        }
    }
}

#[test]
fn ten_million_particles_run_on_each_backend() {
    let cloud = "particles.p = { capacity = 10_000_000, emitter = { burst = 9_000_000, rate = 30_000_000, speed = 1 } }";
    let scene = scene(&[GRAVITY, "colliders.floor = { shape = 'plane', position = [0, 0, -0.02] }", cloud]);
    assert!(scene.check().unwrap().systems[0].bytes <= 64 * 10_000_000);
    for options in [cpu().threads(2), gpu()] {
        let mut simulation = start(&scene, options);
        simulation.step(2).unwrap();
        let summary = simulation.summary().wait().unwrap();
        assert_eq!((summary.systems[0].count, summary.warnings.len()), (10_000_000, 0));
        let view = simulation.elements("p").wait().unwrap();
        assert!(
            view.iter().zip(0..).all(|(particle, id)| particle.id == id && particle.position[2] > -0.0101)
        );
        let burst_speed =
            mean(view.iter().take(9_000_000).map(|particle| velocity(&particle).truncate().length()));
        assert_near(burst_speed, std::f64::consts::FRAC_PI_4, 0.001);
    }
}
