//! Flocks against the stated rule, and each of their urges.

use glam::DVec3;
use teem::internal::core::view::{FORWARD, ID, UP};
use teem::{Command, Element, Scene, Simulation};

use crate::support::*;

const DT: f64 = 1.0 / 60.0;

fn measure(simulation: &Simulation, name: &str) -> f64 {
    simulation.summary().wait().unwrap().systems[0].measures[name]
}

fn birds(keys: &str, rows: &[[f64; 6]]) -> Scene {
    scene_with_start(&["[flock.birds]\ninitial = 'start.csv'", keys], rows)
}

/// One step of the rule in `scenes/boids.toml`, over all pairs in `f64`: the new position and velocity,
/// the number of neighbors, and whether a neighbor is too near a limit for rounding not to matter.
fn brute_force(
    flock: &[Element],
    own: &Element,
    size: DVec3,
    sees: impl Fn(&Element, DVec3) -> f64,
) -> (DVec3, DVec3, f64, bool) {
    let wrapped = |vector: DVec3| vector - size * (vector / size).round();
    let (mut count, mut offsets, mut velocities, mut crowding, mut is_doubtful) =
        (0.0, DVec3::ZERO, DVec3::ZERO, DVec3::ZERO, false);
    for other in flock.iter().filter(|other| other.id != own.id) {
        let offset = wrapped(position(other) - position(own));
        let (distance, visibility) = (offset.length(), sees(other, offset));
        is_doubtful |= (distance - 1.0).abs() < 1e-5
            || (distance - 0.4).abs() < 1e-5
            || (distance < 1.0 && visibility.abs() < 1e-5);
        if distance < 1.0 && visibility > 0.0 {
            (count, offsets, velocities) = (count + 1.0, offsets + offset, velocities + velocity(other));
        }
        if distance < 0.4 {
            crowding += offset / offset.length_squared();
        }
    }
    let social =
        if count > 0.0 { 0.5 * offsets / count + (velocities / count - velocity(own)) } else { DVec3::ZERO };
    let next = (velocity(own) + (social - 0.3 * crowding).clamp_length_max(50.0) * DT).clamp_length(1.0, 3.0);
    (wrapped(position(own) + next * DT), next, count, is_doubtful)
}

#[test]
fn one_step_is_the_stated_rule() {
    let choosy = [
        Command::set("flock.birds.field_of_view", 240),
        Command::set("flock.birds.species.other.count", 300),
    ];
    for (size, extras) in
        [(vec![12.0, 10.0], &[][..]), (vec![6.0, 5.0, 2.5], &[]), (vec![12.0, 10.0], &choosy)]
    {
        let mut flock = fixed_scene("boids");
        flock
            .edit(
                &[
                    &[
                        Command::set("flock.birds.count", 700),
                        Command::set("flock.birds.size", format!("{size:?}")),
                    ],
                    extras,
                ]
                .concat(),
            )
            .unwrap();
        let size = DVec3::new(size[0], size[1], size.get(2).copied().unwrap_or(1.0));
        for mut simulation in on_both(&flock) {
            simulation.step(20).unwrap();
            let before = elements(&mut simulation);
            simulation.step(1).unwrap();
            let (mut neighbors, mut doubtful) = (0.0, 0);
            for (own, after) in before.iter().zip(elements(&mut simulation)) {
                let sees = |other: &Element, offset: DVec3| match extras {
                    [] => 1.0,
                    _ if (own.id < 700) != (other.id < 700) => -1.0,
                    _ => offset.normalize().dot(velocity(own).normalize()) + 0.5,
                };
                let (place, heading, count, is_doubtful) = brute_force(&before, own, size, sees);
                assert!(
                    is_doubtful
                        || (place.distance(position(&after)) < 1e-5
                            && heading.distance(velocity(&after)) < 1e-4),
                    "{own:?}"
                );
                (neighbors, doubtful) = (neighbors + count, doubtful + i32::from(is_doubtful));
            }
            assert!(doubtful < 5);
            assert_near(measure(&simulation, "mean_neighbors"), neighbors / before.len() as f64, 0.01);
            let courses: DVec3 =
                elements(&mut simulation).iter().map(|bird| velocity(bird).normalize()).sum();
            assert_near(measure(&simulation, "polarization"), courses.length() / before.len() as f64, 1e-5);
        }
    }
}

