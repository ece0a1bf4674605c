//! Times edits, drivers and shots in a small scene and in a large one. `cargo xtask bench edits` runs it.
//!
//! Each figure is the least of several batches, since a batch is short beside the machine's noise.

use std::time::Instant;

use teem::build::*;
use teem::{Backend, Command, Options, Result, Scene, Simulation};

const BATCHES: u32 = 15;
const CALLS_IN_BATCH: u32 = 200;

/// Gives the microseconds of one call in a scene with this many of something.
type Case = fn(u32) -> Result<f64>;

fn main() -> Result<()> {
    let cases: [(&str, &str, [u32; 2], Case); 6] = [
        ("Moving a collider by its handle", "colliders", [3, 300], by_handle),
        ("The same by its path", "colliders", [3, 300], by_path),
        ("Replacing a collider", "colliders", [3, 300], replacing),
        ("A point of a brush stroke", "colliders", [3, 300], brush),
        ("A step with a driver", "keyframes", [6, 6000], keyframes),
        ("A step of a pool table", "shots", [10, 1000], shots),
    ];
    println!("| Work | In a scene of | Small | Large | Ratio |\n|---|---|---|---|---|");
    for (work, things, [few, many], case) in cases {
        let (small, large) = (case(few)?, case(many)?);
        println!(
            "| {work} | {few} or {many} {things} | {small:.2} µs | {large:.2} µs | {:.1} |",
            large / small
        );
    }
    Ok(())
}

fn microseconds(scene: Scene, mut call: impl FnMut(&mut Simulation, f64) -> Result<()>) -> Result<f64> {
    let mut simulation = Simulation::new(scene, Options::default().backend(Backend::Cpu).threads(1))?;
    let mut least = f64::INFINITY;
    for _ in 0..BATCHES {
        let began = Instant::now();
        (0..CALLS_IN_BATCH).try_for_each(|number| call(&mut simulation, 0.01 * f64::from(number)))?;
        least = least.min(began.elapsed().as_secs_f64());
    }
    Ok(1e6 * least / f64::from(CALLS_IN_BATCH))
}

/// The scene, and the last of its balls.
fn balls(count: u32) -> Result<(Scene, Handle<SphereCollider>)> {
    let mut scene = Scene::new(Settings::new())?;
    scene.add("paint", PaintedCollider::new().strokes([Stroke::new(0.1, [[0.0, 0.0]])]))?;
    for number in 1..count {
        scene.add(&format!("ball-{number}"), SphereCollider::new(0.1).position([number.into(), 0.0, 0.0]))?;
    }
    let last = scene.add("ball", SphereCollider::new(0.1))?;
    Ok((scene, last))
}

fn by_handle(count: u32) -> Result<f64> {
    let (scene, ball) = balls(count)?;
    let position = ball.position();
    microseconds(scene, |simulation, x| simulation.set(&position, [x, 1.0, 0.0]))
}

fn by_path(count: u32) -> Result<f64> {
    let set = |x| Command::set("colliders.ball.position", format!("[{x}, 1, 0]"));
    microseconds(balls(count)?.0, |simulation, x| simulation.apply(set(x)))
}

fn replacing(count: u32) -> Result<f64> {
    let (scene, ball) = balls(count)?;
    microseconds(scene, |simulation, x| simulation.set(&ball, SphereCollider::new(1.0 + x)))
}

fn brush(count: u32) -> Result<f64> {
    microseconds(balls(count)?.0, |simulation, x| {
        simulation.apply(Command::drag_brush("paint", [x as f32, 0.0]))
    })
}

fn keyframes(count: u32) -> Result<f64> {
    let (mut scene, ball) = balls(1)?;
    let times = Vec::from_iter((0..count).map(|key| 100.0 * f64::from(key) / f64::from(count)));
    let values = Vec::from_iter(times.iter().map(|time| DriverValue::new([time.sin(), time.cos(), 0.0])));
    scene.add("circling", KeyframesDriver::new(ball.position(), times, values))?;
    scene.add("dust", Particles::new().capacity(100).emitter(SphereEmitter::new(2.0).burst(100)))?;
    microseconds(scene, |simulation, _| simulation.step(1))
}

fn shots(count: u32) -> Result<f64> {
    let shot =
        |number: u32| Shot::new().place("cue", [0.6, 0.6]).speed(1.0).direction(37.0 * f64::from(number % 9));
    let mut scene = Scene::new(Settings::new())?;
    scene.add("table", Billiards::new().shots(Vec::from_iter((0..count).map(shot))))?;
    microseconds(scene, |simulation, _| simulation.step(1))
}
