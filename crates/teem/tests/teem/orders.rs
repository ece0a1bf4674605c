//! Reaching into a running simulation.

use glam::{DVec3, Quat, Vec3};
use teem::{Backend, Command, Element, EventKind, Scene, Simulation};

use crate::support::*;

/// A room with a wall across most of it, one person west of that, and room for two more.
fn room() -> Scene {
    scene(&[
        "[crowd.people]",
        "plan = 'POLYGON ((0 0, 9.9 0, 9.9 8, 10.1 8, 10.1 0, 20 0, 20 10, 0 10, 0 0))'",
        "exits.door = 'POLYGON ((0 9, 1 9, 1 10, 0 10, 0 9))'",
        "goals.desk.position = [15, 2]",
        "spare = 2",
        "groups.staff = { count = 1, area = 'POLYGON ((4 1, 5 1, 5 2, 4 2, 4 1))', speed = 1.5 }",
    ])
}

fn person(simulation: &mut Simulation, id: u64) -> Option<Element> {
    elements(simulation).into_iter().find(|person| person.id == id)
}

fn arrived(simulation: &Simulation) -> f64 {
    simulation.summary().wait().unwrap().systems[0].measures["arrived"]
}

#[test]
fn written_positions_and_velocities_are_flown_on_from() {
    let systems = [
        "particles.a.emitter.burst = 5",
        "flock.a = { count = 5, size = [1000, 1000, 1000], speed_limits = [0, 10] }",
    ];
    for mut simulation in systems.iter().flat_map(|system| on_both(&scene(&["dt = 0.01", system]))) {
        simulation.step(3).unwrap();
        let others = elements(&mut simulation);
        simulation.set_positions("a", &[3], &[[1.0, 2.0, 3.0]]).unwrap();
        simulation.set_velocities("a", &[3], &[[4.0, 0.0, 0.0]]).unwrap();
        assert_eq!(elements(&mut simulation)[..3], others[..3]);
        simulation.step(50).unwrap();
        assert_near(position(&elements(&mut simulation)[3]).distance([3.0, 2.0, 3.0].into()), 0.0, 1e-3);
    }
}

#[test]
fn a_cloth_that_is_moved_and_thrown_as_a_whole_keeps_its_shape() {
    for mut simulation in
        on_both(&scene(&["dt = 0.01", "cloth.a = { position = [0, 0, 3], air.density = 0 }"]))
    {
        let start = elements(&mut simulation);
        let ids: Vec<_> = start.iter().map(|vertex| vertex.id).collect();
        let moved: Vec<_> = start.iter().map(|vertex| (position(vertex) + DVec3::Y).into()).collect();
        simulation.set_positions("a", &ids, &moved).unwrap();
        simulation.set_velocities("a", &ids, &vec![[2.0, 0.0, 0.0]; ids.len()]).unwrap();
        for (now, then) in elements_at(&mut simulation, 0.1).iter().zip(&start) {
            assert_near(position(now).distance(position(then) + DVec3::new(0.2, 1.0, 0.0)), 0.0, 1e-3);
        }
    }
}

#[test]
fn bursts_leave_their_places_as_the_emitter_says_and_free_their_room() {
    let scene =
        scene(&["dt = 0.1", "particles.a = { capacity = 50, lifetime = 1, emitter.velocity = [0, 0, 2] }"]);
    for mut simulation in on_both(&scene) {
        simulation.step(7).unwrap();
        assert_eq!(simulation.burst("a", &[[1.0, 0.0, 0.0], [5.0, 0.0, 0.0]], 20).unwrap(), 0..40);
        for spark in elements_at(&mut simulation, 1.2) {
            let x = if spark.id < 20 { 1.0 } else { 5.0 };
            assert_near(position(&spark).distance([x, 0.0, 1.0].into()), 0.0, 1e-5);
            assert_near(spark.age.into(), 0.5, 1e-3);
        }
        // A GPU is not asked how many find room, so there the others use up their ids.
        let end = if simulation.backend() == Backend::Cpu { 50 } else { 80 };
        assert_eq!(simulation.burst("a", &[[0.0; 3]; 2], 20).unwrap(), 40..end);
        let summary = simulation.summary().wait().unwrap();
        assert!(summary.systems[0].count == 50 && summary.warnings[0].contains("capacity"));
        assert!(elements_at(&mut simulation, 1.7).iter().map(|spark| spark.id).eq(40..50));
        assert_eq!(simulation.burst("a", &[[0.0; 3]], 40).unwrap(), end..end + 40);
    }
}

