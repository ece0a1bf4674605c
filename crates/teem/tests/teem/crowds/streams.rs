//! Streams of pedestrians round turns, down stairs and against one another.

use rayon::prelude::*;

use super::*;

on_each_backend![
    a_u_turn_passes_most_of_what_the_straight_corridor_does,
    two_who_meet_in_a_seat_row_both_get_out,
    two_streams_take_turns_at_a_gate,
    slow_walkers_are_slow_on_stairs_too,
];

fn a_u_turn_passes_most_of_what_the_straight_corridor_does(backend: Backend) {
    let legs = [
        ("0 -16, 2.4 -16", "0 -15.5, 2.4 -15.5"),
        ("0 -9, 5 -9, 5 -1, 2.6 -1, 2.6 -6.6, 2.4 -6.6", "2.6 -1.5, 5 -1.5"),
    ];
    let [straight, turning] = legs.map(|(corridor, exit)| {
        let scene = crowd(&[
            &format!("plan = 'POLYGON ((2.4 0, 8 0, 8 14, -4 14, -4 0, 0 0, {corridor}, 2.4 0))'"),
            &format!("exits.out = 'LINESTRING ({exit})'"),
            &format!("groups.all = {{ count = 200, area = {} }}", rect(-4.0, 2.0, 8.0, 14.0)),
        ]);
        steady_flow(&scene, backend())
    });
    assert!(straight > 3.4 && turning > 0.8 * straight, "{straight} and {turning}");
}

/// A room that empties down two flights and a half landing.
fn dog_leg(width: f64) -> Scene {
    let (east, flight) = (2.0 * width + 0.2, format!("width = {width}"));
    crowd(&[
        &format!("plan = {}", rect(0.0, 0.0, width, 5.0)),
        &format!("exits.out = 'LINESTRING (0 4, {width} 4)'"),
        &format!("floors.half = {{ elevation = 1.75, plan = {} }}", rect(0.0, -2.7 - width, east, -2.7)),
        &format!("floors.top = {{ elevation = 3.5, plan = {} }}", rect(-4.0, 0.0, 8.0, 12.0)),
        &format!(
            "stairs.low = {{ lower = 'ground', upper = 'half', bottom = [{x}, 0], top = [{x}, -2.7], {flight} }}",
            x = width / 2.0
        ),
        &format!(
            "stairs.high = {{ lower = 'half', upper = 'top', bottom = [{x}, -2.7], top = [{x}, 0], {flight} }}",
            x = east - width / 2.0
        ),
        "groups.all = { count = 150, floor = 'top' }",
    ])
}

#[test]
fn a_dog_leg_stairs_flow_follows_its_width() {
    let [narrow, wide] = [1.2, 2.4].map(|width| steady_flow(&dog_leg(width), cpu()));
    assert!(wide > 1.8 * narrow, "{narrow} and {wide}");
    for (width, design) in [(1.2, 0.91), (2.4, 2.12)] {
        let cautious = steady_flow(&with(&dog_leg(width), "pedestrian.preset", "cautious"), cpu());
        assert_near(cautious, design, 0.15 * design);
    }
}

#[test]
fn nobody_is_pushed_back_up_a_full_stair_or_packed_on_it() {
    // The door below passes half of what the stair would.
    let scene = with(
        &dog_leg(1.2),
        "zones.slow",
        format!("{{ area = {}, speed_factor = 0.1 }}", rect(0.0, 2.0, 1.2, 3.0)),
    );
    let (mut lowest, mut heads) = (HashMap::new(), Vec::new());
    follow(&mut start(&with(&scene, "groups.all.count", 70), cpu()), 0.5, |_, people| {
        for Element { id, position: [.., z], .. } in &people {
            let lowest: &mut f64 = lowest.entry(*id).or_insert(*z);
            *lowest = lowest.min(*z);
            assert!(z - *lowest < 0.18, "someone has climbed from {lowest} to {z}");
        }
        heads
            .push(people.iter().filter(|person| (0.001..1.749).contains(&person.position[2])).count() as f64);
    });
    let peak = heads.windows(8).map(|span| mean(span.iter().copied())).fold(0.0, f64::max) / (1.2 * 2.7);
    assert!((2.5..4.2).contains(&peak), "{peak}");
}

fn slow_walkers_are_slow_on_stairs_too(backend: Backend) {
    for speed in [0.6, 1.34, 1.6] {
        let scene =
            with(&dog_leg(1.2), "groups.all", format!("{{ count = 1, floor = 'top', speed = {speed} }}"));
        let run = Run::on(backend, &scene);
        let on_flight = run.everyone().filter(|person| (0.3..1.2).contains(&person.position[2]));
        assert_near(mean(on_flight.map(|person| velocity(person).length())), 0.8 * speed / 1.34, 0.03);
    }
}

