//! One situation gives one result, wherever it lies and whatever else is in the scene.

use glam::DVec3;
use teem::custom::{Float, Force, Lane, Vec3};
use teem::{Command, Scene, Simulation};

use crate::support::*;

const SURVEY: DVec3 = DVec3::new(500_000.0, 5_600_000.0, 2000.0);

/// A small scene of every kind of system and coupling, which `seed` varies, with its floor at `at`.
fn situation(seed: u32, at: DVec3, first: &str) -> Scene {
    // Sixteenths of a meter are exact in survey coordinates too.
    let place = |salt: u32, z: f64| {
        let part =
            |axis: u32| f64::from((seed * 31 + salt * 17 + axis * 7).wrapping_mul(0x9E37_79B9) >> 27) / 16.0;
        (at + DVec3::new(part(0), part(1), z)).to_array()
    };
    let corners = |corners: &[[f64; 2]]| {
        Vec::from_iter(corners.iter().map(|[x, y]| format!("{} {}", at.x + x, at.y + y))).join(", ")
    };
    let room = corners(&[[-3.0, -3.0], [5.0, -3.0], [5.0, 5.0], [-3.0, 5.0]]);
    scene(&[
        &format!("seed = {seed}\ndt = 0.02\n{GRAVITY}\n{first}"),
        &format!("forces.pull = {{ type = 'attractor', strength = 3, position = {:?} }}", place(1, 2.0)),
        &format!("forces.whirl = {{ type = 'vortex', position = {:?}, region.radius = 3 }}", place(2, 1.0)),
        "forces.eddies.type = 'curl-noise'\nforces.breeze.type = 'wind'",
        "forces.fright = { type = 'elements', system = 'people', strength = -9, radius = 2 }",
        &format!("colliders.floor = {{ shape = 'plane', position = {:?} }}", at.to_array()),
        &format!("colliders.ball = {{ shape = 'sphere', radius = 0.4, position = {:?} }}", place(3, 2.5)),
        "colliders.bodies = { shape = 'elements', system = 'people', radius = 0.2, height = 1.7 }",
        &format!(
            "particles.drops = {{ capacity = 99, emitter = {{ rate = 50, speed = 2, position = {:?} }} }}",
            place(4, 1.0)
        ),
        "particles.dust = { capacity = 999, emitter.trigger = { system = 'people', on = 'contact' } }",
        &format!("flock.birds = {{ count = 30, size = [4, 4, 2], position = {:?} }}", place(5, 2.0)),
        &format!(
            "cloth.flag = {{ grid = [5, 5], pins = [0], substeps = 4, position = {:?} }}",
            place(6, 4.0)
        ),
        &format!("[crowd.people]\nplan = 'POLYGON (({room}))'\nelevation = {}\ngroups.all.count = 8", at.z),
        &format!("exits.out = 'LINESTRING ({})'", corners(&[[5.0, 0.0], [5.0, 1.0]])),
    ])
}

/// Where everything is after a second, from `at`.
fn outcome(scene: &Scene, at: DVec3) -> Vec<DVec3> {
    let mut simulation = start(scene, cpu());
    simulation.apply(Command::pointer((at + DVec3::ONE).into(), 1.0, 0.2, 0.0)).unwrap();
    simulation.advance_to(1.0).unwrap();
    let places =
        |name| Vec::from_iter(simulation.elements(name).wait().unwrap().iter().map(|it| position(&it) - at));
    ["drops", "dust", "birds", "flag", "people"].map(places).concat()
}

#[track_caller]
fn assert_same(one: &[DVec3], other: &[DVec3]) {
    assert!(one.len() > 110 && one.len() == other.len(), "{} and {}", one.len(), other.len());
    one.iter().zip(other).for_each(|(one, other)| assert!(one.distance(*other) < 1e-4, "{one} and {other}"));
}

#[test]
fn a_scene_in_survey_coordinates_gives_the_same_result() {
    for seed in 0..4 {
        let [home, away] = [DVec3::ZERO, SURVEY].map(|at| outcome(&situation(seed, at, ""), at));
        assert_same(&home, &away);
    }
}

#[test]
fn a_bystander_changes_nothing_wherever_it_is() {
    for (seed, at, elsewhere) in
        [(0, DVec3::ZERO, SURVEY), (1, SURVEY, DVec3::ZERO), (2, DVec3::ZERO, DVec3::X * 700.0)]
    {
        let bystander = format!(
            "particles.a = {{ capacity = 1, emitter = {{ burst = 1, position = {:?} }} }}",
            elsewhere.to_array()
        );
        let [alone, watched] = ["", &bystander].map(|first| outcome(&situation(seed, at, first), at));
        assert_same(&alone, &watched);
    }
}

fn drifter(x: f64) -> Scene {
    scene(&[&format!(
        "particles.p = {{ capacity = 1, emitter = {{ burst = 1, position = [{x}, 0, 0], velocity = [0.01, 0, 0] }} }}"
    )])
}

#[test]
fn a_slow_drift_is_kept_at_any_distance() {
    for x in [24.0, 600.0, 974.0, -123_456.0] {
        for mut simulation in on_both(&drifter(x)) {
            assert_near(elements_at(&mut simulation, 10.0)[0].position[0] - x, 0.1, 6e-4);
        }
    }
}

#[test]
fn a_snapshot_fits_a_run_that_began_elsewhere() {
    let (mut first, mut second): (Simulation, Simulation) =
        (start(&drifter(600.0), cpu()), start(&drifter(0.0), cpu()));
    first.step(9).unwrap();
    second.restore(&first.snapshot().wait().unwrap()).unwrap();
    assert_eq!(elements_at(&mut first, 1.0), elements_at(&mut second, 1.0));
}

struct Spring;

impl Force for Spring {
    #[inline(always)]
    fn at<L: Lane>(&self, position: Vec3<L>, _: Vec3<L>, _: Float<L>) -> Vec3<L> {
        -position
    }
}

#[test]
fn a_programs_own_force_measures_from_the_scenes_origin() {
    let mut simulation = start(&drifter(600.0), cpu().force(Spring));
    assert_eq!(simulation.origin(), [0.0; 3]);
    assert_near(elements_at(&mut simulation, 1.0)[0].position[0], 600.0 * 1f64.cos(), 0.05);
}
