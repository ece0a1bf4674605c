//! Particles that are born on, rest on and gather on models and logos.

use glam::DVec3;
use teem::assets::Files;
use teem::internal::geometry::{ModelSpec, Scatter};
use teem::{Command, Element, Scene};

use crate::support::*;

/// A 4 by 1 rectangle in the plane z = 0, cut into triangles of very different sizes. It is red at x = 0 and blue at 4.
const STRIP: &[u8] =
    b"v 0 0 0 1 0 0\nv 0.1 0 0 1 0 0\nv 4 0 0 0 0 1\nv 4 1 0 0 0 1\nv 0.1 1 0 1 0 0\nv 0 1 0 1 0 0
f 1 2 5\nf 1 5 6\nf 2 3 4\nf 2 4 5\n";

/// Opaque red at the top left, and half transparent green at the bottom right.
const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10">
<rect width="10" height="5" fill="red"/><rect x="10" y="5" width="10" height="5" fill="lime" opacity="0.5"/></svg>"#;

fn with_files(lines: &[&str]) -> Scene {
    let mut png = std::io::Cursor::new(Vec::new());
    let pixel = |x, y| {
        [[[255, 0, 0, 255], [9, 9, 9, 0]], [[9, 9, 9, 0], [0, 255, 0, 128]]][y as usize][x as usize / 2]
            .into()
    };
    image::RgbaImage::from_fn(4, 2, pixel).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let windows = format!("\u{FEFF}<?xml version=\"1.0\"?>\r\n{}", SVG.replace('\n', "\r\n"));
    scene_with_files(
        lines,
        &[("strip.obj", STRIP), ("logo.svg", windows.as_bytes()), ("logo.PNG", png.get_ref())],
    )
}

fn swarm(count: u32) -> String {
    format!(
        "[particles.p]\ncapacity = {count}\nemitter = {{ shape = 'sphere', radius = 4, burst = {count}, speed = 2 }}"
    )
}

/// Where each particle belongs at `time`, worked out on the host from the model's own pose.
fn spots(model: &str, time: f64, particles: &[Element]) -> Vec<DVec3> {
    let scatter = Scatter::load(&ModelSpec::named(model), &Files::default()).unwrap();
    let pose = scatter.figure.pose(time);
    let place = |particle: &Element| {
        let spot = scatter.point(particle.id);
        let [a, b, c] = spot.corners.map(|corner| pose.positions[corner as usize]);
        (a + (b - a) * spot.weights[0] + (c - a) * spot.weights[1]).as_dvec3()
    };
    particles.iter().map(place).collect()
}

fn count_on(model: &str, time: f64, particles: &[Element], within: f64) -> usize {
    spots(model, time, particles)
        .iter()
        .zip(particles)
        .filter(|(spot, it)| spot.distance(position(it)) < within)
        .count()
}

#[test]
fn births_are_even_by_area_take_the_meshs_colors_and_leave_along_its_normal() {
    let emitter = "particles.p.emitter = { shape = 'mesh', model = 'strip.obj', up = 'z', burst = 8000, colors = true, outward = 2 }";
    for mut simulation in on_both(&with_files(&[emitter, "particles.p.capacity = 8000"])) {
        let born = elements(&mut simulation);
        assert_uniform(&born, |particle| particle.position[0] / 4.0);
        assert_uniform(&born, |particle| particle.position[1]);
        assert_uniform(&born, |particle| (particle.position[0] + 3.0 * particle.position[1]).fract());
        for particle in born {
            assert!(velocity(&particle).abs_diff_eq(DVec3::Z * 2.0, 1e-5));
            assert_near(particle.color[2].into(), ((particle.position[0] - 0.1) / 3.9).max(0.0), 0.005);
        }
    }
}