fn two_who_meet_in_a_seat_row_both_get_out(backend: Backend) {
    let mut scene = crowd(&[
        "plan = 'POLYGON ((6 0.45, 6 1.5, 8 1.5, 8 -1, 6 -1, 6 0, 0 0, 0 -1, -2 -1, -2 1.5, 0 1.5, 0 0.45, 6 0.45))'",
        "exits = { east = 'LINESTRING (7.5 -1, 7.5 1.5)', west = 'LINESTRING (-1.5 -1, -1.5 1.5)' }",
        &format!("groups.a = {{ count = 1, exits = ['east'], area = {} }}", rect(1.0, 0.0, 2.0, 0.45)),
        &format!("groups.b = {{ count = 1, exits = ['west'], area = {} }}", rect(4.0, 0.0, 5.0, 0.45)),
    ]);
    for seed in 0..10 {
        scene.set("seed", seed).unwrap();
        let run = Run::on(backend, &scene);
        assert!(run.arrived == 2.0 && run.last_arrival < 25.0, "seed {seed}: {}", run.last_arrival);
        // One backs out. Neither goes through the other.
        assert!(run.path(0).into_iter().zip(run.path(1)).all(|(a, b)| a.distance(b) > 0.25), "seed {seed}");
    }
}

/// Two rooms with a door between them, and so many people in each who make for the other.
fn two_rooms(width: f64, counts: [u32; 2]) -> Scene {
    crowd(&[
        &format!("plan = {}", rect(-8.0, -4.0, 8.2, 4.0)),
        &format!(
            "walls = {{ north = {}, south = {} }}",
            rect(0.0, width / 2.0, 0.2, 4.0),
            rect(0.0, -4.0, 0.2, -width / 2.0)
        ),
        "exits = { east = 'LINESTRING (7.7 -4, 7.7 4)', west = 'LINESTRING (-7.5 -4, -7.5 4)' }",
        &format!(
            "groups.a = {{ count = {}, exits = ['east'], area = {} }}",
            counts[0],
            rect(-7.0, -4.0, 0.0, 4.0)
        ),
        &format!(
            "groups.b = {{ count = {}, exits = ['west'], area = {} }}",
            counts[1],
            rect(0.2, -4.0, 7.2, 4.0)
        ),
    ])
}

fn two_streams_take_turns_at_a_gate(backend: Backend) {
    let run = Run::on(backend, &two_rooms(0.5, [100, 3]));
    assert_eq!(run.arrived, 103.0);
    assert!((100..103).any(|id| run.when(id, |person| person.position[0] < 0.0) < 0.5 * run.last_arrival));
}

#[test]
fn counterflow_costs_a_door_a_little_of_its_flow() {
    for width in [0.7, 1.8] {
        let [one_way, two_way] = [[120, 0], [60, 60]].map(|counts| {
            let flows = (1..=4).into_par_iter().map(|seed| {
                let mut scene = two_rooms(width, counts);
                scene.set("seed", seed).unwrap();
                steady_flow(&scene, cpu())
            });
            mean(flows.collect::<Vec<_>>())
        });
        assert!((0.8..1.0).contains(&(two_way / one_way)), "{width} m: {one_way} and {two_way}");
    }
}

#[test]
fn someone_who_stands_in_a_seat_row_is_squeezed_past() {
    let scene = crowd(&[
        &format!("plan = {}", rect(0.0, 0.0, 8.0, 0.45)),
        "exits.out = 'LINESTRING (8 0, 8 0.45)'",
        &format!("groups.sitter = {{ count = 1, speed = 0, area = {} }}", rect(4.0, 0.0, 4.5, 0.45)),
        &format!("groups.leavers = {{ count = 3, area = {} }}", rect(0.0, 0.0, 3.0, 0.45)),
    ]);
    let run = Run::on(cpu, &scene);
    assert!(run.arrived == 3.0 && run.last_arrival < 60.0 && run.path(0).iter().all(|place| place.x < 5.5));
}

/// The validation page runs a thousand.
#[test]
fn nobody_is_stuck_in_two_way_flow_on_random_plans() {
    (0..40).into_par_iter().for_each(|seed| {
        let (text, count) = mazes::two_way(seed);
        let mut simulation = start(&Scene::parse(&text).unwrap(), cpu());
        follow(&mut simulation, 5.0, |_, _| {});
        assert_eq!(measure(&simulation, "arrived"), f64::from(count), "{text}");
    });
}

#[test]
fn seat_rows_empty_though_some_bodies_all_but_fill_them() {
    let seats = (0..8).map(|row| {
        format!(
            "walls.row{row} = {}\n",
            rect(0.0, 1.0 + 0.9 * f64::from(row), 7.0, 1.45 + 0.9 * f64::from(row))
        )
    });
    let mut scene = crowd(&[
        &format!("plan = {}\nexits.out = 'LINESTRING (7.1 0, 8.1 0)'", rect(0.0, 0.0, 8.2, 9.0)),
        &seats.collect::<String>(),
        &format!(
            "groups.all = {{ count = 70, radius = [0.16, 0.22], area = {} }}",
            rect(0.0, 1.45, 7.0, 7.3)
        ),
    ]);
    for seed in 1..=8 {
        scene.set("seed", seed).unwrap();
        let run = Run::on(cpu, &scene);
        assert!(
            run.arrived == 70.0 && run.last_arrival < 60.0,
            "seed {seed}: {} by {}",
            run.arrived,
            run.last_arrival
        );
    }
}
