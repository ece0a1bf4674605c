//! Billboards and flocks.

use super::*;

fn one_particle(keys: &str, x: f64, velocity: f64) -> Shot {
    let emitter = format!(
        "emitter = {{ position = [{}, 0, 0], velocity = [{velocity}, 0, 0], burst = 1 }}",
        x - velocity
    );
    let particle = format!("particles.one = {{ color = '#fff', opacity = 1, {keys}, {emitter} }}");
    let mut simulation = start(&scene(&[&camera([0.0, -10.0, 0.0], [0.0; 3]), &particle]), cpu());
    simulation.advance_to(1.0).unwrap();
    let mut renderer = renderer();
    renderer.set_transparent(true);
    Shot::take(&mut renderer, &mut simulation)
}

#[test]
fn a_particle_covers_the_area_of_its_disc_however_small_and_wherever_it_falls() {
    for radius in [0.003, 0.03, 0.3] {
        for x in [0.0, 0.013, 0.03, 0.047] {
            let shot = one_particle(&format!("radius = {radius}"), x, 0.0);
            let pixels = shot.place_of([radius, 0.0, 0.0]).x - shot.place_of([0.0; 3]).x;
            let (coverage, center) = shot.weigh(|pixel| pixel.w);
            assert_near((coverage / (std::f32::consts::PI * pixels * pixels)).into(), 1.0, 0.1);
            assert!(center.distance(shot.place_of([x, 0.0, 0.0])) < 0.1);
        }
    }
}

#[test]
fn a_streak_trails_along_the_velocity() {
    let shot = one_particle("radius = 0.08, stretch = 0.5", 1.0, 4.0);
    assert!(shot.weigh(|pixel| pixel.w).1.distance(shot.place_of([0.0; 3])) < 0.2);
    assert!(
        shot.at([-0.7, 0.0, 0.0]).w > 0.1
            && shot.at([1.3, 0.0, 0.0]).w == 0.0
            && shot.at([0.0, 0.0, 0.25]).w == 0.0
    );
}

#[test]
fn a_solid_hides_the_particles_behind_it() {
    let wall = "colliders.wall = { shape = 'box', size = [9, 0.1, 9] }";
    let at = |y: f64| {
        let particle =
            format!("particles.one = {{ radius = 0.2, emitter = {{ position = [0, {y}, 0], burst = 1 }} }}");
        Shot::of(&[&camera([0.0, -5.0, 0.0], [0.0; 3]), BLACK_SKY, "sun.brightness = 0", wall, &particle])
            .weigh(|pixel| pixel.z)
            .0
    };
    assert!(at(-1.0) > 10.0 && at(1.0) == 0.0);
}

#[test]
fn both_backends_give_the_same_picture() {
    let cloud = "particles.cloud = { radius = 0.03, emitter = { shape = 'sphere', radius = 1, burst = 3000, speed = 1 } }";
    let [on_cpu, on_gpu] = on_both(&scene(&[BLACK_SKY, cloud])).map(|mut simulation| {
        simulation.advance_to(0.21).unwrap();
        Shot::take(&mut renderer(), &mut simulation)
    });
    assert!(on_cpu.weigh(|pixel| pixel.z).0 > 200.0);
    assert!(on_cpu.pixels().zip(on_gpu.pixels()).all(|(a, b)| a.abs_diff_eq(b, 0.01)));
}

#[test]
fn bright_light_blooms_and_dim_light_does_not() {
    let halo = |brightness: f64| {
        let spark =
            format!("particles.spark = {{ radius = 0.15, brightness = {brightness}, emitter.burst = 1 }}");
        Shot::of(&["camera = { position = [0, -10, 0], target = [0, 0, 0] }", BLACK_SKY, &spark])
            .at([0.7, 0.0, 0.0])
            .z
    };
    assert!(halo(30.0) > 0.01 && halo(0.4) == 0.0);
}

#[test]
fn a_simulation_on_another_device_is_refused() {
    let mut simulation =
        start(&scene(&["particles.one.emitter.burst = 1"]), gpu().gpu(teem::Gpu::open().unwrap()));
    assert!(renderer().capture(&mut simulation, SIZE).wait().unwrap_err().cause().contains("another GPU"));
}

/// One bird at the origin that flies along +y, from straight above.
fn one_bird(size: &str, height: f64, options: teem::Options) -> Shot {
    let flock = format!("flock.one = {{ initial = 'start.csv', size = {size}, radius = 1 }}");
    let scene =
        scene_with_start(&[&camera([0.0, 0.0, height], [0.0; 3]), &flock], &[[0.0, 0.0, 0.0, 0.0, 2.0, 0.0]]);
    let mut renderer = renderer();
    renderer.set_transparent(true);
    Shot::take(&mut renderer, &mut start(&scene, options))
}

#[test]
fn an_arrowhead_points_where_it_flies_and_a_bird_spreads_its_wings_across() {
    let arrowhead = one_bird("[20, 20]", 6.0, gpu());
    assert_eq!(
        [[0.0, 0.7], [0.4, -0.55], [0.0, -0.7], [0.4, 0.55]].map(|[x, y]| arrowhead.at([x, y, 0.0]).w),
        [1.0, 1.0, 0.0, 0.0]
    );
    let bird = one_bird("[20, 20, 20]", 6.0, cpu());
    assert_eq!(
        [[0.3, 0.0], [-0.3, 0.0], [0.3, 0.5], [1.2, 0.0]].map(|[x, y]| bird.at([x, y, 0.0]).w),
        [1.0, 1.0, 0.0, 0.0]
    );
}

#[test]
fn a_far_bird_is_still_a_speck() {
    let coverage = one_bird("[20, 20, 20]", 5000.0, cpu()).weigh(|pixel| pixel.w).0;
    assert!((0.25..=1.0).contains(&coverage), "{coverage}");
}