#[test]
fn a_logo_is_filled_as_densely_as_it_is_opaque() {
    for model in ["'logo.svg'".to_owned(), "'logo.PNG'".to_owned(), format!("'''{SVG}'''")] {
        let emitter = format!(
            "[particles.p.emitter]\nshape = 'mesh'\nmodel = {model}\nsize = 4\nburst = 6000\ncolors = true"
        );
        let born = elements(&mut start(&with_files(&[&emitter]), cpu()));
        let (red, green): (Vec<Element>, Vec<Element>) = born.iter().partition(|it| it.color[0] > 0.99);
        assert_near(red.len() as f64, 4000.0, 120.0);
        assert_uniform(&red, |particle| -particle.position[0] / 2.0);
        assert_uniform(&red, |particle| particle.position[2]);
        assert_uniform(&green, |particle| -particle.position[2]);
        assert!(green.iter().all(|particle| particle.color[1] > 0.98 && particle.position[1] == 0.0));
    }
}

#[test]
fn a_logo_that_cannot_be_used_says_why() {
    let svg = |body: &str| {
        format!("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"9\" height=\"9\">{body}</svg>")
    };
    let run = |model: &str| {
        let scene =
            with_files(&[&format!("particles.p = {{ emitter.burst = 1, target.model = '{model}' }}")]);
        teem::Simulation::new(scene, cpu()).and_then(|simulation| simulation.summary().wait())
    };
    for (model, expected) in [
        (svg("<text>Hi</text>"), "convert text to paths"),
        (svg("<rect"), "cannot read the SVG"),
        ("gone.svg".to_owned(), "gone.svg"),
    ] {
        let error = run(&model).unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(expected), "{error}");
    }
    let warnings = run(&svg("<text>Hi</text><circle r=\"4\"/>")).unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("text is left out")), "{warnings:?}");
}

#[test]
fn the_chosen_share_gathers_within_three_seconds_and_the_rest_stay_free() {
    // The tower is over 10 m tall, so a centimeter is under a thousandth of its size.
    for mut simulation in
        on_both(&scene(&[GRAVITY, &swarm(2000), "target = { model = 'tower', share = 0.6 }"]))
    {
        let particles = elements_at(&mut simulation, 3.0);
        assert_near(count_on("tower", 3.0, &particles, 0.01) as f64, 1200.0, 3.0);
        assert_near(
            particles.iter().filter(|particle| particle.velocity[2] < -27.0).count() as f64,
            800.0,
            3.0,
        );
    }
}

#[test]
fn particles_keep_to_a_walking_figure_at_any_step() {
    for dt in ["dt = 0.1", "dt = 0.0125"] {
        for mut simulation in on_both(&scene(&[dt, &swarm(1000), "target.model = 'person'"])) {
            for time in [3.0, 3.3, 3.7] {
                assert_eq!(
                    count_on("person", time, &elements_at(&mut simulation, time), 0.002),
                    1000,
                    "{dt}"
                );
            }
        }
    }
}

#[test]
fn vertices_are_taken_first() {
    let target = "target = { model = 'strip.obj', up = 'z', share = 0.1, vertices_first = true, position = [0, 0, 9], scale = 2 }";
    let gathered = elements_at(&mut start(&with_files(&[&swarm(100), target]), cpu()), 4.0);
    for vertex in [0.0, 0.2, 8.0].into_iter().flat_map(|x| [0.0, 2.0].map(|y| DVec3::new(x, y, 9.0))) {
        assert_eq!(gathered.iter().filter(|particle| position(particle).distance(vertex) < 1e-3).count(), 1);
    }
}

#[test]
fn a_mesh_is_swapped_in_a_run_with_no_new_shader_and_a_bad_one_changes_nothing() {
    let device = teem::Gpu::open().unwrap();
    let palette = "palette = { by = 'target', colors = ['#f00', '#00f'] }";
    let mut simulation =
        start(&scene(&[&swarm(300), "target.model = 'duck'", palette]), gpu().gpu(device.clone()));
    assert!(elements_at(&mut simulation, 0.1).iter().filter(|far| far.color[2] > 0.99).count() > 250);
    let (before, compiled) = (simulation.snapshot().wait().unwrap(), device.compiled_kernels());
    simulation.apply(Command::set("particles.p.target.model", "'person'")).unwrap();
    assert!(
        simulation.apply(Command::set("particles.p.target.model", "'gone.glb'")).unwrap_err().is_bad_input()
    );
    let gathered = elements_at(&mut simulation, 3.0);
    assert_eq!(count_on("person", 3.0, &gathered, 0.005), 300);
    assert!(gathered.iter().all(|near| near.color[0] > 0.95));
    assert_eq!(device.compiled_kernels(), compiled);

    simulation.restore(&before).unwrap();
    assert_eq!(count_on("duck", 3.0, &elements_at(&mut simulation, 3.0), 0.005), 300);
}

