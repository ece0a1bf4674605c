//! Scenes with many colliders and forces, and particles that sleep on them.

use teem::{Command, Gpu, Scene};

use crate::support::*;

/// Pillars a meter apart in rows of 32, of three shapes, whose tops lie at [`top`].
fn pillars(count: u32) -> String {
    let pillar = |number: u32| {
        let shape = [
            "'box', size = [0.6, 0.6, 0.6]",
            "'sphere', radius = 0.3",
            "'capsule', radius = 0.1, length = 0.4",
        ];
        let (shape, [x, y, z]) = (shape[number as usize % 3], top(number));
        format!(
            "colliders.c{number} = {{ shape = {shape}, position = [{x}, {y}, {}], restitution = 0, friction = 1 }}\n",
            z - 0.3
        )
    };
    (0..count).map(pillar).collect()
}

fn top(number: u32) -> [f64; 3] {
    [f64::from(number % 32), f64::from(number / 32), f64::from(number % 7) * 0.1]
}

#[test]
fn a_drop_over_each_of_a_thousand_colliders_comes_to_rest_on_it() {
    let drops: Vec<[f64; 6]> = (0..1000).map(top).map(|[x, y, _]| [x, y, 1.0, 0.0, 0.0, -3.0]).collect();
    let particles = "particles.p = { capacity = 1000, radius = 0.01, initial = 'start.csv' }";
    for mut simulation in on_both(&scene_with_start(&[GRAVITY, &pillars(1000), particles], &drops)) {
        for (number, drop) in (0..).zip(elements_at(&mut simulation, 0.4)) {
            assert!(
                position(&drop).abs_diff_eq(glam::DVec3::from(top(number)) + glam::DVec3::Z * 0.01, 1e-4),
                "{drop:?}"
            );
        }
    }
}

#[test]
fn more_colliders_and_forces_of_the_same_kinds_compile_no_shader() {
    let forces = |count: u32| {
        let laws = [
            "'vortex'",
            "'attractor', strength = 1",
            "'repeller', region = { shape = 'sphere', radius = 2 }",
        ];
        let force = |number| {
            format!(
                "forces.f{number} = {{ type = {}, position = [{number}, 0, 0] }}\n",
                laws[number as usize % 3]
            )
        };
        (0..count).map(force).collect::<String>()
    };
    let systems =
        "particles.p = { capacity = 64, emitter.burst = 64 }\nflock.f.count = 64\ncloth.c.grid = [4, 4]";
    let device = Gpu::open().unwrap();
    let compiled = [3, 4, 40].map(|count| {
        let mut simulation =
            start(&scene(&[&pillars(count), &forces(count), systems]), gpu().gpu(device.clone()));
        simulation.step(2).unwrap();
        device.compiled_kernels()
    });
    assert_eq!(compiled, [compiled[0]; 3]);
}

/// A grain that has lain for a second on a slab with a friction of 0.5.
fn grain_on_a_slab(slab: &str) -> teem::Simulation {
    let obj = b"v -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\n";
    let scene: Scene = scene_with_files(
        &[
            GRAVITY,
            &format!("colliders.slab = {{ {slab}, friction = 0.5, restitution = 0 }}"),
            "colliders.bat = { shape = 'sphere', radius = 0.1, position = [-1, 0, 0.01] }",
            "particles.p = { capacity = 1, radius = 0.01, emitter = { burst = 1, position = [0, 0, 0.1] } }",
        ],
        &[("slab.obj", obj)],
    );
    let mut simulation = start(&scene, cpu());
    assert_eq!(elements_at(&mut simulation, 1.0)[0].velocity, [0.0; 3], "it sleeps");
    simulation
}

#[test]
fn a_sleeping_particle_moves_as_soon_as_anything_should_move_it() {
    let slabs = [
        "shape = 'box', size = [18, 18, 2], position = [0, 0, -1]",
        "shape = 'mesh', model = 'slab.obj', up = 'z'",
    ];
    let sideways = |acceleration: f64| {
        Command::set("forces.gravity.acceleration", format!("[{acceleration}, 0, -9.81]"))
    };
    for slab in slabs {
        for (changes, acceleration) in [
            (vec![Command::set("colliders.slab.position", "[0, 0, -100]")], [0.0, 0.0, -9.81]),
            (vec![sideways(4.0)], [0.0; 3]),
            (vec![sideways(6.0)], [6.0 - 0.5 * 9.81, 0.0, 0.0]),
            (vec![sideways(0.01), Command::set("colliders.slab.friction", 0)], [0.01, 0.0, 0.0]),
            (vec![Command::set("forces.gravity.acceleration", "[0, 0, 1]")], [0.0, 0.0, 1.0]),
        ] {
            let mut simulation = grain_on_a_slab(slab);
            changes.into_iter().for_each(|change| simulation.apply(change).unwrap());
            let grain = elements_at(&mut simulation, 2.0)[0];
            assert!(velocity(&grain).abs_diff_eq(acceleration.into(), 1e-3), "{slab}: {grain:?}");
        }

        let mut simulation = grain_on_a_slab(slab);
        for step in 1..=60 {
            simulation
                .apply(Command::set(
                    "colliders.bat.position",
                    format!("[{}, 0, 0.01]", f64::from(step) / 40.0 - 1.0),
                ))
                .unwrap();
            simulation.step(1).unwrap();
        }
        assert!(elements(&mut simulation)[0].position[0] > 0.6, "{slab}");

        let mut simulation = grain_on_a_slab(slab);
        simulation.apply(sideways(4.0)).unwrap();
        assert_eq!(elements_at(&mut simulation, 2.0)[0].velocity, [0.0; 3]);
        simulation.apply(Command::set("colliders.slab.friction", 0.25)).unwrap();
        assert_near(velocity(&elements_at(&mut simulation, 3.0)[0]).x, 4.0 - 0.25 * 9.81, 1e-3);
    }
}

#[test]
fn a_particle_that_slides_up_a_slope_does_not_fall_asleep_at_the_top() {
    let slope =
        "colliders.slope = { shape = 'box', size = [40, 4, 2], rotation = [0, -30, 0], friction = 0 }";
    let (sin, cos) = 30f64.to_radians().sin_cos();
    // These stop for an instant at the end of the thirtieth step, or very nearly.
    let rows: Vec<[f64; 6]> = (-20..=20)
        .map(|offset| 9.81 * sin * 0.5 * (1.0 + f64::from(offset) * 1e-6))
        .map(|speed| [-sin, 0.0, cos, speed * cos, 0.0, speed * sin])
        .collect();
    let particles = "particles.p = { capacity = 41, radius = 0, initial = 'start.csv' }";
    let mut simulation = start(&scene_with_start(&[GRAVITY, slope, particles], &rows), cpu());
    for slider in elements_at(&mut simulation, 1.0) {
        assert_near(velocity(&slider).x, -9.81 * sin * 0.5 * cos, 0.01);
    }
}
