//! A force of a program's own, written once for SIMD and for the GPU: charged sparks in a magnetic field.
//!
//!     cargo run --release --package teem --example own_force

use teem::build::{Integrator, Particles, PointEmitter, Settings};
use teem::custom::{Float, Force, Lane, Vec3};
use teem::{Options, Result, Scene, Simulation};

/// It bends a path and does no work, so each spark goes round a circle.
struct Magnet {
    /// rad/s: the field, times the charge over the mass.
    field: [f32; 3],
}

impl Force for Magnet {
    #[inline(always)]
    fn at<L: Lane>(&self, _position: Vec3<L>, velocity: Vec3<L>, _time: Float<L>) -> Vec3<L> {
        velocity.cross(Vec3::param(self.field))
    }
}

fn sparks() -> Result<Scene> {
    let mut scene = Scene::new(Settings::new().dt(0.01))?;
    let gun = PointEmitter::new().burst(1000).speed(2.0).direction([1.0, 0.0, 0.0]).angle(0.0);
    scene.add("sparks", Particles::new().integrator(Integrator::Rk4).emitter(gun))?;
    Ok(scene)
}

/// m: how far from their start the sparks are after each quarter of a second.
fn distances() -> Result<Vec<f64>> {
    let magnet = Magnet { field: [0.0, 0.0, std::f32::consts::TAU] };
    let mut simulation = Simulation::new(sparks()?, Options::default().force(magnet))?;
    let mut next = |_| {
        simulation.advance(0.25)?;
        let sparks = simulation.elements("sparks").wait()?;
        Ok(sparks.iter().map(|spark| spark.position[0].hypot(spark.position[1])).sum::<f64>()
            / sparks.len() as f64)
    };
    (0..4).map(&mut next).collect()
}

fn main() -> Result<()> {
    println!("The sparks circle once a second, and are {:.3?} m from their start.", distances()?);
    Ok(())
}

#[test]
fn the_sparks_follow_the_cyclotron_circle() {
    let radius = 2.0 / std::f64::consts::TAU;
    for (distance, chord) in distances().unwrap().into_iter().zip([2f64.sqrt(), 2.0, 2f64.sqrt(), 0.0]) {
        assert!((distance - chord * radius).abs() < 1e-3, "{distance}");
    }
}
