//! Systems that act on one another. Each test also runs without its coupling, and must then come out otherwise.

use glam::DVec3;
use teem::{Element, Scene, Simulation};

use crate::support::*;

fn named(simulation: &mut Simulation, name: &str, time: f64) -> Vec<Element> {
    simulation.advance_to(time).unwrap();
    simulation.elements(name).wait().unwrap().iter().collect()
}

/// A lattice of `count` points that are spread evenly through a cube of this side.
fn scattered(count: u32, side: f64) -> Vec<[f64; 6]> {
    let coordinate = |index: u32, step: f64| ((f64::from(index) * step).fract() - 0.5) * side;
    (0..count)
        .map(|index| {
            [0.819_172_5, 0.671_043_6, 0.549_700_5, 0.0, 0.0, 0.0]
                .map(|step| if step > 0.0 { coordinate(index, step) } else { 0.0 })
        })
        .collect()
}

#[test]
fn the_force_of_elements_is_the_brute_force_sum() {
    let sources = scattered(3000, 30.0);
    let lines = [
        "particles.dust.emitter = { shape = 'box', size = [30, 30, 30], burst = 300 }",
        "particles.dust.capacity = 300",
        "particles.motes = { initial = 'start.csv', capacity = 4000 }",
        "forces.pull = { type = 'elements', system = 'motes', strength = 6, radius = 2.5, systems = ['dust'] }",
    ];
    for mut simulation in on_both(&scene_with_start(&lines, &sources)) {
        let (before, after) =
            (named(&mut simulation, "dust", 0.0), named(&mut simulation, "dust", 1.0 / 60.0));
        for (before, after) in before.iter().zip(&after) {
            let offsets = sources.iter().map(|source| DVec3::from_slice(source) - position(before));
            let sum: DVec3 =
                offsets.map(|offset| offset.normalize() * (1.0 - offset.length() / 2.5).max(0.0)).sum();
            assert!((velocity(after) * 60.0).distance(6.0 * sum.clamp_length_max(1.0)) < 1e-3);
        }
        assert!(after.iter().filter(|element| velocity(element).length() > 0.01).count() > 250);
    }
}

#[test]
fn rain_bounces_off_an_awning_of_cloth() {
    let lines = [
        "cloth.awning = { grid = [21, 21], substeps = 1 }",
        "particles.rain = { capacity = 500, radius = 0.002, emitter = { shape = 'box', size = [0.9, 0.9, 0.5], position = [0, 0, 1], burst = 500, velocity = [0, 0, -20] } }",
        "colliders.awning = { shape = 'elements', system = 'awning', radius = 0.06, restitution = 0.5 }",
    ];
    let below = |mut simulation: Simulation| {
        named(&mut simulation, "rain", 0.15).iter().filter(|drop| drop.position[2] < 0.0).count()
    };
    assert_eq!(on_both(&scene(&lines)).map(below), [0, 0]);
    assert_eq!(below(start(&scene(&lines[..2]), cpu())), 500);
}

#[test]
fn a_moving_element_strikes_as_a_moving_ball_does() {
    let lines = [
        "particles.bat = { capacity = 1, emitter = { position = [-1, 0, 0], burst = 1, velocity = [3, 0, 0] } }",
        "particles.ball = { capacity = 1, radius = 0.01, emitter.burst = 1 }",
        "colliders.bat = { shape = 'elements', system = 'bat', radius = 0.2, restitution = 0.5 }",
    ];
    for mut simulation in on_both(&scene(&lines)) {
        assert_near(velocity(&named(&mut simulation, "ball", 0.5)[0]).x, 4.5, 1e-3);
        assert_eq!(
            named(&mut simulation, "bat", 0.5)[0].velocity,
            [3.0, 0.0, 0.0],
            "it meets its own elements"
        );
    }
}

#[test]
fn each_element_of_a_flock_emits_once_an_interval() {
    let lines = [
        "flock.birds = { count = 50, size = [40, 40, 40] }",
        "particles.trail = { capacity = 999, emitter.trigger = { system = 'birds', on = 'pulse', interval = 0.25, count = 2 } }",
    ];
    for mut simulation in on_both(&scene(&lines)) {
        let (trail, birds) = (named(&mut simulation, "trail", 1.0), named(&mut simulation, "birds", 1.0));
        assert_eq!(trail.len(), 50 * 4 * 2);
        let newest: Vec<_> = trail.iter().filter(|puff| puff.age < 0.01).collect();
        assert!(
            (1..30).contains(&newest.len())
                && newest.iter().all(|puff| birds.iter().any(|bird| bird.position == puff.position))
        );
    }
}

/// Two people who walk along x, through the origin, at 1.34 m/s.
const WALKERS: &str = "dt = 0.02
crowd.people.goals.end.position = [20, 0]
crowd.people.groups.pair = { count = 2, area = 'POLYGON ((-2 -0.6, -1.5 -0.6, -1.5 0.6, -2 0.6, -2 -0.6))', goals = ['end'], speed = 1.34 }";
const BODIES: &str =
    "colliders.bodies = { shape = 'elements', system = 'people', radius = 0.25, height = 1.75 }";

