//! Bounces, friction and sweeping.

use glam::{DMat3, DVec3};
use teem::{Command, EventKind};

use crate::support::*;

#[test]
fn no_drop_passes_the_slab_at_any_step() {
    for dt in [0.002, 0.02, 0.25, 2.0] {
        let mut slab = fixed_scene("slab");
        slab.set("dt", dt).unwrap();
        for mut simulation in on_both(&slab) {
            for time in (0..=50).map(|frame| f64::from(frame) * 0.04) {
                let drops = elements_at(&mut simulation, time);
                assert_eq!(drops.len(), 1000);
                assert!(drops.iter().all(|drop| drop.position[2] > 0.0099), "at {time} s with dt = {dt}");
            }
        }
    }
}

#[test]
fn bounce_heights_fall_by_the_square_of_the_restitution() {
    let ball =
        "particles.ball = { capacity = 1, radius = 0.1, emitter = { burst = 1, position = [0, 0, 2.1] } }";
    for floor in ["shape = 'plane'", "shape = 'box', size = [1, 1, 2], position = [0, 0, -1]"] {
        let floor = format!("colliders.floor = {{ {floor}, restitution = 0.8 }}");
        for mut simulation in on_both(&scene(&[GRAVITY, &floor, ball])) {
            let heights: Vec<f64> = (0..210)
                .map(|step| elements_at(&mut simulation, f64::from(step) / 60.0)[0].position[2] - 0.1)
                .collect();
            let peaks: Vec<f64> = heights
                .windows(3)
                .filter(|three| three[1] > three[0].max(three[2]))
                .map(|three| three[1])
                .collect();
            assert!(peaks.len() >= 3);
            for (bounces, peak) in (1..).zip(peaks) {
                assert_near(peak / (2.0 * 0.64f64.powi(bounces)), 1.0, 0.005);
            }
            let resting = elements_at(&mut simulation, 8.0)[0];
            assert_near(resting.position[2], 0.1, 1e-4);
            assert!(velocity(&resting).length() < 1e-3);
        }
    }
}

#[test]
fn a_slope_holds_below_the_friction_angle_and_gives_coulombs_acceleration_above_it() {
    for degrees in [20.0f64, 40.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let slope =
            format!("colliders.slope = {{ shape = 'plane', normal = [{sin}, 0, {cos}], friction = 0.5 }}");
        let block = "particles.block = { capacity = 1, radius = 0, emitter = { burst = 1 } }";
        for mut simulation in on_both(&scene(&[GRAVITY, &slope, block])) {
            let speed = velocity(&elements_at(&mut simulation, 1.0)[0]).length();
            assert_near(speed, (9.81 * (sin - 0.5 * cos)).max(0.0), 0.01);
        }
    }
}

/// The distance from each shape, worked out on its own in `f64`.
fn distance(shape: &str, point: DVec3) -> f64 {
    let rotation = DMat3::from_rotation_z(50f64.to_radians())
        * DMat3::from_rotation_y(40f64.to_radians())
        * DMat3::from_rotation_x(30f64.to_radians());
    let local = rotation.transpose() * point;
    match shape {
        "sphere" => point.length() - 0.5,
        "box" => (local.abs() - DVec3::new(0.6, 0.4, 0.001)).max(DVec3::ZERO).length(),
        _ => (local - DVec3::Z * local.z.clamp(-0.5, 0.5)).length() - 0.2,
    }
}

