//! The crowd's tools and its panel.

use eframe::egui::Key;
use eframe::egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;
use teem::{Backend, Options, Simulation};

use crate::user::{User, assert_near};

const SQUARE: &str = r#"version = 1
duration = 30

[camera]
position = [0, -1, 44]
target = [0, 0, 0]

[crowd.people]
model = "weiss"
goals.east = { position = [6, 0] }
groups.walkers = { count = 8, area = "POLYGON ((-7 -1, -4 -1, -4 1, -7 1, -7 -1))", goals = ["east"] }
"#;

const ROOM: &str = r#"version = 1
duration = 30

[camera]
position = [0, -1, 44]
target = [0, 0, 0]

[crowd.people]
plan = "POLYGON ((-7 -5, 7 -5, 7 5, -7 5, -7 -5))"
exits.east = "POLYGON ((6 -1, 7 -1, 7 1, 6 1, 6 -1))"
groups.walkers = { count = 8, area = "POLYGON ((-4 -1, -1 -1, -1 1, -4 1, -4 -1))" }
"#;

/// The window's scene, to run without the window.
fn copy(user: &User) -> Simulation {
    let options = Options::default().backend(Backend::Cpu).threads(1);
    Simulation::new(user.document().scene().clone(), options).unwrap()
}

/// Where everyone is after this many seconds.
fn places(user: &User, seconds: f64) -> Vec<[f64; 3]> {
    let mut simulation = copy(user);
    simulation.advance_to(seconds).unwrap();
    simulation.elements("people").wait().unwrap().iter().map(|person| person.position).collect()
}

/// The window's own people all set off toward this side of y = 0.
fn assert_heading(user: &mut User, north: f32) {
    user.play_to(user.steps() + 60);
    let mut simulation = copy(user);
    simulation.restore(&user.timeline().simulation().snapshot().wait().unwrap()).unwrap();
    let people = simulation.elements("people").wait().unwrap();
    assert!(people.len() == 8 && people.iter().all(|person| person.velocity[1] * north > 0.2));
}

#[test]
fn a_goal_is_dragged_while_the_crowd_walks_and_it_follows() {
    let mut user = User::with(SQUARE);
    user.play_to(5);
    let step = user.steps();
    user.stroke(&[[6.0, 0.0, 0.0], [2.0, -3.0, 0.0], [-3.0, -8.0, 0.0]]);
    assert_near(&user.value("crowd.people.goals.east.position"), &[-3.0, -8.0], 0.1);
    assert_eq!(user.steps(), step);
    assert_heading(&mut user, -1.0);
    user.undo();
    assert_eq!(user.toml(), SQUARE);
}

#[test]
fn a_drawn_wall_is_walked_round() {
    let mut user = User::with(SQUARE);
    user.play_to(5);
    let step = user.steps();
    user.press(Key::W);
    user.stroke(&[[-2.0, -10.0, 0.0], [-2.0, -4.0, 0.0], [-2.0, 4.0, 0.0]]);
    let wall = user.value("crowd.people.walls.wall");
    assert_eq!(wall.as_str().unwrap().matches(',').count(), 1, "a straight drag makes one piece: {wall}");
    assert_eq!(user.steps(), step);
    assert_heading(&mut user, 1.0);
}

#[test]
fn exits_and_start_areas_are_drawn() {
    let mut user = User::with(ROOM);
    assert_eq!(places(&user, 4.5).len(), 8);
    user.press(Key::X);
    user.stroke(&[[-6.0, -2.0, 0.0], [-5.0, 2.0, 0.0]]);
    assert_eq!(places(&user, 4.5).len(), 0);

    user.press(Key::N);
    user.stroke(&[[1.0, -4.5, 0.0], [4.9, -2.0, 0.0]]);
    assert_eq!(user.value("crowd.people.groups.group.count"), json!(10));
    assert_eq!(places(&user, 0.0).iter().filter(|[x, y, _]| *x > 1.0 && *y < -2.0).count(), 10);

    let before = user.toml();
    user.click_at(user.at([0.0, -3.0, 0.0]));
    assert_eq!(user.toml(), before);
}

#[test]
fn the_panel_sets_the_crowds_keys() {
    let mut user = User::with(SQUARE);
    let slide = |user: &mut User, label, share| {
        let is_named = |node: &egui_kittest::Node| node.accesskit_node().label().as_deref() == Some(label);
        let rail = user.harness.query_all_by_role(Role::Slider).find(is_named).unwrap().rect();
        user.click_at(rail.lerp_inside([share, 0.5]));
    };
    user.play_to(3);
    let step = user.steps();
    slide(&mut user, "Crowd look-ahead", 0.99);
    slide(&mut user, "Crowd cohesion", 0.99);
    slide(&mut user, "Crowd cell size", 0.99);
    ["Crowd avoidance", "Crowd grid", "Crowd goals", "Crowd shadows", "Crowd coloring", "density"]
        .into_iter()
        .for_each(|label| user.click(label));
    let crowd = user.value("crowd.people");
    assert_near(
        &json!([crowd["weiss"]["look_ahead"], crowd["weiss"]["cohesion"], crowd["cell_size"]]),
        &[8.0, 10.0, 10_000.0],
        0.0,
    );
    assert_eq!(
        json!([
            crowd["weiss"]["avoidance"],
            crowd["show_grid"],
            crowd["show_goals"],
            user.value("sun.shadows"),
            crowd["color_by"]
        ]),
        json!([true, true, false, false, "density"])
    );
    assert_eq!(user.steps(), step, "none of these restarts the run");

    slide(&mut user, "Crowd step", 0.99);
    assert_eq!(user.document().scene().dt(), 0.1);
    // More than the start area would hold as it was.
    slide(&mut user, "Crowd people", 0.45);
    let count = user.value("crowd.people.groups.walkers.count").as_u64().unwrap();
    assert!(count > 100 && places(&user, 0.0).len() as u64 == count, "{count}");
}

#[test]
fn the_inspector_edits_and_removes_a_wall() {
    let mut user = User::with(&format!("{SQUARE}walls.fence = \"LINESTRING (0 0, 0 1)\"\n"));
    user.enter("crowd.people.walls.fence", "LINESTRING (0 0, 0 2)");
    assert_eq!(user.value("crowd.people.walls.fence"), "LINESTRING (0 0, 0 2)");
    user.click("Remove crowd.people.walls.fence");
    assert!(user.value("crowd.people.walls.fence").is_null());
}
