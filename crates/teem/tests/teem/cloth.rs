//! Cloth, against closed forms and brute force.

use glam::DVec3;
use teem::{Command, Element, Scene, Simulation};

use crate::support::*;

const AIR: &str = "forces.air = { type = 'drag', rate = 5 }";

fn cloth(keys: &str) -> String {
    format!("cloth.sheet = {{ {keys} }}")
}

fn places(simulation: &mut Simulation, time: f64) -> Vec<DVec3> {
    elements_at(simulation, time).iter().map(position).collect()
}

fn settled(lines: &[&str], time: f64) -> Vec<DVec3> {
    places(&mut start(&scene(lines), cpu()), time)
}

fn measure(simulation: &Simulation, name: &str) -> f64 {
    simulation.summary().wait().unwrap().systems[0].measures[name]
}

fn triangles([columns, rows]: [usize; 2]) -> Vec<[usize; 3]> {
    let cells = (0..columns * (rows - 1)).filter(|id| id % columns < columns - 1);
    cells.flat_map(|id| [[id, id + 1, id + columns + 1], [id, id + columns + 1, id + columns]]).collect()
}

/// A grid as an OBJ file with z up.
fn obj([columns, rows]: [usize; 2], [width, height]: [f64; 2]) -> String {
    let along = |index: usize, count: usize, side: f64| (index as f64 / (count - 1) as f64 - 0.5) * side;
    let vertex =
        |id| format!("v {} {} 0\n", along(id % columns, columns, width), along(id / columns, rows, height));
    let face = |[a, b, c]: [usize; 3]| format!("f {} {} {}\n", a + 1, b + 1, c + 1);
    (0..columns * rows).map(vertex).chain(triangles([columns, rows]).into_iter().map(face)).collect()
}

const MESH: &str = "mesh = { model = 'sheet.obj', up = 'z' }";

fn with_obj(lines: &[&str], obj: &str) -> Scene {
    scene_with_files(lines, &[("sheet.obj", obj.as_bytes())])
}

fn assert_stated_strain(scene: &Scene, options: teem::Options) {
    let at = places(&mut start(scene, options), 3.0);
    let edges = (0..at.len()).flat_map(|id| {
        [(id % 128 < 127).then_some((id, id + 1)), (id / 128 < 127).then_some((id, id + 128))]
    });
    let strains: Vec<_> = edges.flatten().map(|(a, b)| (at[a].distance(at[b]) * 127.0 - 1.0).abs()).collect();
    let (mean, most) = (mean(strains.iter().copied()), strains.iter().copied().fold(0.0, f64::max));
    assert!(mean < 0.01 && most < 0.1, "a mean strain of {mean}, and at most {most}");
    assert!(at[0] == DVec3::new(-0.5, -0.5, 2.0) && at[128 * 128 - 64].z < 1.3);
}

#[test]
fn the_benchmark_sheet_has_its_stated_strain_as_a_grid_and_as_a_mesh() {
    let mut meshed = fixed_scene("sheet");
    let edits = [Command::remove("cloth.sheet.grid"), Command::remove("cloth.sheet.size")];
    meshed.edit(&[&edits[..], &[Command::set("cloth.sheet.mesh", &MESH[7..])]].concat()).unwrap();
    let meshed = with_obj(&[&meshed.to_toml().replace("version = 1", "")], &obj([128; 2], [1.0; 2]));
    assert_stated_strain(&fixed_scene("sheet"), cpu());
    assert_stated_strain(&meshed, cpu());
}

#[test]
#[ignore = "a software GPU takes a minute"]
fn the_benchmark_sheet_has_its_stated_strain_on_the_gpu() {
    assert_stated_strain(&fixed_scene("sheet"), gpu());
}

#[test]
fn a_sheet_in_a_vacuum_falls_as_a_stone_does_even_far_from_the_origin() {
    for mut simulation in
        on_both(&scene(&[GRAVITY, &cloth("grid = [9, 9], density = 0.15, position = [700, 0, 900]")]))
    {
        for vertex in elements_at(&mut simulation, 0.5) {
            assert_near(900.0 - vertex.position[2], 9.81 / 8.0, 0.003);
            assert_near(velocity(&vertex).z, -9.81 / 2.0, 0.001);
        }
    }
}