#[test]
fn fast_balls_touch_each_shape_where_a_fine_search_says_and_mirror_off_it() {
    let turned = "rotation = [30, 40, 50]";
    let shapes = [
        ("sphere", "radius = 0.5".to_owned()),
        ("box", format!("size = [1.2, 0.8, 0.002], {turned}")),
        ("capsule", format!("radius = 0.2, length = 1, {turned}")),
    ];
    let balls = "particles.balls = { capacity = 400, radius = 0.05, emitter = { shape = 'disc', radius = 0.9, burst = 400, position = [0, 0, 2], velocity = [0, 0, -400] } }";
    for (shape, keys) in shapes {
        let scene = scene(&[
            "dt = 0.01",
            &format!("colliders.it = {{ shape = '{shape}', {keys}, restitution = 1 }}"),
            balls,
        ]);
        for options in [cpu(), gpu()] {
            let mut simulation = start(&scene, options.record_events());
            let before = elements(&mut simulation);
            simulation.step(1).unwrap();
            let events = simulation.events("balls").wait().unwrap();
            assert!(events.len() > 40 && events.iter().all(|event| event.kind == EventKind::Contact));
            for ball in before {
                let path =
                    (0..4000).map(|millimeters| position(&ball) - DVec3::Z * f64::from(millimeters) * 1e-3);
                let closest = path.clone().map(|point| distance(shape, point)).fold(f64::MAX, f64::min);
                let event = events.iter().find(|event| event.id == ball.id);
                if (closest - 0.05).abs() < 1e-3 {
                    continue;
                }
                assert_eq!(event.is_some(), closest < 0.05, "{shape}: {ball:?}");
                let Some(event) = event else { continue };
                let touch = path.clone().find(|point| distance(shape, *point) < 0.05).unwrap();
                assert!(touch.distance(event.position.into()) < 1.5e-3, "{shape}: {event:?}");
                let slope = |axis| {
                    distance(shape, DVec3::from(event.position) + axis * 1e-6)
                        - distance(shape, event.position.into())
                };
                let mirrored = velocity(&ball).reflect(DVec3::from(DVec3::AXES.map(slope)).normalize());
                assert!(
                    mirrored.distance(glam::Vec3::from(event.velocity).as_dvec3()) < 0.5,
                    "{shape}: {event:?}"
                );
            }
        }
    }
}

#[test]
fn nothing_escapes_a_box_of_thin_walls_through_its_corners() {
    let walls = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).enumerate().map(|(index, side)| {
        let size = DVec3::splat(2.2) - side.abs() * 2.199;
        format!(
            "colliders.wall{index} = {{ shape = 'box', position = {side}, size = {size}, restitution = 0.9 }}"
        )
    });
    let gas =
        "particles.gas = { capacity = 2000, radius = 0, emitter = { burst = 2000, speed = [0, 2000] } }";
    for mut simulation in on_both(&scene(&[GRAVITY, &walls.collect::<Vec<_>>().join("\n"), gas])) {
        assert!(
            elements_at(&mut simulation, 1.0).iter().all(|atom| position(atom).abs().max_element() < 1.0)
        );
    }
}

#[test]
fn a_ball_runs_down_a_narrow_crease() {
    let sides = [
        "colliders.left = { shape = 'plane', normal = [0, 1, 0.4], restitution = 0 }",
        "colliders.right = { shape = 'plane', normal = [0, -1, 0.4], restitution = 0 }",
        "forces.gravity = { type = 'uniform', acceleration = [2, 0, -9.81] }",
        "particles.ball = { capacity = 1, emitter = { burst = 1, position = [0, 0.01, 0.2] } }",
    ];
    for mut simulation in on_both(&scene(&sides)) {
        assert_near(elements_at(&mut simulation, 2.0)[0].position[0], 4.0, 0.1);
    }
}

#[test]
fn a_moving_paddle_leaves_nothing_behind_it() {
    let paddle =
        "colliders.paddle = { shape = 'box', size = [0.01, 3, 3], position = [-2, 0, 0], restitution = 0 }";
    let dust = "particles.dust = { capacity = 500, emitter = { shape = 'sphere', radius = 1, burst = 500 } }";
    for mut simulation in on_both(&scene(&[paddle, dust])) {
        simulation.apply(Command::set("colliders.paddle.position", "[2, 0, 0]")).unwrap();
        for mote in elements_at(&mut simulation, 1.0 / 60.0) {
            assert_near(mote.position[0], 2.015, 1e-3);
            assert_near(mote.velocity[0].into(), 240.0, 0.01);
        }
    }
}

