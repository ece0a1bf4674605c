//! Cloth on colliders, on itself and on other cloth.

use super::crossings::{cloth_surface, crossings};
use super::*;

#[test]
fn a_sheet_rests_on_a_slope_below_the_friction_angle_and_slides_above_it() {
    for degrees in [24.0_f64, 29.0] {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let slope = format!(
            "colliders.slope = {{ shape = 'plane', normal = [{sine}, 0, {cosine}], friction = 0.5 }}"
        );
        let sheet = cloth(&format!(
            "grid = [6, 6], rotation = [0, {degrees}, 0], position = [0, 0, {}]",
            0.002 / cosine
        ));
        for mut simulation in on_both(&scene(&[GRAVITY, &slope, &sheet])) {
            let (from, to) = (places(&mut simulation, 0.0)[0], places(&mut simulation, 1.0)[0]);
            assert_near(from.distance(to), (9.81 * (sine - 0.5 * cosine) / 2.0).max(0.0), 0.003);
        }
    }
}

#[test]
fn friction_carries_it_along_on_a_moving_box_and_on_a_moving_mesh() {
    let tray = obj([2, 2], [4.0; 2]);
    for shape in ["shape = 'box', size = [4, 4, 0.001]", "shape = 'mesh', model = 'sheet.obj', up = 'z'"] {
        let moving = "drivers.go = { path = 'colliders.tray.position', times = [0.2, 1.2], values = [[0, 0, 0], [0.5, 0, 0]] }";
        let run = |friction: f32| {
            let collider = format!("colliders.tray = {{ {shape}, friction = {friction} }}");
            let lines = [
                GRAVITY,
                &collider,
                moving,
                &cloth("grid = [6, 6], position = [0, 0, 0.03], clearance = 0.02"),
            ];
            velocity(&elements_at(&mut start(&with_obj(&lines, &tray), cpu()), 1.0)[14]).x
        };
        assert_near(run(0.5), 0.5, 0.005);
        assert_near(run(0.0), 0.0, 0.005);
    }
}

#[test]
fn dropped_on_a_mesh_it_ends_outside_it_clear_of_itself_and_at_rest() {
    let corners =
        [[0.0, 0.0, 0.5], [0.2, 0.0, 0.25], [0.0, 0.2, 0.25], [-0.2, 0.0, 0.25], [0.0, -0.2, 0.25], [0.0; 3]]
            .map(DVec3::from);
    let faces: Vec<[usize; 3]> =
        (1..5).flat_map(|side| [[0, side, side % 4 + 1], [5, side % 4 + 1, side]]).collect();
    let vertices = corners.iter().map(|corner| format!("v {} {} {}\n", corner.x, corner.y, corner.z));
    let gem: String =
        vertices.chain(faces.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1))).collect();
    let drop = |self_collision: bool| {
        let lines = [
            GRAVITY,
            // In a vacuum, a flap that hangs free would swing on for many seconds.
            "forces.air = { type = 'drag', rate = 1 }",
            "colliders.floor = { shape = 'plane', friction = 0.6 }",
            "colliders.gem = { shape = 'mesh', model = 'sheet.obj', up = 'z', friction = 0.6 }",
            &cloth(&format!(
                "grid = [32, 32], size = [1.4, 1.4], position = [0.1, 0, 1.2], rotation = [50, 0, 20], self_collision = {self_collision}"
            )),
        ];
        start(&with_obj(&lines, &gem), cpu())
    };
    let (mut simulation, triangles) = (drop(true), triangles([32; 2]));
    let (at, later) = (places(&mut simulation, 7.0), places(&mut simulation, 8.0));
    let self_crossings = |at: &[DVec3]| crossings((at, &triangles), (at, &triangles));
    assert_eq!(self_crossings(&later), 0);
    assert!(self_crossings(&places(&mut drop(false), 3.0)) > 0, "the drop is no test");
    assert!(
        later.iter().all(|place| place.z > 0.0
            && (place.x.abs() + place.y.abs()) / 0.2 + (place.z - 0.25).abs() / 0.25 > 1.0)
    );
    assert_eq!(crossings((&later, &triangles), (&corners, &faces)), 0);
    let crept = at.iter().zip(&later).map(|(from, to)| from.distance(*to)).fold(0.0, f64::max);
    let fastest =
        elements(&mut simulation).iter().map(|vertex| velocity(vertex).length()).fold(0.0, f64::max);
    assert!(crept < 0.002 && fastest < 0.005, "it crept {crept} m in a second, at up to {fastest} m/s");
}

