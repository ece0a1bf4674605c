//! Trails and ribbons.

use super::*;

/// A ball that is thrown at time zero along `arc`.
fn throw(trail: &str) -> Scene {
    let emitter = "emitter = { position = [-4, 0, -2], velocity = [4, 0, 9.81], burst = 1 }";
    let ball = format!(
        "particles.ball = {{ radius = 0.1, color = '#fff', opacity = 1, trail = {{ {trail} }}, {emitter} }}"
    );
    scene(&["dt = 0.02", &camera([0.0, -12.0, 0.0], [0.0; 3]), BLACK_SKY, GRAVITY, &ball])
}

fn arc(time: f64) -> DVec3 {
    DVec3::new(4.0 * time - 4.0, 0.0, 9.81 * time * (1.0 - 0.5 * time) - 2.0)
}

fn shot_at(simulation: &mut Simulation, time: f64) -> Shot {
    simulation.advance_to(time).unwrap();
    Shot::take(&mut renderer(), simulation)
}

#[test]
fn a_trail_lies_along_the_path_and_fades_to_its_length() {
    for form in ["streak", "ribbon"] {
        for mut simulation in on_both(&throw(&format!("form = '{form}', length = 1.2, segments = 24"))) {
            // At first it reaches back only to the birth.
            for (time, oldest) in [(0.5, 0.0), (1.81, 0.61)] {
                let shot = shot_at(&mut simulation, time);
                let path: Vec<_> = (0..=200)
                    .map(|step| shot.place_of(arc(oldest + (time - oldest) * f64::from(step) / 200.0)))
                    .collect();
                for (pixel, index) in shot.pixels().zip(0..) {
                    let place = Vec2::new((index % SIZE[0]) as f32, (index / SIZE[0]) as f32) + 0.5;
                    assert!(
                        pixel.x == 0.0 || path.iter().any(|point| point.distance(place) < 3.5),
                        "{form}: {place}"
                    );
                }
                let light = [0.15, 0.5, 0.85].map(|share| shot.at(arc(time - share * (time - oldest))).x);
                assert!(
                    light[2] > 0.0 && (form == "ribbon" || light.is_sorted_by(|a, b| a > b)),
                    "{form}: {light:?}"
                );
            }
        }
    }
}

#[test]
fn a_trail_is_the_same_after_going_back_to_a_snapshot_on_either_backend() {
    let [mut played, mut sought] = on_both(&throw("length = 1"));
    played.advance_to(1.2).unwrap();
    let snapshot = played.snapshot().wait().unwrap();
    let expected = shot_at(&mut played, 1.3);
    sought.advance_to(1.9).unwrap();
    sought.restore(&snapshot).unwrap();
    played.restore(&sought.snapshot().wait().unwrap()).unwrap();
    assert!(expected.at(arc(0.8)).x > 0.05);
    assert_eq!(shot_at(&mut played, 1.3).picture, expected.picture);
    assert!(shot_at(&mut sought, 1.3).pixels().zip(expected.pixels()).all(|(a, b)| a.abs_diff_eq(b, 0.01)));
}

#[test]
fn a_particle_does_not_inherit_the_trail_of_the_last_in_its_slot() {
    let emitter =
        "emitter = { position = [-3, 0, 0], velocity = [12, 0, 0], burst = 1, burst_interval = 0.55 }";
    let system = format!(
        "particles.p = {{ capacity = 1, radius = 0.1, lifetime = 0.5, trail.length = 1, {emitter} }}"
    );
    for mut simulation in on_both(&scene(&[&camera([0.0, -12.0, 0.0], [0.0; 3]), BLACK_SKY, &system])) {
        let shot = shot_at(&mut simulation, 0.75);
        assert!(shot.at([-1.5, 0.0, 0.0]).z > 0.1 && shot.at([-3.3, 0.0, 0.0]).z == 0.0);
        assert!((0..30).all(|tenth| shot.at([0.1 * f64::from(tenth), 0.0, 0.0]).z == 0.0));
    }
}

#[test]
fn one_in_so_many_has_a_trail_and_it_can_be_changed_while_they_fly() {
    let rows: Vec<_> = (0..6).map(|row| [-4.0, 0.0, f64::from(row) - 2.5, 4.0, 0.0, 0.0]).collect();
    let system = "particles.p = { initial = 'start.csv', radius = 0.1 }";
    for mut simulation in
        on_both(&scene_with_start(&[&camera([0.0, -12.0, 0.0], [0.0; 3]), BLACK_SKY, system], &rows))
    {
        for (every, time) in [(2, 1.0), (3, 2.0)] {
            simulation.apply(teem::Command::set("particles.p.trail.every", every)).unwrap();
            let shot = shot_at(&mut simulation, time);
            for (index, row) in rows.iter().enumerate() {
                assert_eq!(shot.at([4.0 * time - 5.0, 0.0, row[2]]).z > 0.0, index % every == 0, "{index}");
            }
        }
    }
}
