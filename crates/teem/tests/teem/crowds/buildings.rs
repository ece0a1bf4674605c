//! Exits, zones, doors, floors and stairs, with the model `pedestrian`.

use super::*;

on_each_backend![
    some_leave_a_queue_for_a_quicker_exit,
    a_door_passes_what_experiments_measure_or_what_the_imo_allows,
    a_zone_slows_people_by_its_factor,
    people_wait_at_a_door_until_it_opens_and_are_not_stuck,
    a_door_that_closes_turns_people_to_another_exit_or_leaves_them_stuck,
    stairs_are_walked_at_their_speeds_and_heights,
    two_floors_merge_on_a_stair_and_queue_for_it,
    people_on_different_floors_do_not_meet,
];

/// One person at x = 3 in a corridor of 12 m, with an exit at its east end.
fn corridor(keys: &[&str]) -> Scene {
    let plan = format!("plan = {}", rect(0.0, 0.0, 12.0, 2.0));
    let common = [
        &plan,
        "exits.east = 'LINESTRING (11.5 0, 11.5 2)'",
        "groups.one = { initial = 'start.csv', speed = 1 }",
    ];
    crowd_at(&[[3.0, 1.0]], &[&common, keys].concat())
}

/// A hall with a door of 1 m near the people, and another that is 8 m further on.
fn hall(keys: &str) -> Scene {
    crowd(&[
        &format!("plan = {}", rect(0.0, 0.0, 18.0, 10.0)),
        "walls.divide = 'LINESTRING (11.5 8, 11.5 10)'",
        &format!("walls.west = {}", rect(0.0, 8.0, 7.0, 8.3)),
        &format!("walls.middle = {}", rect(8.0, 8.0, 15.0, 8.3)),
        &format!("walls.east = {}", rect(16.0, 8.0, 18.0, 8.3)),
        "exits = { near = 'LINESTRING (6 9.5, 9 9.5)', far = 'LINESTRING (14 9.5, 17 9.5)' }",
        &format!("groups.all = {{ count = 120, area = {}, {keys} }}", rect(0.0, 0.0, 8.0, 7.0)),
    ])
}

fn by_far_exit(run: &Run) -> usize {
    assert_eq!(run.arrived, 120.0);
    run.ends().filter(|end| end.x > 12.0).count()
}

#[test]
fn people_take_the_nearest_exit_or_the_one_that_they_are_given() {
    assert_eq!(by_far_exit(&Run::on(cpu, &hall("choice = 'nearest'"))), 0);
    assert_eq!(by_far_exit(&Run::on(cpu, &hall("exits = ['far']"))), 120);
}

fn some_leave_a_queue_for_a_quicker_exit(backend: Backend) {
    let nearest = Run::on(cpu, &hall("choice = 'nearest'"));
    let run = Run::on(backend, &hall("choice = 'quickest'"));
    assert!((15..60).contains(&by_far_exit(&run)), "{}", by_far_exit(&run));
    assert!(run.last_arrival < 0.85 * nearest.last_arrival);
}

fn a_door_passes_what_experiments_measure_or_what_the_imo_allows(backend: Backend) {
    for (preset, allowed) in [("measured", 0.85 * 1.9..1.15 * 1.9), ("cautious", 0.85 * 0.91..1.33)] {
        let run = Run::on(backend, &with(&hall("choice = 'nearest'"), "pedestrian.preset", preset));
        let mut times: Vec<_> = (0..120).map(|id| run.when(id, |person| person.position[1] > 8.0)).collect();
        times.sort_by(f64::total_cmp);
        let flow = 96.0 / (times[108] - times[12]);
        assert!(allowed.contains(&flow), "{preset}: {flow}");
    }
}

fn a_zone_slows_people_by_its_factor(backend: Backend) {
    let zone = format!("zones.mud = {{ area = {}, speed_factor = 0.4 }}", rect(5.0, 0.0, 8.0, 2.0));
    let run = Run::on(backend, &corridor(&[&zone]));
    let at = |x: f64| run.when(0, |person| person.position[0] > x);
    assert_near(at(7.5) - at(5.5), 2.0 / 0.4, 0.15);
    assert_near(at(11.0) - at(9.0), 2.0, 0.15);
}

