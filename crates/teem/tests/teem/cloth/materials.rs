//! What a cloth does by itself: under its weight, and in the air.

use super::*;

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
fn a_band_stretches_under_its_weight_by_hookes_law_at_any_resolution() {
    for (material, density, stretch) in
        [("cotton", 0.15, 3000.0), ("rubber", 0.47, 600.0), ("silk", 0.05, 25.0)]
    {
        for rows in [9, 21, 61] {
            let width = 2.0 / (rows - 1) as f64;
            let band = format!(
                "grid = [3, {rows}], size = [{width}, 1], rotation = [-90, 0, 0], pins = [0, 1, 2], material = '{material}', stretch = {stretch}"
            );
            let at = settled(&[GRAVITY, AIR, &cloth(&band)], 3.0);
            let expected = density * 9.81 / (2.0 * stretch);
            assert_near(-0.5 - at[3 * rows - 2].z, expected, 0.05 * expected);
        }
    }
}

#[test]
fn a_band_of_triangles_that_pair_into_no_quads_stretches_by_hookes_law_too() {
    for columns in [7, 13, 19] {
        let rows = (columns - 1) * 35 / 10 + 1;
        let top = "clamps.top.region = { shape = 'box', position = [0, 0, 0.45], size = [1, 1, 0.001] }";
        let lines = [
            GRAVITY,
            "forces.air = { type = 'drag', rate = 20 }",
            &cloth(&format!("{MESH}, rotation = [-90, 0, 0], stretch = 300, {top}")),
        ];
        let at =
            places(&mut start(&with_obj(&lines, &triangular_obj([columns, rows], [0.3, 0.9])), cpu()), 1.0);
        let expected = 0.15 * 9.81 * 0.81 / (2.0 * 300.0);
        assert_near(
            -0.45 - mean(at[at.len() - columns..].iter().map(|place| place.z)),
            expected,
            0.1 * expected,
        );
    }
}

#[test]
fn a_band_with_no_pins_stretches_by_hookes_law_over_a_rod() {
    for columns in [41, 81, 161] {
        let lines = [
            GRAVITY,
            AIR,
            "colliders.rod = { shape = 'capsule', radius = 0.1, length = 1, rotation = [90, 0, 0], position = [0, 0, -0.102], friction = 0.1 }",
            &cloth(&format!("grid = [{columns}, 3], size = [2, 0.1]")),
        ];
        let at = settled(&lines, 6.0);
        // The lowest half meter hangs free.
        let (first, end) = (columns, columns + (columns - 1) / 4);
        let length: f64 = (first..end).map(|id| at[id].distance(at[id + 1])).sum();
        let expected = 0.15 * 9.81 * 0.25 / (2.0 * 3000.0);
        assert_near(length - 0.5, expected, 0.05 * expected);
    }
}

#[test]
fn a_cantilever_droops_as_a_beam_does_at_any_resolution_as_a_grid_and_as_a_mesh() {
    for (columns, is_mesh) in [8, 14, 26].into_iter().flat_map(|columns| [(columns, false), (columns, true)])
    {
        // The first two columns are held, and the beam begins at the second.
        let (cell, pins) =
            (0.1 / (columns as f64 - 2.0), [0, 1, columns, columns + 1, 2 * columns, 2 * columns + 1]);
        let size = [cell * (columns - 1) as f64, 2.0 * cell];
        let shape = if is_mesh { MESH.to_owned() } else { format!("grid = [{columns}, 3], size = {size:?}") };
        let beam = cloth(&format!("{shape}, pins = {pins:?}, bending = 0.002"));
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
fn four_centimeters_of_denim_sag_as_the_elastica_does() {
    let held = "clamps.a.region = { shape = 'box', position = [-0.04, 0, 0], size = [0.081, 1, 1] }";
    let overhang =
        cloth(&format!("grid = [49, 4], size = [0.08, 0.02], material = 'denim', air.density = 30, {held}"));
    // A beam would sag by 14.1 mm. At such slopes the exact curve sags by 12.9 (Rohde, 1953).
    assert_near(-settled(&[GRAVITY, &overhang], 1.5)[48].z, 0.0129, 0.0007);
}

#[test]
fn far_from_its_start_a_cloth_is_still_and_a_falling_one_stays_flat() {
    let carried = [
        GRAVITY,
        "drivers.go = { path = 'cloth.sheet.clamps.top.offset', times = [0, 12], values = [[0, 0, 0], [50, 0, 0]], easing = 'smooth' }",
        &cloth(
            "grid = [8, 8], size = [0.3, 0.3], rotation = [80, 0, 60], air.density = 1.2, clamps.top.vertices = [56, 57, 58, 59, 60, 61, 62, 63]",
        ),
    ];
    let mut simulation = start(&scene(&carried), cpu());
    simulation.advance_to(30.0).unwrap();
    assert!(speed(&mut simulation) < 0.005, "{}", speed(&mut simulation));

    for mut simulation in on_both(&scene(&[GRAVITY, &cloth("grid = [10, 10], rotation = [30, 20, 10]")])) {
        let (from, to) = (places(&mut simulation, 0.0), places(&mut simulation, 4.0));
        let bend = from.iter().zip(&to).map(|(a, b)| (b - a).distance(to[0] - from[0])).fold(0.0, f64::max);
        assert!(bend < 0.001, "{bend}");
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
    let elastic = |vertices: &[Element]| -> f64 {
        let strain = |from: usize, to: usize, rest: f64| {
            15.0 * position(&vertices[from]).distance(position(&vertices[to])) / rest - 1.0
        };
        let of_cell = |id: usize| {
            let sides = [(0, 1), (1, 17), (17, 16), (16, 0)]
                .map(|(from, to)| strain(id + from, id + to, 1.0).powi(2));
            let skew = strain(id, id + 17, 2.0_f64.sqrt()) - strain(id + 1, id + 16, 2.0_f64.sqrt());
            (3000.0 * sides.iter().sum::<f64>() / 2.0 + 30.0 * skew * skew) / 2.0 / 0.15 / 225.0
        };
        (0..240).filter(|id| id % 16 < 15).map(of_cell).sum()
    };
    let total = |vertices: Vec<Element>| vertices.iter().map(energy).sum::<f64>() + elastic(&vertices);
    let energies =
        Vec::from_iter((1..=120).map(|half| total(elements_at(&mut simulation, f64::from(half) / 2.0))));
    // In J/kg, of the 4.9 that it has to give. What bending stores comes and goes.
    assert!(energies[0] < 0.0 && energies.windows(2).all(|pair| pair[1] < pair[0] + 0.01), "{energies:?}");
}