#[test]
fn the_benchmark_starts_with_twenty_neighbors_in_at_most_64_bytes() {
    let boids = fixed_scene("boids");
    assert!(boids.check().unwrap().systems[0].bytes <= 64 * 100_000);
    assert_near(measure(&start(&boids, cpu()), "mean_neighbors"), 20.0, 0.1);
}

#[test]
fn two_birds_meet_across_the_seam_only_if_it_wraps() {
    for (boundary, pull) in [("wrap", 0.5 * 0.6 * DT), ("open", 0.0)] {
        let pair = birds(
            &format!("size = [10, 10]\nboundary = '{boundary}'"),
            &[[4.7, 0.0, 0.0, 0.0, 2.0, 0.0], [-4.7, 0.0, 0.0, 0.0, 2.0, 0.0]],
        );
        for mut simulation in on_both(&pair) {
            let pair = elements_at(&mut simulation, DT);
            assert_near(pair[0].velocity[0].into(), pull, 1e-6);
            assert_near(pair[1].velocity[0].into(), -pull, 1e-6);
        }
    }
}

#[test]
fn a_bird_that_crosses_the_seam_between_steps_is_not_drawn_in_the_middle() {
    let mut simulation =
        start(&birds("size = [10, 10]\nboundary = 'wrap'", &[[4.99, 0.0, 0.0, 2.4, 0.0, 0.0]]), cpu());
    assert_near(elements_at(&mut simulation, DT / 2.0)[0].position[0], -4.99, 1e-5);
}

#[test]
fn birds_that_start_on_one_point_separate() {
    for (size, speed) in [("[30, 30]", 2.0), ("[30, 30, 30]", 2.0), ("[30, 30]", 0.0)] {
        for mut simulation in
            on_both(&birds(&format!("size = {size}"), &[[1.0, 1.0, 0.0, speed, 0.0, 0.0]; 50]))
        {
            let flock = elements_at(&mut simulation, 2.0);
            for (index, bird) in flock.iter().enumerate() {
                assert!(
                    flock[..index].iter().all(|other| position(other).distance(position(bird)) > 0.02),
                    "{bird:?}"
                );
            }
        }
    }
}

#[test]
fn a_clump_that_is_only_sampled_still_counts_its_neighbors_and_spreads_evenly() {
    let clump = scene(&["[flock.birds]\ncount = 6000\nsize = [1, 1, 1]\nboundary = 'open'"]);
    // The chance that two points in a unit cube are within one of each other.
    let near = 8.0 / 5.0 - 1.0 / 6.0 - std::f64::consts::PI / 6.0;
    for mut simulation in on_both(&clump) {
        assert_near(measure(&simulation, "mean_neighbors") / 5999.0, near, 0.01);
        let flock = elements_at(&mut simulation, 6.0 * DT);
        let drift = flock.iter().map(velocity).sum::<DVec3>() / 6000.0;
        let outward = mean(flock.iter().map(|bird| velocity(bird).dot(position(bird).normalize())));
        assert!(outward > 1.5 && drift.length() < 0.05 * outward, "{drift} beside {outward}");
    }
}

#[test]
fn only_alignment_polarizes_a_flock() {
    for (alignment, range) in [(1.0, 0.9..=1.0), (0.0, 0.0..=0.3)] {
        let small_world = scene(&[
            "[flock.birds]\ncount = 300\nsize = [6, 6]\nboundary = 'wrap'",
            &format!("alignment = {alignment}"),
        ]);
        for mut simulation in on_both(&small_world) {
            assert!(measure(&simulation, "polarization") < 0.15);
            simulation.step(900).unwrap();
            assert!(
                range.contains(&measure(&simulation, "polarization")),
                "{}",
                measure(&simulation, "polarization")
            );
        }
    }
}

#[test]
fn a_steering_boundary_turns_back_even_a_bird_that_flies_straight_at_it() {
    for size in ["[8, 8]", "[8, 8, 8]"] {
        let mut simulation =
            start(&birds(&format!("size = {size}\nwander = 1"), &[[0.0, 0.0, 0.0, 3.0, 0.0, 0.0]]), cpu());
        let reach = (1..200).map(|tenth| {
            position(&elements_at(&mut simulation, f64::from(tenth) / 10.0)[0]).abs().max_element()
        });
        assert_near(reach.fold(0.0, f64::max), 3.6, 0.6);
    }
}