fn people_wait_at_a_door_until_it_opens_and_are_not_stuck(backend: Backend) {
    let scene = corridor(&["patience = 3", "doors.gate = { line = 'LINESTRING (6 0, 6 2)', opens = 10 }"]);
    let run = Run::on(backend, &scene);
    assert!(run.when(0, |person| person.position[0] > 5.0) < 3.0);
    assert_near(run.when(0, |person| person.position[0] > 6.0), 10.5, 0.5);
    assert_eq!((run.arrived, run.stuck), (1.0, 0.0));
}

fn a_door_that_closes_turns_people_to_another_exit_or_leaves_them_stuck(backend: Backend) {
    let door = "doors.gate = { line = 'LINESTRING (1 0, 1 2)', closes = 1 }";
    let run = Run::on(backend, &corridor(&[door, "exits.west = 'LINESTRING (0.5 0, 0.5 2)'"]));
    assert!(run.when(0, |person| person.position[0] < 2.4) < 1.0);
    assert!(run.arrived == 1.0 && run.ends().all(|end| end.x > 11.0));
    let scene = corridor(&["patience = 3", "doors.gate = { line = 'LINESTRING (6 0, 6 2)', closes = 1 }"]);
    let run = Run::on(backend, &scene);
    assert_eq!((run.arrived, run.stuck), (0.0, 1.0));
}

/// Three floors over one another, 3 m apart, with flights of 5 m along their slope.
fn tower(keys: &[&str]) -> Scene {
    let plan = rect(0.0, 0.0, 10.0, 6.0);
    let flight = "width = 1.4, speed_up = 0.5, speed_down = 0.8";
    let building = [
        format!("plan = {plan}"),
        format!("floors.first = {{ plan = {plan}, elevation = 3 }}"),
        format!("floors.second = {{ plan = {plan}, elevation = 6 }}"),
        format!(
            "stairs.low = {{ lower = 'ground', upper = 'first', bottom = [3, 5], top = [7, 5], {flight} }}"
        ),
        format!(
            "stairs.high = {{ lower = 'first', upper = 'second', bottom = [7, 1], top = [3, 1], {flight} }}"
        ),
    ];
    crowd(&[&building.each_ref().map(String::as_str)[..], keys].concat())
}

fn stairs_are_walked_at_their_speeds_and_heights(backend: Backend) {
    let down = [
        "exits.out = 'LINESTRING (0.5 0, 0.5 6)'",
        "groups.one = { count = 1, floor = 'first', speed = 1.34 }",
    ];
    let up =
        ["floors.first.exits.out = 'LINESTRING (9.5 0, 9.5 6)'", "groups.one = { count = 1, speed = 1.34 }"];
    for ([exit, group], speed) in [(down, 0.8), (up, 0.5)] {
        let (key, line) = exit.split_once(" = ").unwrap();
        let run = Run::on(backend, &with(&tower(&[group]), key, line));
        let on_stair: Vec<_> =
            run.everyone().filter(|person| (0.001..2.999).contains(&person.position[2])).collect();
        assert_near(on_stair.len() as f64 * FRAME, 5.0 / speed, 0.3);
        for person in on_stair {
            assert_near(person.position[2], 0.75 * (person.position[0] - 3.0), 1e-3);
        }
        assert_eq!(run.arrived, 1.0);
    }
}

fn two_floors_merge_on_a_stair_and_queue_for_it(backend: Backend) {
    let scene = tower(&[
        "exits.out = 'LINESTRING (0.5 0, 0.5 6)'",
        "groups = { lower = { count = 30, floor = 'first' }, upper = { count = 30, floor = 'second' } }",
    ]);
    let run = Run::on(backend, &scene);
    assert_eq!(run.arrived, 60.0);
    // People pass down a stair at about one a second for each meter of its width.
    assert!((35.0..75.0).contains(&run.last_arrival), "{}", run.last_arrival);
    let steps = run.tracks.values().flat_map(|track| track.windows(2));
    assert!(steps.map(|step| position(&step[0].1).distance(position(&step[1].1))).all(|step| step < 0.35));
}

fn people_on_different_floors_do_not_meet(backend: Backend) {
    let floor = |floor: &str| format!("groups.{floor} = {{ initial = 'start.csv', floor = '{floor}' }}");
    let keys = ["floors = { low.elevation = 0, high.elevation = 3 }", &floor("low"), &floor("high")];
    for mut simulation in each_model(&crowd_at(&[[1.0, 1.0]], &keys), backend) {
        let places: Vec<_> = elements_at(&mut simulation, 0.5).iter().map(|person| person.position).collect();
        assert_eq!(places, [[1.0, 1.0, 0.0], [1.0, 1.0, 3.0]]);
    }
}
