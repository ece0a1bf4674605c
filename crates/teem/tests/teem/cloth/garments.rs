//! Cloth on a body: colliders that play a clip, clamps on their skin, and seams.

use teem::gallery;
use teem_geometry::{Loaded, ModelSpec};

use super::crossings::{cloth_surface, crossings, posed};
use super::*;

fn person(clip: &str) -> Loaded {
    ModelSpec { clip: Some(clip.into()), ..ModelSpec::named("person") }
        .load(&teem_core::Files::default())
        .unwrap()
}

fn crossings_with(simulation: &mut Simulation, name: &str, body: &Loaded) -> usize {
    let (cloth, body) = (cloth_surface(simulation, name), posed(body, simulation.time()));
    crossings((&cloth.0, &cloth.1), (&body.0, &body.1))
}

#[test]
fn the_gallerys_cape_and_skirt_keep_clear_of_the_figure_and_of_each_other() {
    let (mut simulation, body) =
        (start(&Scene::parse(gallery::source("cape").unwrap()).unwrap(), cpu()), person("walk"));
    for _ in 0..8 {
        simulation.step(9).unwrap();
        let [cape, skirt] = ["cape", "skirt"].map(|name| cloth_surface(&mut simulation, name));
        let between = crossings((&cape.0, &cape.1), (&skirt.0, &skirt.1));
        let with_body = ["cape", "skirt"].map(|name| crossings_with(&mut simulation, name, &body));
        assert_eq!((with_body, between), ([0; 2], 0), "at {} s", simulation.time());
    }
}

#[test]
fn a_clamp_rides_on_the_skin_unless_the_collider_is_not_animated() {
    let body = person("dance");
    let (rest, _) = posed(&body, 0.0);
    let crown = (0..rest.len()).max_by(|a, b| rest[*a].z.total_cmp(&rest[*b].z)).unwrap();
    let start_at = rest[crown] + DVec3::Z * 0.005;
    let patch = format!(
        "grid = [3, 3], size = [0.1, 0.1], position = {:?}, clamps.hat = {{ vertices = [4], collider = 'body' }}",
        start_at.to_array()
    );
    for is_animated in [true, false] {
        let collider = format!(
            "colliders.body = {{ shape = 'mesh', model = 'person', clip = 'dance', animated = {is_animated} }}"
        );
        let mut simulation = start(&scene(&[GRAVITY, &collider, &cloth(&patch)]), cpu());
        let skin = posed(&body, if is_animated { 0.75 } else { 0.0 }).0[crown];
        assert_eq!(skin.distance(rest[crown]) > 0.03, is_animated);
        assert_near(places(&mut simulation, 0.75)[4].distance(skin), 0.005, 0.0005);
    }
}

#[test]
fn a_garment_that_starts_partly_inside_the_body_works_its_way_out() {
    let lines = [
        GRAVITY,
        AIR,
        "colliders.body = { shape = 'mesh', model = 'person', clip = 'stand', animated = false }",
        &cloth(
            "mesh.model = 'skirt', position = [0.04, 0, 0], clamps.waist = { region = { shape = 'box', position = [0, 0, 1.02], size = [1, 1, 0.02] }, collider = 'body' }",
        ),
    ];
    let (mut simulation, body) = (start(&scene(&lines), cpu()), posed(&person("stand"), 0.0));
    let mut count_at = |time| {
        crossings(
            (&places(&mut simulation, time), &cloth_surface(&mut simulation, "sheet").1),
            (&body.0, &body.1),
        )
    };
    assert!(count_at(0.0) > 50);
    assert_eq!(count_at(1.0), 0);
}

#[test]
fn seams_sew_two_flat_panels_into_a_poncho_that_hangs_on_a_bar() {
    const SIDE: usize = 11;
    let panel = |y: f64| {
        let vertex = move |id: usize| {
            format!("v {} {y} {}\n", (id % SIDE) as f64 * 0.04 - 0.2, 0.16 - (id / SIDE) as f64 * 0.05)
        };
        (0..SIDE * SIDE).map(vertex)
    };
    let faces = [0, SIDE * SIDE].into_iter().flat_map(|first| {
        triangles([SIDE; 2])
            .into_iter()
            .map(move |[a, b, c]| format!("f {} {} {}\n", first + a + 1, first + b + 1, first + c + 1))
    });
    let panels: String = panel(-0.12).chain(panel(0.12)).chain(faces).collect();
    let [from, to] = [0, SIDE * SIDE].map(|first| Vec::from_iter(first..first + SIDE));
    let lines = [
        GRAVITY,
        AIR,
        "colliders.bar = { shape = 'capsule', radius = 0.08, length = 1, rotation = [0, 90, 0], friction = 0.5 }",
        &cloth(&format!("{MESH}, self_collision = true, seams.top = {{ from = {from:?}, to = {to:?} }}")),
    ];
    for (options, time) in [(cpu(), 3.0), (gpu(), 0.8)] {
        let mut simulation = start(&with_obj(&lines, &panels), options);
        let at = places(&mut simulation, time);
        assert!(from.iter().zip(&to).all(|(a, b)| at[*a].distance(at[*b]) < 0.001 && at[*a].z > 0.08));
        assert!(at.iter().all(|place| place.y.hypot(place.z) > 0.081));
        assert!(measure(&simulation, "max_strain") < 0.02 && (time < 3.0 || speed(&mut simulation) < 0.01));
    }
}