/// What `measure` finds with the last line on the CPU and on the GPU, and without it.
fn with_and_without(lines: &[&str], measure: impl Fn(Simulation) -> f64) -> ([f64; 2], f64) {
    (on_both(&scene(lines)).map(&measure), measure(start(&scene(&lines[..lines.len() - 1]), cpu())))
}

#[test]
fn rain_bounces_off_walkers() {
    let rain = "particles.rain = { capacity = 9999, radius = 0.002, emitter = { shape = 'box', size = [5, 3, 1], position = [0, 0, 5], burst = 9999, velocity = [0, 0, -4] } }";
    let (with, without) = with_and_without(&[WALKERS, rain, BODIES], |mut simulation| {
        let (people, rain) = (named(&mut simulation, "people", 1.0), named(&mut simulation, "rain", 1.0));
        let is_inside = |drop: &&Element| {
            people.iter().any(|person| (position(drop) - position(person)).truncate().length() < 0.2)
        };
        rain.iter().filter(|drop| drop.position[2] < 1.5).filter(is_inside).count() as f64
    });
    assert!(with == [0.0; 2] && without > 100.0, "{with:?} drops are inside them, against {without}");
}

#[test]
fn pigeons_scatter_before_a_crowd() {
    let pigeons = "flock.pigeons = { count = 400, size = [8, 8], boundary = 'wrap', speed_limits = [0.1, 2], cohesion = 0, alignment = 0 }";
    let fright = "forces.fright = { type = 'elements', system = 'people', strength = -40, radius = 2.5 }";
    let (with, without) = with_and_without(&[WALKERS, pigeons, fright], |mut simulation| {
        let (people, pigeons) =
            (named(&mut simulation, "people", 2.0), named(&mut simulation, "pigeons", 2.0));
        pigeons
            .iter()
            .filter(|bird| people.iter().any(|person| position(bird).distance(position(person)) < 1.0))
            .count() as f64
    });
    assert!(
        without > 10.0 && with.iter().all(|near| *near < 0.2 * without),
        "{with:?} are near, against {without}"
    );
}

#[test]
fn people_push_through_a_curtain() {
    let curtain = "cloth.curtain = { grid = [21, 15], size = [2, 1.4], position = [0, 0, 1.7], rotation = [90, 0, 90], substeps = 4, pins = [294, 304, 314] }";
    let (with, without) = with_and_without(&[WALKERS, GRAVITY, curtain, BODIES], |mut simulation| {
        named(&mut simulation, "curtain", 1.8).iter().map(|vertex| vertex.position[0]).fold(0.0, f64::max)
    });
    assert!(
        without < 0.15 && with.iter().all(|swing| *swing > 0.45),
        "it swings {with:?}, against {without}"
    );
}

#[test]
fn dust_rises_from_footsteps_two_to_a_stride() {
    let dust = "particles.dust = { capacity = 99, emitter.trigger = { system = 'people', on = 'contact' } }";
    for mut simulation in on_both(&scene(&[WALKERS, dust])) {
        let (from, to) = (named(&mut simulation, "people", 0.0), named(&mut simulation, "people", 5.0));
        let walked: f64 = from.iter().zip(&to).map(|(from, to)| position(from).distance(position(to))).sum();
        let puffs = named(&mut simulation, "dust", 5.0);
        assert!(
            walked > 10.0 && puffs.iter().all(|puff| puff.position[2] == 0.0 && puff.position[1].abs() < 1.0)
        );
        assert_near(puffs.len() as f64, 2.0 * walked / 1.34, 2.0);
    }
}

#[test]
fn a_crowd_makes_way_for_another_systems_elements() {
    let boulder = "particles.boulder = { capacity = 1, emitter = { position = [0, 0, 0.9], burst = 1 } }";
    let solid = "colliders.boulder = { shape = 'elements', system = 'boulder', radius = 1 }";
    let (with, without) = with_and_without(&[WALKERS, boulder, solid], |mut simulation| {
        named(&mut simulation, "people", 1.6)
            .iter()
            .map(|person| position(person).length())
            .fold(9.0, f64::min)
    });
    assert!(
        without < 0.8 && with.iter().all(|distance| *distance > 1.1),
        "{with:?} from it, against {without}"
    );
}

#[test]
fn a_coupling_to_nothing_is_refused() {
    for (line, key) in [
        ("forces.f = { type = 'elements', system = 'bird', strength = 1, radius = 1 }", "forces.f.system"),
        ("colliders.c = { shape = 'elements', system = 'bird', radius = 1 }", "colliders.c.system"),
        ("particles.p.emitter.trigger = { system = 'birds' }", "particles.p.emitter.trigger.system"),
    ] {
        let error = Scene::parse(&format!("version = 1\nflock.birds.count = 1\n{line}")).unwrap_err();
        assert_eq!(error.key().unwrap(), key);
    }
}