const RESTING: &str =
    "[particles.p]\ncapacity = 3000\nlifetime = 1\n[particles.p.emitter]\nshape = 'mesh'\nmodel = 'strip.obj'
up = 'z'\nburst = 3000\nvelocity = [0, 5, 0]";

#[test]
fn resting_particles_wait_for_a_moving_region_and_only_then_begin_their_lives() {
    let broom = "rest.region = { shape = 'box', size = [1, 9, 9], position = [-9, 0, 0], softness = 0 }
[drivers.sweep]\npath = 'particles.p.emitter.rest.region.position'\ntimes = [2, 2.5, 3]\nvalues = [[-1, 0, 0], [1.5, 0, 0], [-1, 0, 0]]";
    for mut simulation in on_both(&with_files(&[GRAVITY, RESTING, broom])) {
        let at_first = elements(&mut simulation);
        assert!(elements_at(&mut simulation, 1.99).iter().map(position).eq(at_first.iter().map(position)));
        for (now, then) in elements_at(&mut simulation, 2.9).iter().zip(&at_first) {
            let is_swept = then.position[0] < 2.0;
            assert_eq!(
                (now.position != then.position, now.velocity[1]),
                (is_swept, if is_swept { 5.0 } else { 0.0 })
            );
        }
        let left = at_first.iter().filter(|particle| particle.position[0] >= 2.0).count();
        assert_eq!(elements_at(&mut simulation, 3.6).len(), left);
        assert_eq!(simulation.summary().wait().unwrap().systems[0].count, left as u64);
    }
}

#[test]
fn a_rising_threshold_releases_patches_until_none_are_left() {
    let mut simulation = start(&with_files(&[RESTING, "rest.patch_size = 0.3"]), cpu());
    let mut released_at = |threshold: f64| {
        simulation.apply(Command::set("particles.p.emitter.rest.threshold", threshold)).unwrap();
        simulation.step(1).unwrap();
        elements(&mut simulation).into_iter().partition::<Vec<_>, _>(|particle| particle.velocity[1] > 0.0)
    };
    assert!(released_at(0.0).0.is_empty());
    let (gone, held) = released_at(0.5);
    assert!((900..2100).contains(&gone.len()), "{}", gone.len());
    let nearest = |to: &Element, among: &[Element]| {
        among
            .iter()
            .filter(|other| other.id != to.id)
            .map(|other| position(other).distance(position(to)))
            .fold(9.0, f64::min)
    };
    let among_their_like = gone.iter().filter(|particle| nearest(particle, &gone) < nearest(particle, &held));
    assert!(among_their_like.count() * 10 > gone.len() * 8);
    assert!(released_at(1.0).1.is_empty());
}

#[test]
fn resting_particles_ride_an_animated_mesh_and_go_when_nothing_holds_them() {
    let skin = "particles.p = { capacity = 512, emitter = { shape = 'mesh', model = 'person', burst = 512, rest = {} } }";
    let mut simulation = start(&scene(&[GRAVITY, skin]), cpu());
    let riders = elements_at(&mut simulation, 0.4);
    let places = spots("person", 0.4, &riders);
    assert!(riders.iter().all(|rider| places.iter().any(|place| place.distance(position(rider)) < 1e-5)));
    simulation.apply(Command::remove("particles.p.emitter.rest")).unwrap();
    assert!(elements_at(&mut simulation, 2.0).iter().all(|particle| particle.position[2] < 0.0));
}