#[test]
fn birds_steer_round_colliders_without_touching_them() {
    let paint = "shape = 'painted', plane = 'xy', strokes = [{ radius = 1, points = [[0, 0]] }]";
    let line: Vec<_> = (-3..=3).map(|row| [-6.0, f64::from(row) * 0.3, 0.0, 3.0, 0.0, 0.0]).collect();
    for (shape, look_ahead) in [("shape = 'sphere', radius = 1", 1.0), (paint, 1.0), (paint, 0.0)] {
        let keys = format!(
            "boundary = 'open'\nneighbor_radius = 0\nseparation_radius = 0\nlook_ahead = {look_ahead}\n[colliders]\nrock = {{ {shape} }}"
        );
        for mut simulation in on_both(&birds(&keys, &line)) {
            let flight: Vec<_> =
                (1..=240).flat_map(|step| elements_at(&mut simulation, f64::from(step) * DT)).collect();
            let nearest = flight.iter().map(|bird| position(bird).length()).fold(f64::MAX, f64::min);
            // A bird that cannot look ahead still bounces off.
            assert!(
                if look_ahead > 0.0 { nearest > 1.2 } else { (1.09..1.12).contains(&nearest) },
                "{nearest}"
            );
            assert!(look_ahead == 0.0 || elements(&mut simulation).iter().all(|bird| bird.position[0] > 2.0));
        }
    }
}

#[test]
fn goals_forces_and_the_pointer_each_move_a_flock_their_way() {
    let flock = scene(&["[flock.birds]\ncount = 200\nsize = [10, 10]\nboundary = 'open'\nalignment = 0"]);
    let cases = [
        (Command::release_pointer(), -1.0..1.0),
        (Command::set("flock.birds.goals.roost", "{ position = [30, 0, 0], strength = 10 }"), 4.0..9.0),
        (Command::set("forces.wind", "{ type = 'uniform', acceleration = [-10, 0, 0] }"), -9.0..-4.0),
        (Command::pointer([30.0, 0.0, 0.0], 100.0, 1.0, 0.0), 4.0..9.0),
        (Command::pointer([30.0, 0.0, 0.0], 100.0, 0.0, 0.5), -9.0..-4.0),
        (Command::pointer([30.0, 0.0, 0.0], 10.0, 1.0, 0.0), -1.0..1.0),
    ];
    for (command, expected) in cases {
        for mut simulation in on_both(&flock) {
            simulation.apply(command.clone()).unwrap();
            let drift = mean(elements_at(&mut simulation, 2.5).iter().map(|bird| bird.position[0]));
            assert!(expected.contains(&drift), "{drift} after {command:?}");
        }
    }
}

#[test]
fn wander_bends_each_birds_path_its_own_way() {
    for wander in [0, 5] {
        let loners = birds(
            &format!("boundary = 'open'\nwander = {wander}"),
            &[[0.0, 0.0, 0.0, 2.0, 0.0, 0.0], [0.0, 99.0, 0.0, 2.0, 0.0, 0.0]],
        );
        let flock = elements_at(&mut start(&loners, cpu()), 2.0);
        assert_eq!(velocity(&flock[0]).distance(velocity(&flock[1])) > 0.1, wander > 0);
    }
}

#[test]
fn a_predator_closes_in_and_prey_keep_away_from_it() {
    let distance_to_prey = |chase: f64, flee: f64, options| {
        let keys = format!("count = 60\nsize = [30, 30]\nboundary = 'wrap'\nchase = {chase}\nflee = {flee}");
        let hawk = "species.hawk = { count = 1, predator = true, speed_limits = [2, 2.5] }";
        let mut simulation = start(&scene(&["[flock.birds]", &keys, hawk]), options);
        mean((4..20).map(|half| {
            let flock = elements_at(&mut simulation, f64::from(half) / 2.0);
            let offsets = flock[..60].iter().map(|bird| position(bird) - position(&flock[60]));
            offsets.map(|offset| (offset - 30.0 * (offset / 30.0).round()).length()).fold(f64::MAX, f64::min)
        }))
    };
    for options in [cpu, gpu] {
        let [ignored, chased, fleeing] = [(0.0, 0.0), (20.0, 0.0), (20.0, 50.0)]
            .map(|(chase, flee)| distance_to_prey(chase, flee, options()));
        assert!(chased < 0.5 * ignored && fleeing > 1.5 * chased, "{ignored} {chased} {fleeing}");
    }
}

