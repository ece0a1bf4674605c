//! The artists' forces, their limits, the integrators and the pointer, against closed forms.

use glam::DVec3;
use teem::{Command, Element, Options, Scene};

use crate::support::*;

const STARTED: &str = "particles.p = { initial = 'start.csv', capacity = 4000 }";

/// The acceleration of something at rest at each place.
fn field(lines: &[&str], places: &[DVec3], options: Options) -> Vec<DVec3> {
    let rows: Vec<_> = places.iter().map(|place| [place.x, place.y, place.z, 0.0, 0.0, 0.0]).collect();
    let scene = scene_with_start(&[&["dt = 0.001", STARTED], lines].concat(), &rows);
    elements_at(&mut start(&scene, options), 0.001).iter().map(|probe| velocity(probe) * 1000.0).collect()
}

fn one_at(lines: &[&str], row: [f64; 6], time: f64) -> Element {
    elements_at(&mut start(&scene_with_start(&[&[STARTED], lines].concat(), &[row]), cpu()), time)[0]
}

fn cloud(radius: f64, count: u32) -> String {
    format!(
        "particles.p = {{ capacity = {count}, emitter = {{ shape = 'sphere', radius = {radius}, burst = {count} }} }}"
    )
}

fn root_mean_square(values: impl IntoIterator<Item = f64>) -> f64 {
    mean(values.into_iter().map(|value| value * value)).sqrt()
}

#[test]
fn curl_noise_has_its_strength_and_no_divergence() {
    const SPAN: f64 = 1.0 / 256.0;
    let curl = "forces.c = { type = 'curl-noise', strength = 3, size = 2, octaves = 3 }";
    let centers = elements(&mut start(&scene(&[&cloud(12.0, 600)]), cpu()));
    let around = |center: &Element| {
        let center = (position(center) * 256.0).round() / 256.0;
        DVec3::AXES.into_iter().flat_map(move |axis| [center - axis * SPAN, center + axis * SPAN])
    };
    let places: Vec<_> = centers.iter().flat_map(around).collect();
    for options in [cpu(), gpu()] {
        let field = field(&[curl], &places, options);
        let slope =
            |six: &[DVec3], axis: usize| (six[2 * axis + 1][axis] - six[2 * axis][axis]) / (2.0 * SPAN);
        let divergence =
            root_mean_square(field.chunks(6).map(|six| (0..3).map(|axis| slope(six, axis)).sum()));
        let one_term = root_mean_square(field.chunks(6).map(|six| slope(six, 0)));
        assert!(divergence < 0.002 * one_term, "{divergence} beside {one_term}");
        assert_near(root_mean_square(field.iter().map(|value| value.length())), 3.0, 0.25);
    }
}

#[test]
fn each_integrator_shows_its_order_on_an_orbit() {
    // Kepler's ellipse of eccentricity 0.3, from its near end to an eccentric anomaly of 2.
    let sun = "forces.sun = { type = 'attractor', strength = 1, softening = 0 }";
    let (time, exact) =
        (2.0 - 0.3 * 2f64.sin(), DVec3::new(2f64.cos() - 0.3, 0.91f64.sqrt() * 2f64.sin(), 0.0));
    for (integrator, order, steps) in [("euler", 2.0, 40.0), ("verlet", 2.0, 40.0), ("rk4", 4.0, 10.0)] {
        for options in [cpu(), gpu()] {
            let [coarse, fine] = [steps, 2.0 * steps].map(|steps| {
                let moon = format!(
                    "particles.p = {{ initial = 'start.csv', capacity = 1, integrator = '{integrator}' }}"
                );
                let lines = [&format!("dt = {}", time / steps), sun, &moon];
                let scene = scene_with_start(&lines, &[[0.7, 0.0, 0.0, 0.0, (1.3f64 / 0.7).sqrt(), 0.0]]);
                position(&elements_at(&mut start(&scene, options.clone()), time)[0]).distance(exact)
            });
            assert_near((coarse / fine).log2(), order, 0.25);
        }
    }
}

#[test]
fn each_integrator_bounces_slides_and_comes_to_rest() {
    let floor = "colliders.floor = { shape = 'plane', restitution = 0.5, friction = 0.2 }";
    for integrator in ["euler", "verlet", "rk4"] {
        let balls =
            format!("particles.p = {{ initial = 'start.csv', radius = 0, integrator = '{integrator}' }}");
        let rows = [[0.0, 0.0, 4.905, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 3.0, 0.0, 0.0]];
        let mut simulation = start(&scene_with_start(&[GRAVITY, floor, &balls], &rows), cpu());
        assert_near(elements_at(&mut simulation, 1.5)[0].position[2], 4.905 / 4.0, 0.02);
        assert_near(elements_at(&mut simulation, 2.0)[1].position[0], 9.0 / (2.0 * 0.2 * 9.81), 0.03);
        assert!(elements_at(&mut simulation, 5.0).iter().all(|ball| velocity(ball).length() < 1e-4));
    }
}