#[test]
fn in_air_a_level_sheet_reaches_the_terminal_speed_of_a_plate_and_a_wind_lifts_a_tilted_one() {
    let fallen =
        elements_at(&mut start(&scene(&[GRAVITY, &cloth("grid = [9, 9], air.density = 1.2")]), cpu()), 1.0);
    let terminal = (2.0 * 0.15 * 9.81 / (1.2 * 1.22_f64)).sqrt();
    assert_near(mean(fallen.iter().map(|vertex| -velocity(vertex).z)), terminal, 0.01 * terminal);

    let wind = "forces.wind = { type = 'wind', velocity = [5, 0, 0], gust = 0 }";
    for mut simulation in
        on_both(&scene(&[wind, &cloth("grid = [9, 9], rotation = [0, 30, 0], density = 100")]))
    {
        let gained = velocity(&elements_at(&mut simulation, 0.1)[40]) / 0.1;
        // Half the air's density times its speed squared, over the cloth's density, at an angle of attack of 30°.
        let (scale, sine, cosine) = (0.6 * 25.0 / 100.0, 0.5, 0.75_f64.sqrt());
        assert_near(gained.x, scale * (1.2 * sine * sine + 0.02), 0.001);
        assert_near(gained.z, scale * sine * cosine, 0.001);
    }
}

#[test]
fn a_hanging_strip_takes_the_shape_of_a_catenary() {
    let strip = cloth(
        "grid = [33, 2], size = [1, 0.03], material = 'silk', substeps = 40, pins = [0, 33], clamps.end.vertices = [32, 65]",
    );
    let closing = "drivers.close = { path = 'cloth.sheet.clamps.end.offset', times = [0, 1], values = [[0, 0, 0], [-0.3, 0, 0]] }";
    let at = settled(&[GRAVITY, AIR, &strip, closing], 5.0);
    // A length of 1 over a span of 0.7 needs 2 a sinh(0.35 / a) = 1.
    let a = (0..60).fold([0.1_f64, 1.0], |[low, high], _| {
        let middle = low.midpoint(high);
        if 2.0 * middle * (0.35 / middle).sinh() > 1.0 { [middle, high] } else { [low, middle] }
    })[0];
    for (index, place) in at[..33].iter().enumerate() {
        let x = a * ((index as f64 / 32.0 - 0.5) / a).asinh();
        let expected = DVec3::new(x - 0.15, -0.015, a * ((x / a).cosh() - (0.35 / a).cosh()));
        assert!(place.distance(expected) < 0.004, "{place} is not {expected}");
    }
}

#[test]
fn a_band_stretches_under_its_weight_by_hookes_law_at_any_resolution_and_substep_count() {
    for (rows, substeps) in [(9, 20), (9, 80), (21, 40)] {
        let band = format!(
            "grid = [3, {rows}], size = [0.2, 1], rotation = [-90, 0, 0], pins = [0, 1, 2], substeps = {substeps}"
        );
        let at = settled(
            &[GRAVITY, AIR, &cloth(&format!("{band}, material = 'rubber', stretch = 25, shear = 0"))],
            5.0,
        );
        let expected = 0.47 * 9.81 / (2.0 * 25.0);
        assert_near(-0.5 - at[3 * rows - 2].z, expected, 0.04 * expected);
    }
}

#[test]
fn a_cantilever_droops_as_a_beam_does_as_a_grid_and_as_a_mesh() {
    for (columns, substeps, is_mesh) in [(8, 150, false), (12, 400, false), (8, 150, true)] {
        // The first two columns are held, so the beam is built in half a cell behind the second.
        let (cell, pins) =
            (0.1 / (columns as f64 - 1.5), [0, 1, columns, columns + 1, 2 * columns, 2 * columns + 1]);
        let size = [cell * (columns - 1) as f64, 2.0 * cell];
        let shape = if is_mesh { MESH.to_owned() } else { format!("grid = [{columns}, 3], size = {size:?}") };
        let beam = cloth(&format!("{shape}, pins = {pins:?}, substeps = {substeps}, bending = 0.002"));
        let lines = [GRAVITY, "forces.air = { type = 'drag', rate = 20 }", &beam];
        let at = places(&mut start(&with_obj(&lines, &obj([columns, 3], size)), cpu()), 1.0);
        let expected = 0.15 * 9.81 * 0.1_f64.powi(4) / (8.0 * 0.002);
        // Hinges along one diagonal let a free strip twist, which takes up to a fifth off its stiffness. The droop
        // goes with one over that, so it may be 1 / 0.8 of the beam's.
        let (droop, most) = (-at[2 * columns - 1].z / expected, if is_mesh { 1.25 } else { 1.05 });
        assert!((0.95..most).contains(&droop), "{droop} of it with {columns} columns, is_mesh: {is_mesh}");
    }
}

#[test]
fn with_no_damping_energy_does_not_grow_over_a_minute() {
    let mut simulation = start(&scene(&[GRAVITY, &cloth("grid = [16, 16], pins = [0, 15]")]), cpu());
    let share = |index: u64| if index.is_multiple_of(15) { 0.5 } else { 1.0 } / 15.0;
    let energy = |vertex: &Element| {
        share(vertex.id % 16)
            * share(vertex.id / 16)
            * (velocity(vertex).length_squared() / 2.0 + 9.81 * vertex.position[2])
    };
    let energies: Vec<f64> = (1..=120)
        .map(|half| elements_at(&mut simulation, f64::from(half) / 2.0).iter().map(energy).sum())
        .collect();
    // In J/kg, of the 4.9 that it has to give. What its threads store comes and goes.
    assert!(energies[0] < 0.0 && energies.windows(2).all(|pair| pair[1] < pair[0] + 0.01), "{energies:?}");
}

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

