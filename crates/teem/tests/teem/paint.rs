//! Painted obstacles.

use glam::{DVec2, Vec2};
use teem::internal::world::colliders::{DistanceField, Stroke};
use teem::{Command, Element, Scene};

use crate::support::*;

const CANVAS: &str = "colliders.paint = { shape = 'painted', restitution = 0.3, friction = 0.5 }";

fn rain(speed: f64) -> String {
    let emitter = format!(
        "shape = 'box', size = [4, 50, 0], position = [0, 0, 1], rate = 3000, velocity = [0, 0, -{speed}]"
    );
    format!("particles.rain = {{ capacity = 9000, lifetime = 2, emitter = {{ {emitter} }} }}")
}

fn beneath(drops: &[Element], from: f64, to: f64) -> usize {
    drops
        .iter()
        .filter(|drop| (from..to).contains(&drop.position[0]) && (-0.5..0.0).contains(&drop.position[2]))
        .count()
}

#[test]
fn a_thin_stroke_shelters_all_depths_at_any_speed_until_it_is_erased() {
    for speed in [1.0, 30.0] {
        for mut simulation in on_both(&scene(&[GRAVITY, CANVAS, &rain(speed)])) {
            simulation.apply(Command::paint("paint", [-1.0, 0.0], 0.02)).unwrap();
            simulation.apply(Command::drag_brush("paint", [1.0, 0.0])).unwrap();
            let drops = elements_at(&mut simulation, 1.0);
            assert_eq!(beneath(&drops, -0.95, 0.95), 0);
            assert!(beneath(&drops, 1.1, 2.0) > 5);

            simulation.apply(Command::erase("paint", [0.5, 0.0], 0.3)).unwrap();
            let drops = elements_at(&mut simulation, 1.5);
            assert!(beneath(&drops, 0.25, 0.75) > 2);
            assert_eq!(beneath(&drops, -0.9, -0.4), 0);
        }
    }
}

#[test]
fn a_ball_bounces_by_the_normal_and_no_faster_than_the_cap() {
    for (cap, speed) in [(100.0, 10.0), (2.0, 2.0)] {
        let ramp = format!(
            "colliders.paint = {{ shape = 'painted', plane = 'xy', restitution = 1, max_rebound = {cap}, strokes = [{{ radius = 0.1, points = [[-1, -1], [1, 1]] }}] }}"
        );
        let ball = "particles.ball = { capacity = 1, emitter = { burst = 1, position = [0, 1, 7], velocity = [0, -14.142136, 1] } }";
        for mut simulation in on_both(&scene(&[&ramp, ball])) {
            let after = velocity(&elements_at(&mut simulation, 0.2)[0]);
            assert_near(after.truncate().dot(DVec2::new(-1.0, 1.0).normalize()), speed, 0.05);
            assert_near(after.truncate().dot(DVec2::ONE.normalize()), -10.0, 0.05);
            assert_near(after.z, 1.0, 1e-5);
        }
    }
}

#[test]
fn painting_over_particles_pushes_them_out_but_not_through_a_slab() {
    let slab = "colliders.slab = { shape = 'box', size = [9, 9, 0.01], position = [0, 0, -0.3] }";
    let dust =
        "particles.dust = { capacity = 2000, emitter = { shape = 'box', size = [1, 1, 0.5], burst = 2000 } }";
    for with_slab in [false, true] {
        for mut simulation in on_both(&scene(&[CANVAS, if with_slab { slab } else { "" }, dust])) {
            // A scribble, whose overlaps are no way out.
            simulation.apply(Command::paint("paint", [-0.5, -0.4], 0.15)).unwrap();
            for row in 0..5 {
                for x in [-0.5, 0.5] {
                    simulation.apply(Command::drag_brush("paint", [x, -0.4 + 0.2 * row as f32])).unwrap();
                }
            }
            for mote in elements_at(&mut simulation, 4.0 / 60.0) {
                let is_out = mote.position[0].abs() > 0.55 || mote.position[2].abs() > 0.5;
                assert!(if with_slab { mote.position[2] > -0.3 } else { is_out }, "{mote:?}");
            }
        }
    }
}

#[test]
fn slow_particles_are_nudged_off_a_level_stroke() {
    for (nudge, left_on_top) in [(0.0, 100), (0.5, 0)] {
        let shelf = format!(
            "colliders.paint = {{ shape = 'painted', friction = 1, nudge = {nudge}, strokes = [{{ radius = 0.1, points = [[-0.5, 0], [0.5, 0]] }}] }}"
        );
        let drops = "particles.drops = { capacity = 100, emitter = { shape = 'box', size = [0.8, 1, 0], position = [0, 0, 0.2], burst = 100 } }";
        for mut simulation in on_both(&scene(&[GRAVITY, &shelf, drops])) {
            assert_eq!(
                elements_at(&mut simulation, 4.0).iter().filter(|drop| drop.position[2] > 0.0).count(),
                left_on_top
            );
        }
    }
}

#[test]
fn strokes_save_with_the_scene() {
    let mut live = start(&scene(&["# Keep me.", GRAVITY, CANVAS, &rain(1.0)]), cpu());
    for command in [
        Command::paint("paint", [-0.7, 0.1], 0.13),
        Command::drag_brush("paint", [0.3, 0.0]),
        Command::erase("paint", [0.0, 0.0], 0.2),
    ] {
        live.apply(command).unwrap();
    }
    let saved = live.scene().to_toml();
    assert!(saved.contains("# Keep me.") && saved.contains("[-0.7, 0.1]"), "{saved}");
    let mut reopened = start(&Scene::parse(&saved).unwrap(), cpu());
    assert_eq!(elements_at(&mut live, 1.0), elements_at(&mut reopened, 1.0));
}

#[test]
fn the_field_of_a_ring_matches_its_closed_form() {
    let dot = |radius, erase| Stroke { radius, erase, points: vec![[3.0, -2.0]] };
    let field = DistanceField::new(&[dot(1.0, false), dot(0.4, true)]);
    for (node, distance) in (0..).zip(field.distances()) {
        let place = field.corner()
            + Vec2::new((node % field.nodes().x) as f32, (node / field.nodes().x) as f32) * field.cell();
        let exact = (place.distance(Vec2::new(3.0, -2.0)) - 0.7).abs() - 0.3;
        assert_near((*distance).into(), exact.into(), 0.2 * f64::from(field.cell()));
    }
}
