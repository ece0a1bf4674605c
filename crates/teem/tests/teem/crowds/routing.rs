//! Finding the way, and finding it anew.

use teem::Command;

use super::*;

on_each_backend![
    the_exit_is_the_nearest_by_walking_and_not_as_the_crow_flies,
    waypoints_are_visited_in_order_before_the_exit,
    colliders_and_paint_are_walked_round,
    a_moving_collider_pushes_people_aside,
    a_dragged_goal_and_a_drawn_wall_are_followed_at_once,
    whoever_is_walled_in_is_reported_as_stuck_with_their_place,
];

fn walker(keys: &[&str]) -> Scene {
    crowd_at(&[[0.0, 0.0]], &[&["groups.one = { initial = 'start.csv', speed = 1.4 }"], keys].concat())
}

fn to_goal(keys: &[&str]) -> Scene {
    with(
        &walker(&[&["goals.end = { position = [6, 0], radius = 0.3 }"], keys].concat()),
        "groups.one.goals",
        "['end']",
    )
}

fn the_exit_is_the_nearest_by_walking_and_not_as_the_crow_flies(backend: Backend) {
    let scene = walker(&[
        "walls.screen = 'LINESTRING (1 -6, 1 6)'",
        "exits = { behind = 'LINESTRING (2 -1, 2 1)', open = 'LINESTRING (-5 -1, -5 1)' }",
    ]);
    for run in each_model(&scene, backend).map(Run::of) {
        assert!(run.arrived == 1.0 && run.ends().all(|end| end.x < -4.5));
    }
}

#[test]
fn a_way_over_open_ground_is_straight_in_every_direction() {
    for degrees in [0.0, 10.0, 22.5, 45.0, 200.0f64] {
        let goal = DVec2::from_angle(degrees.to_radians()) * 40.0;
        let scene = with(&with(&to_goal(&[]), "goals.end.position", goal), "model", "pedestrian");
        let run = Run::on(cpu, &scene);
        assert_near(run.last_arrival, 39.7 / 1.4 + 0.2, 0.25);
        let astray =
            run.path(0).into_iter().map(|place| place.perp_dot(goal).abs() / 40.0).fold(0.0, f64::max);
        assert!(astray < 0.6, "{astray} m at {degrees}°");
    }
}

#[test]
fn a_runner_does_not_leap_over_a_line() {
    for speed in 3..=10 {
        let scene = with(
            &walker(&["model = 'pedestrian'", "exits.out = 'LINESTRING (20 -5, 20 5)'"]),
            "groups.one.speed",
            speed,
        );
        // Getting up to speed costs the model's relaxation time.
        assert_near(Run::on(cpu, &scene).last_arrival, 20.0 / f64::from(speed) + 0.325, 0.1);
    }
}

fn waypoints_are_visited_in_order_before_the_exit(backend: Backend) {
    let scene = walker(&[
        "goals = { first.position = [3, 0], second.position = [0, 3] }",
        "exits.out = 'LINESTRING (-1 -1, 1 -1)'",
    ]);
    let scene = with(&with(&scene, "groups.one.goals", "['first', 'second']"), "groups.one.exits", "['out']");
    for run in each_model(&scene, backend).map(Run::of) {
        let [first, second] =
            [DVec2::X, DVec2::Y].map(|goal| run.when(0, |person| place(person).distance(3.0 * goal) < 0.6));
        assert!(run.arrived == 1.0 && first < second && run.ends().all(|end| end.y < -0.5));
    }
}

fn colliders_and_paint_are_walked_round(backend: Backend) {
    let obstacles = [
        "{ shape = 'box', position = [3, 0, 1], size = [2.4, 0.1, 2], rotation = [0, 0, 90] }",
        "{ shape = 'painted', plane = 'xy', strokes = [{ radius = 0.05, points = [[3, -1.2], [3, 1.2]] }] }",
    ];
    for obstacle in obstacles {
        let mut scene = to_goal(&[]);
        scene.set("colliders.floor", "{ shape = 'plane' }").unwrap();
        scene.set("colliders.obstacle", obstacle).unwrap();
        for run in each_model(&scene, backend).map(Run::of) {
            assert_eq!(run.arrived, 1.0);
            assert!(run.clearance(&[[3.0, -1.15], [3.0, 1.15]]) > 0.22);
        }
    }
}

fn a_moving_collider_pushes_people_aside(backend: Backend) {
    let mut scene = crowd_at(&[[0.0, 0.1]], &["groups.one.initial = 'start.csv'"]);
    scene.set("colliders.ball", "{ shape = 'sphere', radius = 0.5, position = [-1, 0, 0.9] }").unwrap();
    let path = "path = 'colliders.ball.position', times = [0, 2], values = [[-1, 0, 0.9], [1, 0, 0.9]]";
    scene.set("drivers.roll", format!("{{ {path} }}")).unwrap();
    for mut simulation in each_model(&scene, backend) {
        for time in (1..20).map(|frame| f64::from(frame) * FRAME) {
            let person = place(&elements_at(&mut simulation, time)[0]);
            assert!(person.distance(DVec2::new(time - 1.0, 0.0)) > 0.67);
        }
    }
}