fn crosses([from, to]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let volume = |p: DVec3, q: DVec3, r: DVec3, s: DVec3| (q - p).cross(r - p).dot(s - p) > 0.0;
    let turn = volume(from, to, a, b);
    volume(a, b, c, from) != volume(a, b, c, to)
        && turn == volume(from, to, b, c)
        && turn == volume(from, to, c, a)
}

/// How often an edge of the cloth passes through a triangle of it that shares no vertex with the edge.
fn self_crossings(at: &[DVec3], triangles: &[[usize; 3]]) -> usize {
    let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let through = |edge: [usize; 2]| {
        let apart = triangles.iter().filter(|it| {
            at[it[0]].distance_squared(at[edge[0]]) < 0.04 && !edge.iter().any(|id| it.contains(id))
        });
        apart.filter(|it| crosses(edge.map(|id| at[id]), it.map(|id| at[id]))).count()
    };
    edges.map(through).sum()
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
    assert_eq!(self_crossings(&later, &triangles), 0);
    assert!(self_crossings(&places(&mut drop(false), 3.0), &triangles) > 0, "the drop is no test");
    assert!(
        later.iter().all(|place| place.z > 0.0
            && (place.x.abs() + place.y.abs()) / 0.2 + (place.z - 0.25).abs() / 0.25 > 1.0)
    );
    for (triangle, face) in
        triangles.iter().flat_map(|triangle| faces.iter().map(move |face| (triangle, face)))
    {
        let (own, other) = (triangle.map(|id| later[id]), face.map(|id| corners[id]));
        assert!((0..3).all(|side| !crosses([own[side], own[(side + 1) % 3]], other)
            && !crosses([other[side], other[(side + 1) % 3]], own)));
    }
    let crept = at.iter().zip(&later).map(|(from, to)| from.distance(*to)).fold(0.0, f64::max);
    let fastest =
        elements(&mut simulation).iter().map(|vertex| velocity(vertex).length()).fold(0.0, f64::max);
    assert!(crept < 0.002 && fastest < 0.005, "it crept {crept} m in a second, at up to {fastest} m/s");
}

#[test]
fn tethers_follow_the_cloth_round_a_bend_and_not_the_straight_line() {
    // A strip that is folded back on itself hangs to its whole length.
    let row = |index: usize| {
        let (x, z) =
            if index <= 20 { (index as f64 / 40.0, 0.0) } else { ((41 - index) as f64 / 40.0, -0.025) };
        format!("v {x} 0 {z}\nv {x} 0.025 {z}\n")
    };
    let faces = (0..41)
        .map(|index| format!("f {} {} {} {}\n", 2 * index + 1, 2 * index + 3, 2 * index + 4, 2 * index + 2));
    let folded: String = (0..42).map(row).chain(faces).collect();
    let lines = [GRAVITY, AIR, &cloth(&format!("{MESH}, pins = [0, 1], bending = 0, substeps = 2"))];
    let at = places(&mut start(&with_obj(&lines, &folded), cpu()), 6.0);
    assert_near(-at[83].z, 41.0 / 40.0, 0.005);
}

const HANGING: &str = "grid = [21, 21], rotation = [90, 0, 0], clamps.top.region = { shape = 'box', position = [0, 0, 0.5], size = [2, 1, 0.01] }";

/// A level cut through a hanging cloth, from beyond its left edge to `x`.
fn cut_to(x: f64) -> Command {
    Command::cut([[x, -9.0, 0.23], [x, 9.0, 0.23], [-9.0, 0.0, 0.23]])
}

#[test]
fn a_piece_that_is_cut_off_falls_and_one_that_is_cut_part_way_hangs_by_what_is_left() {
    for mut simulation in on_both(&scene(&[GRAVITY, &cloth(&format!("{HANGING}, substeps = 8"))])) {
        simulation.apply(cut_to(9.0)).unwrap();
        let at = places(&mut simulation, 1.0);
        assert_near(at[10].z, -0.5 - 9.81 / 2.0, 0.4);
        assert_near(at[21 * 16].z, 0.3, 0.002);
        assert_eq!(measure(&simulation, "torn"), 40.0);
    }
    let mut simulation = start(&scene(&[GRAVITY, AIR, &cloth(HANGING)]), cpu());
    simulation.apply(cut_to(0.36)).unwrap();
    let corner = places(&mut simulation, 5.0)[0];
    // It comes to hang from the end of the cut, far beyond the meter that it was from its pin.
    assert!(corner.distance(DVec3::new(0.4, 0.0, 0.23 - 0.9_f64.hypot(0.73))) < 0.2, "{corner}");
}

