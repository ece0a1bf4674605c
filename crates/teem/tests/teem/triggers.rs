//! Sub-emitters.

use std::collections::HashSet;

use glam::DVec3;
use teem::{Element, Scene, Simulation};

use crate::support::*;

fn named(simulation: &mut Simulation, name: &str) -> Vec<Element> {
    simulation.elements(name).wait().unwrap().iter().collect()
}

#[test]
fn a_hundred_drops_give_a_hundred_splashes_at_any_step() {
    // The splashes come first in the file, and feel no gravity, so they mark where the drops landed.
    let splashes =
        "particles.splash = { capacity = 300, emitter.trigger = { system = 'rain', on = 'contact' } }";
    let gravity = "forces.g = { type = 'uniform', acceleration = [0, 0, -9.81], systems = ['rain'] }";
    let clouds = "particles.rain.emitter = { shape = 'box', position = [0, 0, 3], size = [4, 4, 2], rate = 100, stop = 1 }";
    let cases = [("particles.rain.dies_on_contact = true", 0.9), ("", 0.0)];
    for (dt, (fate, restitution)) in
        [0.5, 0.1, 1.0 / 60.0, 0.004].into_iter().flat_map(|dt| cases.map(|case| (dt, case)))
    {
        let floor = format!("colliders.floor = {{ shape = 'plane', restitution = {restitution} }}");
        let dt = format!("dt = {dt}\nparticles.rain.capacity = 700");
        for mut simulation in on_both(&scene(&[splashes, &dt, gravity, &floor, clouds, fate])) {
            simulation.advance_to(2.5).unwrap();
            let (splashes, drops) = (named(&mut simulation, "splash"), named(&mut simulation, "rain"));
            assert_eq!(
                splashes.iter().map(|splash| splash.id).collect::<HashSet<_>>().len(),
                100,
                "{dt} {fate}"
            );
            assert_eq!((splashes.len(), drops.len()), (100, if fate.is_empty() { 100 } else { 0 }));
            assert!(splashes.iter().all(|splash| (splash.position[2] - 0.01).abs() < 1e-5));
            assert!(
                drops.iter().all(|drop| splashes
                    .iter()
                    .any(|splash| position(splash).distance(position(drop)) < 1e-3))
            );
        }
    }
}

#[test]
fn a_splash_begins_at_the_moment_of_contact() {
    let lines = [
        "dt = 0.25\ncolliders.wall = { shape = 'plane', restitution = 1 }",
        "particles.shot = { radius = 0, capacity = 1, emitter = { burst = 1, position = [0, 0, 3], velocity = [0, 0, -10] } }",
        "particles.chips = { capacity = 9, emitter = { velocity = [5, 0, 0], inherit = 0.5, trigger = { system = 'shot', on = 'contact' } } }",
    ];
    for mut simulation in on_both(&scene(&lines)) {
        simulation.advance_to(1.0).unwrap();
        let [chip] = named(&mut simulation, "chips")[..] else { panic!("not one chip") };
        assert!(
            position(&chip).abs_diff_eq(DVec3::new(3.5, 0.0, 3.5), 1e-3) && (chip.age - 0.7).abs() < 1e-3,
            "{chip:?}"
        );
    }
}

#[test]
fn each_death_gives_its_count_through_generations_until_a_pool_is_full() {
    let lines = [
        "particles.third = { capacity = 20000, emitter.trigger = { system = 'second', count = 7 } }",
        "particles.second = { capacity = 9000, lifetime = 0.1, emitter.trigger = { system = 'first', count = 3 } }",
        "particles.first = { capacity = 900, lifetime = [0.1, 0.15], emitter = { shape = 'sphere', radius = 1, burst = 900 } }",
        "particles.cramped = { capacity = 100, emitter.trigger = { system = 'first', count = 3 } }",
    ];
    for mut simulation in on_both(&scene(&lines)) {
        let parents = named(&mut simulation, "first");
        simulation.advance_to(0.3).unwrap();
        let heirs = named(&mut simulation, "third");
        assert_eq!(heirs.len(), 900 * 21);
        assert!(
            parents.iter().step_by(9).all(|parent| heirs
                .iter()
                .filter(|heir| heir.position == parent.position)
                .count()
                == 21)
        );
        let summary = simulation.summary().wait().unwrap();
        assert_eq!(summary.systems[3].count, 100);
        assert!(
            matches!(&summary.warnings[..], [only] if only.contains("cramped") && only.contains("capacity"))
        );
    }
}

#[test]
fn a_trigger_that_cannot_work_is_refused() {
    let cases = [
        ("a.emitter.trigger.system = 'rian'\nrain.emitter.rate = 1", "rain"),
        ("a.emitter.trigger.system = 'b'\nb.emitter.trigger.system = 'a'", "ring"),
        ("a.emitter.trigger.system = 'a'", "ring"),
        ("a.emitter = { rate = 5, trigger.system = 'b' }\nb.emitter.rate = 1", "trigger.count"),
    ];
    for (systems, expected) in cases {
        let error = Scene::parse(&format!("version = 1\n[particles]\n{systems}")).unwrap_err();
        assert!(
            error.is_bad_input() && error.place().is_some() && error.to_string().contains(expected),
            "{error}"
        );
    }
}