fn a_dragged_goal_and_a_drawn_wall_are_followed_at_once(backend: Backend) {
    for mut simulation in each_model(&to_goal(&[]), backend) {
        simulation.advance_to(1.0).unwrap();
        simulation.apply(Command::set("crowd.people.goals.end.position", "[1, 4]")).unwrap();
        simulation.apply(Command::set("crowd.people.walls.new", "'LINESTRING (-1 2, 2.5 2)'")).unwrap();
        assert!(simulation.apply(Command::set("crowd.people.walls.unread", "'wall.wkt'")).is_err());
        let run = Run::of(simulation);
        assert!(run.arrived == 1.0 && run.ends().all(|end| end.distance(DVec2::new(1.0, 4.0)) < 0.5));
        assert!(run.clearance(&[[-1.0, 2.0], [2.5, 2.0]]) > 0.179);
    }
}

fn whoever_is_walled_in_is_reported_as_stuck_with_their_place(backend: Backend) {
    for mut simulation in each_model(&to_goal(&["patience = 2"]), backend) {
        let pen = "'LINESTRING (-1 -1, 1 -1, 1 1, -1 1, -1 -1)'";
        simulation.apply(Command::set("crowd.people.walls.pen", pen)).unwrap();
        follow(&mut simulation, 0.5, |_, _| {});
        let summary = simulation.summary().wait().unwrap();
        assert_eq!((summary.systems[0].measures["stuck"], simulation.time()), (1.0, 2.0));
        assert_eq!(summary.warnings, ["crowd.people: 1 person is stuck, at (0, 0)"]);
    }
}

#[test]
fn a_door_of_half_a_meter_is_found_in_a_square_kilometer() {
    let scene = crowd_at(
        &[[490.0, 480.0]],
        &[
            &format!("plan = {}", rect(0.0, 0.0, 1000.0, 1000.0)),
            "walls.divide = 'MULTILINESTRING ((500 0, 500 499.75), (500 500.25, 500 1000))'",
            &format!("exits.out = {}", rect(510.0, 470.0, 512.0, 480.0)),
            "groups.one = { initial = 'start.csv', speed = 1.4 }",
        ],
    );
    let run = Run::on(cpu, &scene);
    assert_eq!(run.arrived, 1.0);
    assert_near(run.length(0), 2.0 * 500f64.sqrt(), 0.7);
}

#[test]
fn nobody_tries_a_gap_that_is_too_narrow_at_any_angle() {
    for degrees in (0..90).step_by(7) {
        let turn = |point: [f64; 2]| {
            DVec2::from_angle(f64::from(degrees).to_radians()).rotate(point.into()).to_array()
        };
        let wall = |side: f64| listed([[1.0, 0.15 * side], [0.0, 1.5 * side]].into_iter().map(turn));
        let scene =
            to_goal(&[&format!("walls.funnel = 'MULTILINESTRING (({}), ({}))'", wall(-1.0), wall(1.0))]);
        let scene = with(&scene, "goals.end.position", format!("{:?}", turn([3.0, 0.0])));
        assert_eq!(Run::on(cpu, &with(&scene, "model", "pedestrian")).arrived, 1.0, "{degrees}°");
    }
}

/// Random thin walls at any angle, and bodies of mixed sizes at a run.
#[test]
fn nobody_crosses_a_wall_or_is_left_in_a_random_maze() {
    for seed in 0..12 {
        let mut bits = 0x9E37_79B9_7F4A_7C15_u64.wrapping_mul(seed + 1);
        let mut unit = || {
            bits = bits.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (bits >> 40) as f64 / f64::from(1 << 24)
        };
        let walls: Vec<[[f64; 2]; 2]> = (0..12)
            .map(|_| {
                let middle = DVec2::new(4.0 + 8.0 * unit(), 1.5 + 7.0 * unit());
                let half = DVec2::from_angle(7.0 * unit());
                [(middle - half).into(), (middle + half).into()]
            })
            .collect();
        let lines: Vec<_> = walls.iter().map(|ends| format!("({})", listed(ends.iter().copied()))).collect();
        let scene = crowd(&[
            &format!("model = '{}'", ["pedestrian", "weiss"][seed as usize % 2]),
            &format!("plan = {}", rect(0.0, 0.0, 15.0, 10.0)),
            &format!("walls.maze = 'MULTILINESTRING ({})'", lines.join(", ")),
            "exits.out = 'LINESTRING (14.5 4, 14.5 6)'",
            &format!(
                "groups.all = {{ count = 60, area = {}, radius = [0.15, 0.25], speed = [1, 2] }}",
                rect(0.0, 0.0, 2.8, 10.0)
            ),
        ]);
        let run = Run::on(cpu, &scene);
        assert_eq!(run.arrived, 60.0, "seed {seed}");
        assert!(walls.iter().all(|wall| run.clearance(wall) > 0.1), "seed {seed}");
    }
}