#[test]
fn a_person_who_is_sent_goes_round_the_wall_and_arrives_once() {
    for options in [cpu(), gpu()] {
        let mut simulation = start(&room(), options.record_events());
        simulation.set_positions("people", &[0], &[[5.0, 2.0, 0.0]]).unwrap();
        simulation.send_people("people", &[0], "desk").unwrap();
        let mut arrivals = Vec::new();
        for _ in 0..60 {
            simulation.advance(0.27).unwrap();
            let events = simulation.take_events("people").wait().unwrap().into_iter();
            arrivals
                .extend(events.filter(|event| event.kind == EventKind::Arrival).map(|_| simulation.time()));
        }
        // Twice the hypotenuse of 5 and 6 m, at 1.5 m/s.
        assert_eq!(arrivals.len(), 1);
        assert_near(arrivals[0], 2.0 * 61f64.sqrt() / 1.5, 1.0);
        assert_near(
            position(&person(&mut simulation, 0).unwrap()).distance([15.0, 2.0, 0.0].into()),
            0.0,
            1.0,
        );
        simulation.send_people("people", &[0], "door").unwrap();
        assert!(elements_at(&mut simulation, 40.0).is_empty());
    }
}

#[test]
fn a_person_who_is_steered_keeps_that_velocity_until_a_wall() {
    for model in ["pedestrian", "weiss"] {
        let mut scene = room();
        scene.set("crowd.people.model", model).unwrap();
        for mut simulation in on_both(&scene) {
            simulation.steer_people("people", &[0], &[[-0.3, 0.4]]).unwrap();
            let walker = elements_at(&mut simulation, 4.0)[0];
            assert_near(velocity(&walker).distance([-0.3, 0.4, 0.0].into()), 0.0, 0.02);
            assert_near(
                (Quat::from_array(walker.rotation) * Vec3::X).dot([-0.6, 0.8, 0.0].into()).into(),
                1.0,
                0.01,
            );
            simulation.steer_people("people", &[0], &[[0.0, 0.0]]).unwrap();
            assert_near(velocity(&elements_at(&mut simulation, 8.0)[0]).length(), 0.0, 0.02);
            simulation.steer_people("people", &[0], &[[100.0, 0.0]]).unwrap();
            assert_near(velocity(&elements_at(&mut simulation, 11.0)[0]).length(), 1.5, 0.1);
            assert!(elements_at(&mut simulation, 15.0)[0].position[0] < 9.9 || model == "weiss");
        }
    }
}

#[test]
fn people_come_and_go_without_end_under_new_ids() {
    for mut simulation in on_both(&room()) {
        assert_eq!(
            simulation.add_people("people", "staff", &[[2.0, 8.0, 0.0], [18.0, 2.0, 0.0]]).unwrap(),
            1..3
        );
        assert_eq!(person(&mut simulation, 2).unwrap().position, [18.0, 2.0, 0.0]);
        let one_more = simulation.add_people("people", "staff", &[[3.0, 3.0, 0.0]]);
        // A GPU is not asked whether there is room, so there the summary tells.
        let (complaint, next_id) = match simulation.backend() {
            Backend::Cpu => (one_more.unwrap_err().to_string(), 3),
            _ => (simulation.summary().wait().unwrap().warnings.concat(), one_more.unwrap().end),
        };
        assert!(complaint.contains("spare") && elements(&mut simulation).len() == 3, "{complaint}");
        simulation.remove_people("people", &[2]).unwrap();
        assert!(elements_at(&mut simulation, 15.0).is_empty());
        assert_eq!(arrived(&simulation), 2.0);

        assert_eq!(
            simulation.add_people("people", "staff", &[[2.0, 8.0, 0.0]; 3]).unwrap(),
            next_id..next_id + 3
        );
        let snapshot = simulation.snapshot().wait().unwrap();
        assert_near(elements_at(&mut simulation, 15.55)[0].age.into(), 0.55, 1e-4);
        assert!(elements_at(&mut simulation, 25.0).is_empty());
        let end = hash(&simulation);
        assert_eq!(arrived(&simulation), 5.0);
        simulation.restore(&snapshot).unwrap();
        simulation.advance_to(25.0).unwrap();
        assert_eq!(hash(&simulation), end);
    }
}

#[test]
fn between_two_steps_the_rest_of_the_motion_is_added_to_what_is_set() {
    let systems = [
        "particles.a.emitter = { burst = 5, velocity = [1, 0, 0] }",
        "flock.a = { count = 5, size = [1000, 1000], boundary = 'wrap' }",
        "forces.g = { type = 'uniform', acceleration = [0, 0, -1] }\ncloth.a = { grid = [4, 4], position = [3, 0, 3] }",
        "[crowd.a]\nplan = 'POLYGON ((0 0, 90 0, 90 9, 0 9, 0 0))'\nexits.out = 'LINESTRING (90 0, 90 9)'\n\
         groups.all = { count = 5, area = 'POLYGON ((2 2, 7 2, 7 7, 2 7, 2 2))' }",
    ];
    for mut simulation in systems.iter().flat_map(|system| on_both(&scene(&["dt = 0.1", system]))) {
        let (shown, before) = (elements_at(&mut simulation, 1.03)[3], hash(&simulation));
        simulation.set_positions("a", &[3], &[shown.position]).unwrap();
        simulation.set_velocities("a", &[3], &[shown.velocity]).unwrap();
        assert_eq!(hash(&simulation), before);

        let end = position(&elements_at(&mut start(simulation.scene(), cpu()), 1.1)[3]);
        simulation.set_positions("a", &[3], &[(position(&shown) + DVec3::Y).into()]).unwrap();
        assert_near(position(&elements(&mut simulation)[3]).distance(position(&shown) + DVec3::Y), 0.0, 1e-4);
        assert_near(position(&elements_at(&mut simulation, 1.1)[3]).distance(end + DVec3::Y), 0.0, 2e-3);
    }
}

