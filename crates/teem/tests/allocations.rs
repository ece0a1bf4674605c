//! What a game does in every frame allocates nothing. It is a program of its own, since it replaces the allocator.

use teem::build::*;
use teem::{Backend, Options, Scene, Simulation};

#[test]
fn setting_a_key_allocates_nothing_and_drivers_add_no_allocation_to_a_step() {
    let mut scene = Scene::new(Settings::new()).unwrap();
    let ball = scene.add("ball", SphereCollider::new(1.0)).unwrap();
    let puff = scene.add("puff", Particles::new().capacity(9).emitter(PointEmitter::new().burst(9))).unwrap();
    let (position, friction, color, radius) = (ball.position(), ball.friction(), puff.color(), puff.radius());
    let of_step = |scene: &Scene| {
        let mut simulation =
            Simulation::new(scene.clone(), Options::default().backend(Backend::Cpu).threads(1)).unwrap();
        let frame = |simulation: &mut Simulation, share: f64| {
            simulation.set(&position, [share, 0.0, 9.0]).unwrap();
            simulation.set(&friction, share).unwrap();
            simulation.set(&color, [share as f32; 3]).unwrap();
            simulation.set(&radius, [share, 1.0]).unwrap();
        };
        frame(&mut simulation, 0.1);
        simulation.step(2).unwrap();
        assert_eq!(allocation_counter::measure(|| frame(&mut simulation, 0.2)).count_total, 0);
        allocation_counter::measure(|| simulation.step(1).unwrap()).count_total
    };
    let undriven = of_step(&scene);
    let turns = [0.0, 90.0].map(|degrees| DriverValue::new([0.0, 0.0, degrees]));
    scene.add("turn", KeyframesDriver::new(ball.rotation(), [0.0, 1.0], turns)).unwrap();
    assert_eq!(of_step(&scene), undriven);
}
