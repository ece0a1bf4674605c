//! Palettes and curves over life, as the view gives them on both backends.

use glam::Vec3;
use teem::internal::core::params::Color;
use teem::{Element, Scene};

use crate::support::*;

const RED_GREEN_BLUE: &str = "colors = ['#f00', '#0f0', '#00f']";

/// Asserts the linear colors of particles with these positions and velocities.
#[track_caller]
fn assert_colors(palette: &str, cases: &[([f64; 6], [f32; 3])]) {
    let rows: Vec<_> = cases.iter().map(|(row, _)| *row).collect();
    let system = format!("particles.p = {{ initial = 'start.csv', palette = {{ {palette} }} }}");
    for mut simulation in on_both(&scene_with_start(&[&system], &rows)) {
        for (element, (row, expected)) in elements(&mut simulation).iter().zip(cases) {
            let is_near = Vec3::from(element.color).abs_diff_eq(Vec3::from(*expected), 0.005);
            assert!(is_near, "{:?} is not {expected:?} for {row:?}", element.color);
        }
    }
}

fn at_speed(speed: f64) -> [f64; 6] {
    [0.0, 0.0, 0.0, 0.6 * speed, 0.0, -0.8 * speed]
}

fn heading(degrees: f64) -> [f64; 6] {
    [0.0, 0.0, 0.0, 3.0 * degrees.to_radians().cos(), 3.0 * degrees.to_radians().sin(), 1.0]
}

#[test]
fn a_gradient_passes_through_its_colors_smoothly_or_in_steps() {
    let by_speed = format!("by = 'speed', range = [2, 6], {RED_GREEN_BLUE}");
    let [red, green, blue] = Vec3::AXES.map(Into::into);
    let smooth = [(0.0, red), (2.0, red), (3.0, [0.25, 0.25, 0.0]), (4.0, green), (6.0, blue), (90.0, blue)];
    assert_colors(&by_speed, &smooth.map(|(speed, color)| (at_speed(speed), color)));
    let stepped = [(3.3, red), (3.4, green), (4.6, green), (4.7, blue), (90.0, blue)];
    assert_colors(
        &format!("{by_speed}, stepped = true"),
        &stepped.map(|(speed, color)| (at_speed(speed), color)),
    );
    assert_colors(
        &format!("{by_speed}, shift = 0.5"),
        &[(at_speed(2.0), green), (at_speed(4.0), blue), (at_speed(6.0), green)],
    );

    let along = format!("by = 'position', from = [1, 0, 0], to = [1, 4, 0], {RED_GREEN_BLUE}");
    assert_colors(&along, &[([9.0, -1.0, 0.0, 0.0, 0.0, 0.0], red), ([0.0, 2.0, 7.0, 0.0, 0.0, 0.0], green)]);
    let around = [(0.0, red), (120.0, green), (240.0, blue), (300.0, [0.25, 0.0, 0.25])];
    assert_colors(RED_GREEN_BLUE, &around.map(|(degrees, color)| (heading(degrees), color)));
}

#[test]
fn a_cosine_palette_follows_its_formula_around_the_compass() {
    let cosine = "cosine = { mean = [0.5, 0.4, 0.3], amplitude = [0.2, 0.3, 0.1], frequency = [1, 1, 2], phase = [0, 0.3, 0.6] }";
    let case = |step: u8| {
        let turns = f32::from(step) / 24.0;
        let waves = [(0.5, 0.2, turns), (0.4, 0.3, turns + 0.3), (0.3, 0.1, 2.0 * turns + 0.6)];
        let code =
            waves.map(|(mean, amplitude, turns)| mean + amplitude * (std::f32::consts::TAU * turns).cos());
        (heading(360.0 * f64::from(turns)), Color(code).linear())
    };
    assert_colors(cosine, &(0..24).map(case).collect::<Vec<_>>());
}

fn distinct_colors(elements: &[Element]) -> usize {
    elements
        .iter()
        .map(|element| element.color.map(f32::to_bits))
        .collect::<std::collections::BTreeSet<_>>()
        .len()
}

