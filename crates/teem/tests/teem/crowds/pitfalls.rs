//! Failures that users have reported of other simulators.

use super::*;

on_each_backend![
    two_who_meet_exactly_head_on_pass_each_other,
    one_walks_round_a_corner_by_nearly_the_shortest_way,
    a_goal_straight_behind_a_pillar_is_reached,
    two_hundred_who_press_on_a_wall_of_two_centimeters_stay_before_it,
    fifty_who_start_on_one_point_are_eased_apart,
    a_row_of_standing_people_before_the_goal_is_got_past,
    polygons_may_be_wound_either_way,
    a_plan_in_survey_coordinates_behaves_as_at_the_origin,
];

fn two_who_meet_exactly_head_on_pass_each_other(backend: Backend) {
    let scene = crowd(&[
        "groups.pair = { count = 2, circle.radius = 3, speed = 1.3, radius = 0.2 }",
        "weiss.avoidance = false",
    ]);
    for simulation in
        each_model(&scene, backend).chain([start(&with(&scene, "weiss.avoidance", true), backend())])
    {
        let run = Run::of(simulation);
        assert_eq!(run.arrived, 2.0);
        assert!(run.last_arrival < 6.5, "{}", run.last_arrival);
        assert!(run.path(0).into_iter().zip(run.path(1)).all(|(a, b)| a.distance(b) > 0.38));
    }
}

fn one_walks_round_a_corner_by_nearly_the_shortest_way(backend: Backend) {
    let scene = crowd_at(
        &[[1.0, 1.0]],
        &[
            "plan = 'POLYGON ((0 0, 6 0, 6 6, 4 6, 4 2, 0 2, 0 0))'",
            "exits.out = 'LINESTRING (4 5.5, 6 5.5)'",
            "groups.one = { initial = 'start.csv', speed = 1.3 }",
        ],
    );
    for run in each_model(&scene, backend).map(Run::of) {
        assert_eq!(run.arrived, 1.0);
        assert!(run.clearance(&[[0.0, 2.0], [4.0, 2.0], [4.0, 6.0]]) > 0.179);
        // A string round the corner.
        assert!(run.length(0) < 1.08 * (10f64.sqrt() + 3.5), "{}", run.length(0));
        assert!(run.last_arrival < 6.6, "{}", run.last_arrival);
    }
}

fn a_goal_straight_behind_a_pillar_is_reached(backend: Backend) {
    let scene = crowd_at(
        &[[-3.0, 0.0]],
        &[
            &format!("walls.pillar = {}", rect(-0.5, -0.5, 0.5, 0.5)),
            "goals.behind = { position = [1.5, 0], radius = 0.2 }",
            "groups.one = { initial = 'start.csv', goals = ['behind'], speed = 1.3 }",
        ],
    );
    for run in each_model(&scene, backend).map(Run::of) {
        assert_eq!(run.arrived, 1.0);
        assert!(run.last_arrival < 5.0, "{}", run.last_arrival);
        assert!(run.clearance(&[[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]]) > 0.179);
    }
}

/// They wait for a door in it to open.
fn two_hundred_who_press_on_a_wall_of_two_centimeters_stay_before_it(backend: Backend) {
    let waiting = crowd(&[
        "plan = 'POLYGON ((-9 -2, 0 -2, 0 -0.5, 0.02 -0.5, 0.02 -2, 3 -2, 3 2, 0.02 2, 0.02 0.5, 0 0.5, 0 2, -9 2, -9 -2))'",
        "exits.out = 'LINESTRING (2.5 -2, 2.5 2)'",
        "doors.shut = { line = 'LINESTRING (0.01 -0.5, 0.01 0.5)', opens = 1000 }",
        &format!("groups.all = {{ count = 200, speed = 3, area = {} }}", rect(-9.0, -2.0, 0.0, 2.0)),
    ]);
    for mut simulation in each_model(&waiting, backend) {
        let front = |people: &[Element]| people.iter().map(|person| person.position[0]).fold(-9.0, f64::max);
        let mut people = Vec::new();
        for frame in 0..30 {
            people = elements_at(&mut simulation, f64::from(frame) * 2.0 * FRAME);
            assert!(front(&people) < -0.1, "{}", front(&people));
        }
        assert_eq!(people.len(), 200);
        assert!(people.iter().filter(|person| person.position[0] > -0.25).count() >= 6);
    }
}

