//! What the tests share.

use std::sync::LazyLock;

use teem::assets::Files;
use teem::{Backend, Element, Gpu, Options, Scene, Simulation};

pub const GRAVITY: &str = "forces.gravity = { type = 'uniform', acceleration = [0, 0, -9.81] }";

/// A scene from lines of TOML.
pub fn scene(lines: &[&str]) -> Scene {
    Scene::parse(&format!("version = 1\n{}", lines.join("\n"))).unwrap_or_else(|error| panic!("{error}"))
}

/// A scene from the repository's `scenes` folder.
pub fn fixed_scene(name: &str) -> Scene {
    Scene::load(format!("{}/../../scenes/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn cpu() -> Options {
    Options::default().backend(Backend::Cpu).threads(1)
}

/// One device for all tests, so that each shader is compiled once. No adapter is a failure.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());

pub fn gpu() -> Options {
    Options::default().backend(Backend::Gpu).gpu(GPU.clone())
}

pub fn start(scene: &Scene, options: Options) -> Simulation {
    Simulation::new(scene.clone(), options).unwrap()
}

/// The scene at time zero on the CPU and on the GPU.
pub fn on_both(scene: &Scene) -> [Simulation; 2] {
    [start(scene, cpu()), start(scene, gpu())]
}

/// The elements of the first system.
pub fn elements(simulation: &mut Simulation) -> Vec<Element> {
    let name = simulation.systems().next().unwrap().to_owned();
    simulation.elements(&name).wait().unwrap().iter().collect()
}

/// The elements of the first system at a time.
pub fn elements_at(simulation: &mut Simulation, time: f64) -> Vec<Element> {
    simulation.advance_to(time).unwrap();
    elements(simulation)
}

pub fn hash(simulation: &Simulation) -> u64 {
    simulation.state_hash().wait().unwrap()
}

pub fn position(element: &Element) -> glam::DVec3 {
    element.position.into()
}

pub fn velocity(element: &Element) -> glam::DVec3 {
    glam::Vec3::from(element.velocity).as_dvec3()
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// A scene beside a file `start.csv` that holds `rows` of `x,y,z,vx,vy,vz`.
pub fn scene_with_start(lines: &[&str], rows: &[[f64; 6]]) -> Scene {
    let rows = rows.iter().map(|row| row.map(|value| value.to_string()).join(",") + "\n");
    let csv = "x,y,z,vx,vy,vz\n".to_owned() + &rows.collect::<String>();
    scene_with_files(lines, &[("start.csv", csv.as_bytes())])
}

pub fn scene_with_files(lines: &[&str], files: &[(&str, &[u8])]) -> Scene {
    let files = Files(files.iter().map(|(name, bytes)| ((*name).to_owned(), (*bytes).into())).collect());
    let toml = format!("version = 1\n{}", lines.join("\n"));
    Scene::from_bytes("scene", toml.as_bytes(), std::sync::Arc::new(files))
        .unwrap_or_else(|error| panic!("{error}"))
}

/// Kolmogorov and Smirnov's test that a quantity is uniform from 0 to 1, at the 0.1 % level.
#[track_caller]
pub fn assert_uniform(particles: &[Element], quantity: impl Fn(&Element) -> f64) {
    let mut values: Vec<f64> = particles.iter().map(quantity).collect();
    values.sort_by(f64::total_cmp);
    let count = values.len() as f64;
    let gap =
        (0..).zip(&values).map(|(rank, value)| (value - f64::from(rank) / count).abs()).fold(0.0, f64::max);
    assert!(gap < 1.95 / count.sqrt(), "the distribution is off by {gap}");
    assert!(values[0] > -1e-4 && values[values.len() - 1] < 1.0001);
}