#[test]
fn a_hand_lifts_a_cloth_and_tears_only_one_that_can_tear() {
    for (keys, tears) in [("", false), (", tears_at = 0.5", true)] {
        let mut simulation = start(&scene(&[GRAVITY, AIR, &cloth(&format!("{HANGING}{keys}"))]), cpu());
        simulation.apply(Command::grab("sheet", 10, [0.0, -0.6, 0.0])).unwrap();
        assert!(places(&mut simulation, 1.0)[10].distance(DVec3::new(0.0, -0.6, 0.0)) < 0.001);
        assert_eq!(measure(&simulation, "torn"), 0.0);
        simulation.apply(Command::grab("sheet", 10, [0.0, -3.0, 0.0])).unwrap();
        simulation.advance_to(2.0).unwrap();
        assert_eq!(measure(&simulation, "torn") > 0.0, tears);

        let (snapshot, mut other) = (simulation.snapshot().wait().unwrap(), start(simulation.scene(), cpu()));
        other.restore(&snapshot).unwrap();
        for run in [&mut simulation, &mut other] {
            run.apply(Command::release_pointer()).unwrap();
            run.apply(Command::set("cloth.sheet.pins", "[220]")).unwrap();
            run.step(30).unwrap();
        }
        assert_eq!(hash(&simulation), hash(&other));
    }
}

#[test]
fn a_clamp_goes_where_its_collider_does() {
    let lines = [
        GRAVITY,
        "colliders.arm = { shape = 'box', size = [0.01, 0.01, 0.01], position = [0, -1, 0] }",
        "drivers.rise = { path = 'colliders.arm.position', times = [0, 1], values = [[0, -1, 0], [0, -1, 2]] }",
        "drivers.turn = { path = 'colliders.arm.rotation', times = [0, 1], values = [[0, 0, 0], [0, 0, 90]] }",
        &cloth("grid = [5, 5], substeps = 4, clamps.edge = { vertices = [0, 4], collider = 'arm' }"),
    ];
    for mut simulation in on_both(&scene(&lines)) {
        let at = places(&mut simulation, 1.0);
        assert!(
            at[0].distance(DVec3::new(-0.5, -1.5, 2.0)) + at[4].distance(DVec3::new(-0.5, -0.5, 2.0)) < 1e-4,
            "{}",
            at[0]
        );
        assert!(at[20].distance(at[0]) < 1.01 && at[20].z < 2.0);
    }
}

#[test]
fn a_faulty_mesh_is_mended_with_warnings_and_then_moves_as_a_clean_one() {
    let clean = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 4\nf 1 4 3\n";
    let faulty = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 1.0000001 1 0\nf 1 2 4\nf 1 5 3\nf 4 2 1\nf 1 1 2\n";
    let [clean, faulty] = [clean, faulty].map(|obj| {
        let mut simulation =
            start(&with_obj(&[GRAVITY, &cloth(&format!("{MESH}, pins = [0, 1]"))], obj), cpu());
        (places(&mut simulation, 0.5), simulation.summary().wait().unwrap().warnings)
    });
    assert_eq!((&clean.0, clean.1.len(), faulty.1.len()), (&faulty.0, 0, 3));
    assert!(
        ["unwelded", "degenerate", "duplicate"]
            .iter()
            .zip(&faulty.1)
            .all(|(word, warning)| warning.contains(word))
    );
}

#[test]
fn pins_and_clamps_that_name_nothing_are_refused() {
    for (keys, key) in [
        ("grid = [3, 3], pins = [0, 9]", "pins"),
        (&format!("{MESH}, pins = [4]"), "pins"),
        ("clamps.a.region = { radius = 0.1, position = [9, 9, 9] }", "clamps.a.region"),
        ("clamps.a = { vertices = [0], collider = 'rod' }", "clamps.a.collider"),
        ("clamps.a = {}", "clamps.a"),
        ("grid = [9999, 9999]", "grid"),
    ] {
        let files =
            teem::assets::Files([("sheet.obj".to_owned(), obj([2; 2], [1.0; 2]).as_bytes().into())].into());
        let scene = Scene::from_bytes(
            "scene",
            format!("version = 1\n{}", cloth(keys)).as_bytes(),
            std::sync::Arc::new(files),
        );
        let error = scene.and_then(|scene| scene.check()).unwrap_err();
        assert!(
            error.is_bad_input() && error.key().unwrap().starts_with(&format!("cloth.sheet.{key}")),
            "{error}"
        );
    }
}
