//! Pins, clamps, the hand, cuts and faulty input.

use super::*;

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
fn pins_clamps_and_seams_that_name_nothing_are_refused() {
    for (keys, key) in [
        ("grid = [3, 3], pins = [0, 9]", "pins"),
        (&format!("{MESH}, pins = [4]"), "pins"),
        ("clamps.a.region = { radius = 0.1, position = [9, 9, 9] }", "clamps.a.region"),
        ("clamps.a = { vertices = [0], collider = 'rod' }", "clamps.a.collider"),
        ("clamps.a = {}", "clamps.a"),
        ("grid = [9999, 9999]", "grid"),
        ("seams.side = { from = [0, 1], to = [2] }", "seams.side.to"),
        ("grid = [3, 3], seams.side = { from = [0, 9], to = [2, 3] }", "seams.side.from"),
        (&format!("{MESH}, seams.side = {{ from = [0], to = [4] }}"), "seams.side.to"),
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