#[test]
fn a_scene_in_survey_coordinates_keeps_its_millimeters() {
    let floor =
        "colliders.floor = { shape = 'plane', position = [500000, 5700000, 1200.25], restitution = 0 }";
    let row = [500_000.123_4, 5_700_000.567_8, 1201.0, 0.001, 0.0, 0.0];
    for mut simulation in
        on_both(&scene_with_start(&[GRAVITY, floor, "particles.drop.initial = 'start.csv'"], &[row]))
    {
        let drop = elements_at(&mut simulation, 1.0)[0];
        assert!(
            position(&drop).abs_diff_eq(DVec3::new(500_000.124_4, 5_700_000.567_8, 1200.26), 1e-4),
            "{drop:?}"
        );
    }
}

#[test]
fn a_turning_paddle_leaves_nothing_behind_it_or_inside_it() {
    let paddle = "colliders.paddle = { shape = 'box', size = [40, 0.02, 3], restitution = 0, friction = 1 }";
    let swing = "drivers.swing = { path = 'colliders.paddle.rotation', times = [0, 0.2], values = [[0, 0, 0], [0, 0, 80]] }";
    let dust = "particles.dust = { capacity = 500, emitter = { shape = 'sphere', position = [2, 1.5, 0], radius = 1, burst = 500 } }";
    for dt in ["dt = 0.05", "dt = 0.002"] {
        for mut simulation in on_both(&scene(&[dt, paddle, swing, dust])) {
            let ahead = DVec3::new(-80f64.to_radians().sin(), 80f64.to_radians().cos(), 0.0);
            for mote in elements_at(&mut simulation, 0.2) {
                assert!(position(&mote).dot(ahead) > 0.0199, "{dt}: {mote:?}");
            }
        }
    }
}

#[test]
fn every_shape_carries_a_ball_and_a_clamp_along_as_it_turns() {
    for shape in ["'sphere', radius = 1", "'capsule', radius = 1, length = 2", "'box', size = [2, 2, 2]"] {
        let roller = format!(
            "colliders.it = {{ shape = {shape}, friction = 9, restitution = 0, rotation = [90, 0, 0] }}"
        );
        let turn = "drivers.turn = { path = 'colliders.it.rotation', times = [0, 1], values = [[90, 0, 0], [90, 45, 0]] }";
        let ball = "particles.p = { capacity = 1, emitter = { position = [0, 0, 1.01], burst = 1 } }";
        let clamp = "cloth.c = { grid = [2, 2], size = [0.1, 0.1], position = [2.05, 0.05, 0], clamps.all = { vertices = [0, 1, 2, 3], collider = 'it' } }";
        for mut simulation in on_both(&scene(&[GRAVITY, &roller, turn, ball, clamp])) {
            assert_near(
                velocity(&elements_at(&mut simulation, 0.3)[0]).length(),
                1.01 * 45f64.to_radians(),
                0.02,
            );
            simulation.advance_to(1.0).unwrap();
            let corner = simulation.elements("c").wait().unwrap().iter().next().unwrap();
            assert!(
                position(&corner).abs_diff_eq(DVec3::new(1.0, 0.0, -1.0) * 2f64.sqrt(), 1e-3),
                "{shape}: {corner:?}"
            );
        }
    }
}

#[test]
fn fast_elements_strike_all_that_is_in_their_way() {
    let solids = "colliders.shot = { shape = 'elements', system = 'shot', radius = 0.1 }";
    let shot = "particles.shot = { capacity = 300, initial = 'start.csv' }";
    let dust =
        "particles.dust = { capacity = 400, emitter = { shape = 'box', size = [8, 0.1, 0.1], burst = 400 } }";
    // A slow one lies nearer to some of the dust than the fast one ever is at the end of a step.
    let rows = [[-6.0, 0.0, 0.0, 100.0, 0.0, 0.0], [0.0, 0.3, 0.0, 0.0, 0.1, 0.0]];
    for mut simulation in on_both(&scene_with_start(&[solids, dust, shot], &rows)) {
        assert!(elements_at(&mut simulation, 0.15).iter().all(|mote| velocity(mote).length() > 50.0));
    }
}