/// The first bird's forward and up.
fn attitude(simulation: &mut Simulation) -> [DVec3; 2] {
    let columns = simulation.moment([0.0; 3]).unwrap().views[0].columns.read(1).wait().unwrap();
    assert_eq!(columns.value(ID, 0), 0);
    [FORWARD, UP].map(|column| glam::Vec3::from(columns.value(column, 0)).as_dvec3())
}

#[test]
fn a_bird_turns_to_its_course_within_its_angular_limits() {
    for size in ["[9, 9]", "[9, 9, 9]"] {
        let keys = "boundary = 'open'\nlook_ahead = 0\nmax_turn_rate = 120\nmax_turn_acceleration = 400";
        let wall =
            "[colliders.wall]\nshape = 'plane'\nposition = [0.3, 0, 0]\nnormal = [-1, 0, 0]\nrestitution = 1";
        for mut simulation in
            on_both(&birds(&format!("size = {size}\n{keys}\n{wall}"), &[[0.0, 0.0, 0.0, 2.0, 0.0, 0.0]]))
        {
            let looks: Vec<DVec3> = (0..180)
                .map(|_| simulation.step(1).map(|()| attitude(&mut simulation)[0]).unwrap())
                .collect();
            let rates: Vec<f64> = looks
                .windows(2)
                .map(|pair| pair[0].cross(pair[1]).length().asin().to_degrees() / DT)
                .collect();
            assert_near(rates.iter().copied().fold(0.0, f64::max), 120.0, 0.2);
            assert!(rates.windows(2).all(|pair| (pair[1] - pair[0]).abs() / DT < 404.0));
            assert!(looks[179].distance(DVec3::NEG_X) < 1e-3);
        }
    }
}

#[test]
fn a_bird_banks_as_its_turn_demands() {
    // At 10 m/s on a circle of 10 m, the turn takes 10 m/s².
    let keys = "size = [9, 9, 9]\nboundary = 'open'\nspeed_limits = 10\n[forces.tether]\ntype = 'attractor'\nstrength = 10\nfalloff = 'none'";
    for mut simulation in on_both(&birds(keys, &[[10.0, 0.0, 0.0, 0.0, 10.0, 0.0]])) {
        let inward = -position(&elements_at(&mut simulation, 1.0)[0]).normalize();
        let [_, up] = attitude(&mut simulation);
        assert_near(up.dot(inward) / up.z, 10.0 / 9.81, 0.03);
    }
}

#[test]
fn color_tells_species_speed_or_heading() {
    let rows =
        [[0.0, 0.0, 0.0, 1.0, 0.0, 0.0], [0.0, 5.0, 0.0, -3.0, 0.0, 0.0], [5.0, 0.0, 0.0, 3.0, 0.0, 0.0]];
    let colors = |by: &str| {
        let keys = format!(
            "color_by = '{by}'\ncolor = '#f00'\nfast_color = '#00f'\nspecies.other = {{ count = 1, color = '#0f0' }}"
        );
        elements(&mut start(&birds(&keys, &rows), cpu())).iter().map(|bird| bird.color).collect::<Vec<_>>()
    };
    let (red, green, blue) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]);
    assert_eq!(colors("species"), [red, red, red, green]);
    assert_eq!(colors("speed")[..3], [red, blue, blue]);
    let by_heading = colors("heading");
    assert!(by_heading[0] == by_heading[2] && by_heading[0] != by_heading[1]);
}

#[test]
fn an_empty_flock_runs_and_a_contradictory_one_is_refused() {
    for mut simulation in on_both(&scene(&["flock.birds.count = 0"])) {
        assert_eq!(elements_at(&mut simulation, 0.11), []);
        assert_eq!(measure(&simulation, "polarization"), 0.0);
    }
    for (keys, words) in
        [("count = 5", "`initial` has 1 rows"), ("size = [5, 5]", "give `size` three numbers")]
    {
        let error = birds(keys, &[[0.0, 0.0, 1.0, 0.0, 0.0, 0.0]]).check().unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(words), "{error}");
    }
    for (keys, words) in
        [("flock.a.size = [1]", "two numbers"), ("flock.a = {}\nparticles.a.emitter = {}", "same name")]
    {
        assert!(Scene::parse(&format!("version = 1\n{keys}")).unwrap_err().to_string().contains(words));
    }
}