#[test]
fn a_gpu_passes_over_those_who_have_left_or_cannot_get_there() {
    let mut simulation = start(&room(), gpu());
    simulation.apply(Command::set("crowd.people.goals.moon.position", "[50, 50]")).unwrap();
    simulation.add_people("people", "staff", &[[2.0, 8.0, 0.0]]).unwrap();
    simulation.remove_people("people", &[1]).unwrap();
    assert!(simulation.remove_people("people", &[2]).unwrap_err().to_string().contains("id 2"));
    let state = |simulation: &Simulation| simulation.snapshot().wait().unwrap();
    let before = state(&simulation);
    simulation.steer_people("people", &[1], &[[1.0, 0.0]]).unwrap();
    simulation.set_positions("people", &[1], &[[3.0, 3.0, 0.0]]).unwrap();
    let after = hash(&simulation);
    simulation.restore(&before).unwrap();
    assert_eq!(hash(&simulation), after);
    simulation.send_people("people", &[0], "moon").unwrap();
    simulation.advance_to(15.0).unwrap();
    assert_eq!(arrived(&simulation), 1.0);
}

#[test]
fn a_goal_can_move_or_vanish_under_those_who_are_sent_there() {
    let mut simulation = start(&room(), cpu());
    simulation.apply(Command::set("crowd.people.goals.bench.position", "[8, 2]")).unwrap();
    simulation.send_people("people", &[0], "bench").unwrap();
    simulation.apply(Command::remove("crowd.people.goals.desk")).unwrap();
    simulation.apply(Command::set("crowd.people.goals.bench.position", "[5, 7]")).unwrap();
    assert_near(position(&elements_at(&mut simulation, 8.0)[0]).distance([5.0, 7.0, 0.0].into()), 0.0, 1.0);
    simulation.set_positions("people", &[0], &[[2.0, 2.0, 0.0]]).unwrap();
    simulation.send_people("people", &[0], "bench").unwrap();
    simulation.apply(Command::remove("crowd.people.goals.bench")).unwrap();
    assert_near(position(&elements_at(&mut simulation, 12.0)[0]).distance([2.0, 2.0, 0.0].into()), 0.0, 0.1);
}

#[test]
fn an_order_that_is_refused_changes_nothing() {
    let mut simulation = start(&room(), cpu());
    simulation.apply(Command::set("crowd.people.goals.moon.position", "[50, 50]")).unwrap();
    let before = hash(&simulation);
    let refusals = [
        (simulation.set_positions("people", &[0, 7], &[[2.0, 2.0, 0.0]; 2]), "id 7"),
        (simulation.set_positions("people", &[0], &[[30.0, 2.0, 0.0]]), "no floor"),
        (simulation.set_positions("people", &[0], &[[2.0, 2.0, 3.0]]), "no floor"),
        (simulation.set_positions("people", &[0], &[[f64::NAN; 3]]), "finite"),
        (simulation.set_velocities("people", &[0], &[]), "1 ids and 0 rows"),
        (simulation.send_people("people", &[0], "dsek"), "`desk`"),
        (simulation.send_people("people", &[0], "moon"), "cannot be reached"),
        (simulation.remove_people("peple", &[0]), "`people`"),
        (simulation.add_people("people", "staf", &[]).map(drop), "`staff`"),
        (
            simulation.add_people("people", "staff", &[[2.0, 2.0, 0.0], [10.0, 2.0, 0.0]]).map(drop),
            "no floor",
        ),
        (simulation.burst("people", &[], 1).map(drop), "only particles"),
        (simulation.advance(-1.0), "cannot pass"),
    ];
    for (refusal, words) in refusals {
        let error = refusal.expect_err(words);
        assert!(error.is_bad_input() && error.to_string().contains(words), "{error}");
    }
    assert_eq!(hash(&simulation), before);
}

#[test]
fn uneven_frames_move_smoothly_and_miss_no_event() {
    let lines = [
        "dt = 0.1",
        "particles.a.emitter = { burst = 1, velocity = [2, 0, 0] }",
        "particles.b = { lifetime = [0.1, 1.5], emitter.burst = 500 }",
    ];
    let (mut simulation, mut clock, mut dead) =
        (start(&scene(&lines), cpu().record_events()), 0.0, Vec::new());
    for elapsed in [0.016, 0.0, 0.007, 0.35, 0.027, 0.1].repeat(4) {
        simulation.advance(elapsed).unwrap();
        clock += elapsed;
        assert_near(elements(&mut simulation)[0].position[0], 2.0 * clock, 1e-4);
        dead.extend(simulation.take_events("b").wait().unwrap().iter().map(|event| event.id));
    }
    dead.sort_unstable();
    assert_eq!(dead, Vec::from_iter(0..500));
}