/// Checks the result that the scene states.
fn assert_tablecloth_settles(grid @ [columns, rows]: [usize; 2], options: teem::Options) {
    let mut scene = fixed_scene("tablecloth");
    scene.set("cloth.c.grid", format!("{grid:?}")).unwrap();
    let mut simulation = start(&scene, options);
    let (rest, at) = (places(&mut simulation, 0.0), places(&mut simulation, 6.0));
    assert!(speed(&mut simulation) < 0.02, "{}", speed(&mut simulation));
    // Within a few centimeters of an edge, a cloth that bends stiffly rises before it falls.
    let on_top = at.iter().filter(|place| place.x.abs() < 0.5 && place.y.abs() < 0.3);
    assert!(on_top.clone().count() > 500 && on_top.clone().all(|place| (0.75..0.753).contains(&place.z)));
    let threads = (0..at.len()).flat_map(|id| {
        [
            (id % columns + 1 < columns).then_some((id, id + 1)),
            (id / columns + 1 < rows).then_some((id, id + columns)),
        ]
    });
    assert!(threads.flatten().all(|(a, b)| at[a].distance(at[b]) < 1.03 * rest[a].distance(rest[b])));
    let (corners, faces) = cuboid([0.6, 0.4, 0.02], DVec3::Z * 0.73);
    assert_eq!(crossings((&at, &triangles(grid)), (&corners, &faces)), 0);
}

/// The corners and the triangles of a box with these half sides.
fn cuboid(half: [f64; 3], center: DVec3) -> (Vec<DVec3>, Vec<[usize; 3]>) {
    let corner = |bits: usize| {
        center
            + DVec3::from([0, 1, 2].map(|axis| half[axis] * if bits >> axis & 1 == 1 { 1.0 } else { -1.0 }))
    };
    let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    (
        (0..8).map(corner).collect(),
        quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
    )
}

fn to_obj((points, faces): &(Vec<DVec3>, Vec<[usize; 3]>)) -> String {
    let vertices = points.iter().map(|point| format!("v {} {} {}\n", point.x, point.y, point.z));
    vertices.chain(faces.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1))).collect()
}

#[test]
fn a_tablecloth_lies_on_its_table_unstretched_and_still() {
    assert_tablecloth_settles([61, 47], cpu());
}

#[test]
#[ignore = "it takes a quarter of an hour on a software GPU"]
fn a_finer_tablecloth_does_too_and_so_do_both_on_the_gpu() {
    assert_tablecloth_settles([121, 93], cpu());
    assert_tablecloth_settles([61, 47], gpu());
    assert_tablecloth_settles([121, 93], gpu());
}

#[test]
fn a_post_that_is_thinner_than_a_cell_holds_a_cloth_up_as_a_box_and_as_a_mesh() {
    let post = cuboid([0.005, 0.005, 0.3], DVec3::ZERO);
    for shape in ["shape = 'box', size = [0.01, 0.01, 0.6]", "shape = 'mesh', model = 'sheet.obj', up = 'z'"]
    {
        let lines = [
            GRAVITY,
            AIR,
            &format!("colliders.post = {{ {shape}, friction = 1 }}"),
            &cloth("grid = [8, 8], size = [0.5, 0.5], position = [0.006, -0.004, 0.35]"),
        ];
        for mut simulation in on_both(&with_obj(&lines, &to_obj(&post))) {
            for tenth in 1..=6 {
                let at = places(&mut simulation, f64::from(tenth) / 10.0);
                assert_eq!(crossings((&at, &triangles([8, 8])), (&post.0, &post.1)), 0, "{shape}");
                assert!(at.iter().any(|place| place.z > 0.28), "{shape}");
            }
        }
    }
}

#[test]
fn a_cloth_that_starts_in_a_closed_mesh_stays_in_it() {
    let lines = [
        GRAVITY,
        "colliders.room = { shape = 'mesh', model = 'sheet.obj', up = 'z' }",
        &cloth("grid = [6, 6]"),
    ];
    let at = places(&mut start(&with_obj(&lines, &to_obj(&cuboid([1.0; 3], DVec3::ZERO))), cpu()), 1.0);
    at.iter().for_each(|place| assert_near(place.z, -0.998, 1e-4));
}