#[test]
fn an_orbit_force_settles_things_on_the_circle_of_their_angular_momentum() {
    // With ω² = 4 and r² ω = 2 × 1, the circle has a radius of one.
    let lines = ["dt = 0.002", "forces.o = { type = 'orbit', strength = 4, radius = 1, brake = 6 }"];
    for time in [8.0, 8.4] {
        assert_near(position(&one_at(&lines, [2.0, 0.0, 0.0, -3.0, 1.0, 0.0], time)).length(), 1.0, 0.01);
    }
    let [near, far] = field(&lines[1..], &[DVec3::X, DVec3::X * 5.0], cpu())[..] else { panic!() };
    assert!(near.abs_diff_eq(DVec3::X * -4.0, 1e-4) && far.abs_diff_eq(near * 5.0, 1e-3));
}

#[test]
fn a_particle_born_on_any_force_stays_finite_and_alive() {
    let kinds = [
        "attractor', strength = 9, softening = 0",
        "orbit'",
        "repeller'",
        "vortex'",
        "spiral'",
        "damping'",
        "spherical'",
    ];
    let forces = kinds.iter().zip(0..).map(|(kind, name)| format!("forces.{name} = {{ type = '{kind} }}\n"));
    let lines = forces.collect::<String>() + "forces.calm = { type = 'wind', velocity = [0, 0, 0] }";
    for mut simulation in on_both(&scene(&[&lines, &cloud(0.0, 1)])) {
        simulation.apply(Command::pointer([0.0; 3], 1.0, 1.0, 1.0)).unwrap();
        // The fastest flow, the vortex's, would take it 2.5 m in this time.
        let mote = elements_at(&mut simulation, 0.5)[0];
        assert!(position(&mote).length() < 2.5, "{mote:?}");
    }
    let attractor = format!("forces.pull = {{ type = '{} }}", kinds[0]);
    for mut simulation in on_both(&scene(&[&attractor, &cloud(0.0, 1)])) {
        assert_eq!(elements_at(&mut simulation, 0.5)[0].position, [0.0; 3]);
    }
}

#[test]
fn a_repeller_gives_the_energy_of_its_hill() {
    // The integral of 30 (1 - r / 2)² from 1 to 2 is 2.5.
    let lines = ["dt = 0.0005", "forces.r = { type = 'repeller', strength = 30, radius = 2 }"];
    assert_near(velocity(&one_at(&lines, [0.0, 1.0, 0.0, 0.0, 0.0, 0.0], 1.5)).y, 5f64.sqrt(), 0.01);
}

#[test]
fn a_vortex_carries_things_round_on_their_circles_and_up_its_wall() {
    let whirl = "forces.v = { type = 'vortex', speed = 5, radius = 1, grip = 6 }";
    let carried = one_at(&["dt = 0.001", whirl], [2.0, 0.0, 0.0, 0.0, 0.0, 0.0], 2.0);
    assert_near(position(&carried).length(), 2.0, 0.02);
    assert_near(position(&carried).normalize().cross(velocity(&carried)).z, 4.0, 0.03);

    let funnel = "forces.v = { type = 'vortex', flare = 45, inflow = 30, lift = 0.5, grip = 20 }";
    let lifted = position(&one_at(&["dt = 0.002", funnel], [3.0, 0.0, 0.0, 0.0, 0.0, 0.0], 4.0));
    assert_near(lifted.z, 2.0, 0.1);
    assert_near(lifted.truncate().length(), 1.0 + lifted.z, 0.15);
}

#[test]
fn a_spiral_turns_a_velocity_and_keeps_its_speed_under_each_integrator() {
    for integrator in ["euler", "verlet", "rk4"] {
        let dart = format!(
            "particles.p = {{ integrator = '{integrator}', emitter = {{ burst = 1, velocity = [3, 0, 1] }} }}"
        );
        let mut simulation = start(&scene(&["forces.s = { type = 'spiral', rate = 90 }", &dart]), cpu());
        assert!(velocity(&elements_at(&mut simulation, 9.0)[0]).abs_diff_eq(DVec3::new(0.0, 3.0, 1.0), 0.01));
    }
}

#[test]
fn damping_stops_at_its_threshold() {
    let lines = ["dt = 0.001", "forces.d = { type = 'damping', rate = 2, threshold = 3 }"];
    assert_near(
        velocity(&one_at(&lines, [0.0, 0.0, 0.0, 6.0, 8.0, 0.0], 1.0)).length(),
        3.0 + 7.0 * (-2f64).exp(),
        0.005,
    );
    assert_eq!(one_at(&lines, [0.0, 0.0, 0.0, 2.0, 0.0, 0.0], 1.0).velocity, [2.0, 0.0, 0.0]);
}

#[test]
fn jitter_spreads_particles_from_one_point_as_a_random_walk_at_any_step() {
    // Forty pushes of 0.5 m/s, but that the first and the last share one's time, which leaves 2/3 of its square.
    for dt in ["dt = 0.02", "dt = 0.004"] {
        let scene =
            scene(&[dt, "forces.j = { type = 'jitter', strength = 5, rate = 10 }", &cloud(0.0, 2000)]);
        let motes = elements_at(&mut start(&scene, cpu()), 4.0);
        assert_near(
            root_mean_square(motes.iter().map(|mote| velocity(mote).length())),
            0.5 * 39.67f64.sqrt(),
            0.1,
        );
        assert_near(mean(motes.iter().map(|mote| velocity(mote).z)), 0.0, 0.15);
    }
}

