//! Drivers that are expressions, and drivers of named values.

use teem::Command;

use super::{refusal, warnings};
use crate::support::*;

fn driver(name: &str, path: &str, expression: &str) -> String {
    format!("drivers.{name} = {{ type = 'expression', path = '{path}', expression = '{expression}' }}")
}

const DOT: &str = "particles.dot.emitter.burst = 1";

#[test]
fn they_give_each_kind_of_key_within_its_range_and_read_driven_values() {
    let lines = [
        "values = { ramp = 0, double = 0, gain = 1, tint = '#000' }",
        DOT,
        &driver("double", "values.double", "2.0 * ramp * gain"),
        &driver("size", "particles.dot.radius", "double"),
        &driver("fade", "particles.dot.opacity", "3.0 * sin(time)"),
        &driver("hue", "particles.dot.color", "tint * 0.25"),
        "drivers.ramp = { path = 'values.ramp', times = [0, 10], values = [0, 1] }",
        "drivers.tint = { path = 'values.tint', times = [0, 0.1], values = ['#000', '#f00'] }",
    ];
    let mut simulation = start(&scene(&lines), cpu());
    for time in [0.205, 1.0, 4.0] {
        let dot = elements_at(&mut simulation, time)[0];
        assert_near(dot.radius.into(), time / 5.0, 1e-6);
        assert_near(dot.opacity.into(), (3.0 * time.sin()).clamp(0.0, 1.0), 1e-5);
        assert_near(dot.color[0].into(), 0.25, 1e-6);
    }
    simulation.apply(Command::set("values.gain", 3)).unwrap();
    assert_near(elements(&mut simulation)[0].radius.into(), 2.4, 1e-6);
}

#[test]
fn they_move_a_collider_and_throw_a_switch() {
    let lines = [
        GRAVITY,
        "colliders.lift = { shape = 'plane', restitution = 0 }\nparticles.dot = { radius = 0, emitter.burst = 1 }",
        &driver("lift", "colliders.lift.position", "vec3(0, 0, 0.5 * time)"),
        &driver("switch", "forces.gravity.enabled", "time < 2"),
    ];
    let mut simulation = start(&scene(&lines), cpu());
    assert_near(elements_at(&mut simulation, 1.5)[0].position[2], 0.75, 1e-3);
    assert!(!simulation.scene().spec_at(3.0).unwrap().forces["gravity"].enabled);
}

#[test]
fn a_whole_number_is_driven_to_the_nearest() {
    let path = "particles.dots.emitter.burst";
    let keyframes = format!("drivers.more = {{ path = '{path}', times = [0, 4], values = [0, 10] }}");
    for driver in [keyframes, driver("more", path, "2.5 * time")] {
        let bursts = scene(&["particles.dots.emitter = { start = 0.5, burst_interval = 1 }", &driver]);
        assert_eq!(elements_at(&mut start(&bursts, cpu()), 4.0).len(), 1 + 4 + 6 + 9);
    }
}

#[test]
fn they_hear_what_a_sound_driver_hears() {
    let radii = |driver: &str| {
        let mut simulation = start(&scene(&["sound = {}", DOT, driver]), cpu());
        Vec::from_iter((1..40).map(|frame| elements_at(&mut simulation, f64::from(frame) / 13.0)[0].radius))
    };
    let expected = radii(
        "drivers.own = { type = 'sound', path = 'particles.dot.radius', follows = 'bass', values = [0, 1] }",
    );
    assert!(expected.iter().any(|radius| *radius > 0.5) && expected.iter().any(|radius| *radius < 0.4));
    for expression in ["bass", "band(20, 250)"] {
        assert_eq!(radii(&driver("own", "particles.dot.radius", expression)), expected);
    }
}

#[test]
fn a_ring_is_refused_and_a_number_that_is_not_finite_is_reported() {
    let ring =
        refusal(&["values = { a = 0, b = 0 }", &driver("a", "values.a", "b"), &driver("b", "values.b", "a")]);
    assert_eq!(ring.key().unwrap(), "drivers.a.expression");
    assert!(refusal(&[DOT, &driver("a", "particles.dot.radius", "bass")]).to_string().contains("`[sound]`"));
    assert_eq!(refusal(&[DOT, &driver("a", "particles.dot.sprite", "1.0")]).key().unwrap(), "drivers.a.path");

    let mut simulation =
        start(&scene(&[DOT, &driver("a", "particles.dot.radius", "sqrt(1.0 - time)")]), cpu());
    assert_eq!(elements_at(&mut simulation, 2.0)[0].radius, 1.0);
    assert!(warnings(&simulation).contains("particles.dot.radius"));
}