#[test]
fn every_built_in_palette_has_five_steps_and_chance_keeps_a_particles_color() {
    for name in ["rainbow", "sunset", "aurora", "ember", "lagoon", "orchid", "meadow", "carnival"] {
        let palette = format!("palette = {{ by = 'random', name = '{name}', stepped = true }}");
        let system = format!("particles.p = {{ {palette}, emitter = {{ burst = 200, speed = 1 }} }}");
        let mut simulation = start(&scene(&[&system]), cpu());
        let [early, late] = [0.0, 0.2].map(|time| elements_at(&mut simulation, time));
        assert_eq!(distinct_colors(&early), 5, "{name}");
        assert!(early.iter().zip(&late).all(|(early, late)| early.color == late.color));
    }
}

#[test]
fn those_born_together_share_a_color() {
    let system = "particles.p = { palette.by = 'burst', emitter = { burst = 50, burst_interval = 0.13 } }";
    for mut simulation in on_both(&scene(&[system])) {
        let all = elements_at(&mut simulation, 0.6);
        assert!(distinct_colors(&all) == 5 && all.chunks(50).all(|burst| distinct_colors(burst) == 1));
    }
}

#[test]
fn particles_change_color_as_they_near_their_target() {
    let palette = "palette = { by = 'target', range = [0, 20], colors = ['#000', '#fff'] }";
    let target = "target = { model = 'duck', size = 0.01, position = [10, 0, 0] }";
    for mut simulation in
        on_both(&scene(&[&format!("particles.p = {{ {palette}, {target}, emitter.burst = 20 }}")]))
    {
        for time in [0.0, 0.4, 3.0] {
            for element in elements_at(&mut simulation, time) {
                let distance = position(&element).distance([10.0, 0.0, 0.0].into());
                assert_near(element.color[0].sqrt().into(), distance / 20.0, 0.001);
            }
        }
    }
}

#[test]
fn size_opacity_and_color_follow_each_particles_own_life() {
    let curves = "radius = 2, opacity = 0.5, size_over_life = [0, 1, 0.5], opacity_over_life = [1, 0]";
    let palette = "palette = { by = 'age', colors = ['#000', '#fff'] }";
    let system = format!("particles.p = {{ lifetime = 2, {curves}, {palette}, emitter.rate = 7 }}");
    for mut simulation in on_both(&scene(&["dt = 0.005", &system])) {
        let all = elements_at(&mut simulation, 2.5025);
        assert_eq!(all.len(), 14);
        for element in all {
            let life = f64::from(element.age) / 2.0;
            assert_near(element.radius.into(), 2.0 * (2.0 * life).min(1.5 - life), 0.015);
            assert_near(element.opacity.into(), 0.5 * (1.0 - life), 0.005);
            assert_near(element.color[1].into(), life * life, 0.01);
        }
    }
}

#[test]
fn no_look_changes_the_state() {
    let run = |look: &str| {
        let system =
            format!("particles.p = {{ lifetime = 0.3, {look} emitter = {{ rate = 900, speed = 2 }} }}");
        let mut simulation = start(&scene(&[&system]), cpu());
        elements_at(&mut simulation, 0.5);
        hash(&simulation)
    };
    assert_eq!(
        run(""),
        run("trail.length = 0.2, size_over_life = [1, 9], palette.by = 'age', sprite = 'star',")
    );
}

#[test]
fn a_look_that_cannot_be_drawn_is_refused_at_its_key() {
    for (look, key) in [
        ("size_over_life = [1, 0]", "size_over_life"),
        ("lifetime = 1, opacity_over_life = []", "opacity_over_life"),
        ("palette.by = 'age'", "palette.by"),
        ("palette.colors = []", "palette.colors"),
        ("palette = { name = 'ember', colors = ['#fff'] }", "palette.colors"),
        ("palette = { by = 'position', from = [0, 0, 1], to = [0, 0, 1] }", "palette.to"),
        ("texture = { file = 'puff.png', frames = [2, 2] }", "texture.frames"),
        ("texture.file = 'no-such-puff.png'", "texture.file"),
        ("trail.segments = 65", "trail.segments"),
    ] {
        let toml = format!("version = 1\nparticles.p = {{ {look}, emitter.burst = 1 }}");
        let error = Scene::parse(&toml).and_then(|scene| scene.check()).unwrap_err();
        assert!(error.is_bad_input() && error.place().is_some(), "{error}");
        assert_eq!(error.key().unwrap(), format!("particles.p.{key}"), "{error}");
    }
}