#[test]
fn wind_has_its_mean_and_gusts_within_their_share() {
    let wind = "forces.w = { type = 'wind', velocity = [0, 10, 0], gust = 0.4, gust_time = 0.1, grip = 1 }";
    let places: Vec<_> =
        elements(&mut start(&scene(&[&cloud(30.0, 3000)]), cpu())).iter().map(position).collect();
    let along: Vec<f64> = field(&[wind], &places, cpu()).iter().map(|wind| wind.y).collect();
    assert_near(mean(along.iter().copied()), 10.0, 0.1);
    assert!(
        along.iter().all(|speed| (6.0..=14.0).contains(speed)) && along.iter().any(|speed| *speed > 13.0)
    );
}

#[test]
fn a_spherical_field_draws_a_cloud_into_ribbons_that_flow_along_its_sphere() {
    let ribbons = "forces.s = { type = 'spherical', radius = 2, speed = 2, ribbons = 4, waviness = 0 }";
    let motes = elements_at(&mut start(&scene(&[ribbons, &cloud(3.0, 500)]), cpu()), 8.0);
    let on_ribbon = motes.iter().filter(|mote| {
        let (outward, latitude) = (position(mote).normalize(), position(mote).normalize().z * 2.0);
        (position(mote).length() - 2.0).abs() < 0.1
            && (latitude - latitude.round()).abs() < 0.25
            && velocity(mote).dot(outward).abs() < 0.1
    });
    assert!(on_ribbon.count() > 475);
    let on_equator = motes.iter().filter(|mote| mote.position[2].abs() < 0.1);
    assert_near(mean(on_equator.map(|mote| position(mote).cross(velocity(mote)).z)), 4.0, 0.2);
}

#[test]
fn a_region_confines_a_force_with_a_soft_edge() {
    let cases = [
        ("radius = 2", [0.0, 0.0, 0.9], [0.0, 1.5, 0.0], [2.1, 0.0, 0.0]),
        (
            "shape = 'box', size = [8, 4, 4], rotation = [0, 0, 90]",
            [0.0, 2.9, 0.0],
            [1.5, 0.0, 0.0],
            [2.1, 0.0, 0.0],
        ),
        // The ball within this cone has a radius of 2.
        (
            "shape = 'cone', length = 6, angle = 30, direction = [1, 0, 0]",
            [4.0, 0.0, 0.0],
            [5.5, 0.0, 0.0],
            [1.0, 0.6, 0.0],
        ),
    ];
    for (region, inside, halfway, outside) in cases {
        let force = format!(
            "forces.f = {{ type = 'uniform', acceleration = [0, 0, 8], region = {{ {region}, position = [10, 0, 0], softness = 0.5 }} }}"
        );
        let places = [inside, halfway, outside].map(|place| DVec3::from(place) + DVec3::X * 10.0);
        for (felt, expected) in field(&[&force], &places, cpu()).into_iter().zip([8.0, 4.0, 0.0]) {
            assert_near(felt.z, expected, 1e-3);
        }
    }
}

#[test]
fn a_force_can_be_switched_off_or_limited_to_some_systems() {
    let lines = [
        "forces.f = { type = 'uniform', acceleration = [6, 0, 0], systems = ['b', 'birds'] }",
        "particles.a = { capacity = 1, emitter.burst = 1 }\nparticles.b = { capacity = 1, emitter.burst = 1 }",
        "flock.birds = { count = 1, size = [9, 9] }",
    ];
    for mut simulation in on_both(&scene(&lines)) {
        simulation.step(30).unwrap();
        simulation.apply(Command::set("forces.f.enabled", false)).unwrap();
        simulation.step(30).unwrap();
        for (name, speed) in [("a", 0.0), ("b", 3.0)] {
            assert_near(
                simulation.elements(name).wait().unwrap().iter().next().unwrap().velocity[0].into(),
                speed,
                1e-4,
            );
        }
    }
    let error = Scene::parse(&format!("version = 1\n{}", lines[..2].join("\n"))).unwrap_err();
    assert!(error.to_string().contains("no system `birds`"), "{error}");
}

#[test]
fn each_mouse_button_moves_particles_its_way_and_both_make_a_shell() {
    for (pull, push, expected) in [(1.0, 0.0, 0.0..0.15), (0.0, 1.0, 2.0..f64::MAX), (1.0, 1.0, 0.6..0.85)] {
        for mut simulation in on_both(&scene(&[&cloud(0.4, 100)])) {
            simulation.apply(Command::pointer([0.45, 0.0, 0.0], 1.0, pull, push)).unwrap();
            let mut distances: Vec<f64> = elements_at(&mut simulation, 2.0)
                .iter()
                .map(|mote| position(mote).distance(DVec3::X * 0.45))
                .collect();
            distances.retain(|distance| !expected.contains(distance));
            assert!(distances.is_empty(), "with {pull} and {push}: {distances:?}");
        }
    }
}
