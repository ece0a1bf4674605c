//! What each setting of the model `weiss` does, and the lanes that form in both models.

use super::*;

on_each_backend![
    a_longer_look_ahead_turns_people_earlier,
    avoidance_shortens_a_dense_crossing,
    cohesion_keeps_a_group_tighter,
    speed_and_acceleration_keep_within_their_limits,
    the_lighter_of_two_gives_way_more,
    lanes_form_in_counterflow,
];

/// Two blocks of `count` people each, `width` wide and shoulder to shoulder, that change sides.
fn crossing(count: u32, width: f64) -> Scene {
    let far = 1.0 + f64::from(count) * 0.18 / width;
    let group = |name: &str, side: f64| {
        let area = rect(side, -width / 2.0, side * far, width / 2.0);
        format!(
            "groups.{name} = {{ count = {count}, area = {area}, arrangement = 'rows', exits = ['{name}'], radius = 0.2, speed = 1.4 }}\n\
             exits.{name} = 'LINESTRING ({x} -30, {x} 30)'",
            x = -side * (far + 1.0)
        )
    };
    crowd(&[&group("east", -1.0), &group("west", 1.0)])
}

fn a_longer_look_ahead_turns_people_earlier(backend: Backend) {
    let pair =
        crowd(&["groups.pair = { count = 2, circle.radius = 5, speed = 1.4 }", "weiss.avoidance = true"]);
    let start = |scene: &Scene| start(scene, backend());
    let [short, long] = [1.5, 6.0].map(|range| {
        let run = Run::of(start(&with(&pair, "weiss.look_ahead", range)));
        run.when(0, |person| person.position[1].abs() > 0.05)
    });
    assert!(long + 1.0 < short, "{long} s against {short} s");
}

fn avoidance_shortens_a_dense_crossing(backend: Backend) {
    let start = |scene: &Scene| start(scene, backend());
    let [braking, avoiding] = [false, true].map(|avoidance| {
        let mut simulation = start(&with(&crossing(150, 8.0), "weiss.avoidance", avoidance));
        follow(&mut simulation, 1.0, |_, _| {});
        assert_eq!(measure(&simulation, "arrived"), 300.0);
        measure(&simulation, "last_arrival")
    });
    assert!(avoiding < 0.9 * braking, "{avoiding} s against {braking} s");
}

fn cohesion_keeps_a_group_tighter(backend: Backend) {
    let scene = crowd(&[
        "exits.far = 'LINESTRING (60 -30, 60 30)'",
        &format!("groups.all = {{ count = 40, area = {}, speed = [0.9, 1.9] }}", rect(0.0, -2.0, 4.0, 2.0)),
    ]);
    let start = |scene: &Scene| start(scene, backend());
    let [loose, tight] = [0, 20].map(|cohesion| {
        let people = elements_at(&mut start(&with(&scene, "weiss.cohesion", cohesion)), 8.0);
        let middle = people.iter().map(place).sum::<DVec2>() / 40.0;
        mean(people.iter().map(|person| place(person).distance(middle)))
    });
    assert!(tight < 0.8 * loose, "{tight} m against {loose} m");
}

fn speed_and_acceleration_keep_within_their_limits(backend: Backend) {
    let scene = with(&with(&crossing(1, 1.0), "groups.west.count", 0), "weiss.max_acceleration", 0.5);
    let start = |scene: &Scene| start(scene, backend());
    let alone = elements_at(&mut start(&scene), 1.0);
    assert_near(velocity(&alone[0]).length(), 0.5, 0.01);
    let mut jostled = start(&with(&crossing(60, 3.0), "weiss.max_speed_factor", 1.1));
    for frame in 0..20 {
        let people = elements_at(&mut jostled, f64::from(frame) * 0.2);
        assert!(people.iter().all(|person| velocity(person).length() < 1.1 * 1.4 + 1e-4));
    }
}

fn the_lighter_of_two_gives_way_more(backend: Backend) {
    let scene = with(&with(&crossing(1, 1.0), "groups.east.mass", 30), "groups.west.mass", 120);
    let start = |scene: &Scene| start(scene, backend());
    let run = Run::of(start(&scene));
    let [light, heavy] = [0, 1].map(|id| run.path(id).iter().map(|place| place.y.abs()).fold(0.0, f64::max));
    assert!(light > 2.5 * heavy && heavy > 0.01, "{light} m against {heavy} m");
}

#[test]
fn no_arch_shuts_a_narrow_door_for_good() {
    let scene = crowd(&[
        "model = 'weiss'",
        &format!("plan = {}", rect(0.0, 0.0, 7.0, 5.0)),
        "walls.front = 'MULTILINESTRING ((5 0, 5 2.2), (5 2.8, 5 5))'",
        "exits.out = 'LINESTRING (6.5 0, 6.5 5)'",
        &format!("groups.all = {{ count = 50, area = {} }}", rect(0.0, 0.0, 4.8, 5.0)),
    ]);
    assert_eq!(Run::on(cpu, &scene).arrived, 50.0);
}

fn lanes_form_in_counterflow(backend: Backend) {
    let group = |name: &str| {
        format!(
            "groups.{name} = {{ count = 150, area = {}, exits = ['{name}'] }}",
            rect(-30.0, 0.0, 30.0, 5.0)
        )
    };
    let scene = crowd(&[
        &format!("plan = {}", rect(-60.0, 0.0, 60.0, 5.0)),
        "exits = { east = 'LINESTRING (59 0, 59 5)', west = 'LINESTRING (-59 0, -59 5)' }",
        &group("east"),
        &group("west"),
    ]);
    // Of those in line with someone in the middle, the share who go the same way.
    let in_lane = |people: Vec<Element>| {
        let middle = people.iter().filter(|person| person.position[0].abs() < 10.0);
        let pairs = middle.flat_map(|a| people.iter().map(move |b| (a, b, (place(a) - place(b)).abs())));
        let in_line = pairs.filter(|(a, b, apart)| a.id != b.id && apart.x < 4.0 && apart.y < 0.2);
        mean(in_line.map(|(a, b, _)| f64::from((a.id < 150) == (b.id < 150))))
    };
    for mut simulation in each_model(&scene, backend) {
        let [mixed, sorted] = [0.0, 12.0].map(|time| in_lane(elements_at(&mut simulation, time)));
        assert!(mixed < 0.62 && sorted > 0.85, "from {mixed} to {sorted}");
    }
}

#[test]
fn the_size_of_the_grids_cells_does_not_change_a_step() {
    for model in ["pedestrian", "weiss"] {
        let scene = with(&crossing(150, 8.0), "model", model);
        let [usual, fine, single] = [None, Some(0.01), Some(1e5)].map(|cell| {
            let mut simulation = start(&scene, cpu());
            simulation.advance_to(2.0).unwrap();
            if let Some(cell) = cell {
                simulation.apply(teem::Command::set("crowd.people.cell_size", cell)).unwrap();
            }
            simulation.step(1).unwrap();
            elements(&mut simulation)
        });
        for other in [fine, single] {
            assert!(
                usual.iter().zip(&other).all(|(a, b)| a.id == b.id && place(a).distance(place(b)) < 1e-5)
            );
        }
    }
}