fn fifty_who_start_on_one_point_are_eased_apart(backend: Backend) {
    let scene = crowd_at(&[[2.0, 3.0]; 50], &["groups.heap.initial = 'start.csv'"]);
    for mut simulation in each_model(&scene, backend) {
        let mut people = elements(&mut simulation);
        for frame in 1..=40 {
            let before: HashMap<_, _> = people.iter().map(|person| (person.id, place(person))).collect();
            people = elements_at(&mut simulation, f64::from(frame) * FRAME);
            // Nobody is flung faster than a jog.
            assert!(people.iter().all(|person| place(person).distance(before[&person.id]) < 3.5 * FRAME));
        }
        assert_eq!(people.len(), 50);
        assert!(overlaps(&people).iter().all(|depth| *depth < 0.1), "{:?}", overlaps(&people));
        assert!(people.iter().all(|person| place(person).distance(DVec2::new(2.0, 3.0)) < 3.0));
    }
}

fn a_row_of_standing_people_before_the_goal_is_got_past(backend: Backend) {
    let row: Vec<_> = (-5..=5).map(|place| [0.0, 0.37 * f64::from(place)]).collect();
    let scene = crowd_at(
        &row,
        &[
            "goals.behind = { position = [1.5, 0], radius = 0.3 }",
            "groups.row = { initial = 'start.csv', speed = 0 }",
            &format!(
                "groups.one = {{ count = 1, area = {}, arrangement = 'rows', goals = ['behind'], speed = 1.3 }}",
                rect(-3.5, -0.5, -2.5, 0.5)
            ),
        ],
    );
    for run in each_model(&scene, backend).map(Run::of) {
        assert_eq!((run.arrived, run.stuck), (1.0, 0.0));
        assert!(run.last_arrival < 30.0, "{}", run.last_arrival);
    }
}

/// A room with a pillar and a table, from the corners of those three and of its exit and start area.
fn room(text: impl Fn(&[[f64; 2]]) -> String) -> Scene {
    let [outline, pillar, table, exit, area] = [
        [0.0, 0.0, 7.0, 4.0],
        [3.0, 1.5, 4.0, 2.5],
        [4.5, 0.0, 5.0, 1.0],
        [6.0, 1.0, 7.0, 3.0],
        [0.0, 0.0, 2.0, 4.0],
    ]
    .map(|[west, south, east, north]| {
        text(&[[west, south], [east, south], [east, north], [west, north], [west, south]])
    });
    crowd(&[
        &format!("plan = 'POLYGON (({outline}), ({pillar}))'"),
        &format!("walls.table = 'POLYGON (({table}))'"),
        &format!("exits.out = 'POLYGON (({exit}))'"),
        &format!("groups.all = {{ count = 8, arrangement = 'rows', area = 'POLYGON (({area}))' }}"),
    ])
}

/// Asserts that the runs of two scenes are the same, but for a shift.
fn assert_alike(plain: &Scene, other: &Scene, shift: DVec2, backend: Backend) {
    for (plain, other) in each_model(plain, backend).map(Run::of).zip(each_model(other, backend).map(Run::of))
    {
        assert_eq!((plain.arrived, other.arrived), (8.0, 8.0));
        for id in 0..8 {
            let gaps = plain.path(id).into_iter().zip(other.path(id)).map(|(a, b)| a.distance(b - shift));
            assert!(gaps.fold(0.0, f64::max) < 1e-3);
        }
        assert_eq!(plain.last_arrival, other.last_arrival);
    }
}

fn polygons_may_be_wound_either_way(backend: Backend) {
    let [left, right] = [
        room(|corners| listed(corners.iter().copied())),
        room(|corners| listed(corners.iter().rev().copied())),
    ];
    assert_alike(&left, &right, DVec2::ZERO, backend);
}

fn a_plan_in_survey_coordinates_behaves_as_at_the_origin(backend: Backend) {
    let shift = DVec2::new(500_000.0, 5_700_000.0);
    let [near, far] = [DVec2::ZERO, shift].map(|shift| {
        room(|corners| listed(corners.iter().map(|corner| (DVec2::from(*corner) + shift).into())))
    });
    assert_alike(&near, &far, shift, backend);
}
