//! Who the people are, and where and when they start.

use super::*;

on_each_backend![
    speeds_and_radii_follow_their_distributions,
    people_stand_for_their_reaction_time,
    a_files_rows_are_its_peoples_ids,
    an_inflow_keeps_to_its_rate,
    an_inflow_that_is_too_fast_waits_for_room,
    a_crowd_of_nobody_is_over_at_once,
];

fn field(keys: &str) -> Scene {
    crowd(&[
        &format!("plan = {}", rect(0.0, 0.0, 40.0, 3000.0)),
        "exits.out = 'LINESTRING (39 0, 39 3000)'",
        &format!("groups.all = {{ count = 1000, area = {}, {keys} }}", rect(1.0, 0.0, 2.0, 3000.0)),
    ])
}

fn speeds_and_radii_follow_their_distributions(backend: Backend) {
    let scene = field("arrangement = 'rows', speed = { mean = 1.2, sd = 0.2 }, radius = [0.15, 0.25]");
    let mut simulation = start(&scene, backend());
    let people = elements_at(&mut simulation, 3.0);
    assert_uniform(&people, |person| (f64::from(person.radius) - 0.15) / 0.1);
    let deviations = || people.iter().map(|person| (velocity(person).length() - 1.2) / 0.2);
    assert_near(mean(deviations()), 0.0, 0.1);
    assert_near(mean(deviations().map(|deviation| deviation * deviation)), 1.0, 0.12);
    assert!(deviations().all(|deviation| deviation.abs() < 2.501));
}

fn people_stand_for_their_reaction_time(backend: Backend) {
    for mut simulation in each_model(&field("arrangement = 'rows', reaction_time = [1, 3]"), backend) {
        for (time, share) in [(0.9, 0.0), (2.0, 0.5), (3.2, 1.0)] {
            let people = elements_at(&mut simulation, time);
            let tolerance = if share == 0.5 { 0.07 } else { 0.0 };
            assert_near(
                mean(people.iter().map(|person| f64::from(person.velocity[0] > 0.0))),
                share,
                tolerance,
            );
        }
    }
}

#[test]
fn skewed_reaction_times_have_the_mean_and_deviation_that_were_asked_for() {
    for (keys, sd) in [("sd = 6", 6.0), ("sd = 4.5, shape = 'log-normal'", 4.5)] {
        let scene = field(&format!("arrangement = 'rows', reaction_time = {{ mean = 6, {keys} }}"));
        let mut starts = HashMap::new();
        follow(&mut start(&scene, cpu()), FRAME, |time, people| {
            for person in people.iter().filter(|person| person.velocity[0] > 0.0) {
                starts.entry(person.id).or_insert(time - FRAME);
            }
        });
        // Three standard errors of a thousand draws.
        assert_near(mean(starts.values().copied()), 6.0, 0.1 * sd);
        assert_near(mean(starts.values().map(|time| (time - 6.0).powi(2))).sqrt(), sd, 0.17 * sd);
    }
}

#[test]
fn nobody_starts_within_an_exit_unless_the_scene_says_so() {
    let keys = [
        format!("plan = {}", rect(0.0, 0.0, 10.0, 5.0)),
        format!("exits.out = {}", rect(5.0, 0.0, 10.0, 5.0)),
    ];
    let people = elements(&mut start(&crowd(&[&keys[0], &keys[1], "groups.all.count = 40"]), cpu()));
    assert!(people.len() == 40 && people.iter().all(|person| person.position[0] <= 5.0));
}

#[test]
fn walls_make_pedestrians_but_a_wall_that_is_drawn_later_changes_nobody() {
    let wall = "'LINESTRING (5 5, 5 9)'";
    let open = crowd(&["goals.end.position = [9, 0]", "groups.all = { count = 3, goals = ['end'] }"]);
    assert_eq!((open.dt(), with(&open, "walls.new", wall).dt()), (0.02, 0.1));
    let mut simulation = start(&open, cpu());
    let before = simulation.snapshot().wait().unwrap();
    simulation.apply(teem::Command::set("crowd.people.walls.new", wall)).unwrap();
    assert_eq!(simulation.scene().dt(), 0.02);
    simulation.restore(&before).unwrap();
    assert_eq!(Run::of(simulation).arrived, 3.0);
}

#[test]
fn an_area_is_filled_evenly_and_without_overlap() {
    let scene = crowd(&[
        &format!("groups.all = {{ count = 1000, area = {} }}", rect(0.0, 0.0, 20.0, 20.0)),
        &format!("walls.block = {}", rect(-1.0, 5.0, 21.0, 7.0)),
    ]);
    let people = elements(&mut start(&scene, cpu()));
    assert!(overlaps(&people).is_empty());
    assert!(people.iter().all(|person| (person.position[1] - 6.0).abs() > 1.179));
    assert_uniform(&people, |person| person.position[0] / 20.0);
}

fn a_files_rows_are_its_peoples_ids(backend: Backend) {
    let places = [[5.0, 1.0], [-3.0, 2.0], [0.5, -7.0]];
    let mut simulation = start(&crowd_at(&places, &["groups.all.initial = 'start.csv'"]), backend());
    let people = elements_at(&mut simulation, 0.2);
    assert!(
        people.len() == 3 && people.iter().all(|person| place(person) == places[person.id as usize].into())
    );
}

fn inflow(rate: f64) -> Scene {
    crowd(&[
        &format!("plan = {}", rect(0.0, 0.0, 5.0, 2.0)),
        "exits.out = 'LINESTRING (4.5 0, 4.5 2)'",
        &format!("groups.all = {{ count = 12, rate = {rate}, area = {} }}", rect(0.0, 0.0, 1.0, 2.0)),
    ])
}

fn an_inflow_keeps_to_its_rate(backend: Backend) {
    for run in each_model(&inflow(2.0), backend).map(Run::of) {
        assert_eq!(run.arrived, 12.0);
        let delays = || (0..12).map(|id| run.when(id, |_| true) - id as f64 / 2.0);
        assert!(delays().all(|delay| (-1e-6..0.6).contains(&delay)) && mean(delays()) < 0.15);
    }
}

fn an_inflow_that_is_too_fast_waits_for_room(backend: Backend) {
    for mut simulation in each_model(&inflow(1000.0), backend) {
        follow(&mut simulation, FRAME, |_, people| {
            assert!(overlaps(&people).iter().all(|depth| *depth < 0.2))
        });
        assert_eq!(measure(&simulation, "arrived"), 12.0);
    }
}

fn a_crowd_of_nobody_is_over_at_once(backend: Backend) {
    for scene in [crowd(&[]), crowd(&["groups.none.count = 0"])] {
        let mut simulation = start(&scene, backend());
        assert!(simulation.is_over().wait().unwrap());
        assert!(elements_at(&mut simulation, 0.1).is_empty());
    }
}
