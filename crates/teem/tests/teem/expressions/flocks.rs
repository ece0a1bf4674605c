//! A flock's own rule, statements and attributes.

use super::{attribute, warnings};
use crate::support::*;

#[test]
fn reynoldss_rules_as_an_expression_fly_as_the_built_in_ones_do() {
    let rule = "cohesion = 0\nalignment = 0\nseparation = 0\nrule = '''
        let push = select(vec3f(), -other.offset / pow(other.distance, 2), other.distance < 0.4);
        0.5 * mean(other.offset) + mean(other.velocity - velocity) + 0.3 * sum(push)'''";
    for (size, count) in [("[9, 9]", 300), ("[4, 4, 1.5]", 100)] {
        let flock = format!(
            "[flock.birds]\ncount = {count}\nsize = {size}\nboundary = 'wrap'\nposition = [70, 0, 0]"
        );
        let expected = elements_at(&mut start(&scene(&[&flock]), cpu()), 0.1);
        for mut simulation in on_both(&scene(&[&flock, rule])) {
            let found = elements_at(&mut simulation, 0.1);
            let worst = found
                .iter()
                .zip(&expected)
                .map(|(a, b)| velocity(a).distance(velocity(b)))
                .fold(0.0, f64::max);
            assert!(worst < 1e-3, "{size}: {worst}");
        }
    }
}

#[test]
fn birds_keep_their_attributes_and_looks_as_they_are_sorted() {
    let lines = [
        "[flock.birds]\ncount = 500\nboundary = 'wrap'\nspecies.hawks = { count = 3, predator = true, radius = 0.5 }",
        "attributes = { tag = 0.0, flown = 0.0 }\non_birth = 'tag = f32(id); radius *= 2.0; position.x += 15.0;'",
        "on_step = 'flown += dt; color = vec3(tag); if id == 7 && time > 0.5 { flown = log(-time); }'",
    ];
    for mut simulation in on_both(&scene(&lines)) {
        assert!(
            elements(&mut simulation)
                .iter()
                .all(|bird| bird.position[0].abs() <= 10.0 && bird.color[0] == bird.id as f32)
        );
        let birds = elements_at(&mut simulation, 1.0);
        let [tags, flown] = ["tag", "flown"].map(|name| attribute(&mut simulation, "birds", name));
        for (bird, (tag, flown)) in birds.iter().zip(tags.into_iter().zip(flown)) {
            assert_eq!((tag, bird.radius), (bird.id as f32, if bird.id < 500 { 0.2 } else { 1.0 }));
            assert_near(flown.into(), if bird.id == 7 { 0.5 } else { 1.0 }, 0.02);
        }
        assert!(warnings(&simulation).contains("not finite"));
    }
}

#[test]
fn fireflies_fall_into_step_only_if_they_watch_each_other() {
    let agreement = |coupling: f64| {
        let mut scene = teem::Scene::load("fireflies").unwrap();
        let changes = [
            ("values.coupling", coupling.to_string()),
            ("particles.fireflies.emitter.burst", "150".into()),
            ("particles.fireflies.emitter.size", "[5, 5, 3]".into()),
        ];
        changes.into_iter().for_each(|(path, value)| scene.set(path, value).unwrap());
        let mut simulation = start(&scene, cpu());
        simulation.advance_to(20.0).unwrap();
        let cycles = attribute(&mut simulation, "fireflies", "cycle");
        cycles
            .iter()
            .map(|cycle| glam::Vec2::from_angle(std::f32::consts::TAU * cycle))
            .sum::<glam::Vec2>()
            .length()
            / 150.0
    };
    assert!(agreement(0.0) < 0.25 && agreement(0.3) > 0.9);
}
