//! Forces against their closed forms.

use glam::DVec3;
use teem::custom::{Float, Force, Lane, Vec3};

use crate::support::*;

#[test]
fn a_drop_lies_on_its_arc_at_any_step() {
    for dt in [0.1, 0.01, 0.001] {
        let drop = "particles.drop.emitter = { burst = 1, position = [0, 0, 10], velocity = [3, 0, 4] }";
        for mut simulation in
            on_both(&scene(&[&format!("dt = {dt}"), GRAVITY, drop, "particles.drop.capacity = 1"]))
        {
            // Frames at 24 a second fall between the steps, on a chord of the arc.
            for time in (0..=12).map(|frame| f64::from(frame) / 24.0) {
                let drop = elements_at(&mut simulation, time)[0];
                assert_near(drop.position[0], 3.0 * time, 1e-4);
                assert_near(
                    drop.position[2],
                    10.0 + 4.0 * time - 4.905 * time * time,
                    9.81 * dt * dt / 8.0 + 1e-4,
                );
                assert_near(drop.velocity[2].into(), 4.0 - 9.81 * time, 1e-3);
                assert_near(drop.age.into(), time, 1e-6);
            }
        }
    }
}

#[test]
fn drag_gives_the_terminal_speed_and_is_stable_at_any_rate() {
    for (rate, terminal) in [(4.0, 9.81 / 4.0), (1000.0, 0.009_81), (1e9, 0.0)] {
        let air = format!("forces.air = {{ type = 'drag', rate = {rate} }}");
        let drop = "particles.drop = { capacity = 1, emitter = { burst = 1, velocity = [50, 0, 0] } }";
        for mut simulation in on_both(&scene(&[GRAVITY, &air, drop])) {
            let drop = elements_at(&mut simulation, 4.0)[0];
            assert!(velocity(&drop).abs_diff_eq(DVec3::new(0.0, 0.0, -terminal), 1e-4), "{drop:?}");
        }
    }
}

#[test]
fn each_attractor_holds_its_circular_orbit() {
    // At a radius of 2 and a strength of 8, v² / r = 8 / 2ⁿ.
    for (falloff, speed) in [("inverse-square", 2.0), ("inverse", 8f64.sqrt()), ("none", 4.0)] {
        let pull = format!(
            "forces.pull = {{ type = 'attractor', position = [1, 0, 0], strength = 8, softening = 0, falloff = '{falloff}' }}"
        );
        let moon = format!(
            "particles.moon.emitter = {{ burst = 1, position = [3, 0, 0], velocity = [0, {speed}, 0] }}"
        );
        let mut simulation = start(&scene(&["dt = 0.001", &pull, &moon]), cpu());
        let half_period = std::f64::consts::TAU / speed;
        let moon = elements_at(&mut simulation, half_period)[0];
        assert!(position(&moon).abs_diff_eq(DVec3::new(-1.0, 0.0, 0.0), 0.02), "{falloff}: {moon:?}");
    }
}

#[test]
fn a_particle_exactly_on_an_attractor_stays_there() {
    let pull = "forces.pull = { type = 'attractor', strength = 1e9, softening = 0 }";
    for mut simulation in
        on_both(&scene(&[pull, "particles.dot = { capacity = 1, emitter = { burst = 1 } }"]))
    {
        assert_eq!(elements_at(&mut simulation, 0.2)[0].position, [0.0; 3]);
    }
}

struct Spring(f32);

impl Force for Spring {
    #[inline(always)]
    fn at<L: Lane>(&self, position: Vec3<L>, _: Vec3<L>, _: Float<L>) -> Vec3<L> {
        position * Float::param(-self.0)
    }
}

#[test]
fn a_programs_own_force_runs_on_both_backends() {
    let scene = scene(&[
        "dt = 0.002",
        "particles.bob = { capacity = 40, emitter = { burst = 40, position = [1, 0, 0] } }",
    ]);
    for options in [cpu(), cpu().simd(teem::Simd::Scalar), gpu()] {
        for bob in elements_at(&mut start(&scene, options.force(Spring(9.0))), 0.4) {
            assert_near(bob.position[0], 1.2f64.cos(), 0.005);
        }
    }
}

#[test]
fn a_particle_whose_numbers_overflow_is_removed_and_reported() {
    let scene = scene(&["particles.bob = { capacity = 2, emitter = { burst = 1, position = [1, 0, 0] } }"]);
    for options in [cpu(), gpu()] {
        let mut simulation = start(&scene, options.force(Spring(-1e12)));
        assert_eq!(elements_at(&mut simulation, 0.5), []);
        let warnings = simulation.summary().wait().unwrap().warnings;
        assert!(matches!(&warnings[..], [only] if only.contains("were removed")), "{warnings:?}");
    }
}
