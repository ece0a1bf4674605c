//! What steps and orders ask of a GPU, and what it does at its limits.

use teem::{Command, Gpu, Options, Scene, Simulation};

use crate::support::*;

/// The shared device, with counters of its own.
fn counted() -> (Gpu, Options) {
    let device = Gpu::from_device(GPU.device().clone(), GPU.queue().clone());
    (device.clone(), gpu().gpu(device))
}

/// Every kind of system, with couplings, a trigger, a pulse and trails.
fn everything() -> Scene {
    scene(&[
        "dt = 0.02",
        "forces.fright = { type = 'elements', system = 'table', strength = -1, radius = 1 }",
        "billiards.table = {}",
        "particles.a = { capacity = 300, lifetime = 0.1, emitter.rate = 500, trail.length = 0.2 }",
        "particles.b = { capacity = 300, lifetime = 0.1, emitter.trigger = { system = 'a', on = 'death' } }",
        "flock.birds = { count = 30, size = [4, 4] }",
        "cloth.flag = { grid = [5, 5], pins = [0], substeps = 3, self_collision = true }",
        "[crowd.people]\nplan = 'POLYGON ((0 0, 30 0, 30 5, 0 5, 0 0))'\nspare = 50",
        "goals.far.position = [29, 4]\ngroups.all.count = 8",
    ])
}

#[test]
fn a_step_is_one_submit_that_makes_nothing_and_no_order_reads_back() {
    let (device, options) = counted();
    let mut simulation = start(&everything(), options);
    let take_steps = |simulation: &mut Simulation| {
        device.take_work();
        for _ in 0..6 {
            simulation.step(1).unwrap();
            simulation.finished().wait().unwrap();
        }
        device.take_work()
    };
    take_steps(&mut simulation);
    let work = take_steps(&mut simulation);
    assert_eq!([work.submits, work.buffers, work.bind_groups, work.readbacks], [6, 0, 0, 0]);

    simulation.burst("a", &[[0.0; 3]], 5).unwrap();
    let added = simulation.add_people("people", "all", &[[2.0, 2.0, 0.0]]).unwrap();
    simulation.send_people("people", &[0, added.start], "far").unwrap();
    simulation.steer_people("people", &[1], &[[1.0, 0.0]]).unwrap();
    simulation.remove_people("people", &[2]).unwrap();
    for system in ["a", "birds", "flag", "people"] {
        simulation.set_positions(system, &[3], &[[1.0, 1.0, 0.0]]).unwrap();
        simulation.set_velocities(system, &[3], &[[1.0, 0.0, 0.0]]).unwrap();
    }
    let work = device.take_work();
    assert_eq!([work.submits, work.readbacks], [13, 0]);
}

#[test]
fn simulations_on_one_device_do_not_disturb_one_another_from_other_threads() {
    let run = |seed: u64| {
        let seed = format!("seed = {seed}");
        let scene =
            scene(&[&seed, GRAVITY, "particles.a = { capacity = 900, emitter = { rate = 900, speed = 3 } }"]);
        let mut simulation = start(&scene, gpu());
        for step in 0..60 {
            simulation.step(1).unwrap();
            if step % 7 == 0 {
                simulation.burst("a", &[[1.0; 3]], 3).unwrap();
                elements(&mut simulation);
            }
        }
        hash(&simulation)
    };
    let alone = [1, 2, 3].map(run);
    let together = std::thread::scope(|scope| {
        [1, 2, 3].map(|seed| scope.spawn(move || run(seed))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(alone, together);
}

#[test]
fn indices_that_one_binding_cannot_hold_are_refused_by_name() {
    // The device has WebGPU's default limits, whatever its adapter offers.
    let instance = teem::wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let options = gpu().gpu(Gpu::from_device(device, queue));
    let force = "{ type = 'elements', system = 'a', strength = 1, radius = 1 }";
    let two = scene(&[&format!(
        "particles.a = {{ capacity = 1_500_000, emitter.rate = 1 }}\nforces.first = {force}\nforces.second = {force}"
    )]);
    let mut three = two.clone();
    three.set("forces.third", force).unwrap();
    let at_start = Simulation::new(three, options.clone()).err().unwrap();
    let in_edit = start(&two, options).apply(Command::set("forces.third", force)).unwrap_err();
    for error in [at_start, in_edit] {
        let text = error.to_string();
        assert!(error.is_bad_input() && text.contains("forces.third") && text.contains("128 MiB"), "{text}");
    }
}

#[test]
fn a_force_from_a_dense_clump_is_that_of_an_even_sample() {
    // Three quarters are at one point and the rest at another, each 0.5 m from the dust.
    let place =
        |index| if index < 15_000 { [0.5, 0.0, 0.0, 0.0, 0.0, 0.0] } else { [0.0, 0.5, 0.0, 0.0, 0.0, 0.0] };
    let lines = [
        "dt = 0.001",
        "particles.dust = { capacity = 1, emitter.burst = 1 }",
        "particles.motes = { initial = 'start.csv', capacity = 20_000 }",
        "forces.pull = { type = 'elements', system = 'motes', strength = 1, radius = 1, systems = ['dust'] }",
    ];
    for mut simulation in on_both(&scene_with_start(&lines, &Vec::from_iter((0..20_000).map(place)))) {
        let pull = velocity(&elements_at(&mut simulation, 0.001)[0]) / 0.001;
        assert_near(pull.distance(glam::DVec3::new(3.0, 1.0, 0.0).normalize()), 0.0, 0.002);
    }
}