#[test]
fn the_hand_does_not_drag_a_cloth_through_a_collider() {
    let wall = cuboid([2.0, 2.0, 0.005], -0.2 * DVec3::Z);
    let shapes = [
        "shape = 'box', size = [4, 4, 0.01], position = [0, 0, -0.2]",
        "shape = 'mesh', model = 'sheet.obj', up = 'z'",
    ];
    for shape in shapes {
        let lines = [&format!("colliders.wall = {{ {shape} }}"), AIR, &cloth("grid = [15, 15]")];
        let mut simulation = start(&with_obj(&lines, &to_obj(&wall)), cpu());
        simulation.apply(Command::grab("sheet", 112, [0.3, 0.0, -2.0])).unwrap();
        let at = places(&mut simulation, 1.5);
        assert!(at.iter().all(|place| place.z > -0.195), "{shape}");
        assert_near(at[112].z, -0.193, 0.001);
    }
}

#[test]
fn one_cloth_lies_on_another_whichever_comes_first_in_the_scene() {
    let lower = "cloth.lower = { grid = [9, 9], position = [0, 0, 0.002] }";
    let upper = "cloth.upper = { grid = [12, 12], size = [0.4, 0.4], position = [0.03, 0, 0.15], rotation = [10, 0, 30], air.density = 1.2 }";
    let floor = "colliders.floor = { shape = 'plane', friction = 0.5 }";
    for (lines, options) in [([lower, upper], cpu()), ([upper, lower], cpu()), ([upper, lower], gpu())] {
        let mut simulation = start(&scene(&[GRAVITY, floor, lines[0], lines[1]]), options);
        simulation.advance_to(0.8).unwrap();
        let [lower, upper] = ["lower", "upper"].map(|name| cloth_surface(&mut simulation, name).0);
        lower.iter().for_each(|place| assert_near(place.z, 0.002, 0.0005));
        upper.iter().for_each(|place| assert_near(place.z, 0.006, 0.001));
    }
}

#[test]
fn a_cloth_that_falls_on_a_hammock_stays_in_it() {
    let hammock = "cloth.hammock = { grid = [15, 15], pins = [0, 14, 210, 224], air.density = 1.2 }";
    let falling = "cloth.falling = { grid = [11, 11], size = [0.4, 0.4], position = [0.05, 0, 0.4], rotation = [20, 10, 30], air.density = 1.2 }";
    for lines in [[hammock, falling], [falling, hammock]] {
        let mut simulation = start(&scene(&[GRAVITY, lines[0], lines[1]]), cpu());
        for quarter in 1..=16 {
            simulation.advance_to(f64::from(quarter) / 4.0).unwrap();
            let [hammock, falling] = ["hammock", "falling"].map(|name| cloth_surface(&mut simulation, name));
            assert_eq!(
                crossings((&hammock.0, &hammock.1), (&falling.0, &falling.1)),
                0,
                "after {quarter} quarters"
            );
            assert!(
                falling.0.iter().all(|place| place.z > hammock.0.iter().map(|it| it.z).fold(0.0, f64::min)),
                "after {quarter} quarters"
            );
        }
        assert!(speed(&mut simulation) < 0.05, "{}", speed(&mut simulation));
    }
}

#[test]
fn a_cloth_comes_to_rest_on_a_ball() {
    let ball =
        "colliders.ball = { shape = 'sphere', radius = 0.25, position = [0, 0, -0.3], friction = 0.5 }";
    // The finer one lies on its vertices, and the coarser one on its edges and faces.
    for side in [40, 18] {
        let sheet = cloth(&format!("grid = [{side}, {side}], air.density = 1.2"));
        let mut simulation = start(&scene(&[GRAVITY, ball, &sheet]), cpu());
        let top = places(&mut simulation, 6.0)[side / 2 * (side + 1)];
        // The top cell is flat, and its middle lies from half the thickness to all of it above the ball.
        let half_diagonal = 0.5_f64.sqrt() / (side - 1) as f64;
        assert_near(top.distance(-0.3 * DVec3::Z), half_diagonal.hypot(0.2515), 0.001);
        assert!(speed(&mut simulation) < 0.02, "{} with {side}", speed(&mut simulation));
    }
}
